// Package jsondoc holds JSON that people wrote or published, as a tree that
// keeps the order of keys, the digits of numbers and the position of each value.
package jsondoc

import (
	"go/token"

	"github.com/go-json-experiment/json/jsontext"
)

// A Value is one JSON value. Its methods accept a nil receiver, which stands
// for an absent value, so that lookups can be chained.
type Value struct {
	Kind  jsontext.Kind  // one of n f t " 0 { [
	Text  string         // of a string, a number or a literal
	Key   string         // when it is a member of an object
	Pos   token.Position // of the key, if it has one
	Items []*Value       // elements or members, in order

	byKey map[string]*Value // only of an object with many members
	named map[string]*Value // see [Value.namedSchemas]
}

// Object returns an object of the given members, each of which has a Key.
func Object(pos token.Position, members ...*Value) *Value {
	const searched = 16 // up to here, a search is as fast as a map
	v := &Value{Kind: '{', Pos: pos, Items: members}
	if len(members) > searched {
		v.byKey = make(map[string]*Value, len(members))
		for _, member := range members {
			v.byKey[member.Key] = member
		}
	}
	return v
}

// Named returns a copy of v that can be a member of an object, under key.
func (v *Value) Named(key string) *Value {
	member := *v
	member.Key = key
	return &member
}

// Member returns the member with the given key, even if it is null.
func (v *Value) Member(key string) *Value {
	if !v.Is('{') {
		return nil
	}
	if v.byKey != nil {
		return v.byKey[key]
	}
	for _, member := range v.Items {
		if member.Key == key {
			return member
		}
	}
	return nil
}

// Get returns the first of the named members that is present and not null.
func (v *Value) Get(keys ...string) *Value {
	for _, key := range keys {
		if member := v.Member(key); member != nil && member.Kind != 'n' {
			return member
		}
	}
	return nil
}

// Is reports whether v is present and of the given kind.
func (v *Value) Is(kind jsontext.Kind) bool { return v != nil && v.Kind == kind }

// Str returns the text of a string, and "" for anything else.
func (v *Value) Str() string {
	if !v.Is('"') {
		return ""
	}
	return v.Text
}

// Children returns the elements of an array or the members of an object.
func (v *Value) Children() []*Value {
	if v == nil {
		return nil
	}
	return v.Items
}

// Position returns where v is written, or zero if it is absent.
func (v *Value) Position() token.Position {
	if v == nil {
		return token.Position{}
	}
	return v.Pos
}

// JSON returns v as compact JSON with no needless escape, or nil if it is absent.
func (v *Value) JSON() []byte {
	if v == nil {
		return nil
	}
	return v.appendTo(nil)
}

func (v *Value) appendTo(out []byte) []byte {
	switch v.Kind {
	case '"':
		return appendQuoted(out, v.Text)
	case '{':
		return append(v.appendItems(append(out, '{')), '}')
	case '[':
		return append(v.appendItems(append(out, '[')), ']')
	}
	return append(out, v.Text...)
}

func (v *Value) appendItems(out []byte) []byte {
	for i, item := range v.Items {
		if i > 0 {
			out = append(out, ',')
		}
		if v.Kind == '{' {
			out = append(appendQuoted(out, item.Key), ':')
		}
		out = item.appendTo(out)
	}
	return out
}

func appendQuoted(out []byte, text string) []byte {
	out, _ = jsontext.AppendQuote(out, text) // invalid UTF-8 becomes U+FFFD
	return out
}
