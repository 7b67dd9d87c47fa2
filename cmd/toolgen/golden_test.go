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
	want       map[string]string
}

// TestGolden runs each case in a module of its own, so that any can be run alone.
func TestGolden(t *testing.T) {
	paths, err := filepath.Glob(filepath.Join(scratch.Checkout(t), "testdata", "*.txtar"))
	if err != nil || len(paths) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	for _, path := range paths {
		c := readCase(t, path)
		t.Run(c.name, func(t *testing.T) { c.compare(t, c.run(t)) })
	}
}

func readCase(t *testing.T, path string) *goldenCase {
	archive, err := txtar.ParseFile(path)
	if err != nil {
		t.Fatal(err)
	}
	c := &goldenCase{
		name:   strings.TrimSuffix(filepath.Base(path), ".txtar"),
		path:   path,
		inputs: archive,
		want:   map[string]string{},
	}
	archive.Files = slices.DeleteFunc(archive.Files, func(f txtar.File) bool {
		name, golden := strings.CutPrefix(f.Name, "want/")
		if golden {
			c.want[name] = string(f.Data)
		}
		return golden
	})
	return c
}

// run generates the case and, if that is to succeed, vets the output and makes the calls.
// It returns what to compare with the want/ files.
func (c *goldenCase) run(t *testing.T) map[string]string {
	m := scratch.New(t, "example.com/app")
	m.Write("go.mod", m.Read("go.mod")+"\nrequire example.com/lib v0.0.0\n\nreplace example.com/lib => ./lib\n")
	m.Write("lib/go.mod", "module example.com/lib\n\ngo 1.26.0\n")
	for _, f := range c.inputs.Files {
		if strings.HasPrefix(f.Name, "lib/") {
			m.Write(f.Name, string(f.Data))
		} else {
			m.Write(c.name+"/"+f.Name, string(f.Data))
		}
	}

	code, _, stderr := toolgen(m, c.name, "./...")
	got := map[string]string{
		"stderr":         stderr,
		"tools.gen.json": m.Read(c.name + "/tools.gen.json"),
		"tools.gen.go":   m.Read(c.name + "/tools.gen.go"),
	}
	wantCode := exitOK
	if strings.HasPrefix(c.name, "bad_") {
		wantCode = exitFindings
	}
	if code != wantCode {
		t.Fatalf("exit code %d, want %d\n%s", code, wantCode, stderr)
	}
	if code == exitOK {
		m.Run("go", "vet", "./"+c.name)
		m.Write("driver/main.go", fmt.Sprintf(driver, c.name))
		got["calls"] = m.Run("go", "run", "./driver", c.name+"/calls")
	}
	return got
}

const driver = `package main

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"strings"

	golden "example.com/app/%s"
	"github.com/toolgen/toolgen/runtime"
)

func main() {
	tools := golden.Registry().With(runtime.Options{Logger: slog.New(slog.DiscardHandler)})
	calls, err := os.ReadFile(os.Args[1])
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

func (c *goldenCase) compare(t *testing.T, got map[string]string) {
	for _, name := range []string{"stderr", "calls", "tools.gen.json", "tools.gen.go"} {
		if *update && got[name] != "" {
			c.inputs.Files = append(c.inputs.Files, txtar.File{Name: "want/" + name, Data: []byte(got[name])})
		}
		if diff := cmp.Diff(c.want[name], got[name]); diff != "" && !*update {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
	if *update {
		if err := os.WriteFile(c.path, txtar.Format(c.inputs), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}
