package toolanthropic

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/packages/ssestream"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/adapter"
)

var stops = map[string]runtime.Stop{
	"end_turn":                      runtime.StopDone,
	"stop_sequence":                 runtime.StopDone,
	"tool_use":                      runtime.StopDone,
	"pause_turn":                    runtime.StopContinue,
	"compaction":                    runtime.StopContinue,
	"max_tokens":                    runtime.StopCutOff,
	"model_context_window_exceeded": runtime.StopCutOff,
	"refusal":                       runtime.StopRefused,
}

// A turn is the model's message. Decoding into it again updates only the
// fields that are present, which is how a stream reports them.
type turn struct {
	ID          string           `json:"id"`
	Model       string           `json:"model"`
	Content     []adapter.Object `json:"content"`
	StopReason  string           `json:"stop_reason"`
	StopDetails struct {
		Explanation string `json:"explanation"`
	} `json:"stop_details"`
	Usage       usage `json:"usage"`
	Diagnostics struct {
		CacheMissReason struct {
			Type string `json:"type"`
		} `json:"cache_miss_reason"`
	} `json:"diagnostics"`

	// brokenInput holds, by block, a streamed input that is not JSON.
	brokenInput map[int][]byte
}

type usage struct {
	Uncached   int   `json:"input_tokens"`
	Output     int   `json:"output_tokens"`
	CacheRead  count `json:"cache_read_input_tokens"`
	CacheWrite count `json:"cache_creation_input_tokens"`
}

// A count tells zero from not reported. Null leaves it as it was.
type count struct {
	tokens   int
	reported bool
}

func (c *count) UnmarshalJSON(data []byte) error {
	c.reported = c.reported || string(data) != "null"
	return json.Unmarshal(data, &c.tokens)
}

func (t *turn) reply() (runtime.Reply, error) {
	stop, err := adapter.Stop(stops, t.StopReason)
	if err != nil {
		return runtime.Reply{}, err
	}
	read, write := t.Usage.CacheRead, t.Usage.CacheWrite
	reply := runtime.Reply{
		Stop:       stop,
		Native:     adapter.Array(t.Content...),
		Provider:   provider,
		Model:      t.Model,
		ResponseID: t.ID,
		CacheMiss:  t.Diagnostics.CacheMissReason.Type,
		Usage: runtime.Usage{
			Input:           t.Usage.Uncached + read.tokens + write.tokens,
			Output:          t.Usage.Output,
			CacheRead:       read.tokens,
			CacheWrite:      write.tokens,
			CacheUnreported: !read.reported && !write.reported,
		},
	}
	var text strings.Builder
	for i, block := range t.Content {
		if isCall(block) {
			args, broken := t.brokenInput[i]
			if !broken {
				args = block.Get("input")
			}
			reply.Calls = append(reply.Calls, runtime.Call{ID: block.Text("id"), Name: block.Text("name"), Args: args})
		} else if block.Text("type") == "text" {
			text.WriteString(block.Text("text"))
		}
	}
	if reply.Text = text.String(); reply.Text == "" {
		reply.Text = t.StopDetails.Explanation
	}
	return reply, nil
}

// readStream fills t from events. The SDK's accumulator would turn a broken
// input into {}, which a tool with only optional arguments would accept.
func (t *turn) readStream(events *ssestream.Stream[anthropic.MessageStreamEventUnion], req runtime.Request) error {
	defer events.Close()
	var blocks []*streamedBlock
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
			adapter.Emit(req, event.Block.Text("text"))
		case "content_block_delta":
			if event.Index < 0 || event.Index >= len(blocks) {
				return fmt.Errorf("the stream adds to block %d, which has not started", event.Index)
			}
			adapter.Emit(req, event.Delta.Text("text"))
			blocks[event.Index].add(event.Delta)
		case "message_delta":
			if err := json.Unmarshal(event.Delta.JSON(), t); err != nil {
				return err
			}
		case "message_stop":
			t.finish(blocks)
			return nil
		}
	}
	if err := events.Err(); err != nil {
		return err
	}
	return adapter.ErrUnfinished
}

type streamedBlock struct {
	adapter.Builder
	input []byte
}

func (b *streamedBlock) add(delta adapter.Object) {
	switch delta.Text("type") {
	case "input_json_delta":
		b.input = append(b.input, delta.Text("partial_json")...)
	case "citations_delta":
		b.Add("citations", adapter.Array(delta.Object("citation")))
	default: // text, thinking, signature: each under the key that it extends
		delta.Delete("type")
		b.AddAll(delta)
	}
}

func (t *turn) finish(blocks []*streamedBlock) {
	t.brokenInput = map[int][]byte{}
	for _, b := range blocks {
		block := b.Object()
		if json.Valid(b.input) {
			block.Set("input", b.input)
		} else if len(b.input) > 0 {
			t.brokenInput[len(t.Content)] = b.input
		}
		t.Content = append(t.Content, block)
	}
}
