// Package tooltest tests an agent with no provider: a scripted model says what
// the test tells it to, and stubs stand in for tools.
package tooltest

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/toolgen/toolgen/runtime"
)

// A Step is what a scripted [Model] does with one request.
type Step func(runtime.Request) (runtime.Reply, error)

// Reply returns a step that gives reply as it is, such as a turn that is cut off.
func Reply(reply runtime.Reply) Step {
	return func(runtime.Request) (runtime.Reply, error) { return reply, nil }
}

// Say returns a step that ends the model's work with text.
func Say(text string) Step { return Reply(runtime.Reply{Text: text, Stop: runtime.StopDone}) }

// Call returns a step that calls one tool with the given JSON arguments.
func Call(name, args string) Step { return Calls(runtime.Call{Name: name, Args: []byte(args)}) }

// Calls returns a step that makes several calls in one turn. The loop gives an ID
// to each that has none.
func Calls(calls ...runtime.Call) Step {
	return Reply(runtime.Reply{Calls: calls, Stop: runtime.StopDone})
}

// Fail returns a step that fails as a provider might.
func Fail(err error) Step {
	return func(runtime.Request) (runtime.Reply, error) { return runtime.Reply{}, err }
}

// ErrScriptEnded is the error of a [Model] that is asked once too often.
var ErrScriptEnded = errors.New("the script has ended")

// A Model is a [runtime.Model] that follows a script, and records its requests.
// It is safe for concurrent use.
type Model struct {
	mu       sync.Mutex
	steps    []Step
	requests []runtime.Request
}

// Script returns a model that takes one step for each request.
func Script(steps ...Step) *Model { return &Model{steps: steps} }

// Generate takes the next step. It streams the reply's text word by word.
func (m *Model) Generate(ctx context.Context, req runtime.Request) (runtime.Reply, error) {
	if err := ctx.Err(); err != nil {
		return runtime.Reply{}, err
	}
	m.mu.Lock()
	n := len(m.requests)
	m.requests = append(m.requests, req)
	m.mu.Unlock()
	if n >= len(m.steps) {
		return runtime.Reply{}, fmt.Errorf("request %d: %w", n+1, ErrScriptEnded)
	}
	reply, err := m.steps[n](req)
	if err == nil && req.OnText != nil && reply.Text != "" {
		for word := range strings.SplitAfterSeq(reply.Text, " ") {
			req.OnText(word)
		}
	}
	return reply, err
}

// Requests returns the requests so far.
func (m *Model) Requests() []runtime.Request {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.requests)
}

// Answers returns every result that the model has been shown, in order.
func (m *Model) Answers() (answers []runtime.Answer) {
	if requests := m.Requests(); len(requests) > 0 {
		for _, message := range requests[len(requests)-1].Messages {
			answers = append(answers, message.Answers...)
		}
	}
	return answers
}

// Stub returns a copy of tools in which fn runs in place of the named one. Its
// arguments are still validated, its values injected and its approval required.
func Stub(t testing.TB, tools *runtime.Registry, name string, fn runtime.Func) *runtime.Registry {
	t.Helper()
	stubbed, err := tools.Override(name, fn)
	if err != nil {
		t.Fatal(err)
	}
	return stubbed
}

// Returns is the body of a stub that always gives the same result.
func Returns(result any, err error) runtime.Func {
	return func(context.Context, []byte) (any, error) { return result, err }
}
