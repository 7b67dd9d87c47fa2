package runtime

import (
	"context"
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/toolgen/toolgen/internal/scrub"
)

// A scope is all that a context carries from a host to a call, and from a call to
// its tool and to any call that the tool makes in turn.
type scope struct {
	ledgers  ledgerStack
	progress func(Progress)
	nextKey  string       // for the call that is made with this context
	tool     *runningTool // nil outside a tool
}

// A runningTool is what a tool can ask about its own call.
type runningTool struct {
	approved bool
	key      string
	write    *write // nil unless it is a write under a ledger

	// What the calls that it makes in turn have done.
	wrote, inDoubt atomic.Bool
	mu             sync.Mutex
	nested         map[string]int // how many there are, by identity
}

type scopeKey struct{}

func scopeOf(ctx context.Context) scope {
	s, _ := ctx.Value(scopeKey{}).(scope)
	return s
}

func (s scope) into(ctx context.Context) context.Context {
	return context.WithValue(ctx, scopeKey{}, s)
}

// forHooks returns ctx for the host's own code around a call. Any call or loop that
// a hook makes is the host's and not the model's, so it has no part in the call's
// ledgers or key.
func (s scope) forHooks(ctx context.Context) context.Context {
	if s.ledgers == nil && s.nextKey == "" {
		return ctx
	}
	s.ledgers, s.nextKey = nil, ""
	return s.into(ctx)
}

// WithLedger returns a context whose calls are entered in l, and follow its rules:
// after an untrusted result each write needs approval, and so does a repeated write.
// Any ledger that ctx has already goes on counting too.
func WithLedger(ctx context.Context, l *Ledger) context.Context {
	s := scopeOf(ctx)
	s.ledgers = s.ledgers.with(l)
	return s.into(ctx)
}

// Approved reports, to a running tool, whether its call has been approved. A tool
// can then hold an unapproved call to a limit within its own transaction.
func Approved(ctx context.Context) bool {
	tool := scopeOf(ctx).tool
	return tool != nil && tool.approved
}

// IdempotencyKey returns, to a running tool, a key for a downstream service to tell
// a repeated request by. Each call has its own, except that an approved repeat of a
// write whose outcome is unknown has that of the first attempt.
//
// It is "" unless the call comes from a [Loop], is a write under a [Ledger], or was
// given a key by [WithIdempotencyKey].
func IdempotencyKey(ctx context.Context) string {
	if tool := scopeOf(ctx).tool; tool != nil {
		return tool.key
	}
	return ""
}

// WithIdempotencyKey returns a context for one call, whose tool gets the given key
// from [IdempotencyKey].
func WithIdempotencyKey(ctx context.Context, key string) context.Context {
	s := scopeOf(ctx)
	s.nextKey = key
	return s.into(ctx)
}

// keyFor returns the key of a new call with the given identity, or "". A nested
// call's key follows from its caller's, so that it too is the same on a retry.
func (s scope) keyFor(identity string) string {
	outer := s.tool
	if s.nextKey != "" || outer == nil || outer.key == "" {
		return s.nextKey
	}
	outer.mu.Lock()
	defer outer.mu.Unlock()
	if outer.nested == nil {
		outer.nested = map[string]int{}
	}
	outer.nested[identity]++
	return hash(outer.key, identity, strconv.Itoa(outer.nested[identity]))
}

func (a *attempt) idempotencyKey() string {
	switch w := a.write.Load(); {
	case w != nil:
		return w.key
	case a.scope.tool != nil:
		return a.scope.keyFor(a.identity())
	}
	return a.scope.nextKey
}

// Progress is how far a tool has come.
type Progress struct {
	Done    float64 `json:"done"`
	Total   float64 `json:"total,omitempty"` // 0 if it is not known
	Message string  `json:"message,omitempty"`
}

// ReportProgress is for a running tool to tell the host how far it has come. The
// model does not read it. If nobody listens, it does nothing.
func ReportProgress(ctx context.Context, p Progress) {
	if report := scopeOf(ctx).progress; report != nil {
		report(p)
	}
}

// WithProgress returns a context whose tools' progress goes to report, without
// their secrets. It may be called from any goroutine, and by a tool that has
// outlived its timeout.
func WithProgress(ctx context.Context, report func(Progress)) context.Context {
	s := scopeOf(ctx)
	s.progress = report
	return s.into(ctx)
}

// toolContext returns ctx as the tool gets it.
func (a *attempt) toolContext(ctx context.Context, key string) context.Context {
	s := a.scope
	approved := a.approved || a.granted
	if s.tool == nil && s.ledgers == nil && s.progress == nil && key == "" && !approved {
		return ctx // there is nothing to add or to take away
	}
	a.running = &runningTool{approved: approved, key: key, write: a.write.Load()}
	s.tool, s.nextKey = a.running, ""
	if report := s.progress; report != nil {
		secrets := a.allSecrets()
		s.progress = func(p Progress) {
			p.Message = scrub.Text(validText(p.Message), secrets)
			report(p)
		}
	}
	return s.into(ctx)
}
