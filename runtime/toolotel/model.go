package toolotel

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/metric"
	semconv "go.opentelemetry.io/otel/semconv/v1.45.0"
	"go.opentelemetry.io/otel/trace"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/adapter"
)

// Model returns a model that records a span, a duration and token counts for
// each turn of m.
//
// The provider is named as the conventions have it, such as "anthropic",
// "openai" or "gcp.gemini". The name is that of the model that m asks for.
//
// Anthropic's SDK makes no span of its own for these turns, as it would count
// their tokens a second time.
func Model(m runtime.Model, provider, name string, opts *Options) runtime.Model {
	o := opts.withDefaults()
	traced := &model{
		next:      m,
		provider:  provider,
		name:      name,
		operation: "chat",
		timer:     newTimer(o, "gen_ai.client.inference.duration", "How long a model's turn took."),
	}
	if strings.HasPrefix(provider, "gcp.") {
		traced.operation = "generate_content"
	}
	meter := o.MeterProvider.Meter(scope)
	traced.input = newTokenCounter(meter, "input_tokens", "Tokens in prompts, cached or not.")
	traced.output = newTokenCounter(meter, "output_tokens", "Tokens generated, reasoning included.")
	traced.cacheRead = newTokenCounter(meter, "cache_read.input_tokens", "Prompt tokens read from the cache.")
	traced.cacheWrite = newTokenCounter(meter, "cache_write.input_tokens", "Prompt tokens written to the cache.")
	return traced
}

type model struct {
	next                                 runtime.Model
	provider, name, operation            string
	timer                                timer
	input, output, cacheRead, cacheWrite tokenCounter
}

func (m *model) Generate(ctx context.Context, req runtime.Request) (runtime.Reply, error) {
	dimensions := []attribute.KeyValue{
		operationNameKey.String(m.operation), providerNameKey.String(m.provider), requestModelKey.String(m.name),
	}
	ctx, op := m.timer.begin(ctx, m.operation+" "+m.name, dimensions,
		trace.WithSpanKind(trace.SpanKindClient),
		trace.WithAttributes(conversationIDKey.String(req.ConversationID)))
	defer op.end(ctx)

	reply, err := m.next.Generate(adapter.WithTraced(ctx), req)
	op.errorType = errorType(err)
	if err == nil {
		op.span.SetAttributes(finishReasonsKey.StringSlice([]string{finishReason(reply)}))
	}
	// A turn that has failed may have used tokens too.
	if reply.Model != "" {
		op.addDimension(responseModelKey.String(reply.Model))
	}
	if reply.ResponseID != "" {
		op.span.SetAttributes(responseIDKey.String(reply.ResponseID))
	}
	m.input.add(ctx, op, reply.Usage.Input)
	m.output.add(ctx, op, reply.Usage.Output)
	m.cacheRead.add(ctx, op, reply.Usage.CacheRead)
	m.cacheWrite.add(ctx, op, reply.Usage.CacheWrite)
	return reply, err
}

// errorType returns one of a few words for err, or "" for nil.
func errorType(err error) string {
	switch {
	case err == nil:
		return ""
	case errors.Is(err, context.DeadlineExceeded):
		return string(runtime.CodeTimeout)
	case errors.Is(err, context.Canceled):
		return string(runtime.CodeCanceled)
	case errors.Is(err, runtime.ErrContextFull):
		return "context_full"
	}
	if failure, ok := errors.AsType[*adapter.Failure](err); ok {
		return cmp.Or(failure.Kind(), semconv.ErrorType(failure.Err).Value.AsString())
	}
	return semconv.ErrorType(err).Value.AsString()
}

// finishReason uses the conventions' word for a stop, where they have one.
func finishReason(reply runtime.Reply) string {
	switch reply.Stop {
	case runtime.StopDone:
		if len(reply.Calls) > 0 {
			return "tool_call"
		}
		return "stop"
	case runtime.StopCutOff:
		return "length"
	case runtime.StopRefused:
		return "content_filter"
	case runtime.StopContinue:
		return string(reply.Stop)
	default:
		return "error"
	}
}

// A tokenCounter records one kind of token, on the span and as a metric.
type tokenCounter struct {
	key     attribute.Key
	counter metric.Int64Counter
}

func newTokenCounter(meter metric.Meter, kind, description string) tokenCounter {
	counter, err := meter.Int64Counter("gen_ai.client.inference.usage."+kind,
		metric.WithUnit("{token}"), metric.WithDescription(description))
	if err != nil {
		otel.Handle(err)
	}
	return tokenCounter{attribute.Key("gen_ai.usage." + kind), counter}
}

// add records nothing for zero, which may only mean that the provider did not say.
func (c tokenCounter) add(ctx context.Context, op *operation, tokens int) {
	if tokens <= 0 {
		return
	}
	op.span.SetAttributes(c.key.Int(tokens))
	c.counter.Add(ctx, int64(tokens),
		metric.WithAttributes(op.dimensions...), metric.WithAttributes(tokenModalityKey.String("unknown")))
}
