package model

import (
	"strconv"
	"unicode"
	"unicode/utf8"

	"github.com/toolgen/toolgen/gen/internal/words"
)

// SnakeCase turns a Go name into the name that the model sees: GetHTTPStatus
// into get_http_status, and ListIDs into list_ids.
func SnakeCase(name string) string { return words.SnakeCase(name) }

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
