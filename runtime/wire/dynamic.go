package wire

import (
	"encoding"
	"encoding/json"
	"fmt"
	"reflect"
)

// This file writes the values whose type is known only at run time. It writes
// them as generated code would: through a registered writer where directives change
// a type's JSON, and otherwise by reflection, which never visits a hidden field.
//
// Every reflect.Value here is addressable, because generated code calls the
// methods of a pointer.

// Any writes a value whose type is known only at run time.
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
		held := addressable(reflect.ValueOf(value))
		if w.isBareError(held) {
			w.string("an error, which is not shown")
			return
		}
		w.tag = w.tagOf(pointee(held.Type()))
		w.value(held)
		w.tag = "" // if it was nil
	}
}

// isBareError reports whether v is an error for which nobody has chosen a JSON form.
// Its fields, like its text, may tell of the host's internals.
func (w *Writer) isBareError(v reflect.Value) bool {
	t := pointee(v.Type())
	return v.Type().Implements(reflect.TypeFor[error]()) && reflect.Indirect(v).IsValid() &&
		w.isPlain(t) && w.tagOf(t) == ""
}

// tagOf returns the tag that t has as the member of a union, or "".
func (w *Writer) tagOf(t reflect.Type) string {
	if tag, ok := w.preferred.tags[t]; ok {
		return tag
	}
	return planOf(t).tag
}

// Result is [Writer.Any] for the whole of a result, where a string is plain text
// and an iterator is an array.
func (w *Writer) Result(value any) {
	v := addressable(reflect.ValueOf(value))
	write := func(w *Writer, element *reflect.Value) { w.value(addressable(*element)) }
	switch t := v.Type(); {
	case t.Kind() == reflect.String && w.isPlain(t):
		w.out.Secret = planOf(t).guard.AllSecret
		w.Text(v.String())
	case t.Kind() != reflect.Func || v.IsNil():
		w.Any(value)
	case t.CanSeq():
		WriteSeq(w, v.Seq(), write)
	case t.CanSeq2() && t.In(0).In(1) == reflect.TypeFor[error]():
		WriteSeq2(w, func(yield func(reflect.Value, error) bool) {
			v.Seq2()(func(element, failure reflect.Value) bool {
				err, _ := reflect.TypeAssert[error](failure) // it fails for nil
				return yield(element, err)
			})
		}, write)
	default:
		w.Any(value)
	}
}

// addressable returns a copy of v that has an address.
func addressable(v reflect.Value) reflect.Value {
	copied := reflect.New(v.Type()).Elem()
	copied.Set(v)
	return copied
}

// pointerTo returns the address of v, even if v is an embedded struct of an
// unexported type, which reflection would not hand out.
func pointerTo(v reflect.Value) any {
	return reflect.NewAt(v.Type(), v.Addr().UnsafePointer()).Interface()
}

// writerOf returns the registered writer of t, or nil.
func (w *Writer) writerOf(t reflect.Type) func(*Writer, any) {
	if write := w.preferred.writers[t]; write != nil {
		return write
	}
	return planOf(t).write
}

// isPlain reports whether nothing but its kind says how t is written.
func (w *Writer) isPlain(t reflect.Type) bool {
	return planOf(t).form == byKind && w.writerOf(t) == nil
}

func (w *Writer) value(v reflect.Value) {
	p := planOf(v.Type())
	w.out.Secret = w.out.Secret || p.guard.AllSecret
	if write := w.writerOf(v.Type()); write != nil {
		write(w, pointerTo(v))
		return
	}
	switch p.form {
	case asNullable:
		if w.Nullable(v.FieldByName("Set").Bool(), v.FieldByName("Null").Bool()) {
			w.value(v.FieldByName("Value"))
		}
	case byMarshalJSON:
		w.marshaledJSON(v, pointerTo(v).(json.Marshaler).MarshalJSON, unchecked)
	case byMarshalJSONTo:
		w.marshaledJSON(v, func() ([]byte, error) { return json.Marshal(pointerTo(v)) }, unchecked)
	case byMarshalText:
		w.marshaledText(v, pointerTo(v).(encoding.TextMarshaler).MarshalText, unchecked)
	case needsConversion:
		w.fail(fmt.Errorf("%v has a //tool:convert, only or omit that generated code has not registered; "+
			"have a tool return the type, and generation will add its writer or say why it cannot", v.Type()))
	default:
		w.byKind(v)
	}
}

func (w *Writer) byKind(v reflect.Value) {
	switch kind := v.Kind(); {
	case kind == reflect.Bool:
		WriteBool(w, new(v.Bool()))
	case v.CanInt():
		WriteInt(w, new(v.Int()))
	case v.CanUint():
		WriteUint(w, new(v.Uint()))
	case v.CanFloat():
		w.float(v.Float(), v.Type().Bits())
	case kind == reflect.String:
		w.string(v.String())
	case kind == reflect.Interface:
		w.Any(v.Interface())
	case kind == reflect.Pointer:
		w.pointer(v, w.value)
	case kind == reflect.Slice && v.Type().Elem().Kind() == reflect.Uint8 && w.isPlain(v.Type().Elem()):
		WriteBytes(w, new(v.Bytes()))
	case kind == reflect.Slice, kind == reflect.Array:
		w.array(v.Len(), func(i int) { w.value(v.Index(i)) })
	case kind == reflect.Map:
		w.dictionary(v)
	case kind == reflect.Struct:
		w.object(v)
	default:
		w.fail(fmt.Errorf("JSON cannot hold %v", v.Type()))
	}
}

func (w *Writer) pointer(v reflect.Value, write func(reflect.Value)) {
	if v.IsNil() {
		w.Null()
	} else if w.descend() {
		write(v.Elem())
		w.depth--
	}
}

func (w *Writer) array(length int, write func(i int)) {
	i := 0
	WriteArray(w, make([]struct{}, length), func(*Writer, *struct{}) {
		write(i)
		i++
	})
}

func (w *Writer) dictionary(v reflect.Value) {
	entries := make(map[reflect.Value]reflect.Value, v.Len())
	for key, value := range v.Seq2() {
		entries[addressable(key)] = addressable(value)
	}
	WriteMap(w, &entries, writeKey, writeValue)
}

func writeValue(w *Writer, v *reflect.Value) { w.value(*v) }

func writeKey(w *Writer, key *reflect.Value) {
	start := len(w.buf)
	w.out.Secret = w.out.Secret || planOf(key.Type()).guard.AllSecret
	marshaler, isText := pointerTo(*key).(encoding.TextMarshaler)
	switch write := w.writerOf(key.Type()); {
	case write != nil:
		write(w, pointerTo(*key))
	case key.Kind() == reflect.String:
		w.string(key.String())
	case isText:
		w.marshaledText(*key, marshaler.MarshalText, unchecked)
	case key.CanInt(), key.CanUint():
		w.byKind(*key)
	default:
		w.fail(fmt.Errorf("%v cannot be the key of a JSON object", key.Type()))
	}
	if w.buf[start] != '"' {
		w.string(string(w.takeBack(start)))
	}
}

func (w *Writer) object(v reflect.Value) {
	w.BeginObject()
	for _, f := range planOf(v.Type()).fields {
		member, nilEmbedded := v.FieldByIndexErr(f.index)
		if nilEmbedded != nil || f.omits(member) {
			continue
		}
		w.out.Secret = w.out.Secret || f.secret
		w.Key(f.key)
		switch {
		case !f.Quoted || !w.canQuote(pointee(member.Type())):
			w.value(member)
		case member.Kind() == reflect.Pointer:
			w.pointer(member, func(v reflect.Value) { WriteQuoted(w, &v, writeValue) })
		default:
			WriteQuoted(w, &member, writeValue)
		}
	}
	w.EndObject()
}

// canQuote reports whether the string option of a json tag applies to t.
func (w *Writer) canQuote(t reflect.Type) bool {
	isScalar := t.Kind() <= reflect.Float64 || t.Kind() == reflect.String
	return t == reflect.TypeFor[json.Number]() || (isScalar && w.isPlain(t))
}

// omits reports whether f is left out when it holds v.
func (f *field) omits(v reflect.Value) bool {
	if planOf(v.Type()).form == asNullable {
		return !v.FieldByName("Set").Bool()
	}
	return (f.OmitEmpty && isEmpty(v)) || (f.OmitZero && isZero(v))
}

func isEmpty(v reflect.Value) bool {
	switch v.Kind() {
	case reflect.Array, reflect.Slice, reflect.Map:
		return v.Len() == 0
	case reflect.Struct:
		return false
	}
	return v.IsZero()
}

func isZero(v reflect.Value) bool {
	receiver := pointerTo(v)
	if v.Kind() == reflect.Pointer || v.Kind() == reflect.Interface {
		if v.IsNil() || !v.Type().Implements(reflect.TypeFor[zeroer]()) {
			return v.IsNil()
		}
		receiver = reflect.ValueOf(receiver).Elem().Interface()
	}
	if z, ok := receiver.(zeroer); ok {
		return z.IsZero()
	}
	return v.IsZero()
}

type zeroer interface{ IsZero() bool }
