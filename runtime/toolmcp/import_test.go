package toolmcp_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/schema"
	"github.com/toolgen/toolgen/runtime/toolmcp"
)

var quiet = slog.New(slog.DiscardHandler)

func (c client) imported(o *toolmcp.ImportOptions) *runtime.Registry {
	c.t.Helper()
	tools, err := toolmcp.Import(c.t.Context(), c.ClientSession, o)
	if err != nil {
		c.t.Fatal(err)
	}
	return tools.With(runtime.Options{Logger: quiet})
}

// An oddServer answers as it is told to, which the SDK's own server would not.
type oddServer struct {
	list func(cursor string) *mcp.ListToolsResult
	call func(*mcp.CallToolParamsRaw) (*mcp.CallToolResult, error) // by default it echoes the name and arguments
}

func listing(entries ...*mcp.Tool) func(string) *mcp.ListToolsResult {
	return func(string) *mcp.ListToolsResult { return &mcp.ListToolsResult{Tools: entries} }
}

func entry(name, input string) *mcp.Tool {
	return &mcp.Tool{Name: name, InputSchema: json.RawMessage(input)}
}

func blocks(content ...mcp.Content) *mcp.CallToolResult { return &mcp.CallToolResult{Content: content} }

func say(text string) mcp.Content { return &mcp.TextContent{Text: text} }

func (o oddServer) server() *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "odd"}, nil)
	server.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
			switch params := req.GetParams().(type) {
			case *mcp.ListToolsParams:
				return o.list(params.Cursor), nil
			case *mcp.CallToolParamsRaw:
				if o.call != nil {
					return o.call(params)
				}
				return blocks(say(params.Name + " " + string(params.Arguments))), nil
			}
			return next(ctx, method, req)
		}
	})
	return server
}

func (o oddServer) dial(t *testing.T) client {
	return connect(t, inMemory(t, o.server()), withSessions, nil)
}

func (o oddServer) tools(t *testing.T) *runtime.Registry {
	return o.dial(t).imported(&toolmcp.ImportOptions{Logger: quiet})
}

func approved(t *testing.T, tools *runtime.Registry, name, args string) runtime.Result {
	return tools.CallApproved(t.Context(), runtime.Call{Name: name, Args: []byte(args)})
}

func TestImportTrustsHintsOnlyIfTold(t *testing.T) {
	hinted := func(name string, hints *mcp.ToolAnnotations) *mcp.Tool {
		return &mcp.Tool{Name: name, InputSchema: json.RawMessage(noArgs), Annotations: hints}
	}
	c := oddServer{list: listing(
		hinted("a_silent", nil),
		hinted("b_read", &mcp.ToolAnnotations{ReadOnlyHint: true}),
		hinted("c_closed", &mcp.ToolAnnotations{ReadOnlyHint: true, OpenWorldHint: new(false)}),
		hinted("d_write", &mcp.ToolAnnotations{DestructiveHint: new(false), IdempotentHint: true}),
	)}.dial(t)
	for trust, want := range map[bool][]string{
		false: {"destructive held untrusted", "write held untrusted", "write held untrusted", "write held untrusted"},
		true:  {"destructive held untrusted", "read untrusted", "read", "write untrusted idempotent"},
	} {
		tools := c.imported(&toolmcp.ImportOptions{TrustHints: trust})
		var got []string
		for _, tool := range tools.Tools() {
			words := string(tool.Effect)
			if tools.Call(t.Context(), runtime.Call{Name: tool.Name}).Err != nil {
				words += " held"
			}
			if approved(t, tools, tool.Name, "{}").Untrusted {
				words += " untrusted"
			}
			if tool.Idempotent {
				words += " idempotent"
			}
			got = append(got, words)
		}
		if !slices.Equal(got, want) {
			t.Errorf("with TrustHints %t, got %q, want %q", trust, got, want)
		}
	}
}

func TestImportOddNames(t *testing.T) {
	long := strings.Repeat("x", 100)
	names := []string{"files.read", "files/read", "files_read", "a b", "2fa", "-", "", "搜索", "天气", long + "1",
		long + "2", "Read", "read"}
	reached := func(names []string, prefix string) map[string]string {
		var entries []*mcp.Tool
		for _, name := range names {
			entries = append(entries, entry(name, noArgs))
		}
		entries = append(entries, nil, entry("read", `{"type":"object","required":["twice"]}`))
		c := oddServer{list: listing(entries...)}.dial(t)
		tools := c.imported(&toolmcp.ImportOptions{Prefix: prefix, Logger: quiet})
		byOwnName := map[string]string{}
		for _, tool := range tools.Tools() {
			own := strings.TrimSuffix(approved(t, tools, tool.Name, "{}").Content, " {}")
			byOwnName[own] = tool.Name
		}
		if len(byOwnName) != len(names) {
			t.Errorf("with the prefix %q, the calls reach %q", prefix, byOwnName)
		}
		return byOwnName
	}

	got := reached(names, "")
	if got["files_read"] != "files_read" || got["a b"] != "a_b" ||
		!strings.HasPrefix(got["files.read"], "files_read_") {
		t.Errorf("the names are %q", got)
	}
	slices.Reverse(names)
	if reversed := reached(names, ""); encode(reversed) != encode(got) {
		t.Errorf("the names depend on their order: %q, then %q", got, reversed)
	}
	if got := reached(names, "my.fs_"); got["2fa"] != "my_fs_2fa" {
		t.Errorf("with a prefix, the names are %q", got)
	}
	reached(names, long)
}

func TestImportOddSchemas(t *testing.T) {
	one := func(property string) string { return `{"type":"object","properties":{"v":` + property + `}}` }
	tests := []struct{ input, valid, invalid, told string }{
		{input: one(`{"type":"integer","maximum":9}`), valid: `{"v":-9007199254740993}`, invalid: `{"v":10}`},
		{input: one(`{"type":"string","pattern":"^(?!x)","maxLength":2}`), valid: `{"v":"x"}`, invalid: `{"v":"abc"}`,
			told: "(?!x)"},
		{input: one(`{"type":"integer","enum":[9007199254740993]}`), valid: `{"v":9007199254740993}`,
			invalid: `{"v":1.5}`},
		{input: one(`{"type":"integer","default":5}`), valid: `{}`, told: "default: 5"},
		{input: one(`{"type":"integer","default":"five"}`), valid: `{}`},
		{input: one(`{"type":"string","nullable":true}`), valid: `{"v":null}`},
		{input: one(`{"type":"str","format":"phone"}`), valid: `{"v":"1"}`},
		{input: one(`{"$ref":"#"}`), valid: `{"v":{"v":{}}}`},
		{input: one(`{"$ref":"https://example.com/v.json"}`), valid: `{"v":1}`},
		{input: one(`{"description":"` + strings.Repeat("long ", 100_000) + `","type":"integer"}`), valid: `{"v":1}`,
			invalid: `{"v":"a"}`},
		{input: `{"type":"object","properties":{"enum":{"type":"integer","maximum":1e19}}}`, valid: `{"enum":1}`,
			invalid: `{"enum":[]}`},
		{input: `{"oneOf":[{"required":["a"]},{"required":["b"]}]}`, valid: `{"b":1}`},
		{input: `{"$ref":"#/$defs/A","$defs":{"A":{"$ref":"#/$defs/A"}}}`, valid: `{"a":1}`},
		{input: `{"type":"object","required":["undeclared"]}`, valid: `{"undeclared":1}`},
		{input: `{"type":"string"}`, valid: `{}`},
		{input: `{}`, valid: `{"any":1}`},
		{input: `null`, valid: `{}`},
		{input: `[1]`, valid: `{}`},
		{input: `"object"`, valid: `{}`},
	}
	var entries []*mcp.Tool
	for i, test := range tests {
		entries = append(entries, entry(fmt.Sprintf("t%02d", i), test.input))
	}
	tools := oddServer{list: listing(entries...)}.tools(t)
	if len(tools.Tools()) != len(tests) {
		t.Fatalf("there are %d tools, want %d", len(tools.Tools()), len(tests))
	}
	for i, tool := range tools.Tools() {
		test := tests[i]
		if got := approved(t, tools, tool.Name, test.valid).Content; got != tool.Name+" "+test.valid {
			t.Errorf("%.200s: %s gave %s", test.input, test.valid, got)
		}
		if test.invalid != "" && approved(t, tools, tool.Name, test.invalid).Err == nil {
			t.Errorf("%.200s: %s ran", test.input, test.invalid)
		}
		if !strings.Contains(tool.Input, test.told) || len(tool.Input) > 1000 {
			t.Errorf("%.200s: the model reads %.200s", test.input, tool.Input)
		}
	}
	for _, provider := range []schema.Provider{schema.Anthropic, schema.OpenAI, schema.OpenAIChat, schema.Gemini} {
		if _, err := tools.Definitions(schema.Format{Provider: provider}); err != nil {
			t.Error(err)
		}
	}
}

func TestImportRenamesArgumentsThatAProviderRefuses(t *testing.T) {
	const input = `{"type":"object","properties":{"$top":{"type":"integer"},"_top":{},"ids[]":{},"a.b":{}},"required":["$top"]}`
	tools := oddServer{list: listing(entry("query", input))}.tools(t)
	var listed struct {
		Properties map[string]json.RawMessage
		Required   []string
	}
	if err := json.Unmarshal([]byte(tools.Tools()[0].Input), &listed); err != nil {
		t.Fatal(err)
	}
	for name := range listed.Properties {
		if !regexp.MustCompile(`^[a-zA-Z0-9_.-]{1,64}$`).MatchString(name) {
			t.Errorf("an argument is named %q", name)
		}
	}
	top := strconv.Quote(listed.Required[0])
	got := approved(t, tools, "query", `{`+top+`:9007199254740993,"_top":2,"ids_":3,"a.b":4}`).Content
	if want := `query {"$top":9007199254740993,"_top":2,"a.b":4,"ids[]":3}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if got := approved(t, tools, "query", `{`+top+`:1,"$top":"unchecked"}`); got.Err == nil {
		t.Errorf("one argument under two names gave %s", got.Content)
	}
}

func TestImportPaging(t *testing.T) {
	pages := func(next func(n int) string) oddServer {
		return oddServer{list: func(cursor string) *mcp.ListToolsResult {
			n, _ := strconv.Atoi(cursor)
			page := &mcp.ListToolsResult{NextCursor: next(n)}
			if n == 0 || n == 2 { // the page between them is empty
				page.Tools = []*mcp.Tool{entry("t"+cursor, noArgs)}
			}
			return page
		}}
	}
	circle := pages(func(n int) string { return strconv.Itoa(n%3 + 1) })
	if got := circle.tools(t).Tools(); len(got) != 2 {
		t.Errorf("a circle of cursors gave %d tools", len(got))
	}
	endless := pages(func(n int) string { return strconv.Itoa(n + 1) })
	_, err := toolmcp.Import(t.Context(), endless.dial(t).ClientSession, nil)
	if err == nil || !strings.Contains(err.Error(), "pages") {
		t.Errorf("an endless list gave %v", err)
	}
	crowd := make([]*mcp.Tool, 10_001)
	for i := range crowd {
		crowd[i] = entry("t"+strconv.Itoa(i), "{}")
	}
	_, err = toolmcp.Import(t.Context(), oddServer{list: listing(crowd...)}.dial(t).ClientSession, nil)
	if err == nil || !strings.Contains(err.Error(), "more than 10000") {
		t.Errorf("too many tools gave %v", err)
	}
	if got := (oddServer{list: listing()}).tools(t).Tools(); len(got) != 0 {
		t.Errorf("an empty list gave %d tools", len(got))
	}
	if _, err := toolmcp.Import(t.Context(), nil, nil); err == nil {
		t.Error("no session gave no error")
	}
}
