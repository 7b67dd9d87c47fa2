package runtime

import (
	"context"
	"runtime/debug"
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
	ID, Name string // as the model sent them, cut short if they are very long
	Tool     *Tool  // nil if there is none of that name; not to be modified
	Approved bool

	ConversationID string // "" outside a Loop

	call *call
}

// Args returns the validated arguments as JSON, less their secrets. If they are
// not valid, it returns their start, or a fixed text if the tool takes a secret.
func (i *CallInfo) Args() string { return i.call.redactedArgs() }

// Content returns the Content of the result that next gave, less its secrets.
func (i *CallInfo) Content(r Result) string { return i.call.redactedResult(&r) }

// wrapped makes the call through its middleware.
func (c *call) wrapped(ctx context.Context) (result Result) {
	info := &CallInfo{ID: brief(c.ID), Name: brief(c.Name), Approved: c.approved, call: c}
	if c.tool != nil {
		info.Tool = c.tool.Tool
	}
	if c.origin != nil {
		info.ConversationID = c.origin.conversation
	}
	start := time.Now()
	var inner *Result
	defer func() {
		if value := recover(); value != nil {
			cause := scrubbed(&PanicError{value, debug.Stack()}, c.secretArgs())
			if result = c.failure(&Error{Code: CodeFailed, Message: toolFailed, Cause: cause}); inner != nil {
				c.logger().ErrorContext(ctx, "tool middleware panicked", "tool", info.Name, "id", info.ID, "cause", cause.Error())
				result = *inner
			}
		}
		switch {
		case inner == nil:
			c.result = result
			c.log(ctx, c.logger(), start)
		case inner.outcomeUnknown() && !result.outcomeUnknown():
			result = *inner
		case inner.Untrusted:
			result.Untrusted = true
		}
	}()

	var step func(ctx context.Context, i int) Result
	step = func(ctx context.Context, i int) Result {
		if i < len(c.middleware) {
			return c.middleware[i](ctx, info, func(ctx context.Context) Result { return step(ctx, i+1) })
		}
		if inner == nil { // so that no middleware can run a write twice
			c.logged(ctx)
			inner = &c.result
		}
		return *inner
	}
	result = step(ctx, 0)
	result.ID, result.Name = c.ID, c.Name
	if result.Content == "" && result.Err != nil { // the middleware's own refusal
		result = c.failure(result.Err)
	}
	return result
}

// failure returns the result of a call that does not run.
func (c *call) failure(err *Error) Result {
	return Result{ID: c.ID, Name: c.Name, Err: err, Content: err.content(c.maxResultBytes())}
}
