// Package trim cuts a result to a size, and says what it cut.
package trim

import (
	"fmt"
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
// and keeps a cursor or a total in preference to other members.
//
// The note is one more key of an object. Any other value, which has no room for
// it, goes into an object under "result". If nothing can be kept, kept is "".
func JSON(value string, limit int) (noted, kept string) {
	return new(trimmer).cut(value, limit)
}

// Partial is [JSON] for a value with an array that was read only until it passed
// the limit, as an iterator's is. Its note gives no total, as none is known.
func Partial(value string, limit int) (noted, kept string) {
	t := trimmer{partial: true}
	return t.cut(value, limit)
}

func (t *trimmer) cut(value string, limit int) (noted, kept string) {
	const frame = len(`{"result":,` + noteKey + `:}`)
	noteLimit := min(400, limit/3)
	cut, _ := t.fit([]byte(value), limit-frame-noteLimit, "", 0)
	kept = string(cut)

	// The note may also use the room that the value has left.
	note := noteKey + ":" + t.summary(min(600, limit-frame-len(kept))) + "}"
	switch {
	case kept == "" || kept == "{}":
		return "{" + note, kept
	case kept[0] == '{' && !strings.Contains(kept, noteKey):
		return kept[:len(kept)-1] + "," + note, kept
	}
	return `{"result":` + kept + "," + note, kept
}

// summary returns the note as a JSON string of at most limit bytes.
//
// A tool makes its cursor for the whole page, so a model that follows the cursor
// of a cut one misses the rest of it. That warning is the last thing to be cut.
func (t *trimmer) summary(limit int) string {
	const (
		opening = "Too long to show whole."
		warning = "Ask for fewer items: any cursor or next page skips the cut ones."
	)
	note := strings.Join(t.notes, " ")
	if t.partial {
		note += " Reading stopped early, so the total is not known."
	}
	switch {
	case !t.partial && !t.droppedItems && !t.sawPaging:
		note = opening + " " + note
	case len(opening)+len(warning)+len(note)+len(`"  "`) <= limit:
		note = opening + " " + note + " " + warning
	default:
		note = warning + " " + note
	}
	quoted, _ := jsontext.AppendQuote(nil, note) // it is valid UTF-8
	return String(string(quoted), limit)
}
