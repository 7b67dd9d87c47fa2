package describe

import (
	"slices"

	"github.com/toolgen/toolgen/gen/internal/directive"
	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/internal/tree"
)

// union returns the schema of t, and sets the Case of each member.
func (b *builder) union(t *model.Type, at place) *tree.Schema {
	s := &tree.Schema{}
	first := map[string]*model.Member{}
	for _, member := range t.Members {
		inner := place{trail: trail{path: at.path + ".(" + member.Type.Display + ")", pos: at.pos}}
		if member.Pos.IsValid() {
			inner.pos = member.Pos
		}
		var alternative *tree.Schema
		remedy := "have the same tag; give one another with //tool:name"
		if t.TagKey != "" {
			alternative, member.Case = b.taggedMember(t.TagKey, member, inner), member.Tag
		} else {
			remedy = "have the same JSON type; give the union a key that tells them apart, as in //tool:union kind"
			alternative, member.Case = b.plainMember(member, inner)
		}
		if isEmpty(alternative) {
			continue // it has been reported
		}
		distinct := member.Case
		if t.TagKey == "" && distinct == string(tree.Integer) {
			distinct = string(tree.Numeric)
		}
		if other := first[distinct]; other != nil {
			b.diags.Conflict(inner.pos, other.Pos, "%s and %s, members of %s, %s",
				other.Type.Display, member.Type.Display, t.Display, remedy)
			continue
		}
		first[distinct] = member
		s.AnyOf = append(s.AnyOf, alternative)
	}
	if b.output {
		return orNull(s)
	}
	return s
}

func (b *builder) taggedMember(key string, member *model.Member, at place) *tree.Schema {
	t := member.Type
	switch {
	case t.Kind == model.Invalid:
		return b.fail(at, "%s", t.Problem)
	case t.Kind != model.Struct:
		return b.fail(at, "a member of a union with a key must be a struct with no marshaler of its own; "+
			"wrap it in one, or drop the key")
	case t.Go == nil:
		return b.unnameable(t, at)
	case slices.ContainsFunc(t.Fields, func(f model.Field) bool { return f.Key == key }):
		return b.fail(at, "it has a field with the key %q, which holds the union's tag; "+
			"remove the field, or tag it json:\"-\"", key)
	}
	s := b.object(t, at)
	b.properties++
	tag := &tree.Schema{Type: tree.String, Enum: []string{member.Tag}}
	s.Properties = slices.Insert(s.Properties, 0, tree.Property{Name: key, Required: true, Schema: tag})
	s.Description, s.Secret = t.Notes.Doc, t.Notes.Has(directive.Secret)
	return s
}

// plainMember returns the schema of a member that has no tag, and its JSON type.
func (b *builder) plainMember(member *model.Member, at place) (*tree.Schema, string) {
	if member.Type.Go == nil {
		return b.unnameable(member.Type, at), ""
	}
	failures := b.failures
	s := b.value(model.Value{Type: member.Type}, at)
	jsonType := s.Type
	if core := member.Type.Core(); b.defined[core] { // its definition may not be whole yet
		jsonType = tree.Object
		if core.Kind == model.Slice || core.Kind == model.Array {
			jsonType = tree.Array
		}
	}
	if jsonType == tree.Any && b.failures == failures {
		return b.fail(at, "a member of a union with no key must have one JSON type"), ""
	}
	return s, string(jsonType)
}

// orNull returns a schema that accepts null as well as what s does.
func orNull(s *tree.Schema) *tree.Schema {
	null := &tree.Schema{Type: tree.Null}
	switch {
	case s.AnyOf != nil:
		if !slices.ContainsFunc(s.AnyOf, func(member *tree.Schema) bool { return member.Type == tree.Null }) {
			s.AnyOf = append(s.AnyOf, null)
		}
		return s
	case s.IsAny(), s.Type == tree.Null:
		return s
	}
	return &tree.Schema{AnyOf: []*tree.Schema{s, null}}
}
