package conformance

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/runtime"
)

func testProviderError(t *testing.T, s subject) {
	f := s.start(t, Options{},
		Turn{Status: http.StatusServiceUnavailable}, asking, Turn{Status: http.StatusBadRequest}, answering)
	if _, err := f.loop.Run(t.Context(), f.conversation, "Where is it?"); s.Status(err) != http.StatusBadRequest {
		t.Fatalf("error %v, want the SDK's own for a 400, after it has retried the 503", err)
	}
	f.reload()
	f.mustResume()
	f.wantRan(string(bigCall.Args), string(smallCall.Args))
	if bodies := f.server.Bodies(); bodies[2] != bodies[3] {
		t.Errorf("the request changed on Resume:\n%s\n%s", bodies[2], bodies[3])
	}
}

// testBrokenStream ends a stream after each of its events but the last.
func testBrokenStream(t *testing.T, s subject) {
	_, events := s.API.write(asking)
	for n := 1; n < len(events); n++ {
		ends, fails := asking, asking
		ends.events, fails.events, fails.failure = n, n, s.API.failure
		f := s.start(t, Options{}, ends, fails, answering)
		if _, err := f.loop.Run(t.Context(), f.conversation, "Where is it?"); err == nil {
			t.Fatalf("no error from a stream of %d events out of %d", n, len(events))
		}
		_, err := f.loop.Resume(t.Context(), f.conversation)
		if s.Status(err) == 0 || !strings.Contains(err.Error(), "scripted failure") {
			t.Fatalf("error %v from a stream that fails after %d events, want the SDK's own", err, n)
		}
		f.mustResume()
		f.wantRan()
	}
}

// testStoppedStream cancels a turn once its text has arrived.
func testStoppedStream(t *testing.T, s subject) {
	_, events := s.API.write(answering)
	stalled := answering
	stalled.events, stalled.hangs = len(events)-1, true
	f := s.start(t, Options{}, stalled)

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	req, seen := Request(f.loop.Tools), ""
	req.OnText = func(text string) {
		seen += text
		if seen == answering.Text {
			cancel()
		}
	}
	reply, err := f.model.model.Generate(ctx, req)
	if !errors.Is(err, context.Canceled) || reply.Text != answering.Text || reply.Native != nil || reply.Stop != "" {
		t.Errorf("reply %+v, error %v", reply, err)
	}
	if reportsEarly := s.API == Messages || s.API == Gemini; reportsEarly && reply.Usage.Input == 0 {
		t.Errorf("the usage so far is %+v", reply.Usage)
	}
}

func testTooLong(t *testing.T, s subject) {
	tooLong := string(encode(s.API.tooLong))
	type test struct {
		turn Turn
		full bool
	}
	tests := []test{
		{Turn{Status: http.StatusBadRequest, Body: tooLong}, true},
		{Turn{Status: http.StatusRequestEntityTooLarge, Body: "<html>Request Entity Too Large</html>"}, true},
		{Turn{Status: http.StatusBadRequest, Body: "The prompt is too long."}, true},
		{Turn{Status: http.StatusBadRequest, Body: "[" + tooLong + "]"}, true},
		{Turn{Status: http.StatusBadRequest, Body: `{"message":"Input is too long for requested model."}`}, true},
		{Turn{Status: http.StatusBadRequest, Body: `{"error":"The prompt is too long."}`}, true},
		{Turn{Status: http.StatusBadRequest, Body: `{"error":{"code":"400","message":"Prompt is too long"}}`}, true},
		{Turn{Status: http.StatusBadRequest}, false},
		{Turn{Status: http.StatusForbidden, Body: errorBody(http.StatusForbidden, "The prompt is too long.")}, false},
	}
	if s.stream {
		tests = append(tests, test{Turn{events: 1, failure: s.API.tooLong}, true})
	}
	for _, test := range tests {
		f := s.start(t, Options{}, test.turn)
		_, err := f.model.Generate(t.Context(), Request(f.loop.Tools))
		if errors.Is(err, runtime.ErrContextFull) != test.full || s.Status(err) == 0 {
			t.Errorf("%+v gives the error %v; want the SDK's own, and a full context: %t", test.turn, err, test.full)
		}
	}
}

// The server knows which reasoning may go back once a result has been shed.
func testShedding(t *testing.T, s subject) {
	long := runtime.Call{ID: "long", Name: "echo", Args: encode(object{"apple": strings.Repeat("pip ", 500)})}
	tooLong := Turn{Status: http.StatusBadRequest, Body: string(encode(s.API.tooLong))}
	f := s.start(t, Options{}, Turn{Calls: []runtime.Call{long}}, answering, tooLong, asking, answering, answering)
	f.mustRun("Where is it?")
	f.mustRun("Again.")
	f.reload()
	f.mustRun("Thanks.")
	if got := f.server.last().all(result)[0].text; strings.Contains(got, "pip") {
		t.Errorf("the long result is still sent: %.50s", got)
	}
	wantExtended(t, f.server.seen()[3:])
}

// Some gateways quote the key that they refuse.
func testKeyInError(t *testing.T, s subject) {
	message := "The key " + Key + " is not valid."
	turns := []Turn{{Status: http.StatusUnauthorized, Body: errorBody(http.StatusUnauthorized, message)}}
	turns = append(turns, Turn{Status: http.StatusUnauthorized, Body: message})
	if s.stream {
		failure := with(s.API.failure, object{"error": object{"code": http.StatusUnauthorized, "message": message}})
		turns = append(turns, Turn{events: 1, failure: failure})
	}
	for _, turn := range turns {
		f := s.start(t, Options{}, turn)
		_, err := f.model.Generate(t.Context(), Request(f.loop.Tools))
		if text := fmt.Sprintf("%v %+v %#v", err, err, err); err == nil || strings.Contains(text, Key) {
			t.Errorf("the error is %s", text)
		}
	}
}
