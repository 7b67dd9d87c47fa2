package main

import (
	"strings"
	"testing"

	"github.com/toolgen/toolgen/internal/scratch"
)

const lookupTool = `package tools

type Store interface {
	// Looks up the record that the host has put on show.
	//
	//tool:read
	Lookup() any
}
`

const guardedRecords = `package db

type User struct {
	Name string
	//tool:hide
	Role string
}

type Base struct{ ID, Shard string }

//tool:omit Shard Cost
type Order struct {
	Base
	Item, Cost string
}

//tool:only Name
type Shop struct{ Name, Margin string }

//tool:secret
type Staff User

//tool:omit Name
type Guest User

//tool:convert mask _
type Card string

func mask(Card) string { return "masked" }
`

// The tools import none of the packages whose values they return.
func TestGuardsOfPackagesThatAreOnlyLinkedWithTheTools(t *testing.T) {
	m := scratch.New(t, "example.com/app")
	m.Write("tools/tools.go", lookupTool)
	m.Write("db/db.go", guardedRecords)
	m.Write("crm/crm.go", "package crm\ntype User struct{ Name, Role string }\n")
	m.Write("main.go", `package main

import (
	"context"
	"fmt"
	"log/slog"

	"example.com/app/crm"
	"example.com/app/db"
	"example.com/app/tools"
	"github.com/toolgen/toolgen/runtime"
)

type own struct {
	Shown int
	//tool:hide
	Path string
}

type store struct{ value any }

func (s store) Lookup() any { return s.value }

func main() {
	for _, v := range []any{
		db.User{"a", "LEAK"}, db.Order{db.Base{"1", "LEAK"}, "b", "LEAK"}, db.Shop{"c", "LEAK"},
		db.Staff{"d", "LEAK"}, own{1, "LEAK"}, crm.User{"e", "buyer"}, db.Guest{"LEAK", "LEAK"}, db.Card("LEAK"),
	} {
		quiet := tools.Tools(store{v}).With(runtime.Options{Logger: slog.New(slog.DiscardHandler)})
		fmt.Println(quiet.Call(context.Background(), runtime.Call{Name: "lookup"}).Content)
	}
}
`)
	if code, _, stderr := toolgen(m, "tools"); code != exitOK {
		t.Fatal(stderr)
	}
	const withheld = `{"error":"The tool failed.","code":"failed"}`
	want := strings.Join([]string{
		`{"Name":"a"}`, `{"ID":"1","Item":"b"}`, `{"Name":"c"}`,
		`{"Name":"d"}`, `{"Shown":1}`, `{"Name":"e","Role":"buyer"}`, withheld, withheld,
	}, "\n")
	if got := strings.TrimSpace(m.Run("go", "run", ".")); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestWhichPackagesAreCompanions(t *testing.T) {
	m := scratch.New(t, "example.com/app")
	m.Write("tools/tools.go", lookupTool)
	record := func(name string) string {
		m.Write(name+"/a.go", "package "+name+"\ntype T struct {\n//tool:hide\nOf_"+name+" int\n}\n")
		return `import _ "example.com/app/` + name + `"` + "\n"
	}
	m.Write("tools/tools_test.go", "package tools\n"+record("tested"))
	m.Write("tools/tools_linux.go", "package tools\n"+record("onlinux"))
	m.Write("other/main.go", "package main\n"+record("unrelated")+"func main() {}\n")

	var outputs []string
	for _, system := range []string{"linux", "darwin"} {
		t.Setenv("GOOS", system)
		if code, _, stderr := toolgen(m, "tools"); code != exitOK {
			t.Fatal(stderr)
		}
		outputs = append(outputs, m.Read("tools/tools.gen.go"))
	}
	if outputs[0] != outputs[1] {
		t.Error("the output depends on the system")
	}
	for field, want := range map[string]bool{"Of_tested": true, "Of_onlinux": true, "Of_unrelated": false} {
		if got := strings.Contains(outputs[0], field); got != want {
			t.Errorf("the guard on %s is registered: %v, want %v", field, got, want)
		}
	}

	m.Write("tested/a.go", "package tested\ntype T struct {\n//toolgen:hide\nCost int\n}\n")
	if code, _, stderr := toolgen(m, "tools"); code != exitFindings {
		t.Errorf("a mistyped guard gives exit code %d: %s", code, stderr)
	}
}
