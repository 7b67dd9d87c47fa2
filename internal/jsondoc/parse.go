package jsondoc

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"go/token"
	"io"
	"unicode/utf16"

	"github.com/go-json-experiment/json/jsontext"
)

// maxDepth bounds the nesting of a document, so that code may recurse over one.
const maxDepth = 200

// An Error is a fault at one place in a document.
type Error struct {
	Pos     token.Position
	Message string
}

// Errorf returns an [*Error].
func Errorf(pos token.Position, format string, args ...any) error {
	return &Error{pos, fmt.Sprintf(format, args...)}
}

// Error returns "file:line:col: message".
func (e *Error) Error() string {
	if e.Pos == (token.Position{}) {
		return e.Message
	}
	return e.Pos.String() + ": " + e.Message
}

// Parse reads a document of one JSON value. It is otherwise like [ParseAll].
func Parse(filename string, data []byte) (*Value, error) {
	values, err := ParseAll(filename, data)
	if err != nil {
		return nil, err
	}
	if len(values) > 1 {
		return nil, Errorf(values[1].Pos, "more follows the first JSON value")
	}
	return values[0], nil
}

// ParseAll reads one or more JSON values, as in JSON Lines. The data is UTF-8,
// or UTF-16 with a byte order mark. The filename is used in positions, and any
// error is an [*Error].
func ParseAll(filename string, data []byte) ([]*Value, error) {
	text := toUTF8(data)
	p := parser{
		text: text,
		file: token.NewFileSet().AddFile(filename, -1, len(text)),
		dec:  jsontext.NewDecoder(bytes.NewBuffer(text)),
	}
	p.file.SetLinesForContent(text)

	var values []*Value
	for {
		v, err := p.value()
		if bad, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
			return nil, Errorf(p.position(int(bad.ByteOffset)), "invalid JSON: %v", bad.Err)
		}
		switch {
		case err == io.EOF && values == nil:
			return nil, Errorf(token.Position{Filename: filename}, "the file is empty")
		case err == io.EOF:
			return values, nil
		case err != nil:
			return nil, err
		}
		values = append(values, v)
	}
}

// toUTF8 follows and removes a byte order mark. Windows PowerShell writes UTF-16.
func toUTF8(data []byte) []byte {
	var order binary.ByteOrder
	switch {
	case bytes.HasPrefix(data, []byte{0xFF, 0xFE}):
		order = binary.LittleEndian
	case bytes.HasPrefix(data, []byte{0xFE, 0xFF}):
		order = binary.BigEndian
	default:
		return bytes.TrimPrefix(data, []byte("\uFEFF"))
	}
	units := make([]uint16, len(data)/2)
	for i := range units {
		units[i] = order.Uint16(data[2*i:])
	}
	return []byte(string(utf16.Decode(units[1:])))
}

type parser struct {
	text []byte
	file *token.File
	dec  *jsontext.Decoder
}

func (p *parser) position(offset int) token.Position { return p.file.Position(p.file.Pos(offset)) }

// nextOffset returns where the next token starts.
func (p *parser) nextOffset() int {
	return len(p.text) - len(bytes.TrimLeft(p.text[p.dec.InputOffset():], " \t\r\n,:"))
}

func (p *parser) value() (*Value, error) {
	pos := p.position(p.nextOffset())
	first, err := p.dec.ReadToken()
	if err != nil {
		return nil, err
	}
	if p.dec.StackDepth() > maxDepth {
		return nil, Errorf(pos, "nested more than %d levels deep", maxDepth)
	}
	switch first.Kind() {
	case '{':
		members, err := p.items('}', p.member)
		return Object(pos, members...), err
	case '[':
		elements, err := p.items(']', p.value)
		return &Value{Kind: '[', Pos: pos, Items: elements}, err
	}
	return &Value{Kind: first.Kind(), Text: first.String(), Pos: pos}, nil
}

func (p *parser) member() (*Value, error) {
	key, err := p.value()
	if err != nil {
		return nil, err
	}
	v, err := p.value()
	if err != nil {
		return nil, err
	}
	v.Key, v.Pos = key.Text, key.Pos
	return v, nil
}

// items reads the rest of an object or an array.
func (p *parser) items(end jsontext.Kind, read func() (*Value, error)) ([]*Value, error) {
	var items []*Value
	for p.dec.PeekKind() != end {
		item, err := read()
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	_, err := p.dec.ReadToken()
	return items, err
}
