package wire

import (
	"encoding/json"
	"fmt"
	"hash/fnv"
	"maps"
	"reflect"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/go-json-experiment/json/jsontext"
)

// Directives leave no trace that reflection could find. So each generated file
// registers what they say of its types, and that is how a value inside an any, or
// the result of a hand-made tool, comes to be written as generated code writes it.

// A Rule says how to treat the values of a type. It is a [Guard], or comes from
// [TypeWriter], [SecretTypeWriter] or [Member].
type Rule interface{ addTo(*Types) }

// A Guard says which parts of a type to hold back. It names the type in text,
// because generated code cannot refer to an unexported, local or generic one.
//
// A guard also holds for every struct of the same Shape that has no guard of its
// own, since "type View User" has the fields of User, and their directives. So a
// struct that only happens to look alike has a guard that holds nothing back.
type Guard struct {
	Type  string // "import/path.Name"; only Name in the registering package; "" if it has none
	Shape string // of a struct; see [Shape]

	Hidden    map[string]string // the fields to leave out, each with its JSON key
	Secret    []string          // the fields that make a result secret
	AllSecret bool              // the type itself does
	Converted bool              // only a registered writer may write it, as it has a //tool:convert or the like
}

func (g Guard) addTo(t *Types) {
	t.guards = append(t.guards, g)
}

// Shape returns a digest of the names and tags of a struct's fields.
func Shape(fields []reflect.StructField) string {
	digest := fnv.New64a()
	for _, field := range fields {
		fmt.Fprintf(digest, "%s %d %s", field.Name, len(field.Tag), field.Tag)
	}
	return fmt.Sprintf("%016x", digest.Sum64())
}

// A typeWriter is the generated function that writes one type.
type typeWriter struct {
	goType reflect.Type
	write  func(w *Writer, pointer any)
}

func (tw typeWriter) addTo(t *Types) {
	if t.writers[tw.goType] == nil {
		t.writers[tw.goType] = tw.write
	}
}

// TypeWriter returns the rule that write writes every T.
func TypeWriter[T any](write func(*Writer, *T)) Rule {
	return typeWriter{reflect.TypeFor[T](), func(w *Writer, pointer any) { write(w, pointer.(*T)) }}
}

// SecretTypeWriter is [TypeWriter] for a type that holds a secret.
func SecretTypeWriter[T any](write func(*Writer, *T)) Rule {
	return TypeWriter(func(w *Writer, v *T) {
		w.out.Secret = true
		write(w, v)
	})
}

// A memberTag is the tag that a struct has in its union.
type memberTag struct {
	goType reflect.Type
	tag    string
}

func (m memberTag) addTo(t *Types) {
	if _, known := t.tags[m.goType]; !known {
		t.tags[m.goType] = m.tag
	}
}

// Member returns the rule that a T which an any holds starts with tag; see [Writer.Tag].
// A value of a union loses its interface type there, and only the tag says what it is.
func Member[T any](tag string) Rule { return memberTag{reflect.TypeFor[T](), tag} }

// Types is a set of rules. Of two writers or tags for one type, it keeps the first.
type Types struct {
	writers map[reflect.Type]func(w *Writer, pointer any)
	tags    map[reflect.Type]string
	guards  []Guard
}

// NewTypes returns a set of rules that hold only where [Writer.Prefer] is given it.
func NewTypes(rules ...Rule) *Types {
	t := &Types{writers: map[reflect.Type]func(*Writer, any){}, tags: map[reflect.Type]string{}}
	for _, rule := range rules {
		rule.addTo(t)
	}
	return t
}

// Register is [NewTypes] for rules that hold throughout the program. Home is any
// type of the package that registers them.
func Register[Home any](rules ...Rule) *Types {
	registered.Lock()
	defer registered.Unlock()
	for _, rule := range rules {
		if g, ok := rule.(Guard); ok && g.Type != "" && !strings.Contains(g.Type, ".") {
			g.Type = reflect.TypeFor[Home]().PkgPath() + "." + g.Type
			rule = g
		}
		rule.addTo(registered.Types)
	}
	registered.hasGuards.Store(len(registered.guards) > 0)
	registered.plans.Clear()
	return NewTypes(rules...)
}

// Prefer has w use the writers and tags of t, where other packages have registered their
// own for the same types.
func (w *Writer) Prefer(t *Types) { w.preferred = *t }

// registered holds the rules of every package in the program.
var registered = struct {
	sync.Mutex // guards Types, and the making of plans
	*Types
	hasGuards atomic.Bool
	plans     sync.Map // from reflect.Type to *plan
}{
	Types: NewTypes(
		TypeWriter(WriteTime), TypeWriter(WriteDuration), TypeWriter(WriteNumber),
		TypeWriter(WriteRaw[json.RawMessage]), TypeWriter(WriteRaw[jsontext.Value]),
	),
}

// guardOf returns the sum of the guards that hold for t.
func (ts *Types) guardOf(t reflect.Type) Guard {
	name, shape := "", ""
	if t.Name() != "" {
		generic, _, _ := strings.Cut(t.Name(), "[")
		name = t.PkgPath() + "." + generic
	}
	if t.Kind() == reflect.Struct {
		shape = Shape(structFields(t))
	}

	own, alike := Guard{Hidden: map[string]string{}}, Guard{Hidden: map[string]string{}}
	hasOwn := false
	for _, g := range ts.guards {
		switch {
		case g.Shape == "" && g.Type == name && shape != "": // its declaration only names another struct
			own.add(g)
			alike.add(g)
			own.Converted = own.Converted || g.Converted
			alike.Converted = alike.Converted || g.Converted
		case g.Shape != shape:
		case g.Type == name && name != "":
			own.add(g)
			own.Converted = own.Converted || g.Converted
			hasOwn = true
		case shape != "":
			alike.add(g)
		}
	}
	if hasOwn {
		return own
	}
	return alike
}

func (g *Guard) add(other Guard) {
	maps.Copy(g.Hidden, other.Hidden)
	g.Secret = append(g.Secret, other.Secret...)
	g.AllSecret = g.AllSecret || other.AllSecret
}
