package toolopenai

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/packages/param"
	"github.com/openai/openai-go/v3/responses"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/adapter"
	"github.com/toolgen/toolgen/runtime/schema"
)

// responsesProvider names the format of a saved turn: the array of its output items.
const responsesProvider = "openai"

// A Model is a [runtime.Model] for the Responses API. It is safe for concurrent use.
type Model struct {
	client   openai.Client
	params   responses.ResponseNewParams
	settings settings
}

// New returns a model that sends params with every request.
//
// The Instructions, Tools and Input of params come before those of the loop.
// Use them for a fixed preamble, and for tools that OpenAI runs itself.
//
// Each request carries the whole conversation, so Store is false unless params
// sets it or Background, and Conversation must not be set. PromptCacheKey is
// the tools' fingerprint unless params sets it.
func New(client openai.Client, params responses.ResponseNewParams, opts ...Option) *Model {
	m := &Model{client: client, params: params}
	m.settings.Format.Provider = schema.OpenAI
	for _, opt := range opts {
		opt(&m.settings)
	}
	if param.IsOmitted(params.Store) && !params.Background.Value {
		m.params.Store = openai.Bool(false)
	}
	if params.Input.OfString.Valid() {
		m.params.Input = responses.ResponseNewParamsInputUnion{
			OfInputItemList: appendRaw(params.Input.OfInputItemList, messageItem("user", params.Input.OfString.Value)),
		}
	}
	return m
}

// Generate implements [runtime.Model].
func (m *Model) Generate(ctx context.Context, req runtime.Request) (runtime.Reply, error) {
	return named(m.generate(ctx, req))
}

// request returns the user's parameters with req added.
func (m *Model) request(req runtime.Request) (responses.ResponseNewParams, error) {
	params := m.params
	if !param.IsOmitted(params.Conversation) {
		return params, errors.New("the parameters set Conversation, to which each request would add the whole history again")
	}
	tools, err := m.settings.Tools(req)
	if err != nil {
		return params, err
	}
	params.Tools = appendRaw(params.Tools, tools...)

	var items []adapter.Object
	switch {
	case adapter.Blank(req.System):
	case takesBreakpoints(params.Model):
		// These models share a prefix between conversations only up to a
		// breakpoint, which instructions cannot carry.
		text := adapter.Texts("type", "input_text", "text", req.System).With("prompt_cache_breakpoint", adapter.Texts("mode", "explicit").JSON())
		items = append(items, adapter.Texts("type", "message", "role", "developer").With("content", adapter.Array(text)))
	case params.Instructions.Value != "":
		params.Instructions = openai.String(params.Instructions.Value + "\n\n" + req.System)
	default:
		params.Instructions = openai.String(req.System)
	}
	for _, step := range req.Messages {
		more, err := m.items(step)
		if err != nil {
			return params, err
		}
		items = append(items, more...)
	}
	params.Input.OfInputItemList = appendRaw(params.Input.OfInputItemList, items...)

	if param.IsOmitted(params.PromptCacheKey) {
		params.PromptCacheKey = openai.String("toolgen-" + req.Tools.Fingerprint())
	}
	if id := req.PreviousResponseID(responsesProvider); id != "" && m.settings.ExplainCacheMisses {
		params.PromptCacheOptions.ComparisonResponseID = openai.String(id)
	}
	return params, nil
}

// takesBreakpoints reports whether model is GPT-5.6 or later.
func takesBreakpoints(model string) bool {
	var major, minor int
	fmt.Sscanf(model, "gpt-%d.%d", &major, &minor) // what does not match stays zero
	// Azure's deployments often drop the dot, as in gpt-35-turbo and gpt-41.
	return major == 5 && minor >= 6 || 5 < major && major < 10
}

func (m *Model) items(step runtime.Message) ([]adapter.Object, error) {
	var items []adapter.Object
	switch step.Role {
	case runtime.RoleUser:
		items = append(items, messageItem("user", step.Text))
	case runtime.RoleTool:
		for _, answer := range step.Answers {
			items = append(items, outputItem(answer))
		}
	case runtime.RoleModel:
		native, err := adapter.Replay(step, responsesProvider, &items)
		if err != nil {
			return nil, err
		}
		if native {
			err := adapter.Patch(step, items, isCallItem, func(item *adapter.Object, call runtime.Call) {
				item.SetText("call_id", call.ID)
				item.SetText("arguments", string(call.Args))
			})
			return m.replayable(items), err
		}
		if step.Text != "" {
			text := adapter.Texts("type", "output_text", "text", step.Text).With("annotations", adapter.Array())
			items = append(items, adapter.Texts("type", "message", "role", "assistant").With("content", adapter.Array(text)))
		}
		for _, call := range step.Calls {
			items = append(items, adapter.Texts("type", "function_call", "call_id", call.ID, "name", call.Name, "arguments", string(call.Args)))
		}
	}
	return items, nil
}

// replayable returns a turn's items less the reasoning that the API would
// refuse to take back: that which nothing follows, as when the turn was cut
// off, and that which is neither stored nor carried in the item.
func (m *Model) replayable(items []adapter.Object) []adapter.Object {
	for len(items) > 0 && isReasoning(items[len(items)-1]) {
		items = items[:len(items)-1]
	}
	lost := func(item adapter.Object) bool {
		return isReasoning(item) && item.Text("encrypted_content") == "" && len(item.Objects("content")) == 0
	}
	if m.params.Store.Or(true) || !slices.ContainsFunc(items, lost) {
		return items
	}
	items = slices.DeleteFunc(items, lost)
	for i, item := range items {
		if isCallItem(item) || item.Text("type") == "message" {
			items[i].Delete("id") // it would tie the item to the lost reasoning
		}
	}
	return items
}

func isCallItem(item adapter.Object) bool  { return item.Text("type") == "function_call" }
func isReasoning(item adapter.Object) bool { return item.Text("type") == "reasoning" }

func messageItem(role, text string) adapter.Object {
	return adapter.Texts("type", "message", "role", role, "content", text)
}

// extensions make a file's name agree with the type that it is sent as.
var extensions = map[string]string{adapter.PDF: ".pdf", adapter.PlainText: ".txt"}

func outputItem(answer runtime.Answer) adapter.Object {
	text, media := adapter.Content(answer, adapter.JPEG, adapter.PNG, adapter.GIF, adapter.WebP, adapter.PDF, adapter.PlainText)
	item := adapter.Texts("type", "function_call_output", "call_id", answer.ID, "output", text)
	if media == nil {
		return item
	}
	parts := []adapter.Object{adapter.Texts("type", "input_text", "text", text)}
	for _, m := range media {
		url := "data:" + m.MIMEType + ";base64," + adapter.Base64(m)
		if extension, isFile := extensions[m.MIMEType]; isFile {
			name := strings.TrimSuffix(cmp.Or(m.Name, "result"), extension) + extension
			parts = append(parts, adapter.Texts("type", "input_file", "filename", name, "file_data", url))
		} else {
			parts = append(parts, adapter.Texts("type", "input_image", "image_url", url))
		}
	}
	return item.With("output", adapter.Array(parts...))
}
