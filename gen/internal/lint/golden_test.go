package lint_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/toolgen/toolgen/gen"
	"github.com/toolgen/toolgen/internal/scratch"
)

var update = flag.Bool("update", false, "rewrite the golden findings")

// Each rule has an archive that holds tools that break it, tools that do not,
// and the findings. The tools are JSON or Go. A comment is a [gen.Config].
func TestGolden(t *testing.T) {
	m := scratch.New(t, "example.com/app")
	for _, rule := range gen.Rules() {
		t.Run(rule.Name, func(t *testing.T) {
			path := filepath.Join("testdata", rule.Name+".txtar")
			archive, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			config := gen.Config{Dir: m.Dir, Enable: []string{rule.Name}}
			if len(archive.Comment) > 0 {
				if err := json.Unmarshal(archive.Comment, &config); err != nil {
					t.Fatal(err)
				}
			}
			if got := findingsOf(t, m, config, rule.Name, archive.Files[1]); got != "" {
				t.Errorf("false alarms:\n%s", got)
			}
			got, golden := findingsOf(t, m, config, rule.Name, archive.Files[0]), &archive.Files[2]
			if *update {
				golden.Data = []byte(got)
				if err := os.WriteFile(path, txtar.Format(archive), 0o666); err != nil {
					t.Fatal(err)
				}
			}
			if diff := cmp.Diff(string(golden.Data), got); diff != "" || got == "" {
				t.Errorf("findings (-want +got):\n%s", diff)
			}
		})
	}
}

// findingsOf returns the rule's findings in file, and any mistakes that would
// keep the rule from running.
func findingsOf(t *testing.T, m *scratch.Module, config gen.Config, rule string, file txtar.File) string {
	t.Helper()
	dir, extension, _ := strings.Cut(rule+"/"+file.Name, ".")
	name := dir + "/" + file.Name
	m.Write(name, string(file.Data))

	var diags []gen.Diagnostic
	if extension == "go" {
		packages, err := gen.Load(config, "./"+dir)
		if err != nil {
			t.Fatal(err)
		}
		diags = packages[0].Diagnostics
	} else {
		var err error
		if diags, err = gen.LintFile(config, m.Path(name)); err != nil {
			t.Fatal(err)
		}
	}
	var out strings.Builder
	for _, d := range diags {
		if d.Rule == rule || d.Rule == "" {
			fmt.Fprintf(&out, "%s:%d:%d: %s\n", file.Name, d.Pos.Line, d.Pos.Column, d.Message)
		}
	}
	return out.String()
}
