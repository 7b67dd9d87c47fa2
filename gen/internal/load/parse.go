package load

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/toolgen/toolgen/gen/internal/diag"
)

// parseAll parses and indexes the units that have not been.
func (p *program) parseAll(units []*unit) {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, u := range units {
		if u.files != nil {
			continue
		}
		u.files = []*file{}
		group.Go(func() error {
			for _, name := range u.sources() {
				if syntax := p.parseFile(name, &u.diags); syntax != nil {
					u.files = append(u.files, newFile(syntax, u, name))
				}
			}
			u.index = newIndex(p.fset, u.files, &u.diags)
			return nil
		})
	}
	_ = group.Wait() // the errors are in each unit's diags
	for _, u := range units {
		for _, f := range u.files {
			p.files[f.name] = f
		}
	}
}

// parseFile returns as much of a file as can be parsed, or nil.
func (p *program) parseFile(name string, diags *diag.List) *ast.File {
	syntax, err := parser.ParseFile(p.fset, name, nil, parser.ParseComments|parser.SkipObjectResolution)
	if list, ok := errors.AsType[scanner.ErrorList](err); ok {
		for _, e := range list {
			diags.Add(e.Pos, "%s", e.Msg)
		}
	} else if err != nil {
		diags.Add(token.Position{Filename: name, Line: 1, Column: 1}, "%v", err)
	}
	if syntax == nil || syntax.Name.Name == "" {
		return nil
	}
	return syntax
}

func (p *program) position(pos token.Pos) token.Position { return p.fset.PositionFor(pos, false) }

func newFile(syntax *ast.File, u *unit, name string) *file {
	f := &file{File: syntax, unit: u, name: name, generated: ast.IsGenerated(syntax)}
	f.constrained = sync.OnceValue(f.hasConstraint)
	return f
}
