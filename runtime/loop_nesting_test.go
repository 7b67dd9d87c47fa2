package runtime_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/tooltest"
)

// runInner runs a loop in which the model takes the steps, as a tool or a hook might.
func runInner(ctx context.Context, tools *runtime.Registry, steps ...tooltest.Step) error {
	_, err := scripted(tools, steps...).Run(ctx, new(runtime.Conversation), "Do it.")
	return err
}

func TestWhatHooksDoLeavesTheLedgerAlone(t *testing.T) {
	var audited journal
	audit := registry(t, audited.tool("audit", runtime.Write))
	for name, options := range map[string]runtime.Options{
		"a loop in Authorize": {Authorize: func(ctx context.Context, _ runtime.Invocation) error {
			return runInner(ctx, nil)
		}},
		"a write in middleware": {
			Middleware: func(ctx context.Context, _ *runtime.CallInfo,
				next func(context.Context) runtime.Result) runtime.Result {
				defer audit.Call(ctx, call("audit", `{}`))
				return next(ctx)
			},
		},
	} {
		for _, failure := range []error{nil, context.DeadlineExceeded} {
			b := bank{failures: []error{failure}}
			pay := tooltest.Call("pay", `{}`)
			mustRun(t, scripted(registry(t, b.pay()).With(options), pay, pay), new(runtime.Conversation),
				runtime.ErrNeedsApproval)
			if len(b.keys.lines) != 1 {
				t.Errorf("%s: it paid %d times", name, len(b.keys.lines))
			}
		}
	}
	if len(audited.lines) != 4 {
		t.Errorf("the host's own writes were held: %s", &audited)
	}
}

func TestAnInnerPromptIsNotTheUserSpeaking(t *testing.T) {
	var b bank
	research := tool("research", runtime.Read, func(ctx context.Context, _ []byte) (any, error) {
		return nil, runInner(ctx, nil)
	})
	tools, ctx := registry(t, b.pay(), research), runtime.WithLedger(t.Context(), new(runtime.Ledger))
	for _, name := range []string{"pay", "research", "pay"} {
		tools.Call(ctx, call(name, `{}`))
	}
	if len(b.keys.lines) != 1 {
		t.Errorf("it paid %d times", len(b.keys.lines))
	}
}

func TestAKeyThatIsUsedAgainDoesNotSettleAnotherWrite(t *testing.T) {
	b := bank{failures: []error{context.DeadlineExceeded}}
	tools := registry(t, b.pay())
	ctx := runtime.WithIdempotencyKey(runtime.WithLedger(t.Context(), new(runtime.Ledger)), "call_0")
	tools.Call(ctx, numbered("pay", 1))
	tools.Call(ctx, numbered("pay", 2))
	if got := reasonsOf(tools.Call(ctx, numbered("pay", 1))); got != "repeat" {
		t.Errorf("got %s", got)
	}
}

func TestAWriteMayPassItsCallOn(t *testing.T) {
	var b bank
	inner := registry(t, b.pay())
	outer := tooltest.Stub(t, inner, "pay", func(ctx context.Context, args []byte) (any, error) {
		return inner.Call(ctx, runtime.Call{Name: "pay", Args: args}).Content, nil
	})
	ledger := new(runtime.Ledger)
	ledger.Taint()
	if got := outer.CallApproved(runtime.WithLedger(t.Context(), ledger), call("pay", `{}`)); got.Content != "paid" {
		t.Error(got.Content)
	}
}

func TestDelegatingTwiceDoesNotPayTwice(t *testing.T) {
	var b bank
	inner := registry(t, b.pay())
	delegate := tool("delegate", runtime.Write, func(ctx context.Context, _ []byte) (any, error) {
		return nil, runInner(ctx, inner, tooltest.Call("pay", `{}`))
	})
	loop := scripted(registry(t, delegate), tooltest.Call("delegate", `{"url":"Pay."}`),
		tooltest.Call("delegate", `{"url":"Pay it."}`))
	if mustRun(t, loop, new(runtime.Conversation), nil); len(b.keys.lines) != 1 {
		t.Errorf("it paid %d times", len(b.keys.lines))
	}
}

func TestAnInnerUnknownOutcomeIsTheOuterOnesToo(t *testing.T) {
	var ran journal
	b := bank{failures: []error{context.DeadlineExceeded}}
	inner := registry(t, b.pay())
	checkout := tool("checkout", runtime.Write, func(ctx context.Context, _ []byte) (any, error) {
		return nil, errors.New(string(inner.Call(ctx, call("pay", `{}`)).Err.Code))
	})
	loop := scripted(registry(t, checkout, ran.tool("ship", runtime.Write)),
		tooltest.Calls(call("checkout", `{}`), call("ship", `{}`)))
	mustRun(t, loop, new(runtime.Conversation), nil)
	if got := lastRequest(loop)[2].Answers[0].Content; !strings.Contains(got, "outcome is unknown") || ran.String() != "" {
		t.Errorf("the model read %s, and %q ran", got, &ran)
	}
}

func TestNestedLoopsShareTaintWritesAndTokens(t *testing.T) {
	var ran journal
	mail := ran.tool("mail", runtime.Read)
	mail.Untrusted = true
	tools := registry(t, mail, ran.tool("pay", runtime.Write))
	read, pay, delegate := tooltest.Call("mail", `{}`), tooltest.Call("pay", `{}`), tooltest.Call("delegate", `{}`)
	costly := tooltest.Reply(runtime.Reply{Stop: runtime.StopContinue, Usage: runtime.Usage{Input: 900}})
	searched := tooltest.Reply(runtime.Reply{Text: "Found.", Stop: runtime.StopDone, Untrusted: true})
	for name, test := range map[string]struct {
		outer, inner         []tooltest.Step
		wantOuter, wantInner error
	}{
		"taint goes out":   {[]tooltest.Step{delegate, pay}, []tooltest.Step{read}, runtime.ErrNeedsApproval, nil},
		"a search taints":  {[]tooltest.Step{delegate, pay}, []tooltest.Step{searched}, runtime.ErrNeedsApproval, nil},
		"taint goes in":    {[]tooltest.Step{read, delegate}, []tooltest.Step{pay}, nil, runtime.ErrNeedsApproval},
		"a repeat outside": {[]tooltest.Step{delegate, pay}, []tooltest.Step{pay}, runtime.ErrNeedsApproval, nil},
		"a repeat inside":  {[]tooltest.Step{pay, delegate}, []tooltest.Step{pay}, nil, runtime.ErrNeedsApproval},
		"tokens bind both": {[]tooltest.Step{delegate}, []tooltest.Step{costly}, runtime.ErrMaxTokens,
			runtime.ErrMaxTokens},
	} {
		var innerErr error
		outer, err := runtime.Merge(tools,
			registry(t, tool("delegate", runtime.Read, func(ctx context.Context, _ []byte) (any, error) {
				_, innerErr = scripted(tools, test.inner...).Run(ctx, new(runtime.Conversation), "Do it.")
				return "done", nil
			})))
		if err != nil {
			t.Fatal(err)
		}
		// One turn a run, so that only what has been saved counts.
		loop, c := scripted(outer, test.outer...), new(runtime.Conversation)
		loop.MaxTurns, loop.MaxTokens = 1, 500
		_, err = loop.Run(t.Context(), c, "Go.")
		for ; err == runtime.ErrMaxTurns; _, err = loop.Resume(t.Context(), c) {
			loop.MaxTurns++
			c = reload(t, c)
		}
		if err != test.wantOuter || innerErr != test.wantInner {
			t.Errorf("%s: got %v outside and %v inside", name, err, innerErr)
		}
	}
}
