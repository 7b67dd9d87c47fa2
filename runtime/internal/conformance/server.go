// Package conformance tests a model adapter through its real SDK: against a
// loopback server that refuses what the provider is known to refuse, and
// against a real server if the environment names one. It imports no SDK.
package conformance

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/schema"
)

// An API is a provider's protocol, from the server's side.
type API struct {
	provider schema.Provider
	// stops lists every stop reason with its meaning, or "" if it is an error.
	stops        map[string]runtime.Stop
	done, cutOff string

	read  func(body []byte) (request, error)
	write func(Turn) (whole object, events []object)
	// reasoning returns what must come back of a turn's reasoning.
	reasoning func(Turn) object
	// failure is the event that reports an error in a stream.
	failure object
	// tooLong is the report of a request that is too long, as a body and as an event.
	tooLong object
	// rules, if set, are the API's own. They may depend on the turns played so far.
	rules func(played []Turn, r request) error

	textArgs    bool // arguments travel as a string, which need not be JSON
	oneMessage  bool // a turn's results share one message
	flagsErrors bool
	takesMedia  bool // in a result
	cacheWrites bool
}

type object = map[string]any

// A Turn is one scripted reply. It comes with signed reasoning, and with the usage below.
type Turn struct {
	Text  string
	Calls []runtime.Call
	Stop  string // the API's own word, or "" for a finished turn

	// For Messages only: blocks to send in place of the reasoning and the text, and
	// the container that they ran in.
	Blocks    []string
	Container string

	Status int // if not zero, the HTTP error to answer with instead
	// Body, if set, is sent as it is: a JSON document, or a stream's events, one a line.
	Body string

	events    int    // if not zero, the stream ends after this many events
	failure   object // and then reports this error
	hangs     bool   // or waits for the client to hang up
	forgets   bool   // the server no longer knows the turns before this one
	signature string
}

// Every scripted turn reports these counts, in its API's own way.
const (
	uncachedTokens, readTokens, writtenTokens = 7, 900, 30
	answerTokens, thoughtTokens               = 11, 5
)

// bigInteger is 2^53 + 1, the first integer that a float64 cannot hold.
const bigInteger = json.Number("9007199254740993")

// A request is what the server has understood of a request.
type request struct {
	path    string
	body    []byte
	system  string
	tools   json.RawMessage // without cache markers
	strict  []json.RawMessage
	history []string // the messages as sent, without cache markers
	entries []entry

	hasToken  bool // a token stands for the latest turn, which is unfinished
	forced    bool // the model must call a tool
	container string
}

// An entry is one thing that a history holds.
type entry struct {
	kind     kind
	message  int
	id, name string
	text     string // or a call's arguments, a result, or reasoning as JSON
	isError  bool
	media    []media
}

type media struct{ kind, base64 string }

type kind string

const (
	userText  kind = "user"
	modelText kind = "text"
	reasoning kind = "reasoning"
	call      kind = "call"
	result    kind = "result"
	userMedia kind = "media"
	other     kind = "other" // its name is its type, as for a server's own tool
)

func (r request) all(k kind) []entry {
	return slices.DeleteFunc(slices.Clone(r.entries), func(e entry) bool { return e.kind != k })
}

// A Server plays a script, and fails the test on a request that its provider would refuse.
type Server struct {
	URL string

	t   testing.TB
	api *API

	mu       sync.Mutex
	script   []Turn
	played   []Turn
	requests []request
	signed   []signedTurn
}

// NewServer starts a server that answers with each turn of script in order.
func NewServer(t testing.TB, api *API, script ...Turn) *Server {
	s := &Server{t: t, api: api, script: script}
	server := httptest.NewServer(http.HandlerFunc(s.serve))
	t.Cleanup(server.Close)
	s.URL = server.URL
	return s
}

// Bodies returns the body of each request so far.
func (s *Server) Bodies() []string {
	var bodies []string
	for _, r := range s.seen() {
		bodies = append(bodies, string(r.body))
	}
	return bodies
}

// Paths returns the path of each request so far.
func (s *Server) Paths() []string {
	var paths []string
	for _, r := range s.seen() {
		paths = append(paths, r.path)
	}
	return paths
}

func (s *Server) seen() []request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

func (s *Server) last() request {
	s.t.Helper()
	seen := s.seen()
	if len(seen) == 0 {
		s.t.Fatal("the server has had no request")
	}
	return seen[len(seen)-1]
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body) // one that is cut short is refused as bad JSON
	turn, err := s.next(r, body)
	switch {
	case err != nil:
		s.t.Errorf("the server refuses request %d: %v\n%.5000s", len(s.seen())+1, err, body)
		refuse(w, Turn{Status: http.StatusBadRequest})
	case turn.Status != 0:
		refuse(w, turn)
	default:
		s.api.respond(w, turn, streams(r, body))
	}
	if turn.hangs {
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	}
}

// next judges and records a request, and returns the turn that answers it.
func (s *Server) next(r *http.Request, body []byte) (Turn, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	req := request{path: r.URL.Path, body: body}
	if len(body) > 0 { // or it polls or cancels
		var err error
		if req, err = s.api.read(body); err != nil {
			return Turn{}, err
		}
		req.path, req.body = r.URL.Path, body
		if err := s.check(req); err != nil {
			return Turn{}, err
		}
	}
	if len(s.script) == 0 {
		return Turn{}, errors.New("the script has no turn left")
	}
	s.requests = append(s.requests, req)
	turn := s.script[0]
	s.script = s.script[1:]
	if turn.forgets {
		s.played, s.signed = nil, nil
	}
	if turn.Status != 0 {
		return turn, nil
	}

	turn.signature = base64.StdEncoding.EncodeToString(fmt.Appendf(nil, "signature %d\xfb\xff", len(s.requests)))
	turn.Stop = cmp.Or(turn.Stop, s.api.done)
	if finished := turn.Body == "" && turn.events == 0 && s.api.stops[turn.Stop] != ""; !finished {
		return turn, nil
	}
	s.played = append(s.played, turn)
	discarded := s.api.provider == schema.Anthropic && turn.Stop == "refusal"
	if saysSomething := turn.Text != "" || turn.Calls != nil; saysSomething && turn.Blocks == nil && !discarded {
		s.signed = append(s.signed, signedTurn{reasoning: string(encode(s.api.reasoning(turn))), before: req})
	}
	return turn, nil
}

func streams(r *http.Request, body []byte) bool {
	return r.URL.Query().Get("alt") == "sse" || bytes.Contains(body, []byte(`"stream":true`))
}

func refuse(w http.ResponseWriter, turn Turn) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Retry-After-Ms", "1")
	w.WriteHeader(turn.Status)
	io.WriteString(w, cmp.Or(turn.Body, errorBody(turn.Status, "scripted failure")))
}

// errorBody returns one that every SDK can read.
func errorBody(status int, message string) string {
	return string(encode(object{"type": "error",
		"error": object{"type": "api_error", "code": status, "message": message}}))
}

func (api *API) respond(w http.ResponseWriter, turn Turn, stream bool) {
	whole, events := api.write(turn)
	if !stream {
		w.Header().Set("Content-Type", "application/json")
		if turn.Body == "" {
			turn.Body = string(encode(whole))
		}
		io.WriteString(w, turn.Body)
		return
	}
	if turn.events != 0 {
		events = events[:turn.events]
	}
	if turn.failure != nil {
		events = append(events, turn.failure)
	}
	if turn.Body == "" {
		for _, event := range events {
			turn.Body += string(encode(event)) + "\n"
		}
	}
	w.Header().Set("Content-Type", "text/event-stream")
	for data := range strings.Lines(strings.TrimSpace(turn.Body)) {
		var event struct{ Type string }
		if json.Unmarshal([]byte(data), &event) == nil && event.Type != "" {
			fmt.Fprintf(w, "event: %s\n", event.Type)
		}
		fmt.Fprintf(w, "data: %s\n\n", strings.TrimSpace(data))
	}
}

// encode returns the JSON of a value that this package has made.
func encode(v any) json.RawMessage {
	data, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return data
}

// canonical returns JSON with its keys sorted and its digits kept.
func canonical(data []byte) string {
	var v any
	dec := json.NewDecoder(bytes.NewReader(data))
	dec.UseNumber()
	if dec.Decode(&v) != nil {
		return string(data)
	}
	return string(encode(v))
}

// pieces cuts text up as a stream would.
func pieces(text string) []string {
	var cut []string
	for piece := range slices.Chunk([]rune(text), 8) {
		cut = append(cut, string(piece))
	}
	return cut
}

// with returns a copy of o with the keys of more.
func with(o, more object) object {
	joined := maps.Clone(o)
	maps.Copy(joined, more)
	return joined
}
