package toolopenai

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/adapter"
)

// chatStops has OpenAI's reasons in lower case, each followed by other servers'
// words for the same. Those servers also say "stop" beside calls.
var chatStops = map[string]runtime.Stop{
	"stop":          runtime.StopDone,
	"eos":           runtime.StopDone,
	"eos_token":     runtime.StopDone,
	"end":           runtime.StopDone,
	"end_turn":      runtime.StopDone,
	"stop_sequence": runtime.StopDone,
	"complete":      runtime.StopDone,
	"completed":     runtime.StopDone,
	"finished":      runtime.StopDone,
	"normal":        runtime.StopDone,

	"tool_calls":    runtime.StopDone,
	"function_call": runtime.StopDone,
	"tool_call":     runtime.StopDone,
	"tool_use":      runtime.StopDone,

	"length":       runtime.StopCutOff,
	"max_tokens":   runtime.StopCutOff,
	"model_length": runtime.StopCutOff,

	"model_context_window_exceeded": runtime.StopCutOff,

	"content_filter": runtime.StopRefused,
	"refusal":        runtime.StopRefused,
	"safety":         runtime.StopRefused,
	"sensitive":      runtime.StopRefused,

	"malformed_function_call": runtime.StopMalformed,
}

// endsBadly reports whether a finish reason shows that a turn is not complete.
func endsBadly(reason string) bool {
	stop, known := chatStops[strings.ToLower(reason)]
	return reason == "error" || (known && stop != runtime.StopDone)
}

// A completion is a whole reply, or one chunk of a stream.
type completion struct {
	ID      string   `json:"id"`
	Model   string   `json:"model"`
	Choices []choice `json:"choices"`
	Usage   struct {
		Input  int         `json:"prompt_tokens"`
		Output int         `json:"completion_tokens"`
		Total  int         `json:"total_tokens"`
		Cache  cacheCounts `json:"prompt_tokens_details"`
	} `json:"usage"`

	// The sources of a server that searches the web, such as Perplexity.
	Citations     []json.RawMessage `json:"citations"`
	SearchResults []json.RawMessage `json:"search_results"`

	ended bool // all of it has arrived, whether or not it has a finish reason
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

// summary returns what can be said of c even if it is unfinished.
func (c *completion) summary() runtime.Reply {
	message := c.first().Message
	sources := len(c.Citations) + len(c.SearchResults) +
		len(message.Objects("annotations")) + len(message.Objects("executed_tools"))
	output := c.Usage.Output
	if c.Usage.Input > 0 { // xAI and Gemini count reasoning only in the total
		output = max(output, c.Usage.Total-c.Usage.Input)
	}
	return runtime.Reply{
		Provider:   chatProvider,
		Model:      c.Model,
		ResponseID: c.ID,
		Usage:      c.Usage.Cache.usage(c.Usage.Input, output),
		Untrusted:  sources > 0,
	}
}

// complete adds the turn itself to the summary of c. Its Native keeps the server's
// own fields, such as its reasoning, and gains what a request must have and some
// servers leave out.
func (c *completion) complete(reply runtime.Reply) (runtime.Reply, error) {
	message := c.first().Message
	reply.Text = visibleText(message)

	calls := message.Objects("tool_calls")
	if function := message.Object("function_call"); len(calls) == 0 && function.Text("name") != "" {
		calls = append(calls, adapter.Texts("id", "").With("function", function.JSON())) // the API's older form
	}
	for i, call := range calls {
		function := call.Object("function")
		name, args := function.Text("name"), arguments(function)
		reply.Calls = append(reply.Calls, runtime.Call{ID: call.Text("id"), Name: name, Args: []byte(args)})
		calls[i].SetText("type", "function")
		calls[i].Set("function", function.With("arguments", adapter.Quote(args)).JSON())
	}

	var err error
	if reply.Stop, err = c.stop(reply.Calls); err != nil {
		return reply, err
	}
	if message.Text("refusal") != "" {
		reply.Stop = runtime.StopRefused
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
	reply.Native = adapter.Compact(message.JSON())
	return reply, nil
}

// stop translates the finish reason. Some gateways give none. Their reply is done
// if it has ended in good order, and the arguments of every call are whole.
func (c *completion) stop(calls []runtime.Call) (runtime.Stop, error) {
	reason := c.first().FinishReason
	isCut := func(call runtime.Call) bool { return !json.Valid(call.Args) }
	if reason == "" && c.ended && !slices.ContainsFunc(calls, isCut) {
		return runtime.StopDone, nil
	}
	return adapter.Stop(chatStops, strings.ToLower(reason))
}

// visibleText returns that of a message or a delta, whose content is a string or a list of parts.
func visibleText(message adapter.Object) string {
	var text strings.Builder
	text.WriteString(message.Text("content"))
	for _, part := range message.Objects("content") {
		if part.Is("text", "output_text") || part.Get("type") == nil {
			text.WriteString(part.Text("text"))
		}
	}
	return text.String() + message.Text("refusal")
}
