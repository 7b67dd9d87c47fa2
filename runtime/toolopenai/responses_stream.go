package toolopenai

import (
	"cmp"
	"encoding/json"
	"iter"
	"slices"

	"github.com/toolgen/toolgen/runtime/internal/adapter"
)

type responseEvent struct {
	Type     string          `json:"type"`
	Index    int             `json:"output_index"`
	Item     adapter.Object  `json:"item"`
	Delta    json.RawMessage `json:"delta"`
	Response *response       `json:"response"`
}

// readStream fills r from events, as far as they go. Commentary is held back until
// the end of the turn shows whether it is the turn's text.
func (r *response) readStream(events iter.Seq2[[]byte, error], onText func(string)) error {
	var done []responseEvent // one for each item that is complete
	commenting := false
	for data, failure := range events {
		if isDone(data) {
			break
		}
		// The event of a failure may still have the response's usage and status.
		event := responseEvent{Response: r}
		if err := json.Unmarshal(data, &event); err != nil || failure != nil {
			return cmp.Or(failure, err)
		}
		switch event.Type {
		case "response.output_item.added":
			commenting = isCommentary(event.Item)
		case "response.output_text.delta", "response.refusal.delta":
			var text string
			if !commenting && json.Unmarshal(event.Delta, &text) == nil {
				onText(text)
			}
		case "response.output_item.done":
			done = append(done, event)
			r.Output = append(r.Output, event.Item)
		case "response.completed", "response.incomplete", "response.failed":
			r.useCompleted(done)
			onText(r.announcement())
			return nil
		}
	}
	return adapter.ErrUnfinished
}

// useCompleted takes the items of r from the events that completed them, as only
// those are sure to hold all of the encrypted reasoning.
func (r *response) useCompleted(done []responseEvent) {
	slices.SortStableFunc(done, func(a, b responseEvent) int { return cmp.Compare(a.Index, b.Index) })
	if len(done) >= len(r.Output) {
		r.Output = nil
		for _, event := range done {
			r.Output = append(r.Output, event.Item)
		}
		return
	}
	// An item that was cut off may have no such event.
	for _, event := range done {
		same := func(item adapter.Object) bool { return isReasoning(item) && item.Text("id") == event.Item.Text("id") }
		if i := slices.IndexFunc(r.Output, same); i >= 0 {
			r.Output[i] = event.Item
		}
	}
}
