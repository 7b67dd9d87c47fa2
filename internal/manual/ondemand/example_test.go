// Package ondemand_test holds the code of docs/on-demand.md.
package ondemand_test

import (
	"context"
	"fmt"
	"log"
	"log/slog"

	"github.com/toolgen/toolgen/runtime"
)

func shop() *runtime.Registry {
	tool := func(name, description string, effect runtime.Effect) runtime.Tool {
		return runtime.Tool{
			Name: name, Description: description, Effect: effect, Input: `{"type":"object"}`,
			Func: func(context.Context, []byte) (any, error) { return nil, nil },
		}
	}
	tools, err := runtime.New(
		tool("order_status", "Says where a parcel is.", runtime.Read),
		tool("list_orders", "Lists the latest purchases.", runtime.Read),
		tool("cancel_order", "Stops a purchase for good.", runtime.Destructive),
	)
	if err != nil {
		log.Fatal(err)
	}
	return tools.With(runtime.Options{Logger: slog.New(slog.DiscardHandler)})
}

func Example() {
	tools, err := shop().OnDemand("order_status")
	if err != nil {
		log.Fatal(err)
	}
	readOnly := tools.Filter(func(t runtime.Tool) bool { return t.Effect == runtime.Read })

	for _, t := range readOnly.Tools() {
		fmt.Println(t.Name)
	}
	find := runtime.Call{Name: runtime.FindTools, Args: []byte(`{"query":"latest"}`)}
	fmt.Println(readOnly.Call(context.Background(), find).Content)
	// Output:
	// call_tool
	// find_tools
	// order_status
	// {"tools":[{"name":"list_orders","description":"Lists the latest purchases.","input_schema":{"type":"object","properties":{}}}]}
}
