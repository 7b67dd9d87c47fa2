// Package scratch makes throwaway Go modules for tests, which use this checkout
// as a user's module would.
package scratch

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Toolgen is this module's path.
const Toolgen = "github.com/toolgen/toolgen"

// A Module is a directory that is removed when its test ends.
type Module struct {
	Dir string
	t   testing.TB
}

// Checkout returns the root of this repository.
func Checkout(t testing.TB) string {
	t.Helper()
	dir, err := os.Getwd()
	for ; err == nil && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, missing := os.Stat(filepath.Join(dir, "cmd", "toolgen")); missing == nil {
			return dir
		}
	}
	t.Fatalf("the test does not run within the repository: %v", err)
	return ""
}

// Empty returns a Module that has no files yet.
func Empty(t testing.TB) *Module {
	t.Helper()
	t.Setenv("GOWORK", "off")
	return &Module{t.TempDir(), t}
}

// New returns a module with the given path that requires the checkout, and so
// needs nothing that the module cache lacks.
func New(t testing.TB, path string) *Module {
	t.Helper()
	m, checkout := Empty(t), &Module{Checkout(t), t}
	_, requirements, _ := strings.Cut(checkout.Read("go.mod"), "\n")
	m.Write("go.mod", fmt.Sprintf("module %s\n%s\nrequire %s v0.0.0\n\nreplace %[3]s => %q\n", path, requirements,
		Toolgen, checkout.Dir))
	m.Write("go.sum", checkout.Read("go.sum"))
	return m
}

// Path returns the path of a file, given with slashes, in the module.
func (m *Module) Path(name string) string { return filepath.Join(m.Dir, filepath.FromSlash(name)) }

// Write writes a file and the directories that lead to it.
func (m *Module) Write(name, text string) {
	m.t.Helper()
	if err := os.MkdirAll(filepath.Dir(m.Path(name)), 0o777); err != nil {
		m.t.Fatal(err)
	}
	if err := os.WriteFile(m.Path(name), []byte(text), 0o666); err != nil {
		m.t.Fatal(err)
	}
}

// Read returns the text of a file, or "" if there is none.
func (m *Module) Read(name string) string {
	m.t.Helper()
	text, err := os.ReadFile(m.Path(name))
	if err != nil && !os.IsNotExist(err) {
		m.t.Fatal(err)
	}
	return string(text)
}

// Run runs a command in the module, and returns its standard output. The test
// ends if the command fails.
func (m *Module) Run(name string, args ...string) string {
	m.t.Helper()
	var stderr strings.Builder
	cmd := exec.Command(name, args...)
	cmd.Dir, cmd.Stderr = m.Dir, &stderr
	out, err := cmd.Output()
	if err != nil {
		m.t.Fatalf("%s %s: %v\n%s%s", name, strings.Join(args, " "), err, out, &stderr)
	}
	return string(out)
}
