package importer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/jsondoc"
	"github.com/toolgen/toolgen/internal/loosen"
	"github.com/toolgen/toolgen/internal/tree"
)

// A typer makes the Go types of one schema: a tool's input, or its output.
//
// Each node of the schema is declared once. A node is open while its type is being
// made. One that is met again in that time is circular: it holds itself, and the
// unfinished type is used there.
type typer struct {
	*builder
	output bool
	losses map[*tree.Schema][]loosen.Loss

	decls    map[*tree.Schema]*decl
	open     map[*tree.Schema]bool
	circular map[*tree.Schema]bool
}

func (b *builder) newTyper(schema loosen.Result, output bool) *typer {
	t := &typer{
		builder:  b,
		output:   output,
		losses:   map[*tree.Schema][]loosen.Loss{},
		decls:    map[*tree.Schema]*decl{},
		open:     map[*tree.Schema]bool{},
		circular: map[*tree.Schema]bool{},
	}
	for _, loss := range schema.Losses {
		t.losses[loss.At] = append(t.losses[loss.At], loss)
	}
	return t
}

func (c *comment) addLosses(losses []loosen.Loss) {
	for _, loss := range losses {
		c.todo("%s", loss.Text)
	}
}

// A value is the Go type for a schema, and what is left to say above the place that uses it.
type value struct {
	typ *goType
	comment
	ofElements []line // directives that reach through slices and maps

	target   *tree.Schema // the schema, with references and null set aside
	nullable bool
	fallback string // the default, as JSON
	examples []string
}

// resolve follows the references of s, and gathers the annotations and losses on the way.
// If s refers to a named definition, it returns that one's description, and a hint with its
// name in place of h.
func (t *typer) resolve(s *tree.Schema, h hint) (v value, ofDefinition string, named hint) {
	v.nullable = s.TakesNull()
	inDefinition := false
	for _, s := range loosen.Chain(s) {
		if inDefinition {
			ofDefinition = cmp.Or(ofDefinition, s.Description)
		} else {
			v.prose = cmp.Or(v.prose, s.Description)
		}
		v.fallback = cmp.Or(v.fallback, s.Default)
		if v.examples == nil {
			v.examples = s.Examples
		}
		v.addLosses(t.losses[s])
		if name := definitionName(s.Ref); name != "" {
			inDefinition, h = true, hint{name: exported(name, "Type"), published: true}
		}
		v.target = s
	}
	v.nullable = v.nullable && !v.target.IsAny() && v.target.Type != tree.Null
	return v, ofDefinition, h
}

// definitionName returns what the list's authors called def, or "".
func definitionName(def *tree.Def) string {
	if def == nil || strings.HasPrefix(def.Name, loosen.Unnamed) { // as do the names that zod makes up
		return ""
	}
	return def.Name[strings.LastIndexByte(def.Name, '.')+1:] // after a module's name, or in tools.gen.json the tool's
}

// value returns the Go type for s. A field has a comment of its own, but an element
// or a result has none, so there describeType puts the description on the type.
func (t *typer) value(s *tree.Schema, h hint, describeType bool) value {
	v, doc, h := t.resolve(s, h)
	if describeType && doc == "" && s.Ref == nil {
		doc = v.prose
	}
	v.prose = cmp.Or(v.prose, doc)
	switch target := v.target; {
	case !t.hasGoForm(target):
		t.stateSchema(&v)
	case target.AnyOf != nil, isStruct(target), isEnum(target):
		t.declare(&v, h, doc)
	case target.Type == tree.Array, target.Type == tree.Object:
		t.container(&v, h)
	default:
		scalar(&v, true)
		t.spreadPatterns(&v, h)
	}
	if v.typ.form == declared && v.typ.decl.prose == cleaned(v.prose) {
		v.prose = ""
	}
	for _, example := range v.examples {
		v.add("example", sample(example, v.target))
	}
	return v
}

// spreadPatterns moves each pattern after the first to an alias, as a declaration takes only one.
func (t *typer) spreadPatterns(v *value, h hint) {
	isPattern := func(l line) bool { return l.name == "pattern" }
	first := slices.IndexFunc(v.ofElements, isPattern)
	for first >= 0 && first+1 < len(v.ofElements) && isPattern(v.ofElements[first+1]) {
		inner := value{typ: v.typ}
		inner.directives = []line{v.ofElements[first]}
		v.typ = t.carrier(aliasDecl, inner, h)
		v.ofElements = slices.Delete(v.ofElements, first, first+1)
	}
}

func isStruct(s *tree.Schema) bool { return s.Type == tree.Object && (s.Properties != nil || s.Closed) }

// isEnum reports whether s deserves constants. A single value does not.
func isEnum(s *tree.Schema) bool { return s.Type == tree.String && len(s.Enum) > 1 }

// hasGoForm reports whether a Go type other than any can stand for s.
func (t *typer) hasGoForm(s *tree.Schema) bool {
	switch {
	case s.Type == tree.Null:
		return false
	case isStruct(s):
		takesOtherKeys := s.Values != nil && !(t.output && s.Values.IsAny()) // a result need not use them
		hasOddKey := slices.ContainsFunc(s.Properties, func(p tree.Property) bool { return !fitsTag(p.Name) })
		return !takesOtherKeys && !hasOddKey
	}
	return !slices.ContainsFunc(s.Members(), func(member *tree.Schema) bool {
		target, _, _ := member.Resolve()
		return !t.hasGoForm(target)
	})
}

// stateSchema makes v an any with its schema spelled out, which loses nothing.
func (t *typer) stateSchema(v *value) {
	for node := range v.target.All() {
		v.addLosses(t.losses[node])
	}
	stated := *v.target
	stated.Description, stated.Default, stated.Examples = "", "", nil
	schema := &stated
	if v.nullable && stated.AnyOf == nil {
		schema = &tree.Schema{AnyOf: []*tree.Schema{&stated, {Type: tree.Null}}}
	} else if v.nullable {
		stated.AnyOf = append(slices.Clip(stated.Members()), &tree.Schema{Type: tree.Null})
	}
	v.typ, v.nullable = basicType("any"), false
	v.ofElements = []line{{"schema", jsondoc.Escape(string(schema.Source()))}}
}

func (b *builder) newDecl(kind declKind) *decl {
	b.lastID++
	return &decl{kind: kind, id: b.lastID}
}

// intern returns the first declaration that has the shape of d and the same label.
func (b *builder) intern(d *decl, label string) *decl { return b.first(label+"\n"+d.shape(), d) }

// first returns the first declaration that was given with this key.
func (b *builder) first(key string, d *decl) *decl {
	if b.shapes[key] == nil {
		b.shapes[key] = d
	}
	return b.shapes[key]
}

// declare gives v a struct, an enum or a union.
func (t *typer) declare(v *value, h hint, doc string) {
	s := v.target
	if t.decls[s] == nil {
		d := t.newDecl(structDecl)
		d.describe(doc)
		t.decls[s], t.open[s] = d, true
		t.define(d, s, h, "")
		t.open[s] = false
		t.decls[s] = t.share(d, s, h)
	}
	if t.open[s] {
		t.circular[s] = true
	}
	v.typ = &goType{form: declared, decl: t.decls[s], hint: h}
}

// share returns an earlier declaration that can be used in place of d, which was made for s, or else d.
func (t *typer) share(d *decl, s *tree.Schema, h hint) *decl {
	label := ""
	switch {
	case h.published: // its authors tell it from others of the same shape
		label = h.name
	case d.kind == enumDecl: // a priority is no confidence, though both may be low or high
		label = lastWord(h.name)
	}
	if !t.circular[s] {
		return t.intern(d, label)
	}
	// Its shape holds its own ID, so only the schema can tell that another is the same.
	d = t.first(fmt.Sprint(label, t.output && s.Contains(differsAsResult), d.prose, string(s.Source())), d)
	t.intern(d, "") // for a first use that is spelled out in place, as zod's is
	return d
}

// differsAsResult reports whether s may have one Go type as an argument, and another in a result.
func differsAsResult(s *tree.Schema) bool {
	takesNull := func(part *tree.Schema) bool { return part != nil && part.TakesNull() && !part.IsAny() }
	requiresNullable := slices.ContainsFunc(s.Properties, func(p tree.Property) bool {
		return p.Required && takesNull(p.Schema)
	})
	return requiresNullable || takesNull(s.Items) || takesNull(s.Values) || (isStruct(s) && s.Values != nil)
}

// define makes d the type of s. A struct leaves out the property that is its union's key.
func (t *typer) define(d *decl, s *tree.Schema, h hint, unionKey string) {
	switch {
	case s.AnyOf != nil:
		d.kind = unionDecl
		t.members(d, s, h)
	case isStruct(s):
		isKey := func(p tree.Property) bool { return p.Name == unionKey && unionKey != "" }
		d.fields = t.fields(slices.DeleteFunc(slices.Clone(s.Properties), isKey))
	case isEnum(s):
		d.kind, d.values = enumDecl, s.Enum
		d.add("enum", "")
		d.directives = append(d.directives, stringLimits(s, &d.comment)...)
	default:
		d.kind = namedDecl
		v := value{target: s}
		if s.Type == tree.Array || s.Type == tree.Object {
			t.sliceOrMap(&v, h)
		} else {
			scalar(&v, false)
		}
		d.take(v)
	}
}

// take makes d a name for v.
func (d *decl) take(v value) {
	d.underlying = v.typ
	d.todos = append(d.todos, v.todos...)
	d.directives = slices.Concat(d.directives, v.directives, v.ofElements)
}

// memberNames say what a member of a union with no key holds.
var memberNames = map[tree.Type]string{
	tree.String: "String", tree.Integer: "Int", tree.Numeric: "Number", tree.Boolean: "Bool",
	tree.Array: "List", tree.Object: "Object",
}

// members gives union a type of its own for each alternative of s.
func (t *typer) members(union *decl, s *tree.Schema, h hint) {
	key := s.Tag()
	if key == "" {
		union.add("union", "")
	} else {
		union.add("union", quoteUnlessPlain(key))
	}
	for i, alternative := range s.Members() {
		member := t.newDecl(structDecl)
		member.union = union
		v, doc, named := t.resolve(alternative, hint{qualified: true})
		switch {
		case key != "":
			member.tag = s.Names()[i]
			named.name = cmp.Or(named.name, camelCase(member.tag))
			doc = cmp.Or(doc, v.target.Properties[v.target.Find([]byte(key))].Schema.Description)
		case !named.published || !isStruct(v.target):
			named = hint{name: memberNames[v.target.Type], qualified: true}
		}
		member.todos = v.todos
		member.describe(cmp.Or(v.prose, doc))
		t.define(member, v.target, h, key)
		union.members = append(union.members, &goType{form: declared, decl: member, hint: named})
	}
}
