package directive

import (
	"go/ast"
	"go/token"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/toolgen/toolgen/gen/internal/diag"
	"github.com/toolgen/toolgen/internal/nearest"
)

// Go reads a mistyped directive as prose, and a guard would be lost in silence. This
// file finds such near misses, and tells them from sentences that only mention a
// directive. It has to guess, so the less a line looks like a directive, the better
// the rest must fit: the arguments, and the declaration that the comment stands on.

// A Site is what a comment stands on. The zero value is for one that stands on nothing.
type Site struct {
	On          Target
	Has         Set  // the declaration's directives
	FollowsCode bool // the comment is at the end of the declaration's line
}

var (
	// atStart matches a line such as "// +toolgen: hide": its marks, what stands for
	// "tool", what stands for the colon, the name, and the rest.
	atStart = regexp.MustCompile(`^([/*\s+@#!]*)([A-Za-z]+(?:-gen)?)( *:+ *|[-_./; ])([A-Za-z][-\w]*)(.*)`)
	// atEnd matches a line such as "// Never shown. //tool:hide": its prose, the gap,
	// the slashes, the name, and the rest.
	atEnd = regexp.MustCompile(`^(.*?\w.*?)(\s*)(// ?|\s)tool(?:gen)?:(\w+)(.*)`)
)

// A proseLine is one line of a comment that is no directive.
type proseLine struct {
	text       string
	pos        token.Pos
	isComment  bool   // it is a whole // comment, so it could be made a directive
	prev, next string // the words of the lines around it
}

// CheckProse reports the lines of group that were meant as directives, but are not.
func CheckProse(fset *token.FileSet, group *ast.CommentGroup, site Site, diags *diag.List) {
	for _, line := range proseLines(group) {
		if !strings.Contains(line.text, ":") && !strings.Contains(line.text, "tool") {
			continue // as most are, which spares them the regular expressions
		}
		if d, found := line.misspelled(fset, site); found {
			*diags = append(*diags, d)
		} else if d, found := line.buried(fset, site); found {
			*diags = append(*diags, d)
		}
	}
}

func proseLines(group *ast.CommentGroup) (lines []proseLine) {
	for _, comment := range group.List {
		if Is(comment) {
			continue
		}
		pos, isComment := comment.Pos(), strings.HasPrefix(comment.Text, "//")
		for text := range strings.Lines(strings.TrimSuffix(comment.Text, "*/")) {
			line := proseLine{text: strings.TrimRightFunc(text, unicode.IsSpace), pos: pos, isComment: isComment}
			if last := len(lines) - 1; last >= 0 {
				line.prev, lines[last].next = lines[last].words(), line.words()
			}
			lines = append(lines, line)
			pos += token.Pos(len(text))
		}
	}
	return lines
}

func (l proseLine) words() string { return strings.TrimLeft(l.text, "/* \t") }

// misspelled finds a directive that has a line to itself, but the wrong start.
func (l proseLine) misspelled(fset *token.FileSet, site Site) (diag.Diagnostic, bool) {
	m := atStart.FindStringSubmatch(l.text)
	if m == nil {
		return diag.Diagnostic{}, false
	}
	marks, tool, colon, word, rest := m[1], m[2], m[3], m[4], m[5]
	saysTool := slices.Contains([]string{"tool", "tools", "toolgen", "tool-gen"}, strings.ToLower(tool))
	if !saysTool && nearest.Name(tool, []string{"tool"}) == "" {
		return diag.Diagnostic{}, false
	}
	spec, known := specs[meantBy(word)]
	if !known || continuesSentence(spec, rest) || endsWithMention(l.prev) {
		return diag.Diagnostic{}, false
	}
	exact := strings.EqualFold(word, string(spec.Name)) && spec.fits(rest)
	wanted := spec.On&site.On != 0 && !site.Has.Has(spec.Name)
	isCode := strings.Contains(marks, "\t") && l.isComment // a code block may show anything
	commentedOut := strings.Contains(strings.TrimLeft(marks, "/"), "//")

	var meant bool
	switch {
	case commentedOut:
		meant = exact && wanted && !isCode && slices.Contains(guards, spec.Name)
	case isCode, !saysTool:
		meant = exact && wanted && colon == ":"
	case strings.Trim(colon, ":") == "":
		meant = true
	case strings.Contains(colon, ":"): // "Tool: name of the hammer" is a sentence
		meant = exact && (rest == "" || tool == strings.ToLower(tool))
	default:
		meant = exact && wanted && rest == "" && (colon != " " || marks == "//")
	}
	if !meant {
		return diag.Diagnostic{}, false
	}

	d := l.diagnostic(fset, 0, len(l.text)-len(rest))
	d.Message = "Go reads this as prose, not as a directive; write " +
		prefix + string(spec.Name) + ", spelled exactly so"
	if l.isComment && spec.fits(rest) {
		d.Edits = []diag.Edit{{Pos: d.Pos, End: d.End, NewText: prefix + string(spec.Name)}}
	}
	return d, true
}

// guards are the directives whose loss does harm.
var guards = []Name{Hide, Secret, Inject, Only, Omit, Readonly, Approve, Untrusted}

// buried finds a directive at the end of a line of prose.
func (l proseLine) buried(fset *token.FileSet, site Site) (diag.Diagnostic, bool) {
	m := atEnd.FindStringSubmatch(l.text)
	if m == nil {
		return diag.Diagnostic{}, false
	}
	prose, gap, slashes, word, rest := m[1], m[2], m[3], m[4], m[5]
	spec, known := specs[meantBy(word)]
	if !known || spec.On&site.On == 0 || site.Has.Has(spec.Name) || !spec.fits(rest) {
		return diag.Diagnostic{}, false
	}
	isCode := strings.HasPrefix(l.text, "//\t")
	if isCode || endsWithMention(prose) || continuesSentence(spec, rest) {
		return diag.Diagnostic{}, false
	}
	// In the middle of a sentence, it must look the part.
	if !endsSentence(prose) {
		lacksSlashes := strings.TrimSpace(slashes) == ""
		endsInWord := verbInS.MatchString(strings.TrimSpace(rest)) || strings.HasSuffix(rest, ".")
		if lacksSlashes || startsInLowerCase(l.next) || (endsInWord && !slices.Contains(guards, spec.Name)) {
			return diag.Diagnostic{}, false
		}
	}

	d := l.diagnostic(fset, len(prose)+len(gap), len(l.text)-len(rest))
	d.Message = prefix + string(spec.Name) +
		" is part of another comment, so Go reads it as prose; give it a line of its own above the declaration"
	if l.isComment && !site.FollowsCode {
		end := fset.PositionFor(l.pos+token.Pos(len(prose)), false)
		d.Edits = []diag.Edit{{Pos: end, End: d.End, NewText: "\n" + prefix + string(spec.Name)}}
	}
	return d, true
}

// diagnostic returns one for the bytes of l from start up to end.
func (l proseLine) diagnostic(fset *token.FileSet, start, end int) diag.Diagnostic {
	return diag.Diagnostic{
		Pos: fset.PositionFor(l.pos+token.Pos(start), false),
		End: fset.PositionFor(l.pos+token.Pos(end), false),
	}
}

// fits reports whether rest, which follows the directive's name, is its arguments.
func (s Spec) fits(rest string) bool {
	apart := rest == "" || unicode.IsSpace(rune(rest[0]))
	return apart && s.parse(&Directive{Text: strings.TrimSpace(rest)}) == nil
}

var (
	// mentions are the words after which a sentence goes on with a directive's name.
	mentions = strings.Fields(`a add adding an and annotated any as by called carries carry cf. directive e.g.
		each every for from has have i.e. if is labeled labelled lack lacks like mark marked marks need needs no nor
		not of on or per see tagged than the to unless unlike use uses using via when with without write`)
	// connectives are the words, verbs in -s apart, with which a sentence goes on after one.
	connectives = strings.Fields(`and are can cannot directive is may must on or should was will would`)
	// smallWords are in most sentences, and in few lists of names.
	smallWords = strings.Fields(`a an are for in is it of that the to which`)
)

func endsWithMention(prose string) bool {
	words := strings.Fields(strings.ToLower(prose))
	if len(words) == 0 {
		return false
	}
	last := strings.TrimLeft(words[len(words)-1], "(")
	return slices.Contains(mentions, last) || strings.ContainsAny(prose[len(prose)-1:], "(\"`'")
}

func endsSentence(prose string) bool { return strings.ContainsAny(prose[len(prose)-1:], ".!?;") }

func startsInLowerCase(text string) bool { return text != "" && unicode.IsLower(rune(text[0])) }

// continuesSentence reports whether rest, which follows the name of a directive,
// makes that name part of a sentence.
func continuesSentence(spec Spec, rest string) bool {
	if strings.ContainsAny(rest[:min(1, len(rest))], ",;)'\"`") {
		return true
	}
	words := strings.Fields(rest)
	if len(words) < 2 || (!slices.Contains(connectives, words[0]) && !verbInS.MatchString(words[0])) {
		return false
	}
	isSmall := func(word string) bool { return slices.Contains(smallWords, word) }
	return !spec.fits(rest) || slices.ContainsFunc(words, isSmall)
}

// MayHold reports whether Go source may hold a directive, without parsing it.
func MayHold(source string) bool {
	for {
		before, after, found := strings.Cut(source, prefix)
		if !found {
			return false
		}
		line := before[strings.LastIndexByte(before, '\n')+1:]
		if !strings.HasPrefix(strings.TrimSpace(line), "//") {
			return true
		}
		_, source, _ = strings.Cut(after, "\n")
	}
}

// MayHoldNearMiss is [MayHold] for a directive or a likely near miss of one.
func MayHoldNearMiss(source string) bool {
	return slices.ContainsFunc([]string{"tool:", "Tool:", "tools:", "toolgen:", "tool :"}, func(start string) bool {
		return strings.Contains(source, start)
	})
}
