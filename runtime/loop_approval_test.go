package runtime_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/tooltest"
)

// reload returns c as another process would find it.
func reload(t testing.TB, c *runtime.Conversation) *runtime.Conversation {
	t.Helper()
	return roundTrip(t, c)
}

// A store holds the changes of one conversation, and rejects a stale revision.
type store struct {
	mu      sync.Mutex
	changes [][]byte // by revision
}

var errStale = errors.New("stale revision")

func (s *store) save(_ context.Context, c *runtime.Conversation) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if c.Revision != len(s.changes)+1 {
		return errStale
	}
	data, err := c.MarshalChanges()
	s.changes = append(s.changes, data)
	return err
}

func (s *store) load(t testing.TB) *runtime.Conversation {
	s.mu.Lock()
	defer s.mu.Unlock()
	c, err := runtime.LoadConversation(s.changes...)
	if err != nil {
		t.Errorf("%v\n%s", err, s.changes)
		return new(runtime.Conversation)
	}
	return c
}

func approve(pending ...runtime.Call) (decisions []runtime.Decision) {
	for _, c := range pending {
		decisions = append(decisions, runtime.Decision{CallID: c.ID, Approve: true, By: "manager"})
	}
	return decisions
}

// pause runs loop until it needs approval for the given number of calls.
func pause(t *testing.T, ctx context.Context, loop runtime.Loop, calls int) (*runtime.Conversation, []runtime.Call) {
	t.Helper()
	c := new(runtime.Conversation)
	out, err := loop.Run(ctx, c, "Go.")
	if err != runtime.ErrNeedsApproval || len(out.Pending) != calls {
		t.Fatalf("got %+v, %v, want a pause on %d calls", out, err, calls)
	}
	return reload(t, c), out.Pending
}

func TestOnePauseAsksAboutTheWholeTurn(t *testing.T) {
	var ran journal
	model := tooltest.Script(tooltest.Calls(numbered("read", 1), call("close", `{"N":"2"}`), numbered("read", 3),
		numbered("close", 4)), tooltest.Say("Done."))
	loop := runtime.Loop{Model: model, Tools: registry(t, ran.tool("read", runtime.Read),
		ran.tool("close", runtime.Destructive))}
	c, pending := pause(t, t.Context(), loop, 2)
	if string(pending[0].Args) != `{"n":2}` || len(c.Pending()) != 2 {
		t.Errorf("pending: %s", pending)
	}

	entries := len(c.Entries)
	canceled, cancel := context.WithCancel(t.Context())
	cancel()
	_, runErr := loop.Run(canceled, c, "Never mind.")
	_, cancelErr := loop.Resume(canceled, c, approve(pending...)...)
	_, strayErr := loop.Resume(t.Context(), c,
		append(approve(pending...), runtime.Decision{CallID: "other", Approve: true})...)
	if runErr != context.Canceled || cancelErr != context.Canceled || !errors.Is(strayErr, runtime.ErrStaleDecision) ||
		len(c.Entries) != entries {
		t.Errorf("got %v, %v and %v, and %d new entries", runErr, cancelErr, strayErr, len(c.Entries)-entries)
	}

	out, err := loop.Resume(t.Context(), c, runtime.Decision{CallID: pending[1].ID, Reason: "It has shipped."})
	if err != runtime.ErrNeedsApproval || len(out.Pending) != 1 {
		t.Errorf("got %+v, %v", out, err)
	}
	for range 2 { // a double click
		if out, err := loop.Resume(t.Context(), c, approve(pending[0])...); err != nil || out.Text != "Done." {
			t.Errorf("got %+v, %v", out, err)
		}
	}
	got, want := ran.String(), `read{"n":1} close{"n":2} read{"n":3}`
	if got != want || !strings.Contains(model.Answers()[3].Content, "It has shipped.") {
		t.Errorf("ran %s, want %s; the model read %s", got, want, contents(model))
	}
}

func TestDecisionsAreOnRecord(t *testing.T) {
	var log journal
	pay := tool("pay", runtime.Destructive, func(ctx context.Context, _ []byte) (any, error) {
		return runtime.Approved(ctx), nil
	})
	model := tooltest.Script(tooltest.Calls(numbered("pay", 1), numbered("pay", 2)), tooltest.Say("Done."))
	options := runtime.Options{Logger: slog.New(slog.NewTextHandler(&log, nil))}
	loop := runtime.Loop{Model: model, Tools: registry(t, pay).With(options)}
	c, pending := pause(t, t.Context(), loop, 2)
	_, err := loop.Resume(t.Context(), c, approve(pending[0])[0], runtime.Decision{CallID: pending[1].ID, By: "owner"})
	if err != nil || len(log.lines) != 3 {
		t.Fatalf("got %v, and the log %s", err, &log)
	}
	for i, want := range []string{"outcome=needs_approval .* reason=tool",
		"outcome=ok .* approved=true .*decided_by=manager", "outcome=denied .* decided_by=owner"} {
		if !regexp.MustCompile(want).MatchString(log.lines[i]) || !strings.Contains(log.lines[i], "conversation="+c.ID) {
			t.Errorf("no %s in %s", want, log.lines[i])
		}
	}
	if model.Answers()[0].Content != "true" {
		t.Error("the tool could not tell that it was approved")
	}
}

func TestAnApprovalIsOfOneContract(t *testing.T) {
	for name, test := range map[string]struct {
		change func(*runtime.Tool)
		want   error
	}{
		"prose": {func(t *runtime.Tool) {
			t.Input = strings.Replace(input, `"default"`, `"description":"N.","default"`, 1)
		}, nil},
		"default": {func(t *runtime.Tool) {
			t.Input = strings.Replace(input, `"default":1`, `"default":9`, 1)
		}, runtime.ErrNeedsApproval},
		"effect": {func(t *runtime.Tool) { t.Effect = runtime.Destructive }, runtime.ErrNeedsApproval},
	} {
		var ran journal
		pay := ran.tool("pay", runtime.Write)
		pay.Approve = true
		loop := runtime.Loop{Model: tooltest.Script(tooltest.Call("pay", `{}`), tooltest.Say("Done.")),
			Tools: registry(t, pay)}
		c, pending := pause(t, t.Context(), loop, 1)
		test.change(&pay)
		loop.Tools = registry(t, pay)
		out, err := loop.Resume(t.Context(), c, approve(pending...)...)
		if err != test.want || (ran.String() == "") != (err != nil) {
			t.Errorf("%s: got %v, and ran %q", name, err, &ran)
		}
		if _, err := loop.Resume(t.Context(), reload(t, c), approve(out.Pending...)...); err != nil || len(ran.lines) != 1 {
			t.Errorf("%s: approving again gave %v, and ran %q", name, err, &ran)
		}
	}
}

func TestAnApprovedCallNeverRunsAsTheApprover(t *testing.T) {
	model := tooltest.Script(tooltest.Call("close", `{}`), tooltest.Say("Done."))
	loop := runtime.Loop{Model: model, Tools: registry(t, whoami("close", runtime.Destructive),
		whoami("me", runtime.Read)), Subject: subject}
	c, pending := pause(t, as("ann"), loop, 1)
	if _, err := loop.Resume(as("manager"), c, approve(pending...)...); err != runtime.ErrWrongSubject {
		t.Errorf("got %v", err)
	}
	if _, err := loop.Resume(as("ann"), c, approve(pending...)...); err != nil || contents(model) != "ann" {
		t.Errorf("got %v, and it ran as %s", err, contents(model))
	}

	// With no subject, nobody could approve it, so the run does not pause.
	loop.Model, loop.Subject = tooltest.Script(tooltest.Call("close", `{}`)), nil
	out, err := loop.Run(as("ann"), new(runtime.Conversation), "Go.")
	if err != runtime.ErrNoSubject || out.Pending != nil {
		t.Errorf("got %+v, %v", out, err)
	}

	model = tooltest.Script(tooltest.Calls(call("wipe", `{}`), call("me", `{}`), call("close", `{}`)),
		tooltest.Say("Done."))
	loop.Model = model
	loop.Tools, _ = runtime.Merge(loop.Tools, registry(t, tool("wipe", runtime.Destructive, echo)))
	c, pending = pause(t, as("ann"), loop, 1)
	_, err = loop.Resume(as("manager"), c, approve(pending...)...)
	if err != nil || strings.Contains(contents(model), "manager") {
		t.Errorf("got %v, and the model read %s", err, contents(model))
	}
}

func TestResumeAuthorizesAgain(t *testing.T) {
	var ran journal
	model := tooltest.Script(tooltest.Call("close", `{}`), tooltest.Say("Done."))
	loop := runtime.Loop{Model: model, Tools: registry(t, ran.tool("close", runtime.Destructive))}
	c, pending := pause(t, t.Context(), loop, 1)
	loop.Tools = loop.Tools.With(runtime.Options{Authorize: func(context.Context, runtime.Invocation) error {
		return errors.New("revoked")
	}})
	_, err := loop.Resume(t.Context(), c, approve(pending...)...)
	if err != nil || ran.String() != "" || !strings.Contains(contents(model), "denied") {
		t.Errorf("got %v and %s, and ran %q", err, contents(model), &ran)
	}
}

func TestTaint(t *testing.T) {
	var ran journal
	reviews, fetch := ran.tool("reviews", runtime.Read), ran.tool("fetch", runtime.Read)
	reviews.Untrusted, fetch.Untrusted = true, true
	reviews.Input = strings.Replace(strings.Replace(input, `"url":{`, `"url":{"enum":["a"],`, 1), `"pin":{`,
		`"pin":{"enum":["a"],`, 1)
	tools := registry(t, reviews, fetch, ran.tool("read", runtime.Read), ran.tool("write", runtime.Write))
	authorize := func(answer error) *runtime.Registry {
		return tools.With(runtime.Options{Authorize: func(_ context.Context, in runtime.Invocation) error {
			if in.Tainted {
				return answer
			}
			return nil
		}})
	}
	for _, test := range []struct {
		tools *runtime.Registry
		next  string
		want  error
	}{
		{tools, "read", nil},
		{tools, "reviews", nil},
		{tools, "fetch", runtime.ErrNeedsApproval},
		{tools, "write", runtime.ErrNeedsApproval},
		{authorize(nil), "write", runtime.ErrNeedsApproval},
		{authorize(runtime.WaiveTaint), "write", nil},
	} {
		model := tooltest.Script(tooltest.Call("fetch", `{}`), tooltest.Say("Read."),
			tooltest.Call(test.next, `{"url":"a"}`), tooltest.Say("Done."))
		loop := runtime.Loop{Model: model, Tools: test.tools}
		var c runtime.Conversation
		_, first := loop.Run(t.Context(), &c, "Look.")
		_, err := loop.Run(t.Context(), reload(t, &c), "Act.")
		if first != nil || err != test.want || !strings.HasPrefix(contents(model), "<untrusted_data>") {
			t.Errorf("%s: got %v and then %v, want %v; the model read %s", test.next, first, err, test.want,
				contents(model))
		}
	}
}

func TestAWriteRunsAtMostOnce(t *testing.T) {
	var saved store
	var keys journal
	var duringWrite *runtime.Conversation
	pay := tool("pay", runtime.Destructive, func(ctx context.Context, _ []byte) (any, error) {
		keys.add(runtime.IdempotencyKey(ctx))
		duringWrite = saved.load(t)
		return "paid", nil
	})
	loop := runtime.Loop{Model: tooltest.Script(tooltest.Call("pay", `{}`), tooltest.Say("Done.")),
		Tools: registry(t, pay), Checkpoint: saved.save}
	c, pending := pause(t, t.Context(), loop, 1)
	stale := saved.load(t)
	if _, err := loop.Resume(t.Context(), c, approve(pending...)...); err != nil {
		t.Fatal(err)
	}
	for range 5 {
		if _, err := loop.Resume(t.Context(), reload(t, stale), approve(pending...)...); !errors.Is(err, errStale) {
			t.Errorf("a stale copy gave %v", err)
		}
	}
	if got, want := keys.String(), c.ID+"-"+pending[0].ID; got != want {
		t.Errorf("it ran with the keys %q, want %q", got, want)
	}

	// As if the process had died in the middle of the write.
	model := tooltest.Script(tooltest.Say("I cannot tell."))
	loop = runtime.Loop{Model: model, Tools: loop.Tools}
	_, err := loop.Resume(t.Context(), duringWrite, approve(pending...)...)
	if err != nil || len(keys.lines) != 1 || !strings.Contains(contents(model), "outcome is unknown") {
		t.Errorf("got %v and %s after %d runs", err, contents(model), len(keys.lines))
	}
}

func TestAfterAnUnknownOutcome(t *testing.T) {
	var ran journal
	flaky := tool("flaky", runtime.Write, func(context.Context, []byte) (any, error) { panic("lost") })
	model := tooltest.Script(
		tooltest.Calls(call("flaky", `{}`), call("write", `{}`), call("read", `{}`)),
		tooltest.Calls(call("write", `{}`), call("flaky", `{"n":1}`)))
	loop := runtime.Loop{Model: model, Tools: registry(t, flaky, ran.tool("read", runtime.Read),
		ran.tool("write", runtime.Write))}
	c, pending := pause(t, t.Context(), loop, 1)
	if c.Reason(pending[0].ID) != runtime.ReasonRepeat || ran.String() != `read{"n":1} write{"n":1}` {
		t.Errorf("%s is pending, and it ran %s", pending, &ran)
	}
}

func TestIdentityNeverCrossesConversations(t *testing.T) {
	tools := registry(t, whoami("me", runtime.Read), whoami("close", runtime.Destructive))
	var group sync.WaitGroup
	for i := range 1000 {
		group.Go(func() {
			user := fmt.Sprint("user", i)
			model := tooltest.Script(tooltest.Calls(numbered("me", 1), numbered("me", 2), numbered("close", 3)),
				tooltest.Say("Done."))
			loop := runtime.Loop{Model: model, Tools: tools, Subject: subject}
			var c runtime.Conversation
			out, _ := loop.Run(as(user), &c, "Go.")
			_, err := loop.Resume(as(user), &c, approve(out.Pending...)...)
			if err != nil || contents(model) != strings.Join([]string{user, user, user}, " ") {
				t.Errorf("%s got %v and read %s", user, err, contents(model))
			}
		})
	}
	group.Wait()
}
