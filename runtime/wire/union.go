package wire

import (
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
	tag := r.finder.find(r.in, union.Tag())
	if r.finder.err != nil && r.repairControlCharacters() {
		tag = r.finder.find(r.in, union.Tag())
	}
	if r.finder.err != nil {
		r.skip() // meets the same fault, and reports it
		return ""
	}
	i := r.memberIndex(tag)
	if i < 0 {
		r.badTag(union, tag)
		r.skip()
		return ""
	}
	r.choose(union.Members()[i])
	return union.Names()[i]
}

// memberIndex returns the index of the member that the token of a tag names, or -1.
func (r *Reader) memberIndex(tag []byte) int {
	if len(tag) == 0 || tag[0] != '"' {
		return -1
	}
	name := unquote(tag, &r.scratch)
	if i := r.node.Find(name); i >= 0 {
		return i
	}
	return r.node.FindFolded(name) // the repair is recorded when the member reads its tag
}

// kindOf returns the kind of token that a value of type t starts with.
func kindOf(t tree.Type) kind {
	switch t {
	case tree.String:
		return '"'
	case tree.Integer, tree.Numeric:
		return '0'
	case tree.Boolean:
		return 't'
	case tree.Array:
		return '['
	case tree.Object:
		return '{'
	}
	return 'n'
}

func (r *Reader) variantByKind() string {
	for _, member := range r.node.Members() {
		if target, _, _ := member.Resolve(); kindOf(target.Type) == r.kind {
			r.choose(member)
			return string(target.Type)
		}
	}
	r.refuse("")
	r.skip()
	return ""
}

// choose makes member the schema of the current value, which is yet to be taken.
func (r *Reader) choose(member *tree.Schema) {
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
