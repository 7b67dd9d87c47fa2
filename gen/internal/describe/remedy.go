package describe

import (
	"fmt"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/gen/internal/diag"
	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/internal/tree"
)

// This file words the types that cannot work. Where a message says "write", what
// follows can be copied as it stands, and generation then goes through. Each
// function returns a schema to go on with.

// fail reports a problem at a place.
func (b *builder) fail(at place, format string, args ...any) *tree.Schema {
	return b.report(at, fmt.Sprintf(format, args...), "")
}

// failRemovable is fail for a problem that leaving the value out would solve.
func (b *builder) failRemovable(at place, problem string) *tree.Schema {
	return b.report(at, problem, b.leavingOut(at))
}

func (b *builder) report(at place, problem, remedy string) *tree.Schema {
	// The first way to a field that many tools share stands for them all.
	same := func(d diag.Diagnostic) bool {
		return (d.Pos == at.pos || at.inLibrary()) && strings.HasSuffix(d.Message, problem+remedy)
	}
	if !slices.ContainsFunc(*b.diags, same) {
		b.diags.Add(at.pos, "%s: %s%s", shortened(at.path), problem, remedy)
	}
	b.failures++
	return &tree.Schema{}
}

// inLibrary reports whether the way ends at a field that the user cannot edit, of
// a struct that a blank declaration can name.
func (at trail) inLibrary() bool { return at.owner != nil && !at.field.Pos.IsValid() }

// leavingOut says how to keep the last field on the way from the model.
func (b *builder) leavingOut(at place) string {
	const lead = "; or, to leave it out, write "
	switch {
	case at.field == nil:
		return ""
	case at.inLibrary():
		return lead + "//tool:omit " + at.ownerPath + " above " + blankDeclaration(at.owner)
	case at.owner != nil:
		return lead + "//tool:hide above the field"
	case b.output:
		return lead + "//tool:omit " + at.goPath + " above the function"
	}
	return lead + "//tool:field " + at.goPath + " hide above the function"
}

func blankDeclaration(t *model.Type) string {
	if t.Package == "" {
		return "type _ = " + t.Local
	}
	return fmt.Sprintf("type _ = %s (import %q)", t.Local, t.Package)
}

// withPath names t with its import path, since many packages are called v1.
func withPath(t *model.Type) string {
	if !strings.Contains(t.Package, "/") {
		return t.Display
	}
	return t.Display + " of " + t.Package
}

func (b *builder) invalid(t *model.Type, at place) *tree.Schema {
	problem := t.Problem
	if strings.HasPrefix(problem, model.DoesNotCompile) {
		return b.fail(at, "%s", problem)
	}
	if rest, ok := strings.CutPrefix(problem, t.Display+" "); ok {
		problem = withPath(t) + " " + rest
	}
	return b.failRemovable(at, problem)
}

func (b *builder) unnameable(t *model.Type, at place) *tree.Schema {
	return b.failRemovable(at, "generated code cannot name "+t.Display+
		", which is unexported or internal to another package; export it, or declare a type of your own")
}

// schemaMissing reports a type with its own JSON methods and no //tool:schema. One
// directive mends every use, so only the first is reported.
func (b *builder) schemaMissing(t *model.Type, at place) *tree.Schema {
	const advice = ", which allows any JSON, and narrow that to what the methods give and take, null included; " +
		"or give the type a //tool:convert"
	problem := withPath(t) + " has its own JSON methods, so its shape is unknown; write //tool:schema {} above "
	switch {
	case t.Local == "" || t.Go == nil:
		return b.failRemovable(at, problem+"the field"+advice)
	case t.Package == "":
		problem += "its declaration" + advice
	default:
		problem += blankDeclaration(t) + advice
	}
	if slices.ContainsFunc(*b.diags, func(d diag.Diagnostic) bool { return strings.Contains(d.Message, problem) }) {
		b.failures++
		return &tree.Schema{}
	}
	return b.fail(at, "%s", problem+chooseFields(at))
}

// chooseFields points out that a value which is deep in a library's type may not be needed.
func chooseFields(at place) string {
	if !at.inLibrary() {
		return ""
	}
	return "; or keep just the fields that the model needs, with //tool:only"
}

func (b *builder) reportTooLarge() {
	limit := fmt.Sprintf("%d properties", maxProperties)
	if b.bytes > maxInputBytes {
		limit = fmt.Sprintf("%d MiB", maxInputBytes>>20)
	}
	b.diags.Add(b.tool.Pos, "%s has an input schema of over %s; keep only the fields that it needs, with //tool:only",
		b.tool.Func.Name, limit)
}

// shortened cuts the middle from a path that goes round and round.
func shortened(path string) string {
	const end = 60
	if runes := []rune(path); len(runes) > 2*end {
		return string(runes[:end]) + "…" + string(runes[len(runes)-end:])
	}
	return path
}
