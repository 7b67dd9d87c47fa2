package wire

import (
	"bytes"
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/toolgen/toolgen/internal/jsontag"
)

// A marshaler has its whole value to itself, so a hidden field within that value
// would be sent. The generator refuses the types in which it can see one. This file
// looks at the value itself, for those that an interface brings in, and withholds
// the result.
//
// Some parts cannot simply be read: a struct with a lock, a function and a channel. In
// the marshaler's own types they are taken for a part of its value. The lock is taken,
// and a function or a channel that could give a guarded value withholds the result. In
// other packages' types they are taken for machinery, such as a logger, and the output
// is searched for the keys of hidden fields instead.

// A trust says how much of a value the generator has already found safe.
type trust bool

const (
	unchecked      trust = false
	upToInterfaces trust = true
)

// marshaledJSON writes the JSON that marshal, a method of v, returns.
func (w *Writer) marshaledJSON(v reflect.Value, marshal func() ([]byte, error), t trust) {
	if text, err := w.marshal(v, marshal, t); err != nil {
		w.fail(err)
	} else {
		w.JSON(text)
	}
}

// marshaledText writes the text that marshal, a method of v, returns.
func (w *Writer) marshaledText(v reflect.Value, marshal func() ([]byte, error), t trust) {
	if text, err := w.marshal(v, marshal, t); err != nil {
		w.fail(err)
	} else {
		w.string(string(text))
	}
}

func (w *Writer) marshal(v reflect.Value, marshal func() ([]byte, error), t trust) ([]byte, error) {
	if !registered.hasGuards.Load() || !planOf(v.Type()).worthInspecting() {
		return marshal()
	}
	found := inspection{home: cmp.Or(v.Type().PkgPath(), v.Type().String())}
	found.visit(v, t)
	w.out.Secret = w.out.Secret || found.secrets != nil
	if found.hidden != "" {
		return nil, fmt.Errorf("the marshaler of %v would bypass the guard on %s; give the type a //tool:convert",
			v.Type(), found.hidden)
	}
	text, err := marshal()
	if found.incomplete {
		if key := hiddenKeyIn(text); key != "" {
			return nil, fmt.Errorf("the marshaler of %v wrote %q, the key of a hidden field; "+
				"give the type a //tool:convert", v.Type(), key)
		}
	}
	return text, err
}

// hiddenKeyIn returns the key of a hidden field, of any type, that text holds.
func hiddenKeyIn(text []byte) string {
	registered.Lock()
	guards := registered.guards
	registered.Unlock()
	for _, guard := range guards {
		for _, key := range guard.Hidden {
			if key != "" && bytes.Contains(text, []byte(`"`+key+`":`)) {
				return key
			}
		}
	}
	return ""
}

// An inspection is a search for guards in a value, unexported fields included.
type inspection struct {
	home  string // the package of the marshaler; "" in a search for secrets
	seen  map[reference]bool
	held  []tryLocker
	depth int

	hidden     string          // a hidden field, as "pkg.Type.Field", or what may hold one
	secrets    []reflect.Value // the values that are marked secret
	incomplete bool            // a part could not be read
}

// A reference identifies what a pointer, slice or map leads to.
type reference struct {
	goType  reflect.Type
	address uintptr
	length  int
}

func (in *inspection) visit(v reflect.Value, t trust) {
	p := planOf(v.Type())
	if !p.worthInspecting() {
		return
	}
	if p.guard.AllSecret {
		in.secrets = append(in.secrets, v)
	}
	if p.form == needsConversion && t == unchecked {
		in.hidden = cmp.Or(in.hidden, v.Type().String())
	}
	if v.Kind() == reflect.Interface {
		t = unchecked
	}
	in.eachPart(v, func(part reflect.Value, declared reflect.StructField) {
		if slices.Contains(p.guard.Secret, declared.Name) {
			in.secrets = append(in.secrets, part)
		}
		// json:"-" is the author's word that the marshaler leaves a field out. A
		// generic type's author has not met its type arguments.
		if jsontag.Parse(string(declared.Tag)).Skip && !strings.Contains(v.Type().Name(), "[") {
			return
		}
		if _, hidden := p.guard.Hidden[declared.Name]; hidden && t == unchecked {
			in.hidden = cmp.Or(in.hidden, fmt.Sprintf("%v.%s", v.Type(), declared.Name))
		}
		if declared.Name != "" && in.isOwn(v.Type()) && mayGiveGuarded(part) {
			in.hidden = cmp.Or(in.hidden, fmt.Sprintf("whatever %v.%s gives", v.Type(), declared.Name))
		}
		in.visit(part, t)
	})
}

// isOwn reports whether t is a marshaler, or of the package of the one being searched.
func (in *inspection) isOwn(t reflect.Type) bool {
	if in.home == "" {
		return false
	}
	form := planOf(t).form
	return t.PkgPath() == in.home || form == byMarshalJSON || form == byMarshalText || form == byMarshalJSONTo
}

// mayGiveGuarded reports whether v is a function, an iterator or a channel from which a
// value with a guard may come.
func mayGiveGuarded(v reflect.Value) bool {
	var given []reflect.Type
	switch t := v.Type(); {
	case t.Kind() != reflect.Func && t.Kind() != reflect.Chan, v.IsNil():
	case t.Kind() == reflect.Chan:
		given = []reflect.Type{t.Elem()}
	case t.CanSeq() || t.CanSeq2():
		given = slices.Collect(t.In(0).Ins())
	default:
		given = slices.Collect(t.Outs())
	}
	return slices.ContainsFunc(given, func(t reflect.Type) bool {
		return t != reflect.TypeFor[error]() && planOf(t).worthInspecting()
	})
}

// eachPart calls visit with what v directly holds, and with the declaration of each
// part that is a field. It enters no pointer, slice or map twice.
func (in *inspection) eachPart(v reflect.Value, visit func(reflect.Value, reflect.StructField)) {
	if in.depth == maxResultDepth {
		in.incomplete = true
		return
	}
	in.depth++
	defer func() { in.depth-- }()

	var noField reflect.StructField
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		if !v.IsNil() && in.isNew(v) {
			visit(v.Elem(), noField)
		}
	case reflect.Slice, reflect.Array:
		if in.isNew(v) {
			for i := range v.Len() {
				visit(v.Index(i), noField)
			}
		}
	case reflect.Map:
		if in.isNew(v) {
			for key, value := range v.Seq2() {
				visit(key, noField)
				visit(value, noField)
			}
		}
	case reflect.Struct:
		in.eachField(v, visit)
	case reflect.Func, reflect.Chan, reflect.UnsafePointer:
		in.incomplete = in.incomplete || !v.IsNil()
	}
}

// eachField is eachPart for a struct.
func (in *inspection) eachField(v reflect.Value, visit func(reflect.Value, reflect.StructField)) {
	if in.home != "" { // an injected value's caches are not searched at every call
		if parts, ok := sharedContents(v); ok {
			for _, part := range parts {
				visit(part, reflect.StructField{})
			}
			return
		}
	}
	fields := v.Fields()
	read := func() {
		for declared, value := range fields {
			visit(value, declared)
		}
	}
	switch {
	case !planOf(v.Type()).shared:
		read()
	case !in.isOwn(v.Type()):
		fields, in.incomplete = stringFields(v), true
		in.withLocks(v, 0, read)
	case !in.withLocks(v, lockPatience, read):
		in.hidden = cmp.Or(in.hidden, fmt.Sprintf("whatever %v holds, which stays locked", v.Type()))
	}
}

// isNew reports whether v leads to something that has not been seen yet.
func (in *inspection) isNew(v reflect.Value) bool {
	if v.Kind() == reflect.Interface || v.Kind() == reflect.Array {
		return true
	}
	to := reference{goType: v.Type(), address: v.Pointer()}
	if v.Kind() == reflect.Slice {
		to.length = v.Len()
	}
	if in.seen[to] {
		return false
	}
	if in.seen == nil {
		in.seen = map[reference]bool{}
	}
	in.seen[to] = true
	return true
}

// Secrets returns the text of the secret *v: a number's digits, or every string
// and byte slice within it.
func Secrets[T any](v *T) []string { return secretTexts(reflect.ValueOf(v)) }

// SecretsWithin is [Secrets] for those parts of *v that are marked secret.
func SecretsWithin[T any](v *T) (texts []string) {
	var found inspection
	found.visit(reflect.ValueOf(v), unchecked)
	for _, secret := range found.secrets {
		texts = append(texts, secretTexts(secret)...)
	}
	return texts
}

func secretTexts(secret reflect.Value) (texts []string) {
	var in inspection
	var collect func(v reflect.Value, inStruct bool)
	collect = func(v reflect.Value, inStruct bool) {
		isList := v.Kind() == reflect.Slice || v.Kind() == reflect.Array
		switch {
		case v.Kind() == reflect.String:
			texts = append(texts, v.String())
		case isList && v.Type().Elem().Kind() == reflect.Uint8:
			text := make([]byte, v.Len())
			for i := range text {
				text[i] = byte(v.Index(i).Uint())
			}
			texts = append(texts, string(text))
		// The numbers and times beside a token are its length and its expiry.
		case v.CanInt() && !inStruct:
			texts = append(texts, strconv.FormatInt(v.Int(), 10))
		case v.CanUint() && !inStruct:
			texts = append(texts, strconv.FormatUint(v.Uint(), 10))
		case v.Type() != reflect.TypeFor[time.Time]():
			in.eachPart(v, func(part reflect.Value, declared reflect.StructField) {
				collect(part, inStruct || declared.Name != "")
			})
		}
	}
	collect(secret, false)
	return texts
}
