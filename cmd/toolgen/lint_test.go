package main

import (
	"strings"
	"testing"

	"github.com/toolgen/toolgen/internal/scratch"
)

const (
	vagueTool = `
// Gets the balance.
//
//tool:read
func GetBalance() int { return 0 }
`
	unsafeTool = `
// Lists unpaid invoices, oldest first.
//
//tool:read
func Invoices(userID string) []string { return nil }
`
)

func TestLintDisable(t *testing.T) {
	m := scratch.New(t, "example.com/app")
	m.Write("app.go", "package app\n"+vagueTool+unsafeTool)
	m.Write("tools.json", `[{"name":"get_balance","description":"Gets the balance."}]`)

	expect(t, m, exitFindings, "identity-argument", "lint", "-disable", "vague-description,undescribed-parameter")
	expect(t, m, exitOK, "", "lint", "-disable=vague-description, undescribed-parameter", "-disable=identity-argument")
	expect(t, m, exitOK, "", "lint", "tools.json", "-enable=missing-usage", "-disable=missing-usage,vague-description")
	expect(t, m, exitMisuse, "there is vague-description", "lint", "-disable", "vague", "tools.json")
}

func TestLintBaseline(t *testing.T) {
	m := scratch.New(t, "example.com/app")
	m.Write("app.go", "package app\n"+unsafeTool)
	m.Write("baseline.json", expect(t, m, exitFindings, "identity-argument", "lint", "-format", "json"))
	expect(t, m, exitOK, "[]", "lint", "-baseline", "baseline.json", "-format", "json")

	// The old findings move, and one of them gets a sibling with another path.
	m.Write("app.go", "package app\n"+vagueTool+strings.Replace(unsafeTool, "userID", "userID, state", 1))
	out := expect(t, m, exitFindings, `"state"`, "lint", "-baseline", "baseline.json")
	if strings.Count(out, "\n") != 2 || !strings.Contains(out, "get_balance") {
		t.Errorf("want only the two new findings, got:\n%s", out)
	}

	// A mistake in the source is no finding, so nothing excuses it.
	m.Write("app.go", "package app\n"+strings.Replace(unsafeTool, "tool:read", "tool:read\n//tool:raed", 1))
	expect(t, m, exitFindings, "unknown directive", "lint", "-baseline", "baseline.json")

	for _, text := range []string{"", "app.go:3:1: vague-description", `{"rule":"broad-tool"}`, `[{"name":"a"}]`} {
		m.Write("baseline.json", text)
		expect(t, m, exitMisuse, "-baseline takes the output", "lint", "-baseline", "baseline.json")
	}
	expect(t, m, exitMisuse, "missing.json", "lint", "-baseline", "missing.json")
}
