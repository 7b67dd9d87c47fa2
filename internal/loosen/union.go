package loosen

import (
	"bytes"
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
	keyword *jsondoc.Value // to report if alternatives are merged, or nil
	depth   int            // how many merges it lies within
}

// maxMergeDepth ends the merging of objects that hold themselves.
const maxMergeDepth = 6

// union returns the node for a value that fits any of the members that are not nil.
func (c *converter) union(keyword *jsondoc.Value, members ...*tree.Schema) *tree.Schema {
	members = slices.DeleteFunc(members, func(member *tree.Schema) bool { return member == nil })
	switch len(members) {
	case 0:
		return nil
	case 1:
		return members[0]
	}
	node := &tree.Schema{AnyOf: members}
	c.unions = append(c.unions, union{node: node, keyword: keyword})
	return node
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

// alternatives returns the choices that node leaves, and whether it leads back to itself.
func (c *converter) alternatives(node *tree.Schema) (found []alternative, circular bool) {
	seen := map[*tree.Schema]bool{}
	var visit func(s, written *tree.Schema, elsewhere bool)
	visit = func(s, written *tree.Schema, elsewhere bool) {
		c.steps++
		if seen[s] {
			circular = circular || s == node
			return
		}
		seen[s] = true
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
	return found, circular
}

func (c *converter) settle(u union) {
	choices, circular := c.alternatives(u.node)
	isNull := func(s *tree.Schema) bool { return s.Type == tree.Null }
	written := slices.DeleteFunc(slices.Clone(u.node.AnyOf), isNull)
	if len(written) == 1 && written[0].Ref != nil && !circular { // a definition or null, which keeps its name
		u.node.AnyOf = []*tree.Schema{written[0], {Type: tree.Null}}
		return
	}
	for _, inner := range written {
		if inner.AnyOf != nil {
			c.absorb(u.node, inner)
		}
	}

	nullable := slices.ContainsFunc(choices, func(a alternative) bool { return isNull(a.Schema) })
	choices = slices.DeleteFunc(choices, func(a alternative) bool { return isNull(a.Schema) })
	members, exact := c.distinct(choices, u.depth)
	if nullable && !slices.ContainsFunc(members, (*tree.Schema).IsAny) {
		members = append(members, &tree.Schema{Type: tree.Null})
	}
	if !exact && u.keyword != nil {
		c.loseChoice(u.node, u.keyword, "alternatives of one JSON type are merged, so a mix of them is taken too")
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

// absorb gives node the losses of inner, and the annotations that node lacks.
func (c *converter) absorb(node, inner *tree.Schema) {
	c.losses[node] = slices.Concat(c.losses[node], c.losses[inner])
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
	if len(choices) > 1 && slices.ContainsFunc(choices, func(a alternative) bool { return a.IsAny() }) {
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
		exact = keepCommonLimits(merged, choice.Schema) && exact
		c.losses[merged] = append(c.losses[merged], c.losses[choice.Schema]...)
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
	return merged, exact && (enums == 0 || enums == len(group))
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
		return c.union(nil, members...)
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

// asObject returns root as one plain object, or nil if it takes no object.
func (c *converter) asObject(root *tree.Schema) *tree.Schema {
	if root.Type == tree.Object {
		root.Default = ""
		return root
	}
	choices, _ := c.alternatives(root)
	takesAny := slices.ContainsFunc(choices, func(a alternative) bool { return a.IsAny() })
	choices = slices.DeleteFunc(choices, func(a alternative) bool { return a.Type != tree.Object })
	if len(choices) == 0 && !takesAny {
		return nil
	}
	object := &tree.Schema{Type: tree.Object, Description: root.Description}
	c.losses[object] = c.losses[root]
	if takesAny {
		return object
	}
	c.mergeObjects(object, choices, 0)
	for _, choice := range choices {
		c.losses[object] = append(c.losses[object], c.losses[choice.Schema]...)
	}
	if lists := choicesIn(c.gather(nil, c.root)); len(choices) > 1 && len(lists) > 0 {
		c.loseChoice(object, lists[0], "the arguments are one object, with the keys of every alternative")
	}
	c.settleUnions()
	return object
}
