// Package lint finds tool definitions that mislead a model, give it too much
// power, or would be refused by a provider.
//
// The rules read one neutral list of tools, which the generator makes from Go
// source and [FromList] from a provider's JSON. They work offline and are
// deterministic. Since they gate builds, each stays silent when in doubt.
//
// The table in rules.go lists the rules, and says how to add one.
package lint

import (
	"cmp"
	"fmt"
	"go/token"
	"iter"
	"slices"

	"github.com/toolgen/toolgen/gen/internal/diag"
)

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

func (c Config) runs(r Rule) bool {
	wanted := !r.OptIn || slices.Contains(c.Enable, r.Name)
	return wanted && !slices.Contains(c.Disable, r.Name)
}

// Check runs the rules on tools, which are taken to be offered to a model
// together. The findings are in the order of the source.
func Check(tools []Tool, c Config) diag.List {
	var findings diag.List
	for _, r := range rules {
		if !c.runs(r) {
			continue
		}
		p := pass{rule: r, config: c, all: tools}
		r.run(&p)
		findings = append(findings, p.findings...)
	}
	return findings.Sorted()
}

// A pass is the run of one rule.
type pass struct {
	rule     Rule
	config   Config
	all      []Tool // including those for which the rule is switched off
	findings diag.List
}

// tools yields the tools that the rule applies to.
func (p *pass) tools() iter.Seq[*Tool] {
	return func(yield func(*Tool) bool) {
		for i := range p.all {
			t := &p.all[i]
			if !slices.Contains(t.Nolint, p.rule.Name) && !yield(t) {
				return
			}
		}
	}
}

// arguments yields the arguments that the rule applies to, at every depth.
func (p *pass) arguments() iter.Seq2[*Tool, place] {
	return func(yield func(*Tool, place) bool) {
		for t := range p.tools() {
			for at := range p.places(t.Params) {
				if !yield(t, at) {
					return
				}
			}
		}
	}
}

// places yields params and all that is nested in them, apart from those for
// which the rule is switched off.
func (p *pass) places(params []Param) iter.Seq[place] {
	return func(yield func(place) bool) { p.visit(params, nil, yield) }
}

func (p *pass) visit(params []Param, parent *place, yield func(place) bool) bool {
	for i := range params {
		at := place{&params[i], parent}
		if slices.Contains(at.Nolint, p.rule.Name) {
			continue
		}
		if !yield(at) || !p.visit(at.Params, &at, yield) {
			return false
		}
	}
	return true
}

// report records a finding about t at pos, or at its declaration if pos is
// zero. The rule may add to the finding until it reports the next.
func (p *pass) report(t *Tool, pos token.Position, format string, args ...any) *diag.Diagnostic {
	finding := diag.Diagnostic{
		Pos:     cmp.Or(pos, t.Pos),
		Message: fmt.Sprintf(format, args...),
		Rule:    p.rule.Name,
		Tool:    t.Name,
		Warning: !p.rule.Stops,
	}
	if finding.Pos.Filename != t.Pos.Filename { // as on a field of a shared type
		finding.Related = t.Pos
	}
	p.findings = append(p.findings, finding)
	return &p.findings[len(p.findings)-1]
}

// reportParam is like report, for a finding about an argument or a result field.
func (p *pass) reportParam(t *Tool, at place, format string, args ...any) *diag.Diagnostic {
	finding := p.report(t, at.Pos, format, args...)
	finding.Path, finding.End = at.Path, at.End
	return finding
}
