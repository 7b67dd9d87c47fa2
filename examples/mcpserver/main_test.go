package main

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/toolgen/toolgen/runtime/toolmcp"
)

// TestMain lets the tests start this binary as the server itself.
func TestMain(m *testing.M) {
	if os.Getenv("MCPSERVER_TEST_MAIN") != "" {
		main()
		return
	}
	os.Exit(m.Run())
}

func command(t *testing.T, tokens string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), os.Args[0], args...)
	cmd.Env = append(os.Environ(), "MCPSERVER_TEST_MAIN=1", "NOTES_TOKENS="+tokens)
	return cmd
}

// startHTTP starts a server for Ada and Grace on a free port, and returns its URL.
func startHTTP(t *testing.T) string {
	cmd := command(t, "ada=ada-token,grace=grace-token", "-http", "-addr", "127.0.0.1:0")
	stderr, err := cmd.StderrPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { cmd.Wait() })
	line, _ := bufio.NewReader(stderr).ReadString('\n')
	_, url, ok := strings.Cut(strings.TrimSpace(line), "listening on ")
	if !ok {
		t.Fatalf("the server said %q", line)
	}
	return url
}

// A bearer is an HTTP transport that sends itself as the token.
type bearer string

func (b bearer) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+string(b))
	return http.DefaultTransport.RoundTrip(r)
}

// A client is a person at an MCP client, who gives one answer to every question.
type client struct {
	t       *testing.T
	session *mcp.ClientSession
	answer  string
}

func connect(t *testing.T, transport mcp.Transport, revision string) *client {
	c := &client{t: t, answer: "accept"}
	options := &mcp.ClientOptions{
		ElicitationHandler: func(context.Context, *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
			return &mcp.ElicitResult{Action: c.answer}, nil
		},
	}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, options).
		Connect(t.Context(), transport, &mcp.ClientSessionOptions{ProtocolVersion: revision})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { session.Close() })
	c.session = session
	return c
}

type args = map[string]any

// expect calls a tool, and checks that what the model would read contains want.
func (c *client) expect(tool string, arguments args, want string) {
	c.t.Helper()
	result, err := c.session.CallTool(c.t.Context(), &mcp.CallToolParams{Name: tool, Arguments: arguments})
	if err != nil {
		c.t.Fatal(err)
	}
	if got := result.Content[0].(*mcp.TextContent).Text; !strings.Contains(got, want) {
		c.t.Errorf("%s(%v) = %s, want %s", tool, arguments, got, want)
	}
}

func TestStdio(t *testing.T) {
	c := connect(t, &mcp.CommandTransport{Command: command(t, "")}, "")
	c.expect(ToolAddNote, args{"text": "Buy milk"}, `{"id":1,"text":"Buy milk"}`)
	c.expect(ToolAddNote, args{"text": "Call Mum"}, `"id":2`)
	c.expect(ToolAddNote, args{"text": ""}, "invalid_arguments")
	c.expect(ToolSearchNotes, args{"phrase": "MILK"}, `[{"id":1,"text":"Buy milk"}]`)
}

func TestEachUserHasTheirOwnNotes(t *testing.T) {
	for _, revision := range []string{"2025-11-25", "2026-07-28"} {
		t.Run(revision, func(t *testing.T) {
			url := startHTTP(t)
			as := func(token bearer) *client {
				signedIn := &http.Client{Transport: token}
				return connect(t, &mcp.StreamableClientTransport{Endpoint: url, HTTPClient: signedIn}, revision)
			}
			ada, grace := as("ada-token"), as("grace-token")
			ada.expect(ToolAddNote, args{"text": "Buy milk"}, `"id":1`)

			grace.expect(ToolSearchNotes, nil, "[]")
			grace.expect(ToolSearchNotes, args{"user": "ada"}, "invalid_arguments")
			grace.expect(ToolDeleteNote, args{"id": 1}, errNoNote.Error())

			ada.answer = "decline"
			ada.expect(ToolDeleteNote, args{"id": 1}, "denied")
			ada.expect(ToolSearchNotes, nil, "Buy milk")
			ada.answer = "accept"
			ada.expect(ToolDeleteNote, args{"id": 1}, "Done")
			ada.expect(ToolSearchNotes, nil, "[]")
		})
	}
}

func TestUnknownTokensAreRefused(t *testing.T) {
	url := startHTTP(t)
	for _, token := range []bearer{"", "ada", "wrong"} {
		response, err := (&http.Client{Transport: token}).Post(url, "application/json", nil)
		if err != nil {
			t.Fatal(err)
		}
		response.Body.Close()
		if response.StatusCode != http.StatusUnauthorized {
			t.Errorf("token %q got %s", token, response.Status)
		}
	}
}

func TestHTTPNeedsGoodTokens(t *testing.T) {
	for _, tokens := range []string{"", "ada", "ada=", "ada=same,grace=same"} {
		output, err := command(t, tokens, "-http", "-addr", "127.0.0.1:0").CombinedOutput()
		if err == nil || !bytes.Contains(output, []byte("NOTES_TOKENS: ")) {
			t.Errorf("with tokens %q the server ended with %v, saying %q", tokens, err, output)
		}
	}
}

func TestDefaultAddressIsLoopback(t *testing.T) {
	if !strings.HasPrefix(*addr, "127.0.0.1:") {
		t.Errorf("the default address is %s", *addr)
	}
}

func TestHangingUpCancelsAStatelessCall(t *testing.T) {
	ctx, hangUp := context.WithCancel(t.Context())
	ended := make(chan error, 1)
	tools, err := Tools(new(Notebook)).Override(ToolSearchNotes, func(ctx context.Context, _ []byte) (any, error) {
		hangUp()
		<-ctx.Done()
		ended <- ctx.Err()
		return nil, ctx.Err()
	})
	if err != nil {
		t.Fatal(err)
	}
	server := mcp.NewServer(&mcp.Implementation{Name: "notes"}, nil)
	if err := toolmcp.Add(server, tools, nil); err != nil {
		t.Fatal(err)
	}
	verify, _ := staticTokens("ada=ada-token")
	listener := httptest.NewServer(handler(server, verify))
	t.Cleanup(listener.Close)

	asAda := &http.Client{Transport: bearer("ada-token")}
	c := connect(t, &mcp.StreamableClientTransport{Endpoint: listener.URL, HTTPClient: asAda}, "2026-07-28")
	c.session.CallTool(ctx, &mcp.CallToolParams{Name: ToolSearchNotes})
	if err := <-ended; !errors.Is(err, context.Canceled) {
		t.Errorf("the tool's context ended with %v", err)
	}
}
