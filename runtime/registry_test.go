package runtime_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/schema"
	"github.com/toolgen/toolgen/runtime/tooltest"
)

func names(r *runtime.Registry) string {
	var list []string
	for _, t := range r.Tools() {
		list = append(list, t.Name)
	}
	return strings.Join(list, " ")
}

func TestOptionsTravelWithEachTool(t *testing.T) {
	deny := runtime.Options{Authorize: func(context.Context, runtime.Invocation) error { return errors.New("no") }}
	tagged := tool("b", runtime.Read, echo)
	tagged.Tags = []string{"admin"}
	open := registry(t, tool("c", runtime.Read, echo), tool("a", runtime.Read, echo))
	merged, err := runtime.Merge(open, registry(t, tagged).With(deny))
	if err != nil {
		t.Fatal(err)
	}
	only, err := merged.With(runtime.Options{MaxArgBytes: 10}).Only("b", "c")
	if err != nil {
		t.Fatal(err)
	}
	if names(merged) != "a b c" || names(only) != "b c" || names(merged.Tagged("admin", "other")) != "b" {
		t.Errorf("got %q, %q and %q", names(merged), names(only), names(merged.Tagged("admin")))
	}
	for _, test := range []struct {
		r          *runtime.Registry
		name, args string
		want       runtime.Code
	}{
		{only, "a", `{}`, runtime.CodeUnknownTool},
		{only, "b", `{}`, runtime.CodeDenied},
		{only, "c", `{"n":1234}`, ""},
		{only, "c", `{"n":12345}`, runtime.CodeInvalidArguments},
		{open, "c", `{"n":12345}`, ""},
		{merged.Tagged("admin"), "b", `{}`, runtime.CodeDenied},
	} {
		if got := test.r.Call(t.Context(), call(test.name, test.args)); codeOf(got) != test.want {
			t.Errorf("%s %s: got %s, want %q", test.name, test.args, got.Content, test.want)
		}
	}

	if _, err := runtime.Merge(merged, open); err == nil {
		t.Error("two tools of one name were merged")
	}
	if _, err := merged.Only("d"); err == nil {
		t.Error("a subset has a tool that its registry lacks")
	}
	if merged.Fingerprint() == open.Fingerprint() || merged.Fingerprint() != merged.With(deny).Fingerprint() {
		t.Error("the fingerprint must follow the tools, and not the options")
	}
	definitions, err := merged.Definitions(schema.Format{Provider: schema.Anthropic})
	if err != nil || strings.Contains(string(definitions.JSON), "x-secret") {
		t.Errorf("got %s, %v", definitions.JSON, err)
	}
}

func TestNewChecksHandMadeTools(t *testing.T) {
	for want, change := range map[string]func(*runtime.Tool){
		"not a tool name": func(t *runtime.Tool) { t.Name = "a.b" },
		"needs an Effect": func(t *runtime.Tool) { t.Effect = "" },
		"needs a Func":    func(t *runtime.Tool) { t.Func = nil },
		`"type":"object"`: func(t *runtime.Tool) { t.Input = `{"type":"string"}` },
		`keyword "if"`:    func(t *runtime.Tool) { t.Input = `{"type":"object","if":{}}` },
		"output schema":   func(t *runtime.Tool) { t.Output = `{` },
		"a default":       func(t *runtime.Tool) { t.Input = strings.Replace(input, `"default":1`, `"default":"x"`, 1) },
		"example 0":       func(t *runtime.Tool) { t.Examples = []string{`{"m":1}`} },
	} {
		made := tool("a", runtime.Read, echo)
		change(&made)
		if _, err := runtime.New(made); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestStubsKeepTheGuards(t *testing.T) {
	original := registry(t, whoami("close", runtime.Destructive))
	tools := tooltest.Stub(t, original, "close", echo)
	for _, test := range []struct {
		got  runtime.Result
		want string
	}{
		{tools.CallApproved(as("ann"), call("close", `{"m":1}`)), "invalid_arguments"},
		{tools.CallApproved(as(""), call("close", `{}`)), "denied"},
		{tools.Call(as("ann"), call("close", `{}`)), "needs_approval"},
		{tools.CallApproved(as("ann"), call("close", `{"N":"2"}`)), `{"n":2}`},
		{original.CallApproved(as("ann"), call("close", `{}`)), "ann"},
	} {
		if !strings.Contains(test.got.Content, test.want) {
			t.Errorf("got %s, want %s", test.got.Content, test.want)
		}
	}
}
