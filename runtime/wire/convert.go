package wire

import "strings"

// This file serves generated code for a type that crosses the wire as another:
//
//	var m int
//	wire.ReadInt(r, &m)
//	if r.Accepted() {
//		var err error
//		*v, err = fromCents(m)
//		r.Converted(err)
//	}

// Null takes the current value if it is a null that the schema allows, and
// reports whether it did.
func (r *Reader) Null() bool { return r.null() }

// Accepted reports whether the value just read, and all within it, fits its schema.
func (r *Reader) Accepted() bool { return r.valid() }

// Converted refuses the value just read if its conversion has failed. The model
// reads the error, unless the value is secret.
func (r *Reader) Converted(err error) { r.unmarshaled(err) }

// Converted fails the result if a conversion has failed, and reports whether there
// is a value to write.
func (w *Writer) Converted(err error) bool {
	if err != nil {
		w.fail(err)
	}
	return err == nil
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
	var zero T
	if *v == zero && r.valid() {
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
