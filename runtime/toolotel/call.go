package toolotel

import (
	"context"
	"strings"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/trace"

	"github.com/toolgen/toolgen/runtime"
)

// What the conventions have no key for.
const (
	effectKey         attribute.Key = "toolgen.tool.effect"
	approvedKey       attribute.Key = "toolgen.call.approved"
	heldKey           attribute.Key = "toolgen.call.needs_approval"
	repairsKey        attribute.Key = "toolgen.call.repairs"
	truncatedKey      attribute.Key = "toolgen.call.truncated"
	outcomeUnknownKey attribute.Key = "toolgen.call.outcome_unknown"
)

// unknownTool stands for every name that the registry lacks. The model makes
// those up, so there is no end to them, and no telling what they hold.
const unknownTool = "_OTHER"

// Middleware returns a value for [runtime.Options.Middleware] that records a span
// and a duration for each call. The tool runs in the span's context.
func Middleware(opts *Options) runtime.Middleware {
	o := opts.withDefaults()
	timer := newTimer(o, "gen_ai.execute_tool.duration", "How long a tool call took.")
	return func(ctx context.Context, call *runtime.CallInfo, next func(context.Context) runtime.Result) runtime.Result {
		name := unknownTool
		attributes := []attribute.KeyValue{operationNameKey.String("execute_tool")}
		if call.Tool != nil {
			name = call.Tool.Name
			attributes = append(attributes, effectKey.String(string(call.Tool.Effect)))
		}
		if call.ConversationID != "" {
			attributes = append(attributes, conversationIDKey.String(call.ConversationID))
		}
		if call.ID != "" {
			// One invalid string would make an OTLP exporter drop its whole batch.
			attributes = append(attributes, callIDKey.String(strings.ToValidUTF8(call.ID, "\uFFFD")))
		}
		ctx, op := timer.begin(ctx, "execute_tool "+name,
			[]attribute.KeyValue{toolNameKey.String(name), toolTypeKey.String("function")},
			trace.WithAttributes(attributes...))
		defer op.end(ctx)

		result := next(ctx)
		op.errorType = ""
		switch {
		case result.Err == nil:
		case result.Err.Code == runtime.CodeNeedsApproval: // a step on the way, and no failure
			op.addDimension(heldKey.Bool(true))
		default:
			op.errorType = string(result.Err.Code)
		}
		if op.span.IsRecording() {
			describe(op.span, call, result)
			if o.Payloads {
				addPayloads(op.span, call, result)
			}
		}
		return result
	}
}

// describe records whatever was out of the ordinary in a call.
func describe(span trace.Span, call *runtime.CallInfo, result runtime.Result) {
	if call.Approved {
		span.SetAttributes(approvedKey.Bool(true))
	}
	if len(result.Repairs) > 0 {
		span.SetAttributes(repairsKey.Int(len(result.Repairs)))
	}
	if result.Truncated {
		span.SetAttributes(truncatedKey.Bool(true))
	}
	if result.Err != nil && result.Err.OutcomeUnknown {
		span.SetAttributes(outcomeUnknownKey.Bool(true))
	}
}

func addPayloads(span trace.Span, call *runtime.CallInfo, result runtime.Result) {
	if result.Err == nil || result.Err.Code != runtime.CodeInvalidArguments {
		span.SetAttributes(callArgumentsKey.String(call.Args()))
	}
	if result.Err == nil {
		span.SetAttributes(callResultKey.String(call.Content(result)))
	}
}
