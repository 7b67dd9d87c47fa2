package describe

import (
	"go/token"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/gen/internal/directive"
	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/internal/tree"
)

// object returns the schema of the struct t.
func (b *builder) object(t *model.Type, at place) *tree.Schema {
	s := &tree.Schema{Type: tree.Object, Closed: !b.output}
	if t.Injects != "" && !at.topLevel {
		return b.fail(at, "the field %s.%s is injected, which only a top-level argument field can be; move it there",
			t.Display, t.Injects)
	}
	first := map[string]token.Position{}
	for i := range t.Fields {
		field := &t.Fields[i]
		b.properties++
		b.bytes += len(field.Key)
		if b.tooLarge() {
			break
		}
		inner := place{trail: at.into(t, field), nonNil: len(field.OmitWhen) > 0}
		if other, repeated := first[field.Key]; repeated {
			b.diags.Conflict(inner.pos, other,
				"%s has two arguments named %q; rename one with //tool:name or a json tag",
				at.path, field.Key)
			continue
		}
		first[field.Key] = inner.pos

		// Generated code declares a variable for these, so it must name their types.
		declared := (t.Display == "" && len(field.Path) == 1) || field.Access() != nil
		if declared && field.Type.Go == nil && field.Type.Innermost().Kind != model.Invalid {
			b.unnameable(field.Type, inner)
		}
		s.Properties = append(s.Properties, b.property(t, field, inner))
	}
	return s
}

// into returns the trail that goes on to a field of the struct t.
func (at trail) into(t *model.Type, field *model.Field) trail {
	join := func(path string) string { return strings.TrimPrefix(path+"."+field.GoPath(), ".") }
	if t.Local != "" {
		at.owner, at.ownerPath = t, ""
	}
	at.field, at.goPath, at.ownerPath = field, join(at.goPath), join(at.ownerPath)
	at.path += "." + field.Path[len(field.Path)-1].SourceName()
	if field.Pos.IsValid() {
		at.pos = field.Pos
	}
	return at
}

// property returns the property for a field of owner.
func (b *builder) property(owner *model.Type, field *model.Field, at place) tree.Property {
	p := tree.Property{Name: field.Key, Schema: b.value(field.Value, at)}
	from := origin{Field: field, pos: at.pos}
	if b.output {
		p.Required = !field.MayBeLeftOut()
		b.origins[p.Schema] = from
		return p
	}

	p.Required = !field.Optional && !optionalOnTheWire(field)
	from.ForeignTags = b.applyTags(&p, owner, field, at)
	if d := field.Directive(directive.Required, directive.Optional, directive.Default); d != nil {
		p.Required = d.Name == directive.Required
	}
	if keys := owner.Rivals(field); keys != nil {
		if d := field.Directive(directive.Default); d != nil {
			b.diags.Add(d.Pos, "%s would set %s beside any other member of its oneof; remove it", d, field.Key)
		}
		others := slices.DeleteFunc(keys, func(key string) bool { return key == field.Key })
		p.Schema = withSentence(p.Schema, "It cannot be sent with "+strings.Join(others, " or ")+".")
	}
	if d := field.Directive(directive.Default); d != nil && !p.Required {
		s := annotatable(p.Schema)
		if value, ok := b.sample(d, s); ok {
			p.Schema, s.Default = s, value
			b.samples = append(b.samples, func() { b.checkDefault(d, value, s, field.Type) })
		}
	} else if !p.Required && absentIsNull(field) && withoutNull(p.Schema) != p.Schema {
		p.Schema.Default = "null" // which lets OpenAI's strict mode send null for absent
	}
	b.origins[p.Schema] = from
	return p
}

// absentIsNull reports whether field is the same when its key is left out as when it
// is null, as an sql.NullString is.
func absentIsNull(field *model.Field) bool {
	return field.Type.Bare().TakesNull && field.Access() == nil && !field.BehindPointer()
}

// optionalOnTheWire reports whether field is optional in a way that its Go type
// does not show: it is a known type that takes null, or is converted to a pointer
// or a runtime.Nullable.
func optionalOnTheWire(field *model.Field) bool {
	converted := false
	return slices.ContainsFunc(field.Type.Layers(), func(t *model.Type) bool {
		converted = converted || t.Kind == model.Converted
		return t.TakesNull || (converted && (t.Kind == model.Pointer || t.Kind == model.Nullable))
	})
}
