// Package words takes identifiers and English prose apart, for the linter.
package words

import (
	"strings"
	"unicode"
)

// Split returns the words of an identifier or a text, in lower case. A word
// ends at anything but a letter or digit, and where camel case starts another:
// "listHTTPUserIDs" gives list, http, user and ids.
func Split(s string) []string {
	var out []string
	for field := range strings.FieldsFuncSeq(s, isSeparator) {
		rs := []rune(field)
		start := 0
		for i := 1; i < len(rs); i++ {
			if startsWord(rs, i) {
				out = append(out, strings.ToLower(string(rs[start:i])))
				start = i
			}
		}
		out = append(out, strings.ToLower(string(rs[start:])))
	}
	return out
}

// Fold reduces an identifier to its letters and digits, in lower case, so that
// user_id, userID and userid compare equal.
func Fold(s string) string { return strings.Join(Split(s), "") }

func isSeparator(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r)
}

func startsWord(rs []rune, i int) bool {
	if !unicode.IsUpper(rs[i]) {
		return false
	}
	if !unicode.IsUpper(rs[i-1]) {
		return true
	}
	// The last capital of a run starts a word, unless a plural s follows it.
	lowerAt := func(j int) bool { return j < len(rs) && unicode.IsLower(rs[j]) }
	return lowerAt(i+1) && (rs[i+1] != 's' || lowerAt(i+2))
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
