// Package toolopenai connects a [runtime.Loop] to OpenAI's APIs, through the
// official SDK. Use [New], for the Responses API, with OpenAI itself: its
// current models cannot mix tools and reasoning in Chat Completions. Use
// [NewChat] with compatible servers such as Ollama, vLLM and llama.cpp.
//
// Schemas reach the wire byte for byte, and reasoning goes back as it came.
// Retries and errors are the SDK's own: a refused request gives an error that
// wraps an [*openai.Error].
package toolopenai

import (
	"cmp"
	"strings"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/adapter"
	"github.com/toolgen/toolgen/runtime/schema"
)

// An Option changes how a model makes its requests.
type Option func(*settings)

type settings struct {
	adapter.Settings
	breakpoint bool
}

// mediaTypes are those that both APIs take.
var mediaTypes = []string{adapter.JPEG, adapter.PNG, adapter.GIF, adapter.WebP, adapter.PDF, adapter.PlainText}

// init sets the defaults for an API, and then applies opts.
func (s *settings) init(api schema.Provider, opts []Option) {
	s.Package, s.Format.Provider = "toolopenai", api
	s.Media = adapter.MediaLimits{
		InPrompts: mediaTypes, InResults: mediaTypes, NoAnimation: true,
		FileSize: 50e6, TotalFileSize: 50e6, TotalSize: 500e6, Images: 1500,
	}
	if api == schema.OpenAIChat { // a tool's message is only text
		s.Media.InResults = []string{adapter.PlainText}
	}
	for _, opt := range opts {
		opt(s)
	}
}

// Strict has the API hold the model to the tools' schemas. A tool that strict
// mode cannot express is sent as usual and logged.
func Strict() Option { return func(s *settings) { s.Format.Strict = true } }

// Local renders the tools for Ollama or llama.cpp, with every constraint
// repeated in the descriptions.
func Local() Option { return func(s *settings) { s.Format.Local = true } }

// Stream makes every reply stream, or none. Without it, a reply streams if the
// loop wants its text piece by piece.
func Stream(on bool) Option { return func(s *settings) { s.Stream = &on } }

// ExplainCacheMisses asks the API why a request missed the prompt cache, for
// the loop's warning. Only the Responses API offers this, from GPT-5.6 on.
func ExplainCacheMisses() Option { return func(s *settings) { s.ExplainCacheMisses = true } }

// CacheBreakpoint says whether a Responses model is GPT-5.6 or later, and so takes a
// cache breakpoint after the system prompt. Without it, the model's name decides,
// which an Azure deployment's need not tell.
func CacheBreakpoint(on bool) Option { return func(s *settings) { s.breakpoint = on } }

// relaxToolChoice turns a choice that forces a call into one that allows it.
func relaxToolChoice(body *adapter.Object) {
	const key = "tool_choice"
	choice := body.Object(key)
	switch {
	case choice.Get("allowed_tools") != nil: // as Chat spells it
		allowed := choice.Object("allowed_tools")
		allowed.SetText("mode", "auto")
		body.Set(key, choice.With("allowed_tools", allowed.JSON()).JSON())
	case choice.Is("allowed_tools"):
		choice.SetText("mode", "auto")
		body.Set(key, choice.JSON())
	case body.Get(key) != nil && body.Text(key) != "none":
		body.SetText(key, "auto")
	}
}

// dataURL returns m as a URL, in JSON.
func dataURL(m runtime.Media) []byte { return adapter.Base64("data:"+m.MIMEType+";base64,", m) }

var extensions = map[string]string{adapter.PDF: ".pdf", adapter.PlainText: ".txt"}

// fileName returns a name that agrees with the type that m is sent as, or "" for an image.
func fileName(m runtime.Media) string {
	extension, isFile := extensions[m.MIMEType]
	if !isFile {
		return ""
	}
	return strings.TrimSuffix(cmp.Or(m.Name, "result"), extension) + extension
}

// cacheCounts is the part of a prompt's usage that both APIs spell alike.
type cacheCounts struct {
	Read  *int `json:"cached_tokens"`
	Write int  `json:"cache_write_tokens"`
}

func (c cacheCounts) usage(input, output int) runtime.Usage {
	usage := runtime.Usage{Input: input, Output: output, CacheWrite: c.Write, CacheUnreported: c.Read == nil}
	if c.Read != nil {
		usage.CacheRead = *c.Read
	}
	return usage
}

// arguments returns the "arguments" of a call as text. Some compatible servers
// send an object where the API has a string.
func arguments(call adapter.Object) string {
	if value := call.Get("arguments"); value != nil && value[0] != '"' {
		return string(value)
	}
	return call.Text("arguments")
}
