package wire

import (
	"encoding/json"
	"strings"
)

// This file serves generated code for a type that crosses the wire as another:
//
//	var m int
//	wire.ReadInt(r, &m)
//	if r.Accepted() {
//		var err error
//		*v, err = fromCents(m)
//		r.Converted(err)
//	}

// Converted refuses the value just read if the user's code, a conversion or an Unmarshal
// method, has failed on it. The model reads the error, unless the value is secret.
func (r *Reader) Converted(err error) {
	switch {
	case err == nil:
	case r.secret: // a parser may quote any part of its input
		r.refuseFor("a valid value", "")
	default:
		r.userProblem("expected a valid value: " + err.Error())
	}
}

// Converted fails the result if a conversion has failed, and reports whether there
// is a value to write.
func (w *Writer) Converted(err error) bool {
	if err != nil {
		w.fail(err)
	}
	return err == nil
}

// MarshaledString returns the string that v's own marshaler writes.
func MarshaledString(v any) (string, error) {
	encoded, err := json.Marshal(v)
	if err != nil {
		return "", err
	}
	var text string
	err = json.Unmarshal(encoded, &text)
	return text, err
}

// EmptyObject takes the current value as an object that has no field to fill.
func (r *Reader) EmptyObject() {
	r.BeginObject()
	for r.NextKey() {
		continue // the next call checks the value, which can only be a union's tag
	}
}

// Oneof refuses the current value, a member of a protobuf oneof with the given
// keys, if another member is set already.
func (r *Reader) Oneof(alreadySet bool, keys ...string) {
	if alreadySet {
		r.problem(`expected at most one of the keys "` + strings.Join(keys, `", "`) + `"`)
	}
}

// NotZero refuses the value just read into *v if it is Go's zero value, as the rule
// "required" of a validate tag does.
func NotZero[T comparable](r *Reader, v *T) {
	if IsZero(v) && r.Accepted() {
		r.refuseFor("a value other than zero", "")
	}
}

// WriteMessage writes the protobuf message that *v points to with write. Like
// protojson, it takes nil for the empty message.
func WriteMessage[T any](w *Writer, v **T, write func(*Writer, *T)) {
	message := *v
	if message == nil {
		message = new(T)
	}
	WritePointer(w, &message, write)
}
