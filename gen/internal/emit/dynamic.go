package emit

import (
	"maps"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/toolgen/toolgen/gen/internal/directive"
	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/runtime/wire"
)

// typeRules registers what the runtime must know of the directives, to write a value
// whose type it meets only at run time. It is a variable, not an init function, so
// that it is ready even for a tool that another variable's initializer calls.
func (f *file) typeRules() {
	var rules []jen.Code
	for _, t := range f.pkg.Writers {
		rules = append(rules, f.typeWriter(t))
	}
	for _, member := range f.taggedMembers() {
		rules = append(rules, f.memberRule(member.Type, member.tag))
	}
	for _, guard := range f.pkg.Guards {
		rules = append(rules, f.guard(guard))
	}
	home := f.declare("toolHome")
	f.doc("%s makes the directives hold for a value whose type is known only at run\n"+
		"time: inside an any, or from a hand-made or an overridden tool.", f.types)
	f.Var().Id(f.types).Op("=").Add(f.wire("Register")).Types(jen.Id(home)).Add(onLines("(", ")", rules...))
	f.doc("%s stands for this package, whose types %s names without a path.", home, f.types)
	f.Type().Id(home).Struct()
}

func (f *file) typeWriter(t *model.Type) jen.Code {
	rule := "TypeWriter"
	if t.Holds(marksSecret) {
		rule = "SecretTypeWriter"
	}
	return f.wire(rule).Call(f.function(write, t))
}

// A taggedMember is a member of a union, and the JSON that its object starts with.
type taggedMember struct {
	*model.Member
	tag string
}

func membersOf(union *model.Type) (members []taggedMember) {
	if union.TagKey == "" {
		return nil
	}
	for _, member := range union.Members {
		members = append(members, taggedMember{member, jsonMember(union.TagKey, member.Tag)})
	}
	return members
}

// taggedMembers returns the members of the registered unions, each with the tag that
// it has in the first of them.
func (f *file) taggedMembers() (members []taggedMember) {
	seen := map[*model.Type]bool{}
	for _, t := range f.pkg.Writers {
		for _, member := range membersOf(t) {
			if !seen[member.Type] {
				seen[member.Type] = true
				members = append(members, member)
			}
		}
	}
	return members
}

func (f *file) memberRule(t *model.Type, tag string) jen.Code {
	return f.wire("Member").Types(f.spell(t.Go, t.Display)).Call(text(tag))
}

// marksSecret reports whether t, or one of its own fields, is secret.
func marksSecret(t *model.Type) bool {
	return t.Notes.Has(directive.Secret) ||
		slices.ContainsFunc(t.Fields, func(field model.Field) bool { return field.Notes.Has(directive.Secret) })
}

func (f *file) guard(g wire.Guard) jen.Code {
	var fields, hidden literal
	fields.text("Type", g.Type)
	fields.text("Shape", g.Shape)
	for _, name := range slices.Sorted(maps.Keys(g.Hidden)) {
		hidden = append(hidden, text(name).Op(":").Add(text(g.Hidden[name])))
	}
	if hidden != nil {
		fields.set("Hidden", jen.Map(jen.String()).String().Values(hidden...))
	}
	fields.list("Secret", g.Secret)
	fields.flag("AllSecret", g.AllSecret)
	fields.flag("Converted", g.Converted)
	return f.wire("Guard").Values(fields...)
}

// resultRules returns the rules that make a function which overrides a tool write its
// result as the tool would, where the registered ones would not.
func (f *file) resultRules(tool *model.Tool) []jen.Code {
	if !tool.ReturnsJSON() {
		return nil
	}
	return append(f.narrowedTypes(tool.Result), f.otherTags(tool.Result.Type.Core())...)
}

// otherTags returns a rule for each type that has another tag as a result of type t
// than the registered one. That is none, if t is the member itself.
func (f *file) otherTags(t *model.Type) (rules []jen.Code) {
	asResult := map[string]string{t.Go.String(): ""}
	for _, member := range membersOf(t) {
		asResult[member.Type.Go.String()] = member.tag
	}
	for _, registered := range f.taggedMembers() {
		if tag, ok := asResult[registered.Type.Go.String()]; ok && tag != registered.tag {
			rules = append(rules, f.memberRule(registered.Type, tag))
		}
	}
	return rules
}

// narrowedTypes returns a rule for each struct of a tool's result that is written
// otherwise there than elsewhere, as by the tool's own //tool:omit or that of an alias.
func (f *file) narrowedTypes(result *model.Result) (rules []jen.Code) {
	values := []model.Value{result.Value}
	if result.Combined {
		values = nil
		for _, field := range result.Type.Fields {
			values = append(values, field.Value)
		}
	}
	for _, v := range values {
		if !result.Notes.Has(directive.Only, directive.Omit) && !v.Type.HasAnnotatedAlias() {
			continue
		}
		for _, t := range v.Type.Chain() {
			if t.Variant && (t.Kind == model.Struct || t.Kind == model.Converted) {
				rules = append(rules, f.typeWriter(t))
			}
		}
	}
	return rules
}
