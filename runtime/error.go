package runtime

import (
	"errors"
	"fmt"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolgen/toolgen/internal/scrub"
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

// An Error is why a call failed. The model reads its Code, Message and Problems.
type Error struct {
	Code     Code
	Message  string
	Problems []Problem

	// Cause is the error behind it, for the host alone. Its text has no secret argument.
	Cause error

	// OutcomeUnknown is set for a write that was cut short, and may have taken effect.
	OutcomeUnknown bool

	// For CodeNeedsApproval: the arguments exactly as they would run, and why.
	Args   []byte
	Reason Reason
}

// A Reason says why a call needs approval, for the person who is asked.
type Reason string

// The reasons. Where several hold, the first of them is given.
const (
	ReasonRepeat  Reason = "repeat"  // the same write may have taken effect already
	ReasonTainted Reason = "tainted" // third-party text may have prompted it
	ReasonPolicy  Reason = "policy"  // Options.Authorize asks for it
	ReasonTool    Reason = "tool"    // it is destructive, or its own directive asks for it
)

// Error returns the code and the message.
func (e *Error) Error() string { return string(e.Code) + ": " + e.Message }

// Unwrap returns e.Cause.
func (e *Error) Unwrap() error { return e.Cause }

var (
	// ErrNeedsApproval is returned by a [Loop] that has paused for a [Decision],
	// and by [Options.Authorize] to ask for one.
	ErrNeedsApproval = errors.New("a call needs approval")

	// ErrNotInjected is the Cause of a call that is denied because the function of
	// a //tool:inject returned false.
	ErrNotInjected = errors.New("an injected value is not available")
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

func invalidArguments(problems []Problem) *Error {
	return &Error{Code: CodeInvalidArguments, Message: "The arguments are not valid, so the tool did not run.", Problems: problems}
}

func unknownOutcome(code Code, message string, cause error) *Error {
	message += " Its outcome is unknown: it may have taken effect. Check before you repeat it."
	return &Error{Code: code, Message: message, Cause: cause, OutcomeUnknown: true}
}

// scrub takes the secrets out of e's text.
func (e *Error) scrub(secrets []string) {
	if secrets != nil && e.Cause != nil {
		e.Message, e.Cause = scrub.Text(e.Message, secrets), scrubbed(e.Cause, secrets)
	}
}

// scrubbed returns err, or an error that wraps it and has its text less the secrets.
func scrubbed(err error, secrets []string) error {
	text := fmt.Sprint(err) // survives an Error method that panics
	if clean := scrub.Text(text, secrets); clean != text {
		return &scrubbedError{clean, err}
	}
	return err
}

type scrubbedError struct {
	text string
	err  error
}

func (e *scrubbedError) Error() string { return e.text }
func (e *scrubbedError) Unwrap() error { return e.err }

// content returns e as the model reads it, in at most limit bytes.
func (e *Error) content(limit int) string {
	const frame = len(`{"error":,"code":""}`)
	out := append(make([]byte, 0, 128*(1+len(e.Problems))), `{"error":`...)
	out = append(out, trim.String(quote(e.Message), max(limit-frame-len(e.Code), len(`"…"`)))...)
	out = appendQuoted(append(out, `,"code":`...), string(e.Code))
	before, after := `,"problems":[`, "}"
	for _, p := range e.Problems {
		longer := appendQuoted(append(append(out, before...), `{"path":`...), p.Path)
		if longer = append(appendQuoted(append(longer, `,"message":`...), p.Message), '}'); len(longer)+len("]}") > limit {
			break
		}
		out, before, after = longer, ",", "]}"
	}
	return string(append(out, after...))
}

func quote(text string) string { return string(appendQuoted(nil, text)) }

func appendQuoted(dst []byte, text string) []byte {
	dst, _ = jsontext.AppendQuote(dst, text) // invalid UTF-8 becomes U+FFFD
	return dst
}
