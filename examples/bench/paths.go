package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"

	einoutils "github.com/cloudwego/eino/components/tool/utils"
	einoschema "github.com/cloudwego/eino/schema"
	mcpgo "github.com/mark3labs/mcp-go/mcp"
	mcpgoserver "github.com/mark3labs/mcp-go/server"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/toolgen/toolgen/examples/bench/tools"
	"github.com/toolgen/toolgen/runtime"
)

// A call takes one case from its argument bytes to the text that a model reads.
type call func(context.Context) (string, error)

// A path is one way to dispatch. Whatever can be done ahead of a call, such as
// compiling the schema, is done in prepare and is not timed.
type path struct {
	name      string
	validates bool
	repairs   bool
	prepare   func(testCase) (call, error)
}

var (
	bare      = &path{"toolgen, timeout and log off", true, true, toolgen(bareOptions)}
	guarded   = &path{"toolgen, default guards and a JSON log", true, true, toolgen(guardedOptions)}
	validator = &path{"jsonschema/v5, then encoding/json", true, false, validateThenDecode}
	goSDK     = &path{"MCP go-sdk, typed tool", true, false, goSDKTool(true)}
	mcpGo     = &path{"mcp-go, with its JSON-RPC parsing", true, false, mcpGoTool}
	plain     = &path{"encoding/json", false, false, decodeOnly}

	paths = []*path{
		bare, guarded, validator, goSDK,
		{"MCP go-sdk, result not validated", true, false, goSDKTool(false)},
		mcpGo, plain,
		{"eino", false, false, einoTool},
	}

	bareOptions    = runtime.Options{Timeout: -1, Logger: slog.New(slog.DiscardHandler)}
	guardedOptions = runtime.Options{Logger: slog.New(slog.NewJSONHandler(io.Discard, nil))}
)

// handles reports whether p does the job that c stands for.
func (p *path) handles(c testCase) bool {
	switch c.verdict {
	case repairable:
		return p.repairs
	case invalid:
		return p.validates
	}
	return true
}

func toolgen(o runtime.Options) func(testCase) (call, error) {
	return func(c testCase) (call, error) {
		return registryCall(tools.Tools(nil).With(o), c.tool, c.args), nil
	}
}

func registryCall(registry *runtime.Registry, tool, args string) call {
	request := runtime.Call{ID: "call_1", Name: tool, Args: []byte(args)}
	return func(ctx context.Context) (string, error) {
		result := registry.Call(ctx, request)
		if result.Err != nil {
			return result.Content, result.Err
		}
		return result.Content, nil
	}
}

func decodeOnly(c testCase) (call, error) {
	args := []byte(c.args)
	return func(context.Context) (string, error) { return c.peer.callJSON(args) }, nil
}

func validateThenDecode(c testCase) (call, error) {
	const url = "mem:///input.json"
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat = true
	if err := compiler.AddResource(url, bytes.NewReader(tools.SchemasOf(c.tool).InputSchema)); err != nil {
		return nil, err
	}
	schema, err := compiler.Compile(url)
	args := []byte(c.args)
	return func(context.Context) (string, error) {
		var value any
		decoder := json.NewDecoder(bytes.NewReader(args))
		decoder.UseNumber() // as the library asks, to keep numbers exact
		if err := decoder.Decode(&value); err != nil {
			return "", err
		}
		if err := schema.Validate(value); err != nil {
			return err.Error(), err
		}
		return c.peer.callJSON(args)
	}, err
}

// errRefused stands for an MCP result that is marked as an error.
var errRefused = errors.New("the server refused the call")

// goSDKTool calls the server's own method handler, so no transport is timed. A
// tool with a result type has each result validated; one that returns any does not.
func goSDKTool(typedResult bool) func(testCase) (call, error) {
	return func(c testCase) (call, error) {
		server := mcp.NewServer(&mcp.Implementation{Name: "bench"}, nil)
		c.peer.addToGoSDK(server, tools.SchemasOf(c.tool), typedResult)
		var handle mcp.MethodHandler
		server.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
			handle = next
			return next
		})
		unused, _ := mcp.NewInMemoryTransports()
		session, err := server.Connect(context.Background(), unused, nil)
		params := &mcp.CallToolParamsRaw{Name: c.tool, Arguments: []byte(c.args)}
		request := &mcp.CallToolRequest{Session: session, Params: params}
		return func(ctx context.Context) (string, error) {
			reply, err := handle(ctx, "tools/call", request)
			if err != nil {
				return "", err
			}
			result := reply.(*mcp.CallToolResult)
			if result.IsError {
				err = errRefused
			}
			return result.Content[0].(*mcp.TextContent).Text, err
		}, err
	}
}

// mcpGoTool sends a whole message, since mcp-go exports no later way in that validates.
func mcpGoTool(c testCase) (call, error) {
	server := mcpgoserver.NewMCPServer("bench", "1", mcpgoserver.WithInputSchemaValidation())
	tool := mcpgo.NewToolWithRawSchema(c.tool, "", tools.SchemasOf(c.tool).InputSchema)
	server.AddTool(tool, c.peer.mcpGoHandler())
	message := fmt.Appendf(nil,
		`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":%q,"arguments":%s}}`, c.tool, c.args)
	return func(ctx context.Context) (text string, err error) {
		reply := server.HandleMessage(ctx, message)
		response, ok := reply.(mcpgo.JSONRPCResponse)
		if !ok {
			return "", fmt.Errorf("unexpected reply %+v", reply)
		}
		result := response.Result.(*mcpgo.CallToolResult)
		if result.IsError {
			err = errRefused
		}
		return result.Content[0].(mcpgo.TextContent).Text, err
	}, nil
}

func einoTool(c testCase) (call, error) { return c.peer.einoCall(c.tool, c.args), nil }

// A function is a tool in the forms that need its Go types.
type function interface {
	callJSON(args []byte) (string, error)
	addToGoSDK(server *mcp.Server, schemas tools.Schemas, typedResult bool)
	mcpGoHandler() mcpgoserver.ToolHandlerFunc
	einoCall(name, args string) call
}

type typed[In, Out any] func(In) Out

func peer[In, Out any](f func(In) Out) function { return typed[In, Out](f) }

func (f typed[In, Out]) callJSON(args []byte) (string, error) {
	var in In
	if err := json.Unmarshal(args, &in); err != nil {
		return "", err
	}
	out, err := json.Marshal(f(in))
	return string(out), err
}

func (f typed[In, Out]) addToGoSDK(server *mcp.Server, s tools.Schemas, typedResult bool) {
	tool := &mcp.Tool{Name: s.Name, InputSchema: s.InputSchema}
	if !typedResult {
		untyped := func(_ context.Context, _ *mcp.CallToolRequest, in In) (*mcp.CallToolResult, any, error) {
			return nil, f(in), nil
		}
		mcp.AddTool(server, tool, untyped)
		return
	}
	tool.OutputSchema = s.OutputSchema
	mcp.AddTool(server, tool, func(_ context.Context, _ *mcp.CallToolRequest, in In) (*mcp.CallToolResult, Out, error) {
		return nil, f(in), nil
	})
}

func (f typed[In, Out]) mcpGoHandler() mcpgoserver.ToolHandlerFunc {
	return mcpgo.NewStructuredToolHandler(func(_ context.Context, _ mcpgo.CallToolRequest, in In) (Out, error) {
		return f(in), nil
	})
}

func (f typed[In, Out]) einoCall(name, args string) call {
	tool := einoutils.NewTool(&einoschema.ToolInfo{Name: name}, func(_ context.Context, in In) (Out, error) {
		return f(in), nil
	})
	return func(ctx context.Context) (string, error) { return tool.InvokableRun(ctx, args) }
}
