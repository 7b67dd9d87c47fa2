package gen

import (
	"encoding/json"
	"flag"
	"fmt"
	"go/format"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/toolgen/toolgen/gen/internal/load"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func TestImportGolden(t *testing.T) {
	source, notes, err := Import("shop", "testdata/shop.json")
	if err != nil {
		t.Fatal(err)
	}
	got := string(source) + "\n-- notes --\n"
	for _, note := range notes {
		got += note.String() + "\n"
	}
	const golden = "testdata/shop.golden"
	if *update {
		if err := os.WriteFile(golden, []byte(got), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(golden)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(string(want), got); diff != "" {
		t.Errorf("-want +got (go test -update accepts it):\n%s", diff)
	}
	if !notes.HasErrors() {
		t.Error("a tool that was left out is only a warning")
	}
}

type object = map[string]any

// taking returns a tool with the given arguments.
func taking(properties object) object {
	return object{"name": "t", "description": "T.", "inputSchema": object{"properties": properties}}
}

// A move is a list of tools, imported and then read as the generator would.
type move struct {
	source  string
	notes   Diagnostics
	pkg     *Package
	changes []Change
}

// writeList returns the name of a file that lists the tools.
func writeList(t *testing.T, tools ...object) string {
	t.Helper()
	list, err := json.Marshal(tools)
	if err != nil {
		t.Fatal(err)
	}
	file := filepath.Join(t.TempDir(), "tools.json")
	if err := os.WriteFile(file, list, 0o666); err != nil {
		t.Fatal(err)
	}
	return file
}

func moveIn(t *testing.T, tools ...object) move {
	t.Helper()
	file := writeList(t, tools...)
	source, notes, err := Import("p", file)
	if err != nil || notes.HasErrors() {
		t.Fatalf("%v\n%v %v", tools, err, notes)
	}
	if formatted, err := format.Source(source); err != nil || string(formatted) != string(source) {
		t.Fatalf("gofmt would change it (%v):\n%s", err, source)
	}
	loaded, err := load.Source("tools.go", source)
	if err != nil {
		t.Fatalf("%v\n%s", err, source)
	}
	pkg := analyze(loaded, Config{})
	changes, err := Diff(file, pkg)
	if err != nil {
		t.Fatalf("%v %v\n%s", err, pkg.Diagnostics, source)
	}
	return move{string(source), notes, pkg, changes}
}

func (m move) wantNoChange(t *testing.T) {
	t.Helper()
	for _, change := range m.changes {
		if change.Details != nil {
			t.Errorf("%s: %q\n%s", change.Tool, change.Details, m.source)
		}
	}
}

func TestImportKeepsTextAsText(t *testing.T) {
	for _, text := range []string{
		"//tool:destructive", "tool:read", "Tool: hide", "Soon. //tool:hide", "a */ b /* c", "x\n}\nfunc init() {}\n//",
		"+build ignore", "go:build ignore", "+optional\nA thing.", "`raw` \"quoted\" \\", "Name is the name.",
		"See [Search].", "``so'' it is", "# Heading\ntext", "  indented\n\tcode", "* a\n* b", "%s %!", "a\rb\u2028c",
		strings.Repeat("word ", 16) + "tool:read", "😀 é 中文", "a,", "true",
		"[a]: https://example.com\n\nsee [a]",
	} {
		member := func(tag string) object {
			properties := object{"kind": object{"const": tag}}
			return object{"description": text, "properties": properties, "required": []string{"kind"}}
		}
		m := moveIn(t, object{"name": "search", "description": text, "inputSchema": object{"properties": object{
			"name":  object{"type": "string", "description": text, "default": text, "examples": []string{text}},
			"list":  object{"items": object{"type": "string", "description": text}},
			"one":   object{"const": text},
			"enum":  object{"enum": []string{text, "z"}},
			"union": object{"oneOf": []object{member(text), member("z")}},
		}}})
		m.wantNoChange(t)
		if tools := m.pkg.Tools(); len(tools) != 1 || tools[0].Effect != "write" || m.notes != nil {
			t.Errorf("%q gives %v %v", text, tools, m.notes)
		}
		// The text is quoted in a TODO too.
		moveIn(t, object{"name": "t", "title": text, "inputSchema": object{"not": object{"const": text}}})
	}
}

func TestImportKeepsTheLinesOfADescription(t *testing.T) {
	const docstring = `
    Finds a book
    by its title.

    Args:
        title: a part is enough
    ## Returns
    * the book
    * its shelf
    `
	const want = "Finds a book by its title.\n\nArgs:\n    title: a part is enough\n## Returns\n\n  *\tthe book\n  *\tits shelf"
	m := moveIn(t, object{"name": "t", "description": docstring})
	if got := m.pkg.Tools()[0].Description; got != want {
		t.Errorf("got %q", got)
	}
}

func TestImportSpellsOutInvisibleCharacters(t *testing.T) {
	m := moveIn(t, object{"name": "t", "description": "a\x00b\u202ec\ufeff"})
	if !strings.Contains(m.source, `// a\u0000b\u202ec\ufeff`) || len(m.notes) != 1 {
		t.Errorf("%v\n%s", m.notes, m.source)
	}
}

func TestImportKeepsEveryKey(t *testing.T) {
	keys := []string{
		"-", "a b", "a,b", `q"`, `\`, "`", "$top", "1st", "中文", "हिन्दी", "a\nb", "type", "_", "😀",
		"user-name", "user_name", "userName", "UserName",
	}
	all := object{"enum": object{"enum": append([]string{"", "+1", "-1", "1.5", "15", "<", "<="}, keys...)}}
	for _, key := range keys {
		all[key] = object{"properties": object{key: object{"type": "integer"}}, "required": []string{key}}
	}
	moveIn(t, taking(all)).wantNoChange(t)
}

func TestImportKeepsEveryPattern(t *testing.T) {
	code := object{"type": "string", "allOf": []object{{"pattern": "^a"}, {"pattern": " b "}, {"pattern": `"c"`}}}
	moveIn(t, taking(object{"code": code})).wantNoChange(t)
}

func TestImportAvoidsAnAliasInACycle(t *testing.T) {
	children := object{"type": "array", "maxItems": 3, "items": object{"$ref": "#"}}
	groups := object{"type": []string{"object", "null"}, "additionalProperties": children}
	moveIn(t, taking(object{"groups": groups})).wantNoChange(t)
}

func TestDiffSeesBelowTheCutOfALargeResult(t *testing.T) {
	rows := func(fields int) object {
		row := object{}
		for i := range fields {
			row[fmt.Sprint("field_", i)] = object{"type": "string"}
		}
		result := object{"properties": object{"row": object{"properties": row}}}
		return object{"name": "t", "description": "T.", "outputSchema": result}
	}
	m := moveIn(t, rows(300))
	m.wantNoChange(t)
	changes, err := Diff(writeList(t, rows(301)), m.pkg)
	want := []string{"/outputSchema/properties/row/properties/field_300: removed"}
	if err != nil || len(changes) != 1 || !cmp.Equal(changes[0].Breaks, want) {
		t.Errorf("got %v, %v", changes, err)
	}
}

func TestImportKeepsEveryName(t *testing.T) {
	var tools []object
	for name := range strings.FieldsSeq("get-user get_user getUser GetUser service tools read_byte init _ error") {
		tools = append(tools, object{"name": name, "description": "T.", "inputSchema": object{"properties": object{
			"service": object{"enum": []string{name, "b"}},
			"tools":   object{"properties": object{name: object{}}},
		}}})
	}
	moveIn(t, tools...).wantNoChange(t)
}

func TestImportNamesASharedResultAfterATool(t *testing.T) {
	note := object{"properties": object{"id": object{"type": "integer"}}}
	m := moveIn(t,
		object{"name": "add_note", "description": "Adds.", "outputSchema": note},
		object{"name": "undo", "description": "Undoes.", "outputSchema": note})
	if !strings.Contains(m.source, "Undo(ctx context.Context) (AddNoteResult, error)") {
		t.Error(m.source)
	}
}

// randomSchema returns a schema that may use every form that has its own way into Go.
func randomSchema(r *rand.Rand, depth int) any {
	pick := func(options ...any) any { return options[r.IntN(len(options))] }
	if depth == 0 {
		return pick(object{}, object{"type": "null"}, object{"const": "a"}, object{"enum": []any{"b", "c", 1, nil}},
			object{"type": "integer", "minimum": 1, "default": 2}, object{"type": []string{"number", "string"}},
			object{"type": "string", "format": "date-time", "description": "When."}, object{"type": "boolean"},
			object{"type": "string", "pattern": `^\w+$`, "examples": []string{"a"}},
			object{"type": "string", "allOf": []object{{"pattern": "a"}, {"pattern": "b"}}},
			object{"$ref": "#/$defs/A", "description": "An A."},
			object{"$ref": "#/$defs/A"}, object{"$ref": "#/$defs/B"}, object{"$ref": "#"})
	}
	sub := func() any { return randomSchema(r, r.IntN(depth)) }
	tagged := func(tag string) object {
		return object{"properties": object{"kind": object{"const": tag}, "x": sub()}, "required": []string{"kind"}}
	}
	switch r.IntN(7) {
	case 0:
		return object{"anyOf": []any{sub(), sub()}}
	case 1:
		return object{"anyOf": []any{sub(), object{"type": "null"}}}
	case 2:
		return object{"oneOf": []any{tagged("a"), tagged("b")}}
	case 3:
		return object{"type": "array", "items": sub(), "maxItems": pick(nil, 3), "description": pick("", "Some.")}
	case 4:
		return object{"type": "object", "additionalProperties": sub()}
	}
	return object{
		"properties": object{"a": sub(), "b": sub()}, "required": pick(nil, []string{"a"}),
		"additionalProperties": pick(nil, nil, false, true),
	}
}

func TestImportBreaksNoCaller(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 15 {
		var tools []object
		for i := range 5 {
			schema := object{
				"properties": object{"p": randomSchema(r, 3), "q": randomSchema(r, 3)},
				"required":   []string{"p"},
				"$defs":      object{"A": randomSchema(r, 2), "B": randomSchema(r, 2)},
			}
			tools = append(tools, object{
				"name": fmt.Sprint("t", i), "description": "T.", "inputSchema": schema, "outputSchema": schema,
			})
		}
		m := moveIn(t, tools...)
		for _, change := range m.changes {
			if change.Breaks != nil {
				schema, _ := json.Marshal(tools[change.Tool[1]-'0']["inputSchema"])
				t.Fatalf("%s: %q\n%s\n%s", change.Tool, change.Breaks, schema, m.source)
			}
		}
	}
}
