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
	"errors"
	"regexp"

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
	vertex       bool
	err          error // why there is no client
}

// New returns the named model, which sends config with every request.
// Config may be nil. Neither it nor client is changed.
//
// The SystemInstruction and Tools of config come before those of the loop.
// Use them for a fixed preamble, and for tools that Google runs itself. The
// function calling mode ANY holds for the first turn after each prompt.
// AutomaticContinuation is always off, so that the loop's bounds count every request.
func New(client *genai.Client, name string, config *genai.GenerateContentConfig, opts ...Option) *Model {
	m := &Model{name: name}
	if config != nil {
		m.config = *config
	}
	m.config.AutomaticContinuation = new(false)
	m.settings.Package, m.settings.Provider = "toolgemini", provider
	m.settings.Format.Provider = schema.Gemini
	m.settings.Media = mediaLimits(name)
	for _, opt := range opts {
		opt(m)
	}
	m.client, m.err = rawClient(client)
	m.vertex = m.err == nil && m.client.ClientConfig().Backend == genai.BackendVertexAI
	return m
}

// beforeGemini3 matches the names of the models that lack what Gemini 3 added.
var beforeGemini3 = regexp.MustCompile(`\bgemini-(live-)?[12][.-]`)

func mediaLimits(name string) adapter.MediaLimits {
	limits := adapter.MediaLimits{
		InResults: []string{adapter.JPEG, adapter.PNG, adapter.WebP, adapter.PDF, adapter.PlainText},
		FileSize:  50e6, Pages: 1000, TotalSize: 95e6,
	}
	limits.InPrompts = append(limits.InResults, "image/heic", "image/heif",
		"audio/wav", "audio/mp3", "audio/mpeg", "audio/aac", "audio/ogg", "audio/flac",
		"video/mp4", "video/mpeg", "video/quicktime", "video/webm")
	if beforeGemini3.MatchString(name) {
		limits.InResults = nil
	}
	return limits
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
	return m.settings.Generate(ctx, req, m.ask)
}

func (m *Model) ask(ctx context.Context, req runtime.Request) (runtime.Reply, error) {
	if m.err != nil {
		return runtime.Reply{}, m.err
	}
	h := history{omitForeignIDs: m.vertex}
	for _, step := range req.Messages {
		if err := h.add(step); err != nil {
			return runtime.Reply{}, err
		}
	}
	config, err := m.configFor(req, h.token)
	if err != nil {
		return runtime.Reply{}, err
	}
	raw := &exchange{contents: h.JSON()}
	ctx = context.WithValue(ctx, exchangeKey{}, raw)
	var t turn
	if err := m.send(ctx, config, raw, &t, req.OnText); err != nil {
		failure := &adapter.Failure{Err: err, Request: raw.request}
		if refusal, ok := errors.AsType[genai.APIError](err); ok {
			failure.Status, failure.Body = refusal.Code, refusal.Message
		}
		// Only the last chunk would have said whether the text so far comes from a search.
		t.untrusted = t.untrusted || (len(t.parts) > 0 && m.hasBuiltInTools())
		return t.summary(), failure
	}
	return t.reply()
}

// send reads the reply into t, as a stream if onText is not nil. The SDK makes the
// request and finds its errors, but the reply is taken from raw.
func (m *Model) send(
	ctx context.Context, config *genai.GenerateContentConfig, raw *exchange, t *turn, onText func(string),
) error {
	if onText == nil {
		if _, err := m.client.Models.GenerateContent(ctx, m.name, nil, config); err != nil {
			return err
		}
		_, err := t.add(raw.body.Bytes())
		return err
	}
	for _, err := range m.client.Models.GenerateContentStream(ctx, m.name, nil, config) {
		if err != nil {
			return err
		}
		text, err := t.add(raw.nextEvent())
		if err != nil {
			return err
		}
		onText(text)
	}
	return nil
}
