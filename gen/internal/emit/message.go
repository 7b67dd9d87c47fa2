package emit

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/toolgen/toolgen/gen/internal/model"
)

// This file reaches the fields of protobuf messages that have a model.Access.

// store returns the statements that set the last field of path, from p. Those of
// fill put the value at the place that it is given. For a field with an Access
// that is the variable m, so they need a block of their own.
func (f *file) store(p place, path []model.Step, fill func(place) []jen.Code) []jen.Code {
	last := path[len(path)-1]
	if last.Access == nil {
		return fill(f.reach(p, path))
	}
	m, message := place{f.local("m"), false}, f.reachOwner(p, path)
	set := message.field(last.Access.Set).value().Call(m.value())
	if wrapper := last.Access.Wrapper; wrapper != nil {
		wrapped := jen.Op("&").Add(f.spell(wrapper, last.Name)).Values(jen.Id(last.Name).Op(":").Add(m.value()))
		set = message.field(last.Access.Oneof.Name).value().Op("=").Add(wrapped)
	}
	declare := jen.Var().Add(m.value(), f.spell(last.Access.Go, last.Name))
	return slices.Concat([]jen.Code{declare}, fill(m), []jen.Code{set})
}

// checkOneof returns the statement that refuses field, which is in a oneof with
// the given keys, if the message has a member of that already.
func (f *file) checkOneof(p place, field *model.Field, keys []string) jen.Code {
	message, oneof := f.reachOwner(p, field.Path), field.Access().Oneof
	alreadySet := message.field(oneof.Name).value().Op("!=").Nil()
	if oneof.Has != "" {
		alreadySet = message.field(oneof.Has).value().Call()
	}
	return f.local("r").Dot("Oneof").Call(append([]jen.Code{alreadySet}, texts(keys)...)...)
}

// writeAccessed returns the statement that writes a field of message, if it is present.
func (f *file) writeAccessed(message place, field *model.Field) jen.Code {
	m, access := place{f.local("m"), false}, field.Access()
	write := func(p place) jen.Code { return f.write(field.Type, f.keyed(field), p) }
	if access.Wrapper != nil {
		member := message.field(access.Oneof.Name).value().Assert(jen.Op("*").Add(f.spell(access.Wrapper, field.Key)))
		return jen.If(jen.List(m.value(), jen.Id("_")).Op(":=").Add(member), m.value().Op("!=").Nil()).
			Block(write(m.field(field.Path[len(field.Path)-1].Name)))
	}
	get := m.value().Op(":=").Add(message.field(access.Get).value()).Call()
	if access.Has != "" {
		return jen.If(message.field(access.Has).value().Call()).Block(get, write(m))
	}
	return jen.If(get, f.isNot(field.OmitWhen[0], m)).Block(write(m))
}
