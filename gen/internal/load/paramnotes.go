package load

import (
	"go/ast"
	"go/token"
	"slices"
	"sort"

	"github.com/toolgen/toolgen/gen/internal/directive"
)

// A paramSpan is where one parameter stands in its list.
type paramSpan struct {
	start, end token.Pos
	sharesType bool // with the one before it
}

func paramSpans(list *ast.FieldList) (spans []paramSpan) {
	for _, field := range list.List {
		if field.Names == nil {
			spans = append(spans, paramSpan{start: field.Pos()})
		}
		for i, name := range field.Names {
			spans = append(spans, paramSpan{name.Pos(), name.End(), i > 0})
		}
		spans[len(spans)-1].end = field.End()
	}
	return spans
}

// params returns a note for each parameter. The parser attaches no comment to
// one, so they are matched by position: on the lines above it, or after it.
func (in *indexer) params(list *ast.FieldList) []note {
	spans := paramSpans(list)
	notes := make([]note, len(spans))
	previous, first := list.Opening, 0 // first is the start of a run such as "x, y int"
	for i, p := range spans {
		next := list.Closing
		if i+1 < len(spans) {
			next = spans[i+1].start
		}
		notes[i] = in.read(directive.OnParam, in.commentAbove(previous, p.start), in.commentAfter(p.end, next))

		// As with fields, such a run on one line has one comment for all.
		if p.sharesType && in.line(p.start) == in.line(previous) {
			shared := notes[first]
			shared.prose += notes[i].prose
			shared.Set = slices.Concat(shared.Set, notes[i].Set)
			for j := first; j <= i; j++ {
				notes[j] = shared
			}
		} else {
			first = i
		}
		previous = p.end
	}

	for i, p := range spans {
		if notes[i].prose != "" || notes[i].Set != nil {
			in.notes[p.start] = notes[i] // for a blank declaration of the function
		}
	}
	return notes
}

// commentAbove returns the comment that has the lines above start to itself, or nil.
func (in *indexer) commentAbove(previous, start token.Pos) *ast.CommentGroup {
	for _, group := range in.commentsBetween(previous, start) {
		if in.line(group.Pos()) > in.line(previous) && in.line(group.End()) == in.line(start)-1 {
			return group
		}
	}
	return nil
}

// commentAfter returns the comment that ends the line of end, or nil.
func (in *indexer) commentAfter(end, next token.Pos) *ast.CommentGroup {
	groups := in.commentsBetween(end, next)
	if len(groups) > 0 && in.line(groups[0].Pos()) == in.line(end) && in.line(next) > in.line(end) {
		return groups[0]
	}
	return nil
}

func (in *indexer) commentsBetween(from, to token.Pos) []*ast.CommentGroup {
	all := in.file.Comments
	first := sort.Search(len(all), func(i int) bool { return all[i].Pos() >= from })
	end := sort.Search(len(all), func(i int) bool { return all[i].Pos() >= to })
	return all[first:max(first, end)]
}

func (in *indexer) line(pos token.Pos) int { return in.fset.PositionFor(pos, false).Line }
