package toolanthropic

import (
	"encoding/json"
	"slices"
	"time"

	"github.com/anthropics/anthropic-sdk-go/v2"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/adapter"
)

// ownParams are the user's parameters, encoded once: the SDK writes a schema's
// extra fields in a new order each time, which would lose the cache.
type ownParams struct {
	body    adapter.Object
	markers int      // the cache markers on its blocks and tools
	prefix  checksum // of its system prompt, tools and messages
}

func encodeParams(params anthropic.MessageNewParams) (ownParams, error) {
	body, err := adapter.Encode(params)
	if err != nil {
		return ownParams{}, err
	}
	own := ownParams{body: body}
	for _, key := range []string{"system", "tools", "messages"} {
		if body.Get(key) == nil {
			continue
		}
		// Neither markers nor the order of keys count as a change of the prefix.
		var value any
		if err := json.Unmarshal(body.Get(key), &value); err != nil {
			return ownParams{}, err
		}
		own.markers += removeMarkers(value)
		sorted, err := json.Marshal(value)
		if err != nil {
			return ownParams{}, err
		}
		own.prefix = own.prefix.add(sorted)
	}
	return own, nil
}

// A request is ready to send.
type request struct {
	body             adapter.Object
	system, messages []json.RawMessage // what the loop has added to body
	record           record            // for the reply
}

// request returns the user's parameters with req added.
func (m *Model) request(req runtime.Request) (request, error) {
	tools, err := m.settings.Tools(req)
	if err != nil {
		return request{}, err
	}
	var system []adapter.Object
	if !adapter.Blank(req.System) {
		system = append(system, textBlock(req.System))
	}
	h, err := translate(req.Messages, time.Now())
	if err != nil {
		return request{}, err
	}
	h.dropUnfinishedServerTools()
	start := m.own.prefix.add(adapter.Array(tools...)).add(adapter.Array(system...))
	prefix := h.dropUnboundThinking(start)
	h.dropLooseEnds()
	m.markCache(tools, system, h)

	r := request{body: slices.Clone(m.own.body), system: adapter.Encoded(system)}
	r.record = record{prefix: prefix.String()}
	for _, msg := range h {
		encoded := adapter.Texts("role", msg.role).With("content", adapter.Array(msg.blocks...))
		r.messages = append(r.messages, encoded.JSON())
	}
	r.body.Extend("messages", r.messages...)
	r.body.Extend("system", r.system...)
	r.body.Extend("tools", adapter.Encoded(tools)...)

	if !adapter.FirstTurn(req) {
		relaxToolChoice(&r.body)
	}
	if id := h.container(); id != "" {
		useContainer(&r.body, id)
	}
	if m.settings.ExplainCacheMisses {
		previous := json.RawMessage("null")
		if id := req.PreviousResponseID(provider); id != "" {
			previous = adapter.Quote(id)
		}
		r.body.Set("diagnostics", r.body.Object("diagnostics").With("previous_message_id", previous).JSON())
	}
	return r, nil
}

// relaxToolChoice turns a choice that forces a call into one that allows it.
func relaxToolChoice(body *adapter.Object) {
	if choice := body.Object("tool_choice"); choice.Is("any", "tool") {
		choice.SetText("type", "auto")
		choice.Delete("name")
		body.Set("tool_choice", choice.JSON())
	}
}

// useContainer names the container to go on in, unless the user has named one.
func useContainer(body *adapter.Object, id string) {
	options := body.Object("container")
	switch {
	case body.Get("container") == nil:
		body.SetText("container", id)
	case options != nil && options.Get("id") == nil: // it only lists skills
		options.SetText("id", id)
		body.Set("container", options.JSON())
	}
}
