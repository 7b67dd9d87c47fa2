package lint

import (
	"go/token"
	"regexp"
)

var (
	// toolName is what Anthropic, OpenAI and Gemini all accept.
	toolName = regexp.MustCompile(`^[a-zA-Z_][a-zA-Z0-9_-]{0,63}$`)
	// argumentName is Anthropic's rule, which it applies at the top level only.
	argumentName = regexp.MustCompile(`^[a-zA-Z0-9_.-]{1,64}$`)
)

// A refusal is a part of a schema for which a provider refuses the request.
type refusal struct {
	path    string
	pos     token.Position
	message string
}

func portability(p *pass) {
	seen := map[[2]string]bool{}
	for t := range p.tools() {
		if !toolName.MatchString(t.Name) {
			p.report(t, "", t.NamePos, "not every provider accepts the tool name %q; %s of at most 64 ASCII letters, digits, _ and -, starting with a letter or _",
				t.Name, t.remedy("write //tool:name with a name", "use a name"))
		}
		id := [2]string{t.namespace, t.Name}
		if seen[id] {
			p.report(t, "", t.NamePos, "two tools are named %q, and a request may hold each name once; rename one", t.Name)
		}
		seen[id] = true
		for _, r := range t.refusals {
			p.report(t, r.path, r.pos, "%s", r.message)
		}
	}
	for t, at := range p.params() {
		if at.parent == nil && !argumentName.MatchString(at.Name) {
			p.report(t, at.Path, at.Pos, "Anthropic refuses the argument name %q; use 1 to 64 ASCII letters, digits, _, . and -%s",
				at.Name, t.remedy(", in a json tag or with //tool:name", ""))
		}
	}
}
