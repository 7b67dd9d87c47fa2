package load

import (
	"fmt"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/toolgen/toolgen/gen/internal/directive"
	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/internal/nearest"
)

// function returns obj, a function or a method, for generated code to call.
func (b *builder) function(obj types.Object) model.Func {
	fn, _ := obj.(*types.Func)
	if fn == nil || receiverOf(fn) == nil {
		return model.Func{Ident: ident(obj), Display: b.localDisplay(obj)}
	}
	return b.methodOf(receiverOf(fn), fn)
}

// methodOf returns fn as a method of t, which becomes a parameter of the
// generated function: a pointer, if any method that it is used for needs one.
func (b *builder) methodOf(t *types.Named, fn *types.Func) model.Func {
	key := types.TypeString(t, nil)
	if b.receivers[key] == nil {
		b.receivers[key] = &model.Receiver{Name: t.Obj().Name(), Go: b.spell(t)}
	}
	receiver := b.receivers[key]
	if byValue, _, _ := types.LookupFieldOrMethod(t, false, fn.Pkg(), fn.Name()); byValue == nil {
		receiver.Go = b.spell(types.NewPointer(t))
	}
	return model.Func{Ident: ident(fn), Receiver: receiver, Display: b.localDisplay(t.Obj()) + "." + fn.Name()}
}

// localDisplay returns a top-level name as the root package would write it.
func (b *builder) localDisplay(obj types.Object) string {
	if obj.Pkg() == nil || obj.Pkg() == b.root.types {
		return obj.Name()
	}
	return obj.Pkg().Name() + "." + obj.Name()
}

// splitFunc parts a directive's FUNC at its last dot.
func splitFunc(text string) (qualifier, name string) {
	dot := strings.LastIndexByte(text, '.')
	return text[:max(dot, 0)], text[dot+1:]
}

// pathOf returns the import path that qualifier stands for in f.
func (f *file) pathOf(qualifier string) string {
	for _, spec := range f.Imports {
		if f.importName(spec) == qualifier {
			return importPath(spec)
		}
	}
	return qualifier
}

// resolve finds the FUNC of d, which may be a method of the tool's receiver. It
// reports whether it could.
func (b *builder) resolve(d *directive.Directive, tool *toolFunc) (model.Func, *types.Signature, bool) {
	qualifier, name := splitFunc(d.Words[0])
	receiver := tool.receiver
	if receiver != nil && b.files[d.Pos.Filename].unit == b.root {
		namesReceiver := qualifier == tool.signature.Recv().Name() || qualifier == receiver.Obj().Name()
		obj, _, _ := types.LookupFieldOrMethod(receiver, true, b.root.types, name)
		if fn, ok := obj.(*types.Func); ok && (qualifier == "" || namesReceiver) {
			if qualifier == "" && b.root.types.Scope().Lookup(name) != nil {
				b.diags.Add(d.Pos, "%s: %s is both a function and a method of %s; "+
					"write %[3]s.%[2]s for the method, or rename one", d, name, receiver.Obj().Name())
				return model.Func{}, nil, false
			}
			return b.methodOf(receiver, fn), fn.Signature(), true
		}
	}

	obj, ok := b.findFunc(d, d.Words[0])
	if !ok {
		return model.Func{}, nil, false
	}
	signature := obj.Type().Underlying().(*types.Signature)
	if signature.TypeParams().Len() > 0 {
		b.diags.Add(d.Pos, "%s: %s is not a function without type parameters", d, d.Words[0])
		return model.Func{}, nil, false
	}
	return b.function(obj), signature, true
}

// findFunc returns the top-level function, or variable of a function type, that
// a word of d names. If generated code can call no such thing, it says why.
func (b *builder) findFunc(d *directive.Directive, word string) (types.Object, bool) {
	fail := func(format string, args ...any) (types.Object, bool) {
		b.diags.Add(d.Pos, "%s: %s", d, fmt.Sprintf(format, args...))
		return nil, false
	}
	qualifier, name := splitFunc(word)
	f := b.files[d.Pos.Filename]
	pkg := f.unit.types
	var obj types.Object
	switch u := b.units[f.pathOf(qualifier)]; {
	case qualifier == "":
		_, obj = pkg.Scope().Innermost(f.Package).LookupParent(name, 0)
	case u == nil || b.check(u) == nil:
		return fail("%s is neither an import of this file nor a package; "+
			"write the whole import path, as in example.com/app/auth.%s", qualifier, name)
	case u != b.root && b.importsRoot(u):
		return fail("%s imports this package, so generated code cannot import it; move %s elsewhere", u.ID, name)
	default:
		pkg, obj = u.types, u.types.Scope().Lookup(name)
	}

	if obj == nil {
		return fail("package %s has no function %s%s", pkg.Name(), name, suggestion(name, pkg.Scope().Names()))
	}
	_, isFunc := obj.Type().Underlying().(*types.Signature)
	_, isType := obj.(*types.TypeName)
	switch {
	case !isFunc || isType:
		return fail("%s is not a function", word)
	case !b.canName(obj):
		return fail("generated code in %s cannot call %s.%s; export it from a package that %[1]s may import",
			b.root.types.Name(), pkg.Name(), name)
	}
	return obj, true
}

func (b *builder) importsRoot(u *unit) bool {
	for pkg := range packages.Postorder([]*packages.Package{u.Package}) {
		if pkg.ID == b.root.ID {
			return true
		}
	}
	return false
}

// injection resolves the function that supplies field, and reports whether it fits.
func (b *builder) injection(field injectedField, tool *toolFunc) (model.Injection, bool) {
	fn, signature, ok := b.resolve(field.by, tool)
	if !ok {
		return model.Injection{}, false
	}
	injection := model.Injection{Key: field.key, Path: field.path, Func: fn, Secrecy: b.secrecy(field)}
	params, results := signature.Params(), signature.Results()
	ok = params.Len() == 1 && isContext(params.At(0).Type())
	switch {
	case results.Len() == 1:
	case results.Len() == 2 && types.Identical(results.At(1).Type(), errorType):
		injection.Failure = model.FailsWithError
	case results.Len() == 2 && types.Identical(results.At(1).Type(), types.Typ[types.Bool]):
		injection.Failure = model.FailsWithFalse
	default:
		ok = false
	}
	if ok && !types.AssignableTo(results.At(0).Type(), field.goType) {
		injection.Address = true
		ok = types.AssignableTo(results.At(0).Type(), pointee(field.goType))
	}
	if !ok {
		b.diags.Conflict(field.by.Pos, b.position(tool.name.Pos()),
			"//tool:inject: %s must take a context.Context and "+
				"return %s, (%[2]s, error) or (%[2]s, bool), but it is %s",
			field.by.Words[0], display(field.goType), display(signature))
	}
	return injection, ok
}

func (b *builder) addApproval(tool *model.Tool, fn *toolFunc) {
	d, destructive := tool.Notes.Get(directive.Approve), tool.Notes.Get(directive.Destructive)
	switch {
	case d == nil:
		return
	case d.Words == nil:
		tool.AlwaysApprove = true
		return
	case destructive != nil:
		b.diags.Conflict(d.Pos, destructive.Pos,
			"a destructive tool always needs approval, so %s would never decide; remove it, or use //tool:write",
			d.Words[0])
		return
	}
	approve, signature, ok := b.resolve(d, fn)
	if !ok {
		return
	}
	tool.ApproveIf = &approve

	params := slices.Collect(fn.signature.Params().Variables())
	want := predicateOn(params, fn.signature.Variadic())
	if types.Identical(signature, want) {
		return
	}
	// It may leave out the options, which the call does not pass.
	if last := len(params) - 1; last >= 0 && tool.Params[last].Omitted {
		want = predicateOn(params[:last], false)
	}
	if !types.Identical(signature, want) {
		b.diags.Add(d.Pos, "//tool:approve: %s must be %s, but it is %s", d.Words[0], display(want), display(signature))
	}
}

// predicateOn returns the type of a function that takes params and returns a bool.
func predicateOn(params []*types.Var, variadic bool) *types.Signature {
	result := types.NewParam(token.NoPos, nil, "", types.Typ[types.Bool])
	return types.NewSignatureType(nil, nil, nil, types.NewTuple(params...), types.NewTuple(result), variadic)
}

// suggestion ends a diagnostic with the name that was likely meant, if there is one.
func suggestion(written string, names []string) string {
	if meant := nearest.Name(written, names); meant != "" {
		return "; did you mean " + meant + "?"
	}
	return ""
}
