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
	"fmt"
	"slices"

	"github.com/openai/openai-go/v3/packages/param"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/adapter"
)

// An Option changes how a model makes its requests.
type Option func(*settings)

type settings struct{ adapter.Settings }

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

// named puts the package's name before an error.
func named(reply runtime.Reply, err error) (runtime.Reply, error) {
	if err != nil {
		return runtime.Reply{}, fmt.Errorf("toolopenai: %w", err)
	}
	return reply, nil
}

// appendRaw returns a copy of list with objects added in a form that the SDK
// sends unchanged.
func appendRaw[T param.ParamStruct, P param.InferPtr[T]](list []T, objects ...adapter.Object) []T {
	list = slices.Clip(list)
	for _, object := range objects {
		list = append(list, param.Override[T, P](object.JSON()))
	}
	return list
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
