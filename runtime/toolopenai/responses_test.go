package toolopenai_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/responses"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/conformance"
	"github.com/toolgen/toolgen/runtime/toolopenai"
)

// converse plays script to a Responses model, and returns the requests' bodies and the replies.
func converse(
	t *testing.T, params responses.ResponseNewParams, script ...conformance.Turn,
) (bodies []string, replies []runtime.Reply) {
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
	conformance.WantInOrder(t, bodies[1], `"store":false`, `"phase":"final_answer"`,
		`"prompt_cache_key":"toolgen-`+conformance.Echo(t).Fingerprint(), `"comparison_response_id":"resp_1"`)

	bodies, _ = converse(t, responses.ResponseNewParams{
		Instructions: openai.String("Own."), PromptCacheKey: openai.String("own"), Store: openai.Bool(true),
		Input: responses.ResponseNewParamsInputUnion{OfString: openai.String("Preamble.")},
	}, hi)
	conformance.WantInOrder(t, bodies[0], `"Own.\n\nBe brief."`,
		`"prompt_cache_key":"own"`, `"store":true`, "Preamble.", "Hello.")
}

func TestOnlyNewModelsGetABreakpoint(t *testing.T) {
	for model, want := range map[string]bool{
		"gpt-5.6": true, "gpt-5.10-mini": true, "gpt-6-astra": true, "us.openai.gpt-5.6-sol": true,
		"gpt-5.5": false, "gpt-5": false, "gpt-4o": false, "gpt-35-turbo": false, "gpt-41": false, "gpt-oss-20b": false,
		"o3": false,
	} {
		bodies, _ := converse(t, responses.ResponseNewParams{Model: model}, hi)
		got := strings.Contains(bodies[0], `"Be brief.","prompt_cache_breakpoint":{"mode":"explicit"}`)
		if got != want || got == strings.Contains(bodies[0], `"instructions"`) {
			t.Errorf("%s: breakpoint %t, want %t, in\n%s", model, got, want, bodies[0])
		}
	}
}

func TestRefusalAndCacheMiss(t *testing.T) {
	_, replies := converse(t, responses.ResponseNewParams{}, conformance.Turn{Body: `{"status":"completed",
		"prompt_cache_diagnostics":{"type":"cache_miss","reason":"tools_changed"},
		"output":[{"type":"message","role":"assistant","content":[{"type":"refusal","refusal":"No."}]}]}`})
	got := replies[0]
	if got.Stop != runtime.StopRefused || got.Text != "No." || got.CacheMiss != "tools_changed" ||
		!got.Usage.CacheUnreported {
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
		model := toolopenai.New(client(server.URL), responses.ResponseNewParams{}, toolopenai.Stream(stream))
		_, err := model.Generate(t.Context(), conformance.Request(conformance.Echo(t)))
		if sdk, ok := errors.AsType[*openai.Error](err); !ok || sdk.Code != "server_error" || sdk.Request == nil {
			t.Errorf("streamed %t: error %v", stream, err)
		}
	}
}

func TestBackgroundResponseIsPolled(t *testing.T) {
	server := conformance.NewServer(t, conformance.Responses, conformance.Turn{Stop: "queued"}, hi)
	model := toolopenai.New(client(server.URL), responses.ResponseNewParams{Background: openai.Bool(true)})
	reply, err := model.Generate(t.Context(), conformance.Request(conformance.Echo(t)))
	if err != nil || reply.Text != hi.Text {
		t.Errorf("reply %+v, error %v", reply, err)
	}
}

func TestServerSideConversationIsRefused(t *testing.T) {
	var params responses.ResponseNewParams
	params.Conversation.OfString = openai.String("conv_1")
	model := toolopenai.New(client(conformance.NewServer(t, conformance.Responses).URL), params)
	_, err := model.Generate(t.Context(), conformance.Request(conformance.Echo(t)))
	if err == nil || !strings.Contains(err.Error(), "Conversation") {
		t.Errorf("error %v", err)
	}
}

// respond plays a completed response with items, whole and then streamed.
func respond(t *testing.T, check func(reply runtime.Reply, streamed string, err error), items ...string) {
	t.Helper()
	whole := `{"status":"completed","output":[` + strings.Join(items, ",") + `]}`
	var events strings.Builder
	for i, item := range items {
		var message struct{ Content []struct{ Text string } }
		if err := json.Unmarshal([]byte(item), &message); err != nil {
			t.Fatal(err)
		}
		fmt.Fprintf(&events, `{"type":"response.output_item.added","output_index":%d,"item":%s}`+"\n", i, item)
		for _, part := range message.Content {
			fmt.Fprintf(&events, `{"type":"response.output_text.delta","delta":%q}`+"\n", part.Text)
		}
		fmt.Fprintf(&events, `{"type":"response.output_item.done","output_index":%d,"item":%s}`+"\n", i, item)
	}
	events.WriteString(`{"type":"response.completed","response":` + whole + "}")

	server := conformance.NewServer(t, conformance.Responses, conformance.Turn{Body: whole},
		conformance.Turn{Body: events.String()})
	model := toolopenai.New(client(server.URL), responses.ResponseNewParams{})
	req := conformance.Request(conformance.Echo(t))
	reply, err := model.Generate(t.Context(), req)
	check(reply, reply.Text, err)

	var streamed strings.Builder
	req.OnText = func(text string) { streamed.WriteString(text) }
	reply, err = model.Generate(t.Context(), req)
	check(reply, streamed.String(), err)
}

func TestCommentaryIsNoPartOfTheAnswer(t *testing.T) {
	const (
		comment = `{"type":"message","phase":"commentary","content":[{"type":"output_text","text":"Checking."}]}`
		answer  = `{"type":"message","phase":"final_answer","content":[{"type":"output_text","text":"Three."}]}`
		call    = `{"type":"function_call","call_id":"c","name":"echo","arguments":"{}"}`
	)
	for want, items := range map[string][]string{"Three.": {comment, answer}, "Checking.": {comment, call},
		"": {comment}} {
		respond(t, func(reply runtime.Reply, streamed string, err error) {
			if err != nil || reply.Text != want || streamed != want ||
				!strings.Contains(string(reply.Native), comment) {
				t.Errorf("text %q, streamed %q, error %v; want %q, and the commentary kept", reply.Text, streamed, err,
					want)
			}
		}, items...)
	}
}

func TestOpenAIsOwnToolsTaint(t *testing.T) {
	for item, want := range map[string]bool{
		`{"type":"web_search_call"}`:  true,
		`{"type":"file_search_call"}`: true,
		`{"type":"mcp_call"}`:         true,
		`{"type":"mcp_list_tools"}`:   true,
		`{"type":"something_new"}`:    true,
		`{"type":"shell_call","environment":{"type":"container_reference"}}`:       true,
		`{"type":"message","content":[{"annotations":[{"type":"url_citation"}]}]}`: true,
		`{"type":"message","content":[{"annotations":[]}]}`:                        false,
		`{"type":"compaction"}`: false,
	} {
		respond(t, func(reply runtime.Reply, _ string, err error) {
			if err != nil || reply.Untrusted != want {
				t.Errorf("%s: untrusted %t, error %v", item, reply.Untrusted, err)
			}
		}, item)
	}
}

func TestRequestsThatTheLoopCannotAnswer(t *testing.T) {
	for kind, want := range map[string]string{"mcp_approval_request": "RequireApproval",
		"computer_call": "computer_call"} {
		respond(t, func(_ runtime.Reply, _ string, err error) {
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s: error %v, want one that says %s", kind, err, want)
			}
		}, `{"type":"`+kind+`"}`)
	}

	// The server refuses one that an earlier release has saved.
	req := conformance.Request(conformance.Echo(t))
	saved := runtime.Message{Role: runtime.RoleModel, Provider: "openai",
		Native: []byte(`[{"type":"mcp_approval_request"}]`)}
	req.Messages = append(req.Messages, saved, req.Messages[0])
	server := conformance.NewServer(t, conformance.Responses, hi)
	conformance.Exchange(t, toolopenai.New(client(server.URL), responses.ResponseNewParams{}), &req)
}

// The run is canceled while the response is being created, or at its first poll, or
// its stream breaks off.
func TestBackgroundResponseIsCanceled(t *testing.T) {
	queued := `{"id":"resp_1","status":"queued"}`
	for cancelAt, body := range map[string]string{
		http.MethodPost: queued, http.MethodGet: queued, "": `{"type":"response.created","response":` + queued + "}",
	} {
		server := conformance.NewServer(t, conformance.Responses,
			conformance.Turn{Body: body}, conformance.Turn{Body: `{"status":"cancelled"}`})
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		canceling := func(r *http.Request, next option.MiddlewareNext) (*http.Response, error) {
			if r.Method == cancelAt {
				cancel()
			}
			return next(r)
		}
		params := responses.ResponseNewParams{Background: openai.Bool(true)}
		own := client(server.URL, option.WithMiddleware(canceling))
		model := toolopenai.New(own, params, toolopenai.Stream(body != queued))
		_, err := model.Generate(ctx, conformance.Request(conformance.Echo(t)))
		if paths := server.Paths(); err == nil || !slices.Contains(paths, "/v1/responses/resp_1/cancel") {
			t.Errorf("canceled at %q: error %v, after requests for %s", cancelAt, err, paths)
		}
	}
}

func TestAllowedToolsOutlastTheFirstTurn(t *testing.T) {
	var params responses.ResponseNewParams
	params.ToolChoice.OfAllowedTools = &responses.ToolChoiceAllowedParam{
		Mode: "required", Tools: []map[string]any{{"name": "echo"}},
	}
	call := conformance.Turn{Calls: []runtime.Call{{ID: "c", Name: "echo", Args: []byte("{}")}}}
	bodies, _ := converse(t, params, call, hi)
	conformance.WantInOrder(t, bodies[0], `"mode":"required"`)
	conformance.WantInOrder(t, bodies[1], `"mode":"auto","tools":[{"name":"echo"}]`)
}

func TestBreakpointForADeployment(t *testing.T) {
	server := conformance.NewServer(t, conformance.Responses, hi)
	ownOption := option.WithJSONSet("own", true)
	model := toolopenai.New(client(server.URL, ownOption), responses.ResponseNewParams{Model: "support"},
		toolopenai.CacheBreakpoint(true))
	conformance.Exchange(t, model, new(conformance.Request(conformance.Echo(t))))
	conformance.WantInOrder(t, server.Bodies()[0], "prompt_cache_breakpoint", `"own":true`)
}
