package jsondoc

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"
)

// Visible reports whether a reader can see r, or a word needs it. The two joiners
// are part of Persian and Indic words, and of emoji.
func Visible(r rune) bool { return unicode.IsGraphic(r) || r == '\u200c' || r == '\u200d' }

// Escape makes text from a document safe to show on one line. It spells each
// character that is not [Visible] as JSON would, so compact JSON keeps its meaning.
func Escape(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return !Visible(r) }) {
		return text
	}
	var out strings.Builder
	for _, r := range text {
		if Visible(r) {
			out.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&out, `\u%04x`, unit)
		}
	}
	return out.String()
}
