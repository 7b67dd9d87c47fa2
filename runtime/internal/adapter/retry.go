package adapter

import (
	"bytes"
	"context"
	"fmt"
	"log/slog"
	"slices"

	"github.com/toolgen/toolgen/runtime"
)

// This file gets a conversation past a refusal that no check could foresee.
//
// A history only grows, so whatever a provider refuses in it would be sent again
// for good. Two things may be refused:
//   - Media, if the model is blind or a file is damaged inside. The request is made
//     again with the latest media only, and failing that with none.
//   - A saved turn, if its reasoning, its IDs or its fields come from another account,
//     model or server. The request is made again with every turn rebuilt from its
//     text and calls. The reply is saved with a mark, and the turns before a mark are
//     always rebuilt. So later requests extend this one, and keep their reasoning.

// A requester makes the requests of one turn.
type requester struct {
	*Settings
	ask     AskFunc
	hasText func() bool   // some has been streamed, which a second reply would repeat
	usage   runtime.Usage // of the requests so far
}

// The mark is an object that holds the turn's Native.
const markStart, markEnd = `{"toolgen_rebuilt":`, `}`

// withHistory asks with the saved turns, and if one is refused, with all of them rebuilt.
func (r *requester) withHistory(ctx context.Context, req runtime.Request) (runtime.Reply, error) {
	saved := req.Messages
	var marked int
	req.Messages, marked = r.readMark(saved)
	reply, err := r.withMedia(ctx, req)
	isTurn := func(m runtime.Message) bool { return m.Role == runtime.RoleModel }
	if !r.canMend(err, turnPattern) || !slices.ContainsFunc(saved[marked:], isTurn) {
		return reply, err
	}
	r.warn(ctx, "the provider refused an earlier turn, so the turns so far are sent as their text and calls", err)
	req.Messages = rebuilt(saved, len(saved))
	reply, err = r.withMedia(ctx, req)
	reply.Native = slices.Concat([]byte(markStart), reply.Native, []byte(markEnd))
	return reply, err
}

// readMark returns messages with the turns before the latest mark rebuilt, and the
// index of that mark, or zero.
func (r *requester) readMark(messages []runtime.Message) ([]runtime.Message, int) {
	for i, m := range slices.Backward(messages) {
		if native, ok := bytes.CutPrefix(m.NativeFor(r.Provider), []byte(markStart)); ok {
			messages = rebuilt(messages, i)
			messages[i].Native = bytes.TrimSuffix(native, []byte(markEnd))
			return messages, i
		}
	}
	return messages, 0
}

// rebuilt returns a copy of messages in which the first n have nothing of a provider's.
// Their call IDs are nine letters and digits, as Mistral demands and all others allow.
func rebuilt(messages []runtime.Message, n int) []runtime.Message {
	id := func(turn, call int) string { return fmt.Sprintf("t%05xc%02x", turn, call) }
	messages = slices.Clone(messages)
	for i := range messages[:n] {
		m := &messages[i]
		m.Native, m.Calls, m.Answers = nil, slices.Clone(m.Calls), slices.Clone(m.Answers)
		for j := range m.Calls {
			m.Calls[j].ID = id(i, j)
		}
		for j := range m.Answers {
			m.Answers[j].ID = id(i-1, j)
		}
	}
	return messages
}

// withMedia asks with the media that passes the checks, and if some is refused, with less.
func (r *requester) withMedia(ctx context.Context, req runtime.Request) (runtime.Reply, error) {
	var err error
	if req.Messages, err = r.Media.apply(r.resumed(req.Messages)); err != nil {
		return runtime.Reply{}, err
	}
	for {
		reply, err := r.ask(ctx, req)
		reply.Usage = reply.Usage.Add(r.usage)
		r.usage = reply.Usage
		r.usage.CacheUnreported = false // only the last reply can say
		if !r.canMend(err, mediaPattern) || !slices.ContainsFunc(req.Messages, hasMedia) {
			return reply, err
		}
		r.warn(ctx, "the provider refused some media, so the request is sent again with less", err)
		req.Messages = withLessMedia(req.Messages)
	}
}

// resumed returns messages with a word from the user after each paused turn that this
// provider cannot go on with. Many models refuse to follow their own text.
func (r *requester) resumed(messages []runtime.Message) []runtime.Message {
	for i := len(messages) - 1; i >= 0; i-- {
		isStranded := messages[i].Stop == runtime.StopContinue && messages[i].NativeFor(r.Provider) == nil
		if isStranded && (i == len(messages)-1 || messages[i+1].Role == runtime.RoleModel) {
			goOn := runtime.Message{Role: runtime.RoleUser, Text: "(Go on from there.)"}
			messages = slices.Insert(slices.Clip(messages), i+1, goOn)
		}
	}
	return messages
}

// canMend reports whether err is a refusal for the given cause, and asking again is safe.
func (r *requester) canMend(err error, cause Pattern) bool {
	return Blames(err, cause) && !r.hasText()
}

func (r *requester) warn(ctx context.Context, message string, err error) {
	slog.WarnContext(ctx, message, "provider", r.Provider, "error", err)
}
