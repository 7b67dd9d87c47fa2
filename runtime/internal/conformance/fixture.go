package conformance

import (
	"context"
	"encoding/json"
	"log/slog"
	"slices"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/runtime"
)

// An Adapter is what the tests need to know of an adapter.
type Adapter struct {
	API *API
	// New returns a model whose client has the key [Key], talks to the server at
	// url, and retries a 503.
	New func(url string, o Options) runtime.Model
	// Status returns the HTTP status in the SDK's own error, or zero if err wraps none.
	Status func(err error) int
}

// Options are the settings that the tests vary.
type Options struct {
	Model         string
	MaxTokens     int64 // zero for the adapter's default
	Strict, Local bool
	Force         bool // the parameters force a call of the tool "echo"
}

// Key is the API key of every client.
const Key = "dummy-key-0123456789"

// A subject is an adapter, streaming or not.
type subject struct {
	Adapter
	stream bool
}

func (a Adapter) eachMode(t *testing.T, test func(*testing.T, subject)) {
	t.Run("whole", func(t *testing.T) { test(t, subject{a, false}) })
	t.Run("streamed", func(t *testing.T) { test(t, subject{a, true}) })
}

// echoSchema has keys out of order, a large integer, a needless zero, and text
// that encoders like to escape.
const echoSchema = `{"type":"object","properties":{"zebra":{"type":"integer","description":"a\u003cb \u0026 é","maximum":9007199254740993},` +
	`"apple":{"type":"string"},"mango":{"type":"number","minimum":1.0}},"additionalProperties":false}`

// A fixture is a loop with one tool, which returns its arguments.
type fixture struct {
	t            testing.TB
	server       *Server
	model        *observed
	loop         runtime.Loop
	conversation *runtime.Conversation
	ran          []string // the arguments of each call that ran
}

// start returns a fixture whose server plays script.
func (s subject) start(t testing.TB, o Options, script ...Turn) *fixture {
	server := NewServer(t, s.API, script...)
	o.Model = "mock"
	f := s.connect(t, server.URL, o)
	f.server = server
	return f
}

func (s subject) connect(t testing.TB, url string, o Options) *fixture {
	f := &fixture{t: t, conversation: new(runtime.Conversation)}
	f.model = &observed{model: s.New(url, o), stream: s.stream}
	tools := registry(t, f.tool("echo", echoSchema))
	f.loop = runtime.Loop{Model: f.model, Tools: tools, System: "Be <brief>.", MaxParallel: 1}
	return f
}

func (f *fixture) tool(name, input string) runtime.Tool {
	return echoTool(name, input, func(args string) { f.ran = append(f.ran, args) })
}

func echoTool(name, input string, ran func(args string)) runtime.Tool {
	return runtime.Tool{
		Name: name, Description: "Returns its arguments.", Effect: runtime.Read, Input: input,
		Func: func(_ context.Context, args []byte) (any, error) {
			ran(string(args))
			return string(args), nil
		},
	}
}

func registry(t testing.TB, tools ...runtime.Tool) *runtime.Registry {
	t.Helper()
	r, err := runtime.New(tools...)
	if err != nil {
		t.Fatal(err)
	}
	return r.With(runtime.Options{Logger: slog.New(slog.DiscardHandler)})
}

func (f *fixture) mustRun(prompt string) runtime.Outcome {
	f.t.Helper()
	out, err := f.loop.Run(f.t.Context(), f.conversation, prompt)
	if err != nil {
		f.t.Fatal(err)
	}
	return out
}

func (f *fixture) mustResume() {
	f.t.Helper()
	if _, err := f.loop.Resume(f.t.Context(), f.conversation); err != nil {
		f.t.Fatal(err)
	}
}

// reload saves the conversation and reads it back, as another process would.
func (f *fixture) reload() {
	f.t.Helper()
	saved, err := json.MarshalIndent(f.conversation, "", "\t")
	f.conversation = new(runtime.Conversation)
	if err == nil {
		err = json.Unmarshal(saved, f.conversation)
	}
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f *fixture) wantRan(args ...string) {
	f.t.Helper()
	if !slices.Equal(f.ran, args) {
		f.t.Errorf("the tool ran with %q, want %q", f.ran, args)
	}
}

// An observed model keeps its replies, and asks for their text piece by piece or not.
type observed struct {
	model    runtime.Model
	stream   bool
	streamed strings.Builder
	replies  []runtime.Reply
}

func (o *observed) Generate(ctx context.Context, req runtime.Request) (runtime.Reply, error) {
	req.OnText = nil
	if o.stream {
		req.OnText = func(text string) { o.streamed.WriteString(text) }
	}
	reply, err := o.model.Generate(ctx, req)
	o.replies = append(o.replies, reply)
	return reply, err
}

// Request returns the first request of a conversation.
func Request(tools *runtime.Registry) runtime.Request {
	prompt := runtime.Message{Role: runtime.RoleUser, Text: "Hello."}
	return runtime.Request{System: "Be brief.", Tools: tools, Messages: []runtime.Message{prompt}}
}

// Echo returns a registry with one tool, "echo", which returns its arguments.
func Echo(t testing.TB) *runtime.Registry {
	return registry(t, echoTool("echo", echoSchema, func(string) {}))
}

// Exchange asks model for the next turn, and adds that turn to req with an
// answer to each of its calls, or else a word from the user.
func Exchange(t testing.TB, model runtime.Model, req *runtime.Request) runtime.Reply {
	t.Helper()
	reply, err := model.Generate(t.Context(), *req)
	if err != nil {
		t.Fatal(err)
	}
	req.Messages = extended(req.Messages, reply)
	return reply
}

func extended(history []runtime.Message, reply runtime.Reply) []runtime.Message {
	history = append(history, runtime.Message{
		Role: runtime.RoleModel, Text: reply.Text, Calls: reply.Calls,
		Provider: reply.Provider, ResponseID: reply.ResponseID, Stop: reply.Stop, Native: reply.Native,
	})
	next := runtime.Message{Role: runtime.RoleTool}
	for _, c := range reply.Calls {
		content := strings.Repeat(`{"key":"value"}`, 15)
		next.Answers = append(next.Answers, runtime.Answer{ID: c.ID, Name: c.Name, Content: content})
	}
	switch {
	case next.Answers != nil:
		return append(history, next)
	case reply.Stop == runtime.StopContinue:
		return history
	}
	return append(history, runtime.Message{Role: runtime.RoleUser, Text: "Go on."})
}

// WantInOrder checks that body holds each of parts, one after the other.
func WantInOrder(t testing.TB, body string, parts ...string) {
	t.Helper()
	rest := body
	for _, part := range parts {
		var found bool
		if _, rest, found = strings.Cut(rest, part); !found {
			t.Fatalf("%s is missing or out of place in\n%s", part, body)
		}
	}
}
