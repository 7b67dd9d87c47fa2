// Package analyzer runs toolgen's checks under go vet, golangci-lint and other
// drivers of [analysis]. It reports what "toolgen lint" and "toolgen check" do:
// mistakes in directives, the linter's findings, and generated files that are
// stale. Where a remedy is certain, it suggests it as a fix.
//
// The toolgen command holds it, so this needs nothing else:
//
//	go vet -vettool=$(go tool -n toolgen) ./...
package analyzer

import (
	"cmp"
	"go/ast"
	"go/token"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/toolgen/toolgen/gen"
	"github.com/toolgen/toolgen/gen/internal/model"
)

// Analyzer runs the default rules. Its flags are those of "toolgen lint": enable,
// disable, max-tokens and max-tools.
var Analyzer = New(gen.Config{})

// New returns an analyzer with the linter's options in c. It ignores c.Dir.
func New(c gen.Config) *analysis.Analyzer {
	a := &analysis.Analyzer{
		Name: "toolgen",
		Doc:  "check //tool: directives, lint the tools that they declare, and find stale output",
		URL:  "https://pkg.go.dev/github.com/toolgen/toolgen/gen/analyzer",
		Run:  func(pass *analysis.Pass) (any, error) { return nil, run(pass, c) },

		// Stale output often does not compile.
		RunDespiteErrors: true,
	}
	c.AddLintFlags(&a.Flags)
	return a
}

// The categories of the diagnostics that come from no lint rule.
const (
	sourceCategory = "source"
	staleCategory  = "stale-output"
)

// run has the generator read the package again. A pass holds no comments of
// other packages, where directives on a tool's types may be, and this way the
// analyzer cannot disagree with the command.
func run(pass *analysis.Pass, c gen.Config) error {
	anchor := findAnchor(pass)
	if anchor == nil {
		return nil
	}
	c.Dir = filepath.Dir(fileName(pass, anchor.Pos()))
	packages, err := gen.Load(c, ".")
	if err != nil {
		return err
	}
	pkg := packages[0]
	for _, d := range pkg.Diagnostics {
		pass.Report(convert(pass, d, anchor))
	}
	if pkg.HasErrors() {
		return nil
	}
	if problem := staleness(pkg); problem != "" {
		pass.Report(analysis.Diagnostic{
			Pos:      anchor.Pos(),
			End:      anchor.End(),
			Category: staleCategory,
			Message:  staleCategory + ": " + problem,
		})
	}
	return nil
}

// staleness says what is wrong with pkg's generated files, or returns "".
func staleness(pkg *gen.Package) string {
	files, err := pkg.Files()
	if err != nil {
		return err.Error()
	}
	var stale []string
	for _, f := range files {
		if f.Stale() {
			stale = append(stale, filepath.Base(f.Path))
		}
	}
	if stale == nil {
		return ""
	}
	return "the source no longer matches " + strings.Join(stale, " and ") +
		"; run go generate, or go tool toolgen in this directory"
}

// findAnchor returns where to report on the package as a whole, or nil if the
// package has nothing to do with toolgen. It avoids generated files, whose
// diagnostics golangci-lint hides.
func findAnchor(pass *analysis.Pass) ast.Node {
	var ownFiles []*ast.File
	concerned := false
	for _, f := range pass.Files {
		name := filepath.Base(fileName(pass, f.Package))
		concerned = concerned || name == model.GoFile || slices.ContainsFunc(f.Comments, mentionsTool)
		if name != model.GoFile && !strings.HasSuffix(name, "_test.go") {
			ownFiles = append(ownFiles, f)
		}
	}
	// An external test package has no own files. The package beside it covers it.
	if !concerned || ownFiles == nil {
		return nil
	}
	for _, f := range ownFiles {
		for _, group := range f.Comments {
			if i := slices.IndexFunc(group.List, runsToolgen); i >= 0 {
				return group.List[i]
			}
		}
	}
	handWritten := slices.IndexFunc(ownFiles, func(f *ast.File) bool { return !ast.IsGenerated(f) })
	return ownFiles[max(handWritten, 0)].Name
}

// mentionsTool reports whether group may hold a directive, or a near miss such as
// "// Tool : read" or "//toolgen:hide".
func mentionsTool(group *ast.CommentGroup) bool {
	return slices.ContainsFunc(group.List, func(c *ast.Comment) bool {
		_, rest, found := strings.Cut(strings.ToLower(c.Text), "tool")
		return found && strings.Contains(rest, ":")
	})
}

func runsToolgen(c *ast.Comment) bool {
	return strings.HasPrefix(c.Text, "//go:generate ") && strings.Contains(c.Text, "toolgen")
}

// convert returns d as the driver takes it. A driver can point only into the
// files of the pass, so a diagnostic in another package's type is put at the tool
// that uses the type, or else at anchor.
func convert(pass *analysis.Pass, d gen.Diagnostic, anchor ast.Node) analysis.Diagnostic {
	out := analysis.Diagnostic{Pos: locate(pass, d.Pos), Category: cmp.Or(d.Rule, sourceCategory), Message: d.Message}
	if d.Rule != "" { // go vet prints no category
		out.Message = d.Rule + ": " + d.Message
	}
	related := locate(pass, d.Related)
	if !out.Pos.IsValid() {
		out.Pos = cmp.Or(related, anchor.Pos())
		out.Message += " (at " + d.Pos.String() + ")"
		return out
	}
	out.End = locate(pass, d.End)
	if related.IsValid() {
		out.Related = []analysis.RelatedInformation{{Pos: related, Message: "see this declaration"}}
	}
	if edits := convertEdits(pass, d.Edits); edits != nil {
		out.SuggestedFixes = []analysis.SuggestedFix{{Message: "Apply the remedy", TextEdits: edits}}
	}
	return out
}

// convertEdits returns nil unless all of the edits are in the files of the pass.
func convertEdits(pass *analysis.Pass, edits []gen.Edit) []analysis.TextEdit {
	var out []analysis.TextEdit
	for _, e := range edits {
		edit := analysis.TextEdit{Pos: locate(pass, e.Pos), End: locate(pass, e.End), NewText: []byte(e.NewText)}
		if !edit.Pos.IsValid() || !edit.End.IsValid() {
			return nil
		}
		out = append(out, edit)
	}
	return out
}

// locate returns the place in the files of the pass that at names, if there is one.
func locate(pass *analysis.Pass, at token.Position) token.Pos {
	for _, f := range pass.Files {
		file := pass.Fset.File(f.FileStart)
		if at.IsValid() && file.Name() == at.Filename && at.Offset <= file.Size() {
			return file.Pos(at.Offset)
		}
	}
	return token.NoPos
}

// fileName returns the source file that holds pos. It follows //line directives,
// since cgo hands the pass a copy in the build cache.
func fileName(pass *analysis.Pass, pos token.Pos) string { return pass.Fset.Position(pos).Filename }
