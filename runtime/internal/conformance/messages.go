package conformance

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"regexp"
	"strings"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/schema"
)

// Messages is Anthropic's Messages API.
var Messages = &API{
	provider: schema.Anthropic,
	stops: map[string]runtime.Stop{
		"end_turn": runtime.StopDone, "stop_sequence": runtime.StopDone, "tool_use": runtime.StopDone,
		"max_tokens": runtime.StopCutOff, "model_context_window_exceeded": runtime.StopCutOff,
		"pause_turn": runtime.StopContinue, "compaction": runtime.StopContinue,
		"refusal": runtime.StopRefused, "something_new": "",
	},
	done:       "tool_use",
	cutOff:     "max_tokens",
	read:       readMessages,
	write:      writeMessages,
	reasoning:  thinkingBlock,
	failure:    object{"type": "error", "error": object{"type": "overloaded_error", "message": "scripted failure"}},
	oneMessage: true, flagsErrors: true, takesMedia: true, cacheWrites: true,
}

var cacheMarker = regexp.MustCompile(`,"cache_control":\{[^}]*\}`)

type messagesBlock struct {
	Type, Text, ID, Name string
	Input                json.RawMessage
	ToolUseID            string `json:"tool_use_id"`
	IsError              bool   `json:"is_error"`
	Content              json.RawMessage
	Source               struct{ Type, Data string }
}

func readMessages(body []byte) (request, error) {
	if n := len(cacheMarker.FindAll(body, -1)); n == 0 || n > 4 {
		return request{}, errors.New("caching needs from one to four markers")
	}
	var sent struct {
		MaxTokens int `json:"max_tokens"`
		System    []messagesBlock
		Tools     json.RawMessage
		Messages  []json.RawMessage
	}
	var tools []struct {
		Strict bool
		Schema json.RawMessage `json:"input_schema"`
	}
	err := json.Unmarshal(cacheMarker.ReplaceAll(body, nil), &sent)
	if sent.Tools != nil {
		err = errors.Join(err, json.Unmarshal(sent.Tools, &tools))
	}
	if sent.MaxTokens == 0 {
		err = errors.Join(err, errors.New("max_tokens is zero"))
	}
	r := request{tools: sent.Tools}
	for _, block := range sent.System {
		r.system += block.Text
	}
	for _, tool := range tools {
		if tool.Strict {
			r.strict = append(r.strict, tool.Schema)
		}
	}
	for i, data := range sent.Messages {
		r.history = append(r.history, string(data))
		var message struct {
			Role    string
			Content []json.RawMessage
		}
		if json.Unmarshal(data, &message) != nil || len(message.Content) == 0 {
			return r, errors.New("a message has no blocks")
		}
		for _, raw := range message.Content {
			var block messagesBlock
			err = errors.Join(err, json.Unmarshal(raw, &block))
			e := entry{message: i, text: block.Text}
			switch {
			case block.Type == "text" && message.Role == "user":
				e.kind = userText
			case block.Type == "text":
				e.kind = modelText
			case strings.HasSuffix(block.Type, "thinking"):
				e.kind, e.text = reasoning, string(raw)
			case block.Type == "tool_use":
				e.kind, e.id, e.name, e.text = call, block.ID, block.Name, string(block.Input)
			case block.Type == "tool_result":
				e.kind, e.id, e.isError = result, block.ToolUseID, block.IsError
				var parts []messagesBlock
				err = errors.Join(err, json.Unmarshal(block.Content, &parts))
				for _, part := range parts {
					if part.Source.Type == "text" {
						part.Source.Data = base64.StdEncoding.EncodeToString([]byte(part.Source.Data))
					}
					if e.text += part.Text; part.Source.Data != "" {
						e.media = append(e.media, part.Source.Data)
					}
				}
			}
			r.entries = append(r.entries, e)
		}
		if r.entries[len(r.entries)-1].kind == reasoning {
			err = errors.Join(err, errors.New("a message ends in a thinking block"))
		}
	}
	return r, err
}

func thinkingBlock(t Turn) object {
	return object{"type": "thinking", "thinking": "Let me <think> about it.", "signature": t.signature, "unknown": bigInteger}
}

func writeMessages(t Turn) (object, []object) {
	usage := object{"input_tokens": uncachedTokens, "cache_read_input_tokens": readTokens, "cache_creation_input_tokens": writtenTokens, "output_tokens": 1}
	start := object{"id": "msg_1", "type": "message", "role": "assistant", "model": "mock", "content": []object{}, "stop_reason": nil, "usage": usage}
	events := []object{{"type": "message_start", "message": start}}
	var blocks []object
	// add streams a block from its empty form, through deltas that each set key.
	add := func(block, empty object, kind, key, text string, more ...object) {
		index := len(blocks)
		blocks = append(blocks, block)
		events = append(events, object{"type": "content_block_start", "index": index, "content_block": with(block, empty)})
		var deltas []object
		for _, piece := range pieces(text) {
			deltas = append(deltas, object{"type": kind, key: piece})
		}
		for _, delta := range append(deltas, more...) {
			events = append(events, object{"type": "content_block_delta", "index": index, "delta": delta})
		}
		events = append(events, object{"type": "content_block_stop", "index": index})
	}
	thinking := thinkingBlock(t)
	add(thinking, object{"thinking": "", "signature": ""}, "thinking_delta", "thinking", thinking["thinking"].(string),
		object{"type": "signature_delta", "signature": t.signature})
	add(object{"type": "text", "text": t.Text}, object{"text": ""}, "text_delta", "text", t.Text)
	for _, c := range t.Calls {
		add(object{"type": "tool_use", "id": c.ID, "name": c.Name, "input": objectArgs(c)}, object{"input": object{}}, "input_json_delta", "partial_json", string(c.Args))
	}
	output := object{"output_tokens": answerTokens + thoughtTokens}
	events = append(events,
		object{"type": "message_delta", "delta": object{"stop_reason": t.Stop}, "usage": with(output, object{"cache_read_input_tokens": nil})},
		object{"type": "message_stop"})
	return with(start, object{"content": blocks, "stop_reason": t.Stop, "usage": with(usage, output)}), events
}

// objectArgs returns a call's arguments for an API that sends them as an object.
func objectArgs(c runtime.Call) json.RawMessage {
	if !json.Valid(c.Args) {
		return json.RawMessage("{}")
	}
	return c.Args
}
