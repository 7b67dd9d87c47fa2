package emit

import (
	"github.com/dave/jennifer/jen"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolgen/toolgen/gen/internal/model"
)

func (f *file) writerParam() jen.Code { return f.local("w").Op("*").Add(f.wire("Writer")) }

// write returns one statement that writes the value of t at p. It evaluates w,
// an expression for the writer, once.
func (f *file) write(t *model.Type, w *jen.Statement, p place) jen.Code {
	t = t.Bare()
	switch t.Kind {
	case model.Pointer:
		if t.NilIsEmpty {
			return f.wire("WriteMessage").Call(w, p.address(), f.function(write, t.Elem))
		}
		return f.wire("WritePointer").Call(w, p.address(), f.function(write, t.Elem))
	case model.Nullable:
		return jen.If(w.Dot("Nullable").Call(p.field("Set").value(), p.field("Null").value())).
			Block(f.write(t.Elem, f.local("w"), p.field("Value")))
	case model.Quoted:
		return f.wire("WriteQuoted").Call(w, p.address(), f.function(write, t.Elem))
	case model.Slice:
		return f.wire("WriteSlice").Call(w, p.address(), f.function(write, t.Elem))
	case model.Array:
		return f.wire("WriteArray").Call(w, p.sliced(), f.function(write, t.Elem))
	case model.Map:
		return f.wire("WriteMap").Call(w, p.address(), f.function(write, t.Key), f.function(write, t.Elem))
	}
	return f.function(write, t).Call(w, p.address())
}

// writeBody returns the statements of the helper that writes t.
func (f *file) writeBody(t *model.Type, p place) []jen.Code {
	switch t.Kind {
	case model.Struct:
		return f.writeStruct(t, p)
	case model.Union:
		return []jen.Code{f.writeUnion(t, p)}
	case model.Converted:
		return f.writeConverted(t)
	case model.NamedInt:
		return []jen.Code{f.writeNamedInt(t, p)}
	}
	return []jen.Code{f.write(t, f.local("w"), p)}
}

func (f *file) writeStruct(t *model.Type, p place) []jen.Code {
	body := []jen.Code{f.local("w").Dot("BeginObject").Call()}
	for i := range t.Fields {
		body = append(body, f.writeField(&t.Fields[i], p))
	}
	return append(body, f.local("w").Dot("EndObject").Call())
}

// writeField returns the statement that writes a field of the struct at p, unless
// it is to be left out.
func (f *file) writeField(field *model.Field, p place) jen.Code {
	last := len(field.Path) - 1
	owner, conditions := visit(p, field.Path[:last])
	if field.Access() != nil {
		return when(conditions, f.writeAccessed(owner, field))
	}
	at := owner.field(field.Path[last].Name)
	for _, test := range field.OmitWhen {
		conditions = append(conditions, f.isNot(test, at))
	}
	return when(conditions, f.write(field.Type, f.keyed(field), at))
}

// keyed returns an expression that writes the key of field, and gives the writer.
func (f *file) keyed(field *model.Field) *jen.Statement {
	return f.local("w").Dot("Key").Call(text(field.Key))
}

// isNot returns the condition that the value at p fails the test.
func (f *file) isNot(test model.Emptiness, p place) jen.Code {
	switch test {
	case model.IsFalse:
		return p.value()
	case model.IsZeroNumber:
		return p.value().Op("!=").Lit(0)
	case model.IsEmptyString:
		return p.value().Op("!=").Lit("")
	case model.IsNil:
		return p.value().Op("!=").Nil()
	case model.HasNoElements:
		return jen.Len(p.value()).Op(">").Lit(0)
	case model.EqualsZero:
		return jen.Op("!").Add(f.wire("IsZero")).Call(p.address())
	case model.IsDeepZero:
		return jen.Op("!").Add(f.wire("IsZeroDeep")).Call(p.address())
	case model.SaysIsZero:
		return jen.Op("!").Add(p.field("IsZero").value()).Call()
	}
	return p.field("Set").value()
}

func (f *file) writeUnion(t *model.Type, p place) jen.Code {
	m := place{f.local("m"), false}
	return jen.Switch(m.value().Op(":=").Parens(p.value()).Assert(jen.Type())).BlockFunc(func(g *jen.Group) {
		g.Case(jen.Nil()).Block(f.local("w").Dot("Null").Call())
		for _, member := range t.Members {
			w := f.local("w")
			if t.TagKey != "" {
				w.Dot("Tag").Call(text(jsonMember(t.TagKey, member.Tag)))
			}
			goType := f.spell(member.Type.Go, member.Type.Display)
			if !member.Pointer {
				g.Case(goType).Block(f.write(member.Type, w.Clone(), m))
			}
			byPointer := f.wire("WritePointer").Call(w, m.address(), f.function(write, member.Type))
			g.Case(jen.Op("*").Add(goType)).Block(byPointer)
		}
		g.Default().Block(f.local("w").Dot("NotInUnion").Call(m.value()))
	})
}

// jsonMember returns `"key":"value",`.
func jsonMember(key, value string) string {
	member, _ := jsontext.AppendQuote(nil, key) // invalid UTF-8 becomes U+FFFD
	member, _ = jsontext.AppendQuote(append(member, ':'), value)
	return string(member) + ","
}

// writeNamedInt writes a value that has no name as its digits, in a string, so
// that nothing is lost and the result still fits its schema.
func (f *file) writeNamedInt(t *model.Type, p place) jen.Code {
	digits := "WriteInt"
	if t.Unsigned {
		digits = "WriteUint"
	}
	return jen.Switch(p.value()).BlockFunc(func(g *jen.Group) {
		for _, c := range t.Constants {
			if !c.Again {
				g.Case(f.spell(c.Go, c.Name)).Block(f.local("w").Dot("Name").Call(text(c.Value)))
			}
		}
		g.Default().Block(f.wire("WriteQuoted").Call(f.local("w"), p.address(), f.wire(digits)))
	})
}
