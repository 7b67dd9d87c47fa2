package runtime

import (
	"cmp"
	"context"
	"log/slog"
	"math"
	"slices"
	"time"
)

// Options are the guards around each call. The zero value of a field is its default.
type Options struct {
	// Timeout bounds all of the user's code in a call, even code that ignores its
	// context. The default is a minute. If it is negative there is none, and the
	// tool runs on the caller's goroutine.
	Timeout time.Duration

	// MaxArgBytes bounds the arguments. The default is 4 MiB; negative is none.
	MaxArgBytes int

	// MaxResultBytes bounds the text that the model reads, for errors too. A longer
	// result has its largest arrays and strings cut, keeps the rest, and says what was
	// cut. The default is 64 KiB, and the least is 64 bytes, or up to 512 for an
	// untrusted result, with its escapes and wrapper; negative is none.
	MaxResultBytes int

	// MaxMediaBytes bounds the media of one result together, and each file of a
	// prompt. What does not fit is left out, and the model is told so. The default is
	// 3,750,000, which is the 5 MB of base64 that every provider takes; negative is none.
	MaxMediaBytes int

	// Logger takes one record for each call. The default is [slog.Default].
	Logger *slog.Logger

	// LogPayloads adds to each record the validated arguments and the result, without
	// their secrets.
	LogPayloads bool

	// Authorize decides whether a valid call may run. It returns nil to allow the
	// call, [ErrNeedsApproval] to hold it for approval, [Grant], [WaiveTaint], or any
	// other error to deny it. It may be asked about one call more than once.
	Authorize func(context.Context, Invocation) error

	// ErrorText words, for the model, an error that it could not otherwise read.
	// If it is nil or returns "", the model is told only that the tool failed.
	ErrorText func(error) string

	// Middleware wraps the whole call. That of a later [Registry.With] goes outside.
	Middleware Middleware
}

// A policy is the Options that have accumulated on a tool.
type policy struct {
	options     Options // without Authorize and Middleware
	authorizers []func(context.Context, Invocation) error
	middleware  []Middleware // outermost first
}

func (p policy) with(o Options) policy {
	old := &p.options
	old.Timeout = cmp.Or(o.Timeout, old.Timeout)
	old.MaxArgBytes = cmp.Or(o.MaxArgBytes, old.MaxArgBytes)
	old.MaxResultBytes = cmp.Or(o.MaxResultBytes, old.MaxResultBytes)
	old.MaxMediaBytes = cmp.Or(o.MaxMediaBytes, old.MaxMediaBytes)
	old.Logger = cmp.Or(o.Logger, old.Logger)
	old.LogPayloads = o.LogPayloads || old.LogPayloads
	if o.ErrorText != nil {
		old.ErrorText = o.ErrorText
	}
	if o.Authorize != nil {
		p.authorizers = append(slices.Clip(p.authorizers), o.Authorize)
	}
	if o.Middleware != nil {
		p.middleware = append([]Middleware{o.Middleware}, p.middleware...)
	}
	return p
}

const defaultTimeout = time.Minute

func (p *policy) maxArgBytes() int { return limit(p.options.MaxArgBytes, 4<<20) }

func (p *policy) maxMediaBytes() int { return limit(p.options.MaxMediaBytes, 3_750_000) }

// minResultBytes leaves room for an error's code, or a note on what was cut.
const minResultBytes = 64

func (p *policy) maxResultBytes() int {
	return max(minResultBytes, limit(p.options.MaxResultBytes, 64<<10))
}

func limit(set, byDefault int) int {
	if set < 0 {
		return math.MaxInt
	}
	return cmp.Or(set, byDefault)
}

func (p *policy) logger() *slog.Logger {
	if p.options.Logger == nil {
		return slog.Default()
	}
	return p.options.Logger
}
