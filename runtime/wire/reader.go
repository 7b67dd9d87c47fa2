package wire

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolgen/toolgen/internal/scrub"
	"github.com/toolgen/toolgen/internal/tree"
)

// A Reader walks JSON beside its schema, once, from the first token to the last.
//
// It always stands on one value, the current one, whose first token it has read.
// The caller takes that value with a Read function, or with a loop that opens
// with [Reader.BeginObject]. Taking a value checks it, and repairs it if need be.
type Reader struct {
	// The methods keep these invariants:
	//
	//   - Every value is checked exactly once. If the caller moves on without taking
	//     a value, it is still unread, and checkUnread takes it.
	//   - A value that is refused is passed over whole, so reading goes on at the next.
	//   - Once a value has been taken, the fields of the current value describe it
	//     until the next token is read. So Accepted, Validate and the refusals of the
	//     Read functions apply to it, also if it was an object or an array.
	//   - There is a frame for each loop that the caller is in, even one over a
	//     refused value. The frames spell the path of the current value.
	//   - After a fault in the JSON or too many problems, the Reader has stopped.
	//     Every read then gives a zero value and every loop ends, so the caller
	//     needs no error handling.
	//
	// Tokens come from a stack of sources. The arguments are at the bottom. A default,
	// or JSON that was sent inside a string, is pushed while it is being read, and is
	// checked by the same code as any other value.
	state

	// These keep their memory from call to call.
	sources  []*source
	frames   []frame    // the objects and arrays that are open
	keys     []keyState // one for each property of each open object
	elements []element  // those of each open array that has uniqueItems
	finder   tagFinder
	scratch  []byte // the contents of the last string that had escapes
}

// state is the part of a Reader that starts at zero for each call.
type state struct {
	// The current value.
	node           *tree.Schema // what it must fit, resolved
	nullable       bool         // null fits as well
	secret         bool         // it is a secret, or lies within one
	optional       bool         // its key may be left out
	isKey          bool         // it is the key of a map
	unread         bool         // nothing has taken it yet
	kind           kind         // of the last token; zero once reading has stopped
	replaced       bool         // replacement stands for the last token
	replacement    []byte
	problemsBefore int    // how many problems there were when it began
	digest         uint64 // see unique.go

	input        Input
	mode         mode
	in           *source // the top of the stack: sources[sourceCount-1]
	sourceCount  int
	uniqueArrays int // how many open arrays have uniqueItems
	defaults     int // how many have been filled in
	stopped      bool
	beyondLimits bool            // of nesting, or of a number's size
	shortStrings strings.Builder // see newString
	report       Report
	userProblems []int // the indexes of the problems whose text comes from the user's code
}

// A mode says what a walk is for.
type mode uint8

const (
	decoding    mode = iota // to run a call
	comparing               // to compare the elements of an array: numbers have one spelling, and defaults stay out
	identifying             // to compare calls: all values have one spelling, and defaults are filled in
	redacting               // to log a value: secrets are replaced
)

// The limits on one call's arguments, beside [tree.MaxNumberSize].
const (
	maxDepth    = 100  // levels of nesting
	maxProblems = 20   // reading stops at this many
	maxRepairs  = 1000 // more are made, but not listed
)

// anything stands for a schema that is left out, as "items" may be.
var anything, _ = tree.Parse([]byte("{}"))

var readers = sync.Pool{New: func() any { return new(Reader) }}

// maxPooled is the size of the largest buffer that is kept for the next call.
const maxPooled = 1 << 20

// newReader returns a Reader whose current value is the whole of data.
func newReader(in Input, data []byte, m mode) *Reader {
	r := readers.Get().(*Reader)
	r.input, r.mode = in, m
	if in.Schema.Type == tree.Object && isEmptyArguments(data) {
		r.repair("read empty arguments as {}")
		data = []byte("{}")
	}
	r.pushSource(data)
	r.advance()
	r.expect(in.Schema, false)
	return r
}

// finish checks what follows the value, and releases r.
func (r *Reader) finish() Report {
	r.checkUnread()
	if args := r.sources[0]; !r.stopped && args.end < len(args.data) {
		r.checkRest(args.data[:args.end], args.data[args.end:])
	}
	// Only now are all the secrets known that a user's error might repeat.
	for _, i := range r.userProblems {
		problem := &r.report.Problems[i]
		problem.Message = clip(scrub.Text(problem.Message, r.report.Secrets), maxUserText)
	}
	report := r.report
	r.release()
	return report
}

func (r *Reader) checkRest(value, rest []byte) {
	switch rest := trimSpace(rest); {
	case len(rest) == 0:
	case bytes.Equal(rest, trimSpace(value)):
		r.repair("read arguments that were sent twice once")
	default:
		r.stop("", "expected one JSON value, but more text follows it")
	}
}

func (r *Reader) release() {
	if cap(r.scratch) > maxPooled || len(r.sources[0].data) > maxPooled {
		return
	}
	r.state = state{}
	r.frames = r.frames[:0]
	r.keys = r.keys[:0]
	r.elements = r.elements[:0]
	readers.Put(r)
}

// advance reads the next token, and reports whether there was one.
func (r *Reader) advance() bool {
	if r.stopped {
		return false
	}
	kind, err := r.in.next()
	if err != nil {
		return r.recoverFrom(err)
	}
	r.kind, r.replaced = kind, false
	return true
}

// recoverFrom is advance after a fault in the JSON, which it repairs or reports.
func (r *Reader) recoverFrom(err error) bool {
	if r.repairControlCharacters() {
		return r.advance()
	}
	syntax, ok := errors.AsType[*jsontext.SyntacticError](err)
	const invalid = "expected valid JSON, but there is a fault at byte %d"
	switch {
	case !ok || errors.Is(err, io.ErrUnexpectedEOF):
		r.stop("", "the JSON is cut off; expected the whole of it")
	case r.input.Schema.HasSecret(): // the cause quotes the text around the fault
		r.stop("", fmt.Sprintf(invalid, syntax.ByteOffset))
	default:
		r.stop("", fmt.Sprintf(invalid+": %v", syntax.ByteOffset, syntax.Err))
	}
	return false
}

// token returns the last token, as it was written or as it was repaired.
func (r *Reader) token() []byte {
	if r.replaced {
		return r.replacement
	}
	return r.in.token()
}

// text returns the contents of the last token, a string, until the next call.
func (r *Reader) text() []byte { return unquote(r.token(), &r.scratch) }

// expect makes the last token the start of the current value, which must fit s.
func (r *Reader) expect(s *tree.Schema, inSecret bool) {
	if s == nil {
		s = anything
	}
	node, nullable, secret := s.Resolve()
	r.node, r.nullable, r.secret = node, nullable, secret || inSecret
	r.optional, r.isKey, r.unread = false, false, true
	r.problemsBefore = len(r.report.Problems)
}

// is takes the current value, and reports whether it is of the wanted kind. If it
// is not, it is repaired where that loses nothing, and otherwise refused.
func (r *Reader) is(want kind) bool {
	r.unread = false
	return r.kind == want || r.convert(want)
}

// Null takes the current value if it is a null that the schema allows, and
// reports whether it did.
func (r *Reader) Null() bool {
	null := r.kind == 'n' && r.nullable
	r.unread, r.digest = !null, 'n'
	return null
}

// Accepted reports whether the value just taken, and all within it, fits its schema.
func (r *Reader) Accepted() bool { return len(r.report.Problems) == r.problemsBefore && !r.stopped }

// checkUnread takes a value that the caller had no use for, such as a union's tag.
func (r *Reader) checkUnread() {
	if r.unread {
		r.discard()
	}
}

// skip passes over the current value unchecked.
func (r *Reader) skip() {
	r.unread = false
	if r.kind != '{' && r.kind != '[' {
		return
	}
	depth := r.in.depth()
	for r.advance() && r.in.depth() >= depth {
		if r.in.depth() > maxDepth && r.mode != redacting {
			r.tooDeep()
		}
	}
	r.leaveSource()
}

// substitute goes on with value, which is valid JSON, in place of the last token.
func (r *Reader) substitute(value []byte) {
	if first := kinds[value[0]]; first != '{' && first != '[' {
		r.kind, r.replaced, r.replacement = first, true, value
		return
	}
	r.pushSource(value)
	r.advance()
}

func (r *Reader) pushSource(data []byte) {
	if r.sourceCount == len(r.sources) {
		r.sources = append(r.sources, new(source))
	}
	r.in = r.sources[r.sourceCount]
	r.sourceCount++
	r.in.reset(data)
}

// leaveSource returns to the outer text if the last token ended an inner one.
func (r *Reader) leaveSource() {
	if r.sourceCount > 1 && r.in.depth() == 0 {
		r.sourceCount--
		r.in = r.sources[r.sourceCount-1]
	}
}

// Nullable starts on a runtime.Nullable, given its Set and Null fields. It
// reports whether there is a value to read.
func (r *Reader) Nullable(set, null *bool) bool {
	*set, *null = true, r.Null()
	return !*null
}

// Validate runs v's own check on the value just read, unless that was refused.
func (r *Reader) Validate(v interface{ Validate() error }) {
	if !r.Accepted() {
		return
	}
	if err := v.Validate(); err != nil {
		r.userProblem(err.Error())
	}
}
