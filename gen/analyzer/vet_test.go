package analyzer_test

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/toolgen/toolgen/internal/scratch"
)

const (
	shop = `package shop

import "example.com/app/db"

//go:generate go tool toolgen

// Lists unpaid invoices, oldest first.
//
//tool:read
func Invoices(
	// How many to return, from 1 to 50.
	limit int,
	filter db.Filter,
) []string {
	return nil
}
`
	db = `package db

type Filter struct {
	State string
}
`
	typo = `package typo

// Returns the pressure in the boiler.
//
//tool:raed
func Pressure() int { return 0 }
`
)

// TestVet runs the command as go vet's tool.
func TestVet(t *testing.T) {
	m := scratch.New(t, "example.com/app")
	toolgen := filepath.Join(t.TempDir(), "toolgen.exe")
	m.Run("go", "build", "-o", toolgen, scratch.Toolgen+"/cmd/toolgen")
	m.Write("db/db.go", db)
	m.Write("shop/shop.go", shop)
	m.Write("shop/shop_test.go", "package shop\n")
	m.Write("shop/example_test.go", "package shop_test\n\n// The tool: none.\n")
	m.Write("typo/typo.go", typo)

	// vet checks that go vet prints just the lines that start as want do.
	vet := func(flag string, want ...string) {
		t.Helper()
		cmd := exec.Command("go", "vet", "-vettool="+toolgen, flag, "./...")
		cmd.Dir = m.Dir
		out, err := cmd.CombinedOutput()
		var got []string
		for line := range strings.Lines(filepath.ToSlash(string(out))) {
			if !strings.HasPrefix(line, "#") {
				got = append(got, line)
			}
		}
		for _, start := range want {
			if !strings.Contains("\n"+strings.Join(got, ""), "\n"+start) {
				t.Errorf("no line starts with %q", start)
			}
		}
		if len(got) != len(want) || (err != nil) != (len(want) > 0) || t.Failed() {
			t.Fatalf("got %v and:\n%s", err, out)
		}
	}
	const (
		allRules = "-toolgen.disable="
		fewRules = "-toolgen.disable=undescribed-parameter"
		stale    = "shop/shop.go:5:1: stale-output: the source no longer matches tools.gen.json and tools.gen.go"
	)
	vet(allRules,
		stale,
		`shop/shop.go:10:6: undescribed-parameter: argument "filter.State" has no description`,
		"shop/shop.go:12:2: missing-constraint: ",
		"typo/typo.go:5:1: unknown directive //tool:raed")

	m.Run("go", "vet", "-vettool="+toolgen, "-fix", "./...")
	want := strings.Replace(shop, "\tlimit int", "\t//tool:minimum 1\n\t//tool:maximum 50\n\tlimit int", 1) +
		strings.Replace(typo, "raed", "read", 1)
	if diff := cmp.Diff(want, m.Read("shop/shop.go")+m.Read("typo/typo.go")); diff != "" {
		t.Errorf("after -fix (-want +got):\n%s", diff)
	}

	m.Run(toolgen, "./...")
	vet(fewRules)

	m.Write("shop/shop.go", strings.Replace(m.Read("shop/shop.go"), "oldest", "newest", 1))
	vet(fewRules, stale)
}
