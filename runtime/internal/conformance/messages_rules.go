package conformance

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"time"
)

func messagesRules(played []Turn, r request) error {
	err := errors.Join(checkServerTools(played, r), checkFallbacks(r), checkImages(r))
	for _, turn := range played {
		if turn.Stop == "refusal" && turn.Text != "" && bytes.Contains(r.body, encode(turn.Text)) {
			err = errors.Join(err, errors.New("the partial output of a refusal has come back"))
		}
		err = errors.Join(err, checkWhiteSpace(turn.Blocks, r))
	}
	return err
}

// checkServerTools refuses a user's text after a server's call that has no result.
// A request that goes on with such a call must name its container, which must be alive.
func checkServerTools(played []Turn, r request) error {
	pending := map[string]bool{}
	for _, e := range r.entries {
		switch {
		case e.kind == userText && len(pending) > 0:
			return errors.New("a user's text follows a server's call that has no result")
		case e.kind == other && strings.HasSuffix(e.name, "_tool_use"):
			pending[e.id] = true
		case e.kind == other:
			delete(pending, e.id)
		}
	}
	if len(played) == 0 || played[len(played)-1].Container == "" {
		return nil
	}
	var container struct {
		ID      json.RawMessage
		Expires time.Time `json:"expires_at"`
	}
	if err := json.Unmarshal([]byte(played[len(played)-1].Container), &container); err != nil {
		return err
	}
	named := strings.Contains(r.container, string(container.ID))
	switch {
	case named && container.Expires.Before(time.Now()):
		return errors.New("the container has expired")
	case !named && len(pending) > 0:
		return errors.New("code is waiting, and its container is not named")
	}
	return nil
}

func checkFallbacks(r request) error {
	for i, boundary := range r.entries {
		declined := func(e entry) bool {
			return e.message == boundary.message &&
				(e.kind == call || e.kind == reasoning)
		}
		if boundary.kind == other && boundary.name == "fallback" && slices.ContainsFunc(r.entries[:i], declined) {
			return errors.New("a call or thinking stands before a fallback block")
		}
	}
	return nil
}

// checkWhiteSpace wants white space between two thinking blocks back, if they are.
func checkWhiteSpace(blocks []string, r request) error {
	isThinking := func(block string) bool { return strings.Contains(block, `"thinking"`) }
	for i := 2; i < len(blocks); i++ {
		between := isThinking(blocks[i-2]) && isThinking(blocks[i]) && strings.Contains(blocks[i-1], `"text"`)
		whole := bytes.Contains(r.body, []byte(strings.Join(blocks[i-2:i+1], ",")))
		if between && !whole && bytes.Contains(r.body, []byte(blocks[i])) {
			return errors.New("what stood between two thinking blocks is gone")
		}
	}
	return nil
}

func checkImages(r request) error {
	images, side := 0, 0
	for _, m := range r.media() {
		if !strings.HasPrefix(m.kind, "image/") {
			continue
		}
		images, side = images+1, max(side, m.side())
		if len(m.base64) > 10<<20 {
			return errors.New("an image is over 10 MB")
		}
	}
	switch {
	case side > 8000:
		return errors.New("an image is over 8000 pixels")
	case side > 2000 && images > 20:
		return errors.New("one of many images is over 2000 pixels")
	case len(r.body) > 32e6:
		return errors.New("the request is over 32 MB")
	}
	return nil
}
