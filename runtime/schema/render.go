package schema

import (
	"encoding/json"
	"fmt"
	"strings"
)

// A Provider names an API that takes tool definitions.
type Provider string

// The providers that tools can be rendered for.
const (
	Anthropic  Provider = "anthropic"   // the Messages API
	OpenAI     Provider = "openai"      // the Responses API
	OpenAIChat Provider = "openai-chat" // Chat Completions
	Gemini     Provider = "gemini"      // generateContent
	MCP        Provider = "mcp"         // a tools/list reply
)

// A Format says how to render tools. It is comparable.
//
// Whatever the format, a call is checked against the tool's own schema, so a
// constraint that moves into a description is still enforced.
type Format struct {
	Provider Provider
	// Strict asks Anthropic or OpenAI to hold the model to the schemas.
	Strict bool
	// Local suits Ollama and llama.cpp, behind the APIs of Anthropic or OpenAI.
	// It states every constraint in the descriptions and spells out references,
	// because Ollama drops both, and leaves out what llama.cpp would refuse.
	Local bool
}

// Definitions are tools in a provider's own shape.
type Definitions struct {
	JSON      []byte     // the tool array, compact and ready to send
	NotStrict []Fallback // the tools that could not be made strict
}

// A Fallback names a tool that stays non-strict, and says why.
type Fallback struct{ Tool, Reason string }

// Render returns the definitions of tools, in the order given.
//
// A tool's bytes depend on that tool alone, except that Anthropic's strict mode
// has a budget for the whole request, which goes to the earliest tools that fit.
func Render(tools []Tool, f Format) (Definitions, error) {
	if err := f.check(); err != nil {
		return Definitions{}, err
	}
	for _, t := range tools {
		if t.Input == nil || t.Input.Type != Object {
			return Definitions{}, fmt.Errorf("the input schema of %s is not an object", t.Name)
		}
	}
	r := renderer{format: f, budget: anthropicBudget}
	each := func() {
		for _, t := range tools {
			r.tool(t)
		}
	}
	r.array(func() {
		if f.Provider == Gemini && len(tools) > 0 {
			r.object(func() { r.key("functionDeclarations").array(each) })
		} else {
			each()
		}
	})
	return Definitions{JSON: escapeHTML(r.buf), NotStrict: r.notStrict}, nil
}

func (f Format) check() error {
	switch f.Provider {
	case Anthropic, OpenAI, OpenAIChat:
		if f.Strict && f.Local {
			return fmt.Errorf("the %s rendering cannot be both strict and local: Ollama and llama.cpp have no strict mode", f.Provider)
		}
	case Gemini, MCP:
		if f.Strict || f.Local {
			return fmt.Errorf("%s has no strict or local rendering: only %s, %s and %s do", f.Provider, Anthropic, OpenAI, OpenAIChat)
		}
	default:
		return fmt.Errorf("unknown provider %q: want %s, %s, %s, %s or %s", f.Provider, Anthropic, OpenAI, OpenAIChat, Gemini, MCP)
	}
	return nil
}

// A renderer writes the tools of one request.
type renderer struct {
	encoder
	format    Format
	budget    strictCost // what is left of Anthropic's
	notStrict []Fallback
}

func (r *renderer) tool(t Tool) {
	if r.format.Provider == MCP {
		encoded, _ := json.Marshal(t.MCP()) // it holds only strings, booleans and our own JSON
		r.raw(string(encoded))
		return
	}
	input, strict := r.input(t)
	description, examples := t.descriptionWithExamples(), []string(nil)
	if r.format.Provider == Anthropic && !r.format.Local {
		description, examples = t.Description, t.Examples
	}
	function := func(inputKey string) {
		r.key("name").string(t.Name)
		r.optionalString("description", description)
		r.key(inputKey).raw(string(input))
		list(&r.encoder, "input_examples", examples, r.raw)
		if strict {
			r.key("strict").raw("true")
		} else if r.format.Provider == OpenAI {
			r.key("strict").raw("false") // left out, Responses tries strict mode unasked
		}
	}
	r.object(func() {
		switch r.format.Provider {
		case Anthropic:
			function("input_schema")
		case OpenAI:
			r.key("type").string("function")
			function("parameters")
		case OpenAIChat:
			r.key("type").string("function")
			r.key("function").object(func() { function("parameters") })
		case Gemini:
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
		if r.format.Provider == Anthropic {
			input, err = anthropicStrict(s, &r.budget)
		} else {
			input, err = openAIStrict(s)
		}
		if err == nil {
			return input, true
		}
		r.notStrict = append(r.notStrict, Fallback{Tool: t.Name, Reason: err.Error()})
	}
	switch {
	case r.format.Local:
		s = forLocalServer(s)
	case r.format.Provider == OpenAIChat:
		// Chat is how compatible servers are reached, and one constraint that
		// llama.cpp cannot compile would fail every request.
		s = rewrite(s, func(node *Schema) { node.describe(node.restrict(llamaCarries)) })
	case r.format.Provider == Gemini:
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
