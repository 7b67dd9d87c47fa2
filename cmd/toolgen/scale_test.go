package main

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/internal/scratch"
)

// lines returns format once for each number from 0 up to n. Its first operand is
// that number, and its second the next.
func lines(n int, format string) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, format+"\n", i, i+1)
	}
	return text.String()
}

// generateLarge generates a package of the given types, with one tool of the given signature.
func generateLarge(t *testing.T, types, signature string) (m *scratch.Module, code int, stderr string) {
	t.Helper()
	m = scratch.New(t, "example.com/app")
	m.Write("a.go", "//tool:nolint undescribed-parameter fixture\npackage a\n"+types+
		"\n// Looks up the state of one job in the queue.\n//\n//tool:read\nfunc F"+signature+" { return }\n")
	code, _, stderr = toolgen(m, ".")
	return m, code, stderr
}

func TestInputLimits(t *testing.T) {
	for limit, types := range map[string]string{
		"5000 properties": lines(40, "type T%d struct{ A, B *T%d }") + "type T40 int",
		"1 MiB": "//tool:enum\ntype E string\nconst (\n" + lines(2000, `E%d E = "a value of some length %d"`) + ")\n" +
			"type T0 struct {\n" + lines(1000, "F%d, G%d E") + "}",
	} {
		_, code, stderr := generateLarge(t, types, "(T0)")
		if code != exitFindings || !strings.Contains(stderr, "input schema of over "+limit) {
			t.Errorf("over %s: exit code %d\n%.500s", limit, code, stderr)
		}
	}
}

// With a copy of each struct for each way to it, this would never end.
func TestDiamondEmbedding(t *testing.T) {
	const level = "type T%[1]d struct{ L%[1]d; R%[1]d }; type L%[1]d struct{ *T%[2]d }; type R%[1]d struct{ *T%[2]d }"
	types := lines(40, level) + "type T40 struct{ Tied int }\ntype Top struct{ T0; Name string }"
	m, code, stderr := generateLarge(t, types, "(Top) (r Top)")
	got := m.Read("tools.gen.json")
	if code != exitOK || !strings.Contains(got, "Name") || strings.Contains(got, "Tied") {
		t.Errorf("exit code %d\n%s%s", code, stderr, got)
	}
}

func TestOutputBudget(t *testing.T) {
	const budget = 4096
	const secret = "\n//tool:secret\nPin string\n"
	for name, c := range map[string]struct{ types, kept, cut string }{
		"related": {
			types: lines(20, "type T%d struct{ A, B, C *T%d }") + "type T20 struct{ Leaf, Stem string;" + secret + "}",
			kept:  `"f.T10"`,
		},
		"deep": {
			types: lines(40, "type T%d struct{ A, B, C *T%d; Level%[1]d int }") + "type T40 struct{" + secret + "}",
			kept:  `"Level9"`, cut: `"Level39"`,
		},
		"wide": {
			types: "type T0 struct{\n" + lines(6000, "F%d int // Comes before number %d.") + secret + "}",
			kept:  `"F99"`, cut: `"F5999"`,
		},
		"union": {
			types: "type T0 struct{ U, V U }\n//tool:union kind\ntype U interface{ u() }\n" +
				lines(20, "type M%[1]d struct{ Next U; Number%[2]d, A, B, C, D, E, F, G, H int }") +
				lines(20, "func (M%[1]d) u() {}") +
				"type Last struct{" + secret + "}\nfunc (Last) u() {}",
			kept: `"m19"`, cut: `"Number1"`,
		},
	} {
		m, code, stderr := generateLarge(t, c.types, "() (r *T0)")
		var tools []struct{ OutputSchema json.RawMessage }
		if err := json.Unmarshal([]byte(m.Read("tools.gen.json")), &tools); code != exitOK || err != nil {
			t.Errorf("%s: exit code %d, %v\n%s", name, code, err, stderr)
			continue
		}
		compact, _ := json.Marshal(tools[0].OutputSchema) // it has just been parsed
		schema := string(compact)
		uncut := c.cut != "" && strings.Contains(schema, c.cut)
		if len(schema) > budget || !strings.Contains(schema, c.kept) || uncut {
			t.Errorf("%s: want %s and not %s, got %d bytes: %s", name, c.kept, c.cut, len(schema), schema)
		}
		if !strings.Contains(m.Read("tools.gen.go"), `"x-secret":true`) {
			t.Errorf("%s: the secret has lost its mark", name)
		}
	}
}
