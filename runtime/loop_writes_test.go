package runtime_test

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/tooltest"
)

func TestARetryAfterADeployHasTheFirstKey(t *testing.T) {
	b := bank{failures: []error{io.ErrUnexpectedEOF}}
	pay := b.pay()
	loop := scripted(registry(t, pay), tooltest.Call("pay", `{"n":10.50}`), tooltest.Say("Unsure."),
		tooltest.Call("pay", `{"n":10.5}`))
	c := new(runtime.Conversation)
	mustRun(t, loop, c, nil)
	pay.Input = strings.Replace(pay.Input, `"n":`, `"currency":{"type":"string","default":"EUR"},"n":`, 1)
	loop.Tools, c = registry(t, pay), reload(t, c)
	mustRun(t, loop, c, runtime.ErrNeedsApproval)
	if _, err := loop.Resume(t.Context(), c, approve(c.Pending()...)...); err != nil || b.keys.lines[0] != b.keys.lines[1] {
		t.Errorf("got %v, with the keys %s", err, &b.keys)
	}
}

func TestIdenticalWritesOfOneTurnAreAskedAboutOnce(t *testing.T) {
	var ran journal
	pay := call("pay", `{}`)
	c, pending := pause(t, t.Context(), *scripted(registry(t, ran.tool("pay", runtime.Write)),
		tooltest.Calls(pay, pay, pay)), 2)
	if len(ran.lines) != 1 || c.Reason(pending[0].ID) != runtime.ReasonRepeat ||
		c.Reason(pending[1].ID) != runtime.ReasonRepeat {
		t.Errorf("it ran %s", &ran)
	}
}

func TestADeclineSkipsTheUnapprovedWritesBehindIt(t *testing.T) {
	var ran journal
	tools := registry(t, ran.tool("wipe", runtime.Destructive), ran.tool("put", runtime.Write),
		ran.tool("get", runtime.Read))
	loop := scripted(tools, tooltest.Calls(numbered("wipe", 1), numbered("put", 2), numbered("get", 3),
		numbered("wipe", 4), numbered("wipe", 5)))
	c, pending := pause(t, t.Context(), *loop, 3)
	_, err := loop.Resume(t.Context(), c, runtime.Decision{CallID: pending[0].ID}, approve(pending[2])[0])
	if err != nil || ran.String() != `get{"n":3} wipe{"n":5}` {
		t.Errorf("got %v, and ran %s", err, &ran)
	}
}

func TestAPromptEndsAPause(t *testing.T) {
	var ran journal
	tools := registry(t, ran.tool("wipe", runtime.Destructive), ran.tool("put", runtime.Write))
	loop := scripted(tools, tooltest.Calls(call("wipe", `{}`), call("put", `{}`)))
	c, pending := pause(t, t.Context(), *loop, 1)
	if err := c.Compact("So far."); !errors.Is(err, runtime.ErrNeedsApproval) {
		t.Errorf("compacting gave %v", err)
	}
	mustRun(t, loop, c, nil)
	_, err := loop.Resume(t.Context(), c, approve(pending...)...)
	if !errors.Is(err, runtime.ErrStaleDecision) || ran.String() != "" {
		t.Errorf("got %v, and ran %q", err, &ran)
	}
}

func TestAHoldThatDisagreesWithItsCallIsRefused(t *testing.T) {
	loop := scripted(registry(t, tool("wipe", runtime.Destructive, echo)), tooltest.Call("wipe", `{"n":10}`))
	c, _ := pause(t, t.Context(), *loop, 1)
	saved, _ := json.Marshal(c)
	for _, at := range regexp.MustCompile(`:10}`).FindAllIndex(saved, -1) {
		damaged := slices.Concat(saved[:at[0]], []byte(":90}"), saved[at[1]:])
		if err := json.Unmarshal(damaged, new(runtime.Conversation)); err == nil {
			t.Errorf("this loads: %s", damaged)
		}
	}
}

func TestEditedArgumentsAndHostAnswers(t *testing.T) {
	var ran journal
	overLimit := func(_ context.Context, c runtime.Invocation) error {
		if strings.Contains(string(c.Args), "999") {
			return errors.New("over the limit")
		}
		return nil
	}
	tools := registry(t, ran.tool("pay", runtime.Destructive)).With(runtime.Options{Authorize: overLimit})
	loop := scripted(tools, tooltest.Calls(numbered("pay", 1), numbered("pay", 2)))
	c, pending := pause(t, t.Context(), *loop, 2)
	edit := func(args string) runtime.Decision {
		return runtime.Decision{CallID: pending[0].ID, Approve: true, Args: []byte(args)}
	}
	for args, want := range map[string]runtime.Code{`{"n":[]}`: runtime.CodeInvalidArguments,
		`{"n":999}`: runtime.CodeDenied} {
		_, err := loop.Resume(t.Context(), c, edit(args))
		if refusal, ok := errors.AsType[*runtime.Error](err); !ok || refusal.Code != want || len(c.Pending()) != 2 {
			t.Errorf("%s: got %v, and %d are pending", args, err, len(c.Pending()))
		}
	}
	decisions := []runtime.Decision{edit(`{"n":"7","pin":"zq81zq81"}`), {CallID: pending[1].ID, Result: "Paid by hand."}}
	for range 2 { // a double click
		c = reload(t, c)
		_, err := loop.Resume(t.Context(), c, decisions...)
		if err != nil || ran.String() != `pay{"n":7,"pin":"zq81zq81"}` {
			t.Errorf("got %v, and ran %s", err, &ran)
		}
	}
	const want = `The user changed the arguments to {"n":7,"pin":"[secret]"} and approved that.` + "\nok Paid by hand."
	if got := contents(loop.Model.(*tooltest.Model)); got != want {
		t.Errorf("the model read %s", got)
	}
	for _, other := range []runtime.Decision{edit(`{"n":8}`), edit(""), {CallID: pending[1].ID}} {
		if _, err := loop.Resume(t.Context(), c, other); !errors.Is(err, runtime.ErrStaleDecision) {
			t.Errorf("%+v gave %v", other, err)
		}
	}
}

func TestTwoResumesOfOneValue(t *testing.T) {
	for range 100 {
		var ran journal
		loop := scripted(registry(t, ran.tool("wipe", runtime.Destructive)), tooltest.Call("wipe", `{}`))
		c, pending := pause(t, t.Context(), *loop, 1)
		var group sync.WaitGroup
		for range 2 {
			group.Go(func() {
				if _, err := loop.Resume(t.Context(), c, approve(pending...)...); err != nil && err != runtime.ErrBusy {
					t.Error(err)
				}
			})
		}
		if group.Wait(); len(ran.lines) != 1 || len(reload(t, c).Pending()) != 0 {
			t.Fatalf("it ran %s", &ran)
		}
	}
}

func TestARunningWriteIsNotTakenForCrashed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var saved store
		var duringWrite []byte
		loop := scripted(nil, tooltest.Call("pay", `{}`), tooltest.Say("Paid."))
		loop.Checkpoint = saved.save
		loop.Tools = registry(t, tool("pay", runtime.Write, func(context.Context, []byte) (any, error) {
			duringWrite, _ = json.Marshal(saved.load(t))
			_, resumeErr := loop.Resume(t.Context(), saved.load(t))
			_, runErr := loop.Run(t.Context(), saved.load(t), "Stop.")
			for _, err := range []error{resumeErr, runErr, saved.load(t).Rewind(1)} {
				if !errors.Is(err, runtime.ErrBusy) {
					t.Errorf("got %v", err)
				}
			}
			return "receipt R-77", nil
		}))
		mustRun(t, loop, new(runtime.Conversation), nil)
		if saved.load(t).Transcript(loop.Tools)[1].Text != "receipt R-77" {
			t.Errorf("the result is lost: %s", saved.changes)
		}

		// Another process has to wait until the write must have timed out.
		c, err := runtime.LoadConversation(regexp.MustCompile(`"run":"`).ReplaceAll(duringWrite, []byte(`"run":"other-`)))
		if err != nil {
			t.Fatal(err)
		}
		loop.Checkpoint = nil
		time.Sleep(time.Minute)
		mustRun(t, loop, c, runtime.ErrBusy)
		time.Sleep(6 * time.Second)
		if mustRun(t, loop, c, nil); !strings.Contains(contents(loop.Model.(*tooltest.Model)), "outcome is unknown") {
			t.Error("the write is not said to be unknown")
		}
	})
}

func TestRewindKeepsACrashedWriteUnknown(t *testing.T) {
	var saved store
	var crashed *runtime.Conversation
	pay := tool("pay", runtime.Write, func(context.Context, []byte) (any, error) {
		crashed = saved.load(t)
		return nil, nil
	})
	loop := scripted(registry(t, pay), tooltest.Call("pay", `{}`), tooltest.Say("Paid."), tooltest.Say("Hello."),
		tooltest.Call("pay", `{"n":1}`))
	loop.Checkpoint = saved.save
	mustRun(t, loop, new(runtime.Conversation), nil)
	if err := crashed.Rewind(1); err != nil {
		t.Fatal(err)
	}
	loop.Checkpoint = nil
	mustRun(t, loop, crashed, nil)
	mustRun(t, loop, reload(t, crashed), runtime.ErrNeedsApproval)
}

func TestASecondTabLosesBeforeTheModelIsAsked(t *testing.T) {
	var saved store
	loop := scripted(registry(t), tooltest.Say("One."), tooltest.Say("Two."))
	loop.Checkpoint = saved.save
	mustRun(t, loop, new(runtime.Conversation), nil)
	first, second := saved.load(t), saved.load(t)
	mustRun(t, loop, first, nil)
	if mustRun(t, loop, second, errStale); len(loop.Model.(*tooltest.Model).Requests()) != 2 {
		t.Error("the second tab has paid for an answer")
	}
}

func TestAPromptClaimsAConversation(t *testing.T) {
	earlier := new(runtime.Conversation)
	mustRun(t, scripted(registry(t)), earlier, nil)
	for _, c := range []*runtime.Conversation{earlier, {ID: "chat-42"}} {
		loop := scripted(registry(t))
		loop.Subject = subject
		_, resumeErr := loop.Resume(as("bob"), c)
		_, ownErr := loop.Run(as("ann"), c, "Hello.")
		_, otherErr := loop.Run(as("bob"), reload(t, c), "And me.")
		if resumeErr != runtime.ErrWrongSubject || ownErr != nil || otherErr != runtime.ErrWrongSubject {
			t.Errorf("got %v, %v and %v", resumeErr, ownErr, otherErr)
		}
	}
}

func TestReadsOfOneTurnDoNotTaintEachOther(t *testing.T) {
	search := tool("search", runtime.Read, echo)
	search.Untrusted = true
	three := tooltest.Calls(call("search", `{"url":"a"}`), call("search", `{"url":"b"}`), call("search", `{"url":"c"}`))
	loop := scripted(registry(t, search), three, tooltest.Call("search", `{"url":"d"}`))
	loop.MaxParallel = 1
	if _, pending := pause(t, t.Context(), *loop, 1); !strings.Contains(string(pending[0].Args), `"d"`) {
		t.Errorf("%s is pending", pending)
	}
}

func TestAWriteBehindADifferentOneIsNoRepeat(t *testing.T) {
	tools := registry(t, tool("wipe", runtime.Destructive, echo), tool("sync", runtime.Write, echo))
	pause(t, t.Context(), *scripted(tools, tooltest.Call("sync", `{}`),
		tooltest.Calls(call("wipe", `{}`), call("sync", `{}`))), 1)
}

func TestRegeneratingAfterAFailureDoesNotRepeatAWrite(t *testing.T) {
	mail := tooltest.Call("mail", `{}`)
	loop := scripted(registry(t, tool("mail", runtime.Write, echo)), mail, tooltest.Say("Sent."),
		tooltest.Fail(errProvider), mail)
	c := new(runtime.Conversation)
	mustRun(t, loop, c, nil)
	if err := c.Rewind(1); err != nil {
		t.Fatal(err)
	}
	mustRun(t, loop, c, errProvider)
	mustRun(t, loop, c, runtime.ErrNeedsApproval)
	yes := approve(c.Pending()...)
	err := c.Rewind(2)
	if _, staleErr := loop.Resume(t.Context(), c, yes...); err != nil || !errors.Is(staleErr, runtime.ErrStaleDecision) {
		t.Errorf("got %v, and an old click gave %v", err, staleErr)
	}
}

func TestAnEditCannotRunWithTheMaskOfASecret(t *testing.T) {
	loop := scripted(registry(t, tool("pay", runtime.Destructive, echo)), tooltest.Call("pay", `{"pin":"zq81zq81"}`))
	c, _ := pause(t, t.Context(), *loop, 1)
	item := c.Transcript(loop.Tools)[1]
	_, err := loop.Resume(t.Context(), c, runtime.Decision{CallID: item.CallID, Approve: true, Args: item.Args})
	if err == nil {
		t.Errorf("it ran with %s", item.Args)
	}
}

func TestAStopDuringACheckpointLosesNothing(t *testing.T) {
	var ran journal
	var saved store
	ctx, stop := context.WithCancel(t.Context())
	loop := scripted(registry(t, ran.tool("put", runtime.Write)), tooltest.Call("put", `{}`))
	loop.Checkpoint = func(ctx context.Context, c *runtime.Conversation) error {
		if c.Revision == 2 {
			stop()
		}
		return cmp.Or(ctx.Err(), saved.save(ctx, c))
	}
	_, err := loop.Run(ctx, new(runtime.Conversation), "Go.")
	got := shown(saved.load(t), loop.Tools)
	if !errors.Is(err, context.Canceled) || ran.String() != "" || !strings.Contains(got[1], "did not run") {
		t.Errorf("got %v, ran %q, and saved %q", err, &ran, got)
	}
}
