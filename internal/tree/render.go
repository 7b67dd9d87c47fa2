package tree

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/toolgen/toolgen/runtime/schema"
)

// Render returns the definitions of tools, in the order given.
//
// A tool's bytes depend on that tool alone, except that Anthropic's strict mode
// has a budget for the whole request, which goes to the earliest tools that fit.
func Render(tools []Tool, f schema.Format) (schema.Definitions, error) {
	if err := checkFormat(f); err != nil {
		return schema.Definitions{}, err
	}
	for _, t := range tools {
		if t.Input == nil || t.Input.Type != Object {
			return schema.Definitions{}, fmt.Errorf("the input schema of %s is not an object", t.Name)
		}
	}
	r := renderer{format: f, budget: anthropicBudget}
	each := func() {
		for _, t := range tools {
			r.tool(t)
		}
	}
	r.array(func() {
		if f.Provider == schema.Gemini && len(tools) > 0 {
			r.object(func() { r.key("functionDeclarations").array(each) })
		} else {
			each()
		}
	})
	return schema.Definitions{JSON: escapeHTML(r.buf), NotStrict: r.notStrict}, nil
}

func checkFormat(f schema.Format) error {
	switch f.Provider {
	case schema.Anthropic, schema.OpenAI, schema.OpenAIChat:
		if f.Strict && f.Local {
			return fmt.Errorf("the %s rendering cannot be both strict and local: "+
				"Ollama and llama.cpp have no strict mode", f.Provider)
		}
	case schema.Gemini, schema.MCP:
		if f.Strict || f.Local {
			return fmt.Errorf("%s has no strict or local rendering: only %s, %s and %s do",
				f.Provider, schema.Anthropic, schema.OpenAI, schema.OpenAIChat)
		}
	default:
		return fmt.Errorf("unknown provider %q: want %s, %s, %s, %s or %s",
			f.Provider, schema.Anthropic, schema.OpenAI, schema.OpenAIChat, schema.Gemini, schema.MCP)
	}
	return nil
}

// A renderer writes the tools of one request.
type renderer struct {
	encoder
	format    schema.Format
	budget    strictCost // what is left of Anthropic's
	notStrict []schema.Fallback
}

func (r *renderer) tool(t Tool) {
	if r.format.Provider == schema.MCP {
		encoded, _ := json.Marshal(t.MCP()) // it holds only strings, booleans and our own JSON
		r.raw(string(encoded))
		return
	}
	input, strict := r.input(t)
	description, examples := t.descriptionWithExamples(), []string(nil)
	if r.format.Provider == schema.Anthropic && !r.format.Local {
		description, examples = t.Description, t.Examples
	}
	function := func(inputKey string) {
		r.key("name").string(t.Name)
		r.optionalString("description", description)
		r.key(inputKey).raw(string(input))
		list(&r.encoder, "input_examples", examples, r.raw)
		if strict {
			r.key("strict").raw("true")
		} else if r.format.Provider == schema.OpenAI {
			r.key("strict").raw("false") // left out, Responses tries strict mode unasked
		}
	}
	r.object(func() {
		switch r.format.Provider {
		case schema.Anthropic:
			function("input_schema")
		case schema.OpenAI:
			r.key("type").string("function")
			function("parameters")
		case schema.OpenAIChat:
			r.key("type").string("function")
			r.key("function").object(func() { function("parameters") })
		case schema.Gemini:
			function("parametersJsonSchema")
		}
	})
}

// input returns the input schema of t in the format's dialect, and reports
// whether it is strict.
func (r *renderer) input(t Tool) (input []byte, strict bool) {
	s := withOwnDefs(t.Input, t.Name)
	if r.format.Strict {
		var err error
		if r.format.Provider == schema.Anthropic {
			input, err = anthropicStrict(s, &r.budget)
		} else {
			input, err = openAIStrict(s)
		}
		if err == nil {
			return input, true
		}
		r.notStrict = append(r.notStrict, schema.Fallback{Tool: t.Name, Reason: err.Error()})
	}
	switch {
	case r.format.Local:
		s = forLocalServer(s)
	case r.format.Provider == schema.OpenAIChat:
		// Chat is how compatible servers are reached, and one constraint that
		// llama.cpp cannot compile would fail every request.
		s = rewrite(s, func(node *Schema) { node.describe(node.restrict(llamaCarries)) })
	case r.format.Provider == schema.Gemini:
		s = rewrite(s, isolateRef)
	}
	return s.JSON(), false
}

// descriptionWithExamples serves the providers that have no field for examples.
func (t Tool) descriptionWithExamples() string {
	if len(t.Examples) == 0 {
		return t.Description
	}
	return strings.TrimLeft(t.Description+"\n\nExample arguments:\n"+strings.Join(t.Examples, "\n"), "\n")
}
