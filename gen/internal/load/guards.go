package load

import (
	"cmp"
	"fmt"
	"go/types"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/gen/internal/directive"
	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/internal/jsontag"
	"github.com/toolgen/toolgen/runtime/wire"
)

// This file lists the guards that the runtime applies to a value whose type it meets
// only at run time; see [wire.Guard].
//
// A guard can only leave a whole field out. Where a directive reaches deeper, as
// "omit Books.Draft" does, the guard hides all of Books. It is the fallback, for
// the types that dynamic.go can give no exact writer.

// addGuards lists the guards of the types that the annotated packages and the root's
// companions declare.
func (b *builder) addGuards(pkg *model.Package, annotated []*unit) {
	var guards []wire.Guard
	for _, u := range annotated {
		for _, s := range slices.Concat(u.structs, b.otherBuilds(u).structs) {
			guards = append(guards, s.guard(b.guardName(u.ID, s.name)))
		}
	}
	for _, t := range b.annotatedTypes(annotated) {
		guards = append(guards, b.typeGuard(t))
	}
	for _, c := range b.companionsWithoutTools(func(dir *moduleDir) bool { return dir.guarded }) {
		b.diags = append(b.diags, c.diags...) // a mistyped guard counts here too
		guards = append(guards, c.guards()...)
	}
	guards = slices.DeleteFunc(guards, holdsNothingBack)
	guards = append(guards, b.lookalikes(guards)...)

	slices.SortFunc(guards, func(x, y wire.Guard) int { return cmp.Compare(fmt.Sprint(x), fmt.Sprint(y)) })
	pkg.Guards = slices.CompactFunc(guards, func(x, y wire.Guard) bool { return reflect.DeepEqual(x, y) })
}

func holdsNothingBack(g wire.Guard) bool {
	return len(g.Hidden) == 0 && g.Secret == nil && !g.AllSecret && !g.Converted
}

// guardName names a type for [wire.Guard]. The root's own types go without a path,
// so that the output does not depend on where the package is.
func (b *builder) guardName(path, name string) string {
	if path == b.root.ID {
		return name
	}
	return qualify(path, name)
}

// qualify puts an import path before the name of a type, if it has one.
func qualify(path, name string) string {
	if name == "" {
		return ""
	}
	return path + "." + name
}

// guard returns what the directives on the fields of s hold back.
func (s structDecl) guard(name string) wire.Guard {
	g := wire.Guard{Type: name, Shape: s.shape(), Hidden: map[string]string{}}
	for _, field := range s.fields {
		field.addTo(&g, field.directives)
	}
	return g
}

func (s structDecl) shape() string {
	fields := make([]reflect.StructField, len(s.fields))
	for i, field := range s.fields {
		fields[i] = reflect.StructField{Name: field.name, Tag: reflect.StructTag(field.tag)}
	}
	return wire.Shape(fields)
}

// addTo adds f to g, if the directives hold back any part of it.
func (f fieldDecl) addTo(g *wire.Guard, directives directive.Set) {
	for _, d := range directives {
		switch d.Leaf().Name {
		case directive.Hide, directive.Only, directive.Omit:
			g.Hidden[f.name] = cmp.Or(jsontag.Parse(f.tag).Name, f.name)
		case directive.Secret:
			if !slices.Contains(g.Secret, f.name) {
				g.Secret = append(g.Secret, f.name)
			}
		}
	}
}

// annotatedTypes returns the named types on which, or on whose fields, a directive
// stands, in the given packages or by a blank declaration.
func (b *builder) annotatedTypes(annotated []*unit) (found []*types.Named) {
	for _, u := range annotated {
		if u.types == nil {
			continue
		}
		withDirectives := model.Names{}
		for _, s := range u.structs {
			if slices.ContainsFunc(s.fields, func(f fieldDecl) bool { return f.directives != nil }) {
				withDirectives[s.name] = true
			}
		}
		for obj := range typeNames(u.types) {
			named, isNamed := obj.Type().(*types.Named)
			if isNamed && !obj.IsAlias() && (withDirectives[obj.Name()] || u.notes[obj.Pos()].Set != nil) {
				found = append(found, named)
			}
		}
	}
	found = append(found, b.blankTargets()...)
	return slices.DeleteFunc(found, func(t *types.Named) bool { return b.inSomeBuildsOnly(t.Obj()) })
}

// typeGuard returns what the directives on t, and on its fields, hold back.
func (b *builder) typeGuard(t *types.Named) wire.Guard {
	if t.Obj().Pkg() == nil {
		return wire.Guard{}
	}
	notes, name := b.typeNotes(t), b.guardName(t.Obj().Pkg().Path(), t.Obj().Name())
	g := wire.Guard{Type: name}
	if fields, ok := t.Underlying().(*types.Struct); ok {
		var s structDecl
		for i := range fields.NumFields() {
			field := fields.Field(i)
			s.fields = append(s.fields, fieldDecl{field.Name(), fields.Tag(i), b.directivesOn(field)})
		}
		g = s.guard(name)
		var paths directive.Set
		for _, p := range b.results.typePaths(t) {
			paths = append(paths, p.by)
		}
		addPaths(&g, fields, paths, map[*types.Struct]bool{})
	}
	g.AllSecret = notes.Has(directive.Secret)
	g.Converted = notes.Has(directive.Convert) || b.results.hidesWhatNoGuardCan(t)
	return g
}

// directivesOn returns the directives on a field, without reading the comments of a
// package that has none.
func (b *builder) directivesOn(field *types.Var) directive.Set {
	if u := b.unitOf(field); u == nil || !u.annotated() {
		return nil
	}
	return b.noteOn(field).Set
}

// addPaths adds to g the fields of s, promoted ones too, that a path among a type's
// directives reaches into.
func addPaths(g *wire.Guard, s *types.Struct, directives directive.Set, seen map[*types.Struct]bool) {
	if seen[s] {
		return
	}
	seen[s] = true
	for i := range s.NumFields() {
		field := fieldDecl{name: s.Field(i).Name(), tag: s.Tag(i)}
		startsHere := func(path string) bool { return strings.HasPrefix(path+".", field.name+".") }
		kept := !directives.Has(directive.Only)
		for _, d := range directives {
			switch {
			case d.Name == directive.Only:
				kept = kept || slices.Contains(d.Words, field.name)
			case d.Name == directive.Omit && slices.ContainsFunc(d.Words, startsHere),
				d.Name == directive.Field && startsHere(d.Words[0]):
				field.addTo(g, directive.Set{d})
			}
		}

		embedded, isStruct := pointee(s.Field(i).Type()).Underlying().(*types.Struct)
		flattened := s.Field(i).Embedded() && isStruct && jsontag.Parse(field.tag).Name == ""
		switch {
		case flattened && kept:
			addPaths(g, embedded, directives.Without(directive.Only), seen)
		case flattened:
			addPaths(g, embedded, directives, seen)
		case !kept && s.Field(i).Exported():
			field.addTo(g, directives.Only(directive.Only))
		}
	}
}

// lookalikes returns an empty guard for each struct that is declared with the shape
// of a guarded one, and so would be taken for a type that is derived from it.
func (b *builder) lookalikes(guards []wire.Guard) (found []wire.Guard) {
	shapes, guarded, fieldNames := model.Names{}, model.Names{}, model.Names{}
	for _, g := range guards {
		shapes[g.Shape], guarded[g.Type] = true, true
		for _, name := range slices.AppendSeq(slices.Clone(g.Secret), maps.Keys(g.Hidden)) {
			fieldNames[name] = true
		}
	}
	if len(fieldNames) == 0 {
		return nil
	}
	mentionsField := func(source string) bool {
		for name := range fieldNames {
			if strings.Contains(source, name) {
				return true
			}
		}
		return false
	}
	mayHoldOne := func(file string) bool { return holds(file, mentionsField) }
	addFrom := func(path string, x index) {
		for _, s := range x.structs {
			name := b.guardName(path, s.name)
			isCertain := name != "" && !x.derived[s.name] && !s.file.constrained()
			if isCertain && !guarded[name] && shapes[s.shape()] {
				found = append(found, wire.Guard{Type: name, Shape: s.shape()})
			}
		}
	}

	for _, u := range b.deps {
		if u.editable() && slices.ContainsFunc(u.sources(), mayHoldOne) {
			b.parseAll([]*unit{u})
			addFrom(u.ID, u.index)
		}
	}
	isOfInterest := func(dir *moduleDir) bool { return slices.ContainsFunc(dir.files, mayHoldOne) }
	for _, c := range b.companionsWithoutTools(isOfInterest) {
		if c.path != "main" { // each program has its own
			addFrom(c.path, c.index)
		}
	}
	return found
}
