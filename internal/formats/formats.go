// Package formats checks the values of JSON Schema's "format" keyword.
package formats

import (
	"maps"
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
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
		c, want := text[i], layout[i]
		hexLetter := want == 'x' && 'a' <= c|0x20 && c|0x20 <= 'f'
		if placeholder := want == 'd' || want == 'x'; placeholder && !isDigit(c) && !hexLetter || !placeholder && c != want {
			return false
		}
	}
	return true
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isAlphanumeric(c byte) bool { return isDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'z' }

func twoDigits(text string) int { return int(text[0]-'0')*10 + int(text[1]-'0') }

func isUUID(text string) bool { return hasLayout(text, "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx") }

// Dates and times follow RFC 3339, section 5.6. Package time reads both more
// (a comma before the fraction) and less (a leap second, a lower-case "t").

func isDateTime(text string) bool {
	return len(text) > 10 && (text[10] == 'T' || text[10] == 't') && isDate(text[:10]) && isTime(text[11:])
}

func isDate(text string) bool {
	if !hasLayout(text, "dddd-dd-dd") {
		return false
	}
	year, month, day := twoDigits(text)*100+twoDigits(text[2:]), twoDigits(text[5:]), twoDigits(text[8:])
	return 1 <= month && month <= 12 && 1 <= day &&
		(day <= 28 || time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC).Day() == day)
}

func isTime(text string) bool {
	if len(text) < 9 || text[5] != ':' || !hasLayout(text[6:8], "dd") {
		return false
	}
	minute, ok := minuteOfDay(text[:5])
	second, zone := twoDigits(text[6:]), text[8:]
	if len(zone) > 1 && zone[0] == '.' && isDigit(zone[1]) {
		zone = strings.TrimLeft(zone[1:], "0123456789")
	}
	if !ok || zone == "" {
		return false
	}
	if zone != "Z" && zone != "z" {
		offset, ok := minuteOfDay(zone[1:])
		switch {
		case ok && zone[0] == '+':
			minute -= offset
		case ok && zone[0] == '-':
			minute += offset
		default:
			return false
		}
	}
	const day = 24 * 60
	return second < 60 || second == 60 && (minute+day)%day == day-1 // a leap second ends a day of UTC
}

func minuteOfDay(text string) (int, bool) {
	if !hasLayout(text, "dd:dd") {
		return 0, false
	}
	hour, minute := twoDigits(text), twoDigits(text[3:])
	return hour*60 + minute, hour < 24 && minute < 60
}

// isHostname follows RFC 1123, section 2.1.
func isHostname(text string) bool {
	for label := range strings.SplitSeq(text, ".") {
		if label == "" || len(label) > 63 || label[0] == '-' || label[len(label)-1] == '-' || !isMadeOf(label, "-") {
			return false
		}
	}
	return len(text) <= 253
}

func isIPv4(text string) bool {
	addr, err := netip.ParseAddr(text)
	return err == nil && addr.Is4()
}

func isIPv6(text string) bool {
	addr, err := netip.ParseAddr(text)
	return err == nil && addr.Is6() && addr.Zone() == ""
}

var quotedLocalPart = lazyRegexp(`^"([ !#-\[\]-~]|\\[ -~])*"$`)

// isEmail follows the Mailbox of RFC 5321, section 4.1.2. Package net/mail
// would also take a display name and comments.
func isEmail(text string) bool {
	at := strings.LastIndexByte(text, '@')
	if at < 1 || at > 64 || len(text) > 254 {
		return false
	}
	local, domain := text[:at], text[at+1:]
	dotted := isMadeOf(local, ".!#$%&'*+-/=?^_`{|}~") && local[0] != '.' && local[at-1] != '.' && !strings.Contains(local, "..")
	if !dotted && !quotedLocalPart().MatchString(local) {
		return false
	}
	address, ok := inBrackets(domain)
	if !ok {
		return isHostname(domain)
	}
	if v6, ok := strings.CutPrefix(address, "IPv6:"); ok {
		return isIPv6(v6)
	}
	return isIPv4(address)
}

func inBrackets(text string) (string, bool) {
	text, opens := strings.CutPrefix(text, "[")
	text, closes := strings.CutSuffix(text, "]")
	return text, opens && closes
}

// isURI follows RFC 3986, appendix A. Package net/url takes spaces and much
// else that is no URI.
func isURI(text string) bool {
	scheme, rest, ok := strings.Cut(text, ":")
	if !ok || scheme == "" || isDigit(scheme[0]) || !isAlphanumeric(scheme[0]) || !isMadeOf(scheme, "+-.") {
		return false
	}
	rest, fragment, _ := strings.Cut(rest, "#")
	if after, ok := strings.CutPrefix(rest, "//"); ok {
		end := strings.IndexAny(after, "/?")
		if end < 0 {
			end = len(after)
		}
		if !isAuthority(after[:end]) {
			return false
		}
		rest = after[end:]
	}
	return isEscaped(rest, uriSymbols+":@/?") && isEscaped(fragment, uriSymbols+":@/?")
}

// uriSymbols may stand in every part of a URI after its scheme.
const uriSymbols = "-._~!$&'()*+,;=%"

var futureAddress = lazyRegexp(`^[vV][0-9a-fA-F]+\.[-._~!$&'()*+,;=:a-zA-Z0-9]+$`)

func isAuthority(text string) bool {
	if user, after, ok := strings.Cut(text, "@"); ok {
		if !isEscaped(user, uriSymbols+":") {
			return false
		}
		text = after
	}
	host := text
	if colon := strings.LastIndexByte(text, ':'); colon > strings.LastIndexByte(text, ']') {
		if strings.Trim(text[colon+1:], "0123456789") != "" {
			return false
		}
		host = text[:colon]
	}
	if address, ok := inBrackets(host); ok {
		return isIPv6(address) || futureAddress().MatchString(address)
	}
	return isEscaped(host, uriSymbols)
}

// isEscaped is isMadeOf, where each "%" must start an escape.
func isEscaped(text, symbols string) bool {
	for _, rest, ok := strings.Cut(text, "%"); ok; _, rest, ok = strings.Cut(rest, "%") {
		if len(rest) < 2 || !hasLayout(rest[:2], "xx") {
			return false
		}
	}
	return isMadeOf(text, symbols)
}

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
