package messages

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/gen"
	"github.com/toolgen/toolgen/internal/scratch"
)

const anyTools = `package tools

import "google.golang.org/protobuf/types/known/anypb"

// Gives the event that happened last.
//
//tool:read
func LastEvent() *anypb.Any { return nil }
`

const anyArgumentTools = `package tools

import "google.golang.org/protobuf/types/known/anypb"

// Sends an event to each subscriber.
//
//tool:write
func Publish(event *anypb.Any) {}
`

// account is a message with the given directive on a field.
func account(directive string) string {
	return `package pb

import "google.golang.org/protobuf/runtime/protoimpl"

type Account struct {
	state protoimpl.MessageState
	` + directive + `
	Pin string ` + "`" + `protobuf:"bytes,1,opt,name=pin,proto3"` + "`" + `
}
`
}

// moduleOf writes a module that has the given files, and this one's requirements.
func moduleOf(t *testing.T, files map[string]string) (dir string) {
	t.Helper()
	m := scratch.Empty(t)
	for _, name := range []string{"go.mod", "go.sum"} {
		text, err := os.ReadFile(filepath.Join("..", name))
		if err != nil {
			t.Fatal(err)
		}
		m.Write(name, string(text))
	}
	m.Run("go", "mod", "edit", "-module=app", "-replace="+scratch.Toolgen+"="+scratch.Checkout(t))
	for name, text := range files {
		m.Write(name, text)
	}
	return m.Dir
}

func TestAnAnyIsRefusedBesideAGuardedMessage(t *testing.T) {
	const program = "package main\n\nimport (\n\t_ \"app/pb\"\n\t_ \"app/tools\"\n)\n\nfunc main() {}\n"
	const ownTool = "\n// Gives the account of the caller.\n//\n//tool:read\nfunc Mine() *Account { return nil }\n"
	for _, c := range []struct {
		name    string
		files   map[string]string
		refused bool
	}{
		{"in a dependency", map[string]string{
			"tools/tools.go": anyTools,
			"tools/link.go":  "package tools\n\nimport _ \"app/pb\"\n",
			"pb/pb.go":       account("//tool:hide"),
		}, true},
		{"by a blank declaration", map[string]string{
			"tools/tools.go": anyTools,
			"tools/blank.go": "package tools\n\nimport \"app/pb\"\n\n//tool:omit Pin\ntype _ = pb.Account\n",
			"pb/pb.go":       account(""),
		}, true},
		{"linked by a program", map[string]string{
			"tools/tools.go": anyTools, "pb/pb.go": account("//tool:secret"), "main.go": program,
		}, true},
		{"linked, with tools of its own", map[string]string{
			"tools/tools.go": anyTools, "pb/pb.go": account("//tool:hide") + ownTool, "main.go": program,
		}, true},
		{"read-only, in an argument", map[string]string{
			"tools/tools.go": anyArgumentTools, "pb/pb.go": account("//tool:readonly"), "main.go": program,
		}, true},
		{"read-only, in a result", map[string]string{
			"tools/tools.go": anyTools, "pb/pb.go": account("//tool:readonly"), "main.go": program,
		}, false},
		{"never linked", map[string]string{
			"tools/tools.go": anyTools, "pb/pb.go": account("//tool:hide") + ownTool,
		}, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			dir := moduleOf(t, c.files)
			// What else is generated in the same run must make no difference.
			for _, pattern := range []string{"./tools", "./..."} {
				loaded, err := gen.Load(gen.Config{Dir: dir}, pattern)
				if err != nil {
					t.Fatal(err)
				}
				tools := loaded[len(loaded)-1]
				said := fmt.Sprint(tools.Diagnostics)
				namesMessage := strings.Contains(said, "the directives on pb.Account would not hold")
				if tools.HasErrors() != c.refused || namesMessage != c.refused {
					t.Errorf("%s: want refused to be %t, got %s", pattern, c.refused, said)
				}
			}
		})
	}
}
