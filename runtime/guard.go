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

// guarded runs the user's code under the timeout and the panic guard.
func (c *call) guarded(ctx context.Context) {
	timeout := cmp.Or(c.tool.Timeout, c.options.Timeout, time.Minute)
	switch {
	case ctx.Err() != nil:
		c.interrupt(ctx, preparing, context.Cause(ctx))
	case timeout < 0 && c.beforeRun == nil:
		c.attempt(ctx, checks|execution)
	case timeout < 0:
		if c.attempt(ctx, checks); c.cleared(ctx) {
			c.attempt(ctx, execution)
		}
	default:
		c.attemptWithin(ctx, timeout)
	}
}

// parts is a set of the parts of an attempt.
type parts int

const (
	checks    parts = 1 << iota // all that comes before the tool runs
	execution                   // running it, and encoding its result
)

// attemptWithin makes the attempt on a goroutine that may outlive the call. So
// that one works on a copy, of which only the stage is read until it is done.
func (c *call) attemptWithin(parent context.Context, timeout time.Duration) {
	ctx, cancel := context.WithTimeout(parent, timeout)
	defer cancel()
	own := new(*c)
	own.Args = bytes.Clone(c.Args) // the caller may reuse its own

	var finished bool
	if c.beforeRun == nil {
		finished = own.await(ctx, checks|execution)
	} else if finished = own.await(ctx, checks); finished && own.cleared(ctx) {
		// The clock starts again, or a slow checkpoint would use up the tool's time.
		ctx, cancel = context.WithTimeout(parent, timeout)
		defer cancel()
		finished = own.await(ctx, execution)
	}
	if finished {
		c.findings = own.findings
	} else {
		c.interrupt(ctx, atomic.LoadInt32(&own.stage), context.Cause(ctx))
	}
}

// await does the parts on a goroutine, and reports whether they ended before ctx did.
func (c *call) await(ctx context.Context, todo parts) bool {
	done := make(chan struct{})
	go func() {
		defer close(done)
		c.attempt(ctx, todo)
	}()
	select {
	case <-done:
		return true
	case <-ctx.Done():
		atomic.CompareAndSwapInt32(&c.stage, preparing, abandoned)
		return closed(done)
	}
}

// cleared reports whether the checks have passed, and then the caller's last step.
func (c *call) cleared(ctx context.Context) bool {
	switch {
	case c.result.Err != nil, c.beforeRun == nil:
	case ctx.Err() != nil:
		c.interrupt(ctx, preparing, context.Cause(ctx))
	default:
		if err := c.beforeRun(); err != nil {
			c.result.Err = &Error{Code: CodeFailed, Message: "The call could not be started. The tool did not run.", Cause: err}
		}
	}
	return c.result.Err == nil
}

func closed(done <-chan struct{}) bool {
	select {
	case <-done:
		return true
	default:
		return false
	}
}

// attempt runs the user's code, and turns a panic into the result.
func (c *call) attempt(ctx context.Context, todo parts) {
	finished := false
	defer func() {
		if !finished { // recover returns nil for runtime.Goexit
			c.panicked(recover())
		}
	}()
	if todo&checks != 0 {
		c.result.Err = c.prepare(ctx)
	}
	if todo&execution != 0 && c.result.Err == nil {
		c.run(ctx)
	}
	finished = true
}

func (c *call) panicked(value any) {
	cause := &PanicError{Value: value, Stack: debug.Stack()}
	c.secretArgs() // the panic may have come while they were being read
	switch at := atomic.LoadInt32(&c.stage); {
	case at == returned:
		c.loseResult(cause)
	case at == running && c.tool.Effect != Read:
		c.result = Result{Err: unknownOutcome(CodeFailed, toolFailed, cause)}
	default:
		c.result = Result{Err: &Error{Code: CodeFailed, Message: toolFailed, Cause: cause}}
		defer func() { _ = recover() }() // the ErrorText hook may panic in turn
		c.result.Err.Message = c.word(cause, toolFailed)
	}
}

// interrupt ends a call whose context ended at the given stage.
func (c *call) interrupt(ctx context.Context, at stage, cause error) {
	code, message := CodeCanceled, "The call was canceled."
	if timedOut(cmp.Or(ctx.Err(), cause)) {
		code, message = CodeTimeout, "The call timed out."
	}
	switch {
	case at < running:
		c.result = Result{Err: &Error{Code: code, Message: message + " The tool did not run.", Cause: cause}}
	case c.tool.Effect == Read:
		c.result = Result{Err: &Error{Code: code, Message: message, Cause: cause}}
	case at == running:
		c.result = Result{Err: unknownOutcome(code, message, cause)}
	default:
		c.loseResult(cause)
	}
}

// timedOut reports whether err comes from a deadline: a context's, or a connection's.
func timedOut(err error) bool {
	var timeout interface{ Timeout() bool }
	return errors.Is(err, context.DeadlineExceeded) || errors.As(err, &timeout) && timeout.Timeout()
}

// A PanicError is the Cause of a call in which the user's code panicked.
type PanicError struct {
	Value any // nil if it called runtime.Goexit
	Stack []byte
}

// Error returns the value and the stack.
func (e *PanicError) Error() string { return fmt.Sprintf("panic: %v\n%s", e.Value, e.Stack) }
