// Package toolmcp joins registries to the Model Context Protocol, in both
// directions, through the official SDK and over any of its transports.
//
// [Add] serves a registry's tools. There is no loop here: the client's model makes
// the calls, and each passes through the registry's guards. A call that needs
// approval is put to the client's user by elicitation.
//
// [Import] goes the other way. It makes a registry of a server's tools, for a
// [runtime.Loop] or a loop of your own.
package toolmcp

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/runtime"
)

// Add adds the tools to server. Like [mcp.Server.AddTool], it replaces any tool
// of the same name; [runtime.Merge] joins registries and reports a clash.
//
// It is cheap enough for a host that builds a server for each request.
func Add(server *mcp.Server, tools *runtime.Registry, opts *Options) error {
	if server == nil || tools == nil {
		return errors.New("toolmcp: Add needs a server and a registry")
	}
	options, err := opts.withDefaults()
	if err != nil {
		return err
	}
	s := &service{
		Options:    options,
		all:        tools,
		listed:     map[string]*tool{},
		inner:      innerTools(tools),
		someObject: &jsonschema.Schema{Type: "object"},
	}
	for _, t := range s.advertised(tools) {
		s.listed[t.Name], err = newTool(t)
		if err != nil {
			return err
		}
	}
	// The middleware comes first, so that no tool is ever listed without it.
	server.AddReceivingMiddleware(s.editList)
	if s.inner != nil {
		server.AddReceivingMiddleware(s.routeUnlisted)
	}
	for _, t := range s.listed {
		if err := s.addTo(server, t); err != nil {
			return err
		}
	}
	return nil
}

// A service serves the tools of one call of [Add].
type service struct {
	Options
	all    *runtime.Registry       // before any filter
	listed map[string]*tool        // by name
	inner  map[string]runtime.Tool // see innerTools

	// someObject stands for each output schema until a list is asked for. The SDK
	// decodes a schema of any other type when it is added, which would double the
	// cost of a server that is built for one call.
	someObject *jsonschema.Schema
}

func (s *service) addTo(server *mcp.Server, t *tool) (err error) {
	defer func() {
		// The SDK panics at a schema that it cannot read, as with a bound beyond float64.
		if value := recover(); value != nil {
			err = fmt.Errorf("toolmcp: %v", value)
		}
	}()
	server.AddTool(s.newEntry(t), func(ctx context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return s.handle(ctx, t, req)
	})
	return nil
}

// handle answers a tools/call request for t.
func (s *service) handle(ctx context.Context, t *tool, req *mcp.CallToolRequest) (_ *mcp.CallToolResult, err error) {
	defer recoverTo(ctx, &err)
	ctx = s.requestContext(ctx, req)
	call := runtime.Call{Name: t.Name, Args: argumentsOf(req)}
	x := &exchange{service: s, req: req, registry: s.all, call: call, tool: t, args: call.Args}
	switch {
	case s.isBuiltIn(t.Name):
		if err := x.resolve(ctx); err != nil {
			return nil, err
		}
	case !s.allows(ctx, t.Tool):
		return nil, errUnknownTool(t.Name)
	}
	return x.run(ctx), nil
}

func argumentsOf(req *mcp.CallToolRequest) []byte {
	if len(req.Params.Arguments) == 0 {
		return []byte("{}") // MCP lets a client leave them out, so this is no repair
	}
	return req.Params.Arguments
}

func (o *Options) allows(ctx context.Context, t runtime.Tool) bool {
	return o.Filter == nil || o.Filter(ctx, t)
}

// errUnknownTool is the SDK's own error for a tool that does not exist.
func errUnknownTool(name string) error {
	return &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: fmt.Sprintf("unknown tool %q", name)}
}

// recoverTo turns a panic into an error, since the SDK would let it end the process.
// The registry guards the tools; this is for the functions in [Options].
func recoverTo(ctx context.Context, err *error) {
	if value := recover(); value != nil {
		slog.ErrorContext(ctx, "MCP request panicked", "cause", &runtime.PanicError{Value: value, Stack: debug.Stack()})
		*err = &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: "internal error"}
	}
}
