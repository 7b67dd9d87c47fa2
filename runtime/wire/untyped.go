package wire

import (
	"encoding/json"
	"slices"
	"strconv"

	"github.com/toolgen/toolgen/internal/scrub"
	"github.com/toolgen/toolgen/internal/tree"
)

// This file takes values for which there is no Go type: to rewrite them, to check
// them only, or to give them to an interface.

// untypedKind says how to take the current value: as its schema asks, or else as
// it comes. It returns zero for a value that is refused already.
func (r *Reader) untypedKind() kind {
	if r.Null() {
		return 'n'
	}
	if r.node.Members() != nil {
		r.Variant()
		if !r.unread {
			return 0
		}
	}
	switch {
	case r.node.IsAny():
		r.unread = !r.stopped
		return r.kind
	case r.node.Type == tree.Null, r.node.Type == tree.Any: // null is all that it allows
		r.refuse("")
		r.skip()
		return 0
	}
	return kindOf(r.node.Type)
}

// discard takes the current value only to check it.
func (r *Reader) discard() {
	switch r.untypedKind() {
	case '"':
		r.string()
	case '0':
		r.number()
	case 't':
		r.bool()
	case '[':
		for r.beginArray(); r.nextItem(); {
			r.discard()
		}
	case '{':
		var seen keySet
		for r.BeginObject(); r.NextKey(); {
			r.untypedKey(seen.add)
			r.discard()
		}
	}
}

// appendValue takes the current value and appends it, as repaired, to dst.
func (r *Reader) appendValue(dst []byte) []byte {
	kind := r.untypedKind()
	if r.mode == redacting && r.secret && kind != 0 {
		r.skip()
		return appendString(dst, scrub.Mask)
	}
	switch kind {
	case '"':
		return r.appendString(dst)
	case '0':
		n := r.number()
		if r.mode == comparing || r.mode == identifying {
			exact := n.exact()
			return append(dst, exact.Key()...)
		}
		return append(dst, n.text...)
	case 't':
		return strconv.AppendBool(dst, r.bool())
	case '[':
		dst = append(dst, '[')
		for r.beginArray(); r.nextItem(); {
			dst = append(r.appendValue(dst), ',')
		}
		return appendEnd(dst, ']')
	case '{':
		dst = append(dst, '{')
		var seen keySet
		for r.BeginObject(); r.NextKey(); {
			dst = append(appendString(dst, r.untypedKey(seen.add)), ':')
			dst = append(r.appendValue(dst), ',')
		}
		return appendEnd(dst, '}')
	}
	return append(dst, "null"...)
}

// appendString is appendValue for a string.
func (r *Reader) appendString(dst []byte) []byte {
	text := r.string()
	if !r.Accepted() {
		return dst
	}
	if r.mode == identifying {
		text = normalize(text, r.node)
	}
	if token := r.token(); string(token[1:len(token)-1]) == text { // it has no escape, and needs none
		return append(dst, token...)
	}
	return appendString(dst, text)
}

// untypedKey returns the current key, and leaves r on its value. It asks isNew about
// a free key, to find duplicates.
func (r *Reader) untypedKey(isNew func(key string) bool) string {
	if !r.isKey {
		return r.Key()
	}
	key := r.string()
	if !isNew(key) && r.Accepted() {
		r.duplicateKey()
	}
	r.entryValue()
	return key
}

// A keySet holds the free keys of one object. Most objects have too few to be
// worth a map.
type keySet struct {
	first [8]string
	count int // of first
	rest  map[string]bool
}

// add adds key, and reports whether it is new.
func (s *keySet) add(key string) bool {
	switch {
	case slices.Contains(s.first[:s.count], key) || s.rest[key]:
		return false
	case s.count < len(s.first):
		s.first[s.count] = key
		s.count++
	case s.rest == nil:
		s.rest = map[string]bool{key: true}
	default:
		s.rest[key] = true
	}
	return true
}

// any takes the current value as encoding/json would for an interface, except
// that a number is a json.Number and so keeps its digits.
func (r *Reader) any() any {
	switch r.untypedKind() {
	case '"':
		return r.string()
	case '0':
		return json.Number(r.number().text)
	case 't':
		return r.bool()
	case '[':
		items := []any{}
		for r.beginArray(); r.nextItem(); {
			items = append(items, r.any())
		}
		return items
	case '{':
		members := map[string]any{}
		isNew := func(key string) bool {
			_, seen := members[key]
			return !seen
		}
		for r.BeginObject(); r.NextKey(); {
			key := r.untypedKey(isNew)
			members[key] = r.any()
		}
		return members
	}
	return nil
}
