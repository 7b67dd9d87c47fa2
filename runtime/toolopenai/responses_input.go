package toolopenai

import (
	"encoding/json"
	"slices"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/adapter"
)

// An input builds the loop's part of a request's "input".
type input struct {
	items  []adapter.Object
	ids    adapter.CallIDs
	stored bool // the server keeps responses, and can find an item by its ID
}

func (in *input) add(items ...adapter.Object) { in.items = append(in.items, items...) }

func (in *input) addStep(step runtime.Message) error {
	switch step.Role {
	case runtime.RoleUser:
		in.add(messageItem("user", inputContent(step.Text, step.Media)))
	case runtime.RoleTool:
		for _, answer := range step.Answers {
			item := adapter.Texts("type", "function_call_output", "call_id", in.ids.ForAnswer(answer))
			in.add(item.With("output", inputContent(answer.Content, answer.Media)))
		}
	case runtime.RoleModel:
		if step.NativeFor(responsesProvider) != nil {
			return in.addOwnTurn(step)
		}
		in.addForeignTurn(step)
	}
	return nil
}

func (in *input) addOwnTurn(step runtime.Message) error {
	items, err := adapter.ParseObjects(step.Native)
	if err != nil {
		return adapter.Damaged(err)
	}
	err = adapter.Patch(step, items, isCallItem, func(item *adapter.Object, call runtime.Call) {
		item.SetText("call_id", in.ids.Restore(call, item.Text("call_id")))
		item.SetText("name", call.Name)
		item.SetText("arguments", string(call.Args))
	})
	in.add(in.replayable(items)...)
	return err
}

func (in *input) addForeignTurn(step runtime.Message) {
	if step.Text != "" {
		text := adapter.Texts("type", "output_text", "text", step.Text).With("annotations", adapter.Array())
		in.add(messageItem("assistant", adapter.Array(text)))
	}
	for _, call := range step.Calls {
		item := adapter.Texts("type", "function_call", "call_id", call.ID, "name", call.Name)
		in.add(item.With("arguments", adapter.Quote(string(call.Args))))
	}
}

// replayable returns a turn's items without those that the API would refuse to
// take back: a request that nobody has answered; reasoning that nothing follows,
// as when the turn was cut off; and reasoning that is neither stored nor carried
// in its item.
func (in *input) replayable(items []adapter.Object) []adapter.Object {
	items = slices.DeleteFunc(items, asksTheHost)
	for len(items) > 0 && isReasoning(items[len(items)-1]) {
		items = items[:len(items)-1]
	}
	lost := func(item adapter.Object) bool {
		return isReasoning(item) && !hasValue(item, "encrypted_content") && len(item.Objects("content")) == 0
	}
	if in.stored || !slices.ContainsFunc(items, lost) {
		return items
	}
	items = slices.DeleteFunc(items, lost)
	for i, item := range items {
		if item.Is("function_call", "message") {
			items[i].Delete("id") // it would tie the item to the lost reasoning
		}
	}
	return items
}

func isCallItem(item adapter.Object) bool  { return item.Is("function_call") }
func isReasoning(item adapter.Object) bool { return item.Is("reasoning") }

func messageItem(role string, content json.RawMessage) adapter.Object {
	return adapter.Texts("type", "message", "role", role).With("content", content)
}

// inputContent returns the content of a prompt, or the output of a call.
func inputContent(text string, media []runtime.Media) json.RawMessage {
	if len(media) == 0 {
		return adapter.Quote(text)
	}
	var parts []adapter.Object
	if !adapter.Blank(text) {
		parts = append(parts, adapter.Texts("type", "input_text", "text", text))
	}
	for _, m := range media {
		if name := fileName(m); name != "" {
			parts = append(parts, adapter.Texts("type", "input_file", "filename", name).With("file_data", dataURL(m)))
		} else {
			parts = append(parts, adapter.Texts("type", "input_image").With("image_url", dataURL(m)))
		}
	}
	return adapter.Array(parts...)
}
