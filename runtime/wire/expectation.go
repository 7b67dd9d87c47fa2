package wire

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/internal/formats"
	"github.com/toolgen/toolgen/internal/nearest"
	"github.com/toolgen/toolgen/internal/tree"
)

// expectation words what s accepts, such as "an integer from 1 to 100".
func expectation(s *tree.Schema, nullable bool) string {
	text := expectedValue(s)
	if nullable && s.Type != tree.Null && (s.Type != tree.Any || s.AnyOf != nil) {
		text += ", or null"
	}
	return text
}

func expectedValue(s *tree.Schema) string {
	switch {
	case s.Tag() != "":
		return fmt.Sprintf("an object whose %q is %s", s.Tag(), oneOf(s.Names(), appendQuoted))
	case s.Members() != nil:
		var members []string
		for _, member := range s.Members() {
			target, _, _ := member.Resolve()
			members = append(members, expectedValue(target))
		}
		return strings.Join(members, ", or ")
	}

	noun, terms := nouns[s.Type], append(numberTerms(s), stringTerms(s)...)
	if s.Enum != nil && s.Type == tree.String {
		noun = oneOf(s.Enum, appendQuoted)
	} else if s.Enum != nil {
		noun = oneOf(s.Enum, appendLiteral)
	}
	if size := sizeTerm(s.MinItems, s.MaxItems, "item"); size != "" {
		terms = append(terms, size)
	}
	for i, term := range terms {
		// As in "of 2 characters that matches ^a and matches b$".
		clause, isClause := strings.CutPrefix(term, "that ")
		if i > 0 && (!isClause || strings.HasPrefix(terms[i-1], "that ")) {
			term = "and " + clause
		}
		noun += " " + term
	}
	return noun
}

var nouns = map[tree.Type]string{
	tree.Any:     "a JSON value",
	tree.Null:    "null",
	tree.Boolean: "true or false",
	tree.Integer: "an integer",
	tree.Numeric: "a number",
	tree.String:  "a string",
	tree.Array:   "an array",
	tree.Object:  "an object",
}

func numberTerms(s *tree.Schema) (terms []string) {
	add := func(words string, n *tree.Number) {
		if n != nil {
			terms = append(terms, words+n.Text)
		}
	}
	if s.Minimum != nil && s.Maximum != nil {
		add("from "+s.Minimum.Text+" to ", s.Maximum)
	} else {
		add("of at least ", s.Minimum)
		add("of at most ", s.Maximum)
	}
	add("above ", s.ExclusiveMinimum)
	add("below ", s.ExclusiveMaximum)
	add("that is a multiple of ", s.MultipleOf)
	return terms
}

func stringTerms(s *tree.Schema) (terms []string) {
	if size := sizeTerm(s.MinLength, s.MaxLength, "character"); size != "" {
		terms = append(terms, size)
	}
	if format, enforced := formats.Lookup(s.Format); enforced {
		terms = append(terms, fmt.Sprintf("in %s format (such as %s)", s.Format, format.Example))
	}
	if s.Base64 {
		terms = append(terms, "in base64")
	}
	for _, pattern := range s.Patterns {
		terms = append(terms, "that matches "+pattern.String())
	}
	return terms
}

func sizeTerm(least, most *int, unit string) string {
	switch {
	case least == nil && most == nil:
		return ""
	case least == nil:
		return "of at most " + plural(*most, unit)
	case most == nil:
		return "of at least " + plural(*least, unit)
	case *least == *most:
		return "of " + plural(*most, unit)
	}
	return fmt.Sprintf("of %d to %s", *least, plural(*most, unit))
}

func plural(n int, unit string) string {
	if n != 1 {
		unit += "s"
	}
	return strconv.Itoa(n) + " " + unit
}

func quote(text string) string { return string(appendQuoted(nil, text)) }

func appendQuoted(dst []byte, text string) []byte { return appendString(dst, clip(text, maxPathStep)) }

func appendLiteral(dst []byte, literal string) []byte { return append(dst, literal...) }

// oneOf lists choices, up to a number that keeps the message short.
func oneOf(choices []string, appendChoice func([]byte, string) []byte) string {
	const maxListed = 30
	if len(choices) == 1 {
		return string(appendChoice(nil, choices[0]))
	}
	text := append(make([]byte, 0, 256), "one of "...)
	for _, choice := range choices[:min(len(choices), maxListed)] {
		text = append(appendChoice(text, choice), ", "...)
	}
	if more := len(choices) - maxListed; more > 0 {
		return fmt.Sprintf("%sand %d more", text, more)
	}
	return string(text[:len(text)-len(", ")])
}

func suggestion(sent string, names []string) string {
	if meant := nearest.Name(sent, names); meant != "" && len(names) > 1 {
		return "; did you mean " + quote(meant) + "?"
	}
	return ""
}
