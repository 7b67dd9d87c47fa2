package main

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/toolgen/toolgen/internal/scratch"
)

var update = flag.Bool("update", false, "rewrite the golden files")

// toolgen runs the command in a directory of m.
func toolgen(m *scratch.Module, dir string, args ...string) (code int, stdout, stderr string) {
	var out, errs strings.Builder
	code = run(m.Path(dir), args, &out, &errs)
	return code, out.String(), filepath.ToSlash(strings.ReplaceAll(errs.String(), m.Dir, "$MODULE"))
}

// A goldenCase is one archive of testdata; see the README there.
type goldenCase struct {
	name, path string
	inputs     *txtar.Archive
	want, got  map[string]string
	calls      string
}

func TestGolden(t *testing.T) {
	paths, err := filepath.Glob(filepath.Join(scratch.Checkout(t), "testdata", "*.txtar"))
	if err != nil || len(paths) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	m := scratch.New(t, "example.com/app")
	m.Write("lib/go.mod", "module example.com/lib\n\ngo 1.26.0\n")
	m.Run("go", "mod", "edit", "-require=example.com/lib@v0.0.0", "-replace=example.com/lib=./lib")

	var cases, runnable []*goldenCase
	for _, path := range paths {
		c := readCase(t, m, path)
		cases = append(cases, c)
		code, _, stderr := toolgen(m, c.name)
		c.got = map[string]string{
			"stderr":         stderr,
			"tools.gen.json": m.Read(c.name + "/tools.gen.json"),
			"tools.gen.go":   m.Read(c.name + "/tools.gen.go"),
		}
		wantCode := exitOK
		if strings.HasPrefix(c.name, "bad_") {
			wantCode = exitFindings
		}
		if code != wantCode {
			t.Errorf("%s: exit code %d, want %d\n%s", c.name, code, wantCode, stderr)
		} else if code == exitOK {
			runnable = append(runnable, c)
		}
	}
	runCalls(m, runnable)

	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) { c.compare(t) })
	}
}

func readCase(t *testing.T, m *scratch.Module, path string) *goldenCase {
	archive, err := txtar.ParseFile(path)
	if err != nil {
		t.Fatal(err)
	}
	c := &goldenCase{name: strings.TrimSuffix(filepath.Base(path), ".txtar"), path: path, inputs: archive, want: map[string]string{}}
	archive.Files = slices.DeleteFunc(archive.Files, func(f txtar.File) bool {
		name, golden := strings.CutPrefix(f.Name, "want/")
		switch {
		case golden:
			c.want[name] = string(f.Data)
		case name == "calls":
			c.calls = string(f.Data)
		case strings.HasPrefix(name, "lib/"):
			m.Write(name, string(f.Data))
		default:
			m.Write(c.name+"/"+name, string(f.Data))
		}
		return golden
	})
	return c
}

// runCalls vets and compiles the output of every case, and makes each case's calls.
func runCalls(m *scratch.Module, cases []*goldenCase) {
	var imports, registries strings.Builder
	vet := []string{"vet"}
	for _, c := range cases {
		vet = append(vet, "./"+c.name)
		fmt.Fprintf(&imports, "\tp_%s \"example.com/app/%[1]s\"\n", c.name)
		fmt.Fprintf(&registries, "\t%q: p_%[1]s.Registry(),\n", c.name)
	}
	m.Run("go", vet...)
	m.Write("driver/main.go", fmt.Sprintf(driver, &imports, &registries))
	m.Run("go", "build", "-o", "driver/driver.exe", "./driver")
	for _, c := range cases {
		m.Write("driver/calls", c.calls)
		c.got["calls"] = m.Run(m.Path("driver/driver.exe"), c.name, "driver/calls")
	}
}

const driver = `package main

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"strings"

	"github.com/toolgen/toolgen/runtime"
%s)

var registries = map[string]*runtime.Registry{
%s}

func main() {
	tools := registries[os.Args[1]].With(runtime.Options{Logger: slog.New(slog.DiscardHandler)})
	calls, err := os.ReadFile(os.Args[2])
	if err != nil {
		panic(err)
	}
	for line := range strings.Lines(string(calls)) {
		name, args, _ := strings.Cut(strings.TrimSpace(line), " ")
		result := tools.Call(context.Background(), runtime.Call{Name: name, Args: []byte(args)})
		fmt.Printf("%%s\t%%s\n", line, result.Content)
		for _, repair := range result.Repairs {
			fmt.Printf("\trepair %%s: %%s\n", repair.Path, repair.Message)
		}
		for _, media := range result.Media {
			fmt.Printf("\tmedia %%q\n", media.Data)
		}
	}
}
`

func (c *goldenCase) compare(t *testing.T) {
	for _, name := range []string{"stderr", "calls", "tools.gen.json", "tools.gen.go"} {
		if *update && c.got[name] != "" {
			c.inputs.Files = append(c.inputs.Files, txtar.File{Name: "want/" + name, Data: []byte(c.got[name])})
		}
		if diff := cmp.Diff(c.want[name], c.got[name]); diff != "" && !*update {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
	if *update {
		if err := os.WriteFile(c.path, txtar.Format(c.inputs), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}
