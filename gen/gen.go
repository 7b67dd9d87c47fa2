// Package gen turns annotated Go source into tool schemas and a dispatcher. It
// is the library behind the toolgen command.
//
// It computes and then writes: [Load] and [Package.Files] touch nothing, and
// return mistakes in the source as data.
package gen

import (
	"errors"
	"flag"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/gen/internal/describe"
	"github.com/toolgen/toolgen/gen/internal/diag"
	"github.com/toolgen/toolgen/gen/internal/directive"
	"github.com/toolgen/toolgen/gen/internal/lint"
	"github.com/toolgen/toolgen/gen/internal/load"
	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/gen/internal/toollist"
)

// A Diagnostic is one mistake in the source, or one finding of the linter. Its
// String method returns "file:line:col: message".
type Diagnostic = diag.Diagnostic

// An Edit is a change to the source that mends a [Diagnostic].
type Edit = diag.Edit

// Diagnostics is a list. Its Sorted method puts it in the order of the source,
// and drops the repeats that come from packages which share a type.
type Diagnostics = diag.List

// A Config adjusts a run. The zero value is ready to use.
type Config struct {
	Dir string // where patterns are read; "" is the current directory

	// Status, if not nil, is told what Load is about to wait for, since the go command
	// can take a minute with a cold cache. It is told "" when the waiting is over.
	Status func(string)

	Enable    []string // the opt-in lint rules to run
	Disable   []string // the lint rules not to run, even if enabled
	MaxTokens int      // the budget of the token-budget rule; 0 for its default
	MaxTools  int      // likewise
}

// AddLintFlags defines the flags that set c's options for the linter.
func (c *Config) AddLintFlags(flags *flag.FlagSet) {
	appendTo := func(list *[]string) func(string) error {
		return func(rules string) error {
			*list = append(*list, strings.Fields(strings.ReplaceAll(rules, ",", " "))...)
			return nil
		}
	}
	flags.Func("enable", "comma-separated opt-in `rules` to run", appendTo(&c.Enable))
	flags.Func("disable", "comma-separated `rules` not to run", appendTo(&c.Disable))
	flags.IntVar(&c.MaxTokens, "max-tokens", c.MaxTokens, "budget for the tokens of all definitions")
	flags.IntVar(&c.MaxTools, "max-tools", c.MaxTools, "budget for the number of tools")
}

// Validate returns an error if c names a rule that does not exist, or has a
// negative budget.
func (c Config) Validate() error {
	for _, rule := range slices.Concat(c.Enable, c.Disable) {
		if err := lint.CheckRule(rule); err != nil {
			return err
		}
	}
	if c.MaxTokens < 0 || c.MaxTools < 0 {
		return errors.New("a budget cannot be negative")
	}
	return nil
}

// lint runs the linter on tools, without the rules in nolint.
func (c Config) lint(tools []lint.Tool, nolint []string) Diagnostics {
	return lint.Check(tools, lint.Config{
		Enable:    c.Enable,
		Disable:   slices.Concat(c.Disable, nolint),
		MaxTokens: c.MaxTokens,
		MaxTools:  c.MaxTools,
	})
}

// A Package is one Go package that has been read.
type Package struct {
	Path        string      // its import path
	Diagnostics Diagnostics // in the order of the source

	model     *model.Package
	hasErrors bool
}

// Load reads the packages that the patterns name, as the go command would, and
// returns them sorted by import path. An error means that the patterns, the
// Config or the module are at fault. Mistakes in the source are Diagnostics.
func Load(c Config, patterns ...string) ([]*Package, error) {
	if err := c.Validate(); err != nil {
		return nil, err
	}
	if c.Status == nil {
		c.Status = func(string) {}
	}
	loaded, err := load.Packages(c.Dir, patterns, c.Status)
	if err != nil {
		return nil, err
	}
	packages := make([]*Package, len(loaded))
	for i, result := range loaded {
		packages[i] = analyze(result, c)
	}
	return packages, nil
}

// analyze gives the tools of a loaded package their schemas, and lints them.
func analyze(result load.Result, c Config) *Package {
	tools, diags := describe.Package(result.Package)
	diags = append(diags, result.Diags...)
	for _, d := range result.Nolints {
		if err := lint.CheckRule(d.Words[0]); err != nil {
			diags.Add(d.Pos, "%s: %v; the form is //tool:nolint RULE REASON", d, err)
		}
	}
	diags = append(diags, c.lint(tools, result.Package.Nolint)...)
	return &Package{
		Path:        result.Package.Path,
		Diagnostics: diags.Sorted(),
		model:       result.Package,
		hasErrors:   diags.HasErrors(),
	}
}

// HasErrors reports whether any of p's diagnostics stops generation.
func (p *Package) HasErrors() bool { return p.hasErrors }

// IsToolList reports whether a command's argument names a file that lists
// tools, and not a package.
func IsToolList(arg string) bool { return toollist.IsFile(arg) }

// LintFile lints a JSON file that lists tools in any provider's shape. It fails
// if it does not understand the arguments of some tool, which would otherwise
// pass unchecked.
func LintFile(c Config, name string) (Diagnostics, error) {
	if err := c.Validate(); err != nil {
		return nil, err
	}
	list, err := readWhole(name)
	if err != nil {
		return nil, err
	}
	return c.lint(lint.FromList(list), nil), nil
}

// DirectiveHelp returns the reference to every directive, as plain text.
func DirectiveHelp() string { return directive.Help() }

// A Rule describes one of the linter's checks.
type Rule = lint.Rule

// Rules lists the linter's checks.
func Rules() []Rule { return lint.Rules() }
