package wire

import (
	"bytes"
	"fmt"
	"sync"

	"github.com/toolgen/toolgen/internal/scrub"
	"github.com/toolgen/toolgen/internal/tree"
)

// The limits on one call's arguments, beside [tree.MaxNumberSize].
const (
	maxDepth    = 100  // levels of nesting
	maxProblems = 20   // reading stops at this many
	maxRepairs  = 1000 // more are made, but not listed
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
	Secrets  []string  // the text of each secret value, for scrubbing
}

// Decode checks args against s, which comes from [tree.Parse], while into
// reads them. It runs the Validate and Unmarshal methods of argument types.
func Decode(s *tree.Schema, args []byte, into interface{ Read(*Reader) }) Report {
	return Input{Schema: s}.Decode(args, into)
}

// Canonical checks args against s and returns them as they will run: repaired,
// with defaults filled in, and compact. It runs none of the user's code, and
// returns nil if there are problems.
func Canonical(s *tree.Schema, args []byte) ([]byte, Report) {
	return Input{Schema: s}.Canonical(args)
}

// CheckResult returns an error if value, a result, does not fit s as it stands.
// The limits on arguments do not bind a result, so what lies beyond them passes.
// The error is meant for a log, so it quotes none of value.
func CheckResult(s *tree.Schema, value []byte) error {
	r := newReader(Input{Schema: s}, value, decoding)
	r.secret = true
	r.settle()
	beyondLimits := r.beyondLimits
	report := r.finish()
	switch {
	case beyondLimits:
	case report.Problems != nil:
		return fmt.Errorf("it does not fit the output schema at %q: %s", report.Problems[0].Path, report.Problems[0].Message)
	case report.Repairs != nil:
		return fmt.Errorf("it does not fit the output schema at %q: the JSON type differs", report.Repairs[0].Path)
	}
	return nil
}

var readers = sync.Pool{New: func() any { return new(Reader) }}

// maxPooled is the size of the largest buffer that is kept for the next call.
const maxPooled = 1 << 20

// newReader returns a Reader whose current value is the whole of data.
func newReader(in Input, data []byte, m mode) *Reader {
	r := readers.Get().(*Reader)
	r.input, r.mode = in, m
	if in.Schema.Type == tree.Object && (len(data) == 0 || data[0] != '{') {
		if text := trimSpace(data); len(text) == 0 || string(text) == "null" {
			r.repair("read empty arguments as {}")
			data = []byte("{}")
		}
	}
	r.pushSource(data)
	r.advance()
	r.expect(in.Schema, false)
	return r
}

// finish checks what follows the value, and releases r.
func (r *Reader) finish() Report {
	r.settle()
	if in := r.sources[0]; !r.stopped && in.end < len(in.data) {
		switch rest := trimSpace(in.data[in.end:]); {
		case len(rest) == 0:
		case bytes.Equal(rest, trimSpace(in.data[:in.end])):
			r.repair("read arguments that were sent twice once")
		default:
			r.stop("", "expected one JSON value, but more text follows it")
		}
	}
	// Only now are all the secrets known that a user's error might repeat.
	for _, i := range r.foreign {
		r.report.Problems[i].Message = clip(scrub.Text(r.report.Problems[i].Message, r.report.Secrets), maxForeignText)
	}
	report := r.report
	r.release()
	return report
}

func (r *Reader) release() {
	if cap(r.scratch) > maxPooled || len(r.sources[0].data) > maxPooled {
		return
	}
	r.state = state{}
	r.frames, r.keys, r.elements = r.frames[:0], r.keys[:0], r.elements[:0]
	readers.Put(r)
}

// trimSpace trims what JSON takes for space, which is less than Unicode does.
func trimSpace(text []byte) []byte { return bytes.Trim(text, " \t\r\n") }
