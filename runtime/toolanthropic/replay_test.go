package toolanthropic_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"
	"go.opentelemetry.io/otel/trace"
	"go.opentelemetry.io/otel/trace/noop"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/adapter"
	"github.com/toolgen/toolgen/runtime/internal/conformance"
	"github.com/toolgen/toolgen/runtime/toolanthropic"
)

// Blocks of a reply.
const (
	think1     = `{"type":"thinking","thinking":"","signature":"1"}`
	think2     = `{"type":"thinking","thinking":"","signature":"2"}`
	whiteSpace = `{"type":"text","text":"\n\n"}`
	said       = `{"type":"text","text":"So."}`
	use        = `{"type":"tool_use","id":"toolu_1","name":"echo","input":{}}`
	search     = `{"type":"server_tool_use","id":"srvtoolu_1","name":"web_search","input":{}}`
	found      = `{"type":"web_search_tool_result","tool_use_id":"srvtoolu_1","content":[]}`
	useByCode  = `{"type":"tool_use","id":"toolu_1","name":"echo","input":{},"caller":{"tool_id":"srvtoolu_1"}}`
)

// replayed plays turn, whole and then streamed. It gives check the reply, and the
// body of the next request, which ends with a prompt if one is given.
func replayed(t *testing.T, turn conformance.Turn, prompt string, check func(reply runtime.Reply, next string)) {
	t.Helper()
	for _, stream := range []bool{false, true} {
		server := conformance.NewServer(t, conformance.Messages, turn, hi)
		model := toolanthropic.New(client(server.URL), anthropic.MessageNewParams{}, toolanthropic.Stream(stream))
		req := conformance.Request(conformance.Echo(t))
		reply := conformance.Exchange(t, model, &req)
		if prompt != "" {
			req.Messages = append(req.Messages, runtime.Message{Role: runtime.RoleUser, Text: prompt})
		}
		conformance.Exchange(t, model, &req)
		check(reply, server.Bodies()[1])
	}
}

func TestWhatGoesBack(t *testing.T) {
	const fallback = `{"type":"fallback"}`
	for name, test := range map[string]struct {
		stop, prompt string
		blocks, want []string
	}{
		"white space in thinking": {"", "", []string{think1, whiteSpace, think2, use},
			[]string{think1, whiteSpace, think2, use}},
		"white space alone":     {"end_turn", "", []string{think1, whiteSpace, think2}, nil},
		"a search that goes on": {"", "", []string{search, use}, []string{search, use}},
		"a search left behind":  {"", "Stop.", []string{think1, search, use}, []string{think1, use}},
		"thinking after it":     {"", "Stop.", []string{search, think1, use}, []string{use}},
		"a call by code":        {"", "Stop.", []string{search, useByCode}, []string{use}},
		"a finished search":     {"end_turn", "", []string{search, found, said}, []string{search, found, said}},
		"a pause left behind":   {"pause_turn", "Stop.", []string{said, think1, search}, []string{said}},
		"a refusal":             {"refusal", "", []string{think1, said, use}, nil},
		"a fallback": {"end_turn", "", []string{think1, said, search, use, fallback, think2, said},
			[]string{said, fallback, think2, said}},
	} {
		turn := conformance.Turn{Stop: test.stop, Blocks: test.blocks}
		replayed(t, turn, test.prompt, func(reply runtime.Reply, next string) {
			want := `"assistant","content":[` + strings.Join(test.want, ",") + "]"
			if strings.Contains(next, want) != (test.want != nil) ||
				strings.Contains(next, "assistant") != (test.want != nil) {
				t.Errorf("%s: want %s in\n%s", name, test.want, next)
			}
			if calls := len(reply.Calls) > 0; calls != slices.Contains(test.want, use) {
				t.Errorf("%s: the calls are %s", name, reply.Calls)
			}
		})
	}
}

func TestContainer(t *testing.T) {
	for _, test := range []struct {
		year, prompt string
		goesOn       bool
	}{{"2999", "", true}, {"2001", "", false}, {"2999", "Stop.", false}} {
		container := `{"id":"container_1","expires_at":"` + test.year + `-01-01T00:00:00Z"}`
		turn := conformance.Turn{Blocks: []string{search, useByCode}, Container: container}
		replayed(t, turn, test.prompt, func(_ runtime.Reply, next string) {
			if strings.Contains(next, "container_1") != test.goesOn ||
				strings.Contains(next, "srvtoolu_1") != test.goesOn {
				t.Errorf("%+v: sent %s", test, next)
			}
		})
	}
}

func TestAnthropicsOwnToolsTaint(t *testing.T) {
	for kind, want := range map[string]bool{
		"web_search_tool_result": true, "web_fetch_tool_result": true, "mcp_tool_result": true, "something_new": true,
		"code_execution_tool_result": false, "tool_search_tool_result": false,
	} {
		turn := conformance.Turn{Blocks: []string{search, `{"type":"` + kind + `","tool_use_id":"srvtoolu_1"}`, said}}
		replayed(t, turn, "", func(reply runtime.Reply, _ string) {
			if reply.Untrusted != want {
				t.Errorf("%s: untrusted %t", kind, reply.Untrusted)
			}
		})
	}
}

// The server knows which thinking must survive each change, and which must not.
func TestThinkingIsBoundToTheWholePrefix(t *testing.T) {
	type params = anthropic.MessageNewParams
	own := anthropic.TextBlockParam{Text: "Own."}
	marked := anthropic.TextBlockParam{Text: "Own.", CacheControl: anthropic.NewCacheControlEphemeralParam()}
	base := params{System: []anthropic.TextBlockParam{own}}
	preamble := []anthropic.MessageParam{anthropic.NewUserMessage(anthropic.NewTextBlock("Preamble."))}
	tools := []anthropic.ToolUnionParam{{OfTool: &anthropic.ToolParam{Name: "own"}}}

	for name, test := range map[string]struct {
		params params
		opts   []toolanthropic.Option
		prompt string
		kept   int
	}{
		"system":   {params: params{}, kept: 1},
		"tools":    {params: params{System: base.System, Tools: tools}, kept: 1},
		"messages": {params: params{System: base.System, Messages: preamble}, kept: 1},
		"strict":   {params: base, opts: []toolanthropic.Option{toolanthropic.Strict()}, kept: 1},
		"history":  {params: base, prompt: "Edited.", kept: 1},
		"marker":   {params: params{System: []anthropic.TextBlockParam{marked}, MaxTokens: 9}, kept: 2},
	} {
		t.Run(name, func(t *testing.T) {
			server := conformance.NewServer(t, conformance.Messages, hi, hi, hi, hi)
			first := toolanthropic.New(client(server.URL), base)
			second := toolanthropic.New(client(server.URL), test.params, test.opts...)
			req := conformance.Request(conformance.Echo(t))
			conformance.Exchange(t, first, &req)
			req.Messages[0].Text += test.prompt
			conformance.Exchange(t, second, &req)
			conformance.Exchange(t, second, &req)
			conformance.Exchange(t, first, &req)
			if got := strings.Count(server.Bodies()[2], `"signature"`); got != test.kept {
				t.Errorf("%d thinking blocks went back, want %d", got, test.kept)
			}
		})
	}
}

func TestFallbackNamesTheModelThatAnswered(t *testing.T) {
	turn := conformance.Turn{Blocks: []string{`{"type":"fallback","to":{"model":"second"}}`, said}}
	replayed(t, turn, "", func(reply runtime.Reply, _ string) {
		if reply.Model != "second" {
			t.Errorf("the model is %q", reply.Model)
		}
	})
}

func TestUsageCountsEveryIteration(t *testing.T) {
	const (
		top        = `"input_tokens":10,"output_tokens":1,"cache_read_input_tokens":5`
		compaction = `{"type":"compaction","input_tokens":900,"output_tokens":70}`
	)
	for _, iterations := range []string{compaction + `,{"type":"message",` + top + "}", compaction} {
		body := `{"stop_reason":"end_turn","usage":{` + top + `,"iterations":[` + iterations + "]}}"
		_, replies := converse(t, anthropic.MessageNewParams{}, nil, conformance.Turn{Body: body})
		if got, want := replies[0].Usage, (runtime.Usage{Input: 915, Output: 71, CacheRead: 5}); got != want {
			t.Errorf("%s: usage %+v, want %+v", iterations, got, want)
		}
	}
}

// The server refuses each of these requests as it stands.
func TestImageLimits(t *testing.T) {
	small, wide := conformance.PNG(8), conformance.PNG(2001)
	heavy := func(size int) runtime.Media {
		return runtime.Media{MIMEType: small.MIMEType, Data: slices.Concat(small.Data, make([]byte, size))}
	}
	type media = []runtime.Media
	for name, test := range map[string]struct {
		model          anthropic.Model
		prompt, result media
		sent           int
	}{
		"bytes":           {"", media{heavy(8e6)}, media{heavy(4e6)}, 1},
		"bytes, Bedrock":  {"us.anthropic.claude-opus-5-5", media{heavy(8e6)}, media{heavy(4e6)}, 0},
		"pixels":          {"", media{conformance.PNG(8001)}, media{wide}, 1},
		"wide, then many": {"", media{wide}, slices.Repeat(media{small}, 25), 20},
		"many, then wide": {"", slices.Repeat(media{small}, 20), media{wide, small}, 21},
		"one message":     {"", slices.Repeat(media{heavy(7e6)}, 4), nil, 3},
		"whole history":   {"", slices.Repeat(media{heavy(7e6)}, 3), media{heavy(7e6)}, -1},
	} {
		server := conformance.NewServer(t, conformance.Messages, hi)
		model := toolanthropic.New(client(server.URL), anthropic.MessageNewParams{Model: test.model})
		req := conformance.WithMedia(conformance.Request(conformance.Echo(t)), test.prompt, test.result)
		_, err := model.Generate(t.Context(), req)
		sent := strings.Count(strings.Join(server.Bodies(), ""), `"type":"image"`)
		if errors.Is(err, runtime.ErrContextFull) {
			sent, err = -1, nil
		}
		if err != nil || sent != test.sent {
			t.Errorf("%s: sent %d images, want %d; error %v", name, sent, test.sent, err)
		}
	}
}

// A spanCounter is a tracer provider that counts its spans.
type spanCounter struct {
	noop.TracerProvider
	spans int
}

type countingTracer struct {
	noop.Tracer
	counter *spanCounter
}

func (c *spanCounter) Tracer(string, ...trace.TracerOption) trace.Tracer {
	return countingTracer{counter: c}
}

func (t countingTracer) Start(
	ctx context.Context, name string, _ ...trace.SpanStartOption,
) (context.Context, trace.Span) {
	t.counter.spans++
	return t.Tracer.Start(ctx, name)
}

func TestTheSDKMakesNoSecondSpan(t *testing.T) {
	for ctx, want := range map[context.Context]int{t.Context(): 1, adapter.WithTraced(t.Context()): 0} {
		counter := new(spanCounter)
		server := conformance.NewServer(t, conformance.Messages, hi)
		own := client(server.URL, option.WithTracerProvider(counter), option.WithJSONSet("own", true))
		_, err := toolanthropic.New(own, anthropic.MessageNewParams{}).Generate(ctx,
			conformance.Request(conformance.Echo(t)))
		if err != nil || counter.spans != want {
			t.Errorf("%d spans, want %d; error %v", counter.spans, want, err)
		}
		conformance.WantInOrder(t, server.Bodies()[0], "Hello.", `"own":true`)
	}
}
