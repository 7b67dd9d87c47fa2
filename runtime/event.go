package runtime

import "context"

// An Event tells [Loop.OnEvent] what is happening. It holds no secret value of a
// tool's, though the model's own text may.
type Event struct {
	Kind EventKind
	Text string // what it holds depends on Kind

	// These are set for an event about a call.
	CallID, Tool string
	Code         Code   // of EventCallEnd; empty on success
	Reason       Reason // of EventPause
}

// An EventKind says what an [Event] is about.
type EventKind string

// The kinds of event.
const (
	// Text is the next piece of what the model says, or all of it if the Model does not stream.
	EventText EventKind = "text"
	// Text is the call's arguments. The call may yet be refused, and an EventCallEnd follows.
	EventCallStart EventKind = "call_start"
	// Text is the result. If Code is CodeNeedsApproval, the call may start again.
	EventCallEnd EventKind = "call_end"
	// Text is the arguments of a pending call. There is one such event for each.
	EventPause EventKind = "pause"
	// Text says that the prompt cache has missed, or will. It is also logged.
	EventWarning EventKind = "warning"
)

func (r *run) emit(e Event) {
	r.events.Lock()
	defer r.events.Unlock()
	r.OnEvent(e)
}

func (r *run) announceStart(j *job) {
	if r.OnEvent != nil {
		r.emit(Event{Kind: EventCallStart, Text: j.call.redactedArgs(), CallID: j.ID, Tool: brief(j.Name)})
	}
}

// announceEnd takes the call that was made, as only that knows all its secrets.
func (r *run) announceEnd(c *call) {
	if r.OnEvent == nil {
		return
	}
	e := Event{Kind: EventCallEnd, Text: c.redactedResult(&c.result), CallID: c.ID, Tool: brief(c.Name)}
	if c.result.Err != nil {
		e.Code = c.result.Err.Code
	}
	r.emit(e)
}

func (r *run) announcePause() {
	if r.OnEvent == nil {
		return
	}
	for _, pending := range r.pending() {
		c := r.tools.newCall(pending)
		r.emit(Event{Kind: EventPause, Text: c.redactedArgs(), CallID: c.ID, Tool: c.Name, Reason: r.byID[c.ID].hold.Reason})
	}
}

func (r *run) warn(ctx context.Context, text string) {
	r.tools.policy.logger().WarnContext(ctx, text, "conversation", r.conversation.ID)
	if r.OnEvent != nil {
		r.emit(Event{Kind: EventWarning, Text: text})
	}
}
