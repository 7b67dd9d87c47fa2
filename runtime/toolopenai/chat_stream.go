package toolopenai

import (
	"bytes"
	"cmp"
	"encoding/json"
	"iter"

	"github.com/toolgen/toolgen/runtime/internal/adapter"
)

// readStream fills c from chunks, as far as they go. The SDK's accumulator would
// lose the server's own fields, and merge calls that share an index.
func (c *completion) readStream(chunks iter.Seq2[[]byte, error], onText func(string)) error {
	var message streamedMessage
	var finish string
	defer func() { c.Choices = []choice{{Message: message.whole(), FinishReason: finish}} }()
	for data, err := range chunks {
		if err != nil {
			return err
		}
		if isDone(data) {
			c.ended = c.Choices != nil || c.Usage.Input > 0 // or what came last may have told of a failure
			break
		}
		// The other fields keep their last reported value. Azure's filter sends these two empty.
		id, model := c.ID, c.Model
		c.Choices = nil
		if err := json.Unmarshal(data, c); err != nil {
			return err
		}
		c.ID, c.Model = cmp.Or(c.ID, id), cmp.Or(c.Model, model)

		choice := c.first()
		if !endsBadly(finish) { // a gateway may add a "stop" of its own
			finish = cmp.Or(choice.FinishReason, finish)
		}
		if choice.Delta == nil && !message.begun { // it has come whole
			choice.Delta = choice.Message
		}
		onText(visibleText(choice.Delta))
		message.add(choice.Delta)
	}
	return nil
}

// A streamedMessage puts an assistant's message together from deltas.
type streamedMessage struct {
	content, reasoning streamedParts
	calls              streamedCalls
	others             adapter.Builder
	begun              bool // it has had more than a role
}

func (m *streamedMessage) add(delta adapter.Object) {
	for _, member := range delta {
		m.begun = m.begun || (member.Key != "role" && hasValue(delta, member.Key))
		switch member.Key {
		case "role":
		case "name", "channel": // MiniMax and Groq repeat these in every delta
			m.others.Replace(member.Key, member.Value)
		case "content": // Mistral sends a list of parts, and then strings
			if delta.Text(member.Key) != "" {
				m.content.add(adapter.Texts("type", "text").With("text", member.Value))
			} else if parts := delta.Objects(member.Key); parts != nil {
				m.content.add(parts...)
			} else {
				m.others.Add(member.Key, member.Value) // the server's way to say that there is none
			}
		case "reasoning_details":
			m.reasoning.add(delta.Objects(member.Key)...)
		case "tool_calls":
			for _, piece := range delta.Objects(member.Key) {
				m.calls.add(piece)
			}
		case "function_call":
			if function := delta.Object(member.Key); function != nil {
				m.calls.add(adapter.Holding("function", function))
			}
		default:
			m.others.Add(member.Key, member.Value)
		}
	}
}

func (m *streamedMessage) whole() adapter.Object {
	message := append(adapter.Texts("role", "assistant"), m.others.Object()...)
	switch content := m.content.whole(); {
	case len(content) == 0:
	case len(content) == 1 && content[0].Is("text") && content[0].Get("text") != nil:
		message.Set("content", content[0].Get("text"))
	default:
		message.Set("content", adapter.Array(content...))
	}
	message.Extend("reasoning_details", adapter.Encoded(m.reasoning.whole())...)
	return message.With("tool_calls", adapter.Array(m.calls.whole()...))
}

// streamedParts is a list whose elements come in pieces. A piece goes on with the
// latest element of its index, if that is more of the same text.
type streamedParts struct {
	all  []*adapter.Builder
	open map[string]*adapter.Builder // by index, which may be absent
}

// textKeys gives the key that holds the text, for each type of part that comes in pieces.
var textKeys = map[string]string{
	"text":              "text",
	"thinking":          "thinking",
	"reasoning.text":    "text",
	"reasoning.summary": "summary",
}

func (s *streamedParts) add(pieces ...adapter.Object) {
	for _, piece := range pieces {
		index, textKey := string(piece.Get("index")), textKeys[piece.Text("type")]
		if piece.Is("text") { // the answer is one text, with or without an index
			index = ""
		}
		part := s.open[index]
		if part == nil || textKey == "" || !continues(part.Object(), piece, textKey) {
			part = new(adapter.Builder)
			part.AddAll(piece)
			if s.open == nil {
				s.open = map[string]*adapter.Builder{}
			}
			s.open[index] = part
			s.all = append(s.all, part)
			continue
		}
		for _, member := range piece {
			if member.Key == textKey {
				part.Add(member.Key, member.Value)
			} else if hasValue(piece, member.Key) {
				part.Replace(member.Key, member.Value)
			}
		}
	}
}

// continues reports whether piece is more of part.
func continues(part, piece adapter.Object, textKey string) bool {
	differs := func(key string) bool {
		return hasValue(part, key) && hasValue(piece, key) && !bytes.Equal(part.Get(key), piece.Get(key))
	}
	// A signature ends its text, unless every piece repeats it.
	afterSignature := hasValue(part, "signature") && hasValue(part, textKey) &&
		hasValue(piece, textKey) && !hasValue(piece, "signature")
	return part.Is(piece.Text("type")) && !differs("id") && !differs("signature") && !afterSignature
}

func hasValue(o adapter.Object, key string) bool {
	return o.Get(key) != nil && string(o.Get(key)) != `""`
}

func (s *streamedParts) whole() (parts []adapter.Object) {
	for _, part := range s.all {
		parts = append(parts, part.Object())
	}
	return parts
}
