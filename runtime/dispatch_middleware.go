package runtime

import (
	"context"
	"runtime/debug"
	"strings"
	"sync"
	"time"
)

// A Middleware wraps the whole of a call, valid or not, for tracing, metrics and
// audit sinks. It calls next once, and returns its result.
//
// It runs outside the timeout, so it must not block. If it panics, the call fails,
// unless next has returned; then that result stands. A result that it rewrites stays
// untrusted if it was, and it cannot hide that a write's outcome is unknown.
type Middleware func(ctx context.Context, call *CallInfo, next func(context.Context) Result) Result

// A CallInfo shows a call to a [Middleware], without its secrets.
type CallInfo struct {
	ID, Name string // cut short if they are very long
	Tool     *Tool  // nil if there is none of that name; not to be modified
	Approved bool

	ConversationID string // "" outside a Loop

	attempt *attempt // the latest that no other goroutine uses
}

// Args returns the validated arguments as JSON, without their secrets. If they are
// not valid, it returns their start, or a fixed text if the tool takes a secret.
func (i *CallInfo) Args() string { return i.attempt.redactedArgs() }

// Content returns the Content of the result that next gave, without its secrets.
func (i *CallInfo) Content(r Result) string { return i.attempt.redactedResult(&r) }

// throughMiddleware makes the call inside its middleware, and mends what that returns.
func (d *dispatch) throughMiddleware(ctx context.Context) *attempt {
	info := &CallInfo{
		ID: brief(d.ID), Name: brief(d.Name), Approved: d.approved,
		ConversationID: d.conversationID, attempt: &attempt{dispatch: d},
	}
	if d.tool != nil {
		info.Tool = d.tool.Tool
	}
	start := time.Now()
	var once sync.Once // so that no middleware can run a write twice
	var inner *Result  // nil unless the steps have been taken
	result, panicked := d.callMiddleware(ctx, info, func(ctx context.Context) Result {
		once.Do(func() {
			for _, l := range scopeOf(ctx).ledgers { // a middleware may add one, but cannot take one away
				d.scope.ledgers = d.scope.ledgers.with(l)
			}
			info.attempt = d.attemptAndLog(ctx)
			inner = new(info.attempt.result)
		})
		return *inner
	})

	last := info.attempt
	if panicked != nil {
		result = Result{Err: failed(scrubbed(panicked, last.allSecrets()))}
	}
	switch {
	case inner == nil:
	case panicked != nil:
		cause := result.Err.Cause.Error()
		d.logger().ErrorContext(ctx, "tool middleware panicked", "tool", info.Name, "id", info.ID, "cause", cause)
		result = *inner
	case inner.outcomeUnknown() && !result.outcomeUnknown():
		result = *inner
	case inner.Untrusted:
		result.Untrusted = true
	}
	result.ID, result.Name, result.CalledAs = d.ID, d.Name, d.calledAs
	switch {
	case strings.TrimSpace(result.Content) != "":
	case result.Err != nil: // the middleware's own refusal
		result.Content = result.Err.content(d.maxResultBytes())
	default:
		result.Content = noOutput
	}
	last.result = result
	if inner == nil {
		last.log(ctx, d.logger(), start)
	}
	return last
}

// callMiddleware calls each middleware within the one before, and last within them all.
func (d *dispatch) callMiddleware(
	ctx context.Context, info *CallInfo, last func(context.Context) Result,
) (result Result, panicked *PanicError) {
	defer func() {
		if value := recover(); value != nil {
			panicked = &PanicError{value, debug.Stack()}
		}
	}()
	var from func(ctx context.Context, i int) Result
	from = func(ctx context.Context, i int) Result {
		if i == len(d.middleware) {
			return last(ctx)
		}
		return d.middleware[i](ctx, info, func(ctx context.Context) Result { return from(ctx, i+1) })
	}
	return from(ctx, 0), nil
}
