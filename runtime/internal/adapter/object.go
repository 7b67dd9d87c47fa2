package adapter

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
)

// An Object is a JSON object that keeps its keys in order and its values as
// they were sent. A provider's turn passes through it with nothing lost: not an
// unknown field, and not a digit.
//
// A value's bytes may be shared with a saved turn, so they are replaced and never
// written to. Its readers take a value of the wrong kind as absent.
type Object []Member

// A Member is one key of an [Object], with its value.
type Member struct {
	Key   string
	Value json.RawMessage
}

// Texts returns an object of strings, from alternating keys and values.
func Texts(pairs ...string) Object {
	o := make(Object, 0, len(pairs)/2+1) // most get one more member
	for i := 0; i < len(pairs); i += 2 {
		o = append(o, Member{pairs[i], Quote(pairs[i+1])})
	}
	return o
}

// Holding returns an object whose one key holds another.
func Holding(key string, value Object) Object { return Object{{key, value.JSON()}} }

// UnmarshalJSON reads an object, or null as an empty one.
func (o *Object) UnmarshalJSON(data []byte) (err error) {
	*o, err = ParseObject(bytes.Clone(data))
	return err
}

func (o Object) index(key string) int {
	for i := range o {
		if o[i].Key == key {
			return i
		}
	}
	return -1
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
	var room [64]byte
	text, _ := jsontext.AppendUnquote(room[:0], value) // invalid UTF-8 becomes U+FFFD
	return string(text)
}

// Is reports whether the "type" of o is one of kinds, which need no escape in JSON.
func (o Object) Is(kinds ...string) bool {
	value := o.Get("type")
	return len(value) >= len(`""`) && slices.Contains(kinds, string(value[1:len(value)-1]))
}

// Object returns the value of key if it is an object, and otherwise nil.
func (o Object) Object(key string) Object {
	value := o.Get(key)
	if jsontext.Value(value).Kind() != '{' {
		return nil
	}
	object, _ := ParseObject(value)
	return object
}

// Objects returns the value of key if it is an array of objects, and otherwise nil.
func (o Object) Objects(key string) []Object {
	value := o.Get(key)
	if jsontext.Value(value).Kind() != '[' {
		return nil
	}
	objects, _ := ParseObjects(value)
	return objects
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

// With returns o after [Object.Set]. Like append, it may reuse o's memory.
func (o Object) With(key string, value json.RawMessage) Object {
	o.Set(key, value)
	return o
}

// Extend adds elements to the array that key holds. With none, it does nothing.
func (o *Object) Extend(key string, elements ...json.RawMessage) {
	if len(elements) == 0 {
		return
	}
	old := o.Get(key)
	size := len(old) + len("[]")
	for _, element := range elements {
		size += len(element) + len(",")
	}
	text := append(make([]byte, 0, size), '[')
	if jsontext.Value(old).Kind() == '[' && !isEmptyArray(old) {
		text = append(text, old[1:len(old)-1]...)
		text = append(text, ',')
	}
	for _, element := range elements {
		text = append(text, element...)
		text = append(text, ',')
	}
	text[len(text)-1] = ']'
	o.Set(key, text)
}

// Encoded returns the text of each of objects.
func Encoded(objects []Object) []json.RawMessage {
	texts := make([]json.RawMessage, len(objects))
	for i, o := range objects {
		texts[i] = o.JSON()
	}
	return texts
}

// Delete removes key.
func (o *Object) Delete(key string) {
	*o = slices.DeleteFunc(*o, func(m Member) bool { return m.Key == key })
}

// JSON returns the object's text.
func (o Object) JSON() json.RawMessage { return o.appendTo(make([]byte, 0, o.size())) }

// Array returns objects as a JSON array.
func Array(objects ...Object) json.RawMessage {
	size := len("[]")
	for _, o := range objects {
		size += o.size() + len(",")
	}
	text := append(make([]byte, 0, size), '[')
	for i, o := range objects {
		if i > 0 {
			text = append(text, ',')
		}
		text = o.appendTo(text)
	}
	return append(text, ']')
}

// size is the room that the object's text needs, unless a key has to be escaped.
func (o Object) size() int {
	size := len("{}")
	for _, m := range o {
		size += len(m.Key) + len(`"":,`) + len(m.Value)
	}
	return size
}

func (o Object) appendTo(text []byte) []byte {
	text = append(text, '{')
	for i, m := range o {
		if i > 0 {
			text = append(text, ',')
		}
		text, _ = jsontext.AppendQuote(text, m.Key) // invalid UTF-8 becomes U+FFFD
		text = append(text, ':')
		text = append(text, m.Value...)
	}
	return append(text, '}')
}

// Quote returns text as a JSON string.
func Quote(text string) json.RawMessage {
	room := len(text) + len(text)/3 + len(`""`)                    // a result is often JSON, with many quotes to escape
	quoted, _ := jsontext.AppendQuote(make([]byte, 0, room), text) // invalid UTF-8 becomes U+FFFD
	return quoted
}

// Compact returns valid JSON without white space between its tokens. Some
// providers indent a reply, which would be saved and sent again on every turn.
func Compact(data json.RawMessage) json.RawMessage {
	var compact bytes.Buffer
	if json.Compact(&compact, data) != nil {
		return data
	}
	return compact.Bytes()
}
