// Package golangci is a module plugin that adds toolgen's analyzer to
// golangci-lint, under the name "toolgen". Importing it registers it.
//
// docs/lint.md shows the two files that switch it on.
package golangci

import (
	"github.com/golangci/plugin-module-register/register"
	"golang.org/x/tools/go/analysis"

	"github.com/toolgen/toolgen/gen"
	"github.com/toolgen/toolgen/gen/analyzer"
)

func init() { register.Plugin("toolgen", newPlugin) }

// settings are those in .golangci.yml. They are named as the flags of "toolgen lint" are.
type settings struct {
	Enable    []string `json:"enable"`
	Disable   []string `json:"disable"`
	MaxTokens int      `json:"max-tokens"`
	MaxTools  int      `json:"max-tools"`
}

type plugin struct{ config gen.Config }

func newPlugin(raw any) (register.LinterPlugin, error) {
	s, err := register.DecodeSettings[settings](raw)
	if err != nil {
		return nil, err
	}
	config := gen.Config{Enable: s.Enable, Disable: s.Disable, MaxTokens: s.MaxTokens, MaxTools: s.MaxTools}
	if err := config.Validate(); err != nil {
		return nil, err
	}
	return plugin{config}, nil
}

func (p plugin) BuildAnalyzers() ([]*analysis.Analyzer, error) {
	return []*analysis.Analyzer{analyzer.New(p.config)}, nil
}

// GetLoadMode asks for syntax only, since the analyzer loads the types that it needs.
func (plugin) GetLoadMode() string { return register.LoadModeSyntax }
