package runtime

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
)

// How the loop works
//
// A conversation is a list of entries, which only grows. Replaying them gives a
// [view], and [run.steps] takes whichever step the view calls for next. Each step
// appends an entry, and the view takes that in just as it would on replay. So there
// is no separate code for resuming, or for recovering from a crash.
//
// These hold after every step:
//
//   - The entries replay without an error, to the view that the run has.
//   - A write has not started unless the entry that says so has been saved.
//   - The model is asked only when every call before has exactly one answer.

// A run is one call of Run or Resume.
type run struct {
	*Loop
	*view
	conversation *Conversation
	tools        *Registry   // with final_answer, if there is an Output
	ledgers      ledgerStack // those of the context, and then the view's
	id           string      // see [Lease]

	inherited *Turn // the turn whose calls were open when the run began
	asked     bool  // the model has been asked in this run
	saveErr   error // once a checkpoint has failed, no other is tried

	events sync.Mutex // held while OnEvent runs
}

// advance is Run, if there is a prompt, and otherwise Resume.
func (l *Loop) advance(ctx context.Context, c *Conversation, prompt *Entry, decisions []Decision) (Outcome, error) {
	release, err := occupy(c)
	if err != nil {
		return Outcome{}, err
	}
	defer release()
	r, err := l.begin(ctx, c, prompt != nil)
	if err != nil {
		return Outcome{}, err
	}
	defer r.end()

	err = r.work(ctx, prompt, decisions)
	// Even a canceled run is saved. A pause that is not saved must not be acted on.
	if r.saveErr == nil && r.checkpoint(context.WithoutCancel(ctx)) != nil {
		if errors.Is(err, ErrNeedsApproval) {
			err = nil
		}
		err = errors.Join(err, r.saveErr)
	}
	if err == ErrNeedsApproval {
		r.announcePause()
	}
	text := cmp.Or(r.final, r.interruptedText, r.text)
	return Outcome{Text: text, Pending: r.pending(), Usage: r.usage, Turns: r.turns}, err
}

// begin checks that l may work on c, and replays it.
func (l *Loop) begin(ctx context.Context, c *Conversation, hasPrompt bool) (*run, error) {
	if l.Model == nil {
		return nil, errors.New("the Loop has no Model")
	}
	mayClaim := hasPrompt && c.Subject == ""
	if c.Subject != l.subject(ctx) && !mayClaim {
		return nil, ErrWrongSubject
	}
	tools, err := withOutput(cmp.Or(l.Tools, new(Registry)), l.Output)
	if err != nil {
		return nil, err
	}
	if c.ID == "" && len(c.Entries) == 0 && hasPrompt {
		c.ID = rand.Text()
	}
	v, err := replay(c, tools, l.System)
	switch {
	case err != nil:
		return nil, err
	case v.writeUnderWay():
		return nil, errWriteUnderWay
	}

	// A loop within a tool shares taint with the one outside, in both directions.
	ledgers := scopeOf(ctx).ledgers.with(v.ledger)
	ledgers.spreadTaint(v.tainted)
	// A copy of c must not see, or overwrite, what this run appends.
	c.Entries = slices.Clip(c.Entries)
	return &run{Loop: l, view: v, conversation: c, tools: tools, ledgers: ledgers, inherited: v.turn}, nil
}

// work takes in what the host has brought, and then goes on as far as it can.
func (r *run) work(ctx context.Context, prompt *Entry, decisions []Decision) error {
	if ctx.Err() != nil { // or the pending calls would be answered as canceled
		return canceled(ctx)
	}
	if prompt != nil {
		r.addPrompt(ctx, *prompt)
	} else if err := r.decide(ctx, decisions); err != nil {
		return err
	}
	if !r.prompted {
		return errors.New("the conversation has no prompt to go on with, so there is nothing to resume")
	}
	return r.steps(ctx)
}

// steps takes the next step that the conversation calls for, until there is none.
func (r *run) steps(ctx context.Context) error {
	for {
		var err error
		switch {
		case r.open > 0:
			err = r.answerCalls(ctx, nil)
		case r.finished():
			return r.failure()
		case r.bound != "":
			return cmp.Or(boundErrors[r.bound], ErrMaxCalls)
		case r.turns >= orDefault(r.MaxTurns, 10):
			return ErrMaxTurns
		case r.MaxTokens > 0 && r.tokensLeft() <= 0, slices.ContainsFunc(r.ledgers, (*Ledger).overBudget):
			return ErrMaxTokens
		case ctx.Err() != nil:
			return canceled(ctx)
		case r.ended:
			r.record(Entry{Reminder: r.reminder()})
		default:
			err = r.ask(ctx)
		}
		if err != nil {
			return err
		}
	}
}

// The values of Answered.Bound.
const boundCalls, boundRepeats = "calls", "repeats"

var boundErrors = map[string]error{boundCalls: ErrMaxCalls, boundRepeats: ErrNoProgress}

func (r *run) tokensLeft() int { return r.MaxTokens - r.usage.total() }

// finished reports whether the work on the latest prompt is over, well or badly.
func (r *run) finished() bool {
	answeredInProse := r.emptyTurns == 0 && r.Output == nil
	return r.final != "" || (r.ended && (answeredInProse || r.failure() != nil))
}

// failure returns why the model's last turn is a failure, or nil.
func (r *run) failure() error {
	switch {
	case r.turn.Stop == StopCutOff:
		return ErrCutOff
	case r.turn.Stop == StopRefused:
		return ErrRefused
	case r.emptyTurns > 1:
		return ErrNoAnswer
	}
	return nil
}

// reminder returns what to tell a model that has stopped without an answer.
func (r *run) reminder() string {
	if r.Output != nil {
		return "Give your answer by calling " + finalAnswer + ". The user cannot see any other reply."
	}
	return "Your last turn was empty. Answer the user now, or call a tool."
}

// addPrompt closes what is left of the last prompt's work, and records the new one.
func (r *run) addPrompt(ctx context.Context, e Entry) {
	_ = r.answerCalls(ctx, errNewPrompt) // it runs nothing, and returns the error that it is given
	r.conversation.Subject = r.subject(ctx)

	attached := e.Media
	e.Media = nil
	for _, m := range attached {
		m.Data = slices.Clone(m.Data) // the caller may reuse its own
		kept, _, leftOut := limitMedia([]Media{m}, r.tools.policy.maxMediaBytes())
		e.Media = append(e.Media, kept...)
		Note(leftOut).attachTo(&e)
	}
	if names := r.forgottenTools(); names != nil {
		e.Notes = append(e.Notes, "The user has taken back some messages, in which you called "+
			strings.Join(names, ", ")+". Those calls have taken effect, so do not repeat them unless asked to.")
	}
	// To a ledger of the host's this is the user speaking. To that of a loop outside it is not.
	if outside := scopeOf(ctx); outside.tool == nil {
		for _, l := range outside.ledgers {
			l.NewPrompt()
		}
	}
	r.record(e)
}

// record appends an entry that the view has called for.
func (r *run) record(e Entry) {
	e.Tainted = !r.tainted && r.ledgers.tainted()
	if err := r.conversation.append(r.view, e); err != nil {
		panic("toolgen: the loop made an entry that cannot come next: " + err.Error())
	}
}

// checkpoint saves the conversation, if there is anything new in it.
func (r *run) checkpoint(ctx context.Context) error {
	c := r.conversation
	if r.Checkpoint == nil || r.saveErr != nil || !c.changed() {
		return r.saveErr
	}
	c.Revision++
	r.saveErr = errors.New("saving the conversation: Checkpoint did not return")
	defer func() {
		if r.saveErr != nil {
			c.Revision-- // or a stale copy could count its way up to the stored revision
		}
	}()
	r.saveErr = r.Checkpoint(ctx, c)
	if r.saveErr != nil {
		r.saveErr = fmt.Errorf("saving the conversation: %w", r.saveErr)
	}
	return r.saveErr
}

// canceled returns the error of a context that has ended, with its cause.
func canceled(ctx context.Context) error {
	if cause := context.Cause(ctx); !errors.Is(cause, ctx.Err()) {
		return fmt.Errorf("%w: %w", ctx.Err(), cause)
	}
	return context.Cause(ctx)
}

func orDefault(bound, byDefault int) int {
	if bound <= 0 {
		return byDefault
	}
	return bound
}
