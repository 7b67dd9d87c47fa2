package runtime

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/toolgen/toolgen/runtime/wire"
)

// This file is the path of every call, whoever makes it. Read [attempt.takeSteps]
// first: it is the steps that docs/safety.md lists, in order.

// An attempt is what the steps have found so far. Through its [dispatch] it also has
// the call and its tool ([target]), the options ([policy]) and the caller's [instructions].
type attempt struct {
	*dispatch

	// The caller's goroutine may use these while the steps are running.
	finished atomic.Bool // the steps have, on their own goroutine
	stage    atomic.Int32
	write    atomic.Pointer[write] // its entry in the ledger, if it has one

	handler Handler
	running *runningTool // nil unless the tool has started, with a scope
	handoff *handoff     // nil unless the steps have their own goroutine and there is a beforeRun

	granted  bool // Authorize has said that it counts as approved
	result   Result
	lost     error // why a write that succeeded has no result
	expected bool  // it failed with an error that the model may read

	canonicalArgs []byte   // see canonical
	argsRead      bool     // canonicalArgs and secrets are set
	secrets       []string // the text of each secret argument
	injected      []string // the text of each injected secret
	secretResult  bool     // the result holds a secret that its schema does not show
}

// carryOut takes the call through its middleware, its steps and the log. It returns
// the attempt that holds the result.
func (d *dispatch) carryOut(ctx context.Context) *attempt {
	ctx = d.scope.forHooks(ctx)
	if d.checkOnly {
		return d.attempt(ctx)
	}
	var last *attempt
	if d.middleware != nil {
		last = d.throughMiddleware(ctx)
	} else {
		last = d.attemptAndLog(ctx)
	}
	d.scope.ledgers.spreadTaint(last.result.Untrusted)
	if caller := d.scope.tool; caller != nil && last.result.outcomeUnknown() {
		caller.inDoubt.Store(true)
	}
	return last
}

// attemptAndLog ends the steps with the log, which is written on the caller's
// goroutine so that a call that times out has a record too.
func (d *dispatch) attemptAndLog(ctx context.Context) *attempt {
	logger := d.logger()
	if !logger.Enabled(ctx, slog.LevelError) {
		return d.attempt(ctx)
	}
	start := time.Now()
	last := d.attempt(ctx)
	last.log(ctx, logger, start)
	return last
}

// attempt finds the result, and words it for the model.
func (d *dispatch) attempt(ctx context.Context) *attempt {
	last := &d.first
	switch {
	case d.refusal != nil:
		last.result.Err = d.refusal
	case d.tool == nil:
		last.result.Err = &Error{Code: CodeUnknownTool, Message: d.registry.errUnknown(d.Name).Error()}
	case d.hostResult != "":
		last.trim(encoded{Output: wire.Output{Content: d.hostResult, Text: true}})
	default:
		last = d.underTimeout(ctx)
	}
	last.complete()
	return last
}

// takeSteps is the life of a call, until [dispatch.attemptAndLog] logs it. It runs
// under the timeout and the panic guard, and returns why the call failed, or nil.
func (a *attempt) takeSteps(ctx context.Context) *Error {
	if err := a.limitSize(); err != nil {
		return err
	}
	if err := a.decodeAndValidate(); err != nil {
		return err
	}
	if err := a.inject(ctx); err != nil {
		return err
	}
	verdict, err := a.authorize(ctx)
	if err != nil {
		return err
	}
	if err := a.requireApproval(ctx, verdict); err != nil {
		return err
	}
	if a.checkOnly {
		a.result.Content, a.result.Value = "The call would run.", string(a.canonical())
		return nil
	}
	ctx, err = a.run(ctx)
	if err != nil {
		return err
	}
	output, err := a.encode(ctx)
	if err != nil {
		return err
	}
	a.trim(output)
	return nil
}

func (a *attempt) limitSize() *Error {
	if len(a.Args) <= a.maxArgBytes() {
		return nil
	}
	message := fmt.Sprintf("expected at most %d bytes, got %d", a.maxArgBytes(), len(a.Args))
	return invalidArguments([]Problem{{Message: message}})
}

func (a *attempt) decodeAndValidate() *Error {
	if err := a.tool.parse(); err != nil {
		return failed(err)
	}
	a.handler = newHandler(a.tool.Tool)
	report := a.tool.input.Decode(a.Args, a.handler)
	a.secrets = report.Secrets
	if report.Problems != nil {
		err := invalidArguments(report.Problems)
		if a.schemaUnseen {
			err.Schema = a.tool.input.Schema.JSON()
		}
		return err
	}
	a.result.Repairs = report.Repairs
	if a.repairs != nil {
		a.result.Repairs = append(a.repairs[:len(a.repairs):len(a.repairs)], report.Repairs...)
	}
	return nil
}

func (a *attempt) inject(ctx context.Context) *Error {
	injector, ok := a.handler.(interface{ Inject(context.Context) error })
	if !ok {
		return nil
	}
	// Even if a later value fails or panics, an earlier one is a secret.
	defer func() { a.injected = injectedSecrets(a.handler) }()
	if err := injector.Inject(ctx); err != nil {
		return a.denied(err)
	}
	return nil
}

func (a *attempt) denied(cause error) *Error {
	return &Error{Code: CodeDenied, Message: a.disclose(cause, "The call is not allowed."), Cause: cause}
}

// run runs the tool. It returns the context that the tool had.
func (a *attempt) run(ctx context.Context) (context.Context, *Error) {
	if a.tool.New != nil && a.tool.Func != nil {
		a.handler = overridden(a.handler, a.tool.Func, bytes.Clone(a.canonical()))
	}
	key := a.idempotencyKey()
	ctx, refusal := a.start(ctx, key)
	if refusal != nil {
		return nil, refusal
	}
	ctx = a.toolContext(ctx, key)
	if err := a.handler.Run(ctx); err != nil {
		return nil, a.toolFailed(ctx, err)
	}
	if a.advance(running, returned) {
		a.write.Load().succeeded(a.running)
	}
	return ctx, nil
}

// encode turns the tool's result into text and media.
func (a *attempt) encode(ctx context.Context) (encoded, *Error) {
	output, err := encodeResult(ctx, a.handler, a.maxResultBytes())
	isJSON := err == nil && !output.Text && output.Content != ""
	if isJSON && a.tool.CheckOutput && a.tool.outputSchema() != nil {
		err = wire.CheckResult(a.tool.outputSchema(), []byte(output.Content))
	}
	if err == nil {
		return output, nil
	}
	// An iterator does its tool's work while it is encoded.
	if source, ok := errors.AsType[*wire.SourceError](err); ok {
		return encoded{}, a.toolFailed(ctx, source.Err)
	}
	return encoded{}, a.resultLost(err)
}

// canonical returns the arguments as they will run, or nil if they are invalid.
// It also finds their secrets, if the call has not come far enough to.
func (a *attempt) canonical() []byte {
	if !a.argsRead && a.readable() {
		args, report := a.tool.input.Canonical(a.Args)
		a.canonicalArgs, a.secrets, a.argsRead = args, report.Secrets, true
	}
	return a.canonicalArgs
}

// complete fills in the parts of the result that every call has.
func (a *attempt) complete() {
	r := &a.result
	r.ID, r.Name, r.CalledAs = a.ID, a.Name, a.calledAs
	if r.Err == nil {
		return
	}
	if r.Err.Cause != nil {
		r.Err.Cause = scrubbed(r.Err.Cause, a.allSecrets())
	}
	r.fit(a.maxResultBytes(), func(limit int) { r.Content = r.Err.content(limit) })
}

// unstarted returns an attempt that takes no step, for reading a call's arguments.
func unstarted(t target) *attempt { return &attempt{dispatch: &dispatch{target: t}} }
