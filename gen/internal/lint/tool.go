package lint

import (
	"fmt"
	"go/token"
)

// A Tool is what the rules know of a tool, whether it came from Go source or
// from [FromList].
type Tool struct {
	Name        string
	Title       string
	Description string
	Effect      string   // "read", "write", "destructive", or "" when unknown
	Approval    bool     // some or all calls need approval
	Params      []Param  // its arguments
	Results     []Param  // the fields of its result
	Injected    []string // snake_case names or JSON keys of the values that the host injects
	Size        int      // bytes of name, description and input schema, as compact JSON
	OutputSize  int      // bytes of the output schema
	Nolint      []string // rules switched off for the tool, its arguments and its result

	Pos token.Position // the declaration

	// The lines to change. Each falls back to Pos when zero.
	DocPos, NamePos, EffectPos token.Position

	EffectEnd token.Position // zero if unknown

	fromJSON  bool      // remedies must do without Go directives
	namespace string    // of OpenAI Responses, within which a name is unique
	refusals  []refusal // keywords that a provider refuses, which the generator never emits
}

// A Param is an argument of a tool, a field of its result, or a property
// nested in either.
type Param struct {
	Name     string
	Path     string // like a JSON Pointer into the value, with "*" for elements
	Required bool
	Pos, End token.Position // of its name; End is zero if unknown
	Nolint   []string       // rules switched off here and for nested properties
	Params   []Param        // nested properties, through arrays, maps and unions

	Keywords
	Go Declaration // zero for a tool from JSON
}

// A Declaration is what Go source says of a Param, beyond its schema.
type Declaration struct {
	Name        string // of the field or parameter; "" if there is none, as for a union's tag
	Type        string // such as "*auth.User"
	Path        string // as //tool:field takes it for an argument, and //tool:omit for a result
	Owner       string // its struct as a blank declaration, such as "type _ = db.User", if it can have one
	OwnerPath   string // its path within that struct
	Editable    bool   // a directive can stand on it: it is not in a library, generated, or behind a blank
	OwnLine     bool   // a directive can be put on the line above it
	TakesNull   bool
	Constants   []string // of a string type that has no //tool:enum
	ForeignTags []string // the parts of its struct tags that no keyword states, such as `validate:"ip"`
}

// freeText reports whether the model may send any string at all.
func (p *Param) freeText() bool {
	return p.Type == "string" && len(p.Enum) == 0 && p.Pattern == "" && p.Format == ""
}

// remedy picks the advice that fits where the tool is written.
func (t *Tool) remedy(inGo, inJSON string) string {
	if t.fromJSON {
		return inJSON
	}
	return inGo
}

// annotate returns the advice to put a directive, such as "minimum 1", on an
// argument of a Go tool.
func (t *Tool) annotate(at place, directive string) string {
	direct := fmt.Sprintf("write //tool:%s above it", directive)
	indirect := fmt.Sprintf("//tool:field %s %s above the tool", at.Go.Path, directive)
	switch {
	case at.Go.Name == "":
		return "state it in the //tool:schema"
	case !at.Go.Editable:
		return "write " + indirect
	case t.awkward(at):
		return direct + ", or " + indirect
	}
	return direct
}

// awkward reports whether a line above an argument may be unwelcome: its type is
// in another file, which may be another team's, or it shares its line.
func (t *Tool) awkward(at place) bool { return at.Pos.Filename != t.Pos.Filename || !at.Go.OwnLine }

// A place is a Param and the way to it.
type place struct {
	*Param
	parent *place // nil at the top level
}

// anyOuter reports whether f holds for a Param that encloses p.
func (p place) anyOuter(f func(*Param) bool) bool {
	return p.parent != nil && (f(p.parent.Param) || p.parent.anyOuter(f))
}

// label names the Param in a message, as in "filter.state".
func (p place) label() string {
	if p.parent == nil {
		return p.Name
	}
	return p.parent.label() + "." + p.Name
}
