package runtime

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/toolgen/toolgen/internal/tree"
	"github.com/toolgen/toolgen/runtime/internal/trim"
	"github.com/toolgen/toolgen/runtime/wire"
)

const toolFailed = "The tool failed."

// prepare takes the steps before the tool runs: decode and validate, inject,
// authorize, and approval.
func (c *call) prepare(ctx context.Context) *Error {
	if err := c.tool.parse(); err != nil {
		return &Error{Code: CodeFailed, Message: toolFailed, Cause: err}
	}
	if c.tool.New != nil {
		c.handler = c.tool.New()
	} else {
		c.handler = &funcCall{fn: c.tool.Func}
	}
	report := wire.Decode(c.tool.input, c.Args, c.handler)
	if c.secrets = report.Secrets; report.Problems != nil {
		return invalidArguments(report.Problems)
	}
	c.result.Repairs = report.Repairs

	if injector, ok := c.handler.(interface{ Inject(context.Context) error }); ok {
		if err := injector.Inject(ctx); err != nil {
			return c.denied(err)
		}
	}
	reason, err := c.authorize(ctx)
	if err != nil {
		return c.denied(err)
	}
	if !c.approved && (reason != "" || c.toolNeedsApproval(ctx)) {
		const message = "The call needs approval, and has not run."
		return &Error{Code: CodeNeedsApproval, Message: message, Args: c.canonical(), Reason: cmp.Or(reason, ReasonTool)}
	}
	if c.tool.New != nil && c.tool.Func != nil {
		c.handler = &funcCall{fn: c.tool.Func, args: bytes.Clone(c.canonical())}
	}
	return nil
}

// canonical returns the arguments as they will run, or nil if they are invalid.
// It also finds their secrets, if the call has not come far enough to.
func (c *call) canonical() []byte {
	if !c.rewritten && c.tool != nil && len(c.Args) <= c.maxArgBytes() && c.tool.parse() == nil {
		args, report := wire.Canonical(c.tool.input, c.Args)
		c.canonicalArgs, c.secrets, c.rewritten = args, report.Secrets, true
	}
	return c.canonicalArgs
}

func (c *call) denied(cause error) *Error {
	return &Error{Code: CodeDenied, Message: c.word(cause, "The call is not allowed."), Cause: cause}
}

// authorize returns why the host or the conversation asks for approval, or "".
// Every hook is asked, so that a denial beats an approval.
func (c *call) authorize(ctx context.Context) (reason Reason, denial error) {
	waived := false
	for _, authorize := range c.authorizers {
		switch err := authorize(ctx, Invocation{*c.tool.Tool, c.ID, bytes.Clone(c.canonical()), c.approved, c.tainted}); {
		case asksOnlyForApproval(err):
			reason = ReasonPolicy
		case err == WaiveTaint: // not errors.Is, which would find it joined to a denial
			waived = true
		case err != nil:
			return "", err
		}
	}
	switch {
	case c.doubtful:
		return ReasonRepeat, nil
	case c.tainted && !waived && c.tool.canLeak():
		return ReasonTainted, nil
	case c.void:
		return cmp.Or(reason, ReasonTool), nil
	}
	return reason, nil
}

// asksOnlyForApproval reports whether err is [ErrNeedsApproval] with no denial joined to it.
func asksOnlyForApproval(err error) bool {
	isDenial := func(wrapped error) bool { return !asksOnlyForApproval(wrapped) }
	return errors.Is(err, ErrNeedsApproval) && !slices.ContainsFunc(wrappedBy(err), isDenial)
}

// canLeak reports whether text planted in a result could do harm through d: by a
// write, or by sending what the model knows to an address of the planter's.
func (d *definition) canLeak() bool {
	return d.Effect != Read || d.Untrusted && d.input.Contains(func(s *tree.Schema) bool { return s.Format == "uri" })
}

func (c *call) toolNeedsApproval(ctx context.Context) bool {
	if c.tool.Approve || c.tool.Effect == Destructive {
		return true
	}
	conditional, ok := c.handler.(interface{ NeedsApproval(context.Context) bool })
	return ok && conditional.NeedsApproval(ctx)
}

// run runs the tool, unless the caller has been told that it will not.
func (c *call) run(ctx context.Context) {
	if ctx.Err() != nil || !atomic.CompareAndSwapInt32(&c.stage, preparing, running) {
		c.interrupt(ctx, preparing, context.Cause(ctx))
		return
	}
	if c.approved != Approved(ctx) { // a tool may make calls of its own
		ctx = context.WithValue(ctx, approvedKey{}, c.approved)
	}
	switch err := c.handler.Run(ctx); {
	case err == nil:
		atomic.StoreInt32(&c.stage, returned)
		c.encode()
	// A write that was cut short by any deadline may have taken effect.
	case ctx.Err() != nil, c.tool.Effect != Read && (timedOut(err) || errors.Is(err, context.Canceled)):
		c.interrupt(ctx, running, err)
	default:
		c.result.Err = &Error{Code: CodeFailed, Message: c.word(err, toolFailed), Cause: err}
		c.result.Untrusted = c.tool.Untrusted && c.result.Err.Message != toolFailed
	}
}

func (c *call) encode() {
	out, err := wire.Encode(c.handler)
	if err == nil && c.tool.CheckOutput && c.tool.outputSchema() != nil && !out.Text && out.Content != "" {
		err = wire.CheckResult(c.tool.outputSchema(), []byte(out.Content))
	}
	if err != nil {
		c.loseResult(err)
		return
	}
	r := &c.result
	r.Value, r.IsText, r.Untrusted, c.secretResult = out.Content, out.Text, c.tool.Untrusted, out.Secret
	if source, ok := c.handler.(interface{ Media() []Media }); ok {
		r.Media = source.Media()
	}
	if r.IsText {
		r.Value = validText(r.Value)
	}

	switch r.Content = r.Value; {
	case len(r.Media) > 0:
		r.Content = "The result is attached."
	case strings.TrimSpace(r.Value) == "":
		r.Content = "Done. There is no output."
	case r.Untrusted || len(r.Value) > c.maxResultBytes():
		cut, whole := trim.JSON, r.Value
		if r.IsText {
			cut = trim.Text
		}
		r.fit(c.maxResultBytes(), func(limit int) {
			if r.Truncated = len(whole) > limit; r.Truncated {
				r.Content, r.Value = cut(whole, limit)
			}
		})
	}
}

// loseResult ends a call whose tool succeeded, but whose value is not to be had.
// To call a write a failure would have the model repeat it.
func (c *call) loseResult(cause error) {
	cause = fmt.Errorf("encoding the result: %w", cause)
	if c.tool.Effect == Read {
		c.result = Result{Err: &Error{Code: CodeFailed, Message: toolFailed, Cause: cause}}
	} else {
		c.result, c.lost = Result{Content: "Done, but the result cannot be shown. Do not repeat the call."}, cause
	}
}
