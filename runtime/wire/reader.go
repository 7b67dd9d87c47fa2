package wire

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolgen/toolgen/internal/tree"
)

// A Reader walks JSON beside its schema. It always stands on one value, whose
// first token it has read; a Read function, or a loop that opens with
// BeginObject, takes that value.
type Reader struct {
	state

	// These keep their memory from call to call.
	sources  []*source
	frames   []frame    // the objects and arrays that are open
	keys     []keyState // one for each property of each open object
	scratch  []byte
	scout    scout
	elements []element
}

type state struct {
	// The current value.
	token    []byte
	node     *tree.Schema // resolved
	digest   uint64       // see fold
	mark     int          // how many problems there were before it
	kind     kind         // zero once reading has stopped
	nullable bool
	secret   bool
	optional bool // its key may be left out
	isKey    bool // it is the key of a map
	unread   bool

	input        Input
	in           *source // sources[depth-1]
	depth        int
	mode         mode
	stopped      bool
	beyondLimits bool // of nesting, or of a number's size
	unique       int  // how many open arrays have uniqueItems
	report       Report
	foreign      []int // the problems whose text comes from the user's code
}

// A mode says what a walk is for.
type mode uint8

const (
	decoding    mode = iota
	comparing        // equal values give equal text; defaults stay out
	identifying      // equal values give equal text, however they are spelled
	redacting        // secrets are replaced
)

// anything stands for a schema that is left out, as "items" may be.
var anything, _ = tree.Parse([]byte("{}"))

// advance reads the next token, and reports whether there was one.
func (r *Reader) advance() bool {
	if r.stopped {
		return false
	}
	token, err := r.in.next()
	if err != nil {
		r.malformed(err)
		return false
	}
	r.token, r.kind = token, kinds[token[0]]
	return true
}

func (r *Reader) malformed(err error) {
	syntax, ok := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case !ok || errors.Is(err, io.ErrUnexpectedEOF):
		r.stop("", "the JSON is cut off; expected the whole of it")
	case r.input.Schema.HasSecret(): // the cause quotes the text around the fault
		r.stop("", fmt.Sprintf("expected valid JSON, but there is a fault at byte %d", syntax.ByteOffset))
	default:
		r.stop("", fmt.Sprintf("expected valid JSON, but there is a fault at byte %d: %v", syntax.ByteOffset, syntax.Err))
	}
}

// expect makes the last token the start of the current value, which must fit s.
func (r *Reader) expect(s *tree.Schema, inSecret bool) {
	if s == nil {
		s = anything
	}
	r.node, r.nullable, r.secret = s.Resolve()
	r.secret = r.secret || inSecret
	r.mark, r.optional, r.isKey, r.unread = len(r.report.Problems), false, false, true
}

// valid reports whether the value just taken, and all within it, was accepted.
func (r *Reader) valid() bool { return len(r.report.Problems) == r.mark && !r.stopped }

// settle checks a value that the caller had no use for, such as a union's tag.
func (r *Reader) settle() {
	if r.unread {
		r.appendValue(make([]byte, 0, 64))
	}
}

// skip passes over the current value unchecked.
func (r *Reader) skip() {
	r.unread = false
	if r.kind != '{' && r.kind != '[' {
		return
	}
	for depth := r.in.dec.StackDepth(); r.advance() && r.in.dec.StackDepth() >= depth; {
		if r.in.dec.StackDepth() > maxDepth && r.mode != redacting {
			r.tooDeep()
		}
	}
	r.leaveSource()
}

// text returns the contents of the current token, a string, until the next call.
func (r *Reader) text() []byte { return unquote(r.token, &r.scratch) }

func (r *Reader) pushSource(data []byte) {
	if r.depth == len(r.sources) {
		r.sources = append(r.sources, new(source))
	}
	r.in = r.sources[r.depth]
	r.depth++
	r.in.reset(data)
}

// leaveSource returns to the outer text if the last token ended an inner one.
func (r *Reader) leaveSource() {
	if r.depth > 1 && r.in.dec.StackDepth() == 0 {
		r.depth--
		r.in = r.sources[r.depth-1]
	}
}

// substitute goes on with value, which is valid JSON, in place of the last token.
func (r *Reader) substitute(value []byte) {
	if r.token, r.kind = value, kinds[value[0]]; r.kind == '{' || r.kind == '[' {
		r.pushSource(value)
		r.advance()
	}
}

// is reports whether the current value is of the wanted kind. If it is not, it
// is repaired where that loses nothing, and otherwise refused.
func (r *Reader) is(want kind) bool {
	r.unread = false
	return r.kind == want || r.convert(want)
}

func (r *Reader) convert(want kind) bool {
	switch {
	case r.kind == '0' && want == '"':
		r.repair("read a number as a string")
		r.substitute(fmt.Appendf(nil, `"%s"`, r.token))
		return true
	case r.kind == '"':
		inner := r.text()
		if want == '{' || want == '[' {
			inner = trimSpace(inner)
		}
		if holdsJSON(inner, want) {
			r.repair("read the JSON inside a string")
			r.substitute(bytes.Clone(inner))
			return true
		}
	}
	r.refuse("")
	r.skip()
	return false
}

// holdsJSON reports whether text is exactly one JSON value of the wanted kind.
func holdsJSON(text []byte, want kind) bool {
	return len(text) > 0 && kinds[text[0]] == want && text[len(text)-1] > ' ' &&
		jsontext.Value(text).IsValid(allowDuplicates)
}

// null takes the current value if it is a null that the schema allows, and
// reports whether it did.
func (r *Reader) null() bool {
	null := r.kind == 'n' && r.nullable
	r.unread, r.digest = !null, 'n'
	return null
}

// Nullable starts on a runtime.Nullable, given its Set and Null fields. It
// reports whether there is a value to read.
func (r *Reader) Nullable(set, null *bool) bool {
	*set, *null = true, r.null()
	return !*null
}

// Validate runs v's own check on the value just read, unless that was refused.
func (r *Reader) Validate(v interface{ Validate() error }) {
	if !r.valid() {
		return
	}
	if err := v.Validate(); err != nil {
		r.foreignProblem(err.Error())
	}
}
