package runtime

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A history is the messages of a conversation, as the cuts have left them.
type history struct {
	messages []Message // all that have not been taken back
	prompts  []int     // the index in messages of each prompt
	openings []opening // the last one holds; taking back prompts may bring back the one before
	tooLong  bool      // no request could hold the latest prompt, so the next one replaces it
	shared   bool      // a request holds messages, so they must be copied before they change
}

// An opening is where the messages that the model reads begin.
type opening struct {
	at      int    // the index of a prompt
	summary string // stands for those before
	dropped bool   // some of those before are in no summary
}

func (h *history) opening() opening {
	if len(h.openings) == 0 {
		return opening{}
	}
	return h.openings[len(h.openings)-1]
}

// visible returns the messages for a request.
func (h *history) visible() []Message {
	h.shared = true
	o := h.opening()
	if o == (opening{}) {
		return slices.Clip(h.messages)
	}
	preface := ""
	if o.summary != "" {
		preface = hostNote("A summary of the conversation so far:\n"+o.summary) + "\n\n"
	}
	if o.dropped {
		preface += hostNote("Earlier messages are left out, to fit the context.") + "\n\n"
	}
	messages := slices.Clone(h.messages[o.at:])
	messages[0].Text = preface + messages[0].Text
	return messages
}

// addPrompt adds the user's message, with the host's notes after it.
func (h *history) addPrompt(e Entry) {
	if h.tooLong {
		h.messages = h.messages[:h.prompts[len(h.prompts)-1]]
		h.tooLong = false
	}
	text := noteEscaper.Replace(e.Prompt)
	if strings.TrimSpace(text) == "" {
		text = "(See the attachment.)" // providers refuse blank text
	}
	for _, note := range e.Notes {
		text += "\n\n" + hostNote(note)
	}
	h.prompts = append(h.prompts, len(h.messages))
	h.messages = append(h.messages, Message{Role: RoleUser, Text: text, Media: e.Media})
}

// hostNote marks text as the host's, within a message of the user's.
func hostNote(text string) string {
	return "<host_note>\n" + noteEscaper.Replace(text) + "\n</host_note>"
}

// noteEscaper keeps a prompt from forging a note, and a summary from leaving its own.
var noteEscaper = strings.NewReplacer("<host_note", "&lt;host_note", "</host_note", "&lt;/host_note")

// check returns an error if cut cannot be made in h.
func (h *history) check(cut Cut) error {
	if len(h.prompts) == 0 || cut.Rewind < 0 || cut.Rewind > len(h.prompts) {
		return fmt.Errorf("it has %d prompts", len(h.prompts))
	}
	isWhole := cut == Cut{Rewind: cut.Rewind} || cut == Cut{Summary: cut.Summary} || cut == Cut{TooLong: true}
	if isWhole && cut != (Cut{}) {
		return nil
	}
	isShedding := cut == Cut{Results: cut.Results, From: cut.From, Restart: cut.Restart}
	_, isPrompt := slices.BinarySearch(h.prompts, cut.From)
	fromPrompt := cut.From == 0 || (isPrompt && cut.From >= h.opening().at)
	if !isShedding || !fromPrompt || cut.Results < 0 || cut.Results > len(h.messages) {
		return errors.New("the cut does not fit the history")
	}
	return nil
}

// after returns a copy of h in which cut is made.
func (h *history) after(cut Cut) *history {
	copied := *h
	copied.shared = true
	copied.apply(cut)
	return &copied
}

// apply makes the cut. It copies only where it must, or replaying would take time
// for each message and each cut together.
func (h *history) apply(cut Cut) {
	if h.shared {
		h.messages, h.openings, h.shared = slices.Clone(h.messages), slices.Clone(h.openings), false
	}
	switch {
	case cut.Rewind > 0:
		kept := len(h.prompts) - cut.Rewind
		end := h.prompts[kept]
		h.messages, h.prompts, h.tooLong = h.messages[:end], h.prompts[:kept], false
		for h.opening().at > end { // its summary tells of what has been taken back
			h.openings = h.openings[:len(h.openings)-1]
		}
	case cut.Summary != "":
		h.openings, h.tooLong = append(h.openings, opening{at: len(h.messages), summary: cut.Summary}), false
	case cut.TooLong:
		h.tooLong = true
	default:
		h.shed(cut)
	}
}

func (h *history) shed(cut Cut) {
	o, latestPrompt := h.opening(), h.prompts[len(h.prompts)-1]
	for i := o.at; i < len(h.messages); i++ {
		m := &h.messages[i]
		// Providers bind reasoning to all that came before it.
		m.StaleReasoning = m.Role == RoleModel
		if i < cut.Results && i != latestPrompt {
			shedResults(m)
		}
	}
	if cut.From > o.at {
		o.at, o.dropped = cut.From, true
	}
	if cut.Restart {
		o.dropped, o.summary = o.dropped || o.summary != "", ""
		if len(h.messages) > latestPrompt+1 {
			h.messages = h.messages[:latestPrompt+1]
			h.messages[latestPrompt].Text += "\n\n" + hostNote("Your work on this so far is left out, to fit the "+
				"context. Any writes in it may have taken effect.")
		}
	}
	if o != h.opening() {
		h.openings = append(h.openings, o)
	}
}

// shedResults puts a note in place of m's media, and of each of its results that is long.
func shedResults(m *Message) {
	const worthShedding = 400 // bytes; it spares every error that says what became of a write
	if m.Media != nil {
		m.Text += "\n\n" + hostNote("The attachments are left out, to fit the context.")
		m.Media = nil
	}
	isLong := func(a Answer) bool { return len(a.Content) >= worthShedding || a.Media != nil }
	if !slices.ContainsFunc(m.Answers, isLong) {
		return
	}
	m.Answers = slices.Clone(m.Answers)
	for i := range m.Answers {
		a := &m.Answers[i]
		if !isLong(*a) {
			continue
		}
		outcome := "succeeded"
		if a.IsError {
			outcome = "gave an error"
		}
		a.Content = "[The call " + outcome + ". Its result is left out, as it does not fit the context.]"
		a.Media = nil
	}
}
