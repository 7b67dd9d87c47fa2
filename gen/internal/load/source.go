package load

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/packages"

	"github.com/toolgen/toolgen/gen/internal/model"
)

// standIns are all that a file given to [Source] may import. The loader knows
// these types by name, so it needs no more of them.
var standIns = map[string]string{
	"context":         "package context; type Context interface{ Err() error }",
	"time":            "package time; type Time struct{ wall uint64 }",
	model.RuntimePath: "package runtime; type Nullable[T any] struct{ Value T; Set, Null bool }",
}

// Source makes the model of a package of one file that is not on disk, and
// needs no module. It fails if the file does not parse or compile.
func Source(filename string, source []byte) (Result, error) {
	p := &program{fset: token.NewFileSet(), units: map[string]*unit{}, files: map[string]*file{}}
	syntax, err := parser.ParseFile(p.fset, filename, source, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		return Result{}, err
	}
	root := p.addUnlisted("toolgen.invalid/"+syntax.Name.Name, syntax.Name.Name, true)
	for path, text := range standIns {
		standIn, err := parser.ParseFile(p.fset, path, text, 0)
		if err != nil {
			return Result{}, err
		}
		u := p.addUnlisted(path, standIn.Name.Name, false)
		if u.types, err = new(types.Config).Check(path, p.fset, []*ast.File{standIn}, nil); err != nil {
			return Result{}, err
		}
		root.Imports[path] = u.Package
	}

	root.files = []*file{newFile(syntax, root, filename)}
	root.index = newIndex(p.fset, root.files, &root.diags)
	p.files[filename] = root.files[0]
	p.check(root)
	if root.typeErrors != nil {
		return Result{}, root.typeErrors[0]
	}
	return p.build(root, []*unit{root}), nil
}

// addUnlisted adds a package that the go command has not listed.
func (p *program) addUnlisted(path, name string, root bool) *unit {
	isRoot := func() bool { return root }
	p.units[path] = &unit{
		Package:    &packages.Package{ID: path, PkgPath: path, Name: name, Imports: map[string]*packages.Package{}},
		root:       root,
		annotated:  isRoot,
		fromSource: isRoot,
		needed:     true,
	}
	return p.units[path]
}
