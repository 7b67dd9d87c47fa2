package adapter

import (
	"bytes"
	"encoding/json"
	"fmt"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
)

// ParseObject reads a JSON object, or null as an empty one. Its values share
// the memory of data.
func ParseObject(data []byte) (Object, error) {
	p := newParser(data)
	defer parsers.Put(p)
	return p.object()
}

// ParseObjects reads a JSON array of objects, as [ParseObject] reads one.
func ParseObjects(data []byte) ([]Object, error) {
	p := newParser(data)
	defer parsers.Put(p)
	return p.objects()
}

// Encode returns the object that an SDK would send for params.
func Encode(params json.Marshaler) (Object, error) {
	data, err := params.MarshalJSON()
	if err != nil {
		return nil, fmt.Errorf("encoding the parameters: %w", err)
	}
	return ParseObject(data)
}

// A parser splits JSON into members, in one pass and with no copy. Every request
// reads each saved turn again, so this is most of what a long history costs.
type parser struct {
	data    []byte
	source  bytes.Buffer
	decoder jsontext.Decoder
	members Object // of the object being read
}

var parsers = sync.Pool{New: func() any { return new(parser) }}

// lenient leaves the faults in a call's arguments for the dispatcher to report.
var lenient = []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)}

func newParser(data []byte) *parser {
	p := parsers.Get().(*parser)
	p.data, p.source = data, *bytes.NewBuffer(data)
	p.decoder.Reset(&p.source, lenient...)
	return p
}

// open reads the start of an object or an array, and reports false for null.
func (p *parser) open(want jsontext.Kind) (bool, error) {
	token, err := p.decoder.ReadToken()
	if err != nil || token.Kind() == 'n' {
		return false, err
	}
	if token.Kind() != want {
		return false, fmt.Errorf("found %v in JSON where %v is due", token.Kind(), want)
	}
	return true, nil
}

func (p *parser) object() (Object, error) {
	if ok, err := p.open('{'); !ok {
		return nil, err
	}
	p.members = p.members[:0]
	for {
		token, err := p.decoder.ReadToken()
		if err != nil {
			return nil, err
		}
		if token.Kind() == '}' {
			return append(Object(nil), p.members...), nil
		}
		key := token.String()
		value, err := p.decoder.ReadValue()
		if err != nil {
			return nil, err
		}
		end := int(p.decoder.InputOffset())
		p.members = append(p.members, Member{key, p.data[end-len(value) : end : end]})
	}
}

func (p *parser) objects() ([]Object, error) {
	if ok, err := p.open('['); !ok {
		return nil, err
	}
	var objects []Object
	for p.decoder.PeekKind() != ']' {
		object, err := p.object()
		if err != nil {
			return nil, err
		}
		objects = append(objects, object)
	}
	return objects, nil
}
