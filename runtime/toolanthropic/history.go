package toolanthropic

import (
	"encoding/json"
	"slices"
	"time"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/adapter"
)

const userRole, assistantRole = "user", "assistant"

// A record is what a turn's blocks do not show, and its replay needs. It is saved
// as a last block, which is never sent. A turn of the first release has none.
type record struct {
	prefix string // the [checksum] of the request, to which the turn's thinking is bound

	container, expires string // the ID of the one that its code ran in, and its end
}

const recordType = "toolgen_record"

func (r record) block() adapter.Object {
	block := adapter.Texts("type", recordType, "prefix", r.prefix)
	if r.container != "" {
		block = append(block, adapter.Texts("container", r.container, "expires_at", r.expires)...)
	}
	return block
}

func readRecord(block adapter.Object) record {
	return record{block.Text("prefix"), block.Text("container"), block.Text("expires_at")}
}

// A history is the loop's part of a request's "messages".
//
// It starts as a plain translation. The methods in replay.go then drop what the
// API would refuse to take back.
type history []message

type message struct {
	role   string
	blocks []adapter.Object
	prompt bool // it is the user's words, and not the results of calls

	// Of an assistant's turn:
	record
	paused  bool
	unbound bool // its thinking is known to be invalid, whatever the record says
	expired bool // its container is gone
}

func translate(steps []runtime.Message, now time.Time) (history, error) {
	h := make(history, len(steps))
	var ids adapter.CallIDs
	for i, step := range steps {
		switch step.Role {
		case runtime.RoleUser:
			h[i] = message{role: userRole, prompt: true, blocks: promptBlocks(step)}
		case runtime.RoleTool:
			h[i].role = userRole
			for _, answer := range step.Answers {
				h[i].blocks = append(h[i].blocks, resultBlock(ids.ForAnswer(answer), answer))
			}
		case runtime.RoleModel:
			var err error
			if h[i], err = modelMessage(step, &ids, now); err != nil {
				return nil, err
			}
		}
	}
	return h, nil
}

// container returns the ID of the container in which code for the latest prompt
// has run, and may be waiting. It returns "" if there is none.
func (h history) container() string {
	for _, msg := range slices.Backward(h) {
		if msg.prompt || msg.expired {
			break
		}
		if msg.container != "" {
			return msg.container
		}
	}
	return ""
}

func modelMessage(step runtime.Message, ids *adapter.CallIDs, now time.Time) (message, error) {
	msg := message{role: assistantRole, paused: step.Stop == runtime.StopContinue, unbound: step.StaleReasoning}
	native := step.NativeFor(provider)
	if native == nil {
		msg.blocks = append(msg.blocks, textBlock(step.Text))
		for _, call := range step.Calls {
			block := adapter.Texts("type", "tool_use", "id", call.ID, "name", call.Name)
			msg.blocks = append(msg.blocks, block.With("input", call.Args))
		}
		return msg, nil
	}

	var err error
	if msg.blocks, err = adapter.ParseObjects(native); err != nil {
		return msg, adapter.Damaged(err)
	}
	if last := len(msg.blocks) - 1; last >= 0 && msg.blocks[last].Is(recordType) {
		msg.blocks, msg.record = msg.blocks[:last], readRecord(msg.blocks[last])
	}
	if msg.expires != "" {
		expiry, err := time.Parse(time.RFC3339, msg.expires)
		msg.expired = err == nil && expiry.Before(now)
	}
	err = adapter.Patch(step, msg.blocks, isCall, func(block *adapter.Object, call runtime.Call) {
		block.SetText("id", ids.Restore(call, block.Text("id")))
		block.SetText("name", call.Name)
		block.Set("input", call.Args)
	})
	return msg, err
}

func isCall(block adapter.Object) bool { return block.Is("tool_use") }

func textBlock(text string) adapter.Object { return adapter.Texts("type", "text", "text", text) }

// promptBlocks puts the media first, as Anthropic advises.
func promptBlocks(step runtime.Message) []adapter.Object {
	blocks := mediaBlocks(step.Media)
	if !adapter.Blank(step.Text) {
		blocks = append(blocks, textBlock(step.Text))
	}
	return blocks
}

func resultBlock(id string, answer runtime.Answer) adapter.Object {
	content := append([]adapter.Object{textBlock(answer.Content)}, mediaBlocks(answer.Media)...)
	block := adapter.Texts("type", "tool_result", "tool_use_id", id).With("content", adapter.Array(content...))
	if answer.IsError {
		block.Set("is_error", json.RawMessage("true"))
	}
	return block
}

func mediaBlocks(media []runtime.Media) (blocks []adapter.Object) {
	for _, m := range media {
		kind := "image"
		if m.MIMEType == adapter.PDF || m.MIMEType == adapter.PlainText {
			kind = "document"
		}
		var source adapter.Object
		if m.MIMEType == adapter.PlainText {
			source = adapter.Texts("type", "text", "media_type", m.MIMEType, "data", string(m.Data))
		} else {
			source = adapter.Texts("type", "base64", "media_type", m.MIMEType).With("data", adapter.Base64("", m))
		}
		blocks = append(blocks, adapter.Texts("type", kind).With("source", source.JSON()))
	}
	return blocks
}
