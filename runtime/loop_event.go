package runtime

import "context"

// An Event tells [Loop.OnEvent] what is happening. It holds no secret value of a
// tool's, though the model's own text may. As JSON it suits a browser.
type Event struct {
	Kind EventKind `json:"kind"`
	Text string    `json:"text,omitempty"` // what it holds depends on Kind

	// These are set for an event about a call.
	CallID   string   `json:"call_id,omitempty"` // in an EventPause, the ID for a Decision
	Tool     string   `json:"tool,omitempty"`
	Title    string   `json:"title,omitempty"`   // the tool's, if it has one
	Code     Code     `json:"code,omitempty"`    // of EventCallEnd; empty on success
	Reasons  []Reason `json:"reasons,omitempty"` // of EventPause, gravest first
	Reason   Reason   `json:"reason,omitempty"`  // the gravest of them
	Progress Progress `json:"progress,omitzero"` // of EventProgress

	// These are set for EventTurnEnd.
	Model string `json:"model,omitempty"`
	Stop  Stop   `json:"stop,omitempty"`
	Usage Usage  `json:"usage,omitzero"`
}

// An EventKind says what an [Event] is about.
type EventKind string

// The kinds of event. Each start is followed by its end.
const (
	// The model has been asked for a turn.
	EventTurnStart EventKind = "turn_start"
	// Text is the next piece of what the model says, or all of it if the Model does not stream.
	EventText EventKind = "text"
	// The turn's text so far is no part of the conversation, as the turn has failed or was refused.
	EventDiscard EventKind = "discard"
	// The turn is over. If it failed or was stopped, Stop is StopInterrupted.
	EventTurnEnd EventKind = "turn_end"

	// Text is the call's arguments. A call that is refused has a start and an end too.
	EventCallStart EventKind = "call_start"
	// The tool has called ReportProgress. Text is the message.
	EventProgress EventKind = "progress"
	// Text is the result.
	EventCallEnd EventKind = "call_end"
	// Text is the arguments of a pending call, which has no other event until it is decided.
	EventPause EventKind = "pause"

	// Text says that the prompt cache has missed or will, or that history was shed. It is also logged.
	EventWarning EventKind = "warning"
)

func (r *run) emit(e Event) {
	if r.OnEvent == nil {
		return
	}
	r.events.Lock()
	defer r.events.Unlock()
	r.OnEvent(e)
}

func (r *run) warn(ctx context.Context, text string) {
	r.tools.policy.logger().WarnContext(ctx, text, "conversation", r.conversation.ID)
	r.emit(Event{Kind: EventWarning, Text: text})
}

func (r *run) announcePause() {
	if r.OnEvent == nil {
		return
	}
	for _, c := range r.calls {
		if !c.pending() {
			continue
		}
		held := r.tools.resolve(c.shown())
		e := eventAbout(held, EventPause, unstarted(held).redactedArgs())
		e.Reasons, e.Reason = c.hold.Reasons, c.hold.Reason
		r.emit(e)
	}
}

func eventAbout(t target, kind EventKind, text string) Event {
	e := Event{Kind: kind, Text: text, CallID: t.ID, Tool: brief(t.Name)}
	if t.tool != nil {
		e.Title = t.tool.Title
	}
	return e
}

// callEvents tells OnEvent of one call. Its methods do nothing for a nil one.
type callEvents struct {
	run     *run
	target  target
	started bool
	ended   bool // guarded by run.events
}

func (r *run) eventsOf(c *callState) *callEvents {
	if r.OnEvent == nil {
		return nil
	}
	return &callEvents{run: r, target: c.target}
}

func (c *callEvents) start() {
	if c != nil && !c.started {
		c.started = true
		c.run.emit(eventAbout(c.target, EventCallStart, unstarted(c.target).redactedArgs()))
	}
}

// progress is called by the tool, which may have outlived its call and the run.
func (c *callEvents) progress(p Progress) {
	e := eventAbout(c.target, EventProgress, p.Message)
	e.Progress = p
	c.run.events.Lock()
	defer c.run.events.Unlock()
	if !c.ended {
		c.run.OnEvent(e)
	}
}

// end takes the attempt, as only that knows all the call's secrets.
func (c *callEvents) end(a *attempt) {
	if c == nil {
		return
	}
	c.start()
	e := eventAbout(c.target, EventCallEnd, a.redactedResult(&a.result))
	e.Code = a.result.code()
	c.run.events.Lock()
	defer c.run.events.Unlock()
	c.ended = true
	c.run.OnEvent(e)
}
