package runtime_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/tooltest"
)

func ExampleLoop_Run_attachments() {
	ctx, png := context.Background(), []byte("PNG")
	loop := runtime.Loop{Model: tooltest.Script(tooltest.Say("A cracked mug.")), Tools: shop()}
	var conversation runtime.Conversation

	outcome, err := loop.Run(ctx, &conversation, "What is wrong with this?",
		runtime.Media{MIMEType: "image/png", Data: png},
		runtime.Note("Today is Friday, 5 March."),
	)

	fmt.Println(outcome.Text, err)
	// Output: A cracked mug. <nil>
}

func ExampleDecision_args() {
	ctx := context.Background()
	model := tooltest.Script(tooltest.Call("cancel_order", `{"order_id":"A-1042"}`), tooltest.Say("Done."))
	loop := runtime.Loop{Model: model, Tools: shop()}
	var conversation runtime.Conversation
	outcome, err := loop.Run(ctx, &conversation, "Cancel my last order.")
	if !errors.Is(err, runtime.ErrNeedsApproval) {
		log.Fatal(err)
	}

	outcome, err = loop.Resume(ctx, &conversation, runtime.Decision{
		CallID:  outcome.Pending[0].ID,
		Approve: true,
		Args:    []byte(`{"order_id":"A-1043"}`),
	})

	fmt.Println(model.Answers()[0].Content)
	fmt.Println(outcome.Text, err)
	// Output:
	// The user changed the arguments to {"order_id":"A-1043"} and approved that.
	// canceled
	// Done. <nil>
}

func ExampleConversation_Rewind() {
	ctx := context.Background()
	loop := runtime.Loop{Model: tooltest.Script(tooltest.Say("Which one?"), tooltest.Say("It has shipped.")), Tools: shop()}
	var conversation runtime.Conversation
	if _, err := loop.Run(ctx, &conversation, "Where is it?"); err != nil {
		log.Fatal(err)
	}

	if err := conversation.Rewind(1); err != nil {
		log.Fatal(err)
	}
	outcome, err := loop.Run(ctx, &conversation, "Where is A-1042?")

	fmt.Println(outcome.Turns, err)
	for _, item := range conversation.Transcript(loop.Tools) {
		fmt.Println(item.Kind, item.Text)
	}
	// Output:
	// 1 <nil>
	// prompt Where is A-1042?
	// text It has shipped.
}

func ExampleGrant() {
	alwaysAllows := func(_ context.Context, tool string) bool { return tool == "cancel_order" }

	tools := shop().With(runtime.Options{
		Authorize: func(ctx context.Context, call runtime.Invocation) error {
			if alwaysAllows(ctx, call.Tool.Name) {
				return runtime.Grant
			}
			return nil
		},
	})

	cancel := runtime.Call{Name: "cancel_order", Args: []byte(`{"order_id":"A-1"}`)}
	fmt.Println(tools.Call(context.Background(), cancel).Content)
	// Output: canceled
}

func ExampleReportProgress() {
	files := []string{"a.csv", "b.csv"}
	tools, _ := shop().Override("order_status", func(ctx context.Context, _ []byte) (any, error) {
		for i, file := range files {
			runtime.ReportProgress(ctx, runtime.Progress{Done: float64(i), Total: float64(len(files)), Message: file})
		}
		return nil, nil
	})
	ctx := runtime.WithProgress(context.Background(), func(p runtime.Progress) { fmt.Println(p) })
	tools.Call(ctx, runtime.Call{Name: "order_status", Args: []byte(`{"order_id":"A-1"}`)})
	// Output:
	// {0 2 a.csv}
	// {1 2 b.csv}
}
