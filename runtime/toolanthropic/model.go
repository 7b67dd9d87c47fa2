// Package toolanthropic connects a [runtime.Loop] to Anthropic's Messages API,
// through the official SDK.
//
// Prompt caching is on, schemas reach the wire byte for byte, and thinking
// blocks go back as they came. Retries and errors are the SDK's own: a refused
// request gives an error that wraps an [*anthropic.Error].
package toolanthropic

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"
	"github.com/anthropics/anthropic-sdk-go/v2/packages/param"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/adapter"
	"github.com/toolgen/toolgen/runtime/schema"
)

// provider names the format of a saved turn: the array of its content blocks,
// and then a block of our own. See [record].
const provider = "anthropic"

// defaultMaxTokens stands in for zero, which the API reads as "only fill the cache".
const defaultMaxTokens = 8192

// A Model is a [runtime.Model] for the Messages API. It is safe for concurrent use.
type Model struct {
	service  anthropic.MessageService
	params   anthropic.MessageNewParams
	own      ownParams
	settings adapter.Settings
	err      error // what is wrong with params
}

// New returns a model that sends params with every request.
//
// The System, Tools and Messages of params come before those of the loop.
// Use them for a fixed preamble, and for tools that Anthropic runs itself.
// A MaxTokens of zero means 8192. A ToolChoice that forces a call holds for the
// first turn after each prompt.
func New(client anthropic.Client, params anthropic.MessageNewParams, opts ...Option) *Model {
	if params.MaxTokens == 0 {
		params.MaxTokens = defaultMaxTokens
	}
	m := &Model{service: client.Messages, params: params}
	m.settings.Package, m.settings.Provider = "toolanthropic", provider
	m.settings.Format.Provider = schema.Anthropic
	m.settings.Media = mediaLimits(string(params.Model))
	_, tooLong := anthropic.CalculateNonStreamingTimeout(int(params.MaxTokens), params.Model, m.service.Options)
	if tooLong != nil {
		m.settings.Stream = new(true) // the SDK would refuse to wait for so long a reply
	}
	for _, opt := range opts {
		opt(m)
	}
	m.own, m.err = encodeParams(params)
	return m
}

// mediaLimits returns those of the platform that a model's name suggests. Each
// total leaves room for the rest of the request.
func mediaLimits(model string) adapter.MediaLimits {
	types := []string{adapter.JPEG, adapter.PNG, adapter.GIF, adapter.WebP, adapter.PDF, adapter.PlainText}
	limits := adapter.MediaLimits{
		InPrompts: types, InResults: types,
		ImageSize: 10 << 20, ImageSide: 8000, Pages: 600,
		TotalSize: 30e6, Images: 600, FewImages: 20, SideAmongMany: 2000,
	}
	switch {
	case strings.Contains(model, "anthropic."): // Bedrock
		limits.ImageSize, limits.TotalSize = 5<<20, 18e6
	case strings.Contains(model, "@"): // Google Cloud
		limits.ImageSize, limits.TotalSize = 5<<20, 28e6
	}
	return limits
}

// An Option changes how a [Model] makes its requests.
type Option func(*Model)

// Strict has the API hold the model to the tools' schemas. A tool that strict
// mode cannot express, or that is over its budget, is sent as usual and logged.
func Strict() Option { return func(m *Model) { m.settings.Format.Strict = true } }

// Local renders the tools for Ollama or llama.cpp. See [schema.Format].
func Local() Option { return func(m *Model) { m.settings.Format.Local = true } }

// Stream makes every reply stream, or none. Without it, a reply streams if the
// loop wants its text piece by piece, or if the SDK insists for MaxTokens.
func Stream(on bool) Option { return func(m *Model) { m.settings.Stream = &on } }

// ExplainCacheMisses asks the API why a request missed the prompt cache, for
// the loop's warning. Bedrock and Google Cloud do not offer this.
func ExplainCacheMisses() Option { return func(m *Model) { m.settings.ExplainCacheMisses = true } }

// Generate implements [runtime.Model].
func (m *Model) Generate(ctx context.Context, req runtime.Request) (runtime.Reply, error) {
	return m.settings.Generate(ctx, req, m.ask)
}

func (m *Model) ask(ctx context.Context, req runtime.Request) (runtime.Reply, error) {
	if m.err != nil {
		return runtime.Reply{}, m.err
	}
	r, err := m.request(req)
	if err != nil {
		return runtime.Reply{}, err
	}
	var t turn
	if err := m.send(ctx, r, &t, req.OnText); err != nil {
		return t.summary(), failure(err)
	}
	return t.reply(r.record)
}

// send reads the reply to r into t, as a stream if onText is not nil.
func (m *Model) send(ctx context.Context, r request, t *turn, onText func(string)) error {
	// The body goes first, so that the client's own options can still edit it.
	service := m.service
	body := option.WithRequestBody("application/json", []byte(r.body.JSON()))
	service.Options = slices.Concat([]option.RequestOption{body}, service.Options)
	if adapter.Traced(ctx) {
		service.Options = append(service.Options, option.WithoutOpenTelemetry())
	}

	// The SDK reads params for its timeout, headers and span. It need not encode them.
	params := m.params
	params.System = appendRaw(params.System, r.system)
	params.Messages = appendRaw(params.Messages, r.messages)
	param.SetJSON([]byte("{}"), &params)

	if onText != nil {
		return t.readStream(service.NewStreaming(ctx, params), onText)
	}
	message, err := service.New(ctx, params)
	if err != nil || message == nil {
		return err
	}
	return json.Unmarshal([]byte(message.RawJSON()), t)
}

// appendRaw returns a copy of list with values added in the SDK's form for raw JSON.
func appendRaw[T param.ParamStruct, P param.InferPtr[T]](list []T, values []json.RawMessage) []T {
	list = slices.Grow(slices.Clip(list), len(values))
	for _, value := range values {
		list = append(list, param.Override[T, P](value))
	}
	return list
}

// failure adds what the API said to an error of the SDK's.
func failure(err error) error {
	f := &adapter.Failure{Err: err, Body: err.Error()}
	if refusal, ok := errors.AsType[*anthropic.Error](err); ok {
		f.Status, f.Body = refusal.StatusCode, refusal.RawJSON()
		if refusal.Response != nil {
			f.Request = refusal.Response.Request // as it was sent, with its credentials
		}
	}
	return f
}
