package toolmcp

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/wire"
)

// approvalID names the question among a result's input requests.
const approvalID = "approval"

// A caller is who made a request, as far as the server can tell.
type caller struct{ session, subject string }

func (s *service) callerOf(ctx context.Context, req *mcp.CallToolRequest) caller {
	c := caller{session: req.Session.ID()}
	switch token := tokenOf(req); {
	case s.Subject != nil:
		c.subject = s.Subject(ctx)
	case token != nil && token.UserID != "":
		c.subject = "user " + token.UserID
	case req.Extra != nil && req.Extra.Header.Get("Authorization") != "":
		c.subject = "credential " + req.Extra.Header.Get("Authorization")
	}
	return c
}

// seekApproval answers a call that the registry has held.
//
// It asks by a result that requires input. A client of revision 2026-07-28 then
// repeats the call with the answer. For an older client the SDK sends the
// question itself, and repeats the call in the same way.
func (s *service) seekApproval(ctx context.Context, t *tool, req *mcp.CallToolRequest, call runtime.Call, held runtime.Result) *mcp.CallToolResult {
	q := question{tool: t.Name, args: held.Err.Args, caller: s.callerOf(ctx, req)}
	var obstacle string
	switch {
	case !takesForms(req.ClientCapabilities()):
		obstacle = "This client cannot be asked for approval: that takes elicitation and, before revision 2026-07-28, a session."
	case t.Injects && req.Extra != nil && q.caller == (caller{}):
		// Anyone could send the answer, and the call would run as them.
		obstacle = "The server cannot ask for approval, because it cannot tell this caller from another."
	default:
		return &mcp.CallToolResult{
			RequestState: newTicket(s.ApprovalKey, q),
			InputRequests: mcp.InputRequestMap{approvalID: &mcp.ElicitParams{
				Mode:            "form",
				Message:         t.ask(q.args),
				RequestedSchema: json.RawMessage(`{"type":"object","properties":{}}`),
			}},
		}
	}
	if s.ClientApproves {
		return t.reply(s.registry.CallApproved(ctx, call))
	}
	reply := t.reply(held)
	reply.Content = append(reply.Content, &mcp.TextContent{Text: obstacle})
	return reply
}

func takesForms(c *mcp.ClientCapabilities) bool {
	// A client that names no mode is from before there was a choice.
	return c != nil && c.Elicitation != nil && (c.Elicitation.Form != nil || c.Elicitation.URL == nil)
}

// resume makes a call that has come back with an answer, if that is a yes to this very call.
func (s *service) resume(ctx context.Context, t *tool, req *mcp.CallToolRequest, call runtime.Call) runtime.Result {
	args, _ := wire.Canonical(t.input, call.Args) // nil if they are invalid, which no ticket is for
	if !redeem(s.ApprovalKey, question{t.Name, args, s.callerOf(ctx, req)}, req.Params.RequestState) {
		return s.deny(ctx, call, "The approval has expired, has been used, or is for another call. The tool did not run.")
	}
	if answer, _ := req.Params.InputResponses[approvalID].(*mcp.ElicitResult); answer == nil || answer.Action != "accept" {
		return s.deny(ctx, call, "The user did not approve the call. The tool did not run.")
	}
	return s.registry.CallApproved(ctx, call)
}

// deny refuses call by way of the registry, so that its log and middleware see the refusal.
func (s *service) deny(ctx context.Context, call runtime.Call, reason string) runtime.Result {
	refuse := func(context.Context, runtime.Invocation) error { return runtime.Errorf("%s", reason) }
	return s.registry.With(runtime.Options{Authorize: refuse}).Call(ctx, call)
}

// ask words the question. It shows the arguments whole, exactly as they will run.
func (t *tool) ask(args []byte) string {
	var text strings.Builder
	text.WriteString("Allow " + t.Name)
	if t.Title != "" {
		text.WriteString(" (" + t.Title + ")")
	}
	text.WriteString(" to run with these arguments?")
	if t.Effect == runtime.Destructive {
		text.WriteString(" It cannot be undone.")
	}
	text.WriteString("\n\n")
	// The model wrote them, and must not hide or reorder what the user reads.
	for _, r := range string(args) {
		if unicode.IsPrint(r) {
			text.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&text, `\u%04x`, unit)
		}
	}
	return text.String()
}
