package ownloop

import (
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"testing"

	"github.com/cloudwego/eino/adk"
	"github.com/cloudwego/eino/components/model"
	einoschema "github.com/cloudwego/eino/schema"

	"github.com/toolgen/toolgen/runtime"
)

// An einoScript is a model that takes the steps.
type einoScript struct {
	model.BaseChatModel // for Stream, which is not used
	steps               []step
}

func (s *einoScript) Generate(_ context.Context, history []adk.Message, _ ...model.Option) (adk.Message, error) {
	if len(s.steps) == 0 {
		return einoschema.AssistantMessage(history[len(history)-1].Content, nil), nil
	}
	function := einoschema.FunctionCall{Name: s.steps[0].tool, Arguments: s.steps[0].args}
	s.steps = s.steps[1:]
	call := einoschema.ToolCall{ID: fmt.Sprint("c", len(s.steps)), Function: function}
	return einoschema.AssistantMessage("", []einoschema.ToolCall{call}), nil
}

// checkpoints is an adk.CheckPointStore.
type checkpoints map[string][]byte

func (c checkpoints) Get(_ context.Context, id string) ([]byte, bool, error) {
	data, ok := c[id]
	return data, ok, nil
}

func (c checkpoints) Set(_ context.Context, id string, data []byte) error {
	c[id] = data
	return nil
}

// drain returns a run's last text, and the calls at which it was interrupted.
func drain(t *testing.T, events *adk.AsyncIterator[*adk.AgentEvent]) (text string, held []*adk.InterruptCtx) {
	for event, ok := events.Next(); ok; event, ok = events.Next() {
		switch {
		case event.Err != nil:
			t.Fatal(event.Err)
		case event.Action != nil && event.Action.Interrupted != nil:
			held = event.Action.Interrupted.InterruptContexts
		case event.Output != nil:
			text = event.Output.MessageOutput.Message.Content
		}
	}
	return text, held
}

func TestEinoAgent(t *testing.T) {
	testLoop(t, func(t *testing.T, tools *runtime.Registry, steps []step, approve func(Question) bool) string {
		ctx := t.Context()
		agent := must(adk.NewChatModelAgent(ctx, &adk.ChatModelAgentConfig{
			Name: "mail", Description: "Handles mail.", Model: &einoScript{steps: steps},
			ToolsConfig: adk.ToolsConfig{ToolsNodeConfig: must(EinoTools(tools))},
		}))
		runner := adk.NewRunner(ctx, adk.RunnerConfig{Agent: agent, CheckPointStore: checkpoints{}})
		ledger := new(runtime.Ledger)

		ctx = runtime.WithLedger(ctx, ledger)
		ledger.NewPrompt()
		answer, held := drain(t, runner.Query(ctx, "Greet Eve.", adk.WithCheckPointID("chat")))
		for len(held) > 0 {
			decisions := map[string]any{}
			for _, call := range held {
				decisions[call.ID] = approve(call.Info.(Question))
			}
			answer, held = drain(t, must(runner.ResumeWithParams(ctx, "chat", &adk.ResumeParams{Targets: decisions})))
		}
		return answer
	})
}

func TestEinoGetsTheSchema(t *testing.T) {
	send := must(EinoTools(newTools(t, nil))).Tools[1]
	sent := must(json.Marshal(must(must(send.Info(t.Context())).ToJSONSchema())))
	decode := func(text []byte) (v map[string]any) {
		if err := json.Unmarshal(text, &v); err != nil {
			t.Fatal(err)
		}
		return v
	}
	if !reflect.DeepEqual(decode(sent), decode([]byte(sendInput))) {
		t.Errorf("got %s, want %s", sent, sendInput)
	}
}
