package wire

import (
	"encoding/json"

	"github.com/toolgen/toolgen/internal/scrub"
	"github.com/toolgen/toolgen/internal/tree"
)

// shape says how to take the current value where no Go type does: as its schema
// asks, or as it comes. It returns zero for a value that is refused already.
func (r *Reader) shape() kind {
	if r.null() {
		return 'n'
	}
	if r.node.Members() != nil {
		if r.Variant(); !r.unread {
			return 0
		}
	}
	switch r.node.Type {
	case tree.Any:
		if r.node.AnyOf == nil {
			r.unread = !r.stopped
			return r.kind
		}
		fallthrough // its one alternative is null
	case tree.Null:
		r.refuse("")
		r.skip()
		return 0
	}
	return typeKinds[r.node.Type]
}

// appendValue takes the current value and appends it, as repaired, to dst.
func (r *Reader) appendValue(dst []byte) []byte {
	shape := r.shape()
	if r.mode == redacting && r.secret && shape != 0 {
		r.skip()
		return appendString(dst, scrub.Mask)
	}
	switch shape {
	case '"':
		text := r.string()
		if r.mode == identifying && r.valid() {
			text = normalize(text, r.node)
		}
		return appendString(dst, text)
	case '0':
		n := r.number()
		if r.mode == comparing || r.mode == identifying {
			exact := n.exact()
			return append(dst, exact.Key()...)
		}
		return append(dst, n.text...)
	case 't':
		r.bool()
		return append(dst, r.token...)
	case '[':
		dst = append(dst, '[')
		for r.beginArray(); r.nextItem(); {
			dst = append(r.appendValue(dst), ',')
		}
		return appendEnd(dst, ']')
	case '{':
		dst = append(dst, '{')
		var seen map[string]bool
		for r.BeginObject(); r.NextKey(); {
			if r.isKey && seen == nil {
				seen = map[string]bool{}
			}
			dst = append(appendString(dst, untypedKey(r, seen, true)), ':')
			dst = append(r.appendValue(dst), ',')
		}
		return appendEnd(dst, '}')
	}
	return append(dst, "null"...)
}

// untypedKey returns the current key, and leaves r on its value. It enters a
// free key in seen, to find duplicates.
func untypedKey[V any](r *Reader, seen map[string]V, placeholder V) string {
	if !r.isKey {
		return r.Key()
	}
	key := r.string()
	if _, duplicate := seen[key]; duplicate && r.valid() {
		r.duplicateKey()
	}
	seen[key] = placeholder
	r.entryValue()
	return key
}

// any takes the current value as encoding/json would for an interface, except
// that a number is a json.Number and so keeps its digits.
func (r *Reader) any() any {
	switch r.shape() {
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
		for r.BeginObject(); r.NextKey(); {
			key := untypedKey(r, members, nil)
			members[key] = r.any()
		}
		return members
	}
	return nil
}
