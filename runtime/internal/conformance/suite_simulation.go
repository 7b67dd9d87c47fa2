package conformance

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/tooltest"
)

// testSimulation mixes the loop's features at random. The server judges every request.
// Each must extend the one before unless the history was changed on purpose, and
// whatever has happened, the next prompt must get its answer.
func testSimulation(t *testing.T, s subject) {
	for seed := range uint64(12) {
		sim := newSimulation(t, s, seed)
		for range 10 {
			sim.step()
		}
		sim.play(answering)
		if out := sim.mustRun("At last."); out.Text != answering.Text || t.Failed() {
			t.Fatalf("seed %d ends with %q, after %s", seed, out.Text, sim.actions)
		}
	}
}

type simulation struct {
	*fixture
	subject subject
	random  *rand.Rand
	actions []string
	count   int // makes texts, arguments and IDs differ
	stable  int // the index of the first request that later ones must extend
}

func newSimulation(t *testing.T, s subject, seed uint64) *simulation {
	sim := &simulation{fixture: s.start(t, Options{}), subject: s, random: rand.New(rand.NewPCG(seed, 0))}
	erase, look := sim.tool("erase", echoSchema), sim.tool("look", echoSchema)
	erase.Effect = runtime.Destructive
	look.Func = func(context.Context, []byte) (any, error) { return PNG(8), nil }
	sim.loop.Tools = registry(t, sim.tool("echo", echoSchema), erase, look)
	if seed%2 == 1 {
		var err error
		if sim.loop.Tools, err = sim.loop.Tools.OnDemand("echo"); err != nil {
			t.Fatal(err)
		}
	}
	return sim
}

// play replaces the rest of the server's script.
func (sim *simulation) play(script ...Turn) {
	sim.server.mu.Lock()
	defer sim.server.mu.Unlock()
	sim.server.script = script
}

// turn returns one with up to two calls, of which some are odd.
func (sim *simulation) turn() Turn {
	sim.count++
	turn := Turn{Text: []string{"", fmt.Sprint("Turn ", sim.count, ".")}[sim.random.IntN(2)]}
	for range sim.random.IntN(3) {
		sim.count++
		name := []string{"echo", "erase", "look", "no.such", "find_tools"}[sim.random.IntN(5)]
		id := []string{"", "same", fmt.Sprint("id", sim.count)}[sim.random.IntN(3)]
		args := encode(object{"zebra": sim.count, "apple": strings.Repeat("pip ", 150)})
		turn.Calls = append(turn.Calls, runtime.Call{ID: id, Name: name, Args: args})
	}
	return turn
}

// run sends a prompt, and mostly decides on the calls that are held.
func (sim *simulation) run(ctx context.Context, loop runtime.Loop) {
	sim.count++
	var with []runtime.Attachment
	if sim.random.IntN(3) == 0 {
		with = append(with, PNG(sim.count), runtime.Note("A note."))
	}
	out, err := loop.Run(ctx, sim.conversation, fmt.Sprint("Prompt ", sim.count, "."), with...)
	for errors.Is(err, runtime.ErrNeedsApproval) && sim.random.IntN(4) > 0 {
		sim.reload()
		decision := runtime.Decision{CallID: out.Pending[0].ID, Approve: sim.random.IntN(2) == 0}
		out, err = loop.Resume(ctx, sim.conversation, decision)
	}
}

func (sim *simulation) step() {
	api, ctx := sim.subject.API, sim.t.Context()
	ask := func(middle ...Turn) {
		sim.play(slices.Concat([]Turn{sim.turn()}, middle, []Turn{sim.turn(), answering})...)
		sim.run(ctx, sim.loop)
	}
	changesHistory := false
	actions := map[string]func(){
		"ask":  func() { ask(sim.turn()) },
		"fail": func() { ask(Turn{Status: http.StatusBadRequest}) },
		"odd stop": func() {
			turn, reasons := sim.turn(), slices.Sorted(maps.Keys(api.stops))
			turn.Stop = reasons[sim.random.IntN(len(reasons))]
			if api.stops[turn.Stop] == runtime.StopContinue { // no pause follows thinking alone
				turn.Text += "First,"
			}
			ask(turn)
		},
		"bound": func() {
			loop := sim.loop
			loop.MaxTurns = 1
			sim.play(sim.turn())
			sim.run(ctx, loop)
		},
		"stop": func() {
			ctx, cancel := context.WithCancel(ctx)
			defer cancel()
			loop := sim.loop
			loop.Model = sim.model.model
			loop.OnEvent = func(e runtime.Event) {
				if e.Kind == runtime.EventText {
					cancel()
				}
			}
			_, events := api.write(answering)
			sim.play(Turn{Text: answering.Text, events: len(events) - 1, hangs: true})
			sim.run(ctx, loop)
		},
		"other provider": func() {
			loop := sim.loop
			loop.Model = tooltest.Script(tooltest.Call("erase", `{"zebra":0}`), tooltest.Say("Elsewhere."))
			sim.run(ctx, loop)
		},
		"too long": func() {
			ask(Turn{Status: http.StatusBadRequest, Body: string(encode(api.tooLong)), forgets: true})
			changesHistory = true
		},
		"refused turn": func() {
			ask(badRequest(turnRefusals[0]))
			changesHistory = true
		},
		"compact": func() { changesHistory = sim.conversation.Compact(fmt.Sprint("Summary ", sim.count)) == nil },
		"rewind": func() {
			changesHistory = sim.conversation.Rewind(1+sim.random.IntN(2)) == nil
			sim.server.played, sim.server.signed = nil, nil
		},
	}
	name := slices.Sorted(maps.Keys(actions))[sim.random.IntN(len(actions))]
	sim.actions = append(sim.actions, name)
	actions[name]()
	sim.reload()

	seen := sim.server.seen()
	if changesHistory {
		sim.stable = len(seen)
	}
	wantExtended(sim.t, seen[sim.stable:])
}
