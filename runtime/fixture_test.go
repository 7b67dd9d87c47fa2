package runtime_test

import (
	"context"
	"log/slog"
	"strings"
	"sync"
	"testing"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/wire"
)

var quiet = runtime.Options{Logger: slog.New(slog.DiscardHandler)}

const input = `{"type":"object","additionalProperties":false,"properties":{
	"n":{"type":"integer","default":1},"url":{"type":"string"},"pin":{"type":"string","x-secret":true}}}`

func tool(name string, effect runtime.Effect, fn runtime.Func) runtime.Tool {
	return runtime.Tool{Name: name, Description: "A tool.", Effect: effect, Input: input, Func: fn}
}

func registry(t testing.TB, tools ...runtime.Tool) *runtime.Registry {
	t.Helper()
	r, err := runtime.New(tools...)
	if err != nil {
		t.Fatal(err)
	}
	return r.With(quiet)
}

func call(name, args string) runtime.Call { return runtime.Call{Name: name, Args: []byte(args)} }

func echo(_ context.Context, args []byte) (any, error) { return string(args), nil }

func codeOf(r runtime.Result) runtime.Code {
	if r.Err == nil {
		return ""
	}
	return r.Err.Code
}

// A journal records what tools and hooks did, from any goroutine.
type journal struct {
	mu    sync.Mutex
	lines []string
}

func (j *journal) add(line string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.lines = append(j.lines, line)
}

func (j *journal) Write(line []byte) (int, error) {
	j.add(string(line))
	return len(line), nil
}

func (j *journal) String() string {
	j.mu.Lock()
	defer j.mu.Unlock()
	return strings.Join(j.lines, " ")
}

// tool returns a tool that notes its name and arguments.
func (j *journal) tool(name string, effect runtime.Effect) runtime.Tool {
	return tool(name, effect, func(_ context.Context, args []byte) (any, error) {
		j.add(name + string(args))
		return "ok", nil
	})
}

type userKey struct{}

func as(user string) context.Context { return context.WithValue(context.Background(), userKey{}, user) }

func subject(ctx context.Context) string {
	user, _ := ctx.Value(userKey{}).(string)
	return user
}

// whoami is a tool as the generator would write one that has an injected value.
func whoami(name string, effect runtime.Effect) runtime.Tool {
	return runtime.Tool{
		Name: name, Description: "Names the user.", Effect: effect, Input: input, Injects: true,
		New: func() runtime.Handler { return new(whoamiCall) },
	}
}

type whoamiCall struct{ user string }

func (c *whoamiCall) Read(*wire.Reader)         {}
func (c *whoamiCall) Run(context.Context) error { return nil }
func (c *whoamiCall) Write(w *wire.Writer)      { w.Text(c.user) }

func (c *whoamiCall) Inject(ctx context.Context) error {
	if c.user = subject(ctx); c.user == "" {
		return runtime.ErrNotInjected
	}
	return nil
}
