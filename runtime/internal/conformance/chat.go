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
		"eos": runtime.StopDone, "eos_token": runtime.StopDone, "end_turn": runtime.StopDone, "STOP": runtime.StopDone,
		"model_length": runtime.StopCutOff, "length": runtime.StopCutOff, "content_filter": runtime.StopRefused,
		"normal": runtime.StopDone, "finished": runtime.StopDone, "model_context_window_exceeded": runtime.StopCutOff,
		"abort": "", "error": "",
	},
	done:      "tool_calls",
	cutOff:    "length",
	read:      readChat,
	write:     writeChat,
	reasoning: chatReasoning,
	failure:   object{"error": object{"type": "server_error", "message": "scripted failure"}},
	tooLong:   object{"error": object{"code": "context_length_exceeded", "message": "Too long."}},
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
		Choice   json.RawMessage `json:"tool_choice"`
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
	r := request{tools: sent.Tools, forced: forces(sent.Choice)}
	for _, tool := range tools {
		if tool.Function.Strict {
			r.strict = append(r.strict, tool.Function.Parameters)
		}
	}
	previous := ""
	for i, data := range sent.Messages {
		r.history = append(r.history, string(data))
		var message struct {
			Role       string
			Content    openAIContent
			Reasoning  string          `json:"reasoning_content"`
			Details    json.RawMessage `json:"reasoning_details"`
			ToolCallID string          `json:"tool_call_id"`
			ToolCalls  []struct {
				ID, Type string
				Function struct{ Name, Arguments string }
			} `json:"tool_calls"`
		}
		err = errors.Join(err, json.Unmarshal(data, &message))
		add := func(e entry) {
			e.message = i
			r.entries = append(r.entries, e)
		}
		// Mistral's templates demand this.
		if message.Role == "user" && (previous == "user" || previous == "tool") {
			err = errors.Join(err, errors.New("a user's message follows no assistant's"))
		}
		if message.Role != "user" && message.Content.media != nil {
			err = errors.Join(err, errors.New("only a user's message may have media"))
		}
		previous = message.Role
		switch message.Role {
		case "system":
			r.system += message.Content.text
		case "user":
			add(entry{kind: userText, text: message.Content.text, media: message.Content.media})
		case "tool":
			add(entry{kind: result, id: message.ToolCallID, text: message.Content.text})
		case "assistant":
			if message.Reasoning != "" {
				thoughts := object{"reasoning_content": message.Reasoning, "reasoning_details": message.Details}
				add(entry{kind: reasoning, text: string(encode(thoughts))})
			}
			if message.Content.text != "" || message.ToolCalls == nil {
				add(entry{kind: modelText, text: message.Content.text})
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

const chatThought = "Let me <think> about it."

func chatReasoning(t Turn) object {
	signed := object{"type": "reasoning.text", "index": 0, "format": "v1", "text": chatThought,
		"signature": t.signature}
	return object{"reasoning_content": chatThought, "reasoning_details": []object{signed, {"unknown": bigInteger}}}
}

func writeChat(t Turn) (object, []object) {
	start := object{"id": "chatcmpl-1", "model": "mock"}
	var events []object
	add := func(delta object) {
		choice := object{"index": 0, "delta": delta, "finish_reason": nil}
		events = append(events, with(start, object{"usage": nil, "error": nil, "choices": []object{choice}}))
	}
	thoughts := chatReasoning(t)
	message := with(thoughts, object{"role": "assistant", "content": nil})
	add(object{"role": "assistant", "content": nil})
	// As OpenRouter does, this sends the details in pieces of one index, and the signature last.
	details := thoughts["reasoning_details"].([]object)
	for _, piece := range pieces(chatThought) {
		detail := with(details[0], object{"text": piece, "signature": nil})
		add(object{"role": "assistant", "reasoning_content": piece, "reasoning_details": []object{detail}})
	}
	add(object{"reasoning_details": []object{with(details[0], object{"text": ""}), details[1]},
		"reasoning_content": nil})
	for _, piece := range pieces(t.Text) {
		message["content"] = t.Text
		add(object{"content": piece})
	}
	calls := []object{}
	for i, c := range t.Calls {
		calls = append(calls, object{"id": c.ID, "function": object{"name": c.Name, "arguments": string(c.Args)}})
		add(object{"tool_calls": []object{{"index": i, "id": c.ID,
			"function": object{"name": c.Name, "arguments": ""}}}})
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
	end := func(key string, value object) object {
		return with(start, object{"choices": []object{{"index": 0, key: value, "finish_reason": t.Stop}}})
	}
	return end("message", message), append(events, end("delta", object{}))
}
