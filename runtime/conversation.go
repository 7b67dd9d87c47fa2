package runtime

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"
)

// formatVersion is that of a saved [Conversation]. Every later release must go on
// reading each earlier version; testdata holds a file of each.
const formatVersion = 1

// A Conversation is all that has happened between a user, a model and the tools.
// The zero value is a new one.
//
// It is plain data, and encoding/json saves and loads it. It holds secret
// arguments and decides what runs next, so keep it where users cannot change it.
// Only a [Loop] should change it, and only one at a time.
type Conversation struct {
	ID string `json:"id"` // random, and set by the first run

	// Revision goes up by one for each [Loop.Checkpoint], so the first saves 1.
	Revision int `json:"revision"`

	Subject string  `json:"subject,omitempty"` // whose it is; see [Loop.Subject]
	Entries []Entry `json:"entries"`           // only ever appended to
}

// An Entry is one thing that has happened. Exactly one of its fields is set.
type Entry struct {
	Prompt   string    `json:"prompt,omitempty"`   // the user spoke
	Turn     *Turn     `json:"turn,omitempty"`     // the model replied
	Hold     *Hold     `json:"hold,omitempty"`     // a call was found to need approval
	Decision *Decision `json:"decision,omitempty"` // someone decided on a held call
	Started  string    `json:"started,omitempty"`  // the write with this ID was about to run
	Answered *Answered `json:"answered,omitempty"` // a call got its result
}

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

// A Hold records that a call waits for approval.
type Hold struct {
	CallID string   `json:"call_id"`
	Args   Verbatim `json:"args"` // exactly as they will run
	Reason Reason   `json:"reason"`

	// Contract is a hash of the tool's name, effect and schema, less its prose. An
	// approval is void if it has changed.
	Contract string `json:"contract"`
}

// A Decision approves or declines one pending call.
type Decision struct {
	CallID  string `json:"call_id"`
	Approve bool   `json:"approve"`
	By      string `json:"by,omitempty"`     // who decided, for the record
	Reason  string `json:"reason,omitempty"` // the model reads it, if the call is declined
}

// An Answered is a saved [Answer], and what the loop must remember of its call.
type Answered struct {
	CallID         string  `json:"call_id"`
	Content        string  `json:"content"`
	Media          []Media `json:"media,omitempty"`
	Code           Code    `json:"code,omitempty"` // empty on success
	Untrusted      bool    `json:"untrusted,omitempty"`
	OutcomeUnknown bool    `json:"outcome_unknown,omitempty"`

	// Key is the same for identical calls. It is empty if the call was not tried.
	Key   string `json:"key,omitempty"`
	Write bool   `json:"write,omitempty"`

	// Bound names the bound that kept the call from running: "calls" or "repeats".
	Bound string `json:"bound,omitempty"`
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
		return []byte(quote(string(v))), nil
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
	if *v = nil; text != "" {
		*v = Verbatim(text)
	}
	return err
}

// saved is a Conversation as it is written, with none of its methods.
type saved struct {
	Version int `json:"version"`
	fields
}

type fields Conversation

// MarshalJSON writes c with the version of its format.
func (c Conversation) MarshalJSON() ([]byte, error) {
	return json.Marshal(saved{formatVersion, fields(c)})
}

// UnmarshalJSON loads a saved conversation. It fails, and leaves c as it was, if
// the data is damaged or comes from a newer release.
func (c *Conversation) UnmarshalJSON(data []byte) error {
	var head struct{ Version int }
	if err := json.Unmarshal(data, &head); err != nil {
		return damaged(err)
	}
	switch {
	case head.Version > formatVersion:
		return fmt.Errorf("the conversation has format version %d, but this toolgen reads only up to %d; upgrade it", head.Version, formatVersion)
	case head.Version < 1:
		return damaged(errors.New("it has no format version"))
	}
	var s saved
	if err := decodeStrictly(data, &s); err != nil {
		return damaged(err)
	}
	loaded := Conversation(s.fields)
	if _, err := replay(&loaded, prefix{}); err != nil {
		return err
	}
	*c = loaded
	return nil
}

// decodeStrictly refuses a key that it does not know, which saving would lose.
func decodeStrictly(data []byte, into any) error {
	dec := json.NewDecoder(bytes.NewReader(data))
	dec.DisallowUnknownFields()
	return dec.Decode(into)
}

func damaged(err error) error { return fmt.Errorf("the conversation is damaged: %w", err) }

// Usage returns the total of all of c's turns.
func (c *Conversation) Usage() (total Usage) {
	for _, e := range c.Entries {
		if e.Turn != nil {
			total = total.Add(e.Turn.Usage)
		}
	}
	return total
}

// Pending returns the calls that wait for a [Decision], each with its arguments
// exactly as they will run.
func (c *Conversation) Pending() []Call {
	v, err := replay(c, prefix{})
	if err != nil {
		return nil // a Loop reports it
	}
	return v.pending()
}

// Reason returns why the call with the given ID was last held for approval, or "".
func (c *Conversation) Reason(callID string) Reason {
	for _, e := range slices.Backward(c.Entries) {
		if e.Hold != nil && e.Hold.CallID == callID {
			return e.Hold.Reason
		}
	}
	return ""
}
