package wire

import (
	"fmt"

	"github.com/toolgen/toolgen/internal/tree"
)

// A frame is an object or array that is being read.
type frame struct {
	node           *tree.Schema // nil if the value was refused
	index          int          // of the current property or element; -1 before the first
	problemsBefore int
	array          bool
	secret         bool

	// For an object.
	ended     bool   // the closing brace has been read, and only defaults are left
	freeKey   []byte // the token of the current key, if that names no property
	filled    int    // how many properties have a value
	keysStart int    // where its part of Reader.keys starts

	// For uniqueItems; see unique.go.
	unique            bool
	digest, keyDigest uint64
	elementsStart     int // where its part of Reader.elements starts
	offset            int // where its current element starts in the source
}

// open takes the current value as an object or an array. It pushes a frame even
// for a refused value, so that each loop has one to close.
func (r *Reader) open(want kind) *frame {
	node := r.node
	if !r.is(want) {
		node = nil
	} else if len(r.frames) == maxDepth {
		r.tooDeep()
	}
	r.frames = append(r.frames, frame{})
	f := r.top()
	f.node, f.index, f.keysStart = node, -1, len(r.keys)
	f.problemsBefore, f.array, f.secret = r.problemsBefore, want == '[', r.secret
	return f
}

// close makes the whole object or array the value just taken.
func (r *Reader) close(f *frame) {
	r.problemsBefore, r.secret = f.problemsBefore, f.secret
	r.isKey, r.optional = false, false
	r.digest = f.digest
	if f.array {
		r.digest = ^f.digest // so that [] is not {}
	}
	r.keys = r.keys[:f.keysStart]
	r.frames = r.frames[:len(r.frames)-1]
}

func (r *Reader) top() *frame { return &r.frames[len(r.frames)-1] }

func (r *Reader) tooDeep() {
	r.beyondLimits = true
	r.stop(r.path(), fmt.Sprintf("expected at most %d levels of nesting", maxDepth))
}
