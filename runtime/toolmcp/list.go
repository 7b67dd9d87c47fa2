package toolmcp

import (
	"context"
	"maps"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// newEntry returns what the server keeps of t for its list.
func (s *service) newEntry(t *tool) *mcp.Tool {
	entry := &mcp.Tool{
		Name:        t.listed.Name,
		Title:       t.listed.Title,
		Description: t.listed.Description,
		InputSchema: t.listed.InputSchema,
		Annotations: annotations(t.listed.Annotations),
	}
	if t.listed.OutputSchema != nil {
		entry.OutputSchema = s.someObject
	}
	return entry
}

// editList is the server middleware that completes each entry of tools/list, and
// applies Options.Filter and Options.Describe.
func (s *service) editList(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (_ mcp.Result, err error) {
		list, ok := req.(*mcp.ListToolsRequest)
		if !ok {
			return next(ctx, method, req)
		}
		defer recoverTo(ctx, &err)
		callerCtx := ctx
		private := s.Filter != nil || s.Describe != nil
		if private {
			callerCtx = s.requestContext(ctx, req)
		}
		visible := []*mcp.Tool{}
		for {
			result, err := next(ctx, method, list)
			page, ok := result.(*mcp.ListToolsResult)
			if err != nil || !ok {
				return result, err
			}
			endsHidden := false
			for _, entry := range page.Tools {
				edited := s.editEntry(callerCtx, entry)
				endsHidden = edited == nil
				if edited != nil {
					visible = append(visible, edited)
				}
			}
			// A cursor spells out the last name on its page, so no page may end with
			// a hidden tool. This also keeps empty pages out of the middle of a list.
			if !endsHidden || page.NextCursor == "" {
				edited := *page
				edited.Tools = visible
				if private {
					edited.CacheScope = "private"
				}
				return &edited, nil
			}
			list = withCursor(list, page.NextCursor)
		}
	}
}

// editEntry returns entry as one caller sees it, or nil if it is hidden from them.
func (s *service) editEntry(ctx context.Context, entry *mcp.Tool) *mcp.Tool {
	t := s.listed[entry.Name]
	if t == nil { // the server has it from elsewhere
		return entry
	}
	edited := cloneEntry(entry)
	switch {
	case s.Filter == nil:
	case s.isBuiltIn(t.Name):
		s.narrowEntry(ctx, edited)
	case !s.Filter(ctx, t.Tool):
		return nil
	}
	if edited.OutputSchema == s.someObject {
		edited.OutputSchema = t.listed.OutputSchema
	}
	if s.Describe != nil {
		s.Describe(ctx, t.Tool, edited)
		edited.Name = entry.Name
	}
	return edited
}

// cloneEntry returns a copy that can be edited while other requests read entry.
func cloneEntry(entry *mcp.Tool) *mcp.Tool {
	clone := *entry
	clone.Meta, clone.Icons = mcp.Meta{}, slices.Clone(entry.Icons)
	maps.Copy(clone.Meta, entry.Meta)
	if entry.Annotations != nil {
		clone.Annotations = new(*entry.Annotations)
	}
	return &clone
}

func withCursor(req *mcp.ListToolsRequest, cursor string) *mcp.ListToolsRequest {
	params := &mcp.ListToolsParams{Cursor: cursor}
	if req.Params != nil {
		params.Meta = req.Params.Meta
	}
	return &mcp.ListToolsRequest{Session: req.Session, Params: params, Extra: req.Extra}
}
