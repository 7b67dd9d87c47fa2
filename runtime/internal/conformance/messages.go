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
	done:      "tool_use",
	cutOff:    "max_tokens",
	read:      readMessages,
	write:     writeMessages,
	reasoning: thinkingBlock,
	failure:   object{"type": "error", "error": object{"type": "overloaded_error", "message": "scripted failure"}},
	tooLong: object{"type": "error", "error": object{
		"type": "invalid_request_error", "message": "prompt is too long: 213462 tokens > 200000 maximum",
	}},
	rules:      messagesRules,
	oneMessage: true, flagsErrors: true, takesMedia: true, cacheWrites: true,
}

var cacheMarker = regexp.MustCompile(`,"cache_control":\{[^}]*\}`)

type messagesBlock struct {
	Type, Text, ID, Name string
	Input                json.RawMessage
	ToolUseID            string `json:"tool_use_id"`
	IsError              bool   `json:"is_error"`
	Content              json.RawMessage
	Source               struct {
		Type, Data string
		MediaType  string `json:"media_type"`
	}
}

func (b messagesBlock) media() []media {
	switch b.Source.Type {
	case "text":
		return []media{{b.Source.MediaType, base64.StdEncoding.EncodeToString([]byte(b.Source.Data))}}
	case "base64":
		return []media{{b.Source.MediaType, b.Source.Data}}
	}
	return nil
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
		Choice    json.RawMessage `json:"tool_choice"`
		Container json.RawMessage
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
	r := request{tools: sent.Tools, forced: forces(sent.Choice), container: string(sent.Container)}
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
		before := len(r.entries)
		for _, raw := range message.Content {
			e, blockErr := readBlock(message.Role, raw)
			err = errors.Join(err, blockErr)
			e.message = i
			if whiteSpace := e.kind == modelText && e.text != "" && strings.TrimSpace(e.text) == ""; !whiteSpace {
				r.entries = append(r.entries, e)
			}
		}
		if len(r.entries) == before {
			return r, errors.New("a message is only white space")
		}
		if r.entries[len(r.entries)-1].kind == reasoning {
			err = errors.Join(err, errors.New("a message ends in a thinking block"))
		}
	}
	return r, err
}

func readBlock(role string, raw json.RawMessage) (entry, error) {
	var block messagesBlock
	err := json.Unmarshal(raw, &block)
	switch block.Type {
	case "text":
		if role == "user" {
			return entry{kind: userText, text: block.Text}, err
		}
		return entry{kind: modelText, text: block.Text}, err
	case "image", "document":
		return entry{kind: userMedia, media: block.media()}, err
	case "thinking", "redacted_thinking":
		return entry{kind: reasoning, text: string(raw)}, err
	case "tool_use":
		return entry{kind: call, id: block.ID, name: block.Name, text: string(block.Input)}, err
	case "tool_result":
		e := entry{kind: result, id: block.ToolUseID, isError: block.IsError}
		var parts []messagesBlock
		err = errors.Join(err, json.Unmarshal(block.Content, &parts))
		for _, part := range parts {
			e.text += part.Text
			e.media = append(e.media, part.media()...)
		}
		return e, err
	}
	if strings.HasPrefix(block.Type, "toolgen") {
		err = errors.New("a block has an unknown type")
	}
	return entry{kind: other, name: block.Type, id: block.ID + block.ToolUseID}, err
}

func thinkingBlock(t Turn) object {
	return object{"type": "thinking", "thinking": "Let me <think> about it.", "signature": t.signature,
		"unknown": bigInteger}
}

func writeMessages(t Turn) (object, []object) {
	usage := object{
		"input_tokens": uncachedTokens, "output_tokens": 1,
		"cache_read_input_tokens": readTokens, "cache_creation_input_tokens": writtenTokens,
	}
	start := object{
		"id": "msg_1", "type": "message", "role": "assistant", "model": "mock",
		"content": []object{}, "stop_reason": nil, "usage": usage,
	}
	events := []object{{"type": "message_start", "message": start}}
	var blocks []json.RawMessage
	// add streams a block from its empty form, through deltas that each set key.
	add := func(block, empty object, kind, key, text string, more ...object) {
		index := len(blocks)
		blocks = append(blocks, encode(block))
		events = append(events, blockStart(index, encode(with(block, empty))))
		var deltas []object
		for _, piece := range pieces(text) {
			deltas = append(deltas, object{"type": kind, key: piece})
		}
		for _, delta := range append(deltas, more...) {
			events = append(events, object{"type": "content_block_delta", "index": index, "delta": delta})
		}
		events = append(events, object{"type": "content_block_stop", "index": index})
	}
	for _, block := range t.Blocks {
		events = append(events, blockStart(len(blocks), json.RawMessage(block)))
		blocks = append(blocks, json.RawMessage(block))
	}
	if t.Blocks == nil {
		thinking := thinkingBlock(t)
		add(thinking, object{"thinking": "", "signature": ""}, "thinking_delta", "thinking",
			thinking["thinking"].(string),
			object{"type": "signature_delta", "signature": t.signature})
		add(object{"type": "text", "text": t.Text}, object{"text": ""}, "text_delta", "text", t.Text)
	}
	for _, c := range t.Calls {
		use := object{"type": "tool_use", "id": c.ID, "name": c.Name, "input": objectArgs(c)}
		add(use, object{"input": object{}}, "input_json_delta", "partial_json", string(c.Args))
	}
	end := object{"stop_reason": t.Stop, "container": nil}
	if t.Container != "" {
		end["container"] = json.RawMessage(t.Container)
	}
	output := object{"output_tokens": answerTokens + thoughtTokens}
	events = append(events,
		object{"type": "message_delta", "delta": end, "usage": with(output, object{"cache_read_input_tokens": nil})},
		object{"type": "message_stop"})
	return with(with(start, end), object{"content": blocks, "usage": with(usage, output)}), events
}

func blockStart(index int, block json.RawMessage) object {
	return object{"type": "content_block_start", "index": index, "content_block": block}
}

// objectArgs returns a call's arguments for an API that sends them as an object.
func objectArgs(c runtime.Call) json.RawMessage {
	if !json.Valid(c.Args) {
		return json.RawMessage("{}")
	}
	return c.Args
}
