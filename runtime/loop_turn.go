package runtime

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync"
)

// ask has the model take a turn, and records it.
func (r *run) ask(ctx context.Context) error {
	// Of two runs on one conversation, the second should lose before it has paid for a turn.
	if !r.asked {
		r.asked = true
		if err := r.checkpoint(context.WithoutCancel(ctx)); err != nil {
			return err
		}
	}
	if r.previous != (prefix{}) && r.previous != r.prefix {
		r.warn(ctx, "the tools or the system prompt have changed since the last turn, "+
			"so the prompt cache will miss and earlier reasoning is dropped")
	}

	r.emit(Event{Kind: EventTurnStart})
	reply, err := r.generate(ctx, r.history.visible())
	if errors.Is(err, ErrContextFull) {
		reply, err = r.shedAndGenerate(ctx, err)
	}
	if err != nil {
		r.keepInterrupted(reply)
		return fmt.Errorf("asking the model: %w", err)
	}

	missed := reply.Usage.CacheRead == 0 && !reply.Usage.CacheUnreported
	if missed && r.cached[reply.Provider] {
		why := cmp.Or(reply.CacheMiss, "the provider gave no reason")
		r.warn(ctx, "the prompt cache was in use, but this turn read nothing from it: "+why)
	}
	r.recordTurn(reply)
	return nil
}

// generate makes one request. With an error it returns what there is of the reply:
// its usage, and its text if the host has stopped it.
func (r *run) generate(ctx context.Context, messages []Message) (Reply, error) {
	request := Request{
		ConversationID: r.conversation.ID, System: r.System, Tools: r.tools, Messages: messages, Turn: r.turns,
	}
	var mu sync.Mutex // a Model may stream from any goroutine
	var streamed strings.Builder
	if r.OnEvent != nil {
		request.OnText = func(text string) {
			mu.Lock()
			streamed.WriteString(text)
			mu.Unlock()
			r.emit(Event{Kind: EventText, Text: text})
		}
	}
	reply, err := r.Model.Generate(ctx, request)
	if err == nil && !reply.Stop.valid() {
		err = fmt.Errorf("its reply has the stop reason %q", reply.Stop)
	}
	mu.Lock()
	shown := streamed.String()
	mu.Unlock()

	switch {
	case err != nil && ctx.Err() != nil:
		reply.Text = cmp.Or(shown, reply.Text)
	case err != nil:
		reply.Text = ""
	}
	// The events must add up to the text that is kept, which a refusal may have replaced.
	rest, extends := strings.CutPrefix(reply.Text, shown)
	if !extends {
		r.emit(Event{Kind: EventDiscard})
	}
	if rest != "" {
		r.emit(Event{Kind: EventText, Text: rest})
	}
	return reply, err
}

// keepInterrupted records what is left of a turn that did not end, if anything is.
func (r *run) keepInterrupted(partial Reply) {
	if partial.Text == "" && partial.Usage.total() == 0 {
		r.emit(Event{Kind: EventTurnEnd, Stop: StopInterrupted})
		return
	}
	r.recordTurn(Reply{
		Text: partial.Text, Stop: StopInterrupted, Usage: partial.Usage, Model: partial.Model, Untrusted: partial.Untrusted,
	})
}

func (r *run) recordTurn(reply Reply) {
	t := &Turn{
		Text: validText(reply.Text), Calls: r.savedCalls(reply.Calls), Stop: reply.Stop, Usage: reply.Usage,
		Provider: reply.Provider, Model: validText(reply.Model), ResponseID: validText(reply.ResponseID),
		Native: verbatim(reply.Native), Tools: r.prefix.tools, System: r.prefix.system,
	}
	r.ledgers.spreadTaint(reply.Untrusted)
	for _, l := range r.ledgers {
		l.AddUsage(t.Usage)
	}
	r.record(Entry{Turn: t})
	r.emit(Event{Kind: EventTurnEnd, Model: t.Model, Stop: t.Stop, Usage: t.Usage})
}

// savedCalls gives each call an ID that is new to the conversation, and that every provider takes.
func (r *run) savedCalls(calls []Call) (saved []TurnCall) {
	taken := map[string]bool{}
	n := len(r.ids)
	for _, c := range calls {
		id := c.ID
		for !isPortable(id) || r.ids[id] || taken[id] {
			n++
			id = "call_" + strconv.Itoa(n)
		}
		taken[id] = true
		saved = append(saved, TurnCall{ID: id, Renamed: id != c.ID, Name: validText(c.Name), Args: verbatim(c.Args)})
	}
	return saved
}

func verbatim(data []byte) Verbatim {
	if len(data) == 0 {
		return nil
	}
	return bytes.Clone(data)
}
