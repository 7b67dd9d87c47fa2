package runtime

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"sync/atomic"
	"time"

	"github.com/toolgen/toolgen/runtime/wire"
)

// A stage is how far the user's code has come with a call. It decides what can
// truthfully be said if that code panics, or does not return.
type stage = int32

const (
	preparing stage = iota // the tool has not started
	abandoned              // and never will
	running
	returned // with no error; its result is being encoded
)

// An attempt is the part of a call that runs the user's code. Under a timeout it
// may outlive the call, so it works on a copy and shares only its stage.
type attempt struct {
	call
	handler Handler
	result  Result
	stage   atomic.Int32
}

// guarded runs the user's code under the timeout and the panic guard.
func (c *call) guarded(ctx context.Context, result *Result) {
	if ctx.Err() != nil {
		*result = c.interrupted(ctx, preparing, context.Cause(ctx))
		return
	}
	timeout := cmp.Or(c.tool.Timeout, c.options.Timeout, time.Minute)
	if timeout < 0 {
		a := attempt{call: *c}
		a.recovering(ctx, c.beforeRun)
		c.findings, *result = a.findings, a.result
		return
	}

	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	a := &attempt{call: *c}
	a.Args = bytes.Clone(c.Args) // the caller may reuse its own
	done := make(chan struct{})

	// The hook belongs to the caller, so it runs on the caller's goroutine.
	var ready chan chan error
	var beforeRun func() error
	if c.beforeRun != nil {
		ready = make(chan chan error)
		beforeRun = func() error { return request(ctx, ready) }
	}
	go func() {
		defer close(done)
		a.recovering(ctx, beforeRun)
	}()

	for {
		select {
		case reply := <-ready:
			reply <- c.beforeRun()
			continue
		case <-done:
		case <-ctx.Done():
			if a.stage.CompareAndSwap(preparing, abandoned); !closed(done) {
				*result = c.interrupted(ctx, a.stage.Load(), context.Cause(ctx))
				return
			}
		}
		c.findings, *result = a.findings, a.result
		return
	}
}

// request has the caller run its hook, and waits for what comes of it.
func request(ctx context.Context, ready chan<- chan error) error {
	reply := make(chan error, 1)
	for {
		select {
		case ready <- reply:
			ready = nil
		case err := <-reply:
			return err
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func closed(done <-chan struct{}) bool {
	select {
	case <-done:
		return true
	default:
		return false
	}
}

// recovering makes the attempt, and turns a panic into its result.
func (a *attempt) recovering(ctx context.Context, beforeRun func() error) {
	finished := false
	defer func() {
		if !finished { // recover returns nil for runtime.Goexit
			a.result = a.panicked(recover())
		}
	}()
	if a.result.Err = a.prepare(ctx); a.result.Err == nil {
		a.run(ctx, beforeRun)
	}
	finished = true
}

func (a *attempt) panicked(value any) Result {
	cause := &PanicError{Value: value, Stack: debug.Stack()}
	if a.secrets == nil && a.tool.input != nil { // it may have come while they were being read
		_, report := wire.Canonical(a.tool.input, a.Args)
		a.secrets = report.Secrets
	}
	if stage := a.stage.Load(); stage == returned {
		return a.unencodable(cause)
	} else if stage == running && a.tool.Effect != Read {
		return Result{Err: unknownOutcome(CodeFailed, toolFailed, cause)}
	}
	return Result{Err: &Error{Code: CodeFailed, Message: a.wordSafely(cause), Cause: cause}}
}

// wordSafely words a panic with the ErrorText hook, which may panic in turn.
func (a *attempt) wordSafely(cause error) (text string) {
	text = toolFailed
	defer func() { _ = recover() }()
	return a.word(cause, text)
}

// interrupted returns the result of a call whose context ended at the given stage.
func (c *call) interrupted(ctx context.Context, at stage, cause error) Result {
	code, message := CodeCanceled, "The call was canceled."
	if errors.Is(cmp.Or(ctx.Err(), cause), context.DeadlineExceeded) {
		code, message = CodeTimeout, "The call timed out."
	}
	switch {
	case at == returned && c.tool.Effect != Read:
		return c.unencodable(cause)
	case at == running && c.tool.Effect != Read:
		return Result{Err: unknownOutcome(code, message, cause)}
	case at < running:
		message += " The tool did not run."
	}
	return Result{Err: &Error{Code: code, Message: message, Cause: cause}}
}

// A PanicError is the Cause of a call in which the user's code panicked.
type PanicError struct {
	Value any // nil if it called runtime.Goexit
	Stack []byte
}

// Error returns the value and the stack.
func (e *PanicError) Error() string { return fmt.Sprintf("panic: %v\n%s", e.Value, e.Stack) }
