package wire

import (
	"bytes"

	"github.com/toolgen/toolgen/internal/tree"
)

// A tagFinder looks ahead for the tag of a union, which may be its last key. It
// has a source of its own, so the Reader stays at the start of the object.
//
// On its way it notes the tags of the objects that it passes through, in the tags
// of the Reader's source. Otherwise unions within unions would be searched again
// at each level, which takes quadratic time.
type tagFinder struct {
	source
	err error // the fault in the JSON that ended the last search

	outer     *source // the Reader's
	base      int     // where the finder's text starts in that of outer
	key       string  // the key that is wanted
	foldedKey []byte

	name, foldedName []byte // room for the key at hand
}

// A tagPlace is one key of the object at an offset.
type tagPlace struct {
	offset int
	key    string
}

// minNoted is the size of the smallest object whose tag is noted. To search a
// smaller one again costs less than a note does.
const minNoted = 64

// find returns the first token of key's value in the object that in has just
// opened, or nil.
func (f *tagFinder) find(in *source, key string) []byte {
	f.err = nil
	if tag, ok := in.tags[tagPlace{in.start, key}]; ok {
		return tag
	}
	if f.key != key {
		f.key = key
		f.foldedKey = tree.AppendFolded(f.foldedKey[:0], []byte(key))
	}
	f.outer, f.base = in, in.start
	f.reset(in.data[in.start:])
	f.nextToken()
	return f.object(true)
}

// nextToken returns the next token, or a closing brace after a fault.
func (f *tagFinder) nextToken() []byte {
	if f.err == nil {
		_, f.err = f.next()
	}
	if f.err != nil {
		return []byte("}")
	}
	return f.token()
}

// object returns the tag of the object just opened. A key that is spelled exactly
// wins over one that needs repair. Only the outermost object may be left unfinished.
func (f *tagFinder) object(outermost bool) (tag []byte) {
	exact := false
	for key := f.nextToken(); key[0] != '}'; key = f.nextToken() {
		name := unquote(key, &f.name)
		value := f.nextToken()
		switch {
		case string(name) == f.key && outermost:
			return value
		case string(name) == f.key:
			tag, exact = value, true
		case !exact && f.isNearKey(name):
			tag = value
		}
		f.pass(value)
	}
	return tag
}

func (f *tagFinder) isNearKey(name []byte) bool {
	f.foldedName = tree.AppendFolded(f.foldedName[:0], name)
	return bytes.Equal(f.foldedName, f.foldedKey)
}

// pass reads to the end of the value that starts with first.
func (f *tagFinder) pass(first []byte) {
	switch first[0] {
	case '{':
		start := f.start
		tag := f.object(false)
		if tag == nil || f.end-start < minNoted {
			return
		}
		if f.outer.tags == nil {
			f.outer.tags = map[tagPlace][]byte{}
		}
		f.outer.tags[tagPlace{f.base + start, f.key}] = tag
	case '[':
		for token := f.nextToken(); token[0] != ']' && f.err == nil; token = f.nextToken() {
			f.pass(token)
		}
	}
}
