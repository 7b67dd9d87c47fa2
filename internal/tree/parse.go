package tree

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// secretKeyword marks a secret in the schema text that generated code carries.
const secretKeyword = "x-secret"

// Parse reads a JSON Schema of draft 2020-12.
//
// A keyword that toolgen cannot enforce is an error, because a schema that
// promises more than is checked would be untrue. Annotations such as "title"
// are dropped, and "const", "oneOf" and lists of types are restated with
// "enum" and "anyOf".
func Parse(data []byte) (*Schema, error) {
	p := parser{dec: jsontext.NewDecoder(bytes.NewBuffer(data)), defs: map[string]*Def{}}
	root := p.schema()
	if p.err != nil {
		return nil, p.err
	}
	if _, err := p.dec.ReadToken(); err != io.EOF {
		return nil, errors.New("there is more text after the schema")
	}
	for _, name := range slices.Sorted(maps.Keys(p.defs)) {
		if p.defs[name].Schema == nil {
			return nil, fmt.Errorf("$ref names %q, which is not in $defs", name)
		}
	}
	for _, def := range p.defs {
		if circular(def.Schema, len(p.defs)) {
			return nil, errors.New("$ref leads in a circle with no object or array in it")
		}
	}
	root.walk((*Schema).deriveOwn)
	root.walk(func(s *Schema) { p.err = errors.Join(p.err, s.deriveChoice()) })
	if p.err != nil {
		return nil, p.err
	}
	return root, nil
}

// circular reports whether s leads through more than limit references without
// passing into an object or an array.
func circular(s *Schema, limit int) bool {
	if s.Ref != nil {
		return limit == 0 || circular(s.Ref.Schema, limit-1)
	}
	return slices.ContainsFunc(s.AnyOf, func(member *Schema) bool { return circular(member, limit) })
}

// A parser keeps its first error and reads zero values from then on.
type parser struct {
	dec  *jsontext.Decoder
	defs map[string]*Def
	err  error
}

// A draft is a node whose keywords have not all been read.
type draft struct {
	Schema
	types    []Type
	enum     []jsontext.Value
	required []string
	asserts  int // how many of its keywords restrict values
}

func (p *parser) fail(format string, args ...any) {
	if p.err != nil {
		return
	}
	p.err = fmt.Errorf(format, args...)
	if at := p.dec.StackPointer(); at != "" {
		p.err = fmt.Errorf("at %s: %w", at, p.err)
	}
}

func (p *parser) schema() *Schema {
	if p.dec.PeekKind() == 't' {
		p.value()
		return &Schema{}
	}
	var d draft
	p.object(func(keyword string) {
		if !p.annotation(&d, keyword) {
			d.asserts++
			p.assertion(&d, keyword)
		}
	})
	return p.finish(&d)
}

// annotation reads the value of keyword if it is one that restricts nothing.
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
	case "$defs", "definitions":
		p.object(func(name string) { p.def(name).Schema = p.schema() })
	case "$schema", "$id", "$comment", "title", "deprecated", "readOnly", "writeOnly", "contentMediaType", "discriminator":
		p.value()
	default:
		if !strings.HasPrefix(keyword, "x-") {
			return false
		}
		p.value()
	}
	return true
}

func (p *parser) assertion(d *draft, keyword string) {
	switch keyword {
	case "type":
		if p.dec.PeekKind() == '[' {
			p.array(func() { d.types = append(d.types, p.typeName()) })
		} else {
			d.types = []Type{p.typeName()}
		}
	case "$ref":
		d.Ref = p.ref()
	case "anyOf", "oneOf": // alternatives never overlap here, so the two agree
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
		d.enum = []jsontext.Value{p.value()}
	case "enum":
		p.array(func() { d.enum = append(d.enum, p.value()) })
		if d.enum == nil {
			p.fail("want at least one value")
		}
	case "minimum":
		d.Minimum = p.number()
	case "exclusiveMinimum":
		d.ExclusiveMinimum = p.number()
	case "maximum":
		d.Maximum = p.number()
	case "exclusiveMaximum":
		d.ExclusiveMaximum = p.number()
	case "multipleOf":
		if d.MultipleOf = p.number(); d.MultipleOf.Sign() <= 0 {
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
	case "format":
		d.Format = p.string()
	case "contentEncoding":
		if d.Base64 = p.string() == "base64"; !d.Base64 {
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
		p.object(func(name string) { d.Properties = append(d.Properties, Property{Name: name, Schema: p.schema()}) })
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

// finish settles the keywords that depend on one another.
func (p *parser) finish(d *draft) *Schema {
	if (d.Ref != nil || d.AnyOf != nil) && d.asserts > 1 {
		p.fail("only annotations may stand beside $ref or anyOf")
	}
	if d.Keys != nil && d.Properties != nil {
		p.fail("toolgen enforces propertyNames only where there are no properties")
	}
	for _, name := range d.required {
		if i := slices.IndexFunc(d.Properties, func(p Property) bool { return p.Name == name }); i >= 0 {
			d.Properties[i].Required = true
		} else {
			p.fail("%q is required, but is not among the properties", name)
		}
	}
	if d.enum == nil && len(d.types) <= 1 {
		if d.types != nil {
			d.Type = d.types[0]
		}
		return &d.Schema
	}

	members := p.split(d)
	if len(members) == 1 {
		return members[0]
	}
	union := &Schema{AnyOf: members, Description: d.Description, Default: d.Default, Examples: d.Examples, Secret: d.Secret}
	for _, member := range members {
		member.Description, member.Default, member.Examples, member.Secret = "", "", nil, false
	}
	return union
}

// split returns a copy of d for each type that it allows, each with its share
// of the enum.
func (p *parser) split(d *draft) []*Schema {
	types := d.types
	values := map[Type][]string{}
	for _, value := range d.enum {
		kind, text := p.scalar(value)
		if d.types == nil && values[kind] == nil {
			types = append(types, kind)
		}
		values[kind] = append(values[kind], text)
	}
	values[Integer] = values[Numeric]

	var members []*Schema
	for _, kind := range types {
		member := d.Schema
		member.Type, member.Enum = kind, values[kind]
		switch {
		case d.enum != nil && member.Enum == nil: // the enum rules this type out
		case kind == Null:
			members = append(members, &Schema{Type: Null})
		default:
			members = append(members, &member)
		}
	}
	if members == nil {
		p.fail("no value of the enum has the stated type")
	}
	return members
}

// scalar returns the type of an enum value and its text in [Schema.Enum].
func (p *parser) scalar(value jsontext.Value) (Type, string) {
	switch value.Kind() {
	case '"':
		text, _ := jsontext.AppendUnquote(nil, value) // the decoder has checked it
		return String, string(text)
	case '0':
		if _, err := ParseLiteral(string(value)); err != nil {
			p.fail("%w", err)
		}
		return Numeric, string(value)
	case 't', 'f':
		return Boolean, string(value)
	case 'n':
		return Null, string(value)
	}
	p.fail("toolgen enforces enums of strings, numbers and booleans only")
	return Any, ""
}

func (p *parser) def(name string) *Def {
	if p.defs[name] == nil {
		p.defs[name] = &Def{Name: name}
	}
	return p.defs[name]
}

var localRef = regexp.MustCompile(`^#/(?:\$defs|definitions)/([^/~%]+)$`)

func (p *parser) ref() *Def {
	match := localRef.FindStringSubmatch(p.string())
	if match == nil {
		p.fail(`want a reference of the form "#/$defs/NAME"`)
		return nil
	}
	return p.def(match[1])
}

func (p *parser) typeName() Type {
	t := Type(p.string())
	if !slices.Contains([]Type{Null, Boolean, Integer, Numeric, String, Array, Object}, t) {
		p.fail("%q is not a type of JSON Schema", t)
	}
	return t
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
	var value jsontext.Value
	if value, p.err = p.dec.ReadValue(); p.err != nil {
		return nil
	}
	value = value.Clone()
	p.err = value.Compact()
	return value
}
