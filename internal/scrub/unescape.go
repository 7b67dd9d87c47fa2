package scrub

import (
	"bytes"
	"html"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// A plainText is a text with its escapes undone. It serves only for comparing:
// it may undo what was never an escape, but does so alike in a secret and in a
// text that quotes it.
type plainText struct {
	text []byte
	ends []int // where, in the original, what became each byte ends
}

// origin returns the offset in the original of an offset in p.text.
func (p *plainText) origin(offset int) int {
	if offset == 0 {
		return 0
	}
	return p.ends[offset-1]
}

func unescape(text string) plainText {
	p := plainText{make([]byte, 0, len(text)), make([]int, 0, len(text))}
	for i := range len(text) {
		p.push(text[i], i+1)
	}
	p.dropQuoting()
	return p
}

// push appends c, and decodes the escape that it completes, if any. What comes of
// that is pushed in turn, so %2540 becomes %40 and then @.
func (p *plainText) push(c byte, end int) {
	p.text, p.ends = append(p.text, c), append(p.ends, end)
	decoded, length := lastEscape(p.text)
	keep := len(p.text) - length
	p.text, p.ends = p.text[:keep], p.ends[:keep]
	for i := range len(decoded) {
		p.push(decoded[i], end)
	}
}

// dropQuoting undoes the escapes that use no code: a mark before a character, as
// in \é, ^& and `$, a character twice, as SQL writes a quote, and + for a space.
func (p *plainText) dropQuoting() {
	kept := 0
	for i, c := range p.text {
		if c == '+' {
			c = ' '
		}
		switch {
		case c == '\\', c == '^', c == '`':
		case isPunctuation(c) && kept > 0 && c == p.text[kept-1]:
			p.ends[kept-1] = p.ends[i]
		default:
			p.text[kept], p.ends[kept] = c, p.ends[i]
			kept++
		}
	}
	p.text, p.ends = p.text[:kept], p.ends[:kept]
}

func isPunctuation(c byte) bool { return c < utf8.RuneSelf && !isAlphanumeric(c) }

// numericEscapes are a prefix and then a fixed number of digits.
var numericEscapes = []struct {
	prefix       string
	digits, base int
	isByte       bool // otherwise it is a code point
}{
	{`%`, 2, 16, true},
	{`\x`, 2, 16, true},
	{`\`, 3, 8, true},
	{`\u`, 4, 16, false},
	{`\U`, 8, 16, false},
}

// lastEscape returns the meaning and the length of the escape that text ends with,
// or "" and 0.
func lastEscape(text []byte) (decoded string, length int) {
	last := text[len(text)-1]
	afterBackslash := len(text) > 1 && text[len(text)-2] == '\\'
	control := strings.IndexByte("abfnrtv", last)
	switch {
	case afterBackslash && isPunctuation(last):
		return string(last), len(`\$`)
	case afterBackslash && control >= 0:
		return "\a\b\f\n\r\t\v"[control : control+1], len(`\n`)
	case last == ';':
		return lastEntity(text)
	}
	for _, escape := range numericEscapes {
		code, ok := lastNumber(text, escape.prefix, escape.digits, escape.base)
		length := len(escape.prefix) + escape.digits
		switch {
		case !ok:
		case escape.isByte:
			return string([]byte{byte(code)}), length
		case !utf16.IsSurrogate(code):
			return string(code), length
		default: // half of a pair, which stays until the other has come
			if first, paired := lastNumber(text[:len(text)-length], `\u`, 4, 16); paired {
				return string(utf16.DecodeRune(first, code)), length + len(`\ud83d`)
			}
		}
	}
	return "", 0
}

// lastNumber returns the number that text ends with, if that follows prefix.
func lastNumber(text []byte, prefix string, digits, base int) (rune, bool) {
	start := len(text) - digits
	if start < len(prefix) || string(text[start-len(prefix):start]) != prefix {
		return 0, false
	}
	code, err := strconv.ParseUint(string(text[start:]), base, 31)
	return rune(code), err == nil
}

// lastEntity is lastEscape for one of HTML or XML, such as &amp; or &#39;.
func lastEntity(text []byte) (decoded string, length int) {
	const longest = len("&#x0010FFFF;")
	tail := text[max(0, len(text)-longest):]
	start := bytes.LastIndexByte(tail, '&')
	if start < 0 {
		return "", 0
	}
	decoded = html.UnescapeString(string(tail[start:]))
	if utf8.RuneCountInString(decoded) != 1 {
		return "", 0
	}
	return decoded, len(tail) - start
}
