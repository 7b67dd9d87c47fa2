package lint

import (
	"fmt"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/nearest"
)

// A Rule describes one check.
type Rule struct {
	Name    string
	Summary string // what it finds
	Stops   bool   // its findings stop generation
	OptIn   bool   // it runs only when enabled

	run func(*pass)
}

// rules is in the order of the manual. A new rule, say "stale-example", needs:
//
//   - a row here;
//   - its function, in rule_stale_example.go;
//   - tools that break it and tools that do not, in testdata/stale-example.txtar;
//   - a row in docs/lint.md.
var rules = []Rule{
	{
		Name: "missing-description", run: missingDescription, Stops: true,
		Summary: "a tool with no description",
	},
	{
		Name: "vague-description", run: vagueDescription,
		Summary: "a placeholder, or only generic words beyond the name",
	},
	{
		Name: "undescribed-parameter", run: undescribedParameter,
		Summary: "an argument with no description, or only its own name",
	},
	{
		Name: "overlapping-tools", run: overlappingTools,
		Summary: "two tools that a model could not tell apart",
	},
	{
		Name: "unknown-reference", run: unknownReference,
		Summary: "a description that names a tool or an argument which is not there",
	},
	{
		Name: "hidden-text", run: hiddenText,
		Summary: "invisible characters, or orders about other tools or about secrecy",
	},
	{
		Name: "identity-argument", run: identityArgument, Stops: true,
		Summary: "the caller's identity, permissions or credentials as an argument",
	},
	{
		Name: "credential-result", run: credentialResult, Stops: true,
		Summary: "a password, key or token in a result",
	},
	{
		Name: "broad-tool", run: broadTool,
		Summary: "free-form queries, shell, code, HTTP or field updates, without approval",
	},
	{
		Name: "effect-mismatch", run: effectMismatch,
		Summary: "a read tool that deletes, sends or changes something",
	},
	{
		Name: "missing-enum", run: missingEnum,
		Summary: "allowed values that the schema does not list",
	},
	{
		Name: "missing-constraint", run: missingConstraint,
		Summary: "a bound or a default that only the prose states",
	},
	{
		Name: "foreign-tag", run: foreignTag, Stops: true,
		Summary: "a validate or binding rule that no schema keyword can state",
	},
	{
		Name: "lost-null", run: lostNull,
		Summary: "an argument that is meant to take null, but whose Go type cannot",
	},
	{
		Name: "portability", run: portability, Stops: true,
		Summary: "a tool name, argument name or keyword that a provider refuses",
	},
	{
		Name: "token-budget", run: tokenBudget,
		Summary: "definitions over a set size or count",
	},
	{
		Name: "missing-usage", run: missingUsage, OptIn: true,
		Summary: "no word on when to use the tool, or on what to do when an ID is unknown",
	},
}

// Rules lists every rule, in the order of the manual.
func Rules() []Rule { return slices.Clone(rules) }

// CheckRule returns an error unless name is that of a lint rule.
func CheckRule(name string) error {
	var names []string
	for _, rule := range rules {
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
