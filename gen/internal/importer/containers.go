package importer

import (
	"cmp"
	"slices"

	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/internal/tree"
)

// This file makes the types that hold others: slices, maps and the fields of structs.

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

// element returns the type of the elements of container. Their limits become directives
// of the container, unless they have a description, which needs a type of their own.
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
	if typ.hasNil() { // a result would leave out a Nullable that is not set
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

// field returns the struct field for p. It is a pointer only where its zero value could
// not show that the key was absent, or where the struct would hold itself.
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
