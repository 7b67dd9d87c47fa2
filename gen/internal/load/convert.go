package load

import (
	"fmt"
	"go/token"
	"go/types"
	"strconv"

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
// It reports few mistakes itself. A type that cannot work becomes Invalid, and
// describe, which knows the path from each tool, says so.
type converter struct {
	*builder
	direction direction
	converted map[typeKey]*model.Type
	injected  map[*model.Type][]injectedField
	endless   bool // a generic type has been found to expand without end
}

// A use is what the place of a type adds to it.
type use struct {
	byName bool // a bare //tool:enum applies
	key    bool // it is the key of a map
}

type typeKey struct {
	goType    string
	declared  bool // any and the interface that it stands for print alike
	use       use
	elem, key *model.Type // anonymous structs may look alike but differ in their comments
}

func newConverter(b *builder, d direction) converter {
	return converter{builder: b, direction: d, converted: map[typeKey]*model.Type{}, injected: map[*model.Type][]injectedField{}}
}

// A site is the declaration in which a type is used.
type site struct {
	pos   token.Pos
	label string // what to call an anonymous struct
}

// value converts the use of obj's type that the notes describe.
func (c *converter) value(obj *types.Var, notes model.Notes, label string) model.Value {
	return model.Value{
		Type:  c.convert(obj.Type(), use{byName: notes.HasBareEnum()}, site{obj.Pos(), label}),
		Notes: notes,
		Pos:   c.editablePosition(obj),
	}
}

func (c *converter) convert(t types.Type, u use, at site) *model.Type {
	m := &model.Type{Display: display(t), Go: c.spell(t)}
	key := typeKey{goType: types.TypeString(t, nil), use: u}
	if declared, ok := t.(declaredType); ok {
		key.declared = true
		if known := c.converted[key]; known != nil {
			return known
		}
		// Only a generic type that does not compile can grow so.
		const maxInstanceName = 5000
		if declared.TypeArgs().Len() > 0 && (c.endless || len(key.goType) > maxInstanceName) {
			c.endless = true
			return invalid(m, "%s holds ever larger instances of itself", declared.Obj().Name())
		}
		c.converted[key] = m // before its parts, which may lead back to it
		m.Name = c.label(declared)
		c.declared(m, declared, u, at)
		return m
	}

	if _, isStruct := t.(*types.Struct); isStruct {
		m.Name = at.label
		if !c.codec(m, t, u) {
			c.structure(m, t)
		}
		return m
	}
	c.underlying(m, t, u, at)
	if m.Name = structuralLabel(m, t); m.Kind == model.Invalid {
		return m
	}
	key.elem, key.key = m.Elem, m.Key
	if c.converted[key] == nil {
		c.converted[key] = m
	}
	return c.converted[key]
}

func invalid(m *model.Type, format string, args ...any) *model.Type {
	m.Kind, m.Problem = model.Invalid, fmt.Sprintf(format, args...)
	return m
}

// label names t within the names of generated functions and of "$defs".
func (c *converter) label(t declaredType) string {
	label := model.Capitalized(t.Obj().Name())
	if pkg := t.Obj().Pkg(); pkg != nil && pkg != c.root.types && model.Capitalized(pkg.Name()) != label {
		label = model.Capitalized(pkg.Name()) + label
	}
	for arg := range t.TypeArgs().Types() {
		switch arg := arg.(type) {
		case declaredType:
			label += c.label(arg)
		case *types.Basic:
			label += model.Capitalized(arg.Name())
		}
	}
	return label
}

func structuralLabel(m *model.Type, t types.Type) string {
	if basic, ok := t.(*types.Basic); ok {
		return model.Capitalized(basic.Name())
	}
	switch m.Kind {
	case model.Pointer:
		return m.Elem.Name + "Pointer"
	case model.Slice:
		return m.Elem.Name + "Slice"
	case model.Array:
		return m.Elem.Name + "Array" + strconv.Itoa(m.Len)
	case model.Map:
		return m.Elem.Name + "By" + m.Key.Name
	case model.Bytes:
		return "Bytes"
	}
	return "Any"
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
	nullableName: model.Nullable,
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

func (c *converter) declared(m *model.Type, t declaredType, u use, at site) {
	if m.Kind = wellKnown[qualifiedName(t)]; m.Kind == model.Nullable {
		m.Elem = c.convert(t.TypeArgs().At(0), u, at)
		return
	}
	m.Notes = c.typeNotes(t)
	u.byName = u.byName || m.Notes.HasBareEnum()
	c.checkAlwaysBuilt(t.Obj())
	if c.files[c.position(t.Obj().Pos()).Filename] != nil {
		at = site{t.Obj().Pos(), m.Name}
	}
	alias, isAlias := t.(*types.Alias)
	switch {
	case c.direction == reading && m.Notes.Has(directive.Inject):
		invalid(m, "%s is injected, so it can only be a parameter or a top-level argument field; move it there", m.Display)
	case m.Kind != model.Invalid:
	case qualifiedName(t) == mediaName:
		invalid(m, "runtime.Media can only be a tool's whole result: return runtime.Media, *runtime.Media or []runtime.Media")
	case qualifiedName(t) == contextName:
		invalid(m, "a context.Context can only be a tool's first parameter")
	case isAlias:
		m.Kind, m.Elem = model.Alias, c.convert(alias.Rhs(), u, at)
		if m.Elem.Go == nil { // an exported alias is the way to name an internal type
			m.Elem.Go = m.Go
		}
	default:
		c.named(m, t.(*types.Named), u, at)
	}
}

func (c *converter) named(m *model.Type, t *types.Named, u use, at site) {
	basic, isBasic := t.Underlying().(*types.Basic)
	if isBasic {
		m.Constants = c.constantsOf(t, u.byName)
	}
	switch _, isStruct := t.Underlying().(*types.Struct); {
	case isBasic && u.byName && basic.Info()&types.IsInteger != 0:
		m.Kind, m.Unsigned = model.NamedInt, basic.Info()&types.IsUnsigned != 0
	case types.IsInterface(t) && m.Notes.Has(directive.Union):
		c.union(m, t)
	case c.codec(m, t, u):
		if bytes, ok := t.Underlying().(*types.Array); ok && bytes.Len() == 16 && t.Obj().Name() == "UUID" {
			m.Format = "uuid"
		}
	case isStruct:
		c.structure(m, t)
	default:
		c.underlying(m, t.Underlying(), u, at)
	}
	if c.validates(t) {
		m.Validators = append(m.Validators, nil)
	}
}

// underlying converts the structure of t, which is neither declared nor a struct.
func (c *converter) underlying(m *model.Type, t types.Type, u use, at site) {
	inner := use{byName: u.byName}
	switch t := t.(type) {
	case *types.Basic:
		c.basic(m, t, at)
	case *types.Pointer:
		if m.Kind, m.Elem = model.Pointer, c.convert(t.Elem(), inner, at); pointsOnlyToPointers(t) {
			invalid(m, "%s points only to itself", m.Display)
		}
	case *types.Slice:
		if m.Kind, m.Elem = model.Slice, c.convert(t.Elem(), inner, at); isByte(m.Elem) {
			m.Kind, m.Elem = model.Bytes, nil
		}
	case *types.Array:
		m.Kind, m.Len, m.Elem = model.Array, int(t.Len()), c.convert(t.Elem(), inner, at)
	case *types.Map:
		m.Kind, m.Key, m.Elem = model.Map, c.mapKey(t.Key(), at), c.convert(t.Elem(), inner, at)
	case *types.Interface:
		if m.Kind = model.Any; !t.Empty() {
			invalid(m, "%s is an interface, so JSON cannot tell which type it holds; use a concrete type, or mark the interface //tool:union", m.Display)
		}
	default:
		invalid(m, "JSON cannot hold %s; %s", m.Display, leaveItOut)
	}
}

const leaveItOut = "change the type, or keep it from the model with json:\"-\" or //tool:inject"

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
	return t.Bare().Kind == model.Uint && t.Bare().Bits == 8 && t.Notes.Set == nil && t.Bare().Validators == nil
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
		invalid(m, "the type does not compile: %s", c.typeErrorAt(at.pos))
	default:
		invalid(m, "JSON cannot hold %s; %s", m.Display, leaveItOut)
	}
}

func (c *converter) mapKey(t types.Type, at site) *model.Type {
	key := c.convert(t, use{key: true}, at)
	switch key.Bare().Kind {
	case model.Invalid, model.String, model.Text, model.Time, model.Duration, model.NamedInt:
		return key
	case model.Int, model.Uint, model.Number:
		return c.quoted(key)
	}
	return invalid(&model.Type{}, "%s cannot be the key of a JSON object; use a string, an integer, or a type with MarshalText and UnmarshalText", key.Display)
}

// quoted returns t inside a string.
func (c *converter) quoted(t *model.Type) *model.Type {
	key := typeKey{elem: t}
	if c.converted[key] == nil {
		c.converted[key] = &model.Type{Kind: model.Quoted, Name: "Quoted" + t.Name, Display: t.Display, Go: t.Go, Elem: t}
	}
	return c.converted[key]
}

func isGeneric(t types.Type) bool {
	declared, ok := t.(declaredType)
	return ok && declared.TypeParams().Len() > 0 && declared.TypeArgs().Len() == 0
}
