package toolopenai_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/responses"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/conformance"
	"github.com/toolgen/toolgen/runtime/toolopenai"
)

func client(url string) openai.Client {
	return openai.NewClient(option.WithBaseURL(url+"/v1"), option.WithAPIKey("dummy"))
}

func options(o conformance.Options) (opts []toolopenai.Option) {
	if o.Strict {
		opts = append(opts, toolopenai.Strict())
	}
	if o.Local {
		opts = append(opts, toolopenai.Local())
	}
	return opts
}

func status(err error) int {
	if sdk, ok := errors.AsType[*openai.Error](err); ok {
		return sdk.StatusCode
	}
	return 0
}

var responsesAPI = conformance.Adapter{
	API: conformance.Responses,
	New: func(url string, o conformance.Options) runtime.Model {
		params := responses.ResponseNewParams{Model: o.Model}
		if o.MaxTokens > 0 {
			params.MaxOutputTokens = openai.Int(o.MaxTokens)
		}
		return toolopenai.New(client(url), params, options(o)...)
	},
	Status: status,
}

var chatAPI = conformance.Adapter{
	API: conformance.Chat,
	New: func(url string, o conformance.Options) runtime.Model {
		params := openai.ChatCompletionNewParams{Model: o.Model}
		if o.MaxTokens > 0 {
			params.MaxTokens = openai.Int(o.MaxTokens)
		}
		return toolopenai.NewChat(client(url), params, options(o)...)
	},
	Status: status,
}

func TestConformanceOfResponses(t *testing.T) { conformance.Run(t, responsesAPI) }
func TestConformanceOfChat(t *testing.T)      { conformance.Run(t, chatAPI) }
func TestRealServerResponses(t *testing.T)    { conformance.RunReal(t, responsesAPI) }
func TestRealServerChat(t *testing.T)         { conformance.RunReal(t, chatAPI) }
func BenchmarkResponses(b *testing.B)         { conformance.Benchmark(b, responsesAPI) }
func BenchmarkChat(b *testing.B)              { conformance.Benchmark(b, chatAPI) }

var hi = conformance.Turn{Text: "Hi."}

// converse plays script to a Responses model, and returns the requests' bodies and the replies.
func converse(t *testing.T, params responses.ResponseNewParams, script ...conformance.Turn) (bodies []string, replies []runtime.Reply) {
	t.Helper()
	server := conformance.NewServer(t, conformance.Responses, script...)
	model := toolopenai.New(client(server.URL), params, toolopenai.ExplainCacheMisses())
	req := conformance.Request(conformance.Echo(t))
	for range script {
		replies = append(replies, conformance.Exchange(t, model, &req))
	}
	return server.Bodies(), replies
}

func TestResponsesParameters(t *testing.T) {
	bodies, _ := converse(t, responses.ResponseNewParams{}, hi, hi)
	conformance.WantInOrder(t, bodies[1], `"prompt_cache_key":"toolgen-`+conformance.Echo(t).Fingerprint(), `"store":false`, `"phase":"commentary"`, `"comparison_response_id":"resp_1"`)

	bodies, _ = converse(t, responses.ResponseNewParams{
		Instructions: openai.String("Own."), PromptCacheKey: openai.String("own"), Store: openai.Bool(true),
		Input: responses.ResponseNewParamsInputUnion{OfString: openai.String("Preamble.")},
	}, hi)
	conformance.WantInOrder(t, bodies[0], `"Own.\n\nBe brief."`, `"prompt_cache_key":"own"`, `"store":true`, "Preamble.", "Hello.")
}

func TestOnlyNewModelsGetABreakpoint(t *testing.T) {
	for model, want := range map[string]bool{
		"gpt-5.6": true, "gpt-5.10-mini": true, "gpt-6-astra": true,
		"gpt-5.5": false, "gpt-5": false, "gpt-4o": false, "gpt-35-turbo": false, "gpt-41": false, "gpt-oss-20b": false, "o3": false,
	} {
		bodies, _ := converse(t, responses.ResponseNewParams{Model: model}, hi)
		if got := strings.Contains(bodies[0], `"Be brief.","prompt_cache_breakpoint":{"mode":"explicit"}`); got != want || got == strings.Contains(bodies[0], `"instructions"`) {
			t.Errorf("%s: breakpoint %t, want %t, in\n%s", model, got, want, bodies[0])
		}
	}
}

func TestRefusalAndCacheMiss(t *testing.T) {
	_, replies := converse(t, responses.ResponseNewParams{}, conformance.Turn{Body: `{"status":"completed",
		"prompt_cache_diagnostics":{"type":"cache_miss","reason":"tools_changed"},
		"output":[{"type":"message","role":"assistant","content":[{"type":"refusal","refusal":"No."}]}]}`})
	if got := replies[0]; got.Stop != runtime.StopRefused || got.Text != "No." || got.CacheMiss != "tools_changed" || !got.Usage.CacheUnreported {
		t.Errorf("reply %+v", got)
	}
}

func TestReasoningThatCannotBeFoundAgainIsDropped(t *testing.T) {
	bodies, _ := converse(t, responses.ResponseNewParams{}, conformance.Turn{Body: `{"status":"completed","output":[
		{"type":"reasoning","id":"rs_1","summary":[]},
		{"type":"function_call","id":"fc_1","call_id":"c","name":"echo","arguments":"{}"}]}`}, hi)
	conformance.WantInOrder(t, bodies[1], `"Hello."},{"type":"function_call","call_id":"c"`)
}

func TestFailedResponseIsTheSDKsError(t *testing.T) {
	for _, stream := range []bool{false, true} {
		server := conformance.NewServer(t, conformance.Responses, conformance.Turn{Stop: "failed"})
		_, err := toolopenai.New(client(server.URL), responses.ResponseNewParams{}, toolopenai.Stream(stream)).Generate(t.Context(), conformance.Request(conformance.Echo(t)))
		if sdk, ok := errors.AsType[*openai.Error](err); !ok || sdk.Code != "server_error" || sdk.Request == nil {
			t.Errorf("streamed %t: error %v", stream, err)
		}
	}
}

func TestBackgroundResponseIsPolled(t *testing.T) {
	server := conformance.NewServer(t, conformance.Responses, conformance.Turn{Stop: "queued"}, hi)
	model := toolopenai.New(client(server.URL), responses.ResponseNewParams{Background: openai.Bool(true)})
	if reply, err := model.Generate(t.Context(), conformance.Request(conformance.Echo(t))); err != nil || reply.Text != hi.Text {
		t.Errorf("reply %+v, error %v", reply, err)
	}
}

func TestServerSideConversationIsRefused(t *testing.T) {
	params := responses.ResponseNewParams{Conversation: responses.ResponseNewParamsConversationUnion{OfString: openai.String("conv_1")}}
	model := toolopenai.New(client(conformance.NewServer(t, conformance.Responses).URL), params)
	if _, err := model.Generate(t.Context(), conformance.Request(conformance.Echo(t))); err == nil || !strings.Contains(err.Error(), "Conversation") {
		t.Errorf("error %v", err)
	}
}

func chatReply(t *testing.T, body string, stream bool) runtime.Reply {
	t.Helper()
	server := conformance.NewServer(t, conformance.Chat, conformance.Turn{Body: body})
	req := conformance.Request(conformance.Echo(t))
	return conformance.Exchange(t, toolopenai.NewChat(client(server.URL), openai.ChatCompletionNewParams{}, toolopenai.Stream(stream)), &req)
}

func spelled(calls []runtime.Call) string {
	var text []string
	for _, c := range calls {
		text = append(text, fmt.Sprintf("%s:%s%s", c.ID, c.Name, c.Args))
	}
	return strings.Join(text, " ")
}

func TestChatStreamsOfCompatibleServers(t *testing.T) {
	piece := func(index int, id, name, args string) string {
		return fmt.Sprintf(`{"choices":[{"delta":{"tool_calls":[{"index":%d,"id":%q,"function":{"name":%q,"arguments":%q}}]}}]}`+"\n", index, id, name, args)
	}
	for name, test := range map[string]struct{ pieces, want string }{
		"one index":          {piece(0, "a", "f", "") + piece(0, "b", "g", `{"x":`) + piece(0, "", "", "1}"), `a:f b:g{"x":1}`},
		"one index, no IDs":  {piece(0, "", "f", "{}") + piece(0, "", "f", "{}") + piece(0, "", "f", "") + piece(0, "", "", "{}"), `:f{} :f{} :f{}`},
		"interleaved":        {piece(0, "a", "f", "{") + piece(1, "b", "g", "{") + piece(0, "", "", "}") + piece(1, "", "", "}"), `a:f{} b:g{}`},
		"name in each piece": {piece(0, "a", "f", "{") + piece(0, "a", "f", "}") + piece(0, "a", "f", ""), `a:f{}`},
		"name in pieces":     {piece(0, "a", "get_", "") + piece(0, "", "it", "{}"), `a:get_it{}`},
		"ID in each piece":   {piece(0, "a", "f", "{") + piece(0, "b", "", "}"), `a:f{}`},
	} {
		reply := chatReply(t, test.pieces+`{"choices":[{"delta":{},"finish_reason":"stop"}]}`+"\n"+`{"choices":[],"usage":{"prompt_tokens":5}}`+"\n[DONE]", true)
		if got := spelled(reply.Calls); got != test.want || reply.Stop != runtime.StopDone || reply.Usage != (runtime.Usage{Input: 5, CacheUnreported: true}) {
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
		{`{"content":null,"refusal":"No.","tool_calls":[]}`, "", `{"role":"assistant","content":"No.","refusal":"No."}`},
	} {
		for key, stream := range map[string]bool{"message": false, "delta": true} {
			reply := chatReply(t, fmt.Sprintf(`{"choices":[{%q:%s,"finish_reason":"stop"}]}`, key, test.message), stream)
			if spelled(reply.Calls) != test.calls || (reply.Stop == runtime.StopRefused) != (test.calls == "") {
				t.Errorf("%s %s gives %+v", key, test.message, reply)
			}
			var got, want any
			if errors.Join(json.Unmarshal(reply.Native, &got), json.Unmarshal([]byte(test.native), &want)) != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("%s %s is kept as %s", key, test.message, reply.Native)
			}
		}
	}
}
