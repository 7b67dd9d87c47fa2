package tree

import (
	"fmt"
	"strings"
	"testing"
)

func TestParseAndEncode(t *testing.T) {
	for _, test := range []struct{ name, text, want string }{
		{"a fixed order of keywords", `{"maximum":1.0, "default": 1, "type":"number", "description":"a<b"}`,
			`{"type":"number","description":"a\u003cb","maximum":1.0,"default":1}`},
		{"properties keep their order",
			`{"type":"object","required":["a","z"],"properties":{"z":true,"a":{}},"additionalProperties":false}`,
			`{"type":"object","properties":{"z":{},"a":{}},"required":["z","a"],"additionalProperties":false}`},
		{"what OpenAI needs", `{"type":"object","additionalProperties":{"type":"array"}}`,
			`{"type":"object","properties":{},"additionalProperties":{"type":"array","items":{}}}`},
		{"annotations", `{"$schema":"x","title":"T","x-vendor":[1],"x-secret":true,"type":"string"}`,
			`{"type":"string"}`},
		{"a list of types", `{"type":["string","null"],"maxLength":2,"description":"D"}`,
			`{"description":"D","anyOf":[{"type":"string","maxLength":2},{"type":"null"}]}`},
		{"const", `{"const":"a"}`, `{"type":"string","enum":["a"]}`},
		{"an enum of several types", `{"enum":["a",1,null]}`,
			`{"anyOf":[{"type":"string","enum":["a"]},{"type":"number","enum":[1]},{"type":"null"}]}`},
		{"const beside enum", `{"const":1.0,"enum":["1",2,1e0]}`, `{"type":"number","enum":[1e0]}`},
		{"a type that covers another", `{"type":["integer","number","number"]}`, `{"type":"number"}`},
		{"an unknown format", `{"format":"int32","type":"integer","description":"D"}`,
			`{"type":"integer","description":"D\n(format: int32)"}`},
		{"nested definitions do not replace the root's",
			`{"$defs":{"X":{"maxLength":2}},"items":{"$defs":{"X":{}},"$ref":"#/$defs/X"}}`,
			`{"items":{"$ref":"#/$defs/X"},"$defs":{"X":{"maxLength":2}}}`},
		{"unless they have an $id",
			`{"$defs":{"X":{"maxLength":2}},"items":{"$ref":"#/$defs/X","$defs":{"X":{}},"$id":"item"}}`,
			`{"items":{"$ref":"#/$defs/X"},"$defs":{"X":{}}}`},
		{"or the root has none of that name", `{"items":{"$defs":{"X":{"maxLength":2}},"items":{"$ref":"#/$defs/X"}}}`,
			`{"items":{"items":{"$ref":"#/$defs/X"}},"$defs":{"X":{"maxLength":2}}}`},
		{"two definitions of one name",
			`{"$defs":{"a/b":{}},"definitions":{"a b":{},"a_b":{"minimum":1}},` +
				`"items":{"$ref":"#/$defs/a~1b"},"additionalProperties":{"$ref":"#/definitions/a%5Fb"}}`,
			`{"items":{"$ref":"#/$defs/a_b"},"additionalProperties":{"$ref":"#/$defs/a_b2"},` +
				`"$defs":{"a_b":{},"a_b2":{"minimum":1}}}`},
		{"a reference to the root", `{"items":{"$ref":"#"}}`,
			`{"items":{"$ref":"#/$defs/root"},"$defs":{"root":{"items":{"$ref":"#/$defs/root"}}}}`},
		{"two patterns", `{"pattern":"a","allOf":[{"pattern":"b"}]}`, `{"pattern":"a","allOf":[{"pattern":"b"}]}`},
		{"only the definitions in use",
			`{"items":{"$ref":"#/definitions/b"},"definitions":{"a":{},"b":{"items":{"$ref":"#/definitions/b"}}}}`,
			`{"items":{"$ref":"#/$defs/b"},"$defs":{"b":{"items":{"$ref":"#/$defs/b"}}}}`},
	} {
		s, err := Parse([]byte(test.text))
		if err != nil {
			t.Errorf("%s: %v", test.name, err)
			continue
		}
		if got := string(s.JSON()); got != test.want {
			t.Errorf("%s:\n got %s\nwant %s", test.name, got, test.want)
		}
		if again, err := Parse(s.Source()); err != nil || string(again.Source()) != string(s.Source()) {
			t.Errorf("%s: %s does not parse back to itself: %v", test.name, s.Source(), err)
		}
	}
}

func TestParseRefusesWhatIsNotEnforced(t *testing.T) {
	for text, want := range map[string]string{
		`{"properties":{"a":{"not":{}}}}`:                         `at /properties/a/not: toolgen does not enforce the keyword "not"`,
		`{"$ref":"#/$defs/a","$defs":{"a":{"items":{"if":{}}}}}`:  "at /$defs/a/items/if: ",
		`{"const":"c","enum":["a","b"]}`:                          "not in the enum",
		`{"oneOf":[{"enum":["a",null]},{"type":"null"}]}`:         "take null",
		`{"propertyNames":{"type":"integer"}}`:                    "schema of a string",
		`{"type":[]}`:                                             "at least one type",
		`{"type":"text"}`:                                         "not a type",
		`{"required":["a"]}`:                                      "not among the properties",
		`{"anyOf":[{"type":"integer"},{"type":"number"}]}`:        "must differ in type",
		`{"anyOf":[{"type":"object"},{"type":"object"}]}`:         "must differ in type",
		`{"type":"object","anyOf":[{}]}`:                          "only annotations",
		`{"$ref":"https://example.com/schema"}`:                   "#/$defs/NAME",
		`{"$ref":"#/$defs/a"}`:                                    "not in $defs",
		`{"$ref":"#/$defs/a","$defs":{"a":{"$ref":"#/$defs/a"}}}`: "circle",
		`{"minimum":1e999}`:                                       "at most 400",
		`{"multipleOf":0}`:                                        "above 0",
		`{"minLength":1.5}`:                                       "whole number",
		`{"pattern":"("}`:                                         "missing closing )",
		`{"enum":[{}]}`:                                           "strings, numbers and booleans",
		`{"type":"string","enum":[1]}`:                            "stated type",
		`{"type":"string","type":"string"}`:                       "duplicate",
		`{} {}`:                                                   "more text",
		`false`:                                                   "want an object",
	} {
		if _, err := Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Parse(%s) gave the error %v, want one with %q", text, err, want)
		}
	}
}

func TestContractLeavesOutProse(t *testing.T) {
	s, err := Parse([]byte(`{"description":"D","examples":[{}],"properties":{"description":{"description":"E","default":1}}}`))
	if err != nil {
		t.Fatal(err)
	}
	if got, want := string(s.Contract()), `{"properties":{"description":{"default":1}}}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestParseLimitsNesting(t *testing.T) {
	text := strings.Repeat(`{"items":`, 5000) + "{}" + strings.Repeat("}", 5000)
	if _, err := Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), "levels of nesting") {
		t.Errorf("got %.100v", err)
	}
}

// Each definition uses the next one twice, so a parser that follows every path never ends.
func TestParseDerivesEachDefinitionOnce(t *testing.T) {
	var defs strings.Builder
	for i := range 200 {
		fmt.Fprintf(&defs, `"%d":{"anyOf":[{"$ref":"#/$defs/%d"},{"$ref":"#/$defs/%[2]d"}]},`, i, i+1)
	}
	s, err := Parse([]byte(`{"$ref":"#/$defs/0","$defs":{` + defs.String() + `"200":{"type":"null"}}}`))
	if err != nil {
		t.Fatal(err)
	}
	if target, nullable, _ := s.Resolve(); !nullable || target.Members() != nil {
		t.Errorf("it takes null: %v, and %d other members", nullable, len(target.Members()))
	}
}
