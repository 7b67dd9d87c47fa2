package tree_test

import (
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/toolgen/toolgen/internal/tree"
	"github.com/toolgen/toolgen/runtime/wire"
)

// These tests hold Parse against jsonschema/v5. For a schema that both take, three
// verdicts on a value must agree: that of jsonschema/v5 on the schema as written,
// its verdict on the schema as toolgen advertises it, and that of toolgen's reader.

// A judgedSchema is one schema in the three forms that give a verdict.
type judgedSchema struct {
	tree                *tree.Schema
	written, advertised *jsonschema.Schema
}

// judge returns nil for a schema that either side refuses.
func judge(t *testing.T, text string) *judgedSchema {
	t.Helper()
	parsed, err := tree.Parse([]byte(text))
	if err != nil {
		return nil
	}
	again, err := tree.Parse(parsed.Source())
	if err != nil || string(again.Source()) != string(parsed.Source()) {
		t.Fatalf("%s became %s, which does not parse back to itself: %v", text, parsed.Source(), err)
	}
	written, err := compile(text)
	if err != nil {
		return nil
	}
	advertised, err := compile(string(parsed.JSON()))
	if err != nil {
		t.Fatalf("%s is advertised as %s: %v", text, parsed.JSON(), err)
	}
	return &judgedSchema{parsed, written, advertised}
}

func compile(text string) (*jsonschema.Schema, error) {
	const url = "test:///schema"
	c := jsonschema.NewCompiler()
	c.Draft, c.AssertFormat = jsonschema.Draft2020, true
	c.LoadURL = func(url string) (io.ReadCloser, error) { return nil, fmt.Errorf("%s is not loaded", url) }
	if err := c.AddResource(url, strings.NewReader(text)); err != nil {
		return nil, err
	}
	return c.Compile(url)
}

// verdict reports whether value, which is valid JSON, fits s.
func (s *judgedSchema) verdict(value string) (fits bool, disagreement error) {
	dec := json.NewDecoder(strings.NewReader(value))
	dec.UseNumber()
	var decoded any
	if err := dec.Decode(&decoded); err != nil {
		return false, err
	}
	written, advertised := s.written.Validate(decoded), s.advertised.Validate(decoded)
	if (written == nil) != (advertised == nil) {
		return false, fmt.Errorf("as written: %v; as advertised in %s: %v", written, s.tree.JSON(), advertised)
	}
	_, report := wire.Input{Schema: s.tree}.Canonical([]byte(value))
	fits = report.Problems == nil && report.Repairs == nil
	if fits != (written == nil) {
		return false, fmt.Errorf("jsonschema/v5: %v; the reader: %+v", written, report)
	}
	return fits, nil
}

func TestParseAgreesWithJSONSchema(t *testing.T) {
	const schemas, valuesEach = 4000, 30
	g := generator{rand.New(rand.NewPCG(1, 2))}
	taken, fitting := 0, 0
	for range schemas {
		text := g.root()
		s := judge(t, text)
		if s == nil {
			continue
		}
		taken++
		for range valuesEach {
			value := g.value(0)
			fits, err := s.verdict(value)
			if err != nil {
				t.Fatalf("%s\non %s\n%v", text, value, err)
			}
			if fits {
				fitting++
			}
		}
	}
	if values := taken * valuesEach; taken < schemas/4 || fitting < values/5 || fitting > values*4/5 {
		t.Errorf("the cases are too one-sided to show much: %d schemas were taken, and %d values fit", taken, fitting)
	}
}

// beyondComparison matches where the two differ on purpose: jsonschema/v5 stalls on
// a large exponent, reads older drafts by their own rules and is lax about formats,
// while toolgen fills in defaults, asserts base64 and limits numbers and nesting.
var beyondComparison = regexp.MustCompile(
	`\d[eE][-+]?\d{3}|\d{100}|\\u00|"(\$schema|format|default|contentEncoding)"|([\[{].*){100}`)

func FuzzParse(f *testing.F) {
	g := generator{rand.New(rand.NewPCG(3, 4))}
	for range 100 {
		f.Add(g.root(), g.value(0))
	}
	f.Fuzz(func(t *testing.T, text, value string) {
		if beyondComparison.MatchString(text + value) {
			if s, err := tree.Parse([]byte(text)); err == nil { // it must not panic even so
				wire.Input{Schema: s}.Identity([]byte(value))
			}
			return
		}
		s := judge(t, text)
		if s == nil || !jsontext.Value(value).IsValid() {
			return
		}
		if _, err := s.verdict(value); err != nil {
			t.Error(err)
		}
	})
}

// A generator draws schemas and values from a few names and scalars, so that they often meet.
type generator struct{ *rand.Rand }

var (
	keys    = []string{`"a"`, `"b"`, `"k"`}
	types   = strings.Fields(`"null" "boolean" "integer" "number" "string" "array" "object"`)
	scalars = strings.Fields(`null null true false 0 1 1.0 2 2.5 -3 1e1 "" "a" "b" "ab" "é" "1" "P1D" "/a" "192.0.2.1"`)
	targets = strings.Fields(`"#" "#/$defs/X" "#/$defs/X" "#/$defs/Y" "#/definitions/X" "#/properties/a" "#/items"
		"#/$defs/X/$defs/X" "#/anyOf/0"`)
	limits = strings.Fields(`"minimum":1 "maximum":2.5 "exclusiveMinimum":0 "exclusiveMaximum":2 "multipleOf":2
		"minLength":1 "maxLength":1 "pattern":"^a" "format":"duration" "format":"json-pointer" "format":"ipv4"
		"format":"int32" "minItems":1 "maxItems":1 "uniqueItems":true "title":"T" "x-secret":true`)
)

func (g generator) pick(from []string) string { return from[g.IntN(len(from))] }

// some joins from one to most results of f.
func (g generator) some(most int, f func() string) string {
	parts := make([]string, 1+g.IntN(most))
	for i := range parts {
		parts[i] = f()
	}
	return strings.Join(parts, ",")
}

// object drops each member whose key came before.
func object(members []string) string {
	var kept []string
	seen := map[string]bool{}
	for _, member := range members {
		if key, _, _ := strings.Cut(member, ":"); !seen[key] {
			seen[key] = true
			kept = append(kept, member)
		}
	}
	return "{" + strings.Join(kept, ",") + "}"
}

func (g generator) root() string {
	return object(append(g.keywords(0), g.defs("$defs", 1), g.defs("definitions", 1)))
}

func (g generator) defs(keyword string, depth int) string {
	return fmt.Sprintf(`%q:{"X":%s,"Y":%s}`, keyword, g.schema(depth), g.schema(depth))
}

func (g generator) schema(depth int) string {
	keywords := g.keywords(depth)
	if depth < 3 && g.IntN(6) == 0 {
		keywords = append(keywords, g.defs("$defs", depth+1))
		if g.IntN(2) == 0 {
			keywords = append(keywords, fmt.Sprintf(`"$id":"part%d"`, g.Uint32()))
		}
	}
	return object(keywords)
}

func (g generator) keywords(depth int) []string {
	child := func() string { return g.schema(depth + 1) }
	union := g.pick([]string{`"anyOf":[`, `"oneOf":[`})
	switch choice := g.IntN(8 + 3*depth); {
	case choice == 0:
		return []string{`"$ref":` + g.pick(targets)}
	case depth > 2:
	case choice <= 2:
		typed := func() string { return object(append([]string{g.types()}, g.assertion(depth+1))) }
		return []string{union + g.some(2, typed) + "," + g.pick([]string{typed(), child()}) + "]"}
	case choice == 3:
		tagged := func() string {
			properties := `{"a":` + child() + `,"k":{"const":` + g.pick(keys) + `}}`
			return `{"type":"object","required":["k"],"properties":` + properties + `}`
		}
		return []string{union + g.some(2, tagged) + "]"}
	}
	keywords := make([]string, 1+g.IntN(3))
	for i := range keywords {
		keywords[i] = g.assertion(depth)
	}
	return keywords
}

func (g generator) types() string {
	if g.IntN(3) > 0 {
		return `"type":` + g.pick(types)
	}
	return `"type":[` + g.some(2, func() string { return g.pick(types) }) + "]"
}

func (g generator) assertion(depth int) string {
	switch choice := g.IntN(12 + 2*depth); {
	case choice <= 1:
		return g.types()
	case choice == 2:
		return `"enum":[` + g.some(5, func() string { return g.pick(scalars) }) + "]"
	case choice == 3:
		return `"const":` + g.pick(scalars)
	case depth > 2:
	case choice == 4:
		return `"items":` + g.schema(depth+1)
	case choice == 5:
		required := g.pick([]string{"", `,"required":["a"]`})
		return `"properties":{"a":` + g.schema(depth+1) + `,"b":` + g.schema(depth+1) + "}" + required
	case choice == 6:
		return `"additionalProperties":` + g.pick([]string{"false", "true", g.schema(depth + 1)})
	case choice == 7:
		return `"propertyNames":` + g.schema(depth+1)
	}
	return g.pick(limits)
}

func (g generator) value(depth int) string {
	switch g.IntN(4 + 2*depth) {
	case 0:
		return "[" + g.some(2, func() string { return g.value(depth + 1) }) + "]"
	case 1:
		members := make([]string, g.IntN(4))
		for i := range members {
			members[i] = g.pick(keys) + ":" + g.pick([]string{g.pick(keys), g.value(depth + 1), g.value(depth + 1)})
		}
		return object(members)
	}
	return g.pick(scalars)
}
