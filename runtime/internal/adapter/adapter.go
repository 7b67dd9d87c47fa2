// Package adapter holds what the model adapters share.
//
// An adapter translates a request and a reply. [Settings.Generate] does the rest
// of a turn: it checks the media, asks again without what a provider refuses, keeps
// the text of a stream that stops, and names the adapter in an error. An [Object]
// lets an adapter edit a provider's JSON without loss, and a [Failure] says what a
// provider's error means.
package adapter

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"strings"
	"sync"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/schema"
)

// ErrUnfinished reports a reply that ended before the provider said why.
var ErrUnfinished = fmt.Errorf("the reply ended before its stop reason: %w", io.ErrUnexpectedEOF)

// Settings are what an adapter's constructor and options set. They must not be copied.
type Settings struct {
	Package            string // starts each error
	Provider           string // as in [runtime.Reply]
	Format             schema.Format
	Media              MediaLimits
	Stream             *bool // nil to stream when the text is wanted piece by piece
	ExplainCacheMisses bool

	reported sync.Map // of each schema.Fallback that has been logged
}

// An AskFunc makes one request of a provider.
//
// All the media in req can be sent as it is. The reply is to be streamed if
// req.OnText is not nil. With an error, it returns what it knows of the reply so
// far, such as its usage.
type AskFunc func(ctx context.Context, req runtime.Request) (runtime.Reply, error)

// Generate implements [runtime.Model] by way of ask.
func (s *Settings) Generate(ctx context.Context, req runtime.Request, ask AskFunc) (runtime.Reply, error) {
	var streamed strings.Builder
	onText := req.OnText
	req.OnText = nil
	if s.streams(onText != nil) {
		req.OnText = func(text string) {
			streamed.WriteString(text)
			if onText != nil && text != "" {
				onText(text)
			}
		}
	}

	r := requester{Settings: s, ask: ask, hasText: func() bool { return streamed.Len() > 0 }}
	reply, err := r.withHistory(ctx, req)
	if err == nil {
		return reply, nil
	}
	if ctx.Err() != nil && !errors.Is(err, ctx.Err()) { // an SDK may report only the event that was cut
		err = fmt.Errorf("%w: %w", ctx.Err(), err)
	}
	// Nothing of an unfinished turn may run or be replayed.
	reply.Text, reply.Calls, reply.Native, reply.Stop = streamed.String(), nil, nil, ""
	return reply, fmt.Errorf("%s: %w", s.Package, err)
}

func (s *Settings) streams(wanted bool) bool {
	if s.Stream != nil {
		return *s.Stream
	}
	return wanted
}

// Tools returns the elements of the tool array for req. It logs each tool that
// could not be made strict, once.
func (s *Settings) Tools(req runtime.Request) ([]Object, error) {
	defs, err := req.Tools.Definitions(s.Format)
	if err != nil {
		return nil, err
	}
	for _, fallback := range defs.NotStrict {
		if _, seen := s.reported.LoadOrStore(fallback, true); !seen {
			slog.Warn("tool is sent without strict mode",
				"provider", s.Format.Provider, "tool", fallback.Tool, "reason", fallback.Reason)
		}
	}
	return ParseObjects(defs.JSON)
}

// FirstTurn reports whether req asks for the first turn after a prompt. A forced
// tool choice holds for that turn only, or the model could never answer.
func FirstTurn(req runtime.Request) bool {
	last := len(req.Messages) - 1
	return req.Turn == 0 && (last < 0 || req.Messages[last].Role == runtime.RoleUser)
}

// Stop looks up a provider's stop reason. One that is missing or unknown is an
// error, as nothing then shows that the turn's calls are complete.
func Stop(known map[string]runtime.Stop, reason string) (runtime.Stop, error) {
	if reason == "" {
		return "", ErrUnfinished
	}
	stop, ok := known[reason]
	if !ok {
		return "", fmt.Errorf("the model stopped for the reason %q", reason)
	}
	return stop, nil
}

// Blank reports whether text is only white space, which providers refuse.
func Blank(text string) bool { return strings.TrimSpace(text) == "" }

type tracedKey struct{}

// WithTraced returns a context which says that the turn has a span already, so
// that an SDK should not count its tokens on a second one.
func WithTraced(ctx context.Context) context.Context {
	return context.WithValue(ctx, tracedKey{}, true)
}

// Traced reports whether ctx comes from [WithTraced].
func Traced(ctx context.Context) bool { return ctx.Value(tracedKey{}) != nil }
