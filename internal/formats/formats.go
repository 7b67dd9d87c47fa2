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

// A charset is a set of bytes.
type charset [256]bool

func newCharset(chars string) *charset {
	var set charset
	for i := range len(chars) {
		set[chars[i]] = true
	}
	return &set
}

// holds reports whether every byte of text is in the set.
func (set *charset) holds(text string) bool {
	for i := range len(text) {
		if !set[text[i]] {
			return false
		}
	}
	return true
}

const (
	digits       = "0123456789"
	letters      = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	alphanumeric = letters + digits
)

var (
	digitChars  = newCharset(digits)
	hexChars    = newCharset(digits + "abcdefABCDEF")
	letterChars = newCharset(letters)
)

// hasLayout reports whether text is layout with a digit for each 'd'.
func hasLayout(text, layout string) bool {
	if len(text) != len(layout) {
		return false
	}
	for i := range len(layout) {
		fits := text[i] == layout[i]
		if layout[i] == 'd' {
			fits = digitChars[text[i]]
		}
		if !fits {
			return false
		}
	}
	return true
}

func isUUID(text string) bool {
	if len(text) != 36 || text[8] != '-' || text[13] != '-' || text[18] != '-' || text[23] != '-' {
		return false
	}
	return hexChars.holds(text[:8]) && hexChars.holds(text[9:13]) && hexChars.holds(text[14:18]) &&
		hexChars.holds(text[19:23]) && hexChars.holds(text[24:])
}

func lazyRegexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
