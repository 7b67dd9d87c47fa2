// Package schema names the shapes in which providers take tool definitions.
//
// A loop of your own passes a [Format] to Registry.Definitions, and sends the
// bytes that it gets:
//
//	definitions, err := tools.Definitions(schema.Format{Provider: schema.Anthropic})
package schema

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

// An Effect is what a tool does to the world.
type Effect string

// The effects that a tool can declare.
const (
	Read        Effect = "read"        // changes nothing
	Write       Effect = "write"       // has an effect
	Destructive Effect = "destructive" // a write that cannot be undone
)
