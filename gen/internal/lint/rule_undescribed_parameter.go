package lint

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/toolgen/toolgen/internal/words"
)

func undescribedParameter(p *pass) {
	const content = "what it means, its unit or format, and where the value comes from"
	for t := range p.tools() {
		explained := sync.OnceValue(func() words.Set { return explainedNames(t.Description) })
		for at := range p.places(t.Params) {
			text := strings.TrimSpace(at.Description)
			repeatsName := len(at.Enum) == 0 && onlyRepeats(text, at.Name)
			saysNothing := text == "" || placeholder.MatchString(text) || repeatsName
			if !saysNothing || !needsDescription(t, at) || explained().Has(words.Fold(at.Name)) {
				continue
			}
			advice := "say " + content
			if !t.fromJSON && !at.Go.Editable {
				advice = t.annotate(at, "description TEXT") + ", and " + advice
			}
			switch {
			case text == "":
				p.reportParam(t, at, "argument %q has no description; %s that says %s",
					at.label(), addText(t, at), content)
			case placeholder.MatchString(text):
				p.reportParam(t, at, "the description of argument %q is a placeholder; %s", at.label(), advice)
			default:
				p.reportParam(t, at, "the description of argument %q only repeats its name; %s", at.label(), advice)
			}
		}
	}
}

func needsDescription(t *Tool, at place) bool {
	switch {
	case len(at.Params) > 0: // an object is explained by its properties
		return false
	case len(at.Enum) == 1: // and a union's tag by its one value
		return false
	case t.fromJSON:
		return true
	}
	// A library's types can go many levels deep, and nobody will describe them all.
	return at.Go.Editable || (at.Go.Name != "" && at.parent == nil)
}

// addText returns the advice to give an argument a description.
func addText(t *Tool, at place) string {
	const comment = "write a comment above it"
	field := "//tool:field " + at.Go.Path + " description TEXT above the tool, with a text"
	switch {
	case t.fromJSON:
		return `add a "description"`
	case !at.Go.Editable:
		return "write " + field
	case t.awkward(at):
		return comment + ", or " + field
	}
	return comment
}

// explanations match the name of an argument where a tool's description explains it.
var explanations = []*regexp.Regexp{
	// "limit (int): Rows to return", "- limit - rows to return" and ":param limit: Rows to return".
	regexp.MustCompile(`([\w.-]+)[*'"\x60?]*(?: ?\([^()\n]*\))?(?::|\s[-–—])\s`),
	regexp.MustCompile(`@param (?:\{[^}]*\} )?\[?([\w.-]+)`),
	// A name that is quoted, or that is no English word, is not there by chance.
	regexp.MustCompile(`['"\x60]([\w.-]+)['"\x60]`),
	regexp.MustCompile(`\b([a-z][a-z\d]*(?:_[a-z\d]+|[A-Z][A-Za-z\d]*)+)\b`),
	regexp.MustCompile(`(?i)\b([\w-]+) (?:argument|parameter|(?:must|should|can|may) be|defaults to)\b`),
	regexp.MustCompile(`(?i)(?:^|[.;,] |\bwhere )(?:the )?([\w-]+) (?:is|are|sets|limits|selects|specifies|names) `),
}

// explainedNames returns, folded, the names that a tool's description explains.
func explainedNames(description string) words.Set {
	names := words.Set{}
	for _, explanation := range explanations {
		for _, m := range explanation.FindAllStringSubmatch(description, -1) {
			names[words.Fold(m[1])] = true
		}
	}
	return names
}

var (
	// aboutAnyValue are words that could describe any argument.
	aboutAnyValue = senseSet("argument value field input string optional required use")
	// glue leaves out the function words that can carry an argument's meaning,
	// such as "before" and "only".
	glue = words.NewSet("a an the this of for to is s")
)

// onlyRepeats reports whether text has no word of substance that name lacks.
func onlyRepeats(text, name string) bool {
	inName := senseSet(name)
	isNew := func(word string) bool {
		root := sense(word)
		return !inName.Has(root) && !aboutAnyValue.Has(root) && !glue.Has(word)
	}
	return words.Fold(text) == words.Fold(name) || !slices.ContainsFunc(words.Split(text), isNew)
}
