package runtime

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"
)

// This file answers the calls of a turn. Whether a call is valid, allowed or in need
// of approval is for dispatch to say. The loop adds the order, the bounds and the record.

// errNewPrompt is why the calls that were open when the user spoke again do not run.
var errNewPrompt = errors.New("there is a new prompt")

// answerCalls works through the open calls in order. Neighbouring reads run together;
// a write waits for what is before it, and holds back what is after it. Once there is
// a reason to halt, the rest are answered as not run, and that reason is returned.
func (r *run) answerCalls(ctx context.Context, halt error) error {
	isAnswered := func(c *callState) bool { return c.answer != nil }
	open := slices.DeleteFunc(slices.Clone(r.calls), isAnswered)
	for _, c := range open {
		c.target = r.tools.resolve(c.toRun())
		c.identity = c.target.identity()
	}
	for len(open) > 0 {
		if halt == nil && ctx.Err() != nil {
			halt = canceled(ctx)
		}
		next := open[0]
		switch obstacle := r.obstacleTo(next, halt); {
		case obstacle.refusal != nil:
			r.refuse(ctx, next, obstacle)
			open = open[1:]
			continue
		case next.pending():
			r.holdLater(ctx, open)
			return ErrNeedsApproval
		default:
			halt = cmp.Or(halt, r.runBatch(ctx, r.nextBatch(open, halt)))
		}
		open = slices.DeleteFunc(open, isAnswered)
	}
	return halt
}

// An obstacle is why the loop will not run a call. The zero value is none.
type obstacle struct {
	refusal *Error
	bound   string // see Answered.Bound
}

func (r *run) obstacleTo(c *callState, halt error) obstacle {
	skip := func(code Code, why string) obstacle { return obstacle{refusal: notRun(code, why)} }
	isWrite := c.target.isWrite()
	mayRepeat := c.decision != nil || (c.target.tool != nil && c.target.tool.Poll)
	switch {
	case c.lease != nil:
		return obstacle{refusal: interruptedByCrash()}
	case r.turn.Stop != StopDone:
		return skip(CodeFailed, "the turn that made it was not finished.")
	case c.decision.declines():
		return obstacle{refusal: declined(c.decision.Reason)}
	case c.decision != nil && c.decision.Result != "":
		return obstacle{} // the host has answered, and nothing will run
	case halt == errNewPrompt:
		return skip(CodeCanceled, "the user sent a new message first.")
	case halt != nil || r.bound != "":
		return skip(CodeCanceled, "the run had ended.")
	case c.number > orDefault(r.MaxCalls, 50):
		return obstacle{notRun(CodeDenied, "the limit of calls has been reached."), boundCalls}
	case r.repeats[c.identity].count >= orDefault(r.MaxRepeats, 3) && !mayRepeat:
		return obstacle{notRun(CodeDenied, "it has been made several times with no progress."), boundRepeats}
	case isWrite && r.hadUnknownWrite:
		return skip(CodeCanceled, "the outcome of an earlier write is unknown.")
	case isWrite && r.hadDecline && c.decision == nil:
		return skip(CodeCanceled, "an earlier call of this turn was declined.")
	case r.turn == r.inherited && r.actsForNobody(c.target) && !c.pending():
		return skip(CodeDenied, "the conversation was resumed, and it is not known for whom.")
	}
	return obstacle{}
}

func interruptedByCrash() *Error { return unknownOutcome(CodeFailed, "The call was interrupted.", nil) }

// actsForNobody reports whether a call, if it ran in a later run, would take its
// identity from a context that nothing ties to this one.
func (r *run) actsForNobody(t target) bool {
	return t.tool != nil && t.tool.Injects && r.conversation.Subject == ""
}

// refuse answers a call that does not run. It is still dispatched, to be logged.
func (r *run) refuse(ctx context.Context, c *callState, o obstacle) {
	how := r.instructionsFor(c)
	how.refusal = o.refusal
	a := r.answerOf(c, r.makeCall(ctx, c, how))
	a.Bound = o.bound
	switch {
	case c.lease != nil:
		a.Writes = []SavedWrite{{Identity: a.Key, Key: c.lease.Key, Unknown: true}}
	case c.decision == nil:
		a.Key = "" // it was never tried, so it counts towards no repeat
	}
	r.record(Entry{Answered: a})
}

// nextBatch returns the first of the open calls, and the reads that can run beside it.
func (r *run) nextBatch(open []*callState, halt error) []*callState {
	if open[0].target.isWrite() {
		return open[:1]
	}
	seen := map[string]bool{open[0].identity: true}
	for i, c := range open[1:] {
		mustWait := c.target.isWrite() || c.pending() || r.obstacleTo(c, halt).refusal != nil
		if mustWait || seen[c.identity] { // an identical read waits, to be counted as a repeat
			return open[:i+1]
		}
		seen[c.identity] = true
	}
	return open
}

// runBatch runs the calls, and answers or holds each. It returns why the run must end, if it must.
func (r *run) runBatch(ctx context.Context, batch []*callState) (halt error) {
	attempts := make([]*attempt, len(batch))
	if len(batch) == 1 {
		attempts[0] = r.makeCall(ctx, batch[0], r.instructionsFor(batch[0]))
	} else {
		r.runTogether(ctx, batch, attempts)
	}
	for i, c := range batch {
		halt = cmp.Or(halt, r.conclude(ctx, c, attempts[i]))
	}
	return halt
}

// conclude records what has come of a call. It returns why the run must end, if it must.
func (r *run) conclude(ctx context.Context, c *callState, a *attempt) (halt error) {
	switch {
	case a.isHeld() && r.actsForNobody(c.target):
		r.refuse(ctx, c, obstacle{refusal: notRun(CodeDenied, "it needs approval, which cannot be given here.")})
		return ErrNoSubject
	case a.isHeld():
		r.hold(c, a.result.Err)
		return nil
	}
	r.record(Entry{Answered: r.answerOf(c, a)})
	if err := a.result.Err; err != nil && err.Fatal() {
		halt = err.Cause
	}
	if c.lease != nil {
		halt = errors.Join(halt, r.checkpoint(context.WithoutCancel(ctx)))
	}
	return halt
}

// isHeld reports whether the call waits for an approval that would let it run.
func (a *attempt) isHeld() bool {
	hasStarted := a.first.stage.Load() != preparing // a middleware could say anything
	return a.result.code() == CodeNeedsApproval && !a.approved && !hasStarted && a.canonical() != nil
}

// runTogether runs reads, MaxParallel at a time.
func (r *run) runTogether(ctx context.Context, reads []*callState, attempts []*attempt) {
	slots := make(chan struct{}, orDefault(r.MaxParallel, 8))
	var group sync.WaitGroup
	var panicked atomic.Pointer[PanicError]
	for i, c := range reads {
		slots <- struct{}{}
		group.Go(func() {
			defer func() {
				if value := recover(); value != nil {
					panicked.CompareAndSwap(nil, &PanicError{value, debug.Stack()})
				}
				if attempts[i] == nil { // after a panic, or runtime.Goexit
					attempts[i] = newDispatch(ctx, c.target, instructions{refusal: failed(nil)}).attempt(ctx)
				}
				<-slots
			}()
			attempts[i] = r.makeCall(ctx, c, r.instructionsFor(c))
		})
	}
	group.Wait()

	// A panic of OnEvent's goes on where the host can recover it, as for a lone call.
	if p := panicked.Load(); p != nil {
		r.tools.policy.logger().ErrorContext(ctx, "a hook of the loop panicked",
			"conversation", r.conversation.ID, "stack", string(p.Stack))
		panic(p.Value)
	}
}

// instructionsFor tells dispatch what has been decided on c.
func (r *run) instructionsFor(c *callState) instructions {
	how := instructions{conversationID: r.conversation.ID, beforeTaint: !r.turnTainted && !c.target.isWrite()}
	if c.decision == nil {
		return how
	}
	how.decidedBy, how.hostResult = c.decision.By, c.decision.Result
	if c.decision.Approve {
		// An approval is of what was shown, and of nothing else.
		sameArgs := bytes.Equal(c.hold.Args, unstarted(c.target).canonical())
		how.approved = sameArgs && c.hold.Contract == c.target.tool.contract()
		how.changed = !how.approved
	}
	return how
}

// makeCall dispatches one call, and tells OnEvent of it. It changes the conversation only
// for a write, which runs alone.
func (r *run) makeCall(ctx context.Context, c *callState, how instructions) *attempt {
	c.ledger = r.newCallLedger()
	events := r.eventsOf(c)
	if c.target.isWrite() || r.OnEvent != nil {
		how.beforeRun = func(key string) error {
			if c.target.isWrite() {
				r.record(Entry{Started: c.sent.ID, Lease: r.newLease(key, c.target.timeout())})
				if err := r.checkpoint(context.WithoutCancel(ctx)); err != nil {
					return err
				}
			}
			events.start()
			return nil
		}
	}

	s := scopeOf(ctx)
	s.ledgers, s.nextKey = r.ledgers.with(c.ledger), r.conversation.ID+"-"+c.sent.ID
	if r.OnEvent != nil {
		s.progress = events.progress
	}
	ctx = s.into(ctx)
	a := newDispatch(ctx, c.target, how).carryOut(ctx)
	if !a.isHeld() {
		events.end(a)
	}
	return a
}

// newCallLedger returns a ledger for one call. Afterwards it holds just what that
// call has done, with any calls and loops within it, which is saved with the answer.
func (r *run) newCallLedger() *Ledger {
	l := new(Ledger)
	if r.MaxTokens > 0 {
		l.budget = max(1, r.tokensLeft())
	}
	return l
}

// answerOf returns the record of a's result.
func (r *run) answerOf(c *callState, a *attempt) *Answered {
	result, forModel := &a.result, a.result.Answer()
	answer := &Answered{
		CallID: c.sent.ID, Content: validText(forModel.Content), Media: forModel.Media,
		Code: result.code(), OutcomeUnknown: result.outcomeUnknown(),
		Untrusted: result.Untrusted, IsText: result.Untrusted && result.IsText,
		Key: c.identity, Write: c.target.isWrite(),
	}
	if a.hostResult != "" && answer.Write && result.Err == nil { // the host has done it
		a.scope.ledgers.enter(SavedWrite{Identity: c.identity, Key: a.scope.nextKey})
	}
	answer.Writes, answer.Usage = c.ledger.savedWrites(), c.ledger.Usage()
	if c.hold != nil && c.hold.Edited && a.approved {
		answer.Note = "The user changed the arguments to " + a.redactedArgs() + " and approved that.\n"
	}
	if redacted := a.redactedResult(result); redacted != result.Content || a.hostResult != "" {
		answer.Redacted = validText(redacted)
	}
	if result.Err == nil && a.tool != nil && a.tool.builtIn && a.Name == finalAnswer {
		answer.Final, answer.Redacted = string(a.canonical()), a.redactedArgs()
	}
	return answer
}
