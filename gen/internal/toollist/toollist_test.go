package toollist

import (
	"strconv"
	"strings"
	"testing"
)

const (
	head   = `"name":"weigh","description":"Größe",`
	schema = `{"type":"object","properties":{"unit":{"type":"string","description":"Of mass."}},"required":["unit"]}`
	mcp    = `{` + head + `"inputSchema":` + schema + `}`
	ping   = `{"name":"ping","description":"Pings."}`
)

func TestShapes(t *testing.T) {
	for name, text := range map[string]string{
		"anthropic":       `[{"type":"web_search_20250305","name":"web_search"},{` + head + `"input_schema":` + schema + `}]`,
		"responses":       `{"model":"m","tools":[{"type":"function",` + head + `"parameters":` + schema + `}]}`,
		"chat":            `[{"type":"function","function":{` + head + `"parameters":` + schema + `}}]`,
		"gemini":          `[{"googleSearch":{}},{"functionDeclarations":[{` + head + `"parametersJsonSchema":` + schema + `}]}]`,
		"bedrock":         `{"toolConfig":{"tools":[{"toolSpec":{` + head + `"inputSchema":{"json":` + schema + `}}}]}}`,
		"mcp":             `{"jsonrpc":"2.0","id":1,"result":{"tools":[` + mcp + `]}}`,
		"one tool":        mcp,
		"lines":           mcp + "\r\n\r\n" + ping + "\n",
		"pages":           `{"tools":[` + mcp + `],"nextCursor":"2"}` + "\n" + `{"tools":[` + ping + `]}`,
		"by name":         `{"weigh":{"description":"Größe","parameters":` + schema + `},"result":{"description":"Gets it."}}`,
		"wrapped":         `{"tools":{"weigh":{"description":"Größe","schema":` + schema + `}}}`,
		"by server":       `{"scales":{"tools":[` + mcp + `]},"net":[` + ping + `]}`,
		"args_schema":     `[{` + head + `"args_schema":` + schema + `}]`,
		"in a string":     `[{` + head + `"input_schema":` + strconv.Quote(schema) + `}]`,
		"docker":          `[{` + head + `"arguments":[{"name":"unit","type":"string","desc":"Of mass."}]}]`,
		"both":            `[{` + head + `"parameters":{},"arguments":[{"name":"unit","type":"string","desc":"Of mass."}]}]`,
		"by argument":     `[{` + head + `"args":{"unit":{"type":"string","description":"Of mass.","required":true}}}]`,
		"empty and full":  `[{` + head + `"inputSchema":{"type":"object"},"args_schema":` + schema + `}]`,
		"chat by name":    `{"weigh":{"type":"function","function":{` + head + `"parameters":` + schema + `}}}`,
		"Go's names":      `[{"Name":"weigh","Description":"Größe","InputSchema":` + schema + `}]`,
		"another type":    `[{"type":"action","tool_name":"weigh","description":"Größe","inputSchema":` + schema + `}]`,
		"AI SDK":          `[{` + head + `"inputSchema":{"jsonSchema":` + schema + `}}]`,
		"required beside": `[{` + head + `"args":{"unit":{"type":"string","description":"Of mass."}},"required":["unit"]}]`,
		"OpenAPI":         `[{` + head + `"parameters":[{"name":"unit","schema":{"type":"string"},"description":"Of mass."}]}]`,
		"custom tools":    `[{"type":"custom",` + head + `"input_schema":` + schema + `}]`,
	} {
		tools, err := Read("f", []byte(text))
		if err != nil || len(tools) == 0 || Unread(tools) != nil {
			t.Errorf("%s: got %+v, %v", name, tools, err)
			continue
		}
		got := tools[0]
		if got.Name != "weigh" || got.Description != "Größe" || string(got.Input.JSON()) != schema {
			t.Errorf("%s: got %s, %s, %s", name, got.Name, got.Description, got.Input.JSON())
		}
		if pos := got.Input.Get("properties").Get("unit").Position(); pos.Filename != "f" || pos.Line != 1 {
			t.Errorf("%s: the argument is at %s", name, pos)
		}
	}
}

func TestRequiredArguments(t *testing.T) {
	for arguments, want := range map[string]string{
		`[{"name":"a"},{"name":"b","optional":true},{"name":"c","default":1}]`: `["a"]`,
		`[{"name":"a"},{"name":"b","required":true}]`:                          `["b"]`,
		`{"type":{"type":"string","required":true},"title":{"type":"string"}}`: `["type"]`,
		`[]`: `[]`,
	} {
		tools, err := Read("f", []byte(`[{"name":"t","arguments":`+arguments+`}]`))
		if err != nil {
			t.Fatal(err)
		}
		if got := string(tools[0].Input.Get("required").JSON()); got != want {
			t.Errorf("%s: got %s, want %s", arguments, got, want)
		}
	}
}

func TestArgumentsAreNeverPassedOver(t *testing.T) {
	for _, member := range []string{
		`"arguments":["unit"]`,
		`"arguments":[{"name":"a"},{"name":"a"}]`,
		`"parameters":{"unit":"string"}`,
		`"parameters":"unit: string"`,
		`"parameters":{"type":"object","unit":{"type":"string"}}`,
		`"parameters":{"type":"object","properties":[{"name":"unit"}]}`,
		`"inputSchema":{"_def":{"typeName":"ZodObject"}}`,
		`"tool_params":{"unit":{"type":"string"}}`,
		`"takes":` + schema,
		`"signature":"weigh(unit: str)"`,
		`"tool_input":` + strconv.Quote(schema),
		`"definition":{"inputSchema":` + schema + `}`,
		`"options":{"unit":{"type":"string"}}`,
		`"optional_parameters":[{"name":"unit","type":"string"}],"parameters":[{"name":"a","type":"string"}]`,
		`"takes":` + schema + `,"type":"tool"`,
		`"takes":[{"name":"unit","type":"string"}]`,
	} {
		tools, err := Read("f", []byte("["+ping+",{"+head+"\n"+member+"}]"))
		if err != nil || len(tools) != 2 || tools[0].Err != nil {
			t.Fatalf("%s: got %+v, %v", member, tools, err)
		}
		const want = `f:2:1: the arguments of "weigh" were not understood`
		if err := Unread(tools); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%s: got %v", member, err)
		}
	}
}

func TestOtherDataIsNotTakenForArguments(t *testing.T) {
	for _, members := range []string{
		`"schema_version":"1.2"`,
		`"signature":"weigh()"`,
		`"auth":{"github":{"type":"oauth2"}}`,
		`"inputSchema":{"type":"object","properties":{}},"input_modes":["text"]`,
		`"inputSchema":` + schema + `,"parameter_list":[{"name":"unit","type":"string"}]`,
	} {
		if tools, err := Read("f", []byte("[{"+head+members+"}]")); err != nil || Unread(tools) != nil {
			t.Errorf("%s: got %v, %v", members, err, Unread(tools))
		}
	}
}

func TestAKeyMayNameAnyTool(t *testing.T) {
	for _, name := range []string{"input", "result", "functions", "name"} {
		tools, err := Read("f", []byte(`{"`+name+`":{"description":"Größe","parameters":`+schema+`}}`))
		if err != nil || len(tools) != 1 || tools[0].Name != name {
			t.Errorf("%s: got %+v, %v", name, tools, err)
		}
	}
}

func TestIsFile(t *testing.T) {
	for arg, want := range map[string]bool{
		"absent.JSONL": true, "../../testdata/shop.golden": true, "find.go": false, ".": false, "./...": false,
	} {
		if IsFile(arg) != want {
			t.Errorf("%s: want %t", arg, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct{ file, text, want string }{
		{"f", "", "f: not a tool list: the file is empty"},
		{"f", "[\n{]", "f:2:2: not a tool list: invalid JSON"},
		{"f", `{"name":"p","description":"A package.","version":"1"}`, "want an array of tools"},
		{"f", "[1]", "f:1:2: not a tool list: this entry is no tool"},
		{"f", `[{"inputSchema":` + schema + `}]`, "this entry is no tool"},
		{"f", `[{"type":"cat"}]`, "no entry defines a function"},
		{"f.YAML", "tools:\n- name: a\n", "f.YAML: toolgen reads tool lists as JSON, not YAML"},
	} {
		if _, err := Read(c.file, []byte(c.text)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.30q: got %v, want %q", c.text, err, c.want)
		}
	}
}
