package model

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// SnakeCase turns a Go name into the name that the model sees: GetHTTPStatus
// into get_http_status, and ListIDs into list_ids.
func SnakeCase(name string) string {
	var out strings.Builder
	runes := []rune(name)
	for i, r := range runes {
		if i > 0 && unicode.IsUpper(r) && runes[i-1] != '_' && (!unicode.IsUpper(runes[i-1]) || startsWord(runes[i+1:])) {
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

// Capitalized returns name with its first letter in upper case.
func Capitalized(name string) string {
	first, size := utf8.DecodeRuneInString(name)
	if size == 0 {
		return ""
	}
	return string(unicode.ToUpper(first)) + name[size:]
}

// Names is a set of names that are taken.
type Names map[string]bool

// Claim takes and returns name or, if that is taken, name with a number after it.
func (n Names) Claim(name string) string {
	free := name
	for i := 2; n[free]; i++ {
		free = name + strconv.Itoa(i)
	}
	n[free] = true
	return free
}
