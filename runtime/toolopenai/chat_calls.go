package toolopenai

import (
	"cmp"
	"encoding/json"
	"io"
	"strings"

	"github.com/toolgen/toolgen/runtime/internal/adapter"
)

// streamedCalls puts the calls of a Chat stream together from their pieces.
//
// OpenAI gives each call an index of its own, and sends its arguments once, in
// pieces to be joined. Compatible servers may instead:
//   - give every call the same index, with or without an ID;
//   - send a call's later pieces under another index, or under none;
//   - repeat the ID or the name in every piece;
//   - send "{}" before the arguments;
//   - restate the earlier pieces in each new one;
//   - send a whole call twice.
//
// A piece cannot show which of these it is part of, so the pieces are kept until
// the stream ends. If they join into JSON, that is what was meant. If no reading
// fits, the arguments stay broken, so that the call is refused rather than guessed.
type streamedCalls struct {
	all  []*streamedCall
	open map[string]*streamedCall // the latest call of each index
	byID map[string]*streamedCall // and of each ID
}

type streamedCall struct {
	id, name string
	names    int            // how many pieces had a name
	pieces   []string       // of its arguments; none is empty
	others   adapter.Object // the server's own fields
}

func (s *streamedCalls) add(piece adapter.Object) {
	if s.all == nil {
		s.open, s.byID = map[string]*streamedCall{}, map[string]*streamedCall{}
	}
	function, index := piece.Object("function"), string(piece.Get("index"))
	id, name := piece.Text("id"), function.Text("name")
	call := s.find(index, id, name)
	if call == nil {
		call = new(streamedCall)
		s.all = append(s.all, call)
		s.open[index] = call
	}

	call.id = cmp.Or(call.id, id)
	if call.id != "" {
		s.byID[call.id] = call
	}
	if name != "" {
		call.names++
	}
	if strings.HasPrefix(name, call.name) {
		call.name = name
	} else {
		call.name += name
	}
	if args := arguments(function); args != "" {
		call.pieces = append(call.pieces, args)
	}
	for _, m := range piece {
		standard := m.Key == "index" || m.Key == "id" || m.Key == "type" || m.Key == "function"
		if !standard && piece.Get(m.Key) != nil {
			call.others.Set(m.Key, m.Value)
		}
	}
}

// find returns the call that a piece is part of, or nil if it starts one.
func (s *streamedCalls) find(index, id, name string) *streamedCall {
	atIndex, withID := s.open[index], s.byID[id]
	switch {
	case atIndex != nil && atIndex.id == id && !atIndex.endsBefore(id, name):
		return atIndex
	case withID != nil && withID.goesOnWith(name, atIndex != nil):
		return withID
	case atIndex != nil && !atIndex.endsBefore(id, name):
		return atIndex
	case atIndex == nil && id == "" && name == "" && len(s.all) > 0 && !s.all[len(s.all)-1].isWhole():
		return s.all[len(s.all)-1]
	}
	return nil
}

// goesOnWith reports whether a piece with c's ID is more of c. Some servers give all
// calls one ID, so a name under a new index starts another.
func (c *streamedCall) goesOnWith(name string, knownIndex bool) bool {
	return name == "" || (name == c.name && knownIndex)
}

// isWhole reports whether c has arguments to which nothing can be added.
func (c *streamedCall) isWhole() bool {
	if len(c.pieces) == 0 || !strings.HasSuffix(c.pieces[len(c.pieces)-1], "}") {
		return false
	}
	joined := strings.Join(c.pieces, "")
	return json.Valid([]byte(joined)) && compact(joined) != "{}"
}

// endsBefore reports whether a piece with c's index names another call.
func (c *streamedCall) endsBefore(id, name string) bool {
	if name == "" || c.name == "" {
		return false
	}
	otherID := id != "" && c.id != "" && id != c.id
	otherName := name != c.name && len(c.pieces) > 0 // before any arguments, it is more of the name
	return otherID || otherName
}

// whole returns the calls as a message holds them. One that was sent again under
// its ID is there once.
func (s *streamedCalls) whole() (calls []adapter.Object) {
	type identity struct{ id, name, args string }
	seen := map[identity]bool{}
	for _, call := range s.all {
		for _, args := range call.arguments() {
			key := identity{call.id, call.name, compact(args)}
			if call.id != "" && seen[key] {
				continue
			}
			seen[key] = true
			calls = append(calls, append(chatCall(call.id, call.name, args), call.others...))
		}
	}
	return calls
}

// arguments returns what the pieces of c add up to. There are several if they
// turn out to be of several calls, with nothing else to tell them apart.
func (c *streamedCall) arguments() []string {
	pieces := c.pieces
	for len(pieces) > 1 && compact(pieces[0]) == "{}" && !adapter.Blank(pieces[1]) {
		pieces = pieces[1:]
	}
	joined := strings.Join(pieces, "")
	values := splitObjects(joined)
	if values == nil {
		values = splitObjects(withoutRestating(pieces))
	}

	var distinct []string
	for _, value := range values {
		last := len(distinct) - 1
		switch {
		case last >= 0 && compact(value) == "{}":
		case last >= 0 && c.restates(value, distinct[last]):
			distinct[last] = value
		default:
			distinct = append(distinct, value)
		}
	}
	if len(distinct) == 0 || len(distinct) > max(c.names, 1) { // each call must have been named
		return []string{joined}
	}
	return distinct
}

// restates reports whether value says again what earlier has said. Under one ID it
// may say more, as when a server closes the JSON that it has so far.
func (c *streamedCall) restates(value, earlier string) bool {
	value, earlier = compact(value), compact(earlier)
	return value == earlier || (c.id != "" && strings.HasPrefix(value, strings.TrimRight(earlier, `"]}`)))
}

// withoutRestating joins pieces, of which any may start with all those before it.
func withoutRestating(pieces []string) string {
	var text strings.Builder
	for _, piece := range pieces {
		text.WriteString(strings.TrimPrefix(piece, text.String()))
	}
	return text.String()
}

// splitObjects returns the JSON objects that follow each other in text, or nil
// if it holds anything else.
func splitObjects(text string) (objects []string) {
	decoder := json.NewDecoder(strings.NewReader(text))
	for {
		var value json.RawMessage
		err := decoder.Decode(&value)
		if err == io.EOF {
			return objects
		}
		if err != nil || value[0] != '{' {
			return nil
		}
		objects = append(objects, string(value))
	}
}

func compact(args string) string { return string(adapter.Compact([]byte(args))) }
