package model

import (
	"go/token"
	"slices"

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
	Nullable // runtime.Nullable[Elem]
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
	Go      Spelling // nil if generated code cannot name it
	Problem string   // why it is Invalid, and the remedy
	Notes   Notes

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

// Notes are what the source says about a declaration.
type Notes struct {
	Doc string // ready for the model
	directive.Set
}

// A Value is one use of a type.
type Value struct {
	Type  *Type
	Notes Notes
	Pos   token.Position // not valid outside the user's own modules
}

// A Field is one key of an object.
type Field struct {
	Value
	Key         string
	Path        []Step // through embedded structs, to the field itself
	Optional    bool   // by its Go declaration, before directives
	OmitWhen    []Emptiness
	ForeignTags []string
}

// A Step selects a field of a struct.
type Step struct {
	Name    string
	Pointer bool
}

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

// Bare returns t less its aliases.
func (t *Type) Bare() *Type {
	for t.Kind == Alias {
		t = t.Elem
	}
	return t
}

// Layers returns t, and what it stands for through aliases, pointers and the like.
func (t *Type) Layers() []*Type {
	return t.chain(Alias, Quoted, Pointer, Nullable)
}

// Chain is like Layers, but goes on into the elements of slices and maps.
func (t *Type) Chain() []*Type {
	return t.chain(Alias, Quoted, Pointer, Nullable, Slice, Array, Map)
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
