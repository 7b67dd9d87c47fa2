package runtime

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/toolgen/toolgen/internal/tree"
)

// An Item is one part of a conversation as a person sees it. As JSON it suits a browser.
type Item struct {
	Kind ItemKind  `json:"kind"`
	At   time.Time `json:"at,omitzero"` // when it began; zero if it was saved in format version 1

	Text  string  `json:"text,omitempty"`  // the prompt, the model's text, or a call's result
	Media []Media `json:"media,omitempty"` // of a prompt or a result
	Stop  Stop    `json:"stop,omitempty"`  // how the model's turn ended

	// The rest is for a call.
	CallID         string          `json:"call_id,omitempty"` // while it is pending, the ID for a Decision
	Tool           string          `json:"tool,omitempty"`
	Title          string          `json:"title,omitempty"`
	Args           json.RawMessage `json:"args,omitempty"` // an object, or a string if they cannot be shown as one
	State          ItemState       `json:"state,omitempty"`
	Code           Code            `json:"code,omitempty"`    // why it failed
	Reasons        []Reason        `json:"reasons,omitempty"` // why it needed approval, if it did
	DecidedBy      string          `json:"decided_by,omitempty"`
	Untrusted      bool            `json:"untrusted,omitempty"` // the result is third-party text
	OutcomeUnknown bool            `json:"outcome_unknown,omitempty"`
}

// An ItemKind says what an [Item] is.
type ItemKind string

// The kinds of item.
const (
	ItemPrompt ItemKind = "prompt"
	ItemText   ItemKind = "text" // of the model, or the JSON of its typed answer
	ItemCall   ItemKind = "call"
)

// An ItemState says how far the call of an [Item] has come.
type ItemState string

// The states of a call.
const (
	CallOpen    ItemState = "open"    // it is running, or waits for an earlier one
	CallPending ItemState = "pending" // it waits for a Decision
	CallDone    ItemState = "done"
	CallFailed  ItemState = "failed"
)

// Transcript returns c for a person to read: the prompts that have not been taken
// back, with what the model said and called. It holds no note, no wrapper and, like
// an [Event], no secret of a tool's.
//
// The tools say which values are secret, so of a tool that they lack, the arguments
// and the result are not shown.
func (c *Conversation) Transcript(tools *Registry) []Item {
	t := transcript{tools: cmp.Or(tools, new(Registry)), items: []Item{}, calls: map[string]*shownCall{}}
	for _, e := range c.Entries {
		switch call := t.calls[e.callID()]; {
		case e.isPrompt():
			t.prompts = append(t.prompts, len(t.items))
			t.items = append(t.items, Item{Kind: ItemPrompt, At: e.At, Text: e.Prompt, Media: e.Media})
		case e.Turn != nil:
			t.addTurn(e)
		case e.Cut != nil && 0 < e.Cut.Rewind && e.Cut.Rewind <= len(t.prompts):
			kept := len(t.prompts) - e.Cut.Rewind
			t.items, t.prompts = t.items[:t.prompts[kept]], t.prompts[:kept]
			clear(t.calls)
		case call != nil:
			t.update(call, e)
		}
	}
	return t.items
}

// A transcript is one that is being built.
type transcript struct {
	tools   *Registry
	items   []Item
	prompts []int                 // the index in items of each prompt
	calls   map[string]*shownCall // of the latest turn, by ID
}

type shownCall struct {
	index  int // in items
	target target
}

func (t *transcript) addTurn(e Entry) {
	// A turn that follows an interrupted one takes its place.
	if last := len(t.items) - 1; last >= 0 && t.items[last].Stop == StopInterrupted {
		t.items = t.items[:last]
	}
	if strings.TrimSpace(e.Turn.Text) != "" {
		t.items = append(t.items, Item{Kind: ItemText, At: e.At, Text: e.Turn.Text, Stop: e.Turn.Stop})
	}
	clear(t.calls)
	for _, c := range e.Turn.Calls {
		call := &shownCall{index: len(t.items)}
		t.calls[c.ID] = call
		t.items = append(t.items, Item{Kind: ItemCall, At: e.At, CallID: c.ID, State: CallOpen})
		t.show(call, Call{c.ID, c.Name, c.Args})
	}
}

// show gives a call's item its tool and its arguments.
func (t *transcript) show(call *shownCall, c Call) {
	call.target = t.tools.resolve(c)
	// The loop may have had these tools on demand.
	if call.target.tool == nil && c.Name == CallTool && call.target.unwrapCallTool() {
		call.target = t.tools.resolve(call.target.Call)
	}
	e := eventAbout(call.target, "", unstarted(call.target).redactedArgs())
	item := &t.items[call.index]
	item.Tool, item.Title, item.Args = e.Tool, e.Title, readableArgs([]byte(e.Text))
}

// update takes in an entry about a call.
func (t *transcript) update(call *shownCall, e Entry) {
	item := &t.items[call.index]
	switch {
	case e.Hold != nil:
		t.show(call, Call{e.Hold.CallID, cmp.Or(e.Hold.Name, call.target.Name), e.Hold.Args})
		item.CallID = cmp.Or(e.Hold.PendingID, e.Hold.CallID)
		item.State, item.Reasons = CallPending, slices.Clone(e.Hold.Reasons)
	case e.Decision != nil:
		item.CallID, item.State, item.DecidedBy = e.callID(), CallOpen, e.Decision.By
	case e.Answered != nil && e.Answered.Final != "":
		*item = Item{Kind: ItemText, At: item.At, Text: e.Answered.Redacted, Stop: StopDone}
	case e.Answered != nil:
		a := e.Answered
		item.CallID, item.State, item.Code = a.CallID, CallDone, a.Code
		item.Untrusted, item.OutcomeUnknown = a.Untrusted, a.OutcomeUnknown
		item.Text, item.Media = shownResult(call.target, a), bareMedia(a)
		if a.Code != "" {
			item.State = CallFailed
		}
	}
}

// shownResult returns the result of a call without its wrapper and its secrets.
func shownResult(call target, a *Answered) string {
	content := a.Content
	if a.Untrusted {
		content = unwrap(content, a.IsText)
	}
	switch {
	case a.Redacted != "":
		return a.Redacted
	case a.Code != "": // the text of an error never holds a secret
		return content
	case call.tool == nil:
		return notShown
	}
	// The tool may have marked a secret since the call was made.
	result := Result{Content: content, Value: content, IsText: a.IsText || !json.Valid([]byte(content))}
	if output := call.tool.outputSchema(); output != nil && output.Type == tree.String {
		result.IsText = true
	}
	return unstarted(call).redactedResult(&result)
}

func bareMedia(a *Answered) []Media {
	media := slices.Clone(a.Media)
	for i, m := range media {
		if a.Untrusted && isTextType(m.MIMEType) {
			media[i].Data = []byte(unwrap(string(m.Data), true))
		}
	}
	return media
}
