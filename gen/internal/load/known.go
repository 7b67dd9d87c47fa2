package load

import (
	"cmp"
	"go/token"
	"go/types"
	"regexp"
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
	// also a name from the type's own package, ${T} is the type and ${W} is W.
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
	switch row := tableRow(t); {
	case qualifiedName(t) == rangeName && validField(t.TypeArgs().At(0)) == nil:
		return nil // its bounds cannot be null
	case row != nil:
		return row
	case isProtoEnum(t):
		return enumByName
	}
	if row := c.nullableColumn(t, "$v"); row != nil && !c.hasUsersCodec(t) {
		keepMask(row, t)
		return row
	}
	return cmp.Or(c.embeddingRow(t), c.definedRow(t))
}

var majorVersion = regexp.MustCompile(`/v\d+/`)

// tableRow returns the row that names t, or nil.
func tableRow(t types.Type) *knownType {
	name := qualifiedName(t)
	if row := knownTypes[name]; row != nil {
		return row
	}
	return knownTypes[majorVersion.ReplaceAllLiteralString(name, "/"+anyVersion+"/")]
}

// givesForm reports whether the row does more than add directives.
func (row *knownType) givesForm() bool { return row.as != nil || row.reads != "" }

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

	var guarded string
	if qualifiedName(t) == anyMessageName {
		guarded = c.guardedMessage()
	}
	switch {
	case guarded != "":
		invalid(m, "%s may hold any message, and the directives on %s would not hold inside it", m.Display, guarded)
	case code != "":
		w := as(t)
		conversion := c.rowConversion(t, code, row.isNull)
		conversion.Names["T"], conversion.Names["W"] = m.Go, c.spell(w)
		u.inMessage = row == wrapper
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
	row := tableRow(t)
	if row == nil || row.reads == "" {
		return nil
	}
	text := row.reads
	if c.direction == writing && row.writes != "" {
		text = row.writes
	}
	return directive.Set{builtIn(directive.Schema, text)}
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
