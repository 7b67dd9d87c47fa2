package tree

import (
	"fmt"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
)

// This file holds the parser's steps through JSON, which know no keyword.

// fail records an error at the value just read, unless there is one already.
func (p *parser) fail(format string, args ...any) {
	p.failAt(p.dec.StackPointer(), fmt.Errorf(format, args...))
}

// failAt is fail for a place within the text that p reads.
func (p *parser) failAt(place jsontext.Pointer, err error) {
	if p.err != nil {
		return
	}
	p.err = err
	if at := p.start.pointer() + place; at != "" {
		p.err = fmt.Errorf("at %s: %w", at, err)
	}
}

func (p *parser) object(member func(name string)) {
	p.token('{', "an object")
	for p.err == nil && p.dec.PeekKind() != '}' {
		member(p.string())
	}
	p.token('}', "the end of the object")
}

func (p *parser) array(element func()) {
	p.token('[', "an array")
	for p.err == nil && p.dec.PeekKind() != ']' {
		element()
	}
	p.token(']', "the end of the array")
}

func (p *parser) token(kind jsontext.Kind, want string) string {
	if p.err != nil {
		return ""
	}
	token, err := p.dec.ReadToken()
	switch {
	case err != nil:
		p.err = err
	case token.Kind() != kind:
		p.fail("want %s", want)
	default:
		return token.String()
	}
	return ""
}

func (p *parser) string() string { return p.token('"', "a string") }

func (p *parser) bool() bool {
	if p.dec.PeekKind() == 't' {
		return p.token('t', "true or false") != ""
	}
	p.token('f', "true or false")
	return false
}

func (p *parser) number() *Number {
	n, err := ParseLiteral(p.token('0', "a number"))
	if err != nil {
		p.fail("%w", err)
	}
	return &n
}

func (p *parser) count() *int {
	n, err := strconv.ParseUint(p.number().Plain(), 10, 31)
	if err != nil {
		p.fail("want a whole number from 0 to 2147483647")
	}
	return new(int(n))
}

// value reads any JSON value and returns a compact copy.
func (p *parser) value() jsontext.Value {
	if p.err != nil {
		return nil
	}
	value, err := p.dec.ReadValue()
	if err != nil {
		p.err = err
		return nil
	}
	value = value.Clone()
	p.err = value.Compact()
	return value
}

func (p *parser) skip() {
	if p.err == nil {
		p.err = p.dec.SkipValue()
	}
}
