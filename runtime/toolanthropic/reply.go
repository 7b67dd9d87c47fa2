package toolanthropic

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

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
	Container struct {
		ID      string `json:"id"`
		Expires string `json:"expires_at"`
	} `json:"container"`
	Usage       usage `json:"usage"`
	Diagnostics struct {
		CacheMissReason struct {
			Type string `json:"type"`
		} `json:"cache_miss_reason"`
	} `json:"diagnostics"`
}

// summary returns what can be said of t even if it is unfinished.
func (t *turn) summary() runtime.Reply {
	usedWeb := t.Usage.ServerTools.Searches+t.Usage.ServerTools.Fetches > 0
	model := t.Model
	for _, block := range t.Content {
		if block.Is("fallback") { // a stream has named the model that declined
			model = cmp.Or(block.Object("to").Text("model"), model)
		}
	}
	return runtime.Reply{
		Provider:   provider,
		Model:      model,
		ResponseID: t.ID,
		Usage:      t.Usage.total(),
		Untrusted:  usedWeb || slices.ContainsFunc(t.Content, isThirdParty),
		CacheMiss:  t.Diagnostics.CacheMissReason.Type,
	}
}

// isThirdParty reports whether a block holds text from outside. That is assumed of
// the result of any server's tool but those that are known to have no network.
func isThirdParty(block adapter.Object) bool {
	offline := block.Is("code_execution_tool_result", "bash_code_execution_tool_result",
		"text_editor_code_execution_tool_result", "tool_search_tool_result", "advisor_tool_result")
	isResult := block.Get("tool_use_id") != nil
	return (isResult && !offline) || block.Is("mcp_tool_listing")
}

// reply translates t, and saves it with the record of its request.
func (t *turn) reply(r record) (runtime.Reply, error) {
	reply := t.summary()
	var err error
	if reply.Stop, err = adapter.Stop(stops, t.StopReason); err != nil {
		return reply, err
	}
	var blocks []adapter.Object
	if reply.Stop != runtime.StopRefused { // what came before a refusal is to be discarded
		blocks = afterFallback(t.Content)
	}

	var text strings.Builder
	for i, block := range blocks {
		switch {
		case block.Is("text"):
			text.WriteString(block.Text("text"))
		case isCall(block):
			call := runtime.Call{ID: block.Text("id"), Name: block.Text("name"), Args: block.Get("input")}
			reply.Calls = append(reply.Calls, call)
		}
		if input := block.Get("input"); input != nil && !json.Valid(input) {
			blocks[i].Set("input", json.RawMessage("{}")) // the stream was cut within it
		}
	}
	reply.Text = text.String()
	if reply.Text == "" {
		reply.Text = t.StopDetails.Explanation
	}

	r.container, r.expires = t.Container.ID, t.Container.Expires
	reply.Native = adapter.Compact(adapter.Array(append(blocks, r.block())...))
	return reply, nil
}

type usage struct {
	tokens
	Iterations []struct {
		Type string `json:"type"`
		tokens
	} `json:"iterations"`
	ServerTools struct {
		Searches int `json:"web_search_requests"`
		Fetches  int `json:"web_fetch_requests"`
	} `json:"server_tool_use"`
}

// total counts every iteration. The counts at the top leave out those of a
// compaction, of an advisor and of a model that declined.
func (u usage) total() runtime.Usage {
	var sum runtime.Usage
	answerListed := false
	for _, iteration := range u.Iterations {
		sum = sum.Add(iteration.usage())
		answerListed = answerListed || iteration.Type == "message" || iteration.Type == "fallback_message"
	}
	if !answerListed {
		sum = sum.Add(u.usage())
	}
	sum.CacheUnreported = !u.CacheRead.reported && !u.CacheWrite.reported
	return sum
}

type tokens struct {
	Uncached   int   `json:"input_tokens"`
	Output     int   `json:"output_tokens"`
	CacheRead  count `json:"cache_read_input_tokens"`
	CacheWrite count `json:"cache_creation_input_tokens"`
}

func (t tokens) usage() runtime.Usage {
	read, write := t.CacheRead.tokens, t.CacheWrite.tokens
	return runtime.Usage{Input: t.Uncached + read + write, Output: t.Output, CacheRead: read, CacheWrite: write}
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
