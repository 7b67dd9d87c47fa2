package lint

import (
	"regexp"
	"slices"

	"github.com/toolgen/toolgen/internal/words"
)

var (
	saysWhen = regexp.MustCompile(`(?i)\b(when(ever)?|before|after|instead|prefer|useful|` +
		`(use|call) (this|it|for|to|if|only)|(best|ideal|good|used|intended|meant) (for|to|if)|if (the user|you))\b`)

	// These say where an ID comes from, in the description of the argument or of the tool.
	saysSource = regexp.MustCompile(`(?i)\b(unknown|not known|(not|n't) (know|have)|ask|from|returned|printed|` +
		`shown|listed|given by|obtain\w*|look\w* (it )?up|f(i|ou)nd|first|(use|call|see) \W?\w+[_-]\w+)\b`)
	saysIDSource = regexp.MustCompile(`(?i)\bIDs?\b[^.]*\b(unknown|not known|returned by|comes? from)\b|` +
		`\b(ask|find|get|obtain|look up|know|have)( for)? (the|an?|its|their) (\w+ )?IDs?\b`)
)

func missingUsage(p *pass) {
	for t := range p.tools() {
		if !words.IsEnglish(t.Description) {
			continue
		}
		if !saysWhen.MatchString(t.Description) {
			p.report(t, t.DocPos, `the description of %q does not say when to use it; `+
				`add a sentence such as "Use it when the user asks ..."`, t.Name)
		}
		if saysIDSource.MatchString(t.Description) {
			continue
		}
		for at := range p.places(t.Params) {
			if at.parent == nil && at.Required && isID(at.Name) && !saysSource.MatchString(at.Description) {
				p.reportParam(t, at, `nothing says what to do when %q is unknown, so a model may invent it; `+
					`name the tool that returns it, or add "If unknown, ask the user."`, at.Name)
			}
		}
	}
}

// isID reports whether name is that of an identifier, such as order_id.
func isID(name string) bool {
	parts := words.Split(name)
	return len(parts) > 0 && slices.Contains([]string{"id", "ids", "uid", "uuid"}, parts[len(parts)-1])
}
