package toolanthropic

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/packages/param"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/adapter"
)

// maxMarkers is how many cache markers a request may have.
const maxMarkers = 4

// settleParams counts the user's cache markers, and encodes the user's tools
// once: the SDK writes a schema's extra fields in a new order each time, which
// would lose the cache.
func (m *Model) settleParams() error {
	m.params.Tools = slices.Clone(m.params.Tools)
	for i, tool := range m.params.Tools {
		encoded, err := json.Marshal(tool)
		if err != nil {
			return fmt.Errorf("tool %d of the parameters: %w", i, err)
		}
		m.params.Tools[i] = param.Override[anthropic.ToolUnionParam](json.RawMessage(encoded))
	}
	encoded, err := json.Marshal(anthropic.MessageNewParams{Tools: m.params.Tools, System: m.params.System, Messages: m.params.Messages})
	m.userMarkers = bytes.Count(encoded, []byte(`"cache_control":`))
	return err
}

// A message is one entry of a request's "messages".
type message struct {
	role   string
	blocks []adapter.Object
}

// request returns the user's parameters with req added.
func (m *Model) request(req runtime.Request) (anthropic.MessageNewParams, error) {
	params := m.params
	tools, err := m.settings.Tools(req)
	if err != nil {
		return params, err
	}
	messages, err := history(req.Messages)
	if err != nil {
		return params, err
	}
	var system []adapter.Object
	if !adapter.Blank(req.System) {
		system = append(system, textBlock(req.System))
	}
	m.markCache(tools, system, messages)

	params.Tools = appendRaw(params.Tools, tools)
	params.System = appendRaw(params.System, system)
	encoded := make([]adapter.Object, len(messages))
	for i, msg := range messages {
		encoded[i] = adapter.Texts("role", msg.role).With("content", adapter.Array(msg.blocks...))
	}
	params.Messages = appendRaw(params.Messages, encoded)

	if m.settings.ExplainCacheMisses {
		params.Diagnostics.PreviousMessageID = param.Null[string]()
		if id := req.PreviousResponseID(provider); id != "" {
			params.Diagnostics.PreviousMessageID = param.NewOpt(id)
		}
	}
	return params, nil
}

// appendRaw returns a copy of list with objects added in a form that the SDK
// sends unchanged.
func appendRaw[T param.ParamStruct, P param.InferPtr[T]](list []T, objects []adapter.Object) []T {
	list = slices.Clip(list)
	for _, object := range objects {
		list = append(list, param.Override[T, P](object.JSON()))
	}
	return list
}

// markCache places cache markers, as far as the user's own leave room: at the
// end of this request, where the next will look; after the tools and system
// prompt, which other conversations share; and at the end of the request
// before, because the API looks back only 20 blocks from a marker.
func (m *Model) markCache(tools, system []adapter.Object, messages []message) {
	marker := adapter.Texts("type", "ephemeral")
	if ttl := m.params.CacheControl.TTL; ttl != "" {
		marker.SetText("ttl", string(ttl)) // a shorter life must not come before a longer one
	}
	room := maxMarkers - m.userMarkers
	mark := func(blocks []adapter.Object) {
		if room > 0 && len(blocks) > 0 {
			room--
			blocks[len(blocks)-1].Set("cache_control", marker.JSON())
		}
	}
	latest := lastOf("user", messages)
	if !param.IsOmitted(m.params.CacheControl) {
		room-- // the API marks the end itself
	} else if latest >= 0 {
		mark(messages[latest].blocks)
	}
	switch {
	case m.userMarkers > 0: // the user has seen to the shared part
	case len(system) > 0:
		mark(system)
	default:
		mark(tools)
	}
	answer := lastOf("assistant", messages[:max(latest, 0)])
	if before := lastOf("user", messages[:max(answer, 0)]); before >= 0 {
		mark(messages[before].blocks)
	}
}

func lastOf(role string, messages []message) int {
	for i, msg := range slices.Backward(messages) {
		if msg.role == role {
			return i
		}
	}
	return -1
}

func history(steps []runtime.Message) ([]message, error) {
	messages := make([]message, 0, len(steps))
	for _, step := range steps {
		switch step.Role {
		case runtime.RoleUser:
			messages = append(messages, message{"user", []adapter.Object{textBlock(step.Text)}})
		case runtime.RoleTool:
			results := make([]adapter.Object, len(step.Answers))
			for i, answer := range step.Answers {
				results[i] = resultBlock(answer)
			}
			messages = append(messages, message{"user", results})
		case runtime.RoleModel:
			blocks, err := modelBlocks(step)
			if err != nil {
				return nil, err
			}
			if len(blocks) > 0 {
				messages = append(messages, message{"assistant", blocks})
			}
		}
	}
	return messages, nil
}

// modelBlocks returns a model's turn, less what the API would refuse to take back.
func modelBlocks(step runtime.Message) ([]adapter.Object, error) {
	var blocks []adapter.Object
	native, err := adapter.Replay(step, provider, &blocks)
	if err == nil && native {
		err = adapter.Patch(step, blocks, isCall, func(block *adapter.Object, call runtime.Call) {
			block.SetText("id", call.ID)
			block.Set("input", call.Args)
		})
	}
	if err != nil {
		return nil, err
	}
	if !native {
		blocks = append(blocks, textBlock(step.Text))
		for _, call := range step.Calls {
			blocks = append(blocks, adapter.Texts("type", "tool_use", "id", call.ID, "name", call.Name).With("input", call.Args))
		}
	}
	blocks = slices.DeleteFunc(blocks, func(block adapter.Object) bool {
		return step.StaleReasoning && isThinking(block) || block.Text("type") == "text" && adapter.Blank(block.Text("text"))
	})
	// Only a paused turn may end in the middle of a thought or of a search.
	for step.Stop != runtime.StopContinue && len(blocks) > 0 {
		last := blocks[len(blocks)-1]
		if !isThinking(last) && (step.Stop == runtime.StopDone || last.Text("type") != "server_tool_use") {
			break
		}
		blocks = blocks[:len(blocks)-1]
	}
	return blocks, nil
}

func isCall(block adapter.Object) bool { return block.Text("type") == "tool_use" }

func isThinking(block adapter.Object) bool {
	kind := block.Text("type")
	return kind == "thinking" || kind == "redacted_thinking"
}

func textBlock(text string) adapter.Object { return adapter.Texts("type", "text", "text", text) }

func resultBlock(answer runtime.Answer) adapter.Object {
	text, media := adapter.Content(answer, adapter.JPEG, adapter.PNG, adapter.GIF, adapter.WebP, adapter.PDF, adapter.PlainText)
	content := []adapter.Object{textBlock(text)}
	for _, m := range media {
		kind, encoding, data := "image", "base64", adapter.Base64(m)
		switch m.MIMEType {
		case adapter.PDF:
			kind = "document"
		case adapter.PlainText:
			kind, encoding, data = "document", "text", string(m.Data)
		}
		source := adapter.Texts("type", encoding, "media_type", m.MIMEType, "data", data)
		content = append(content, adapter.Texts("type", kind).With("source", source.JSON()))
	}
	block := adapter.Texts("type", "tool_result", "tool_use_id", answer.ID).With("content", adapter.Array(content...))
	if answer.IsError {
		block.Set("is_error", json.RawMessage("true"))
	}
	return block
}
