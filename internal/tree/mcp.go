package tree

import (
	"encoding/json"
	"slices"

	"github.com/toolgen/toolgen/runtime/schema"
)

// MCPResultKey is the key under which MCP carries a result that is not an object.
const MCPResultKey = "result"

// An MCPTool is one entry of a tools/list reply. Its keys are in the order that
// the official Go SDK writes them.
type MCPTool struct {
	Annotations  MCPAnnotations  `json:"annotations"`
	Description  string          `json:"description,omitempty"`
	InputSchema  json.RawMessage `json:"inputSchema"`
	Name         string          `json:"name"`
	OutputSchema json.RawMessage `json:"outputSchema,omitempty"` // nil with no JSON result, or if untrusted
	Title        string          `json:"title,omitempty"`

	// Wrapped reports that OutputSchema describes an object which holds the
	// result under [MCPResultKey]. Older clients take only an object.
	Wrapped bool `json:"-"`
	// NullIsEmpty reports that the result is an object or null, and that {} stands
	// for null.
	NullIsEmpty bool `json:"-"`
}

// MCPAnnotations tell an MCP client what a tool does to the world.
type MCPAnnotations struct {
	DestructiveHint bool `json:"destructiveHint"`
	IdempotentHint  bool `json:"idempotentHint"`
	// OpenWorldHint is true for a tool with third-party text in its result.
	// Otherwise it is nil, as nothing says that the tool keeps to a closed world.
	OpenWorldHint *bool `json:"openWorldHint,omitempty"`
	ReadOnlyHint  bool  `json:"readOnlyHint"`
}

// MCP returns t as [Render] lists it for MCP.
func (t Tool) MCP() MCPTool {
	tool := MCPTool{
		Name:        t.Name,
		Title:       t.Title,
		Description: t.descriptionWithExamples(),
		InputSchema: withOwnDefs(t.Input, t.Name).JSON(),
		Annotations: t.MCPAnnotations(),
	}
	// Structured content has no room for the label on an untrusted result, and a
	// client may show it to the model in place of the text.
	if t.Output != nil && !t.Untrusted {
		output, nullable := soleObject(t.Output)
		switch {
		case output == nil:
			tool.Wrapped = true
			result := Property{Name: MCPResultKey, Required: true, Schema: t.Output}
			output = &Schema{Type: Object, Properties: []Property{result}}
		case nullable:
			tool.NullIsEmpty = true
			output = orEmpty(output)
		}
		tool.OutputSchema = withOwnDefs(output, t.Name).JSON()
	}
	return tool
}

// MCPAnnotations returns the hints of t, which need none of its schemas.
func (t Tool) MCPAnnotations() MCPAnnotations {
	hints := MCPAnnotations{
		ReadOnlyHint:    t.Effect == schema.Read,
		DestructiveHint: t.Effect == schema.Destructive,
		IdempotentHint:  t.Effect == schema.Read || t.Idempotent,
	}
	if t.Untrusted {
		hints.OpenWorldHint = new(true)
	}
	return hints
}

// soleObject returns the schema of the one kind of object that s takes, and
// whether s takes null too. It returns nil if s takes anything else.
func soleObject(s *Schema) (object *Schema, nullable bool) {
	switch {
	case s.Type == Object:
		return s, false
	case s.Ref != nil:
		object, nullable = soleObject(s.Ref.Schema)
	case len(s.AnyOf) == 2 && s.AnyOf[1].Type == Null:
		object, _ = soleObject(s.AnyOf[0])
		nullable = true
	case len(s.AnyOf) == 2 && s.AnyOf[0].Type == Null:
		object, _ = soleObject(s.AnyOf[1])
		nullable = true
	}
	if object != nil && s.Description != "" {
		object = new(*object)
		object.Description = s.Description
	}
	return object, nullable
}

// orEmpty returns a copy of object that takes {} as well.
func orEmpty(object *Schema) *Schema {
	relaxed := *object
	relaxed.Properties = slices.Clone(object.Properties)
	for i := range relaxed.Properties {
		relaxed.Properties[i].Required = false
	}
	return &relaxed
}
