// Package toolotel records tool calls and model turns as OpenTelemetry spans
// and metrics, under the semantic conventions for generative AI, v0.1.0.
//
// [Middleware] covers a registry's calls and [Model] covers a loop's turns.
// Neither records a prompt, a reply, a secret or the text of an error.
// Arguments and results are recorded only if [Options] asks for them.
package toolotel

import (
	"context"
	"time"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/metric"
	semconv "go.opentelemetry.io/otel/semconv/v1.45.0"
	"go.opentelemetry.io/otel/trace"
)

// Options say where telemetry goes and what it holds. Nil means the defaults.
type Options struct {
	// TracerProvider and MeterProvider default to the global ones of package otel.
	TracerProvider trace.TracerProvider
	MeterProvider  metric.MeterProvider

	// Payloads adds each call's validated arguments and its result to its span,
	// without the values marked //tool:secret. It has no effect on a [Model]: in a
	// prompt or a reply, there is no telling where the secrets are.
	Payloads bool
}

const scope = "github.com/toolgen/toolgen/runtime/toolotel"

// The GenAI conventions have left the semconv packages, so their keys are spelled here.
const (
	operationNameKey  attribute.Key = "gen_ai.operation.name"
	conversationIDKey attribute.Key = "gen_ai.conversation.id"
	providerNameKey   attribute.Key = "gen_ai.provider.name"
	requestModelKey   attribute.Key = "gen_ai.request.model"
	responseModelKey  attribute.Key = "gen_ai.response.model"
	responseIDKey     attribute.Key = "gen_ai.response.id"
	finishReasonsKey  attribute.Key = "gen_ai.response.finish_reasons"
	tokenModalityKey  attribute.Key = "gen_ai.token.modality"
	toolNameKey       attribute.Key = "gen_ai.tool.name"
	toolTypeKey       attribute.Key = "gen_ai.tool.type"
	callIDKey         attribute.Key = "gen_ai.tool.call.id"
	callArgumentsKey  attribute.Key = "gen_ai.tool.call.arguments"
	callResultKey     attribute.Key = "gen_ai.tool.call.result"
)

// withDefaults returns a copy of o, which may be nil, with every field set.
func (o *Options) withDefaults() Options {
	var filled Options
	if o != nil {
		filled = *o
	}
	if filled.TracerProvider == nil {
		filled.TracerProvider = otel.GetTracerProvider()
	}
	if filled.MeterProvider == nil {
		filled.MeterProvider = otel.GetMeterProvider()
	}
	return filled
}

// A timer records one kind of operation, as spans and a histogram of durations.
type timer struct {
	tracer   trace.Tracer
	duration metric.Float64Histogram
}

func newTimer(o Options, name, description string) timer {
	duration, err := o.MeterProvider.Meter(scope).Float64Histogram(name,
		metric.WithUnit("s"),
		metric.WithDescription(description),
		metric.WithExplicitBucketBoundaries(
			0.01, 0.02, 0.04, 0.08, 0.16, 0.32, 0.64, 1.28, 2.56, 5.12, 10.24, 20.48, 40.96, 81.92))
	if err != nil {
		otel.Handle(err)
	}
	return timer{o.TracerProvider.Tracer(scope), duration}
}

// An operation is a call or a turn in progress.
type operation struct {
	span     trace.Span
	start    time.Time
	duration metric.Float64Histogram

	// dimensions go on the metrics as well as the span, so each has few values.
	dimensions []attribute.KeyValue
	// errorType is "" after a success. Until it is set, a panic is assumed.
	errorType string
}

// begin starts an operation. The caller defers its end.
func (t timer) begin(
	ctx context.Context, name string, dimensions []attribute.KeyValue, options ...trace.SpanStartOption,
) (context.Context, *operation) {
	op := &operation{start: time.Now(), duration: t.duration, dimensions: dimensions, errorType: "panic"}
	options = append(options, trace.WithTimestamp(op.start), trace.WithAttributes(dimensions...))
	ctx, op.span = t.tracer.Start(ctx, name, options...)
	return ctx, op
}

func (op *operation) addDimension(kv attribute.KeyValue) {
	op.dimensions = append(op.dimensions, kv)
	op.span.SetAttributes(kv)
}

// end records a failure by its type alone, since its text may quote anything.
func (op *operation) end(ctx context.Context) {
	now := time.Now()
	if op.errorType != "" {
		op.addDimension(semconv.ErrorTypeKey.String(op.errorType))
		op.span.SetStatus(codes.Error, "")
	}
	op.duration.Record(ctx, now.Sub(op.start).Seconds(), metric.WithAttributes(op.dimensions...))
	op.span.End(trace.WithTimestamp(now))
}
