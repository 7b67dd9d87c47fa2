package toolmcp

// A registry from [runtime.Registry.OnDemand] lists only a few of its tools, beside
// find_tools and call_tool. This file keeps three things true of it over MCP:
//
//   - A call through call_tool is the inner tool's: for the filter, the question, the
//     ticket and the shape of the result.
//   - The two built-in tools run on, and describe, only what the caller may see.
//   - call_tool never claims to be safer than a tool behind it.

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/internal/tree"
	"github.com/toolgen/toolgen/runtime"
)

// innerTools returns by name the tools that call_tool can reach, or nil if r is not on demand.
func innerTools(r *runtime.Registry) map[string]runtime.Tool {
	// Any tool may be named call_tool, so a name proves nothing. But no filter removes a built-in tool.
	if builtIn := r.Filter(func(runtime.Tool) bool { return false }).Tools(); len(builtIn) == 0 {
		return nil
	}
	inner := map[string]runtime.Tool{}
	for _, t := range r.AllTools() {
		if !hasBuiltInName(t.Name) {
			inner[t.Name] = t
		}
	}
	return inner
}

func hasBuiltInName(name string) bool { return name == runtime.FindTools || name == runtime.CallTool }

func (s *service) isBuiltIn(name string) bool { return s.inner != nil && hasBuiltInName(name) }

// advertised returns the tools that r lists, with the hints that call_tool deserves.
func (s *service) advertised(r *runtime.Registry) []runtime.Tool {
	tools := r.Tools()
	if s.inner == nil {
		return tools
	}
	gate := &tools[slices.IndexFunc(tools, func(t runtime.Tool) bool { return t.Name == runtime.CallTool })]
	gate.Effect, gate.Idempotent = runtime.Read, true
	for _, t := range r.AllTools() {
		if hasBuiltInName(t.Name) {
			continue
		}
		gate.Untrusted = gate.Untrusted || t.Untrusted
		if t.Effect == runtime.Read {
			continue
		}
		gate.Idempotent = gate.Idempotent && t.Idempotent
		if gate.Effect != runtime.Destructive {
			gate.Effect = t.Effect
		}
	}
	return tools
}

// narrowEntry has the entry of a built-in tool tell only of the tools that the caller may see.
func (s *service) narrowEntry(ctx context.Context, entry *mcp.Tool) {
	visible := s.all.Filter(func(t runtime.Tool) bool { return s.Filter(ctx, t) })
	for _, t := range s.advertised(visible) {
		if t.Name == entry.Name {
			entry.Description, entry.Annotations = t.Description, annotations(hintsOf(t))
		}
	}
}

// resolve makes x, a call of a built-in tool, a call of the inner tool if it names
// one that the caller may see. Otherwise it takes the hidden tools out of x's registry,
// so that neither a search nor a hint at a misspelled name gives one away.
func (x *exchange) resolve(ctx context.Context) (err error) {
	inner := x.registry.Resolve(x.call)
	if t, ok := x.inner[inner.Name]; ok && x.allows(ctx, t) {
		x.args, x.indirect = inner.Args, true
		x.tool, err = newTool(t)
		return err
	}
	if x.Filter != nil {
		x.registry = x.registry.Filter(func(t runtime.Tool) bool { return t.Name != inner.Name && x.Filter(ctx, t) })
	}
	return nil
}

// foundAnnotations returns by name the annotations of the tools in a result of find_tools.
func (s *service) foundAnnotations(found runtime.Result) map[string]tree.MCPAnnotations {
	var result struct{ Tools []struct{ Name string } }
	_ = json.Unmarshal([]byte(found.Value), &result) // if a middleware has changed it, there are none
	hints := map[string]tree.MCPAnnotations{}
	for _, named := range result.Tools {
		if t, ok := s.inner[named.Name]; ok {
			hints[t.Name] = hintsOf(t)
		}
	}
	return hints
}

// routeUnlisted is the server middleware that lets a client call a tool that it has
// found by its own name. The SDK knows only the listed tools, so the request becomes
// one for call_tool.
func (s *service) routeUnlisted(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (_ mcp.Result, err error) {
		call, ok := req.(*mcp.CallToolRequest)
		if !ok || call.Params == nil {
			return next(ctx, method, req)
		}
		t, known := s.inner[call.Params.Name]
		if !known || s.listed[t.Name] != nil {
			return next(ctx, method, req)
		}
		defer recoverTo(ctx, &err)
		if !s.allows(s.requestContext(ctx, req), t) {
			return nil, errUnknownTool(t.Name)
		}

		params := *call.Params
		params.Name = runtime.CallTool
		// A name needs no escapes, and the SDK has read the arguments as one JSON value.
		params.Arguments = slices.Concat([]byte(`{"name":"`+t.Name+`","arguments":`), argumentsOf(call), []byte("}"))
		return next(ctx, method, &mcp.CallToolRequest{Session: call.Session, Params: &params, Extra: call.Extra})
	}
}
