package toolotel_test

import (
	"context"
	"fmt"
	"log"

	"go.opentelemetry.io/otel"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/toolotel"
	"github.com/toolgen/toolgen/runtime/tooltest"
)

func Example() {
	ctx, model, tools := context.Background(), tooltest.Script(tooltest.Say("It has shipped.")), new(runtime.Registry)

	loop := runtime.Loop{
		Model: toolotel.Model(model, "anthropic", "claude-sonnet-5-5", nil),
		Tools: tools.With(runtime.Options{Middleware: toolotel.Middleware(nil)}),
	}
	ctx, span := otel.Tracer("shop").Start(ctx, "support request")
	defer span.End()
	outcome, err := loop.Run(ctx, new(runtime.Conversation), "Where is A-1042?")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(outcome.Text)
	// Output: It has shipped.
}
