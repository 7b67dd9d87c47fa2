package wire

import (
	"encoding/base64"
	"hash/maphash"
	"unicode/utf8"

	"github.com/toolgen/toolgen/internal/formats"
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
		text = string(raw)
	} else if i := r.enumIndex(raw); i >= 0 {
		text = s.Enum[i]
	} else {
		r.refuse(suggestion(string(raw), s.Enum))
		return ""
	}

	if r.digesting() {
		r.digest = maphash.String(seed, text)
	}
	if (s.MinLength != nil || s.MaxLength != nil) && !fitsLength(text, s) {
		r.refuse(" (" + plural(utf8.RuneCountInString(text), "character") + ")")
	} else if (s.Patterns != nil || s.Format != "" || s.Base64) && !fitsShape(text, s) {
		r.refuse("")
	}
	return text
}

func (r *Reader) enumIndex(text []byte) int {
	i := r.node.Find(text)
	if i < 0 && !r.isKey {
		if i = r.node.FindFolded(text); i >= 0 {
			r.repair("read a value that differs in case, _ or - as an allowed one")
		}
	}
	return i
}

func fitsLength(text string, s *tree.Schema) bool {
	// The count lies between these two, so there is mostly no need to make it.
	if within(len(text), s.MinLength, s.MaxLength) && within((len(text)+utf8.UTFMax-1)/utf8.UTFMax, s.MinLength, s.MaxLength) {
		return true
	}
	return within(utf8.RuneCountInString(text), s.MinLength, s.MaxLength)
}

func fitsShape(text string, s *tree.Schema) bool {
	for _, pattern := range s.Patterns {
		if !pattern.Matches(text) {
			return false
		}
	}
	if s.Format != "" {
		if format, enforced := formats.Lookup(s.Format); enforced && !format.Fits(text) {
			return false
		}
	}
	if s.Base64 {
		_, err := base64.StdEncoding.DecodeString(text)
		return err == nil
	}
	return true
}

// bool takes the current value as a boolean.
func (r *Reader) bool() bool {
	if !r.is('t') {
		return false
	}
	if r.node.Enum != nil && r.node.Find(r.token) < 0 {
		r.refuse("")
	}
	r.digest = uint64(r.token[0])
	return r.token[0] == 't'
}

// takesEmptyString reports whether "" fits s, which is resolved.
func takesEmptyString(s *tree.Schema) bool {
	for _, member := range s.Members() {
		if target, _, _ := member.Resolve(); takesEmptyString(target) {
			return true
		}
	}
	if s.Type != tree.String && !s.IsAny() {
		return false
	}
	listed := s.Enum == nil || s.Find(nil) >= 0
	return listed && fitsLength("", s) && fitsShape("", s)
}
