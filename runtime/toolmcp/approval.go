package toolmcp

// An approval takes two requests. The first is held by the registry, and its reply
// holds a question and a ticket. The second repeats the call with the answer and
// the ticket. A client of revision 2026-07-28 sends the second itself. For an older
// client, the SDK puts the question and calls the handler again.
//
// The ticket is signed over the tool's definition, the arguments as they will run
// and the caller, and it is spent before the tool runs. So a yes runs what was
// shown, once.

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/wire"
)

// approvalID names the question among a result's input requests.
const approvalID = "approval"

// Why a call that needs approval is not put to the user.
const (
	cannotElicit = "This client cannot be asked for approval: " +
		"that takes elicitation and, before revision 2026-07-28, a session."
	noSubject    = "The server cannot ask for approval, because it cannot tell this caller from another."
	tooLongToAsk = "The server cannot ask for approval, because the arguments are too long to show."
)

// Why a call that has come back with an answer does not run.
const (
	notApproved = "The user did not approve the call."
	badTicket   = "The approval has expired, is for another call, or is from before the tool changed."
	spentTicket = "The approval has been used, so an earlier request may have run the tool. " +
		"Check before you repeat the call."
	notRecorded = "The approval could not be recorded."
)

// A caller is who made a request, as far as the server can tell.
type caller struct{ session, subject string }

func (x *exchange) caller(ctx context.Context) caller {
	c := caller{session: x.req.Session.ID()}
	switch token, extra := tokenOf(x.req), x.req.Extra; {
	case x.Subject != nil:
		c.subject = x.Subject(ctx)
	case token != nil && token.UserID != "":
		c.subject = "user " + token.UserID
	case extra != nil && extra.Header.Get("Authorization") != "":
		c.subject = "credential " + extra.Header.Get("Authorization")
	}
	return c
}

// isHeld reports whether an approval would let the call run. A middleware's own
// refusal has no Args, and no approval would lift it.
func isHeld(r runtime.Result) bool {
	return r.Err != nil && r.Err.Code == runtime.CodeNeedsApproval && r.Err.Args != nil
}

// seekApproval answers a call that the registry has held.
func (x *exchange) seekApproval(ctx context.Context, held runtime.Result) *mcp.CallToolResult {
	q := question{tool: x.tool, args: held.Err.Args, caller: x.caller(ctx)}
	message := q.message(held.Err.Reasons)
	anonymous := x.req.Extra != nil && q.caller == caller{}

	var obstacle string
	switch {
	case !takesForms(x.req.ClientCapabilities()):
		obstacle = cannotElicit
	case anonymous && x.tool.Injects: // anyone could send the answer, and the call would run as them
		obstacle = noSubject
	case encodedSize(message) > x.room():
		obstacle = tooLongToAsk
	default:
		return &mcp.CallToolResult{
			Meta:         mcp.Meta{metaReasons: held.Err.Reasons},
			RequestState: newTicket().sign(x.ApprovalKey, q),
			InputRequests: mcp.InputRequestMap{approvalID: &mcp.ElicitParams{
				Mode:            "form",
				Message:         message,
				RequestedSchema: json.RawMessage(`{"type":"object","properties":{}}`),
			}},
		}
	}
	if x.ClientApproves {
		return x.reply(x.registry.CallApproved(ctx, x.call))
	}
	reply := x.reply(held)
	addText(reply, obstacle)
	return reply
}

func takesForms(c *mcp.ClientCapabilities) bool {
	if c == nil || c.Elicitation == nil {
		return false
	}
	// A client that names no mode is from before there was a choice.
	return c.Elicitation.Form != nil || c.Elicitation.URL == nil
}

// answer returns the user's answer to a question of ours, or nil. A request that
// repeats a call without one is treated as a new call, and so is asked again.
func (x *exchange) answer() *mcp.ElicitResult {
	if x.req.Params.RequestState == "" {
		return nil
	}
	answer, _ := x.req.Params.InputResponses[approvalID].(*mcp.ElicitResult)
	return answer
}

// resume makes a call that has come back with an answer, if that is a yes to this very call.
func (x *exchange) resume(ctx context.Context, answer *mcp.ElicitResult) runtime.Result {
	input := wire.Input{Schema: x.tool.input, ReadOnly: x.tool.Effect == runtime.Read}
	args, _ := input.Canonical(x.args) // nil if they are invalid, which no ticket is for
	q := question{tool: x.tool, args: args, caller: x.caller(ctx)}
	t, ok := verifyTicket(x.ApprovalKey, q, x.req.Params.RequestState)
	if !ok {
		return x.registry.Decline(ctx, x.call, badTicket)
	}

	// A no spends the ticket too, so that no yes can follow it.
	first, err := x.SpendTicket(ctx, t.id, t.expires)
	switch {
	case err != nil:
		slog.ErrorContext(ctx, "spending an approval ticket failed", "tool", x.tool.Name, "cause", err)
		return x.registry.Decline(ctx, x.call, notRecorded)
	case !first:
		return x.registry.Decline(ctx, x.call, spentTicket)
	case t.expired(): // meanwhile, so the record may have forgotten an earlier use
		return x.registry.Decline(ctx, x.call, badTicket)
	case answer.Action != "accept":
		return x.registry.Decline(ctx, x.call, notApproved)
	}
	// Should two replicas both take the ticket, the service behind the tool can still tell.
	return x.registry.CallApproved(runtime.WithIdempotencyKey(ctx, t.id), x.call)
}

// reasonTexts word the reasons for the person who is asked.
var reasonTexts = map[runtime.Reason]string{
	runtime.ReasonRepeat:  "The same call has taken effect already, or may have.",
	runtime.ReasonTainted: "Text from a third party may have prompted it.",
	runtime.ReasonPolicy:  "The server's policy asks for approval.",
	runtime.ReasonTool:    "The tool asks for approval.",
}

// message words the question. It shows the arguments whole, exactly as they will run.
func (q question) message(reasons []runtime.Reason) string {
	var text strings.Builder
	text.WriteString("Allow " + q.tool.Name)
	if q.tool.Title != "" {
		text.WriteString(" (" + escapeInvisible(q.tool.Title) + ")")
	}
	text.WriteString(" to run with these arguments?")
	for _, reason := range reasons {
		if reason == runtime.ReasonTool && q.tool.Effect == runtime.Destructive {
			text.WriteString(" It cannot be undone.")
		} else {
			text.WriteString(" " + reasonTexts[reason])
		}
	}
	text.WriteString("\n\n" + escapeInvisible(string(q.args)))
	return text.String()
}

// escapeInvisible keeps a model's or a third party's text from hiding or
// reordering what the user reads. JSON stays JSON, with the same value.
func escapeInvisible(text string) string {
	var escaped strings.Builder
	for _, r := range text {
		if unicode.IsPrint(r) {
			escaped.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&escaped, `\u%04x`, unit)
		}
	}
	return escaped.String()
}
