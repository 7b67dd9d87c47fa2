package describe

import (
	"cmp"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/gen/internal/directive"
	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/internal/tree"
)

// This file states the rules of go-playground/validator, which Gin's binding tag
// has too, as keywords of a schema. The aim is that no call runs with a value that
// the validator would refuse. So a rule is either stated or handed back as unread,
// and a key that may be left out becomes required if its zero value breaks a rule.

// A subject is what the rules are about: a field or, after "dive", its elements
// or its keys.
type subject struct {
	schema *tree.Schema // without null
	goType *model.Type
	depth  int // how many dives there have been
}

// applyRules narrows p by the rules in one tag of its field, and returns those
// that no keyword can state.
func (b *builder) applyRules(p *tree.Property, field *model.Field, rules []string, at place) (unread []string) {
	current := subject{withoutNull(p.Schema), field.Type, 0}
	nullable := p.Schema // the schema of current, with any null
	var values subject   // of a map, while the rules are about its keys
	omitsEmpty := false
	for i, rule := range rules {
		ok := true
		switch rule {
		case "omitempty", "omitnil", "omitzero":
			if current.depth == 0 && !slices.Contains(rules[:i], "required") {
				p.Required, omitsEmpty = false, true
			}
		case "dive":
			nullable = cmp.Or(current.schema.Items, current.schema.Values)
			values, ok = current.elements()
			if ok && i+1 < len(rules) && rules[i+1] == "keys" {
				current = current.keys()
			} else {
				current = values
			}
			if !ok {
				return append(unread, strings.Join(rules[i:], ","))
			}
		case "endkeys":
			if values.schema != nil {
				current = values
			}
		case "", "-", "keys", "structonly", "nostructlevel":
		case "required":
			if nullable != nil && withoutNull(nullable) == current.schema { // and not a map's key
				current.schema = dropNull(nullable)
			}
			ok = b.require(p, field, current, rules[i+1:], at)
		default:
			var stated directive.Set
			stated, ok = current.state(rule, at)
			if ok && current.depth == 0 && !omitsEmpty && refusesZero(stated, current) {
				p.Required, field.RefusesZero = true, true
			}
			b.applyStated(stated, field, current)
		}
		if !ok {
			unread = append(unread, rule)
		}
	}
	return unread
}

// holdsRefusedZero reports whether field is a struct whose zero value breaks a rule of
// one of its own fields. The validator checks those even if the key is left out.
func holdsRefusedZero(field *model.Field) bool {
	passesOver := func(rule string) bool {
		return slices.Contains([]string{"-", "omitempty", "omitzero", "structonly"}, rule)
	}
	for _, list := range field.Tags.Rules {
		if slices.ContainsFunc(list.Rules, passesOver) {
			return false
		}
	}
	return slices.ContainsFunc(field.Type.Bare().Fields, func(f model.Field) bool {
		return f.RefusesZero && !f.BehindPointer()
	})
}

// dropNull changes s to refuse null, and returns the part of it that rules can narrow.
func dropNull(s *tree.Schema) *tree.Schema {
	value := withoutNull(s)
	switch {
	case value == s:
	case value.Ref != nil: // see annotatable
		s.AnyOf = s.AnyOf[:1]
		return value
	default:
		value.Description, value.Secret = s.Description, s.Secret || value.Secret
		*s = *value
	}
	return s
}

func (b *builder) applyStated(stated directive.Set, field *model.Field, s subject) {
	for _, d := range stated {
		// A directive about an array is about the outermost one.
		aboutInnerArray := s.depth > 0 && s.schema.Type == tree.Array
		switch {
		case overruled(d.Name, field) && !aboutInnerArray:
		case d.Name == directive.Enum:
			b.enum(s.schema, d, s.goType.Core())
		default:
			b.narrow(s.schema, d, s.goType)
		}
	}
}

// elements returns the elements of an array or the values of a map, if s is one.
func (s subject) elements() (subject, bool) {
	t, inner := s.goType.Core(), s.schema.Items
	if t.Kind == model.Map && s.schema.Type == tree.Object {
		inner = s.schema.Values
		if inner == nil {
			inner = &tree.Schema{} // they are of any type, so no rule will be stated
		}
	}
	if inner == nil || t.Elem == nil {
		return subject{}, false
	}
	return subject{withoutNull(inner), t.Elem, s.depth + 1}, true
}

// keys returns the keys of s, a map.
func (s subject) keys() subject {
	t := s.goType.Core()
	if t.Kind != model.Map {
		return subject{&tree.Schema{}, t, s.depth + 1}
	}
	if s.schema.Keys == nil {
		s.schema.Keys = &tree.Schema{Type: tree.String}
	}
	return subject{s.schema.Keys, t.Key, s.depth + 1}
}

// isPlain reports whether the value is not behind a pointer or the like. For the
// validator, a pointer that is not nil is present, even if it points to zero.
func (s subject) isPlain() bool { return s.goType.Bare() == s.goType.Core() }

// isText reports whether the validator sees the string that the model sends.
func (s subject) isText() bool {
	changed := func(t *model.Type) bool {
		return t.Kind == model.Quoted || (t.Kind == model.Converted && !t.TakesNull)
	}
	return s.goType.Core().Kind == model.String && !slices.ContainsFunc(s.goType.Layers(), changed)
}

func (s subject) isNumber() bool {
	return s.schema.Type == tree.Integer || s.schema.Type == tree.Numeric
}

// require applies the rule "required", which asks for a value other than zero,
// and reports whether it could. The later rules of the tag may see to that.
func (b *builder) require(p *tree.Property, field *model.Field, s subject, later []string, at place) bool {
	if s.depth == 0 {
		p.Required, field.RefusesZero = true, true
	}
	if !s.isPlain() {
		return true
	}
	var stated directive.Set
	for _, rule := range later {
		if rule == "dive" {
			break
		}
		more, _ := s.state(rule, at)
		stated = append(stated, more...)
	}
	if refusesZero(stated, s) {
		return true
	}

	switch s.goType.Core().Kind {
	case model.String:
		if acceptsZero(s.schema) {
			b.applyStated(newDirectives(at, directive.MinLength, "1"), field, s)
		}
	case model.Bool:
		b.applyStated(newDirectives(at, directive.Enum, "true"), field, s)
	case model.Uint:
		b.applyStated(newDirectives(at, directive.Minimum, "1"), field, s)
	case model.Int, model.Float32, model.Float64, model.Duration, model.NamedInt:
		return requireNotZero(p, field, s)
	case model.Time, model.Any:
		field.NotZero = field.NotZero || s.depth == 0
	}
	return true
}

// requireNotZero has the dispatcher refuse a zero for s, a signed number, where its
// bounds do not. No keyword can say that. It reports whether zero is now refused.
func requireNotZero(p *tree.Property, field *model.Field, s subject) bool {
	switch {
	case s.isNumber() && !acceptsZero(s.schema):
		return true
	case s.depth > 0:
		return false
	case s.isNumber():
		p.Schema = withSentence(p.Schema, "It must not be 0.")
	}
	field.NotZero = true
	return true
}

// refusesZero reports whether the validator refuses the zero value of s, by the
// rules that stated stands for. A nil pointer breaks every rule.
func refusesZero(stated directive.Set, s subject) bool {
	if stated == nil {
		return false
	}
	alone := &tree.Schema{Type: s.schema.Type}
	for _, d := range stated {
		if d.Name == directive.Enum {
			alone.Enum = d.Words
		} else {
			keywords[d.Name].narrow(alone, d)
		}
	}
	return s.goType.Bare().Kind == model.Pointer || !acceptsZero(alone)
}

// acceptsZero reports whether s takes the zero value of its JSON type.
func acceptsZero(s *tree.Schema) bool {
	zeros := map[tree.Type]string{
		tree.String: `""`, tree.Integer: "0", tree.Numeric: "0", tree.Boolean: "false", tree.Array: "[]",
	}
	parsed, err := tree.Parse(s.Source())
	return misfit(parsed, err, zeros[s.Type]) == ""
}

// newDirectives returns the one directive with the name and arguments, or nil if
// those are malformed.
func newDirectives(at place, name directive.Name, args string) directive.Set {
	d, err := directive.New(name, args, at.pos)
	if err != nil {
		return nil
	}
	return directive.Set{d}
}
