package toolgemini

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"errors"
	"slices"

	"google.golang.org/genai"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/adapter"
)

// configFor returns a copy of the user's config, with all of req but its history.
// The token continues an unfinished turn, and may be empty.
func (m *Model) configFor(req runtime.Request, token string) (*genai.GenerateContentConfig, error) {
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
			return nil, errors.New("tools and a system prompt cannot be sent beside CachedContent: " +
				"put them in the cache, and pass ToolsInCache")
		}
		tools, system = nil, nil
	}
	if own := config.SystemInstruction; own != nil {
		system = slices.Concat(own.Parts, system)
	}
	config.SystemInstruction = nil
	if len(system) > 0 {
		config.SystemInstruction = genai.NewContentFromParts(system, genai.RoleUser)
	}
	config.ToolConfig = m.toolConfig(adapter.FirstTurn(req), len(tools) > 0)

	if config.ContinuationToken, err = base64.StdEncoding.DecodeString(token); err != nil {
		return nil, adapter.Damaged(err)
	}
	config.HTTPOptions = withTools(config.HTTPOptions, tools)
	return &config, nil
}

// toolConfig returns the user's, with the changes that a turn needs.
func (m *Model) toolConfig(firstTurn, hasFunctions bool) *genai.ToolConfig {
	config := *cmp.Or(m.config.ToolConfig, new(genai.ToolConfig))
	calling := config.FunctionCallingConfig
	if !firstTurn && calling != nil && calling.Mode == genai.FunctionCallingConfigModeAny {
		config.FunctionCallingConfig = nil // the default allows a call, and does not force one
	}

	// The Gemini API refuses its own tools beside functions without this. Vertex AI lacks it.
	if hasFunctions && m.hasBuiltInTools() && !m.vertex && !beforeGemini3.MatchString(m.name) {
		config.IncludeServerSideToolInvocations = cmp.Or(config.IncludeServerSideToolInvocations, new(true))
	}
	if config == (genai.ToolConfig{}) {
		return nil
	}
	return &config
}

// hasBuiltInTools reports whether the user's config lists a tool that Google runs.
func (m *Model) hasBuiltInTools() bool {
	return slices.ContainsFunc(m.config.Tools, func(tool *genai.Tool) bool {
		return tool != nil && len(tool.FunctionDeclarations) == 0
	})
}

// withTools returns a copy of the user's options, which may be nil, that adds tools
// to the body. It does so after the SDK's conversions, so they stay exact.
func withTools(own *genai.HTTPOptions, tools []adapter.Object) *genai.HTTPOptions {
	options := *cmp.Or(own, new(genai.HTTPOptions))
	usersHook := options.ExtrasRequestProvider
	options.ExtrasRequestProvider = func(body map[string]any) map[string]any {
		if usersHook != nil {
			body = usersHook(body)
		}
		body["contents"] = nil // for the transport to fill
		if len(tools) > 0 {
			encoded, _ := json.Marshal(body["tools"]) // it came from JSON
			ownTools, _ := adapter.ParseObjects(encoded)
			body["tools"] = adapter.Array(append(ownTools, tools...)...)
		}
		return body
	}
	return &options
}
