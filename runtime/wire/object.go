package wire

// A keyState says what has been sent for one property of an open object.
type keyState uint8

const (
	keyAbsent keyState = iota
	keyEmpty           // sent, but with a value that means absent
	keyFilled
)

// BeginObject takes the current value as an object. The caller must then call
// [Reader.NextKey] until it returns false.
func (r *Reader) BeginObject() {
	r.open('{')
	r.keys = append(r.keys, make([]keyState, len(r.node.Properties))...)
}

// NextKey moves to the value of the object's next key, and then to the default
// of each key that was not sent. It returns false at the end.
func (r *Reader) NextKey() bool {
	r.checkUnread()
	f := r.top()
	if f.node == nil {
		r.close(f)
		return false
	}
	if r.digesting() {
		r.addToDigest(f)
	}
	for !f.ended && r.advance() {
		if r.kind == '}' {
			r.leaveSource()
			f.ended = true
			f.point(-1)
		} else if r.member(f) {
			return true
		}
	}
	if f.filled < len(f.node.Properties) && r.nextDefault(f) {
		return true
	}
	r.close(f)
	return false
}

// Key returns the name of the current property, as the schema spells it.
func (r *Reader) Key() string {
	f := r.top()
	return f.node.Properties[f.index].Name
}

// point makes the property with the given index the current one.
func (f *frame) point(index int) {
	f.index = index
	if f.freeKey != nil { // storing a pointer is slow while the garbage collector runs
		f.freeKey = nil
	}
}

// member starts on the key just read, and reports whether it has a value for the
// caller. For a free key, one that names no property, that value is the key itself.
// The caller takes it and then calls entryValue.
func (r *Reader) member(f *frame) bool {
	properties := f.node.Properties
	// Keys mostly come in the schema's order, and unescaped.
	if next := f.index + 1; next < len(properties) && properties[next].IsSpelled(r.in.token()) {
		f.point(next)
	} else if !r.findProperty(f) {
		return r.freeKey(f)
	}
	if !r.advance() {
		return false
	}

	property, state := &properties[f.index], &r.keys[f.keysStart+f.index]
	r.expect(property.Schema, f.secret)
	r.optional = !property.Required
	switch {
	case *state != keyAbsent:
		r.duplicateKey()
		r.skip()
	case r.optional && r.repairAsAbsent():
		*state, r.unread = keyEmpty, false
	default:
		*state = keyFilled
		f.filled++
	}
	return r.unread
}

// findProperty points f at the property that the key just read names, if any.
func (r *Reader) findProperty(f *frame) bool {
	if len(f.node.Properties) == 0 {
		return false
	}
	name := r.text()
	if i := f.node.Find(name); i >= 0 {
		f.point(i)
		return true
	}
	if !f.node.Closed { // an open object takes the key as it is
		return false
	}
	i := f.node.FindFolded(name)
	if i >= 0 {
		f.point(i)
		r.repair("read a key that differs in case, _ or - as this one")
	}
	return i >= 0
}

// freeKey is member for a key that names no property.
func (r *Reader) freeKey(f *frame) bool {
	f.freeKey = r.token()
	if f.node.Closed {
		r.unknownKey(f)
		return false
	}
	r.expect(f.node.Keys, f.secret)
	r.isKey = true
	return true
}

func (r *Reader) unknownKey(f *frame) {
	message := "unknown key; expected no keys"
	if names := f.node.Names(); len(names) > 0 {
		message = "unknown key; expected " + oneOf(names, appendQuoted) + suggestion(string(r.text()), names)
	}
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
		mayStayAbsent := !property.Required && property.Schema.Default == ""
		if mayStayAbsent || r.keys[f.keysStart+f.index] == keyFilled {
			continue
		}
		r.expect(property.Schema, f.secret)
		value := property.Schema.DefaultValue()
		switch {
		case property.Required:
			r.problem("missing; expected " + expectation(r.node, r.nullable))
		case r.mode == comparing:
		case value[0] == 'n' && !r.nullable: // many schemas say "optional" with a default of null
		case r.defaults > maxDefaults(len(r.sources[0].data)):
			r.stop(r.path(), "the defaults within defaults are too many to fill in")
		default:
			r.defaults++
			r.substitute(value)
			return true
		}
		r.unread = false
	}
	return false
}

// maxDefaults bounds the defaults for arguments of the given size. A default may be
// an object that has defaults in turn, so a short schema can ask for 2^100 of them.
func maxDefaults(size int) int { return 100_000 + 100*size }
