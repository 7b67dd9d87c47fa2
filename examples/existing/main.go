// Existing puts tools on the output of sqlc and on a gRPC client, with no wrapper
// function. It makes the calls that a model might, and prints what the model would
// read. It needs no key and no network.
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"log/slog"
	"os"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/toolgen/toolgen/examples/existing/db"
	"github.com/toolgen/toolgen/examples/existing/shipping"
	"github.com/toolgen/toolgen/runtime"
)

func main() {
	if err := run(context.Background(), os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, out io.Writer) error {
	services, err := startServices(ctx)
	if err != nil {
		return err
	}
	defer services.stop()
	tools := newTools(services)

	ctx = context.WithValue(ctx, customerKey{}, int64(1))
	for _, call := range []runtime.Call{
		{Name: ToolSearchBooks, Args: []byte(`{"text":"emma"}`)},
		{Name: ToolMyAccount, Args: []byte(`{}`)},
		{Name: ToolCreateReview, Args: []byte(`{"book_id":2,"stars":6}`)},
		{Name: ToolListParcels, Args: []byte(`{}`)},
		{Name: ToolRedirectParcel, Args: []byte(`{"parcel_id":"P-1001","destination":{"locker":12}}`)},
	} {
		fmt.Fprintf(out, "%s %s\n  %s\n", call.Name, call.Args, tools.Call(ctx, call).Content)
	}
	return nil
}

func newTools(s *services) *runtime.Registry {
	tools := Tools(db.New(s.database), shipping.NewShippingClient(s.connection))
	return tools.With(runtime.Options{ErrorText: statusText, Logger: slog.New(slog.DiscardHandler)})
}

// statusText lets the model read the errors that the shipping service words for its
// callers. Of any other, it learns only that the tool failed.
func statusText(err error) string {
	switch s := status.Convert(err); s.Code() {
	case codes.InvalidArgument, codes.NotFound, codes.FailedPrecondition:
		return s.Message()
	}
	return ""
}
