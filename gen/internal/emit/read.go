package emit

import (
	"github.com/dave/jennifer/jen"

	"github.com/toolgen/toolgen/gen/internal/model"
)

func (f *file) readerParam() jen.Code { return f.local("r").Op("*").Add(f.wire("Reader")) }

// read returns one statement that reads a value of t into p.
func (f *file) read(t *model.Type, p place) jen.Code {
	t = t.Bare()
	if needsHelper(t) {
		return f.function(read, t).Call(f.local("r"), p.address())
	}
	return f.readBody(t, p)[0]
}

// readBody returns the statements that read t itself, without its Validate.
func (f *file) readBody(t *model.Type, p place) []jen.Code {
	r := f.local("r")
	var statement jen.Code
	switch t.Kind {
	case model.Struct:
		return f.readStruct(t, p)
	case model.Union:
		return f.readUnion(t, p)
	case model.Converted:
		return f.readConverted(t)
	case model.NamedInt:
		statement = jen.Switch(f.local("r").Dot("Name").Call()).BlockFunc(func(g *jen.Group) {
			for _, c := range t.Constants {
				g.Case(text(c.Value)).Block(p.value().Op("=").Add(f.spell(c.Go, c.Name)))
			}
		})
	case model.Pointer:
		if mayBeNull(t.Elem) {
			statement = f.wire("ReadPointer").Call(r, p.address(), f.function(read, t.Elem))
		} else {
			statement = f.read(t.Elem, f.allocate(p))
		}
	case model.Nullable:
		statement = jen.If(r.Dot("Nullable").Call(p.field("Set").address(), p.field("Null").address())).
			Block(f.read(t.Elem, p.field("Value")))
	case model.Quoted:
		statement = f.wire("ReadQuoted").Call(r, p.address(), f.function(read, t.Elem))
	case model.Slice:
		statement = f.wire("ReadSlice").Call(r, p.address(), f.function(read, t.Elem))
	case model.Array:
		statement = f.wire("ReadArray").Call(r, p.sliced(), f.function(read, t.Elem))
	case model.Map:
		statement = f.wire("ReadMap").Call(r, p.address(), f.function(read, t.Key), f.function(read, t.Elem))
	default:
		statement = f.wire("Read"+leaves[t.Kind]).Call(r, p.address())
	}
	return []jen.Code{statement}
}

// mayBeNull reports whether the schema of t can allow a null that t has no value
// for, so that a pointer to t must stay nil.
func mayBeNull(t *model.Type) bool {
	for _, layer := range t.Layers() {
		if layer.TakesNull || layer.Kind == model.Nullable {
			return false
		}
	}
	kind := t.Core().Kind
	return kind == model.Any || kind == model.Raw || kind == model.JSON
}

func (f *file) readStruct(t *model.Type, p place) []jen.Code {
	if t.Fields == nil {
		return []jen.Code{f.local("r").Dot("EmptyObject").Call()}
	}
	loop := jen.For(f.local("r").Dot("BeginObject").Call(), f.local("r").Dot("NextKey").Call(), jen.Empty())
	return []jen.Code{loop.Block(jen.Switch(f.local("r").Dot("Key").Call()).BlockFunc(func(g *jen.Group) {
		for i := range t.Fields {
			g.Case(text(t.Fields[i].Key)).Block(f.readField(t, &t.Fields[i], p)...)
		}
	}))}
}

// readField returns the statements that read a field of t, the struct at p.
func (f *file) readField(t *model.Type, field *model.Field, p place) (body []jen.Code) {
	if keys := t.Rivals(field); keys != nil {
		body = append(body, f.checkOneof(p, field, keys))
	}
	return append(body, f.store(p, field.Path, func(at place) []jen.Code {
		statements := []jen.Code{f.read(field.Type, at)}
		if field.NotZero {
			statements = append(statements, f.wire("NotZero").Call(f.local("r"), at.address()))
		}
		return statements
	})...)
}

func (f *file) readUnion(t *model.Type, p place) []jen.Code {
	readMember := func(member *model.Member) []jen.Code {
		m := place{f.local("m"), false}
		implementation := m.value()
		if member.Pointer {
			implementation = m.address()
		}
		return []jen.Code{
			jen.Var().Add(m.expr, f.spell(member.Type.Go, member.Type.Display)),
			f.read(member.Type, m),
			p.value().Op("=").Add(implementation),
		}
	}
	if len(t.Members) == 1 {
		return readMember(t.Members[0])
	}
	return []jen.Code{jen.Switch(f.local("r").Dot("Variant").Call()).BlockFunc(func(g *jen.Group) {
		for _, member := range t.Members {
			g.Case(text(member.Case)).Block(readMember(member)...)
		}
	})}
}

// validate returns the statements that run the Validate methods of t at p.
func (f *file) validate(t *model.Type, p place) (statements []jen.Code) {
	for _, path := range t.Validators {
		part, notNil := visit(p, path)
		statements = append(statements, when(notNil, f.local("r").Dot("Validate").Call(part.address())))
	}
	return statements
}
