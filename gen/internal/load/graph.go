package load

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/tools/go/packages"

	"github.com/toolgen/toolgen/gen/internal/diag"
	"github.com/toolgen/toolgen/gen/internal/directive"
	"github.com/toolgen/toolgen/gen/internal/model"
)

// A program is the packages that were asked for, and all that they import.
type program struct {
	dir    string
	status func(string) // see Packages
	fset   *token.FileSet
	units  map[string]*unit // by import path
	files  map[string]*file // the parsed ones, by name

	prose map[string]map[declaredAt]string // the comments of compiled packages, by file

	modules map[string]map[string]*moduleDir // see moduleDirs
}

// A unit is one package. Most are only listed; each later step is taken for as
// few as possible.
type unit struct {
	*packages.Package
	root bool

	annotated  func() bool // it may hold a directive
	fromSource func() bool // else its types come from the compiler's export data

	// These are set once it is parsed.
	files []*file // those of this build; nil until then
	index
	diags diag.List

	// These are found when they are first asked for; see platform.go.
	others            *otherBuilds
	someBuildsMethods []*ast.FuncDecl

	needed     bool // a tool may depend on its types
	types      *types.Package
	defs       map[*ast.Ident]types.Object
	typeErrors []types.Error
}

// A file is one parsed Go file.
type file struct {
	*ast.File
	unit *unit
	name string

	generated   bool        // another tool has written it
	constrained func() bool // some builds leave it out
}

// list adds the packages that the patterns name, and their dependencies.
func (p *program) list(patterns []string) ([]*packages.Package, error) {
	const mode = packages.NeedName | packages.NeedFiles | packages.NeedImports | packages.NeedDeps | packages.NeedModule
	p.status("waiting for the go command to list the packages, and to download any modules that are missing")
	listed, err := packages.Load(&packages.Config{Dir: p.dir, Mode: mode}, patterns...)
	for pkg := range packages.Postorder(listed) {
		if p.units[pkg.ID] == nil {
			u := &unit{Package: pkg}
			u.annotated = sync.OnceValue(u.mayHoldDirective)
			u.fromSource = sync.OnceValue(func() bool { return p.needsSource(u) })
			p.units[pkg.ID] = u
		}
	}
	return listed, err
}

// needsSource reports whether export data will not do for u. That has no comments and
// no unexported constants, and cannot be mixed with the source of a package that u imports.
func (p *program) needsSource(u *unit) bool {
	if u.standard() {
		return false
	}
	return u.editable() || u.annotated() ||
		slices.ContainsFunc(p.imports(u), func(dep *unit) bool { return dep.fromSource() })
}

func (p *program) listRoots(patterns []string) ([]*unit, error) {
	listed, err := p.list(patterns)
	if err != nil {
		return nil, err
	}
	var roots []*unit
	for _, pkg := range listed {
		isBroken := len(pkg.Errors) > 0 && len(pkg.GoFiles)+len(pkg.IgnoredFiles) == 0
		switch {
		case pkg.ID == "command-line-arguments":
			return nil, errors.New("toolgen takes packages, not Go files; name the directory")
		case pkg.Dir == "" || isBroken:
			return nil, fmt.Errorf("cannot load %s: %s", pkg.ID, firstError(pkg))
		}
		p.units[pkg.ID].root = true
		roots = append(roots, p.units[pkg.ID])
	}
	if roots == nil {
		return nil, fmt.Errorf("%s matches no packages", strings.Join(patterns, " "))
	}
	slices.SortFunc(roots, byPath)
	return roots, nil
}

func byPath(a, b *unit) int { return cmp.Compare(a.ID, b.ID) }

func firstError(pkg *packages.Package) string {
	if len(pkg.Errors) == 0 {
		return "no such package"
	}
	return pkg.Errors[0].Msg
}

func (u *unit) standard() bool { return u.Module == nil && !u.root }

// editable reports whether the user can change u's source.
func (u *unit) editable() bool { return u.root || (u.Module != nil && u.Module.Main) }

// sources returns u's Go files, without toolgen's own.
func (u *unit) sources() []string {
	return slices.DeleteFunc(slices.Clone(u.GoFiles), isOutput)
}

func isOutput(name string) bool { return filepath.Base(name) == model.GoFile }

// mayHoldDirective reports whether u may have a directive in any build, without parsing it.
func (u *unit) mayHoldDirective() bool {
	if u.standard() {
		return false
	}
	test := directive.MayHold
	if u.editable() {
		test = directive.MayHoldNearMiss
	}
	return slices.ContainsFunc(slices.Concat(u.sources(), u.IgnoredFiles), func(name string) bool {
		return filepath.Ext(name) == ".go" && holds(name, test)
	})
}

// holds reports whether test is true of the text of a file, or the file cannot be read.
func holds(name string, test func(source string) bool) bool {
	source, err := os.ReadFile(name)
	return err != nil || test(string(source)) // the parser reports the error
}

// imports returns what u imports. Once u is parsed, that leaves out what only
// the old output imports.
func (p *program) imports(u *unit) []*unit {
	var deps []*unit
	for path, pkg := range u.Imports {
		if u.files == nil || slices.ContainsFunc(u.files, func(f *file) bool { return f.imports(path) }) {
			deps = append(deps, p.units[pkg.ID])
		}
	}
	return deps
}

func (f *file) imports(path string) bool {
	return slices.ContainsFunc(f.Imports, func(spec *ast.ImportSpec) bool { return importPath(spec) == path })
}

func importPath(spec *ast.ImportSpec) string {
	path, _ := strconv.Unquote(spec.Path.Value) // the parser has checked it
	return path
}

// importName returns the name under which f sees an import.
func (f *file) importName(spec *ast.ImportSpec) string {
	if spec.Name != nil {
		return spec.Name.Name
	}
	if pkg := f.unit.Imports[importPath(spec)]; pkg != nil && pkg.Name != "" {
		return pkg.Name
	}
	return filepath.Base(importPath(spec))
}

// sourceDeps returns root and each package that it depends on which is read from
// source. It parses the annotated ones, and lists the packages that only a directive names.
func (p *program) sourceDeps(root *unit) ([]*unit, error) {
	seen := map[*unit]bool{}
	for queue := []*unit{root}; len(queue) > 0; queue = queue[1:] {
		u := queue[0]
		if u == nil || seen[u] || !u.fromSource() {
			continue
		}
		seen[u] = true
		if u.annotated() {
			p.parseAll([]*unit{u})
		}
		queue = append(queue, p.imports(u)...)
		for _, path := range u.namedPaths {
			if p.units[path] == nil {
				if _, err := p.list([]string{"pattern=" + path}); err != nil {
					return nil, err
				}
			}
			queue = append(queue, p.units[path])
		}
	}
	return slices.SortedFunc(maps.Keys(seen), byPath), nil
}
