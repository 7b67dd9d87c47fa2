// Package tree holds the part of JSON Schema that toolgen enforces, as a
// tree, and renders tools in the shape that each provider takes.
//
// The generator builds trees and the runtime parses them. Both render through
// this package, so a schema has the same bytes wherever it is printed.
//
// The files fall into three groups:
//
//   - The tree: schema.go, with number.go and pattern.go for the values of keywords.
//   - From text to tree: parse.go reads the keywords, draft.go settles those that
//     depend on one another, and reference.go follows each "$ref". Then derive.go
//     works out what a reader will ask, and lookup.go answers it.
//   - From tree to text: encode.go writes a schema, and render.go and mcp.go a list
//     of tools. rewrite.go, strict.go and local.go adapt a copy to a provider's dialect.
package tree

import (
	"iter"
	"slices"
)

// A Type is a value of the "type" keyword.
type Type string

// The types of JSON Schema.
const (
	Any     Type = "" // no "type" keyword
	Null    Type = "null"
	Boolean Type = "boolean"
	Integer Type = "integer"
	Numeric Type = "number"
	String  Type = "string"
	Array   Type = "array"
	Object  Type = "object"
)

// A Schema is one node of a JSON Schema. The zero value accepts any JSON.
//
// A node that has Ref or AnyOf has no type or constraint of its own.
// A Schema from [Parse] is shared between calls and must not be changed.
type Schema struct {
	Type  Type
	Ref   *Def
	AnyOf []*Schema // told apart by their types, or by a tag

	Description string
	Default     string   // compact JSON, or "" for none
	Examples    []string // compact JSON
	Secret      bool     // kept out of logs and messages; not sent to providers

	// Enum lists the allowed values: strings as they read, and numbers and
	// booleans as JSON writes them.
	Enum []string

	Minimum, ExclusiveMinimum *Number
	Maximum, ExclusiveMaximum *Number
	MultipleOf                *Number

	MinLength, MaxLength *int
	Patterns             []*Pattern // all must match
	Format               string
	Base64               bool

	Items              *Schema // nil for any
	MinItems, MaxItems *int
	UniqueItems        bool

	Properties []Property
	Closed     bool    // no key outside Properties is allowed
	Keys       *Schema // what every key of a map must fit; nil for any
	Values     *Schema // what the values outside Properties must fit; nil for any

	derived // filled by Parse
}

// A Property is one named member of an object.
type Property struct {
	Name     string
	Required bool
	Schema   *Schema

	verbatim bool // Name cannot be taken for a text with an escape; set by Parse
}

// A Def is an entry of "$defs". A tree is cyclic only through these.
type Def struct {
	Name   string
	Schema *Schema
}

// Contains reports whether match holds for s or for any schema within it.
func (s *Schema) Contains(match func(*Schema) bool) bool {
	found := false
	s.walk(func(node *Schema) { found = found || match(node) })
	return found
}

// TakesNull reports whether s accepts null.
func (s *Schema) TakesNull() bool {
	if s.Ref != nil {
		return s.Ref.Schema.TakesNull()
	}
	return s.Type == Null || s.IsAny() || slices.ContainsFunc(s.AnyOf, (*Schema).TakesNull)
}

// IsAny reports whether s takes a value of any JSON type.
func (s *Schema) IsAny() bool { return s.Type == Any && s.Ref == nil && s.AnyOf == nil }

// HasSecret reports whether s or any schema within it is secret.
func (s *Schema) HasSecret() bool {
	return s.Contains(func(node *Schema) bool { return node.Secret })
}

// All returns s and every schema within it, each definition once.
func (s *Schema) All() iter.Seq[*Schema] {
	return func(yield func(*Schema) bool) {
		more := true
		s.walk(func(node *Schema) { more = more && yield(node) })
	}
}

// walk visits s, every node within it, and each definition that they use, once.
func (s *Schema) walk(visit func(*Schema)) {
	seen := map[*Def]bool{}
	var walk func(*Schema)
	walk = func(s *Schema) {
		if s == nil {
			return
		}
		visit(s)
		if s.Ref != nil && !seen[s.Ref] {
			seen[s.Ref] = true
			walk(s.Ref.Schema)
		}
		for _, member := range s.AnyOf {
			walk(member)
		}
		for _, p := range s.Properties {
			walk(p.Schema)
		}
		walk(s.Items)
		walk(s.Keys)
		walk(s.Values)
	}
	walk(s)
}
