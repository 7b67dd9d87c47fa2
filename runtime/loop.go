package runtime

import (
	"context"
	"errors"
	"strings"
)

// A Loop takes a [Conversation] back and forth between a model and its tools.
// One Loop can serve many conversations at once.
type Loop struct {
	Model  Model
	Tools  *Registry
	System string // the system prompt

	// Subject returns whose conversation this is. The first run records it, and a
	// run under another fails, so an approved call never runs as the approver.
	// Without it, a call with injected values cannot be resumed.
	Subject func(context.Context) string

	// Checkpoint saves the conversation: before and after each write, and at the end
	// of a run. Its error stops a write from starting. If it fails unless the stored
	// revision is c.Revision-1, each write runs at most once, whatever crashes or
	// races. It must not keep c, which goes on changing.
	Checkpoint func(ctx context.Context, c *Conversation) error

	// OnEvent, if not nil, is told what is happening, one event at a time.
	OnEvent func(Event)

	// The bounds on what one prompt can lead to, across any number of resumes.
	// Zero or less is the default.
	MaxTurns    int // of the model; 10
	MaxCalls    int // 50
	MaxRepeats  int // of one call with no progress; 3
	MaxTokens   int // input and output, checked before each turn; no bound
	MaxParallel int // reads at a time; 8
}

// An Outcome is where a conversation stands after a run, whether or not it failed.
type Outcome struct {
	Text    string // of the model's latest turn
	Pending []Call // the calls that wait for a Decision, exactly as they will run

	// These count from the latest prompt, so they include the runs before a Resume.
	Usage Usage
	Turns int
}

// The reasons for which a run ends early, beside [ErrNeedsApproval]. After any of
// the first six, a new prompt can carry the conversation on.
var (
	ErrMaxTurns   = errors.New("the model has had its limit of turns")
	ErrMaxCalls   = errors.New("the model has made its limit of calls")
	ErrMaxTokens  = errors.New("the token budget is spent")
	ErrNoProgress = errors.New("the model repeats a call without progress")
	ErrCutOff     = errors.New("the model's turn was cut off")
	ErrRefused    = errors.New("the model refused")

	ErrWrongSubject = errors.New("the conversation belongs to another subject")
	ErrNoSubject    = errors.New("a call with injected values cannot be resumed unless Loop.Subject names whose it is")
)

// Run adds the user's prompt to c, and goes on until the model is done.
//
// If a call needs approval, it returns [ErrNeedsApproval] and Outcome.Pending. So it
// does if c is paused already, and then the prompt is not added. An error of the
// Model's is returned wrapped, and [Loop.Resume] asks again.
//
// However it ends, every call has one result or waits on a decision.
func (l *Loop) Run(ctx context.Context, c *Conversation, prompt string) (Outcome, error) {
	if strings.TrimSpace(prompt) == "" {
		return Outcome{}, errors.New("the prompt is blank")
	}
	return l.advance(ctx, c, validText(prompt), nil)
}

// Resume goes on from wherever c stands: a pause, an error or a crash. Each
// decision must be on a pending call, or repeat one that c has already.
func (l *Loop) Resume(ctx context.Context, c *Conversation, decisions ...Decision) (Outcome, error) {
	if len(c.Entries) == 0 {
		return Outcome{}, errors.New("the conversation has not begun, so there is nothing to resume")
	}
	return l.advance(ctx, c, "", decisions)
}
