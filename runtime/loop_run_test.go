package runtime_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/tooltest"
	"github.com/toolgen/toolgen/runtime/wire"
)

// scripted returns a loop whose model takes the steps, and then says that it is done.
func scripted(tools *runtime.Registry, steps ...tooltest.Step) *runtime.Loop {
	return &runtime.Loop{Tools: tools, Model: tooltest.Script(append(steps, tooltest.Say("Done."))...)}
}

func mustRun(t *testing.T, loop *runtime.Loop, c *runtime.Conversation, want error) {
	t.Helper()
	if _, err := loop.Run(t.Context(), c, "Go."); !errors.Is(err, want) {
		t.Fatalf("got the error %v, want %v", err, want)
	}
}

// A voucherCall returns a secret in a value whose type is known only at run time.
type voucherCall struct{ Code string }

func (*voucherCall) Read(*wire.Reader)         {}
func (*voucherCall) Run(context.Context) error { return nil }

func (c *voucherCall) Write(w *wire.Writer) {
	w.Any(voucher(c.Code))
}

type voucher string

var _ = wire.Register[voucher](wire.Guard{Type: "voucher", AllSecret: true})

func TestEventsHoldNoSecretThatTheSchemaDoesNotShow(t *testing.T) {
	issue := runtime.Tool{Name: "issue", Effect: runtime.Read, Input: input, Output: "{}", New: func() runtime.Handler {
		return &voucherCall{"zq81"}
	}}
	loop := scripted(registry(t, issue), tooltest.Call("issue", ""))
	var events string
	loop.OnEvent = func(e runtime.Event) { events += fmt.Sprintln(e) }
	mustRun(t, loop, new(runtime.Conversation), nil)
	if !strings.Contains(events, string(runtime.EventCallEnd)) || strings.Contains(events, "zq81") {
		t.Errorf("got the events\n%s", events)
	}
}

func TestAVoidApprovalIsAskedForAgainEvenIfNoneIsNowNeeded(t *testing.T) {
	var ran journal
	var c runtime.Conversation
	loop := scripted(registry(t, ran.tool("erase", runtime.Destructive)), tooltest.Call("erase", ""))
	mustRun(t, loop, &c, runtime.ErrNeedsApproval)

	changed := ran.tool("erase", runtime.Write)
	changed.Input = strings.Replace(input, `"default":1`, `"default":1000`, 1)
	loop.Tools = registry(t, changed)
	approval := runtime.Decision{CallID: c.Pending()[0].ID, Approve: true}
	for range 2 { // a double click must not approve what nobody has seen
		_, err := loop.Resume(t.Context(), &c, approval)
		if !errors.Is(err, runtime.ErrNeedsApproval) || ran.String() != "" {
			t.Fatalf("got the error %v, and ran %q", err, &ran)
		}
	}
	again := reload(t, &c).Pending()
	if reason := c.Reason(again[0].ID); reason != runtime.ReasonChanged {
		t.Errorf("it is held for the reason %q", reason)
	}
	if _, err := loop.Resume(t.Context(), &c, approve(again...)...); err != nil || ran.String() != `erase{"n":1000}` {
		t.Errorf("got the error %v, and ran %q", err, &ran)
	}
}

func TestARefusedWriteIsNoProgress(t *testing.T) {
	get := tooltest.Call("get", "")
	tools := registry(t, tool("get", runtime.Read, echo), tool("put", runtime.Write, echo))
	mustRun(t, scripted(tools, get, get, get, tooltest.Call("put", `{"n":[]}`), get), new(runtime.Conversation),
		runtime.ErrNoProgress)
}

func TestASlowCheckpointLeavesTheToolItsTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var ran journal
		tools := registry(t, ran.tool("put", runtime.Write)).With(runtime.Options{Timeout: 50 * time.Millisecond})
		loop := scripted(tools, tooltest.Call("put", ""))
		loop.Checkpoint = func(context.Context, *runtime.Conversation) error { time.Sleep(time.Second); return nil }
		if mustRun(t, loop, new(runtime.Conversation), nil); ran.String() == "" {
			t.Error("the write did not run")
		}
	})
}

// A server can then recover, as net/http does, instead of losing the process.
func TestAPanicOfOnEventReachesTheCaller(t *testing.T) {
	loop := scripted(registry(t, tool("get", runtime.Read, echo)),
		tooltest.Calls(call("get", `{"n":1}`), call("get", `{"n":2}`)))
	loop.OnEvent = func(e runtime.Event) {
		if e.Kind == runtime.EventCallStart {
			panic("hook")
		}
	}
	defer func() {
		if got := recover(); got != "hook" {
			t.Errorf("recovered %v", got)
		}
	}()
	mustRun(t, loop, new(runtime.Conversation), nil)
}

func TestDroppedReasoningStaysDroppedAfterARollback(t *testing.T) {
	model := tooltest.Script(slices.Repeat([]tooltest.Step{tooltest.Say("Done.")}, 4)...)
	var c runtime.Conversation
	for _, system := range []string{"old", "new", "old", "old"} {
		mustRun(t, &runtime.Loop{Model: model, Tools: registry(t), System: system}, &c, nil)
	}
	var stale []bool
	for _, m := range model.Requests()[3].Messages {
		if m.Role == runtime.RoleModel {
			stale = append(stale, m.StaleReasoning)
		}
	}
	if want := []bool{true, true, false}; !slices.Equal(stale, want) {
		t.Errorf("got %v, want %v", stale, want)
	}
}

func TestAnotherProvidersCacheIsNotExpectedToHit(t *testing.T) {
	loop := scripted(registry(t), tooltest.Reply(runtime.Reply{Provider: "another", Stop: runtime.StopContinue,
		Usage: runtime.Usage{CacheWrite: 9}}))
	loop.OnEvent = func(e runtime.Event) {
		if e.Kind == runtime.EventWarning {
			t.Error(e.Text)
		}
	}
	mustRun(t, loop, new(runtime.Conversation), nil)
}
