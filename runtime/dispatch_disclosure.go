package runtime

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/toolgen/toolgen/internal/scrub"
)

// This file decides how much of an error the model may read.

// Errorf is like [fmt.Errorf], but the model may read the error. In what it reads,
// each operand that is an error which it may not read is replaced by "internal
// error", under any verb.
func Errorf(format string, args ...any) error {
	e := &modelError{error: fmt.Errorf(format, args...)}

	// Which errors are public is known only once a tool has returned this one. The
	// other operands may have changed by then, so format now, and leave gaps.
	withGaps := slices.Clone(args)
	for i, arg := range args {
		switch arg := arg.(type) {
		case error:
			withGaps[i] = gap{e, arg}
		case []error:
			var gaps []gap
			for _, err := range arg {
				gaps = append(gaps, gap{e, err})
			}
			withGaps[i] = gaps
		}
	}
	e.pieces = strings.Split(fmt.Errorf(format, withGaps...).Error(), gapMark())
	return e
}

// A modelError is an error from [Errorf]. Its text for the model is its pieces,
// with one operand between each two.
type modelError struct {
	error
	pieces   []string
	operands []operand
}

type operand struct {
	err    error
	quoted bool // by the verb %q
}

func (e *modelError) Unwrap() []error { return wrappedBy(e.error) }

// text returns e for the model, with replace's words for each error operand.
func (e *modelError) text(replace func(error) string) string {
	var text strings.Builder
	for i, piece := range e.pieces {
		text.WriteString(piece)
		switch {
		case i >= len(e.operands):
		case e.operands[i].quoted:
			text.WriteString(strconv.Quote(replace(e.operands[i].err)))
		default:
			text.WriteString(replace(e.operands[i].err))
		}
	}
	return text.String()
}

// A gap stands for an error operand while [Errorf] formats the others.
type gap struct {
	in  *modelError
	err error
}

// gapMark is what a gap prints. It is random, so that no other operand can hold it.
var gapMark = sync.OnceValue(rand.Text)

func (gap) Error() string { return withheld }

func (g gap) Format(out fmt.State, verb rune) {
	g.in.operands = append(g.in.operands, operand{g.err, verb == 'q'})
	fmt.Fprint(out, gapMark())
}

// A PublicError matches the errors whose own text the model may read. Generated
// code makes one for each //tool:error.
type PublicError struct{ find func(error) error }

// ErrorValue matches the errors for which [errors.Is] finds target.
func ErrorValue(target error) PublicError {
	return PublicError{func(err error) error {
		if errors.Is(err, target) {
			return target
		}
		return nil
	}}
}

// ErrorType matches the errors in which [errors.As] finds an E.
func ErrorType[E error]() PublicError {
	return PublicError{func(err error) error {
		if found, ok := errors.AsType[E](err); ok {
			return found
		}
		return nil
	}}
}

// withheld stands for a wrapped error that the model may not read.
const withheld = "internal error"

// disclose returns what the model is told of err, without any secret.
func (a *attempt) disclose(err error, otherwise string) string {
	text := a.tool.publicText(err, 0)
	a.expected = text != ""
	if text == "" && a.options.ErrorText != nil {
		text = a.options.ErrorText(err)
	}
	if text == "" {
		return otherwise
	}
	return scrub.Text(text, a.allSecrets())
}

// publicText returns the part of err that the model may read, or "".
func (t *Tool) publicText(err error, depth int) string {
	const maxDepth = 10 // an Is method can lead back to the error that wraps it
	if depth == maxDepth {
		return ""
	}
	inner := func(err error) string { return cmp.Or(t.publicText(err, depth+1), withheld) }
	if e, ok := errors.AsType[*modelError](err); ok {
		return e.text(inner)
	}
	for _, public := range t.Errors {
		if found := public.find(err); found != nil {
			return ownText(found.Error(), found, inner)
		}
	}
	return ""
}

// ownText replaces, in text, that of every error which err wraps.
func ownText(text string, err error, replace func(error) string) string {
	for _, wrapped := range wrappedBy(err) {
		if inner := wrapped.Error(); inner != "" && strings.Contains(text, inner) {
			text = strings.ReplaceAll(text, inner, replace(wrapped))
		} else {
			text = ownText(text, wrapped, replace)
		}
	}
	return text
}

func wrappedBy(err error) []error {
	if several, ok := err.(interface{ Unwrap() []error }); ok {
		return slices.DeleteFunc(slices.Clone(several.Unwrap()), func(err error) bool { return err == nil })
	}
	if one := errors.Unwrap(err); one != nil {
		return []error{one}
	}
	return nil
}
