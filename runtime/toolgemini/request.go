package toolgemini

import (
	"encoding/json"
	"errors"
	"slices"

	"google.golang.org/genai"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/adapter"
)

// foreignSignature is the value that Gemini takes in place of a thought
// signature on a call that it did not make.
const foreignSignature = "skip_thought_signature_validator"

// request returns a copy of the user's config that sends req.
func (m *Model) request(req runtime.Request) (*genai.GenerateContentConfig, error) {
	config := m.config
	tools, err := m.settings.Tools(req)
	if err != nil {
		return nil, err
	}
	var system []*genai.Part
	if !adapter.Blank(req.System) {
		system = append(system, genai.NewPartFromText(req.System))
	}
	if config.CachedContent != "" {
		if !m.toolsInCache && len(tools)+len(system) > 0 {
			return nil, errors.New("tools and a system prompt cannot be sent beside CachedContent: put them in the cache, and pass ToolsInCache")
		}
		tools, system = nil, nil
	}
	if own := config.SystemInstruction; own != nil {
		system = slices.Concat(own.Parts, system)
	}
	if config.SystemInstruction = nil; len(system) > 0 {
		config.SystemInstruction = genai.NewContentFromParts(system, genai.RoleUser)
	}
	contents, token, err := history(req.Messages)
	if err != nil {
		return nil, err
	}
	config.ContinuationToken = token

	var options genai.HTTPOptions
	if config.HTTPOptions != nil {
		options = *config.HTTPOptions
	}
	usersHook := options.ExtrasRequestProvider
	// This hook runs after the SDK's conversions, so what it adds stays exact.
	options.ExtrasRequestProvider = func(body map[string]any) map[string]any {
		if usersHook != nil {
			body = usersHook(body)
		}
		body["contents"] = contents
		if len(tools) > 0 {
			body["tools"] = append(objectsOf(body["tools"]), tools...)
		}
		return body
	}
	config.HTTPOptions = &options
	return &config, nil
}

// objectsOf returns the elements of a list that the SDK has made for a request.
func objectsOf(list any) []adapter.Object {
	encoded, _ := json.Marshal(list) // it came from JSON
	return adapter.Object{}.With("list", encoded).Objects("list")
}

// A content is one entry of a request's "contents".
type content struct {
	Role  string           `json:"role"`
	Parts []adapter.Object `json:"parts"`
}

// history returns the contents for steps. If they end in a turn that the model
// has yet to finish, it returns the contents that led to it and its token.
func history(steps []runtime.Message) (contents []content, token []byte, err error) {
	var hasID []bool // for each call of the latest turn
	for _, step := range steps {
		token = nil
		switch step.Role {
		case runtime.RoleUser:
			contents = append(contents, content{genai.RoleUser, []adapter.Object{adapter.Texts("text", step.Text)}})
		case runtime.RoleTool:
			parts := make([]adapter.Object, len(step.Answers))
			for i, answer := range step.Answers {
				parts[i] = responsePart(answer, i < len(hasID) && hasID[i])
			}
			contents = append(contents, content{genai.RoleUser, parts})
		case runtime.RoleModel:
			saved, err := modelTurn(step)
			if err != nil {
				return nil, nil, err
			}
			token, hasID = saved.ContinuationToken, nil
			for _, part := range saved.Parts {
				if isCall(part) {
					hasID = append(hasID, part.Object("functionCall").Text("id") != "")
				}
			}
			if last := len(contents) - 1; last >= 0 && contents[last].Role == genai.RoleModel {
				contents[last].Parts = append(contents[last].Parts, saved.Parts...) // the rest of a continued turn
			} else if len(saved.Parts) > 0 {
				contents = append(contents, content{genai.RoleModel, saved.Parts})
			}
		}
	}
	if last := len(contents) - 1; token != nil && last >= 0 && contents[last].Role == genai.RoleModel {
		contents = contents[:last]
	}
	return contents, token, nil
}

func modelTurn(step runtime.Message) (savedTurn, error) {
	var saved savedTurn
	native, err := adapter.Replay(step, provider, &saved)
	if err != nil {
		return saved, err
	}
	if native {
		// Gemini may leave out a call's ID and its arguments, and is then sent none.
		return saved, adapter.Patch(step, saved.Parts, isCall, func(part *adapter.Object, call runtime.Call) {
			function := part.Object("functionCall")
			if function.Text("id") != "" {
				function.SetText("id", call.ID)
			}
			if function.Get("args") != nil {
				function.Set("args", call.Args)
			}
			part.Set("functionCall", function.JSON())
		})
	}
	if step.Text != "" {
		saved.Parts = append(saved.Parts, adapter.Texts("text", step.Text))
	}
	for i, call := range step.Calls {
		part := adapter.Object{}.With("functionCall", adapter.Texts("id", call.ID, "name", call.Name).With("args", call.Args).JSON())
		if i == 0 {
			part.SetText("thoughtSignature", foreignSignature)
		}
		saved.Parts = append(saved.Parts, part)
	}
	return saved, nil
}

func isCall(part adapter.Object) bool { return part.Get("functionCall") != nil }

// responsePart sends the result as a string: in an object, Gemini would read a
// "$ref" key as a reference to media.
func responsePart(answer runtime.Answer, withID bool) adapter.Object {
	text, media := adapter.Content(answer, adapter.JPEG, adapter.PNG, adapter.WebP, adapter.PDF, adapter.PlainText)
	key := "output"
	if answer.IsError {
		key = "error"
	}
	var response adapter.Object
	if withID {
		response.SetText("id", answer.ID)
	}
	response.SetText("name", answer.Name)
	response.Set("response", adapter.Texts(key, text).JSON())
	var parts []adapter.Object
	for _, m := range media {
		parts = append(parts, adapter.Object{}.With("inlineData", adapter.Texts("mimeType", m.MIMEType, "data", adapter.Base64(m)).JSON()))
	}
	if parts != nil {
		response.Set("parts", adapter.Array(parts...))
	}
	return adapter.Object{}.With("functionResponse", response.JSON())
}
