// Package moving is the code of docs/moving-in.md. Its tools.go is what "toolgen
// import" prints for old.json.
package moving

import (
	"context"

	"github.com/toolgen/toolgen/runtime"
)

// closeIssue stands for a handler that has yet to be moved.
func closeIssue(_ context.Context, args []byte) (any, error) { return "closed " + string(args), nil }

// AllTools joins the tools that have moved to one that has not.
func AllTools(service Service) (*runtime.Registry, error) {
	old, err := runtime.New(runtime.Tool{
		Name:        "close_issue",
		Description: "Closes one issue.",
		Effect:      runtime.Write,
		Input:       `{"type":"object","properties":{"number":{"type":"integer"}},"required":["number"]}`,
		Func:        closeIssue, // a func(ctx context.Context, args []byte) (any, error)
	})
	if err != nil {
		return nil, err
	}
	return runtime.Merge(Tools(service), old)
}
