package runtime

import (
	"errors"

	"github.com/toolgen/toolgen/runtime/internal/trim"
	"github.com/toolgen/toolgen/runtime/wire"
)

// A Code says why a call failed.
type Code string

// The ways in which a call can fail.
const (
	CodeUnknownTool      Code = "unknown_tool"
	CodeInvalidArguments Code = "invalid_arguments"
	CodeDenied           Code = "denied"
	CodeNeedsApproval    Code = "needs_approval"
	CodeTimeout          Code = "timeout"
	CodeCanceled         Code = "canceled"
	CodeFailed           Code = "failed"
)

// A Problem is something wrong with one value of the arguments, or a repair made
// to it. Its Path is a JSON Pointer, and its Message says what was expected.
type Problem = wire.Problem

// An Error is why a call failed. The model reads its Code, Message, Problems and Schema.
type Error struct {
	Code     Code
	Message  string
	Problems []Problem

	// Schema is the tool's input schema, if the arguments are invalid and the model
	// may not have seen it; see [Registry.OnDemand].
	Schema []byte

	// Cause is the error behind it, for the host alone. Its text has no secret argument.
	Cause error

	// OutcomeUnknown is set for a write that was cut short, and may have taken effect.
	OutcomeUnknown bool

	// These are set for CodeNeedsApproval.
	Args    []byte   // exactly as they would run
	Reasons []Reason // all that hold, gravest first
	Reason  Reason   // the gravest
}

// Error returns the code, the message and any problems.
func (e *Error) Error() string {
	text := string(e.Code) + ": " + e.Message
	for _, p := range e.Problems {
		text += " [" + p.Path + ": " + p.Message + "]"
	}
	return text
}

// Fatal reports whether the tool or a hook has asked, by [Fatal], for the run to end.
func (e *Error) Fatal() bool {
	_, fatal := errors.AsType[*fatalError](e.Cause)
	return fatal
}

// Unwrap returns e.Cause.
func (e *Error) Unwrap() error { return e.Cause }

var (
	// ErrNeedsApproval is returned by a [Loop] that has paused for a [Decision],
	// and by [Options.Authorize] to ask for one.
	ErrNeedsApproval = errors.New("a call needs approval")

	// ErrNotInjected is the Cause of a call that is denied because the function of
	// a //tool:inject returned false.
	ErrNotInjected = errors.New("an injected value is not available")

	// ErrOutcomeUnknown is for a write to wrap when it cannot tell whether it took
	// effect, as after a gateway's timeout. A deadline or a broken connection needs
	// no wrapping.
	ErrOutcomeUnknown = errors.New("the outcome is unknown")
)

// Fatal returns an error for a tool or a hook to return, which ends the [Loop]'s
// run once every call is answered. It returns nil for nil.
func Fatal(err error) error {
	if err == nil {
		return nil
	}
	return &fatalError{err}
}

type fatalError struct{ error }

func (e *fatalError) Unwrap() error { return e.error }

const toolFailed = "The tool failed."

func failed(cause error) *Error { return &Error{Code: CodeFailed, Message: toolFailed, Cause: cause} }

func notRun(code Code, why string) *Error {
	return &Error{Code: code, Message: "The call did not run: " + why}
}

func invalidArguments(problems []Problem) *Error {
	const message = "The arguments are not valid, so the tool did not run."
	return &Error{Code: CodeInvalidArguments, Message: message, Problems: problems}
}

func unknownOutcome(code Code, message string, cause error) *Error {
	message += " Its outcome is unknown: it may have taken effect. Check before you repeat it."
	return &Error{Code: code, Message: message, Cause: cause, OutcomeUnknown: true}
}

// content returns e as the model reads it: a JSON object of at most limit bytes. Of
// the problems and the schema it has as much as fits.
func (e *Error) content(limit int) string {
	const frame = len(`{"error":,"code":""}`)
	message := trim.String(quote(e.Message), max(limit-frame-len(e.Code), len(`"…"`)))

	out := make([]byte, 0, 128*(1+len(e.Problems))+len(e.Schema))
	out = append(out, `{"error":`...)
	out = append(out, message...)
	out = append(out, `,"code":`...)
	out = appendQuoted(out, string(e.Code))
	out = appendProblems(out, e.Problems, limit-len("}"))
	const schemaKey = `,"input_schema":`
	if e.Schema != nil && len(out)+len(schemaKey)+len(e.Schema)+len("}") <= limit {
		out = append(out, schemaKey...)
		out = append(out, e.Schema...)
	}
	return string(append(out, '}'))
}

// appendProblems appends a member with as many problems as keep out within limit.
func appendProblems(out []byte, problems []Problem, limit int) []byte {
	start, before := len(out), `,"problems":[`
	for _, p := range problems {
		longer := append(out, before...)
		longer = append(longer, `{"path":`...)
		longer = appendQuoted(longer, p.Path)
		longer = append(longer, `,"message":`...)
		longer = appendQuoted(longer, p.Message)
		longer = append(longer, '}')
		if len(longer)+len("]") > limit {
			break
		}
		out, before = longer, ","
	}
	if len(out) > start {
		out = append(out, ']')
	}
	return out
}
