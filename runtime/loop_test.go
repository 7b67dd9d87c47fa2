package runtime_test

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/tooltest"
)

// A forever is a model that makes, on its nth turn, the calls that it returns.
type forever func(n int) []runtime.Call

func (f forever) Generate(_ context.Context, req runtime.Request) (runtime.Reply, error) {
	return runtime.Reply{Calls: f(len(req.Messages) / 2), Stop: runtime.StopDone,
		Usage: runtime.Usage{Input: 90, Output: 10}}, nil
}

func numbered(name string, n int) runtime.Call { return call(name, `{"n":`+strconv.Itoa(n)+`}`) }

func TestBounds(t *testing.T) {
	var ticks atomic.Int32
	for name, test := range map[string]struct {
		loop       runtime.Loop
		calls      func(n int) []runtime.Call
		want       error
		turns, ran int
	}{
		"turns": {runtime.Loop{}, func(n int) []runtime.Call {
			return []runtime.Call{numbered("read", n)}
		}, runtime.ErrMaxTurns, 10, 10},
		"tokens": {runtime.Loop{MaxTokens: 250}, func(n int) []runtime.Call {
			return []runtime.Call{numbered("read", n)}
		}, runtime.ErrMaxTokens, 3, 3},
		"calls": {runtime.Loop{MaxCalls: 3}, func(n int) []runtime.Call {
			return []runtime.Call{numbered("read", n), numbered("write", n)}
		}, runtime.ErrMaxCalls, 2, 3},
		"one read, spelled anew": {runtime.Loop{}, func(n int) []runtime.Call {
			return []runtime.Call{call("read", []string{`{"url":"a"}`, `{"n":1,"url":"a"}`, `{"URL":"a","n":"1"}`}[n%3])}
		}, runtime.ErrNoProgress, 4, 3},
		"one read, all at once": {runtime.Loop{}, func(int) []runtime.Call {
			return []runtime.Call{numbered("read", 1), numbered("read", 1), numbered("read", 1), numbered("read", 1)}
		}, runtime.ErrNoProgress, 1, 3},
		"two reads in turn": {runtime.Loop{}, func(n int) []runtime.Call {
			return []runtime.Call{numbered("read", n%2)}
		}, runtime.ErrNoProgress, 7, 6},
		"one write between reads": {runtime.Loop{}, func(n int) []runtime.Call {
			return []runtime.Call{numbered("set", 1), numbered("read", n)}
		}, runtime.ErrNoProgress, 4, 6},
		"one read between writes": {runtime.Loop{}, func(n int) []runtime.Call {
			return []runtime.Call{numbered("write", n), numbered("read", 1)}
		}, runtime.ErrMaxTurns, 10, 20},
		"a result that changes": {runtime.Loop{}, func(int) []runtime.Call {
			return []runtime.Call{numbered("clock", 1)}
		}, runtime.ErrMaxTurns, 10, 0},
		"a poll": {runtime.Loop{}, func(int) []runtime.Call {
			return []runtime.Call{numbered("poll", 1)}
		}, runtime.ErrMaxTurns, 10, 10},
		"an unknown tool": {runtime.Loop{}, func(int) []runtime.Call {
			return []runtime.Call{numbered("nope", 1)}
		}, runtime.ErrNoProgress, 4, 0},
	} {
		var ran journal
		poll := ran.tool("poll", runtime.Read)
		poll.Poll = true
		set := ran.tool("set", runtime.Write)
		set.Idempotent = true
		loop := test.loop
		loop.Model = forever(test.calls)
		loop.Tools = registry(t, ran.tool("read", runtime.Read), ran.tool("write", runtime.Write), poll, set,
			tool("clock", runtime.Read, func(context.Context, []byte) (any, error) { return ticks.Add(1), nil }))
		var c runtime.Conversation
		_, first := loop.Run(t.Context(), &c, "Go.")
		out, again := loop.Resume(t.Context(), reload(t, &c))
		if first != test.want || again != test.want || out.Turns != test.turns || len(ran.lines) != test.ran ||
			out.Usage.Output != 10*test.turns {
			t.Errorf("%s: got %v and then %v, with %+v and %d runs", name, first, again, out, len(ran.lines))
		}
		loop.Model = tooltest.Script(tooltest.Say("Sorry."))
		if out, err := loop.Run(t.Context(), &c, "Stop that."); err != nil || out.Turns != 1 {
			t.Errorf("%s: a new prompt gave %+v, %v", name, out, err)
		}
	}
}

func TestUnfinishedTurnsRunNothing(t *testing.T) {
	for stop, want := range map[runtime.Stop]error{
		runtime.StopCutOff: runtime.ErrCutOff, runtime.StopRefused: runtime.ErrRefused, runtime.StopContinue: nil,
		runtime.StopMalformed: nil,
	} {
		var ran journal
		model := tooltest.Script(tooltest.Reply(runtime.Reply{Stop: stop,
			Calls: []runtime.Call{call("write", `{}`), call("write", `{"n":`)}}), tooltest.Say("Done."))
		loop := runtime.Loop{Model: model, Tools: registry(t, ran.tool("write", runtime.Write))}
		var c runtime.Conversation
		_, err := loop.Run(t.Context(), &c, "Go.")
		if want != nil {
			loop.Run(t.Context(), &c, "Again.")
		}
		turn := model.Requests()[1].Messages[1]
		if err != want || ran.String() != "" || len(model.Answers()) != 2 || !turn.Patched ||
			string(turn.Calls[1].Args) != "{}" {
			t.Errorf("%s: got %v, ran %q, and replayed %+v", stop, err, &ran, turn)
		}
	}
	loop := runtime.Loop{Model: tooltest.Script(tooltest.Reply(runtime.Reply{Text: "Hi."}))}
	if _, err := loop.Run(t.Context(), new(runtime.Conversation), "Go."); err == nil {
		t.Error("a reply with no stop reason was taken")
	}
}

func TestReadsRunTogetherAndWritesInOrder(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		timed := func(context.Context, []byte) (any, error) {
			defer time.Sleep(time.Second)
			return time.Since(start).String(), nil
		}
		var calls []runtime.Call
		for i, name := range strings.Fields("r r r w w r r") {
			calls = append(calls, numbered(name, i))
		}
		model := tooltest.Script(tooltest.Calls(calls...), tooltest.Say("Done."))
		loop := runtime.Loop{Model: model, MaxParallel: 2,
			Tools: registry(t, tool("r", runtime.Read, timed), tool("w", runtime.Write, timed))}
		if _, err := loop.Run(t.Context(), new(runtime.Conversation), "Go."); err != nil {
			t.Fatal(err)
		}
		if got, want := contents(model), "0s 0s 1s 2s 3s 4s 4s"; got != want {
			t.Errorf("they started at %s, want %s", got, want)
		}
	})
}

func contents(model *tooltest.Model) string {
	var all []string
	for _, a := range model.Answers() {
		all = append(all, a.Content)
	}
	return strings.Join(all, " ")
}

func TestFatalEndsTheRunOnceAllIsAnswered(t *testing.T) {
	var ran journal
	gone := errors.New("the database is gone")
	model := tooltest.Script(tooltest.Calls(call("fatal", `{}`), call("write", `{}`)), tooltest.Say("Done."))
	loop := runtime.Loop{Model: model, Tools: registry(t, ran.tool("write", runtime.Write),
		tool("fatal", runtime.Read, tooltest.Returns(nil, runtime.Fatal(gone))))}
	var c runtime.Conversation
	if _, err := loop.Run(t.Context(), &c, "Go."); !errors.Is(err, gone) || len(model.Requests()) != 1 {
		t.Errorf("got %v", err)
	}
	if _, err := loop.Resume(t.Context(), &c); err != nil || len(model.Answers()) != 2 || ran.String() != "" {
		t.Errorf("got %v and the answers %s, and ran %q", err, contents(model), &ran)
	}
}

func TestEventsAndWarnings(t *testing.T) {
	turn := func(usage runtime.Usage, calls ...runtime.Call) tooltest.Step {
		return tooltest.Reply(runtime.Reply{Text: "Let me.", Stop: runtime.StopDone, Calls: calls, Usage: usage,
			CacheMiss: "tools_changed"})
	}
	model := tooltest.Script(
		turn(runtime.Usage{CacheWrite: 5}, call("read", `{"pin":"zq81"}`)),
		turn(runtime.Usage{CacheUnreported: true}, call("close", `{"pin":"zq81"}`)),
		turn(runtime.Usage{}))
	var events []string
	loop := runtime.Loop{
		Model: model, Tools: registry(t, tool("read", runtime.Read, echo), tool("close", runtime.Destructive, echo)),
		OnEvent: func(e runtime.Event) {
			if e.Kind != runtime.EventTurnStart && e.Kind != runtime.EventTurnEnd {
				events = append(events, fmt.Sprintf("%s %s %s|%.32s", e.Kind, e.CallID, e.Code, e.Text))
			}
		},
	}
	var c runtime.Conversation
	out, _ := loop.Run(t.Context(), &c, "Go.")
	loop.System = "Be brief."
	loop.Resume(t.Context(), &c, runtime.Decision{CallID: out.Pending[0].ID})
	want := []string{
		"text  |Let ", "text  |me.",
		`call_start call_1 |{"pin":"[secret]","n":1}`, `call_end call_1 |{"pin":"[secret]","n":1}`,
		"text  |Let ", "text  |me.",
		`pause call_2 |{"pin":"[secret]","n":1}`,
		`call_start call_2 |{"pin":"[secret]","n":1}`, `call_end call_2 denied|{"error":"The call did not run: `,
		"warning  |the tools or the system prompt h", "text  |Let ", "text  |me.",
		"warning  |the prompt cache was in use, but",
	}
	if diff := cmp.Diff(want, events); diff != "" {
		t.Error(diff)
	}
	if requests := model.Requests(); requests[1].Messages[1].StaleReasoning || !requests[2].Messages[1].StaleReasoning {
		t.Error("reasoning must be stale after the system prompt has changed, and only then")
	}
}

func TestTextThatWasNotStreamedIsAnEventToo(t *testing.T) {
	script := tooltest.Script(tooltest.Say("One two."))
	var pieces []string
	loop := runtime.Loop{Model: unstreamed{script}, OnEvent: func(e runtime.Event) { pieces = append(pieces, e.Text) }}
	_, err := loop.Run(t.Context(), new(runtime.Conversation), "Go.")
	if err != nil || strings.Join(pieces, "|") != "|One two.|" {
		t.Errorf("got %q, %v", pieces, err)
	}
}

type unstreamed struct{ runtime.Model }

func (m unstreamed) Generate(ctx context.Context, req runtime.Request) (runtime.Reply, error) {
	req.OnText = nil
	return m.Model.Generate(ctx, req)
}

// BenchmarkTurn times the loop's own work for a turn with one call.
func BenchmarkTurn(b *testing.B) {
	for _, turns := range []int{10, 1000} {
		b.Run(strconv.Itoa(turns), func(b *testing.B) {
			loop := runtime.Loop{
				Model:    forever(func(n int) []runtime.Call { return []runtime.Call{numbered("read", n)} }),
				Tools:    registry(b, tool("read", runtime.Read, echo)),
				MaxTurns: turns, MaxCalls: turns,
			}
			for b.Loop() {
				if _, err := loop.Run(b.Context(), new(runtime.Conversation), "Go."); err != runtime.ErrMaxTurns {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*turns), "ns/turn")
		})
	}
}
