package wire

import "fmt"

// beginArray takes the current value as an array. The caller must then call
// nextItem until it returns false.
func (r *Reader) beginArray() {
	f := r.open('[')
	// The other modes read text that has been checked before.
	checking := r.mode == decoding || r.mode == identifying
	if f.node != nil && f.node.UniqueItems && checking {
		f.unique, f.elementsStart = true, len(r.elements)
		r.uniqueArrays++
	}
}

// nextItem moves to the array's next element. It returns false at the end, or at
// the first element that is one too many.
func (r *Reader) nextItem() bool {
	r.checkUnread()
	f := r.top()
	if r.digesting() {
		r.addToDigest(f)
	}
	if f.node == nil || !r.advance() {
		r.close(f)
		return false
	}
	f.index++
	if most := f.node.MaxItems; most != nil && f.index == *most {
		r.skipItems(f)
	}
	if r.kind == ']' || r.stopped {
		r.endArray(f)
		return false
	}
	f.offset = r.in.start
	r.expect(f.node.Items, f.secret)
	return true
}

// skipItems counts the rest of an array. It stores nothing, because three bytes
// of JSON can stand for a struct of any size.
func (r *Reader) skipItems(f *frame) {
	for r.kind != ']' && !r.stopped {
		r.skip()
		r.advance()
		f.index++
	}
}

// endArray checks the array as a whole.
func (r *Reader) endArray(f *frame) {
	node, count, text := f.node, f.index, r.in.data
	r.leaveSource()
	r.close(f)
	if !within(count, node.MinItems, node.MaxItems) {
		r.problem(fmt.Sprintf("expected %s, got %s", expectation(node, false), plural(count, "item")))
	}
	if f.unique {
		if r.Accepted() {
			r.checkUnique(node.Items, text, r.elements[f.elementsStart:])
		}
		r.elements = r.elements[:f.elementsStart]
		r.uniqueArrays--
	}
}

// likelyLength returns a capacity for the open array, which began at the given
// offset and is past its nth element. It grows fast, but not beyond what the text
// can hold or the schema allows.
func (r *Reader) likelyLength(n, start int) int {
	bytesEach := max(1, (r.in.end-start)/max(1, n))
	room := (len(r.in.data) - r.in.end) / bytesEach
	length := max(4, n+n/4+1, min(4*n, n+room+n/8))
	if most := r.top().node.MaxItems; most != nil {
		return min(length, *most)
	}
	return length
}

func within(n int, least, most *int) bool {
	return (least == nil || n >= *least) && (most == nil || n <= *most)
}
