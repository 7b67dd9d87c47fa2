package load

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/gen/internal/directive"
)

// findBlankFunc fills in the function that fn's blank declaration names, as in
// var _ = (*db.Queries).GetAuthor. If it cannot, it says why.
func (b *builder) findBlankFunc(fn *toolFunc) (problem string) {
	info := types.Info{
		Types:      map[ast.Expr]types.TypeAndValue{},
		Uses:       map[*ast.Ident]types.Object{},
		Selections: map[*ast.SelectorExpr]*types.Selection{},
		Instances:  map[*ast.Ident]types.Instance{},
	}
	if err := types.CheckExpr(b.fset, b.root.types, fn.value.Pos(), fn.value, &info); err != nil {
		return "does not compile: " + b.typeErrorAt(fn.value.Pos())
	}
	name := baseName(fn.value)
	fn.obj = info.Uses[name]
	selector, _ := ast.Unparen(fn.value).(*ast.SelectorExpr)
	selection := info.Selections[selector]
	signature, isFunc := info.Types[fn.value].Type.Underlying().(*types.Signature)

	switch {
	case fn.obj == nil || !isFunc || !info.Types[fn.value].IsValue():
		return "is not the name of a function; write var _ = pkg.Func, or var _ = (*pkg.Type).Method"
	case selection == nil:
		fn.signature = signature
		problem = b.blankFunction(fn, info.Instances[name].TypeArgs)
	case selection.Kind() == types.MethodExpr:
		problem = b.blankMethod(fn, selection)
	case b.spell(selection.Recv()) == nil:
		return "is a method of a type that this package cannot name; declare an interface with that method, " +
			"annotate it there, and pass " + types.ExprString(selector.X) + " to the generated function"
	default:
		return "is taken from a variable; name the method by its type, as in var _ = (*pkg.Type).Method, " +
			"and pass the variable to the generated function"
	}
	// Its own directives, which may be guards, would not hold for a second tool.
	if problem == "" && b.noteOn(fn.obj).Has(effects...) {
		return "is a tool already; use the registry of its own package, with runtime.Merge"
	}
	return problem
}

func (b *builder) blankFunction(fn *toolFunc, typeArgs *types.TypeList) (problem string) {
	if problem := uncallable(fn); problem != "" {
		return problem
	}
	fn.call = b.function(fn.obj)
	fn.call.TypeArgs = b.spellTypeArgs(slices.Collect(typeArgs.Types()))
	return ""
}

// blankMethod takes the receiver as it is written, which for a promoted method is
// the outer type.
func (b *builder) blankMethod(fn *toolFunc, selection *types.Selection) (problem string) {
	method := selection.Obj().(*types.Func)
	fn.signature = method.Signature()
	fn.receiver, _ = types.Unalias(pointee(selection.Recv())).(*types.Named)
	if problem := uncallable(fn); problem != "" {
		return problem
	}
	fn.call = b.methodOf(fn.receiver, method)
	if isPointer(selection.Recv()) || fn.call.Receiver.Go == nil {
		fn.call.Receiver.Go = b.spell(selection.Recv())
	}
	return ""
}

// blankSources returns the root, and then the packages whose blank declarations of
// types and errors hold for it by //tool:use, the nearest first.
func (b *builder) blankSources() []*unit {
	if b.blankUnits != nil {
		return b.blankUnits
	}
	b.blankUnits = []*unit{b.root}
	for i := 0; i < len(b.blankUnits); i++ {
		for _, d := range b.blankUnits[i].clause.Only(directive.Use) {
			if u := b.usedPackage(d); u != nil && !slices.Contains(b.blankUnits, u) {
				b.blankUnits = append(b.blankUnits, u)
			}
		}
	}
	return b.blankUnits
}

// usedPackage returns the package that a //tool:use names, with its types. If it has
// nothing to give, usedPackage says why, and returns nil.
func (b *builder) usedPackage(d *directive.Directive) *unit {
	path := b.files[d.Pos.Filename].pathOf(d.Words[0])
	u := b.units[path]
	isBlank := func(decl errorDecl) bool { return decl.name.Name == "_" }
	switch {
	case u == nil || u.Dir == "" || len(u.GoFiles) == 0:
		hint := "write its whole import path"
		if strings.Contains(path, "/") {
			hint = "check the path, and that go.mod requires its module"
		}
		b.diags.Add(d.Pos, "%s: there is no package %s; %s", d, path, hint)
	case u.blankTypes == nil && !slices.ContainsFunc(u.publicErrors, isBlank) && !u.clause.Has(directive.Use):
		b.diags.Add(d.Pos, "%s: %s has no blank declaration of a type or an error", d, path)
	case u != b.root && b.importsRoot(u):
		b.diags.Add(d.Pos, "%s: %s imports this package; move its blank declarations to one that does not", d, path)
	case b.check(u) != nil:
		return u
	}
	return nil
}
