package loosen

import (
	"cmp"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/jsondoc"
	"github.com/toolgen/toolgen/internal/tree"
	"github.com/toolgen/toolgen/internal/words"
)

// Toolgen takes a union only if one look at a value picks its alternative: they
// differ in JSON type, or are objects with a tag. To settle a union is to make
// it so, by merging the alternatives that are of one type. That needs their
// definitions, so it waits until the whole schema is converted.

// A union is a node with alternatives that has yet to be settled.
type union struct {
	node    *tree.Schema
	keyword *jsondoc.Value   // to report if alternatives are merged, or nil
	parts   []*jsondoc.Value // among which the keyword stands
	depth   int              // how many merges it lies within
}

// union returns the node for a value that fits any of the members that are not nil.
func (c *converter) union(members ...*tree.Schema) *tree.Schema { return c.add(union{}, members) }

// add is [converter.union] for members that a keyword lists.
func (c *converter) add(u union, members []*tree.Schema) *tree.Schema {
	members = slices.DeleteFunc(members, func(member *tree.Schema) bool { return member == nil })
	switch len(members) {
	case 0:
		return nil
	case 1:
		return members[0]
	}
	u.node = &tree.Schema{AnyOf: members}
	c.unions = append(c.unions, u)
	return u.node
}

func (c *converter) settleUnions() {
	for len(c.unions) > 0 && !c.exhausted() {
		next := c.unions[0]
		c.unions = c.unions[1:]
		c.settle(next)
	}
}

// An alternative is one choice of a union, with its references followed.
type alternative struct {
	*tree.Schema              // neither a reference nor a union
	written      *tree.Schema // it, or a reference to it
	elsewhere    bool         // it also stands in a definition
}

// alternatives returns the choices that node leaves, the losses of the references
// and unions on the way to them, and whether it leads back to itself.
func (c *converter) alternatives(node *tree.Schema) (found []alternative, passed []Loss, circular bool) {
	seen := map[*tree.Schema]bool{}
	var visit func(s, written *tree.Schema, elsewhere bool)
	visit = func(s, written *tree.Schema, elsewhere bool) {
		c.steps++
		if seen[s] {
			circular = circular || s == node
			return
		}
		seen[s] = true
		if s.Ref != nil || s.AnyOf != nil {
			passed = append(passed, c.losses[s]...)
		}
		switch {
		case s.Ref != nil:
			visit(s.Ref.Schema, written, true)
		case s.AnyOf == nil:
			found = append(found, alternative{s, written, elsewhere})
		}
		for _, member := range s.AnyOf {
			visit(member, member, elsewhere)
		}
	}
	visit(node, node, false)
	return found, passed, circular
}

func (c *converter) settle(u union) {
	choices, passed, circular := c.alternatives(u.node)
	if u.keyword != nil && u.keyword.Key == "oneOf" && c.overlap(u.node.AnyOf) {
		// This comes last, as a merge is the more useful thing to report of the keyword.
		defer c.loseChoice(u.node, u.keyword, u.parts, "a value that fits several alternatives is taken too")
	}
	written := slices.DeleteFunc(slices.Clone(u.node.AnyOf), isNull)
	if len(written) == 1 && written[0].Ref != nil && !circular { // a definition or null, which keeps its name
		u.node.AnyOf = []*tree.Schema{written[0], {Type: tree.Null}}
		return
	}
	c.recordPartial(u.node, passed)
	for _, inner := range written {
		if inner.AnyOf != nil {
			c.absorb(u.node, inner)
		}
	}

	choices, nulls := withoutNull(choices)
	members, exact := c.distinct(choices, u.depth)
	if nulls > 0 && !slices.ContainsFunc(members, (*tree.Schema).IsAny) {
		members = append(members, &tree.Schema{Type: tree.Null})
	}
	if !exact && u.keyword != nil {
		c.loseChoice(u.node, u.keyword, u.parts,
			"alternatives of one JSON type are merged, so a mix of them is taken too")
	}
	u.node.AnyOf = members
	if len(members) < 2 {
		only := &tree.Schema{} // it has none if it refers only to itself
		if len(members) == 1 {
			only = members[0]
		}
		outer := *u.node
		*u.node = *only
		c.absorb(u.node, only)
		overlay(u.node, &outer)
		if only.Enum != nil && outer.Description != "" && strings.HasPrefix(only.Description, "- ") { // see mergeEnums
			u.node.Description += "\n" + only.Description
		}
	}
}

// overlap reports whether some value may fit two of the members, which "oneOf" would refuse.
func (c *converter) overlap(members []*tree.Schema) bool {
	var choices []alternative
	for _, member := range members {
		found, _, _ := c.alternatives(member)
		choices = append(choices, found...)
	}
	if len(choices) > 1 && slices.ContainsFunc(choices, alternative.IsAny) {
		return true
	}
	choices, nulls := withoutNull(choices)
	for _, group := range groupByType(choices, isTagged(choices)) {
		listed := words.Set{}
		for _, choice := range group {
			if len(group) > 1 && (choice.Enum == nil || slices.ContainsFunc(choice.Enum, listed.Has)) {
				return true
			}
			for _, value := range choice.Enum {
				listed[value] = true
			}
		}
	}
	return nulls > 1
}

func isNull(s *tree.Schema) bool { return s.Type == tree.Null }

// withoutNull returns the choices that are not null, and how many were.
func withoutNull(choices []alternative) (others []alternative, nulls int) {
	others = slices.DeleteFunc(slices.Clone(choices), func(a alternative) bool { return isNull(a.Schema) })
	return others, len(choices) - len(others)
}

// absorb gives node the losses of inner, and the annotations that node lacks.
func (c *converter) absorb(node, inner *tree.Schema) {
	c.record(node, c.losses[inner]...)
	node.Description = cmp.Or(node.Description, inner.Description)
	node.Default = cmp.Or(node.Default, inner.Default)
}

// overlay gives node the annotations of outer, in place of its own.
func overlay(node, outer *tree.Schema) {
	node.Description = cmp.Or(outer.Description, node.Description)
	node.Default = cmp.Or(outer.Default, node.Default)
	if outer.Examples != nil {
		node.Examples = outer.Examples
	}
}

// distinct returns members that toolgen can tell apart, and whether they say as
// much as the choices do.
func (c *converter) distinct(choices []alternative, depth int) (members []*tree.Schema, exact bool) {
	if len(choices) > 1 && slices.ContainsFunc(choices, alternative.IsAny) {
		return []*tree.Schema{{}}, false
	}
	exact = true
	for _, group := range groupByType(choices, isTagged(choices)) {
		first := group[0]
		switch {
		case len(group) > 1:
			merged, same := c.merge(group, depth)
			members, exact = append(members, merged), exact && same
		case first.elsewhere && !first.IsAny():
			members = append(members, c.share(first.written))
		default:
			members = append(members, first.Schema)
		}
	}
	return members, exact
}

// groupByType returns the choices that cannot be told apart, in groups.
func groupByType(choices []alternative, tagged bool) (groups [][]alternative) {
	index := map[tree.Type]int{}
	for _, choice := range choices {
		kind := choice.Type
		if kind == tree.Integer {
			kind = tree.Numeric
		}
		i, known := index[kind]
		if !known || tagged {
			i, index[kind] = len(groups), len(groups)
			groups = append(groups, nil)
		}
		groups[i] = append(groups[i], choice)
	}
	return groups
}

// isTagged reports whether the choices all require one key, with a different fixed string in each.
func isTagged(choices []alternative) bool {
	owners := map[string]words.Set{} // by key, the fixed strings
	for _, choice := range choices {
		for _, p := range choice.Properties {
			if p.Required && p.Schema.Type == tree.String && len(p.Schema.Enum) == 1 {
				if owners[p.Name] == nil {
					owners[p.Name] = words.Set{}
				}
				owners[p.Name][p.Schema.Enum[0]] = true
			}
		}
	}
	for _, tags := range owners {
		if len(tags) == len(choices) {
			return true
		}
	}
	return false
}

// share returns a node that means the same as s and can stand in a second place.
// Where s has parts, that is a reference: putting s itself there could make a
// cycle, or double the schema's size at each level.
func (c *converter) share(s *tree.Schema) *tree.Schema {
	isLeaf := s.AnyOf == nil && s.Items == nil && s.Properties == nil && s.Values == nil
	if isLeaf {
		leaf := *s
		c.losses[&leaf] = slices.Clip(c.losses[s])
		return &leaf
	}
	if c.shared[s] == nil {
		c.shared[s] = c.newDef("")
		c.shared[s].Schema = s
	}
	return &tree.Schema{Ref: c.shared[s], Description: s.Description, Default: s.Default}
}

// asObject returns root as one plain object, or nil if it takes no object.
func (c *converter) asObject(root *tree.Schema) *tree.Schema {
	if root.Type == tree.Object {
		root.Default = ""
		return root
	}
	choices, passed, _ := c.alternatives(root)
	takesAny := slices.ContainsFunc(choices, alternative.IsAny)
	choices = slices.DeleteFunc(choices, func(a alternative) bool { return a.Type != tree.Object })
	if len(choices) == 0 && !takesAny {
		return nil
	}
	object := &tree.Schema{Type: tree.Object, Description: root.Description}
	c.record(object, c.losses[root]...)
	c.recordPartial(object, passed)
	if takesAny {
		return object
	}
	c.mergeObjects(object, choices, 0)
	for _, choice := range choices {
		c.recordPartial(object, c.losses[choice.Schema])
	}
	parts := c.gather(nil, c.root)
	if lists := choicesIn(parts); len(choices) > 1 && len(lists) > 0 {
		c.loseChoice(object, lists[0], parts, "the arguments are one object, with the keys of every alternative")
	}
	c.settleUnions()
	return object
}
