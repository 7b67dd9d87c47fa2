// Package importer writes annotated Go source for a list of published tools.
//
// It goes through four steps:
//
//  1. Each tool's schemas are loosened, and become Go types (tool.go, types.go,
//     containers.go and scalars.go). Equal shapes become one type.
//  2. The types get names (identifier.go and names.go), once it is known which ones
//     compete for a name.
//  3. The source is printed (print.go). Text from the list enters it only through
//     text.go, or as a quoted Go string, so it cannot become code or a directive.
//  4. The generator itself judges that source, and what it objects to is changed
//     (amend.go). So this package repeats none of the generator's or the linter's rules.
//
// Nothing is dropped in silence. Each departure from the list is a TODO comment
// at its place, and [Result.Notes] is made from those comments.
package importer

import (
	"fmt"
	"go/format"
	"slices"

	"github.com/toolgen/toolgen/gen/internal/diag"
	"github.com/toolgen/toolgen/gen/internal/toollist"
	"github.com/toolgen/toolgen/internal/jsondoc"
)

// A Result is the source for a list of tools.
type Result struct {
	Source []byte

	// Notes says, in the order of the list, how each tool departs from it. A note
	// is a Warning unless the tool was left out.
	Notes diag.List
}

// A Judge returns what the generator says of a file of Go source. It fails if
// the file does not compile.
type Judge func(source []byte) (diag.List, error)

// Import returns the source of a package with the given name. An error means a
// fault of this package; a tool that cannot be stated is only left out.
func Import(packageName string, tools []toollist.Tool, judge Judge) (Result, error) {
	const ownFault = "the imported source has a fault that is toolgen's own: %w"
	methods := newBuilder(tools).methods(tools)
	for {
		kept := slices.DeleteFunc(slices.Clone(methods), func(m *method) bool { return m.leftOut != "" })
		draft := printFile(packageName, kept, assignNames(kept))
		objections, err := judge(draft.text)
		if err != nil {
			return Result{}, fmt.Errorf(ownFault, err)
		}
		changed, err := amend(draft, objections, kept)
		if err != nil {
			return Result{}, fmt.Errorf(ownFault, err)
		}
		if !changed {
			source, err := format.Source(draft.text)
			return Result{source, notes(methods)}, err
		}
	}
}

// notes lists the tools that were left out, and the departures within the others.
func notes(methods []*method) (list diag.List) {
	for _, m := range methods {
		add := func(text string) {
			name := quoteUnlessPlain(m.tool.Name)
			list = append(list, diag.Diagnostic{
				Pos: m.tool.Pos, Tool: m.tool.Name, Message: name + ": " + text, Warning: m.leftOut == "",
			})
		}
		if m.leftOut != "" {
			add("left out: " + m.leftOut)
			continue
		}
		m.walk(func(path string, c *comment) {
			if path != "" {
				path = jsondoc.Escape(path) + ": "
			}
			for _, todo := range c.todos {
				add(path + todo)
			}
			for _, n := range c.nolints {
				add(fmt.Sprintf("%sadded //tool:nolint %s, for %s", path, n.rule, n.finds))
			}
		})
	}
	return list
}
