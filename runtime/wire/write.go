package wire

import (
	"encoding"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Each Write function writes *v as encoding/json would, except where it says.

// WriteString writes a string, with no escaping for HTML.
func WriteString[T ~string](w *Writer, v *T) { w.string(string(*v)) }

// Name writes the name of a constant.
func (w *Writer) Name(name string) { w.string(name) }

// WriteBool writes a boolean.
func WriteBool[T ~bool](w *Writer, v *T) { w.literal(strconv.FormatBool(bool(*v))) }

// WriteInt writes a signed integer.
func WriteInt[T signed](w *Writer, v *T) {
	w.buf = append(strconv.AppendInt(w.buf, int64(*v), 10), ',')
}

// WriteUint writes an unsigned integer.
func WriteUint[T unsigned](w *Writer, v *T) {
	w.buf = append(strconv.AppendUint(w.buf, uint64(*v), 10), ',')
}

// WriteFloat64 writes a finite number.
func WriteFloat64[T ~float64](w *Writer, v *T) { w.float(float64(*v), 64) }

// WriteFloat32 writes a finite number.
func WriteFloat32[T ~float32](w *Writer, v *T) { w.float(float64(*v), 32) }

// float uses an exponent where ECMAScript does, as encoding/json does.
func (w *Writer) float(f float64, bits int) {
	if math.IsNaN(f) || math.IsInf(f, 0) {
		w.fail(fmt.Errorf("JSON cannot hold %v", f))
		return
	}
	if bits == 64 && w.shortDecimal(f) {
		return
	}
	tiny, huge := 1e-6, 1e21
	if bits == 32 {
		tiny, huge = float64(float32(tiny)), float64(float32(huge))
	}
	if size := math.Abs(f); size == 0 || (tiny <= size && size < huge) {
		w.buf = append(strconv.AppendFloat(w.buf, f, 'f', -1, bits), ',')
	} else {
		w.literal(strings.Replace(strconv.FormatFloat(f, 'e', -1, bits), "e-0", "e-", 1))
	}
}

// shortDecimal writes f if it has at most three decimal places, as a price has, and
// reports whether it did. No two decimals of 15 digits share a float64, so these
// are the digits that strconv would take much longer to find.
func (w *Writer) shortDecimal(f float64) bool {
	if f <= 0 || f >= 1e12 {
		return false
	}
	thousandths := uint64(f*1000 + 0.5)
	if float64(thousandths)/1000 != f {
		return false
	}
	w.buf = strconv.AppendUint(w.buf, thousandths/1000, 10)
	if rest := thousandths % 1000; rest != 0 {
		w.buf = append(w.buf, '.')
		for ; rest != 0; rest = rest % 100 * 10 {
			w.buf = append(w.buf, '0'+byte(rest/100))
		}
	}
	w.buf = append(w.buf, ',')
	return true
}

// WriteNumber writes a number with its digits, and 0 for "".
func WriteNumber(w *Writer, v *json.Number) {
	switch {
	case *v == "":
		w.literal("0")
	case holdsJSON([]byte(*v), '0'):
		w.literal(string(*v))
	default:
		w.fail(errors.New("a json.Number holds no number"))
	}
}

// WriteBytes writes a string of base64, which is empty for nil.
func WriteBytes[S ~[]B, B ~byte](w *Writer, v *S) {
	w.buf = append(base64.StdEncoding.AppendEncode(append(w.buf, '"'), convertBytes[byte](*v)), '"', ',')
}

// WriteTime writes a date-time.
func WriteTime(w *Writer, v *time.Time) {
	buf, err := v.AppendText(append(w.buf, '"'))
	if err != nil {
		w.fail(err)
		return
	}
	w.buf = append(buf, '"', ',')
}

// WriteDuration writes a string such as "1m30s".
func WriteDuration(w *Writer, v *time.Duration) { w.string(v.String()) }

// WriteAny writes a value whose type is known only at run time; see [Writer.Any].
func WriteAny[T any](w *Writer, v *T) { w.Any(*v) }

// WriteRaw writes JSON text, and null for none.
func WriteRaw[T ~[]byte](w *Writer, v *T) {
	if len(*v) == 0 {
		w.Null()
	} else {
		w.JSON(*v)
	}
}

// WriteText writes a string through v's MarshalText.
func WriteText[P encoding.TextMarshaler](w *Writer, v P) {
	w.marshaledText(reflect.ValueOf(v), v.MarshalText, upToInterfaces)
}

// WriteJSON writes a value through v's MarshalJSON.
func WriteJSON[P json.Marshaler](w *Writer, v P) {
	w.marshaledJSON(reflect.ValueOf(v), v.MarshalJSON, upToInterfaces)
}

// WriteQuoted writes a string that holds what write writes; see [ReadQuoted].
func WriteQuoted[T any](w *Writer, v *T, write func(*Writer, *T)) {
	start := len(w.buf)
	write(w, v)
	w.string(string(w.takeBack(start)))
}

// takeBack removes the one value written since start, and returns its text,
// which is good until the next write.
func (w *Writer) takeBack(start int) []byte {
	value := w.buf[start : len(w.buf)-1]
	w.buf = w.buf[:start]
	return value
}

// WritePointer writes null, or what *v points to with write.
func WritePointer[P ~*T, T any](w *Writer, v *P, write func(*Writer, *T)) {
	if *v == nil {
		w.tag = ""
		w.Null()
	} else if w.descend() {
		write(w, *v)
		w.depth--
	}
}

// WriteSlice writes an array, which is empty for nil, each element with write.
func WriteSlice[S ~[]E, E any](w *Writer, v *S, write func(*Writer, *E)) { WriteArray(w, *v, write) }

// WriteArray writes an array, each element with write.
func WriteArray[E any](w *Writer, v []E, write func(*Writer, *E)) {
	if !w.descend() {
		return
	}
	w.buf = append(w.buf, '[')
	for i := range v {
		if cap(w.buf)-len(w.buf) < len(w.buf)/8 { // append would grow a long result by only a quarter
			w.buf = slices.Grow(w.buf, len(w.buf))
		}
		write(w, &v[i])
	}
	w.end(']')
	w.depth--
}

// WriteMap writes an object, which is empty for nil, sorted by key. It writes
// each key with writeKey and each value with write.
func WriteMap[M ~map[K]V, K comparable, V any](
	w *Writer, v *M, writeKey func(*Writer, *K), write func(*Writer, *V),
) {
	if !w.descend() {
		return
	}
	type entry struct {
		name  string
		key   K
		value V
	}
	entries := make([]entry, 0, len(*v))
	var scratch []byte
	for key, value := range *v {
		entries = append(entries, entry{key: key, value: value})
		e, start := &entries[len(entries)-1], len(w.buf)
		writeKey(w, &e.key)
		e.name = string(unquote(w.takeBack(start), &scratch))
	}
	slices.SortFunc(entries, func(a, b entry) int { return strings.Compare(a.name, b.name) })
	w.BeginObject()
	for i := range entries {
		w.buf = append(appendString(w.buf, entries[i].name), ':')
		write(w, &entries[i].value)
	}
	w.EndObject()
	w.depth--
}

// IsZero reports whether *v is zero, for the omitzero option.
func IsZero[T comparable](v *T) bool {
	var zero T
	return *v == zero
}

// IsZeroDeep is [IsZero] for a type that == cannot compare.
func IsZeroDeep[T any](v *T) bool { return reflect.ValueOf(v).Elem().IsZero() }
