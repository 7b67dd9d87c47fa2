package load

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"iter"
	"maps"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
)

// need marks u, and what its declarations refer to, for type checking. An import
// that only function bodies use, as a provider's SDK often is, is never loaded.
func (p *program) need(u *unit) {
	if u == nil || u.needed {
		return
	}
	u.needed = true
	if !u.fromSource() {
		return
	}
	p.parseAll([]*unit{u})
	for _, dep := range p.referredTo(u) {
		p.need(dep)
	}
}

// referredTo returns the packages that the declarations and the directives of u name.
func (p *program) referredTo(u *unit) (deps []*unit) {
	for _, path := range u.namedPaths {
		deps = append(deps, p.units[path])
	}
	for _, f := range u.files {
		qualifiers := map[string]bool{".": true}
		inspectDeclarations(f.File, func(node ast.Node) {
			if selector, ok := node.(*ast.SelectorExpr); ok {
				if name, ok := selector.X.(*ast.Ident); ok {
					qualifiers[name.Name] = true
				}
			}
		})
		for _, spec := range f.Imports {
			if pkg := u.Imports[importPath(spec)]; pkg != nil && qualifiers[f.importName(spec)] {
				deps = append(deps, p.units[pkg.ID])
			}
		}
	}
	return deps
}

// declarationDeps returns u and the user's packages that its declarations lead to. Unlike
// the needed units, they do not depend on what other roots were asked for.
func (p *program) declarationDeps(u *unit, seen map[*unit]bool) []*unit {
	if u == nil || seen[u] || !u.editable() {
		return nil
	}
	seen[u] = true
	found := []*unit{u}
	for _, dep := range p.referredTo(u) {
		found = append(found, p.declarationDeps(dep, seen)...)
	}
	return found
}

// inspectDeclarations visits every node of f outside the bodies of functions.
func inspectDeclarations(f *ast.File, visit func(ast.Node)) {
	ast.Inspect(f, func(node ast.Node) bool {
		if _, body := node.(*ast.BlockStmt); body || node == nil {
			return false
		}
		visit(node)
		return true
	})
}

// importCompiled loads the types of the needed packages that are not read from source.
func (p *program) importCompiled() error {
	var paths []string
	for _, path := range slices.Sorted(maps.Keys(p.units)) {
		if u := p.units[path]; u.needed && !u.fromSource() && u.Dir != "" {
			paths = append(paths, path)
		}
	}
	if paths == nil {
		return nil
	}
	p.status("waiting for the go command to compile " + p.summary(paths) + "; the build cache makes later runs quick")
	config := &packages.Config{Dir: p.dir, Fset: p.fset, Mode: packages.NeedName | packages.NeedTypes}
	loaded, err := packages.Load(config, paths...)
	p.status("")
	for _, pkg := range loaded {
		p.units[pkg.ID].types = pkg.Types
	}
	return err
}

// summary names the modules of the packages, or the first few of them.
func (p *program) summary(paths []string) string {
	const named = 3
	var modules []string
	for _, path := range paths {
		if m := p.units[path].Module; m != nil && !slices.Contains(modules, m.Path) {
			modules = append(modules, m.Path)
		}
	}
	switch {
	case modules == nil:
		return "the standard library"
	case len(modules) > named:
		return fmt.Sprintf("%s and %d more", strings.Join(modules[:named], ", "), len(modules)-named)
	}
	return strings.Join(modules, ", ")
}

// check returns the types of u, or nil if they are not to be had.
func (p *program) check(u *unit) *types.Package {
	if u.types != nil || u.defs != nil || !u.needed || len(u.files) == 0 {
		return u.types // still nil within an import cycle
	}
	u.defs = map[*ast.Ident]types.Object{}
	config := types.Config{
		IgnoreFuncBodies: true,
		FakeImportC:      true,
		Sizes:            types.SizesFor("gc", "amd64"), // the output is the same on every machine
		Error:            func(err error) { u.typeErrors = append(u.typeErrors, err.(types.Error)) },
		Importer:         importer(func(path string) (*types.Package, error) { return p.importInto(u, path) }),
	}
	var syntax []*ast.File
	for _, f := range u.files {
		syntax = append(syntax, f.File)
	}
	u.types, _ = config.Check(u.ID, p.fset, syntax, &types.Info{Defs: u.defs}) // the errors are in typeErrors
	return u.types
}

// importInto returns the types of a package that u imports. One that no declaration
// uses has not been loaded, and an empty package stands in for it.
func (p *program) importInto(u *unit, path string) (*types.Package, error) {
	pkg := u.Imports[path]
	if pkg == nil {
		return nil, errors.New("no such package")
	}
	if imported := p.check(p.units[pkg.ID]); imported != nil {
		return imported, nil
	}
	if p.units[pkg.ID].needed {
		return nil, errors.New(firstError(pkg))
	}
	unused := types.NewPackage(pkg.ID, cmp.Or(pkg.Name, "_"))
	unused.MarkComplete()
	return unused, nil
}

type importer func(path string) (*types.Package, error)

func (f importer) Import(path string) (*types.Package, error) { return f(path) }

// typeNames yields the types and aliases that pkg declares at its top level, sorted by name.
func typeNames(pkg *types.Package) iter.Seq[*types.TypeName] {
	return func(yield func(*types.TypeName) bool) {
		for _, name := range pkg.Scope().Names() {
			if obj, ok := pkg.Scope().Lookup(name).(*types.TypeName); ok && !yield(obj) {
				return
			}
		}
	}
}

// typeErrorAt returns what the type checker said of the line at pos.
func (b *builder) typeErrorAt(pos token.Pos) string {
	at := b.position(pos)
	f := b.files[at.Filename]
	if f == nil {
		return "its package does not compile"
	}
	imports := ""
	for _, err := range f.unit.typeErrors {
		switch errAt := b.position(err.Pos); {
		case errAt.Filename != at.Filename:
		case errAt.Line == at.Line:
			return err.Msg
		case imports == "" && strings.HasPrefix(err.Msg, "could not import"):
			imports = err.Msg
		}
	}
	return cmp.Or(imports, "run go build to see why")
}
