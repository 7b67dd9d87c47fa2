package load

import (
	"go/ast"
	"go/build"
	"go/build/constraint"
	"go/types"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/gen/internal/diag"
	"github.com/toolgen/toolgen/gen/internal/directive"
)

// The generated files must be the same on every system. So this file reads the
// user's files that the current build leaves out, too, and reports whatever would
// shape the output from a file that only some builds have. The guards on fields are
// the exception: they come from the syntax alone, so those of every build are kept.

const sameEverywhere = "the generated files must be the same in every build; move it to a file that is always built"

// hasConstraint reports whether f has a //go:build line, or a name such as disk_linux.go.
func (f *file) hasConstraint() bool {
	if f.buildLine() != "" {
		return true
	}
	nowhere := build.Context{OpenFile: func(string) (io.ReadCloser, error) {
		return io.NopCloser(strings.NewReader("package p")), nil
	}}
	match, _ := nowhere.MatchFile("", filepath.Base(f.name)) // OpenFile cannot fail
	return !match
}

// buildLine returns f's //go:build line, or "".
func (f *file) buildLine() string {
	for _, group := range f.Comments {
		for _, comment := range group.List {
			if comment.Pos() < f.Package && constraint.IsGoBuild(comment.Text) {
				return comment.Text
			}
		}
	}
	return ""
}

// isScript reports whether f is a program of its own, which no build of its package has.
func (f *file) isScript() bool { return f.buildLine() == "//go:build ignore" }

// otherBuilds are the files of a package that only other builds have.
type otherBuilds struct {
	files []*file
	index
}

// otherBuilds returns the files of u that this build leaves out.
func (p *program) otherBuilds(u *unit) *otherBuilds {
	if u.others == nil {
		files := slices.DeleteFunc(p.parseAside(u, u.IgnoredFiles), (*file).isScript)
		var ignored diag.List // other mistakes there are for the builds that use the file
		u.others = &otherBuilds{files, newIndex(p.fset, files, &ignored)}
	}
	return u.others
}

// testFiles returns the test files of u.
func (p *program) testFiles(u *unit) []*file {
	entries, _ := os.ReadDir(u.Dir) // go list has just read it
	var names []string
	for _, entry := range entries {
		name := filepath.Join(u.Dir, entry.Name())
		isTest := strings.HasSuffix(name, "_test.go") && !isIgnoredName(entry.Name())
		// Without tools, the names that they declare are of no interest.
		if isTest && (u.generates() || holds(name, directive.MayHold)) {
			names = append(names, name)
		}
	}
	return p.parseAside(u, names)
}

// parseAside parses files of u that are no part of this build.
func (p *program) parseAside(u *unit, names []string) (files []*file) {
	var ignored diag.List
	for _, name := range names {
		if filepath.Ext(name) != ".go" || isOutput(name) {
			continue
		}
		if syntax := p.parseFile(name, &ignored); syntax != nil {
			files = append(files, newFile(syntax, u, name))
		}
	}
	return files
}

// checkNoTools reports each tool in files, which this build of the root leaves out.
func (b *builder) checkNoTools(files []*file) {
	var ignored diag.List
	for _, tool := range newIndex(b.fset, files, &ignored).tools {
		b.diags.Add(tool.note.Get(effects...).Pos, "%s is a tool in a test file or a build-constrained file, but %s",
			tool.goName(), sameEverywhere)
	}
}

// checkPackageWide reports the directives of u that shape the output even where no
// tool uses their declaration, if only some builds have them.
func (b *builder) checkPackageWide(u *unit) {
	constrained := slices.DeleteFunc(slices.Clone(u.packageWide), func(d *directive.Directive) bool {
		return !b.files[d.Pos.Filename].constrained()
	})
	for _, d := range append(constrained, b.otherBuilds(u).packageWide...) {
		b.diags.Add(d.Pos, "%s is in a build-constrained file, but %s", d, sameEverywhere)
	}
}

// inSomeBuildsOnly reports whether obj is declared in a constrained file that the user can edit.
func (b *builder) inSomeBuildsOnly(obj types.Object) bool {
	f := b.files[b.position(obj.Pos()).Filename]
	return f != nil && f.unit.editable() && f.constrained()
}

// checkAlwaysBuilt reports obj, which shapes a schema, if only some builds have it,
// or have a method that changes how it crosses the wire.
func (b *builder) checkAlwaysBuilt(obj types.Object) {
	if b.inSomeBuildsOnly(obj) && b.inModule(obj) {
		b.diags.Add(b.position(obj.Pos()), "%s is declared in a build-constrained file, but %s",
			obj.Name(), sameEverywhere)
		return
	}
	u := b.unitOf(obj)
	if _, isType := obj.(*types.TypeName); !isType || u == nil || !u.editable() {
		return
	}
	isUnion := u.notes[obj.Pos()].Has(directive.Union)
	for _, decl := range b.constrainedMethods(u) {
		receiver, name := baseName(decl.Recv.List[0].Type), decl.Name.Name
		ofType := receiver != nil && receiver.Name == obj.Name() && signatures[name] != ""
		marker, _, _ := types.LookupFieldOrMethod(obj.Type(), false, obj.Pkg(), name)
		if ofType || (isUnion && marker != nil) {
			b.diags.Add(b.position(decl.Name.Pos()),
				"the method %s, which bears on %s, is in a build-constrained file, but %s",
				name, obj.Name(), sameEverywhere)
		}
	}
}

// constrainedMethods returns the methods of u that only some builds have.
func (p *program) constrainedMethods(u *unit) []*ast.FuncDecl {
	if u.someBuildsMethods == nil {
		u.someBuildsMethods = []*ast.FuncDecl{}
		for _, f := range slices.Concat(u.files, p.otherBuilds(u).files) {
			if !f.constrained() {
				continue
			}
			for _, decl := range f.Decls {
				if fn, ok := decl.(*ast.FuncDecl); ok && fn.Recv.NumFields() == 1 {
					u.someBuildsMethods = append(u.someBuildsMethods, fn)
				}
			}
		}
	}
	return u.someBuildsMethods
}
