package wire

import (
	"bytes"

	"github.com/toolgen/toolgen/internal/tree"
)

// Variant chooses the member of a union that the current value is, for the
// caller to read next. It returns the member's tag, or its JSON type where the
// union has no tags. If none fits, it refuses the value and returns "".
func (r *Reader) Variant() string {
	union := r.node
	if union.Tag() == "" {
		return r.variantByKind()
	}
	if !r.is('{') {
		return ""
	}
	tag := r.scout.find(r.in, union.Tag())
	if r.scout.err != nil {
		r.skip() // meets the same fault, and reports it
		return ""
	}
	i := -1
	if len(tag) > 0 && tag[0] == '"' {
		name := unquote(tag, &r.scratch)
		if i = union.Find(name); i < 0 {
			i = union.FindFolded(name) // recorded when the member reads its tag
		}
	}
	if i < 0 {
		r.badTag(union, tag)
		r.skip()
		return ""
	}
	r.narrow(union.Members()[i])
	return union.Names()[i]
}

var typeKinds = map[tree.Type]kind{
	tree.Boolean: 't', tree.Integer: '0', tree.Numeric: '0', tree.String: '"', tree.Array: '[', tree.Object: '{',
}

func (r *Reader) variantByKind() string {
	for _, member := range r.node.Members() {
		if target, _, _ := member.Resolve(); typeKinds[target.Type] == r.kind {
			r.narrow(member)
			return string(target.Type)
		}
	}
	r.refuse("")
	r.skip()
	return ""
}

func (r *Reader) narrow(member *tree.Schema) {
	target, _, secret := member.Resolve()
	r.node, r.secret, r.unread = target, r.secret || secret, true
}

func (r *Reader) badTag(union *tree.Schema, tag []byte) {
	message := "expected " + oneOf(union.Names(), appendQuoted)
	if tag == nil {
		message = "missing; " + message
	} else {
		message += ", got " + r.show(tag)
	}
	r.problemAt(r.path()+pointerStep(union.Tag()), message)
}

// A scout looks ahead for the tag of a union, which may be its last key.
//
// It notes the tags of the objects that it passes through, in source.tags.
// Unions nested within them are then not searched again, level after level.
type scout struct {
	source
	err                    error
	key                    string
	wanted, folded, escape []byte
}

// A tagPlace is one key of the object at an offset.
type tagPlace struct {
	offset int
	key    string
}

// find returns the first token of key's value in the object that in has just
// opened, or nil.
func (s *scout) find(in *source, key string) []byte {
	s.err = nil
	offset := in.end - 1
	if tag, ok := in.tags[tagPlace{offset, key}]; ok {
		return tag
	}
	if s.key != key {
		s.key, s.wanted = key, tree.AppendFolded(s.wanted[:0], []byte(key))
	}
	s.reset(in.data[offset:])
	s.token()
	return s.object(in, offset, true)
}

// token returns the next token, or a closing brace after a fault.
func (s *scout) token() []byte {
	var token []byte
	if s.err == nil {
		token, s.err = s.next()
	}
	if s.err != nil {
		return []byte("}")
	}
	return token
}

// object returns the tag of the object just opened. The scout's text starts at
// base in that of in. Only the outermost object may be left unfinished.
func (s *scout) object(in *source, base int, outermost bool) (tag []byte) {
	exact := false
	for key := s.token(); key[0] != '}'; key = s.token() {
		name := unquote(key, &s.escape)
		value := s.token()
		if string(name) == s.key {
			if tag, exact = value, true; outermost {
				break
			}
		} else if !exact {
			if s.folded = tree.AppendFolded(s.folded[:0], name); bytes.Equal(s.folded, s.wanted) {
				tag = value
			}
		}
		s.pass(in, base, value)
	}
	return tag
}

// pass reads to the end of the value that starts with first.
func (s *scout) pass(in *source, base int, first []byte) {
	switch first[0] {
	case '{':
		place := tagPlace{base + s.end - 1, s.key}
		if tag := s.object(in, base, false); tag != nil {
			if in.tags == nil {
				in.tags = map[tagPlace][]byte{}
			}
			in.tags[place] = tag
		}
	case '[':
		for token := s.token(); token[0] != ']' && s.err == nil; token = s.token() {
			s.pass(in, base, token)
		}
	}
}
