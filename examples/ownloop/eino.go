package ownloop

import (
	"context"
	"encoding/json"

	"github.com/cloudwego/eino/components/tool"
	"github.com/cloudwego/eino/compose"
	einoschema "github.com/cloudwego/eino/schema"
	"github.com/eino-contrib/jsonschema"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/schema"
)

// A Question is part of an eino checkpoint, whose types must be registered.
func init() { einoschema.RegisterName[Question]("ownloop_question") }

// EinoTools returns the tools of a registry, for an eino agent or tools node.
//
// A call that needs approval interrupts the run, with a [Question] as its Info. Resume it
// with true to approve, or false to decline.
func EinoTools(tools *runtime.Registry) (compose.ToolsNodeConfig, error) {
	definitions, err := tools.Definitions(schema.Format{Provider: schema.OpenAI})
	if err != nil {
		return compose.ToolsNodeConfig{}, err
	}
	var functions []struct {
		Name, Description string
		Parameters        *jsonschema.Schema
	}
	if err := json.Unmarshal(definitions.JSON, &functions); err != nil {
		return compose.ToolsNodeConfig{}, err
	}
	config := compose.ToolsNodeConfig{
		// The registry tells the model the nearest name, where eino would end the run.
		UnknownToolsHandler: func(ctx context.Context, name, args string) (string, error) {
			return callFromEino(ctx, tools, name, args)
		},
		// Writes run in the order that the model gave.
		ExecuteSequentially: true,
	}
	for _, f := range functions {
		params := einoschema.NewParamsOneOfByJSONSchema(f.Parameters)
		info := &einoschema.ToolInfo{Name: f.Name, Desc: f.Description, ParamsOneOf: params}
		config.Tools = append(config.Tools, einoTool{tools, info})
	}
	return config, nil
}

// An einoTool is one tool of a registry.
type einoTool struct {
	tools *runtime.Registry
	info  *einoschema.ToolInfo
}

func (t einoTool) Info(context.Context) (*einoschema.ToolInfo, error) { return t.info, nil }

func (t einoTool) InvokableRun(ctx context.Context, args string, _ ...tool.Option) (string, error) {
	return callFromEino(ctx, t.tools, t.info.Name, args)
}

// callFromEino returns a failed call as text, for the model to read and correct. To eino,
// an error would end the run.
func callFromEino(ctx context.Context, tools *runtime.Registry, name, args string) (string, error) {
	call := runtime.Call{ID: compose.GetToolCallID(ctx), Name: name, Args: []byte(args)}
	var result runtime.Result
	_, decided, approved := tool.GetResumeContext[bool](ctx)
	switch {
	case !decided:
		result = tools.Call(ctx, call)
	case approved:
		result = tools.CallApproved(ctx, call)
	default:
		result = tools.Decline(ctx, call, "The user said no.")
	}
	if question, held := questionOf(result); held {
		return "", tool.Interrupt(ctx, question)
	}
	return result.Answer().Content, nil
}
