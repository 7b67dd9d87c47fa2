// Package describe gives each tool of the model its schemas, and reports the
// types and directives that cannot make one.
package describe

import (
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/toolgen/toolgen/gen/internal/diag"
	"github.com/toolgen/toolgen/gen/internal/directive"
	"github.com/toolgen/toolgen/gen/internal/lint"
	"github.com/toolgen/toolgen/gen/internal/model"
)

// Package fills in the Input, Output and Examples of each tool, and returns the
// tools as the linter takes them.
func Package(pkg *model.Package) ([]lint.Tool, diag.List) {
	var diags diag.List
	lintTools := make([]lint.Tool, len(pkg.Tools))
	for i, tool := range pkg.Tools {
		in := newBuilder(tool, false, &diags)
		tool.Input = in.root(tool.Args.Value)
		for _, d := range tool.Notes.Only(directive.Example) {
			if example, ok := in.sample(d, tool.Input); ok && in.fits(d, example, tool.Input) {
				tool.Examples = append(tool.Examples, example)
			}
		}
		var out *builder
		if tool.ReturnsJSON() {
			out = newBuilder(tool, true, &diags)
			tool.Output = out.root(tool.Result.Value)
			tool.WholeOutput = out.whole
		}
		lintTools[i] = lintTool(in, out)
	}
	for _, output := range pkg.Outputs {
		output.Input = newBuilder(output, false, &diags).root(output.Args.Value)
	}
	if diags.HasErrors() {
		return lintTools, diags
	}

	all := slices.Concat(pkg.Tools, pkg.Outputs)
	verdicts := make([]error, len(all))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, tool := range all {
		group.Go(func() error {
			verdicts[i] = judge(tool)
			return nil
		})
	}
	_ = group.Wait() // the errors are in verdicts
	for i, err := range verdicts {
		if err != nil {
			diags.Add(all[i].Pos, "the schema of %s is not sound: %v", all[i].Name, err)
		}
	}
	return lintTools, diags
}
