package load

import (
	"errors"
	"go/ast"
	"go/build"
	"go/build/constraint"
	"go/parser"
	"go/scanner"
	"go/token"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/toolgen/toolgen/gen/internal/diag"
	"github.com/toolgen/toolgen/gen/internal/directive"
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
	f := &file{File: syntax, unit: u, name: name}
	f.constrained = sync.OnceValue(f.hasConstraint)
	return f
}

// hasConstraint reports whether f has a //go:build line, or a name such as disk_linux.go.
func (f *file) hasConstraint() bool {
	for _, group := range f.Comments {
		if group.Pos() < f.Package && slices.ContainsFunc(group.List, func(c *ast.Comment) bool { return constraint.IsGoBuild(c.Text) }) {
			return true
		}
	}
	nowhere := build.Context{OpenFile: func(string) (io.ReadCloser, error) {
		return io.NopCloser(strings.NewReader("package p")), nil
	}}
	match, _ := nowhere.MatchFile("", filepath.Base(f.name))
	return !match
}

const sameEverywhere = "the generated files must be the same in every build; move it to a file that is always built"

// otherFiles reads the files of u that this build leaves out. It reports any
// tool in them, and returns them for the names that they declare.
func (p *program) otherFiles(u *unit, diags *diag.List) []*file {
	entries, _ := os.ReadDir(u.Dir) // go list has just read it
	var others []*file
	for _, entry := range entries {
		name := filepath.Join(u.Dir, entry.Name())
		other := strings.HasSuffix(name, "_test.go") && !strings.ContainsAny(entry.Name()[:1], "._") || slices.Contains(u.IgnoredFiles, name)
		if !other || filepath.Ext(name) != ".go" || isOutput(name) || len(u.tools) == 0 && !mayHoldDirective(name) {
			continue
		}
		var ignored diag.List // other mistakes there are for the builds that use the file
		syntax := p.parseFile(name, &ignored)
		if syntax == nil {
			continue
		}
		f := newFile(syntax, u, name)
		others = append(others, f)
		for _, tool := range newIndex(p.fset, []*file{f}, &ignored).tools {
			diags.Add(tool.note.Get(effects...).Pos, "%s is a tool in a test file or a build-constrained file, but %s", tool.name.Name, sameEverywhere)
		}
	}
	return others
}

var effects = []directive.Name{directive.Read, directive.Write, directive.Destructive}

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
