package load

import (
	"cmp"
	"go/types"
	"slices"

	"github.com/toolgen/toolgen/gen/internal/directive"
	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/internal/jsontag"
	"github.com/toolgen/toolgen/internal/words"
)

// This file turns a struct into the keys of an object, by the rules of
// encoding/json. The fields of an embedded struct are flattened into the outer
// one. Where several have the same key, the least deep wins, then the one with a
// tag, and a tie leaves the key to none.

// A member is a field of a struct, or of a protobuf message.
type member struct {
	field  *types.Var
	rawTag string
	proto  *protoField // nil outside a message

	inSmithy bool // see smithy.go
}

func (c *converter) membersOf(t types.Type) []member {
	if isMessage(t) {
		return c.messageMembers(t)
	}
	fields := t.Underlying().(*types.Struct)
	members := make([]member, fields.NumFields())
	inSmithy := isSmithyShape(fields)
	for i := range members {
		members[i] = member{field: fields.Field(i), rawTag: fields.Tag(i), inSmithy: inSmithy}
	}
	return members
}

func (m member) jsonTag() jsontag.Tag {
	if m.proto != nil {
		return jsontag.Tag{Name: m.proto.name}
	}
	return jsontag.Parse(m.rawTag)
}

func (m member) key() string { return cmp.Or(m.jsonTag().Name, m.field.Name()) }

// embedsStruct reports whether m is an embedded struct, or an embedded pointer to one.
func (m member) embedsStruct() bool { return m.field.Embedded() && isStruct(pointee(m.field.Type())) }

// oneof returns the Go name of the oneof that m is in, or "".
func (m member) oneof() string {
	if m.proto == nil || m.proto.access == nil || m.proto.access.Oneof == nil {
		return ""
	}
	return m.proto.access.Oneof.Name
}

// A candidate is a field that has its key, unless a rival takes it.
type candidate struct {
	member
	tag     jsontag.Tag
	key     string
	note    note
	tags    model.Tags
	paths   []path // those that go on into its type
	route   route
	omitted bool // hidden or injected; it still beats its rivals
}

// A route is the way from a struct to a field, through embedded structs.
type route struct {
	steps   []model.Step
	from    types.Type // where the last step leads
	depth   int
	secret  *directive.Directive // on an embedded struct on the way
	hidden  bool
	checked bool   // a struct on the way has a Validate method
	blocked string // a field on the way that generated code cannot select
	through []types.Type
}

// A flattening is the conversion of one struct, with those that it embeds.
type flattening struct {
	*converter
	into *model.Type

	// By the type of each embedded struct: the depths at which it has been
	// flattened, and whether it has an injected field.
	depths  map[string][]int
	injects map[string]bool
}

// An injectedField is a field or parameter with a //tool:inject that is not yet resolved.
type injectedField struct {
	key    string
	path   []model.Step
	goType types.Type
	by     *directive.Directive
	secret bool
}

// structure converts the struct t, with the given paths into it.
func (c *converter) structure(m *model.Type, t types.Type, paths *selection) {
	m.Kind = model.Struct
	s := flattening{converter: c, into: m, depths: map[string][]int{}, injects: map[string]bool{}}
	candidates := s.collect(t, route{from: t}, paths.list())
	rivals := map[string][]*candidate{}
	for _, f := range candidates {
		rivals[f.key] = append(rivals[f.key], f)
	}
	for _, f := range candidates {
		if !f.omitted && !slices.ContainsFunc(rivals[f.key], f.yieldsTo) {
			m.Fields = append(m.Fields, c.field(m, f))
		}
	}
	m.Opaque = c.injected[m] == nil && !isMessage(t) && exportsNoField(t)
}

// exportsNoField reports whether the struct t has fields, and keeps them all to itself.
func exportsNoField(t types.Type) bool {
	fields := slices.Collect(t.Underlying().(*types.Struct).Fields())
	return slices.ContainsFunc(fields, func(f *types.Var) bool { return f.Name() != "_" }) &&
		!slices.ContainsFunc(fields, func(f *types.Var) bool { return f.Exported() || f.Embedded() })
}

func isStruct(t types.Type) bool {
	_, ok := t.Underlying().(*types.Struct)
	return ok
}

// yieldsTo reports whether rival takes the key from f, or leaves it to neither.
func (f *candidate) yieldsTo(rival *candidate) bool {
	if rival == f || rival.route.depth != f.route.depth {
		return rival.route.depth < f.route.depth
	}
	return rival.tag.Name != "" || f.tag.Name == ""
}

// keyless are the directives that mean something on a field with no key of its own.
var keyless = []directive.Name{directive.Hide, directive.Readonly, directive.Secret, directive.Inject, directive.Nolint}

// collect returns the fields of t and of the structs that it embeds, in order.
func (s *flattening) collect(t types.Type, outer route, paths []path) (found []*candidate) {
	members := s.membersOf(t)
	paths = s.resolvePaths(t, members, paths)
	outer.checked = outer.checked || s.validates(t)
	for _, m := range members {
		f := s.candidate(m, paths)
		embedsStruct := m.embedsStruct()
		// The fields of a converted type do not cross the wire, so it keeps a key.
		flattened := embedsStruct && f.tag.Name == "" && s.typeDirective(m.field.Type(), directive.Convert) == nil
		onWire := !f.tag.Skip && (m.field.Exported() || embedsStruct)

		f.route = s.extend(outer, m, flattened)
		f.route.hidden = f.route.hidden || f.omitted
		injected := s.direction == reading && s.inject(s.into, f, onWire)
		f.omitted = injected || f.route.hidden
		switch {
		case !onWire:
			if idle := f.note.Without(keyless...); len(idle) > 0 {
				s.diags.Add(idle[0].Pos, "%s has no effect, because the field %s is unexported or tagged json:\"-\"",
					idle[0], m.field.Name())
			}
		case !flattened:
			found = append(found, f)
		case !injected:
			found = append(found, s.flatten(f, t)...)
		}
	}
	return found
}

// candidate returns m with all that its comments, the paths and its tags say of it.
func (c *converter) candidate(m member, paths []path) *candidate {
	f := &candidate{member: m, tag: m.jsonTag(), key: m.key(), note: c.noteInDirection(m.field)}
	f.omitted, f.paths = followPaths(paths, m.field.Name(), &f.note)
	injected := f.note.Has(directive.Inject) || c.typeDirective(m.field.Type(), directive.Inject) != nil
	mayFlatten := m.embedsStruct() && f.tag.Name == ""
	hasKey := !f.tag.Skip && m.field.Exported() && !mayFlatten
	if c.direction == reading && hasKey && !injected {
		f.tags = readTags(m, c.position(m.field.Pos()), &f.note)
	}
	f.omitted = f.omitted || isSmithyMetadata(m)
	f.omitted = f.omitted || f.note.Has(directive.Hide) || (c.direction == reading && isReadonly(f.note))
	return f
}

// isReadonly reports whether a field is never an argument. What the table of
// known types says of it gives way to a user who asks for the key.
func isReadonly(n note) bool {
	for _, d := range n.Only(directive.Readonly) {
		if d.Pos.IsValid() || !n.Has(directive.Required, directive.Optional) {
			return true
		}
	}
	return false
}

// flatten returns the fields of f, a struct embedded in outer.
func (s *flattening) flatten(f *candidate, outer types.Type) []*candidate {
	embedded := pointee(f.field.Type())
	if idle := f.note.Without(keyless...).Without(pathDirectives...); len(idle) > 0 {
		s.diags.Add(idle[0].Pos,
			"%s has no effect on the embedded %s, which has no key of its own; put it on its fields",
			idle[0], f.field.Name())
	}
	r := f.route
	if slices.ContainsFunc(r.through, func(t types.Type) bool { return types.Identical(t, embedded) }) {
		return nil
	}
	name := types.TypeString(embedded, nil)
	if s.outranked(name, r.depth) {
		if s.injects[name] {
			s.diags.Add(s.position(f.field.Pos()),
				"%s has an injected field and is embedded in %s three times; embed it once",
				display(embedded), s.into.Display)
		}
		return nil
	}
	s.depths[name] = append(s.depths[name], r.depth)

	r.through = append(slices.Clip(r.through), outer)
	r.secret = cmp.Or(r.secret, f.note.Get(directive.Secret), s.typeDirective(embedded, directive.Secret))
	if declared, ok := embedded.(declaredType); ok && !isMessage(embedded) {
		s.checkAlwaysBuilt(declared.Obj())
	}
	injected := len(s.injected[s.into])
	found := s.collect(embedded, r, slices.Concat(pathsIn(f.note.Set), f.paths, s.typePaths(embedded)))
	s.injects[name] = s.injects[name] || len(s.injected[s.into]) > injected
	if s.validates(embedded) && !r.hidden && r.blocked == "" {
		s.into.Validators = append(s.into.Validators, r.steps)
	}
	return found
}

// outranked reports whether an embedded struct has been flattened twice at this
// depth or less. A third copy could change no key, and to pass over it keeps
// embedding in a diamond from taking exponential time.
func (s *flattening) outranked(name string, depth int) bool {
	copies := 0
	for _, other := range s.depths[name] {
		if other <= depth {
			copies++
		}
	}
	return copies >= 2
}

// extend returns the route that goes on from r to m.
func (c *converter) extend(r route, m member, flattened bool) route {
	r.depth++
	field := m.field
	step := model.Step{Name: field.Name(), Pointer: isPointer(field.Type())}
	if m.proto != nil {
		step.Access = m.proto.access
	}
	selected, _, _ := types.LookupFieldOrMethod(r.from, true, c.root.types, field.Name())
	switch {
	case step.Access != nil, selected == field && c.canSelect(field):
		r.steps, r.from = append(slices.Clip(r.steps), step), field.Type()
	case flattened && !step.Pointer: // its exported fields are promoted
	default:
		r.blocked = cmp.Or(r.blocked, field.Name())
	}
	return r
}

// inject records f if the host supplies it, and reports whether it does.
func (c *converter) inject(m *model.Type, f *candidate, onWire bool) bool {
	by := cmp.Or(f.note.Get(directive.Inject), c.typeDirective(f.field.Type(), directive.Inject))
	reachable := f.route.blocked == "" && c.canSelect(f.field)
	switch {
	case by == nil, !reachable && !onWire && !f.note.Has(directive.Inject):
		return false
	case !reachable:
		c.diags.Add(by.Pos, "generated code in %s cannot set the injected field %s; export it",
			c.root.types.Name(), cmp.Or(f.route.blocked, f.field.Name()))
	default:
		m.Injects = f.field.Name()
		key := cmp.Or(f.tag.Name, words.SnakeCase(f.field.Name()))
		secret := f.note.Has(directive.Secret) || f.route.secret != nil
		c.injected[m] = append(c.injected[m], injectedField{key, f.route.steps, f.field.Type(), by, secret})
		c.checkInjected(f.note, by)
	}
	return true
}

// checkInjected reports a directive that speaks of a value the model never sends.
func (b *builder) checkInjected(n note, by *directive.Directive) {
	for _, d := range n.Without(keyless...).Without(directive.Description) {
		b.diags.Conflict(d.Pos, by.Pos, "%s has no effect on an injected value; remove it", d)
	}
}

// typeDirective returns the named directive on t, through aliases and pointers.
func (b *builder) typeDirective(t types.Type, name directive.Name) *directive.Directive {
	if declared, ok := t.(declaredType); ok {
		if d := b.typeNotes(declared).Get(name); d != nil {
			return d
		}
	}
	switch t := t.(type) {
	case *types.Alias:
		return b.typeDirective(t.Rhs(), name)
	case *types.Pointer:
		return b.typeDirective(t.Elem(), name)
	}
	return nil
}

// field converts f, a field of owner that has won its key.
func (c *converter) field(owner *model.Type, f *candidate) model.Field {
	t := f.field.Type()
	for _, d := range f.note.Set {
		if !d.CanStandOn(directive.OnField) {
			c.diags.Add(d.Pos, "//tool:field: %s cannot stand on a field, which %s is", d.Name, f.field.Name())
		}
	}
	notes := c.notes(f.note, f.field, directive.OnField)
	if f.route.secret != nil {
		notes.Set = append(slices.Clip(notes.Set), f.route.secret)
	}
	field := model.Field{
		Value:    model.Value{Notes: notes, Pos: c.handwrittenPosition(f.field)},
		Key:      f.key,
		Path:     f.route.steps,
		Optional: f.tag.OmitEmpty || f.tag.OmitZero || optionalByType(t) || optionalInQuery(f.rawTag),
		OmitWhen: omitWhen(t, f.tag),
		Tags:     f.tags,
	}
	field.Tags.Checked = f.route.checked
	u := c.useOf(notes, f.paths)
	problem := ""
	if f.proto != nil {
		field.Optional, field.OmitWhen, u.inMessage = !f.proto.required, f.proto.omitWhen, true
		problem = f.proto.problem
	}
	if f.inSmithy && c.direction == reading {
		field.Optional = !isRequiredInSmithy(c.noteOn(f.field))
	}
	if problem == "" && f.route.blocked != "" {
		problem = "generated code cannot reach it through the unexported field " + f.route.blocked +
			" of another package; export that, or declare a struct of your own"
	}
	if problem != "" {
		field.Type = invalid(&model.Type{}, "%s", problem)
		field.Path = []model.Step{{Name: f.field.Name()}} // for the message
		return field
	}
	field.Type = c.convert(t, u, site{f.field.Pos(), owner.Name + model.Capitalized(f.field.Name())})
	if f.tag.Quoted {
		field.Type = c.quoteField(field.Type)
	}
	return field
}

func optionalByType(t types.Type) bool { return isPointer(t) || isNullable(t) }

func isNullable(t types.Type) bool { return qualifiedName(types.Unalias(t)) == nullableName }

// quoteField applies the ",string" option, which encoding/json ignores on other types.
func (c *converter) quoteField(t *model.Type) *model.Type {
	switch bare := t.Bare(); bare.Kind {
	case model.Bool, model.Int, model.Uint, model.Float32, model.Float64, model.String, model.Number:
		return c.quoted(t)
	case model.Pointer:
		if elem := c.quoteField(bare.Elem); elem.Kind == model.Quoted {
			pointer := *bare
			pointer.Name, pointer.Elem = elem.Name+"Pointer", elem
			return &pointer
		}
	}
	return t
}
