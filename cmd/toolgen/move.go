package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/toolgen/toolgen/gen"
	"github.com/toolgen/toolgen/internal/jsondoc"
)

// This file has the commands for moving in: import and diff.

func (in *invocation) importTools() error {
	packageName := in.flags.String("package", "tools", "")
	if err := in.parse(); err != nil {
		return err
	}
	if len(in.args) != 1 || in.args[0] == "." {
		return errors.New("import needs one file that lists tools, as in: toolgen import tools.json > tools.go")
	}
	source, notes, err := gen.Import(*packageName, in.absolute(in.args[0]))
	if err != nil {
		return err
	}
	for _, note := range notes {
		fmt.Fprintln(in.stderr, in.relocate(note))
	}
	in.failed = notes.HasErrors()
	if _, err := in.stdout.Write(source); err != nil {
		in.fail(err)
	}
	return nil
}

func (in *invocation) diff() error {
	if err := in.parse(); err != nil {
		return err
	}
	changes, err := in.changesSince(in.args[0], in.args[1:])
	if err != nil || in.failed {
		return err
	}
	breaks, closed := 0, 0
	for _, change := range changes {
		for _, detail := range change.Details {
			fmt.Fprintln(in.stdout, changeLine(change, detail))
		}
		if change.Breaks != nil {
			breaks++
		}
		if change.Closed {
			closed++
		}
	}
	if closed > 0 {
		fmt.Fprintf(in.stdout, "keys that the old list neither named nor forbade are now refused, in %s\n",
			toolCount(closed))
	}
	if breaks > 0 {
		in.failed = true
		fmt.Fprintf(in.stdout, "callers of %s may break\n", toolCount(breaks))
	} else {
		fmt.Fprintln(in.stdout, "nothing breaks for callers")
	}
	return nil
}

// changesSince compares the list in the file old with another file, or with packages.
func (in *invocation) changesSince(old string, args []string) ([]gen.Change, error) {
	switch {
	case old == "." || (len(args) > 1 && slices.ContainsFunc(args, gen.IsToolList)):
		return nil, errors.New("diff needs a file that lists the old tools, and then packages or one more file")
	case len(args) == 0:
		args = []string{"."}
	case gen.IsToolList(args[0]):
		return gen.DiffFiles(in.absolute(old), in.absolute(args[0]))
	}
	in.args = args
	packages, err := in.load(errorsOnly)
	if err != nil || in.failed {
		return nil, err
	}
	return gen.Diff(in.absolute(old), packages...)
}

// changeLine words one detail of a change, for diff and for check.
func changeLine(change gen.Change, detail string) string {
	line := jsondoc.Escape(change.Tool + ": " + detail)
	if slices.Contains(change.Breaks, detail) {
		line += " (breaks callers)"
	}
	return line
}

func toolCount(n int) string {
	if n == 1 {
		return "1 tool"
	}
	return fmt.Sprintf("%d tools", n)
}
