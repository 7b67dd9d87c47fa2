package main

import (
	"fmt"
	"slices"

	"github.com/toolgen/toolgen/gen"
)

func (in *invocation) generate() error {
	// Warnings wait until the errors are mended, so that those stand out.
	show := func(pkg *gen.Package, d gen.Diagnostic) bool { return !d.Warning || !pkg.HasErrors() }
	return in.eachOutput(show, func(files []gen.File) {
		if err := gen.Write(files); err != nil {
			in.fail(err)
		}
	})
}

func (in *invocation) check() error {
	return in.eachOutput(errorsOnly, func(files []gen.File) {
		if !slices.ContainsFunc(files, gen.File.Stale) {
			return
		}
		in.failed = true
		for _, f := range files {
			if f.Stale() {
				fmt.Fprintf(in.stderr, "%s:1:1: %s; run go generate, or go tool toolgen in its directory\n",
					in.relative(f.Path), staleness(f))
			}
		}
		in.explain(files[0])
	})
}

// eachOutput calls do with the files of each package that has no errors.
func (in *invocation) eachOutput(show func(*gen.Package, gen.Diagnostic) bool, do func([]gen.File)) error {
	if err := in.parse(); err != nil {
		return err
	}
	packages, err := in.load(show)
	for _, pkg := range packages {
		if pkg.HasErrors() {
			continue
		}
		if files, err := pkg.Files(); err != nil {
			in.fail(err)
		} else {
			do(files)
		}
	}
	return err
}

func staleness(f gen.File) string {
	switch {
	case f.Old == nil:
		return "is missing"
	case f.New == nil:
		return "is left over, as the package has no tools"
	}
	return "is out of date"
}

// explain says what generating would change, and what that would cost.
func (in *invocation) explain(definitions gen.File) {
	changes, err := definitions.Changes()
	if err != nil {
		fmt.Fprintf(in.stderr, "\tthe old definitions cannot be read, so the cached prefix may change: %v\n", err)
		return
	}
	for _, change := range changes {
		for _, detail := range change.Details {
			fmt.Fprintf(in.stderr, "\t%s\n", changeLine(change, detail))
		}
	}
	if slices.ContainsFunc(changes, func(c gen.Change) bool { return c.Prefix }) {
		fmt.Fprintln(in.stderr, "\tthe cached prefix changes: prompts cached with the old tools will miss once")
	} else {
		fmt.Fprintln(in.stderr, "\tthe cached prefix stays the same")
	}
}
