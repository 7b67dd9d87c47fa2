package runtime

import (
	"bytes"
	"context"
	"encoding/json"
	"strings"
	"sync"
)

// A Call is a model's request to run a tool. Nothing in it is trusted.
//
// As JSON it has the keys id, name and args, and Args is written as the object
// that it holds.
type Call struct {
	ID   string
	Name string
	Args []byte // a JSON object
}

// callJSON is a [Call] as encoding/json sees it.
type callJSON struct {
	ID   string          `json:"id"`
	Name string          `json:"name"`
	Args json.RawMessage `json:"args,omitempty"`
}

// MarshalJSON writes c with readable arguments. Any that are not a JSON object
// are written as a string.
func (c Call) MarshalJSON() ([]byte, error) {
	return json.Marshal(callJSON{c.ID, c.Name, readableArgs(c.Args)})
}

// UnmarshalJSON reads what MarshalJSON writes.
func (c *Call) UnmarshalJSON(data []byte) error {
	var read callJSON
	if err := json.Unmarshal(data, &read); err != nil {
		return err
	}
	*c = Call{read.ID, read.Name, read.Args}
	if !bytes.HasPrefix(read.Args, []byte(`"`)) {
		return nil
	}
	var text string
	err := json.Unmarshal(read.Args, &text)
	c.Args = []byte(text)
	return err
}

// readableArgs returns args if they are a JSON object, and else a string of them.
func readableArgs(args []byte) json.RawMessage {
	if len(args) == 0 || isObject(args) {
		return args
	}
	return appendQuoted(nil, string(args))
}

// A Result is what came of a [Call].
type Result struct {
	ID   string
	Name string // the tool's

	// CalledAs is the name that the model used, if that is not Name: see [Registry.Resolve].
	CalledAs string

	// Content is what the model reads, for an error too. It is valid UTF-8, and
	// never blank. To send it to a model, use [Result.Answer].
	Content string
	Media   []Media

	Err       *Error    // nil on success
	Repairs   []Problem // the near misses that were accepted
	Truncated bool      // Content was cut to Options.MaxResultBytes
	Untrusted bool      // Content may hold third-party text

	// Value is the tool's own result, without the words that Content may add to
	// an empty or a cut one: plain text if IsText is set, and otherwise JSON, or ""
	// if there is none.
	Value  string
	IsText bool
}

func (r *Result) outcomeUnknown() bool { return r.Err != nil && r.Err.OutcomeUnknown }

// code returns why the call failed, or "" if it did not.
func (r *Result) code() Code {
	switch {
	case r.Err == nil:
		return ""
	case r.Err.Code == "": // a middleware made it
		return CodeFailed
	}
	return r.Err.Code
}

// Call checks c and, if all is well, runs its tool. It reports every failure in
// the Result, a panic included.
//
// A call that needs approval does not run, and has the code [CodeNeedsApproval].
// If ctx has a [Ledger], its rules on taint and on repeated writes apply.
func (r *Registry) Call(ctx context.Context, c Call) Result {
	return r.dispatchOnce(ctx, c, instructions{})
}

// CallApproved is [Registry.Call] for a call whose approval the host vouches for.
// Authorize can still deny it.
func (r *Registry) CallApproved(ctx context.Context, c Call) Result {
	return r.dispatchOnce(ctx, c, instructions{approved: true})
}

// Check takes every step of [Registry.Call] that comes before running the tool.
// If the call would run, Err is nil and Value holds the arguments as they would
// run. Check calls no middleware, logs nothing and leaves a [Ledger] as it is.
func (r *Registry) Check(ctx context.Context, c Call) Result {
	return r.dispatchOnce(ctx, c, instructions{checkOnly: true})
}

// Decline answers a call that a person has refused to approve. The tool does not
// run, the model reads the reason, and the log has the call as denied.
func (r *Registry) Decline(ctx context.Context, c Call, reason string) Result {
	return r.dispatchOnce(ctx, c, instructions{refusal: declined(reason)})
}

func declined(reason string) *Error {
	return notRun(CodeDenied, strings.TrimSpace("it was declined. "+reason))
}

// instructions are what the caller knows of a call beyond its text, and how it
// wants the call to be made.
type instructions struct {
	approved  bool
	changed   bool // it was approved as something that it no longer is
	checkOnly bool // stop before the tool runs

	// beforeTaint says that the model made the call before it read any third-party
	// text, though a call that runs beside it may since have tainted the ledger.
	beforeTaint bool

	// If one of these is set, it is the result, and no step is taken but the log.
	refusal    *Error
	hostResult string

	// beforeRun, if not nil, is called on the caller's goroutine once nothing else
	// can keep the tool from running. If it fails, the tool does not run.
	beforeRun func(idempotencyKey string) error

	conversationID, decidedBy string // for the log
}

// A dispatch is one [Call] on its way through the steps.
//
// The steps may run on a goroutine that outlives the call, so its fields are in
// two parts. Those of the dispatch itself do not change once the steps have begun.
// All that the steps find is in an attempt, which belongs to one goroutine.
type dispatch struct {
	target
	instructions
	scope scope // of the caller's context

	argsCopy []byte // memory for Args, which is kept from call to call

	first attempt // here, so that a call needs no second allocation
}

// newDispatch returns c, ready for [dispatch.carryOut].
func newDispatch(ctx context.Context, to target, how instructions) *dispatch {
	d := dispatches.Get().(*dispatch)
	d.target, d.instructions, d.scope = to, how, scopeOf(ctx)
	d.first.dispatch = d
	return d
}

// dispatches saves a small call a fifth of its time.
var dispatches = sync.Pool{New: func() any { return new(dispatch) }}

const maxPooledArgs = 1 << 20

// dispatchOnce makes a call for a caller that wants only its result.
func (r *Registry) dispatchOnce(ctx context.Context, c Call, how instructions) Result {
	d := newDispatch(ctx, r.resolve(c), how)
	last := d.carryOut(ctx)
	result := last.result
	stillInUse := last != &d.first || d.middleware != nil
	if !stillInUse && cap(d.argsCopy) <= maxPooledArgs {
		argsCopy := d.argsCopy
		*d = dispatch{}
		d.argsCopy = argsCopy
		dispatches.Put(d)
	}
	return result
}
