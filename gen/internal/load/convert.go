package load

import (
	"fmt"
	"go/token"
	"go/types"
	"slices"

	"github.com/toolgen/toolgen/gen/internal/directive"
	"github.com/toolgen/toolgen/gen/internal/model"
)

// A direction is the way that values cross the wire.
type direction int

const (
	reading direction = iota // arguments
	writing                  // results
)

// A converter turns Go types into those of the model, for one direction.
//
// Each Go type is converted once for each distinct use, and is entered in the
// cache before its parts are, so a recursive type becomes a cycle. While a type
// is being converted, only its Kind may be relied on by its parts.
//
// The form of a declared type comes from the first of these that applies: its
// //tool:convert; the few types that package wire reads itself; the table of
// known types, unless there is a //tool:schema; its own marshaler; its structure.
//
// A converter reports few mistakes itself. A type that cannot work becomes
// Invalid, and describe, which knows the way to it from each tool, says so.
type converter struct {
	*builder
	direction  direction
	converted  map[typeKey]*model.Type
	injected   map[*model.Type][]injectedField
	selections map[string]*selection
	wrappers   map[*types.Package]map[string][]*types.Named // of oneofs, by the method that marks them
	endless    bool                                         // a generic type has been found to expand without end
}

// A use is what the place of a type adds to it.
type use struct {
	byName    bool // a bare //tool:enum applies
	stated    bool // a //tool:schema applies
	key       bool // it is the key of a map
	inMessage bool // it is a field of a protobuf message
	paths     *selection
}

type typeKey struct {
	goType    string
	declared  bool // any and the interface that it stands for print alike
	use       use
	elem, key *model.Type // anonymous structs may look alike but differ in their comments
}

func newConverter(b *builder, d direction) converter {
	return converter{
		builder:    b,
		direction:  d,
		converted:  map[typeKey]*model.Type{},
		injected:   map[*model.Type][]injectedField{},
		selections: map[string]*selection{},
		wrappers:   map[*types.Package]map[string][]*types.Named{},
	}
}

// A site is the declaration in which a type is used.
type site struct {
	pos   token.Pos
	label string // what to call an anonymous struct
}

// value converts the use of obj's type that the notes describe.
func (c *converter) value(obj *types.Var, notes model.Notes, label string) model.Value {
	return model.Value{
		Type:  c.convert(obj.Type(), c.useOf(notes, nil), site{obj.Pos(), label}),
		Notes: notes,
		Pos:   c.editablePosition(obj),
	}
}

// useOf returns the use that has the given notes, and paths from further out.
func (c *converter) useOf(notes model.Notes, outer []path) use {
	return use{
		byName: notes.HasBareEnum(),
		stated: notes.Has(directive.Schema),
		paths:  c.selection(outer, pathsIn(notes.Set)),
	}
}

func (c *converter) convert(t types.Type, u use, at site) *model.Type {
	if declared, ok := t.(declaredType); ok {
		return c.convertDeclared(declared, u, at)
	}
	m := &model.Type{Display: display(t), Go: c.spell(t), Variant: u != use{}}
	if _, anonymous := t.(*types.Struct); anonymous {
		m.Name = at.label
		if !c.codec(m, t, u) {
			c.structure(m, t, u.paths)
		}
		c.checkPathsEnd(m, u.paths)
		return m
	}

	c.underlying(m, t, u, at)
	c.checkPathsEnd(m, u.paths)
	m.Name = structuralLabel(m, t)
	if m.Kind == model.Invalid {
		return m
	}
	key := typeKey{goType: types.TypeString(t, nil), use: u, elem: m.Elem, key: m.Key}
	if c.converted[key] == nil {
		c.converted[key] = m
	}
	return c.converted[key]
}

func (c *converter) convertDeclared(t declaredType, u use, at site) *model.Type {
	u.inMessage = false // that bears only on the pointers and maps around a declared type
	key := typeKey{goType: types.TypeString(t, nil), declared: true, use: u}
	if m := c.converted[key]; m != nil {
		return m
	}
	m := &model.Type{Display: display(t), Go: c.spell(t), Variant: u != use{}}
	m.Local = c.localName(t)
	if pkg := t.Obj().Pkg(); pkg != nil && pkg != c.root.types {
		m.Package = pkg.Path()
	}
	// Only a generic type that does not compile can grow so.
	const maxInstanceName = 5000
	if t.TypeArgs().Len() > 0 && (c.endless || len(key.goType) > maxInstanceName) {
		c.endless = true
		return invalid(m, "%s holds ever larger instances of itself", t.Obj().Name())
	}
	c.converted[key] = m // before its parts, which may lead back to it
	m.Name = c.label(t)
	c.declared(m, t, u, at)
	return m
}

func invalid(m *model.Type, format string, args ...any) *model.Type {
	m.Kind, m.Problem = model.Invalid, fmt.Sprintf(format, args...)
	return m
}

// wellKnown are the types that the wire treats by name. On Go 1.27 RawMessage is
// an alias, so these are matched before any alias is followed.
var wellKnown = map[string]model.Kind{
	"time.Time":                    model.Time,
	"time.Duration":                model.Duration,
	"encoding/json.Number":         model.Number,
	"encoding/json.RawMessage":     model.Raw,
	"encoding/json/jsontext.Value": model.Raw,
	"github.com/go-json-experiment/json/jsontext.Value": model.Raw,
}

const (
	nullableName = model.RuntimePath + ".Nullable"
	mediaName    = model.RuntimePath + ".Media"
	contextName  = "context.Context"
)

// qualifiedName returns "import/path.Name" for a named type or an alias.
func qualifiedName(t types.Type) string {
	if declared, ok := t.(declaredType); ok && declared.Obj().Pkg() != nil {
		return declared.Obj().Pkg().Path() + "." + declared.Obj().Name()
	}
	return ""
}

// declared fills in m, which is the named type or the alias t.
func (c *converter) declared(m *model.Type, t declaredType, u use, at site) {
	if qualifiedName(t) == nullableName {
		m.Kind = model.Nullable
		m.Elem = c.convert(t.TypeArgs().At(0), u, at)
		return
	}
	m.Notes = c.typeNotes(t)
	u.byName = u.byName || m.Notes.HasBareEnum()
	u.stated = u.stated || m.Notes.Has(directive.Schema)
	u.paths = c.selection(u.paths.list(), c.typePaths(t))
	named, isNamed := t.(*types.Named)
	m.IsAlias, m.Message = !isNamed, isMessage(t)
	isProtobuf := isNamed && (isMessage(named) || isProtoEnum(named))
	if !isProtobuf { // whose hybrid API has a file for each build tag
		c.checkAlwaysBuilt(t.Obj())
	}
	if c.files[c.position(t.Obj().Pos()).Filename] != nil {
		at = site{t.Obj().Pos(), m.Name}
	}

	switch name := qualifiedName(t); {
	case c.direction == reading && m.Notes.Has(directive.Inject):
		invalid(m, "%s is injected, so it can only be a parameter or a top-level argument field; move it there",
			m.Display)
	case m.Notes.Has(directive.Convert):
		c.userConversion(m, t, m.Notes.Get(directive.Convert), u, at)
		c.addValidator(m, t)
	case wellKnown[name] != model.Invalid:
		m.Kind = wellKnown[name]
	case name == mediaName:
		invalid(m, "runtime.Media can only be a tool's whole result: "+
			"return runtime.Media, *runtime.Media or []runtime.Media")
	case name == contextName:
		invalid(m, "a context.Context can only be a tool's first parameter")
	case isNamed:
		c.named(m, named, u, at)
		c.addValidator(m, t)
	default:
		m.Kind = model.Alias
		m.Elem = c.convert(t.(*types.Alias).Rhs(), u, at)
		if m.Elem.Go == nil { // an exported alias is the way to name an internal type
			m.Elem.Go = m.Go
		}
	}
	c.checkPathsEnd(m, u.paths)
}

// addValidator has t's own Validate method run, if it has one.
func (c *converter) addValidator(m *model.Type, t types.Type) {
	if c.validates(t) {
		m.Validators = append(m.Validators, nil)
	}
}

func (c *converter) named(m *model.Type, t *types.Named, u use, at site) {
	if row := c.rowFor(t); row != nil && !u.stated {
		if c.known(m, t, row, u, at) {
			return
		}
		u.byName = u.byName || m.Notes.HasBareEnum()
	}
	basic, isBasic := t.Underlying().(*types.Basic)
	if isBasic {
		m.Constants = c.constantsOf(t, u.byName)
	}
	switch {
	case isBasic && u.byName && basic.Info()&types.IsInteger != 0:
		m.Kind, m.Unsigned = model.NamedInt, basic.Info()&types.IsUnsigned != 0
	case types.IsInterface(t) && m.Notes.Has(directive.Union):
		c.union(m, t)
	case isMessage(t) && !u.stated:
		c.structure(m, t, u.paths)
	case c.codec(m, t, u):
		if bytes, ok := t.Underlying().(*types.Array); ok && bytes.Len() == 16 && t.Obj().Name() == "UUID" {
			m.Format = "uuid"
		}
		// A nullable column needs no directive, even with a marshaler of the user's.
		if m.Kind == model.JSON && !u.stated && c.nullableColumn(t, "$v") != nil {
			m.Notes.Set = append(slices.Clip(m.Notes.Set), builtIn(directive.Schema, "{}"))
		}
	case isStruct(t):
		c.structure(m, t, u.paths)
	case types.IsInterface(t) && c.couldBeUnion(t):
		invalid(m, "%s is an interface, so JSON cannot tell which type it holds; "+
			"use a concrete type, or write //tool:union kind above the interface", m.Display)
	default:
		c.underlying(m, t.Underlying(), u, at)
	}
}

// underlying converts the structure of t, which is neither declared nor a struct.
func (c *converter) underlying(m *model.Type, t types.Type, u use, at site) {
	inner := u
	inner.key = false
	switch t := t.(type) {
	case *types.Basic:
		c.basic(m, t, at)
		m.NamesNaN = u.inMessage && c.direction == writing && t.Info()&types.IsFloat != 0
	case *types.Pointer:
		m.Kind, m.NilIsEmpty = model.Pointer, u.inMessage && isMessage(t.Elem())
		m.Elem = c.convert(t.Elem(), inner, at)
		if pointsOnlyToPointers(t) {
			invalid(m, "%s points only to itself", m.Display)
		}
	case *types.Slice:
		m.Kind = model.Slice
		m.Elem = c.convert(t.Elem(), inner, at)
		if isByte(m.Elem) {
			m.Kind, m.Elem = model.Bytes, nil
		}
	case *types.Array:
		m.Kind, m.Len = model.Array, int(t.Len())
		m.Elem = c.convert(t.Elem(), inner, at)
	case *types.Map:
		m.Kind = model.Map
		m.Key = c.mapKey(t.Key(), at)
		if u.inMessage && t.Key() == types.Typ[types.Bool] {
			m.Key = c.quoted(c.convert(t.Key(), use{key: true}, at))
		}
		m.Elem = c.convert(t.Elem(), inner, at)
	case *types.Interface:
		m.Kind = model.Any
		if !t.Empty() {
			invalid(m, "%s is an interface, so JSON cannot tell which type it holds; "+
				"use a concrete type, or give it a //tool:convert", m.Display)
		}
	default:
		invalid(m, "JSON cannot hold %s; change the type", m.Display)
	}
}

func pointsOnlyToPointers(t *types.Pointer) bool {
	for seen := map[*types.Pointer]bool{}; t != nil; t, _ = t.Elem().Underlying().(*types.Pointer) {
		if seen[t] {
			return true
		}
		seen[t] = true
	}
	return false
}

// isByte reports whether a slice of t is base64. A constraint on t says that
// its values are numbers to the model.
func isByte(t *model.Type) bool {
	bare := t.Bare()
	return bare.Kind == model.Uint && bare.Bits == 8 && t.Notes.Set == nil && bare.Validators == nil
}

var basicKinds = map[types.BasicKind]struct {
	kind model.Kind
	bits int
}{
	types.Bool: {model.Bool, 0}, types.String: {model.String, 0},
	types.Float32: {model.Float32, 0}, types.Float64: {model.Float64, 0},
	types.Int: {model.Int, 64}, types.Int8: {model.Int, 8}, types.Int16: {model.Int, 16},
	types.Int32: {model.Int, 32}, types.Int64: {model.Int, 64},
	types.Uint: {model.Uint, 64}, types.Uint8: {model.Uint, 8}, types.Uint16: {model.Uint, 16},
	types.Uint32: {model.Uint, 32}, types.Uint64: {model.Uint, 64}, types.Uintptr: {model.Uint, 64},
}

func (c *converter) basic(m *model.Type, t *types.Basic, at site) {
	switch basic, known := basicKinds[t.Kind()]; {
	case known:
		m.Kind, m.Bits = basic.kind, basic.bits
	case t.Kind() == types.Invalid:
		invalid(m, "%s%s", model.DoesNotCompile, c.typeErrorAt(at.pos))
	default:
		invalid(m, "JSON cannot hold %s; change the type", m.Display)
	}
}

func (c *converter) mapKey(t types.Type, at site) *model.Type {
	key := c.convert(t, use{key: true}, at)
	switch key.Bare().Kind {
	case model.Invalid, model.String, model.Text, model.Time, model.Duration, model.NamedInt, model.Converted:
		return key
	case model.Int, model.Uint, model.Number:
		return c.quoted(key)
	}
	return invalid(&model.Type{}, "%s cannot be the key of a JSON object; "+
		"use a string, an integer, or a type with MarshalText and UnmarshalText", key.Display)
}

// quoted returns t inside a string.
func (c *converter) quoted(t *model.Type) *model.Type {
	key := typeKey{elem: t}
	if c.converted[key] == nil {
		c.converted[key] = &model.Type{
			Kind: model.Quoted, Name: "Quoted" + t.Name, Display: t.Display, Go: t.Go, Elem: t,
		}
	}
	return c.converted[key]
}

func isGeneric(t types.Type) bool {
	declared, ok := t.(declaredType)
	return ok && declared.TypeParams().Len() > 0 && declared.TypeArgs().Len() == 0
}
