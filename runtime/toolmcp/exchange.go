package toolmcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/runtime"
)

// An exchange is one tools/call request on its way to a reply.
type exchange struct {
	*service
	req      *mcp.CallToolRequest
	registry *runtime.Registry
	call     runtime.Call // as the client made it

	// What the call comes to. It is indirect if it goes through call_tool.
	tool     *tool
	args     []byte
	indirect bool

	// The tool adds to these. It may outlive its timeout, and so the reply.
	mu    sync.Mutex
	links []*mcp.ResourceLink
	meta  mcp.Meta
}

// run makes the call, or asks about it, and returns the reply.
func (x *exchange) run(ctx context.Context) *mcp.CallToolResult {
	ctx = context.WithValue(ctx, exchangeKey{}, x)
	if token := x.req.Params.GetProgressToken(); token != nil {
		sender := &progressSender{ctx: ctx, session: x.req.Session, token: token}
		defer sender.stop()
		ctx = runtime.WithProgress(ctx, sender.send)
	}
	if answer := x.answer(); answer != nil {
		return x.reply(x.resume(ctx, answer))
	}
	result := x.registry.Call(ctx, x.call)
	if isHeld(result) {
		return x.seekApproval(ctx, result)
	}
	return x.reply(result)
}

type exchangeKey struct{}

func exchangeOf(ctx context.Context) *exchange {
	x, _ := ctx.Value(exchangeKey{}).(*exchange)
	return x
}

// RequestFromContext returns the request that a tool is answering, or nil if the
// call did not come over MCP. It leads to the session, the headers and the
// request's _meta. The caller must not modify it.
func RequestFromContext(ctx context.Context) *mcp.CallToolRequest {
	if x := exchangeOf(ctx); x != nil {
		return x.req
	}
	return nil
}

// AddLink adds a link to a resource to the running tool's result, if the call
// succeeds. It does nothing if the call did not come over MCP.
func AddLink(ctx context.Context, link mcp.ResourceLink) error {
	if link.URI == "" || link.Name == "" {
		return errors.New("toolmcp: a resource link needs a URI and a Name") // a client would reject the whole result
	}
	if _, err := link.MarshalJSON(); err != nil {
		return fmt.Errorf("toolmcp: the link to %s: %w", link.Name, err)
	}
	if x := exchangeOf(ctx); x != nil {
		x.mu.Lock()
		defer x.mu.Unlock()
		x.links = append(x.links, &link)
	}
	return nil
}

// SetResultMeta sets a key in the _meta of the running tool's result, if the call
// succeeds. It does nothing if the call did not come over MCP.
//
// The value is for the client's own code. It is encoded by encoding/json, which
// knows nothing of //tool:hide or //tool:secret.
func SetResultMeta(ctx context.Context, key string, value any) error {
	encoded, err := json.Marshal(value)
	if err != nil {
		return fmt.Errorf("toolmcp: the _meta key %q: %w", key, err)
	}
	if x := exchangeOf(ctx); x != nil {
		x.mu.Lock()
		defer x.mu.Unlock()
		if x.meta == nil {
			x.meta = mcp.Meta{}
		}
		x.meta[key] = json.RawMessage(encoded)
	}
	return nil
}
