package toolopenai

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/adapter"
)

// responseStops is keyed by a response's status, or by why it is incomplete.
var responseStops = map[string]runtime.Stop{
	"completed":         runtime.StopDone,
	"steered":           runtime.StopContinue,
	"incomplete":        runtime.StopCutOff,
	"max_output_tokens": runtime.StopCutOff,
	"max_messages":      runtime.StopCutOff,
	"content_filter":    runtime.StopRefused,
}

type response struct {
	ID         string           `json:"id"`
	Model      string           `json:"model"`
	Status     string           `json:"status"`
	Output     []adapter.Object `json:"output"`
	Incomplete struct {
		Reason string `json:"reason"`
	} `json:"incomplete_details"`
	Usage struct {
		Input  int         `json:"input_tokens"`
		Output int         `json:"output_tokens"`
		Cache  cacheCounts `json:"input_tokens_details"`
	} `json:"usage"`
	Diagnostics struct {
		Reason string `json:"reason"`
	} `json:"prompt_cache_diagnostics"`
}

// summary returns what can be said of r even if it is unfinished.
func (r *response) summary() runtime.Reply {
	return runtime.Reply{
		Provider:   responsesProvider,
		Model:      r.Model,
		ResponseID: r.ID,
		Usage:      r.Usage.Cache.usage(r.Usage.Input, r.Usage.Output),
		Untrusted:  slices.ContainsFunc(r.Output, isThirdParty),
		CacheMiss:  r.Diagnostics.Reason,
	}
}

// isThirdParty reports whether an item may bring text from outside. That is
// assumed of any type that is not known to be the model's or the server's own.
func isThirdParty(item adapter.Object) bool {
	if item.Is("message") {
		return slices.ContainsFunc(item.Objects("content"), citesTheWeb)
	}
	return !item.Is("reasoning", "function_call", "compaction", "image_generation_call", "code_interpreter_call",
		"program", "program_output", "tool_search_call", "tool_search_output", "additional_tools")
}

func citesTheWeb(part adapter.Object) bool {
	return slices.ContainsFunc(part.Objects("annotations"), func(a adapter.Object) bool { return a.Is("url_citation") })
}

// reply translates r. A limit of zero on its output tokens means none.
func (r *response) reply(limit int) (runtime.Reply, error) {
	reply := r.summary()
	var err error
	if reply.Stop, err = adapter.Stop(responseStops, cmp.Or(r.Incomplete.Reason, r.Status)); err != nil {
		return reply, err
	}
	// llama.cpp calls a response completed even when the limit has cut it.
	cutOff := limit > 0 && r.Usage.Output >= limit
	for i, item := range r.Output {
		switch {
		case asksTheHost(item):
			return reply, unanswerable(item)
		case isCallItem(item):
			name, args := item.Text("name"), arguments(item)
			r.Output[i].SetText("arguments", args)
			reply.Calls = append(reply.Calls, runtime.Call{ID: item.Text("call_id"), Name: name, Args: []byte(args)})
			cutOff = cutOff || item.Text("status") == "incomplete"
		case item.Is("message") && slices.ContainsFunc(item.Objects("content"), isRefusal):
			reply.Stop = runtime.StopRefused
		}
	}
	if cutOff && reply.Stop == runtime.StopDone {
		reply.Stop = runtime.StopCutOff
	}
	reply.Text = cmp.Or(r.text(isAnswer), r.announcement())
	reply.Native = adapter.Compact(adapter.Array(r.Output...))
	return reply, nil
}

// announcement returns the commentary of a turn that has calls and no answer.
// Any other commentary is not shown, as it would pass for part of the answer.
func (r *response) announcement() string {
	if !slices.ContainsFunc(r.Output, isCallItem) || r.text(isAnswer) != "" {
		return ""
	}
	return r.text(isCommentary)
}

// text returns that of the chosen messages.
func (r *response) text(chosen func(item adapter.Object) bool) string {
	var text strings.Builder
	for _, item := range r.Output {
		if !chosen(item) {
			continue
		}
		for _, part := range item.Objects("content") {
			text.WriteString(part.Text("text") + part.Text("refusal"))
		}
	}
	return text.String()
}

func isCommentary(item adapter.Object) bool { return item.Text("phase") == "commentary" }
func isAnswer(item adapter.Object) bool     { return item.Is("message") && !isCommentary(item) }
func isRefusal(part adapter.Object) bool    { return part.Is("refusal") }

// asksTheHost reports whether an item waits for an answer that the loop cannot give.
func asksTheHost(item adapter.Object) bool {
	if item.Is("shell_call") {
		environment := item.Object("environment")
		return environment == nil || environment.Is("local")
	}
	return item.Is("mcp_approval_request", "computer_call", "local_shell_call", "apply_patch_call", "custom_tool_call")
}

func unanswerable(item adapter.Object) error {
	if item.Is("mcp_approval_request") {
		return errors.New("OpenAI asks for approval of a call to a remote MCP server, which the loop cannot give: " +
			`set that tool's RequireApproval to "never", or add the server's tools to the registry with toolmcp.Import`)
	}
	return fmt.Errorf("the reply has a %s, which the loop cannot run: "+
		"list only tools that OpenAI runs in the parameters", item.Text("type"))
}
