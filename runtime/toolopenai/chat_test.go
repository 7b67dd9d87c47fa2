package toolopenai_test

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/packages/ssestream"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/conformance"
	"github.com/toolgen/toolgen/runtime/toolopenai"
)

func chatReply(t *testing.T, body string, stream bool) runtime.Reply {
	t.Helper()
	server := conformance.NewServer(t, conformance.Chat, conformance.Turn{Body: body})
	req := conformance.Request(conformance.Echo(t))
	model := toolopenai.NewChat(client(server.URL), openai.ChatCompletionNewParams{}, toolopenai.Stream(stream))
	return conformance.Exchange(t, model, &req)
}

func spelled(calls []runtime.Call) string {
	var text []string
	for _, c := range calls {
		text = append(text, fmt.Sprintf("%s:%s%s", c.ID, c.Name, c.Args))
	}
	return strings.Join(text, " ")
}

func TestChatStreamsOfCompatibleServers(t *testing.T) {
	const x = `{"x":1}`
	piece := func(index int, id, name, args string) string {
		return fmt.Sprintf(`{"choices":[{"delta":{"tool_calls":[{"index":%d,"id":%q,"function":{"name":%q,"arguments":%q}}]}}]}`+"\n", index, id, name, args)
	}
	for name, test := range map[string]struct{ pieces, want string }{
		"one index": {piece(0, "a", "f", "") + piece(0, "b", "g", `{"x":`) + piece(0, "", "", "1}"),
			`a:f b:g{"x":1}`},
		"one index, no IDs": {piece(0, "", "f", `{"x":1}`) + piece(0, "", "f", "") + piece(0, "", "", `{"x":2}`) +
			piece(0, "", "g", "{}"), `:f{"x":1} :f{"x":2} :g{}`},
		"interleaved": {piece(0, "a", "f", "{") + piece(1, "b", "g", "{") + piece(0, "", "", "}") +
			piece(1, "", "", "}"), `a:f{} b:g{}`},
		"name in each piece": {piece(0, "a", "f", "{") + piece(0, "a", "f", "}") + piece(0, "a", "f", ""), `a:f{}`},
		"name in pieces":     {piece(0, "a", "get_", "") + piece(0, "", "it", "{}"), `a:get_it{}`},
		"whole and twice":    {piece(0, "a", "f", x) + piece(0, "a", "f", x), "a:f" + x},
		"twice, no ID":       {piece(0, "", "f", x) + piece(0, "", "f", `{"x": 1}`), `:f{"x": 1}`},
		"twice, two indexes": {piece(0, "a", "f", x) + piece(1, "a", "f", x), "a:f" + x},
		"twice, in pieces":   {strings.Repeat(piece(0, "a", "f", `{"x"`)+piece(0, "", "", ":1}"), 2), "a:f" + x},
		"pieces, then whole": {piece(0, "a", "f", `{"x"`) + piece(0, "", "", ":1}") + piece(0, "", "", x), "a:f" + x},
		"two of a kind":      {piece(0, "a", "f", x) + piece(1, "b", "f", x), "a:f" + x + " b:f" + x},
		"{} first": {piece(0, "a", "f", "{}") + piece(0, "", "", `{"x"`) + piece(0, "", "", ":1}"),
			"a:f" + x},
		"{} last": {piece(0, "a", "f", x) + piece(0, "a", "f", "{}"), "a:f" + x},
		"restating": {piece(0, "a", "f", "{}") + piece(0, "", "", `{"x`) + piece(0, "", "", `{"x":`) +
			piece(0, "", "", x), "a:f" + x},
		"restating, closed": {piece(0, "a", "f", `{"x":"a"}`) + piece(0, "a", "f", `{"x":"ab","y":1}`),
			`a:f{"x":"ab","y":1}`},
		"nested alike": {piece(0, "a", "f", `{"x":`) + piece(0, "", "", x) + piece(0, "", "", "}"),
			`a:f{"x":{"x":1}}`},
		"two values": {piece(0, "a", "f", x) + piece(0, "", "", `{"y":2}`), "a:f" + x + `{"y":2}`},
		"arguments under the next index": {piece(0, "a", "f", "") + piece(1, "", "", x) + piece(1, "b", "g", "{}") +
			piece(2, "", "", `{"y"`) + piece(3, "", "", ":2}"), "a:f" + x + ` b:g{"y":2}`},
		"one index, interleaved by ID": {piece(0, "a", "f", `{"x":`) + piece(0, "b", "f", `{"x":`) +
			piece(0, "a", "", "1}") + piece(0, "b", "f", "2}"), "a:f" + x + ` b:f{"x":2}`},
		"one ID for all": {piece(0, "a", "f", `{"x":`) + piece(1, "a", "f", `{"x":`) +
			piece(0, "a", "", "1}") + piece(1, "a", "", "2}"), "a:f" + x + ` a:f{"x":2}`},
		"arguments before the name": {piece(0, "a", "f", x) + piece(1, "", "", x) + piece(1, "b", "g", ""),
			"a:f" + x + " b:g" + x},
		"ID in each piece": {piece(0, "a", "f", "{") + piece(0, "b", "", "}"), `a:f{}`},
	} {
		const end = `{"choices":[{"delta":{},"finish_reason":"stop"}]}
			{"choices":[],"usage":{"prompt_tokens":5}}
			[DONE]`
		reply := chatReply(t, test.pieces+end, true)
		got := spelled(reply.Calls)
		if got != test.want || reply.Stop != runtime.StopDone ||
			reply.Usage != (runtime.Usage{Input: 5, CacheUnreported: true}) {
			t.Errorf("%s: calls %s, want %s, in %+v", name, got, test.want, reply)
		}
	}
}

func TestChatMessagesOfCompatibleServers(t *testing.T) {
	for _, test := range []struct{ message, calls, native string }{
		{
			`{"reasoning":"Hm.","tool_calls":[{"id":"a","function":{"name":"f","arguments":{"n":9007199254740993}},"extra_content":{"k":1}}]}`, `a:f{"n":9007199254740993}`,
			`{"role":"assistant","reasoning":"Hm.","tool_calls":[{"id":"a","type":"function","function":{"name":"f","arguments":"{\"n\":9007199254740993}"},"extra_content":{"k":1}}]}`,
		},
		{`{"function_call":{"name":"f","arguments":"{}"}}`, `:f{}`, `{"role":"assistant","tool_calls":[{"id":"","type":"function","function":{"name":"f","arguments":"{}"}}]}`},
		{`{"content":null,"refusal":"No.","tool_calls":[]}`, "",
			`{"role":"assistant","content":"No.","refusal":"No."}`},
	} {
		for key, stream := range map[string]bool{"message": false, "delta": true} {
			reply := chatReply(t, fmt.Sprintf(`{"choices":[{%q:%s,"finish_reason":"stop"}]}`, key, test.message),
				stream)
			if spelled(reply.Calls) != test.calls || (reply.Stop == runtime.StopRefused) != (test.calls == "") {
				t.Errorf("%s %s gives %+v", key, test.message, reply)
			}
			var got, want any
			if errors.Join(json.Unmarshal(reply.Native, &got), json.Unmarshal([]byte(test.native), &want)) != nil ||
				!reflect.DeepEqual(got, want) {
				t.Errorf("%s %s is kept as %s", key, test.message, reply.Native)
			}
		}
	}
}

// However a server cuts up or repeats the arguments, they come out as they were.
func TestChatArgumentsSurviveAnyCut(t *testing.T) {
	const args = `{"a":{"a":{"a":"{}{\"a\":"},"b":{}},"c":[{},{}]}`
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		var pieces []string
		restates := random.IntN(2) == 0
		for from := 0; from < len(args); {
			to := min(from+1+random.IntN(8), len(args))
			if restates {
				from = 0
			}
			pieces = append(pieces, args[from:to])
			from = to
		}
		if random.IntN(2) == 0 {
			pieces = slices.Insert(pieces, 0, "{}")
		}
		if random.IntN(2) == 0 {
			pieces = append(pieces, args)
		}
		var body string
		for _, piece := range pieces {
			body += delta(fmt.Sprintf(`{"tool_calls":[{"id":"a","function":{"name":"f","arguments":%q}}]}`, piece))
		}
		if got := spelled(chatReply(t, body+"[DONE]", true).Calls); got != "a:f"+args {
			t.Fatalf("%q give %s", pieces, got)
		}
	}
}

func delta(text string) string { return `{"choices":[{"delta":` + text + "}]}\n" }

func TestChatContentAsListsAndStrings(t *testing.T) {
	thought := func(text string) string {
		return delta(`{"content":[{"type":"thinking","thinking":[{"type":"text","text":"` + text + `"}]}]}`)
	}
	answer := delta(`{"content":[{"type":"text","text":"Do not "}]}`) + delta(`{"content":""}`) +
		delta(`{"content":"ship it."}`)
	for body, want := range map[string]string{
		answer: `"Do not ship it."`,
		thought("a") + thought("b") + answer: `[{"type":"thinking","thinking":[{"type":"text","text":"a"},{"type":"text","text":"b"}]},` +
			`{"type":"text","text":"Do not ship it."}]`,
	} {
		reply := chatReply(t, body+"[DONE]", true)
		if reply.Text != "Do not ship it." || string(reply.Native) != `{"role":"assistant","content":`+want+"}" {
			t.Errorf("text %q, kept as %s", reply.Text, reply.Native)
		}
	}
}

func TestChatReasoningDetailsThatStayApart(t *testing.T) {
	details := []string{
		`{"type":"reasoning.text","index":0,"text":"a","signature":"1"}`,
		`{"type":"reasoning.text","index":0,"text":"b"}`,
		`{"type":"reasoning.text","index":1,"text":"c"}`,
		`{"type":"reasoning.encrypted","index":1,"data":"d"}`,
		`{"type":"reasoning.encrypted","index":1,"data":"e"}`,
	}
	var body string
	for _, detail := range details {
		body += delta(`{"reasoning_details":[` + detail + "]}")
	}
	conformance.WantInOrder(t, string(chatReply(t, body+"[DONE]", true).Native), strings.Join(details, ","))
}

func chatError(t *testing.T, turn conformance.Turn, stream bool) error {
	server := conformance.NewServer(t, conformance.Chat, turn)
	model := toolopenai.NewChat(client(server.URL), openai.ChatCompletionNewParams{}, toolopenai.Stream(stream))
	_, err := model.Generate(t.Context(), conformance.Request(conformance.Echo(t)))
	return err
}

func TestChatCallWithNoFinishReasonMustBeWhole(t *testing.T) {
	body := delta(`{"tool_calls":[{"id":"a","function":{"name":"f","arguments":""}}]}`) + "[DONE]"
	if err := chatError(t, conformance.Turn{Body: body}, true); !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("error %v", err)
	}
}

// "[DONE]" alone must not make an answer of a stream that has failed.
func TestChatStreamThatFailsBeforeItIsDone(t *testing.T) {
	text := "data: " + delta(`{"content":"Do"}`) + "\n"
	for events, want := range map[string]string{
		text + "event: error\ndata: {\"message\":\"Overloaded.\"}\n\n": "Overloaded.",
		text + "event: error\ndata: Overloaded.\n\n":                   "Overloaded.",
		text + "data: {\"detail\":\"Overloaded.\"}\n\n":                "ended before",
		text + `data: {"choices":[{"finish_reason":"error"}]}` + "\n\n" +
			`data: {"choices":[{"finish_reason":"stop"}]}` + "\n\n": `"error"`,
		"": "ended before",
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "text/event-stream")
			io.WriteString(w, events+"data: [DONE]\n\n")
		}))
		defer server.Close()
		model := toolopenai.NewChat(client(server.URL), openai.ChatCompletionNewParams{}, toolopenai.Stream(true))
		_, err := model.Generate(t.Context(), conformance.Request(conformance.Echo(t)))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives the error %v, want %s", events, err, want)
		}
	}
}

func TestChatServerThatAnswersWithNoStream(t *testing.T) {
	const calls = `{"choices":[{"finish_reason":"tool_calls","message":{"tool_calls":[
		{"id":"a","function":{"name":"f","arguments":"{}"}},{"id":"b","function":{"name":"f","arguments":"{}"}}]}}]}`
	for body, want := range map[string]string{calls: "a:f{} b:f{}", `{"error":"The prompt is too long."}`: ""} {
		server := conformance.NewServer(t, conformance.Chat, conformance.Turn{Status: http.StatusOK, Body: body})
		model := toolopenai.NewChat(client(server.URL), openai.ChatCompletionNewParams{}, toolopenai.Stream(true))
		reply, err := model.Generate(t.Context(), conformance.Request(conformance.Echo(t)))
		if spelled(reply.Calls) != want || errors.Is(err, runtime.ErrContextFull) != (want == "") {
			t.Errorf("reply %+v, error %v", reply, err)
		}
	}
}

func TestChatKeepsWhatLaterChunksUnsay(t *testing.T) {
	reply := chatReply(t, `{"id":"c1","model":"m","choices":[{"delta":{"channel":"final","content":"Do "}}],"error":""}
		{"choices":[{"delta":{"channel":"final","content":[{"type":"text","index":0,"text":"not "}]}}]}
		{"choices":[{"delta":{"content":"ship"},"finish_reason":"length"}]}
		{"choices":[],"usage":{"prompt_tokens":12,"completion_tokens":2,"total_tokens":331}}
		{"id":"","model":"","choices":[{"delta":{},"finish_reason":"stop"}]}`, true)
	want := runtime.Reply{
		Text: "Do not ship", Stop: runtime.StopCutOff, Provider: "openai-chat", Model: "m", ResponseID: "c1",
		Usage:  runtime.Usage{Input: 12, Output: 319, CacheUnreported: true},
		Native: []byte(`{"role":"assistant","channel":"final","content":"Do not ship"}`),
	}
	if !reflect.DeepEqual(reply, want) {
		t.Errorf("reply %+v, kept as %s", reply, reply.Native)
	}
}

func TestChatStreamWithAWholeMessage(t *testing.T) {
	const whole = `{"choices":[{"message":{"content":"So."},"finish_reason":"stop"}]}`
	for _, before := range []string{"", delta(`{"role":"assistant","content":""}`), delta(`{"content":"So."}`)} {
		if got := chatReply(t, before+whole, true).Text; got != "So." {
			t.Errorf("after %q, the text is %q", before, got)
		}
	}
}

func TestChatErrorsOfCompatibleServers(t *testing.T) {
	const message = `"This model's maximum context length is 4096 tokens."`
	for _, body := range []string{
		`{"error":{"message":` + message + `,"code":400}}`,
		`{"error":` + message + `}`,
		`{"object":"error","message":` + message + `}`,
		`{"choices":[{"finish_reason":"error","error":{"message":` + message + `}}]}`,
	} {
		for _, stream := range []bool{false, true} {
			turns := []conformance.Turn{{Body: body}}
			if !strings.Contains(body, "choices") {
				turns = append(turns, conformance.Turn{Status: http.StatusBadRequest, Body: body})
			}
			for _, turn := range turns {
				err := chatError(t, turn, stream)
				if !errors.Is(err, runtime.ErrContextFull) || status(err) != cmp.Or(turn.Status, http.StatusOK) {
					t.Errorf("%d %s, streamed %t: error %v", turn.Status, body, stream, err)
				}
			}
		}
		if _, ok := errors.AsType[*ssestream.StreamError](chatError(t, conformance.Turn{Body: body}, true)); !ok {
			t.Errorf("%s in a stream is no StreamError", body)
		}
	}
}

func TestChatServerThatWantsReasoningInEveryTurn(t *testing.T) {
	for _, message := range []string{
		"The `reasoning_content` in the thinking mode must be passed back to the API.",
		"thinking is enabled but reasoning_content is missing in assistant tool call message at index 3",
		"messages with tool_calls must include reasoning_content",
	} {
		refusal := conformance.Turn{Status: http.StatusBadRequest, Body: `{"error":{"message":"` + message + `"}}`}
		server := conformance.NewServer(t, conformance.Chat, refusal, hi, hi)
		model := toolopenai.NewChat(client(server.URL), openai.ChatCompletionNewParams{})
		req := conformance.WithMedia(conformance.Request(conformance.Echo(t)), nil, nil)
		conformance.Exchange(t, model, &req)
		conformance.Exchange(t, model, &req)
		for i, body := range server.Bodies() {
			if got := strings.Count(body, `"reasoning_content":" "`); got != min(i, 1) {
				t.Errorf("%s: request %d is %s", message, i+1, body)
			}
		}
	}
}

func TestChatSourcesTaint(t *testing.T) {
	for body, want := range map[string]bool{
		`{"choices":[{"KEY":{"content":"So.","annotations":[{"type":"url_citation"}]},"finish_reason":"stop"}]}`: true,
		`{"citations":["https://example.com"],"choices":[{"KEY":{"content":"So."},"finish_reason":"stop"}]}`:     true,
		`{"choices":[{"KEY":{"content":"So.","annotations":[]},"finish_reason":"stop"}]}`:                        false,
	} {
		for key, stream := range map[string]bool{"message": false, "delta": true} {
			if got := chatReply(t, strings.Replace(body, "KEY", key, 1), stream).Untrusted; got != want {
				t.Errorf("%s, streamed %t: untrusted %t", body, stream, got)
			}
		}
	}
}
