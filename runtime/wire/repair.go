package wire

import (
	"bytes"
	"fmt"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolgen/toolgen/internal/tree"
)

// A repair accepts a near miss that loses nothing and has one meaning. This file
// has those that change a token. A name in the wrong case is repaired where it
// is looked up, and arguments that were sent twice where the reading ends.

// repair records a repair to the current value.
func (r *Reader) repair(message string) {
	if r.mode == decoding && len(r.report.Repairs) < maxRepairs {
		r.report.Repairs = append(r.report.Repairs, Problem{r.path(), message})
	}
}

func isEmptyArguments(data []byte) bool {
	if len(data) > 0 && data[0] == '{' {
		return false
	}
	text := trimSpace(data)
	return len(text) == 0 || string(text) == "null"
}

// repairAsAbsent reports whether the current value, that of an optional key, only
// says that there is none.
func (r *Reader) repairAsAbsent() bool {
	switch {
	case r.kind == 'n' && !r.nullable:
		r.repair("read null as absent")
	case r.input.ReadOnly && r.isEmptyString() && !takesEmptyString(r.node):
		r.repair(`read "" as absent`)
	default:
		return false
	}
	return true
}

func (r *Reader) isEmptyString() bool { return r.kind == '"' && len(r.token()) == len(`""`) }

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
	return listed && fitsLength("", s) && s.FitsShape("")
}

// convert repairs the current value into one of the wanted kind, or refuses it.
func (r *Reader) convert(want kind) bool {
	switch {
	case r.kind == '0' && want == '"':
		r.repair("read a number as a string")
		r.substitute(fmt.Appendf(nil, `"%s"`, r.token()))
		return true
	case r.kind == '"':
		if inner := innerJSON(r.text(), want); inner != nil {
			r.repair("read the JSON inside a string")
			r.substitute(inner)
			return true
		}
	}
	r.refuse("")
	r.skip()
	return false
}

// innerJSON returns a copy of the value of the wanted kind that text spells, or nil.
func innerJSON(text []byte, want kind) []byte {
	switch {
	case want == '{' || want == '[':
		text = escapeControlCharacters(trimSpace(text))
	case string(text) == "True" || string(text) == "False": // as Python prints them
		text = bytes.ToLower(text)
	}
	if !holdsJSON(text, want) {
		return nil
	}
	return bytes.Clone(text)
}

// holdsJSON reports whether text is exactly one JSON value of the wanted kind.
func holdsJSON(text []byte, want kind) bool {
	return len(text) > 0 && kinds[text[0]] == want && text[len(text)-1] > ' ' &&
		jsontext.Value(text).IsValid(allowDuplicates)
}

// repairControlCharacters is tried after a fault in the JSON. If all that is wrong
// is that strings hold raw line breaks or the like, it goes on in a copy of the
// text where they are escaped, and reports true.
func (r *Reader) repairControlCharacters() bool {
	escaped := escapeControlCharacters(r.in.data)
	if len(escaped) == len(r.in.data) {
		return false
	}
	if jsontext.NewDecoder(bytes.NewBuffer(escaped), allowDuplicates).SkipValue() != nil {
		return false
	}
	r.in.resumeIn(escaped)
	if r.mode == decoding {
		r.report.Repairs = append(r.report.Repairs, Problem{"", "read raw control characters in strings as escaped"})
	}
	return true
}

// escapeControlCharacters returns JSON text with an escape for each control
// character inside a string. If there is none, it returns text itself.
func escapeControlCharacters(text []byte) []byte {
	var escaped []byte
	copied, inString := 0, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '"':
			inString = !inString
		case c == '\\':
			i++
		case c < ' ' && inString:
			const hex = "0123456789abcdef"
			escaped = append(escaped, text[copied:i]...)
			escaped = append(escaped, '\\', 'u', '0', '0', hex[c>>4], hex[c&0xf])
			copied = i + 1
		}
	}
	if escaped == nil {
		return text
	}
	return append(escaped, text[copied:]...)
}
