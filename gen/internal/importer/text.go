package importer

import (
	"cmp"
	"fmt"
	"go/ast"
	doccomment "go/doc/comment"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/toolgen/toolgen/gen/internal/directive"
	"github.com/toolgen/toolgen/internal/jsondoc"
	"github.com/toolgen/toolgen/internal/jsontag"
	"github.com/toolgen/toolgen/internal/tree"
)

// Text from the list is written only after "// " or after the name of a
// directive, and the functions here see to it that it holds no line break and
// nothing that a reviewer cannot see.

func oneLine(text string) string { return jsondoc.Escape(strings.Join(strings.Fields(text), " ")) }

var (
	plainWord = regexp.MustCompile(`^[A-Za-z_][-\w.]*$`)
	lineBreak = regexp.MustCompile(`\r\n|[\r\v\f\x{85}\x{2028}\x{2029}]`)
)

// quoteUnlessPlain returns text as one word of a directive.
func quoteUnlessPlain(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	return strconv.Quote(text)
}

// sample returns a default or an example of s, which is JSON, as a directive takes it.
func sample(json string, s *tree.Schema) string {
	bare := strings.Trim(json, `"`)
	isLiteral := bare == "true" || bare == "false" || bare == "null"
	if s.Type == tree.String && plainWord.MatchString(bare) && !isLiteral {
		return bare
	}
	return jsondoc.Escape(json)
}

// fitsTag reports whether encoding/json takes key as the name in a struct tag.
func fitsTag(key string) bool {
	return key != "" && jsontag.Parse("json:"+strconv.Quote(key+",")).Name == key
}

// rawControl matches an escape, which is to stay, or a control character.
var rawControl = regexp.MustCompile(`\\[[:print:]]|\\?[\x00-\x1f\x7f]`)

// patternText returns a pattern as the rest of a line, and reports whether it can be one.
func patternText(pattern string) (string, bool) {
	text := rawControl.ReplaceAllStringFunc(pattern, func(match string) string {
		if last := match[len(match)-1]; last < ' ' || last == 0x7f {
			return fmt.Sprintf(`\x%02X`, last)
		}
		return match
	})
	// A directive loses the spaces at its ends, and takes quotes there for a mistake.
	if text != strings.TrimSpace(text) || strings.ContainsAny(text[:1], "\"`") {
		text = "(?:" + text + ")"
	}
	return text, text == jsondoc.Escape(text)
}

// describe sets the prose of c.
func (c *comment) describe(text string) {
	c.prose = cleaned(text)
	if strings.ContainsFunc(text, func(r rune) bool { return !jsondoc.Visible(r) && !unicode.IsSpace(r) }) {
		c.todo("the description holds invisible characters, which are now spelled out")
	}
}

// cleaned returns a description with plain line breaks, no invisible character,
// and none of the indentation that a docstring has from its source.
func cleaned(text string) string {
	text = strings.ReplaceAll(lineBreak.ReplaceAllString(text, "\n"), "\t", "    ")
	lines := strings.Split(text, "\n")
	margin := len(text)
	for i, l := range lines {
		lines[i] = jsondoc.Escape(strings.TrimRightFunc(l, unicode.IsSpace))
		if i > 0 && lines[i] != "" {
			margin = min(margin, indentOf(lines[i]))
		}
	}
	// Lines that are indented under a heading such as "Args:" are meant to be.
	if !strings.HasSuffix(lines[0], ":") {
		for i := 1; i < len(lines); i++ {
			lines[i] = lines[i][min(margin, len(lines[i])):]
		}
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }

const width = 80 // of the text in a comment

var (
	// lineStart matches a word that means something at the start of a comment line.
	lineStart = regexp.MustCompile(`^([-*•#]$|[0-9]+[.)]$|\+|(?i:tools?\b|nolint|lint:))`)
	// forTools matches a line that a program other than toolgen would act on.
	forTools = regexp.MustCompile(`^\s*(\+\S|nolint|lint:|Code generated )`)
	listItem = regexp.MustCompile(`^\s*([-*+•]|[0-9]+[.)]) `)
	// otherBullet matches the indent, the bullet and the text of an item that has no "-".
	otherBullet = regexp.MustCompile(`^( *)([*+•]) +(.*)`)
	// standsAlone matches a heading, a table's row or a code fence.
	standsAlone = regexp.MustCompile("^(#+ |\\||```)")
	label       = regexp.MustCompile(`^[*_]*[-\w]+( [-\w]+)?( \(.*\))?[*_]*:`)
)

// wrap breaks a line between words. Later lines start with indent.
func wrap(line, indent string) (lines []string) {
	current, length := line[:indentOf(line)], 0
	for word := range strings.SplitSeq(strings.TrimLeft(line, " "), " ") {
		size := utf8.RuneCountInString(word)
		switch {
		case length == 0:
			current += word
		case length+1+size > width && word != "" && !lineStart.MatchString(word):
			lines = append(lines, strings.TrimRight(current, " "))
			current, length = indent+word, len(indent)
		default:
			current += " " + word
			length++
		}
		length += size
	}
	return append(lines, current)
}

// layOut returns the lines of a comment for a cleaned description. The generator
// joins the lines of a paragraph, so those that must stay apart get a blank line between.
func layOut(prose string) (lines []string) {
	previous := ""
	for line := range strings.SplitSeq(prose, "\n") {
		isItem, indented := listItem.MatchString(line), indentOf(line) > 0
		first, _ := utf8.DecodeRuneInString(line)
		startsList := isItem && !listItem.MatchString(previous) && !strings.HasSuffix(previous, ":")
		endsList := !isItem && listItem.MatchString(previous) && !unicode.IsLower(first)
		startsBlock := standsAlone.MatchString(line) || standsAlone.MatchString(previous) || label.MatchString(line)
		adjacent := line != "" && previous != "" && !indented && indentOf(previous) == 0
		if adjacent && (startsList || endsList || startsBlock) {
			lines = append(lines, "")
		}
		switch bullet := otherBullet.FindStringSubmatch(line); {
		case bullet != nil: // as an item it would get a "-", but as indented text it stays as it is
			lines = append(lines, cmp.Or(bullet[1], "  ")+bullet[2]+"\t"+bullet[3])
		case isItem:
			lines = append(lines, wrap(line, strings.Repeat(" ", indentOf(line)+2))...)
		case indented:
			lines = append(lines, line)
		case line != "" || previous != "":
			lines = append(lines, wrap(line, "")...)
		}
		previous = line
	}
	return lines
}

// proseLines returns the comment lines that give a declaration its description.
// They are ordinary prose if the generator would read the same words from that,
// and otherwise //tool:description lines.
func proseLines(c *comment, name string, on directive.Target) (lines []string, verbatim bool) {
	if c.prose == "" {
		return nil, false
	}
	text := layOut(c.prose)
	if on == directive.OnType {
		text = asGofmtWrites(text)
	}
	for _, l := range text {
		if strings.HasPrefix(l, "\t") {
			lines = append(lines, "//"+l)
		} else {
			lines = append(lines, strings.TrimSpace("// "+l))
		}
	}
	if !c.verbatim && !slices.ContainsFunc(text, forTools.MatchString) && readsAs(lines, name, on, c.prose) {
		return lines, false
	}
	lines = nil
	for paragraph := range strings.SplitSeq(c.prose, "\n") {
		if paragraph = oneLine(paragraph); paragraph != "" {
			for _, l := range wrap(paragraph, "") {
				lines = append(lines, line{"description", l}.String())
			}
		}
	}
	return lines, true
}

// todoLines returns the text of a TODO comment.
func todoLines(todo string, verbatim bool) []string {
	if verbatim { // some part of the comment was taken for a mistyped directive
		return []string{"TODO: " + strings.ReplaceAll(todo, "tool", `\u0074ool`) + "."}
	}
	return wrap("TODO: "+todo+".", "")
}

// asGofmtWrites returns the lines of a top-level comment as gofmt leaves them.
func asGofmtWrites(lines []string) []string {
	doc := new(doccomment.Parser).Parse(strings.Join(lines, "\n"))
	return strings.Split(strings.TrimRight(string(new(doccomment.Printer).Comment(doc)), "\n"), "\n")
}

// readsAs reports whether the generator takes lines for prose with the words of want.
func readsAs(lines []string, name string, on directive.Target, want string) bool {
	var group ast.CommentGroup
	for _, l := range lines {
		group.List = append(group.List, &ast.Comment{Text: l})
	}
	got := directive.DropName(directive.Reflow(group.Text()), name, on)
	return slices.Equal(strings.Fields(got), strings.Fields(want))
}
