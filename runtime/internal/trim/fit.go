package trim

import (
	"bytes"
	"fmt"
	"iter"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
)

// A trimmer cuts one JSON value from the top down. Each object or array shares its
// budget of bytes among its parts, and a part that is over its share is cut in turn.
type trimmer struct {
	partial      bool     // an array may have been longer than its text
	notes        []string // what was cut, a sentence for each
	droppedItems bool     // an array has lost elements, or an object members
	sawPaging    bool     // an object that was cut has a key such as "cursor"
}

const (
	// Each level reads its value again, so there must be few.
	maxDepth = 32
	// A value cut to less would say nothing.
	leastUseful = 24
	maxNotes    = 8
)

func (t *trimmer) note(path, format string, args ...any) {
	if path == "" {
		path = "The result"
	}
	if len(t.notes) < maxNotes {
		t.notes = append(t.notes, fmt.Sprintf("%.100s ", path)+fmt.Sprintf(format, args...))
	}
}

// fit returns value in at most budget bytes, if that can be done.
func (t *trimmer) fit(value []byte, budget int, path string, depth int) ([]byte, bool) {
	switch {
	case len(value) <= budget:
		return value, true
	case value[0] == '"' && budget >= len(`"…"`):
		t.note(path, "is cut from %d bytes.", len(value)-len(`""`))
		return []byte(String(string(value[:budget+1]), budget)), true
	case budget < len("[]") || depth == maxDepth:
	case value[0] == '[':
		return t.array(value, budget, path, depth), true
	case value[0] == '{':
		return t.object(value, budget, path, depth), true
	}
	return nil, false
}

// array keeps the whole elements that fit, or else part of the first.
func (t *trimmer) array(value []byte, budget int, path string, depth int) []byte {
	var kept [][]byte
	count := 0
	for element, end := range parts(value) {
		if count == 0 || end < budget {
			kept = append(kept, element)
		}
		count++
	}
	if len(kept) == 1 {
		first, ok := t.fit(kept[0], budget-len("[]"), path+"/0", depth+1)
		kept = nil
		if ok {
			kept = append(kept, first)
		}
	}
	switch {
	case len(kept) == count:
	case t.partial:
		t.note(path, "has the first %d items, and there are more.", len(kept))
	default:
		t.droppedItems = true
		t.note(path, "has the first %d of %d items.", len(kept), count)
	}
	return slices.Concat([]byte("["), bytes.Join(kept, []byte(",")), []byte("]"))
}

// parts returns the elements of an array, or the keys and values of an object in
// turn, each with the offset at which it ends.
func parts(value []byte) iter.Seq2[[]byte, int] {
	return func(yield func([]byte, int) bool) {
		dec := jsontext.NewDecoder(bytes.NewBuffer(value), jsontext.AllowDuplicateNames(true))
		_, _ = dec.ReadToken() // a fault shows again below
		for dec.PeekKind() != ']' && dec.PeekKind() != '}' {
			part, err := dec.ReadValue()
			end := int(dec.InputOffset())
			if err != nil || !yield(value[end-len(part):end], end) {
				return
			}
		}
	}
}
