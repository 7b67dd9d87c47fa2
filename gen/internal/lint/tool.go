package lint

import (
	"go/token"
	"iter"
	"slices"
)

// A Tool is what the rules know of a tool, whether it came from Go source or
// from [ReadJSON].
type Tool struct {
	Name        string
	Description string
	Effect      string // "read", "write", "destructive", or "" when unknown
	Approval    bool   // some or all calls need approval
	Params      []Param
	Injected    []string // snake_case names or JSON keys of the values that the host injects
	Size        int      // bytes of name, description and input schema, as compact JSON
	Nolint      []string // rules switched off for the tool and its parameters

	Pos token.Position // the declaration

	// The lines to change. Each falls back to Pos when zero.
	DocPos, NamePos, EffectPos token.Position

	fromJSON  bool      // remedies must do without Go directives
	namespace string    // of OpenAI Responses, within which a name is unique
	refusals  []refusal // keywords that a provider refuses, which the generator never emits
}

// A Param is an argument of a tool, or a property nested in one.
type Param struct {
	Name        string
	Description string
	Path        string // like a JSON Pointer into the arguments, with "*" for elements
	Type        string // JSON type, "" for any; of the elements when Array is set
	Array       bool
	Enum        []string
	Format      string
	Pattern     string
	Required    bool
	Params      []Param  // nested properties, through arrays, maps and unions
	GoType      string   // Go only, such as "*auth.User"
	TakesNull   bool     // Go only
	Constants   []string // Go only: the constants of a string type that has no //tool:enum
	ForeignTags []string // Go only: "jsonschema", "validate"
	Nolint      []string // rules switched off here and for nested properties
	Pos         token.Position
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

// A place is a parameter and the way to it.
type place struct {
	*Param
	parent *place // nil for an argument of the tool itself
}

// anyOuter reports whether f holds for a parameter that encloses p.
func (p place) anyOuter(f func(*Param) bool) bool {
	return p.parent != nil && (f(p.parent.Param) || p.parent.anyOuter(f))
}

// label names the parameter in a message, as in "filter.state".
func (p place) label() string {
	if p.parent == nil {
		return p.Name
	}
	return p.parent.label() + "." + p.Name
}

// places yields the tool's parameters at every depth, less those for which the
// rule is switched off.
func (t *Tool) places(rule string) iter.Seq[place] {
	return func(yield func(place) bool) { walk(t.Params, nil, rule, yield) }
}

func walk(params []Param, parent *place, rule string, yield func(place) bool) bool {
	for i := range params {
		p := place{&params[i], parent}
		if slices.Contains(p.Nolint, rule) {
			continue
		}
		if !yield(p) || !walk(p.Params, &p, rule, yield) {
			return false
		}
	}
	return true
}
