package toolopenai

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/packages/ssestream"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/adapter"
)

var chatStops = map[string]runtime.Stop{
	"stop":           runtime.StopDone, // compatible servers say it beside calls too
	"tool_calls":     runtime.StopDone,
	"function_call":  runtime.StopDone,
	"length":         runtime.StopCutOff,
	"content_filter": runtime.StopRefused,
}

// A completion is a whole reply, or one chunk of a stream.
type completion struct {
	ID      string   `json:"id"`
	Model   string   `json:"model"`
	Choices []choice `json:"choices"`
	Usage   struct {
		Input  int         `json:"prompt_tokens"`
		Output int         `json:"completion_tokens"`
		Cache  cacheCounts `json:"prompt_tokens_details"`
	} `json:"usage"`
}

type choice struct {
	Index        int            `json:"index"`
	Message      adapter.Object `json:"message"`
	Delta        adapter.Object `json:"delta"`
	FinishReason string         `json:"finish_reason"`
}

func (c *completion) first() choice {
	if i := slices.IndexFunc(c.Choices, func(ch choice) bool { return ch.Index == 0 }); i >= 0 {
		return c.Choices[i]
	}
	return choice{}
}

// reply translates c. Its Native keeps the server's own fields, such as its
// reasoning, and gains what a request must have and some servers leave out.
func (c *completion) reply() (runtime.Reply, error) {
	message := c.first().Message
	stop, err := adapter.Stop(chatStops, c.first().FinishReason)
	if err != nil {
		return runtime.Reply{}, err
	}
	reply := runtime.Reply{
		Text:       message.Text("content") + message.Text("refusal"),
		Stop:       stop,
		Usage:      c.Usage.Cache.usage(c.Usage.Input, c.Usage.Output),
		Provider:   chatProvider,
		Model:      c.Model,
		ResponseID: c.ID,
	}
	for _, part := range message.Objects("content") {
		reply.Text += part.Text("text")
	}
	if message.Text("refusal") != "" {
		reply.Stop = runtime.StopRefused
	}

	calls := message.Objects("tool_calls")
	if function := message.Object("function_call"); len(calls) == 0 && function.Text("name") != "" {
		calls = append(calls, adapter.Texts("id", "").With("function", function.JSON())) // the API's older form
	}
	for i, call := range calls {
		function := call.Object("function")
		args := arguments(function)
		reply.Calls = append(reply.Calls, runtime.Call{ID: call.Text("id"), Name: function.Text("name"), Args: []byte(args)})
		calls[i].SetText("type", "function")
		calls[i].Set("function", function.With("arguments", adapter.Quote(args)).JSON())
	}
	message.SetText("role", "assistant")
	message.Delete("function_call")
	if len(calls) > 0 {
		message.Set("tool_calls", adapter.Array(calls...))
	} else {
		message.Delete("tool_calls") // an empty list is refused
		if message.Get("content") == nil {
			message.SetText("content", reply.Text)
		}
	}
	reply.Native = message.JSON()
	return reply, nil
}

// readStream fills c from chunks. The SDK's accumulator would lose the
// server's own fields, and merge calls that share an index.
func (c *completion) readStream(chunks *ssestream.Stream[openai.ChatCompletionChunk], req runtime.Request) error {
	defer chunks.Close()
	var (
		message adapter.Builder
		calls   streamedCalls
		finish  string
	)
	for chunks.Next() {
		c.Choices = nil // the other fields keep their last reported value
		if err := json.Unmarshal([]byte(chunks.Current().RawJSON()), c); err != nil {
			return err
		}
		delta := c.first().Delta
		finish = cmp.Or(c.first().FinishReason, finish)
		adapter.Emit(req, delta.Text("content")+delta.Text("refusal"))
		for _, piece := range delta.Objects("tool_calls") {
			calls.add(piece)
		}
		if function := delta.Get("function_call"); function != nil {
			calls.add(adapter.Object{}.With("function", function))
		}
		delta.Delete("role")
		delta.Delete("tool_calls")
		delta.Delete("function_call")
		message.AddAll(delta)
	}
	whole := append(adapter.Texts("role", "assistant"), message.Object()...)
	c.Choices = []choice{{Message: whole.With("tool_calls", calls.JSON()), FinishReason: finish}}
	return chunks.Err()
}

// streamedCalls puts calls together from their pieces.
type streamedCalls struct {
	all  []*streamedCall
	open map[string]*streamedCall // the latest call of each index
}

type streamedCall struct {
	id, name   string
	args       []byte
	others     adapter.Object // the server's own fields
	namedAgain bool           // its name came again after its arguments were whole
}

func (s *streamedCalls) add(piece adapter.Object) {
	function, index := piece.Object("function"), string(piece.Get("index"))
	id, name, args := piece.Text("id"), function.Text("name"), arguments(function)
	call := s.open[index]
	if call == nil || call.endsBefore(id, name, args) {
		next := new(streamedCall)
		if call != nil && name == "" {
			next.name = call.name
		}
		if s.open == nil {
			s.open = map[string]*streamedCall{}
		}
		call, s.open[index], s.all = next, next, append(s.all, next)
	}
	call.id = cmp.Or(call.id, id)
	if name != call.name { // some servers repeat the name in every piece
		call.name += name
	}
	call.args = append(call.args, args...)
	for _, m := range piece {
		if m.Key != "index" && m.Key != "id" && m.Key != "type" && m.Key != "function" && piece.Get(m.Key) != nil {
			call.others.Set(m.Key, m.Value)
		}
	}
}

// endsBefore reports whether a piece with the same index starts another call,
// as it does on servers that give every call the index 0.
func (c *streamedCall) endsBefore(id, name, args string) bool {
	if name != "" && c.name != "" {
		if id != "" && c.id != "" && id != c.id {
			return true
		}
		if n := len(c.args); n > 0 && c.args[n-1] == '}' && json.Valid(c.args) {
			if name != c.name {
				return true
			}
			c.namedAgain = true
		}
	}
	return c.namedAgain && !adapter.Blank(args)
}

func (s *streamedCalls) JSON() json.RawMessage {
	calls := make([]adapter.Object, len(s.all))
	for i, call := range s.all {
		function := adapter.Texts("name", call.name, "arguments", string(call.args))
		calls[i] = append(adapter.Texts("id", call.id, "type", "function").With("function", function.JSON()), call.others...)
	}
	return adapter.Array(calls...)
}
