package toolmcp

import (
	"encoding/json"
	"strings"

	"github.com/toolgen/toolgen/internal/tree"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/wire"
)

// structured returns a successful result as JSON that fits the listed output
// schema, or "" if it has no such form.
func (t *tool) structured(r runtime.Result) string {
	if r.Truncated && r.Value != "" {
		if noted := t.withNote(r); noted != "" && t.fits(noted) {
			return noted
		}
	}

	value := r.Value
	if value == "" && !r.IsText {
		if t.Func == nil || r.Truncated {
			return "" // the value is lost
		}
		value = "null" // a Func returned nil
	}
	whole := t.wrap(value, r.IsText)
	// What a generated tool writes fits its schema, unless it has been cut.
	knownToFit := t.Func == nil && !r.Truncated
	if knownToFit || t.fits(whole) {
		return whole
	}
	return ""
}

// withNote returns a result that was cut, with the note that says so. It returns ""
// if the note could be kept only by giving the result another shape.
func (t *tool) withNote(r runtime.Result) string {
	// The runtime adds the note to an object as one more key, if it can. Any other
	// JSON it puts under "result", with the note beside it.
	noteIsInside := strings.HasPrefix(r.Content, strings.TrimSuffix(r.Value, "}"))
	switch {
	case r.IsText || noteIsInside:
		return t.wrap(r.Content, r.IsText)
	case t.listed.Wrapped:
		return r.Content
	}
	return ""
}

// wrap returns a value as structured content holds it.
func (t *tool) wrap(value string, isText bool) string {
	if isText {
		quoted, _ := json.Marshal(value) // a string cannot fail
		value = string(quoted)
	}
	switch {
	case t.listed.Wrapped:
		return `{"` + tree.MCPResultKey + `":` + value + "}"
	case t.listed.NullIsEmpty && value == "null":
		return "{}"
	}
	return value
}

func (t *tool) fits(structured string) bool {
	output, err := t.output()
	if err != nil {
		return false
	}
	_, report := wire.Input{Schema: output}.Canonical([]byte(structured))
	return report.Problems == nil && report.Repairs == nil
}
