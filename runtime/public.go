package runtime

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Errorf is like [fmt.Errorf], but the model may read the error. In what it
// reads, each %w operand that it may not read is replaced by "internal error".
func Errorf(format string, args ...any) error {
	return &modelError{fmt.Errorf(format, args...), format, args}
}

type modelError struct {
	error
	format string
	args   []any
}

func (e *modelError) Unwrap() []error { return wrappedBy(e.error) }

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

// word returns what the model is told of err.
func (c *call) word(err error, otherwise string) string {
	text := c.tool.publicText(err, 0)
	if c.expected = text != ""; !c.expected && c.options.ErrorText != nil {
		text = c.options.ErrorText(err)
	}
	return cmp.Or(text, otherwise)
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

// text formats e anew, with each %w operand replaced.
func (e *modelError) text(replace func(error) string) string {
	// Only fmt knows which operands a format wraps, so ask it with stand-ins.
	standIns := slices.Clone(e.args)
	for i, arg := range e.args {
		if _, ok := arg.(error); ok {
			standIns[i] = operand(i)
		}
	}
	args := slices.Clone(e.args)
	for _, wrapped := range wrappedBy(fmt.Errorf(e.format, standIns...)) {
		i := wrapped.(operand)
		args[i] = errors.New(replace(e.args[i].(error)))
	}
	return fmt.Errorf(e.format, args...).Error()
}

// An operand stands for the argument of a format at its index.
type operand int

func (operand) Error() string { return "" }

func wrappedBy(err error) []error {
	if several, ok := err.(interface{ Unwrap() []error }); ok {
		return slices.DeleteFunc(slices.Clone(several.Unwrap()), func(err error) bool { return err == nil })
	}
	if one := errors.Unwrap(err); one != nil {
		return []error{one}
	}
	return nil
}
