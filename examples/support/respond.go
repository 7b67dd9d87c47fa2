package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"time"

	"github.com/toolgen/toolgen/runtime"
)

// An ending tells a browser how its request ended.
type ending struct {
	Code    string `json:"code"`
	Message string `json:"message,omitempty"`

	status int // of the response, if no event has been sent yet
}

// A badRequest is a mistake of the client's, which it may read.
type badRequest string

func (b badRequest) Error() string { return string(b) }

// limits are the errors after which only a new prompt helps.
var limits = []error{
	runtime.ErrMaxTurns, runtime.ErrMaxCalls, runtime.ErrMaxTokens, runtime.ErrNoProgress,
	runtime.ErrCutOff, runtime.ErrRefused, runtime.ErrNoAnswer, runtime.ErrContextFull,
}

// endingOf words an error for the customer. One that it does not know may name hosts or
// keys, and goes to the log alone.
func endingOf(err error) ending {
	var bad badRequest
	switch {
	case err == nil:
		return ending{Code: "done", status: http.StatusOK}
	case errors.Is(err, runtime.ErrBusy), errors.Is(err, runtime.ErrStaleDecision):
		return ending{"conflict", "The conversation is busy, or has moved on.", http.StatusConflict}
	case errors.Is(err, runtime.ErrNeedsApproval):
		return ending{Code: "paused", status: http.StatusOK}
	case errors.Is(err, context.Canceled):
		return ending{Code: "stopped", status: http.StatusOK}
	case errors.As(err, &bad):
		return ending{"bad_request", bad.Error(), http.StatusBadRequest}
	}
	for _, limit := range limits {
		if errors.Is(err, limit) {
			return ending{"limit", "The agent gave up: " + limit.Error() + ".", http.StatusOK}
		}
	}
	slog.Error("a request failed", "error", err)
	return ending{"failed", "Something went wrong.", http.StatusInternalServerError}
}

func writeJSON(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	if err := json.NewEncoder(w).Encode(body); err != nil {
		slog.Warn("a response was not sent", "error", err)
	}
}

// sendTimeout is how long a client that has stopped reading can hold up a run.
const sendTimeout = 10 * time.Second

// An eventStream writes server-sent events. The response begins with the first, so a
// request that fails before that still gets a status that says why.
type eventStream struct {
	w     http.ResponseWriter
	begun bool
	err   error // why the client can no longer be reached; the run goes on without it
}

func (s *eventStream) send(e runtime.Event) {
	// A warning is for the operator, and is in the log.
	if e.Kind != runtime.EventWarning {
		s.write(string(e.Kind), e)
	}
}

// end says how the run ended: in a last event, or in the status if it failed before any.
func (s *eventStream) end(runErr error) {
	end := endingOf(runErr)
	if s.begun || end.status == http.StatusOK {
		s.write("end", end)
	} else {
		writeJSON(s.w, end.status, end)
	}
}

func (s *eventStream) write(name string, value any) {
	if s.err != nil {
		return
	}
	if !s.begun {
		s.begun = true
		s.w.Header().Set("Content-Type", "text/event-stream")
		s.w.Header().Set("X-Accel-Buffering", "no") // nginx would hold events back
	}
	s.err = writeEvent(s.w, name, value)
}

func writeEvent(w http.ResponseWriter, name string, value any) error {
	data, err := json.Marshal(value) // one line, so no text can pose as an event
	if err != nil {
		return err
	}
	response := http.NewResponseController(w)
	if err := response.SetWriteDeadline(time.Now().Add(sendTimeout)); err != nil {
		return err
	}
	if _, err := fmt.Fprintf(w, "event: %s\ndata: %s\n\n", name, data); err != nil {
		return err
	}
	return response.Flush()
}
