package loosen

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/internal/jsondoc"
	"github.com/toolgen/toolgen/internal/tree"
	"github.com/toolgen/toolgen/internal/words"
)

const (
	maxSteps       = 150_000 // of work on one schema
	stepsPerPart   = 3
	maxDefinitions = 2000
	// Beyond these, no reference is spelled out in place.
	maxInlineSteps = 5000
	maxInlineDepth = 50
)

// A converter makes a tree of one JSON Schema.
//
// Several schema objects may hold for one value, through "allOf", a "$ref" with
// keywords beside it, or an alternative and what surrounds it. They are called
// its parts, and make one node. A nil node stands for a schema that no value fits.
//
// Every cycle passes through a tree.Def: a part that is met again while it is being
// converted becomes a reference. Definitions are converted later, from a queue.
type converter struct {
	root *jsondoc.Value

	open     map[*jsondoc.Value]bool // the parts that are being converted
	defs     map[*jsondoc.Value]*tree.Def
	queue    []*jsondoc.Value // the keys of defs, in order
	defNames words.Set
	shared   map[*tree.Schema]*tree.Def // see [converter.share]

	unions   []union // to be settled
	defaults map[string]*jsondoc.Value
	losses   map[*tree.Schema][]Loss
	steps    int
}

func newConverter(root *jsondoc.Value) *converter {
	return &converter{
		root:     root,
		open:     map[*jsondoc.Value]bool{},
		defs:     map[*jsondoc.Value]*tree.Def{},
		defNames: words.Set{},
		shared:   map[*tree.Schema]*tree.Def{},
		defaults: map[string]*jsondoc.Value{},
		losses:   map[*tree.Schema][]Loss{},
	}
}

// exhausted reports whether the schema is too large. Each step then returns at once.
func (c *converter) exhausted() bool { return c.steps > maxSteps || len(c.defNames) > maxDefinitions }

// run converts the root and all that it refers to, and settles the unions.
func (c *converter) run() *tree.Schema {
	root := c.orAny(c.spellOut(c.root), c.root)
	for i := 0; i < len(c.queue); i++ {
		target := c.queue[i]
		c.defs[target].Schema = c.orAny(c.convert(target), target)
	}
	for _, target := range c.queue {
		if def := c.defs[target]; refersOnlyToItself(def) {
			def.Schema = &tree.Schema{}
			c.lose(def.Schema, target, "refers only to itself, so any value is taken")
		}
	}
	c.settleUnions()
	return root
}

// orAny returns node, or a schema of any value if node is nil.
func (c *converter) orAny(node *tree.Schema, from *jsondoc.Value) *tree.Schema {
	if node == nil {
		node = &tree.Schema{}
		c.lose(node, from, "allows no value, which "+notChecked)
	}
	return node
}

func refersOnlyToItself(def *tree.Def) bool {
	next := def.Schema.Ref
	for range maxDefinitions {
		if next == nil || next == def {
			break
		}
		next = next.Schema.Ref
	}
	return next == def
}

// convert returns the node for a value that must fit all the schemas.
func (c *converter) convert(schemas ...*jsondoc.Value) *tree.Schema {
	c.steps++
	if c.exhausted() {
		return &tree.Schema{}
	}
	if i := slices.IndexFunc(schemas, func(s *jsondoc.Value) bool { return c.open[s] }); i >= 0 {
		node := c.reference(schemas[i], "")
		for _, other := range slices.Concat(schemas[:i], schemas[i+1:]) {
			c.lose(node, other, notChecked)
		}
		return node
	}
	if len(schemas) == 1 {
		if around, target := c.plainReference(schemas[0]); target != nil {
			return c.follow(around, target)
		}
	}
	return c.spellOut(schemas...)
}

// spellOut is convert for a node that is not to be a reference.
func (c *converter) spellOut(schemas ...*jsondoc.Value) *tree.Schema {
	for _, s := range schemas {
		c.open[s] = true
		defer delete(c.open, s)
	}
	parts := c.gather(nil, schemas...)
	return c.annotate(c.build(parts, choicesIn(parts)), parts)
}

// plainReference returns the target of s, if s only annotates a "$ref", alone or in
// an "allOf" of one. It also returns the schemas that hold those annotations.
func (c *converter) plainReference(s *jsondoc.Value) (around []*jsondoc.Value, target *jsondoc.Value) {
	around = []*jsondoc.Value{s}
	if all := s.Get("allOf").Children(); len(all) == 1 && onlyAnnotates(s, "allOf") {
		s = all[0]
		around = append(around, s)
	}
	ref := s.Get("$ref")
	if ref == nil {
		return nil, nil
	}
	target = c.root.Resolve(ref.Str())
	repeatsType := s.Get("type").Is('"') && s.Get("type").Text == target.Get("type").Str()
	if onlyAnnotates(s, "$ref") || (repeatsType && onlyAnnotates(s, "$ref", "type")) {
		return around, target
	}
	return nil, nil
}

// follow returns the node for a plain reference.
//
// A definition keeps its name. Zod also refers to the first use of a schema, as in
// "#/properties/from", and such a target is spelled out again.
func (c *converter) follow(around []*jsondoc.Value, target *jsondoc.Value) *tree.Schema {
	steps := strings.Split(around[len(around)-1].Get("$ref").Text, "/")
	inDefinitions := len(steps) > 2 && slices.Contains([]string{"$defs", "definitions", "schemas"}, steps[len(steps)-2])
	switch {
	case inDefinitions, c.root.Get("$defs", "definitions").Member(target.Key) == target:
		return c.annotate(c.reference(target, target.Key), around)
	case c.steps > maxInlineSteps, len(c.open) > maxInlineDepth:
		return c.annotate(c.reference(target, ""), around)
	}
	c.open[around[0]] = true
	defer delete(c.open, around[0])
	return c.annotate(c.convert(target), around)
}

// reference returns a new reference to the definition of target, whose name may be "".
func (c *converter) reference(target *jsondoc.Value, name string) *tree.Schema {
	if c.defs[target] == nil {
		c.defs[target] = c.newDef(name)
		c.queue = append(c.queue, target)
	}
	return &tree.Schema{Ref: c.defs[target]}
}

// Unnamed starts the name of a definition that has none in the original.
const Unnamed = "_"

var notInDefName = regexp.MustCompile(`[^a-zA-Z0-9_.-]+`)

func (c *converter) newDef(name string) *tree.Def {
	free := cmp.Or(notInDefName.ReplaceAllString(name, "_"), Unnamed)
	if c.defNames.Has(free) {
		free += "_" + strconv.Itoa(len(c.defNames))
	}
	for c.defNames.Has(free) {
		free += "_"
	}
	c.defNames[free] = true
	return &tree.Def{Name: free}
}

// gather returns parts with the schemas, and all that they include, each once.
func (c *converter) gather(parts []*jsondoc.Value, schemas ...*jsondoc.Value) []*jsondoc.Value {
	parts = slices.Clip(parts)
	for _, s := range schemas {
		c.steps += 1 + len(parts)/100
		if s == nil || c.exhausted() || slices.Contains(parts, s) {
			continue
		}
		parts = append(parts, s)
		if ref := s.Get("$ref"); ref != nil {
			parts = c.gather(parts, c.root.Resolve(ref.Str()))
		}
		parts = c.gather(parts, s.Get("allOf").Children()...)
	}
	return parts
}

// choicesIn returns the lists of alternatives in parts.
func choicesIn(parts []*jsondoc.Value) []*jsondoc.Value {
	return slices.DeleteFunc(keywords(parts, "anyOf", "oneOf"), func(choice *jsondoc.Value) bool {
		return !choice.Is('[') || len(choice.Items) == 0
	})
}

// keywords returns the values that the parts have for any of the names.
func keywords(parts []*jsondoc.Value, names ...string) []*jsondoc.Value {
	var values []*jsondoc.Value
	for _, part := range parts {
		for _, name := range names {
			if v := part.Get(name); v != nil {
				values = append(values, v)
			}
		}
	}
	return values
}

// build returns the node for a value that fits all the parts, and one alternative
// of each choice. Each alternative is converted together with the parts around it.
func (c *converter) build(parts, choices []*jsondoc.Value) *tree.Schema {
	if slices.ContainsFunc(parts, allowsNothing) {
		return nil
	}
	if len(choices) == 0 {
		return c.typed(parts)
	}
	choice, later := choices[0], choices[1:]
	for _, discriminator := range keywords(parts, "discriminator") {
		parts = append(slices.Clip(parts), requiring(discriminator.Get("propertyName")))
	}
	restricts := func(part *jsondoc.Value) bool { return !onlyAnnotates(part, choice.Key, "allOf", "$ref") }
	standsAlone := len(later) == 0 && !slices.ContainsFunc(parts, restricts)

	var members []*tree.Schema
	for _, alternative := range choice.Items {
		if c.exhausted() {
			break
		}
		if standsAlone {
			members = append(members, c.convert(alternative))
			continue
		}
		all := c.gather(parts, alternative)
		own := all[len(parts):]
		members = append(members, c.annotate(c.build(all, slices.Concat(later, choicesIn(own))), own))
	}
	if anySays(parts, "nullable") {
		members = append(members, &tree.Schema{Type: tree.Null})
	}
	return c.add(union{keyword: choice, parts: parts}, members)
}

// requiring returns a schema that requires the key in name, if it is a string.
func requiring(name *jsondoc.Value) *jsondoc.Value {
	if !name.Is('"') {
		return jsondoc.Object(name.Position())
	}
	return jsondoc.Object(name.Pos, &jsondoc.Value{Kind: '[', Key: "required", Items: []*jsondoc.Value{name}})
}

// allowsNothing reports whether s is false, or {"not": {}} as zod writes it.
func allowsNothing(s *jsondoc.Value) bool {
	not := s.Get("not")
	return s.Is('f') || not.Is('t') || (not.Is('{') && len(not.Items) == 0)
}

// anySays reports whether any of the parts has the named keyword as true.
func anySays(parts []*jsondoc.Value, name string) bool {
	return slices.ContainsFunc(parts, func(part *jsondoc.Value) bool { return part.Get(name).Is('t') })
}
