package toolmcp_test

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"log"
	"net/http"
	"os/exec"
	"slices"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/toolmcp"
)

var (
	tools  *runtime.Registry // from the generated Tools function
	server *mcp.Server
	db     *sql.DB
	key    []byte
	german map[string]string // descriptions, by tool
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
			return tool.Effect == runtime.Read || (token != nil && slices.Contains(token.Scopes, "write"))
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

func ExampleAdd_stateless() {
	handler := mcp.NewStreamableHTTPHandler(
		func(*http.Request) *mcp.Server { return server },
		&mcp.StreamableHTTPOptions{Stateless: true, PropagateRequestCancellation: true},
	)
	log.Fatal(http.ListenAndServe("127.0.0.1:8080", handler))
}

// Over stdio, one ledger covers all that the client does.
func ExampleAdd_ledger() {
	ctx := runtime.WithLedger(context.Background(), new(runtime.Ledger))
	if err := server.Run(ctx, &mcp.StdioTransport{}); err != nil {
		log.Fatal(err)
	}
}

func ExampleOptions_describe() {
	err := toolmcp.Add(server, tools, &toolmcp.Options{
		Describe: func(ctx context.Context, tool runtime.Tool, entry *mcp.Tool) {
			entry.Description = cmp.Or(german[tool.Name], entry.Description)
			entry.Icons = []mcp.Icon{{Source: "https://example.com/shop.png", MIMEType: "image/png"}}
			entry.Meta["example.com/tags"] = tool.Tags
		},
	})
	if err != nil {
		log.Fatal(err)
	}
}

// Replicas share a key, and a table whose primary key is the ticket's ID.
func ExampleOptions_replicas() {
	err := toolmcp.Add(server, tools, &toolmcp.Options{
		ApprovalKey: key,
		SpendTicket: func(ctx context.Context, id string, expires time.Time) (bool, error) {
			const insert = `INSERT INTO spent_tickets (id, expires) VALUES ($1, $2) ON CONFLICT DO NOTHING`
			result, err := db.ExecContext(ctx, insert, id, expires)
			if err != nil {
				return false, err
			}
			inserted, err := result.RowsAffected()
			return inserted == 1, err
		},
	})
	if err != nil {
		log.Fatal(err)
	}
}

func ExampleAddLink() {
	exportOrders := func(ctx context.Context) (string, error) {
		runtime.ReportProgress(ctx, runtime.Progress{Done: 1, Total: 2, Message: "Writing the file"})
		link := mcp.ResourceLink{URI: "shop://exports/orders.csv", Name: "orders.csv", MIMEType: "text/csv"}
		return "The export is ready.", toolmcp.AddLink(ctx, link)
	}
	fmt.Println(exportOrders(context.Background()))
	// Output: The export is ready. <nil>
}

func ExampleImport() {
	ctx := context.Background()
	client := mcp.NewClient(&mcp.Implementation{Name: "assistant", Version: "1.0.0"},
		&mcp.ClientOptions{ProgressNotificationHandler: toolmcp.ForwardProgress})
	command := exec.Command("mcp-server-filesystem", "docs")
	session, err := client.Connect(ctx, &mcp.CommandTransport{Command: command}, nil)
	if err != nil {
		log.Fatal(err)
	}
	defer session.Close()
	files, err := toolmcp.Import(ctx, session, &toolmcp.ImportOptions{Prefix: "files_"})
	if err != nil {
		log.Fatal(err)
	}
	all, err := runtime.Merge(tools, files)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(all.Tools()))
}

// The host knows that one imported tool only reads.
func ExampleImport_ownJudgment() {
	files := tools // from Import
	list := files.Tools()
	for i, tool := range list {
		if tool.Name == "files_read_text_file" {
			list[i].Effect, list[i].Approve = runtime.Read, false
		}
	}
	files, err := runtime.New(list...)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(files.Tools()))
}
