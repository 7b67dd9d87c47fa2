// Package gen turns annotated Go source into tool schemas and a dispatcher. It
// is the library behind the toolgen command.
//
// It computes and then writes: [Load] and [Package.Files] touch nothing, and
// return mistakes in the source as data.
package gen

import (
	"go/token"
	"os"
	"slices"

	"github.com/toolgen/toolgen/gen/internal/describe"
	"github.com/toolgen/toolgen/gen/internal/diag"
	"github.com/toolgen/toolgen/gen/internal/directive"
	"github.com/toolgen/toolgen/gen/internal/lint"
	"github.com/toolgen/toolgen/gen/internal/load"
	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/internal/tree"
)

// A Diagnostic is one mistake in the source, or one finding of the linter. Its
// String method returns "file:line:col: message".
type Diagnostic = diag.Diagnostic

// A Config adjusts a run. The zero value is ready to use.
type Config struct {
	Dir string // where patterns are read; "" is the current directory

	Enable    []string // the opt-in lint rules to run
	MaxTokens int      // the budget of the token-budget rule; 0 for its default
	MaxTools  int      // likewise
}

func (c Config) lint() (lint.Config, error) {
	for _, rule := range c.Enable {
		if err := lint.CheckRule(rule); err != nil {
			return lint.Config{}, err
		}
	}
	return lint.Config{Enable: c.Enable, MaxTokens: c.MaxTokens, MaxTools: c.MaxTools}, nil
}

// A Package is one Go package that has been read.
type Package struct {
	Path        string // its import path
	Diagnostics []Diagnostic

	model     *model.Package
	hasErrors bool
}

// Load reads the packages that the patterns name, as the go command would, and
// returns them sorted by import path. An error means that the patterns, the
// Config or the module are at fault. Mistakes in the source are Diagnostics.
func Load(c Config, patterns ...string) ([]*Package, error) {
	rules, err := c.lint()
	if err != nil {
		return nil, err
	}
	loaded, err := load.Packages(c.Dir, patterns)
	if err != nil {
		return nil, err
	}
	packages := make([]*Package, len(loaded))
	for i, result := range loaded {
		tools, diags := describe.Package(result.Package)
		rules.Disable = result.Package.Nolint
		diags = append(diags, result.Diags...)
		for _, d := range result.Nolints {
			if err := lint.CheckRule(d.Words[0]); err != nil {
				diags.Add(d.Pos, "%s: %v; the form is //tool:nolint RULE REASON", d, err)
			}
		}
		// No nolint can excuse a bad or repeated tool name, so those are errors
		// already, and the linter need not say so again.
		wrong := len(diags)
		for _, finding := range findings(tools, rules) {
			if finding.Rule != "portability" || !slices.ContainsFunc(diags[:wrong], func(d Diagnostic) bool { return d.Pos == finding.Pos }) {
				diags = append(diags, finding)
			}
		}
		packages[i] = &Package{Path: result.Package.Path, Diagnostics: diags.Sorted(), model: result.Package, hasErrors: diags.HasErrors()}
	}
	return packages, nil
}

// HasErrors reports whether any of p's diagnostics stops generation.
func (p *Package) HasErrors() bool { return p.hasErrors }

// Tools returns p's tools, sorted by name, or none if p has errors.
func (p *Package) Tools() []tree.Tool {
	if p.HasErrors() {
		return nil
	}
	tools := make([]tree.Tool, len(p.model.Tools))
	for i, tool := range p.model.Tools {
		tools[i] = tool.Tool
	}
	return tools
}

// LintFile lints a JSON file that lists tools in any provider's shape.
func LintFile(c Config, name string) ([]Diagnostic, error) {
	rules, err := c.lint()
	if err != nil {
		return nil, err
	}
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	tools, err := lint.ReadJSON(name, data)
	if err != nil {
		return nil, err
	}
	return findings(tools, rules), nil
}

func findings(tools []lint.Tool, rules lint.Config) (diags diag.List) {
	declared := map[string]token.Position{}
	for _, tool := range tools {
		declared[tool.Name] = tool.Pos
	}
	for _, f := range lint.Check(tools, rules) {
		d := Diagnostic{Pos: f.Pos, Message: f.Message, Rule: f.Rule, Tool: f.Tool, Path: f.Path, Warning: !f.Stops}
		if tool := declared[f.Tool]; tool.Filename != f.Pos.Filename { // as on a field of a shared type
			d.Related = tool
		}
		diags = append(diags, d)
	}
	return diags
}

// DirectiveHelp returns the reference to every directive, as plain text.
func DirectiveHelp() string { return directive.Help() }

// A Rule describes one of the linter's checks.
type Rule = lint.Rule

// Rules lists the linter's checks.
func Rules() []Rule { return lint.Rules() }
