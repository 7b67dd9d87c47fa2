package wire

import (
	"bytes"
	"slices"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// A source is one JSON text being split into tokens: the arguments, a default,
// or the contents of a string that holds JSON.
type source struct {
	data       []byte
	start, end int // of the last token
	buf        bytes.Buffer
	dec        jsontext.Decoder
	tags       map[tagPlace][]byte // see tagFinder
}

// The Reader finds duplicates itself: keys that differ only in case count too.
var allowDuplicates = jsontext.AllowDuplicateNames(true)

func (s *source) reset(data []byte) {
	s.data, s.start, s.end, s.tags = data, 0, 0, nil
	s.buf = *bytes.NewBuffer(data) // a Decoder reads a Buffer in place
	s.dec.Reset(&s.buf, allowDuplicates)
}

// resumeIn goes on in data, which is the same as s.data up to the end of the last token.
func (s *source) resumeIn(data []byte) {
	end := s.end
	s.reset(data)
	for s.end < end {
		_, _ = s.next() // these tokens have been read before
	}
}

// next reads a token, and notes where it lies. A jsontext.Token would allocate
// to give its text, and would round a number.
func (s *source) next() (kind, error) {
	if _, err := s.dec.ReadToken(); err != nil {
		return 0, err
	}
	start := s.end
	for kinds[s.data[start]] == 0 { // space, a comma or a colon
		start++
	}
	s.start, s.end = start, int(s.dec.InputOffset())
	return kinds[s.data[start]], nil
}

// token returns the last token as it was written.
func (s *source) token() []byte { return s.data[s.start:s.end] }

// depth returns how many objects and arrays are open.
func (s *source) depth() int { return s.dec.StackDepth() }

// A kind is the first byte of a token, with '0' for every number and 't' for
// both booleans.
type kind byte

var kinds = [256]kind{
	'{': '{', '}': '}', '[': '[', ']': ']', '"': '"', 'n': 'n', 't': 't', 'f': 't', '-': '0',
	'0': '0', '1': '0', '2': '0', '3': '0', '4': '0', '5': '0', '6': '0', '7': '0', '8': '0', '9': '0',
}

// unquote returns the text of a string token, in place or in *scratch. The token
// must be valid. jsontext.AppendUnquote would check it again, which doubles the time.
func unquote(token []byte, scratch *[]byte) []byte {
	rest := token[1 : len(token)-1]
	i := bytes.IndexByte(rest, '\\')
	if i < 0 {
		return rest
	}
	text := slices.Grow((*scratch)[:0], len(rest))
	for ; i >= 0; i = bytes.IndexByte(rest, '\\') {
		text = append(text, rest[:i]...)
		for rest = rest[i:]; len(rest) > 0 && rest[0] == '\\'; {
			if rest[1] != 'u' {
				text = append(text, unescaped[rest[1]])
				rest = rest[len(`\n`):]
				continue
			}
			const size = len(`\u00e9`)
			char := hexRune(rest[2:size])
			rest = rest[size:]
			if utf16.IsSurrogate(char) {
				char = utf16.DecodeRune(char, hexRune(rest[2:size]))
				rest = rest[size:]
			}
			text = utf8.AppendRune(text, char)
		}
	}
	*scratch = append(text, rest...)
	return *scratch
}

// hexRune reads four hexadecimal digits.
func hexRune(digits []byte) (char rune) {
	for _, c := range digits {
		char = char<<4 | rune(c&0xf+9*(c>>6)) // a letter has bit 6 set, and A and a end in 1
	}
	return char
}

var unescaped = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

// trimSpace trims what JSON takes for space, which is less than Unicode does.
func trimSpace(text []byte) []byte { return bytes.Trim(text, " \t\r\n") }
