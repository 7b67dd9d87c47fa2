package runtime

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

// formatVersion is that of a saved [Conversation]. Every later release must go on
// reading each earlier version; testdata holds a file of each.
const formatVersion = 2

// A document is a Conversation as it is written: all of it, or its entries from some index on.
type document struct {
	Version int `json:"version"`
	From    int `json:"from,omitempty"`
	plainConversation
}

// A plainConversation has none of the methods, so encoding/json writes its fields.
type plainConversation Conversation

// MarshalJSON writes c with the version of its format.
func (c Conversation) MarshalJSON() ([]byte, error) { return c.marshalFrom(0) }

// MarshalChanges is for a [Loop.Checkpoint] that stores only what is new. It returns
// a JSON document with the entries that c.Revision adds to the revision before.
// [LoadConversation] joins such documents again.
func (c *Conversation) MarshalChanges() ([]byte, error) {
	if c.Revision <= 1 {
		return c.marshalFrom(0)
	}
	from := len(c.Entries)
	for from > 0 && c.Entries[from-1].Revision >= c.Revision {
		from--
	}
	return c.marshalFrom(from)
}

func (c Conversation) marshalFrom(from int) ([]byte, error) {
	c.Entries = c.Entries[from:]
	data, err := json.Marshal(document{formatVersion, from, plainConversation(c)})
	if bytes.Contains(data, []byte(`\u0000`)) || bytes.Contains(data, []byte(nulMark)) {
		data = []byte(nulEscaper.Replace(string(data)))
	}
	return data, err
}

// PostgreSQL's jsonb refuses \u0000, and a tool's result may hold one. So in every
// string a NUL is written as nulMark and "0", and nulMark itself with a "1" after it.
// Each replacer passes over an escaped backslash, which starts no escape.
const nulMark = "␀"

var (
	nulEscaper   = strings.NewReplacer(`\\`, `\\`, `\u0000`, nulMark+"0", nulMark, nulMark+"1")
	nulUnescaper = strings.NewReplacer(`\\`, `\\`, nulMark+"0", `\u0000`, nulMark+"1", nulMark,
		`\u24000`, `\u0000`, `\u24001`, nulMark) // a store may have escaped the mark
)

// UnmarshalJSON loads a saved conversation. It fails, and leaves c as it was, if
// the data is damaged or comes from a newer release.
func (c *Conversation) UnmarshalJSON(data []byte) error {
	loaded, err := LoadConversation(data)
	if err == nil {
		*c = *loaded
	}
	return err
}

// LoadConversation joins the documents of [Conversation.MarshalChanges], in the order
// of their revisions. The first may also be a whole saved conversation, and with
// none it returns a new one. It fails if one is missing, damaged or from a newer release.
func LoadConversation(documents ...[]byte) (*Conversation, error) {
	c := new(Conversation)
	for i, data := range documents {
		d, err := readDocument(data)
		if err != nil {
			return nil, err
		}
		follows := i == 0 || (d.ID == c.ID && d.Revision == c.Revision+1)
		if !follows || d.From < 0 || d.From > len(c.Entries) {
			return nil, damaged(fmt.Errorf("what comes before revision %d is missing", d.Revision))
		}
		earlier := c.Entries[:d.From]
		*c = Conversation(d.plainConversation)
		if d.From > 0 {
			c.Entries = append(earlier, d.Entries...)
		}
	}
	if _, err := replay(c, nil, ""); err != nil {
		return nil, err
	}
	return c, nil
}

// readDocument reads one document, in the current format or an earlier one.
func readDocument(data []byte) (*document, error) {
	var head struct{ Version int }
	if err := json.Unmarshal(data, &head); err != nil {
		return nil, damaged(err)
	}
	switch {
	case head.Version > formatVersion:
		const format = "the conversation has format version %d, but this toolgen reads only up to %d; upgrade it"
		return nil, fmt.Errorf(format, head.Version, formatVersion)
	case head.Version < 1:
		return nil, damaged(errors.New("it has no format version"))
	case head.Version > 1 && (bytes.Contains(data, []byte(nulMark)) || bytes.Contains(data, []byte(`\u2400`))):
		data = []byte(nulUnescaper.Replace(string(data)))
	}
	d := new(document)
	if err := decodeStrictly(data, d); err != nil {
		return nil, damaged(err)
	}
	if d.Version == 1 {
		d.migrateVersion1()
	}
	return d, nil
}

// migrateVersion1 adds to the entries what version 2 records beside them. Every key
// of version 1 is one of version 2, with the same meaning.
func (d *document) migrateVersion1() {
	calls := map[string]Call{}
	for i := range d.Entries {
		e := &d.Entries[i]
		key := d.ID + "-" + e.callID()
		switch {
		case e.Turn != nil:
			for _, c := range e.Turn.Calls {
				calls[c.ID] = Call{c.ID, c.Name, c.Args}
			}
		case e.Hold != nil:
			e.Hold.Reasons, e.Hold.Seal = []Reason{e.Hold.Reason}, e.Hold.seal(calls[e.Hold.CallID])
		case e.Started != "":
			e.Lease = &Lease{Key: key}
		case e.Answered != nil:
			a := e.Answered
			if a.OutcomeUnknown || (a.Write && a.Code == "") {
				a.Writes = []SavedWrite{{Identity: a.Key, Key: key, Unknown: a.OutcomeUnknown}}
			}
			a.IsText = a.Untrusted && !json.Valid([]byte(unwrap(a.Content, false)))
		}
	}
}

func damaged(err error) error { return fmt.Errorf("the conversation is damaged: %w", err) }
