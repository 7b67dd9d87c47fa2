package toolmcp_test

import (
	"context"
	"log"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/toolmcp"
)

var (
	tools  *runtime.Registry // from the generated Tools function
	server *mcp.Server
)

func ExampleAdd() {
	server := mcp.NewServer(&mcp.Implementation{Name: "shop", Version: "1.0.0"}, nil)
	if err := toolmcp.Add(server, tools, nil); err != nil {
		log.Fatal(err)
	}
	if err := server.Run(context.Background(), &mcp.StdioTransport{}); err != nil {
		log.Fatal(err)
	}
}

// Only a token with the scope "write" sees the tools that change something.
func ExampleOptions_filter() {
	err := toolmcp.Add(server, tools, &toolmcp.Options{
		Filter: func(ctx context.Context, tool runtime.Tool) bool {
			token := auth.TokenInfoFromContext(ctx)
			return tool.Effect == runtime.Read || token != nil && slices.Contains(token.Scopes, "write")
		},
	})
	if err != nil {
		log.Fatal(err)
	}
}

// A proxy has signed the user in, and names them in a header that it alone can set.
func ExampleOptions_context() {
	err := toolmcp.Add(server, tools, &toolmcp.Options{
		Context: func(ctx context.Context, req mcp.Request) context.Context {
			return context.WithValue(ctx, userKey{}, req.GetExtra().Header.Get("X-Forwarded-User"))
		},
		Subject: func(ctx context.Context) string { return ctx.Value(userKey{}).(string) },
	})
	if err != nil {
		log.Fatal(err)
	}
}
