package wire

import (
	"bytes"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
)

// A source is one JSON text being split into tokens: the arguments, a default,
// or the contents of a string that holds JSON.
type source struct {
	data []byte
	end  int // where the last token ended
	buf  bytes.Buffer
	dec  jsontext.Decoder
	tags map[tagPlace][]byte // see scout
}

// The Reader finds duplicates itself: keys that differ only in case count too.
var allowDuplicates = jsontext.AllowDuplicateNames(true)

func (s *source) reset(data []byte) {
	s.data, s.end, s.tags = data, 0, nil
	s.buf = *bytes.NewBuffer(data) // a Decoder reads a Buffer in place
	s.dec.Reset(&s.buf, allowDuplicates)
}

// next returns the next token as it was written. A jsontext.Token would
// allocate to give its text, and would round a number.
func (s *source) next() ([]byte, error) {
	if _, err := s.dec.ReadToken(); err != nil {
		return nil, err
	}
	start := s.end
	s.end = int(s.dec.InputOffset())
	for c := s.data[start]; c <= ' ' || c == ',' || c == ':'; c = s.data[start] {
		start++
	}
	return s.data[start:s.end], nil
}

// A kind is the first byte of a token, with '0' for every number and 't' for
// both booleans.
type kind byte

var kinds = [256]kind{
	'{': '{', '}': '}', '[': '[', ']': ']', '"': '"', 'n': 'n', 't': 't', 'f': 't', '-': '0',
	'0': '0', '1': '0', '2': '0', '3': '0', '4': '0', '5': '0', '6': '0', '7': '0', '8': '0', '9': '0',
}

// unquote returns the text of a string token, in place or in *scratch.
func unquote(token []byte, scratch *[]byte) []byte {
	rest := token[1 : len(token)-1]
	i := bytes.IndexByte(rest, '\\')
	if i < 0 {
		return rest
	}
	// The decoder has checked the text, so the runs between escapes are copied
	// whole. AppendUnquote would check each byte again, which doubles the time.
	text := slices.Grow((*scratch)[:0], len(rest))
	for ; i >= 0; i = bytes.IndexByte(rest, '\\') {
		if rest[i+1] == 'u' { // where there is one such there are many, and they pair up
			text, _ = jsontext.AppendUnquote(text[:0], token)
			rest = nil
			break
		}
		text, rest = append(append(text, rest[:i]...), unescaped[rest[i+1]]), rest[i+2:]
	}
	*scratch = append(text, rest...)
	return *scratch
}

var unescaped = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}
