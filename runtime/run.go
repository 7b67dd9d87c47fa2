package runtime

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
)

// A run is one call of Run or Resume.
type run struct {
	*Loop
	*view
	conversation *Conversation
	tools        *Registry

	saved     int   // how many entries there were at the last checkpoint
	saveErr   error // once a checkpoint has failed, no other is tried
	inherited *Turn // the turn whose calls were open when the run began
	events    sync.Mutex
}

func (l *Loop) advance(ctx context.Context, c *Conversation, prompt string, decisions []Decision) (Outcome, error) {
	r, err := l.begin(ctx, c)
	if err != nil {
		return Outcome{}, err
	}
	if ctx.Err() != nil { // or the pending calls would be answered as canceled
		err = canceled(ctx)
	} else if err = r.decide(decisions); err == nil {
		err = r.steps(ctx, prompt)
	}
	// Even a canceled run is saved. A pause that is not must not be acted on.
	if r.saveErr == nil && r.checkpoint(context.WithoutCancel(ctx)) != nil {
		if errors.Is(err, ErrNeedsApproval) {
			err = nil
		}
		err = errors.Join(err, r.saveErr)
	}
	if err == ErrNeedsApproval {
		r.announcePause()
	}
	return Outcome{Text: r.text, Pending: r.pending(), Usage: r.usage, Turns: r.turns}, err
}

func (l *Loop) begin(ctx context.Context, c *Conversation) (*run, error) {
	if l.Model == nil {
		return nil, errors.New("the Loop has no Model")
	}
	subject := ""
	if l.Subject != nil {
		subject = validText(l.Subject(ctx))
	}
	if c.ID == "" && len(c.Entries) == 0 {
		c.ID, c.Subject = rand.Text(), cmp.Or(c.Subject, subject)
	}
	if c.Subject != subject {
		return nil, ErrWrongSubject
	}
	tools := cmp.Or(l.Tools, new(Registry))
	v, err := replay(c, prefix{tools.Fingerprint(), hash(l.System)})
	if err != nil {
		return nil, err
	}
	// A copy of c must not see, or overwrite, what this run appends.
	c.Entries = slices.Clip(c.Entries)
	return &run{Loop: l, view: v, conversation: c, tools: tools, saved: len(c.Entries), inherited: v.turn}, nil
}

// steps takes the next step that the conversation calls for, until there is none.
func (r *run) steps(ctx context.Context, prompt string) (err error) {
	for err == nil {
		switch {
		case r.open > 0:
			err = r.answerCalls(ctx)
		case prompt != "":
			r.record(Entry{Prompt: prompt})
			prompt = ""
		case r.ended():
			return stopErrors[r.turn.Stop]
		case r.bound != "":
			return cmp.Or(boundErrors[r.bound], ErrMaxCalls)
		case r.turns >= orDefault(r.MaxTurns, 10):
			return ErrMaxTurns
		case r.MaxTokens > 0 && r.usage.Input+r.usage.Output >= r.MaxTokens:
			return ErrMaxTokens
		case ctx.Err() != nil:
			return canceled(ctx)
		default:
			err = r.ask(ctx)
		}
	}
	return err
}

const boundCalls, boundRepeats = "calls", "repeats"

var (
	stopErrors  = map[Stop]error{StopCutOff: ErrCutOff, StopRefused: ErrRefused}
	boundErrors = map[string]error{boundCalls: ErrMaxCalls, boundRepeats: ErrNoProgress}
)

// ask has the model take a turn.
func (r *run) ask(ctx context.Context) error {
	if r.previous != (prefix{}) && r.previous != r.prefix {
		r.warn(ctx, "the tools or the system prompt have changed since the last turn, so the prompt cache will miss and earlier reasoning is dropped")
	}
	request := Request{ConversationID: r.conversation.ID, System: r.System, Tools: r.tools, Messages: slices.Clip(r.messages)}
	var streamed atomic.Bool
	if r.OnEvent != nil {
		request.OnText = func(text string) {
			streamed.Store(true)
			r.emit(Event{Kind: EventText, Text: text})
		}
	}
	reply, err := r.Model.Generate(ctx, request)
	if err != nil {
		return fmt.Errorf("asking the model: %w", err)
	}
	if !reply.Stop.valid() {
		return fmt.Errorf("asking the model: its reply has the stop reason %q", reply.Stop)
	}
	if request.OnText != nil && !streamed.Load() && reply.Text != "" {
		request.OnText(reply.Text)
	}
	if r.cached[reply.Provider] && reply.Usage.CacheRead == 0 && !reply.Usage.CacheUnreported {
		r.warn(ctx, "the prompt cache was in use, but this turn read nothing from it: "+cmp.Or(reply.CacheMiss, "the provider gave no reason"))
	}
	r.record(Entry{Turn: r.newTurn(reply)})
	return nil
}

func (r *run) newTurn(reply Reply) *Turn {
	t := &Turn{
		Text: validText(reply.Text), Stop: reply.Stop, Usage: reply.Usage, Native: verbatim(reply.Native),
		Provider: reply.Provider, Model: validText(reply.Model), ResponseID: validText(reply.ResponseID),
		Tools: r.prefix.tools, System: r.prefix.system,
	}
	taken := map[string]bool{}
	n := len(r.ids)
	for _, c := range reply.Calls {
		id := c.ID
		for !portableID.MatchString(id) || r.ids[id] || taken[id] {
			n++
			id = "call_" + strconv.Itoa(n)
		}
		taken[id] = true
		t.Calls = append(t.Calls, TurnCall{ID: id, Renamed: id != c.ID, Name: validText(c.Name), Args: verbatim(c.Args)})
	}
	return t
}

// decide records the decisions, or none of them if any is wrong.
func (r *run) decide(decisions []Decision) error {
	var fresh []Decision
	for _, d := range decisions {
		c := r.byID[d.CallID]
		approved, decided := r.decisions[d.CallID]
		switch {
		case slices.ContainsFunc(fresh, func(other Decision) bool { return other.CallID == d.CallID }):
			return fmt.Errorf("there are two decisions on the call %q", d.CallID)
		case c != nil && c.pending() && d.Approve && r.actsForNobody(c):
			return ErrNoSubject
		case c != nil && c.pending():
			fresh = append(fresh, Decision{d.CallID, d.Approve, validText(d.By), validText(d.Reason)})
		case !decided || approved != d.Approve:
			return fmt.Errorf("the call %q does not wait for a decision", d.CallID)
		}
	}
	for i := range fresh {
		r.record(Entry{Decision: &fresh[i]})
	}
	return nil
}

// record appends an entry that the view has called for.
func (r *run) record(e Entry) {
	if err := r.add(e); err != nil {
		panic("toolgen: the loop made an entry that cannot come next: " + err.Error())
	}
	r.conversation.Entries = append(r.conversation.Entries, e)
}

// checkpoint saves the conversation, if there is anything new in it.
func (r *run) checkpoint(ctx context.Context) error {
	c := r.conversation
	if r.Checkpoint == nil || r.saveErr != nil || r.saved == len(c.Entries) {
		return r.saveErr
	}
	c.Revision++
	r.saveErr = errors.New("saving the conversation: Checkpoint did not return")
	defer func() {
		if r.saveErr != nil {
			c.Revision-- // or a stale copy could count its way up to the stored revision
		}
	}()
	if r.saveErr = r.Checkpoint(ctx, c); r.saveErr != nil {
		r.saveErr = fmt.Errorf("saving the conversation: %w", r.saveErr)
	}
	r.saved = len(c.Entries)
	return r.saveErr
}

// canceled returns the error of a context that has ended, with its cause.
func canceled(ctx context.Context) error {
	if cause := context.Cause(ctx); !errors.Is(cause, ctx.Err()) {
		return fmt.Errorf("%w: %w", ctx.Err(), cause)
	}
	return context.Cause(ctx)
}

func orDefault(bound, byDefault int) int {
	if bound <= 0 {
		return byDefault
	}
	return bound
}

// validText makes text what it will be once it is saved and loaded.
func validText(text string) string { return strings.ToValidUTF8(text, "\uFFFD") }

func verbatim(data []byte) Verbatim {
	if len(data) == 0 {
		return nil
	}
	return bytes.Clone(data)
}

func hash(parts ...string) string {
	h := sha256.New()
	for _, part := range parts {
		fmt.Fprintf(h, "%d:%s", len(part), part)
	}
	return hex.EncodeToString(h.Sum(nil)[:16])
}
