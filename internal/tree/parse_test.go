package tree

import (
	"strings"
	"testing"
)

func TestParseAndEncode(t *testing.T) {
	for _, test := range []struct{ name, text, want string }{
		{"a fixed order of keywords", `{"maximum":1.0, "default": 1, "type":"number", "description":"a<b"}`,
			`{"type":"number","description":"a\u003cb","maximum":1.0,"default":1}`},
		{"properties keep their order", `{"type":"object","required":["a","z"],"properties":{"z":true,"a":{}},"additionalProperties":false}`,
			`{"type":"object","properties":{"z":{},"a":{}},"required":["z","a"],"additionalProperties":false}`},
		{"what OpenAI needs", `{"type":"object","additionalProperties":{"type":"array"}}`,
			`{"type":"object","properties":{},"additionalProperties":{"type":"array","items":{}}}`},
		{"annotations", `{"$schema":"x","title":"T","x-vendor":[1],"x-secret":true,"type":"string"}`, `{"type":"string"}`},
		{"a list of types", `{"type":["string","null"],"maxLength":2,"description":"D"}`,
			`{"description":"D","anyOf":[{"type":"string","maxLength":2},{"type":"null"}]}`},
		{"const", `{"const":"a"}`, `{"type":"string","enum":["a"]}`},
		{"an enum of several types", `{"enum":["a",1,null]}`, `{"anyOf":[{"type":"string","enum":["a"]},{"type":"number","enum":[1]},{"type":"null"}]}`},
		{"two patterns", `{"pattern":"a","allOf":[{"pattern":"b"}]}`, `{"pattern":"a","allOf":[{"pattern":"b"}]}`},
		{"only the definitions in use", `{"items":{"$ref":"#/definitions/b"},"definitions":{"a":{},"b":{"items":{"$ref":"#/definitions/b"}}}}`,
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
