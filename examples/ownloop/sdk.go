// Package ownloop uses a registry of tools without runtime.Loop: in a loop written on a
// provider's SDK, and in an eino agent. docs/own-loop.md explains both.
package ownloop

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/schema"
)

const maxTurns = 10

// An Agent is a plain loop on the Chat Completions API.
type Agent struct {
	Client openai.Client
	Model  string
	Tools  *runtime.Registry

	// Approve asks a person whether a call may run, and waits for the answer.
	Approve func(ctx context.Context, q Question) bool
}

// A Question is what a person needs to decide on a call.
type Question struct {
	Tool    string
	Args    string // exactly as they will run, secrets included
	Reasons []runtime.Reason
}

// questionOf returns the question that a result raises, if its call was held for approval.
// A middleware's own refusal has no Args, and no approval would lift it.
func questionOf(result runtime.Result) (q Question, held bool) {
	if result.Err == nil || result.Err.Code != runtime.CodeNeedsApproval || result.Err.Args == nil {
		return Question{}, false
	}
	return Question{result.Name, string(result.Err.Args), result.Err.Reasons}, true
}

// A Chat is one conversation. Save and load it whole, as JSON: a history without its
// ledger would forget that the model has read untrusted text.
type Chat struct {
	Messages []openai.ChatCompletionMessageParamUnion
	Ledger   runtime.Ledger
}

// Ask adds the prompt to chat, and returns the model's answer.
func (a *Agent) Ask(ctx context.Context, chat *Chat, prompt string) (string, error) {
	definitions, err := a.Tools.Definitions(schema.Format{Provider: schema.OpenAIChat})
	if err != nil {
		return "", err
	}
	withTools := option.WithJSONSet("tools", json.RawMessage(definitions.JSON))

	ctx = runtime.WithLedger(ctx, &chat.Ledger)
	chat.Ledger.NewPrompt()
	chat.Messages = append(chat.Messages, openai.UserMessage(prompt))
	for range maxTurns {
		params := openai.ChatCompletionNewParams{Model: a.Model, Messages: chat.Messages}
		reply, err := a.Client.Chat.Completions.New(ctx, params, withTools)
		if err != nil {
			return "", err
		}
		if !isWhole(reply) {
			return "", errors.New("the model's turn was cut off")
		}
		turn := reply.Choices[0].Message
		chat.Messages = append(chat.Messages, turn.ToParam())
		if len(turn.ToolCalls) == 0 {
			return turn.Content, nil
		}
		for _, c := range turn.ToolCalls {
			result := a.call(ctx, runtime.Call{ID: c.ID, Name: c.Function.Name, Args: []byte(c.Function.Arguments)})
			chat.Messages = append(chat.Messages, openai.ToolMessage(result.Answer().Content, c.ID))
		}
	}
	return "", errors.New("the model has had its limit of turns")
}

// isWhole reports whether the model ended its turn itself. Calls of any other turn must not run.
func isWhole(reply *openai.ChatCompletion) bool {
	if len(reply.Choices) == 0 {
		return false
	}
	reason := reply.Choices[0].FinishReason
	return reason == "stop" || reason == "tool_calls"
}

// call makes one call, and asks first if it needs approval.
func (a *Agent) call(ctx context.Context, call runtime.Call) runtime.Result {
	result := a.Tools.Call(ctx, call)
	question, held := questionOf(result)
	switch {
	case !held:
		return result
	case a.Approve(ctx, question):
		return a.Tools.CallApproved(ctx, call)
	default:
		return a.Tools.Decline(ctx, call, "The user said no.")
	}
}
