package importer

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/gen/internal/toollist"
	"github.com/toolgen/toolgen/internal/jsondoc"
)

// This file is the model of the source that is written.

// A comment is all that stands above one declaration.
type comment struct {
	todos      []string // how the declaration departs from the list
	prose      string   // what the model is to read
	verbatim   bool     // the generator has objected to it as ordinary prose
	directives []line
	nolints    []nolint
}

// A line is one directive. Its text is safe to print.
type line struct{ name, text string }

func (l line) String() string { return strings.TrimSpace("//tool:" + l.name + " " + l.text) }

// A nolint switches off a rule that would stop generation.
type nolint struct{ rule, finds string }

func (c *comment) add(name, text string) { c.directives = append(c.directives, line{name, text}) }

func (c *comment) has(name string) bool {
	return slices.ContainsFunc(c.directives, func(l line) bool { return l.name == name })
}

func (c *comment) todo(format string, args ...any) {
	if text := jsondoc.Escape(fmt.Sprintf(format, args...)); !slices.Contains(c.todos, text) {
		c.todos = append(c.todos, text)
	}
}

// A method is one tool.
type method struct {
	comment
	tool    *toollist.Tool
	leftOut string // why, if it is

	name     string
	toolName string   // the tool's own, if that is portable
	args     *goType  // nil if it has no struct of arguments
	params   []*field // the arguments whose keys no json tag can hold
	result   *goType
}

// A field is a member of a struct, or a parameter.
type field struct {
	comment
	name     string
	key      string
	typ      *goType
	optional bool
	zeroFits bool // its schema takes the zero value of its type
}

// A declKind is a kind of type declaration.
type declKind int

const (
	structDecl declKind = iota
	enumDecl            // a string type with constants
	unionDecl           // an interface with members
	namedDecl           // type T underlying
	aliasDecl           // type T = underlying, which only carries a comment
)

// A decl is one declared type.
type decl struct {
	comment
	kind declKind
	id   int

	fields     []*field
	values     []string  // of an enum
	members    []*goType // of a union
	underlying *goType
	union      *decl  // the one that it is a member of
	tag        string // its tag there, if the union has a key
	isArgs     bool   // it holds a tool's arguments, so its comment reaches no schema

	// These are set by [assignNames].
	name      string
	constants []string // for values
	uses      []use
}

// A form is the way that a goType is made.
type form int

const (
	basic form = iota
	declared
	pointer
	slice
	mapOf
	nullable
)

// A goType is a type as it is written at one place.
type goType struct {
	form      form
	text      string // of a basic type, such as "int" or "time.Time"
	decl      *decl
	hint      hint // what this place would call decl
	key, elem *goType
}

// A hint is the name that one place suggests for a type.
type hint struct {
	name      string
	published bool // it is the name of a definition in the list
	qualified bool // it needs its owner's name before it
}

func basicType(text string) *goType { return &goType{text: text} }

func wrapped(f form, elem *goType) *goType { return &goType{form: f, elem: elem} }

// spell writes t, with each declared type as name gives it.
func (t *goType) spell(name func(*decl) string) string {
	switch t.form {
	case declared:
		return name(t.decl)
	case pointer:
		return "*" + t.elem.spell(name)
	case slice:
		return "[]" + t.elem.spell(name)
	case mapOf:
		return "map[" + t.key.spell(name) + "]" + t.elem.spell(name)
	case nullable:
		return "runtime.Nullable[" + t.elem.spell(name) + "]"
	}
	return t.text
}

func (t *goType) String() string { return t.spell(func(d *decl) string { return d.name }) }

// is reports whether t is a declared type of the given kind.
func (t *goType) is(kind declKind) bool { return t.form == declared && t.decl.kind == kind }

// hasNil reports whether t can tell an absent value without a pointer.
func (t *goType) hasNil() bool {
	if t.is(namedDecl) || t.is(aliasDecl) {
		return t.decl.underlying == nil || t.decl.underlying.hasNil() // only a slice or a map holds itself
	}
	isInterface := t.is(unionDecl) || t.text == "any"
	return isInterface || t.form == pointer || t.form == slice || t.form == mapOf || t.text == "[]byte"
}

// shape returns a text that two declarations have in common only if one can stand for the other.
func (d *decl) shape() string {
	var out strings.Builder
	byID := func(d *decl) string { return "#" + strconv.Itoa(d.id) }
	fmt.Fprintf(&out, "%d %t %q %q %q %q %q", d.kind, d.isArgs, d.tag, d.prose, d.directives, d.todos, d.values)
	for _, f := range d.fields {
		fmt.Fprintf(&out, "\n%q %s %t %q %q %q", f.key, f.typ.spell(byID), f.optional, f.prose, f.directives, f.todos)
	}
	for _, member := range d.members { // each belongs to one union, so their IDs always differ
		fmt.Fprintf(&out, "\n{%s}", member.decl.shape())
	}
	if d.underlying != nil {
		out.WriteString(d.underlying.spell(byID))
	}
	return out.String()
}

// eachUse calls visit for each place where t names a declared type.
func (t *goType) eachUse(visit func(*goType)) {
	if t == nil {
		return
	}
	if t.form == declared {
		visit(t)
	}
	t.key.eachUse(visit)
	t.elem.eachUse(visit)
}

// types returns the types in m's signature. Some may be nil.
func (m *method) types() []*goType { return append(fieldTypes(m.params), m.args, m.result) }

// types returns the types that d is made of. Some may be nil.
func (d *decl) types() []*goType {
	return slices.Concat(fieldTypes(d.fields), d.members, []*goType{d.underlying})
}

func fieldTypes(fields []*field) (types []*goType) {
	for _, f := range fields {
		types = append(types, f.typ)
	}
	return types
}

// walk calls visit once for each comment that bears on m, with the keys that lead to it.
func (m *method) walk(visit func(path string, c *comment)) {
	seen := map[*decl]bool{}
	var walkFields func(path string, fields []*field)
	var walkType func(path string, t *goType)
	walkFields = func(path string, fields []*field) {
		for _, f := range fields {
			visit(path+"/"+f.key, &f.comment)
			walkType(path+"/"+f.key, f.typ)
		}
	}
	walkType = func(path string, t *goType) {
		t.eachUse(func(t *goType) {
			if seen[t.decl] {
				return
			}
			seen[t.decl] = true
			visit(path, &t.decl.comment)
			walkFields(path, t.decl.fields)
			walkType(path, t.decl.underlying)
			for _, member := range t.decl.members {
				walkType(path, member)
			}
		})
	}
	visit("", &m.comment)
	walkType("", m.args)
	walkFields("", m.params)
	walkType("result", m.result)
}
