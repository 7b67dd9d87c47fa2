package tree

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// secretKeyword marks a secret in the schema text that generated code carries.
const secretKeyword = "x-secret"

// maxNesting bounds the levels of JSON in a schema. Definitions can be read
// once for each level that they lie within.
const maxNesting = 1000

// Parse reads a JSON Schema of draft 2020-12.
//
// The tree accepts exactly what the text does, and a reader enforces all that
// the tree states. So a keyword that cannot be enforced is an error, and a format
// that is not enforced moves into the description. Annotations such as "title"
// are dropped. "const", "oneOf" and lists of types are restated with "enum" and
// "anyOf", and whatever a "$ref" points to becomes one of the root's "$defs".
func Parse(data []byte) (*Schema, error) {
	doc := document{root: location{text: data}}
	root, err := doc.parse(&doc.root)
	if err != nil {
		return nil, err
	}
	for i := 0; i < len(doc.referenced); i++ { // each may add more
		target := doc.referenced[i]
		target.def.Schema, err = doc.parse(target)
		if err != nil {
			return nil, err
		}
	}
	if err := derive(root); err != nil {
		return nil, err
	}
	return root, nil
}

// parse reads the schema at start, and links its references to their definitions.
func (doc *document) parse(start *location) (*Schema, error) {
	p := parser{dec: jsontext.NewDecoder(bytes.NewBuffer(start.text)), start: start}
	s := p.schema()
	if p.err != nil {
		return nil, p.err
	}
	if _, err := p.dec.ReadToken(); err != io.EOF {
		return nil, errors.New("there is more text after the schema")
	}
	p.link(doc)
	return s, p.err
}

// A parser reads the root schema, or one that is referred to. It keeps its first
// error and reads zero values from then on.
type parser struct {
	dec        *jsontext.Decoder
	start      *location
	references []reference
	hasID      bool // an "$id" has been read, which may change what a reference means
	err        error
}

func (p *parser) schema() *Schema {
	if p.dec.PeekKind() == 't' {
		p.skip()
		return &Schema{}
	}
	if p.start.depth+p.dec.StackDepth() > maxNesting {
		p.fail("want at most %d levels of nesting", maxNesting)
	}
	var d draft
	p.object(func(keyword string) {
		if !p.annotation(&d, keyword) {
			d.assertions++
			p.assertion(&d, keyword)
		}
	})
	s, err := d.finish()
	if err != nil {
		p.fail("%w", err)
	}
	return s
}

// annotation reads the value of keyword if it is one that restricts nothing. A
// format counts as such until finish has looked it up.
func (p *parser) annotation(d *draft, keyword string) bool {
	switch keyword {
	case "description":
		d.Description = p.string()
	case "default":
		d.Default = string(p.value())
	case "examples":
		p.array(func() { d.Examples = append(d.Examples, string(p.value())) })
	case secretKeyword:
		d.Secret = p.bool()
	case "format":
		d.Format = p.string()
	case "$id":
		p.hasID = true
		p.skip()
	case "$defs", "definitions": // each is read if something refers to it
		p.skip()
	case "$schema", "$comment", "title", "deprecated", "readOnly", "writeOnly", "contentMediaType", "discriminator":
		p.skip()
	default:
		if !strings.HasPrefix(keyword, "x-") {
			return false
		}
		p.skip()
	}
	return true
}

// assertion reads the value of a keyword that restricts values.
func (p *parser) assertion(d *draft, keyword string) {
	switch keyword {
	case "type":
		d.types = p.types()
	case "$ref":
		p.reference(&d.Schema)
		d.hasRef = true
	case "anyOf", "oneOf": // derive refuses alternatives that overlap, so the two agree
		d.exclusive = keyword == "oneOf"
		p.array(func() { d.AnyOf = append(d.AnyOf, p.schema()) })
		if d.AnyOf == nil {
			p.fail("want at least one alternative")
		}
	case "allOf":
		p.array(func() {
			p.object(func(keyword string) {
				if keyword != "pattern" {
					p.fail("toolgen enforces allOf only as a list of patterns")
				}
				p.assertion(d, keyword)
			})
		})
	case "const":
		d.allowOnly([]scalar{p.scalar()})
	case "enum":
		var values []scalar
		p.array(func() { values = append(values, p.scalar()) })
		if values == nil {
			p.fail("want at least one value")
		}
		d.allowOnly(values)
	case "minimum":
		d.Minimum = p.number()
	case "exclusiveMinimum":
		d.ExclusiveMinimum = p.number()
	case "maximum":
		d.Maximum = p.number()
	case "exclusiveMaximum":
		d.ExclusiveMaximum = p.number()
	case "multipleOf":
		d.MultipleOf = p.number()
		if d.MultipleOf.Sign() <= 0 {
			p.fail("want a number above 0")
		}
	case "minLength":
		d.MinLength = p.count()
	case "maxLength":
		d.MaxLength = p.count()
	case "pattern":
		pattern, err := ParsePattern(p.string())
		if err != nil {
			p.fail("%w", err)
		}
		d.Patterns = append(d.Patterns, pattern)
	case "contentEncoding":
		d.Base64 = p.string() == "base64"
		if !d.Base64 {
			p.fail("toolgen enforces only base64")
		}
	case "items":
		d.Items = p.schema()
	case "minItems":
		d.MinItems = p.count()
	case "maxItems":
		d.MaxItems = p.count()
	case "uniqueItems":
		d.UniqueItems = p.bool()
	case "properties":
		p.object(func(name string) {
			d.Properties = append(d.Properties, Property{Name: name, Schema: p.schema()})
		})
	case "required":
		p.array(func() { d.required = append(d.required, p.string()) })
	case "propertyNames":
		d.Keys = p.schema()
	case "additionalProperties":
		if p.dec.PeekKind() == '{' {
			d.Values = p.schema()
		} else {
			d.Closed = !p.bool()
		}
	case "nullable":
		p.fail(`"nullable" is not JSON Schema; list the types, as in "type":["string","null"]`)
	default:
		p.fail("toolgen does not enforce the keyword %q", keyword)
	}
}

// types reads the value of "type", and drops any that another one covers.
func (p *parser) types() []Type {
	if p.dec.PeekKind() != '[' {
		return []Type{p.typeName()}
	}
	var types []Type
	p.array(func() {
		if t := p.typeName(); !slices.Contains(types, t) {
			types = append(types, t)
		}
	})
	if types == nil {
		p.fail("want at least one type")
	}
	if slices.Contains(types, Numeric) {
		types = slices.DeleteFunc(types, func(t Type) bool { return t == Integer })
	}
	return types
}

func (p *parser) typeName() Type {
	t := Type(p.string())
	if !slices.Contains([]Type{Null, Boolean, Integer, Numeric, String, Array, Object}, t) {
		p.fail("%q is not a type of JSON Schema", t)
	}
	return t
}

// scalar reads the value of "const", or one of those of "enum".
func (p *parser) scalar() scalar {
	switch p.dec.PeekKind() {
	case '"':
		text := p.string()
		return scalar{String, text, text}
	case '0':
		n := p.number()
		return scalar{Numeric, n.Text, n.Key()}
	case 't', 'f':
		text := string(p.value())
		return scalar{Boolean, text, text}
	case 'n':
		p.skip()
		return scalar{kind: Null}
	}
	p.skip()
	p.fail("toolgen enforces enums of strings, numbers and booleans only")
	return scalar{}
}
