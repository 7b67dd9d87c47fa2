package runtime

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/toolgen/toolgen/runtime/internal/trim"
	"github.com/toolgen/toolgen/runtime/schema"
	"github.com/toolgen/toolgen/runtime/wire"
)

const toolFailed = "The tool failed."

// prepare takes the steps before the tool runs: decode and validate, inject,
// authorize, and approval.
func (a *attempt) prepare(ctx context.Context) *Error {
	if err := a.tool.parse(); err != nil {
		return &Error{Code: CodeFailed, Message: toolFailed, Cause: err}
	}
	if a.tool.New != nil {
		a.handler = a.tool.New()
	} else {
		a.handler = &funcCall{fn: a.tool.Func}
	}
	report := wire.Decode(a.tool.input, a.Args, a.handler)
	if a.secrets = report.Secrets; report.Problems != nil {
		return invalidArguments(report.Problems)
	}
	a.result.Repairs = report.Repairs

	if injector, ok := a.handler.(interface{ Inject(context.Context) error }); ok {
		if err := injector.Inject(ctx); err != nil {
			return a.denied(err)
		}
	}
	reason, err := a.authorize(ctx)
	if err != nil {
		return a.denied(err)
	}
	if !a.approved && (reason != "" || a.toolNeedsApproval(ctx)) {
		const message = "The call needs approval, and has not run."
		return &Error{Code: CodeNeedsApproval, Message: message, Args: a.canonical(), Reason: cmp.Or(reason, ReasonTool)}
	}
	if a.tool.New != nil && a.tool.Func != nil {
		a.handler = &funcCall{fn: a.tool.Func, args: a.canonical()}
	}
	return nil
}

// canonical returns the arguments as they will run, or nil if they are invalid.
func (c *call) canonical() []byte {
	if c.tool == nil || len(c.Args) > c.maxArgBytes() || c.tool.parse() != nil {
		return nil
	}
	args, _ := wire.Canonical(c.tool.input, c.Args)
	return args
}

func (a *attempt) denied(cause error) *Error {
	return &Error{Code: CodeDenied, Message: a.word(cause, "The call is not allowed."), Cause: cause}
}

// authorize returns why the host or the conversation asks for approval, or "".
// Every hook is asked, so that a denial beats an approval.
func (a *attempt) authorize(ctx context.Context) (reason Reason, denial error) {
	waived := false
	for _, authorize := range a.authorizers {
		switch err := authorize(ctx, Invocation{a.tool.Tool, a.ID, a.canonical(), a.approved, a.tainted}); {
		case errors.Is(err, ErrNeedsApproval):
			reason = ReasonPolicy
		case err == WaiveTaint: // not errors.Is, which would find it joined to a denial
			waived = true
		case err != nil:
			return "", err
		}
	}
	switch {
	case a.doubtful:
		return ReasonRepeat, nil
	case a.tainted && !waived && a.tool.canLeak():
		return ReasonTainted, nil
	}
	return reason, nil
}

// canLeak reports whether text planted in a result could do harm through d: by a
// write, or by sending what the model knows to an address of the planter's.
func (d *definition) canLeak() bool {
	return d.Effect != Read || d.Untrusted && d.input.Contains(func(s *schema.Schema) bool { return s.Format == "uri" })
}

func (a *attempt) toolNeedsApproval(ctx context.Context) bool {
	if a.tool.Approve || a.tool.Effect == Destructive {
		return true
	}
	conditional, ok := a.handler.(interface{ NeedsApproval(context.Context) bool })
	return ok && conditional.NeedsApproval(ctx)
}

// run runs the tool, unless the caller has been told that it will not.
func (a *attempt) run(ctx context.Context, beforeRun func() error) {
	if beforeRun != nil && ctx.Err() == nil {
		if err := beforeRun(); err != nil && ctx.Err() == nil {
			a.result.Err = &Error{Code: CodeFailed, Message: "The call could not be started. The tool did not run.", Cause: err}
			return
		}
	}
	if ctx.Err() != nil || !a.stage.CompareAndSwap(preparing, running) {
		a.result = a.interrupted(ctx, preparing, context.Cause(ctx))
		return
	}
	if a.approved != Approved(ctx) { // a tool may make calls of its own
		ctx = context.WithValue(ctx, approvedKey{}, a.approved)
	}
	switch err := a.handler.Run(ctx); {
	case err == nil:
		a.stage.Store(returned)
		a.encode()
	// A write that was cut short by any deadline may have taken effect.
	case ctx.Err() != nil, a.tool.Effect != Read && (errors.Is(err, context.DeadlineExceeded) || errors.Is(err, context.Canceled)):
		a.result = a.interrupted(ctx, running, err)
	default:
		a.result.Err = &Error{Code: CodeFailed, Message: a.word(err, toolFailed), Cause: err}
		a.result.Untrusted = a.tool.Untrusted && a.result.Err.Message != toolFailed
	}
}

func (a *attempt) encode() {
	out, err := wire.Encode(a.handler)
	if err != nil {
		a.result = a.unencodable(err)
		return
	}
	r := &a.result
	r.Value, r.IsText, r.Untrusted, a.secretResult = out.Content, out.Text, a.tool.Untrusted, out.Secret
	if source, ok := a.handler.(interface{ Media() []Media }); ok {
		r.Media = source.Media()
	}
	if r.IsText {
		r.Value = strings.ToValidUTF8(r.Value, "\uFFFD")
	}

	switch r.Content = r.Value; {
	case len(r.Value) > a.maxResultBytes() && r.IsText:
		r.Content, r.Value = trim.Text(r.Value, a.maxResultBytes())
		r.Truncated = true
	case len(r.Value) > a.maxResultBytes():
		r.Content, r.Value = trim.JSON(r.Value, a.maxResultBytes())
		r.Truncated = true
	case len(r.Media) > 0:
		r.Content = "The result is attached."
	case strings.TrimSpace(r.Value) == "":
		r.Content = "Done. There is no output."
	}
}

// unencodable returns the result of a tool that succeeded, but whose value is not
// to be had. To call a write a failure would have the model repeat it.
func (c *call) unencodable(cause error) Result {
	cause = fmt.Errorf("encoding the result: %w", cause)
	if c.tool.Effect == Read {
		return Result{Err: &Error{Code: CodeFailed, Message: toolFailed, Cause: cause}}
	}
	c.lost = cause
	return Result{Content: "Done, but the result cannot be shown. Do not repeat the call."}
}
