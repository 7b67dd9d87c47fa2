package toolmcp_test

import (
	"context"
	"encoding/base64"
	"errors"
	"log/slog"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/toolmcp"
)

func userFromHeader(ctx context.Context, req mcp.Request) context.Context {
	return context.WithValue(ctx, userKey{}, req.GetExtra().Header.Get("X-User"))
}

func TestTwoUsersOnOneConnection(t *testing.T) {
	for _, test := range []struct {
		name       string
		middleware func(http.Handler) http.Handler
		stateless  bool
		opts       toolmcp.Options
		want       []string
	}{
		{name: "tokens in a session", middleware: withTokens, want: []string{"ada", "grace"}},
		{name: "tokens with no session", middleware: withTokens, stateless: true, want: []string{"ada", "grace"}},
		{name: "a header in a session", middleware: withUserHeader, opts: toolmcp.Options{Context: userFromHeader},
			want: []string{"ada", "grace"}},
		{name: "a context value with no session", middleware: withUserHeader, stateless: true,
			want: []string{"ada", "grace"}},
		{name: "a context value in a session", middleware: withUserHeader, want: []string{"nobody", "nobody"}},
	} {
		t.Run(test.name, func(t *testing.T) {
			url := listen(t, test.middleware(streamable(newServer(t, new(shop).tools(), &test.opts), test.stateless)))
			as := new(login).token("opener").named("opener")
			c := connect(t, as.at(url), withSessions, nil)
			var got []string
			for _, name := range []string{"ada", "grace"} {
				as.token(name).named(name)
				got = append(got, text(c.call("whoami", "{}")))
			}
			if !slices.Equal(got, test.want) {
				t.Errorf("the calls ran as %q, want %q", got, test.want)
			}
		})
	}
}

func TestSSESessionLendsNoIdentity(t *testing.T) {
	server := newServer(t, new(shop).tools(), nil)
	url := listen(t,
		withTokens(withUserHeader(mcp.NewSSEHandler(func(*http.Request) *mcp.Server { return server }, nil))))
	as := new(login).token("opener").named("opener")
	c := connect(t, &mcp.SSEClientTransport{Endpoint: url, HTTPClient: &http.Client{Transport: as}}, withSessions, nil)
	as.token("grace").named("grace")
	if got := text(c.call("whoami", "{}")); got != "nobody" {
		t.Errorf("the call ran as %s", got)
	}
}

func TestPipeKeepsTheHostsContext(t *testing.T) {
	clientEnd, serverEnd := mcp.NewInMemoryTransports()
	go newServer(t, new(shop).tools(), nil).Run(context.WithValue(t.Context(), userKey{}, "ada"), serverEnd)
	if got := text(connect(t, clientEnd, sessionless, nil).call("whoami", "{}")); got != "ada" {
		t.Errorf("the call ran as %s", got)
	}
}

func TestCancellationReachesAToolInASession(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan error)
	wait := constant("wait", "", nil)
	wait.Func = func(ctx context.Context, _ []byte) (any, error) {
		cancel()
		<-ctx.Done()
		ended <- ctx.Err()
		return nil, nil
	}
	url := listen(t, streamable(newServer(t, registry(wait), nil), false))
	connect(t, new(login).at(url), withSessions, nil).CallTool(ctx, &mcp.CallToolParams{Name: "wait"})
	if err := <-ended; !errors.Is(err, context.Canceled) {
		t.Errorf("the tool's context ended with %v", err)
	}
}

func TestFilter(t *testing.T) {
	var tools []runtime.Tool
	for _, name := range []string{"a", "b_hidden", "c_hidden", "d_hidden", "e", "f", "g", "h_hidden", "i_hidden"} {
		tools = append(tools, constant(name, "", "ran"))
	}
	server := mcp.NewServer(&mcp.Implementation{Name: "shop"}, &mcp.ServerOptions{PageSize: 2})
	mcp.AddTool(server, &mcp.Tool{Name: "foreign"},
		func(context.Context, *mcp.CallToolRequest, any) (*mcp.CallToolResult, any, error) {
			return nil, nil, nil
		})
	err := toolmcp.Add(server, registry(tools...),
		&toolmcp.Options{Filter: func(ctx context.Context, tool runtime.Tool) bool {
			return user(ctx) == "admin" || !strings.HasSuffix(tool.Name, "_hidden")
		}})
	if err != nil {
		t.Fatal(err)
	}

	for _, revision := range []string{withSessions, sessionless} {
		t.Run(revision, func(t *testing.T) {
			as := new(login).token("admin")
			c := connect(t, as.at(listen(t, withTokens(streamable(server, revision == sessionless)))), revision, nil)
			if names, _ := listAll(t, c); len(names) != 10 || text(c.call("b_hidden", "{}")) != "ran" {
				t.Errorf("the admin sees %q", names)
			}

			as.token("guest")
			names, cursors := listAll(t, c)
			if !slices.Equal(names, []string{"a", "e", "f", "foreign", "g"}) || cursors == "" ||
				strings.Contains(cursors, "hidden") {
				t.Errorf("a guest sees %q, with the cursors %q", names, cursors)
			}
			refusal := func(name string) string {
				_, err := c.CallTool(t.Context(), &mcp.CallToolParams{Name: name})
				rpc, _ := errors.AsType[*jsonrpc.Error](err)
				return strings.ReplaceAll(encode(rpc), name, "NAME")
			}
			if hidden, missing := refusal("b_hidden"), refusal("missing"); hidden != missing ||
				!strings.Contains(hidden, "-32602") {
				t.Errorf("a hidden tool gives %s, and a missing one %s", hidden, missing)
			}
		})
	}
}

// listAll returns the names on every page of a filtered list, and the text of its cursors.
func listAll(t *testing.T, c client) (names []string, cursors string) {
	t.Helper()
	for cursor := ""; ; {
		page, err := c.ListTools(t.Context(), &mcp.ListToolsParams{Cursor: cursor})
		if err != nil {
			t.Fatal(err)
		}
		if page.CacheScope != "private" {
			t.Errorf("the cache scope is %q", page.CacheScope)
		}
		for _, tool := range page.Tools {
			names = append(names, tool.Name)
		}
		if cursor = page.NextCursor; cursor == "" {
			return names, cursors
		}
		decoded, _ := base64.URLEncoding.DecodeString(cursor)
		cursors += string(decoded)
	}
}

func TestPanicInAnOptionFailsOneRequest(t *testing.T) {
	defer slog.SetDefault(slog.Default())
	var logged strings.Builder
	slog.SetDefault(slog.New(slog.NewTextHandler(&logged, nil)))

	opts := &toolmcp.Options{Filter: func(context.Context, runtime.Tool) bool { panic("hunter2") }}
	c := connect(t, inMemory(t, newServer(t, new(shop).tools(), opts)), sessionless, nil)
	_, listErr := c.ListTools(t.Context(), nil)
	_, callErr := c.CallTool(t.Context(), &mcp.CallToolParams{Name: "text"})
	for _, err := range []error{listErr, callErr} {
		if rpc, ok := errors.AsType[*jsonrpc.Error](err); !ok || rpc.Code != jsonrpc.CodeInternalError ||
			strings.Contains(err.Error(), "hunter2") {
			t.Errorf("got %v, want an internal error", err)
		}
	}
	if strings.Count(logged.String(), "panic: hunter2") != 2 {
		t.Errorf("the log has %s", &logged)
	}
}

func TestAddRefuses(t *testing.T) {
	server := mcp.NewServer(&mcp.Implementation{Name: "shop"}, nil)
	huge := constant("huge", "", nil)
	huge.Input = `{"type":"object","properties":{"n":{"type":"number","maximum":1e350}}}`
	for want, err := range map[string]error{
		"a server":    toolmcp.Add(nil, registry(), nil),
		"a registry":  toolmcp.Add(server, nil, nil),
		"at least 32": toolmcp.Add(server, registry(), &toolmcp.Options{ApprovalKey: []byte("")}),
		"huge":        toolmcp.Add(server, registry(huge), nil),
		"vast":        toolmcp.Add(server, registry(constant("vast", huge.Input, nil)), nil),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestDescribe(t *testing.T) {
	type languageKey struct{}
	server := newServer(t, registry(constant("greet", "", "hello")), &toolmcp.Options{
		Context: func(ctx context.Context, req mcp.Request) context.Context {
			return context.WithValue(ctx, languageKey{}, req.GetExtra().Header.Get("Accept-Language"))
		},
		Describe: func(ctx context.Context, tool runtime.Tool, entry *mcp.Tool) {
			if ctx.Value(languageKey{}) == "de" {
				entry.Name, entry.Description, entry.Annotations.Title = "gruss", "Grüßt.", "Gruß"
				entry.Meta["shop/effect"] = tool.Effect
				entry.Icons = append(entry.Icons, mcp.Icon{Source: "data:,"})
			}
		},
	})
	as := new(login)
	c := connect(t, as.at(listen(t, streamable(server, true))), sessionless, nil)
	for _, test := range []struct{ language, want string }{
		{"de", `["greet","Grüßt.","Gruß",{"shop/effect":"read"},[{"src":"data:,"}]]`},
		{"en", `["greet","Gives a fixed result.","",null,null]`},
	} {
		as.header.Store("Accept-Language", test.language)
		page, err := c.ListTools(t.Context(), nil)
		if err != nil {
			t.Fatal(err)
		}
		entry := page.Tools[0]
		got := encode([]any{entry.Name, entry.Description, entry.Annotations.Title, entry.Meta, entry.Icons})
		if got != test.want || page.CacheScope != "private" {
			t.Errorf("in %s, the %s list has %s, want %s", test.language, page.CacheScope, got, test.want)
		}
	}
}

func TestToolReachesItsRequest(t *testing.T) {
	tool := constant("peek", "", nil)
	tool.Func = func(ctx context.Context, _ []byte) (any, error) {
		req := toolmcp.RequestFromContext(ctx)
		if req == nil {
			return "no request", nil
		}
		return []any{req.Extra.Header.Get("X-User"), req.Params.Meta["shop/tab"]}, nil
	}
	url := listen(t, streamable(newServer(t, registry(tool), nil), false))
	c := connect(t, new(login).named("ada").at(url), withSessions, nil)
	if got := text(c.send(&mcp.CallToolParams{Name: "peek", Meta: mcp.Meta{"shop/tab": 2}})); got != `["ada",2]` {
		t.Errorf("over MCP, got %s", got)
	}
	if got := registry(tool).Call(t.Context(), runtime.Call{Name: "peek"}).Content; got != "no request" {
		t.Errorf("outside MCP, got %s", got)
	}
}

func TestReplacedToolHasItsOwnOutputSchema(t *testing.T) {
	server := newServer(t, registry(constant("a", pageSchema, nil), constant("b", pageSchema, nil)), nil)
	if err := toolmcp.Add(server, registry(constant("a", `{"type":"string"}`, "")), nil); err != nil {
		t.Fatal(err)
	}
	server.AddTool(entry("b", noArgs), nil)
	entries := connect(t, inMemory(t, server), sessionless, nil).entries()
	if !strings.Contains(encode(entries["a"].OutputSchema), `"result"`) || entries["b"].OutputSchema != nil {
		t.Errorf("the list is %s", encode(entries))
	}
}
