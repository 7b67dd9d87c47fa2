package loosen

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/tree"
	"github.com/toolgen/toolgen/internal/words"
)

// maxMergeDepth ends the merging of objects that hold themselves.
const maxMergeDepth = 6

// merge returns one node that accepts what any of the group does, all of which
// have one JSON type. It reports whether the node says as much as they did.
func (c *converter) merge(group []alternative, depth int) (merged *tree.Schema, exact bool) {
	merged = &tree.Schema{Type: group[0].Type}
	copyLimits(merged, group[0].Schema)
	exact = true
	enums := 0
	for _, choice := range group {
		if choice.Type == tree.Numeric {
			merged.Type = tree.Numeric
		}
		sameLimits := keepCommonLimits(merged, choice.Schema)
		exact = exact && sameLimits && c.losses[choice.Schema] == nil
		c.recordPartial(merged, c.losses[choice.Schema])
		if choice.Enum != nil {
			enums++
		}
	}
	switch {
	case enums == len(group):
		mergeEnums(merged, group)
	case merged.Type == tree.Array:
		merged.Items = c.mergeParts(group, depth, func(s *tree.Schema) *tree.Schema { return s.Items })
		return merged, false
	case merged.Type == tree.Object:
		c.mergeObjects(merged, group, depth)
		return merged, false
	}
	onlySomeListValues := 0 < enums && enums < len(group)
	return merged, exact && !onlySomeListValues
}

// mergeEnums lists the values of the group. What an alternative says of its own
// value joins the description, as the comment on a constant would.
func mergeEnums(merged *tree.Schema, group []alternative) {
	seen := words.Set{}
	var glossary []string
	for _, choice := range group {
		for _, value := range choice.Enum {
			if !seen.Has(value) {
				seen[value] = true
				merged.Enum = append(merged.Enum, value)
			}
		}
		if choice.Description != "" {
			glossary = append(glossary, "- "+strings.Join(choice.Enum, ", ")+": "+choice.Description)
		}
	}
	merged.Description = strings.Join(slices.Compact(glossary), "\n")
}

// mergeObjects gives merged the keys of all the group, and requires those that all do.
func (c *converter) mergeObjects(merged *tree.Schema, group []alternative, depth int) {
	type use struct {
		schemas  map[*tree.Schema]*tree.Schema // by the object that has the key
		required int
	}
	var names []string
	uses := map[string]*use{}
	merged.Closed = true
	for _, choice := range group {
		merged.Closed = merged.Closed && choice.Closed
		for _, p := range choice.Properties {
			if uses[p.Name] == nil {
				names = append(names, p.Name)
				uses[p.Name] = &use{schemas: map[*tree.Schema]*tree.Schema{}}
			}
			uses[p.Name].schemas[choice.Schema] = p.Schema
			if p.Required {
				uses[p.Name].required++
			}
		}
	}
	merged.Values = c.mergeParts(group, depth, otherValues)
	for _, name := range names {
		value := c.mergeParts(group, depth, func(object *tree.Schema) *tree.Schema {
			return cmp.Or(uses[name].schemas[object], otherValues(object))
		})
		required := uses[name].required == len(group)
		merged.Properties = append(merged.Properties, tree.Property{Name: name, Required: required, Schema: value})
	}
}

// otherValues returns what object is meant to take under keys that it does not list, or nil.
func otherValues(object *tree.Schema) *tree.Schema {
	if object.Values == nil && object.Properties == nil && !object.Closed {
		return &tree.Schema{}
	}
	return object.Values
}

// mergeParts returns a union of one part of each of the group, or nil if none has that part.
func (c *converter) mergeParts(group []alternative, depth int, part func(*tree.Schema) *tree.Schema) *tree.Schema {
	var members []*tree.Schema
	var first *tree.Schema
	for _, choice := range group {
		c.steps++
		s := part(choice.Schema)
		if s == nil || (first != nil && (c.exhausted() || sameShape(first, s))) {
			continue
		}
		first = cmp.Or(first, s)
		if choice.elsewhere {
			s = c.share(s)
		}
		members = append(members, s)
	}
	switch {
	case len(members) < 2:
		return c.union(members...)
	case depth == maxMergeDepth:
		return &tree.Schema{}
	}
	node := &tree.Schema{AnyOf: members, Description: first.Description}
	c.unions = append(c.unions, union{node: node, depth: depth + 1})
	return node
}

// sameShape reports whether a and b plainly accept the same values. It follows no reference.
func sameShape(a, b *tree.Schema) bool {
	if a == nil || b == nil {
		return a == b
	}
	sameProperty := func(p, q tree.Property) bool {
		return p.Name == q.Name && p.Required == q.Required && sameShape(p.Schema, q.Schema)
	}
	return a.Type == b.Type && a.Ref == b.Ref && a.Closed == b.Closed && slices.Equal(a.Enum, b.Enum) &&
		bytes.Equal(limitsOf(a), limitsOf(b)) &&
		sameShape(a.Items, b.Items) && sameShape(a.Keys, b.Keys) && sameShape(a.Values, b.Values) &&
		slices.EqualFunc(a.AnyOf, b.AnyOf, sameShape) && slices.EqualFunc(a.Properties, b.Properties, sameProperty)
}
