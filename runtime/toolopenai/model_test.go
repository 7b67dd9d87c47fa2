package toolopenai_test

import (
	"errors"
	"testing"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/responses"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/conformance"
	"github.com/toolgen/toolgen/runtime/toolopenai"
)

func client(url string, opts ...option.RequestOption) openai.Client {
	return openai.NewClient(append(opts, option.WithBaseURL(url+"/v1"), option.WithAPIKey(conformance.Key))...)
}

func options(o conformance.Options) (opts []toolopenai.Option) {
	if o.Strict {
		opts = append(opts, toolopenai.Strict())
	}
	if o.Local {
		opts = append(opts, toolopenai.Local())
	}
	return opts
}

func status(err error) int {
	if sdk, ok := errors.AsType[*openai.Error](err); ok {
		return sdk.StatusCode
	}
	return 0
}

var responsesAPI = conformance.Adapter{
	API: conformance.Responses,
	New: func(url string, o conformance.Options) runtime.Model {
		params := responses.ResponseNewParams{Model: o.Model}
		if o.MaxTokens > 0 {
			params.MaxOutputTokens = openai.Int(o.MaxTokens)
		}
		if o.Force {
			params.ToolChoice.OfFunctionTool = &responses.ToolChoiceFunctionParam{Name: "echo"}
		}
		return toolopenai.New(client(url), params, options(o)...)
	},
	Status: status,
}

var chatAPI = conformance.Adapter{
	API: conformance.Chat,
	New: func(url string, o conformance.Options) runtime.Model {
		params := openai.ChatCompletionNewParams{Model: o.Model}
		if o.MaxTokens > 0 {
			params.MaxTokens = openai.Int(o.MaxTokens)
		}
		if o.Force {
			params.ToolChoice.OfAuto = openai.String("required")
		}
		return toolopenai.NewChat(client(url), params, options(o)...)
	},
	Status: status,
}

func TestConformanceOfResponses(t *testing.T) { conformance.Run(t, responsesAPI) }
func TestConformanceOfChat(t *testing.T)      { conformance.Run(t, chatAPI) }
func TestRealServerResponses(t *testing.T)    { conformance.RunReal(t, responsesAPI) }
func TestRealServerChat(t *testing.T)         { conformance.RunReal(t, chatAPI) }
func BenchmarkResponses(b *testing.B)         { conformance.Benchmark(b, responsesAPI) }
func BenchmarkChat(b *testing.B)              { conformance.Benchmark(b, chatAPI) }

var hi = conformance.Turn{Text: "Hi."}
