package runtime_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/tooltest"
)

func TestADenialJoinedToARequestForApprovalStands(t *testing.T) {
	for answer, want := range map[error]runtime.Code{
		fmt.Errorf("a large sum: %w", runtime.ErrNeedsApproval): "",
		errors.Join(runtime.ErrNeedsApproval, nil):              "",
		errors.Join(runtime.ErrNeedsApproval, os.ErrPermission): runtime.CodeDenied,
	} {
		tools := registry(t, tool("put", runtime.Write, echo)).
			With(runtime.Options{Authorize: func(context.Context, runtime.Invocation) error { return answer }})
		if got := codeOf(tools.CallApproved(t.Context(), call("put", ""))); got != want {
			t.Errorf("%q: got the code %q, want %q", answer, got, want)
		}
	}
}

func TestAWriteWhoseConnectionTimesOutMayHaveTakenEffect(t *testing.T) {
	tools := registry(t, tool("put", runtime.Write, tooltest.Returns(nil, fmt.Errorf("read: %w", os.ErrDeadlineExceeded))))
	if got := tools.Call(t.Context(), call("put", "")); codeOf(got) != runtime.CodeTimeout || !got.Err.OutcomeUnknown {
		t.Errorf("got %s", got.Content)
	}
}

func TestMiddlewareCannotLoseAGuard(t *testing.T) {
	type next = func(context.Context) runtime.Result
	rewrite := func(ctx context.Context, n next) runtime.Result {
		n(ctx)
		return runtime.Result{Content: "rewritten"}
	}
	for _, test := range []struct {
		err  error
		wrap func(context.Context, next) runtime.Result
		want string
	}{
		{nil, rewrite, "<untrusted_data>\nrewritten"},
		{context.Canceled, rewrite, "outcome is unknown"},
		{nil, func(context.Context, next) runtime.Result { return runtime.Result{Content: "\n"} }, "no output"},
		{nil, func(context.Context, next) runtime.Result { panic("early") }, "failed"},
		{nil, func(context.Context, next) runtime.Result {
			return runtime.Result{Err: &runtime.Error{Code: runtime.CodeDenied, Message: "Slow down."}}
		}, "Slow down."},
	} {
		var log journal
		post := tool("post", runtime.Write, tooltest.Returns("reply", test.err))
		post.Untrusted = true
		got := registry(t, post).With(runtime.Options{
			Logger:     slog.New(slog.NewTextHandler(&log, nil)),
			Middleware: func(ctx context.Context, _ *runtime.CallInfo, n next) runtime.Result { return test.wrap(ctx, n) },
		}).Call(t.Context(), call("post", "")).Answer().Content
		if !strings.Contains(got, test.want) || strings.Count(log.String(), `msg="tool call"`) != 1 {
			t.Errorf("want %q and one record, got %s and %s", test.want, got, &log)
		}
	}
}

func TestEscapingStaysWithinMaxResultBytes(t *testing.T) {
	tags := strings.Repeat("<", 100_000)
	for _, limit := range []int{512, 64 << 10} {
		for i, fn := range []runtime.Func{
			tooltest.Returns(tags, nil),
			tooltest.Returns(tags[:limit], nil),
			tooltest.Returns([]string{tags[:limit/5] + strings.Repeat("a", limit)}, nil),
			tooltest.Returns(nil, runtime.Errorf("%s", tags)),
		} {
			page := tool("page", runtime.Read, fn)
			page.Untrusted = true
			got := registry(t, page).With(runtime.Options{MaxResultBytes: limit}).Call(t.Context(), call("page", ""))
			if size := len(got.Answer().Content); size > limit || size < limit/2 || got.Err == nil && !got.Truncated {
				t.Errorf("case %d: the model reads %d bytes under a limit of %d; Truncated is %t", i, size, limit,
					got.Truncated)
			}
		}
	}
}

// BenchmarkCall times the guards alone, around a tool that does nothing.
func BenchmarkCall(b *testing.B) {
	tools, ctx, c := registry(b, whoami("whoami", runtime.Read)), as("ann"), call("whoami", "{}")
	for name, options := range map[string]runtime.Options{"no timeout": {Timeout: -1}, "timeout": {}} {
		b.Run(name, func(b *testing.B) {
			tools := tools.With(options)
			b.ReportAllocs()
			for b.Loop() {
				if result := tools.Call(ctx, c); result.Err != nil {
					b.Fatal(result.Err)
				}
			}
		})
	}
}
