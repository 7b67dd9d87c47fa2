package tree

import (
	"bytes"
	"cmp"
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// A "$ref" is a JSON Pointer into the text of the schema. It mostly names one of
// the root's "$defs", but may point anywhere: at nested "$defs", at a property, or
// at the root. Each place that is pointed at is parsed on its own, once, and
// becomes a [Def] with a name that no other has.

// A document is the text of one schema, with the definitions found in it so far.
type document struct {
	root       location
	referenced []*location    // those that have a def, in the order that they were found
	nameUses   map[string]int // how often each name of a def has been asked for
}

// A location is a JSON value within a document.
type location struct {
	text     jsontext.Value
	parent   *location // nil for the root
	name     string    // its key or index in parent
	depth    int
	children map[string]*location // filled on first use
	def      *Def                 // nil unless something refers to it
}

// A reference is a "$ref" that has been read, but not yet linked to its target.
type reference struct {
	node   *Schema
	text   string
	target jsontext.Pointer
	site   jsontext.Pointer // of the "$ref", from the start of the parser's text
}

// reference reads the value of node's "$ref".
func (p *parser) reference(node *Schema) {
	text := p.string()
	fragment, local := strings.CutPrefix(text, "#")
	target, err := url.PathUnescape(fragment)
	if !local || err != nil || !jsontext.Pointer(target).IsValid() {
		p.fail(`want a reference within the schema, such as "#/$defs/NAME"`)
	}
	p.references = append(p.references, reference{node, text, jsontext.Pointer(target), p.dec.StackPointer()})
}

// link gives each reference that p has read its definition.
func (p *parser) link(doc *document) {
	for _, ref := range p.references {
		target := p.find(ref)
		if target == nil {
			p.failAt(ref.site, fmt.Errorf("%q is not in $defs, or anywhere else in the schema", ref.text))
			return
		}
		ref.node.Ref = doc.define(target)
	}
}

// find returns the place that ref points to, or nil.
func (p *parser) find(ref reference) *location {
	// The pointer starts at the nearest schema that has an "$id", or else at the root.
	base := cmp.Or(p.start.parent, p.start)
	if p.hasID {
		base = p.start.follow(ref.site.Parent())
	}
	for base.parent != nil && !base.hasID() {
		base = base.parent
	}
	if target := base.follow(ref.target); target != nil {
		return target
	}
	// Published schemas often embed another one whole, with its "$defs" and no "$id".
	for outer := p.start.follow(ref.site.Parent()); outer != nil; outer = outer.parent {
		if target := outer.follow(ref.target); target != nil {
			return target
		}
	}
	return nil
}

// unsafeInName replaces what a "$ref" would have to escape.
var unsafeInName = strings.NewReplacer("/", "_", "~", "_", "%", "_")

// define returns the definition of the schema at l, which Parse will fill.
func (doc *document) define(l *location) *Def {
	if l.def != nil {
		return l.def
	}
	if doc.nameUses == nil {
		doc.nameUses = map[string]int{}
	}
	wanted := cmp.Or(unsafeInName.Replace(l.name), "root")
	name := wanted
	for doc.nameUses[name] > 0 {
		doc.nameUses[wanted]++
		name = wanted + strconv.Itoa(doc.nameUses[wanted])
	}
	doc.nameUses[name]++
	l.def = &Def{Name: name}
	doc.referenced = append(doc.referenced, l)
	return l.def
}

// hasID reports whether l is a schema with an address of its own. In older drafts,
// an "$id" that starts with "#" is only a label.
func (l *location) hasID() bool {
	id := l.child("$id")
	return id != nil && id.text.Kind() == '"' && id.text[1] != '#' && id.text[1] != '"'
}

// follow returns the value that pointer leads to from l, or nil.
func (l *location) follow(pointer jsontext.Pointer) *location {
	for name := range pointer.Tokens() {
		l = l.child(name)
		if l == nil {
			return nil
		}
	}
	return l
}

// child returns the member or element of l that has the given key or index, or nil.
func (l *location) child(name string) *location {
	if l.children == nil {
		l.readChildren()
	}
	return l.children[name]
}

// readChildren ignores errors, as the document has been read to its end before.
func (l *location) readChildren() {
	l.children = map[string]*location{}
	kind := l.text.Kind()
	if kind != '{' && kind != '[' {
		return
	}
	dec := jsontext.NewDecoder(bytes.NewBuffer(l.text), jsontext.AllowDuplicateNames(true))
	_, _ = dec.ReadToken()
	for i := 0; dec.PeekKind() != '}' && dec.PeekKind() != ']'; i++ {
		name := strconv.Itoa(i)
		if kind == '{' {
			key, _ := dec.ReadToken()
			name = key.String()
		}
		value, _ := dec.ReadValue()
		end := int(dec.InputOffset())
		l.children[name] = &location{text: l.text[end-len(value) : end], parent: l, name: name, depth: l.depth + 1}
	}
}

// pointer returns where l lies in its document.
func (l *location) pointer() jsontext.Pointer {
	if l.parent == nil {
		return ""
	}
	return l.parent.pointer().AppendToken(l.name)
}
