package load

import (
	"cmp"
	"go/types"
	"reflect"
	"slices"
	"strings"
	"unicode"

	"github.com/toolgen/toolgen/gen/internal/directive"
	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/internal/words"
)

// A tag is a field's json tag.
type tag struct {
	name                              string
	skip, omitEmpty, omitZero, quoted bool
}

func parseTag(all string) tag {
	text := reflect.StructTag(all).Get("json")
	parts := strings.Split(text, ",")
	t := tag{
		skip:      text == "-",
		omitEmpty: slices.Contains(parts[1:], "omitempty"),
		omitZero:  slices.Contains(parts[1:], "omitzero"),
		quoted:    slices.Contains(parts[1:], "string"),
	}
	// encoding/json ignores a name with any other character, so no key needs escaping.
	if !t.skip && !strings.ContainsFunc(parts[0], func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("!#$%&()*+-./:;<=>?@[]^_{|}~ ", r)
	}) {
		t.name = parts[0]
	}
	return t
}

// A candidate is a field that would have its key, but for a rival.
type candidate struct {
	field   *types.Var
	rawTag  string
	tag     tag
	key     string
	note    note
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
	blocked string // a field on the way that generated code cannot select
	through []types.Type
}

// An injectedField is a field or parameter with a //tool:inject that is not yet resolved.
type injectedField struct {
	key    string
	path   []model.Step
	goType types.Type
	by     *directive.Directive
}

// structure converts the struct t, by the rules of encoding/json.
func (c *converter) structure(m *model.Type, t types.Type) {
	m.Kind = model.Struct
	candidates := c.collect(m, t, route{from: t})
	rivals := map[string][]*candidate{}
	for _, f := range candidates {
		rivals[f.key] = append(rivals[f.key], f)
	}
	for _, f := range candidates {
		if !f.omitted && !slices.ContainsFunc(rivals[f.key], f.yieldsTo) {
			m.Fields = append(m.Fields, c.field(m, f))
		}
	}
	fields := slices.Collect(t.Underlying().(*types.Struct).Fields())
	m.Opaque = c.injected[m] == nil &&
		slices.ContainsFunc(fields, func(f *types.Var) bool { return f.Name() != "_" }) &&
		!slices.ContainsFunc(fields, func(f *types.Var) bool { return f.Exported() || f.Embedded() })
}

// yieldsTo reports whether rival takes the key from f, or annuls it for both.
func (f *candidate) yieldsTo(rival *candidate) bool {
	if rival == f || rival.route.depth != f.route.depth {
		return rival.route.depth < f.route.depth
	}
	return rival.tag.name != "" || f.tag.name == ""
}

// collect returns the fields of t and of the structs that it embeds, in order.
func (c *converter) collect(m *model.Type, t types.Type, outer route) (found []*candidate) {
	fields := t.Underlying().(*types.Struct)
	for i := range fields.NumFields() {
		field := fields.Field(i)
		f := &candidate{field: field, rawTag: fields.Tag(i), tag: parseTag(fields.Tag(i)), note: c.noteOn(field)}
		_, isStruct := pointee(field.Type()).Underlying().(*types.Struct)
		flattened := field.Embedded() && isStruct && f.tag.name == ""
		f.key, f.route = cmp.Or(f.tag.name, field.Name()), c.extend(outer, field, flattened)
		f.route.hidden = f.route.hidden || f.note.Has(directive.Hide)
		onWire := !f.tag.skip && (field.Exported() || field.Embedded() && isStruct)

		injected := c.direction == reading && c.inject(m, f, onWire)
		f.omitted = injected || f.route.hidden
		switch {
		case !onWire:
			if idle := f.note.Without(directive.Hide, directive.Secret, directive.Inject, directive.Nolint); len(idle) > 0 {
				c.diags.Add(idle[0].Pos, "%s has no effect, because the field %s is unexported or tagged json:\"-\"", idle[0], field.Name())
			}
		case !flattened:
			found = append(found, f)
		case !injected && !slices.ContainsFunc(outer.through, func(t types.Type) bool { return types.Identical(t, pointee(field.Type())) }):
			found = append(found, c.flatten(m, f, t)...)
		}
	}
	return found
}

// flatten returns the fields of f, a struct embedded in outer.
func (c *converter) flatten(m *model.Type, f *candidate, outer types.Type) []*candidate {
	embedded := pointee(f.field.Type())
	if idle := f.note.Without(directive.Hide, directive.Secret, directive.Inject, directive.Nolint); len(idle) > 0 {
		c.diags.Add(idle[0].Pos, "%s has no effect on the embedded %s, which has no key of its own; put it on its fields", idle[0], f.field.Name())
	}
	r := f.route
	r.through = append(slices.Clip(r.through), outer)
	r.secret = cmp.Or(r.secret, f.note.Get(directive.Secret), c.typeDirective(embedded, directive.Secret))
	if declared, ok := embedded.(declaredType); ok {
		c.checkAlwaysBuilt(declared.Obj())
	}
	found := c.collect(m, embedded, r)
	if c.validates(embedded) && !r.hidden && r.blocked == "" {
		m.Validators = append(m.Validators, r.steps)
	}
	return found
}

// extend returns the route that goes on from r to field.
func (c *converter) extend(r route, field *types.Var, flattened bool) route {
	r.depth++
	selected, _, _ := types.LookupFieldOrMethod(r.from, true, c.root.types, field.Name())
	switch {
	case selected == field && c.canSelect(field):
		r.steps, r.from = append(slices.Clip(r.steps), model.Step{Name: field.Name(), Pointer: isPointer(field.Type())}), field.Type()
	case flattened && !isPointer(field.Type()): // its exported fields are promoted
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
		c.diags.Add(by.Pos, "generated code in %s cannot set the injected field %s; export it", c.root.types.Name(), cmp.Or(f.route.blocked, f.field.Name()))
	default:
		m.Injects = f.field.Name()
		c.injected[m] = append(c.injected[m], injectedField{cmp.Or(f.tag.name, words.SnakeCase(f.field.Name())), f.route.steps, f.field.Type(), by})
		c.checkInjected(f.note, by)
	}
	return true
}

// checkInjected reports a directive that speaks of a value the model never sends.
func (b *builder) checkInjected(n note, by *directive.Directive) {
	for _, d := range n.Without(directive.Inject, directive.Secret, directive.Nolint, directive.Hide, directive.Description) {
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

func (c *converter) field(owner *model.Type, f *candidate) model.Field {
	t := f.field.Type()
	notes := c.notes(f.note, f.field, directive.OnField)
	if f.route.secret != nil {
		notes.Set = append(slices.Clip(notes.Set), f.route.secret)
	}
	field := model.Field{
		Value:    c.value(f.field, notes, owner.Name+model.Capitalized(f.field.Name())),
		Key:      f.key,
		Path:     f.route.steps,
		Optional: f.tag.omitEmpty || f.tag.omitZero || optionalByType(t),
		OmitWhen: omitWhen(t, f.tag),
	}
	for _, key := range []string{"jsonschema", "validate"} {
		if _, ok := reflect.StructTag(f.rawTag).Lookup(key); ok && field.Pos.IsValid() {
			field.ForeignTags = append(field.ForeignTags, key)
		}
	}
	if f.route.blocked != "" {
		field.Type = invalid(&model.Type{}, "generated code cannot reach it through the unexported field %s of another package; export that, or declare a struct of your own", f.route.blocked)
	} else if f.tag.quoted {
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

// omitWhen returns the tests that leave a field of type t out of a result.
func omitWhen(t types.Type, tag tag) (tests []model.Emptiness) {
	if isNullable(t) {
		return []model.Emptiness{model.IsUnset}
	}
	empty, zero := emptiness(t)
	if tag.omitZero && hasMethod(t, "IsZero") {
		if zero = []model.Emptiness{model.SaysIsZero}; isPointer(t) || types.IsInterface(t) {
			zero = []model.Emptiness{model.IsNil, model.SaysIsZero}
		}
	}
	if tag.omitEmpty {
		tests = append(tests, empty...)
	}
	if tag.omitZero {
		tests = append(tests, zero...)
	}
	return slices.Compact(tests)
}

// emptiness returns the tests that omitempty and omitzero make of t.
func emptiness(t types.Type) (empty, zero []model.Emptiness) {
	one := func(test model.Emptiness) []model.Emptiness { return []model.Emptiness{test} }
	if zero = one(model.IsDeepZero); types.Comparable(t) {
		zero = one(model.EqualsZero)
	}
	switch t := t.Underlying().(type) {
	case *types.Basic:
		test := model.IsZeroNumber
		if t.Kind() == types.Bool {
			test = model.IsFalse
		} else if t.Kind() == types.String {
			test = model.IsEmptyString
		}
		return one(test), one(test)
	case *types.Slice, *types.Map:
		return one(model.HasNoElements), one(model.IsNil)
	case *types.Array:
		if t.Len() == 0 {
			return one(model.HasNoElements), zero
		}
		return nil, zero
	case *types.Struct:
		return nil, zero
	}
	return one(model.IsNil), one(model.IsNil)
}
