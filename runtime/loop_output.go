package runtime

import (
	"context"
	"strings"
	"sync/atomic"

	"github.com/toolgen/toolgen/runtime/wire"
)

// finalAnswer is the name of the tool by which the model gives a typed answer.
const finalAnswer = "final_answer"

// An OutputType is the type of a [Loop]'s answer: an [Output] of any T.
type OutputType interface {
	// addTo returns the tools with final_answer.
	addTo(*Registry) (*Registry, error)
}

// An Output reads answers of the struct type T. Generated code declares one for each
// //tool:output. It is safe for concurrent use.
type Output[T any] struct {
	tool *definition
	read func(*wire.Reader, *T)

	// A Loop asks for the same registry on every run, and that renders its definitions once.
	latest atomic.Pointer[[2]*Registry] // without and with final_answer
}

// GeneratedOutput returns the Output of a type with the given description, schema
// and reader. It is for generated code.
func GeneratedOutput[T any](description, schema string, read func(*wire.Reader, *T)) *Output[T] {
	return &Output[T]{read: read, tool: &definition{builtIn: true, Tool: &Tool{
		Name:        finalAnswer,
		Title:       "Final answer",
		Description: strings.TrimSpace("Gives your answer, and ends your work. Call it last, and alone. " + description),
		Effect:      Read,
		Input:       schema,
		New:         func() Handler { return &outputHandler[T]{read: read} },
	}}}
}

// Decode returns the value that text holds, such as Outcome.Text. It checks and
// repairs text as it would a call's arguments, and its error is then an [*Error].
func (o *Output[T]) Decode(text string) (T, error) {
	var none T
	if err := o.tool.parse(); err != nil {
		return none, err
	}
	answer := outputHandler[T]{read: o.read}
	if problems := o.tool.input.Decode([]byte(text), &answer).Problems; problems != nil {
		return none, &Error{Code: CodeInvalidArguments, Message: "The answer is not valid.", Problems: problems}
	}
	return answer.value, nil
}

// Schema returns the JSON Schema of T, for a provider's own structured output.
func (o *Output[T]) Schema() []byte { return o.tool.described().Input.JSON() }

func (o *Output[T]) addTo(tools *Registry) (*Registry, error) {
	if latest := o.latest.Load(); latest != nil && latest[0] == tools {
		return latest[1], nil
	}
	entries := append(tools.ownEntries(), entry{definition: o.tool, policy: &tools.policy})
	joined, err := assemble(entries, tools.policy, tools.catalog)
	if err == nil {
		o.latest.Store(&[2]*Registry{tools, joined})
	}
	return joined, err
}

// withOutput returns the tools that a model is given for an answer of the given type, if any.
func withOutput(tools *Registry, output OutputType) (*Registry, error) {
	if output == nil {
		return tools, nil
	}
	return output.addTo(tools)
}

// An outputHandler is a call of final_answer. To read its arguments is all its work.
type outputHandler[T any] struct {
	read  func(*wire.Reader, *T)
	value T
}

func (h *outputHandler[T]) Read(r *wire.Reader)       { h.read(r, &h.value) }
func (h *outputHandler[T]) Run(context.Context) error { return nil }
func (h *outputHandler[T]) Write(w *wire.Writer)      { w.Text("The answer is accepted.") }
