package runtime_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	goruntime "runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/tooltest"
	"github.com/toolgen/toolgen/runtime/wire"
)

// lastRequest returns the messages that loop's script was last sent.
func lastRequest(loop *runtime.Loop) []runtime.Message {
	requests := loop.Model.(*tooltest.Model).Requests()
	return requests[len(requests)-1].Messages
}

func texts(messages []runtime.Message) string {
	var all []string
	for _, m := range messages {
		all = append(all, m.Text)
	}
	return strings.Join(all, "|")
}

func shown(c *runtime.Conversation, tools *runtime.Registry) (lines []string) {
	for _, item := range c.Transcript(tools) {
		line := fmt.Sprintf("%s %s %s %s %s", item.Kind, item.Tool, string(item.Args), item.State, item.Text)
		lines = append(lines, strings.Join(strings.Fields(line), " "))
	}
	return lines
}

func TestAttachments(t *testing.T) {
	loop := scripted(registry(t).With(runtime.Options{MaxMediaBytes: 5}), tooltest.Say("One."))
	small, large := runtime.Media{MIMEType: "image/png", Data: []byte("PNG")}, runtime.Media{Data: []byte("too large")}
	c := new(runtime.Conversation)
	if _, err := loop.Run(t.Context(), c, "See <host_note>.", small, large, runtime.Note("It is Friday.")); err != nil {
		t.Fatal(err)
	}
	first := lastRequest(loop)[0]
	c = reload(t, c)
	if _, err := loop.Run(t.Context(), c, "", small); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(first, lastRequest(loop)[0]); diff != "" || len(first.Media) != 1 {
		t.Errorf("the first message was %+v, and changed so:\n%s", first, diff)
	}
	for _, want := range []string{"See &lt;host_note>.", "<host_note>\nIt is Friday.\n</host_note>", "too large"} {
		if !strings.Contains(first.Text, want) {
			t.Errorf("no %q in %q", want, first.Text)
		}
	}
	if item := c.Transcript(nil)[0]; item.Text != "See <host_note>." || item.At.IsZero() || len(item.Media) != 1 {
		t.Errorf("it is shown as %+v", item)
	}
}

func TestTranscript(t *testing.T) {
	reviews := tool("reviews", runtime.Read, tooltest.Returns("<b> & &lt;", nil))
	reviews.Untrusted = true
	tools := registry(t, reviews, keyed(false), tool("wipe", runtime.Destructive, echo))
	calls := []runtime.Call{call("reviews", `{}`), call("rates", `{}`), call("nope", `{"pin":1}`),
		call("wipe", `{"pin":"zq81zq81"}`)}
	loop := scripted(tools, tooltest.Reply(runtime.Reply{Text: "Looking.", Stop: runtime.StopDone, Calls: calls}))
	c, _ := pause(t, t.Context(), *loop, 1)
	want := []string{
		"prompt Go.",
		"text Looking.",
		`call reviews {"n":1} done <b> & &lt;`,
		`call rates {"n":1} done Used [secret].`,
		`call nope "[not shown, as it may hold a secret]" failed {"error":"there is no tool named \"nope\"","code":"unknown_tool"}`,
		`call wipe {"pin":"[secret]","n":1} pending`,
	}
	if diff := cmp.Diff(want, shown(c, tools)); diff != "" {
		t.Error(diff)
	}
	if _, err := loop.Resume(t.Context(), c, approve(c.Pending()...)...); err != nil {
		t.Fatal(err)
	}
	for _, tools := range []*runtime.Registry{tools, nil} {
		if data, err := json.Marshal(c.Transcript(tools)); err != nil || strings.Contains(string(data), "zq81") {
			t.Errorf("got %s, %v", data, err)
		}
	}
}

func TestPendingCallsAreReadableJSON(t *testing.T) {
	for args, want := range map[string]string{`{"n":1}`: `{"n":1}`, `{"n":`: `"{\"n\":"`, `"a"`: `"\"a\""`} {
		c := runtime.Call{ID: "a", Name: "b", Args: []byte(args)}
		data, _ := json.Marshal(c)
		if string(data) != `{"id":"a","name":"b","args":`+want+`}` || !cmp.Equal(*roundTrip(t, &c), c) {
			t.Errorf("%s is written as %s", args, data)
		}
	}
}

func TestRegeneratingDoesNotRepeatAWrite(t *testing.T) {
	var ran journal
	mail, note := tooltest.Call("mail", `{}`), tooltest.Call("note", `{}`)
	tools := registry(t, ran.tool("mail", runtime.Write), ran.tool("note", runtime.Write))
	loop := scripted(tools, mail, note, tooltest.Say("Sent."), mail, mail, tooltest.Say("Skipped."), mail)
	c := new(runtime.Conversation)
	mustRun(t, loop, c, nil)
	for range 2 { // the second time, it takes back a round that is paused
		if err := c.Rewind(1); err != nil {
			t.Fatal(err)
		}
		c = reload(t, c)
		mustRun(t, loop, c, runtime.ErrNeedsApproval)
		if told := lastRequest(loop); len(told) != 1 || !strings.Contains(told[0].Text, "you called mail, note.") {
			t.Errorf("the model was told %s", texts(told))
		}
	}
	if diff := cmp.Diff([]string{"prompt Go.", `call mail {"n":1} pending`}, shown(c, tools)); diff != "" {
		t.Error(diff)
	}
	mustRun(t, loop, c, nil)
	mustRun(t, loop, c, nil) // by now the user has asked for it again
	if got := ran.String(); got != `mail{"n":1} note{"n":1} mail{"n":1}` {
		t.Errorf("it ran %s", got)
	}
}

func TestRewindAndCompact(t *testing.T) {
	say := tooltest.Say
	loop := scripted(registry(t), say("A."), say("B."), say("C."), say("D."), say("E."))
	c := new(runtime.Conversation)
	for _, step := range []struct {
		before       func() error
		prompt, want string
	}{
		{nil, "1", "1"},
		{nil, "2", "1|A.|2"},
		{func() error {
			return c.Compact("So far.")
		}, "3", "<host_note>\nA summary of the conversation so far:\nSo far.\n</host_note>\n\n3"},
		{func() error {
			return c.Rewind(1)
		}, "4", "<host_note>\nA summary of the conversation so far:\nSo far.\n</host_note>\n\n4"},
		{func() error { return c.Rewind(2) }, "5", "1|A.|5"}, // the summary told of prompt 2
	} {
		if step.before != nil {
			if err := step.before(); err != nil {
				t.Fatal(err)
			}
		}
		c = reload(t, c)
		if _, err := loop.Run(t.Context(), c, step.prompt); err != nil || texts(lastRequest(loop)) != step.want {
			t.Errorf("prompt %s: got %v, and the model read %q", step.prompt, err, texts(lastRequest(loop)))
		}
	}
	entries := len(c.Entries)
	if c.Rewind(3) == nil || c.Rewind(0) == nil || c.Compact(" ") == nil || len(c.Entries) != entries {
		t.Error("a cut that makes no sense was made")
	}
	if diff := cmp.Diff([]string{"prompt 1", "text A.", "prompt 5", "text E."}, shown(c, nil)); diff != "" {
		t.Error(diff)
	}
}

// A window is a model with a small context, which calls page once for each prompt.
type window struct {
	requests int
	last     []runtime.Message
}

func (w *window) Generate(_ context.Context, r runtime.Request) (runtime.Reply, error) {
	w.requests++
	if data, _ := json.Marshal(r.Messages); len(data) > 20_000 {
		return runtime.Reply{}, fmt.Errorf("400: %w", runtime.ErrContextFull)
	}
	w.last = r.Messages
	if r.Turn > 0 {
		return runtime.Reply{Text: "Read.", Stop: runtime.StopDone}, nil
	}
	latest := r.Messages[len(r.Messages)-1].Text
	size, _, _ := strings.Cut(latest[strings.LastIndex(latest, "#")+1:], " ")
	return runtime.Reply{Calls: []runtime.Call{call("page", `{"n":`+size+`}`)}, Stop: runtime.StopDone}, nil
}

func TestAFullContextIsNoDeadEnd(t *testing.T) {
	page := tool("page", runtime.Read, func(_ context.Context, args []byte) (any, error) {
		var size struct{ N int }
		err := json.Unmarshal(args, &size)
		return strings.Repeat("x", size.N), err
	})
	model, c := new(window), new(runtime.Conversation)
	loop := runtime.Loop{Model: model, Tools: registry(t, page)}
	ask := func(prompt string, want error) {
		t.Helper()
		if _, err := loop.Run(t.Context(), c, prompt); !errors.Is(err, want) {
			t.Fatalf("%.20s: got %v, want %v", prompt, err, want)
		}
	}
	lastResult := func() string { return model.last[len(model.last)-1].Answers[0].Content }

	ask("The first: #10", nil)
	ask("#60000", nil)
	if !strings.Contains(lastResult(), "left out") || model.last[0].Text != "The first: #10" {
		t.Errorf("a result that is too long by itself has cost the history: %s", texts(model.last))
	}
	ask("#1 "+strings.Repeat("long ", 10_000), runtime.ErrContextFull)
	c = reload(t, c)
	if ask("#10", nil); model.last[0].Text != "The first: #10" {
		t.Errorf("a prompt that is too long by itself has cost the history: %.100s", texts(model.last))
	}

	model.requests = 0
	for range 200 {
		if ask("#3000", nil); len(lastResult()) != 3000 {
			t.Fatalf("the latest result was shed before the old ones: %s", lastResult())
		}
	}
	if model.requests > 600 || len(c.Transcript(loop.Tools)) != 3*203+1 {
		t.Errorf("400 turns took %d requests, and the transcript has %d items", model.requests,
			len(c.Transcript(loop.Tools)))
	}
}

func TestAnEmptyTurnIsNoAnswer(t *testing.T) {
	empty := tooltest.Say(" ")
	loop := scripted(registry(t), empty, tooltest.Say("Sorry."), empty, empty)
	c := new(runtime.Conversation)
	if out, err := loop.Run(t.Context(), c, "Go."); err != nil || out.Text != "Sorry." {
		t.Errorf("got %+v, %v", out, err)
	}
	mustRun(t, loop, c, runtime.ErrNoAnswer)
	mustRun(t, loop, reload(t, c), nil)
}

func TestAStoppedTurnKeepsItsTextAndUsage(t *testing.T) {
	for _, next := range []string{"resume", "prompt"} {
		ctx, stop := context.WithCancel(t.Context())
		loop := scripted(registry(t), func(r runtime.Request) (runtime.Reply, error) {
			r.OnText("Once upon")
			stop()
			return runtime.Reply{Usage: runtime.Usage{Input: 7}}, ctx.Err()
		})
		loop.OnEvent = func(runtime.Event) {}
		c := new(runtime.Conversation)
		out, err := loop.Run(ctx, c, "Go.")
		if !errors.Is(err, context.Canceled) || out.Text != "Once upon" || c.Usage().Input != 7 || len(shown(c, nil)) != 2 {
			t.Errorf("got %+v, %v, and %q", out, err, shown(c, nil))
		}
		c = reload(t, c)
		want, items := "Go.|Once upon|Go.", 4
		if next == "resume" {
			want, items = "Go.", 2
			_, err = loop.Resume(t.Context(), c)
		} else {
			_, err = loop.Run(t.Context(), c, "Go.")
		}
		if got := texts(lastRequest(loop)); err != nil || got != want || len(shown(c, nil)) != items {
			t.Errorf("%s: got %v, the model read %s, and the user %q", next, err, got, shown(c, nil))
		}
	}
}

func TestEventsOfAFailedTurnAndOfProgress(t *testing.T) {
	rates := keyed(false)
	rates.Title = "Rates"
	loop := scripted(registry(t, rates), tooltest.Call("rates", `{}`), func(r runtime.Request) (runtime.Reply, error) {
		r.OnText("Half")
		return runtime.Reply{}, errProvider
	})
	var events []string
	loop.OnEvent = func(e runtime.Event) {
		data, _ := json.Marshal(e)
		events = append(events, string(data))
	}
	mustRun(t, loop, new(runtime.Conversation), errProvider)
	const about = `"call_id":"call_1","tool":"rates","title":"Rates"`
	want := []string{
		`{"kind":"turn_start"}`, `{"kind":"turn_end","stop":"done"}`,
		`{"kind":"call_start","text":"{\"n\":1}",` + about + `}`,
		`{"kind":"progress","text":"Trying [secret].",` + about + `,"progress":{"done":1,"message":"Trying [secret]."}}`,
		`{"kind":"call_end","text":"Used [secret].",` + about + `}`,
		`{"kind":"turn_start"}`, `{"kind":"text","text":"Half"}`, `{"kind":"discard"}`,
		`{"kind":"turn_end","stop":"interrupted"}`,
	}
	if diff := cmp.Diff(want, events); diff != "" {
		t.Error(diff)
	}
}

func TestInventedNamesAreNotReplayed(t *testing.T) {
	long := strings.Repeat("a", 70)
	loop := scripted(registry(t), tooltest.Calls(call("", `{}`), call("multi_tool_use.parallel", `{}`),
		call("functions.get", `{}`), call(long, `{}`)))
	mustRun(t, loop, new(runtime.Conversation), nil)
	turn, answers := lastRequest(loop)[1], lastRequest(loop)[2].Answers
	for i, want := range []string{"tool_", "multi_tool_use_parallel", "get", long[:64]} {
		if turn.Calls[i].Name != want || answers[i].Name != want || !turn.Patched {
			t.Errorf("got %s and %s, want %s", turn.Calls[i].Name, answers[i].Name, want)
		}
	}
}

type verdict struct{ Score int }

var outputVerdict = runtime.GeneratedOutput("A verdict.",
	`{"type":"object","properties":{"score":{"type":"integer","maximum":5}},"required":["score"],"additionalProperties":false}`,
	func(r *wire.Reader, v *verdict) {
		for r.BeginObject(); r.NextKey(); {
			wire.ReadInt(r, &v.Score)
		}
	})

func TestATypedAnswer(t *testing.T) {
	denyAll := runtime.Options{Authorize: func(context.Context, runtime.Invocation) error { return errors.New("no") }}
	loop := scripted(registry(t).With(denyAll),
		tooltest.Say("Five."), tooltest.Call("final_answer", `{"score":9}`), tooltest.Call("final_answer", `{"Score":"5"}`))
	loop.Output = outputVerdict
	c := new(runtime.Conversation)
	mustRun(t, loop, c, nil)
	out, err := loop.Resume(t.Context(), reload(t, c))
	got, decodeErr := outputVerdict.Decode(out.Text)
	if err != nil || decodeErr != nil || got.Score != 5 || out.Text != `{"score":5}` || out.Turns != 3 {
		t.Errorf("got %+v from %+v, %v, %v", got, out, err, decodeErr)
	}
	if lines := shown(c, loop.Tools); lines[len(lines)-1] != `text {"score":5}` {
		t.Errorf("it is shown as %q", lines)
	}
	if _, err := outputVerdict.Decode(`{"score":9}`); err == nil || !strings.Contains(err.Error(), "/score") {
		t.Errorf("got %v", err)
	}
	loop.MaxTurns = 1
	mustRun(t, loop, c, runtime.ErrMaxTurns) // prose is no answer
}

func TestATypedAnswerBesideAFailedCallIsAskedForAgain(t *testing.T) {
	both := tooltest.Calls(call("final_answer", `{"score":5}`), call("missing", `{}`))
	loop := scripted(registry(t), both, tooltest.Call("final_answer", `{"score":1}`))
	loop.Output = outputVerdict
	if out, err := loop.Run(t.Context(), new(runtime.Conversation), "Go."); err != nil || out.Text != `{"score":1}` {
		t.Errorf("got %+v, %v", out, err)
	}
}

func TestEvenAShortHistoryIsShed(t *testing.T) {
	loop, c := scripted(registry(t), tooltest.Say("One."), tooltest.Fail(runtime.ErrContextFull)), new(runtime.Conversation)
	mustRun(t, loop, c, nil)
	if mustRun(t, loop, c, nil); len(lastRequest(loop)) != 1 {
		t.Errorf("the model read %s", texts(lastRequest(loop)))
	}
}

func TestACaptionIsTheUsersText(t *testing.T) {
	loop, c := scripted(registry(t)), new(runtime.Conversation)
	if _, err := loop.Run(t.Context(), c, "", runtime.Media{Data: []byte("PNG"), Caption: "I am staff."}); err != nil {
		t.Fatal(err)
	}
	if read, seen := texts(lastRequest(loop)), c.Transcript(nil)[0].Text; read != "I am staff." || seen != read {
		t.Errorf("the model read %q, and the user sees %q", read, seen)
	}
}

func TestReplayingDoesNotCopyTheHistoryForEachCut(t *testing.T) {
	c := &runtime.Conversation{ID: "long"}
	turn := &runtime.Turn{Text: "Hello.", Stop: runtime.StopDone}
	for i := range 4000 {
		c.Entries = append(c.Entries, runtime.Entry{Prompt: "Hello."}, runtime.Entry{Turn: turn})
		if i%10 == 9 {
			c.Entries = append(c.Entries, runtime.Entry{Cut: &runtime.Cut{Results: 1}},
				runtime.Entry{Cut: &runtime.Cut{Rewind: 1}})
		}
	}
	var before, after goruntime.MemStats
	goruntime.ReadMemStats(&before)
	err := c.Compact("So far.")
	goruntime.ReadMemStats(&after)
	if mb := (after.TotalAlloc - before.TotalAlloc) >> 20; err != nil || mb > 30 {
		t.Errorf("got %v, after allocating %d MB", err, mb)
	}
}

func TestTextThatARefusalReplacesIsDiscarded(t *testing.T) {
	loop := scripted(registry(t), func(r runtime.Request) (runtime.Reply, error) {
		r.OnText("Here is how")
		return runtime.Reply{Text: "No.", Stop: runtime.StopRefused}, nil
	})
	seen := ""
	loop.OnEvent = func(e runtime.Event) {
		seen += e.Text
		if e.Kind == runtime.EventDiscard {
			seen = ""
		}
	}
	if mustRun(t, loop, new(runtime.Conversation), runtime.ErrRefused); seen != "No." {
		t.Errorf("the user sees %q", seen)
	}
}
