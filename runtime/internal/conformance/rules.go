package conformance

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/runtime/schema"
)

// A signedTurn is reasoning that the server has issued, and expects back.
type signedTurn struct {
	reasoning string
	before    request
	lapsed    bool // what it is bound to has changed
}

var portable = regexp.MustCompile(`^[a-zA-Z0-9_-]{1,64}$`)

// check applies the rules that do not depend on how an API spells a request, and
// then the API's own.
func (s *Server) check(r request) error {
	err := errors.Join(
		s.api.checkHistory(r.entries), s.checkCalls(r), s.checkReasoning(r), checkMedia(r), s.api.checkStrict(r.strict))
	if last := len(r.entries) - 1; r.forced && last >= 0 && r.entries[last].kind == result {
		err = errors.Join(err, errors.New("a call is forced after a result, so the model can never answer"))
	}
	if s.api.rules != nil {
		err = errors.Join(err, s.api.rules(s.played, r))
	}
	return err
}

// checkHistory checks that each call is followed by its result, and that no text is empty.
func (api *API) checkHistory(entries []entry) error {
	var open []entry // calls that await their results
	for i, e := range entries {
		answering := i > 0 && entries[i-1].kind == result
		if len(open) > 0 && e.kind != result && (answering || e.kind == userText) {
			break
		}
		switch e.kind {
		case userText, modelText:
			if strings.TrimSpace(e.text) == "" {
				return errors.New("a text is empty")
			}
		case call:
			open = append(open, e)
		case result:
			if len(open) == 0 || !e.answers(open[0]) {
				return fmt.Errorf("the result for %q answers no call, or is out of order", e.id)
			}
			if api.oneMessage && answering && entries[i-1].message != e.message {
				return errors.New("a turn's results are spread over several messages")
			}
			if strings.TrimSpace(e.text) == "" {
				return errors.New("a result is empty")
			}
			open = open[1:]
		}
	}
	if len(open) > 0 {
		return fmt.Errorf("the call %q is not followed by its result", open[0].id)
	}
	return nil
}

func (e entry) answers(c entry) bool { return e.id == c.id && (e.name == "" || e.name == c.name) }

// checkCalls checks each call's name, arguments and ID. An ID must be portable,
// unless it is the server's own, which some need back however odd it is.
func (s *Server) checkCalls(r request) error {
	own := map[string]bool{}
	for _, turn := range s.played {
		for _, c := range turn.Calls {
			if c.ID != "" && !portable.MatchString(c.ID) {
				own[c.ID] = true
			}
		}
	}
	used := map[string]bool{}
	for _, e := range r.all(call) {
		omitted := s.api.provider == schema.Gemini && e.id == ""
		usable := (portable.MatchString(e.id) || own[e.id]) && !used[e.id]
		switch {
		case !omitted && !usable:
			return fmt.Errorf("the call ID %q is malformed or repeated", e.id)
		case !portable.MatchString(e.name):
			return fmt.Errorf("the name %q is malformed", e.name)
		case !json.Valid([]byte(e.text)) || e.text[0] != '{':
			return fmt.Errorf("the arguments %q are not a JSON object", e.text)
		}
		used[e.id] = true
	}
	for id := range own {
		if !used[id] {
			return fmt.Errorf("the server's own call ID %q has not come back", id)
		}
	}
	return nil
}

// checkReasoning wants all reasoning back while the history before it stands.
// Anthropic also binds it to the tools and the system prompt. It refuses it once any
// of those has changed, and with it all older reasoning, for good.
func (s *Server) checkReasoning(r request) error {
	binds := s.api.provider == schema.Anthropic
	laterLapsed := false
	for i := range slices.Backward(s.signed) {
		turn := &s.signed[i]
		if r.hasToken && i == len(s.signed)-1 {
			continue
		}
		sameStart := turn.before.system == r.system && bytes.Equal(turn.before.tools, r.tools)
		turn.lapsed = turn.lapsed || laterLapsed || !r.extends(turn.before) || (binds && !sameStart)
		laterLapsed = turn.lapsed

		isTurns := func(e entry) bool { return canonical([]byte(e.text)) == turn.reasoning }
		sent := slices.ContainsFunc(r.all(reasoning), isTurns)
		if binds && turn.lapsed && sent {
			return errors.New("a thinking block is bound to other tools, messages or system prompt")
		}
		if !turn.lapsed && !sent {
			return fmt.Errorf("reasoning was lost or changed: %s", turn.reasoning)
		}
	}
	return nil
}

// extends reports whether the history of r starts with that of before, reasoning aside.
func (r request) extends(before request) bool {
	isReasoning := func(e entry) bool { return e.kind == reasoning }
	now := slices.DeleteFunc(slices.Clone(r.entries), isReasoning)
	then := slices.DeleteFunc(slices.Clone(before.entries), isReasoning)
	return len(now) >= len(then) && slices.EqualFunc(then, now[:len(then)], func(a, b entry) bool {
		return a.kind == b.kind && a.id == b.id && a.text == b.text && slices.Equal(a.media, b.media)
	})
}

func (r request) media() (all []media) {
	for _, e := range r.entries {
		all = append(all, e.media...)
	}
	return all
}

// checkMedia checks that all media is what its type says.
func checkMedia(r request) error {
	for _, m := range r.media() {
		data, err := base64.StdEncoding.DecodeString(m.base64)
		if err != nil {
			return err
		}
		if found := http.DetectContentType(data); !strings.HasPrefix(found, m.kind) {
			return fmt.Errorf("media of the type %s is sent as %s", found, m.kind)
		}
		if strings.HasPrefix(m.kind, "image/") && m.side() == 0 {
			return errors.New("an image is damaged")
		}
	}
	return nil
}

// side returns the longer side of an image, or zero if m cannot be decoded as one.
func (m media) side() int {
	picture, _, err := image.Decode(base64.NewDecoder(base64.StdEncoding, strings.NewReader(m.base64)))
	if err != nil {
		return 0
	}
	return max(picture.Bounds().Dx(), picture.Bounds().Dy())
}

// mediaOfURL reads a data URL.
func mediaOfURL(url string) media {
	kind, data, _ := strings.Cut(strings.TrimPrefix(url, "data:"), ";base64,")
	return media{kind, data}
}

// forces reports whether a tool choice of Anthropic's or OpenAI's demands a call.
func forces(choice json.RawMessage) bool {
	return choice != nil && !bytes.Contains(choice, []byte(`"auto"`)) && !bytes.Contains(choice, []byte(`"none"`))
}
