package adapter

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
)

// A Builder puts together an object whose values arrive in pieces, in time
// that grows with their length alone. It copies each first piece, and extends
// that copy in place.
type Builder struct {
	object Object
}

// Add takes the next piece of a key's value. A string extends a string and an
// array an array. Any other value replaces what was there, unless it is null.
func (b *Builder) Add(key string, piece json.RawMessage) {
	have := b.object.Get(key)
	kind := jsontext.Value(piece).Kind()
	saysNothing := piece == nil || (kind == 'n' && have != nil)
	extends := kind == jsontext.Value(have).Kind() && (kind == '"' || kind == '[')
	switch {
	case saysNothing:
	case !extends:
		b.object.Set(key, slices.Clone(piece))
	case kind == '"':
		// Joined while still escaped, a surrogate pair may span two pieces.
		b.object.Set(key, append(have[:len(have)-1], piece[1:]...))
	case isEmptyArray(have):
		b.object.Set(key, slices.Clone(piece))
	case !isEmptyArray(piece):
		have[len(have)-1] = ','
		b.object.Set(key, append(have, piece[1:]...))
	}
}

// Replace gives key a value, whatever it had.
func (b *Builder) Replace(key string, value json.RawMessage) { b.object.Set(key, slices.Clone(value)) }

// AddAll takes a piece for each key of o.
func (b *Builder) AddAll(o Object) {
	for _, m := range o {
		b.Add(m.Key, m.Value)
	}
}

// Object returns what has been built. The next piece may change it.
func (b *Builder) Object() Object { return b.object }

func isEmptyArray(array json.RawMessage) bool { return bytes.TrimSpace(array[1:])[0] == ']' }
