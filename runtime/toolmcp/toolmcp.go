// Package toolmcp serves a registry's tools through the official MCP SDK, over
// any of its transports.
//
// There is no loop here: the client's model makes the calls, and each passes
// through the registry's guards. A call that needs approval is put to the
// client's user by elicitation.
package toolmcp

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/internal/tree"
	"github.com/toolgen/toolgen/runtime"
)

// Options say who is calling, what they see and how they approve. Nil means the
// defaults. The functions may be called concurrently.
type Options struct {
	// Context adds values to the context of one request, from its token or headers
	// in req.GetExtra(), which is nil except over streamable HTTP.
	//
	// In an HTTP session, ctx has none of the values of the request that opened the
	// session, and auth.TokenInfoFromContext returns this request's token.
	Context func(ctx context.Context, req mcp.Request) context.Context

	// Filter reports whether a request may see a tool. To a request that may not,
	// the tool does not exist. The list is then marked as private to its caller.
	Filter func(ctx context.Context, tool runtime.Tool) bool

	// Subject names the caller, so that nobody else can use their approval. The
	// default is the UserID of the request's token, or else its Authorization header.
	// Set it if identity comes from anywhere else.
	Subject func(ctx context.Context) string

	// ClientApproves says that every client asks its user before each call. A call
	// that needs approval then runs even if the client cannot be asked.
	ClientApproves bool

	// ApprovalKey signs the state that a client returns with an approval. Replicas
	// of a stateless server must share one, of at least 32 secret bytes. The default
	// is random, and lasts as long as the process.
	ApprovalKey []byte
}

// Add adds the tools to server. Like [mcp.Server.AddTool], it replaces any tool
// of the same name; [runtime.Merge] joins registries and reports a clash.
func Add(server *mcp.Server, tools *runtime.Registry, opts *Options) error {
	if server == nil || tools == nil {
		return errors.New("toolmcp: Add needs a server and a registry")
	}
	s := &service{registry: tools, tools: map[string]*tool{}}
	if opts != nil {
		s.Options = *opts
	}
	if s.ApprovalKey = slices.Clone(s.ApprovalKey); s.ApprovalKey == nil {
		s.ApprovalKey = processKey
	} else if len(s.ApprovalKey) < minKeyBytes {
		return fmt.Errorf("toolmcp: ApprovalKey has %d bytes, and needs at least %d", len(s.ApprovalKey), minKeyBytes)
	}

	schemas := tools.Schemas()
	for i, t := range tools.Tools() {
		served, err := newTool(t, schemas[i])
		if err != nil {
			return fmt.Errorf("toolmcp: %s: %w", t.Name, err)
		}
		s.tools[t.Name] = served
	}
	if s.Filter != nil { // first, so that no tool is ever listed without it
		server.AddReceivingMiddleware(s.filterList)
	}
	for _, t := range s.tools {
		if err := s.addTo(server, t); err != nil {
			return err
		}
	}
	return nil
}

func (s *service) addTo(server *mcp.Server, t *tool) (err error) {
	defer func() {
		// The SDK panics at a schema that it cannot read, as with a bound beyond float64.
		if value := recover(); value != nil {
			err = fmt.Errorf("toolmcp: %v", value)
		}
	}()
	server.AddTool(t.entry, func(ctx context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return s.call(ctx, t, req)
	})
	return nil
}

// A service serves the tools of one call of [Add].
type service struct {
	Options
	registry *runtime.Registry
	tools    map[string]*tool // by name
}

// A tool is a registry's tool, and the shape that MCP gives it.
type tool struct {
	runtime.Tool
	entry   *mcp.Tool // in the server's list
	input   *tree.Schema
	output  *tree.Schema // as it is listed; nil if there is no structured content
	wrapped bool         // structured content holds the result under one key
}

func newTool(t runtime.Tool, described tree.Tool) (*tool, error) {
	shape := described.MCP()
	served := &tool{Tool: t, input: described.Input, wrapped: shape.Wrapped}
	served.entry = &mcp.Tool{
		Name:        shape.Name,
		Title:       shape.Title,
		Description: shape.Description,
		InputSchema: shape.InputSchema,
		Annotations: &mcp.ToolAnnotations{
			ReadOnlyHint:    shape.Annotations.ReadOnlyHint,
			DestructiveHint: &shape.Annotations.DestructiveHint,
			IdempotentHint:  shape.Annotations.IdempotentHint,
			OpenWorldHint:   shape.Annotations.OpenWorldHint,
		},
	}
	var err error
	if shape.OutputSchema != nil {
		served.entry.OutputSchema = shape.OutputSchema
		served.output, err = tree.Parse(shape.OutputSchema)
	}
	return served, err
}

func (s *service) call(ctx context.Context, t *tool, req *mcp.CallToolRequest) (_ *mcp.CallToolResult, err error) {
	defer guard(ctx, &err)
	ctx = s.requestContext(ctx, req)
	if s.Filter != nil && !s.Filter(ctx, t.Tool) {
		// These are the SDK's own words for a tool that does not exist.
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: fmt.Sprintf("unknown tool %q", t.Name)}
	}
	call := runtime.Call{Name: t.Name, Args: req.Params.Arguments}
	if len(call.Args) == 0 {
		call.Args = []byte("{}") // MCP lets a client leave them out, so this is no repair
	}
	if req.Params.RequestState != "" {
		return t.reply(s.resume(ctx, t, req, call)), nil
	}
	result := s.registry.Call(ctx, call)
	// A middleware's own refusal has no Args, and no approval would lift it.
	if result.Err != nil && result.Err.Code == runtime.CodeNeedsApproval && result.Err.Args != nil {
		return s.seekApproval(ctx, t, req, call, result), nil
	}
	return t.reply(result), nil
}

// guard turns a panic into an error, since the SDK would let it end the process.
// The registry guards the tools; this is for the functions in [Options].
func guard(ctx context.Context, err *error) {
	if value := recover(); value != nil {
		slog.ErrorContext(ctx, "MCP request panicked", "cause", &runtime.PanicError{Value: value, Stack: debug.Stack()})
		*err = &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: "internal error"}
	}
}
