package runtime

import (
	"context"
	"fmt"
	"log/slog"
	"time"
)

// A Call is a model's request to run a tool. Nothing in it is trusted.
type Call struct {
	ID   string
	Name string
	Args []byte // a JSON object
}

// A Result is what came of a [Call].
type Result struct {
	ID, Name string

	// Content is what the model reads, for an error too. It is valid UTF-8, and
	// never blank. To send it to a model, use [Result.Answer].
	Content string
	Media   []Media

	Err       *Error    // nil on success
	Repairs   []Problem // the near misses that were accepted
	Truncated bool      // Content was cut to Options.MaxResultBytes
	Untrusted bool      // Content may hold third-party text

	// Value is the tool's own result, without the words that Content may add to
	// an empty or a cut one: plain text if IsText is set, and otherwise JSON, or ""
	// if there is none.
	Value  string
	IsText bool
}

func (r *Result) outcomeUnknown() bool { return r.Err != nil && r.Err.OutcomeUnknown }

// Call checks c and, if all is well, runs its tool. It reports every failure in
// the Result, a panic included.
//
// A call that needs approval does not run, and has the code [CodeNeedsApproval].
func (r *Registry) Call(ctx context.Context, c Call) Result {
	made := r.newCall(c)
	made.make(ctx)
	return made.result
}

// CallApproved is [Registry.Call] for a call whose approval the host vouches for.
// Authorize can still deny it.
func (r *Registry) CallApproved(ctx context.Context, c Call) Result {
	made := r.newCall(c)
	made.approved = true
	made.make(ctx)
	return made.result
}

type approvedKey struct{}

// Approved reports, to a running tool, whether its call has been approved. A tool
// can then hold an unapproved call to a limit within its own transaction.
func Approved(ctx context.Context) bool {
	approved, _ := ctx.Value(approvedKey{}).(bool)
	return approved
}

// terms are what the caller knows of a call beyond its text.
type terms struct {
	approved bool
	tainted  bool
	doubtful bool // the same write has had an unknown outcome
	void     bool // it was approved, but its tool has changed since, so it must be asked about again
	origin   *origin
	refusal  *Error // if not nil, the call only goes on record

	// beforeRun, if not nil, is the last step before the tool runs. If it fails,
	// the tool does not.
	beforeRun func() error
}

// An origin is where in a Loop a call comes from, for the log.
type origin struct{ conversation, decidedBy string }

// A call is a [Call] on its way through the guards.
type call struct {
	Call
	terms
	tool     *definition // nil if the name is unknown
	registry *Registry
	*policy

	handler Handler
	stage   stage // read and written atomically; an atomic.Int32 could not be copied
	findings
}

// findings are what comes of a call: its result, and more for the log.
type findings struct {
	result        Result
	canonicalArgs []byte // once rewritten is set
	rewritten     bool
	secrets       []string // the text of each secret argument
	secretResult  bool     // the result holds a secret that its schema does not show
	expected      bool     // the tool failed with an error that the model may read
	lost          error    // why a write that succeeded has no result
}

func (r *Registry) newCall(request Call) *call {
	c := &call{Call: request, registry: r}
	c.find()
	return c
}

func (c *call) find() {
	if e := c.registry.find(c.Name); e != nil {
		c.tool, c.policy = e.definition, e.policy
	} else {
		c.policy = &c.registry.policy
	}
}

// make takes c through its middleware, its guards and the log.
func (c *call) make(ctx context.Context) {
	if c.middleware != nil {
		shared := new(*c) // a copy, so that other calls stay off the heap
		result := shared.wrapped(ctx)
		c.findings = shared.findings
		c.result = result
	} else {
		c.logged(ctx)
	}
}

func (c *call) logged(ctx context.Context) {
	logger := c.logger()
	if !logger.Enabled(ctx, slog.LevelError) {
		c.settle(ctx)
		return
	}
	start := time.Now()
	c.settle(ctx)
	c.log(ctx, logger, start)
}

// settle sets c.result.
func (c *call) settle(ctx context.Context) {
	r := &c.result
	switch {
	case c.refusal != nil:
		r.Err = c.refusal
	case c.tool == nil:
		r.Err = &Error{Code: CodeUnknownTool, Message: c.registry.errUnknown(c.Name).Error()}
	case len(c.Args) > c.maxArgBytes():
		r.Err = invalidArguments([]Problem{{Message: fmt.Sprintf("expected at most %d bytes, got %d", c.maxArgBytes(), len(c.Args))}})
	default:
		c.guarded(ctx)
	}
	r.ID, r.Name = c.ID, c.Name
	if r.Err != nil {
		r.Err.scrub(c.secrets)
		r.fit(c.maxResultBytes(), func(limit int) { r.Content = r.Err.content(limit) })
	}
}
