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
	textArgs:  true, takesMedia: true, cacheWrites: true,
}

// responsesContent is a string, or a list of parts.
type responsesContent struct {
	text  string
	media []string
}

func (c *responsesContent) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, &c.text) == nil {
		return nil
	}
	var parts []struct {
		Text, Refusal string
		Image         string `json:"image_url"`
		File          string `json:"file_data"`
	}
	err := json.Unmarshal(data, &parts)
	for _, part := range parts {
		c.text += part.Text + part.Refusal
		if _, data, ok := strings.Cut(part.Image+part.File, ";base64,"); ok {
			c.media = append(c.media, data)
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
	r := request{system: sent.Instructions, tools: sent.Tools}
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
			Content, Output             responsesContent
		}
		err = errors.Join(err, json.Unmarshal(data, &item))
		e := entry{message: i, text: item.Content.text}
		switch {
		case item.Role == "developer":
			r.system += e.text
			continue
		case item.Role == "user":
			e.kind = userText
		case item.Role == "assistant":
			e.kind = modelText
		case item.Type == "reasoning":
			e.kind, e.text = reasoning, string(data)
			if sent.Store != nil && !*sent.Store && item.Encrypted == "" {
				err = errors.Join(err, errors.New("a reasoning item is neither stored nor encrypted"))
			}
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
	return object{"type": "reasoning", "id": "rs_" + t.signature, "summary": []object{}, "encrypted_content": t.signature, "unknown": bigInteger}
}

func writeResponses(t Turn) (object, []object) {
	status, reason, _ := strings.Cut(t.Stop, "/")
	start := object{"id": "resp_1", "object": "response", "model": "mock", "status": "in_progress", "output": []object{}, "error": nil}
	events := []object{{"type": "response.created", "response": start}}
	var items []object
	add := func(item, empty object, kind, text string) {
		index := len(items)
		items = append(items, item)
		events = append(events, object{"type": "response.output_item.added", "output_index": index, "item": with(item, empty)})
		for _, piece := range pieces(text) {
			events = append(events, object{"type": kind, "output_index": index, "delta": piece})
		}
		events = append(events, object{"type": "response.output_item.done", "output_index": index, "item": item})
	}
	add(reasoningItem(t), object{"encrypted_content": "incomplete"}, "response.reasoning_summary_text.delta", "Let me think.")
	if t.Text != "" {
		content := []object{{"type": "output_text", "text": t.Text, "annotations": []object{}}}
		add(object{"type": "message", "id": "msg_1", "role": "assistant", "status": "completed", "phase": "commentary", "content": content},
			object{"content": []object{}}, "response.output_text.delta", t.Text)
	}
	for i, c := range t.Calls {
		add(object{"type": "function_call", "id": fmt.Sprint("fc_", i), "call_id": c.ID, "name": c.Name, "arguments": string(c.Args)},
			object{"arguments": ""}, "response.function_call_arguments.delta", string(c.Args))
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
	last := with(whole, object{"output": append([]object{with(items[0], object{"encrypted_content": nil})}, items[1:]...)})
	return whole, append(events, object{"type": "response." + status, "response": last})
}
