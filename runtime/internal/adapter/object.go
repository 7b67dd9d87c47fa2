package adapter

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
)

// An Object is a JSON object that keeps its keys in order and its values as
// they were sent. A provider's turn passes through it with nothing lost: not an
// unknown field, and not a digit.
type Object []Member

// A Member is one key of an [Object], with its value.
type Member struct {
	Key   string
	Value json.RawMessage
}

// UnmarshalJSON reads an object, or null as an empty one.
func (o *Object) UnmarshalJSON(data []byte) error {
	*o = nil
	// Faults in a call's arguments are for the dispatcher to report.
	dec := jsontext.NewDecoder(bytes.NewBuffer(data), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	start, err := dec.ReadToken()
	if err != nil || start.Kind() == 'n' {
		return err
	}
	if start.Kind() != '{' {
		return errors.New("want a JSON object")
	}
	for dec.PeekKind() != '}' {
		token, err := dec.ReadToken()
		if err != nil {
			return err
		}
		key := token.String()
		value, err := dec.ReadValue()
		if err != nil {
			return err
		}
		*o = append(*o, Member{key, json.RawMessage(value.Clone())})
	}
	return nil
}

// MarshalJSON returns [Object.JSON].
func (o Object) MarshalJSON() ([]byte, error) { return o.JSON(), nil }

// JSON returns the object's text.
func (o Object) JSON() json.RawMessage {
	text := []byte{'{'}
	for i, m := range o {
		if i > 0 {
			text = append(text, ',')
		}
		text, _ = jsontext.AppendQuote(text, m.Key) // invalid UTF-8 becomes U+FFFD
		text = append(append(text, ':'), m.Value...)
	}
	return append(text, '}')
}

func (o Object) index(key string) int {
	return slices.IndexFunc(o, func(m Member) bool { return m.Key == key })
}

// Get returns the value of key, or nil if it is absent or null.
func (o Object) Get(key string) json.RawMessage {
	if i := o.index(key); i >= 0 && string(o[i].Value) != "null" {
		return o[i].Value
	}
	return nil
}

// Text returns the value of key if it is a string, and otherwise "".
func (o Object) Text(key string) string {
	value := o.Get(key)
	if jsontext.Value(value).Kind() != '"' {
		return ""
	}
	text, _ := jsontext.AppendUnquote(nil, value) // invalid UTF-8 becomes U+FFFD
	return string(text)
}

// Object returns the value of key if it is an object, and otherwise nil.
func (o Object) Object(key string) Object {
	var value Object
	if value.UnmarshalJSON(o.Get(key)) != nil {
		return nil
	}
	return value
}

// Objects returns the value of key if it is an array of objects, and otherwise nil.
func (o Object) Objects(key string) []Object {
	var values []Object
	if json.Unmarshal(o.Get(key), &values) != nil {
		return nil
	}
	return values
}

// Set gives key a value, in its place or else at the end.
func (o *Object) Set(key string, value json.RawMessage) {
	if i := o.index(key); i >= 0 {
		(*o)[i].Value = value
	} else {
		*o = append(*o, Member{key, value})
	}
}

// SetText gives key a string.
func (o *Object) SetText(key, text string) { o.Set(key, Quote(text)) }

// Delete removes key.
func (o *Object) Delete(key string) {
	*o = slices.DeleteFunc(*o, func(m Member) bool { return m.Key == key })
}

// Texts returns an object of strings, from alternating keys and values.
func Texts(pairs ...string) Object {
	var o Object
	for pair := range slices.Chunk(pairs, 2) {
		o.SetText(pair[0], pair[1])
	}
	return o
}

// With returns o after [Object.Set]. Like append, it may reuse o's memory.
func (o Object) With(key string, value json.RawMessage) Object {
	o.Set(key, value)
	return o
}

// Quote returns text as a JSON string.
func Quote(text string) json.RawMessage {
	quoted, _ := jsontext.AppendQuote(nil, text) // invalid UTF-8 becomes U+FFFD
	return quoted
}

// Array returns objects as a JSON array.
func Array(objects ...Object) json.RawMessage {
	text := []byte{'['}
	for i, o := range objects {
		if i > 0 {
			text = append(text, ',')
		}
		text = append(text, o.JSON()...)
	}
	return append(text, ']')
}
