package gen

import (
	"bytes"
	"slices"

	"github.com/toolgen/toolgen/gen/internal/compare"
	"github.com/toolgen/toolgen/gen/internal/emit"
	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/gen/internal/toollist"
	"github.com/toolgen/toolgen/internal/jsondoc"
)

// A Change is how one tool differs between two lists.
type Change struct {
	Tool    string
	Details []string // such as "added", or "/inputSchema/properties/limit/maximum: 100 is now 50"

	// Breaks holds those of the Details after which a call that was valid may be
	// refused, or a result has lost a field.
	Breaks []string

	// Closed is set if an object that listed its keys, and was silent on others,
	// now refuses them. That is no break, as no caller was told of such a key.
	Closed bool

	Prefix bool // the model reads what changed, so cached prompts stop matching
}

// Changes compares the two versions of f, a tools.gen.json, tool by tool. It
// fails if the old one cannot be read, as in a merge conflict.
func (f File) Changes() ([]Change, error) {
	read := func(text []byte) ([]toollist.Tool, error) {
		if text == nil {
			return nil, nil
		}
		return toollist.Read(model.JSONFile, text)
	}
	before, err := read(f.Old)
	if err != nil {
		return nil, err
	}
	after, err := read(f.New)
	if err != nil {
		return nil, err
	}
	return changes(before, after, compare.Cosmetic), nil
}

// Diff says what has changed for a caller of the tools that the JSON file old
// lists, if it now gets those of the packages. It leaves out what is only spelled
// otherwise. It fails if a package has errors, or two have a tool of one name.
func Diff(old string, packages ...*Package) ([]Change, error) {
	before, err := readWhole(old)
	if err != nil {
		return nil, err
	}
	tools, err := joinTools(packages)
	if err != nil {
		return nil, err
	}
	text, err := emit.JSON(&model.Package{Tools: tools})
	if err != nil {
		return nil, err
	}
	after, err := toollist.Read(model.JSONFile, text)
	if err != nil {
		return nil, err
	}
	published := map[string][]byte{}
	for _, tool := range before {
		published[tool.Name] = tool.Output.JSON()
	}
	// A large output schema is published cut back, but a caller gets all the fields.
	for i, tool := range tools {
		if tool.WholeOutput != nil && !bytes.Equal(published[tool.Name], after[i].Output.JSON()) {
			after[i].OutputMayBeCut = false
			if after[i].Output, err = jsondoc.Parse(model.JSONFile, tool.WholeOutput.JSON()); err != nil {
				return nil, err
			}
		}
	}
	return changes(before, after, compare.Compatible), nil
}

// DiffFiles is [Diff] for new tools that another JSON file lists.
func DiffFiles(old, new string) ([]Change, error) {
	before, err := readWhole(old)
	if err != nil {
		return nil, err
	}
	after, err := readWhole(new)
	if err != nil {
		return nil, err
	}
	return changes(before, after, compare.Compatible), nil
}

// readWhole reads a tool list, and fails unless it understands every tool.
func readWhole(filename string) ([]toollist.Tool, error) {
	tools, err := toollist.ReadFile(filename)
	if err != nil {
		return nil, err
	}
	return tools, toollist.Unread(tools)
}

// changes compares two lists, and words the differences that have at least the given impact.
func changes(before, after []toollist.Tool, least compare.Impact) []Change {
	var list []Change
	for _, found := range compare.Lists(before, after) {
		change := Change{Tool: found.Tool, Prefix: found.Prefix}
		for _, d := range found.Differences {
			change.Closed = change.Closed || d.Impact == compare.Closed
			if d.Impact >= least {
				change.Details = append(change.Details, d.String())
			}
			if d.Impact == compare.Breaking {
				change.Breaks = append(change.Breaks, d.String())
			}
		}
		list = append(list, change)
	}
	return slices.DeleteFunc(list, func(c Change) bool { return c.Details == nil && !c.Closed })
}
