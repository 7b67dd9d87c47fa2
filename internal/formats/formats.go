// Package formats checks the values of JSON Schema's "format" keyword.
package formats

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A Format is a value of the "format" keyword that is enforced.
type Format struct {
	Fits    func(string) bool
	Example string

	// Normalize takes a text that fits, and returns one spelling for all that mean
	// the same. It is nil if each spelling is a value of its own.
	Normalize func(string) string
}

// Lookup returns the format with the given name, and reports whether it is enforced.
func Lookup(name string) (Format, bool) {
	format, enforced := formats[name]
	return format, enforced
}

var formats = map[string]Format{
	"date-time": {isDateTime, "2030-01-31T09:30:00Z", normalizeTime},
	"date":      {isDate, "2030-01-31", nil},
	"time":      {isTime, "09:30:00Z", normalizeTime},
	"email":     {isEmail, "name@example.com", nil},
	"hostname":  {isHostname, "www.example.com", nil},
	"ipv4":      {isIPv4, "192.0.2.1", nil},
	"ipv6":      {isIPv6, "2001:db8::1", normalizeIPv6},
	"uri":       {isURI, "https://example.com/page", nil},
	"uuid":      {isUUID, "123e4567-e89b-12d3-a456-426614174000", strings.ToLower},

	"duration":              {isDuration, "P1DT12H", nil},
	"uri-reference":         {isURIReference, "../page?q=1", nil},
	"iri":                   {isIRI, "https://example.com/café", nil},
	"iri-reference":         {isIRIReference, "../café", nil},
	"json-pointer":          {isJSONPointer, "/items/0", nil},
	"relative-json-pointer": {isRelativePointer, "1/name", nil},
}

// Names returns the names of the formats that are enforced, sorted.
func Names() []string { return slices.Sorted(maps.Keys(formats)) }

// hasLayout reports whether text is layout with a digit for each 'd' and a
// hexadecimal digit for each 'x'.
func hasLayout(text, layout string) bool {
	if len(text) != len(layout) {
		return false
	}
	for i := range len(layout) {
		c := text[i]
		var fits bool
		switch layout[i] {
		case 'd':
			fits = isDigit(c)
		case 'x':
			fits = isDigit(c) || isLetterUpTo(c, 'f')
		default:
			fits = c == layout[i]
		}
		if !fits {
			return false
		}
	}
	return true
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isAlphanumeric(c byte) bool { return isDigit(c) || isLetterUpTo(c, 'z') }

// isLetterUpTo reports whether c, in lower case, lies from 'a' to last.
func isLetterUpTo(c, last byte) bool {
	lower := c | 0x20
	return 'a' <= lower && lower <= last
}

func isUUID(text string) bool { return hasLayout(text, "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx") }

// isMadeOf reports whether text has only ASCII letters, digits and symbols.
func isMadeOf(text, symbols string) bool {
	for i := range len(text) {
		if !isAlphanumeric(text[i]) && strings.IndexByte(symbols, text[i]) < 0 {
			return false
		}
	}
	return true
}

func lazyRegexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
