package runtime

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A Conversation is all that has happened between a user, a model and the tools.
// The zero value is a new one.
//
// It is plain data, and encoding/json saves and loads it. It holds secret
// arguments and decides what runs next, so keep it where users cannot change it.
// Only its own methods and a [Loop] should change it. While one does, another gets
// [ErrBusy], and nothing else may read it but the Loop's own hooks.
type Conversation struct {
	ID string `json:"id"` // random, unless the host has set it before the first run

	// Revision goes up by one for each [Loop.Checkpoint], so the first saves 1.
	Revision int `json:"revision"`

	Subject string  `json:"subject,omitempty"` // whose it is; see [Loop.Subject]
	Entries []Entry `json:"entries"`           // only ever appended to
}

// append adds e to c and to v, its view, unless e cannot come next.
func (c *Conversation) append(v *view, e Entry) error {
	e.At, e.Revision = now(), c.Revision+1
	if err := v.add(e); err != nil {
		return err
	}
	c.Entries = append(c.Entries, e)
	return nil
}

// changed reports whether c has entries that no checkpoint has saved.
func (c *Conversation) changed() bool {
	return len(c.Entries) > 0 && c.Entries[len(c.Entries)-1].Revision > c.Revision
}

// Usage returns the total of all of c's turns, and of any loop that a tool has run.
func (c *Conversation) Usage() (total Usage) {
	for _, e := range c.Entries {
		switch {
		case e.Turn != nil:
			total = total.Add(e.Turn.Usage)
		case e.Answered != nil:
			total = total.Add(e.Answered.Usage)
		}
	}
	return total
}

// Pending returns the calls that wait for a [Decision], each with its arguments
// exactly as they will run. A call that is held a second time has a new ID, so that
// an earlier decision cannot count for it.
func (c *Conversation) Pending() []Call {
	v, err := replay(c, nil, "")
	if err != nil {
		return nil // a Loop reports it
	}
	return v.pending()
}

// Reasons returns why the call with the given ID was last held for approval, gravest
// first, or nil if it never was.
func (c *Conversation) Reasons(callID string) []Reason {
	for _, e := range slices.Backward(c.Entries) {
		if e.Hold != nil && e.Hold.CallID == callIDOf(callID) {
			return slices.Clone(e.Hold.Reasons)
		}
	}
	return nil
}

// Reason returns the gravest of [Conversation.Reasons], or "".
func (c *Conversation) Reason(callID string) Reason { return cmp.Or(c.Reasons(callID)...) }

// Rewind takes back the given number of latest prompts, with all that followed them.
// To edit a prompt or regenerate its answer, rewind one and call [Loop.Run].
//
// The model no longer reads them and the transcript no longer shows them, but what
// has happened stays known. Taint stays, a pending call is answered as not run, and
// in the next round a repeat of one of their writes needs approval.
func (c *Conversation) Rewind(prompts int) error {
	if prompts < 1 {
		return fmt.Errorf("cannot take back %d prompts", prompts)
	}
	return c.cut(Cut{Rewind: prompts})
}

// Compact has the model read summary in place of the history so far, from the next
// prompt on. The transcript still shows all of it, and taint stays. It fails with
// [ErrNeedsApproval] while a call is pending.
func (c *Conversation) Compact(summary string) error {
	if strings.TrimSpace(summary) == "" {
		return errors.New("the summary is blank")
	}
	return c.cut(Cut{Summary: validText(summary)})
}

// cut appends a cut, after an answer to each call that is still open.
func (c *Conversation) cut(cut Cut) error {
	release, err := occupy(c)
	if err != nil {
		return err
	}
	defer release()
	v, err := replay(c, nil, "")
	switch {
	case err != nil:
		return err
	case v.writeUnderWay():
		return errWriteUnderWay
	case cut.Summary != "" && v.pending() != nil:
		return fmt.Errorf("cannot compact the conversation: %w", ErrNeedsApproval)
	}
	if err := v.history.check(cut); err != nil {
		return fmt.Errorf("cannot shorten the conversation: %w", err)
	}

	c.Entries = slices.Clip(c.Entries) // a copy of c must not see what is appended
	for _, open := range v.calls {
		if open.answer == nil {
			err = errors.Join(err, c.append(v, Entry{Answered: abandonedAnswer(open)}))
		}
	}
	return errors.Join(err, c.append(v, Entry{Cut: &cut}))
}

// abandonedAnswer returns the answer to a call that no run will finish.
func abandonedAnswer(c *callState) *Answered {
	a := &Answered{CallID: c.sent.ID}
	why := notRun(CodeCanceled, "the user moved on first.")
	if c.lease != nil {
		why = interruptedByCrash()
		a.Write, a.OutcomeUnknown = true, true
		a.Writes = []SavedWrite{{Key: c.lease.Key, Unknown: true}} // the next run works out its identity
	}
	a.Code, a.Content = why.Code, why.content(new(policy).maxResultBytes())
	return a
}
