// Package trim cuts a result to a size, and says what it cut.
package trim

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// Text cuts valid UTF-8 that is longer than limit, which is at least 64. It
// returns the part that it kept, both with a note on the cut and alone.
func Text(text string, limit int) (noted, kept string) {
	note := fmt.Sprintf("\n[Truncated: the whole has %d bytes.]", len(text))
	end := limit - len(note)
	for !utf8.RuneStart(text[end]) {
		end--
	}
	kept = strings.Clone(text[:end])
	return kept + note, kept
}

// String cuts a JSON string, quotes included, to limit, which is at least 5.
func String(quoted string, limit int) string {
	if len(quoted) <= limit {
		return quoted
	}
	const end = `…"`
	// The cut may fall within a character, an escape or a pair of them.
	for length := limit - len(end); ; length-- {
		if cut := quoted[:length] + end; jsontext.Value(cut).IsValid() {
			return cut
		}
	}
}

// noteKey is where the note goes in a JSON result.
const noteKey = `"_truncated"`

// JSON is [Text] for compact JSON. It cuts the largest arrays and strings first,
// so that small members such as a cursor or a total stay whole.
//
// The note is one more key of an object. Any other value, which has no room for
// it, goes into an object under "result". If nothing can be kept, kept is "".
func JSON(value string, limit int) (noted, kept string) {
	const frame = len(`{"result":,` + noteKey + `:}`)
	noteLimit := min(400, limit/3)
	var t trimmer
	cut, _ := t.fit([]byte(value), limit-frame-noteLimit, "", 0)
	kept = string(cut)

	quoted, _ := jsontext.AppendQuote(nil, "Too long to show whole. "+strings.Join(t.notes, " ")) // it is valid UTF-8
	note := noteKey + ":" + String(string(quoted), noteLimit) + "}"
	switch {
	case kept == "" || kept == "{}":
		return "{" + note, kept
	case kept[0] == '{' && !strings.Contains(kept, noteKey):
		return kept[:len(kept)-1] + "," + note, kept
	}
	return `{"result":` + kept + "," + note, kept
}

type trimmer struct{ notes []string }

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

// parts returns the elements of an array, or the keys and values of an object, as
// long as keep returns true, and how many there are in all.
func parts(value []byte, keep func(end int) bool) (kept [][]byte, count int) {
	dec := jsontext.NewDecoder(bytes.NewBuffer(value), jsontext.AllowDuplicateNames(true))
	for _, err := dec.ReadToken(); err == nil && dec.PeekKind() != ']' && dec.PeekKind() != '}'; count++ {
		var part []byte
		part, err = dec.ReadValue()
		if end := int(dec.InputOffset()); err == nil && (count == 0 || keep(end)) {
			kept = append(kept, value[end-len(part):end])
		}
	}
	return kept, count
}

// array keeps the whole elements that fit, or else part of the first.
func (t *trimmer) array(value []byte, budget int, path string, depth int) []byte {
	kept, count := parts(value, func(end int) bool { return end < budget })
	if len(kept) == 1 {
		first, ok := t.fit(kept[0], budget-len("[]"), path+"/0", depth+1)
		if kept[0] = first; !ok {
			kept = nil
		}
	}
	if len(kept) < count {
		t.note(path, "has the first %d of %d items.", len(kept), count)
	}
	return slices.Concat([]byte("["), bytes.Join(kept, []byte(",")), []byte("]"))
}

// object cuts its largest value if that is enough, and otherwise gives its largest
// values an equal share of what the others leave. If there are too many keys for
// that, as in a map, it keeps the first.
func (t *trimmer) object(value []byte, budget int, path string, depth int) []byte {
	// More members than this cannot all be kept.
	seen := 0
	members, count := parts(value, func(int) bool { seen++; return seen < budget })
	if len(members) == count {
		if cut, ok := t.largest(value, members, budget, path, depth); ok {
			return cut
		}
	}
	share := fairShare(members, budget)
	out := []byte("{")
	kept := 0
	for pair := range slices.Chunk(members, 2) {
		if len(pair) < 2 {
			break
		}
		key, room := pair[0], budget-len(out)-len(pair[0])-len(":}")
		if share >= leastUseful {
			room = min(room, share)
		} else if kept > 0 && len(pair[1]) > room {
			continue
		}
		if fitted, ok := t.fit(pair[1], room, path+"/"+string(key[1:len(key)-1]), depth+1); ok {
			out = append(append(append(append(out, key...), ':'), fitted...), ',')
			kept++
		}
	}
	if kept < count/2 {
		t.note(path, "has %d of %d keys.", kept, count/2)
	}
	return append(bytes.TrimSuffix(out, []byte(",")), '}')
}

// largest fits an object by cutting its largest value alone, if that can be done.
func (t *trimmer) largest(value []byte, members [][]byte, budget int, path string, depth int) ([]byte, bool) {
	var key, largest []byte
	start, offset := 0, len("{")
	for pair := range slices.Chunk(members, 2) {
		offset += len(pair[0]) + len(":")
		if len(pair[1]) > len(largest) {
			key, largest, start = pair[0], pair[1], offset
		}
		offset += len(pair[1]) + len(",")
	}
	room := budget - (len(value) - len(largest))
	if largest[0] == '{' && room < budget/2 && budget > len(members)*leastUseful { // it would lose its own small members
		return nil, false
	}
	cut, ok := t.fit(largest, room, path+"/"+string(key[1:len(key)-1]), depth+1)
	if !ok {
		return nil, false
	}
	return slices.Concat(value[:start], cut, value[start+len(largest):]), true
}

// fairShare returns the greatest size to which an object's values can be limited
// so that it fits the budget.
func fairShare(members [][]byte, budget int) int {
	budget -= len("{")
	var sizes []int
	for i, part := range members {
		if budget--; i%2 == 0 { // a colon, a comma or the closing brace
			budget -= len(part)
		} else {
			sizes = append(sizes, len(part))
		}
	}
	slices.Sort(sizes)
	for i, size := range sizes {
		if share := budget / (len(sizes) - i); size > share {
			return share
		}
		budget -= size
	}
	return 0
}
