package lint

import (
	"bytes"
	"errors"
	"fmt"
	"go/token"
	"io"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxDepth bounds the nesting of a JSON file, and of a schema with its
// references followed.
const maxDepth = 200

// A value is a JSON value that knows where it was written. Its methods accept
// a nil receiver, which stands for an absent value.
type value struct {
	kind   jsontext.Kind
	text   string         // of a string, number or literal
	key    string         // when it is a member of an object
	pos    token.Position // of the key, if it has one
	items  []*value       // elements or members, in order
	byKey  map[string]*value
	source []byte
}

// get returns the first of the named members that is present and not null.
func (v *value) get(keys ...string) *value {
	if v == nil {
		return nil
	}
	for _, key := range keys {
		if m := v.byKey[key]; m != nil && m.kind != 'n' {
			return m
		}
	}
	return nil
}

func (v *value) is(kind jsontext.Kind) bool { return v != nil && v.kind == kind }

// str returns the text of a string, and "" for anything else.
func (v *value) str() string {
	if !v.is('"') {
		return ""
	}
	return v.text
}

// children returns the elements of an array or the members of an object.
func (v *value) children() []*value {
	if v == nil {
		return nil
	}
	return v.items
}

// position returns where v is written, or zero if it is absent.
func (v *value) position() token.Position {
	if v == nil {
		return token.Position{}
	}
	return v.pos
}

// size returns the length of v as compact JSON, however it was escaped.
func (v *value) size() int {
	if v == nil {
		return 0
	}
	compact := jsontext.Value(v.source).Clone()
	if err := compact.Format(); err != nil {
		return len(v.source)
	}
	return len(compact)
}

// A FileError says why a file is not a tool list.
type FileError struct {
	Pos     token.Position
	Message string
}

// Error returns "file:line:col: message".
func (e *FileError) Error() string { return e.Pos.String() + ": " + e.Message }

func notToolList(pos token.Position, format string, args ...any) error {
	return &FileError{pos, "not a tool list: " + fmt.Sprintf(format, args...)}
}

type parser struct {
	text []byte
	file *token.File
	dec  *jsontext.Decoder
}

// parseJSON parses a file in UTF-8, or in the encoding of its byte order mark.
func parseJSON(filename string, data []byte) (*value, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, notToolList(token.Position{Filename: filename}, "%v", err)
	}
	p := parser{
		text: text,
		file: token.NewFileSet().AddFile(filename, -1, len(text)),
		dec:  jsontext.NewDecoder(bytes.NewReader(text)),
	}
	p.file.SetLinesForContent(text)

	root, err := p.value()
	if bad, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return nil, notToolList(p.position(int(bad.ByteOffset)), "invalid JSON: %v", bad.Err)
	}
	if errors.Is(err, io.EOF) {
		return nil, notToolList(token.Position{Filename: filename}, "the file is empty")
	}
	if err != nil {
		return nil, err
	}
	rest := p.next()
	if _, err := p.dec.ReadToken(); err != io.EOF {
		return nil, notToolList(p.position(rest), "more follows the first JSON value; put the tools in one array")
	}
	return root, nil
}

func (p *parser) position(offset int) token.Position { return p.file.Position(p.file.Pos(offset)) }

// next returns the offset of the next token.
func (p *parser) next() int {
	return len(p.text) - len(bytes.TrimLeft(p.text[p.dec.InputOffset():], " \t\r\n,:"))
}

func (p *parser) value() (*value, error) {
	start := p.next()
	tok, err := p.dec.ReadToken()
	if err != nil {
		return nil, err
	}
	v := &value{kind: tok.Kind(), pos: p.position(start)}
	switch v.kind {
	case '{':
		v.byKey = map[string]*value{}
		err = p.fill(v, '}')
	case '[':
		err = p.fill(v, ']')
	default:
		v.text = tok.String()
	}
	v.source = p.text[start:p.dec.InputOffset()]
	return v, err
}

// fill reads the rest of an object or array.
func (p *parser) fill(v *value, end jsontext.Kind) error {
	if p.dec.StackDepth() > maxDepth {
		return notToolList(v.pos, "nested more than %d levels deep", maxDepth)
	}
	for p.dec.PeekKind() != end {
		item, err := p.value()
		if err != nil {
			return err
		}
		if v.kind == '{' {
			name := item
			if item, err = p.value(); err != nil {
				return err
			}
			item.key, item.pos = name.text, name.pos
			v.byKey[item.key] = item
		}
		v.items = append(v.items, item)
	}
	_, err := p.dec.ReadToken()
	return err
}
