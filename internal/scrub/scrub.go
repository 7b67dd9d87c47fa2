// Package scrub takes secrets out of free text.
//
// An error may quote a secret in a URL, in HTML, in JSON or for a shell, and in
// several of these at once. So besides looking for each secret as it is, scrub
// undoes every escape in both the text and the secret, and compares what is left.
package scrub

import "strings"

// Mask stands in for a secret.
const Mask = "[secret]"

// minInWord is the length from which a secret is found inside a word. A shorter
// one, such as "0", would be found by chance, and would garble the text.
const minInWord = 6

// Text replaces each of secrets in text with [Mask], however its punctuation is
// escaped. A secret of under six bytes is replaced only as a whole word. The time
// taken is linear in the sizes of text and secrets.
func Text(text string, secrets []string) string {
	if len(secrets) == 0 {
		return text
	}
	literal, unescaped := newMatcher(), newMatcher()
	for _, secret := range secrets {
		if len(secret) <= len(text) { // no escape makes it shorter
			literal.add([]byte(secret))
			unescaped.add(unescape(secret).text)
		}
	}

	ends := make([]int, len(text)) // where the longest secret that starts at each byte ends
	for start, end := range literal.matches([]byte(text)) {
		ends[start] = max(ends[start], end)
	}
	plain := unescape(text)
	for start, end := range unescaped.matches(plain.text) {
		start, end = plain.origin(start), plain.origin(end)
		ends[start] = max(ends[start], end)
	}
	return mask(text, ends)
}

// mask puts one Mask in the place of each secret, or of several that overlap.
func mask(text string, ends []int) string {
	var masked strings.Builder
	hiddenUntil := 0
	for i, end := range ends {
		switch {
		case i < hiddenUntil:
		case end > 0:
			masked.WriteString(Mask)
		default:
			masked.WriteByte(text[i])
		}
		hiddenUntil = max(hiddenUntil, end)
	}
	return masked.String()
}

func isAlphanumeric(c byte) bool {
	return ('0' <= c && c <= '9') || ('a' <= c && c <= 'z') || ('A' <= c && c <= 'Z')
}
