package load

import (
	"cmp"
	"go/ast"
	"go/types"
	"slices"

	"github.com/toolgen/toolgen/gen/internal/model"
)

// addErrors adds the errors of u that the model may read.
func (b *builder) addErrors(pkg *model.Package, u *unit) {
	for _, decl := range u.publicErrors {
		obj := u.defs[decl.name]
		isOthersBlank := decl.name.Name == "_" && !slices.Contains(b.blankSources(), u)
		if obj == nil || isOthersBlank {
			continue
		}
		if decl.value != nil {
			obj = b.variable(u, decl.value)
		}
		public := b.publicErrors(obj)
		if public == nil && u.editable() {
			b.diags.Add(decl.mark.Pos, "//tool:error needs an error variable, an error type that is not generic, "+
				"or a blank declaration such as var _ = sql.ErrNoRows")
		}
		// One that this package cannot name stays hidden from its tools' callers.
		public = slices.DeleteFunc(public, func(e model.PublicError) bool { return e.Go == nil })
		pkg.Errors = append(pkg.Errors, public...)
	}
	slices.SortFunc(pkg.Errors, func(x, y model.PublicError) int { return cmp.Compare(x.Go.String(), y.Go.String()) })
	pkg.Errors = slices.CompactFunc(pkg.Errors, func(x, y model.PublicError) bool { return slices.Equal(x.Go, y.Go) })
}

// publicErrors returns what matches the errors that obj stands for, or nil if it is no error.
func (b *builder) publicErrors(obj types.Object) (public []model.PublicError) {
	switch obj := obj.(type) {
	case *types.Var, *types.Const:
		if types.AssignableTo(obj.Type(), errorType) && obj.Name() != "_" {
			public = append(public, model.PublicError{Go: b.spellName(obj)})
		}
	case *types.TypeName:
		t := obj.Type()
		if obj.Name() == "_" {
			t = types.Unalias(t)
		}
		// An error of a value type may be returned by pointer as well.
		for _, t := range []types.Type{t, types.NewPointer(t)} {
			if types.AssignableTo(t, errorType) && !isGeneric(obj.Type()) {
				public = append(public, model.PublicError{Go: b.spell(t), IsType: true})
			}
		}
	}
	return public
}

// variable returns the top-level variable or constant that expr names in u, or nil.
func (b *builder) variable(u *unit, expr ast.Expr) types.Object {
	info := types.Info{Uses: map[*ast.Ident]types.Object{}}
	if types.CheckExpr(b.fset, u.types, expr.Pos(), expr, &info) != nil {
		return nil
	}
	name, _ := expr.(*ast.Ident)
	if selector, ok := expr.(*ast.SelectorExpr); ok {
		name = selector.Sel
	}
	if obj := info.Uses[name]; obj != nil && obj.Parent() != nil { // a field has none
		return obj
	}
	return nil
}
