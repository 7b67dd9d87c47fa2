package runtime_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/tooltest"
)

// A bank has the write pay, which notes its idempotency key, and fails as it is told to.
type bank struct {
	keys     journal
	failures []error // of the next payments
}

func (b *bank) pay() runtime.Tool {
	pay := tool("pay", runtime.Write, func(ctx context.Context, _ []byte) (any, error) {
		b.keys.add(runtime.IdempotencyKey(ctx))
		if len(b.failures) == 0 {
			return "paid", nil
		}
		err := b.failures[0]
		b.failures = b.failures[1:]
		return nil, err
	})
	pay.Input = `{"type":"object","properties":{"n":{"type":"number"}},"additionalProperties":false}`
	return pay
}

func reasonsOf(r runtime.Result) string {
	if r.Err == nil {
		return "ran"
	}
	if r.Err.Reasons == nil {
		return string(r.Err.Code)
	}
	return strings.Trim(fmt.Sprint(r.Err.Reasons), "[]")
}

func TestRepeatsUnderALedger(t *testing.T) {
	refused := errors.New("no funds")
	for name, test := range map[string]struct {
		failures   []error
		idempotent bool
		steps      string // amounts; "!" approves one, and "prompt" is the user speaking
		want       string
	}{
		"spelled anew":             {steps: "10.50 10.5 1.05e1", want: "ran repeat repeat"},
		"meant":                    {steps: "1 1! 1", want: "ran ran repeat"},
		"another between":          {steps: "1 2 1", want: "ran ran ran"},
		"a failed one between":     {failures: []error{nil, refused}, steps: "1 2 1", want: "ran failed repeat"},
		"a prompt between":         {steps: "1 prompt 1", want: "ran ran"},
		"after a failure":          {failures: []error{refused}, steps: "1 1", want: "failed ran"},
		"idempotent":               {idempotent: true, steps: "1 1", want: "ran ran"},
		"unknown outlasts prompts": {failures: []error{io.EOF}, steps: "1 2 prompt 1", want: "failed ran repeat"},
		"unknown, then failed":     {failures: []error{io.EOF, refused}, steps: "1 1! 1", want: "failed failed repeat"},
		"unknown, then settled":    {failures: []error{io.EOF}, steps: "1 1! prompt 1", want: "failed ran ran"},
	} {
		b := bank{failures: test.failures}
		pay := b.pay()
		pay.Idempotent = test.idempotent
		tools, ledger := registry(t, pay), new(runtime.Ledger)
		var got []string
		for step := range strings.FieldsSeq(test.steps) {
			ledger = roundTrip(t, ledger)
			ctx := runtime.WithLedger(t.Context(), ledger)
			amount, approved := strings.CutSuffix(step, "!")
			switch c := call("pay", `{"n":`+amount+`}`); {
			case step == "prompt":
				ledger.NewPrompt()
			case approved:
				got = append(got, reasonsOf(tools.CallApproved(ctx, c)))
			default:
				got = append(got, reasonsOf(tools.Call(ctx, c)))
			}
		}
		if strings.Join(got, " ") != test.want {
			t.Errorf("%s: got %q, want %s", name, got, test.want)
		}
	}
}

func roundTrip[T any](t testing.TB, v *T) *T {
	t.Helper()
	data, err := json.Marshal(v)
	loaded := new(T)
	if err = errors.Join(err, json.Unmarshal(data, loaded)); err != nil {
		t.Fatal(err)
	}
	return loaded
}

func TestOnlyARetryHasTheSameKey(t *testing.T) {
	b := bank{failures: []error{context.DeadlineExceeded}}
	tools, ctx := registry(t, b.pay()), runtime.WithLedger(t.Context(), new(runtime.Ledger))
	for range 3 {
		tools.CallApproved(ctx, call("pay", `{"n":1}`))
	}
	if keys := b.keys.lines; keys[0] == "" || keys[1] != keys[0] || keys[2] == keys[0] {
		t.Errorf("the keys are %q", keys)
	}
}

func TestNestedKeysAreTheSameOnARetry(t *testing.T) {
	var b bank
	inner := registry(t, b.pay())
	outer := registry(t, tool("both", runtime.Write, func(ctx context.Context, _ []byte) (any, error) {
		for _, args := range []string{`{"n":1}`, `{"n":1}`, `{"n":2}`} {
			inner.Call(ctx, call("pay", args))
		}
		return nil, nil
	}))
	for _, key := range []string{"k", "k", "other"} {
		outer.Call(runtime.WithIdempotencyKey(t.Context(), key), call("both", `{}`))
	}
	distinct := map[string]bool{}
	for _, key := range b.keys.lines {
		distinct[key] = true
	}
	if keys := b.keys.lines; len(distinct) != 6 || fmt.Sprint(keys[:3]) != fmt.Sprint(keys[3:6]) || distinct["k"] {
		t.Errorf("the keys are %q", keys)
	}
}

func TestALedgerWithinAToolDoesNotHideTheOneOutside(t *testing.T) {
	var b bank
	mail := tool("mail", runtime.Read, echo)
	mail.Untrusted = true
	inner := registry(t, mail, b.pay())
	delegate := tool("delegate", runtime.Read, func(ctx context.Context, args []byte) (any, error) {
		var to struct{ URL string }
		err := json.Unmarshal(args, &to)
		return reasonsOf(inner.Call(runtime.WithLedger(ctx, new(runtime.Ledger)), call(to.URL, `{}`))), err
	})
	tools, ctx := registry(t, delegate), runtime.WithLedger(t.Context(), new(runtime.Ledger))
	tools.Call(ctx, call("delegate", `{"url":"mail"}`))
	if got := tools.Call(ctx, call("delegate", `{"url":"pay"}`)).Content; got != "tainted" {
		t.Errorf("the write after an untrusted result: %s", got)
	}
}

func TestIdenticalWritesAtOnceRunOnce(t *testing.T) {
	var b bank
	tools, ctx := registry(t, b.pay()), runtime.WithLedger(t.Context(), new(runtime.Ledger))
	var group sync.WaitGroup
	for range 50 {
		group.Go(func() { tools.Call(ctx, call("pay", `{"n":1}`)) })
	}
	if group.Wait(); len(b.keys.lines) != 1 {
		t.Errorf("it ran %d times", len(b.keys.lines))
	}
}

func TestAWriteThatReturnsTooLateStaysUnknown(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var keys journal
		tools := registry(t, tool("pay", runtime.Write, func(ctx context.Context, _ []byte) (any, error) {
			keys.add(runtime.IdempotencyKey(ctx))
			time.Sleep(time.Hour)
			return "paid", nil
		}))
		ctx := runtime.WithLedger(t.Context(), new(runtime.Ledger))
		for range 2 {
			tools.CallApproved(ctx, call("pay", `{}`))
			time.Sleep(2 * time.Hour)
		}
		if first, second, _ := strings.Cut(keys.String(), " "); first != second {
			t.Errorf("the keys are %s", &keys)
		}
	})
}

func TestWhichErrorsLeaveAWriteInDoubt(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	_, dropped := http.Post(server.URL, "text/plain", nil)
	server.Close()
	_, refused := http.Post(server.URL, "text/plain", nil)
	_, malformed := http.NewRequest("POST", "://", nil)
	for err, want := range map[error]bool{
		dropped:                           true,
		fmt.Errorf("paying: %v", dropped): true,
		runtime.Errorf("the bank (%v), again", dropped):                true,
		runtime.Errorf("the bank: %w", dropped):                        true,
		fmt.Errorf("504: %w", runtime.ErrOutcomeUnknown):               true,
		errors.New("rpc error: code = Unavailable desc = closing"):     true,
		&runtime.Error{Code: runtime.CodeFailed, OutcomeUnknown: true}: true,
		refused:                false,
		malformed:              false,
		errors.New("no funds"): false,
	} {
		fails := tooltest.Returns(nil, err)
		tools := registry(t, tool("pay", runtime.Write, fails), tool("get", runtime.Read, fails))
		write, read := tools.Call(t.Context(), call("pay", `{}`)), tools.Call(t.Context(), call("get", `{}`))
		if write.Err.OutcomeUnknown != want || read.Err.OutcomeUnknown {
			t.Errorf("%v: got %s and %s", err, write.Content, read.Content)
		}
	}
}

func TestWhatTaintHolds(t *testing.T) {
	for _, test := range []struct{ property, args, want string }{
		{`{"type":"string"}`, `{"v":"example.com/?q=private"}`, "tainted"},
		{`{"type":"string","pattern":"^https://.*$"}`, `{"v":"https://example.com"}`, "tainted"},
		{`{"type":"string","pattern":"P-[0-9]+"}`, `{"v":"P-1.example.com"}`, "tainted"},
		{`{"type":"array"}`, `{"v":[["example.com"]]}`, "tainted"},
		{`{"type":"object"}`, `{"v":{"example.com":1}}`, "tainted"},
		{`{"type":"string"}`, `{}`, "ran"},
		{`{"type":"integer"}`, `{"v":1}`, "ran"},
		{`{"type":"string","enum":["a.b"]}`, `{"v":"a.b"}`, "ran"},
		{`{"type":"string","format":"date"}`, `{"v":"2030-01-31"}`, "ran"},
		{`{"type":"string","pattern":"^P-[0-9]+$"}`, `{"v":"P-1"}`, "ran"},
	} {
		fetch := tool("fetch", runtime.Read, echo)
		fetch.Untrusted = true
		fetch.Input = `{"type":"object","properties":{"v":` + test.property + `},"additionalProperties":false}`
		tools, ctx := registry(t, fetch), runtime.WithLedger(t.Context(), new(runtime.Ledger))
		first, second := tools.Call(ctx, call("fetch", test.args)), tools.Call(ctx, call("fetch", test.args))
		if first.Err != nil || reasonsOf(second) != test.want {
			t.Errorf("%s with %s: got %s and then %s", test.property, test.args, reasonsOf(first), reasonsOf(second))
		}
	}
}

func TestGrantAndEveryReason(t *testing.T) {
	both := errors.Join(runtime.Grant, runtime.WaiveTaint)
	for _, test := range []struct {
		answer  error
		tainted bool
		want    string // of two identical calls
	}{
		{nil, true, "tainted tool, tainted tool"},
		{runtime.ErrNeedsApproval, true, "tainted policy tool, tainted policy tool"},
		{runtime.Grant, false, "ran, repeat tool"},
		{runtime.Grant, true, "tainted tool, tainted tool"},
		{both, true, "ran, repeat tool"},
		{errors.Join(runtime.Grant, errors.New("no")), false, "denied, denied"},
	} {
		wipe := tool("wipe", runtime.Destructive, func(ctx context.Context, _ []byte) (any, error) {
			if !runtime.Approved(ctx) {
				t.Error("a granted call does not count as approved")
			}
			return nil, nil
		})
		authorize := func(context.Context, runtime.Invocation) error { return test.answer }
		tools, ledger := registry(t, wipe).With(runtime.Options{Authorize: authorize}), new(runtime.Ledger)
		if test.tainted {
			ledger.Taint()
		}
		ctx := runtime.WithLedger(t.Context(), ledger)
		got := reasonsOf(tools.Call(ctx, call("wipe", `{}`))) + ", " + reasonsOf(tools.Call(ctx, call("wipe", `{}`)))
		if got != test.want {
			t.Errorf("%v, tainted %t: got %s, want %s", test.answer, test.tainted, got, test.want)
		}
	}
}

func TestCheckAndDeclineRunNothing(t *testing.T) {
	var ran journal
	tools := registry(t, ran.tool("put", runtime.Write), ran.tool("wipe", runtime.Destructive))
	ctx := runtime.WithLedger(t.Context(), new(runtime.Ledger))
	for range 2 {
		if got := tools.Check(ctx, call("put", `{"N":"2"}`)); got.Err != nil || got.Value != `{"n":2}` {
			t.Errorf("got %+v", got)
		}
	}
	held, declined := tools.Check(ctx, call("wipe", `{}`)), tools.Decline(ctx, call("wipe", `{}`), "Not now.")
	if reasonsOf(held) != "tool" || codeOf(declined) != runtime.CodeDenied ||
		!strings.Contains(declined.Content, "Not now.") {
		t.Errorf("got %s and %s", held.Content, declined.Content)
	}
	if ran.String() != "" || tools.Call(ctx, call("put", `{"n":2}`)).Err != nil {
		t.Errorf("a check has left its mark; it ran %q", &ran)
	}
}
