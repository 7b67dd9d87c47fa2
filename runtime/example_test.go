package runtime_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"log/slog"
	"slices"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/tooltest"
)

// shop stands for a generated Tools function.
func shop() *runtime.Registry {
	const order = `{"type":"object","properties":{"order_id":{"type":"string"}},"required":["order_id"],"additionalProperties":false}`
	tools, err := runtime.New(
		runtime.Tool{Name: "order_status", Effect: runtime.Read, Input: order, Func: tooltest.Returns("shipped", nil)},
		runtime.Tool{Name: "cancel_order", Effect: runtime.Destructive, Tags: []string{"staff"}, Input: order,
			Func: tooltest.Returns("canceled", nil)},
	)
	if err != nil {
		log.Fatal(err)
	}
	return tools.With(runtime.Options{Logger: slog.New(slog.DiscardHandler)})
}

func ExampleRegistry_Call() {
	result := shop().Call(context.Background(), runtime.Call{Name: "order_status", Args: []byte(`{"orderId":1042}`)})
	fmt.Println(result.Content, len(result.Repairs))
	// Output: shipped 2
}

func ExampleNew() {
	tools, err := runtime.New(runtime.Tool{
		Name:        "echo",
		Description: "Returns its arguments, as they were checked.",
		Effect:      runtime.Read,
		Input:       `{"type":"object","properties":{"limit":{"type":"integer","default":20}}}`,
		Func:        func(ctx context.Context, args []byte) (any, error) { return json.RawMessage(args), nil },
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(tools.With(quiet).Call(context.Background(), runtime.Call{Name: "echo"}).Content)
	// Output: {"limit":20}
}

func ExampleOptions_authorize() {
	isStaff := func(context.Context) bool { return false }

	tools := shop().With(runtime.Options{
		Authorize: func(ctx context.Context, call runtime.Invocation) error {
			if slices.Contains(call.Tool.Tags, "staff") && !isStaff(ctx) {
				return runtime.Errorf("only staff can use %s", call.Tool.Name)
			}
			return nil
		},
	})

	call := runtime.Call{Name: "cancel_order", Args: []byte(`{"order_id":"A-1"}`)}
	fmt.Println(tools.Call(context.Background(), call).Content)
	// Output: {"error":"only staff can use cancel_order","code":"denied"}
}

func ExampleErrorf() {
	tools, _ := shop().Override("order_status", func(context.Context, []byte) (any, error) {
		return nil, runtime.Errorf("try again in a minute: %w", errors.New("shard 7 is locked"))
	})
	result := tools.Call(context.Background(), runtime.Call{Name: "order_status", Args: []byte(`{"order_id":"A-1"}`)})
	fmt.Println("model:", result.Content)
	fmt.Println("host:", result.Err.Cause)
	// Output:
	// model: {"error":"try again in a minute: internal error","code":"failed"}
	// host: try again in a minute: shard 7 is locked
}

func ExampleLoop_Run() {
	ctx := context.Background()
	model := tooltest.Script(
		tooltest.Call("order_status", `{"order_id":"A-1042"}`),
		tooltest.Say("It has shipped."),
	)

	loop := runtime.Loop{Model: model, Tools: shop(), System: "You help a shop's customers."}
	var conversation runtime.Conversation
	outcome, err := loop.Run(ctx, &conversation, "Where is A-1042?")
	if err != nil {
		log.Fatal(err)
	}

	fmt.Println(outcome.Text, "after", model.Answers()[0].Content)
	// Output: It has shipped. after shipped
}

func ExampleLoop_Resume() {
	ctx := context.Background()
	var saved []byte
	loop := runtime.Loop{
		Model: tooltest.Script(tooltest.Call("cancel_order", `{"order_id":"A-1042"}`), tooltest.Say("It is canceled.")),
		Tools: shop(),
		Checkpoint: func(_ context.Context, c *runtime.Conversation) (err error) {
			saved, err = json.Marshal(c)
			return err
		},
	}

	outcome, err := loop.Run(ctx, new(runtime.Conversation), "Cancel A-1042.")
	if errors.Is(err, runtime.ErrNeedsApproval) {
		fmt.Printf("May I run %s %s?\n", outcome.Pending[0].Name, outcome.Pending[0].Args)
	}

	// Hours later, in any process:
	var conversation runtime.Conversation
	if err := json.Unmarshal(saved, &conversation); err != nil {
		log.Fatal(err)
	}
	decision := runtime.Decision{CallID: conversation.Pending()[0].ID, Approve: true, By: "the manager"}
	outcome, err = loop.Resume(ctx, &conversation, decision)

	fmt.Println(outcome.Text, err)
	// Output:
	// May I run cancel_order {"order_id":"A-1042"}?
	// It is canceled. <nil>
}
