package wire

import (
	"bytes"
	"encoding"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"
)

// Guarded lists struct fields, each as "package.Type.Field", for a [Writer] to
// look out for in values whose type is known only at run time. Directives leave
// no trace that reflection could find.
type Guarded struct {
	Hidden []string // left out
	Secret []string // written, but the result is marked secret; also "package.Type"
}

// Guard sets the fields that [Writer.Any] looks out for.
func (w *Writer) Guard(g *Guarded) { w.guarded = g }

// Any writes a value whose type is known only at run time. It follows
// encoding/json, but leaves out hidden fields and, like generated code, writes
// durations as strings and nil slices and maps as empty.
func (w *Writer) Any(value any) {
	switch v := value.(type) {
	case nil:
		w.Null()
	case string:
		w.string(v)
	case bool:
		WriteBool(w, &v)
	case int:
		WriteInt(w, &v)
	case float64:
		WriteFloat64(w, &v)
	case json.Number:
		WriteNumber(w, &v)
	case []any:
		WriteArray(w, v, WriteAny)
	case map[string]any:
		WriteMap(w, &v, WriteString, WriteAny)
	default:
		text, err := json.Marshal(value)
		if err != nil {
			w.fail(err)
			return
		}
		a := amender{w, jsontext.NewDecoder(bytes.NewBuffer(text), allowDuplicates, allowInvalidUTF8)}
		a.value(reflect.ValueOf(value))
	}
}

// An amender copies what encoding/json wrote while it walks the value that was
// written, so that tags, embedding and marshalers stay that package's business.
type amender struct {
	w   *Writer
	dec *jsontext.Decoder
}

func (a *amender) value(v reflect.Value) {
	for (v.Kind() == reflect.Pointer || v.Kind() == reflect.Interface) && !v.IsNil() {
		v = v.Elem()
	}
	if g := a.w.guarded; g != nil && len(g.Secret) > 0 && v.IsValid() && slices.Contains(g.Secret, typeName(v.Type())) {
		a.w.out.Secret = true
	}
	switch next := a.dec.PeekKind(); {
	case !v.IsValid():
	case marshalsItself(v):
		if a.hidesWithin(v.Type(), map[reflect.Type]bool{}) {
			a.w.fail(fmt.Errorf("%v has its own marshaler, which would bypass a //tool:hide within it", v.Type()))
		}
	case v.Type() == reflect.TypeFor[time.Duration]():
		a.replace(`"` + time.Duration(v.Int()).String() + `"`)
		return
	case next == 'n' && v.Kind() == reflect.Map:
		a.replace("{}")
		return
	case next == 'n' && v.Kind() == reflect.Slice && v.Type().Elem().Kind() == reflect.Uint8:
		a.replace(`""`)
		return
	case next == 'n' && v.Kind() == reflect.Slice:
		a.replace("[]")
		return
	case next == '[':
		a.array(v)
		return
	case next == '{':
		a.object(v)
		return
	}
	a.w.JSON(a.raw())
}

func marshalsItself(v reflect.Value) bool {
	t := v.Type()
	if v.CanAddr() {
		t = reflect.PointerTo(t)
	}
	return t.Implements(reflect.TypeFor[json.Marshaler]()) || t.Implements(reflect.TypeFor[encoding.TextMarshaler]())
}

// raw reads a whole value. The text is encoding/json's, so it is valid.
func (a *amender) raw() []byte {
	value, _ := a.dec.ReadValue()
	return value
}

func (a *amender) replace(literal string) {
	a.raw()
	a.w.literal(literal)
}

// each calls visit for every member or element of the next object or array.
func (a *amender) each(visit func(i int)) {
	open, _ := a.dec.ReadToken()
	a.w.buf = append(a.w.buf, byte(open.Kind()))
	for i := 0; !slices.Contains([]byte{'}', ']', 0}, byte(a.dec.PeekKind())); i++ {
		visit(i)
	}
	end, err := a.dec.ReadToken()
	if err != nil {
		a.w.fail(err)
	}
	a.w.end(byte(end.Kind()))
}

func (a *amender) array(v reflect.Value) { a.each(func(i int) { a.value(v.Index(i)) }) }

func (a *amender) object(v reflect.Value) {
	var entries []mapEntry
	if v.Kind() == reflect.Map {
		entries = sortedEntries(v)
	}
	var scratch []byte
	a.each(func(i int) {
		key := string(unquote(a.raw(), &scratch))
		var member reflect.Value
		if v.Kind() == reflect.Map {
			member = entries[i].value
		} else if field, found := findField(v, key); found {
			if slices.ContainsFunc(field.steps, a.guards) {
				a.raw()
				return
			}
			member = field.value
		} else if a.w.guarded != nil {
			a.w.fail(fmt.Errorf("cannot tell whether the key %q of %v is a hidden field", key, v.Type()))
		}
		a.w.buf = append(appendString(a.w.buf, key), ':')
		a.value(member)
	})
}

// guards reports whether a field is hidden, and notes if it is secret.
func (a *amender) guards(field fieldStep) (hidden bool) {
	if a.w.guarded == nil {
		return false
	}
	name := typeName(field.owner) + "." + field.name
	a.w.out.Secret = a.w.out.Secret || slices.Contains(a.w.guarded.Secret, name)
	return slices.Contains(a.w.guarded.Hidden, name)
}

// hidesWithin reports whether t has a hidden field at any depth, and notes a secret one.
func (a *amender) hidesWithin(t reflect.Type, seen map[reflect.Type]bool) bool {
	if a.w.guarded == nil || seen[t] {
		return false
	}
	seen[t] = true
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
		return a.hidesWithin(t.Elem(), seen)
	case reflect.Struct:
		for field := range t.Fields() {
			written := (field.IsExported() || field.Anonymous) && field.Tag.Get("json") != "-"
			if written && (a.guards(fieldStep{t, field.Name}) || a.hidesWithin(field.Type, seen)) {
				return true
			}
		}
	}
	return false
}

// typeName returns "package.Type", or "" for a type that has no name.
func typeName(t reflect.Type) string {
	if t.Name() == "" {
		return ""
	}
	name, _, _ := strings.Cut(t.String(), "[")
	return name
}
