package wire

import (
	"context"
	"errors"
	"fmt"
	"math"
	"sync"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// An Output is an encoded result.
type Output struct {
	Content  string // "" if nothing was written
	Text     bool   // Content is plain text, not JSON
	Secret   bool   // Content holds a secret that the output schema does not show
	Partial  bool   // Content passed the limit, so the rest of an iterator was not read
	Attached []any  // what was given to [Writer.Attach], in order
}

// A Writer builds one result as compact JSON.
//
// Each value is written with a comma after it, and whatever closes an object or
// array takes the last one back. A value that fails is written as null, so the text
// is well formed at every step, and the first error is kept for the end.
type Writer struct {
	buf   []byte
	out   Output
	err   error
	depth int    // of pointers, slices and maps; see descend
	tag   string // members for the next object; see Tag

	preferred Types // see Prefer

	// An iterator is read until ctx ends, or until buf is longer than limit.
	ctx   context.Context
	limit int
}

var writers = sync.Pool{New: func() any { return new(Writer) }}

// Encode returns what from writes. It runs the Marshal methods of result types.
func Encode(from interface{ Write(*Writer) }) (Output, error) {
	return EncodeWithin(context.Background(), from, math.MaxInt)
}

// EncodeWithin is [Encode] for a result that may be an iterator. It reads no further
// once it has more than limit bytes. If the iterator fails, or ctx ends before it
// does, the error is a [*SourceError].
func EncodeWithin(ctx context.Context, from interface{ Write(*Writer) }, limit int) (Output, error) {
	w := writers.Get().(*Writer)
	w.ctx, w.limit = ctx, limit
	from.Write(w)
	out, err := w.out, w.err
	if err != nil {
		out = Output{}
	} else if len(w.buf) > 0 {
		out.Content = string(w.buf[:len(w.buf)-1])
	}
	if cap(w.buf) <= maxPooled {
		*w = Writer{buf: w.buf[:0]}
		writers.Put(w)
	}
	return out, err
}

// Text makes text the whole result, as it is.
func (w *Writer) Text(text string) { w.out.Content, w.out.Text = text, true }

// Attach adds something that goes beside the JSON, such as an image.
func (w *Writer) Attach(attachment any) { w.out.Attached = append(w.out.Attached, attachment) }

// BeginObject opens an object.
func (w *Writer) BeginObject() {
	w.buf = append(w.buf, '{')
	if w.tag != "" {
		w.buf, w.tag = append(w.buf, w.tag...), ""
	}
}

// Tag makes the next object start with member, the `"key":"value",` that
// names a member of a union.
func (w *Writer) Tag(member string) *Writer {
	w.tag = member
	return w
}

// Key writes a key that needs no escaping, and returns w for its value.
func (w *Writer) Key(name string) *Writer {
	w.buf = append(w.buf, '"')
	w.buf = append(w.buf, name...)
	w.buf = append(w.buf, '"', ':')
	return w
}

// EndObject closes an object.
func (w *Writer) EndObject() { w.end('}') }

// Null writes null.
func (w *Writer) Null() { w.literal("null") }

// Nullable starts on a runtime.Nullable, given its Set and Null fields. It
// writes null, or reports that there is a value to write.
func (w *Writer) Nullable(set, null bool) bool {
	if null || !set {
		w.Null()
	}
	return set && !null
}

// NotInUnion fails the result, because v's type is none of its union's members.
func (w *Writer) NotInUnion(v any) { w.fail(fmt.Errorf("%T is not a member of its union", v)) }

// Invalid UTF-8 in a result becomes U+FFFD, as it does in encoding/json.
var allowInvalidUTF8 = jsontext.AllowInvalidUTF8(true)

// JSON writes a value that is encoded already.
func (w *Writer) JSON(value []byte) {
	buf, err := jsontext.AppendFormat(w.buf, value, allowDuplicates, allowInvalidUTF8)
	if err != nil {
		w.fail(err)
		return
	}
	w.buf = append(buf, ',')
}

// An append straight to w.buf stores only its length. Any other assignment stores a
// pointer too, which is slow while the garbage collector runs.

func (w *Writer) literal(text string) {
	w.buf = append(w.buf, text...)
	w.buf = append(w.buf, ',')
}

func (w *Writer) string(text string) {
	for i := range len(text) {
		if !plainBytes[text[i]] {
			w.buf = append(appendString(w.buf, text), ',')
			return
		}
	}
	w.buf = append(w.buf, '"')
	w.buf = append(w.buf, text...)
	w.buf = append(w.buf, '"', ',')
}

// plainBytes are the ASCII characters that a JSON string holds as they are.
var plainBytes = func() (plain [256]bool) {
	for c := ' '; c < utf8.RuneSelf; c++ {
		plain[c] = c != '"' && c != '\\'
	}
	return plain
}()

// end closes an object or array, in place of the comma after its last value.
func (w *Writer) end(bracket byte) {
	if last := len(w.buf) - 1; w.buf[last] == ',' {
		w.buf = w.buf[:last]
	}
	w.buf = append(w.buf, bracket, ',')
}

// fail keeps the first error, and writes a value so that the text stays whole.
func (w *Writer) fail(err error) {
	if w.err == nil {
		w.err = err
	}
	w.Null()
}

// maxResultDepth is deeper than any result that ends, and well within the stack.
const maxResultDepth = 5000

var errCycle = errors.New("the result holds a cycle, or is nested too deeply")

// descend reports whether to follow a pointer, slice or map. If so, the caller
// decrements w.depth afterwards.
func (w *Writer) descend() bool {
	if w.depth == maxResultDepth || w.err != nil {
		w.fail(errCycle)
		return false
	}
	w.depth++
	return true
}

func appendString(dst []byte, text string) []byte {
	dst, _ = jsontext.AppendQuote(dst, text) // invalid UTF-8 becomes U+FFFD
	return dst
}

// appendEnd closes an object or array, in place of the comma after its last value.
func appendEnd(dst []byte, bracket byte) []byte {
	if dst[len(dst)-1] == ',' {
		dst = dst[:len(dst)-1]
	}
	return append(dst, bracket)
}
