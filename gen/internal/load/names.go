package load

import (
	"go/ast"
	"go/token"
	"slices"

	"github.com/toolgen/toolgen/gen/internal/directive"
	"github.com/toolgen/toolgen/gen/internal/model"
)

// predeclared are the names of the language that generated code relies on.
var predeclared = []string{"bool", "error", "false", "len", "nil", "string", "true"}

// registryName returns the name of the function that is generated for u.
func (u *unit) registryName() string {
	if d := u.clause.Get(directive.Registry); d != nil {
		return d.Text
	}
	return "Tools"
}

// declareNames records the names in the root's files, which generated code must avoid.
// Most generated names give way. Those that the user's code refers to cannot.
func (b *builder) declareNames(pkg *model.Package, files []*file) {
	fixed := map[string]string{} // what to say if one of them is taken
	if len(b.root.tools) > 0 {
		fixed[pkg.Registry] = "the generated function; " +
			"rename one, as with //tool:registry NewTools above the package clause"
	}
	for _, spec := range b.root.outputs {
		fixed[outputName(spec)] = "the variable that //tool:output generates; rename one"
	}
	take := func(names model.Names, name string, pos token.Pos) {
		names[name] = true
		if generated, clashes := fixed[name]; clashes {
			b.diags.Add(b.position(pos), "%s is also the name of %s", name, generated)
		}
	}

	pkg.Declared, pkg.Imported = model.Names{}, model.Names{}
	for _, f := range files {
		if f.Name.Name != pkg.Name {
			continue
		}
		for _, spec := range f.Imports {
			for _, name := range b.importedNames(f, spec) {
				take(pkg.Imported, name, spec.Pos())
			}
		}
		for _, name := range f.topLevel() {
			take(pkg.Declared, name.Name, name.Pos())
			if slices.Contains(predeclared, name.Name) {
				b.diags.Add(b.position(name.Pos()),
					"%s hides Go's own %[1]s, which generated code needs; rename it", name.Name)
			}
		}
	}
}

// importedNames returns the names that an import puts in the scope of f.
func (b *builder) importedNames(f *file, spec *ast.ImportSpec) []string {
	listed := f.unit.Imports[importPath(spec)]
	if listed == nil || f.importName(spec) != "." {
		return []string{f.importName(spec)}
	}
	u := b.units[listed.ID]
	var names []string
	if u.types != nil {
		names = u.types.Scope().Names()
	}
	// Its output is never read, so these are the names that it may declare there.
	if len(u.tools) > 0 {
		names = append(names, u.registryName())
	}
	for _, tool := range u.tools {
		names = append(names, "Tool"+tool.label())
	}
	for _, spec := range u.outputs {
		names = append(names, outputName(spec))
	}
	return slices.DeleteFunc(names, func(name string) bool { return !token.IsExported(name) })
}

// topLevel returns the names that f declares in the package's scope.
func (f *file) topLevel() (names []*ast.Ident) {
	for _, decl := range f.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			if decl.Recv == nil {
				names = append(names, decl.Name)
			}
		case *ast.GenDecl:
			for _, spec := range decl.Specs {
				switch spec := spec.(type) {
				case *ast.TypeSpec:
					names = append(names, spec.Name)
				case *ast.ValueSpec:
					names = append(names, spec.Names...)
				}
			}
		}
	}
	return names
}
