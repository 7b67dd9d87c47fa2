package main

import (
	"context"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/toolgen/toolgen/runtime"
)

// scripted stands in for a model when there is no key. It knows a few phrases, and
// reads results out. It keeps no state, so it too goes on after a restart.
type scripted struct{}

const scriptedHelp = "I am a script, not a model. Try: orders, where is A-1042, " +
	"cancel A-1043, refund $60 of A-1041, reviews of kettle, count."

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

func (scripted) Generate(ctx context.Context, req runtime.Request) (runtime.Reply, error) {
	last, text := req.Messages[len(req.Messages)-1], scriptedHelp
	if last.Role == runtime.RoleTool {
		text = "(scripted) " + last.Answers[0].Content
	}
	if strings.HasPrefix(last.Text, "count") {
		return count(ctx, req.OnText)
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

// count is a slow reply, to try Stop on. As an adapter does, it returns the text so far
// with its error.
func count(ctx context.Context, onText func(string)) (runtime.Reply, error) {
	var text strings.Builder
	for n := 1; n <= 100; n++ {
		piece := fmt.Sprint(n, " ")
		text.WriteString(piece)
		if onText != nil {
			onText(piece)
		}
		select {
		case <-ctx.Done():
			return runtime.Reply{Text: text.String()}, ctx.Err()
		case <-time.After(300 * time.Millisecond):
		}
	}
	return runtime.Reply{Text: text.String(), Stop: runtime.StopDone}, nil
}
