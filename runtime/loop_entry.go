package runtime

import (
	"bytes"
	"encoding/json"
	"strings"
	"time"
	"unicode/utf8"
)

// An Entry is one thing that has happened in a [Conversation]. Entries are the
// loop's own record, with its secrets; to show them, use [Conversation.Transcript].
type Entry struct {
	// Exactly one of these is set, except that a prompt with attachments may have no text.
	Prompt   string    `json:"prompt,omitempty"`   // the user spoke
	Turn     *Turn     `json:"turn,omitempty"`     // the model replied
	Hold     *Hold     `json:"hold,omitempty"`     // a call was found to need approval
	Decision *Decision `json:"decision,omitempty"` // someone decided on a held call
	Started  string    `json:"started,omitempty"`  // the write with this ID was about to run
	Answered *Answered `json:"answered,omitempty"` // a call got its result
	Reminder string    `json:"reminder,omitempty"` // the model was told that it had not answered
	Cut      *Cut      `json:"cut,omitempty"`      // the history that the model reads was shortened

	Media []Media  `json:"media,omitempty"` // with Prompt
	Notes []string `json:"notes,omitempty"` // with Prompt
	Lease *Lease   `json:"lease,omitempty"` // with Started

	// Tainted is set where the conversation became tainted.
	Tainted bool `json:"tainted,omitempty"`

	// These are zero in an entry that comes from format version 1.
	At       time.Time `json:"at,omitzero"`
	Revision int       `json:"revision,omitempty"` // the first of the conversation to hold it
}

func (e *Entry) isPrompt() bool { return e.Prompt != "" || len(e.Media) > 0 || len(e.Notes) > 0 }

// kinds returns how many kinds of entry e is.
func (e *Entry) kinds() (n int) {
	for _, set := range []bool{
		e.isPrompt(), e.Turn != nil, e.Hold != nil, e.Decision != nil,
		e.Started != "", e.Answered != nil, e.Reminder != "", e.Cut != nil,
	} {
		if set {
			n++
		}
	}
	return n
}

// callID returns the ID of the call that e is about, or "".
func (e *Entry) callID() string {
	switch {
	case e.Hold != nil:
		return e.Hold.CallID
	case e.Decision != nil:
		return callIDOf(e.Decision.CallID)
	case e.Answered != nil:
		return e.Answered.CallID
	}
	return e.Started
}

// now returns the time as it will be once it is saved and loaded.
func now() time.Time { return time.Now().UTC().Truncate(time.Millisecond) }

// A Turn is a saved [Reply].
type Turn struct {
	Text       string     `json:"text,omitempty"`
	Calls      []TurnCall `json:"calls,omitempty"`
	Stop       Stop       `json:"stop"`
	Usage      Usage      `json:"usage,omitzero"`
	Provider   string     `json:"provider,omitempty"`
	Model      string     `json:"model,omitempty"`
	ResponseID string     `json:"response_id,omitempty"`
	Native     Verbatim   `json:"native,omitempty"`

	// The fingerprints of the tools and of the system prompt that it was made with.
	Tools  string `json:"tools"`
	System string `json:"system"`
}

// A TurnCall is a saved [Call].
type TurnCall struct {
	ID      string   `json:"id"`                // unique in the conversation
	Renamed bool     `json:"renamed,omitempty"` // ID is not what the model sent
	Name    string   `json:"name"`
	Args    Verbatim `json:"args,omitempty"` // as the model sent them
}

// message returns t for a request, with anything replaced that a provider would refuse.
func (t *Turn) message(staleReasoning bool) Message {
	m := Message{
		Role: RoleModel, Provider: t.Provider, ResponseID: t.ResponseID, Stop: t.Stop,
		Native: t.Native, StaleReasoning: staleReasoning,
	}
	if strings.TrimSpace(t.Text) != "" {
		m.Text = t.Text
	}
	for _, saved := range t.Calls {
		c := Call{saved.ID, portableName(saved.Name), saved.Args}
		if !isObject(c.Args) {
			c.Args = []byte("{}")
		}
		m.Calls = append(m.Calls, c)
		if saved.Renamed || c.Name != saved.Name || !bytes.Equal(c.Args, saved.Args) {
			m.Patched = true
		}
	}
	return m
}

const maxPortable = 64

func isUnportable(r rune) bool {
	isLetter := ('a' <= r && r <= 'z') || ('A' <= r && r <= 'Z')
	isDigit := '0' <= r && r <= '9'
	return !isLetter && !isDigit && r != '_' && r != '-'
}

// isPortable reports whether every provider takes text as the ID of a call.
func isPortable(text string) bool {
	return text != "" && len(text) <= maxPortable && !strings.ContainsFunc(text, isUnportable)
}

// portableName returns a tool name that a model has sent, or made up, as every provider takes it.
func portableName(name string) string {
	name = strings.Map(func(r rune) rune {
		if isUnportable(r) {
			return '_'
		}
		return r
	}, withoutNamespace(name))
	if name == "" || name[0] <= '9' { // a digit or a hyphen
		name = "tool_" + name
	}
	return name[:min(len(name), maxPortable)]
}

// A Hold records that a call waits for approval.
type Hold struct {
	CallID    string   `json:"call_id"`
	PendingID string   `json:"pending_id,omitempty"` // for a Decision, if the call has been held before
	Name      string   `json:"name,omitempty"`       // the tool's, if the model used another
	Args      Verbatim `json:"args"`                 // exactly as they will run
	Edited    bool     `json:"edited,omitempty"`     // Args are a person's, and not the model's
	Reasons   []Reason `json:"reasons,omitempty"`
	Reason    Reason   `json:"reason"` // the gravest

	// Contract is a hash of the tool's name, effect and schema, without its prose. An
	// approval does not count if that has changed.
	Contract string `json:"contract"`

	// Seal is a hash of the call and of Args, by which damage to either is found.
	Seal string `json:"seal,omitempty"`
}

func (h *Hold) seal(sent Call) string {
	return hash(sent.Name, string(sent.Args), h.Name, string(h.Args))
}

// An Answered is a saved [Answer], and what the loop must remember of its call.
type Answered struct {
	CallID         string  `json:"call_id"`
	Note           string  `json:"note,omitempty"` // the model reads it before Content
	Content        string  `json:"content"`
	Media          []Media `json:"media,omitempty"`
	Code           Code    `json:"code,omitempty"`      // empty on success
	Untrusted      bool    `json:"untrusted,omitempty"` // Content is wrapped
	IsText         bool    `json:"is_text,omitempty"`   // and is escaped as text, not as JSON
	OutcomeUnknown bool    `json:"outcome_unknown,omitempty"`

	// Redacted is what a transcript shows, if that is not Content. Some secrets can be
	// found only while the call is made.
	Redacted string `json:"redacted,omitempty"`

	// Key is the call's identity, as in a [SavedWrite]. It is empty if the call was not tried.
	Key   string `json:"key,omitempty"`
	Write bool   `json:"write,omitempty"`

	// Bound names the bound that kept the call from running: "calls" or "repeats".
	Bound string `json:"bound,omitempty"`

	Writes []SavedWrite `json:"writes,omitempty"` // its own, and those of calls within it
	Usage  Usage        `json:"usage,omitzero"`   // of loops within it
	Final  string       `json:"final,omitempty"`  // the JSON of a typed answer
}

// A Cut shortens the history that the model reads. The entries before it stay.
type Cut struct {
	Rewind  int    `json:"rewind,omitempty"`  // so many of the latest prompts are taken back
	Summary string `json:"summary,omitempty"` // it stands for all that came before

	// The loop makes the rest when the context is full. The numbers count the
	// messages that have not been taken back.
	Results int  `json:"results,omitempty"`  // the media and long results before this message are left out
	From    int  `json:"from,omitempty"`     // the messages before this one are left out
	Restart bool `json:"restart,omitempty"`  // so is all but the latest prompt
	TooLong bool `json:"too_long,omitempty"` // that prompt alone is too long, and is left out after the next
}

// Verbatim is bytes that are saved exactly: as a JSON string, so that they stay
// readable, or as {"base64":…} if they are not UTF-8.
type Verbatim []byte

type binary struct {
	Base64 []byte `json:"base64"`
}

// MarshalJSON implements [json.Marshaler].
func (v Verbatim) MarshalJSON() ([]byte, error) {
	if utf8.Valid(v) {
		return appendQuoted(nil, string(v)), nil
	}
	return json.Marshal(binary{v})
}

// UnmarshalJSON implements [json.Unmarshaler].
func (v *Verbatim) UnmarshalJSON(data []byte) error {
	if bytes.HasPrefix(data, []byte("{")) {
		var b binary
		err := decodeStrictly(data, &b)
		*v = b.Base64
		return err
	}
	var text string
	err := json.Unmarshal(data, &text)
	*v = verbatim([]byte(text))
	return err
}
