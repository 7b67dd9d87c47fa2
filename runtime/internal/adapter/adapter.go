// Package adapter holds what the model adapters share: their settings, the
// tools as raw JSON, and the editing of a provider's turn without loss.
package adapter

import (
	"encoding/json"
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

// Settings are what an adapter's options set. They must not be copied.
type Settings struct {
	Format             schema.Format
	Stream             *bool // nil to stream when the text is wanted piece by piece
	ExplainCacheMisses bool

	reported sync.Map // of each schema.Fallback that has been logged
}

// Streams reports whether the reply to req is to be streamed.
func (s *Settings) Streams(req runtime.Request) bool {
	if s.Stream != nil {
		return *s.Stream
	}
	return req.OnText != nil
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
			slog.Warn("tool is sent without strict mode", "provider", s.Format.Provider, "tool", fallback.Tool, "reason", fallback.Reason)
		}
	}
	var tools []Object
	return tools, json.Unmarshal(defs.JSON, &tools)
}

// Emit passes a piece of visible text to whoever wants it.
func Emit(req runtime.Request, text string) {
	if req.OnText != nil && text != "" {
		req.OnText(text)
	}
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

// Replay decodes the turn of m into native if it came from provider, and
// reports whether it did.
func Replay[T any](m runtime.Message, provider string, native *T) (bool, error) {
	data := m.NativeFor(provider)
	if data == nil {
		return false, nil
	}
	if err := json.Unmarshal(data, native); err != nil {
		return false, fmt.Errorf("a saved turn is damaged: %w", err)
	}
	return true, nil
}

// Patch gives the calls among a turn's items the IDs and arguments that the
// loop has settled on, if they differ from what the model sent.
func Patch(m runtime.Message, items []Object, isCall func(Object) bool, patch func(*Object, runtime.Call)) error {
	if !m.Patched {
		return nil
	}
	found := 0
	for i := range items {
		if isCall(items[i]) {
			if found < len(m.Calls) {
				patch(&items[i], m.Calls[found])
			}
			found++
		}
	}
	if found != len(m.Calls) {
		return fmt.Errorf("a saved turn is damaged: it has %d calls, and its original has %d", len(m.Calls), found)
	}
	return nil
}

// Blank reports whether text is only white space, which providers refuse.
func Blank(text string) bool { return strings.TrimSpace(text) == "" }
