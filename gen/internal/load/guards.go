package load

import (
	"cmp"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/gen/internal/directive"
	"github.com/toolgen/toolgen/gen/internal/model"
)

// addErrors adds the errors of u that the model may read.
func (b *builder) addErrors(pkg *model.Package, u *unit) {
	for _, decl := range u.publicErrors {
		obj := u.defs[decl.name]
		if decl.name.Name == "_" && u != b.root || obj == nil {
			continue
		}
		if decl.value != nil {
			obj = b.variable(decl.value)
		}
		var public []model.PublicError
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
		if public == nil && u.editable() {
			b.diags.Add(decl.mark.Pos, "//tool:error needs an error variable, an error type that is not generic, or a blank declaration such as var _ = sql.ErrNoRows")
		}
		// One that this package cannot name stays hidden from its tools' callers.
		pkg.Errors = append(pkg.Errors, slices.DeleteFunc(public, func(e model.PublicError) bool { return e.Go == nil })...)
	}
	slices.SortFunc(pkg.Errors, func(a, b model.PublicError) int { return cmp.Compare(a.Go.String(), b.Go.String()) })
}

// variable returns the variable or constant that expr names in the root package, or nil.
func (b *builder) variable(expr ast.Expr) types.Object {
	info := types.Info{Uses: map[*ast.Ident]types.Object{}}
	if types.CheckExpr(b.fset, b.root.types, expr.Pos(), expr, &info) != nil {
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

// addGuarded lists the hidden and secret parts of u's types, which a result may
// hold inside an interface.
func addGuarded(pkg *model.Package, u *unit) {
	add := func(name string, n note) {
		if n.Has(directive.Hide) {
			pkg.Hidden = append(pkg.Hidden, name)
		} else if n.Has(directive.Secret) {
			pkg.Secret = append(pkg.Secret, name)
		}
	}
	for _, field := range u.guarded {
		add("."+field.name, field.note)
	}
	if u.types == nil {
		return
	}
	for _, name := range u.types.Scope().Names() {
		obj, ok := u.types.Scope().Lookup(name).(*types.TypeName)
		if !ok || obj.IsAlias() {
			continue
		}
		qualified := u.types.Name() + "." + name
		add(qualified, u.notes[obj.Pos()])
		if fields, ok := obj.Type().Underlying().(*types.Struct); ok {
			for field := range fields.Fields() {
				add(qualified+"."+field.Name(), u.notes[field.Pos()])
			}
		}
	}
}

func (b *builder) addBlankSecrets(pkg *model.Package) {
	for _, spec := range b.root.blankTypes {
		if obj := b.root.defs[spec.Name]; obj != nil && b.root.notes[spec.Name.Pos()].Has(directive.Secret) {
			name, _, _ := strings.Cut(display(types.Unalias(obj.Type())), "[")
			pkg.Secret = append(pkg.Secret, name)
		}
	}
	slices.Sort(pkg.Hidden)
	slices.Sort(pkg.Secret)
	pkg.Hidden, pkg.Secret = slices.Compact(pkg.Hidden), slices.Compact(pkg.Secret)
}
