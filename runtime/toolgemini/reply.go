package toolgemini

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/adapter"
)

// stops leaves out OTHER, NO_IMAGE, IMAGE_OTHER and FINISH_REASON_UNSPECIFIED,
// which are errors.
var stops = map[string]runtime.Stop{
	"STOP":         runtime.StopDone,
	"CONTINUATION": runtime.StopContinue,
	"MAX_TOKENS":   runtime.StopCutOff,

	"SAFETY":                   runtime.StopRefused,
	"RECITATION":               runtime.StopRefused,
	"LANGUAGE":                 runtime.StopRefused,
	"BLOCKLIST":                runtime.StopRefused,
	"PROHIBITED_CONTENT":       runtime.StopRefused,
	"SPII":                     runtime.StopRefused,
	"ESCALATION":               runtime.StopRefused,
	"PUP_LIMITED_DISABLED":     runtime.StopRefused,
	"MODEL_ARMOR":              runtime.StopRefused,
	"IMAGE_SAFETY":             runtime.StopRefused,
	"IMAGE_PROHIBITED_CONTENT": runtime.StopRefused,
	"IMAGE_RECITATION":         runtime.StopRefused,

	"MALFORMED_FUNCTION_CALL":   runtime.StopMalformed,
	"UNEXPECTED_TOOL_CALL":      runtime.StopMalformed,
	"TOO_MANY_TOOL_CALLS":       runtime.StopMalformed,
	"MISSING_THOUGHT_SIGNATURE": runtime.StopMalformed,
	"MALFORMED_RESPONSE":        runtime.StopMalformed,
}

// A turn gathers a response, or the chunks of a streamed one. The fields that
// are decoded keep their last reported value.
type turn struct {
	ID       string `json:"responseId"`
	Model    string `json:"modelVersion"`
	Feedback struct {
		BlockReason  string `json:"blockReason"`
		BlockMessage string `json:"blockReasonMessage"`
	} `json:"promptFeedback"`
	Usage struct {
		Prompt     int `json:"promptTokenCount"`
		ToolPrompt int `json:"toolUsePromptTokenCount"`
		Cached     int `json:"cachedContentTokenCount"`
		Answer     int `json:"candidatesTokenCount"`
		Thoughts   int `json:"thoughtsTokenCount"`
	} `json:"usageMetadata"`
	Candidates []candidate `json:"candidates"`

	parts     []*adapter.Builder
	end       ending
	untrusted bool
}

type candidate struct {
	Index   int `json:"index"`
	Content struct {
		Parts []adapter.Object `json:"parts"`
	} `json:"content"`
	ending

	// What Google's own search and fetch have read.
	Grounding  adapter.Object `json:"groundingMetadata"`
	URLContext adapter.Object `json:"urlContextMetadata"`
}

// An ending says why a turn has stopped.
type ending struct {
	Reason  string `json:"finishReason"`
	Message string `json:"finishMessage"`
	Token   string `json:"continuationToken"`
}

// add takes in the next chunk, and returns its visible text.
func (t *turn) add(chunk []byte) (string, error) {
	t.Candidates = nil
	if err := json.Unmarshal(chunk, t); err != nil {
		return "", err
	}
	var text strings.Builder
	for _, c := range t.Candidates {
		if c.Index != 0 {
			continue
		}
		t.end = ending{cmp.Or(c.Reason, t.end.Reason), cmp.Or(c.Message, t.end.Message), cmp.Or(c.Token, t.end.Token)}
		t.untrusted = t.untrusted || len(c.Grounding)+len(c.URLContext) > 0
		for _, part := range c.Content.Parts {
			t.untrusted = t.untrusted || isServerResult(part)
			t.addPart(part)
			text.WriteString(visibleText(part))
		}
	}
	return text.String(), nil
}

// isServerResult reports whether a part is the result of a tool that Google has
// run, other than its code execution, which has no network.
func isServerResult(part adapter.Object) bool {
	return part.Get("toolResponse") != nil || part.Get("functionResponse") != nil
}

func visibleText(part adapter.Object) string {
	if isThought(part) {
		return ""
	}
	return part.Text("text")
}

// addPart joins the pieces of a text. A part with anything more, such as a
// signature, stays as it came, even if its text is empty.
func (t *turn) addPart(part adapter.Object) {
	if isPlainText(part) {
		if part.Text("text") == "" {
			return // Gemini would refuse it
		}
		if n := len(t.parts); n > 0 {
			if last := t.parts[n-1]; isPlainText(last.Object()) && isThought(last.Object()) == isThought(part) {
				last.Add("text", part.Get("text"))
				return
			}
		}
	}
	next := new(adapter.Builder)
	next.AddAll(part)
	t.parts = append(t.parts, next)
}

func isPlainText(part adapter.Object) bool {
	for _, m := range part {
		if m.Key != "text" && m.Key != "thought" {
			return false
		}
	}
	return true
}

func isThought(part adapter.Object) bool { return string(part.Get("thought")) == "true" }

// summary returns what can be said of t even if it is unfinished.
func (t *turn) summary() runtime.Reply {
	return runtime.Reply{
		Provider:   provider,
		Model:      t.Model,
		ResponseID: t.ID,
		Untrusted:  t.untrusted,
		Usage: runtime.Usage{
			Input:           t.Usage.Prompt + t.Usage.ToolPrompt,
			Output:          t.Usage.Answer + t.Usage.Thoughts,
			CacheRead:       t.Usage.Cached,
			CacheUnreported: t.Usage.Prompt == 0, // a count of zero is left out, so only no usage at all is silence
		},
	}
}

func (t *turn) reply() (runtime.Reply, error) {
	reply := t.summary()
	var err error
	if reply.Stop, err = t.stop(); err != nil {
		return reply, err
	}

	var saved savedTurn
	var text strings.Builder
	for _, built := range t.parts {
		part := built.Object()
		saved.parts = append(saved.parts, part)
		text.WriteString(visibleText(part))
		if isCall(part) {
			call, err := readCall(part.Object("functionCall"))
			if err != nil {
				return reply, err
			}
			reply.Calls = append(reply.Calls, call)
		}
	}
	reply.Text = text.String()

	switch reply.Stop {
	case runtime.StopContinue:
		saved.token = t.end.Token
	case runtime.StopMalformed:
		saved.complaint = t.end.Message
	case runtime.StopRefused:
		reply.Text = paragraphs(reply.Text, cmp.Or(t.Feedback.BlockMessage, t.end.Message))
	}
	reply.Native = saved.encode()
	return reply, nil
}

func (t *turn) stop() (runtime.Stop, error) {
	if t.Feedback.BlockReason != "" {
		return runtime.StopRefused, nil
	}
	stop, err := adapter.Stop(stops, t.end.Reason)
	switch {
	case err != nil && t.end.Message != "":
		return "", fmt.Errorf("%w: %s", err, t.end.Message)
	case stop == runtime.StopContinue && t.end.Token == "":
		return runtime.StopCutOff, nil
	}
	return stop, err
}

func readCall(function adapter.Object) (runtime.Call, error) {
	if function.Get("partialArgs") != nil || string(function.Get("willContinue")) == "true" {
		return runtime.Call{}, errors.New("a call's arguments came in pieces: turn StreamFunctionCallArguments off")
	}
	call := runtime.Call{ID: function.Text("id"), Name: function.Text("name"), Args: function.Get("args")}
	if call.Args == nil {
		call.Args = []byte("{}")
	}
	return call, nil
}

// paragraphs joins two texts, either of which may be empty.
func paragraphs(first, second string) string {
	if first == "" || second == "" {
		return first + second
	}
	return first + "\n\n" + second
}
