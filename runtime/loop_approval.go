package runtime

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/internal/scrub"
)

// A Decision approves, declines or answers one pending call.
type Decision struct {
	CallID  string `json:"call_id"` // the ID of the pending call
	Approve bool   `json:"approve"`
	By      string `json:"by,omitempty"`     // who decided, for the record
	Reason  string `json:"reason,omitempty"` // the model reads it, if the call is declined

	// Args, with Approve, are the arguments to run with in place of the model's.
	// They are validated and authorized, and the model is told of the change.
	Args json.RawMessage `json:"args,omitempty"`

	// Result, without Approve, is the host's own answer to the call, such as the
	// user's reply to a question. The tool does not run.
	Result string `json:"result,omitempty"`
}

// declines reports whether there is a decision, and it is a no.
func (d *Decision) declines() bool { return d != nil && !d.Approve && d.Result == "" }

// hold records that c waits for approval, for the reasons that dispatch has given.
// It reads the arguments afresh, as a middleware may have changed those in why.
func (r *run) hold(c *callState, why *Error) {
	h := &Hold{
		CallID: c.sent.ID, Args: unstarted(c.target).canonical(), Contract: c.target.tool.contract(),
		Reason: why.Reason, Reasons: why.Reasons, Edited: c.hold != nil && c.hold.Edited,
	}
	if c.target.Name != c.sent.Name {
		h.Name = c.target.Name
	}
	// A second click on the first question must not count as an answer to this one.
	if c.holds > 0 {
		h.PendingID = c.sent.ID + pendingIDMark + strconv.Itoa(c.holds+1)
	}
	h.Seal = h.seal(c.sent)
	r.record(Entry{Hold: h})
}

// holdLater finds which of the open calls behind a pending one will need approval
// too, so that one pause asks about them all.
func (r *run) holdLater(ctx context.Context, open []*callState) {
	// Each is checked as if the writes before it had run.
	rehearsal := &Ledger{tainted: r.ledger.Tainted(), writes: r.ledger.savedWrites()}
	ctx = WithLedger(ctx, rehearsal)
	for _, c := range open {
		if r.obstacleTo(c, nil).refusal != nil {
			continue
		}
		if c.hold == nil && !r.actsForNobody(c.target) {
			how := r.instructionsFor(c)
			how.checkOnly = true
			if a := newDispatch(ctx, c.target, how).carryOut(ctx); a.isHeld() {
				r.hold(c, a.result.Err)
			}
		}
		if c.target.isWrite() {
			rehearsal.writes = append(rehearsal.writes, SavedWrite{Identity: c.identity})
		}
	}
}

// decide records the decisions, or none of them if any is wrong.
func (r *run) decide(ctx context.Context, decisions []Decision) error {
	var entries []Entry
	for i, d := range decisions {
		if slices.ContainsFunc(decisions[:i], func(other Decision) bool { return other.CallID == d.CallID }) {
			return fmt.Errorf("there are two decisions on the call %q", d.CallID)
		}
		more, err := r.entriesFor(ctx, d)
		if err != nil {
			return fmt.Errorf("the decision on %q: %w", d.CallID, err)
		}
		entries = append(entries, more...)
	}
	for _, e := range entries {
		r.record(e)
	}
	return nil
}

// entriesFor checks a decision, and returns the entries that record it. There are
// none for one that has been recorded already.
func (r *run) entriesFor(ctx context.Context, d Decision) ([]Entry, error) {
	d.By, d.Reason, d.Result = validText(d.By), validText(d.Reason), validText(d.Result)
	if string(d.Args) == "null" { // as a browser may send for none
		d.Args = nil
	}
	c := r.byID[callIDOf(d.CallID)]
	switch {
	case d.Approve && d.Result != "":
		return nil, errors.New("it cannot both approve the call and give its Result")
	case !d.Approve && len(d.Args) > 0:
		return nil, errors.New("it has Args, but does not approve the call")
	case c == nil || !c.pending() || c.shown().ID != d.CallID:
		return nil, r.checkRepeated(d)
	case d.Approve && r.actsForNobody(r.tools.resolve(c.shown())):
		return nil, ErrNoSubject
	}

	var entries []Entry
	if len(d.Args) > 0 {
		edit, err := r.editedHold(ctx, c, d.Args)
		if err != nil {
			return nil, err
		}
		if !bytes.Equal(edit.Args, c.hold.Args) {
			entries = append(entries, Entry{Hold: edit})
		}
	}
	d.Args = nil // the hold has them, as they will run
	return append(entries, Entry{Decision: &d}), nil
}

// editedHold returns c's hold with a person's own arguments, if the call could run with them.
func (r *run) editedHold(ctx context.Context, c *callState, args []byte) (*Hold, error) {
	edited := r.tools.resolve(Call{c.sent.ID, c.shown().Name, args})
	ctx = WithLedger(ctx, r.ledger)
	a := newDispatch(ctx, edited, instructions{approved: true, checkOnly: true}).carryOut(ctx)
	if err := a.result.Err; err != nil {
		return nil, err
	}
	if slices.Contains(a.secrets, scrub.Mask) { // they were copied from an event or a transcript
		return nil, fmt.Errorf("its Args have %s for a secret; start from those of the pending call", scrub.Mask)
	}
	h := *c.hold
	h.Args, h.Edited = a.canonical(), true
	h.Seal = h.seal(c.sent)
	return &h, nil
}

// checkRepeated returns nil if d is a decision that has been made, as after a double click.
func (r *run) checkRepeated(d Decision) error {
	c, decided := r.decided[d.CallID]
	if !decided || c.decision.Approve != d.Approve || c.decision.Result != d.Result {
		return ErrStaleDecision
	}
	sameArgs := !c.hold.Edited
	if len(d.Args) > 0 {
		again := r.tools.resolve(Call{Name: c.shown().Name, Args: d.Args})
		sameArgs = bytes.Equal(unstarted(again).canonical(), c.hold.Args)
	}
	if !sameArgs {
		return ErrStaleDecision
	}
	return nil
}

// pendingIDMark is in no call's own ID.
const pendingIDMark = "."

// callIDOf returns the ID of the call that a pending ID stands for.
func callIDOf(pendingID string) string {
	id, _, _ := strings.Cut(pendingID, pendingIDMark)
	return id
}
