package toolanthropic

import (
	"cmp"
	"encoding/json"
	"fmt"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/packages/ssestream"

	"github.com/toolgen/toolgen/runtime/internal/adapter"
)

// readStream fills t from events, as far as they go. A call's input is left as it
// came, even if it is not JSON. The SDK's accumulator would turn that into {},
// which a tool with only optional arguments would accept.
func (t *turn) readStream(events *ssestream.Stream[anthropic.MessageStreamEventUnion], onText func(string)) error {
	defer events.Close()
	var blocks []*streamedBlock
	defer func() {
		for _, block := range blocks {
			t.Content = append(t.Content, block.whole())
		}
	}()
	for events.Next() {
		var event struct {
			Type    string         `json:"type"`
			Index   int            `json:"index"`
			Block   adapter.Object `json:"content_block"`
			Delta   adapter.Object `json:"delta"`
			Message *turn          `json:"message"`
			Usage   *usage         `json:"usage"`
		}
		event.Message, event.Usage = t, &t.Usage
		if err := json.Unmarshal([]byte(events.Current().RawJSON()), &event); err != nil {
			return err
		}
		switch event.Type {
		case "content_block_start":
			if event.Index != len(blocks) {
				return fmt.Errorf("the stream starts block %d where %d is due", event.Index, len(blocks))
			}
			block := new(streamedBlock)
			block.AddAll(event.Block)
			blocks = append(blocks, block)
			onText(event.Block.Text("text"))
		case "content_block_delta":
			if event.Index < 0 || event.Index >= len(blocks) {
				return fmt.Errorf("the stream adds to block %d, which has not started", event.Index)
			}
			onText(event.Delta.Text("text"))
			blocks[event.Index].add(event.Delta)
		case "message_delta":
			if err := json.Unmarshal(event.Delta.JSON(), t); err != nil {
				return err
			}
		case "message_stop":
			return nil
		}
	}
	return cmp.Or(events.Err(), adapter.ErrUnfinished)
}

type streamedBlock struct {
	adapter.Builder
	input []byte
}

func (b *streamedBlock) add(delta adapter.Object) {
	switch {
	case delta.Is("input_json_delta"):
		b.input = append(b.input, delta.Text("partial_json")...)
	case delta.Is("citations_delta"):
		b.Add("citations", adapter.Array(delta.Object("citation")))
	default: // text, thinking, signature: each under the key that it extends
		delta.Delete("type")
		b.AddAll(delta)
	}
}

func (b *streamedBlock) whole() adapter.Object {
	if len(b.input) > 0 {
		b.Replace("input", b.input)
	}
	return b.Object()
}
