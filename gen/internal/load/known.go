package load

import (
	"go/token"
	"go/types"
	"slices"
	"strings"
	"sync"

	"github.com/toolgen/toolgen/gen/internal/directive"
	"github.com/toolgen/toolgen/gen/internal/model"
)

// A knownType is a row of the table in knowntable.go. It says what a blank
// declaration would, for a library's type.
//
// In each direction, the type is converted if the row has code for that, or else
// goes through its own JSON method if the row has a schema. A row with neither
// only adds its directives.
type knownType struct {
	// The conversion. The code is that of a model.Conversion, in which ${.Name} is
	// also a name from the type's own package, and ${W} is W.
	as       func(*types.Named) types.Type // W
	writeAs  func(*types.Named) types.Type // W in a result, if that is another
	to, from string
	isNull   string

	// The schemas of what its UnmarshalJSON takes and its MarshalJSON gives. If the
	// two have one shape, writes is "".
	reads, writes string

	takesNull  bool
	directives []string // each without "//tool:"
	hint       string

	parseOnce sync.Once
	parsed    directive.Set
}

// notes returns the row's directives. They have no position.
func (row *knownType) notes() directive.Set {
	row.parseOnce.Do(func() {
		for _, line := range row.directives {
			name, args, _ := strings.Cut(line, " ")
			row.parsed = append(row.parsed, builtIn(directive.Name(name), args))
		}
	})
	return row.parsed
}

// builtIn returns a directive that toolgen itself states.
func builtIn(name directive.Name, args string) *directive.Directive {
	d, err := directive.New(name, args, token.Position{})
	if err != nil {
		panic("toolgen: the built-in directive " + string(name) + " " + args + ": " + err.Error())
	}
	return d
}

// rowFor returns the row that applies to t, or nil.
func (c *converter) rowFor(t *types.Named) *knownType {
	name := qualifiedName(t)
	switch row := knownTypes[name]; {
	case name == rangeName && validField(t.TypeArgs().At(0)) == nil:
		return nil // its bounds cannot be null
	case row != nil:
		return row
	case isProtoEnum(t):
		return enumByName
	}
	return c.nullableColumn(t, "$v")
}

// isKnown reports whether t needs no directive to cross the wire as its users expect.
func (c *converter) isKnown(t *types.Named) bool { return c.rowFor(t) != nil || isMessage(t) }

// known converts t by its row, and reports whether that has settled its kind.
func (c *converter) known(m *model.Type, t *types.Named, row *knownType, u use, at site) bool {
	// A map's key is a string, so it is neither null nor any other JSON.
	if u.key && (row.takesNull || row.reads != "") {
		return false
	}
	m.Notes.Set = slices.Concat(m.Notes.Set, row.notes())
	m.TakesNull = row.takesNull
	code, as := row.to, row.as
	if c.direction == reading {
		code, m.Hint = row.from, row.hint
	} else if row.writeAs != nil {
		as = row.writeAs
	}

	switch {
	case qualifiedName(t) == anyMessageName && c.guardedMessage() != nil:
		invalid(m, "%s may hold any message, and the directives on %s would not hold inside it",
			m.Display, display(c.guardedMessage()))
	case code != "":
		w := as(t)
		conversion := c.rowConversion(t, code, row.isNull)
		conversion.Names["W"] = c.spell(w)
		u.paths = c.selection(u.paths.list(), pathsIn(row.notes()))
		c.convertVia(m, w, conversion, u, at)
	case row.reads != "":
		m.Kind, m.OwnCodec = model.JSON, true
		m.Notes.Set = append(m.Notes.Set, c.knownSchema(t)...)
	default:
		return false
	}
	return true
}

func (c *converter) rowConversion(t *types.Named, code, isNull string) model.Conversion {
	conversion := model.Conversion{
		Code:   strings.ReplaceAll(code, "${wire.", "${"+model.RuntimePath+"/wire."),
		Fails:  strings.Contains(code, "$err"),
		IsNull: isNull,
		Names:  map[string]model.Spelling{},
	}
	for _, rest := range strings.Split(code, "${.")[1:] {
		name, _, _ := strings.Cut(rest, "}")
		pkg := t.Obj().Pkg()
		id := model.Ident{Path: pkg.Path(), Package: pkg.Name(), Name: name}
		conversion.Names["."+name] = model.Spelling{{Ident: id}}
	}
	return conversion
}

// knownSchema returns a //tool:schema for what t's own JSON method reads or
// writes, if the table has one.
func (c *converter) knownSchema(t *types.Named) directive.Set {
	row := knownTypes[qualifiedName(t)]
	if row == nil || row.reads == "" {
		return nil
	}
	text := row.reads
	if c.direction == writing && row.writes != "" {
		text = row.writes
	}
	return directive.Set{builtIn(directive.Schema, text)}
}

// nullableColumn returns a row for t if it is an sql.Scanner of one value and a
// Valid field, as sql.NullString is, or only embeds one. Otherwise it returns nil.
// The row's code reaches the struct as owner.
func (c *converter) nullableColumn(t *types.Named, owner string) *knownType {
	fields, ok := t.Underlying().(*types.Struct)
	if !ok || fields.NumFields() > 2 || !isScanner(t) || takesZeroForNull(t) {
		return nil
	}
	for field := range fields.Fields() {
		if u := c.unitOf(field); !field.Exported() || (u != nil && u.fromSource() && c.noteOn(field).Set != nil) {
			return nil // the directives on a field must not be lost
		}
	}

	if fields.NumFields() == 1 && fields.Field(0).Embedded() {
		embedded, ok := types.Unalias(fields.Field(0).Type()).(*types.Named)
		if !ok || knownTypes[qualifiedName(embedded)] != nil || c.addsMarshaler(t) {
			return nil
		}
		return c.nullableColumn(embedded, owner+"."+fields.Field(0).Name())
	}
	valid := validField(t)
	if valid == nil || fields.NumFields() != 2 {
		return nil
	}
	value := fields.Field(0)
	if value == valid {
		value = fields.Field(1)
	}
	return &knownType{
		as:        func(*types.Named) types.Type { return value.Type() },
		to:        "$m := " + owner + "." + value.Name(),
		from:      owner + "." + value.Name() + ", " + owner + ".Valid = $m, true",
		isNull:    "!" + owner + ".Valid",
		takesNull: true,
	}
}

// addsMarshaler reports whether t, a struct around a nullable column, is the user's
// own and has a marshaler. That may be all that it is for, as to mask the value.
func (c *converter) addsMarshaler(t *types.Named) bool {
	isMarshaler := func(fn *types.Func) bool { return fn.Name() == "MarshalJSON" || fn.Name() == "MarshalText" }
	return c.unitOf(t.Obj()).editable() && slices.ContainsFunc(slices.Collect(t.Methods()), isMarshaler)
}

// takesZeroForNull reports whether t is of guregu's package zero, where the value
// and Valid must agree.
func takesZeroForNull(t *types.Named) bool {
	pkg := t.Obj().Pkg()
	return pkg.Name() == "zero" && strings.Contains(pkg.Path(), "/guregu/null")
}

// validField returns the Valid bool of the struct t, or nil.
func validField(t types.Type) *types.Var {
	obj, index, _ := types.LookupFieldOrMethod(t, false, nil, "Valid")
	if field, ok := obj.(*types.Var); ok && len(index) == 1 && field.Type() == types.Typ[types.Bool] {
		return field
	}
	return nil
}

func isScanner(t types.Type) bool {
	obj, _, _ := types.LookupFieldOrMethod(t, true, nil, "Scan")
	fn, ok := obj.(*types.Func)
	if !ok {
		return false
	}
	params, results := fn.Signature().Params(), fn.Signature().Results()
	return params.Len() == 1 && types.IsInterface(params.At(0).Type()) &&
		results.Len() == 1 && types.Identical(results.At(0).Type(), errorType)
}

// The functions below give the W of a row.

func asString(*types.Named) types.Type { return types.Typ[types.String] }

func asTypeArgument(t *types.Named) types.Type { return t.TypeArgs().At(0) }

// asField is the type of one of the struct's fields.
func asField(name string) func(*types.Named) types.Type {
	return func(t *types.Named) types.Type {
		field, _, _ := types.LookupFieldOrMethod(t, false, nil, name)
		return field.Type()
	}
}

// asStandard is a stand-in for one of the wellKnown types. Their package need not
// be loaded, and a blank declaration of the real type does not bear on it.
func asStandard(path, name string) func(*types.Named) types.Type {
	pkg := types.NewPackage(path, path[strings.LastIndexByte(path, '/')+1:])
	standIn := types.NewNamed(types.NewTypeName(token.NoPos, pkg, name, nil), types.NewStruct(nil, nil), nil)
	return func(*types.Named) types.Type { return standIn }
}

func isStandIn(t types.Type) bool {
	named, ok := t.(*types.Named)
	return ok && !named.Obj().Pos().IsValid() && wellKnown[qualifiedName(t)] != model.Invalid
}

// asRange is the struct that stands for a pgtype.Range.
func asRange(t *types.Named) types.Type {
	bound := t.TypeArgs().At(0)
	fields := []*types.Var{
		types.NewField(token.NoPos, nil, "Lower", bound, false),
		types.NewField(token.NoPos, nil, "Upper", bound, false),
		types.NewField(token.NoPos, nil, "Bounds", types.Typ[types.String], false),
	}
	return types.NewStruct(fields, []string{`json:"lower"`, `json:"upper"`, `json:"bounds"`})
}
