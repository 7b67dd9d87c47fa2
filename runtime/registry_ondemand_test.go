package runtime_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/schema"
	"github.com/toolgen/toolgen/runtime/tooltest"
)

// onDemand returns tools of which only "status" is advertised.
func onDemand(t *testing.T, ran *journal) *runtime.Registry {
	refund := ran.tool("refund", runtime.Destructive)
	refund.Description, refund.Title = "Pays money back to the customer.", "Refund"
	all := registry(t, ran.tool("status", runtime.Read), ran.tool("history", runtime.Read), refund)
	tools, err := all.OnDemand("status")
	if err != nil {
		t.Fatal(err)
	}
	return tools
}

func TestOnDemandCalls(t *testing.T) {
	tools := onDemand(t, new(journal))
	if got := names(tools); got != "call_tool find_tools status" || len(tools.AllTools()) != 5 {
		t.Errorf("it advertises %s", got)
	}
	limited := tools.With(runtime.Options{MaxResultBytes: 100})
	if limited.Call(t.Context(), call("find_tools", `{"query":"refund"}`)).Truncated {
		t.Error("a schema was cut")
	}
	for _, test := range []struct{ name, args, tool, want string }{
		{"find_tools", `{"query":"money back"}`, "find_tools", `{"tools":[{"name":"refund","description":"Pays`},
		{"find_tools", `{"query":"zebra"}`, "find_tools", `{"tools":[],`},
		{"call_tool", `{"name":"history"}`, "history", "ok"},
		{"call_tool", `{"name":"history","arguments":"{\"n\":2}"}`, "history", "ok"},
		{"call_tool", "{\"name\":\"history\",\"arguments\":{\"url\":\"a\"}}", "history", "ok"},
		{"functions.call_tool", `{"name":"functions.history"}`, "history", "ok"},
		{"history", `{}`, "history", "ok"},
		{"call_tool", `{"name":"refund","arguments":{}}`, "refund", "needs_approval"},
		{"call_tool", `{"name":"history","arguments":{"n":[]}}`, "history", `"input_schema":{"type":"object"`},
		{"history", `{"n":[]}`, "history", `"input_schema":{"type":"object"`},
		{"call_tool", `{"name":"histry"}`, "histry", `the nearest is \"history\"`},
		{"call_tool", `{"tool":"history"}`, "call_tool", "invalid_arguments"},
		{"call_tool", `{"name":"call_tool","arguments":{"name":"refund"}}`, "call_tool", "cannot call itself"},
		{"other_server.history", `{}`, "other_server.history", "unknown_tool"},
	} {
		got := tools.Call(t.Context(), call(test.name, test.args))
		if got.Name != test.tool || got.Answer().Name != test.name || !strings.Contains(got.Content, test.want) {
			t.Errorf("%s %s: got %s from %s", test.name, test.args, got.Content, got.Name)
		}
	}
}

func TestFindToolsSaysWhenItLeavesNamedToolsOut(t *testing.T) {
	var many []runtime.Tool
	var query string
	for i := range 25 {
		many = append(many, tool(fmt.Sprint("tool_", i), runtime.Read, echo))
		query += many[i].Name + " "
	}
	tools, err := registry(t, many...).OnDemand()
	if err != nil {
		t.Fatal(err)
	}
	got := tools.Call(t.Context(), call("find_tools", `{"query":"`+query+`"}`)).Content
	if strings.Count(got, "input_schema") != 20 || !strings.Contains(got, "Ask again") {
		t.Error(got)
	}
}

func TestARemovedToolIsGoneOnDemandToo(t *testing.T) {
	all := onDemand(t, new(journal))
	only, err := all.Only("status", "history")
	merged, mergeErr := runtime.Merge(registry(t, tool("extra", runtime.Read, echo)), only)
	if err = errors.Join(err, mergeErr); err != nil {
		t.Fatal(err)
	}
	reads := all.With(quiet).Filter(func(t runtime.Tool) bool { return t.Effect == runtime.Read })
	for _, tools := range []*runtime.Registry{only, merged, reads} {
		definitions, _ := tools.Definitions(schema.Format{Provider: schema.Anthropic})
		seen := string(definitions.JSON) + tools.Call(t.Context(), call("find_tools", `{"query":"refund money"}`)).Content +
			tools.Call(t.Context(), call("call_tool", `{"name":"refnud"}`)).Content
		called := tools.CallApproved(t.Context(), call("call_tool", `{"name":"refund"}`))
		if strings.Contains(seen, "refund") || !strings.Contains(seen, "history") ||
			codeOf(called) != runtime.CodeUnknownTool {
			t.Errorf("got %s and %s", seen, called.Content)
		}
	}
	if _, err := all.OnDemand("missing"); err == nil {
		t.Error("it keeps a tool that is not there")
	}
	if _, err := registry(t, tool("find_tools", runtime.Read, echo)).OnDemand(); err == nil {
		t.Error("a tool of the host's was replaced")
	}
}

func TestOnDemandKeepsSecretsAndOptions(t *testing.T) {
	var asked journal
	tools := onDemand(t, new(journal)).With(runtime.Options{Authorize: func(_ context.Context, c runtime.Invocation) error {
		asked.add(c.Tool.Name)
		return nil
	}})
	for _, args := range []string{
		`{"name":"history","arguments":{"pin":"zq81zq81"}}`, `{"name":"history","arguments":{"pin":"zq81zq81"},"more":1}`,
		`{"name":"history","arguments":{"pin":zq81zq81}}`, `{"name":"missing","arguments":{"pin":"zq81zq81"}}`,
	} {
		result, log := logged(t.Context(), tools, call("call_tool", args))
		if strings.Contains(result.Content+log, "zq81") {
			t.Errorf("%s: got %s and %s", args, result.Content, log)
		}
	}
	if tools.Call(t.Context(), call("find_tools", `{"query":"history"}`)); asked.String() != "history" {
		t.Errorf("Authorize was asked about %s", &asked)
	}
}

func TestOnDemandInALoop(t *testing.T) {
	var ran journal
	model := tooltest.Script(tooltest.Call("call_tool", `{"name":"refund","arguments":{"n":"5"}}`), tooltest.Say("Done."))
	loop := runtime.Loop{Model: model, Tools: onDemand(t, &ran)}
	c, pending := pause(t, t.Context(), loop, 1)
	plain := registry(t, ran.tool("refund", runtime.Destructive))
	item := c.Transcript(plain)[1]
	if pending[0].Name != "refund" || item.Tool != "refund" || string(item.Args) != `{"n":5}` {
		t.Errorf("%s is pending, and shown as %+v", pending, item)
	}
	edit := runtime.Decision{CallID: pending[0].ID, Approve: true, Args: []byte(`{"n":4}`)}
	_, err := loop.Resume(t.Context(), c, edit)
	if err != nil || ran.String() != `refund{"n":4}` || model.Answers()[0].Name != "call_tool" {
		t.Errorf("got %v and %+v, and ran %s", err, model.Answers(), &ran)
	}
}
