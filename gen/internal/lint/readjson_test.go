package lint

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func TestReadJSON(t *testing.T) {
	const (
		head   = `"name":"weigh","description":"Größe",`
		schema = `{"type":"object","$defs":{"u":{"type":"string"}},"properties":{` + "\n  " + `"unit":{"$ref":"#/$defs/u"}}}`
		mcp    = `{` + head + `"inputSchema":` + schema + `}`
	)
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("[" + mcp + "]")
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"anthropic":    `[{"type":"web_search_20250305","name":"web_search"},{` + head + `"input_schema":` + schema + `}]`,
		"responses":    `{"model":"m","tools":[{"type":"function",` + head + `"parameters":` + schema + `}]}`,
		"chat":         `[{"type":"function","function":{` + head + `"parameters":` + schema + `}}]`,
		"gemini":       `[{"googleSearch":{}},{"functionDeclarations":[{` + head + `"parametersJsonSchema":` + schema + `}]}]`,
		"mcp":          `{"jsonrpc":"2.0","id":1,"result":{"tools":[` + mcp + `]}}`,
		"BOM and CRLF": "\uFEFF[" + strings.ReplaceAll(mcp, "\n", "\r\n") + "]",
		"UTF-16":       utf16,
	} {
		tools, err := ReadJSON("f", []byte(text))
		if err != nil || len(tools) != 1 || len(tools[0].Params) != 1 {
			t.Errorf("%s: got %+v, %v", name, tools, err)
			continue
		}
		if p := tools[0].Params[0]; tools[0].Description != "Größe" || p.Path != "/unit" || p.Type != "string" || p.Pos.String() != "f:2:3" {
			t.Errorf("%s: got %+v", name, tools[0])
		}
	}
}

func TestReadJSONRefuses(t *testing.T) {
	for text, want := range map[string]string{
		"":                           "f: not a tool list: the file is empty",
		"[\n{]":                      "f:2:2: not a tool list: invalid JSON",
		"[] []":                      "f:1:4: not a tool list: more follows",
		`{"name":"p","version":"1"}`: "want an array of tools",
		"[1]":                        "f:1:2: not a tool list: this entry is no tool",
		`[{"type":"cat"}]`:           "no entry defines a function",
		strings.Repeat("[", 500):     "levels deep",
	} {
		if _, err := ReadJSON("f", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.30q: got %v, want %q", text, err, want)
		}
	}
}
