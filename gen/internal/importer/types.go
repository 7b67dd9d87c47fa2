package importer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/internal/jsondoc"
	"github.com/toolgen/toolgen/internal/loosen"
	"github.com/toolgen/toolgen/internal/tree"
	"github.com/toolgen/toolgen/internal/words"
)

// A typer makes the Go types of one schema: a tool's input, or its output.
//
// Each node is declared once. A node that is met again while it is open holds
// itself, and the type that is being made for it stands there too.
type typer struct {
	*builder
	output bool
	losses map[*tree.Schema][]loosen.Loss

	// Arguments and results have the same Go types where they can, so as to share
	// them. This counts the places where a result has needed another.
	departures int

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

// resolve gathers what s says on the way to its target. It also returns the
// description of the definition that s refers to, and the hint with that name.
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

// value returns the Go type for s. If the place has no line of its own for a
// comment, as an element has not, its description goes on the type.
func (t *typer) value(s *tree.Schema, h hint, lineless bool) value {
	v, doc, h := t.resolve(s, h)
	if lineless && doc == "" && s.Ref == nil {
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
		takesOtherKeys := s.Values != nil
		if takesOtherKeys && t.output && s.Values.IsAny() { // a result need not use them
			t.departures++
			takesOtherKeys = false
		}
		return !takesOtherKeys && !slices.ContainsFunc(s.Properties, func(p tree.Property) bool { return !fitsTag(p.Name) })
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

// share returns the declaration that stands for d, which was made for s.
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
	d = t.first(fmt.Sprint(label, t.departures > 0, d.prose, string(s.Source())), d)
	t.intern(d, "") // for a first use that is spelled out in place, as zod's is
	return d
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

// container gives v a slice or a map. It needs a name only if it holds itself.
func (t *typer) container(v *value, h hint) {
	s := v.target
	if t.open[s] && t.decls[s] == nil {
		t.decls[s], t.circular[s] = t.newDecl(namedDecl), true
	}
	if t.decls[s] == nil {
		plain := value{target: s}
		t.open[s] = true
		t.sliceOrMap(&plain, h)
		t.open[s] = false
		if t.decls[s] == nil && !h.published {
			v.typ, v.directives, v.ofElements = plain.typ, plain.directives, plain.ofElements
			v.todos = append(v.todos, plain.todos...)
			return
		}
		d := cmp.Or(t.decls[s], t.newDecl(namedDecl))
		d.take(plain)
		t.decls[s] = t.share(d, s, h)
	}
	v.typ = &goType{form: declared, decl: t.decls[s], hint: h}
}

func (t *typer) sliceOrMap(v *value, h hint) {
	s := v.target
	if s.Type == tree.Array {
		v.typ = wrapped(slice, t.element(v, s.Items, singular(h, "Item")))
		v.directives = arrayLimits(s)
		return
	}
	v.typ = wrapped(mapOf, t.element(v, s.Values, singular(h, "Value")))
	v.typ.key = basicType("string")
	if s.Keys != nil {
		keys, doc, named := t.resolve(s.Keys, hint{name: singular(h, "").name + "Key"})
		d := t.newDecl(namedDecl)
		d.todos = keys.todos
		d.describe(cmp.Or(keys.prose, doc))
		t.define(d, keys.target, named, "")
		v.typ.key = &goType{form: declared, decl: t.intern(d, named.name), hint: named}
	}
}

// element returns the type of the elements of container, which takes over what it can of their comment.
func (t *typer) element(container *value, s *tree.Schema, h hint) *goType {
	if s == nil {
		return basicType("any")
	}
	v := t.value(s, h, true)
	container.todos, v.todos = append(container.todos, v.todos...), nil
	if v.prose == "" && v.directives == nil {
		container.ofElements = v.ofElements
	} else {
		v.directives = slices.Concat(v.directives, v.ofElements)
	}
	return t.withComment(v, h)
}

// withComment returns the type of v for a place that has no line for a comment.
// If there is something to say, a type of its own says it.
func (t *typer) withComment(v value, h hint) *goType {
	typ := v.typ
	// Go's type checker can crash on an alias in a cycle through a generic type. So a
	// recursive schema gets defined types, which a union cannot have a second of.
	mayRecur := len(t.circular) > 0 && typ.form != basic && !typ.is(enumDecl)
	switch {
	case v.prose == "" && v.directives == nil:
	case !mayRecur:
		typ = t.carrier(aliasDecl, v, h)
	case !typ.is(unionDecl):
		typ = t.carrier(namedDecl, v, h)
	}
	if v.nullable {
		return t.orNull(typ, false)
	}
	return typ
}

// carrier returns a type that stands for that of v, and carries its comment.
func (t *typer) carrier(kind declKind, v value, h hint) *goType {
	d := t.newDecl(kind)
	d.underlying, d.directives = v.typ, v.directives
	d.describe(v.prose)
	return &goType{form: declared, decl: t.intern(d, ""), hint: h}
}

// orNull returns a type that can also be null.
func (t *typer) orNull(typ *goType, optional bool) *goType {
	if optional || !t.output {
		return wrapped(nullable, typ)
	}
	t.departures++ // a result leaves out a Nullable that is not set
	if typ.hasNil() {
		return typ
	}
	return wrapped(pointer, typ)
}

func (t *typer) fields(properties []tree.Property) (fields []*field) {
	names := model.Names{}
	for _, p := range properties {
		name := exported(p.Name, "Field")
		f := t.field(p, name)
		f.name = names.Claim(name)
		fields = append(fields, f)
	}
	return fields
}

func (t *typer) field(p tree.Property, name string) *field {
	v := t.value(p.Schema, hint{name: name}, false)
	f := &field{key: p.Name, typ: v.typ, optional: !p.Required}
	f.todos = v.todos
	f.describe(v.prose)
	f.directives = slices.Concat(v.ofElements, v.directives)

	hasDefault := v.fallback != ""
	switch {
	case hasDefault && f.optional:
		f.add("default", sample(v.fallback, v.target))
	case hasDefault && !t.output:
		f.todo(`"default": %s is left out, as the key is required`, v.fallback)
	}

	f.zeroFits = zeroFits(v.target, f.typ)
	mustTellAbsence := f.optional && !hasDefault && !v.nullable && !f.typ.hasNil() && f.zeroFits
	mayHoldItself := f.typ.is(structDecl) && (t.open[v.target] || (v.nullable && t.circular[v.target]))
	if mustTellAbsence || mayHoldItself {
		f.typ = wrapped(pointer, f.typ)
	}
	if v.nullable {
		f.typ = t.orNull(f.typ, f.optional)
	}
	optionalByType := f.typ.form == pointer || f.typ.form == nullable
	if p.Required && optionalByType && !t.output {
		f.add("required", "")
	}
	return f
}

func lastWord(name string) string {
	all := words.Split(name)
	if len(all) == 0 {
		return ""
	}
	return all[len(all)-1]
}
