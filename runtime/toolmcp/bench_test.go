package toolmcp_test

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/toolmcp"
)

// BenchmarkCall makes one small call of a hand-made tool, and of the same tool
// added with the SDK's own typed AddTool. "server" is from the decoded request to
// the result; "round trip" adds the SDK's client and JSON-RPC, over a pipe.
func BenchmarkCall(b *testing.B) {
	type number struct {
		N int64 `json:"n"`
	}
	for _, way := range []struct {
		name string
		add  func(*mcp.Server) error
	}{
		{"toolmcp", func(s *mcp.Server) error { return toolmcp.Add(s, new(shop).tools(), nil) }},
		{"sdk", func(s *mcp.Server) error {
			mcp.AddTool(s, &mcp.Tool{Name: "echo"},
				func(_ context.Context, _ *mcp.CallToolRequest, in number) (*mcp.CallToolResult, number, error) {
					return nil, in, nil
				})
			return nil
		}},
	} {
		server := mcp.NewServer(&mcp.Implementation{Name: "shop"}, nil)
		if err := way.add(server); err != nil {
			b.Fatal(err)
		}
		var handle mcp.MethodHandler
		server.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler { handle = next; return next })
		c := connect(b, inMemory(b, server), sessionless, nil)
		args := json.RawMessage(`{"n":1042}`)
		check := func(b *testing.B, result mcp.Result, err error) {
			if err != nil || result.(*mcp.CallToolResult).StructuredContent == nil {
				b.Fatal(encode(result), err)
			}
		}

		b.Run(way.name+"/server", func(b *testing.B) {
			b.ReportAllocs()
			req := &mcp.CallToolRequest{Session: slices.Collect(server.Sessions())[0],
				Params: &mcp.CallToolParamsRaw{Name: "echo", Arguments: args}}
			for b.Loop() {
				result, err := handle(b.Context(), "tools/call", req)
				check(b, result, err)
			}
		})
		b.Run(way.name+"/round trip", func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				result, err := c.CallTool(b.Context(), &mcp.CallToolParams{Name: "echo", Arguments: args})
				check(b, result, err)
			}
		})
	}
}

// BenchmarkServerForEachRequest builds a server of 14 tools, as a stateless host may
// for each request. They are the size of GitHub's: about 900 bytes of definition,
// and for toolmcp an output schema of about 4 KB as well. "sdk" adds the same
// definitions as GitHub's own server does: by Server.AddTool, with no output schema.
func BenchmarkServerForEachRequest(b *testing.B) {
	object := func(count int, property string) string {
		properties := make([]string, count)
		for i := range properties {
			properties[i] = fmt.Sprintf(`"field_number_%d":%s`, i, property)
		}
		return `{"type":"object","properties":{` + strings.Join(properties, ",") + `}}`
	}
	input := object(7, `{"type":"string","description":"The account that owns the repository, in any letter case."}`)
	output := object(62, `{"anyOf":[{"type":"string"},{"type":"null"}]}`)

	var ours []runtime.Tool
	var theirs []*mcp.Tool
	for i := range 14 {
		tool := constant(fmt.Sprint("tool_", i), output, nil)
		tool.Input = input
		ours = append(ours, tool)
		parsed := new(jsonschema.Schema)
		if err := json.Unmarshal([]byte(input), parsed); err != nil {
			b.Fatal(err)
		}
		theirs = append(theirs, &mcp.Tool{Name: tool.Name, Description: tool.Description, InputSchema: parsed})
	}

	b.Run("toolmcp", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			// Generated code builds its registry so, and a host may do that for each request too.
			newServer(b, runtime.Generated(slices.Clone(ours)...), nil)
		}
	})
	b.Run("sdk", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			server := mcp.NewServer(&mcp.Implementation{Name: "shop"}, nil)
			for _, tool := range theirs {
				server.AddTool(tool, nil)
			}
		}
	})
}
