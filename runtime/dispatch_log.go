package runtime

import (
	"context"
	"fmt"
	"log/slog"
	"strings"
	"time"

	"github.com/toolgen/toolgen/internal/scrub"
)

// log writes the one record of a call.
func (a *attempt) log(ctx context.Context, logger *slog.Logger, start time.Time) {
	level := a.logLevel()
	if !logger.Enabled(ctx, level) {
		return
	}
	r := &a.result
	outcome, cause := "ok", a.lost
	if r.Err != nil {
		outcome, cause = string(r.code()), r.Err.Cause
	}

	// The source line would always be this one, and is costly to find.
	elapsed := time.Since(start)
	record := slog.NewRecord(start.Add(elapsed), level, "tool call", 0)
	record.AddAttrs(
		slog.String("tool", brief(a.Name)),
		slog.String("id", brief(a.ID)),
		slog.Duration("duration", elapsed),
		slog.String("outcome", outcome),
		slog.Int("args_bytes", len(a.Args)),
		slog.Int("result_bytes", len(r.Content)),
	)
	flag := func(key string, set bool) {
		if set {
			record.AddAttrs(slog.Bool(key, true))
		}
	}
	text := func(key, value string) {
		if value != "" {
			record.AddAttrs(slog.String(key, value))
		}
	}
	flag("approved", a.approved)
	flag("granted", a.granted)
	flag("answered_by_host", a.hostResult != "")
	flag("truncated", r.Truncated)
	flag("outcome_unknown", r.outcomeUnknown())
	if r.Err != nil {
		text("reason", joinReasons(r.Err.Reasons))
	}
	text("conversation", a.conversationID)
	text("decided_by", a.decidedBy)
	if r.Repairs != nil {
		record.AddAttrs(slog.Int("repairs", len(r.Repairs)))
	}
	if cause != nil {
		text("cause", scrub.Text(fmt.Sprint(cause), a.allSecrets()))
	}
	if a.options.LogPayloads {
		record.AddAttrs(slog.String("args", a.redactedArgs()), slog.String("result", a.redactedResult(r)))
	}
	_ = logger.Handler().Handle(ctx, record) // as slog.Logger does
}

// logLevel is Error where the host has something to look into, and Warn where the
// model has been told no.
func (a *attempt) logLevel() slog.Level {
	code := a.result.code()
	unexpected := code == CodeFailed && !a.expected
	switch {
	case unexpected, code == CodeTimeout, a.result.outcomeUnknown(), a.lost != nil:
		return slog.LevelError
	case code == "", code == CodeNeedsApproval:
		return slog.LevelInfo
	}
	return slog.LevelWarn
}

func joinReasons(reasons []Reason) string {
	var words []string
	for _, reason := range reasons {
		words = append(words, string(reason))
	}
	return strings.Join(words, ",")
}

// brief cuts text that the model chose to a length that suits a log.
func brief(text string) string {
	const most = 128
	if len(text) <= most {
		return text
	}
	return fmt.Sprintf("%.*s…", most, text)
}
