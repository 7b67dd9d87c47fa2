package importer

import (
	"cmp"
	"fmt"
	"go/token"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/internal/words"
)

// This file turns a key or a value into a Go name. names.go chooses among such names.

// spellings holds, by their lower case, the words that Go does not simply capitalize.
var spellings = byLowerCase(`ACL AI API ARN ASCII AWS CI CIDR CLI CPU CSS CSV CVE CWE DB DNS DOI EOF GHSA
	GID GPS GPU GUID HTML HTTP HTTPS ID IP ISBN ISO JPEG JSON JWT LLM MCP MIME OCR OS PDF PID PNG PR RGB
	RPC RSS SDK SHA SKU SLA SMS SMTP SQL SSH SSL SVG TCP TLS TTL UDP UI UID URI URL USD UTC UTF8 UUID VM XML YAML
	GitHub GitLab GraphQL IPv4 IPv6 OAuth OAuth2`)

func byLowerCase(list string) map[string]string {
	index := map[string]string{}
	for word := range strings.FieldsSeq(list) {
		index[strings.ToLower(word)] = word
	}
	return index
}

// symbols name the characters that are all that some keys and values differ in.
var symbols = map[rune]string{
	'+': "Plus", '-': "Minus", '*': "Star", '/': "Slash", '=': "Equal", '<': "Less", '>': "Greater", '!': "Not",
	'%': "Percent", '&': "And", '|': "Or", '^': "Caret", '~': "Tilde", '.': "Dot", ',': "Comma", ';': "Semicolon",
	':': "Colon", '#': "Hash", '@': "At", '$': "Dollar", '?': "Question", '_': "Underscore",
	' ': "Space", '\t': "Tab", '\n': "Newline",
}

var twoCapitals = regexp.MustCompile(`^[A-Z]{2}$`)

// A value may be a whole sentence, so a name takes only its start.
const (
	maxNameWords   = 8
	maxNameSymbols = 12 // in bytes
)

// camelCase returns the words of text as part of a Go name. It is never empty.
func camelCase(text string) string {
	if twoCapitals.MatchString(text) { // such as the code of a country
		return text
	}
	if text == "" {
		return "Empty"
	}
	var name strings.Builder
	all := words.Split(text)
	for i, r := range text[:min(len(text), maxNameSymbols)] {
		// A sign is part of a value such as "+1" or "-created".
		if len(all) == 0 || (i == 0 && (r == '+' || r == '-')) {
			name.WriteString(cmp.Or(symbols[r], fmt.Sprintf("U%04X", r)))
		}
	}
	for _, word := range all[:min(len(all), maxNameWords)] {
		word = strings.Map(identifierRune, word)
		stem, plural := strings.CutSuffix(word, "s")
		switch {
		case spellings[word] != "":
			name.WriteString(spellings[word])
		case plural && spellings[stem] != "" && !strings.HasSuffix(stem, "s"):
			name.WriteString(spellings[stem] + "s")
		case endsInDigit(name.String()) && endsInDigit(word[:min(1, len(word))]): // 1.5 is not 15
			name.WriteString("_" + word)
		default:
			name.WriteString(model.Capitalized(word))
		}
	}
	return cmp.Or(name.String(), "Value")
}

func identifierRune(r rune) rune {
	if unicode.IsLetter(r) || unicode.IsDigit(r) {
		return r
	}
	return -1
}

func endsInDigit(text string) bool { return text != strings.TrimRight(text, "0123456789") }

// exported returns text as an exported name, after prefix if it cannot start one.
func exported(text, prefix string) string {
	name := camelCase(text)
	if !token.IsExported(name) {
		return prefix + name
	}
	return name
}

// singular returns the hint for an element of what h names.
func singular(h hint, otherwise string) hint {
	name := h.name
	hasSuffix := func(suffixes ...string) bool {
		return slices.ContainsFunc(suffixes, func(suffix string) bool {
			return len(name) > len(suffix) && strings.HasSuffix(name, suffix)
		})
	}
	switch {
	case hasSuffix("ookies", "ovies", "aches"):
		name = strings.TrimSuffix(name, "s")
	case hasSuffix("ies") && !hasSuffix("Series"):
		name = strings.TrimSuffix(name, "ies") + "y"
	case hasSuffix("sses", "xes", "ches", "shes", "tatuses", "liases"):
		name = strings.TrimSuffix(name, "es")
	case hasSuffix("s") && !hasSuffix("ss", "us", "is", "ies"):
		name = strings.TrimSuffix(name, "s")
	case hasSuffix("List"):
		name = strings.TrimSuffix(name, "List")
	default:
		name += otherwise
	}
	return hint{name: name}
}
