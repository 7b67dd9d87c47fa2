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

	// Output, if not nil, is the type of the answer. The model then ends its work by
	// calling final_answer, and Outcome.Text is the JSON of that call's arguments.
	Output OutputType

	// Subject returns whose conversation this is. A prompt claims a conversation that
	// has no subject, and a run under another fails, so an approved call never runs
	// as the approver. Without it, a call with injected values cannot be approved.
	Subject func(context.Context) string

	// Checkpoint saves the conversation, if it has changed: before the model is first
	// asked, before and after each write, and at the end of a run. Its error ends the
	// run. If it fails unless the stored revision is c.Revision-1, each write runs at
	// most once, whatever crashes or races. It must not keep c, which goes on changing.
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
	Text    string `json:"text"`              // of the model's latest turn, or the JSON of a typed answer
	Pending []Call `json:"pending,omitempty"` // the calls that wait for a Decision, exactly as they will run

	// These count from the latest prompt, so they include the runs before a Resume.
	// Usage also includes any loop that a tool has run.
	Usage Usage `json:"usage"`
	Turns int   `json:"turns"`
}

// The reasons for which the model's work on a prompt ends early. After any of them,
// a new prompt can carry the conversation on.
var (
	ErrMaxTurns   = errors.New("the model has had its limit of turns")
	ErrMaxCalls   = errors.New("the model has made its limit of calls")
	ErrMaxTokens  = errors.New("the token budget is spent")
	ErrNoProgress = errors.New("the model repeats a call without progress")
	ErrCutOff     = errors.New("the model's turn was cut off")
	ErrRefused    = errors.New("the model refused")
	ErrNoAnswer   = errors.New("the model gave neither text nor a call, twice")
)

// The reasons for which a run cannot do what it was asked to.
var (
	// ErrBusy means that another run is at work on the conversation: on the same
	// value, or on one of its writes. Load it again a little later.
	ErrBusy = errors.New("the conversation is busy")

	// ErrStaleDecision means that a [Decision] is on a call that no longer waits for
	// one, and is not the decision that was made.
	ErrStaleDecision = errors.New("the call does not wait for a decision")

	ErrWrongSubject = errors.New("the conversation belongs to another subject")
	ErrNoSubject    = errors.New("a call with injected values cannot be approved unless Loop.Subject names whose it is")
)

// An Attachment goes to the model with a prompt. It is a [Media] or a [Note].
type Attachment interface{ attachTo(*Entry) }

// A Note is the host's own words to the model, such as today's date. It follows the
// prompt, so it leaves the cached prefix as it is, and it is in no transcript.
type Note string

func (n Note) attachTo(e *Entry) {
	if strings.TrimSpace(string(n)) != "" {
		e.Notes = append(e.Notes, validText(string(n)))
	}
}

func (m Media) attachTo(e *Entry) {
	if m.Caption != "" { // these are the user's words too
		e.Prompt = strings.TrimSpace(e.Prompt + "\n\n" + validText(m.Caption))
	}
	e.Media = append(e.Media, m)
}

// Run adds the user's prompt to c, and goes on until the model is done. Any call
// that is still open, because it was pending or because of a crash, is first
// answered as not run. The prompt may be blank only if it has media.
//
// If a call needs approval, Run returns [ErrNeedsApproval] and Outcome.Pending. An
// error of the Model's is returned wrapped, and [Loop.Resume] asks again.
//
// However it ends, every call has one result or waits on a decision.
func (l *Loop) Run(ctx context.Context, c *Conversation, prompt string, with ...Attachment) (Outcome, error) {
	e := Entry{Prompt: validText(prompt)}
	for _, attachment := range with {
		attachment.attachTo(&e)
	}
	if strings.TrimSpace(e.Prompt) == "" && e.Media == nil {
		return Outcome{}, errors.New("the prompt is blank")
	}
	return l.advance(ctx, c, &e, nil)
}

// Resume goes on from wherever c stands: a pause, an error or a crash. Each
// decision must be on a pending call, or repeat one that c has already.
func (l *Loop) Resume(ctx context.Context, c *Conversation, decisions ...Decision) (Outcome, error) {
	return l.advance(ctx, c, nil, decisions)
}

// Save passes c to Checkpoint if it has changed outside a run, as it does by
// [Conversation.Rewind] or [Conversation.Compact]. The next run would do so too.
func (l *Loop) Save(ctx context.Context, c *Conversation) error {
	release, err := occupy(c)
	if err != nil {
		return err
	}
	defer release()
	if c.Subject != "" && c.Subject != l.subject(ctx) {
		return ErrWrongSubject
	}
	return (&run{Loop: l, conversation: c}).checkpoint(ctx)
}

func (l *Loop) subject(ctx context.Context) string {
	if l.Subject == nil {
		return ""
	}
	return validText(l.Subject(ctx))
}
