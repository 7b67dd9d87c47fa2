package runtime

import (
	"cmp"
	"context"
	"errors"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/go-json-experiment/json/jsontext"
)

// A job is a call of the latest turn that has no answer yet.
type job struct {
	*turnCall
	call *call  // with its tool and options; it is copied to be made
	key  string // the same for identical calls
}

func (j *job) write() bool { return j.call.tool != nil && j.call.tool.Effect != Read }

// answerCalls works through the open calls in order. Neighbouring reads run
// together; a write waits for what is before it, and holds back what is after it.
func (r *run) answerCalls(ctx context.Context) error {
	var jobs []*job
	for _, c := range r.calls {
		if c.answer == nil {
			jobs = append(jobs, r.newJob(c))
		}
	}
	var halt error
	for len(jobs) > 0 {
		if halt == nil && ctx.Err() != nil {
			halt = canceled(ctx)
		}
		if r.answerUnrun(ctx, jobs[0], halt) {
			jobs = jobs[1:]
			continue
		}
		if jobs[0].pending() {
			r.holdLater(ctx, jobs[1:])
			return ErrNeedsApproval
		}
		batch := r.nextBatch(jobs)
		halt = r.runBatch(ctx, batch)
		jobs = slices.DeleteFunc(jobs, func(j *job) bool { return j.answer != nil })
	}
	return halt
}

func (r *run) newJob(c *turnCall) *job {
	j := &job{turnCall: c, call: r.tools.newCall(c.Call)}
	args := jsontext.Value(j.call.canonical()).Clone()
	if args.Format(jsontext.ReorderRawObjects(true)) != nil {
		args = c.Args
	}
	j.key = hash(c.Name, string(args))
	return j
}

// obstacle returns why j may not run, or nil, and the bound that it meets if any.
func (r *run) obstacle(j *job, halt error) (_ *Error, bound string) {
	skip := func(code Code, why string) *Error { return &Error{Code: code, Message: "The call did not run: " + why} }
	switch {
	case j.started:
		return unknownOutcome(CodeFailed, "The call was interrupted.", nil), ""
	case r.turn.Stop != StopDone:
		return skip(CodeFailed, "the turn that made it was not finished."), ""
	case j.decision != nil && !j.decision.Approve:
		return skip(CodeDenied, strings.TrimSpace("it was declined. "+j.decision.Reason)), ""
	case halt != nil || r.bound != "":
		return skip(CodeCanceled, "the run had ended."), ""
	case j.number > orDefault(r.MaxCalls, 50):
		return skip(CodeDenied, "the limit of calls has been reached."), boundCalls
	case r.repeats[j.key].count >= orDefault(r.MaxRepeats, 3) && (j.call.tool == nil || !j.call.tool.Poll):
		return skip(CodeDenied, "it has been made several times with no progress."), boundRepeats
	case j.write() && r.unsettled:
		return skip(CodeCanceled, "the outcome of an earlier write is unknown."), ""
	case !j.pending() && r.actsForNobody(j.turnCall):
		return skip(CodeDenied, "the conversation was resumed, and it is not known for whom."), ""
	}
	return nil, ""
}

// actsForNobody reports whether c, made in an earlier run, would take its
// identity from a context that nothing ties to that run.
func (r *run) actsForNobody(c *turnCall) bool {
	e := r.tools.find(c.Name)
	return e != nil && e.Injects && r.turn == r.inherited && r.conversation.Subject == ""
}

// answerUnrun answers j if it may not run, and reports whether it did.
func (r *run) answerUnrun(ctx context.Context, j *job, halt error) bool {
	reason, bound := r.obstacle(j, halt)
	if reason == nil {
		return false
	}
	if !j.started && j.decision == nil {
		j.key = "" // it was never tried, so it counts towards no repeat
	}
	terms := r.termsOf(j)
	terms.refusal = reason
	result := r.call(ctx, j, terms)
	r.answer(j, &result, bound)
	return true
}

// nextBatch returns the first of jobs, and the reads that can run beside it.
func (r *run) nextBatch(jobs []*job) []*job {
	keys := map[string]bool{jobs[0].key: true}
	for i, j := range jobs[1:] {
		// An identical read waits, to be counted as a repeat.
		if reason, _ := r.obstacle(j, nil); jobs[0].write() || j.write() || j.pending() || reason != nil || keys[j.key] {
			return jobs[:i+1]
		}
		keys[j.key] = true
	}
	return jobs
}

// runBatch runs the jobs, and answers or holds each. It returns why the run must end, if it must.
func (r *run) runBatch(ctx context.Context, batch []*job) (halt error) {
	results := make([]Result, len(batch))
	if len(batch) == 1 {
		results[0] = r.runJob(ctx, batch[0])
	} else {
		r.runTogether(ctx, batch, results)
	}

	for i, j := range batch {
		result := &results[i]
		if result.Err != nil && result.Err.Code == CodeNeedsApproval && !j.started && !r.termsOf(j).approved {
			r.hold(j, result.Err.Reason)
			continue
		}
		r.answer(j, result, "")
		if result.Err != nil && halt == nil {
			if _, fatal := errors.AsType[*fatalError](result.Err.Cause); fatal {
				halt = result.Err.Cause
			}
		}
		if j.started {
			halt = errors.Join(halt, r.checkpoint(context.WithoutCancel(ctx)))
		}
	}
	return halt
}

// runTogether runs reads, MaxParallel at a time.
func (r *run) runTogether(ctx context.Context, reads []*job, results []Result) {
	slots := make(chan struct{}, orDefault(r.MaxParallel, 8))
	var group sync.WaitGroup
	var panicked atomic.Pointer[PanicError]
	for i, j := range reads {
		slots <- struct{}{}
		results[i] = j.call.failure(&Error{Code: CodeFailed, Message: toolFailed}) // stands after runtime.Goexit
		group.Go(func() {
			defer func() {
				if value := recover(); value != nil {
					panicked.CompareAndSwap(nil, &PanicError{value, debug.Stack()})
				}
				<-slots
			}()
			results[i] = r.runJob(ctx, j)
		})
	}
	group.Wait()

	// A panic of OnEvent's goes on where the host can recover it, as for a lone call.
	if p := panicked.Load(); p != nil {
		r.tools.policy.logger().ErrorContext(ctx, "a hook of the loop panicked", "conversation", r.conversation.ID, "stack", string(p.Stack))
		panic(p.Value)
	}
}

// runJob changes the conversation only for a write, which runs alone.
func (r *run) runJob(ctx context.Context, j *job) Result {
	terms := r.termsOf(j)
	if j.write() {
		terms.beforeRun = func() error {
			r.record(Entry{Started: j.ID})
			return r.checkpoint(ctx)
		}
	}
	return r.call(context.WithValue(ctx, idempotencyKey{}, r.conversation.ID+"-"+j.ID), j, terms)
}

func (r *run) call(ctx context.Context, j *job, t terms) Result {
	r.announceStart(j)
	c := *j.call
	c.terms = t
	c.make(ctx)
	r.announceEnd(&c)
	return c.result
}

func (r *run) termsOf(j *job) terms {
	t := terms{tainted: r.tainted, doubtful: r.doubtful[j.key], origin: &origin{conversation: r.conversation.ID}}
	if j.decision != nil {
		t.approved = j.decision.Approve && j.hold.Contract == j.call.tool.contract()
		t.void = j.decision.Approve && !t.approved
		t.origin.decidedBy = j.decision.By
	}
	return t
}

// holdLater finds which of the calls behind a pending one will need approval too,
// so that one pause asks about them all.
func (r *run) holdLater(ctx context.Context, jobs []*job) {
	for _, j := range jobs {
		if reason, _ := r.obstacle(j, nil); reason != nil || j.hold != nil {
			continue
		}
		rehearsal := *j.call
		rehearsal.terms = r.termsOf(j)
		rehearsal.beforeRun = func() error { return errors.ErrUnsupported }
		rehearsal.settle(ctx)
		if err := rehearsal.result.Err; err.Code == CodeNeedsApproval {
			r.hold(j, err.Reason)
		}
	}
}

func (r *run) hold(j *job, why Reason) {
	r.record(Entry{Hold: &Hold{CallID: j.ID, Args: j.call.canonical(), Reason: why, Contract: j.call.tool.contract()}})
}

func (r *run) answer(j *job, result *Result, bound string) {
	a := &Answered{
		CallID: j.ID, Content: validText(result.Answer().Content), Media: result.Media, Untrusted: result.Untrusted,
		Key: j.key, Write: j.write(), Bound: bound,
	}
	if result.Err != nil {
		a.Code, a.OutcomeUnknown = cmp.Or(result.Err.Code, CodeFailed), result.Err.OutcomeUnknown
	}
	r.record(Entry{Answered: a})
}

// contract returns a hash of what an approval of d is an approval of.
func (d *definition) contract() string {
	if d == nil || d.parse() != nil {
		return ""
	}
	return hash(d.Name, string(d.Effect), string(d.input.Contract()))
}

type idempotencyKey struct{}

// IdempotencyKey returns, to a tool that a [Loop] runs, a key that belongs to this
// one call in every process and on every resume. Outside a Loop it returns "".
func IdempotencyKey(ctx context.Context) string {
	key, _ := ctx.Value(idempotencyKey{}).(string)
	return key
}
