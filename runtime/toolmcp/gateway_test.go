package toolmcp_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/toolmcp"
	"github.com/toolgen/toolgen/runtime/tooltest"
)

// An upstream is a server of files that records the calls that reach it.
type upstream struct {
	mu    sync.Mutex
	calls []string
}

func (u *upstream) onDemand(t *testing.T) *runtime.Registry {
	const input = `{"type":"object","properties":{"$path":{"type":"string"}},"required":["$path"]}`
	read, write := entry("files.read", input), entry("files.write", input)
	read.Annotations = &mcp.ToolAnnotations{ReadOnlyHint: true}
	write.Annotations = &mcp.ToolAnnotations{DestructiveHint: new(false)}
	server := oddServer{
		list: listing(read, write, entry("files.wipe", input)),
		call: func(params *mcp.CallToolParamsRaw) (*mcp.CallToolResult, error) {
			u.mu.Lock()
			defer u.mu.Unlock()
			u.calls = append(u.calls, params.Name+" "+string(params.Arguments))
			return blocks(say("Done.")), nil
		},
	}
	tools, err := server.dial(t).imported(&toolmcp.ImportOptions{TrustHints: true}).OnDemand()
	if err != nil {
		t.Fatal(err)
	}
	return tools
}

func (u *upstream) want(t *testing.T, calls ...string) {
	t.Helper()
	u.mu.Lock()
	defer u.mu.Unlock()
	if !slices.Equal(u.calls, calls) {
		t.Errorf("the server got %q, want %q", u.calls, calls)
	}
}

func TestImportedToolsOnDemandInALoop(t *testing.T) {
	var files upstream
	loop := runtime.Loop{Tools: files.onDemand(t), Model: tooltest.Script(
		tooltest.Call(runtime.CallTool, through("files_read", `{"_path":"a"}`)),
		tooltest.Call(runtime.CallTool, through("files_write", `{"_path":"b"}`)),
		tooltest.Say("Copied."),
	)}
	var c runtime.Conversation
	outcome, err := loop.Run(t.Context(), &c, "Copy a to b.")
	if !errors.Is(err, runtime.ErrNeedsApproval) || outcome.Pending[0].Name != "files_write" {
		t.Fatalf("a write after a third party's text: %+v, %v", outcome, err)
	}
	files.want(t, `files.read {"$path":"a"}`)

	yes := runtime.Decision{CallID: outcome.Pending[0].ID, Approve: true}
	if _, err := loop.Resume(t.Context(), &c, yes); err != nil {
		t.Fatal(err)
	}
	files.want(t, `files.read {"$path":"a"}`, `files.write {"$path":"b"}`)
}

func TestImportedToolsOnDemandServedAgain(t *testing.T) {
	var files upstream
	server := newServer(t, files.onDemand(t), &toolmcp.Options{
		Filter: func(_ context.Context, tool runtime.Tool) bool { return tool.Name != "files_write" },
	})
	c := connect(t, inMemory(t, server), sessionless, byHand())

	if found := text(c.call(runtime.FindTools, `{"query":"write files"}`)); strings.Contains(found, "files_write") {
		t.Errorf("a hidden tool is found: %s", found)
	}
	for _, name := range []string{"files_write", "functions.files_write"} {
		wantError(t, c.call(runtime.CallTool, through(name, `{"_path":"a"}`)), "unknown_tool")
	}

	// One ticket holds for the tool however it is reached, for its arguments alone, and once.
	ticket := c.call(runtime.CallTool, through("files_wipe", `{"_path":"a"}`)).RequestState
	wantError(t, c.accept("files_wipe", `{"_path":"b"}`, ticket), "denied")
	files.want(t)
	c.accept("files_wipe", `{"_path":"a"}`, ticket)
	wantError(t, c.accept(runtime.CallTool, through("files_wipe", `{"_path":"a"}`), ticket), "denied")
	files.want(t, `files.wipe {"$path":"a"}`)
}
