package runtime

import (
	"context"
	"errors"
	"slices"
)

// A Model produces the next turn of a conversation. The adapter packages
// implement it over each provider's SDK, and tooltest implements it with a script.
//
// Generate asks for one turn, and never runs a tool. If it returns an error, no
// call runs and [Loop.Resume] asks again, so a stream that ends before its stop
// reason must be an error. With an error it may return the Text and Usage so far.
// A Model may be used by many conversations at once.
type Model interface {
	Generate(ctx context.Context, req Request) (Reply, error)
}

// ErrContextFull is wrapped by the error of a [Model] whose provider refuses a
// request as too long.
var ErrContextFull = errors.New("the request is too long for the model's context")

// A Request is all that a [Model] needs for one turn.
// The Model may keep it, but must not modify anything that it refers to.
type Request struct {
	// ConversationID is random, and the same on every turn of a conversation.
	// It suits a provider's cache key.
	ConversationID string

	// System is the system prompt. It may be empty.
	System string

	// Tools is never nil, but may be empty.
	// [Registry.Definitions] gives the bytes to send.
	Tools *Registry

	// Messages is the history, ready to translate one message at a time.
	// It starts with a RoleUser message, and a RoleModel message with calls is
	// followed at once by the RoleTool message that answers all of them. It ends
	// with a RoleModel message only if that turn stopped with StopContinue.
	// Each request's history extends that of the one before, except after a [Cut].
	Messages []Message

	// Turn is how many turns the model has had since the latest prompt.
	Turn int

	// OnText, if not nil, takes the reply's visible text piece by piece while
	// Generate runs. A Model that does not stream ignores it. Reply.Text holds
	// the whole text either way.
	OnText func(text string)
}

// PreviousResponseID returns the ResponseID of the provider's latest turn, or
// "". Providers compare with that response to explain a cache miss.
func (r Request) PreviousResponseID(provider string) string {
	for _, m := range slices.Backward(r.Messages) {
		if m.Role == RoleModel && m.Provider == provider {
			return m.ResponseID
		}
	}
	return ""
}

// A Role says who a [Message] is from.
type Role string

// The roles of a history.
const (
	RoleUser  Role = "user"  // Text is set, and is not blank
	RoleModel Role = "model" // a turn of the model's, or of another model's
	RoleTool  Role = "tool"  // Answers is set
)

// A Message is one step of the history in a [Request].
//
// An adapter replays a RoleModel message from [Message.NativeFor] if that is
// not nil, and otherwise builds it from Text and Calls. If either way leaves
// nothing to send, as after an empty turn, it leaves the message out; two
// messages of one role may then be neighbours.
type Message struct {
	Role Role

	// Text is what the user or the model said. A user's ends with the host's notes,
	// and a model's is "" if it was blank.
	Text string

	// Media came with the user's prompt.
	Media []Media

	// Calls are the model's calls, in the order of its Reply. Each ID is unique in
	// the conversation, each ID and Name fits ^[a-zA-Z0-9_-]{1,64}$, and each Args is a
	// JSON object: the model's own bytes if they are one.
	Calls []Call

	// Answers holds one answer for each call of the message before, in call
	// order. Content is never blank, and is already wrapped if it is untrusted.
	// It belongs in the provider's result slot and nowhere else.
	Answers []Answer

	// Provider, ResponseID, Stop and Native are those of the turn's [Reply].
	Provider   string
	ResponseID string
	Stop       Stop
	Native     []byte

	// Patched reports that an ID, Name or Args in Calls is not what the model sent.
	// The adapter must then give the nth call in Native the ID, Name and Args of
	// Calls[n], wherever they differ. It may keep an ID that its own server made,
	// if it uses that in the answer too.
	Patched bool

	// StaleReasoning reports that the tools, the system prompt or the earlier
	// messages have changed since this turn. The adapter must drop from Native any
	// reasoning that its provider binds to them.
	StaleReasoning bool
}

// NativeFor returns the turn as the provider sent it, if it came from the named
// provider. It returns nil for any other's turn, which must not be sent.
func (m Message) NativeFor(provider string) []byte {
	if m.Provider != provider || len(m.Native) == 0 {
		return nil
	}
	return m.Native
}

// A Reply is one turn of a [Model].
type Reply struct {
	// Text is the visible text, without reasoning. A refusal's text goes here too.
	Text string

	// Calls are the calls to the host's tools, in order and exactly as sent, even
	// with an empty or repeated ID or broken Args. List every such call that
	// Native holds, whatever Stop is: the loop answers those that it will not run.
	Calls []Call

	Stop  Stop
	Usage Usage

	// Native is the turn in whatever form the adapter needs to replay it, with its
	// reasoning and signatures. It comes back byte for byte in Message.Native.
	Native []byte

	// Provider names the format of Native, such as "anthropic" or "openai-chat".
	// It is saved with the conversation, so it must never change.
	Provider string

	// Model and ResponseID are as the provider reported them, if it did.
	Model      string
	ResponseID string

	// Untrusted reports that the turn holds third-party text, as from a web search
	// that the provider ran. It taints the conversation.
	Untrusted bool

	// CacheMiss is the provider's reason for missing its prompt cache, if it gave one.
	CacheMiss string
}

// A Stop says why a model's turn ended. The zero Stop is an error.
// Only the calls of a StopDone turn are run.
type Stop string

// The ways in which a turn can end.
const (
	StopDone      Stop = "done"      // the turn is complete, with or without calls
	StopContinue  Stop = "continue"  // the provider paused; the loop sends the history again
	StopCutOff    Stop = "cut_off"   // a token limit was reached; the run ends with ErrCutOff
	StopRefused   Stop = "refused"   // the model or a filter refused; the run ends with ErrRefused
	StopMalformed Stop = "malformed" // the provider could not read a call; the loop says so and asks again

	// StopInterrupted is the loop's own, for a turn whose request failed or was canceled.
	StopInterrupted Stop = "interrupted"
)

// valid reports whether a Model may end a turn with s.
func (s Stop) valid() bool {
	return s == StopDone || s == StopContinue || s == StopCutOff || s == StopRefused || s == StopMalformed
}
