package toolopenai

import (
	"context"
	"encoding/json"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/packages/param"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/adapter"
	"github.com/toolgen/toolgen/runtime/schema"
)

// chatProvider names the format of a saved turn: the assistant's message.
const chatProvider = "openai-chat"

// A ChatModel is a [runtime.Model] for the Chat Completions API. It is safe for
// concurrent use.
type ChatModel struct {
	client   openai.Client
	params   openai.ChatCompletionNewParams
	settings settings
}

// NewChat returns a model that sends params with every request.
//
// The Tools and Messages of params come before the loop's tools and history.
// The loop's system prompt comes first of all, as many chat templates demand.
// With Ollama, which drops most constraints from a schema, add [Local].
func NewChat(client openai.Client, params openai.ChatCompletionNewParams, opts ...Option) *ChatModel {
	m := &ChatModel{client: client, params: params}
	m.settings.Format.Provider = schema.OpenAIChat
	for _, opt := range opts {
		opt(&m.settings)
	}
	return m
}

// Generate implements [runtime.Model].
func (m *ChatModel) Generate(ctx context.Context, req runtime.Request) (runtime.Reply, error) {
	return named(m.generate(ctx, req))
}

func (m *ChatModel) generate(ctx context.Context, req runtime.Request) (runtime.Reply, error) {
	params, err := m.request(req)
	if err != nil {
		return runtime.Reply{}, err
	}
	var c completion
	if m.settings.Streams(req) {
		if param.IsOmitted(params.StreamOptions.IncludeUsage) {
			params.StreamOptions.IncludeUsage = openai.Bool(true)
		}
		err = c.readStream(m.client.Chat.Completions.NewStreaming(ctx, params), req)
	} else {
		var whole *openai.ChatCompletion
		if whole, err = m.client.Chat.Completions.New(ctx, params); err == nil && whole != nil {
			err = json.Unmarshal([]byte(whole.RawJSON()), &c)
		}
	}
	if err != nil {
		return runtime.Reply{}, err
	}
	return c.reply()
}

// request returns the user's parameters with req added.
func (m *ChatModel) request(req runtime.Request) (openai.ChatCompletionNewParams, error) {
	params := m.params
	tools, err := m.settings.Tools(req)
	if err != nil {
		return params, err
	}
	params.Tools = appendRaw(params.Tools, tools...)

	if !adapter.Blank(req.System) {
		params.Messages = append([]openai.ChatCompletionMessageParamUnion{openai.SystemMessage(req.System)}, params.Messages...)
	}
	var messages []adapter.Object
	for _, step := range req.Messages {
		switch step.Role {
		case runtime.RoleUser:
			messages = append(messages, adapter.Texts("role", "user", "content", step.Text))
		case runtime.RoleTool:
			for _, answer := range step.Answers {
				text, _ := adapter.Content(answer) // a tool's message carries no media
				messages = append(messages, adapter.Texts("role", "tool", "tool_call_id", answer.ID, "content", text))
			}
		case runtime.RoleModel:
			if step.Text == "" && len(step.Calls) == 0 {
				continue
			}
			message, err := assistantMessage(step)
			if err != nil {
				return params, err
			}
			messages = append(messages, message)
		}
	}
	params.Messages = appendRaw(params.Messages, messages...)
	return params, nil
}

func assistantMessage(step runtime.Message) (adapter.Object, error) {
	var message adapter.Object
	native, err := adapter.Replay(step, chatProvider, &message)
	if err != nil || native && !step.Patched {
		return message, err
	}
	calls := message.Objects("tool_calls")
	if native {
		err = adapter.Patch(step, calls, func(adapter.Object) bool { return true }, func(item *adapter.Object, call runtime.Call) {
			item.SetText("id", call.ID)
			item.Set("function", item.Object("function").With("arguments", adapter.Quote(string(call.Args))).JSON())
		})
	} else {
		message = adapter.Texts("role", "assistant", "content", step.Text)
		for _, call := range step.Calls {
			function := adapter.Texts("name", call.Name, "arguments", string(call.Args))
			calls = append(calls, adapter.Texts("id", call.ID, "type", "function").With("function", function.JSON()))
		}
	}
	if len(calls) > 0 {
		message.Set("tool_calls", adapter.Array(calls...))
	}
	return message, err
}
