package main

import (
	"context"
	"regexp"

	"github.com/toolgen/toolgen/runtime"
)

// scripted stands in for a model when there is no key. It knows a few phrases, and
// reads results out. It keeps no state, so it too goes on after a restart.
type scripted struct{}

const scriptedHelp = "I am a script, not a model. Try: orders, where is A-1042, " +
	"cancel A-1043, refund $60 of A-1041, reviews of kettle."

var phrases = []struct {
	pattern    *regexp.Regexp
	tool, args string
}{
	{regexp.MustCompile(`(?i)cancel (A-\d+)`), ToolCancelOrder, `{"order_id":"$1"}`},
	{regexp.MustCompile(`(?i)refund \$([1-9]\d*) of (A-\d+)`), ToolRefundOrder, `{"order_id":"$2","cents":${1}00}`},
	{regexp.MustCompile(`(?i)where is (A-\d+)`), ToolOrderStatus, `{"order_id":"$1"}`},
	{regexp.MustCompile(`(?i)reviews of (\w+)`), ToolProductReviews, `{"product":"$1"}`},
	{regexp.MustCompile(`(?i)orders`), ToolListOrders, `{}`},
}

func (scripted) Generate(_ context.Context, req runtime.Request) (runtime.Reply, error) {
	last, text := req.Messages[len(req.Messages)-1], scriptedHelp
	if last.Role == runtime.RoleTool {
		text = "(scripted) " + last.Answers[0].Content
	}
	for _, p := range phrases {
		if match := p.pattern.FindStringSubmatchIndex(last.Text); match != nil {
			call := runtime.Call{Name: p.tool, Args: p.pattern.ExpandString(nil, p.args, last.Text, match)}
			return runtime.Reply{Calls: []runtime.Call{call}, Stop: runtime.StopDone}, nil
		}
	}
	if req.OnText != nil {
		req.OnText(text)
	}
	return runtime.Reply{Text: text, Stop: runtime.StopDone}, nil
}
