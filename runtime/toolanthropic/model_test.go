package toolanthropic_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/conformance"
	"github.com/toolgen/toolgen/runtime/toolanthropic"
)

func client(url string, opts ...option.RequestOption) anthropic.Client {
	return anthropic.NewClient(append(opts,
		option.WithoutEnvironmentDefaults(), option.WithBaseURL(url), option.WithAPIKey(conformance.Key))...)
}

var messages = conformance.Adapter{
	API: conformance.Messages,
	New: func(url string, o conformance.Options) runtime.Model {
		var opts []toolanthropic.Option
		if o.Strict {
			opts = append(opts, toolanthropic.Strict())
		}
		if o.Local {
			opts = append(opts, toolanthropic.Local())
		}
		params := anthropic.MessageNewParams{Model: anthropic.Model(o.Model), MaxTokens: o.MaxTokens}
		if o.Force {
			params.ToolChoice = anthropic.ToolChoiceParamOfTool("echo")
		}
		return toolanthropic.New(client(url), params, opts...)
	},
	Status: func(err error) int {
		if sdk, ok := errors.AsType[*anthropic.Error](err); ok {
			return sdk.StatusCode
		}
		return 0
	},
}

func TestConformance(t *testing.T)   { conformance.Run(t, messages) }
func TestRealServer(t *testing.T)    { conformance.RunReal(t, messages) }
func BenchmarkGenerate(b *testing.B) { conformance.Benchmark(b, messages) }

// converse plays script to a model with params, and returns the requests' bodies and the replies.
func converse(
	t *testing.T, params anthropic.MessageNewParams, opts []toolanthropic.Option, script ...conformance.Turn,
) (bodies []string, replies []runtime.Reply) {
	t.Helper()
	server := conformance.NewServer(t, conformance.Messages, script...)
	model := toolanthropic.New(client(server.URL), params, opts...)
	req := conformance.Request(conformance.Echo(t))
	for range script {
		replies = append(replies, conformance.Exchange(t, model, &req))
	}
	return server.Bodies(), replies
}

var hi = conformance.Turn{Text: "Hi."}

const marker = `"cache_control":{"type":"ephemeral"}`

func TestCacheMarkers(t *testing.T) {
	bodies, _ := converse(t, anthropic.MessageNewParams{}, nil, hi, hi, hi)
	conformance.WantInOrder(t, bodies[2], `"Hello."}`, `"Go on.",`+marker, `"Go on.",`+marker, `"Be brief.",`+marker)

	own := anthropic.TextBlockParam{Text: "Own.", CacheControl: anthropic.NewCacheControlEphemeralParam()}
	bodies, _ = converse(t, anthropic.MessageNewParams{System: []anthropic.TextBlockParam{own, own, own}}, nil, hi, hi)
	conformance.WantInOrder(t, bodies[1], `"Own."`, `"Be brief."}`, `"Hello."}`, `"Go on.",`+marker)

	hour := anthropic.CacheControlEphemeralParam{TTL: anthropic.CacheControlEphemeralTTLTTL1h}
	bodies, _ = converse(t, anthropic.MessageNewParams{CacheControl: hour}, nil, hi, hi)
	if strings.Count(bodies[1], `"cache_control"`) != 3 || strings.Count(bodies[1], `"ttl":"1h"`) != 3 {
		t.Errorf("want three markers, all for an hour, in\n%s", bodies[1])
	}
}

func TestParametersComeFirstAndStayPut(t *testing.T) {
	extras := map[string]any{}
	for i := range 8 {
		extras[fmt.Sprint("x-", i)] = i
	}
	params := anthropic.MessageNewParams{
		Messages: append(make([]anthropic.MessageParam, 0, 8),
			anthropic.NewUserMessage(anthropic.NewTextBlock("Preamble."))),
		Tools: []anthropic.ToolUnionParam{{OfTool: &anthropic.ToolParam{Name: "own",
			InputSchema: anthropic.ToolInputSchemaParam{ExtraFields: extras}}}},
	}
	params.SetExtraFields(map[string]any{"beta": true})
	bodies, _ := converse(t, params, nil, hi, hi, hi) // the server refuses thinking if the tools change
	conformance.WantInOrder(t, bodies[2], "Preamble.", "Hello.", `"own"`, `"echo"`, `"beta":true`)
	if _, written := params.Messages[:2][1].Overrides(); written || params.Tools[0].OfTool == nil {
		t.Error("the caller's parameters were changed")
	}
}

func TestLongRepliesStream(t *testing.T) {
	bodies, _ := converse(t, anthropic.MessageNewParams{MaxTokens: 64_000}, nil, hi)
	conformance.WantInOrder(t, bodies[0], `"stream":true`)
}

func TestExplainCacheMisses(t *testing.T) {
	missed := conformance.Turn{Body: `{"id":"m","stop_reason":"end_turn","content":[],"diagnostics":{"cache_miss_reason":{"type":"tools_changed"}}}`}
	bodies, replies := converse(t, anthropic.MessageNewParams{},
		[]toolanthropic.Option{toolanthropic.ExplainCacheMisses()}, hi, missed)
	conformance.WantInOrder(t, bodies[0], `"previous_message_id":null`)
	conformance.WantInOrder(t, bodies[1], `"previous_message_id":"msg_1"`)
	if got := replies[1]; got.CacheMiss != "tools_changed" || !got.Usage.CacheUnreported {
		t.Errorf("reply %+v", got)
	}
}

func TestServerToolsAndCitationsComeBack(t *testing.T) {
	paused := conformance.Turn{Body: `
		{"type":"message_start","message":{"id":"m","content":[]}}
		{"type":"content_block_start","index":0,"content_block":{"type":"redacted_thinking","data":"opaque"}}
		{"type":"content_block_start","index":1,"content_block":{"type":"text","text":"","citations":null}}
		{"type":"content_block_delta","index":1,"delta":{"type":"citations_delta","citation":{"type":"char_location","cited_text":"x"}}}
		{"type":"content_block_delta","index":1,"delta":{"type":"text_delta","text":"So."}}
		{"type":"content_block_start","index":2,"content_block":{"type":"server_tool_use","id":"s","name":"web_search","input":{}}}
		{"type":"content_block_delta","index":2,"delta":{"type":"input_json_delta","partial_json":"{\"query\":\"go\"}"}}
		{"type":"message_delta","delta":{"stop_reason":"pause_turn"},"usage":{"output_tokens":3}}
		{"type":"message_stop"}`}
	bodies, replies := converse(t, anthropic.MessageNewParams{}, []toolanthropic.Option{toolanthropic.Stream(true)},
		paused, hi)
	conformance.WantInOrder(t, bodies[1], `[{"type":"redacted_thinking","data":"opaque"},`+
		`{"type":"text","text":"So.","citations":[{"type":"char_location","cited_text":"x"}]},`+
		`{"type":"server_tool_use","id":"s","name":"web_search","input":{"query":"go"}}]}]`)
	if replies[0].Calls != nil {
		t.Errorf("a server's tool became the calls %v", replies[0].Calls)
	}
}

func TestRefusalIsExplained(t *testing.T) {
	_, replies := converse(t, anthropic.MessageNewParams{}, nil, conformance.Turn{Body: `{"stop_reason":"refusal","stop_details":{"explanation":"No."},"content":[]}`}, hi)
	if got := replies[0]; got.Stop != runtime.StopRefused || got.Text != "No." {
		t.Errorf("reply %+v", got)
	}
}
