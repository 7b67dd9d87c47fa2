package model

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Capitalized returns name with its first letter in upper case.
func Capitalized(name string) string {
	first, size := utf8.DecodeRuneInString(name)
	if size == 0 {
		return ""
	}
	return string(unicode.ToUpper(first)) + name[size:]
}

// CamelCase returns a name such as "get_issue" as "GetIssue".
func CamelCase(name string) string {
	var joined strings.Builder
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return r == '_' || r == '-' }) {
		joined.WriteString(Capitalized(word))
	}
	return joined.String()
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
