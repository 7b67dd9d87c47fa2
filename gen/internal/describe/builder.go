package describe

import (
	"cmp"
	"go/token"
	"slices"

	"github.com/toolgen/toolgen/gen/internal/diag"
	"github.com/toolgen/toolgen/gen/internal/directive"
	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/internal/tree"
)

// The limits on an input schema. Its types are spelled out at each use, which can
// double its size at each level, so they are checked while it is built.
const (
	maxProperties = 5000 // the most that OpenAI takes in one schema
	maxInputBytes = 1 << 20
)

// A builder makes one schema: a tool's input, or its output.
//
// It walks the model from the top, and makes a new node for each use of a type,
// which that use may then narrow. Only the types in defined are built once and
// referred to. A mistake is reported where it is met, and an empty schema stands
// in, so that one run finds them all.
type builder struct {
	tool   *model.Tool
	output bool // state shape only, and allow null wherever it can be written
	diags  *diag.List

	defined  map[*model.Type]bool // the types that go in "$defs"
	defs     map[*model.Type]*tree.Def
	defNames model.Names
	samples  []func() // checks that wait until every definition is whole
	origins  map[*tree.Schema]origin
	whole    *tree.Schema // the schema before it is cut back

	properties int
	bytes      int // no more than the schema will have
	failures   int
}

// An origin is the declaration that a property comes from.
type origin struct {
	*model.Field
	pos token.Position

	// ForeignTags are the parts of its struct tags that nothing enforces.
	ForeignTags []string
}

// A place is where in a tool a value is.
type place struct {
	trail
	declared *directive.Directive // a //tool:schema from further out
	expand   bool                 // spell a defined type out
	topLevel bool
	nonNil   bool // a nil pointer is left out, not written
}

// A trail is the way to a value, for messages.
type trail struct {
	path   string         // from the function, as in Find.Books[].Title
	goPath string         // as a PATH on the function
	pos    token.Position // the nearest declaration that the user can edit

	field     *model.Field // the last one on the way, if any
	owner     *model.Type  // the last declared struct on the way, if any
	ownerPath string       // the PATH from owner to field
}

func newBuilder(tool *model.Tool, output bool, diags *diag.List) *builder {
	return &builder{
		tool: tool, output: output, diags: diags,
		defs: map[*model.Type]*tree.Def{}, defNames: model.Names{}, origins: map[*tree.Schema]origin{},
	}
}

// root returns the whole schema, which is that of v.
func (b *builder) root(v model.Value) *tree.Schema {
	b.defined = definedTypes(v.Type, b.output)
	at := place{trail: trail{path: b.tool.Func.Name, pos: b.tool.Pos}, expand: true, topLevel: true}
	if b.output {
		at.path += "()"
	} else {
		at.goPath = b.tool.Args.GoPath()
	}
	b.whole = b.value(v, at)
	if b.output {
		return withinBudget(b.whole)
	}

	if !b.tooLarge() {
		for i := 0; i < len(b.samples); i++ { // a check may add another
			b.samples[i]()
		}
		b.whole.Description = "" // the tool's own says it
	}
	if b.bytes > maxInputBytes/16 && !b.tooLarge() { // near enough to be worth measuring
		b.bytes = len(b.whole.JSON())
	}
	if b.tooLarge() {
		b.reportTooLarge()
		b.whole = &tree.Schema{Type: tree.Object}
	}
	return b.whole
}

func (b *builder) tooLarge() bool {
	return !b.output && (b.properties > maxProperties || b.bytes > maxInputBytes)
}

// value returns a new schema for v.
func (b *builder) value(v model.Value, at place) *tree.Schema {
	if b.tooLarge() {
		b.failures++
		return &tree.Schema{}
	}
	if v.Pos.IsValid() {
		at.pos = v.Pos
	}
	at.declared = cmp.Or(at.declared, v.Directive(directive.Schema))
	layers := v.Type.Layers()
	core := layers[len(layers)-1]
	if at.topLevel && v.Type.Go == nil && v.Type.Display != "" && core.Kind != model.Invalid {
		return b.unnameable(v.Type, at)
	}

	var s *tree.Schema
	if b.defined[core] && !at.expand {
		s = b.reference(core, at)
		layers = layers[:len(layers)-1]
	} else {
		s = b.shape(core, at)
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
		case t.Go == nil && t.Kind != model.Struct && (t.Validators != nil || t.Kind == model.Converted):
			return b.unnameable(t, at)
		case t.Kind == model.Quoted:
			s = b.quoted(s, t.Elem, at)
		case b.allowsNull(t, layers[:i], at):
			s = orNull(s)
		}
	}
	s = b.annotate(s, uses, at)
	b.bytes += leastBytes(s)
	return s
}

// allowsNull reports whether the layer t, which lies within outer, adds null to a schema.
func (b *builder) allowsNull(t *model.Type, outer []*model.Type, at place) bool {
	if t.Kind != model.Pointer {
		return t.Kind == model.Nullable || (t.Kind == model.Converted && t.TakesNull)
	}
	// A field's omitempty sees only the outermost pointer, and not into a conversion.
	hidesNil := func(t *model.Type) bool { return t.Kind == model.Pointer || t.Kind == model.Converted }
	leftOut := at.nonNil && !slices.ContainsFunc(outer, hidesNil)
	return b.output && !t.NilIsEmpty && !leftOut
}

// leastBytes returns a lower bound on the size of s, without its properties.
func leastBytes(s *tree.Schema) int {
	n := len("{}") + len(s.Type) + len(s.Description)
	s = withoutNull(s)
	for _, value := range s.Enum {
		n += len(value) + len(",")
	}
	for _, pattern := range s.Patterns {
		n += len(pattern.String())
	}
	return n
}

// shape returns the schema that the structure of t gives.
func (b *builder) shape(t *model.Type, at place) *tree.Schema {
	if at.declared != nil && slices.Contains([]model.Kind{model.JSON, model.Text, model.Raw, model.Any}, t.Kind) {
		return b.declared(t, at)
	}
	if t.OwnCodec { // in the other direction; the schema is not that of its elements
		at.declared = nil
	}
	hasHelper := t.Kind == model.Struct || t.Kind == model.Union || t.Kind == model.NamedInt
	if hasHelper && t.Go == nil && t.Display != "" {
		return b.unnameable(t, at)
	}
	switch t.Kind {
	case model.Invalid:
		return b.invalid(t, at)
	case model.JSON:
		return b.schemaMissing(t, at)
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
			return b.failRemovable(at, withPath(t)+" has no exported field for the model to set; "+
				"give it a //tool:convert, or have the host supply it with //tool:inject")
		}
		if t.Opaque && at.topLevel && t.Package != "" { // such as a client's cursor over pages
			return b.fail(at, "%s has no exported field, so the model would read {}; "+
				"give it a //tool:convert, or drop it with //tool:result _", withPath(t))
		}
		return b.object(t, at)
	case model.Union:
		return b.union(t, at)
	}
	s, ok := scalar(t)
	switch {
	case !ok:
		return b.fail(at, "%s holds nothing but itself", t.Display)
	case t.NamesNaN:
		return &tree.Schema{AnyOf: []*tree.Schema{s, {Type: tree.String}}}
	case b.output:
		return &tree.Schema{Type: s.Type}
	}
	return s
}

// element returns the schema of a slice's or a map's elements, or of its keys.
func (b *builder) element(t *model.Type, at place, step string) *tree.Schema {
	at = place{trail: at.trail, declared: at.declared}
	at.path += step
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

// declared returns the schema that a //tool:schema states for t.
func (b *builder) declared(t *model.Type, at place) *tree.Schema {
	root, _ := tree.Parse([]byte(at.declared.Text)) // the directive's parser has checked it
	if t.Kind == model.Text && root.Type != tree.String {
		b.diags.Add(at.declared.Pos, `//tool:schema: %s is sent as text, so its schema needs "type":"string"`,
			t.Display)
	}
	if b.output && at.declared.Pos.IsValid() { // toolgen's own schemas have no position, and are true
		b.tool.StatedOutput = true
	}
	b.bytes += len(at.declared.Text) / 2 // some of it is counted again as a value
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
