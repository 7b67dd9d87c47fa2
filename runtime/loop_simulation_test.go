package runtime_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/toolgen/toolgen/runtime"
)

// TestSimulation plays seeded conversations in which the model, the tools and the
// host all misbehave. Each bubble also fails if a goroutine is left in it.
func TestSimulation(t *testing.T) {
	var mu sync.Mutex
	seen := map[string]int{}
	batches := 100
	if testing.Short() {
		batches = 10
	}
	for batch := range batches {
		synctest.Test(t, func(t *testing.T) {
			for i := range 100 {
				w := newWorld(t, uint64(100*batch+i))
				w.play()
				mu.Lock()
				for event := range w.seen {
					seen[event]++
				}
				mu.Unlock()
			}
			time.Sleep(24 * time.Hour) // until the slowest tool has returned
		})
	}
	for _, event := range []string{
		"crash", "cancel", "double resume", "one value", "stale", "provider error", "approved write", "unknown outcome",
		"retry", "edit", "host result", "prompt in a pause", "rewind", "compact", "shed", "deploy", "nested",
		"held: repeat", "held: tainted", "held: changed", "reminder", "interrupted",
		runtime.ErrMaxTurns.Error(), runtime.ErrMaxCalls.Error(), runtime.ErrNoProgress.Error(), runtime.ErrCutOff.Error(),
		runtime.ErrBusy.Error(),
	} {
		if seen[event] < batches/5 {
			t.Errorf("only %d conversations met with %q", seen[event], event)
		}
	}
}

const maxTurns, maxCalls = 5, 9

// A world is one conversation, its store, and all that has happened to it.
type world struct {
	t     *testing.T
	seed  uint64
	tools *runtime.Registry
	store store

	mu          sync.Mutex
	random      *rand.Rand
	writes      map[string]int    // by idempotency key
	approved    map[string]string // by pending ID: the arguments that the user has agreed to
	ranApproved map[string]int    // by arguments
	seen        map[string]bool
}

// A process is one run. Once it has crashed, nothing that it does is saved.
type process struct {
	*world
	cancel  context.CancelFunc
	crashed bool
}

type processKey struct{}

var errProvider, errCrashed = errors.New("provider error"), errors.New("crash")

func newWorld(t *testing.T, seed uint64) *world {
	w := &world{
		t: t, seed: seed, random: rand.New(rand.NewPCG(seed, 0)),
		writes: map[string]int{}, approved: map[string]string{}, ranApproved: map[string]int{}, seen: map[string]bool{},
	}
	w.deploy(input)
	return w
}

// deploy gives the world its tools, of which close has the given schema.
func (w *world) deploy(closeInput string) {
	reviews := tool("reviews", runtime.Read, w.body(runtime.Read))
	closer := tool("close", runtime.Destructive, w.body(runtime.Destructive))
	reviews.Untrusted, closer.Input = true, closeInput
	var tools *runtime.Registry
	nested := tool("nested", runtime.Read, func(ctx context.Context, _ []byte) (any, error) {
		w.note("nested")
		return tools.Call(ctx, call("reviews", `{}`)).Content, nil
	})
	tools = registry(w.t, reviews, closer, nested,
		tool("read", runtime.Read, w.body(runtime.Read)), tool("write", runtime.Write, w.body(runtime.Write)),
	).With(runtime.Options{MaxResultBytes: 500})
	w.tools = tools
}

func (w *world) intN(n int) int {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.random.IntN(n)
}

func (w *world) note(event string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.seen[event] = true
}

func (w *world) errorf(format string, args ...any) {
	w.t.Errorf("seed %d: %s", w.seed, fmt.Sprintf(format, args...))
}

// mishap may cancel or crash p. It reports whether p has crashed.
func (p *process) mishap() bool {
	switch p.intN(40) {
	case 0:
		p.note("cancel")
		p.cancel()
	case 1:
		p.note("crash")
		p.mu.Lock()
		p.crashed = true
		p.mu.Unlock()
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.crashed
}

func (w *world) body(effect runtime.Effect) runtime.Func {
	return func(ctx context.Context, args []byte) (any, error) {
		if effect != runtime.Read {
			w.checkWrite(ctx, effect, string(args))
		}
		if strings.Contains(string(args), "unfinished") {
			w.errorf("a call from an unfinished turn ran")
		}

		ctx.Value(processKey{}).(*process).mishap()
		switch w.intN(14) {
		case 0:
			time.Sleep(time.Hour)
		case 1:
			panic("tool")
		case 2:
			return strings.Fields(strings.Repeat("huge ", 300)), nil
		case 3:
			return nil, errors.New("internal")
		case 4:
			return nil, io.ErrUnexpectedEOF
		case 5:
			return "a\x00b", nil
		}
		return "ok", nil
	}
}

// checkWrite checks that a key is used again only with approval, and that each
// approval runs one write, with the arguments that were shown.
func (w *world) checkWrite(ctx context.Context, effect runtime.Effect, args string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	key := runtime.IdempotencyKey(ctx)
	w.writes[key]++
	w.seen["retry"] = w.seen["retry"] || w.writes[key] > 1
	if !runtime.Approved(ctx) {
		if effect == runtime.Destructive || w.writes[key] > 1 {
			w.errorf("the write %s ran unapproved, or twice", key)
		}
		return
	}
	w.seen["approved write"] = true
	w.ranApproved[args]++
	approvals := 0
	for _, agreed := range w.approved {
		if agreed == args {
			approvals++
		}
	}
	if w.ranApproved[args] > approvals {
		w.errorf("%s has run %d times, on %d approvals", args, w.ranApproved[args], approvals)
	}
}

func (p *process) Generate(ctx context.Context, req runtime.Request) (runtime.Reply, error) {
	p.checkHistory(req.Messages)
	switch {
	case p.mishap():
		return runtime.Reply{}, errCrashed
	case ctx.Err() != nil:
		return runtime.Reply{Text: "Wel"}, ctx.Err()
	case len(req.Messages) > 9:
		return runtime.Reply{}, runtime.ErrContextFull
	case p.intN(15) == 0:
		return runtime.Reply{}, errProvider
	}
	reply := runtime.Reply{Text: []string{"Well.", "Well.", ""}[p.intN(3)], Stop: runtime.StopDone}
	args := []string{`{}`, `{}`, `{}`, `{"n":1.0}`, `{"n":"3"}`, `{"n":`, ``, "\xff"}
	if p.intN(8) == 0 {
		reply.Stop = []runtime.Stop{runtime.StopCutOff, runtime.StopRefused, runtime.StopContinue,
			runtime.StopMalformed}[p.intN(4)]
		args = []string{`{"url":"unfinished"}`}
	}
	for range p.intN(5) {
		reply.Calls = append(reply.Calls, runtime.Call{
			ID: []string{"", "a", "a", "call_1", "call_7", "not portable", fmt.Sprint("id", p.intN(1e6))}[p.intN(7)],
			Name: []string{"read", "read", "read", "read", "reviews", "write", "write", "write", "close", "missing",
				"nested"}[p.intN(11)],
			Args: []byte(args[p.intN(len(args))]),
		})
	}
	return reply, nil
}

// checkHistory checks that each call has exactly one result, in order.
func (w *world) checkHistory(messages []runtime.Message) {
	if messages[0].Role != runtime.RoleUser {
		w.errorf("the history starts with %+v", messages[0])
	}
	ids := map[string]bool{}
	for i, m := range messages {
		var answers []runtime.Answer
		if i+1 < len(messages) {
			answers = messages[i+1].Answers
		}
		if !slices.EqualFunc(m.Calls, answers, func(c runtime.Call, a runtime.Answer) bool {
			fresh := !ids[c.ID]
			ids[c.ID] = true
			return fresh && c.ID == a.ID && a.Content != "" && len(a.Content) < 700
		}) {
			w.errorf("the calls %s have the answers %v", m.Calls, answers)
		}
	}
}

func (p *process) checkpoint(ctx context.Context, c *runtime.Conversation) error {
	if p.mishap() {
		return errCrashed
	}
	if err := p.store.save(ctx, c); err != nil {
		p.note("stale")
		return err
	}
	if p.mishap() { // saved, but it never hears so
		return errCrashed
	}
	return nil
}

// run is one process's work on its own copy of the conversation.
func (w *world) run(c *runtime.Conversation, prompt string, decisions []runtime.Decision) {
	p := &process{world: w}
	ctx, cancel := context.WithCancel(context.WithValue(context.Background(), processKey{}, p))
	defer cancel()
	p.cancel = cancel
	loop := runtime.Loop{Model: p, Tools: w.tools, Checkpoint: p.checkpoint, MaxTurns: maxTurns, MaxCalls: maxCalls,
		MaxRepeats: 2, MaxParallel: 2}

	var out runtime.Outcome
	var err error
	if prompt != "" {
		out, err = loop.Run(ctx, c, prompt)
	} else {
		out, err = loop.Resume(ctx, c, decisions...)
	}
	if errors.Is(err, errProvider) {
		w.note(errProvider.Error())
	} else if errors.Is(err, runtime.ErrBusy) {
		w.note(runtime.ErrBusy.Error())
	} else if err != nil {
		w.note(err.Error())
	}
	if out.Turns > maxTurns || (err == runtime.ErrNeedsApproval) && len(out.Pending) == 0 {
		w.errorf("got %+v, %v", out, err)
	}
}

// checkAnswers checks that every call has one answer or is paused, within the bound on calls.
func (w *world) checkAnswers(c *runtime.Conversation) {
	open, tried := map[string]bool{}, 0
	for _, e := range c.Entries {
		switch {
		case e.Prompt != "":
			tried = 0
		case e.Turn != nil:
			for _, call := range e.Turn.Calls {
				open[call.ID] = true
			}
		case e.Answered != nil:
			if e.Answered.Key != "" {
				tried++
			}
			if !open[e.Answered.CallID] || tried > maxCalls {
				w.errorf("the answer %+v is one too many", e.Answered)
			}
			delete(open, e.Answered.CallID)
		}
	}
	if len(open) > 0 && len(c.Pending()) == 0 {
		w.errorf("the calls %v are left unanswered", slices.Collect(maps.Keys(open)))
	}
}

// checkRecord reads what has been stored, by the rules of docs/loop.md. It shares no
// code with the loop: a write has started unapproved only where those rules allow it.
func (w *world) checkRecord(c *runtime.Conversation) {
	var tainted, declined bool
	var lastSuccess string
	approved, unknown := map[string]bool{}, map[string]bool{}
	calls := map[string]runtime.TurnCall{}
	// The model sends few kinds of arguments, and all but these have the value of {}.
	valueOf := func(id string) string {
		return calls[id].Name + fmt.Sprint(strings.Contains(string(calls[id].Args), "3"))
	}
	edited, refused := map[string]bool{}, map[string]bool{}
	for _, e := range c.Entries {
		w.noteKind(e)
		switch {
		case e.Prompt != "":
			lastSuccess = ""
		case e.Turn != nil:
			declined = false
			for _, call := range e.Turn.Calls {
				calls[call.ID] = call
			}
		case e.Hold != nil:
			edited[e.Hold.CallID] = e.Hold.Edited
		case e.Decision != nil:
			id, _, _ := strings.Cut(e.Decision.CallID, ".")
			approved[id], refused[id] = e.Decision.Approve, !e.Decision.Approve && e.Decision.Result == ""
		case e.Started != "":
			value := valueOf(e.Started)
			if !approved[e.Started] && (tainted || declined || unknown[value] || value == lastSuccess) {
				w.errorf("the write %s started unapproved", e.Started)
			}
		case e.Answered != nil:
			a := e.Answered
			value := valueOf(a.CallID)
			if edited[a.CallID] {
				value = "edited"
			}
			isThirdParty := calls[a.CallID].Name == "reviews" && a.Code == ""
			tainted = tainted || isThirdParty || (calls[a.CallID].Name == "nested" && a.Content == "ok")
			declined = declined || refused[a.CallID]
			if a.Write && a.Code == "" {
				lastSuccess, unknown[value] = value, false
			}
			unknown[value] = unknown[value] || a.OutcomeUnknown
		}
	}
	if saved, _ := json.Marshal(c); strings.Contains(string(saved), `\u0000`) {
		w.errorf("jsonb would refuse %s", saved)
	}
}

func (w *world) noteKind(e runtime.Entry) {
	switch {
	case e.Hold != nil:
		w.note("held: " + string(e.Hold.Reasons[len(e.Hold.Reasons)-1]))
	case e.Answered != nil && e.Answered.OutcomeUnknown:
		w.note("unknown outcome")
	case e.Cut != nil && e.Cut.From > 0:
		w.note("shed")
	case e.Reminder != "":
		w.note("reminder")
	case e.Turn != nil && e.Turn.Stop == runtime.StopInterrupted:
		w.note("interrupted")
	}
}

// decide is the user, who decides on each pending call once.
func (w *world) decide(c *runtime.Conversation) (decisions []runtime.Decision) {
	for _, pending := range c.Pending() {
		d, agreed := runtime.Decision{CallID: pending.ID}, string(pending.Args)
		switch w.intN(8) {
		case 0, 1:
		case 2:
			w.note("host result")
			d.Result = "Done by hand."
		case 3:
			w.note("edit")
			agreed = `{"n":9}`
			d.Approve, d.Args = true, []byte(agreed)
		default:
			d.Approve = true
		}
		if d.Approve {
			w.mu.Lock()
			w.approved[d.CallID+agreed] = agreed
			w.mu.Unlock()
		}
		decisions = append(decisions, d)
	}
	return decisions
}

// play is the host. It only ever knows what is in the store.
func (w *world) play() {
	for range 5 {
		c := w.store.load(w.t)
		decisions, prompt := w.decide(c), ""
		switch choice := w.intN(12); {
		case len(c.Entries) == 0, decisions == nil && choice > 6:
			prompt = "Go."
		case choice == 0 && c.Rewind(1) == nil:
			w.note("rewind")
			prompt = "Again."
		case choice == 1 && c.Compact("So far.") == nil:
			w.note("compact")
			prompt = "Next."
		case choice == 2 && decisions != nil:
			w.note("prompt in a pause")
			prompt = "No, wait."
		case choice == 3:
			w.note("deploy")
			w.deploy(strings.Replace(input, `"default":1`, `"default":1,"minimum":0`, 1))
		}

		entries := len(c.Entries)
		var group sync.WaitGroup
		if choice := w.intN(6); prompt == "" && choice < 2 {
			event, other := "double resume", w.store.load(w.t)
			if choice == 0 {
				event, other = "one value", c
			}
			w.note(event)
			group.Go(func() { w.run(other, "", decisions) })
		}
		w.run(c, prompt, decisions)
		group.Wait()
		if len(c.Entries) > entries { // else it may be as a crash has left it
			w.checkAnswers(c)
		}
	}
	w.checkRecord(w.store.load(w.t))
}
