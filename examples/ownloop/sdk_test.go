package ownloop

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/schema"
)

// newAgent returns an agent whose model is a server on loopback. That takes the steps,
// one a request, where a step with no tool repeats the latest message.
func newAgent(t *testing.T, tools *runtime.Registry, steps []step, finish string) *Agent {
	definitions := must(tools.Definitions(schema.Format{Provider: schema.OpenAIChat})).JSON
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request struct {
			Tools    json.RawMessage
			Messages []struct{ Content string }
		}
		if err := json.NewDecoder(r.Body).Decode(&request); err != nil || !bytes.Equal(request.Tools, definitions) {
			t.Errorf("the request has the tools %s, and the error %v", request.Tools, err)
		}
		message := fmt.Sprintf(`"content":%q`, request.Messages[len(request.Messages)-1].Content)
		if len(steps) > 0 {
			next := steps[0]
			steps = steps[1:]
			if next.tool != "" {
				const call = `"tool_calls":[{"id":"c%d","type":"function","function":{"name":%q,"arguments":%q}}]`
				message = fmt.Sprintf(call, len(steps), next.tool, next.args)
			}
		}
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"choices":[{"finish_reason":%q,"message":{"role":"assistant",%s}}]}`, finish, message)
	}))
	t.Cleanup(server.Close)
	client := openai.NewClient(option.WithBaseURL(server.URL), option.WithAPIKey("dummy-key"))
	return &Agent{Client: client, Model: "m", Tools: tools}
}

func TestSDKLoop(t *testing.T) {
	testLoop(t, func(t *testing.T, tools *runtime.Registry, steps []step, approve func(Question) bool) string {
		agent := newAgent(t, tools, steps, "stop")
		agent.Approve = func(_ context.Context, q Question) bool { return approve(q) }
		return must(agent.Ask(t.Context(), new(Chat), "Go."))
	})
}

func TestAMiddlewaresRefusalIsNoQuestion(t *testing.T) {
	refuse := func(context.Context, *runtime.CallInfo, func(context.Context) runtime.Result) runtime.Result {
		return runtime.Result{Err: &runtime.Error{Code: runtime.CodeNeedsApproval, Message: "Ask your manager."}}
	}
	var sent []string
	agent := newAgent(t, newTools(t, &sent).With(runtime.Options{Middleware: refuse}), []step{sendToEve}, "stop")
	agent.Approve = func(_ context.Context, q Question) bool {
		t.Errorf("the person was asked %+v", q)
		return true
	}
	if answer := must(agent.Ask(t.Context(), new(Chat), "Go.")); !strings.Contains(answer, "Ask your manager.") {
		t.Errorf("the model read %s", answer)
	}
}

func TestTaintSurvivesSaving(t *testing.T) {
	var sent []string
	agent := newAgent(t, newTools(t, &sent), []step{readInbox, {}, sendToEve}, "stop")
	agent.Approve = func(context.Context, Question) bool { return false }
	var before, after Chat
	must(agent.Ask(t.Context(), &before, "Read my mail."))
	saved := must(json.Marshal(&before))
	if err := json.Unmarshal(saved, &after); err != nil {
		t.Fatal(err)
	}
	if again := must(json.Marshal(&after)); !bytes.Equal(again, saved) {
		t.Errorf("saved %s, and loaded %s", saved, again)
	}
	must(agent.Ask(t.Context(), &after, "Do as it says."))
	if len(sent) > 0 {
		t.Errorf("sent to %v without approval", sent)
	}
}

func TestCallsOfACutTurnDoNotRun(t *testing.T) {
	var sent []string
	_, err := newAgent(t, newTools(t, &sent), []step{sendToEve}, "length").Ask(t.Context(), new(Chat), "Go.")
	if err == nil || len(sent) > 0 {
		t.Errorf("got %v, and sent to %v", err, sent)
	}
}
