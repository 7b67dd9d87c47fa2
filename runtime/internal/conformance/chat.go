package conformance

import (
	"encoding/json"
	"errors"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/schema"
)

// Chat is the Chat Completions API, with the extra fields of compatible servers.
var Chat = &API{
	provider: schema.OpenAIChat,
	stops: map[string]runtime.Stop{
		"stop": runtime.StopDone, "tool_calls": runtime.StopDone, "function_call": runtime.StopDone,
		"length": runtime.StopCutOff, "content_filter": runtime.StopRefused, "abort": "",
	},
	done:      "tool_calls",
	cutOff:    "length",
	read:      readChat,
	write:     writeChat,
	reasoning: chatReasoning,
	failure:   object{"error": object{"type": "server_error", "message": "scripted failure"}},
	textArgs:  true, cacheWrites: true,
}

func readChat(body []byte) (request, error) {
	var sent struct {
		Stream        bool
		StreamOptions *struct {
			IncludeUsage bool `json:"include_usage"`
		} `json:"stream_options"`
		Tools    json.RawMessage
		Messages []json.RawMessage
	}
	var tools []struct {
		Function struct {
			Strict     bool
			Parameters json.RawMessage
		}
	}
	err := json.Unmarshal(body, &sent)
	if sent.Tools != nil && (json.Unmarshal(sent.Tools, &tools) != nil || len(tools) == 0) {
		err = errors.Join(err, errors.New("tools is not a list with a tool in it"))
	}
	if sent.Stream != (sent.StreamOptions != nil && sent.StreamOptions.IncludeUsage) {
		err = errors.Join(err, errors.New("a stream, and only a stream, must ask for its usage"))
	}
	r := request{tools: sent.Tools}
	for _, tool := range tools {
		if tool.Function.Strict {
			r.strict = append(r.strict, tool.Function.Parameters)
		}
	}
	for i, data := range sent.Messages {
		r.history = append(r.history, string(data))
		var message struct {
			Role, Content string
			Reasoning     string          `json:"reasoning_content"`
			Details       json.RawMessage `json:"reasoning_details"`
			ToolCallID    string          `json:"tool_call_id"`
			ToolCalls     []struct {
				ID, Type string
				Function struct{ Name, Arguments string }
			} `json:"tool_calls"`
		}
		err = errors.Join(err, json.Unmarshal(data, &message))
		add := func(e entry) {
			e.message = i
			r.entries = append(r.entries, e)
		}
		switch message.Role {
		case "system":
			r.system += message.Content
		case "user":
			add(entry{kind: userText, text: message.Content})
		case "tool":
			add(entry{kind: result, id: message.ToolCallID, text: message.Content})
		case "assistant":
			if message.Reasoning != "" {
				add(entry{kind: reasoning, text: string(encode(object{"reasoning_content": message.Reasoning, "reasoning_details": message.Details}))})
			}
			if message.Content != "" || message.ToolCalls == nil {
				add(entry{kind: modelText, text: message.Content})
			}
			if message.ToolCalls != nil && len(message.ToolCalls) == 0 {
				err = errors.Join(err, errors.New("tool_calls is empty"))
			}
			for _, c := range message.ToolCalls {
				if c.Type != "function" {
					err = errors.Join(err, errors.New("a call has no type"))
				}
				add(entry{kind: call, id: c.ID, name: c.Function.Name, text: c.Function.Arguments})
			}
		default:
			err = errors.Join(err, errors.New("a message has no role"))
		}
	}
	return r, err
}

func chatReasoning(t Turn) object {
	return object{"reasoning_content": "Let me <think> about it.", "reasoning_details": []object{{"signature": t.signature}, {"unknown": bigInteger}}}
}

func writeChat(t Turn) (object, []object) {
	start := object{"id": "chatcmpl-1", "model": "mock"}
	var events []object
	add := func(delta object) {
		events = append(events, with(start, object{"usage": nil, "choices": []object{{"index": 0, "delta": delta, "finish_reason": nil}}}))
	}
	thoughts := chatReasoning(t)
	message := with(thoughts, object{"role": "assistant", "content": nil})
	add(object{"role": "assistant", "content": nil})
	for _, piece := range pieces(thoughts["reasoning_content"].(string)) {
		add(object{"role": "assistant", "reasoning_content": piece})
	}
	for _, detail := range thoughts["reasoning_details"].([]object) {
		add(object{"reasoning_details": []object{detail}, "reasoning_content": nil})
	}
	for _, piece := range pieces(t.Text) {
		message["content"] = t.Text
		add(object{"content": piece})
	}
	calls := []object{}
	for i, c := range t.Calls {
		calls = append(calls, object{"id": c.ID, "function": object{"name": c.Name, "arguments": string(c.Args)}})
		add(object{"tool_calls": []object{{"index": i, "id": c.ID, "function": object{"name": c.Name, "arguments": ""}}}})
		for _, piece := range pieces(string(c.Args)) {
			add(object{"tool_calls": []object{{"index": i, "function": object{"arguments": piece}}}})
		}
	}
	message["tool_calls"] = calls
	usage := object{"usage": object{
		"prompt_tokens":         uncachedTokens + readTokens + writtenTokens,
		"prompt_tokens_details": object{"cached_tokens": readTokens, "cache_write_tokens": writtenTokens},
		"completion_tokens":     answerTokens + thoughtTokens,
	}}
	start = with(start, usage)
	events = append(events, with(start, object{"choices": []object{{"index": 0, "delta": object{}, "finish_reason": t.Stop}}}))
	return with(start, object{"choices": []object{{"index": 0, "message": message, "finish_reason": t.Stop}}}), events
}
