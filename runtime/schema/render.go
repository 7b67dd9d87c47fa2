package schema

import "fmt"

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
type Format struct {
	Provider Provider
	// Strict asks the provider to hold the model to the schemas.
	Strict bool
}

// Definitions are tools in a provider's own shape.
type Definitions struct {
	JSON      []byte     // the tool array, compact and ready to send
	NotStrict []Fallback // the tools that could not be made strict
}

// A Fallback names a tool that stays non-strict, and says why.
type Fallback struct{ Tool, Reason string }

// Render returns the definitions of tools, in the order given.
func Render(tools []Tool, f Format) (Definitions, error) {
	if f != (Format{Provider: Anthropic}) {
		return Definitions{}, fmt.Errorf("no rendering for %+v", f)
	}
	var e encoder
	e.array(func() {
		for _, t := range tools {
			e.object(func() {
				e.key("name").string(t.Name)
				e.key("description").string(t.Description)
				e.key("input_schema").raw(string(t.Input.JSON()))
				list(&e, "input_examples", t.Examples, e.raw)
			})
		}
	})
	return Definitions{JSON: escapeHTML(e.buf)}, nil
}
