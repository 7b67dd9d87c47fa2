package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/toolgen/toolgen/internal/scratch"
)

const boiler = `package boiler

// Reads the pressure at one gauge of the boiler, in bar.
//
//tool:read
func Pressure(
	// How many readings to average.
	//tool:maximum 10
	samples int,
	// The label painted on the gauge.
	gauge *string,
) float64 {
	return 0
}
`

const valve = `package boiler

// Opens the relief valve until the steam has escaped.
//
//tool:write
func Vent() {}
`

// generated returns a module whose package boiler has just been generated.
func generated(t *testing.T) *scratch.Module {
	m := scratch.New(t, "example.com/app")
	m.Write("boiler/boiler.go", boiler)
	expect(t, m, exitOK, "", "./boiler")
	return m
}

// expect runs the command, and checks its exit code and that it prints want.
func expect(t *testing.T, m *scratch.Module, wantCode int, want string, args ...string) string {
	t.Helper()
	code, stdout, stderr := toolgen(m, ".", args...)
	if code != wantCode || !strings.Contains(stdout+stderr, want) {
		t.Fatalf("toolgen %s: exit code %d, want %d and %q in:\n%s%s",
			strings.Join(args, " "), code, wantCode, want, stdout, stderr)
	}
	return stdout + stderr
}

func output(m *scratch.Module, dir string) string {
	return m.Read(dir+"/tools.gen.json") + m.Read(dir+"/tools.gen.go")
}

func TestBytesDependOnTheToolsAlone(t *testing.T) {
	const kinds = "package boiler\n\n//tool:enum\ntype Fuel string\n\nconst Oil, Gas Fuel = \"oil\", \"gas\"\n\n" +
		"// Switches the burner to another fuel.\n//\n//tool:write\n//tool:param fuel What to burn.\nfunc Burn(fuel Fuel) {}\n"
	const more = "package boiler\n\nconst Wood, Coal Fuel = \"wood\", \"coal\"\n"
	m := scratch.New(t, "example.com/app")
	layouts := map[string][]string{
		"plain":     {boiler, valve, kinds, more},
		"reordered": {more, kinds, valve, boiler},
		"one/level": {boiler + strings.TrimPrefix(valve, "package boiler"), kinds, more},
		"windows":   {"\ufeff" + strings.ReplaceAll(boiler, "\n", "\r\n"), valve, kinds, more},
		"rewrapped": {strings.Replace(boiler, " of the boiler", "\n// of the boiler", 1), valve, kinds, more},
		"unrelated": {boiler, valve, kinds, more, "package boiler\n\nvar ctx, r, w, _ = 1, 2, Tools, undefined\n"},
	}
	for dir, files := range layouts {
		for i, text := range files {
			m.Write(dir+"/"+string(rune('a'+i))+".go", text)
		}
	}
	expect(t, m, exitOK, "", "./...")
	for dir := range layouts {
		if diff := cmp.Diff(output(m, "plain"), output(m, dir)); diff != "" || output(m, dir) == "" {
			t.Errorf("%s:\n%s", dir, diff)
		}
	}
}

func TestOldOutputDoesNotMatter(t *testing.T) {
	m := generated(t)
	want, code := output(m, "boiler"), m.Read("boiler/tools.gen.go")
	m.Write("boiler/use.go", "package boiler\n\nvar registry = Tools()\n")
	for name, old := range map[string]string{
		"a conflict at the top":  "<<<<<<< ours\n" + code + "=======\n" + code + ">>>>>>> theirs\n",
		"another package name":   strings.Replace(code, "package boiler", "package aaa", 1),
		"an import that is gone": strings.Replace(code, `"context"`, `"example.com/app/gone"`, 1),
		"an empty file":          "",
	} {
		m.Write("boiler/tools.gen.go", old)
		m.Write("boiler/tools.gen.json", "<<<<<<<")
		expect(t, m, exitFindings, "cannot be read", "check", "./boiler")
		if expect(t, m, exitOK, "", "./boiler"); output(m, "boiler") != want {
			t.Errorf("no recovery from %s", name)
		}
	}
}

func TestWritesOnlyWhatItShould(t *testing.T) {
	m := generated(t)
	before, _ := os.Stat(m.Path("boiler/tools.gen.go"))
	expect(t, m, exitOK, "", "./boiler")
	if after, _ := os.Stat(m.Path("boiler/tools.gen.go")); !os.SameFile(before, after) {
		t.Error("unchanged output was written again")
	}

	want := output(m, "boiler")
	m.Write("boiler/valve.go", strings.Replace(valve, "write", "wrote", 1))
	m.Write("good/valve.go", valve)
	expect(t, m, exitFindings, "boiler/valve.go:5:1: unknown directive", "./...")
	if output(m, "boiler") != want || output(m, "good") == "" {
		t.Error("an error must stop its own package, and no other")
	}

	m.Write("good/valve.go", "package boiler\n")
	expect(t, m, exitFindings, "left over", "check", "./good")
	if expect(t, m, exitOK, "", "./good"); output(m, "good") != "" {
		t.Error("the output outlived the last tool")
	}

	m.Write("good/tools.gen.go", "package boiler // mine\n")
	m.Write("good/tools.gen.json", "[1]")
	expect(t, m, exitOK, "", "./good")
	m.Write("good/valve.go", valve)
	expect(t, m, exitFindings, "good/tools.gen.go:1:1: cannot write: toolgen did not write this file", "./good")
	if got := output(m, "good"); got != "[1]package boiler // mine\n" {
		t.Errorf("the user's own files became %q", got)
	}
}

func TestTwoGeneratorsAtOnce(t *testing.T) {
	m := generated(t)
	m.Write("boiler/valve.go", valve)
	m.Write("boiler/.toolgen-tmp1", "left by a run that was killed")
	if err := os.Chtimes(m.Path("boiler/.toolgen-tmp1"), time.Time{}, time.Now().Add(-time.Hour)); err != nil {
		t.Fatal(err)
	}
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			if code, _, stderr := toolgen(m, "boiler"); code != exitOK {
				t.Error(stderr)
			}
		})
	}
	group.Wait()
	expect(t, m, exitOK, "", "check", "./boiler")
	if files, _ := os.ReadDir(m.Path("boiler")); len(files) != 4 {
		t.Errorf("the directory holds %v", files)
	}
}

func TestCheckSaysWhatChanged(t *testing.T) {
	m := generated(t)
	old := output(m, "boiler")
	for _, name := range []string{"boiler/tools.gen.go", "boiler/tools.gen.json"} {
		m.Write(name, strings.ReplaceAll(m.Read(name), "\n", "\r\n")) // as git may check them out
	}
	expect(t, m, exitOK, "", "check", "./boiler")

	m.Write("boiler/boiler.go", strings.Replace(boiler, "//tool:read", "//tool:read\n//tool:timeout 1s", 1))
	expect(t, m, exitFindings, "pressure: /timeout: added\n\tthe cached prefix stays the same", "check", "./boiler")

	m.Write("boiler/boiler.go", strings.NewReplacer("maximum 10", "maximum 20", "in bar", "in psi").Replace(boiler))
	m.Write("boiler/valve.go", valve)
	want := `boiler/tools.gen.json:1:1: is out of date; run go generate, or go tool toolgen in its directory
boiler/tools.gen.go:1:1: is out of date; run go generate, or go tool toolgen in its directory
	pressure: /description: "Reads the pressure at one gauge of the boiler, in bar." is now "Reads the pressure at one gauge of the boiler, in psi."
	pressure: /inputSchema/properties/samples/maximum: 10 is now 20
	vent: added
	the cached prefix changes: prompts cached with the old tools will miss once
`
	if diff := cmp.Diff(want, expect(t, m, exitFindings, "", "check", "./boiler")); diff != "" {
		t.Error(diff)
	}
	if strings.ReplaceAll(output(m, "boiler"), "\r", "") != old {
		t.Error("check wrote a file")
	}
}

func TestSchemaAndListAgreeWithTheRegistry(t *testing.T) {
	m := generated(t)
	m.Write("air/valve.go", valve)
	expect(t, m, exitOK, "", "./air")
	m.Write("main.go", `package main

import (
	"fmt"

	air "example.com/app/air"
	"example.com/app/boiler"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/schema"
)

func main() {
	tools, _ := runtime.Merge(air.Tools(), boiler.Tools())
	for _, format := range []schema.Format{
		{Provider: schema.Anthropic, Strict: true}, {Provider: schema.OpenAI, Strict: true}, {Provider: schema.OpenAI},
		{Provider: schema.OpenAIChat, Local: true}, {Provider: schema.Gemini}, {Provider: schema.MCP},
	} {
		definitions, _ := tools.Definitions(format)
		fmt.Printf("%s\n", definitions.JSON)
	}
	fmt.Println(boiler.Tools().Fingerprint())
}
`)
	var got string
	for _, flags := range []string{
		"anthropic -strict", "openai -strict", "openai", "openai-chat -local", "gemini", "mcp",
	} {
		got += expect(t, m, exitOK, "vent", strings.Fields("schema ./... -for "+flags)...)
	}
	table := expect(t, m, exitOK, "NAME      EFFECT  BYTES  OUTPUT  ARGUMENTS\npressure  read    ", "list", "./boiler")
	_, fingerprint, _ := strings.Cut(table, "samples, gauge?\ntools: 1, bytes: ")
	_, fingerprint, _ = strings.Cut(fingerprint, "fingerprint: ")
	var size, outputSize, total int
	const outputSchema = `{"type":"object","properties":{"result":{"type":"number"}},"required":["result"]}`
	fmt.Sscanf(table[strings.Index(table, "read"):], "read %d %d", &size, &outputSize)
	fmt.Sscanf(table[strings.Index(table, "with output"):], "with output schemas: %d", &total)
	if outputSize != len(outputSchema) || total != size+outputSize {
		t.Errorf("the output schema is not counted:\n%s", table)
	}
	if diff := cmp.Diff(m.Run("go", "run", "."), got+fingerprint); diff != "" {
		t.Errorf("-registry +command:\n%s", diff)
	}

	m.Write("boiler/valve.go", valve)
	expect(t, m, exitFindings, "both have a tool named vent", "schema", "-for", "mcp", "./...")
}

func TestLint(t *testing.T) {
	m := generated(t)
	expect(t, m, exitOK, "[]", "lint", "-format", "json", "./boiler", "boiler/tools.gen.json")
	expect(t, m, exitFindings, "missing-usage", "lint", "-enable", "missing-usage", "./boiler")
	expect(t, m, exitFindings, "token-budget", "lint", "-max-tokens", "10", "./boiler")

	const vague = "package boiler\n\n// Get balance.\n//\n//tool:read\nfunc GetBalance() {}\n"
	m.Write("boiler/vague.go", vague)
	expect(t, m, exitOK, "boiler/vague.go:3:1: warning: vague-description: ", "./boiler")
	var found []finding
	printed := expect(t, m, exitFindings, "", "lint", "-format=json", "./boiler")
	if err := json.Unmarshal([]byte(printed), &found); err != nil || len(found) != 1 {
		t.Fatalf("got %v, %v", found, err)
	}
	want := finding{"vague-description", "get_balance", "", "boiler/vague.go", 3, found[0].Message}
	if found[0] != want {
		t.Errorf("got %+v, want %+v", found[0], want)
	}
	expect(t, m, exitFindings, "tools.gen.json:", "lint", "boiler/tools.gen.json")

	const excused = "//tool:read\n//tool:nolint vague-description the name says it all"
	m.Write("boiler/vague.go", strings.Replace(vague, "//tool:read", excused, 1))
	expect(t, m, exitOK, "", "lint", "./boiler")
}

func TestMisuse(t *testing.T) {
	m := generated(t)
	m.Write("other.json", `{"name":"x"}`)
	for args, want := range map[string]string{
		"chek":                         "chek",
		"./missing":                    "missing",
		"./missing/...":                "missing",
		"boiler/boiler.go":             "not Go files",
		"-force":                       "-force",
		"schema ./boiler":              "-for",
		"schema -for bard":             "bard",
		"lint -format xml":             "text or json",
		"lint -enable missing-usag":    "missing-usage",
		"lint absent.json":             "absent.json",
		"lint other.json":              "other.json:1:1",
		"lint tools.yaml":              "tools.yaml",
		"import":                       "one file",
		"import -package 9 other.json": "cannot name a Go package",
		"import other.json":            "other.json:1:1",
		"diff":                         "old tools",
		"diff absent.json ./boiler":    "absent.json",
		"help nothing":                 "topics",
		"schema -for gemini -strict .": "strict",
	} {
		expect(t, m, exitMisuse, want, strings.Fields(args)...)
	}
	expect(t, scratch.Empty(t), exitMisuse, "go.mod")
}

func TestHelp(t *testing.T) {
	m := scratch.Empty(t)
	for args, want := range map[string]string{
		"help": "toolgen check", "-h": "toolgen check", "lint -help": "-max-tokens", "version": "toolgen ",
		"help directives": "//tool:inject FUNC", "help types": "time.Duration", "help lint": "overlapping-tools",
	} {
		expect(t, m, exitOK, want, strings.Fields(args)...)
	}
}

func TestReadOnlyDirectory(t *testing.T) {
	m := generated(t)
	want := output(m, "boiler")
	m.Write("boiler/valve.go", valve)
	if err := os.Chmod(m.Path("boiler"), 0o555); err != nil {
		t.Fatal(err)
	}
	defer os.Chmod(m.Path("boiler"), 0o755)
	if os.WriteFile(filepath.Join(m.Path("boiler"), "probe"), nil, 0o666) == nil {
		t.Skip("permissions do not bind this user")
	}
	expect(t, m, exitFindings, "boiler/tools.gen.json:1:1: cannot write: permission denied", "./boiler")
	if output(m, "boiler") != want {
		t.Error("the old output was damaged")
	}
}
