// Package load builds the model from Go source. It is the only stage that sees
// go/types.
//
// # Steps
//
// A program may have thousands of packages, so each step is taken for as few as
// possible. A package is called a unit here, and one that was asked for a root.
//
//  1. List (graph.go). The go command names the roots and all that they import.
//  2. Parse and index (parse.go, index.go). The comments of a unit are sorted by
//     what they stand on. This is done for the roots, and for each other unit whose
//     text may hold a directive, which is called annotated.
//  3. Find the types (typecheck.go), of the units that declarations refer to. Those of
//     the user's own and of annotated units are checked from source, without function
//     bodies. The rest come from the compiler's export data.
//  4. Build (build.go), once for each root. tool.go, params.go and results.go make
//     each tool, and convert.go its types. guards.go and dynamic.go list what the
//     runtime needs for the values whose types it meets only at run time, and
//     companions.go adds the guards of the packages that are linked with the root.
//
// # Invariants
//
//   - The user's packages are never compiled, and the old output is never read. That
//     may be missing, stale or in merge conflict while the rest of the package refers
//     to it. So a type error counts only where a tool needs the type.
//   - A unit that imports one which is read from source is read from source too, so
//     that each type has one identity.
//   - The model depends on the source alone: not on the system, the build tags, the
//     names of files or the order of declarations. See platform.go.
//   - No directive is dropped in silence. It has its effect, or it is reported.
//   - A mistake in the source is a diagnostic, and the work goes on, so that one run
//     reports them all. A model that comes with errors is not fit to be printed.
package load

import (
	"go/token"

	"github.com/toolgen/toolgen/gen/internal/diag"
	"github.com/toolgen/toolgen/gen/internal/directive"
	"github.com/toolgen/toolgen/gen/internal/model"
)

// A Result is the model of one package, and the mistakes met on the way.
type Result struct {
	Package *model.Package
	Diags   diag.List
	Nolints directive.Set // every //tool:nolint in the user's packages, for the linter to check its rule
}

// Packages loads the packages that the patterns name, as the go command would
// read them in dir. The results are sorted by import path. An error means that
// the patterns or the module are at fault, not the source.
//
// Before each wait for the go command, which may be long, status is told what it is
// for. It is told "" when the last has ended.
func Packages(dir string, patterns []string, status func(string)) ([]Result, error) {
	p := &program{
		dir:     dir,
		status:  status,
		fset:    token.NewFileSet(),
		units:   map[string]*unit{},
		files:   map[string]*file{},
		modules: map[string]map[string]*moduleDir{},
		prose:   map[string]map[declaredAt]string{},
	}
	defer status("")
	roots, err := p.listRoots(patterns)
	if err != nil {
		return nil, err
	}
	p.parseAll(roots)

	deps := map[*unit][]*unit{}
	for _, root := range roots {
		if !root.generates() {
			continue
		}
		if deps[root], err = p.sourceDeps(root); err != nil {
			return nil, err
		}
		for _, u := range deps[root] {
			if u.hasDirectives {
				p.need(u)
			}
		}
	}
	if err := p.importCompiled(); err != nil {
		return nil, err
	}

	results := make([]Result, len(roots))
	for i, root := range roots {
		results[i] = p.build(root, deps[root])
	}
	return results, nil
}
