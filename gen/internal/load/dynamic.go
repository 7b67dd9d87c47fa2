package load

import (
	"cmp"
	"go/types"
	"maps"
	"slices"

	"github.com/toolgen/toolgen/gen/internal/diag"
	"github.com/toolgen/toolgen/gen/internal/directive"
	"github.com/toolgen/toolgen/gen/internal/model"
)

// addWriters lists the types that reflection alone would not write as generated code
// does, so that the runtime can be given their writers. They are those that have
// directives, those that a result holds and, if a result holds an any, the known types
// that the user's structs have as fields.
func (b *builder) addWriters(pkg *model.Package, annotated []*unit) {
	for _, t := range b.annotatedTypes(annotated) {
		if hasTypeParams(t) || b.spell(t) == nil {
			continue
		}
		known := len(b.diags)
		b.results.convert(t, use{}, site{t.Obj().Pos(), t.Obj().Name()})
		b.diags = append(b.diags[:known], slices.DeleteFunc(b.diags[known:], b.countsOnlyInATool)...)
	}
	b.convertDefinedTypes(annotated)
	if slices.ContainsFunc(pkg.Tools, returnsAny) {
		b.checkAliases(annotated)
		b.convertKnownFields()
	}

	for _, t := range b.results.converted {
		if !t.Variant && !t.IsAlias && needsWriter(t) && !t.Holds(cannotBeWritten) {
			pkg.Writers = append(pkg.Writers, t)
		}
	}
	slices.SortFunc(pkg.Writers, func(x, y *model.Type) int {
		return cmp.Or(cmp.Compare(x.Display, y.Display), cmp.Compare(x.Go.String(), y.Go.String()))
	})
}

// countsOnlyInATool reports whether d, on a type that no tool's result holds, is no reason
// to stop. It is not if it is about a library, or about another package's conversion, whose
// functions need not be exported. The type then goes without a writer.
func (b *builder) countsOnlyInATool(d diag.Diagnostic) bool {
	f := b.files[d.Pos.Filename]
	if f == nil || !f.unit.editable() {
		return true
	}
	isHere := func(other *directive.Directive) bool { return other.Pos == d.Pos }
	return f.unit != b.root && slices.ContainsFunc(f.unit.packageWide.Only(directive.Convert), isHere)
}

// convertDefinedTypes converts the user's types that are defined from a converted,
// a known or a narrowed one. Nothing on their own declarations says that they need a writer.
func (b *builder) convertDefinedTypes(annotated []*unit) {
	for _, u := range slices.Concat(annotated, b.declarationDeps(b.root, map[*unit]bool{})) {
		if !u.editable() || b.check(u) == nil {
			continue
		}
		for _, name := range slices.Sorted(maps.Keys(u.derived)) {
			obj, ok := u.types.Scope().Lookup(name).(*types.TypeName)
			if !ok || b.inSomeBuildsOnly(obj) || !b.canName(obj) {
				continue
			}
			t, ok := obj.Type().(*types.Named)
			if !ok || hasTypeParams(t) {
				continue
			}
			if b.results.definedRow(t) != nil || b.results.hidesWhatNoGuardCan(t) {
				b.results.convert(t, use{}, site{obj.Pos(), name})
			}
		}
	}
}

// hidesWhatNoGuardCan reports whether t has paths that hide a part of it, and only a
// writer can follow them. They name no Go field of a slice or a map, and may name none
// of a protobuf message.
func (c *converter) hidesWhatNoGuardCan(t types.Type) bool {
	hides := func(p path) bool { return slices.Contains(resultGuards, p.by.Leaf().Name) }
	return (!isStruct(t) || isMessage(t)) && slices.ContainsFunc(c.typePaths(t), hides)
}

// checkAliases reports each alias that hides fields. Inside an any, nothing tells a
// value of it from one of the type that it stands for.
func (b *builder) checkAliases(annotated []*unit) {
	for _, u := range annotated {
		if !u.editable() || u.types == nil {
			continue
		}
		for obj := range typeNames(u.types) {
			if !obj.IsAlias() {
				continue
			}
			if d := leaves(u.notes[obj.Pos()].Set).Get(resultGuards...); d != nil {
				b.diags.Add(d.Pos, "%s on the alias %s would not hold inside an any, which a tool returns; "+
					"drop the = to make it a type of its own", d, obj.Name())
			}
		}
	}
}

func returnsAny(tool *model.Tool) bool {
	return tool.ReturnsJSON() && tool.Result.Type.HoldsAny()
}

// convertKnownFields converts the known types, such as sql.NullString, among the fields
// of the user's structs. Protobuf messages are left out, as each brings many more.
func (b *builder) convertKnownFields() {
	for _, u := range b.declarationDeps(b.root, map[*unit]bool{}) {
		if b.check(u) == nil {
			continue
		}
		for _, obj := range u.defs {
			field, ok := obj.(*types.Var)
			if !ok || !field.IsField() || !field.Exported() || b.inSomeBuildsOnly(field) {
				continue
			}
			if t, ok := elementOf(field.Type()).(*types.Named); ok && !hasTypeParams(t) && b.results.rowFor(t) != nil {
				b.results.convert(t, use{}, site{field.Pos(), field.Name()})
			}
		}
	}
}

// elementOf returns what t holds through any unnamed pointers, slices and maps.
func elementOf(t types.Type) types.Type {
	if container, ok := types.Unalias(t).(interface{ Elem() types.Type }); ok {
		return elementOf(container.Elem())
	}
	return types.Unalias(t)
}

// needsWriter reports whether t itself is written otherwise than its Go declaration says.
func needsWriter(t *model.Type) bool {
	if t.Local != "" && t.Kind != model.Struct && t.Elem != nil && t.Elem.Variant {
		return true // a directive on a named slice or map bears on its elements
	}
	switch t.Kind {
	case model.NamedInt, model.Union, model.Converted:
		return true
	case model.Slice:
		return t.Elem.Bare().Kind == model.Uint && t.Elem.Bare().Bits == 8 // it is not base64
	case model.Struct:
		return t.Message || t.Notes.Has(pathDirectives...) || slices.ContainsFunc(t.Fields, changesItsType)
	}
	return false
}

// changesItsType reports whether a directive on f, or on an alias in its type, has it
// written otherwise than that type is elsewhere. Reflection sees no alias.
func changesItsType(f model.Field) bool {
	return f.Type.Variant || f.Type.HasAnnotatedAlias()
}

// cannotBeWritten reports whether t stands in the way of a writer. In a tool's
// result, describe would say so.
func cannotBeWritten(t *model.Type) bool {
	isNotStruct := func(m *model.Member) bool { return m.Type.Bare().Kind != model.Struct }
	return t.Kind == model.Invalid || t.Go == nil || (t.TagKey != "" && slices.ContainsFunc(t.Members, isNotStruct))
}
