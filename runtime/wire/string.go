package wire

import (
	"encoding/base64"
	"hash/maphash"
	"unicode/utf8"

	"github.com/toolgen/toolgen/internal/tree"
)

// string takes the current value as a string.
func (r *Reader) string() string {
	if !r.is('"') {
		return ""
	}
	s, raw := r.node, r.text()
	r.noteSecret(raw)
	var text string
	if s.Enum == nil {
		text = r.newString(raw)
	} else if i := r.enumIndex(raw); i >= 0 {
		text = s.Enum[i]
	} else {
		r.refuse(suggestion(string(raw), s.Enum))
		return ""
	}

	if r.digesting() {
		r.digest = maphash.String(seed, text)
	}
	switch {
	case (s.MinLength != nil || s.MaxLength != nil) && !fitsLength(text, s):
		r.refuse(" (" + plural(utf8.RuneCountInString(text), "character") + ")")
	case (s.Patterns != nil || s.Format != "") && !s.FitsShape(text):
		r.refuse("")
	case s.Base64:
		r.decodeBase64(raw)
	}
	return text
}

// bytes takes the current value as a string of base64.
func (r *Reader) bytes() []byte {
	s := r.node
	limited := s.MinLength != nil || s.MaxLength != nil || s.Patterns != nil || s.Format != "" || s.Enum != nil
	if limited || r.digesting() {
		decoded, _ := base64.StdEncoding.DecodeString(r.string()) // string has checked it
		return decoded
	}
	// A file may be large, so where there is nothing else to check it is read only once.
	if !r.is('"') {
		return nil
	}
	raw := r.text()
	r.noteSecret(raw)
	return r.decodeBase64(raw)
}

// decodeBase64 refuses the current value, whose text it is given, unless that is base64.
func (r *Reader) decodeBase64(text []byte) []byte {
	decoded := make([]byte, base64.StdEncoding.DecodedLen(len(text)))
	n, err := base64.StdEncoding.Decode(decoded, text)
	if err != nil {
		r.refuse("")
	}
	return decoded[:n]
}

// newString returns raw as a string. The short strings of one call share blocks of
// memory, as an allocation for each would take longer than checking it. The blocks
// are small, because a string that a tool keeps holds on to its whole block.
func (r *Reader) newString(raw []byte) string {
	const blockSize, longest = 512, 128
	if len(raw) > longest {
		return string(raw)
	}
	block := &r.shortStrings
	if block.Cap()-block.Len() < len(raw) {
		block.Reset()
		block.Grow(min(blockSize, len(raw)+len(r.in.data)-r.in.end))
	}
	start := block.Len()
	block.Write(raw)
	return block.String()[start:]
}

func (r *Reader) noteSecret(text []byte) {
	if r.secret {
		r.report.Secrets = append(r.report.Secrets, string(text))
	}
}

// enumIndex returns the index of the allowed value that text names, or -1.
func (r *Reader) enumIndex(text []byte) int {
	i := r.node.Find(text)
	if i >= 0 || r.isKey { // the keys of a map are never repaired
		return i
	}
	i = r.node.FindFolded(text)
	if i >= 0 {
		r.repair("read a value that differs in case, _ or - as an allowed one")
	}
	return i
}

func fitsLength(text string, s *tree.Schema) bool {
	// The count of characters lies between these two, so there is mostly no need to make it.
	most, fewest := len(text), (len(text)+utf8.UTFMax-1)/utf8.UTFMax
	if within(most, s.MinLength, s.MaxLength) && within(fewest, s.MinLength, s.MaxLength) {
		return true
	}
	return within(utf8.RuneCountInString(text), s.MinLength, s.MaxLength)
}

// bool takes the current value as a boolean.
func (r *Reader) bool() bool {
	if !r.is('t') {
		return false
	}
	token := r.token()
	if r.node.Enum != nil && r.node.Find(token) < 0 {
		r.refuse("")
	}
	r.digest = uint64(token[0])
	return token[0] == 't'
}
