// Quickstart makes the calls that a model might, right and wrong, and prints
// what the model would read in reply. It needs no key and no network.
package main

import (
	"context"
	"fmt"
	"log/slog"

	"github.com/toolgen/toolgen/runtime"
)

func main() {
	ctx := context.WithValue(context.Background(), userKey{}, "ada")
	tools := Tools().With(runtime.Options{Logger: slog.New(slog.DiscardHandler)})

	for _, args := range []string{
		`{"order_id":"A-1042"}`,
		`{"order_id":"1042"}`,
		`{"order_id":"A-2001","user":"grace"}`,
	} {
		result := tools.Call(ctx, runtime.Call{Name: ToolOrderStatus, Args: []byte(args)})
		fmt.Printf("%s\n  %s\n", args, result.Content)
	}
}
