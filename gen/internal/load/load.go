// Package load builds the model from Go source. It is the only stage that sees
// go/types.
//
// It never compiles the user's packages, and never reads the old output: that
// may be missing, stale or in merge conflict while the rest of the package
// refers to it. Type errors therefore count only where a tool needs the type.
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
func Packages(dir string, patterns []string) ([]Result, error) {
	p := &program{dir: dir, fset: token.NewFileSet(), units: map[string]*unit{}, files: map[string]*file{}, prose: map[string]map[declaredAt]string{}}
	roots, err := p.listRoots(patterns)
	if err != nil {
		return nil, err
	}
	p.parseAll(roots)

	annotated := map[*unit][]*unit{}
	for _, root := range roots {
		if len(root.tools) == 0 {
			continue
		}
		if annotated[root], err = p.annotatedDeps(root); err != nil {
			return nil, err
		}
		for _, u := range annotated[root] {
			p.need(u)
		}
	}
	if err := p.importCompiled(); err != nil {
		return nil, err
	}

	results := make([]Result, len(roots))
	for i, root := range roots {
		results[i] = p.build(root, annotated[root])
	}
	return results, nil
}
