package runtime

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/url"
	"regexp"
	"slices"
	"sync"
)

// This file says truthfully what became of a call that did not end well. To call a
// write a failure has the model repeat it, so any doubt is told as doubt.

// toolFailed returns the error of a call whose tool has returned err.
func (a *attempt) toolFailed(ctx context.Context, err error) *Error {
	isWrite := a.tool.Effect != Read
	cutShort := timedOut(err) || errors.Is(err, context.Canceled)
	if ctx.Err() != nil || (isWrite && cutShort) {
		return a.interrupted(ctx, running, err)
	}
	nestedInDoubt := a.running != nil && a.running.inDoubt.Load()
	inDoubt := nestedInDoubt || (isWrite && mayHaveArrived(err))
	if !inDoubt && a.advance(running, rejected) {
		a.write.Load().hadNoEffect()
	}
	message := a.disclose(err, toolFailed)
	a.result.Untrusted = a.tool.Untrusted && message != toolFailed
	if inDoubt {
		return unknownOutcome(CodeFailed, message, err)
	}
	return &Error{Code: CodeFailed, Message: message, Cause: err}
}

// interrupted returns the error of a call whose context ended at the given stage.
func (a *attempt) interrupted(ctx context.Context, stage int32, cause error) *Error {
	code, message := CodeCanceled, "The call was canceled."
	if timedOut(cmp.Or(ctx.Err(), cause)) {
		code, message = CodeTimeout, "The call timed out."
	}
	switch {
	case stage == preparing:
		return &Error{Code: code, Message: message + " The tool did not run.", Cause: cause}
	case a.tool.Effect == Read, stage == rejected:
		return &Error{Code: code, Message: message, Cause: cause}
	case stage == running:
		return unknownOutcome(code, message, cause)
	}
	return a.resultLost(cause)
}

// resultLost ends a call whose tool succeeded, but whose value is not to be had.
// For a write that is a success, so it returns nil.
func (a *attempt) resultLost(cause error) *Error {
	cause = fmt.Errorf("encoding the result: %w", cause)
	if a.tool.Effect == Read {
		return failed(cause)
	}
	a.result.Content, a.lost = "Done, but the result cannot be shown. Do not repeat the call.", cause
	return nil
}

// timedOut reports whether err comes from a deadline: a context's, or a connection's.
func timedOut(err error) bool {
	var timeout interface{ Timeout() bool }
	return errors.Is(err, context.DeadlineExceeded) || (errors.As(err, &timeout) && timeout.Timeout())
}

// mayHaveArrived reports whether err leaves it open that a request took effect: its
// connection broke after it was made, or the tool says so.
func mayHaveArrived(err error) bool {
	if errors.Is(err, ErrOutcomeUnknown) {
		return true
	}
	if worded, ok := errors.AsType[*modelError](err); ok {
		isDoubt := func(o operand) bool { return o.err != nil && (timedOut(o.err) || mayHaveArrived(o.err)) }
		if slices.ContainsFunc(worded.operands, isDoubt) { // under %v they are not wrapped
			return true
		}
	}
	if nested, ok := errors.AsType[*Error](err); ok {
		return nested.OutcomeUnknown
	}
	if op, ok := errors.AsType[*net.OpError](err); ok {
		return op.Op != "dial" && op.Op != "proxyconnect"
	}
	if request, ok := errors.AsType[*url.Error](err); ok {
		return request.Op != "parse"
	}
	return errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, net.ErrClosed) ||
		brokenConnection().MatchString(err.Error())
}

// brokenConnection matches what is left of such an error once %v has flattened it,
// and gRPC's codes for it, whose types the runtime cannot import.
var brokenConnection = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`connection reset by peer|broken pipe|unexpected EOF|: EOF$|i/o timeout|` +
		`context deadline exceeded|rpc error: code = (DeadlineExceeded|Canceled|Unavailable)`)
})
