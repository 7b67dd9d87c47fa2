package toolmcp_test

import (
	"context"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/toolmcp"
)

// reporting returns a tool that reports the steps, and returns once finish is closed.
func reporting(finish <-chan struct{}, steps ...runtime.Progress) runtime.Tool {
	tool := constant("export", "", nil)
	tool.Func = func(ctx context.Context, _ []byte) (any, error) {
		for _, step := range steps {
			runtime.ReportProgress(ctx, step)
		}
		<-finish
		return "exported", nil
	}
	return tool
}

func TestProgressReachesTheClient(t *testing.T) {
	for name, dial := range map[string]func(*testing.T, *mcp.Server) (mcp.Transport, string){
		"pipe": func(t *testing.T, s *mcp.Server) (mcp.Transport, string) { return inMemory(t, s), sessionless },
		"session": func(t *testing.T, s *mcp.Server) (mcp.Transport, string) {
			url := listen(t, streamable(s, false))
			return &mcp.StreamableClientTransport{Endpoint: url, DisableStandaloneSSE: true}, withSessions
		},
		"stateless": func(t *testing.T, s *mcp.Server) (mcp.Transport, string) {
			return new(login).at(listen(t, streamable(s, true))), sessionless
		},
	} {
		t.Run(name, func(t *testing.T) {
			finish := make(chan struct{})
			tool := reporting(finish,
				runtime.Progress{Done: 1, Total: 3, Message: "reading"},
				runtime.Progress{Done: 1, Total: 3, Message: "reading"},
				runtime.Progress{Done: 0},
				runtime.Progress{Done: math.NaN(), Message: "lost"},
				runtime.Progress{Done: 1, Total: 3, Message: "waiting"},
				runtime.Progress{Done: 3, Total: 3},
			)
			var got []string
			transport, revision := dial(t, newServer(t, registry(tool), nil))
			c := connect(t, transport, revision, &mcp.ClientOptions{
				ProgressNotificationHandler: func(_ context.Context, req *mcp.ProgressNotificationClientRequest) {
					p := req.Params
					got = append(got, fmt.Sprintf("%v %v/%v %s", p.ProgressToken, p.Progress, p.Total, p.Message))
					if p.Progress == 3 {
						close(finish)
					}
				},
			})
			params := &mcp.CallToolParams{Name: "export"}
			params.SetProgressToken("job")
			c.send(params)
			<-finish
			want := []string{"job 1/3 reading", "job 1.0000000000000002/3 waiting", "job 3/3 "}
			if !slices.Equal(got, want) {
				t.Errorf("got %q, want %q", got, want)
			}
			if got := text(c.call("export", "{}")); got != "exported" {
				t.Errorf("with no token, got %s", got)
			}
		})
	}
}

func TestProgressOfAnImportedTool(t *testing.T) {
	finish := make(chan struct{})
	want := runtime.Progress{Done: 1, Total: 2, Message: "half"}
	server := newServer(t, registry(reporting(finish, want)), nil)
	c := connect(t, inMemory(t, server), sessionless,
		&mcp.ClientOptions{ProgressNotificationHandler: toolmcp.ForwardProgress})

	var got runtime.Progress
	ctx := runtime.WithProgress(t.Context(), func(p runtime.Progress) {
		got = p
		close(finish)
	})
	result := c.imported(nil).CallApproved(ctx, runtime.Call{Name: "export"})
	<-finish
	if result.Err != nil || got != want {
		t.Errorf("got %s, and the progress %+v", result.Content, got)
	}
}
