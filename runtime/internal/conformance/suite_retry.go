package conformance

import (
	"bytes"
	"net/http"
	"regexp"
	"testing"

	"github.com/toolgen/toolgen/runtime"
)

// turnRefusals are reported of servers that were sent a turn of another account, model or server.
var turnRefusals = []string{
	"messages.1.content.0: Invalid `signature` in `thinking` block",
	"The encrypted content gAAA...DQ== could not be verified.",
	"Item with id 'rs_1' not found. Items are not persisted when `store` is set to false.",
	"Invalid 'messages[2].tool_calls[0].id': string too long. Expected a string with maximum length 40",
	"This model does not support assistant message prefill.",
	"messages: text content blocks must be non-empty",
	"Duplicate item found with id fc_1.",
	"Unable to submit request because it must have a text parameter.",
	"Corrupted thought signature.",
	"Function call is missing a thought_signature in functionCall parts: `default_api:read_file`",
	`Unknown name "id" at 'contents[1].parts[0].function_call': Cannot find field.`,
	"Tool call id was call_1 but must be a-z, A-Z, 0-9, with a length of 9.",
	"'messages.1' : property 'reasoning_content' is unsupported",
}

func badRequest(message string) Turn {
	return Turn{Status: http.StatusBadRequest, Body: errorBody(http.StatusBadRequest, message), forgets: true}
}

// The server wants back all the reasoning that it has made since its refusal.
func testRefusedTurn(t *testing.T, s subject) {
	mistralID := regexp.MustCompile(`^([a-zA-Z0-9]{9})?$`)
	for _, message := range turnRefusals {
		f := s.start(t, Options{}, asking, badRequest(message), answering, asking, answering)
		f.mustRun("Where is it?")
		r := f.server.last()
		calls := r.all(call)
		if bytes.Contains(r.body, []byte(`"unknown"`)) || len(calls) != 2 || !mistralID.MatchString(calls[1].id) {
			t.Errorf("after %q, sent %s", message, r.body)
		}
		f.reload()
		f.mustRun("Again.")
		wantExtended(t, f.server.seen()[2:])
		if body := f.server.last().body; bytes.Contains(body, []byte("toolgen_")) {
			t.Errorf("a mark of ours is in %s", body)
		}
	}

	// With no turn to rebuild, and when that has not helped, the refusal stands.
	refusal := badRequest(turnRefusals[0])
	for _, script := range [][]Turn{{refusal}, {asking, refusal, refusal}} {
		f := s.start(t, Options{}, script...)
		if _, err := f.loop.Run(t.Context(), f.conversation, "Hello."); s.Status(err) != http.StatusBadRequest {
			t.Errorf("error %v, want the refusal", err)
		}
	}
}

// A refusal within a stream is mended too, unless the user has seen some text.
func testRefusalInStream(t *testing.T, s subject) {
	_, events := s.API.write(answering)
	for _, message := range []string{"Could not process image", turnRefusals[1]} {
		failure := with(s.API.failure, object{"error": object{"code": http.StatusBadRequest, "message": message}})
		for sent, mended := range map[int]bool{1: true, len(events) - 1: false} {
			f := s.start(t, Options{}, Turn{Text: answering.Text, events: sent, failure: failure}, answering)
			_, err := f.model.Generate(t.Context(), WithMedia(Request(f.loop.Tools), []runtime.Media{PNG(8)}, nil))
			if (err == nil) != mended || f.model.streamed.String() != answering.Text {
				t.Errorf("%q after %d events: streamed %q, error %v", message, sent, f.model.streamed.String(), err)
			}
		}
	}
}

// A failure that will pass must cost no media, whatever words it has.
func testPassingFailure(t *testing.T, s subject) {
	turns := []Turn{badRequest("Try again, or see our documentation.")}
	if s.stream {
		limit := object{"code": http.StatusTooManyRequests, "message": "Too many images a minute."}
		turns = append(turns, Turn{events: 1, failure: with(s.API.failure, object{"error": limit})})
	}
	for _, turn := range turns {
		f := s.start(t, Options{}, turn, answering)
		req := WithMedia(Request(f.loop.Tools), []runtime.Media{PNG(8)}, nil)
		if _, err := f.model.Generate(t.Context(), req); err == nil {
			t.Errorf("asked again, with %s", f.server.last().body)
		}
	}
}

// The model is never asked to follow its own text, and the word that prevents it stays.
func testForeignPause(t *testing.T, s subject) {
	f := s.start(t, Options{}, answering, answering)
	req := Request(f.loop.Tools)
	paused := runtime.Reply{Text: "First,", Stop: runtime.StopContinue, Provider: "other"}
	req.Messages = extended(extended(req.Messages, paused), paused)
	Exchange(t, f.model, &req)
	if r := f.server.last(); len(r.all(userText)) != 3 || r.entries[len(r.entries)-1].kind != userText {
		t.Errorf("sent %s", r.body)
	}
	Exchange(t, f.model, &req)
	wantExtended(t, f.server.seen())
}
