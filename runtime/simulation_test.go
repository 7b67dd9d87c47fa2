package runtime_test

import (
	"context"
	"errors"
	"fmt"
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
	for batch := range 100 {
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
		"crash", "cancel", "double resume", "stale", "provider error", "approved write", "unknown outcome",
		runtime.ErrMaxTurns.Error(), runtime.ErrMaxCalls.Error(), runtime.ErrNoProgress.Error(), runtime.ErrCutOff.Error(),
	} {
		if seen[event] < 20 {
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

	mu       sync.Mutex
	random   *rand.Rand
	writes   map[string]int  // by idempotency key
	approved map[string]bool // by idempotency key
	seen     map[string]bool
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
	w := &world{t: t, seed: seed, random: rand.New(rand.NewPCG(seed, 0)), writes: map[string]int{}, approved: map[string]bool{}, seen: map[string]bool{}}
	reviews := tool("reviews", runtime.Read, w.body(runtime.Read))
	reviews.Untrusted = true
	w.tools = registry(t, reviews, tool("read", runtime.Read, w.body(runtime.Read)),
		tool("write", runtime.Write, w.body(runtime.Write)), tool("close", runtime.Destructive, w.body(runtime.Destructive)),
	).With(runtime.Options{MaxResultBytes: 300})
	return w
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
		key := runtime.IdempotencyKey(ctx)
		w.mu.Lock()
		if effect != runtime.Read {
			if w.writes[key]++; w.writes[key] > 1 {
				w.errorf("the write %s ran twice", key)
			}
		}
		if effect == runtime.Destructive {
			if w.seen["approved write"] = true; !w.approved[key] {
				w.errorf("the write %s ran unapproved", key)
			}
		}
		w.mu.Unlock()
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
		}
		return "ok", nil
	}
}

func (p *process) Generate(ctx context.Context, req runtime.Request) (runtime.Reply, error) {
	p.checkHistory(req.Messages)
	switch {
	case p.mishap():
		return runtime.Reply{}, errCrashed
	case ctx.Err() != nil:
		return runtime.Reply{}, ctx.Err()
	case p.intN(15) == 0:
		return runtime.Reply{}, errProvider
	}
	reply := runtime.Reply{Text: "Well.", Stop: runtime.StopDone}
	args := []string{`{}`, `{}`, `{}`, `{"n":2}`, `{"n":"3"}`, `{"n":`, ``, "\xff"}
	if p.intN(8) == 0 {
		reply.Stop = []runtime.Stop{runtime.StopCutOff, runtime.StopRefused, runtime.StopContinue, runtime.StopMalformed}[p.intN(4)]
		args = []string{`{"url":"unfinished"}`}
	}
	for range p.intN(5) {
		reply.Calls = append(reply.Calls, runtime.Call{
			ID:   []string{"", "a", "a", "call_1", "call_7", "not portable", fmt.Sprint("id", p.intN(1e6))}[p.intN(7)],
			Name: []string{"read", "read", "read", "read", "reviews", "write", "write", "close", "missing"}[p.intN(9)],
			Args: []byte(args[p.intN(len(args))]),
		})
	}
	return reply, nil
}

// checkHistory checks that each call has exactly one result, in order.
func (w *world) checkHistory(messages []runtime.Message) {
	ids := map[string]bool{}
	for i, m := range messages {
		var answers []runtime.Answer
		if i+1 < len(messages) {
			answers = messages[i+1].Answers
		}
		if !slices.EqualFunc(m.Calls, answers, func(c runtime.Call, a runtime.Answer) bool {
			fresh := !ids[c.ID]
			ids[c.ID] = true
			return fresh && c.ID == a.ID && a.Content != "" && len(a.Content) < 500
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
	loop := runtime.Loop{Model: p, Tools: w.tools, Checkpoint: p.checkpoint, MaxTurns: maxTurns, MaxCalls: maxCalls, MaxRepeats: 2, MaxParallel: 2}

	var out runtime.Outcome
	var err error
	if prompt != "" {
		out, err = loop.Run(ctx, c, prompt)
	} else {
		out, err = loop.Resume(ctx, c, decisions...)
	}
	if errors.Is(err, errProvider) {
		w.note(errProvider.Error())
	} else if err != nil {
		w.note(err.Error())
	}
	if out.Turns > maxTurns || (err == runtime.ErrNeedsApproval) && len(out.Pending) == 0 {
		w.errorf("got %+v, %v", out, err)
	}
	w.checkEntries(c, len(out.Pending) > 0)
}

func (w *world) checkEntries(c *runtime.Conversation, paused bool) {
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
			if delete(open, e.Answered.CallID); e.Answered.OutcomeUnknown {
				w.note("unknown outcome")
			}
		}
	}
	if len(open) > 0 && !paused {
		w.errorf("the calls %v are left unanswered", slices.Collect(maps.Keys(open)))
	}
}

// play is the host. It only ever knows what is in the store.
func (w *world) play() {
	for range 4 {
		c := w.store.load(w.t)
		prompt := ""
		var decisions []runtime.Decision
		for _, pending := range c.Pending() {
			d := runtime.Decision{CallID: pending.ID, Approve: w.intN(4) > 0}
			w.mu.Lock()
			w.approved[c.ID+"-"+d.CallID] = w.approved[c.ID+"-"+d.CallID] || d.Approve
			w.mu.Unlock()
			decisions = append(decisions, d)
		}
		if len(c.Entries) == 0 || decisions == nil && w.intN(3) == 0 {
			prompt = "Go."
		}
		var group sync.WaitGroup
		if prompt == "" && w.intN(4) == 0 {
			w.note("double resume")
			again := w.store.load(w.t)
			group.Go(func() { w.run(again, "", decisions) })
		}
		w.run(c, prompt, decisions)
		group.Wait()
	}
}
