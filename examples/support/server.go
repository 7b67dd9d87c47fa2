package main

import (
	"context"
	"database/sql"
	"embed"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/runtime"
)

//go:embed page
var page embed.FS

// A server is the agent over HTTP. It keeps nothing between requests, so any number of
// them can share a database, and any request can go to any of them.
type server struct {
	db    *sql.DB
	model runtime.Model
	audit io.Writer

	// customer says who sent a request. A real host reads its session cookie here.
	customer func(*http.Request) Customer
}

func (s *server) routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", pageFile("index.html"))
	mux.HandleFunc("GET /chat.js", pageFile("chat.js"))
	mux.HandleFunc("GET /threads/{thread}", s.onThread(s.transcript))
	mux.HandleFunc("POST /threads/{thread}/prompt", s.onThread(s.stream(prompt)))
	mux.HandleFunc("POST /threads/{thread}/resume", s.onThread(s.stream(resume)))
	mux.HandleFunc("POST /threads/{thread}/regenerate", s.onThread(s.stream(regenerate)))
	mux.HandleFunc("POST /threads/{thread}/stop", s.onThread(stop))
	// Without this, any site that the customer visits could post an approval.
	return http.NewCrossOriginProtection().Handler(mux)
}

func pageFile(name string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		// No other site may frame the page, and so trick the customer into clicking Approve.
		w.Header().Set("Content-Security-Policy", "script-src 'self'; frame-ancestors 'none'")
		http.ServeFileFS(w, r, page, "page/"+name)
	}
}

// A threadHandler serves a request about one thread. It returns an error only if it has
// written nothing.
type threadHandler func(w http.ResponseWriter, r *http.Request, t thread) error

var threadName = regexp.MustCompile(`^[\w-]{1,64}$`)

// onThread signs the customer in, and gives handle the thread of theirs that the path names.
func (s *server) onThread(handle threadHandler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		t := thread{s.db, s.customer(r), r.PathValue("thread")}
		w.Header().Set("Cache-Control", "no-store")
		var err error
		if threadName.MatchString(t.name) {
			err = handle(w, r.WithContext(signIn(r.Context(), t.customer)), t)
		} else {
			err = badRequest("a thread's name is up to 64 letters, digits, _ and -")
		}
		if err != nil {
			end := endingOf(err)
			writeJSON(w, end.status, end)
		}
	}
}

// A transcript is what the page shows of a conversation.
type transcript struct {
	Revision int            `json:"revision"`
	Items    []runtime.Item `json:"items"`
}

func (s *server) transcript(w http.ResponseWriter, r *http.Request, t thread) error {
	c, err := t.load(r.Context())
	if err != nil {
		return err
	}
	writeJSON(w, http.StatusOK, transcript{c.Revision, c.Transcript(Tools(&Shop{s.db}))})
	return nil
}

func stop(w http.ResponseWriter, r *http.Request, t thread) error {
	if err := t.stop(r.Context()); err != nil {
		return err
	}
	w.WriteHeader(http.StatusNoContent)
	return nil
}

// A command is the body of a request that carries a conversation on.
type command struct {
	// Revision is that of the transcript that the customer was looking at.
	Revision int `json:"revision"`

	Text      string   `json:"text,omitempty"`      // of a prompt
	Decisions []choice `json:"decisions,omitempty"` // to resume with
}

// A choice is the part of a [runtime.Decision] that a browser may set. It may not say who
// decided, nor make up a tool's result.
type choice struct {
	CallID  string `json:"call_id"`
	Approve bool   `json:"approve"`
}

const maxCommandBytes = 64 << 10

// An action runs the loop as a command asks.
type action func(ctx context.Context, loop *runtime.Loop, c *runtime.Conversation, cmd command) error

// stream returns the handler that runs an action, and sends its events as they happen.
func (s *server) stream(act action) threadHandler {
	return func(w http.ResponseWriter, r *http.Request, t thread) error {
		var cmd command
		body := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxCommandBytes))
		body.DisallowUnknownFields()
		if err := body.Decode(&cmd); err != nil {
			return badRequest("the body is not a command: " + err.Error())
		}

		// A lost connection must not cut a refund short, so only Stop ends the run.
		ctx, cancel, err := t.untilStopped(context.WithoutCancel(r.Context()))
		if err != nil {
			return err
		}
		defer cancel()

		c, err := t.load(ctx)
		if err != nil {
			return err
		}
		if c.Revision != cmd.Revision {
			return fmt.Errorf("revision %d is not the latest: %w", cmd.Revision, runtime.ErrBusy)
		}
		events := &eventStream{w: w}
		loop := newLoop(s.model, t, s.audit)
		loop.OnEvent = events.send
		err = act(ctx, loop, c, cmd)
		events.end(err)
		return nil
	}
}

func prompt(ctx context.Context, loop *runtime.Loop, c *runtime.Conversation, cmd command) error {
	if strings.TrimSpace(cmd.Text) == "" {
		return badRequest("the text is blank")
	}
	_, err := loop.Run(ctx, c, cmd.Text, today())
	return err
}

// resume goes on after a pause, with the customer's decisions; or after a stop, a failure
// or a crash, with none.
func resume(ctx context.Context, loop *runtime.Loop, c *runtime.Conversation, cmd command) error {
	if len(c.Entries) == 0 {
		return badRequest("the conversation has not begun")
	}
	var decisions []runtime.Decision
	for _, d := range cmd.Decisions {
		decisions = append(decisions, runtime.Decision{CallID: d.CallID, Approve: d.Approve, By: subject(ctx)})
	}
	_, err := loop.Resume(ctx, c, decisions...)
	return err
}

// regenerate takes the latest prompt back, and asks it again.
func regenerate(ctx context.Context, loop *runtime.Loop, c *runtime.Conversation, _ command) error {
	for _, item := range slices.Backward(c.Transcript(loop.Tools)) {
		if item.Kind != runtime.ItemPrompt {
			continue
		}
		if err := c.Rewind(1); err != nil {
			return err
		}
		_, err := loop.Run(ctx, c, item.Text, today())
		return err
	}
	return badRequest("the conversation has not begun")
}
