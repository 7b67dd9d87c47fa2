package runtime

import (
	"context"
	"fmt"
	"runtime/debug"
	"time"
)

// This file keeps the user's code from hanging or crashing the host.
//
// Go cannot stop a goroutine. So the steps run on one of their own, and the caller
// waits for them or for the timeout. If the timeout comes first, the caller
// abandons the attempt, and words the result from the stage that it had reached.

// The stages of an attempt. Each change is a compare-and-swap, so the two
// goroutines agree on it: an abandoned tool never starts, and one that returns too
// late changes nothing.
const (
	preparing int32 = iota // the tool has not started
	running
	returned // with no error; its result is being encoded
	rejected // it returned an error, and had no effect
	abandoned
	inHost // the caller's beforeRun is running, on the same goroutine as the steps
)

// advance moves the attempt on to the next stage, and reports whether it could.
func (a *attempt) advance(from, to int32) bool { return a.stage.CompareAndSwap(from, to) }

// A handoff lets the steps have the caller's goroutine run beforeRun.
type handoff struct {
	ready   chan string // the idempotency key
	proceed chan permit // closed if beforeRun panics
}

// A permit is the context in which the tool may run, or why it may not.
type permit struct {
	ctx context.Context
	err error
}

// underTimeout takes the steps, and returns the attempt that holds the result.
func (d *dispatch) underTimeout(parent context.Context) *attempt {
	first, timeout := &d.first, d.timeout()
	if parent.Err() != nil {
		first.result.Err = first.interrupted(parent, preparing, context.Cause(parent))
		return first
	}
	if timeout < 0 {
		first.underPanicGuard(parent)
		return first
	}

	d.argsCopy = append(d.argsCopy[:0], d.Args...) // the caller may reuse its own
	d.Args = d.argsCopy
	if d.beforeRun != nil {
		return d.withHandoff(parent, timeout)
	}
	// The steps end the context when they finish, so there is only one thing to wait for.
	ctx, cancel := context.WithTimeout(parent, timeout)
	go first.inBackground(ctx, cancel)
	<-ctx.Done()
	return d.stopWaiting(ctx)
}

// withHandoff is underTimeout for a call whose caller has a beforeRun.
func (d *dispatch) withHandoff(parent context.Context, timeout time.Duration) *attempt {
	h := &handoff{make(chan string), make(chan permit, 1)}
	d.first.handoff = h
	defer close(h.proceed)

	ctx, cancel := context.WithTimeout(parent, timeout)
	defer cancel()
	done := make(chan struct{})
	go d.first.inBackground(ctx, func() { close(done) })
	for {
		select {
		case <-done:
			return &d.first
		case <-ctx.Done():
			return d.stopWaiting(ctx)
		case key := <-h.ready: // at most once
			err := d.beforeRun(key)
			// The clock starts again, or a slow checkpoint would use up the tool's time.
			ctx, cancel = context.WithTimeout(parent, timeout)
			defer cancel()
			h.proceed <- permit{ctx, err}
		}
	}
}

// inBackground takes the steps, and then calls done, even if they exit the goroutine.
func (a *attempt) inBackground(ctx context.Context, done func()) {
	growStack(0)
	defer done()
	defer a.finished.Store(true)
	a.underPanicGuard(ctx)
}

// growStack gives a new goroutine the stack that the steps will need. To grow it
// costs time for each frame on it, so doing it later takes a fifth of a small call.
//
//go:noinline
func growStack(i int) byte {
	var frame [4 << 10]byte
	return frame[i]
}

// stopWaiting is for when the context of the first attempt has ended. It returns that
// attempt if it has finished. Otherwise it abandons it, and returns one that says so.
func (d *dispatch) stopWaiting(ctx context.Context) *attempt {
	if d.first.finished.Load() {
		return &d.first
	}
	stage := d.first.stage.Swap(abandoned)
	if stage == preparing || stage == rejected {
		d.first.write.Load().hadNoEffect() // the steps will say so too, but perhaps too late
	}
	last := &attempt{dispatch: d}
	last.result.Err = last.interrupted(ctx, stage, context.Cause(ctx))
	return last
}

// start is the last moment at which the tool can be kept from running. It returns
// the context for the tool.
func (a *attempt) start(ctx context.Context, key string) (context.Context, *Error) {
	p := permit{ctx: ctx}
	if a.beforeRun != nil && ctx.Err() == nil {
		p = a.askCaller(ctx, key)
	}
	switch {
	case p.err != nil:
		a.write.Load().hadNoEffect()
		return nil, &Error{Code: CodeFailed, Message: "The call could not be started. The tool did not run.", Cause: p.err}
	case p.ctx.Err() != nil, !a.advance(preparing, running):
		a.write.Load().hadNoEffect()
		return nil, a.interrupted(p.ctx, preparing, context.Cause(p.ctx))
	}
	return p.ctx, nil
}

// askCaller has beforeRun called on the caller's goroutine.
func (a *attempt) askCaller(ctx context.Context, key string) permit {
	if a.handoff == nil {
		a.advance(preparing, inHost)
		err := a.beforeRun(key)
		a.advance(inHost, preparing)
		return permit{ctx, err}
	}
	select {
	case a.handoff.ready <- key:
	case <-ctx.Done():
		return permit{ctx: ctx}
	}
	if p, ok := <-a.handoff.proceed; ok {
		return p
	}
	return permit{err: context.Canceled}
}

// underPanicGuard takes the steps, and turns a panic of the user's code into the result.
func (a *attempt) underPanicGuard(ctx context.Context) {
	tookSteps := false
	defer func() {
		// A flag tells, since recover returns nil for runtime.Goexit. A panic of the
		// caller's own goes on to the caller.
		if !tookSteps && a.stage.Load() != inHost {
			a.panicked(&PanicError{Value: recover(), Stack: debug.Stack()})
		}
	}()
	a.result.Err = a.takeSteps(ctx)
	tookSteps = true
}

func (a *attempt) panicked(cause *PanicError) {
	a.result = Result{}
	switch stage := a.stage.Load(); {
	case stage == returned:
		a.result.Err = a.resultLost(cause)
	case stage == running && a.tool.Effect != Read:
		a.result.Err = unknownOutcome(CodeFailed, toolFailed, cause)
	default:
		a.result.Err = failed(cause)
		defer func() { _ = recover() }() // the ErrorText hook may panic in turn
		a.result.Err.Message = a.disclose(cause, toolFailed)
	}
}

// A PanicError is the Cause of a call in which the user's code panicked.
type PanicError struct {
	Value any // nil if it called runtime.Goexit
	Stack []byte
}

// Error returns the value and the stack.
func (e *PanicError) Error() string { return fmt.Sprintf("panic: %v\n%s", e.Value, e.Stack) }
