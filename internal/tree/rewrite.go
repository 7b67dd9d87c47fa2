package tree

import (
	"slices"
	"strconv"
	"strings"
)

// A dialect is the part of JSON Schema that one provider or mode takes. To render for
// it, rewrite copies the tree, restrict takes out each keyword that the dialect does
// not carry, and describe states those in the description. A call is always checked
// against the original, so nothing that moves stops being enforced.

// rewrite copies s with its definitions, and calls edit on each node of the copy,
// innermost first. The copy serves only to be encoded, so edit may change it freely.
func rewrite(s *Schema, edit func(*Schema)) *Schema {
	defs := map[*Def]*Def{}
	var visit func(*Schema) *Schema
	visit = func(s *Schema) *Schema {
		node := s.mapChildren(visit)
		if s.Ref != nil {
			if defs[s.Ref] == nil {
				def := &Def{Name: s.Ref.Name}
				defs[s.Ref] = def
				def.Schema = visit(s.Ref.Schema)
			}
			node.Ref = defs[s.Ref]
		}
		edit(node)
		return node
	}
	return visit(s)
}

// mapChildren returns a copy of s with each schema directly within it replaced.
func (s *Schema) mapChildren(replace func(*Schema) *Schema) *Schema {
	node := *s
	node.AnyOf, node.Properties = slices.Clone(s.AnyOf), slices.Clone(s.Properties)
	for i, member := range s.AnyOf {
		node.AnyOf[i] = replace(member)
	}
	for i, p := range s.Properties {
		node.Properties[i].Schema = replace(p.Schema)
	}
	for _, child := range []**Schema{&node.Items, &node.Keys, &node.Values} {
		if *child != nil {
			*child = replace(*child)
		}
	}
	return &node
}

// withOwnDefs returns s with each definition named TOOL.NAME. llama.cpp gives
// all the tools that use a name the first one's definition.
func withOwnDefs(s *Schema, tool string) *Schema {
	prefix := tool + "."
	if !s.Contains(func(node *Schema) bool { return node.Ref != nil && !strings.HasPrefix(node.Ref.Name, prefix) }) {
		return s
	}
	renamed := map[*Def]bool{}
	return rewrite(s, func(node *Schema) {
		if node.Ref != nil && !renamed[node.Ref] {
			renamed[node.Ref] = true
			node.Ref.Name = prefix + node.Ref.Name
		}
	})
}

// isolateRef moves a reference away from the annotations beside it, which
// Gemini and OpenAI's strict mode refuse there.
func isolateRef(s *Schema) {
	if s.Ref != nil && (s.Description != "" || s.Default != "" || s.Examples != nil) {
		s.AnyOf, s.Ref = []*Schema{{Ref: s.Ref}}, nil
	}
}

// A keyword is one constraint or annotation that a dialect may not carry.
type keyword struct{ name, value string }

// restrict clears the keywords of s that a dialect does not carry, and returns
// them. No dialect carries a second pattern, which needs "allOf".
func (s *Schema) restrict(carries func(*Schema, keyword) bool) []keyword {
	var dropped []keyword
	drops := func(name, value string) bool {
		k := keyword{name, value}
		if carries(s, k) {
			return false
		}
		dropped = append(dropped, k)
		return true
	}
	number := func(name string, n **Number) {
		if *n != nil && drops(name, (*n).Text) {
			*n = nil
		}
	}
	count := func(name string, n **int) {
		if *n != nil && drops(name, strconv.Itoa(**n)) {
			*n = nil
		}
	}
	text := func(name string, value *string) {
		if *value != "" && drops(name, *value) {
			*value = ""
		}
	}

	number("minimum", &s.Minimum)
	number("exclusiveMinimum", &s.ExclusiveMinimum)
	number("maximum", &s.Maximum)
	number("exclusiveMaximum", &s.ExclusiveMaximum)
	number("multipleOf", &s.MultipleOf)
	text("format", &s.Format)
	if s.Base64 && drops("contentEncoding", "base64") {
		s.Base64 = false
	}
	count("minLength", &s.MinLength)
	count("maxLength", &s.MaxLength)
	patterns := s.Patterns
	s.Patterns = nil
	for _, pattern := range patterns {
		if s.Patterns != nil {
			dropped = append(dropped, keyword{"pattern", pattern.String()})
		} else if !drops("pattern", pattern.String()) {
			s.Patterns = append(s.Patterns, pattern)
		}
	}
	count("minItems", &s.MinItems)
	count("maxItems", &s.MaxItems)
	if s.UniqueItems && drops("uniqueItems", "true") {
		s.UniqueItems = false
	}
	text("default", &s.Default)
	if s.Examples != nil && drops("examples", strings.Join(s.Examples, ", ")) {
		s.Examples = nil
	}
	return dropped
}

// describe states keywords on a last line of the description, under the names
// that models know from JSON Schema.
func (s *Schema) describe(keywords []keyword) {
	if len(keywords) == 0 {
		return
	}
	phrases := make([]string, len(keywords))
	for i, k := range keywords {
		phrases[i] = k.name + ": " + k.value
	}
	s.note("(" + strings.Join(phrases, "; ") + ")")
}

// note adds a line to the description.
func (s *Schema) note(line string) {
	if s.Description != "" {
		s.Description += "\n"
	}
	s.Description += line
}
