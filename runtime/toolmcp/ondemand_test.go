package toolmcp_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/toolmcp"
)

func (s *shop) onDemand(t *testing.T) *runtime.Registry {
	tools, err := s.tools().OnDemand("whoami")
	if err != nil {
		t.Fatal(err)
	}
	return tools
}

func through(name, args string) string { return `{"name":"` + name + `","arguments":` + args + `}` }

func (c client) entries() map[string]*mcp.Tool {
	c.t.Helper()
	entries := map[string]*mcp.Tool{}
	for entry, err := range c.Tools(c.t.Context(), nil) {
		if err != nil {
			c.t.Fatal(err)
		}
		entries[entry.Name] = entry
	}
	return entries
}

func TestOnDemandResultsAreTheInnerTools(t *testing.T) {
	s := new(shop)
	c := connect(t, inMemory(t, newServer(t, s.onDemand(t), nil)), sessionless, nil)
	plain := connect(t, inMemory(t, newServer(t, s.tools(), nil)), sessionless, nil)
	if entries := c.entries(); len(entries) != 3 || !*entries["call_tool"].Annotations.DestructiveHint {
		t.Errorf("the list is %s", encode(entries))
	}
	for _, name := range []string{"whoami", "text", "list", "page", "null", "review", "files", "long_page", "fail"} {
		want := encode(plain.call(name, "{}"))
		indirect, direct := c.call("call_tool", through(name, "{}")), c.send(&mcp.CallToolParams{Name: name})
		for _, got := range []*mcp.CallToolResult{indirect, direct} {
			if encode(got) != want {
				t.Errorf("%s gave %s, want %s", name, encode(got), want)
			}
		}
	}
	if got := c.call("call_tool", through("misfit", "{}")); got.IsError || got.StructuredContent != nil {
		t.Errorf("with no output schema listed, got %s", encode(got))
	}
	wantError(t, c.call("call_tool", through("echo", "{}")), "Any n")

	found := c.call("find_tools", `{"query":"refund"}`)
	hints, _ := found.Meta["toolgen/annotations"].(map[string]any)
	if !strings.Contains(text(found), "Pays money back.") ||
		encode(hints["refund"]) != encode(plain.entries()["refund"].Annotations) {
		t.Errorf("find_tools gave %s", encode(found))
	}
}

func TestOnDemandApprovalIsTheInnerTools(t *testing.T) {
	for _, revision := range []string{withSessions, sessionless} {
		s := new(shop)
		c := connect(t, inMemory(t, newServer(t, s.onDemand(t), nil)), revision,
			answering(func(question string) string {
				if question != refundQuestion(`{"order":"A-1","cents":100}`) {
					t.Errorf("the question is %q", question)
				}
				return "accept"
			}))
		c.call("call_tool", through("refund", order))
		c.call("refund", order)
		s.wantRefunds(t, `nobody {"order":"A-1","cents":100}`, `nobody {"order":"A-1","cents":100}`)
	}

	s := new(shop)
	c := connect(t, inMemory(t, newServer(t, s.onDemand(t), nil)), sessionless, byHand())
	state := c.call("call_tool", through("refund", order)).RequestState
	wantError(t, c.accept("call_tool", through("refund_twice", order), state), "is for another call")
	// The inner tool takes an identity, though call_tool does not.
	url := listen(t, streamable(newServer(t, s.onDemand(t), nil), true))
	anonymous := connect(t, new(login).at(url), sessionless, byHand())
	wantError(t, anonymous.call("call_tool", through("refund", order)), "cannot tell this caller from another")
	s.wantRefunds(t)
}

func TestOnDemandFilter(t *testing.T) {
	s := new(shop)
	server := newServer(t, s.onDemand(t), &toolmcp.Options{
		ClientApproves: true,
		Filter: func(ctx context.Context, tool runtime.Tool) bool {
			return user(ctx) == "admin" || (tool.Effect == runtime.Read && tool.Name != "whoami")
		},
	})
	as := new(login).token("guest")
	c := connect(t, as.at(listen(t, withTokens(streamable(server, true)))), sessionless, nil)

	entries := c.entries()
	if len(entries) != 2 || !entries["call_tool"].Annotations.ReadOnlyHint ||
		!strings.Contains(entries["find_tools"].Description, "review") {
		t.Errorf("a guest's list is %s", encode(entries))
	}
	for _, seen := range []any{
		entries,
		c.call("find_tools", `{"query":"refund whoami"}`),
		c.call("find_tools", `{"query":"pays money back"}`),
		c.call("call_tool", through("find_tools", `{"query":"refund"}`)),
		c.call("call_tool", through("refnud", order)),
	} {
		if got := encode(seen); strings.Contains(got, "refund") || strings.Contains(got, "whoami") {
			t.Errorf("a guest sees %s", got)
		}
	}
	for _, name := range []string{"refund", "functions.refund", "whoami"} {
		wantError(t, c.call("call_tool", through(name, order)), `"code":"unknown_tool"`)
		_, err := c.CallTool(t.Context(), &mcp.CallToolParams{Name: name})
		if rpc, ok := errors.AsType[*jsonrpc.Error](err); !ok || rpc.Message != `unknown tool "`+name+`"` {
			t.Errorf("%s gave %v", name, err)
		}
	}
	s.wantRefunds(t)

	as.token("admin")
	if entries := c.entries(); len(entries) != 3 || !strings.Contains(entries["find_tools"].Description, "refund") {
		t.Errorf("the admin's list is %s", encode(entries))
	}
	c.call("call_tool", through("refund", order))
	s.wantRefunds(t, `admin {"order":"A-1","cents":100}`)
}

func TestAToolOfOnesOwnMayBeNamedCallTool(t *testing.T) {
	hideAll := &toolmcp.Options{Filter: func(context.Context, runtime.Tool) bool { return false }}
	c := connect(t, inMemory(t, newServer(t, registry(constant("call_tool", "", "ran")), hideAll)), sessionless, nil)
	if _, err := c.CallTool(t.Context(), &mcp.CallToolParams{Name: "call_tool"}); err == nil || len(c.entries()) != 0 {
		t.Error("the filter did not apply to it")
	}
}
