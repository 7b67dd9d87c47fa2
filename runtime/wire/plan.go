package wire

import (
	"cmp"
	"encoding"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/toolgen/toolgen/internal/jsontag"
)

// A plan is all that reflection and the registered rules say of one type. It is
// worked out once, and never changes.
type plan struct {
	write  func(w *Writer, pointer any) // its registered writer, if it has one
	form   form
	tag    string // see Member
	guard  Guard
	fields []field // of a struct, in the order that they are written

	shared bool // it is a struct with a lock, which other goroutines may be changing

	// worthInspecting reports whether a part of it has a guard, or is known only at run
	// time. That takes a search, which most types never need.
	worthInspecting func() bool
}

// A form is a way to write a type that has no registered writer.
type form uint8

const (
	byKind form = iota
	byMarshalJSON
	byMarshalJSONTo
	byMarshalText
	asNullable
	needsConversion // it cannot be written
)

// A field is one key of a struct's object.
type field struct {
	jsontag.Tag
	key    string
	index  []int // through embedded structs
	hidden bool
	secret bool
}

func planOf(t reflect.Type) *plan {
	if p, ok := registered.plans.Load(t); ok {
		return p.(*plan)
	}
	registered.Lock()
	defer registered.Unlock()
	p := &plan{
		write: registered.writers[t],
		tag:   registered.tags[t],
		form:  formOf(t),
		guard: registered.guardOf(t),
		worthInspecting: sync.OnceValue(func() bool {
			registered.Lock()
			defer registered.Unlock()
			return registered.mayHoldGuard(t, map[reflect.Type]bool{})
		}),
	}
	if p.write == nil {
		p.write = registered.unregisteredWriter(t)
	}
	if p.form == byKind && p.guard.Converted {
		p.form = needsConversion
	}
	if t.Kind() == reflect.Struct {
		p.fields = registered.writtenFields(t)
		p.shared = slices.ContainsFunc(structFields(t), isLock)
	}
	registered.plans.Store(t, p)
	return p
}

// formOf takes the methods of *t, as generated code does.
func formOf(t reflect.Type) form {
	const runtimePath = "github.com/toolgen/toolgen/runtime" // which imports this package
	pointer := reflect.PointerTo(t)
	_, streams := pointer.MethodByName("MarshalJSONTo")
	switch {
	case t.PkgPath() == runtimePath && strings.HasPrefix(t.Name(), "Nullable["):
		return asNullable
	case pointer.Implements(reflect.TypeFor[json.Marshaler]()):
		return byMarshalJSON
	case pointer.Implements(reflect.TypeFor[encoding.TextMarshaler]()):
		return byMarshalText
	case streams:
		return byMarshalJSONTo
	}
	return byKind
}

func structFields(t reflect.Type) []reflect.StructField { return slices.Collect(t.Fields()) }

func isLock(f reflect.StructField) bool { return pointee(f.Type).PkgPath() == "sync" }

// pointee returns what t points to, or t if it is no pointer.
func pointee(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Pointer {
		return t.Elem()
	}
	return t
}

// mayHoldGuard reports whether a value of t can hold anything that has a guard.
func (ts *Types) mayHoldGuard(t reflect.Type, seen map[reflect.Type]bool) bool {
	if seen[t] {
		return false
	}
	seen[t] = true
	if ts.guardOf(t).holdsBack() {
		return true
	}
	switch t.Kind() {
	case reflect.Interface, reflect.Func, reflect.Chan, reflect.UnsafePointer:
		return true
	case reflect.Map:
		return ts.mayHoldGuard(t.Key(), seen) || ts.mayHoldGuard(t.Elem(), seen)
	case reflect.Pointer, reflect.Slice, reflect.Array:
		return ts.mayHoldGuard(t.Elem(), seen)
	case reflect.Struct:
		return slices.ContainsFunc(structFields(t), func(f reflect.StructField) bool {
			return ts.mayHoldGuard(f.Type, seen)
		})
	}
	return false
}

// An embedding is a struct whose fields are written as those of an outer one.
type embedding struct {
	field
	goType reflect.Type
	guard  Guard // those of the structs on the way, which may name a promoted field
}

// writtenFields returns the fields of the struct t that encoding/json writes,
// without the hidden ones.
//
// It goes through embedded structs level by level. A key belongs to the first
// level that has it, and there to its only field, or else to its only tagged one.
// A hidden field takes part, so that it is not replaced by one that it shadows.
func (ts *Types) writtenFields(t reflect.Type) (written []field) {
	decided, visited := map[string]bool{}, map[reflect.Type]bool{}
	for level := []embedding{{goType: t}}; len(level) > 0; {
		var next []embedding
		rivals, times := map[string][]field{}, map[reflect.Type]int{}
		for _, outer := range level {
			// Twice is enough for a struct's fields to cancel each other.
			times[outer.goType]++
			if visited[outer.goType] || times[outer.goType] > 2 {
				continue
			}
			fields, embedded := ts.directFields(outer)
			for _, f := range fields {
				rivals[f.key] = append(rivals[f.key], f)
			}
			next = append(next, embedded...)
		}
		for key, fields := range rivals {
			if len(fields) > 1 {
				fields = slices.DeleteFunc(fields, func(f field) bool { return f.Name == "" })
			}
			if len(fields) == 1 && !decided[key] && !fields[0].hidden {
				written = append(written, fields[0])
			}
			decided[key] = true
		}
		for goType := range times {
			visited[goType] = true
		}
		level = next
	}
	slices.SortFunc(written, func(a, b field) int { return slices.Compare(a.index, b.index) })
	return written
}

// directFields returns the fields of outer that have a key, and the structs that it embeds.
func (ts *Types) directFields(outer embedding) (fields []field, embedded []embedding) {
	guard := ts.guardOf(outer.goType)
	maps.Copy(guard.Hidden, outer.guard.Hidden)
	guard.Secret = slices.Concat(guard.Secret, outer.guard.Secret)
	for i, declared := range structFields(outer.goType) {
		f := field{Tag: jsontag.Parse(string(declared.Tag)), index: append(slices.Clip(outer.index), i)}
		f.key = cmp.Or(f.Name, declared.Name)
		_, hidden := guard.Hidden[declared.Name]
		f.hidden = outer.hidden || hidden
		f.secret = outer.secret || guard.AllSecret || slices.Contains(guard.Secret, declared.Name)

		embedsStruct := declared.Anonymous && pointee(declared.Type).Kind() == reflect.Struct
		switch {
		case f.Skip:
		// The fields of a converted type are never written, so it keeps a key.
		case embedsStruct && f.Name == "" && !ts.guardOf(pointee(declared.Type)).Converted:
			embedded = append(embedded, embedding{f, pointee(declared.Type), guard})
		case embedsStruct || declared.IsExported():
			fields = append(fields, f)
		}
	}
	return fields, embedded
}
