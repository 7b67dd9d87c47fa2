package toolopenai

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/openai/openai-go/v3"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/adapter"
	"github.com/toolgen/toolgen/runtime/schema"
)

// chatProvider names the format of a saved turn: the assistant's message.
const chatProvider = "openai-chat"

// A ChatModel is a [runtime.Model] for the Chat Completions API. It is safe for
// concurrent use.
type ChatModel struct {
	service  openai.ChatCompletionService
	params   adapter.Object
	settings settings
	err      error // what is wrong with params

	wantsReasoning atomic.Bool // the server has refused a turn that had none
}

// NewChat returns a model that sends params with every request.
//
// The Tools and Messages of params come before the loop's tools and history.
// The loop's system prompt comes first of all, as many chat templates demand.
// A ToolChoice that forces a call holds for the first turn after each prompt.
// With Ollama, which drops most constraints from a schema, add [Local].
func NewChat(client openai.Client, params openai.ChatCompletionNewParams, opts ...Option) *ChatModel {
	m := &ChatModel{service: client.Chat.Completions}
	m.settings.Provider = chatProvider
	m.settings.init(schema.OpenAIChat, opts)
	m.params, m.err = adapter.Encode(params)
	return m
}

// Generate implements [runtime.Model].
func (m *ChatModel) Generate(ctx context.Context, req runtime.Request) (runtime.Reply, error) {
	filled := m.wantsReasoning.Load()
	reply, err := m.settings.Generate(ctx, req, m.ask)
	if !filled && reply.Text == "" && adapter.Blames(err, reasoningMissing) {
		m.wantsReasoning.Store(true)
		return m.settings.Generate(ctx, req, m.ask)
	}
	return reply, err
}

// reasoningMissing matches how DeepSeek and Kimi refuse a turn without reasoning, such
// as another provider's or one that was stopped. Other servers refuse the field itself.
var reasoningMissing = adapter.AnyOf(
	`(missing|must include) .?reasoning_content`,
	`reasoning.content.{0,40}(is missing|must be passed back)`,
)

func (m *ChatModel) ask(ctx context.Context, req runtime.Request) (runtime.Reply, error) {
	if m.err != nil {
		return runtime.Reply{}, m.err
	}
	body, err := m.request(req)
	if err != nil {
		return runtime.Reply{}, err
	}
	var c completion
	err = m.send(ctx, body, &c, req.OnText)
	reply := c.summary()
	reply.Untrusted = reply.Untrusted || body.Get("web_search_options") != nil
	if err != nil {
		return reply, err
	}
	return c.complete(reply)
}

// send reads the reply to body into c, as a stream if onText is not nil.
func (m *ChatModel) send(ctx context.Context, body adapter.Object, c *completion, onText func(string)) error {
	var x exchange
	service := m.service
	service.Options = x.options(service.Options, body)
	if onText != nil {
		stream := service.NewStreaming(ctx, openai.ChatCompletionNewParams{})
		defer stream.Close()
		return c.readStream(x.events(stream.Err()), onText)
	}
	whole, err := service.New(ctx, openai.ChatCompletionNewParams{})
	if err != nil || whole == nil {
		return x.failure(err)
	}
	if err := x.reported([]byte(whole.RawJSON())); err != nil {
		return err
	}
	err = json.Unmarshal([]byte(whole.RawJSON()), c)
	c.ended = c.first().Message != nil
	return err
}

// request returns the user's parameters with req added.
func (m *ChatModel) request(req runtime.Request) (adapter.Object, error) {
	tools, err := m.settings.Tools(req)
	if err != nil {
		return nil, err
	}
	h := chatHistory{fillReasoning: m.wantsReasoning.Load()}
	if !adapter.Blank(req.System) {
		h.add(adapter.Texts("role", "system", "content", req.System))
	}
	h.messages = append(h.messages, m.params.Objects("messages")...)
	for _, step := range req.Messages {
		if err := h.addStep(step); err != nil {
			return nil, err
		}
	}

	body := slices.Clone(m.params)
	body.Set("messages", adapter.Array(h.messages...))
	body.Extend("tools", adapter.Encoded(tools)...)
	if !adapter.FirstTurn(req) {
		relaxToolChoice(&body)
	}
	if options := body.Object("stream_options"); req.OnText != nil && options.Get("include_usage") == nil {
		body.Set("stream_options", options.With("include_usage", json.RawMessage("true")).JSON())
	}
	return body, nil
}

// noReply stands between a prompt and a result or prompt straight before it.
// Mistral's and Gemma's templates refuse a user's message unless an assistant's leads to it.
const noReply = "(The turn ended here, with no reply.)"

// A chatHistory builds a request's "messages".
type chatHistory struct {
	messages []adapter.Object
	ids      adapter.CallIDs
	replyDue bool // the latest message is a prompt or a result

	fillReasoning bool // each of the assistant's messages must have some
}

func (h *chatHistory) add(message adapter.Object) {
	if h.fillReasoning && message.Text("role") == "assistant" && !hasValue(message, "reasoning_content") {
		message.SetText("reasoning_content", " ") // an empty string counts as none
	}
	h.messages = append(h.messages, message)
}

func (h *chatHistory) addStep(step runtime.Message) error {
	switch step.Role {
	case runtime.RoleUser:
		if h.replyDue {
			h.add(adapter.Texts("role", "assistant", "content", noReply))
		}
		h.add(adapter.Texts("role", "user").With("content", chatPrompt(step)))
	case runtime.RoleTool:
		for _, answer := range step.Answers {
			content := withTextFiles(answer.Content, answer.Media)
			h.add(adapter.Texts("role", "tool", "tool_call_id", h.ids.ForAnswer(answer), "content", content))
		}
	case runtime.RoleModel:
		if step.Text == "" && len(step.Calls) == 0 {
			return nil
		}
		message, err := h.assistantMessage(step)
		if err != nil {
			return err
		}
		h.add(message)
	}
	h.replyDue = step.Role != runtime.RoleModel
	return nil
}

// withTextFiles returns text with the text files among media after it, as every server takes that.
func withTextFiles(text string, media []runtime.Media) string {
	parts := []string{text}
	for _, m := range media {
		if m.MIMEType == adapter.PlainText {
			parts = append(parts, fmt.Sprintf("Attached file %q:\n%s", m.Name, m.Data))
		}
	}
	return strings.Join(parts, "\n\n")
}

// chatPrompt returns the content of a user's message.
func chatPrompt(step runtime.Message) json.RawMessage {
	text := withTextFiles(step.Text, step.Media)
	var parts []adapter.Object
	for _, m := range step.Media {
		switch m.MIMEType {
		case adapter.PlainText:
		case adapter.PDF:
			file := adapter.Texts("filename", fileName(m)).With("file_data", dataURL(m))
			parts = append(parts, adapter.Texts("type", "file").With("file", file.JSON()))
		default:
			image := adapter.Object{}.With("url", dataURL(m))
			parts = append(parts, adapter.Texts("type", "image_url").With("image_url", image.JSON()))
		}
	}
	if parts == nil {
		return adapter.Quote(text)
	}
	if !adapter.Blank(text) {
		parts = slices.Insert(parts, 0, adapter.Texts("type", "text", "text", text))
	}
	return adapter.Array(parts...)
}

func (h *chatHistory) assistantMessage(step runtime.Message) (adapter.Object, error) {
	native := step.NativeFor(chatProvider)
	if native == nil {
		var calls []json.RawMessage
		for _, call := range step.Calls {
			calls = append(calls, chatCall(call.ID, call.Name, string(call.Args)).JSON())
		}
		message := adapter.Texts("role", "assistant", "content", step.Text)
		message.Extend("tool_calls", calls...)
		return message, nil
	}

	message, err := adapter.ParseObject(native)
	if err != nil {
		return nil, adapter.Damaged(err)
	}
	if !step.Patched {
		return message, nil
	}
	calls := message.Objects("tool_calls")
	isCall := func(adapter.Object) bool { return true }
	err = adapter.Patch(step, calls, isCall, func(item *adapter.Object, call runtime.Call) {
		function := item.Object("function")
		function.SetText("name", call.Name)
		function.SetText("arguments", string(call.Args))
		item.SetText("id", h.ids.Restore(call, item.Text("id")))
		item.Set("function", function.JSON())
	})
	if len(calls) > 0 {
		message.Set("tool_calls", adapter.Array(calls...))
	}
	return message, err
}

func chatCall(id, name, args string) adapter.Object {
	function := adapter.Texts("name", name, "arguments", args)
	return adapter.Texts("id", id, "type", "function").With("function", function.JSON())
}
