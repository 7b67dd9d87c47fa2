package toolmcp_test

import (
	"bytes"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/toolmcp"
)

const serverDir = "testdata/tsserver"

// published starts one of the servers that the protocol's makers publish, and imports its tools.
func published(t *testing.T, options toolmcp.ImportOptions, name string, args ...string) *runtime.Registry {
	needNode(t, serverDir)
	script := filepath.Join(serverDir, "node_modules", "@modelcontextprotocol", name, "dist", "index.js")
	cmd := exec.Command("node", append([]string{script}, args...)...)
	cmd.Env = []string{} // one of its tools prints them
	client := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1.0.0"}, &mcp.ClientOptions{
		Capabilities:                &mcp.ClientCapabilities{},
		ProgressNotificationHandler: toolmcp.ForwardProgress,
	})
	session, err := client.Connect(t.Context(), &mcp.CommandTransport{Command: cmd}, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { session.Close() })

	var warnings strings.Builder
	options.Logger = slog.New(slog.NewTextHandler(&warnings, nil))
	tools, err := toolmcp.Import(t.Context(), session, &options)
	if err != nil || warnings.Len() > 0 {
		t.Fatal(err, &warnings)
	}
	listed, err := session.ListTools(t.Context(), nil)
	if err != nil || len(listed.Tools) != len(tools.Tools()) {
		t.Fatalf("%d tools were imported of %s: %v", len(tools.Tools()), encode(listed), err)
	}
	return tools.With(runtime.Options{Logger: quiet})
}

func TestImportFilesystemServer(t *testing.T) {
	dir := t.TempDir()
	tools := published(t, toolmcp.ImportOptions{Prefix: "fs_", TrustHints: true}, "server-filesystem", dir)
	at := func(name string) string { return `"path":` + encode(filepath.Join(dir, name)) }
	call := func(name, args string) runtime.Result {
		return tools.Call(t.Context(), runtime.Call{Name: name, Args: []byte(args)})
	}

	const contents = "{\n  \"a\": \"<é>\"\n}\n"
	write := `{` + at("a.json") + `,"content":` + encode(contents) + `}`
	if got := call("fs_write_file", write); got.Err == nil || got.Err.Code != runtime.CodeNeedsApproval {
		t.Errorf("an unapproved write gave %s", got.Content)
	}
	if got := call("fs_read_text_file", `{`+at("a.json")+`}`); got.Err == nil ||
		!strings.Contains(got.Content, "ENOENT") {
		t.Errorf("a missing file gave %s", got.Content)
	}
	approved(t, tools, "fs_write_file", write)
	if got := call("fs_read_text_file", `{`+at("a.json")+`}`); got.Content != contents {
		t.Errorf("the file reads %q", got.Content)
	}
	if got := call("fs_read_text_file", `{`+at("a.json")+`,"head":"1"}`); got.Content != "{" || got.Repairs == nil {
		t.Errorf("its first line reads %q", got.Content)
	}
	if got := call("fs_read_multiple_files", `{"paths":[]}`); got.Err == nil ||
		got.Err.Code != runtime.CodeInvalidArguments {
		t.Errorf("no paths gave %s", got.Content)
	}

	image := []byte("\x89PNG\r\n\x1a\n")
	for name, data := range map[string][]byte{"b.png": image, "long.txt": bytes.Repeat([]byte("line\n"), 200_000)} {
		if err := os.WriteFile(filepath.Join(dir, name), data, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	got := call("fs_read_media_file", `{`+at("b.png")+`}`)
	if len(got.Media) != 1 || !bytes.Equal(got.Media[0].Data, image) || got.Content != "The result is attached." {
		t.Errorf("an image gave %+v", got)
	}
	if got := call("fs_read_text_file", `{`+at("long.txt")+`}`); !got.Truncated || len(got.Content) > 64<<10 {
		t.Errorf("a long file gave %d bytes", len(got.Content))
	}
}

func TestImportEverythingServer(t *testing.T) {
	tools := published(t, toolmcp.ImportOptions{}, "server-everything", "stdio")
	var reports atomic.Int32
	ctx := runtime.WithProgress(t.Context(), func(runtime.Progress) { reports.Add(1) })
	for _, test := range []struct {
		name, args, want string
		media            int
	}{
		{name: "get-sum", args: `{"a":2,"b":"3"}`, want: "is 5"},
		{name: "get-tiny-image", args: `{}`, want: "MCP logo", media: 1},
		{name: "get-structured-content", args: `{"location":"Chicago"}`, want: `{"temperature":`},
		{name: "get-resource-links", args: `{}`, want: "Link to "},
		{name: "get-resource-reference", args: `{"resourceType":"Text"}`, want: "Contents of demo://"},
		{name: "get-resource-reference", args: `{"resourceType":"Blob"}`, want: "demo://", media: 1},
		{name: "trigger-long-running-operation", args: `{"duration":0.4,"steps":4}`, want: "completed"},
	} {
		call := runtime.Call{Name: test.name, Args: []byte(test.args)}
		if got := tools.Call(ctx, call); got.Err == nil || got.Err.Code != runtime.CodeNeedsApproval {
			t.Errorf("%s, unapproved, gave %s", test.name, got.Content)
		}
		got := tools.CallApproved(ctx, call)
		if got.Err != nil || !got.Untrusted || !strings.Contains(got.Content, test.want) ||
			len(got.Media) != test.media {
			t.Errorf("%s gave %s, with %d files", test.name, got.Content, len(got.Media))
		}
	}
	if reports.Load() == 0 {
		t.Error("no progress arrived")
	}
}
