package wire

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// A Problem is something wrong with one value, or a repair made to it.
type Problem struct {
	Path    string `json:"path"` // a JSON Pointer into the arguments
	Message string `json:"message"`
}

// A Report is what came of reading arguments. They are valid if it has no Problems.
type Report struct {
	Problems []Problem // in the order of the text; they quote no secret
	Repairs  []Problem // near misses that were accepted
	Secrets  []string  // the text of each secret value
}

// How many bytes of other people's text a problem repeats.
const (
	maxQuoted   = 60
	maxPathStep = 128
	maxUserText = 1000
)

// refuse reports that the current value does not fit its schema. The hint may
// give away the value, so it is left out for a secret.
func (r *Reader) refuse(hint string) {
	if r.stopped {
		return
	}
	r.refuseFor(expectation(r.node, r.nullable), hint)
}

// refuseFor is refuse with an expectation that comes from the Go type.
func (r *Reader) refuseFor(expected, hint string) {
	message := "expected " + expected + ", got " + r.show(r.token())
	if !r.secret {
		message += hint
	}
	if r.isKey {
		message = "as a key, " + message
	}
	r.problem(message + r.omitHint())
}

// omitHint helps a model that sends "" for a value that it does not have.
func (r *Reader) omitHint() string {
	if r.optional && r.isEmptyString() {
		return "; to give no value, omit the key"
	}
	return ""
}

// show describes the value that starts with token.
func (r *Reader) show(token []byte) string {
	switch first := kinds[token[0]]; {
	case first == '{':
		return "an object"
	case first == '[':
		return "an array"
	// A string may be a broken object with a secret in it.
	case first != 'n' && (r.secret || r.node.HasSecret()):
		return "a value that is not shown"
	}
	return clip(string(token[:min(len(token), maxQuoted+1)]), maxQuoted)
}

func (r *Reader) problem(message string) { r.problemAt(r.path(), message) }

func (r *Reader) problemAt(path, message string) {
	if r.stopped {
		return
	}
	r.report.Problems = append(r.report.Problems, Problem{path, message})
	if len(r.report.Problems) == maxProblems {
		r.stopped, r.kind = true, 0
	}
}

// userProblem reports text from the user's code, which finish scrubs.
func (r *Reader) userProblem(message string) {
	if !r.stopped {
		r.userProblems = append(r.userProblems, len(r.report.Problems))
		r.problem(message + r.omitHint())
	}
}

// stop reports a problem after which there is no reading on.
func (r *Reader) stop(path, message string) {
	r.problemAt(path, message)
	r.stopped, r.kind = true, 0
}

// path returns the JSON Pointer of the current value. It ends at a secret map,
// whose keys are part of the secret.
func (r *Reader) path() string {
	var path strings.Builder
	var scratch []byte
	for i := range r.frames {
		switch f := &r.frames[i]; {
		case f.array:
			path.WriteString("/" + strconv.Itoa(f.index))
		case f.freeKey == nil:
			path.WriteString(pointerStep(f.node.Properties[f.index].Name))
		case f.secret:
			return path.String()
		default:
			key := unquote(f.freeKey, &scratch)
			path.WriteString(pointerStep(clip(string(key[:min(len(key), maxPathStep+1)]), maxPathStep)))
		}
	}
	return path.String()
}

func pointerStep(key string) string { return string(jsontext.Pointer("").AppendToken(key)) }

// clip cuts text to about limit bytes, between characters.
func clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	for limit > 0 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return text[:limit] + "…"
}
