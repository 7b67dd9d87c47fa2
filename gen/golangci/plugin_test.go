package golangci

import (
	"strings"
	"testing"

	"github.com/golangci/plugin-module-register/register"
	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/checker"
	"golang.org/x/tools/go/packages"

	"github.com/toolgen/toolgen/internal/scratch"
)

const source = `package app

// Gets the balance.
//
//tool:read
func GetBalance(account string) int { return 0 }
`

func build(settings map[string]any) ([]*analysis.Analyzer, error) {
	newPlugin, err := register.GetPlugin("toolgen")
	if err != nil {
		return nil, err
	}
	plugin, err := newPlugin(settings)
	if err != nil {
		return nil, err
	}
	return plugin.BuildAnalyzers()
}

func TestSettingsChooseTheRules(t *testing.T) {
	analyzers, err := build(map[string]any{"enable": []any{"missing-usage"}, "disable": []any{"vague-description"}})
	if err != nil {
		t.Fatal(err)
	}
	m := scratch.New(t, "example.com/app")
	m.Write("app.go", source)
	loaded, err := packages.Load(&packages.Config{Dir: m.Dir, Mode: packages.LoadSyntax}, ".")
	if err != nil {
		t.Fatal(err)
	}
	graph, err := checker.Analyze(analyzers, loaded, nil)
	if err != nil {
		t.Fatal(err)
	}
	var categories []string
	for _, d := range graph.Roots[0].Diagnostics {
		categories = append(categories, d.Category)
	}
	if got, want := strings.Join(categories, " "), "missing-usage undescribed-parameter stale-output"; got != want {
		t.Errorf("got %q, want %q (%v)", got, want, graph.Roots[0].Err)
	}
}

func TestBadSettings(t *testing.T) {
	for want, settings := range map[string]map[string]any{
		"there is vague-description": {"disable": []any{"vague-descriptions"}},
		"max_tokens":                 {"max_tokens": 5},
		"negative":                   {"max-tools": -1},
	} {
		if _, err := build(settings); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: got %v, want %q", settings, err, want)
		}
	}
}
