package conformance

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/schema"
)

// Gemini is Google's generateContent API.
var Gemini = &API{
	provider:  schema.Gemini,
	stops:     geminiStops(),
	done:      "STOP",
	cutOff:    "MAX_TOKENS",
	read:      readGemini,
	write:     writeGemini,
	reasoning: geminiSignature,
	failure:   object{"error": object{"code": 503, "message": "scripted failure"}},
	tooLong: object{"error": object{
		"code": 400, "status": "INVALID_ARGUMENT",
		"message": "The input token count (1196265) exceeds the maximum number of tokens allowed (1048575).",
	}},
	rules:      geminiRules,
	oneMessage: true, flagsErrors: true, takesMedia: true,
}

func geminiStops() map[string]runtime.Stop {
	stops := map[string]runtime.Stop{}
	for stop, reasons := range map[runtime.Stop]string{
		runtime.StopDone:     "STOP",
		runtime.StopCutOff:   "MAX_TOKENS",
		runtime.StopContinue: "CONTINUATION",
		runtime.StopRefused: `SAFETY RECITATION LANGUAGE BLOCKLIST PROHIBITED_CONTENT SPII ESCALATION PUP_LIMITED_DISABLED
			MODEL_ARMOR IMAGE_SAFETY IMAGE_PROHIBITED_CONTENT IMAGE_RECITATION`,
		runtime.StopMalformed: "MALFORMED_FUNCTION_CALL UNEXPECTED_TOOL_CALL TOO_MANY_TOOL_CALLS " +
			"MISSING_THOUGHT_SIGNATURE MALFORMED_RESPONSE",
		"": "OTHER NO_IMAGE IMAGE_OTHER FINISH_REASON_UNSPECIFIED",
	} {
		for reason := range strings.FieldsSeq(reasons) {
			stops[reason] = stop
		}
	}
	return stops
}

func geminiRules(_ []Turn, r request) error {
	hasMedia := func(e entry) bool { return e.media != nil }
	if strings.Contains(r.path, "gemini-2") && slices.ContainsFunc(r.all(result), hasMedia) {
		return errors.New("this model takes no media in a function response")
	}
	onVertex := strings.Contains(r.path, "publishers/google")
	if onVertex && slices.ContainsFunc(r.all(call), func(e entry) bool { return e.id == foreignID }) {
		return errors.New("a call has an ID that Vertex AI did not make")
	}
	return nil
}

type geminiPart struct {
	InlineData             *struct{ MIMEType, Data string }
	Text, ThoughtSignature string
	Thought                bool
	Unknown                json.RawMessage
	FunctionCall           *struct {
		ID, Name string
		Args     json.RawMessage
	}
	FunctionResponse *struct {
		ID, Name string
		Response struct{ Output, Error string }
		Parts    []geminiPart
	}
}

func readGemini(body []byte) (request, error) {
	var sent struct {
		SystemInstruction struct{ Parts []geminiPart }
		CachedContent     string
		ContinuationToken string
		Tools             json.RawMessage
		Contents          []json.RawMessage
		ToolConfig        struct{ FunctionCallingConfig struct{ Mode string } }
	}
	err := json.Unmarshal(body, &sent)
	r := request{tools: sent.Tools, hasToken: sent.ContinuationToken != ""}
	r.forced = sent.ToolConfig.FunctionCallingConfig.Mode == "ANY"
	for _, part := range sent.SystemInstruction.Parts {
		r.system += part.Text
	}
	if sent.CachedContent != "" && (sent.Tools != nil || r.system != "") {
		err = errors.Join(err, errors.New("tools or a system instruction stand beside a cache"))
	}
	for i, data := range sent.Contents {
		r.history = append(r.history, string(data))
		var content struct {
			Role  string
			Parts []geminiPart
		}
		if json.Unmarshal(data, &content) != nil || len(content.Parts) == 0 {
			return r, errors.New("a content has no parts")
		}
		calls := 0
		for _, part := range content.Parts {
			if part.ThoughtSignature != "" {
				signed := object{"thoughtSignature": part.ThoughtSignature, "unknown": part.Unknown}
				r.entries = append(r.entries, entry{kind: reasoning, message: i, text: string(encode(signed))})
			}
			e := entry{kind: modelText, message: i, text: part.Text}
			switch c, answer := part.FunctionCall, part.FunctionResponse; {
			case c != nil:
				calls++
				if calls == 1 && part.ThoughtSignature == "" {
					err = errors.Join(err, errors.New("a turn's first call has no thought signature"))
				}
				if c.Args == nil {
					c.Args = json.RawMessage("{}")
				}
				e.kind, e.id, e.name, e.text = call, c.ID, c.Name, string(c.Args)
			case answer != nil:
				e.kind, e.id, e.name = result, answer.ID, answer.Name
				e.text, e.isError = answer.Response.Output+answer.Response.Error, answer.Response.Error != ""
				for _, inner := range answer.Parts {
					e.media = append(e.media, media{inner.InlineData.MIMEType, inner.InlineData.Data})
				}
				if answer.Name == "" {
					err = errors.Join(err, errors.New("a response has no name"))
				}
			case part.InlineData != nil:
				e.kind, e.media = userMedia, []media{{part.InlineData.MIMEType, part.InlineData.Data}}
			case content.Role == "user":
				e.kind = userText
			case part.Thought || (part.Text == "" && part.ThoughtSignature != ""):
				continue
			}
			r.entries = append(r.entries, e)
		}
	}
	return r, err
}

func geminiSignature(t Turn) object {
	return object{"thoughtSignature": t.signature, "unknown": bigInteger}
}

func writeGemini(t Turn) (object, []object) {
	thought := object{"text": "Let me think.", "thought": true}
	var tail []object
	for _, c := range t.Calls {
		function := object{"name": c.Name, "args": objectArgs(c)}
		if c.ID != "" {
			function["id"] = c.ID
		}
		tail = append(tail, object{"functionCall": function})
	}
	// The signature is on the first call, or else on a part with empty text.
	tail = append(tail, object{"text": ""})
	tail[0] = with(tail[0], geminiSignature(t))

	chunk := func(candidate object, parts ...object) object {
		candidate = with(candidate, object{"content": object{"role": "model", "parts": parts}})
		return object{
			"responseId": "r1", "modelVersion": "mock", "candidates": []object{candidate},
			"usageMetadata": object{"promptTokenCount": uncachedTokens + readTokens + writtenTokens},
		}
	}
	events := []object{chunk(object{}, thought)}
	for _, piece := range pieces(t.Text) {
		events = append(events, chunk(object{}, object{"text": piece}))
	}
	for _, part := range tail {
		events = append(events, chunk(object{}, part))
	}
	end := object{"finishReason": t.Stop}
	if t.Stop == "CONTINUATION" {
		end["continuationToken"] = t.signature
	}
	usage := object{"usageMetadata": object{
		"promptTokenCount": uncachedTokens + readTokens + writtenTokens, "cachedContentTokenCount": readTokens,
		"candidatesTokenCount": answerTokens, "thoughtsTokenCount": thoughtTokens,
	}}
	whole := chunk(end, append([]object{thought, {"text": t.Text}}, tail...)...)
	return with(whole, usage), append(events, with(chunk(end, object{"text": ""}), usage))
}
