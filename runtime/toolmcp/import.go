package toolmcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"unicode"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/internal/loosen"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/trim"
)

// ImportOptions say how to take a server's tools. Nil means the defaults.
type ImportOptions struct {
	// Prefix starts every name, as in "files_". It keeps the tools of two servers apart.
	Prefix string

	// TrustHints takes the server's annotations at their word. A tool then needs
	// approval only if it is destructive, and is untrusted only if its world is open.
	// As in MCP, a tool that does not say is both.
	TrustHints bool

	// Logger is warned of each tool that could not be taken as it is, and gets each
	// constraint that is left to the server at level Debug. The default is [slog.Default].
	Logger *slog.Logger
}

// The limits on what a server lists.
const (
	maxTools            = 10_000
	maxEmptyPages       = 100 // that have no new tool
	maxDescriptionBytes = 16 << 10
)

// Import returns a registry whose tools are those that the server at the other end
// of from lists now. They work for as long as from is open; ctx covers only the listing.
//
// By default each tool is untrusted, and each call needs approval. Names are changed
// to ones that every provider takes. What toolgen can enforce of a schema it does,
// and the server checks the rest. One odd tool does not cost the others.
func Import(ctx context.Context, from *mcp.ClientSession, o *ImportOptions) (*runtime.Registry, error) {
	if from == nil {
		return nil, errors.New("toolmcp: Import needs a session")
	}
	im := importer{session: from}
	if o != nil {
		im.ImportOptions = *o
	}
	im.Logger = cmp.Or(im.Logger, slog.Default())

	listed, err := im.list(ctx)
	if err != nil {
		return nil, fmt.Errorf("toolmcp: listing the server's tools: %w", err)
	}
	names := make([]string, len(listed))
	for i, entry := range listed {
		names[i] = im.Prefix + entry.Name
	}
	registries := make([]*runtime.Registry, len(listed))
	for i, name := range portableNames(names, loosen.Name) {
		registries[i], err = im.importTool(ctx, listed[i], name)
		if err != nil {
			return nil, fmt.Errorf("toolmcp: %w", err)
		}
	}
	return runtime.Merge(registries...)
}

type importer struct {
	ImportOptions
	session *mcp.ClientSession
}

// list returns the server's tools, each name once. The SDK's own iterator would
// follow a server's cursors for ever.
func (im *importer) list(ctx context.Context) ([]*mcp.Tool, error) {
	var tools []*mcp.Tool
	names, cursors := map[string]bool{}, map[string]bool{}
	emptyPages := 0
	for cursor := ""; ; {
		page, err := im.session.ListTools(ctx, &mcp.ListToolsParams{Cursor: cursor})
		if err != nil {
			return nil, err
		}
		before := len(tools)
		for _, entry := range page.Tools {
			if names[entry.Name] {
				im.Logger.WarnContext(ctx, "MCP server lists a tool twice; the first is kept", toolAttr(entry))
				continue
			}
			names[entry.Name] = true
			tools = append(tools, entry)
		}
		if len(tools) == before {
			emptyPages++
		}

		cursor = page.NextCursor
		switch {
		case len(tools) > maxTools:
			return nil, fmt.Errorf("there are more than %d", maxTools)
		case cursor == "":
			return tools, nil
		case cursors[cursor]:
			im.Logger.WarnContext(ctx, "MCP server repeats a cursor, so its list ends here", "tools", len(tools))
			return tools, nil
		case emptyPages > maxEmptyPages:
			return nil, fmt.Errorf("more than %d pages have no new tool, and the list has not ended", maxEmptyPages)
		}
		cursors[cursor] = true
	}
}

// importTool returns a registry of the one tool, under a portable name.
func (im *importer) importTool(ctx context.Context, entry *mcp.Tool, name string) (*runtime.Registry, error) {
	t := im.describe(ctx, entry, name)
	build := func(schema any) (*runtime.Registry, error) {
		input, err := importInput(schema)
		if err != nil {
			return nil, err
		}
		for _, loss := range input.losses {
			im.Logger.DebugContext(ctx, "MCP tool's schema is loosened", toolAttr(entry), "loss", loss.Text)
		}
		remote := &remoteTool{session: im.session, name: entry.Name, ownNames: input.ownNames}
		t.Input, t.Func = input.source, remote.call
		return runtime.New(t)
	}

	registry, err := build(entry.InputSchema)
	if err == nil {
		return registry, nil
	}
	im.Logger.WarnContext(ctx, "MCP tool's schema is left to the server", toolAttr(entry), "cause", err)
	registry, err = build(outline(entry.InputSchema))
	if err == nil {
		return registry, nil
	}
	return build(map[string]any{"type": "object"})
}

// describe returns all of the tool but its arguments and its body.
func (im *importer) describe(ctx context.Context, entry *mcp.Tool, name string) runtime.Tool {
	hints := cmp.Or(entry.Annotations, &mcp.ToolAnnotations{})
	t := runtime.Tool{Name: name, Title: cmp.Or(entry.Title, hints.Title), Description: entry.Description}
	if len(t.Description) > maxDescriptionBytes {
		im.Logger.WarnContext(ctx, "MCP tool's description is cut", toolAttr(entry), "bytes", len(t.Description))
		t.Description, _ = trim.Text(t.Description, maxDescriptionBytes)
	}
	if name != im.Prefix+entry.Name {
		t.Title = cmp.Or(t.Title, entry.Name)
	}
	t.Title = fmt.Sprintf("%.200s", t.Title)
	// A name such as 搜索 keeps nothing of its meaning, and other descriptions may use it.
	if strings.ContainsFunc(entry.Name, func(r rune) bool { return r > unicode.MaxASCII }) {
		t.Description = strings.TrimSpace(fmt.Sprintf("%s\n\nIts server calls it %.200q.", t.Description, entry.Name))
	}

	destructive := hints.DestructiveHint == nil || *hints.DestructiveHint
	openWorld := hints.OpenWorldHint == nil || *hints.OpenWorldHint
	switch {
	case hints.ReadOnlyHint && im.TrustHints:
		t.Effect = runtime.Read
	case hints.ReadOnlyHint || !destructive:
		t.Effect = runtime.Write
	default:
		t.Effect = runtime.Destructive
	}
	t.Approve = !im.TrustHints
	t.Untrusted = !im.TrustHints || openWorld
	t.Idempotent = im.TrustHints && hints.IdempotentHint
	return t
}

func toolAttr(entry *mcp.Tool) slog.Attr {
	return slog.String("tool", fmt.Sprintf("%.200s", entry.Name))
}
