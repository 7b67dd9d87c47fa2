package toolgemini

import (
	"cmp"
	"encoding/json"
	"errors"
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

// A savedTurn is what a conversation keeps of a turn.
type savedTurn struct {
	Parts             []adapter.Object `json:"parts,omitempty"`
	ContinuationToken []byte           `json:"continuationToken,omitempty"`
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
	Candidates []struct {
		Index             int     `json:"index"`
		Content           content `json:"content"`
		FinishReason      string  `json:"finishReason"`
		ContinuationToken []byte  `json:"continuationToken"`
	} `json:"candidates"`

	parts  []*adapter.Builder
	finish string
	token  []byte
}

func (t *turn) add(chunk []byte) error {
	t.Candidates = nil
	if err := json.Unmarshal(chunk, t); err != nil {
		return err
	}
	for _, candidate := range t.Candidates {
		if candidate.Index != 0 {
			continue
		}
		t.finish = cmp.Or(candidate.FinishReason, t.finish)
		if len(candidate.ContinuationToken) > 0 {
			t.token = candidate.ContinuationToken
		}
		for _, part := range candidate.Content.Parts {
			t.addPart(part)
		}
	}
	return nil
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

func (t *turn) reply() (runtime.Reply, error) {
	reply := runtime.Reply{
		Provider:   provider,
		Model:      t.Model,
		ResponseID: t.ID,
		Usage: runtime.Usage{
			Input:           t.Usage.Prompt + t.Usage.ToolPrompt,
			Output:          t.Usage.Answer + t.Usage.Thoughts,
			CacheRead:       t.Usage.Cached,
			CacheUnreported: t.Usage.Prompt == 0, // a count of zero is left out, so only no usage at all is silence
		},
	}
	var err error
	if t.Feedback.BlockReason != "" {
		reply.Stop = runtime.StopRefused
	} else if reply.Stop, err = adapter.Stop(stops, t.finish); err != nil {
		return runtime.Reply{}, err
	}

	var saved savedTurn
	if reply.Stop == runtime.StopContinue {
		if saved.ContinuationToken = t.token; t.token == nil {
			reply.Stop = runtime.StopCutOff
		}
	}
	var text strings.Builder
	for _, built := range t.parts {
		part := built.Object()
		saved.Parts = append(saved.Parts, part)
		if call := part.Object("functionCall"); isCall(part) {
			if call.Get("partialArgs") != nil || string(call.Get("willContinue")) == "true" {
				return runtime.Reply{}, errors.New("a call's arguments came in pieces: turn StreamFunctionCallArguments off")
			}
			args := call.Get("args")
			if args == nil {
				args = []byte("{}")
			}
			reply.Calls = append(reply.Calls, runtime.Call{ID: call.Text("id"), Name: call.Text("name"), Args: args})
		} else if !isThought(part) {
			text.WriteString(part.Text("text"))
		}
	}
	reply.Text = cmp.Or(text.String(), t.Feedback.BlockMessage)
	reply.Native, err = json.Marshal(saved)
	return reply, err
}
