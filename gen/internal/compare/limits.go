package compare

import (
	"math"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/internal/tree"
	"github.com/toolgen/toolgen/runtime/wire"
)

// limits compares the keywords that restrict one value. A new limit breaks
// nothing if the old ones implied it.
func (w *walker) limits(path string, before, after *tree.Schema) {
	enumStillFits := before.Enum != nil && !refusesAValue(before, after)
	limit := func(keyword, was, is string, implied bool) {
		impact := Breaking
		switch {
		case w.output: // toolgen states only the shape of a result
			impact = Cosmetic
		case is == "", implied, enumStillFits:
			impact = Compatible
		}
		w.value(impact, path+"/"+keyword, was, is)
	}
	number := func(keyword string, was, is *tree.Number, implied bool) {
		limit(keyword, plain(was), plain(is), implied)
	}
	count := func(keyword string, was, is *int, direction int) {
		limit(keyword, decimal(was), decimal(is), countKeepsWithin(was, is, direction))
	}

	number("minimum", before.Minimum, after.Minimum, keepsWithin(before, after.Minimum, false, +1))
	number("exclusiveMinimum", before.ExclusiveMinimum, after.ExclusiveMinimum,
		keepsWithin(before, after.ExclusiveMinimum, true, +1))
	number("maximum", before.Maximum, after.Maximum, keepsWithin(before, after.Maximum, false, -1))
	number("exclusiveMaximum", before.ExclusiveMaximum, after.ExclusiveMaximum,
		keepsWithin(before, after.ExclusiveMaximum, true, -1))
	number("multipleOf", before.MultipleOf, after.MultipleOf, alwaysMultipleOf(before, after.MultipleOf))
	count("minLength", before.MinLength, after.MinLength, +1)
	count("maxLength", before.MaxLength, after.MaxLength, -1)
	count("minItems", before.MinItems, after.MinItems, +1)
	count("maxItems", before.MaxItems, after.MaxItems, -1)
	limit("uniqueItems", flag(before.UniqueItems, "true"), flag(after.UniqueItems, "true"), false)
	limit("contentEncoding", flag(before.Base64, `"base64"`), flag(after.Base64, `"base64"`), false)
	limit("format", quoteUnlessEmpty(before.Format), quoteUnlessEmpty(after.Format), false)
	noneAdded, noneRemoved := includes(before.Patterns, after.Patterns), includes(after.Patterns, before.Patterns)
	if !noneAdded || !noneRemoved {
		limit("pattern", patterns(before), patterns(after), noneAdded)
	}

	if before.Enum == nil || after.Enum == nil {
		limit("enum", list(enum(before)), list(enum(after)), false)
		return
	}
	w.enums(path, before, after)
}

// enums compares two schemas that both list their values.
func (w *walker) enums(path string, before, after *tree.Schema) {
	removed, added := missingFrom(after, before), missingFrom(before, after)
	if removed != nil {
		w.add(w.narrowed(), path+"/enum", "%s removed", excerpt(strings.Join(removed, ", "), ""))
	}
	if added != nil {
		w.add(Compatible, path+"/enum", "%s added", excerpt(strings.Join(added, ", "), ""))
	}
	if removed == nil && added == nil && !slices.Equal(before.Names(), after.Names()) {
		w.add(Cosmetic, path+"/enum", "reordered")
	}
}

func plain(n *tree.Number) string {
	if n == nil {
		return ""
	}
	return n.Plain()
}

func decimal(n *int) string {
	if n == nil {
		return ""
	}
	return strconv.Itoa(*n)
}

// flag returns text if set, and otherwise "".
func flag(set bool, text string) string {
	if !set {
		return ""
	}
	return text
}

func list(values []string) string { return flag(values != nil, "["+strings.Join(values, ",")+"]") }

// enum returns the values of s as JSON.
func enum(s *tree.Schema) []string {
	values := slices.Clone(s.Enum)
	for i, value := range values {
		if s.Type == tree.String {
			values[i] = quote(value)
		}
	}
	return values
}

// missingFrom returns the values of other's enum that s does not list.
func missingFrom(s, other *tree.Schema) (missing []string) {
	for i, value := range enum(other) {
		if s.Find([]byte(other.Names()[i])) < 0 {
			missing = append(missing, value)
		}
	}
	return missing
}

// refusesAValue reports whether before's enum has a value that it takes and after does not.
func refusesAValue(before, after *tree.Schema) bool {
	return slices.ContainsFunc(enum(before), func(value string) bool {
		return wire.CheckResult(after, []byte(value)) != nil && wire.CheckResult(before, []byte(value)) == nil
	})
}

// keepsWithin reports whether every value of s lies on the allowed side of bound,
// which is a lower one if direction is +1 and an upper one if it is -1.
func keepsWithin(s *tree.Schema, bound *tree.Number, exclusive bool, direction int) bool {
	closed, open := s.Minimum, s.ExclusiveMinimum
	if direction < 0 {
		closed, open = s.Maximum, s.ExclusiveMaximum
	}
	if bound == nil || (open != nil && open.Compare(bound)*direction >= 0) {
		return true
	}
	// An integer above 0 is at least 1.
	if open != nil && s.Type == tree.Integer && open.IsInteger() && math.Abs(open.Float) < 1<<52 {
		if next, err := tree.ParseLiteral(strconv.Itoa(int(open.Float) + direction)); err == nil && closed == nil {
			closed = &next
		}
	}
	if closed == nil {
		return false
	}
	order := closed.Compare(bound) * direction
	return order > 0 || (order == 0 && !exclusive)
}

// countKeepsWithin is [keepsWithin] for the old and new bound on a length, each of which may be nil.
func countKeepsWithin(was, is *int, direction int) bool {
	switch {
	case is == nil:
		return true
	case was == nil:
		return direction > 0 && *is == 0
	}
	return (*was-*is)*direction >= 0
}

var one, _ = tree.ParseLiteral("1")

func alwaysMultipleOf(s *tree.Schema, step *tree.Number) bool {
	return step == nil ||
		(s.MultipleOf != nil && s.MultipleOf.IsMultipleOf(step)) ||
		(s.Type == tree.Integer && one.IsMultipleOf(step))
}

func onlyIntegers(s *tree.Schema) bool {
	hasFraction := func(value string) bool { return strings.Contains(value, ".") }
	return alwaysMultipleOf(s, &one) || (s.Enum != nil && !slices.ContainsFunc(s.Names(), hasFraction))
}

func patterns(s *tree.Schema) string {
	var sources []string
	for _, p := range s.Patterns {
		sources = append(sources, quote(p.String()))
	}
	return strings.Join(sources, " and ")
}

// includes reports whether each of some is among all, however it is spelled: \d is [0-9].
func includes(all, some []*tree.Pattern) bool {
	normal := func(p *tree.Pattern) string {
		parsed, err := syntax.Parse(p.String(), syntax.Perl)
		if err != nil {
			return p.String()
		}
		return parsed.String()
	}
	return !slices.ContainsFunc(some, func(p *tree.Pattern) bool {
		return !slices.ContainsFunc(all, func(q *tree.Pattern) bool { return normal(p) == normal(q) })
	})
}
