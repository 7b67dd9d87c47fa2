package model

import (
	"cmp"
	"go/token"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/gen/internal/directive"
)

// A Kind says how a Go type crosses the wire.
type Kind int

// The kinds of type.
const (
	Invalid Kind = iota // it cannot cross; see Type.Problem
	Bool
	Int
	Uint
	Float32
	Float64
	String
	Bytes    // base64
	Number   // json.Number
	Time     // time.Time
	Duration // time.Duration
	Text     // through MarshalText or UnmarshalText
	JSON     // through MarshalJSON or UnmarshalJSON
	Raw      // json.RawMessage
	Any
	NamedInt // an integer that goes by the names of its Constants
	Alias    // Elem, with more Notes
	Quoted   // Elem, inside a string
	Pointer
	Nullable  // runtime.Nullable[Elem]
	Converted // as Elem, by way of its Conversion
	Slice
	Array
	Map
	Struct
	Union
)

// A Type is a Go type as it is read or as it is written. The two can differ, so
// arguments and results share no Type. Uses of one Go type share one, and a
// recursive type is a cycle.
type Type struct {
	Kind    Kind
	Name    string   // a label for generated names, such as "Order" or "OrderSlice"
	Display string   // for messages, such as "[]shop.Order"
	Local   string   // of a declared type: Display, as the package of the tools writes it
	Package string   // of a declared type from another package: its import path
	Go      Spelling // nil if generated code cannot name it
	Problem string   // why it is Invalid, and the remedy
	Notes   Notes
	Hint    string // a sentence on its form, for the description of each use

	// Variant is set if directives on a use have changed it, so that it is not
	// the form which the Go type has elsewhere.
	Variant bool

	IsAlias bool // it is an alias in Go, whatever its Kind
	Message bool // it is a protobuf message

	// TakesNull is set for a known type that has a value of its own for null, as
	// sql.NullString does. As an argument, it is optional.
	TakesNull bool

	Conversion *Conversion // of a Converted
	NilIsEmpty bool        // of a Pointer within a protobuf message: nil is written as the empty message
	NamesNaN   bool        // of a float within one: NaN and the infinities are written as strings

	Bits      int    // of an Int or Uint; int counts as 64 on every machine
	Len       int    // of an Array
	Unsigned  bool   // of a NamedInt
	Format    string // of a Text, if its name gives it away
	Elem, Key *Type
	Constants []Constant // of a named string or number type, in order of declaration

	Fields  []Field
	Injects string // the name of an injected field, if there is one
	Opaque  bool   // it has fields, but exports none

	TagKey  string
	Members []*Member // sorted by tag

	OwnCodec   bool     // it has a marshaler or an unmarshaler
	Validators [][]Step // the parts with a Validate method; an empty path is the value itself
}

// DoesNotCompile starts the Problem of a type that is at fault in Go itself.
const DoesNotCompile = "the type does not compile: "

// Notes are what the source says about a declaration.
type Notes struct {
	Doc string // ready for the model
	directive.Set
}

// A Value is one use of a type.
type Value struct {
	Type  *Type
	Notes Notes
	Pos   token.Position // not valid where the user cannot edit it
}

// A Field is one key of an object.
type Field struct {
	Value
	Key      string
	Path     []Step // through embedded structs, to the field itself
	Optional bool   // by its Go declaration, before directives
	OmitWhen []Emptiness
	Tags     Tags

	// These are set by describe, if a tag rules out the zero value.
	RefusesZero bool // so the key cannot be left out
	NotZero     bool // and the schema cannot say so of a zero that is sent
}

// Access returns how generated code reaches f, or nil if it selects it.
func (f *Field) Access() *Access { return f.Path[len(f.Path)-1].Access }

// MayBeLeftOut reports whether a result can lack f.
func (f *Field) MayBeLeftOut() bool {
	return len(f.OmitWhen) > 0 || f.Access() != nil || f.BehindPointer()
}

// BehindPointer reports whether f is in a struct that is embedded by pointer.
func (f *Field) BehindPointer() bool {
	return slices.ContainsFunc(f.Path[:len(f.Path)-1], func(s Step) bool { return s.Pointer })
}

// GoPath returns the PATH by which directives name f within its struct.
func (f *Field) GoPath() string {
	names := make([]string, len(f.Path))
	for i, step := range f.Path {
		names[i] = step.SourceName()
	}
	return strings.Join(names, ".")
}

// Tags are the constraints that other libraries' struct tags put on an argument.
type Tags struct {
	Rules    []RuleList    // of validate and binding
	Keywords directive.Set // of jsonschema
	Unread   []string      // the parts of jsonschema that no directive stands for
	Checked  bool          // the struct has a Validate method, which runs
}

// A RuleList is one struct tag in the syntax of go-playground/validator.
type RuleList struct {
	Key   string // "validate" or "binding"
	Rules []string
}

// A Step selects a field of a struct.
type Step struct {
	Name    string
	Param   string // if the field holds a parameter, that one's name; see [Param]
	Pointer bool
	Access  *Access // nil for a field that can be selected by its name
}

// SourceName returns the name that the user's source has for s.
func (s Step) SourceName() string { return cmp.Or(s.Param, s.Name) }

// An Emptiness is a test for leaving a field out of a result.
type Emptiness int

// The tests that omitempty and omitzero come to.
const (
	IsFalse Emptiness = iota
	IsZeroNumber
	IsEmptyString
	IsNil
	HasNoElements
	EqualsZero // comparable with ==
	IsDeepZero // not comparable
	SaysIsZero // by its IsZero method
	IsUnset    // a runtime.Nullable
)

// A Constant is one value of an enum.
type Constant struct {
	Name  string // in Go
	Value string // on the wire, as schema.Schema.Enum holds it
	Doc   string
	Go    Spelling
	Again bool // an earlier constant has the same Go value
}

// A Member is one of the types of a union.
type Member struct {
	Tag     string
	Type    *Type
	Pointer bool // only the pointer implements the interface
	Pos     token.Position

	// Case is what wire.Reader.Variant returns for it; describe sets it.
	Case string
}

// Bare returns t without its aliases.
func (t *Type) Bare() *Type {
	for t.Kind == Alias && t.Elem != nil { // nil while a recursive type is being converted
		t = t.Elem
	}
	return t
}

// Layers returns t, and what it stands for through aliases, pointers and the like.
func (t *Type) Layers() []*Type {
	return t.chain(Alias, Quoted, Pointer, Nullable, Converted)
}

// Core returns the last of t's Layers.
func (t *Type) Core() *Type {
	layers := t.Layers()
	return layers[len(layers)-1]
}

// Chain is like Layers, but goes on into the elements of slices and maps.
func (t *Type) Chain() []*Type {
	return t.chain(Alias, Quoted, Pointer, Nullable, Converted, Slice, Array, Map)
}

func (t *Type) chain(through ...Kind) []*Type {
	chain := []*Type{t}
	for slices.Contains(through, t.Kind) && !slices.Contains(chain, t.Elem) {
		t = t.Elem
		chain = append(chain, t)
	}
	return chain
}

// Innermost returns the last of t's Chain.
func (t *Type) Innermost() *Type {
	chain := t.Chain()
	return chain[len(chain)-1]
}

// HasAnnotatedAlias reports whether t's Chain has a Go alias with directives of its own.
func (t *Type) HasAnnotatedAlias() bool {
	return slices.ContainsFunc(t.Chain(), func(link *Type) bool { return link.IsAlias && link.Notes.Set != nil })
}

// Directive returns the first directive with one of the names on v itself, or
// else on the layers of its type.
func (v Value) Directive(names ...directive.Name) *directive.Directive {
	d := v.Notes.Get(names...)
	for _, t := range v.Type.Layers() {
		if d == nil {
			d = t.Notes.Get(names...)
		}
	}
	return d
}
