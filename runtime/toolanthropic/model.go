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
	"fmt"

	"github.com/anthropics/anthropic-sdk-go/v2"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/adapter"
	"github.com/toolgen/toolgen/runtime/schema"
)

// provider names the format of a saved turn: the array of its content blocks.
const provider = "anthropic"

// defaultMaxTokens stands in for zero, which the API reads as "only fill the cache".
const defaultMaxTokens = 8192

// A Model is a [runtime.Model] for the Messages API. It is safe for concurrent use.
type Model struct {
	client   anthropic.Client
	params   anthropic.MessageNewParams
	settings adapter.Settings

	userMarkers int   // the cache markers on blocks and tools in params
	err         error // what is wrong with params
}

// New returns a model that sends params with every request.
//
// The System, Tools and Messages of params come before those of the loop.
// Use them for a fixed preamble, and for tools that Anthropic runs itself.
// A MaxTokens of zero means 8192.
func New(client anthropic.Client, params anthropic.MessageNewParams, opts ...Option) *Model {
	m := &Model{client: client, params: params}
	m.settings.Format.Provider = schema.Anthropic
	if params.MaxTokens == 0 {
		m.params.MaxTokens = defaultMaxTokens
	}
	for _, opt := range opts {
		opt(m)
	}
	m.err = m.settleParams()
	return m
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
	reply, err := m.generate(ctx, req)
	if err != nil {
		return runtime.Reply{}, fmt.Errorf("toolanthropic: %w", err)
	}
	return reply, nil
}

func (m *Model) generate(ctx context.Context, req runtime.Request) (runtime.Reply, error) {
	if m.err != nil {
		return runtime.Reply{}, m.err
	}
	params, err := m.request(req)
	if err != nil {
		return runtime.Reply{}, err
	}
	var t turn
	if m.settings.Streams(req) || m.settings.Stream == nil && m.tooLongToWaitFor() {
		err = t.readStream(m.client.Messages.NewStreaming(ctx, params), req)
	} else {
		var message *anthropic.Message
		if message, err = m.client.Messages.New(ctx, params); err == nil && message != nil {
			err = json.Unmarshal([]byte(message.RawJSON()), &t)
		}
	}
	if err != nil {
		return runtime.Reply{}, err
	}
	return t.reply()
}

// tooLongToWaitFor reports whether the SDK would refuse the request unless it streams.
func (m *Model) tooLongToWaitFor() bool {
	_, err := anthropic.CalculateNonStreamingTimeout(int(m.params.MaxTokens), m.params.Model, m.client.Messages.Options)
	return err != nil
}
