package tree

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
)

// JSON returns s as compact JSON, with its keywords in a fixed order.
//
// The characters that encoding/json escapes for HTML are escaped already, so
// that an SDK which encodes the bytes again leaves them as they are.
func (s *Schema) JSON() []byte { return escapeHTML(s.encode(encoder{prose: true})) }

// Source returns the text that generated code carries: s with its secrets
// marked. [Parse] turns it back into the same tree.
func (s *Schema) Source() []byte { return s.encode(encoder{prose: true, secrets: true}) }

// Contract returns s without its descriptions and examples. It changes only when
// what a call may hold, or what it means, does.
func (s *Schema) Contract() []byte { return s.encode(encoder{}) }

func escapeHTML(compact []byte) []byte {
	var escaped bytes.Buffer
	json.HTMLEscape(&escaped, compact)
	return escaped.Bytes()
}

func (s *Schema) encode(e encoder) []byte {
	defs := map[string]*Schema{}
	s.walk(func(node *Schema) {
		if node.Ref != nil {
			defs[node.Ref.Name] = node.Ref.Schema
		}
	})
	e.root = s
	e.object(func() {
		e.keywords(s)
		if len(defs) > 0 {
			e.key("$defs").object(func() {
				for _, name := range slices.Sorted(maps.Keys(defs)) {
					e.key(name).schema(defs[name])
				}
			})
		}
	})
	return e.buf
}

// An encoder appends compact JSON to buf.
type encoder struct {
	buf            []byte
	root           *Schema
	prose, secrets bool
	alwaysRequired bool // write "required" even if it is empty
}

func (e *encoder) schema(s *Schema) { e.object(func() { e.keywords(s) }) }

func (e *encoder) keywords(s *Schema) {
	e.optionalString("type", string(s.Type))
	if e.prose {
		e.optionalString("description", s.Description)
	}
	if s.Ref != nil {
		e.key("$ref").string("#/$defs/" + s.Ref.Name)
	}
	list(e, "anyOf", s.AnyOf, e.schema)
	if s.Type == String {
		list(e, "enum", s.Enum, e.string)
	} else {
		list(e, "enum", s.Enum, e.raw)
	}
	e.numberKeywords(s)
	e.stringKeywords(s)
	e.arrayKeywords(s)
	e.objectKeywords(s)
	if s.Default != "" {
		e.key("default").raw(s.Default)
	}
	if e.prose {
		list(e, "examples", s.Examples, e.raw)
	}
	if e.secrets && s.Secret {
		e.key(secretKeyword).raw("true")
	}
}

func (e *encoder) numberKeywords(s *Schema) {
	e.optionalNumber("minimum", s.Minimum)
	e.optionalNumber("exclusiveMinimum", s.ExclusiveMinimum)
	e.optionalNumber("maximum", s.Maximum)
	e.optionalNumber("exclusiveMaximum", s.ExclusiveMaximum)
	e.optionalNumber("multipleOf", s.MultipleOf)
}

func (e *encoder) stringKeywords(s *Schema) {
	e.optionalString("format", s.Format)
	if s.Base64 {
		e.key("contentEncoding").string("base64")
	}
	e.optionalCount("minLength", s.MinLength)
	e.optionalCount("maxLength", s.MaxLength)
	if len(s.Patterns) > 0 {
		e.key("pattern").string(s.Patterns[0].String())
		list(e, "allOf", s.Patterns[1:], func(pattern *Pattern) {
			e.object(func() { e.key("pattern").string(pattern.String()) })
		})
	}
}

func (e *encoder) arrayKeywords(s *Schema) {
	if s.Items != nil {
		e.key("items").schema(s.Items)
	} else if s.Type == Array {
		e.key("items").raw("{}") // OpenAI refuses an array without it
	}
	e.optionalCount("minItems", s.MinItems)
	e.optionalCount("maxItems", s.MaxItems)
	if s.UniqueItems {
		e.key("uniqueItems").raw("true")
	}
}

func (e *encoder) objectKeywords(s *Schema) {
	rootObject := s == e.root && s.Type == Object // OpenAI refuses one without "properties"
	if len(s.Properties) > 0 || s.Closed || rootObject {
		var required []string
		e.key("properties").object(func() {
			for _, p := range s.Properties {
				e.key(p.Name).schema(p.Schema)
				if p.Required {
					required = append(required, p.Name)
				}
			}
		})
		list(e, "required", required, e.string)
		if required == nil && e.alwaysRequired {
			e.key("required").raw("[]")
		}
	}
	if s.Keys != nil {
		e.key("propertyNames").schema(s.Keys)
	}
	if s.Closed {
		e.key("additionalProperties").raw("false")
	} else if s.Values != nil {
		e.key("additionalProperties").schema(s.Values)
	}
}

func (e *encoder) optionalString(key, value string) {
	if value != "" {
		e.key(key).string(value)
	}
}

func (e *encoder) optionalNumber(key string, value *Number) {
	if value != nil {
		e.key(key).raw(value.Text)
	}
}

func (e *encoder) optionalCount(key string, value *int) {
	if value != nil {
		e.key(key).raw(strconv.Itoa(*value))
	}
}

// list writes elements as an array under key, or nothing if there are none.
func list[T any](e *encoder, key string, elements []T, write func(T)) {
	if len(elements) == 0 {
		return
	}
	e.key(key).array(func() {
		for _, element := range elements {
			write(element)
		}
	})
}

func (e *encoder) object(members func()) {
	e.raw("{")
	members()
	e.buf = append(e.buf, '}')
}

func (e *encoder) array(elements func()) {
	e.raw("[")
	elements()
	e.buf = append(e.buf, ']')
}

func (e *encoder) key(name string) *encoder {
	e.string(name)
	e.buf = append(e.buf, ':')
	return e
}

func (e *encoder) string(text string) {
	e.raw("")
	e.buf, _ = jsontext.AppendQuote(e.buf, text) // invalid UTF-8 becomes U+FFFD
}

// raw appends JSON text, after a comma if a value comes before it.
func (e *encoder) raw(text string) {
	if n := len(e.buf); n > 0 && e.buf[n-1] != '{' && e.buf[n-1] != '[' && e.buf[n-1] != ':' {
		e.buf = append(e.buf, ',')
	}
	e.buf = append(e.buf, text...)
}
