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

// guarded runs the user's code under the timeout and the panic guard.
func (c *call) guarded(ctx context.Context) {
	timeout := cmp.Or(c.tool.Timeout, c.options.Timeout, time.Minute)
	switch {
	case ctx.Err() != nil:
		c.interrupt(ctx, preparing, context.Cause(ctx))
	case timeout < 0:
		c.attempt(ctx)
	default:
		c.attemptWithin(ctx, timeout)
	}
}

// attemptWithin makes the attempt on a goroutine that may outlive the call. So
// that one works on a copy, of which only the stage is read until it is done.
func (c *call) attemptWithin(parent context.Context, timeout time.Duration) {
	ctx, cancel := context.WithTimeout(parent, timeout)
	defer cancel()
	own := new(*c)
	own.Args = bytes.Clone(c.Args) // the caller may reuse its own

	// The hook belongs to the caller, so it runs on the caller's goroutine.
	var ready chan chan error
	if c.beforeRun != nil {
		requests := make(chan chan error)
		ready, own.beforeRun = requests, func() error { return request(ctx, requests) }
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		own.attempt(ctx)
	}()

	for {
		select {
		case reply := <-ready:
			reply <- c.beforeRun()
			continue
		case <-done:
		case <-ctx.Done():
			if atomic.CompareAndSwapInt32(&own.stage, preparing, abandoned); !closed(done) {
				c.interrupt(ctx, atomic.LoadInt32(&own.stage), context.Cause(ctx))
				return
			}
		}
		c.findings = own.findings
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

// attempt runs the user's code, and turns a panic into the result.
func (c *call) attempt(ctx context.Context) {
	finished := false
	defer func() {
		if !finished { // recover returns nil for runtime.Goexit
			c.panicked(recover())
		}
	}()
	if c.result.Err = c.prepare(ctx); c.result.Err == nil {
		c.run(ctx)
	}
	finished = true
}

func (c *call) panicked(value any) {
	cause := &PanicError{Value: value, Stack: debug.Stack()}
	if c.secrets == nil && c.tool.input != nil { // it may have come while they were being read
		_, report := wire.Canonical(c.tool.input, c.Args)
		c.secrets = report.Secrets
	}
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
	if errors.Is(cmp.Or(ctx.Err(), cause), context.DeadlineExceeded) {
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

// A PanicError is the Cause of a call in which the user's code panicked.
type PanicError struct {
	Value any // nil if it called runtime.Goexit
	Stack []byte
}

// Error returns the value and the stack.
func (e *PanicError) Error() string { return fmt.Sprintf("panic: %v\n%s", e.Value, e.Stack) }
