package wire

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolgen/toolgen/runtime/schema"
)

// isNewPlainItem reports whether the current token, the element at index i, is a
// value that has one spelling and differs from those before it. A short list of
// such, with no repair in it, is unique without a second reading.
func (r *Reader) isNewPlainItem(i int) bool {
	switch r.kind {
	case '"':
		if bytes.IndexByte(r.token, '\\') >= 0 {
			return false
		}
	case '0':
		if _, places, short := shortDecimal(r.token); !short || places > 0 {
			return false
		}
	default:
		return false
	}
	if i == len(r.items) || slices.ContainsFunc(r.items[:i], func(item []byte) bool { return bytes.Equal(item, r.token) }) {
		return false
	}
	r.items[i] = r.token
	return true
}

// checkUnique reads a valid array again to compare its elements as repaired,
// so that "1" and 1, or 1 and 1.0, are the same number.
func (r *Reader) checkUnique(s *schema.Schema, array []byte) {
	again := newReader(s, array, comparing)
	defer again.release()
	first := map[string]int{}
	key := make([]byte, 0, 64)
	for again.beginArray(); again.nextItem(); {
		key = again.appendValue(key[:0])
		if key[0] == '{' || key[0] == '[' {
			sorted := jsontext.Value(key)
			_ = sorted.Format(jsontext.ReorderRawObjects(true)) // it is valid
			key = sorted
		}
		if i, seen := first[string(key)]; seen {
			r.problem(fmt.Sprintf("expected no item twice, but items %d and %d are equal", i, len(first)))
			return
		}
		first[string(key)] = len(first)
	}
}
