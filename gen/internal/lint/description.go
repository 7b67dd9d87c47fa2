package lint

import (
	"regexp"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/words"
)

func missingDescription(p *pass) {
	for t := range p.tools() {
		if strings.TrimSpace(t.Description) == "" {
			p.report(t, "", t.DocPos, "tool %q has no description; %s that says what it does, what it returns and when to use it",
				t.Name, t.remedy("write a doc comment", `add a "description"`))
		}
	}
}

// aboutAnyValue are words that could describe any argument.
var aboutAnyValue = words.RootSet("argument value field input string optional required use")

func undescribedParameter(p *pass) {
	const content = "what it means, its unit or format, and where the value comes from"
	for t, at := range p.params() {
		// An object is explained by its properties, and a union's tag by its one value.
		if len(at.Params) > 0 || len(at.Enum) == 1 {
			continue
		}
		switch text := strings.TrimSpace(at.Description); {
		case text == "":
			p.report(t, at.Path, at.Pos, "argument %q has no description; %s that says %s",
				at.label(), t.remedy("write a comment above it", `add a "description"`), content)
		case placeholder.MatchString(text):
			p.report(t, at.Path, at.Pos, "the description of argument %q is a placeholder; say %s", at.label(), content)
		case len(at.Enum) == 0 && onlyRepeats(text, at.Name):
			p.report(t, at.Path, at.Pos, "the description of argument %q only repeats its name; say %s", at.label(), content)
		}
	}
}

// onlyRepeats reports whether text has no word of substance that name lacks.
func onlyRepeats(text, name string) bool {
	inName := words.RootSet(name)
	return words.Fold(text) == words.Fold(name) || !slices.ContainsFunc(words.Split(text), func(w string) bool {
		root := words.Root(w)
		return !inName.Has(root) && !aboutAnyValue.Has(root) && !glue.Has(w)
	})
}

// glue leaves out the function words that can carry an argument's meaning, such
// as "before" and "only".
var glue = words.NewSet("a an the this of for to is s")

var (
	saysWhen = regexp.MustCompile(`(?i)\b(when(ever)?|before|after|instead|prefer|useful|` +
		`(use|call) (this|it|for|to|if|only)|(best|ideal|good|used|intended|meant) (for|to|if)|if (the user|you))\b`)
	saysWhence = regexp.MustCompile(`(?i)\b(unknown|not known|(not|n't) (know|have)|ask|from|returned|printed|shown|listed|given by|` +
		`obtain\w*|look\w* (it )?up|f(i|ou)nd|first|(use|call|see) \W?\w+[_-]\w+)\b`)
	saysIDSource = regexp.MustCompile(`(?i)\bIDs?\b[^.]*\b(unknown|not known|returned by|comes? from)\b|` +
		`\b(ask|find|get|obtain|look up|know|have)( for)? (the|an?|its|their) (\w+ )?IDs?\b`)
)

func missingUsage(p *pass) {
	for t := range p.tools() {
		if !words.IsEnglish(t.Description) {
			continue
		}
		if !saysWhen.MatchString(t.Description) {
			p.report(t, "", t.DocPos, `the description of %q does not say when to use it; add a sentence such as "Use it when the user asks ..."`, t.Name)
		}
		if saysIDSource.MatchString(t.Description) {
			continue
		}
		for at := range t.places(p.rule.Name) {
			if at.parent == nil && at.Required && isID(at.Name) && !saysWhence.MatchString(at.Description) {
				p.report(t, at.Path, at.Pos, `nothing says what to do when %q is unknown, so a model may invent it; name the tool that returns it, or add "If unknown, ask the user."`, at.Name)
			}
		}
	}
}

// isID reports whether name is that of an identifier, such as order_id.
func isID(name string) bool {
	ws := words.Split(name)
	return len(ws) > 0 && slices.Contains([]string{"id", "ids", "uid", "uuid"}, ws[len(ws)-1])
}
