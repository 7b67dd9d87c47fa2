// Package diag holds what the generator has to say about the source, as data.
//
// Every stage, from the parser of directives to the linter, appends to a [List].
// None needs to watch for repeats: [List.Sorted] drops them.
package diag

import (
	"cmp"
	"fmt"
	"go/token"
	"slices"
	"strings"
)

// A Diagnostic is one mistake in the source, or one finding of the linter.
type Diagnostic struct {
	Pos     token.Position
	End     token.Position // of the offending text, if that is known
	Message string         // what is wrong, and the remedy
	Related token.Position // the other site of a conflict, if any
	Edits   []Edit         // together they mend it; nil unless the remedy is certain

	// These are set for a finding of the linter.
	Rule    string
	Tool    string // "" if it is about the whole list
	Path    string // of the argument or the result field
	Warning bool   // it does not stop generation
}

// An Edit replaces the source text from Pos up to End.
type Edit struct {
	Pos, End token.Position
	NewText  string
}

// String returns "file:line:col: message".
func (d Diagnostic) String() string {
	text := d.Pos.String() + ": "
	if d.Rule != "" {
		text += d.Rule + ": "
	}
	text += d.Message
	if d.Related.IsValid() {
		text += " (see " + d.Related.String() + ")"
	}
	return text
}

// A List collects diagnostics, so that one run reports them all.
type List []Diagnostic

// Add appends an error.
func (l *List) Add(pos token.Position, format string, args ...any) {
	l.Conflict(pos, token.Position{}, format, args...)
}

// Conflict appends an error that involves a second site.
func (l *List) Conflict(pos, other token.Position, format string, args ...any) {
	*l = append(*l, Diagnostic{Pos: pos, Related: other, Message: fmt.Sprintf(format, args...)})
}

// HasErrors reports whether any diagnostic stops generation.
func (l List) HasErrors() bool {
	return slices.ContainsFunc(l, func(d Diagnostic) bool { return !d.Warning })
}

// Sorted returns the diagnostics in the order of the source. Of those that say
// the same in the same place, as on a type that many tools or packages share, it
// keeps the first.
func (l List) Sorted() List {
	sorted := slices.Clone(l)
	slices.SortStableFunc(sorted, func(a, b Diagnostic) int {
		return cmp.Or(
			cmp.Compare(a.Pos.Filename, b.Pos.Filename),
			cmp.Compare(a.Pos.Line, b.Pos.Line),
			cmp.Compare(a.Pos.Column, b.Pos.Column),
			cmp.Compare(a.Rule, b.Rule),
			cmp.Compare(a.Message, b.Message))
	})
	return slices.CompactFunc(sorted, func(a, b Diagnostic) bool { return a.Pos == b.Pos && a.Message == b.Message })
}

// InWords joins items for a message, with a conjunction before the last: "a, b and c".
func InWords(items []string, conjunction string) string {
	last := len(items) - 1
	if last < 1 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:last], ", ") + " " + conjunction + " " + items[last]
}
