// Package words takes identifiers and English prose apart, for the generator's
// names, the linter and the search for tools.
package words

import (
	"strings"
	"unicode"
)

// Split returns the words of an identifier or a text, in lower case. A word
// ends at anything but a letter or digit, and where camel case starts another:
// "listHTTPUserIDs" gives list, http, user and ids.
func Split(s string) []string {
	return strings.FieldsFunc(SnakeCase(s), isSeparator)
}

// SnakeCase returns name in lower case, with an underscore wherever camel case
// starts a word. Tools get their names from it, so a change here renames them.
func SnakeCase(name string) string {
	var out strings.Builder
	runes := []rune(name)
	for i, r := range runes {
		isInnerCapital := i > 0 && unicode.IsUpper(r) && runes[i-1] != '_'
		if isInnerCapital && (!unicode.IsUpper(runes[i-1]) || startsWord(runes[i+1:])) {
			out.WriteByte('_')
		}
		out.WriteRune(unicode.ToLower(r))
	}
	return out.String()
}

// startsWord reports whether rest makes a new word of the capital before it,
// which follows another. The endings of IDs and IPv4 do not.
func startsWord(rest []rune) bool {
	if len(rest) == 0 || !unicode.IsLower(rest[0]) {
		return false
	}
	plural := rest[0] == 's' && (len(rest) == 1 || !unicode.IsLower(rest[1]))
	version := rest[0] == 'v' && len(rest) > 1 && unicode.IsDigit(rest[1])
	return !plural && !version
}

// Fold reduces an identifier to its letters and digits, in lower case, so that
// user_id, userID and userid compare equal.
func Fold(s string) string { return strings.Join(Split(s), "") }

func isSeparator(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r)
}

// A Set is a set of words.
type Set map[string]bool

// NewSet returns the set of the space-separated words in list.
func NewSet(list string) Set {
	s := Set{}
	for w := range strings.FieldsSeq(list) {
		s[w] = true
	}
	return s
}

// Has reports whether w is in the set.
func (s Set) Has(w string) bool { return s[w] }

// Shared returns the number of words that are in both sets.
func (s Set) Shared(other Set) int {
	n := 0
	for w := range s {
		if other[w] {
			n++
		}
	}
	return n
}
