package toolmcp

import (
	"context"
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// requestContext returns the context that the host's code gets for req.
func (o *Options) requestContext(ctx context.Context, req mcp.Request) context.Context {
	if inHTTPSession(ctx, req) {
		ctx = ownContext{ctx, tokenOf(req)}
	}
	if o.Context != nil {
		ctx = o.Context(ctx, req)
	}
	return ctx
}

// inHTTPSession reports whether the SDK derived ctx from an earlier HTTP request
// than req: the one that opened its session.
func inHTTPSession(ctx context.Context, req mcp.Request) bool {
	if req.GetSession().ID() != "" {
		return true
	}
	// The SSE transport has sessions with no ID, and tells nothing of each request.
	return req.GetExtra() == nil && ctx.Value(http.ServerContextKey) != nil
}

// tokenOf returns the verified bearer token of req, or nil.
func tokenOf(req mcp.Request) *auth.TokenInfo {
	if extra := req.GetExtra(); extra != nil {
		return extra.TokenInfo
	}
	return nil
}

// An ownContext keeps the cancellation of a request in an HTTP session, and
// hides the values that came from whoever opened the session.
type ownContext struct {
	context.Context
	token *auth.TokenInfo
}

// Value knows the SDK's values by their types, as their keys are unexported.
func (c ownContext) Value(key any) any {
	switch value := c.Context.Value(key).(type) {
	case *auth.TokenInfo:
		return c.token
	case jsonrpc.ID:
		return value // it routes a tool's notifications to this request's stream
	default:
		return nil
	}
}
