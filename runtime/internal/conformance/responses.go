package conformance

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/schema"
)

// Responses is OpenAI's Responses API.
var Responses = &API{
	provider: schema.OpenAI,
	stops: map[string]runtime.Stop{
		"completed":                    runtime.StopDone,
		"incomplete/max_output_tokens": runtime.StopCutOff, "incomplete/max_messages": runtime.StopCutOff,
		"incomplete/steered": runtime.StopContinue, "incomplete/content_filter": runtime.StopRefused,
		"failed": "", "cancelled": "", "queued": "", "in_progress": "",
	},
	done:      "completed",
	cutOff:    "incomplete/max_output_tokens",
	read:      readResponses,
	write:     writeResponses,
	reasoning: reasoningItem,
	failure:   object{"type": "error", "code": "server_error", "message": "scripted failure"},
	tooLong:   object{"type": "error", "error": object{"code": "context_length_exceeded", "message": "Too long."}},
	textArgs:  true, takesMedia: true, cacheWrites: true,
}

// openAIContent is a string, or a list of parts as Responses or Chat spells them.
type openAIContent struct {
	text  string
	media []media
}

func (c *openAIContent) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, &c.text) == nil {
		return nil
	}
	var parts []struct {
		Text, Refusal string
		Image         json.RawMessage `json:"image_url"`
		Data          string          `json:"file_data"`
		File          struct {
			Data string `json:"file_data"`
		}
	}
	err := json.Unmarshal(data, &parts)
	for _, part := range parts {
		c.text += part.Text + part.Refusal
		var image struct{ URL string }
		if part.Image != nil && json.Unmarshal(part.Image, &image.URL) != nil {
			err = errors.Join(err, json.Unmarshal(part.Image, &image))
		}
		if url := image.URL + part.Data + part.File.Data; url != "" {
			c.media = append(c.media, mediaOfURL(url))
		}
	}
	return err
}

func readResponses(body []byte) (request, error) {
	var sent struct {
		Instructions string
		Store        *bool
		Tools        json.RawMessage
		Input        []json.RawMessage
		Choice       json.RawMessage `json:"tool_choice"`
	}
	var tools []struct {
		Type       string
		Strict     *bool
		Parameters json.RawMessage
	}
	err := json.Unmarshal(body, &sent)
	if sent.Tools != nil {
		err = errors.Join(err, json.Unmarshal(sent.Tools, &tools))
	}
	r := request{system: sent.Instructions, tools: sent.Tools, forced: forces(sent.Choice)}
	for _, tool := range tools {
		if tool.Type == "function" && (tool.Strict == nil || *tool.Strict) {
			r.strict = append(r.strict, tool.Parameters)
		}
	}
	thinking := false
	for i, data := range sent.Input {
		r.history = append(r.history, string(data))
		var item struct {
			Type, Role, Name, Arguments string
			CallID                      string `json:"call_id"`
			Encrypted                   string `json:"encrypted_content"`
			Content, Output             openAIContent
		}
		err = errors.Join(err, json.Unmarshal(data, &item))
		e := entry{message: i, text: item.Content.text}
		switch {
		case item.Role == "developer":
			r.system += e.text
			continue
		case item.Role == "user":
			e.kind, e.media = userText, item.Content.media
		case item.Role == "assistant":
			e.kind = modelText
		case item.Type == "reasoning":
			e.kind, e.text = reasoning, string(data)
			if sent.Store != nil && !*sent.Store && item.Encrypted == "" {
				err = errors.Join(err, errors.New("a reasoning item is neither stored nor encrypted"))
			}
		case item.Type == "mcp_approval_request":
			err = errors.Join(err, errors.New("a request for approval has no answer"))
		case item.Type == "function_call":
			e.kind, e.id, e.name, e.text = call, item.CallID, item.Name, item.Arguments
		case item.Type == "function_call_output":
			e.kind, e.id, e.text, e.media = result, item.CallID, item.Output.text, item.Output.media
		}
		if thinking && (e.kind == userText || e.kind == result) {
			break
		}
		thinking, r.entries = e.kind == reasoning, append(r.entries, e)
	}
	if thinking {
		err = errors.Join(err, errors.New("a reasoning item lacks the item that followed it"))
	}
	return r, err
}

func reasoningItem(t Turn) object {
	return object{
		"type": "reasoning", "id": "rs_" + t.signature, "summary": []object{},
		"encrypted_content": t.signature, "unknown": bigInteger,
	}
}

func writeResponses(t Turn) (object, []object) {
	status, reason, _ := strings.Cut(t.Stop, "/")
	start := object{
		"id": "resp_1", "object": "response", "model": "mock",
		"status": "in_progress", "output": []object{}, "error": nil,
	}
	events := []object{{"type": "response.created", "response": start}}
	var items []object
	add := func(item, empty object, kind, text string) {
		index := len(items)
		items = append(items, item)
		added := object{"type": "response.output_item.added", "output_index": index, "item": with(item, empty)}
		events = append(events, added)
		for _, piece := range pieces(text) {
			events = append(events, object{"type": kind, "output_index": index, "delta": piece})
		}
		events = append(events, object{"type": "response.output_item.done", "output_index": index, "item": item})
	}
	add(reasoningItem(t), object{"encrypted_content": "incomplete"}, "response.reasoning_summary_text.delta", "Hm.")
	if t.Text != "" {
		message := object{"type": "message", "id": "msg_1", "role": "assistant", "status": "completed"}
		message["phase"] = "final_answer"
		if t.Calls != nil {
			message["phase"] = "commentary"
		}
		message["content"] = []object{{"type": "output_text", "text": t.Text, "annotations": []object{}}}
		add(message, object{"content": []object{}}, "response.output_text.delta", t.Text)
	}
	for i, c := range t.Calls {
		item := object{
			"type": "function_call", "id": fmt.Sprint("fc_", i), "call_id": c.ID, "name": c.Name,
			"arguments": string(c.Args),
		}
		add(item, object{"arguments": ""}, "response.function_call_arguments.delta", string(c.Args))
	}
	whole := with(start, object{"status": status, "output": items, "usage": object{
		"input_tokens":         uncachedTokens + readTokens + writtenTokens,
		"input_tokens_details": object{"cached_tokens": readTokens, "cache_write_tokens": writtenTokens},
		"output_tokens":        answerTokens + thoughtTokens,
	}})
	if reason != "" {
		whole["incomplete_details"] = object{"reason": reason}
	}
	if status == "failed" {
		whole["error"] = object{"code": "server_error", "message": "scripted failure"}
	}
	// The last event need not repeat the encrypted reasoning.
	bare := with(items[0], object{"encrypted_content": nil})
	last := with(whole, object{"output": append([]object{bare}, items[1:]...)})
	return whole, append(events, object{"type": "response." + status, "response": last})
}
