package tree_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/toolgen/toolgen/internal/tree"
	"github.com/toolgen/toolgen/runtime/schema"
)

var (
	anthropicStrict = schema.Format{Provider: schema.Anthropic, Strict: true}
	openAIStrict    = schema.Format{Provider: schema.OpenAI, Strict: true}
	chat            = schema.Format{Provider: schema.OpenAIChat}
	local           = schema.Format{Provider: schema.OpenAI, Local: true}
)

func parsed(t *testing.T, text string) *tree.Schema {
	t.Helper()
	s, err := tree.Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// closed returns an object whose keys are properties, with more keywords after them.
func closed(properties, more string) string {
	return `{"type":"object","properties":{` + properties + `},"additionalProperties":false` + more + `}`
}

func toolOf(t *testing.T, name, input string) tree.Tool {
	t.Helper()
	return tree.Tool{Name: name, Description: "Does it.", Effect: schema.Read, Input: parsed(t, input)}
}

func rendered(t *testing.T, f schema.Format, tools ...tree.Tool) schema.Definitions {
	t.Helper()
	defs, err := tree.Render(tools, f)
	if err != nil {
		t.Fatal(err)
	}
	return defs
}

// inputOf returns the bytes of the first tool's input schema.
func inputOf(t *testing.T, defs schema.Definitions) json.RawMessage {
	t.Helper()
	_, rest, _ := strings.Cut(string(defs.JSON), `"description":"Does it.",`)
	_, rest, _ = strings.Cut(rest, ":")
	var input json.RawMessage
	if err := json.NewDecoder(strings.NewReader(rest)).Decode(&input); err != nil {
		t.Fatalf("%v in %s", err, defs.JSON)
	}
	return input
}

const nodeDefs = `,"$defs":{"Node":{"type":"object","properties":{"kids":{"type":"array","items":{"$ref":"#/$defs/Node"}}},"required":["kids"],"additionalProperties":false}}`

func TestRenderShapes(t *testing.T) {
	const input = `{"type":"object","properties":{"z":{"type":"integer"},"a":{"type":"string"}},"required":["z"],"additionalProperties":false}`
	tool := tree.Tool{
		Name: "find", Title: "Find", Description: "a<b", Effect: schema.Write, Untrusted: true,
		Input: parsed(t, input), Output: parsed(t, `{"type":"string"}`), Examples: []string{`{"z":1}`},
	}
	const described = `"description":"a\u003cb\n\nExample arguments:\n{\"z\":1}"`
	for provider, want := range map[schema.Provider]string{
		schema.Anthropic:  `[{"name":"find","description":"a\u003cb","input_schema":` + input + `,"input_examples":[{"z":1}]}]`,
		schema.OpenAI:     `[{"type":"function","name":"find",` + described + `,"parameters":` + input + `,"strict":false}]`,
		schema.OpenAIChat: `[{"type":"function","function":{"name":"find",` + described + `,"parameters":` + input + `}}]`,
		schema.Gemini:     `[{"functionDeclarations":[{"name":"find",` + described + `,"parametersJsonSchema":` + input + `}]}]`,
		schema.MCP: `[{"annotations":{"destructiveHint":false,"idempotentHint":false,"openWorldHint":true,"readOnlyHint":false},` + described +
			`,"inputSchema":` + input + `,"name":"find","title":"Find"}]`,
	} {
		f := schema.Format{Provider: provider}
		if diff := cmp.Diff(want, string(rendered(t, f, tool).JSON)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", provider, diff)
		}
		if got := string(rendered(t, f).JSON); got != "[]" {
			t.Errorf("%s with no tools = %s, want []", provider, got)
		}
	}
}

func TestRenderRefusesMisuse(t *testing.T) {
	for f, want := range map[schema.Format]string{
		{Provider: "bard"}:                                   `unknown provider "bard"`,
		{Provider: schema.Gemini, Strict: true}:              "no strict or local",
		{Provider: schema.MCP, Local: true}:                  "no strict or local",
		{Provider: schema.OpenAI, Strict: true, Local: true}: "both strict and local",
		{Provider: schema.OpenAI}:                            "not an object",
	} {
		_, err := tree.Render([]tree.Tool{toolOf(t, "t", `{"type":"string"}`)}, f)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: error %v, want %q", f, err, want)
		}
	}
}

func TestDialectsOfOneValue(t *testing.T) {
	for _, test := range []struct {
		format      schema.Format
		value, want string // want is "" for no change
	}{
		{anthropicStrict, `{"type":"integer","description":"Size.","minimum":1,"maximum":9,"default":5}`,
			`{"type":"integer","description":"Size.\n(minimum: 1; maximum: 9)","default":5}`},
		{anthropicStrict, `{"type":"string","format":"uri","pattern":"^a{4}$"}`, ""},
		{anthropicStrict, `{"type":"string","maxLength":3,"pattern":"^a{1,500}$"}`,
			`{"type":"string","description":"(maxLength: 3; pattern: ^a{1,500}$)"}`},
		{anthropicStrict, `{"type":"string","pattern":"\\ba","allOf":[{"pattern":"b"},{"pattern":"c"}]}`,
			`{"type":"string","description":"(pattern: \\ba; pattern: c)","pattern":"b"}`},
		{anthropicStrict, `{"type":"array","items":{"type":"boolean"},"minItems":1}`, ""},
		{anthropicStrict, `{"type":"array","items":{"type":"boolean"},"minItems":2,"uniqueItems":true}`,
			`{"type":"array","description":"(minItems: 2; uniqueItems: true)","items":{"type":"boolean"}}`},

		{openAIStrict, `{"type":"number","minimum":1.0,"multipleOf":0.5}`, ""},
		{openAIStrict, `{"anyOf":[{"type":"string"},{"type":"null"}]}`, ""},
		{openAIStrict, `{"type":"string","format":"uri","minLength":1,"examples":["a:b"]}`,
			`{"type":"string","description":"(format: uri; minLength: 1; examples: \"a:b\")"}`},
		{openAIStrict, closed("", ""), `{"type":"object","properties":{},"required":[],"additionalProperties":false}`},
		{openAIStrict, closed(`"n":{"type":"integer","default":5}`, ""),
			`{"type":"object","properties":{"n":{"description":"(default: 5)","anyOf":[{"type":"integer"},{"type":"null"}]}},"required":["n"],"additionalProperties":false}`},
		{openAIStrict, closed(`"u":{"anyOf":[{"type":"integer"},{"type":"string"}]}`, ""),
			`{"type":"object","properties":{"u":{"anyOf":[{"type":"integer"},{"type":"string"},{"type":"null"}]}},"required":["u"],"additionalProperties":false}`},
		{openAIStrict, closed(`"s":{"type":["string","null"],"default":null}`, ""),
			`{"type":"object","properties":{"s":{"anyOf":[{"type":"string"},{"type":"null"}]}},` +
				`"required":["s"],"additionalProperties":false}`},

		{chat, `{"type":"string","maxLength":1999,"pattern":"^(?:A|B)-[0-9a-f.-]{4}\\.x?$"}`, ""},
		{chat, `{"type":"string","maxLength":2000}`, `{"type":"string","description":"(maxLength: 2000)"}`},
		{chat, `{"type":"integer","minimum":-9223372036854775808,"maximum":9}`,
			`{"type":"integer","description":"(minimum: -9223372036854775808)","maximum":9}`},

		{local, `{"type":"integer","description":"Size.","minimum":1,"default":5}`,
			`{"type":"integer","description":"Size.\n(minimum: 1; default: 5)","minimum":1,"default":5}`},
		{local, `{"type":"string","pattern":"a"}`, `{"type":"string","description":"(pattern: a)"}`},
		{local, `{"type":"array"}`, `{"type":"array","items":{"description":"Any JSON value."}}`},
		{local, `{"type":"object","additionalProperties":{"type":"integer"}}`,
			`{"type":"object","description":"(additionalProperties: {\"type\":\"integer\"})","additionalProperties":{"type":"integer"}}`},
	} {
		defs := rendered(t, test.format, toolOf(t, "t", closed(`"v":`+test.value, `,"required":["v"]`)))
		var got struct{ Properties struct{ V json.RawMessage } }
		if err := json.Unmarshal(inputOf(t, defs), &got); err != nil {
			t.Fatal(err)
		}
		if test.want == "" {
			test.want = test.value
		}
		if string(got.Properties.V) != test.want || defs.NotStrict != nil {
			t.Errorf("%+v of %s\n got %s %v\nwant %s",
				test.format, test.value, got.Properties.V, defs.NotStrict, test.want)
		}
	}
}

func TestChatMovesPatternsThatLlamaMishandles(t *testing.T) {
	for _, pattern := range []string{
		`a`, `^a`, `^\d$`, `^[\w]$`, `^a\-b$`, `^a\/b$`, `^[\.a]$`, `^.+$`, `^[^x]+$`, `^[ -~]$`, `^[A-z]$`, `^"$`,
		`^a$|^b$`, `^a+?$`, `^(?P<x>a)$`, `^(?i)a$`, `^a]$`, `^a}$`, `^[[:alpha:]]$`, `^a\$`,
	} {
		quoted, _ := json.Marshal(pattern)
		tool := toolOf(t, "t", closed(`"v":{"type":"string","pattern":`+string(quoted)+`}`, ""))
		input := inputOf(t, rendered(t, chat, tool))
		if text := string(input); strings.Contains(text, `"pattern"`) || !strings.Contains(text, "(pattern: ") {
			t.Errorf("%s did not move into the description: %s", pattern, input)
		}
	}
}

func TestReferences(t *testing.T) {
	tool := toolOf(t, "t", closed(`"v":{"$ref":"#/$defs/Node","description":"Root."}`, `,"required":["v"]`+nodeDefs))
	const (
		start = `{"type":"object","properties":{"v":`
		end   = `},"required":["v"],"additionalProperties":false,"$defs":{"t.Node":{"type":"object","properties":{"kids":{"type":"array","items":{"$ref":"#/$defs/t.Node"}}},"required":["kids"],"additionalProperties":false}}}`
	)
	for f, want := range map[schema.Format]string{
		chat:                      `{"description":"Root.","$ref":"#/$defs/t.Node"}`,
		openAIStrict:              `{"description":"Root.","anyOf":[{"$ref":"#/$defs/t.Node"}]}`,
		{Provider: schema.Gemini}: `{"description":"Root.","anyOf":[{"$ref":"#/$defs/t.Node"}]}`,
		local: `{"type":"object","description":"Root.\nThis shape is called t.Node.","properties":{"kids":{"type":"array","items":` +
			`{"type":"object","description":"Has the shape called t.Node above.","$ref":"#/$defs/t.Node"}}},"required":["kids"],"additionalProperties":false}`,
	} {
		if diff := cmp.Diff(start+want+end, string(inputOf(t, rendered(t, f, tool)))); diff != "" {
			t.Errorf("%+v (-want +got):\n%s", f, diff)
		}
	}
	if got := string(tool.Input.JSON()); strings.Contains(got, "t.Node") || strings.Contains(got, "anyOf") {
		t.Errorf("rendering changed the tool's own schema: %s", got)
	}
}

func TestMCPOutput(t *testing.T) {
	tool := toolOf(t, "t", closed("", ""))
	got := tool.MCP()
	if got.OutputSchema != nil || got.Wrapped || !got.Annotations.ReadOnlyHint || got.Annotations.DestructiveHint {
		t.Errorf("a read with no result: %+v", got)
	}
	tool.Output = parsed(t, closed("", ""))
	if got := tool.MCP(); got.Wrapped || string(got.OutputSchema) != closed("", "") {
		t.Errorf("an object: wrapped %t, %s", got.Wrapped, got.OutputSchema)
	}
	tool.Output = parsed(t, `{"type":"array","items":{"$ref":"#/$defs/Node"}`+nodeDefs+`}`)
	want := `{"type":"object","properties":{"result":{"type":"array","items":{"$ref":"#/$defs/t.Node"}}},"required":["result"]` +
		strings.ReplaceAll(nodeDefs, "Node", "t.Node") + `}`
	if got := tool.MCP(); !got.Wrapped || string(got.OutputSchema) != want {
		t.Errorf("an array: wrapped %t\n got %s\nwant %s", got.Wrapped, got.OutputSchema, want)
	}
}

// repeated joins n copies of format, each with its index.
func repeated(n int, format string) string {
	parts := make([]string, n)
	for i := range parts {
		parts[i] = fmt.Sprintf(format, i)
	}
	return strings.Join(parts, ",")
}

func TestToolsThatStayNonStrict(t *testing.T) {
	deep := `{"type":"string"}`
	for range 10 {
		deep = closed(`"v":`+deep, "")
	}
	for _, test := range []struct {
		format                 schema.Format
		properties, more, want string
	}{
		{openAIStrict, `"due":{"type":["string","null"]}`, "", `"due" may be null or left out`},
		{openAIStrict, `"due":{"$ref":"#/$defs/D"}`, `,"$defs":{"D":{"type":["string","null"]}}`, `"due" may be null or left out`},
		{openAIStrict, `"v":{"type":"object","additionalProperties":{"type":"string"}}`, "", "a map"},
		{openAIStrict, `"v":{}`, "", "any type"},
		{openAIStrict, `"v":` + deep, "", "11 levels"},
		{openAIStrict, repeated(5001, `"p%d":{"type":"string"}`), "", "5001 properties"},
		{openAIStrict, `"v":{"enum":[` + repeated(1001, `"%d"`) + `]}`, "", "1001 enum values"},
		{openAIStrict, `"v":{"enum":[` + repeated(251, `"%060d"`) + `]}`, "", "15060 characters in an enum"},
		{openAIStrict, repeated(2001, `"%060d":{"type":"string"}`), "", "120060 characters of names"},
		{anthropicStrict, `"v":{"type":"array"}`, "", "any type"},
		{anthropicStrict, `"v":{"$ref":"#/$defs/Node"}`, nodeDefs, "recursive"},
		{anthropicStrict, repeated(25, `"p%d":{"type":"string"}`), "", "24 optional"},
		{anthropicStrict, repeated(17, `"p%d":{"type":["string","null"]}`), "", "16 parameters with alternatives"},
	} {
		tool := toolOf(t, "t", closed(test.properties, test.more))
		got := rendered(t, test.format, tool)
		if len(got.NotStrict) != 1 || got.NotStrict[0].Tool != "t" ||
			!strings.Contains(got.NotStrict[0].Reason, test.want) {
			t.Errorf("%s: NotStrict = %v, want %q", test.format.Provider, got.NotStrict, test.want)
		}
		normal := rendered(t, schema.Format{Provider: test.format.Provider}, tool)
		if !slices.Equal(got.JSON, normal.JSON) {
			t.Errorf("%s: %q: the tool differs from its normal rendering", test.format.Provider, test.want)
		}
	}
}

func TestAnthropicBudgetGoesToTheEarliestToolsThatFit(t *testing.T) {
	optionals := map[int]int{0: 20, 1: 5, 2: 4}
	var tools []tree.Tool
	for i := range 22 {
		input := closed(repeated(optionals[i], `"p%d":{"type":"string"}`), "")
		tools = append(tools, toolOf(t, fmt.Sprint("t", i), input))
	}
	defs := rendered(t, anthropicStrict, tools...)
	var names []string
	for _, fallback := range defs.NotStrict {
		names = append(names, fallback.Tool)
	}
	strict := strings.Count(string(defs.JSON), `"strict":true`)
	if strict != 20 || !slices.Equal(names, []string{"t1", "t21"}) {
		t.Errorf("%d tools are strict and %v are not, want 20 and [t1 t21]", strict, names)
	}
}

func TestAToolRendersAlikeInAnyCompany(t *testing.T) {
	input := closed(`"v":{"$ref":"#/$defs/Node"}`, nodeDefs)
	a, b := toolOf(t, "a", input), toolOf(t, "b", input)
	for _, f := range []schema.Format{anthropicStrict, openAIStrict, chat, local, {Provider: schema.MCP}} {
		first, second := string(rendered(t, f, a).JSON), string(rendered(t, f, b).JSON)
		want := strings.TrimSuffix(first, "]") + "," + strings.TrimPrefix(second, "[")
		got := string(rendered(t, f, a, b).JSON)
		if got != want || !strings.Contains(first, `"a.Node"`) || !strings.Contains(second, `"b.Node"`) {
			t.Errorf("%+v\n got %s\nwant %s", f, got, want)
		}
	}
}
