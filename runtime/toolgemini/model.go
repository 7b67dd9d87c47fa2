// Package toolgemini connects a [runtime.Loop] to Gemini's generateContent API,
// through the official SDK.
//
// The SDK passes all JSON through maps of float64, which sorts keys and rounds
// large integers. This package carries schemas, calls and thought signatures
// around that, in both directions. Retries and errors are the SDK's own: a
// refused request gives an error that wraps a [genai.APIError], and nothing is
// retried unless the client or the config sets RetryOptions.
package toolgemini

import (
	"context"
	"fmt"

	"google.golang.org/genai"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/adapter"
	"github.com/toolgen/toolgen/runtime/schema"
)

// provider names the format of a [savedTurn].
const provider = "gemini"

// A Model is a [runtime.Model] for generateContent. It is safe for concurrent use.
type Model struct {
	client       *genai.Client
	name         string
	config       genai.GenerateContentConfig
	settings     adapter.Settings
	toolsInCache bool
	err          error // why there is no client
}

// New returns the named model, which sends config with every request.
// Config may be nil. Neither it nor client is changed.
//
// The SystemInstruction and Tools of config come before those of the loop.
// Use them for a fixed preamble, and for tools that Google runs itself.
// AutomaticContinuation is always off, so that the loop's bounds count every request.
func New(client *genai.Client, name string, config *genai.GenerateContentConfig, opts ...Option) *Model {
	m := &Model{name: name}
	if config != nil {
		m.config = *config
	}
	m.config.AutomaticContinuation = new(false)
	m.settings.Format.Provider = schema.Gemini
	for _, opt := range opts {
		opt(m)
	}
	m.client, m.err = recordingClient(client)
	return m
}

// An Option changes how a [Model] makes its requests.
type Option func(*Model)

// Stream makes every reply stream, or none. Without it, a reply streams if the
// loop wants its text piece by piece.
func Stream(on bool) Option { return func(m *Model) { m.settings.Stream = &on } }

// ToolsInCache says that the config's CachedContent holds the loop's tools and
// system prompt, so they are not sent. Gemini refuses them beside an explicit cache.
func ToolsInCache() Option { return func(m *Model) { m.toolsInCache = true } }

// Generate implements [runtime.Model].
func (m *Model) Generate(ctx context.Context, req runtime.Request) (runtime.Reply, error) {
	reply, err := m.generate(ctx, req)
	if err != nil {
		return runtime.Reply{}, fmt.Errorf("toolgemini: %w", err)
	}
	return reply, nil
}

func (m *Model) generate(ctx context.Context, req runtime.Request) (runtime.Reply, error) {
	if m.err != nil {
		return runtime.Reply{}, m.err
	}
	config, err := m.request(req)
	if err != nil {
		return runtime.Reply{}, err
	}
	ctx, body := record(ctx)
	var t turn
	if !m.settings.Streams(req) {
		if _, err := m.client.Models.GenerateContent(ctx, m.name, nil, config); err != nil {
			return runtime.Reply{}, err
		}
		if err := t.add(body.Bytes()); err != nil {
			return runtime.Reply{}, err
		}
		return t.reply()
	}
	for chunk, err := range m.client.Models.GenerateContentStream(ctx, m.name, nil, config) {
		if err != nil {
			return runtime.Reply{}, err
		}
		adapter.Emit(req, visibleText(chunk))
	}
	for data := range events(body.Bytes()) {
		if err := t.add(data); err != nil {
			return runtime.Reply{}, err
		}
	}
	return t.reply()
}

// visibleText is chunk.Text without its log line about parts that are not text.
func visibleText(chunk *genai.GenerateContentResponse) (text string) {
	for _, candidate := range chunk.Candidates {
		if candidate == nil || candidate.Index != 0 || candidate.Content == nil {
			continue
		}
		for _, part := range candidate.Content.Parts {
			if part != nil && !part.Thought {
				text += part.Text
			}
		}
	}
	return text
}
