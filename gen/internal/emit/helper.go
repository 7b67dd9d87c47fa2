package emit

import (
	"maps"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/toolgen/toolgen/gen/internal/model"
)

// A helper is a generated function that reads or writes one type. However many
// tools use the type, there is one.
type helper struct {
	verb verb
	*model.Type
}

type verb string

const (
	read  verb = "Read"
	write verb = "Write"
)

// leaves names the functions of package wire, after Read or Write, that need no
// other function to do their work.
var leaves = map[model.Kind]string{
	model.Bool: "Bool", model.Int: "Int", model.Uint: "Uint", model.Float32: "Float32", model.Float64: "Float64",
	model.String: "String", model.Bytes: "Bytes", model.Number: "Number",
	model.Time: "Time", model.Duration: "Duration",
	model.Text: "Text", model.JSON: "JSON", model.Raw: "Raw", model.Any: "Any",
}

// needsHelper reports whether t takes more than one statement.
func needsHelper(t *model.Type) bool {
	switch t.Kind {
	case model.Struct, model.Union, model.NamedInt, model.Converted:
		return true
	}
	return t.Validators != nil
}

// function returns a function that reads or writes t through a pointer.
func (f *file) function(v verb, t *model.Type) *jen.Statement {
	t = t.Bare()
	if t.NamesNaN {
		return f.wire("WriteMessageFloat")
	}
	if leaf := leaves[t.Kind]; leaf != "" && !needsHelper(t) {
		return f.wire(string(v) + leaf)
	}
	h := helper{v, t}
	if f.helpers[h] == "" {
		f.helpers[h] = f.declare("tool" + string(v) + t.Name)
		f.pending = append(f.pending, h)
	}
	return jen.Id(f.helpers[h])
}

// helperFuncs declares the helpers that have been asked for, and those that they
// ask for in turn.
func (f *file) helperFuncs() {
	funcs, comments := map[string]jen.Code{}, map[string]string{}
	for ; len(f.pending) > 0; f.pending = f.pending[1:] {
		h := f.pending[0]
		value, param := place{f.local("v"), true}, f.local("v").Op("*").Add(f.spell(h.Go, h.Display))
		fn := jen.Func().Id(f.helpers[h])
		if h.verb == read {
			fn.Params(f.readerParam(), param).Block(append(f.readBody(h.Type, value), f.validate(h.Type, value)...)...)
		} else {
			fn.Params(f.writerParam(), param).Block(f.writeBody(h.Type, value)...)
		}
		funcs[f.helpers[h]], comments[f.helpers[h]] = fn, h.comment()
	}
	for _, name := range slices.Sorted(maps.Keys(funcs)) {
		f.doc("%s %s.", name, comments[name])
		f.Add(funcs[name])
	}
}

// comment says what h does, for its doc comment.
func (h helper) comment() string {
	comment := strings.ToLower(string(h.verb)) + "s " + brief(h.Type)
	switch {
	case h.Kind == model.Converted:
		comment += " as " + brief(h.Elem)
	case h.Kind == model.NamedInt:
		comment += " by the names of its constants"
	case h.Kind == model.Quoted:
		comment += " inside a string"
	}
	if h.Validators != nil {
		comment += ", and validates it"
	}
	return comment
}

// brief returns the Go type t without the fields and tags of an anonymous struct.
func brief(t *model.Type) string {
	if before, _, anonymous := strings.Cut(t.Display, "struct{"); anonymous {
		return before + "struct{…}"
	}
	return t.Display
}

// A place is where a value lives.
type place struct {
	expr      *jen.Statement
	isAddress bool // expr points to the value
}

func (p place) address() *jen.Statement {
	if p.isAddress {
		return p.expr.Clone()
	}
	return jen.Op("&").Add(p.expr)
}

func (p place) value() *jen.Statement {
	if p.isAddress {
		return jen.Op("*").Add(p.expr)
	}
	return p.expr.Clone()
}

// field selects from a struct, or through a pointer to one.
func (p place) field(name string) place { return place{p.expr.Clone().Dot(name), false} }

// sliced returns an array as a slice.
func (p place) sliced() *jen.Statement { return p.expr.Clone().Index(jen.Empty(), jen.Empty()) }

// allocate returns what the pointer at p points to, made if need be.
func (f *file) allocate(p place) place { return place{f.wire("New").Call(p.address()), true} }

// reach follows path from p to set its last field, making each embedded pointer.
func (f *file) reach(p place, path []model.Step) place {
	if len(path) == 0 {
		return p
	}
	return f.reachOwner(p, path).field(path[len(path)-1].Name)
}

// reachOwner is like reach, but returns the struct that has the last field.
func (f *file) reachOwner(p place, path []model.Step) place {
	for _, step := range path[:len(path)-1] {
		p = p.field(step.Name)
		if step.Pointer {
			p = f.allocate(p)
		}
	}
	return p
}

// visit follows path from p, and returns the tests that no pointer on it is nil.
func visit(p place, path []model.Step) (_ place, notNil []jen.Code) {
	for _, step := range path {
		p = p.field(step.Name)
		if step.Pointer {
			notNil = append(notNil, p.value().Op("!=").Nil())
			p.isAddress = true
		}
	}
	return p, notNil
}

// when returns statement under the given conditions, if there are any.
func when(conditions []jen.Code, statement jen.Code) jen.Code {
	if conditions == nil {
		return statement
	}
	return jen.If(jen.Custom(jen.Options{Separator: "&&"}, conditions...)).Block(statement)
}
