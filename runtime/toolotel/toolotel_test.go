package toolotel_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	sdkmetric "go.opentelemetry.io/otel/sdk/metric"
	"go.opentelemetry.io/otel/sdk/metric/metricdata"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/sdk/trace/tracetest"
	"go.opentelemetry.io/otel/trace"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/adapter"
	"github.com/toolgen/toolgen/runtime/toolotel"
	"github.com/toolgen/toolgen/runtime/tooltest"
)

const (
	secret    = "hunter2"
	loginArgs = `{"user":"ada","password":"` + secret + `"}`
)

// A backend keeps what the OpenTelemetry SDK would export.
type backend struct {
	toolotel.Options
	spans   *tracetest.InMemoryExporter
	metrics *sdkmetric.ManualReader
}

func newBackend() *backend {
	b := &backend{spans: tracetest.NewInMemoryExporter(), metrics: sdkmetric.NewManualReader()}
	b.TracerProvider = sdktrace.NewTracerProvider(sdktrace.WithSyncer(b.spans))
	b.MeterProvider = sdkmetric.NewMeterProvider(sdkmetric.WithReader(b.metrics))
	return b
}

// tools returns the tool login, which has a secret on the way in and one on the way out.
func (b *backend) tools(t *testing.T, effect runtime.Effect, body runtime.Func) *runtime.Registry {
	t.Helper()
	tools, err := runtime.New(runtime.Tool{
		Name: "login", Effect: effect, Func: body,
		Input:  `{"type":"object","properties":{"user":{"type":"string"},"password":{"type":"string","x-secret":true}},"required":["user"],"additionalProperties":false}`,
		Output: `{"type":"object","properties":{"greeting":{"type":"string"},"token":{"type":"string","x-secret":true}}}`,
	})
	if err != nil {
		t.Fatal(err)
	}
	return tools.With(runtime.Options{Middleware: toolotel.Middleware(&b.Options),
		Logger: slog.New(slog.DiscardHandler)})
}

// points returns each data point as "name{attributes} sum", sorted.
func (b *backend) points(t *testing.T) []string {
	t.Helper()
	var collected metricdata.ResourceMetrics
	if err := b.metrics.Collect(t.Context(), &collected); err != nil {
		t.Fatal(err)
	}
	var points []string
	for _, m := range collected.ScopeMetrics[0].Metrics {
		add := func(set attribute.Set, sum any) {
			points = append(points,
				fmt.Sprintf("%s{%s} %v%s", m.Name, set.Encoded(attribute.DefaultEncoder()), sum, m.Unit))
		}
		switch data := m.Data.(type) {
		case metricdata.Histogram[float64]:
			for _, p := range data.DataPoints {
				add(p.Attributes, p.Sum)
			}
		case metricdata.Sum[int64]:
			for _, p := range data.DataPoints {
				add(p.Attributes, p.Value)
			}
		}
	}
	slices.Sort(points)
	return points
}

// onlySpan returns the one span, once sure that nothing exported holds the secret.
func (b *backend) onlySpan(t *testing.T) tracetest.SpanStub {
	t.Helper()
	spans := b.spans.GetSpans()
	if len(spans) != 1 {
		t.Fatalf("there are %d spans", len(spans))
	}
	span := spans[0]
	all := fmt.Sprint(span.Name, attributes(span), span.Status, b.points(t))
	if strings.Contains(all, secret) || len(span.Events) > 0 {
		t.Errorf("the telemetry has a secret or an event: %s %v", all, span.Events)
	}
	return span
}

func attributes(span tracetest.SpanStub) map[string]string {
	all := map[string]string{}
	for _, kv := range span.Attributes {
		all[string(kv.Key)] = fmt.Sprint(kv.Value.AsInterface())
	}
	return all
}

func TestLoop(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := newBackend()
		var inTool trace.SpanContext
		tools := b.tools(t, runtime.Read, func(ctx context.Context, _ []byte) (any, error) {
			inTool = trace.SpanContextFromContext(ctx)
			time.Sleep(250 * time.Millisecond)
			return map[string]string{"greeting": "Hello"}, nil
		})
		script := tooltest.Script(
			func(runtime.Request) (runtime.Reply, error) {
				time.Sleep(2 * time.Second)
				return runtime.Reply{
					Stop: runtime.StopDone, Model: "m-1", ResponseID: "r1",
					Calls: []runtime.Call{{ID: "c1", Name: "login", Args: []byte(loginArgs)}},
					Usage: runtime.Usage{Input: 100, Output: 10, CacheWrite: 90},
				}, nil
			},
			tooltest.Reply(runtime.Reply{Stop: runtime.StopDone, Model: "m-1", Text: "Hello",
				Usage: runtime.Usage{Input: 120, Output: 5, CacheRead: 90}}),
		)
		loop := runtime.Loop{Model: toolotel.Model(script, "anthropic", "m", &b.Options), Tools: tools}
		ctx, root := b.TracerProvider.Tracer("test").Start(t.Context(), "root")
		var conversation runtime.Conversation
		outcome, err := loop.Run(ctx, &conversation, "My password is "+secret)
		if err != nil || outcome.Text != "Hello" {
			t.Fatal(outcome, err)
		}

		turn := func(own map[string]string) map[string]string {
			maps.Copy(own, map[string]string{
				"gen_ai.operation.name": "chat", "gen_ai.provider.name": "anthropic",
				"gen_ai.conversation.id": conversation.ID,
				"gen_ai.request.model":   "m", "gen_ai.response.model": "m-1",
			})
			return own
		}
		spans := b.spans.GetSpans()
		for i, want := range []struct {
			name       string
			kind       trace.SpanKind
			duration   time.Duration
			attributes map[string]string
		}{
			{"chat m", trace.SpanKindClient, 2 * time.Second, turn(map[string]string{
				"gen_ai.response.id": "r1", "gen_ai.response.finish_reasons": "[tool_call]",
				"gen_ai.usage.input_tokens": "100", "gen_ai.usage.output_tokens": "10",
				"gen_ai.usage.cache_write.input_tokens": "90",
			})},
			{"execute_tool login", trace.SpanKindInternal, 250 * time.Millisecond, map[string]string{
				"gen_ai.conversation.id": conversation.ID, "gen_ai.operation.name": "execute_tool",
				"gen_ai.tool.name": "login", "gen_ai.tool.type": "function",
				"gen_ai.tool.call.id": "c1", "toolgen.tool.effect": "read",
			}},
			{"chat m", trace.SpanKindClient, 0, turn(map[string]string{
				"gen_ai.response.finish_reasons": "[stop]",
				"gen_ai.usage.input_tokens":      "120", "gen_ai.usage.output_tokens": "5",
				"gen_ai.usage.cache_read.input_tokens": "90",
			})},
		} {
			got := spans[i]
			if got.Name != want.name || got.SpanKind != want.kind || got.EndTime.Sub(got.StartTime) != want.duration ||
				!maps.Equal(attributes(got), want.attributes) || got.Status.Code != codes.Unset ||
				!got.Parent.Equal(root.SpanContext()) {
				t.Errorf("span %d is %s (%s) with %v, want %+v", i, got.Name, got.SpanKind, attributes(got), want)
			}
		}
		if !inTool.Equal(spans[1].SpanContext) {
			t.Error("the tool did not run in its span")
		}

		const model = "{gen_ai.operation.name=chat,gen_ai.provider.name=anthropic,gen_ai.request.model=m,gen_ai.response.model=m-1"
		const tokens = "_tokens" + model + ",gen_ai.token.modality=unknown} "
		want := []string{
			"gen_ai.client.inference.duration" + model + "} 2s",
			"gen_ai.client.inference.usage.cache_read.input" + tokens + "90{token}",
			"gen_ai.client.inference.usage.cache_write.input" + tokens + "90{token}",
			"gen_ai.client.inference.usage.input" + tokens + "220{token}",
			"gen_ai.client.inference.usage.output" + tokens + "15{token}",
			"gen_ai.execute_tool.duration{gen_ai.tool.name=login,gen_ai.tool.type=function} 0.25s",
		}
		if got := b.points(t); !slices.Equal(got, want) {
			t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
		}
	})
}

func TestFailedCallsGiveOnlyTheirCode(t *testing.T) {
	for _, test := range []struct {
		name, tool, args, code string
		body                   runtime.Func
	}{
		{"a hidden error", "login", `{"user":"ada"}`, "failed",
			tooltest.Returns(nil, errors.New("the database refused "+secret))},
		{"a public error", "login", loginArgs, "failed", tooltest.Returns(nil, runtime.Errorf("%s is wrong", secret))},
		{"a panic", "login", loginArgs, "failed", func(context.Context, []byte) (any, error) { panic(secret) }},
		{"a secret under a wrong key", "login", `{"user":"ada","pasword":"` + secret + `"}`, "invalid_arguments",
			tooltest.Returns(nil, nil)},
		{"a made-up name", secret, loginArgs, "unknown_tool", tooltest.Returns(nil, nil)},
	} {
		t.Run(test.name, func(t *testing.T) {
			b := newBackend()
			b.Payloads = true
			b.tools(t, runtime.Read, test.body).Call(t.Context(),
				runtime.Call{Name: test.tool, Args: []byte(test.args)})
			span := b.onlySpan(t)
			if attributes(span)["error.type"] != test.code || span.Status.Code != codes.Error ||
				!strings.Contains(b.points(t)[0], "error.type="+test.code) {
				t.Errorf("got %v, %v and %v, want %s", attributes(span), span.Status, b.points(t), test.code)
			}
		})
	}
}

func TestPayloadsHaveNoSecrets(t *testing.T) {
	b := newBackend()
	b.Payloads = true
	b.tools(t, runtime.Read,
		tooltest.Returns(map[string]string{"greeting": "Hello, " + secret, "token": "s3ssion"}, nil)).
		Call(t.Context(), runtime.Call{Name: "login", Args: []byte(loginArgs)})
	got := attributes(b.onlySpan(t))
	args, result := got["gen_ai.tool.call.arguments"], got["gen_ai.tool.call.result"]
	if !strings.Contains(args, `"user":"ada"`) || !strings.Contains(result, "Hello") ||
		strings.Contains(result, "s3ssion") {
		t.Errorf("the arguments are %s, and the result is %s", args, result)
	}
}

func TestWhatIsOutOfTheOrdinary(t *testing.T) {
	call := runtime.Call{ID: "c\xff", Name: "login", Args: []byte(`{"user":7}`)}
	want := func(b *backend, status codes.Code, pairs ...string) {
		t.Helper()
		span := b.onlySpan(t)
		for pair := range slices.Chunk(pairs, 2) {
			if attributes(span)[pair[0]] != pair[1] || span.Status.Code != status {
				t.Errorf("got %v with %v, want %s with %v", attributes(span), span.Status, pair, status)
			}
		}
		b.spans.Reset()
	}

	b := newBackend()
	tools := b.tools(t, runtime.Destructive, tooltest.Returns(strings.Repeat("x", 1<<17), nil))
	tools.Call(t.Context(), call)
	want(b, codes.Unset, "toolgen.call.needs_approval", "true", "gen_ai.tool.call.id", "c\uFFFD")
	tools.CallApproved(t.Context(), call)
	want(b, codes.Unset, "toolgen.call.approved", "true", "toolgen.call.repairs", "1", "toolgen.call.truncated", "true")
	b.tools(t, runtime.Write, tooltest.Returns(nil, context.DeadlineExceeded)).Call(t.Context(), call)
	want(b, codes.Error, "toolgen.call.outcome_unknown", "true", "error.type", "timeout")
}

type providerError struct{}

func (*providerError) Error() string { return "cannot read " + secret }

func TestFailedTurnsGiveOnlyTheirType(t *testing.T) {
	for want, cause := range map[string]error{
		"*toolotel_test.providerError": fmt.Errorf("sending: %w", new(providerError)),
		"timeout":                      fmt.Errorf("%s: %w", secret, context.DeadlineExceeded),
		"canceled":                     context.Canceled,
		"context_full":                 fmt.Errorf("%s: %w", secret, runtime.ErrContextFull),
		"429":                          &adapter.Failure{Err: new(providerError), Status: 429},
		"400":                          &adapter.Failure{Err: new(providerError), Status: 400},
		"overloaded_error": &adapter.Failure{Err: new(providerError), Status: 200,
			Body: `{"type":"error","error":{"type":"overloaded_error"}}`},
		"*errors.errorString": &adapter.Failure{Err: errors.New(secret)},
	} {
		b := newBackend()
		_, err := toolotel.Model(tooltest.Script(tooltest.Fail(cause)), "openai", "m", &b.Options).Generate(t.Context(),
			runtime.Request{})
		span := b.onlySpan(t)
		if err != cause || attributes(span)["error.type"] != want || span.Status.Code != codes.Error {
			t.Errorf("got %v and %v, want %s", err, attributes(span), want)
		}
	}
}

// stoppedModel fails after it has used tokens.
type stoppedModel struct{ traced bool }

func (m *stoppedModel) Generate(ctx context.Context, _ runtime.Request) (runtime.Reply, error) {
	m.traced = adapter.Traced(ctx)
	return runtime.Reply{Usage: runtime.Usage{Input: 7}}, context.Canceled
}

func TestTokensOfAStoppedTurnAreCountedOnce(t *testing.T) {
	b, model := newBackend(), new(stoppedModel)
	toolotel.Model(model, "anthropic", "m", &b.Options).Generate(t.Context(), runtime.Request{})
	if got := attributes(b.onlySpan(t)); got["gen_ai.usage.input_tokens"] != "7" || !model.traced {
		t.Errorf("the span has %v, and the adapter knows of it: %t", got, model.traced)
	}
}

func TestPanicInAModelEndsItsSpan(t *testing.T) {
	b := newBackend()
	defer func() {
		if value, got := recover(), attributes(b.onlySpan(t)); value != secret || got["error.type"] != "panic" {
			t.Errorf("got the panic %v, and %v", value, got)
		}
	}()
	script := tooltest.Script(func(runtime.Request) (runtime.Reply, error) { panic(secret) })
	toolotel.Model(script, "openai", "m", &b.Options).Generate(t.Context(), runtime.Request{})
}

func TestFinishReasons(t *testing.T) {
	for stop, want := range map[runtime.Stop]string{
		runtime.StopCutOff: "[length]", runtime.StopRefused: "[content_filter]", runtime.StopContinue: "[continue]",
		runtime.StopMalformed: "[error]",
	} {
		b := newBackend()
		toolotel.Model(tooltest.Script(tooltest.Reply(runtime.Reply{Stop: stop})), "gcp.gemini", "m",
			&b.Options).Generate(t.Context(), runtime.Request{})
		span := b.onlySpan(t)
		if span.Name != "generate_content m" || attributes(span)["gen_ai.response.finish_reasons"] != want {
			t.Errorf("%s gave %s with %v, want %s", stop, span.Name, attributes(span), want)
		}
	}
}
