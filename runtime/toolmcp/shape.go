package toolmcp

import (
	"encoding/json"
	"fmt"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/internal/tree"
	"github.com/toolgen/toolgen/runtime"
)

// A tool is a registry's tool, and the shape that MCP gives it.
type tool struct {
	runtime.Tool
	*shape
}

// A shape is all that follows from a tool's definition. It never changes, so
// servers share it.
type shape struct {
	listed tree.MCPTool
	input  *tree.Schema
	output func() (*tree.Schema, error) // listed.OutputSchema, which most calls never need
}

func newTool(t runtime.Tool) (*tool, error) {
	s, err := shapes.get(t)
	if err != nil {
		return nil, fmt.Errorf("toolmcp: %s: %w", t.Name, err)
	}
	return &tool{Tool: t, shape: s}, nil
}

func withoutSchemas(t runtime.Tool) tree.Tool {
	return tree.Tool{
		Name: t.Name, Title: t.Title, Description: t.Description, Examples: t.Examples,
		Effect: t.Effect, Idempotent: t.Idempotent, Untrusted: t.Untrusted,
	}
}

func newShape(t runtime.Tool) (*shape, error) {
	described := withoutSchemas(t)
	var err error
	described.Input, err = tree.Parse([]byte(t.Input))
	if err != nil {
		return nil, fmt.Errorf("the input schema: %w", err)
	}
	if t.Output != "" {
		described.Output, err = tree.Parse([]byte(t.Output))
		if err != nil {
			return nil, fmt.Errorf("the output schema: %w", err)
		}
	}
	listed := described.MCP()
	// One bound beyond float64 would cost a client the whole list.
	if listed.OutputSchema != nil {
		if err := json.Unmarshal(listed.OutputSchema, new(any)); err != nil {
			return nil, fmt.Errorf("the output schema: %w", err)
		}
	}
	return &shape{
		listed: listed,
		input:  described.Input,
		output: sync.OnceValues(func() (*tree.Schema, error) { return tree.Parse(listed.OutputSchema) }),
	}, nil
}

func hintsOf(t runtime.Tool) tree.MCPAnnotations { return withoutSchemas(t).MCPAnnotations() }

// annotations returns hints in the SDK's type. It shares no pointer with them.
func annotations(hints tree.MCPAnnotations) *mcp.ToolAnnotations {
	a := &mcp.ToolAnnotations{
		ReadOnlyHint:    hints.ReadOnlyHint,
		DestructiveHint: new(hints.DestructiveHint),
		IdempotentHint:  hints.IdempotentHint,
	}
	if hints.OpenWorldHint != nil {
		a.OpenWorldHint = new(*hints.OpenWorldHint)
	}
	return a
}

// shapes belongs to the process, because a host may build a new registry and a
// new server for each request.
var shapes shapeCache

// maxCachedBytes bounds the definitions in a shapeCache, for a host that keeps
// making new ones.
const maxCachedBytes = 8 << 20

type shapeCache struct {
	mu     sync.Mutex
	shapes map[shapeKey]*shape
	bytes  int
}

// A shapeKey holds each field of a tool that newShape reads.
type shapeKey struct {
	name, title, description, input, output, examples string
	effect                                            runtime.Effect
	idempotent, untrusted                             bool
}

func (c *shapeCache) get(t runtime.Tool) (*shape, error) {
	key := shapeKey{
		name: t.Name, title: t.Title, description: t.Description,
		input: t.Input, output: t.Output, examples: strings.Join(t.Examples, "\n"),
		effect: t.Effect, idempotent: t.Idempotent, untrusted: t.Untrusted,
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if known := c.shapes[key]; known != nil {
		return known, nil
	}
	made, err := newShape(t)
	if err != nil {
		return nil, err
	}
	if c.shapes == nil || c.bytes > maxCachedBytes {
		c.shapes, c.bytes = map[shapeKey]*shape{}, 0
	}
	c.shapes[key] = made
	for _, text := range []string{key.name, key.title, key.description, key.input, key.output, key.examples} {
		c.bytes += len(text)
	}
	return made, nil
}
