package directive

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

var listMarker = regexp.MustCompile(`^(?:([-*+•])|[0-9]+[.)]) +`)

// marker matches a line that is meant for another generator, such as "+optional"
// or "+kubebuilder:validation:Minimum=1".
var marker = regexp.MustCompile(`^\+[A-Za-z][-\w./]*(?:$|:\S| ?=)`)

// Reflow undoes the line breaks that only made a comment fit the page, so that
// wrapping it anew changes no byte. Paragraphs, list items and indented code
// keep their lines. Markers are dropped.
func Reflow(comment string) string {
	var out strings.Builder
	var inList, inCode, blank bool
	for line := range strings.Lines(comment) {
		text := strings.TrimSpace(line)
		if text == "" {
			blank = true
			continue
		}
		if marker.MatchString(text) {
			continue
		}
		indented := line[0] == ' ' || line[0] == '\t'
		expectsItem := inList || strings.HasSuffix(out.String(), ":")
		// A wrapped sentence may put "10." or "-" first on a line.
		item := listMarker.MatchString(text) && (indented || expectsItem || blank || out.Len() == 0)
		continuesItem := inList && !item && (indented || !blank)
		code := indented && !item && !continuesItem && out.Len() > 0

		switch {
		case out.Len() == 0:
		case blank && !(item && expectsItem):
			out.WriteString("\n\n")
		case item || code || inCode:
			out.WriteString("\n")
		default:
			out.WriteString(" ")
		}
		if code {
			text = strings.TrimRightFunc(strings.TrimPrefix(line, "\t"), unicode.IsSpace)
		} else if m := listMarker.FindStringSubmatch(text); item && m[1] != "" {
			text = "- " + text[len(m[0]):] // as gofmt would
		}
		out.WriteString(text)
		inList, inCode, blank = item || continuesItem, code, false
	}
	return out.String()
}

var (
	copula = regexp.MustCompile(`^(?:is|are) `)
	// verbInS leaves out the commonest words in -s that are no verbs.
	verbInS = regexp.MustCompile(`^(?:[a-z][-a-z]*[^\Wisua]s|has)\b`)
)

// DropName removes the Go name that a doc comment starts with, where that cannot
// change the meaning. "Limit results to one repo" keeps its first word.
func DropName(text, name string, on Target) string {
	subject := text
	if on == OnType {
		for _, article := range []string{"A ", "An ", "The "} {
			subject = strings.TrimPrefix(subject, article)
		}
	}
	rest, named := strings.CutPrefix(subject, name+" ")
	if !named {
		return text
	}
	_, first := utf8.DecodeRuneInString(name)
	innerCapital := strings.ContainsFunc(name[first:], unicode.IsUpper)
	switch {
	case copula.MatchString(rest):
		return capitalize(rest[len(copula.FindString(rest)):])
	case on&(OnFunc|OnConst) != 0 && innerCapital && verbInS.MatchString(rest):
		return capitalize(rest)
	}
	return text
}

// capitalize leaves alone a first word such as "iOS" or "page_token".
func capitalize(text string) string {
	word, _, _ := strings.Cut(text, " ")
	if word == "" || strings.ContainsFunc(word, func(r rune) bool { return unicode.IsUpper(r) || r == '_' }) {
		return text
	}
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + text[size:]
}

var docLink = regexp.MustCompile(`\[\*?([\pL_][\pL\pN_.]*)\]`)

// ResolveLinks replaces each doc link to a tool with the name that the model
// knows it by. The keys of tools are Go names such as "Store.OrderStatus".
func ResolveLinks(text string, tools map[string]string) string {
	if !strings.Contains(text, "[") {
		return text
	}
	return docLink.ReplaceAllStringFunc(text, func(link string) string {
		if name, ok := tools[strings.Trim(link, "[*]")]; ok {
			return name
		}
		return link
	})
}
