package toolmcp

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// filterList is the server middleware that applies Options.Filter to tools/list.
// It leaves alone any tool that the server has from elsewhere.
func (s *service) filterList(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (_ mcp.Result, err error) {
		list, ok := req.(*mcp.ListToolsRequest)
		if !ok {
			return next(ctx, method, req)
		}
		defer guard(ctx, &err)
		own := s.requestContext(ctx, req)
		visible := []*mcp.Tool{}
		for {
			result, err := next(ctx, method, list)
			page, ok := result.(*mcp.ListToolsResult)
			if err != nil || !ok {
				return result, err
			}
			hidden := false
			for _, entry := range page.Tools {
				t := s.tools[entry.Name]
				if hidden = t != nil && !s.Filter(own, t.Tool); !hidden {
					visible = append(visible, entry)
				}
			}
			// A cursor spells out the last name on its page, so no page may end with
			// a hidden tool. This also keeps empty pages out of the middle of a list.
			if !hidden || page.NextCursor == "" {
				filtered := *page
				filtered.Tools, filtered.CacheScope = visible, "private"
				return &filtered, nil
			}
			list = withCursor(list, page.NextCursor)
		}
	}
}

func withCursor(req *mcp.ListToolsRequest, cursor string) *mcp.ListToolsRequest {
	params := &mcp.ListToolsParams{Cursor: cursor}
	if req.Params != nil {
		params.Meta = req.Params.Meta
	}
	return &mcp.ListToolsRequest{Session: req.Session, Params: params, Extra: req.Extra}
}
