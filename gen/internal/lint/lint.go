// Package lint finds tool definitions that mislead a model, give it too much
// power, or would be refused by a provider.
//
// The rules read one neutral list of tools, made from Go source by the
// generator or from a provider's JSON by [ReadJSON]. They work offline and are
// deterministic. Since they gate builds, each stays silent when in doubt.
package lint

import (
	"cmp"
	"fmt"
	"go/token"
	"iter"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/nearest"
)

// A Finding is one thing to change.
type Finding struct {
	Rule    string
	Tool    string
	Path    string // of the parameter; "" when the finding is about the tool
	Pos     token.Position
	Message string // what is wrong, and what to write instead
	Stops   bool   // stops generation
}

// Config adjusts a run of [Check]. The zero value runs the default rules.
type Config struct {
	Enable    []string // opt-in rules to run
	Disable   []string // rules not to run, even if enabled
	MaxTokens int      // estimated tokens of all definitions; 0 means DefaultMaxTokens
	MaxTools  int      // 0 means DefaultMaxTools
}

// The limits of the token-budget rule, unless [Config] sets others.
const (
	DefaultMaxTokens = 20_000
	DefaultMaxTools  = 128 // the most that OpenAI's Chat Completions accepts
)

// A Rule describes one check.
type Rule struct {
	Name    string
	Summary string // what it finds
	Stops   bool   // its findings stop generation
	OptIn   bool   // it runs only when enabled
}

var rules = []struct {
	Rule
	run func(*pass)
}{
	{Rule{Name: "missing-description", Summary: "a tool with no description", Stops: true}, missingDescription},
	{Rule{Name: "vague-description", Summary: "a placeholder, generic words only, or nothing beyond the name"}, vagueDescription},
	{Rule{Name: "undescribed-parameter", Summary: "an argument with no description, or only its own name"}, undescribedParameter},
	{Rule{Name: "overlapping-tools", Summary: "two tools that a model could not tell apart"}, overlappingTools},
	{Rule{Name: "identity-argument", Summary: "the caller's identity, permissions or credentials as an argument", Stops: true}, identityArgument},
	{Rule{Name: "broad-tool", Summary: "free-form SQL, shell, code, HTTP or field updates, without approval"}, broadTool},
	{Rule{Name: "effect-mismatch", Summary: "a read tool that deletes, sends or changes something"}, effectMismatch},
	{Rule{Name: "missing-enum", Summary: "allowed values that the schema does not list"}, missingEnum},
	{Rule{Name: "foreign-tag", Summary: "a jsonschema or validate tag, which toolgen does not enforce"}, foreignTag},
	{Rule{Name: "lost-null", Summary: "an argument that is meant to take null, but whose Go type cannot"}, lostNull},
	{Rule{Name: "portability", Summary: "a tool name, argument name or keyword that a provider refuses", Stops: true}, portability},
	{Rule{Name: "token-budget", Summary: "definitions over a set size or count"}, tokenBudget},
	{Rule{Name: "missing-usage", Summary: "no word on when to use the tool, or on what to do when an ID is unknown", OptIn: true}, missingUsage},
}

// Rules lists every rule, in the order of the manual.
func Rules() []Rule {
	out := make([]Rule, len(rules))
	for i, r := range rules {
		out[i] = r.Rule
	}
	return out
}

// CheckRule returns an error unless name is that of a lint rule.
func CheckRule(name string) error {
	var names []string
	for _, rule := range Rules() {
		names = append(names, rule.Name)
	}
	if slices.Contains(names, name) {
		return nil
	}
	if meant := nearest.Name(name, names); meant != "" {
		return fmt.Errorf("there is no lint rule %q, but there is %s", name, meant)
	}
	return fmt.Errorf("there is no lint rule %q (%s)", name, strings.Join(names, ", "))
}

// Check runs the rules on tools, which are taken to be offered to a model
// together. The findings are sorted by position.
func Check(tools []Tool, c Config) []Finding {
	var findings []Finding
	for _, r := range rules {
		if slices.Contains(c.Disable, r.Name) || r.OptIn && !slices.Contains(c.Enable, r.Name) {
			continue
		}
		p := pass{rule: r.Rule, config: c, all: tools}
		r.run(&p)
		findings = append(findings, p.findings...)
	}
	slices.SortStableFunc(findings, func(a, b Finding) int {
		return cmp.Or(
			cmp.Compare(a.Pos.Filename, b.Pos.Filename),
			cmp.Compare(a.Pos.Line, b.Pos.Line),
			cmp.Compare(a.Pos.Column, b.Pos.Column),
			cmp.Compare(a.Tool, b.Tool),
		)
	})
	return withoutRepeats(findings)
}

// withoutRepeats keeps one finding for a line that several tools share, such as
// a field of a common type.
func withoutRepeats(findings []Finding) []Finding {
	seen := map[Finding]bool{}
	return slices.DeleteFunc(findings, func(f Finding) bool {
		if f.Pos.IsValid() {
			f.Tool = ""
		}
		repeat := seen[f]
		seen[f] = true
		return repeat
	})
}

// A pass is the run of one rule.
type pass struct {
	rule     Rule
	config   Config
	all      []Tool // with those for which the rule is switched off
	findings []Finding
}

// tools yields the tools that the rule applies to.
func (p *pass) tools() iter.Seq[*Tool] {
	return func(yield func(*Tool) bool) {
		for i := range p.all {
			if t := &p.all[i]; !slices.Contains(t.Nolint, p.rule.Name) && !yield(t) {
				return
			}
		}
	}
}

// params yields the parameters that the rule applies to, at every depth.
func (p *pass) params() iter.Seq2[*Tool, place] {
	return func(yield func(*Tool, place) bool) {
		for t := range p.tools() {
			for at := range t.places(p.rule.Name) {
				if !yield(t, at) {
					return
				}
			}
		}
	}
}

// report records a finding at pos, or at the tool if pos is zero.
func (p *pass) report(t *Tool, path string, pos token.Position, format string, args ...any) {
	p.findings = append(p.findings, Finding{
		Rule:    p.rule.Name,
		Tool:    t.Name,
		Path:    path,
		Pos:     cmp.Or(pos, t.Pos),
		Message: fmt.Sprintf(format, args...),
		Stops:   p.rule.Stops,
	})
}
