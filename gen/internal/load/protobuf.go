package load

import (
	"cmp"
	"go/types"
	"reflect"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/internal/words"
)

// This file reads the code that protoc-gen-go writes. A message becomes an
// ordinary model.Struct with the keys and the presence that protojson gives it, so
// directives and paths hold in it, and dispatch needs no descriptor.
//
// In the open API, each field is a Go field, but a oneof is one interface field
// that holds a wrapper struct for the member that is set. In the opaque API the
// fields are unexported, and methods get and set them. The hybrid API has both,
// and its methods are used, as they work under either build tag.

// A protoField is what makes a member a field of a message.
type protoField struct {
	name     string // in the .proto file
	number   string
	required bool // as proto2 has it
	omitWhen []model.Emptiness
	access   *model.Access
	problem  string // why generated code cannot reach it
}

// isMessage reports whether t is a protobuf message, or is defined from one.
func isMessage(t types.Type) bool {
	fields, ok := t.Underlying().(*types.Struct)
	return ok && fields.NumFields() > 0 && fields.Field(0).Name() == "state" &&
		qualifiedName(types.Unalias(fields.Field(0).Type())) == "google.golang.org/protobuf/internal/impl.MessageState"
}

// isPartOfMessage reports whether t is a struct that protoc-gen-go declares beside a
// message: the wrapper of one member of a oneof, or a builder. Generated code reaches
// their fields through the message, so a directive on t would not hold there.
func isPartOfMessage(t declaredType) bool {
	fields, ok := t.Underlying().(*types.Struct)
	if !ok || fields.NumFields() == 0 {
		return false
	}
	if name, isBuilder := strings.CutSuffix(t.Obj().Name(), builderSuffix); isBuilder {
		message := t.Obj().Pkg().Scope().Lookup(name)
		return message != nil && isMessage(message.Type())
	}
	return fields.NumFields() == 1 && strings.Contains(reflect.StructTag(fields.Tag(0)).Get("protobuf"), ",oneof")
}

// builderSuffix follows a message's name in that of its builder, in the opaque API.
const builderSuffix = "_builder"

func isProtoEnum(t *types.Named) bool {
	if t.Underlying() != types.Typ[types.Int32] {
		return false
	}
	const enumNumber = "google.golang.org/protobuf/reflect/protoreflect.EnumNumber"
	number := exportedMethod(t, "Number")
	return number != nil && number.Signature().Results().Len() == 1 &&
		qualifiedName(number.Signature().Results().At(0).Type()) == enumNumber
}

func exportedMethod(t types.Type, name string) *types.Func {
	obj, _, _ := types.LookupFieldOrMethod(t, true, nil, name)
	fn, _ := obj.(*types.Func)
	return fn
}

// enumPrefix returns what protoc-gen-go has put before the name of each value of
// t: the name of the message that declares t, or else t's own.
func enumPrefix(t *types.Named, constants []*types.Const) string {
	name := t.Obj().Name()
	for end := len(name) - 1; end > 0; end-- {
		parent, prefix := t.Obj().Pkg().Scope().Lookup(name[:end]), name[:end]+"_"
		lacksPrefix := func(c *types.Const) bool {
			return !strings.HasPrefix(c.Name(), prefix) && !strings.HasPrefix(c.Name(), "Default_")
		}
		if parent != nil && isMessage(parent.Type()) && !slices.ContainsFunc(constants, lacksPrefix) {
			return prefix
		}
	}
	return name + "_"
}

// messageMembers returns the fields of the message t, with each member of a oneof
// as a field of its own.
func (c *converter) messageMembers(t types.Type) (members []member) {
	fields := t.Underlying().(*types.Struct)
	api := reflect.StructTag(fields.Tag(0)).Get("protogen")
	byMethods := strings.HasPrefix(api, "opaque") || strings.HasPrefix(api, "hybrid")

	for i := range fields.NumFields() {
		field, tag := fields.Field(i), reflect.StructTag(fields.Tag(i))
		switch {
		case tag.Get("protobuf_oneof") != "":
			members = append(members, c.oneofMembers(t, field, tag.Get("protobuf_oneof"), byMethods)...)
		case tag.Get("protobuf") == "":
		case byMethods:
			members = append(members, c.throughMethods(t, protoMember(field, tag), nil))
		default:
			members = append(members, protoMember(field, tag))
		}
	}
	return members
}

// protoMember reads a field with a tag such as protobuf:"bytes,1,opt,name=title,proto3".
func protoMember(field *types.Var, tag reflect.StructTag) member {
	text, _, _ := strings.Cut(tag.Get("protobuf"), ",def=") // a default may hold commas
	options := strings.Split(text, ",")
	p := &protoField{required: slices.Contains(options, "req")}
	if len(options) > 1 {
		p.number = options[1]
	}
	var jsonName string
	for _, option := range options {
		switch key, value, _ := strings.Cut(option, "="); key {
		case "name":
			p.name = value
		case "json":
			jsonName = value
		}
	}
	// A field that is encoded as a group has its type's name in the tag. That is
	// its key only if the field has the same name.
	if options[0] == "group" && !strings.EqualFold(p.name, cmp.Or(jsonName, p.name)) {
		p.name = words.SnakeCase(jsonName)
	}

	// Bytes that can be present but empty are absent only when they are nil.
	empty, zero := emptiness(field.Type())
	p.omitWhen = empty
	hasPresence := !slices.Contains(options, "proto3") || slices.Contains(options, "oneof")
	if hasPresence && !slices.Contains(options, "rep") {
		p.omitWhen = zero
	}
	return member{field: field, rawTag: string(tag), proto: p}
}

// oneofMembers returns the members of the oneof that is a field of the message t.
func (c *converter) oneofMembers(t types.Type, field *types.Var, protoName string, byMethods bool) (members []member) {
	oneof := &model.Oneof{Name: strings.TrimPrefix(field.Name(), hiddenPrefix)}
	if has := accessor(t, "Has", oneof.Name, ""); byMethods && has != nil {
		oneof.Has = has.Name()
	}
	for _, wrapper := range c.wrappersOf(field) {
		fields := wrapper.Underlying().(*types.Struct)
		m := protoMember(fields.Field(0), reflect.StructTag(fields.Tag(0)))
		if byMethods {
			m = c.throughMethods(t, m, oneof)
		} else {
			m.proto.omitWhen = nil
			m.proto.access = &model.Access{Go: c.spell(m.field.Type()), Oneof: oneof, Wrapper: c.spell(wrapper)}
		}
		members = append(members, m)
	}
	if members == nil {
		problem := "the members of this oneof are not in the compiled package; generate without -gcflags in GOFLAGS"
		members = []member{{field: field, proto: &protoField{name: protoName, problem: problem}}}
	}
	return members
}

// wrappersOf returns the structs that the field of a oneof can hold, in order of
// declaration. Each has the one method of the field's interface.
func (c *converter) wrappersOf(oneof *types.Var) []*types.Named {
	contract, ok := oneof.Type().Underlying().(*types.Interface)
	if !ok || contract.NumMethods() == 0 {
		return nil
	}
	pkg := oneof.Pkg()
	if c.wrappers[pkg] == nil {
		byMethod := map[string][]*types.Named{}
		for _, name := range pkg.Scope().Names() {
			named, ok := pkg.Scope().Lookup(name).Type().(*types.Named)
			if !ok || named.Obj().Name() != name {
				continue
			}
			if fields, ok := named.Underlying().(*types.Struct); ok && fields.NumFields() == 1 {
				for method := range named.Methods() {
					byMethod[method.Name()] = append(byMethod[method.Name()], named)
				}
			}
		}
		c.wrappers[pkg] = byMethod
	}
	marker, _ := oneof.Type().(*types.Named)
	if marker == nil {
		return nil
	}
	return slices.SortedFunc(slices.Values(c.wrappers[pkg][marker.Obj().Name()]), func(a, b *types.Named) int {
		return cmp.Compare(c.position(a.Obj().Pos()).Line, c.position(b.Obj().Pos()).Line)
	})
}

// hiddenPrefix starts the name of each field in the opaque API.
const hiddenPrefix = "xxx_hidden_"

// throughMethods returns m, a field of the message t, as its methods show it.
func (c *converter) throughMethods(t types.Type, m member, oneof *model.Oneof) member {
	name := strings.TrimPrefix(m.field.Name(), hiddenPrefix)
	// The others are named as the setter is. The hybrid API may have a second getter,
	// which the tag protoopaque takes away.
	var get, has *types.Func
	set := accessor(t, "Set", name, m.proto.number)
	if set != nil {
		stem := strings.TrimPrefix(set.Name(), "Set")
		get, has = exportedMethod(t, "Get"+stem), exportedMethod(t, "Has"+stem)
	}
	if get == nil {
		m.proto.problem = "generated code finds no methods to get and set this field of " + display(t)
		return m
	}
	valueType := get.Signature().Results().At(0).Type()
	m.proto.access = &model.Access{Go: c.spell(valueType), Get: get.Name(), Set: set.Name(), Oneof: oneof}
	m.proto.omitWhen, _ = emptiness(valueType)
	if has != nil {
		m.proto.access.Has, m.proto.omitWhen = has.Name(), nil
	}

	// The comments are on the fields of the message's builder.
	pos := m.field.Pos()
	if builder := m.field.Pkg().Scope().Lookup(receiverOf(get).Obj().Name() + builderSuffix); builder != nil {
		if commented, _, _ := types.LookupFieldOrMethod(builder.Type(), false, nil, name); commented != nil {
			pos = commented.Pos()
		}
	}
	m.field = types.NewField(pos, m.field.Pkg(), name, valueType, false)
	return m
}

// accessor returns the method of t that sets or tests the field with the
// given name and number, or nil. To avoid a clash, protoc-gen-go may put "_" after
// the verb, "_" after the name of the field, or the number after that of the method.
func accessor(t types.Type, verb, field, number string) *types.Func {
	trimmed := strings.TrimRight(field, "_")
	for _, name := range []string{trimmed + "_" + number, field, trimmed} {
		if fn := cmp.Or(exportedMethod(t, verb+"_"+name), exportedMethod(t, verb+name)); fn != nil {
			return fn
		}
	}
	return nil
}
