//lint:file-ignore SA1019 the parser's own resolution is enough to tell which file declares a name

package runtime_test

import (
	"go/parser"
	"go/token"
	"path/filepath"
	"strings"
	"testing"
)

// The package has two halves. The files named loop* may use all the rest, and the
// rest must do without them.
func TestDispatchDoesNotReferToTheLoop(t *testing.T) {
	names, _ := filepath.Glob("*.go")
	ofTheLoop, used := map[string]bool{}, map[string]string{}
	for _, name := range names {
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, 0)
		if err != nil {
			t.Fatal(err)
		}
		switch {
		case strings.HasSuffix(name, "_test.go"):
		case strings.HasPrefix(name, "loop"):
			for declared := range file.Scope.Objects {
				ofTheLoop[declared] = true
			}
		default:
			for _, ident := range file.Unresolved {
				used[ident.Name] = name
			}
		}
	}
	if !ofTheLoop["Conversation"] || used["Registry"] == "" {
		t.Fatal("the files were not read")
	}
	for name, file := range used {
		if ofTheLoop[name] {
			t.Errorf("%s refers to %s, which is the loop's", file, name)
		}
	}
}
