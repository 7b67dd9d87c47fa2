package runtime

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// A view is what a conversation's entries add up to. The loop decides from it
// alone, and changes it only by adding an entry.
type view struct {
	prefix   prefix    // the one now in use
	messages []Message // all but the answers to the latest turn, while any is missing

	ids       map[string]bool // of every call
	decisions map[string]bool // by call ID: whether it was approved
	doubtful  map[string]bool // by key: the writes whose outcome is unknown
	tainted   bool
	cached    map[string]bool // by provider: whether some turn has used its prompt cache
	previous  prefix          // that of the latest turn

	round
}

// A prefix is the fingerprints of what comes before the messages in a prompt.
type prefix struct{ tools, system string }

// A round is what has happened since the latest prompt. Bounds apply to it.
type round struct {
	turn  *Turn // the latest, or nil
	calls []*turnCall
	byID  map[string]*turnCall
	open  int // how many of calls have no answer

	text      string
	turns     int
	callsMade int
	usage     Usage
	bound     string // see Answered.Bound

	repeats   map[string]repeat // by key, since the last different write
	lastWrite string
	unsettled bool // a write of this turn has an unknown outcome
}

type repeat struct {
	count   int
	content string
}

// A turnCall is a call of the latest turn, and how far it has come.
type turnCall struct {
	Call
	number   int // within the round, from 1
	hold     *Hold
	decision *Decision
	started  bool
	answer   *Answered
}

func (c *turnCall) pending() bool { return c.hold != nil && c.decision == nil && c.answer == nil }

// replay returns the view of c.
func replay(c *Conversation, current prefix) (*view, error) {
	v := &view{prefix: current, ids: map[string]bool{}, decisions: map[string]bool{}, doubtful: map[string]bool{}, cached: map[string]bool{}}
	if c.ID == "" && len(c.Entries) > 0 || c.Revision < 0 {
		return nil, damaged(errors.New("it has no ID, or a negative revision"))
	}
	for i, e := range c.Entries {
		if err := v.add(e); err != nil {
			return nil, damaged(fmt.Errorf("entry %d: %w", i, err))
		}
	}
	// Later turns were made without the reasoning that a change dropped, so it stays
	// dropped even if the change is undone.
	stale := false
	for i, m := range slices.Backward(v.messages) {
		stale = stale || m.StaleReasoning
		v.messages[i].StaleReasoning = stale && m.Role == RoleModel
	}
	return v, nil
}

// add takes in the next entry, or says why it cannot come next.
func (v *view) add(e Entry) error {
	kinds := 0
	for _, set := range []bool{e.Prompt != "", e.Turn != nil, e.Hold != nil, e.Decision != nil, e.Started != "", e.Answered != nil} {
		if set {
			kinds++
		}
	}
	switch {
	case kinds != 1:
		return fmt.Errorf("it is %d kinds of entry, not one", kinds)
	case (e.Prompt != "" || e.Turn != nil) && v.open > 0:
		return errors.New("a call before it has no answer")
	case e.Prompt != "":
		v.round = round{repeats: map[string]repeat{}}
		v.messages = append(v.messages, Message{Role: RoleUser, Text: e.Prompt})
		return nil
	case e.Turn != nil:
		return v.addTurn(e.Turn)
	}
	return v.addStep(e)
}

var portableID = regexp.MustCompile(`^[a-zA-Z0-9_-]{1,64}$`)

func (v *view) addTurn(t *Turn) error {
	if v.messages == nil || !t.Stop.valid() || v.ended() {
		return fmt.Errorf("a turn that stops with %q cannot come here", t.Stop)
	}
	if v.turn == nil || v.turn.Stop != StopContinue {
		v.text = ""
	}
	v.previous = prefix{t.Tools, t.System}
	m := Message{Role: RoleModel, Provider: t.Provider, ResponseID: t.ResponseID, Stop: t.Stop, Native: t.Native, StaleReasoning: v.previous != v.prefix}
	if strings.TrimSpace(t.Text) != "" {
		m.Text = t.Text
	}
	v.turn, v.calls, v.byID, v.open, v.unsettled = t, nil, make(map[string]*turnCall, len(t.Calls)), len(t.Calls), false
	v.text += t.Text
	v.turns++
	v.usage = v.usage.Add(t.Usage)
	v.cached[t.Provider] = v.cached[t.Provider] || t.Usage.CacheRead+t.Usage.CacheWrite > 0

	for _, saved := range t.Calls {
		if v.ids[saved.ID] || !portableID.MatchString(saved.ID) {
			return fmt.Errorf("the call ID %.70q is repeated or malformed", saved.ID)
		}
		v.callsMade++
		c := &turnCall{Call: Call{saved.ID, saved.Name, saved.Args}, number: v.callsMade}
		v.ids[c.ID], v.byID[c.ID], v.calls = true, c, append(v.calls, c)

		args := replayable(c.Args)
		m.Calls = append(m.Calls, Call{c.ID, c.Name, args})
		m.Patched = m.Patched || saved.Renamed || !bytes.Equal(args, c.Args)
	}
	v.messages = append(v.messages, m)
	v.closeTurn()
	return nil
}

// replayable returns args if a provider would take them back, and else "{}".
func replayable(args []byte) []byte {
	if value := jsontext.Value(args); value.Kind() == '{' && value.IsValid() {
		return args
	}
	return []byte("{}")
}

// addStep takes in an entry about one call.
func (v *view) addStep(e Entry) error {
	id := e.Started
	switch {
	case e.Hold != nil:
		id = e.Hold.CallID
	case e.Decision != nil:
		id = e.Decision.CallID
	case e.Answered != nil:
		id = e.Answered.CallID
	}
	c := v.byID[id]
	switch {
	case c == nil || c.answer != nil:
		return fmt.Errorf("no call %.70q waits for an answer", id)
	case e.Answered != nil && strings.TrimSpace(e.Answered.Content) != "":
		c.answer = e.Answered
		v.open--
		v.noteAnswer(e.Answered, c.started)
		v.closeTurn()
	case e.Hold != nil && !c.started:
		c.hold, c.decision = e.Hold, nil
	case e.Decision != nil && c.pending():
		c.decision, v.decisions[id] = e.Decision, e.Decision.Approve
	case e.Started != "" && !c.started:
		c.started = true
	default:
		return fmt.Errorf("it does not fit the state of the call %q", id)
	}
	return nil
}

func (v *view) noteAnswer(a *Answered, started bool) {
	v.tainted = v.tainted || a.Untrusted
	v.unsettled = v.unsettled || a.OutcomeUnknown
	if v.bound == "" {
		v.bound = a.Bound
	}
	if a.Key == "" {
		return
	}
	if a.Write && (a.OutcomeUnknown || a.Code == "") {
		v.doubtful[a.Key] = a.OutcomeUnknown
	}
	if started && a.Key != v.lastWrite { // a write that was refused has changed nothing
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
			m.Answers[i] = Answer{c.ID, c.Name, c.answer.Content, c.answer.Media, c.answer.Code != ""}
		}
		v.messages = append(v.messages, m)
	}
	if v.turn.Stop == StopMalformed {
		v.messages = append(v.messages, Message{Role: RoleUser, Text: "Your last tool call could not be read, and did not run. Make it again, with valid JSON arguments."})
	}
}

// ended reports whether the model has had its last word on the latest prompt.
func (v *view) ended() bool {
	return v.turn != nil && (v.turn.Stop == StopCutOff || v.turn.Stop == StopRefused || v.turn.Stop == StopDone && len(v.calls) == 0)
}

func (v *view) pending() (calls []Call) {
	for _, c := range v.calls {
		if c.pending() {
			calls = append(calls, Call{c.ID, c.Name, bytes.Clone(c.hold.Args)})
		}
	}
	return calls
}
