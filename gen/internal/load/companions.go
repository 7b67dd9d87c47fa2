package load

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"os"
	slashed "path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/toolgen/toolgen/gen/internal/diag"
	"github.com/toolgen/toolgen/gen/internal/directive"
	"github.com/toolgen/toolgen/runtime/wire"
)

// A value can reach a tool from a package that the tools do not depend on: through an
// interface that main wires up, or from an override. Its guards must hold all the same.
//
// A companion of a root is such a package: one of the same module that some program or
// test links with the root, in any build. It may import the root, so generated code
// cannot name its types, and the go command is not asked about it. Its guards come from
// the syntax alone.

// A moduleDir is a package of the user's module, as the text of its files shows it.
type moduleDir struct {
	files   []string // of every build, without tests
	imports []string
	guarded bool // a file may hold a guard

	parsed *companion // nil until it is asked for
}

// A companion is a moduleDir that has been parsed.
type companion struct {
	path  string // as reflection gives it
	files []*file
	index
	diags diag.List
}

// testSuffix ends the name of the program that a package's tests make.
const testSuffix = " [test]"

var mentionsGuard = regexp.MustCompile(`[Tt]ool\w* ?:+ ?(hide|secret|only|omit|field|convert)`)

// moduleDirs returns the packages of m and the programs of their tests, by import path.
func (p *program) moduleDirs(m *packages.Module) map[string]*moduleDir {
	if dirs, ok := p.modules[m.Path]; ok {
		return dirs
	}
	dirs := map[string]*moduleDir{}
	p.modules[m.Path] = dirs
	// What cannot be read cannot be compiled into a program either.
	_ = filepath.WalkDir(m.Dir+string(filepath.Separator), func(name string, entry fs.DirEntry, err error) error {
		relative, _ := filepath.Rel(m.Dir, name) // the walk starts there
		switch {
		case err != nil, relative == ".":
		case entry.IsDir() && !holdsPackages(name):
			return fs.SkipDir
		case !entry.IsDir() && isGoSource(name):
			addFile(dirs, slashed.Join(m.Path, filepath.ToSlash(filepath.Dir(relative))), name)
		}
		return nil
	})
	return dirs
}

// holdsPackages reports whether the pattern ./... looks into dir.
func holdsPackages(dir string) bool {
	base := filepath.Base(dir)
	if isIgnoredName(base) || base == "testdata" || base == "vendor" {
		return false
	}
	_, err := os.Stat(filepath.Join(dir, "go.mod"))
	return err != nil
}

func isGoSource(name string) bool {
	return filepath.Ext(name) == ".go" && !isIgnoredName(filepath.Base(name)) && !isOutput(name)
}

// isIgnoredName reports whether the go command passes over a file or a directory.
func isIgnoredName(base string) bool { return strings.ContainsAny(base[:1], "._") }

// addFile adds the file with the given name to the package that it belongs to.
func addFile(dirs map[string]*moduleDir, pkgPath, name string) {
	source, err := os.ReadFile(name)
	if err != nil {
		return
	}
	head, _ := parser.ParseFile(token.NewFileSet(), name, source, parser.ImportsOnly) // as much as parses

	key, isTest := pkgPath, strings.HasSuffix(name, "_test.go")
	if isTest {
		key += testSuffix
	}
	if dirs[key] == nil {
		dirs[key] = &moduleDir{}
	}
	dir := dirs[key]
	for _, spec := range head.Imports {
		dir.imports = append(dir.imports, importPath(spec))
	}
	if isTest {
		dir.imports = append(dir.imports, pkgPath)
		return
	}
	dir.files = append(dir.files, name)
	text := string(source)
	dir.guarded = dir.guarded || (directive.MayHoldNearMiss(text) && mentionsGuard.MatchString(text))
}

// companionsWithoutTools leaves out each companion that has tools of its own, since its
// generated file registers its guards.
func (b *builder) companionsWithoutTools(ofInterest func(*moduleDir) bool) []*companion {
	return slices.DeleteFunc(b.companions(ofInterest), (*companion).generates)
}

// companions returns those of the root that are of interest, by import path.
func (b *builder) companions(ofInterest func(*moduleDir) bool) (found []*companion) {
	if b.root.Module == nil || !b.root.Module.Main {
		return nil
	}
	dirs := b.moduleDirs(b.root.Module)
	imports, importers := map[string][]string{}, map[string][]string{}
	for pkgPath, dir := range dirs {
		imports[pkgPath] = dir.imports
		for _, imported := range dir.imports {
			importers[imported] = append(importers[imported], pkgPath)
		}
	}

	for _, pkgPath := range reachable(imports, reachable(importers, []string{b.root.ID})) {
		dir := dirs[pkgPath]
		isDependency := slices.Contains(b.deps, b.units[pkgPath])
		if dir == nil || isDependency || !ofInterest(dir) {
			continue
		}
		if dir.parsed == nil {
			dir.parsed = b.parseCompanion(pkgPath, dir)
		}
		found = append(found, dir.parsed)
	}
	return found
}

// reachable returns the nodes that the edges lead to from start, and those, sorted.
func reachable(edges map[string][]string, start []string) []string {
	seen := map[string]bool{}
	for queue := start; len(queue) > 0; queue = queue[1:] {
		if node := queue[0]; !seen[node] {
			seen[node] = true
			queue = append(queue, edges[node]...)
		}
	}
	return slices.Sorted(maps.Keys(seen))
}

func (b *builder) parseCompanion(pkgPath string, dir *moduleDir) *companion {
	u := &unit{Package: &packages.Package{ID: pkgPath, Module: b.root.Module}}
	c := &companion{path: pkgPath, files: slices.DeleteFunc(b.parseAside(u, dir.files), (*file).isScript)}
	c.index = newIndex(b.fset, c.files, &c.diags)
	if len(c.files) > 0 && c.files[0].Name.Name == "main" {
		c.path = "main"
	}
	return c
}

// guards returns what the directives of c hold back.
func (c *companion) guards() (guards []wire.Guard) {
	for _, s := range c.structs {
		guards = append(guards, s.guard(qualify(c.path, s.name)))
	}
	for _, f := range c.files {
		inspectDeclarations(f.File, func(node ast.Node) {
			if spec, ok := node.(*ast.TypeSpec); ok && spec.Name.Name != "_" && !spec.Assign.IsValid() {
				guards = append(guards, c.typeGuard(spec))
			}
		})
	}
	return guards
}

// typeGuard returns what the directives above spec hold back. Without its types, a
// path into anything but a struct that spec spells out can only withhold the value.
func (c *companion) typeGuard(spec *ast.TypeSpec) wire.Guard {
	n, name := c.notes[spec.Name.Pos()], qualify(c.path, spec.Name.Name)
	g := wire.Guard{Type: name}
	i := slices.IndexFunc(c.structs, func(s structDecl) bool { return s.pos == spec.Type.Pos() })
	if i >= 0 {
		g = c.structs[i].guard(name)
		c.structs[i].addPathsTo(&g, n.Set)
	}
	within := leaves(n.Set)
	g.AllSecret = n.Has(directive.Secret) || (i < 0 && within.Has(directive.Secret))
	g.Converted = n.Has(directive.Convert) || (i < 0 && within.Has(resultGuards...))
	return g
}

// addPathsTo adds to g the fields of s that the paths among its directives start with.
func (s structDecl) addPathsTo(g *wire.Guard, directives directive.Set) {
	var kept []string
	for _, p := range pathsIn(directives) {
		if p.by.Name == directive.Only {
			kept = append(kept, p.rest)
			continue
		}
		first, _, _ := strings.Cut(p.rest, ".")
		field := fieldDecl{name: first} // as it is if an embedded struct promotes it
		if i := slices.IndexFunc(s.fields, func(f fieldDecl) bool { return f.name == first }); i >= 0 {
			field = s.fields[i]
		}
		field.addTo(g, directive.Set{p.by})
	}
	for _, field := range s.fields {
		if kept != nil && !slices.Contains(kept, field.name) {
			field.addTo(g, directives.Only(directive.Only))
		}
	}
}
