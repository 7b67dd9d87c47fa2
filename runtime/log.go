package runtime

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	"github.com/toolgen/toolgen/internal/scrub"
	"github.com/toolgen/toolgen/runtime/wire"
)

// log writes the one record of a call.
func (c *call) log(ctx context.Context, logger *slog.Logger, start time.Time) {
	r := &c.result
	level, outcome, cause := slog.LevelInfo, "ok", c.lost
	if r.Err != nil {
		outcome, cause = string(r.Err.Code), r.Err.Cause
	}
	switch {
	case c.lost != nil, r.Err != nil && (r.Err.Code == CodeFailed && !c.expected || r.Err.Code == CodeTimeout || r.Err.OutcomeUnknown):
		level = slog.LevelError
	case r.Err != nil && r.Err.Code != CodeNeedsApproval:
		level = slog.LevelWarn
	}
	if !logger.Enabled(ctx, level) {
		return
	}

	// The source line would always be this one, and is costly to find.
	elapsed := time.Since(start)
	record := slog.NewRecord(start.Add(elapsed), level, "tool call", 0)
	record.AddAttrs(
		slog.String("tool", brief(c.Name)),
		slog.String("id", brief(c.ID)),
		slog.Duration("duration", elapsed),
		slog.String("outcome", outcome),
		slog.Int("args_bytes", len(c.Args)),
		slog.Int("result_bytes", len(r.Content)),
	)
	for _, flag := range []struct {
		key string
		set bool
	}{{"approved", c.approved}, {"truncated", r.Truncated}, {"outcome_unknown", r.outcomeUnknown()}} {
		if flag.set {
			record.AddAttrs(slog.Bool(flag.key, true))
		}
	}
	if r.Err != nil && r.Err.Reason != "" {
		record.AddAttrs(slog.String("reason", string(r.Err.Reason)))
	}
	if c.origin != nil {
		record.AddAttrs(slog.String("conversation", c.origin.conversation))
		if c.origin.decidedBy != "" {
			record.AddAttrs(slog.String("decided_by", c.origin.decidedBy))
		}
	}
	if r.Repairs != nil {
		record.AddAttrs(slog.Int("repairs", len(r.Repairs)))
	}
	if cause != nil {
		record.AddAttrs(slog.String("cause", scrub.Text(fmt.Sprint(cause), c.secretArgs())))
	}
	if c.options.LogPayloads {
		record.AddAttrs(slog.String("args", c.redactedArgs()), slog.String("result", c.redactedResult(r)))
	}
	_ = logger.Handler().Handle(ctx, record) // as slog.Logger does
}

// brief cuts text that the model chose to a length that suits a log.
func brief(text string) string {
	const most = 128
	if len(text) <= most {
		return text
	}
	return fmt.Sprintf("%.*s…", most, text)
}

// notShown stands for a payload whose secrets cannot be told from the rest.
const notShown = "[not shown, as it may hold a secret]"

// redactedArgs returns the validated arguments less their secrets. Of invalid ones
// it returns the start, if the tool takes no secret.
func (c *call) redactedArgs() string {
	if args := c.canonical(); args != nil {
		if redacted, ok := wire.Redact(c.tool.input, args); ok {
			return scrub.Text(string(redacted), c.secretArgs())
		}
	} else if c.tool != nil && c.tool.parse() == nil && !c.tool.input.HasSecret() {
		return validText(brief(string(c.Args)))
	}
	return notShown
}

// redactedResult returns what the model reads of r, less its secrets.
func (c *call) redactedResult(r *Result) string {
	content := r.Content
	if c.secretResult {
		return notShown
	}
	if r.Err == nil && r.Value != "" && c.tool != nil && c.tool.outputSchema() != nil {
		value := r.Value
		if r.IsText {
			value = quote(value)
		}
		redacted, ok := wire.Redact(c.tool.outputSchema(), []byte(value))
		if !ok {
			return notShown
		}
		if string(redacted) != value {
			content = string(redacted)
		}
	}
	return scrub.Text(content, c.secretArgs())
}

// secretArgs returns the text of the secret arguments, whether or not the call
// has come far enough to read them.
func (c *call) secretArgs() []string {
	if c.secrets == nil && c.tool != nil && c.tool.parse() == nil && c.tool.input.HasSecret() {
		c.canonical()
	}
	return c.secrets
}
