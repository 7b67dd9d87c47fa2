package runtime

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A view is what a conversation's entries add up to. The loop decides from it
// alone, and changes it only by adding an entry.
type view struct {
	prefix  prefix  // the one now in use
	history history // without the answers to the latest turn, while any is missing

	ids      map[string]bool      // of every call
	decided  map[string]callState // by pending ID: each call as it stood once it was decided
	cached   map[string]bool      // by provider: whether some turn has used its prompt cache
	previous prefix               // that of the latest turn

	tainted bool // an entry says so; the ledger may know more
	writeMemory

	round
}

// A prefix is the fingerprints of what comes before the messages in a prompt.
type prefix struct{ tools, system string }

// A round is what has happened since the latest prompt. Bounds apply to it.
type round struct {
	prompted bool // false before the first prompt, and after Rewind or Compact

	turn  *Turn // the latest that was not interrupted, or nil
	calls []*callState
	byID  map[string]*callState
	open  int  // how many of calls have no answer
	ended bool // the model has had its last word, unless it is reminded

	turnTainted bool // the model had read third-party text when it made the latest turn

	// Either of these keeps the later writes of the latest turn from running.
	hadUnknownWrite bool
	hadDecline      bool

	text            string // of the latest turn, and of those that it continues
	interruptedText string // of a turn after that one
	final           string // the typed answer
	turns           int
	emptyTurns      int // in a row
	callsMade       int
	usage           Usage
	bound           string // see Answered.Bound

	repeats   map[string]repeat // by identity, since the last different write
	lastWrite string
}

// A repeat counts identical calls. For reads, it counts those with the same result.
type repeat struct {
	count   int
	content string
}

// A callState is a call of the latest turn, and how far it has come.
type callState struct {
	sent     Call // as the model made it
	number   int  // within the round, from 1
	holds    int  // how often it has been put to a person
	hold     *Hold
	decision *Decision
	lease    *Lease // not nil once it has started
	answer   *Answered

	// The run sets these before it works on the call.
	target   target
	identity string
	ledger   *Ledger // see [run.newCallLedger]
}

func (c *callState) pending() bool { return c.hold != nil && c.decision == nil && c.answer == nil }

// shown returns a held call as a person is asked about it.
func (c *callState) shown() Call {
	return Call{cmp.Or(c.hold.PendingID, c.sent.ID), cmp.Or(c.hold.Name, c.sent.Name), bytes.Clone(c.hold.Args)}
}

// toRun returns the call that runs: the model's, unless a person has edited it.
func (c *callState) toRun() Call {
	if c.hold == nil || !c.hold.Edited {
		return c.sent
	}
	edited := c.shown()
	edited.ID = c.sent.ID
	return edited
}

// replay returns the view of c, for a run with the given tools and system prompt. If
// the view is not for a run, tools is nil.
func replay(c *Conversation, tools *Registry, system string) (*view, error) {
	if (c.ID == "" && len(c.Entries) > 0) || c.Revision < 0 {
		return nil, damaged(errors.New("it has no ID, or a negative revision"))
	}
	v := &view{
		writeMemory: writeMemory{ledger: new(Ledger), tools: tools},
		ids:         map[string]bool{}, decided: map[string]callState{}, cached: map[string]bool{},
	}
	if tools != nil {
		v.prefix = prefix{tools.Fingerprint(), hash(system)}
	}
	for i, e := range c.Entries {
		if err := v.add(e); err != nil {
			return nil, damaged(fmt.Errorf("entry %d: %w", i, err))
		}
	}
	// Later turns were made without the reasoning that a change dropped, so it stays
	// dropped even if the change is undone.
	stale := false
	for i, m := range slices.Backward(v.history.messages) {
		stale = stale || m.StaleReasoning
		v.history.messages[i].StaleReasoning = stale && m.Role == RoleModel
	}
	return v, nil
}

// add takes in the next entry, or says why it cannot come next.
func (v *view) add(e Entry) error {
	if n := e.kinds(); n != 1 {
		return fmt.Errorf("it is %d kinds of entry, not one", n)
	}
	if e.Tainted || (e.Answered != nil && e.Answered.Untrusted) {
		v.tainted = true
	}
	if id := e.callID(); id != "" {
		return v.addToCall(id, e)
	}
	switch {
	case v.open > 0:
		return errors.New("a call before it has no answer")
	case e.isPrompt():
		if v.prompted && v.turns == 0 { // the model never got to that one
			v.carryWritesOn()
		}
		v.endRound()
		v.prompted, v.repeats = true, map[string]repeat{}
		v.history.addPrompt(e)
		v.startRound()
	case e.Turn != nil:
		return v.addTurn(e.Turn)
	case e.Cut != nil:
		return v.addCut(*e.Cut)
	case e.Reminder != "" && v.ended:
		v.ended = false
		v.addMessage(Message{Role: RoleUser, Text: hostNote(e.Reminder)})
	default:
		return errors.New("it cannot come here")
	}
	return nil
}

func (v *view) addMessage(m Message) { v.history.messages = append(v.history.messages, m) }

// endRound leaves the latest prompt behind. The user has read the text of a turn
// that was interrupted, so from now on the model reads it too.
func (v *view) endRound() {
	if strings.TrimSpace(v.interruptedText) != "" {
		v.addMessage(Message{Role: RoleModel, Text: v.interruptedText, Stop: StopInterrupted})
	}
	v.round = round{}
}

func (v *view) addCut(cut Cut) error {
	if err := v.history.check(cut); err != nil {
		return err
	}
	switch {
	case cut.Rewind > 0 || cut.Summary != "":
		v.endRound()
		v.forgetRounds(cut.Rewind)
	case !v.prompted:
		return errors.New("there is no prompt to make room for")
	case cut.Restart:
		v.forgetWritesOfRound()
	}
	v.history.apply(cut)
	clear(v.cached) // a miss is now to be expected
	return nil
}

func (v *view) addTurn(t *Turn) error {
	if !v.prompted || v.ended {
		return errors.New("a turn cannot come here")
	}
	v.usage = v.usage.Add(t.Usage)
	if t.Stop == StopInterrupted && t.Calls == nil {
		v.interruptedText, v.history.tooLong = t.Text, false
		return nil
	}
	if !t.Stop.valid() {
		return fmt.Errorf("a turn cannot stop with %q", t.Stop)
	}
	if v.turn == nil || v.turn.Stop != StopContinue {
		v.text = ""
	}
	v.text += t.Text
	v.turns++
	v.turn, v.interruptedText, v.history.tooLong = t, "", false
	v.turnTainted, v.hadUnknownWrite, v.hadDecline = v.tainted, false, false
	v.previous = prefix{t.Tools, t.System}
	if t.Usage.CacheRead+t.Usage.CacheWrite > 0 {
		v.cached[t.Provider] = true
	}

	isLastWord := t.Stop == StopDone && len(t.Calls) == 0
	v.ended = isLastWord || t.Stop == StopCutOff || t.Stop == StopRefused
	if isLastWord && strings.TrimSpace(v.text) == "" {
		v.emptyTurns++
	} else {
		v.emptyTurns = 0
	}
	if err := v.openCalls(t.Calls); err != nil {
		return err
	}
	v.addMessage(t.message(v.previous != v.prefix))
	v.closeTurn()
	return nil
}

func (v *view) openCalls(calls []TurnCall) error {
	v.calls, v.byID, v.open = nil, make(map[string]*callState, len(calls)), len(calls)
	for _, saved := range calls {
		if v.ids[saved.ID] || !isPortable(saved.ID) {
			return fmt.Errorf("the call ID %.70q is repeated or malformed", saved.ID)
		}
		v.callsMade++
		c := &callState{sent: Call{saved.ID, saved.Name, saved.Args}, number: v.callsMade}
		v.ids[saved.ID], v.byID[saved.ID] = true, c
		v.calls = append(v.calls, c)
	}
	return nil
}

// addToCall takes in an entry about the call with the given ID.
func (v *view) addToCall(id string, e Entry) error {
	c := v.byID[id]
	switch {
	case c == nil || c.answer != nil:
		return fmt.Errorf("no call %.70q waits for an answer", id)
	case e.Answered != nil && strings.TrimSpace(e.Answered.Content) != "":
		v.addAnswer(c, e.Answered)
	case e.Hold != nil && c.lease == nil:
		if e.Hold.Seal != e.Hold.seal(c.sent) {
			return fmt.Errorf("the call %q is not the one that was held", id)
		}
		c.hold, c.decision = e.Hold, nil
		c.holds++
	case e.Decision != nil && c.pending() && e.Decision.CallID == c.shown().ID:
		c.decision = e.Decision
		v.decided[e.Decision.CallID] = *c
	case e.Started != "" && e.Lease != nil && c.lease == nil:
		c.lease = e.Lease
	default:
		return fmt.Errorf("it does not fit the state of the call %q", id)
	}
	return nil
}

func (v *view) addAnswer(c *callState, a *Answered) {
	c.answer = a
	v.open--
	v.usage = v.usage.Add(a.Usage)
	v.bound, v.final = cmp.Or(v.bound, a.Bound), cmp.Or(a.Final, v.final)
	v.hadUnknownWrite = v.hadUnknownWrite || a.OutcomeUnknown
	v.hadDecline = v.hadDecline || c.decision.declines()
	v.rememberWrites(c.toRun(), a)
	v.countRepeat(a, c.lease != nil)
	v.closeTurn()
}

// countRepeat keeps the count by which a model is found to make no progress.
func (v *view) countRepeat(a *Answered, ranAsWrite bool) {
	if a.Key == "" {
		return
	}
	if ranAsWrite && a.Key != v.lastWrite { // a write that was refused has changed nothing
		v.lastWrite, v.repeats = a.Key, map[string]repeat{}
	}
	r := v.repeats[a.Key]
	if !a.Write && r.content != a.Content {
		r.count = 0
	}
	v.repeats[a.Key] = repeat{r.count + 1, a.Content}
}

// closeTurn adds what follows the latest turn, once its every call is answered.
func (v *view) closeTurn() {
	if v.open > 0 {
		return
	}
	if len(v.calls) > 0 {
		m := Message{Role: RoleTool, Answers: make([]Answer, len(v.calls))}
		for i, c := range v.calls {
			saved := c.answer
			m.Answers[i] = Answer{
				ID: c.sent.ID, Name: portableName(c.sent.Name),
				Content: saved.Note + saved.Content, Media: saved.Media, IsError: saved.Code != "",
			}
			// A typed answer in the same turn was written as if this call would go as asked.
			if saved.Code != "" || saved.Note != "" {
				v.final = ""
			}
		}
		v.addMessage(m)
	}
	if v.turn.Stop == StopMalformed {
		const text = "Your last tool call could not be read, and did not run. Make it again, with valid JSON arguments."
		v.addMessage(Message{Role: RoleUser, Text: text})
	}
}

func (v *view) pending() (calls []Call) {
	for _, c := range v.calls {
		if c.pending() {
			calls = append(calls, c.shown())
		}
	}
	return calls
}
