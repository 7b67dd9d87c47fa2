package wire

import (
	"fmt"

	"github.com/toolgen/toolgen/internal/tree"
)

// A frame is an object or array that is being read.
type frame struct {
	node   *tree.Schema // nil if the value was refused
	key    []byte       // the current key's token, if it names no property
	index  int          // of the current property or element
	filled int          // how many properties have a value
	keys   int          // where its part of Reader.keys starts
	mark   int
	array  bool
	secret bool
	ended  bool // the closing brace has been read

	// For uniqueItems.
	digest, keyDigest uint64
	unique            bool
	elements          int // where its part of Reader.elements starts
	start             int // where its current element starts in the source
}

type keyState uint8

const (
	keyAbsent keyState = iota
	keyNull            // sent, but as a null that means absent
	keyFilled
)

// open pushes a frame even for a refused value, so that each loop has one to close.
func (r *Reader) open(want kind) {
	node := r.node
	if !r.is(want) {
		node = nil
	} else if len(r.frames) == maxDepth {
		r.tooDeep()
	}
	r.frames = append(r.frames, frame{
		node: node, index: -1, keys: len(r.keys),
		mark: r.mark, array: want == '[', secret: r.secret,
	})
}

func (r *Reader) tooDeep() {
	r.beyondLimits = true
	r.stop(r.path(), fmt.Sprintf("expected at most %d levels of nesting", maxDepth))
}

// close makes the whole object or array the value just taken.
func (r *Reader) close(f *frame) {
	r.mark, r.secret, r.isKey, r.optional = f.mark, f.secret, false, false
	if r.digest = f.digest; f.array {
		r.digest = ^r.digest
	}
	r.keys = r.keys[:f.keys]
	r.frames = r.frames[:len(r.frames)-1]
}

func (r *Reader) top() *frame { return &r.frames[len(r.frames)-1] }

// BeginObject takes the current value as an object. The caller must then call
// [Reader.NextKey] until it returns false.
func (r *Reader) BeginObject() {
	r.open('{')
	r.keys = append(r.keys, make([]keyState, len(r.node.Properties))...)
}

// NextKey moves to the value of the object's next key, and then to the default
// of each key that was not sent. It returns false at the end.
func (r *Reader) NextKey() bool {
	r.settle()
	f := r.top()
	if f.node != nil {
		if r.digesting() {
			r.fold(f)
		}
		for !f.ended && r.advance() {
			if r.kind == '}' {
				r.leaveSource()
				f.ended, f.key, f.index = true, nil, -1
			} else if r.member(f) {
				return true
			}
		}
		if f.filled < len(f.node.Properties) && r.nextDefault(f) {
			return true
		}
	}
	r.close(f)
	return false
}

// Key returns the name of the current property, as the schema spells it.
func (r *Reader) Key() string {
	f := r.top()
	return f.node.Properties[f.index].Name
}

// member starts on the key just read, and reports whether it has a value for
// the caller. Where keys are free, that value is the key itself; see entryValue.
func (r *Reader) member(f *frame) bool {
	properties := f.node.Properties
	// Keys mostly come in the schema's order, and unescaped.
	if next := f.index + 1; next < len(properties) && isQuoted(r.token, properties[next].Name) {
		f.key, f.index = nil, next
	} else if !r.findProperty(f) {
		if f.node.Closed {
			r.unknownKey(f)
			return false
		}
		r.expect(f.node.Keys, f.secret)
		r.isKey = true
		return true
	}

	property, state := &properties[f.index], &r.keys[f.keys+f.index]
	if !r.advance() {
		return false
	}
	r.expect(property.Schema, f.secret)
	r.optional = !property.Required
	switch {
	case *state != keyAbsent:
		r.duplicateKey()
		r.skip()
	case r.kind == 'n' && r.optional && !r.nullable:
		r.repair("read null as absent")
		*state, r.unread = keyNull, false
	case r.input.ReadOnly && r.optional && string(r.token) == `""` && !takesEmptyString(r.node):
		r.repair(`read "" as absent`)
		*state, r.unread = keyNull, false
	default:
		*state = keyFilled
		f.filled++
	}
	return r.unread
}

// isQuoted reports whether token spells name with no escape.
func isQuoted(token []byte, name string) bool {
	if len(token) != len(name)+2 {
		return false
	}
	for i := range len(name) {
		if c := token[i+1]; c != name[i] || c == '\\' {
			return false
		}
	}
	return true
}

// findProperty points f at the property that the key just read names, if any.
func (r *Reader) findProperty(f *frame) bool {
	f.key = r.token
	if len(f.node.Properties) == 0 {
		return false
	}
	name := r.text()
	i := f.node.Find(name)
	folded := i < 0 && f.node.Closed // an open object takes the key as it is
	if folded {
		i = f.node.FindFolded(name)
	}
	if i < 0 {
		return false
	}
	f.key, f.index = nil, i
	if folded {
		r.repair("read a key that differs in case, _ or - as this one")
	}
	return true
}

func (r *Reader) unknownKey(f *frame) {
	message := "unknown key; expected no keys"
	if names := f.node.Names(); len(names) > 0 {
		message = "unknown key; expected " + oneOf(names, appendQuoted) + suggestion(string(r.text()), names)
	}
	r.isKey = false
	r.problem(message)
	if r.advance() {
		r.skip()
	}
}

func (r *Reader) duplicateKey() { r.problem("duplicate key; expected it once") }

// entryValue moves from a free key, once it is taken, to its value.
func (r *Reader) entryValue() {
	f := r.top()
	f.keyDigest = r.digest
	r.advance()
	r.expect(f.node.Values, f.secret)
}

// nextDefault moves to the next default that applies, and reports each required
// key that it finds missing on the way.
func (r *Reader) nextDefault(f *frame) bool {
	properties := f.node.Properties
	for f.index++; f.index < len(properties) && !r.stopped; f.index++ {
		property := &properties[f.index]
		if r.keys[f.keys+f.index] == keyFilled || !property.Required && property.Schema.Default == "" {
			continue
		}
		r.expect(property.Schema, f.secret)
		if property.Required {
			r.problem("missing; expected " + expectation(r.node, r.nullable))
		} else if value := property.Schema.DefaultValue(); r.mode != comparing && (value[0] != 'n' || r.nullable) {
			r.substitute(value)
			return true
		}
		r.unread = false
	}
	return false
}

func (r *Reader) beginArray() {
	r.open('[')
	if f := r.top(); f.node != nil && f.node.UniqueItems && (r.mode == decoding || r.mode == identifying) {
		f.unique, f.elements = true, len(r.elements)
		r.unique++
	}
}

// nextItem moves to the array's next element. It returns false at the end.
func (r *Reader) nextItem() bool {
	r.settle()
	f := r.top()
	if r.digesting() {
		r.fold(f)
	}
	if f.node == nil || !r.advance() {
		r.close(f)
		return false
	}
	f.index++
	if r.kind != ']' {
		f.start = r.in.end - len(r.token)
		r.expect(f.node.Items, f.secret)
		return true
	}

	node, count, text := f.node, f.index, r.in.data
	r.leaveSource()
	r.close(f)
	if f.unique {
		if r.valid() {
			r.checkUnique(node.Items, text, r.elements[f.elements:])
		}
		r.elements = r.elements[:f.elements]
		r.unique--
	}
	if !within(count, node.MinItems, node.MaxItems) {
		r.problem(fmt.Sprintf("expected %s, got %s", expectation(node, false), plural(count, "item")))
	}
	return false
}

func within(n int, least, most *int) bool {
	return (least == nil || n >= *least) && (most == nil || n <= *most)
}
