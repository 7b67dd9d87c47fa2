package wire

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/internal/formats"
	"github.com/toolgen/toolgen/internal/nearest"
	"github.com/toolgen/toolgen/internal/tree"
)

// expectation says in words what s accepts, such as "an integer from 1 to 100".
func expectation(s *tree.Schema, nullable bool) string {
	if s.AnyOf != nil && s.Members() == nil {
		return "null"
	}
	text := expectedValue(s)
	if nullable && s.Type != tree.Null && !s.IsAny() {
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

	text := nouns[s.Type]
	if s.Enum != nil && s.Type == tree.String {
		text = oneOf(s.Enum, appendQuoted)
	} else if s.Enum != nil {
		text = oneOf(s.Enum, appendLiteral)
	}
	limits := limitPhrases(s)
	for i, phrase := range limits {
		// As in "of 2 characters that matches ^a and matches b$".
		clause, isClause := strings.CutPrefix(phrase, "that ")
		if i > 0 && (!isClause || strings.HasPrefix(limits[i-1], "that ")) {
			phrase = "and " + clause
		}
		text += " " + phrase
	}
	return text
}

// limitPhrases returns a phrase for each keyword of s that bears on its type.
func limitPhrases(s *tree.Schema) []string {
	switch s.Type {
	case tree.Integer, tree.Numeric:
		return numberPhrases(s)
	case tree.String:
		return stringPhrases(s)
	case tree.Array:
		return sizePhrases(s.MinItems, s.MaxItems, "item")
	case tree.Any:
		return slices.Concat(numberPhrases(s), stringPhrases(s), sizePhrases(s.MinItems, s.MaxItems, "item"))
	}
	return nil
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

func numberPhrases(s *tree.Schema) (phrases []string) {
	add := func(words string, n *tree.Number) {
		if n != nil {
			phrases = append(phrases, words+n.Text)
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
	return phrases
}

func stringPhrases(s *tree.Schema) (phrases []string) {
	phrases = sizePhrases(s.MinLength, s.MaxLength, "character")
	if format, enforced := formats.Lookup(s.Format); enforced {
		phrases = append(phrases, fmt.Sprintf("in %s format (such as %s)", s.Format, format.Example))
	}
	if s.Base64 {
		phrases = append(phrases, "in base64")
	}
	for _, pattern := range s.Patterns {
		phrases = append(phrases, "that matches "+pattern.String())
	}
	return phrases
}

// sizePhrases returns one phrase, or none if there is no limit.
func sizePhrases(least, most *int, unit string) []string {
	switch {
	case least == nil && most == nil:
		return nil
	case least == nil:
		return []string{"of at most " + plural(*most, unit)}
	case most == nil:
		return []string{"of at least " + plural(*least, unit)}
	case *least == *most:
		return []string{"of " + plural(*most, unit)}
	}
	return []string{fmt.Sprintf("of %d to %s", *least, plural(*most, unit))}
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
