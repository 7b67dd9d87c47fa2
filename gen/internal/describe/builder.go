package describe

import (
	"cmp"
	"fmt"
	"go/token"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/gen/internal/diag"
	"github.com/toolgen/toolgen/gen/internal/directive"
	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/internal/tree"
)

// maxProperties is the most that OpenAI takes in one schema. It also stops
// inlining, which can double a schema's size at each level, early.
const maxProperties = 5000

// A builder makes one schema: a tool's input, or its output.
type builder struct {
	tool   *model.Tool
	output bool // state shape only, and allow null wherever it can be written
	diags  *diag.List

	recursive  map[*model.Type]bool
	defs       map[*model.Type]*tree.Def
	defNames   model.Names
	properties int
	failures   int
	samples    []func() // checks that wait until every definition is whole
	origins    map[*tree.Schema]origin
}

// An origin is the declaration that a property comes from.
type origin struct {
	*model.Field
	pos token.Position
}

// A place is where in a tool a value is.
type place struct {
	path     string
	pos      token.Position       // the nearest declaration that the user can edit
	declared *directive.Directive // a //tool:schema from further out
	expand   bool                 // spell a recursive type out, once
	topLevel bool
	nonNil   bool // a nil pointer is left out, not written
}

func newBuilder(tool *model.Tool, output bool, diags *diag.List) *builder {
	return &builder{
		tool: tool, output: output, diags: diags,
		defs: map[*model.Type]*tree.Def{}, defNames: model.Names{}, origins: map[*tree.Schema]origin{},
	}
}

func (b *builder) root(v model.Value) *tree.Schema {
	b.recursive = recursiveTypes(v.Type)
	at := place{path: b.tool.Func.Name, pos: b.tool.Pos, expand: true, topLevel: true}
	if b.output {
		at.path += "()"
	}
	s := b.value(v, at)
	if b.properties > maxProperties {
		b.diags.Add(b.tool.Pos, "%s has a schema of over %d properties; use a smaller type", at.path, maxProperties)
		return &tree.Schema{Type: tree.Object}
	}
	for i := 0; i < len(b.samples); i++ {
		b.samples[i]()
	}
	if !b.output {
		s.Description = "" // the tool's own says it
	}
	return s
}

// fail reports a type that cannot work, and returns a schema to go on with.
func (b *builder) fail(at place, format string, args ...any) *tree.Schema {
	problem := fmt.Sprintf(format, args...)
	// The first path to a type that many tools share stands for them all.
	if !slices.ContainsFunc(*b.diags, func(d diag.Diagnostic) bool { return d.Pos == at.pos && strings.HasSuffix(d.Message, problem) }) {
		b.diags.Add(at.pos, "%s: %s", shortened(at.path), problem)
	}
	b.failures++
	return &tree.Schema{}
}

// shortened cuts the middle from a path that goes round and round.
func shortened(path string) string {
	const end = 60
	if runes := []rune(path); len(runes) > 2*end {
		return string(runes[:end]) + "…" + string(runes[len(runes)-end:])
	}
	return path
}

// value returns a new schema for v.
func (b *builder) value(v model.Value, at place) *tree.Schema {
	if v.Pos.IsValid() {
		at.pos = v.Pos
	}
	at.declared = cmp.Or(at.declared, v.Directive(directive.Schema))
	layers := v.Type.Layers()
	inner := layers[len(layers)-1]
	if at.topLevel && v.Type.Go == nil && v.Type.Display != "" && inner.Kind != model.Invalid {
		return b.unnameable(v.Type, at)
	}

	var s *tree.Schema
	if b.recursive[inner] && !at.expand {
		s, layers = b.reference(inner, at), layers[:len(layers)-1]
	} else {
		s = b.shape(inner, at)
	}
	uses := []model.Value{v}
	for _, t := range layers {
		uses = append(uses, model.Value{Type: t, Notes: t.Notes})
	}
	if !b.output {
		for _, use := range slices.Backward(uses) {
			b.constrain(s, use)
		}
	}
	for i, t := range slices.Backward(layers) {
		switch {
		case t.Go == nil && t.Kind != model.Struct && t.Validators != nil:
			return b.unnameable(t, at)
		case t.Kind == model.Quoted:
			s = b.quoted(s, t.Elem, at)
		case t.Kind == model.Nullable,
			t.Kind == model.Pointer && b.output && (!at.nonNil || slices.ContainsFunc(layers[:i], isPointer)):
			s = orNull(s)
		}
	}
	return b.annotate(s, uses, at)
}

func isPointer(t *model.Type) bool { return t.Kind == model.Pointer }

func (b *builder) unnameable(t *model.Type, at place) *tree.Schema {
	return b.fail(at, "generated code cannot name %s, which is unexported or internal to another package; export it, or declare a type of your own", t.Display)
}

// shape returns the schema that the structure of t gives.
func (b *builder) shape(t *model.Type, at place) *tree.Schema {
	if at.declared != nil && slices.Contains([]model.Kind{model.JSON, model.Text, model.Raw, model.Any}, t.Kind) {
		return b.declared(t, at)
	}
	if t.OwnCodec { // in the other direction; the schema is not that of its elements
		at.declared = nil
	}
	if t.Go == nil && t.Display != "" && slices.Contains([]model.Kind{model.Struct, model.Union, model.NamedInt}, t.Kind) {
		return b.unnameable(t, at)
	}
	switch t.Kind {
	case model.Invalid:
		return b.fail(at, "%s", t.Problem)
	case model.JSON:
		return b.fail(at, `%s has its own JSON methods, so its shape is unknown; state it, as in //tool:schema {"type":"string"}, above the field, the type, or type _ = %[1]s in this package`, t.Display)
	case model.Any, model.Raw:
		return &tree.Schema{}
	case model.Slice, model.Array:
		s := &tree.Schema{Type: tree.Array, Items: b.element(t.Elem, at, "[]")}
		if t.Kind == model.Array && !b.output {
			s.MinItems, s.MaxItems = &t.Len, &t.Len
		}
		return s
	case model.Map:
		return b.dictionary(t, at)
	case model.Struct:
		if t.Opaque && !b.output {
			return b.fail(at, "%s has no exported field for the model to set; use another type, or have the host supply it with //tool:inject", t.Display)
		}
		return b.object(t, at)
	case model.Union:
		return b.union(t, at)
	}
	s, ok := scalar(t)
	switch {
	case !ok:
		return b.fail(at, "%s holds nothing but itself", t.Display)
	case b.output:
		return &tree.Schema{Type: s.Type}
	}
	return s
}

// element returns the schema of a slice's or a map's elements, or of its keys.
func (b *builder) element(t *model.Type, at place, step string) *tree.Schema {
	at = place{path: at.path + step, pos: at.pos, declared: at.declared}
	if t.Go == nil && t.Bare().Elem != nil && t.Innermost().Kind != model.Invalid {
		return b.unnameable(t, at) // it needs a function of its own
	}
	return b.value(model.Value{Type: t}, at)
}

func (b *builder) dictionary(t *model.Type, at place) *tree.Schema {
	s := &tree.Schema{Type: tree.Object, Values: b.element(t.Elem, at, "[]")}
	if isEmpty(s.Values) {
		s.Values = nil
	}
	at.declared = nil
	keys := b.element(t.Key, at, "[key]")
	s.Secret, keys.Secret = keys.Secret, false // a path would show the key
	if !b.output && string(keys.Contract()) != `{"type":"string"}` {
		s.Keys = keys
	}
	return s
}

func isEmpty(s *tree.Schema) bool { return s.IsAny() && string(s.Source()) == "{}" }

func (b *builder) object(t *model.Type, at place) *tree.Schema {
	s := &tree.Schema{Type: tree.Object, Closed: !b.output}
	if t.Injects != "" && !at.topLevel {
		return b.fail(at, "the field %s.%s is injected, which only a top-level argument field can be; move it there", t.Display, t.Injects)
	}
	first := map[string]token.Position{}
	for i := range t.Fields {
		field := &t.Fields[i]
		if b.properties++; b.properties > maxProperties {
			break
		}
		inner := place{path: at.path + "." + field.Key, pos: at.pos, nonNil: len(field.OmitWhen) > 0}
		if field.Path != nil {
			inner.path = at.path + "." + field.Path[len(field.Path)-1].Name
		}
		if field.Pos.IsValid() {
			inner.pos = field.Pos
		}
		if other, repeated := first[field.Key]; repeated {
			b.diags.Conflict(inner.pos, other, "%s has two arguments named %q; rename one with //tool:name or a json tag", at.path, field.Key)
			continue
		}
		first[field.Key] = inner.pos
		if t.Display == "" && field.Type.Go == nil && len(field.Path) == 1 && field.Type.Innermost().Kind != model.Invalid {
			b.unnameable(field.Type, inner) // a parameter's type is spelled out
		}
		s.Properties = append(s.Properties, b.property(field, inner))
	}
	return s
}

func (b *builder) property(field *model.Field, at place) tree.Property {
	p := tree.Property{Name: field.Key, Schema: b.value(field.Value, at)}
	if b.output {
		p.Required = len(field.OmitWhen) == 0 && !slices.ContainsFunc(field.Path[:len(field.Path)-1], func(s model.Step) bool { return s.Pointer })
		return p
	}
	p.Required = !field.Optional
	if d := field.Directive(directive.Required, directive.Optional, directive.Default); d != nil {
		p.Required = d.Name == directive.Required
	}
	if d := field.Directive(directive.Default); d != nil && !p.Required {
		s := annotatable(p.Schema)
		if value, ok := b.sample(d, s); ok {
			p.Schema, s.Default = s, value
			b.samples = append(b.samples, func() { b.checkDefault(d, value, s, field.Type) })
		}
	}
	b.origins[p.Schema] = origin{field, at.pos}
	return p
}

// declared returns the schema that a //tool:schema states for t.
func (b *builder) declared(t *model.Type, at place) *tree.Schema {
	root, _ := tree.Parse([]byte(at.declared.Text)) // the directive's parser has checked it
	if t.Kind == model.Text && root.Type != tree.String {
		b.diags.Add(at.declared.Pos, `//tool:schema: %s is sent as text, so its schema needs "type":"string"`, t.Display)
	}
	b.tool.StatedOutput = b.tool.StatedOutput || b.output
	renamed := map[*tree.Def]bool{}
	for _, s := range slices.Collect(root.All()) {
		if s.Ref != nil && !renamed[s.Ref] {
			renamed[s.Ref], s.Ref.Name = true, b.defName(s.Ref.Name)
		}
		if b.output {
			shape := tree.Schema{
				Type: s.Type, Ref: s.Ref, AnyOf: s.AnyOf, Description: s.Description,
				Items: s.Items, Properties: s.Properties, Values: s.Values,
			}
			if len(s.Enum) == 1 { // it may be a tag
				shape.Enum = s.Enum
			}
			*s = shape
		}
	}
	return root
}
