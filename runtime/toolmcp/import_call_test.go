package toolmcp_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/toolmcp"
	"github.com/toolgen/toolgen/runtime/tooltest"
)

// answeringWith returns what an imported tool makes of one answer of its server.
func answeringWith(t *testing.T, result *mcp.CallToolResult, err error) runtime.Result {
	tools := oddServer{
		list: listing(entry("t", noArgs)),
		call: func(*mcp.CallToolParamsRaw) (*mcp.CallToolResult, error) { return result, err },
	}.tools(t)
	return approved(t, tools, "t", "{}")
}

func TestImportResults(t *testing.T) {
	structured := func(value string, content ...mcp.Content) *mcp.CallToolResult {
		return &mcp.CallToolResult{Content: content, StructuredContent: json.RawMessage(value)}
	}
	image := &mcp.ImageContent{MIMEType: "image/png", Data: []byte("PNG")}
	for _, test := range []struct {
		result      *mcp.CallToolResult
		text, media string
	}{
		{result: blocks(say("a"), say("b")), text: "a\nb"},
		{result: blocks(), text: "Done. There is no output."},
		{result: blocks(say("{\n  \"a\": 1.0\n}")), text: "{\n  \"a\": 1.0\n}"},
		{result: blocks(say(`{"a":1.0,"b":"<é>"}`)), text: `{"a":1.0,"b":"<é>"}`},
		{result: blocks(say(`{"a":1,"a":2}`)), text: `{"a":1,"a":2}`},
		{result: structured(`{"b":"<"}`), text: `{"b":"<"}`},
		{result: structured(`false`), text: `false`},
		{result: structured(`{"id":9007199254740993}`, say(`{"id":9007199254740993}`)),
			text: `{"id":9007199254740993}`},
		{result: structured(`{"id":9007199254740993}`),
			text: "[In this JSON, integers of more than 15 digits may be rounded.]\n" + `{"id":9007199254740992}`},
		{result: structured(`{"result":"hi"}`, say("hi")), text: "hi"},
		{result: structured(`{"result":[1,"b"]}`, say("1"), say("b")), text: "1\nb"},
		{result: structured(`{"rows":[7]}`, say("Found 1 row.")), text: "Found 1 row.\n" + `{"rows":[7]}`},
		{result: structured(`{"content":[`+encode(image)+`]}`, image), text: "The result is attached.",
			media: "image/png  PNG"},
		{result: blocks(say("Before"), image, say("after")), text: "Before\nafter", media: "image/png  PNG"},
		{result: blocks(&mcp.AudioContent{Data: []byte("WAV")}), text: "The result is attached.",
			media: "application/octet-stream  WAV"},
		{
			result: blocks(
				&mcp.EmbeddedResource{},
				&mcp.EmbeddedResource{Resource: &mcp.ResourceContents{URI: "file:///a.txt", Text: "A"}},
				&mcp.EmbeddedResource{Resource: &mcp.ResourceContents{URI: "file:///my%20b.pdf?v=1",
					MIMEType: "application/pdf", Blob: []byte("PDF")}},
				&mcp.ResourceLink{URI: "file:///c", Name: "c", Description: "The rest."},
			),
			text:  "Contents of file:///a.txt:\nA\nLink to c: file:///c\nThe rest.",
			media: "application/pdf my b.pdf PDF",
		},
	} {
		got := answeringWith(t, test.result, nil)
		var media string
		for _, m := range got.Media {
			media += fmt.Sprintf("%s %s %s", m.MIMEType, m.Name, m.Data)
		}
		if got.Err != nil || got.Content != test.text || media != test.media || !got.Untrusted {
			t.Errorf("%s gave %q and %q", encode(test.result), got.Content, media)
		}
	}
}

func TestImportHugeResults(t *testing.T) {
	const limit = 64 << 10
	long := strings.Repeat("<x>", 200_000)
	image := &mcp.ImageContent{MIMEType: "image/png", Data: make([]byte, 5<<20)}
	failure := blocks(say(long))
	failure.IsError = true
	for want, result := range map[string]*mcp.CallToolResult{
		"Truncated":   blocks(say(long)),
		`"next":"p2"`: blocks(say(`{"items":[` + strings.Repeat("1,", 200_000) + `1],"next":"p2"}`)),
		"Left out":    blocks(say(long), image),
		"failed":      failure,
	} {
		got := answeringWith(t, result, nil).Answer()
		if len(got.Content) > limit || !strings.Contains(got.Content, want) || len(got.Media) > 0 {
			t.Errorf("want %s in at most %d bytes, got %d: %.100s", want, limit, len(got.Content), got.Content)
		}
	}
}

func TestImportFailures(t *testing.T) {
	for want, got := range map[string]runtime.Result{
		"no such file: 100%d": answeringWith(t,
			&mcp.CallToolResult{IsError: true, Content: []mcp.Content{say("no such file: 100%d")}}, nil),
		"gives no reason": answeringWith(t, &mcp.CallToolResult{IsError: true}, nil),
		"quota": answeringWith(t,
			&mcp.CallToolResult{IsError: true, StructuredContent: map[string]int{"quota": 0}}, nil),
		"path is required": answeringWith(t, nil,
			&jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: "path is required"}),
	} {
		if got.Err == nil || got.Err.OutcomeUnknown || !got.Untrusted || !strings.Contains(got.Content, want) {
			t.Errorf("got %+v, want an untrusted failure with %q", got, want)
		}
	}
}

func TestImportedWriteWithNoReplyHasAnUnknownOutcome(t *testing.T) {
	for name, fail := range map[string]http.HandlerFunc{
		"a dropped connection": func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
		"a gateway's timeout": func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(http.StatusGatewayTimeout)
		},
	} {
		t.Run(name, func(t *testing.T) {
			serve := streamable(newServer(t, new(shop).tools(), nil), true)
			url := listen(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if r.Header.Get("Mcp-Method") == "tools/call" {
					fail(w, r)
					return
				}
				serve.ServeHTTP(w, r)
			}))
			tools := connect(t, new(login).at(url), sessionless, nil).imported(&toolmcp.ImportOptions{TrustHints: true})
			if got := approved(t, tools, "echo", `{"n":1}`); got.Err == nil || !got.Err.OutcomeUnknown ||
				strings.Contains(got.Content, url) {
				t.Errorf("a write gave %s", got.Content)
			}
			if got := approved(t, tools, "text", `{}`); got.Err == nil || got.Err.OutcomeUnknown {
				t.Errorf("a read gave %s", got.Content)
			}
		})
	}
}

func TestImportedToolsOutliveTheListingButNotTheSession(t *testing.T) {
	c := oddServer{list: listing(entry("t", noArgs))}.dial(t)
	ctx, cancel := context.WithCancel(t.Context())
	tools, err := toolmcp.Import(ctx, c.ClientSession, nil)
	cancel()
	if err != nil {
		t.Fatal(err)
	}
	tools = tools.With(runtime.Options{Logger: quiet})
	if got := approved(t, tools, "t", "{}"); got.Err != nil {
		t.Errorf("got %s", got.Content)
	}
	c.Close()
	if got := approved(t, tools, "t", "{}"); got.Err == nil || !errors.Is(got.Err, mcp.ErrConnectionClosed) {
		t.Errorf("got %+v", got.Err)
	}
}

// A gateway imports one server's tools and serves them, so its user is asked by each in turn.
func TestGateway(t *testing.T) {
	s := new(shop)
	asked := 0
	count := answering(func(string) string {
		asked++
		return "accept"
	})
	upstream := connect(t, inMemory(t, newServer(t, s.tools(), nil)), sessionless, count)
	gateway := newServer(t, upstream.imported(&toolmcp.ImportOptions{Prefix: "shop_", TrustHints: true}), nil)
	c := connect(t, new(login).at(listen(t, streamable(gateway, false))), withSessions, count)
	if got := c.call("shop_refund", order); got.IsError || asked != 2 {
		t.Errorf("after %d questions, got %s", asked, encode(got))
	}
	s.wantRefunds(t, `nobody {"order":"A-1","cents":100}`)
}

func TestImportedToolInALoop(t *testing.T) {
	c := oddServer{list: listing(entry("files.read", `{"type":"object"}`))}.dial(t)
	tools, err := c.imported(nil).OnDemand()
	if err != nil {
		t.Fatal(err)
	}
	model := tooltest.Script(tooltest.Call("call_tool", through("files_read", `{"path":"a"}`)), tooltest.Say("Done."))
	loop := runtime.Loop{Tools: tools, Model: model}
	var conversation runtime.Conversation
	outcome, err := loop.Run(t.Context(), &conversation, "Read it.")
	if !errors.Is(err, runtime.ErrNeedsApproval) || outcome.Pending[0].Name != "files_read" {
		t.Fatalf("got %+v, %v", outcome, err)
	}
	_, err = loop.Resume(t.Context(), &conversation, runtime.Decision{CallID: outcome.Pending[0].ID, Approve: true})
	if got := conversation.Transcript(tools)[1]; err != nil || got.Text != `files.read {"path":"a"}` || !got.Untrusted {
		t.Errorf("got %+v, %v", got, err)
	}
}
