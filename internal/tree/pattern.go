package tree

import (
	"regexp"
	"regexp/syntax"
	"sync"
	"unicode/utf8"
)

// A Pattern is a value of the "pattern" keyword.
type Pattern struct {
	source   string
	layout   layout
	compiled func() *regexp.Regexp // on first use, as a layout often makes it needless
}

// ParsePattern reads a regular expression in Go's syntax.
func ParsePattern(source string) (*Pattern, error) {
	tree, err := syntax.Parse(source, syntax.Perl)
	if err != nil {
		return nil, err
	}
	compile := func() *regexp.Regexp { return regexp.MustCompile(source) }
	return &Pattern{source: source, layout: layoutOf(tree), compiled: sync.OnceValue(compile)}, nil
}

// String returns the source of p.
func (p *Pattern) String() string { return p.source }

// Matches reports whether text holds a match of p.
func (p *Pattern) Matches(text string) bool {
	return p.layout.fits(text) || p.compiled().MatchString(text)
}

// A layout is a pattern of the kind that most IDs and codes have, such as
// ^[A-Z]{3}-[0-9]+$. Package regexp takes longer to start on one than a layout
// takes to match it. A layout only ever says yes; regexp has the last word on the rest.
type layout []run

// A run is a number of ASCII characters from one set.
type run struct {
	set      [256]bool
	min, max int // max is -1 for no limit
}

// layoutOf returns the layout of a pattern, or nil if it has none.
func layoutOf(tree *syntax.Regexp) (l layout) {
	anchored := tree.Op == syntax.OpConcat &&
		tree.Sub[0].Op == syntax.OpBeginText && tree.Sub[len(tree.Sub)-1].Op == syntax.OpEndText
	if !anchored {
		return nil
	}
	for _, part := range tree.Sub[1 : len(tree.Sub)-1] {
		r, repeated := run{min: 1, max: 1}, true
		switch part.Op {
		case syntax.OpStar:
			r.min, r.max = 0, -1
		case syntax.OpPlus:
			r.max = -1
		case syntax.OpQuest:
			r.min = 0
		case syntax.OpRepeat:
			r.min, r.max = part.Min, part.Max
		default:
			repeated = false
		}
		if repeated {
			part = part.Sub[0]
		}
		switch {
		case part.Op == syntax.OpCharClass:
			l = append(l, r.of(part.Rune...))
		case part.Op == syntax.OpLiteral && (!repeated || len(part.Rune) == 1):
			for _, c := range part.Rune {
				l = append(l, r.of(c, c))
			}
		default:
			return nil
		}
	}
	return l
}

// of returns r with the ASCII characters of the ranges, each given as its two ends.
func (r run) of(ranges ...rune) run {
	for i := 0; i < len(ranges); i += 2 {
		for c := ranges[i]; c <= ranges[i+1] && c < utf8.RuneSelf; c++ {
			r.set[c] = true
		}
	}
	return r
}

// fits reports whether text is used up when each run takes all that it can.
func (l layout) fits(text string) bool {
	for i := range l {
		r, n := &l[i], 0
		for n < len(text) && n != r.max && r.set[text[n]] {
			n++
		}
		if n < r.min {
			return false
		}
		text = text[n:]
	}
	return l != nil && text == ""
}
