package conformance

import (
	"bytes"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/schema"
	"github.com/toolgen/toolgen/runtime/wire"
)

// Run tests an adapter against the scripted server, with and without streaming.
func Run(t *testing.T, a Adapter) {
	for _, test := range []struct {
		name string
		run  func(*testing.T, subject)
	}{
		{"Round", testRound},
		{"IdenticalRuns", testIdenticalRuns},
		{"NoToolsOrSystem", testNoToolsOrSystem},
		{"StopReasons", testStopReasons},
		{"CutOffTurn", testCutOffTurn},
		{"ContinuedTurn", testContinuedTurn},
		{"EmptyTurn", testEmptyTurn},
		{"BadIDs", testBadIDs},
		{"InventedNames", testInventedNames},
		{"BadArguments", testBadArguments},
		{"FailedTool", testFailedTool},
		{"ForcedChoice", testForcedChoice},
		{"PromptAfterResult", testPromptAfterResult},
		{"EarlierRelease", testEarlierRelease},
		{"MovedConversation", testMovedConversation},
		{"TypedAnswer", testTypedAnswer},
		{"Media", testMedia},
		{"BadMedia", testBadMedia},
		{"RefusedMedia", testRefusedMedia},
		{"RefusedTurn", testRefusedTurn},
		{"PassingFailure", testPassingFailure},
		{"ForeignPause", testForeignPause},
		{"Simulation", testSimulation},
		{"ProviderError", testProviderError},
		{"TooLong", testTooLong},
		{"Shedding", testShedding},
		{"KeyInError", testKeyInError},
		{"ForeignTurn", testForeignTurn},
		{"ChangedSystemPrompt", testChangedSystemPrompt},
		{"Strict", testStrict},
	} {
		t.Run(test.name, func(t *testing.T) { a.eachMode(t, test.run) })
	}
	t.Run("BrokenStream", func(t *testing.T) { testBrokenStream(t, subject{a, true}) })
	t.Run("RefusalInStream", func(t *testing.T) { testRefusalInStream(t, subject{a, true}) })
	t.Run("StoppedStream", func(t *testing.T) { testStoppedStream(t, subject{a, true}) })
}

var (
	bigCall   = runtime.Call{ID: "call_1", Name: "echo", Args: []byte(`{"zebra":` + bigInteger + `,"apple":"é😀"}`)}
	smallCall = runtime.Call{ID: "call_2", Name: "echo", Args: []byte(`{"zebra":1}`)}
	asking    = Turn{Text: "I will look that up.", Calls: []runtime.Call{bigCall, smallCall}}
	answering = Turn{Text: "All done, <b>é</b> 😀."}
)

func testRound(t *testing.T, s subject) {
	f := s.start(t, Options{}, asking, answering, answering)
	out := f.mustRun("Where is it?")
	f.reload()
	f.mustRun("Thanks.")

	want := runtime.Usage{
		Input: uncachedTokens + readTokens + writtenTokens, Output: answerTokens + thoughtTokens, CacheRead: readTokens,
	}
	if s.API.cacheWrites {
		want.CacheWrite = writtenTokens
	}
	if out.Text != answering.Text || out.Usage != want.Add(want) {
		t.Errorf("outcome %+v, want the text %q and twice the usage %+v", out, answering.Text, want)
	}
	if want := asking.Text + answering.Text + answering.Text; s.stream && f.model.streamed.String() != want {
		t.Errorf("streamed %q, want %q", f.model.streamed.String(), want)
	}
	f.wantRan(string(bigCall.Args), string(smallCall.Args))

	defs, err := f.loop.Tools.Definitions(schema.Format{Provider: s.API.provider})
	if err != nil {
		t.Fatal(err)
	}
	seen := f.server.seen()
	for i, r := range seen {
		if !bytes.Equal(r.tools, defs.JSON) || !strings.Contains(string(r.tools), echoSchema) ||
			r.system != f.loop.System {
			t.Errorf("request %d has the system prompt %q and the tools\n%s\nwant\n%s", i, r.system, r.tools, defs.JSON)
		}
	}
	wantExtended(t, seen)
	calls, results := seen[2].all(call), seen[2].all(result)
	callBack := len(calls) == 2 && calls[0].id == bigCall.ID && calls[0].text == string(bigCall.Args)
	if !callBack || results[0].text != string(bigCall.Args) || results[0].isError {
		t.Errorf("the calls came back as %+v, with the results %+v", calls, results)
	}
	if said := seen[2].all(modelText); len(said) != 2 || said[0].text != asking.Text || said[1].text != answering.Text {
		t.Errorf("the model's text came back as %+v", said)
	}
}

// wantExtended checks that each request's history starts with that of the one before.
func wantExtended(t testing.TB, seen []request) {
	t.Helper()
	for i := 1; i < len(seen); i++ {
		before, after := seen[i-1].history, seen[i].history
		if len(after) < len(before) || !slices.Equal(before, after[:len(before)]) {
			t.Errorf("request %d does not extend the one before:\n%s\n%s", i, before, after)
		}
	}
}

func testIdenticalRuns(t *testing.T, s subject) {
	distinct := map[string]bool{}
	for range 100 {
		f := s.start(t, Options{}, asking, answering)
		f.mustRun("Where is it?")
		distinct[strings.Join(f.server.Bodies(), "\n")] = true
	}
	if len(distinct) != 1 {
		t.Errorf("100 runs sent %d different sets of bodies", len(distinct))
	}
}

func testNoToolsOrSystem(t *testing.T, s subject) {
	f := s.start(t, Options{}, answering)
	f.loop.System, f.loop.Tools = "", registry(t)
	f.mustRun("Hello.")
	if r := f.server.last(); r.tools != nil || r.system != "" {
		t.Errorf("sent %s", r.body)
	}
}

func testStopReasons(t *testing.T, s subject) {
	for _, reason := range slices.Sorted(maps.Keys(s.API.stops)) {
		f := s.start(t, Options{}, Turn{Text: "So.", Calls: asking.Calls, Stop: reason})
		reply, err := f.model.Generate(t.Context(), Request(f.loop.Tools))
		want := s.API.stops[reason]
		if reply.Stop != want || (err != nil) != (want == "") {
			t.Errorf("%s gives %q and the error %v, want %q", reason, reply.Stop, err, want)
		}
		wantCalls := 2
		if s.API == Messages && want == runtime.StopRefused {
			wantCalls = 0
		}
		if err == nil && (len(reply.Calls) != wantCalls || reply.Model != "mock" || reply.ResponseID == "") {
			t.Errorf("%s gives %+v", reason, reply)
		}
	}
}

func testCutOffTurn(t *testing.T, s subject) {
	cut := runtime.Call{ID: "call_2", Name: "echo", Args: []byte(`{"zebra":12`)}
	f := s.start(t, Options{},
		Turn{Calls: []runtime.Call{bigCall, cut}, Stop: s.API.cutOff}, Turn{Stop: s.API.cutOff}, answering)
	for range 2 {
		if _, err := f.loop.Run(t.Context(), f.conversation, "Go on."); !errors.Is(err, runtime.ErrCutOff) {
			t.Fatalf("error %v, want ErrCutOff", err)
		}
	}
	f.mustRun("Be brief.")
	f.wantRan()
	wantExtended(t, f.server.seen())
}

func testContinuedTurn(t *testing.T, s subject) {
	for reason, stop := range s.API.stops {
		if stop != runtime.StopContinue {
			continue
		}
		f := s.start(t, Options{}, Turn{Text: "First,", Stop: reason}, asking, answering)
		f.mustRun("Where is it?")
		f.wantRan(string(bigCall.Args), string(smallCall.Args))
		wantExtended(t, f.server.seen())
		if said := f.server.last().all(modelText); len(said) != 2 || said[0].text != "First," {
			t.Errorf("after %s, the model's text came back as %+v", reason, said)
		}
	}
}

func testEmptyTurn(t *testing.T, s subject) {
	f := s.start(t, Options{}, Turn{Calls: asking.Calls}, Turn{}, answering)
	if out := f.mustRun("Where is it?"); out.Text != answering.Text {
		t.Errorf("text %q, want that of the turn after the empty one", out.Text)
	}
	wantExtended(t, f.server.seen())
}

func testBadIDs(t *testing.T, s subject) {
	var calls []runtime.Call
	for i, id := range []string{"same", "same", "", "functions.echo:0", strings.Repeat("signed", 20)} {
		calls = append(calls, runtime.Call{ID: id, Name: "echo", Args: encode(object{"zebra": i})})
	}
	f := s.start(t, Options{}, Turn{Calls: calls}, Turn{Calls: []runtime.Call{calls[0], calls[3]}}, answering,
		answering)
	f.mustRun("Where is it?")
	f.reload()
	f.mustRun("Thanks.")
	f.wantRan(`{"zebra":0}`, `{"zebra":1}`, `{"zebra":2}`, `{"zebra":3}`, `{"zebra":4}`,
		`{"zebra":0}`, `{"zebra":3}`)
	wantExtended(t, f.server.seen())
}

// The server refuses a name that is not portable.
func testInventedNames(t *testing.T, s subject) {
	var calls []runtime.Call
	for i, name := range []string{"", "multi_tool_use.parallel", strings.Repeat("long", 60), "functions.echo"} {
		calls = append(calls, runtime.Call{ID: fmt.Sprint("c", i), Name: name, Args: smallCall.Args})
	}
	f := s.start(t, Options{}, Turn{Calls: calls}, answering)
	f.mustRun("Where is it?")
	f.wantRan(string(smallCall.Args))
}

func testBadArguments(t *testing.T, s subject) {
	bad := []string{`{"zebra":1,"zebra":2}`}
	if s.API.textArgs || (s.stream && s.API == Messages) {
		bad = append(bad, `{"zebra":12`, `zebra`, `[1]`)
	}
	for _, args := range bad {
		calls := []runtime.Call{{ID: "a", Name: "echo", Args: []byte(args)}, {ID: "b", Name: "echo"}}
		f := s.start(t, Options{}, Turn{Calls: calls}, answering)
		f.mustRun("Where is it?")
		f.wantRan(`{}`)
		if got := f.server.last().all(result)[0].text; !strings.Contains(got, "invalid_arguments") {
			t.Errorf("the result for %s is %s", args, got)
		}
	}
}

func testFailedTool(t *testing.T, s subject) {
	f := s.start(t, Options{}, Turn{Calls: []runtime.Call{{ID: "a", Name: "missing", Args: []byte("{}")}}}, answering)
	f.mustRun("Where is it?")
	got := f.server.last().all(result)[0]
	if got.isError != s.API.flagsErrors || !strings.Contains(got.text, "unknown_tool") {
		t.Errorf("the result is %+v", got)
	}
}

// foreignID is that of a call which another provider has made.
const foreignID = "toolu_other"

func testForeignTurn(t *testing.T, s subject) {
	f := s.start(t, Options{}, answering)
	req := Request(f.loop.Tools)
	req.Messages = append(req.Messages,
		runtime.Message{
			Role: runtime.RoleModel, Text: asking.Text,
			Calls:    []runtime.Call{{ID: foreignID, Name: "echo", Args: bigCall.Args}},
			Provider: "other", Native: []byte(`["private"]`),
		},
		runtime.Message{Role: runtime.RoleTool,
			Answers: []runtime.Answer{{ID: foreignID, Name: "echo", Content: "Here."}}})
	if _, err := f.model.Generate(t.Context(), req); err != nil {
		t.Fatal(err)
	}
	r := f.server.last()
	rebuilt := r.all(call)[0].text == string(bigCall.Args) && r.all(modelText)[0].text == asking.Text
	if !rebuilt || bytes.Contains(r.body, []byte("private")) {
		t.Errorf("sent %s", r.body)
	}
}

// The server refuses a forced call after a result.
func testForcedChoice(t *testing.T, s subject) {
	f := s.start(t, Options{Force: true}, asking, answering, asking, answering)
	f.mustRun("Where is it?")
	f.mustRun("Again.")
	for i, r := range f.server.seen() {
		if want := i%2 == 0; r.forced != want {
			t.Errorf("request %d forces a call: %t, want %t", i+1, r.forced, want)
		}
	}
}

// Prose gets a reminder, and the next prompt follows the result of the answer.
func testTypedAnswer(t *testing.T, s subject) {
	final := Turn{Calls: []runtime.Call{{ID: "f", Name: "final_answer", Args: smallCall.Args}}}
	f := s.start(t, Options{}, answering, final, final)
	f.loop.Output = runtime.GeneratedOutput("The answer.", echoSchema, func(r *wire.Reader, zebra *int) {
		for r.BeginObject(); r.NextKey(); {
			wire.ReadInt(r, zebra)
		}
	})
	for range 2 {
		if out := f.mustRun("Which?"); out.Text != string(smallCall.Args) {
			t.Errorf("the answer is %s", out.Text)
		}
		f.reload()
	}
	wantExtended(t, f.server.seen())
}

// A bound leaves a result with no reply after it, and an error leaves a prompt so.
func testPromptAfterResult(t *testing.T, s subject) {
	f := s.start(t, Options{}, asking, Turn{Status: http.StatusBadRequest}, answering)
	f.loop.MaxTurns = 1
	for _, prompt := range []string{"Where is it?", "Go on."} {
		if _, err := f.loop.Run(t.Context(), f.conversation, prompt); err == nil {
			t.Fatalf("no error after %q", prompt)
		}
	}
	f.mustRun("Well?")
	wantExtended(t, f.server.seen())
}

// Each of these files has a conversation that the first release saved, and the
// history that it sent for the prompt "Thanks.".
//
//go:embed testdata/*_v1.json
var earlierRelease embed.FS

type earlier struct {
	Conversation *runtime.Conversation
	Next         []json.RawMessage `json:"next_request"`
}

func readEarlier(t *testing.T, api *API) (saved earlier) {
	data, err := earlierRelease.ReadFile("testdata/" + string(api.provider) + "_v1.json")
	if err := errors.Join(err, json.Unmarshal(data, &saved)); err != nil {
		t.Fatal(err)
	}
	return saved
}

func testEarlierRelease(t *testing.T, s subject) {
	f := s.start(t, Options{}, answering)
	saved := readEarlier(t, s.API)
	f.conversation = saved.Conversation
	f.mustRun("Thanks.")
	got := f.server.last().history
	same := func(a string, b json.RawMessage) bool { return canonical([]byte(a)) == canonical(b) }
	if !slices.EqualFunc(got, saved.Next, same) {
		t.Errorf("the history is\n%s\nwant\n%s", got, encode(saved.Next))
	}
}

// A conversation that the first release saved on any API goes on with this one.
func testMovedConversation(t *testing.T, s subject) {
	for _, from := range []*API{Messages, Responses, Chat, Gemini} {
		f := s.start(t, Options{}, asking, answering)
		f.conversation = readEarlier(t, from).Conversation
		f.mustRun("Again.")
		wantExtended(t, f.server.seen())
	}
}

// The server knows which reasoning must survive a change, and which must not.
func testChangedSystemPrompt(t *testing.T, s subject) {
	f := s.start(t, Options{}, asking, answering, answering, answering)
	f.mustRun("Where is it?")
	f.loop.System = "Be formal."
	f.mustRun("Again.")
	f.mustRun("Thanks.")
	wantExtended(t, f.server.seen()[2:])
}

func testStrict(t *testing.T, s subject) {
	if s.API == Gemini {
		t.Skip("Gemini has no strict mode")
	}
	nulls := runtime.Call{ID: "a", Name: "echo", Args: []byte(`{"zebra":1,"apple":null}`)}
	f := s.start(t, Options{Strict: true}, Turn{Calls: []runtime.Call{nulls}}, answering)
	tools := []runtime.Tool{f.tool("echo", echoSchema)}
	for _, name := range slices.Sorted(maps.Keys(hardSchemas)) {
		tools = append(tools, f.tool(name, hardSchemas[name]))
	}
	f.loop.Tools = registry(t, tools...)
	f.mustRun("Where is it?")
	f.wantRan(`{"zebra":1}`)

	defs, err := f.loop.Tools.Definitions(schema.Format{Provider: s.API.provider, Strict: true})
	r := f.server.last()
	mostAreStrict := len(r.strict) >= len(tools)/2 && len(r.strict)+len(defs.NotStrict) == len(tools)
	if err != nil || !bytes.Equal(r.tools, defs.JSON) || !mostAreStrict {
		t.Errorf("%d of %d tools are strict, and %v are not (error %v):\n%s",
			len(r.strict), len(tools), defs.NotStrict, err, r.tools)
	}
}
