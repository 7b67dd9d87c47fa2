package wire

import (
	"bytes"
	"encoding"
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/toolgen/toolgen/internal/tree"
)

// Each Read function takes the current value into *v, and refuses what the
// schema allows but the Go type cannot hold.

type (
	signed interface {
		~int | ~int8 | ~int16 | ~int32 | ~int64
	}
	unsigned interface {
		~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr
	}
)

const cannotHold = ", which the tool cannot hold"

// New returns *p, after pointing it at a zero value if it is nil.
func New[P ~*T, T any](p *P) *T {
	if *p == nil {
		*p = new(T)
	}
	return *p
}

// ReadString reads a string.
func ReadString[T ~string](r *Reader, v *T) { *v = T(r.string()) }

// Name reads the name of a constant.
func (r *Reader) Name() string { return r.string() }

// ReadBool reads a boolean.
func ReadBool[T ~bool](r *Reader, v *T) { *v = T(r.bool()) }

// ReadInt reads a signed integer.
func ReadInt[T signed](r *Reader, v *T) {
	n := r.number()
	value, err := int64(n.float), error(nil)
	if !n.small {
		value, err = strconv.ParseInt(string(n.text), 10, 64)
	}
	*v = T(value)
	if fits := err == nil && int64(*v) == value; !fits && r.Accepted() {
		least := int64(-1) << (reflect.TypeFor[T]().Bits() - 1)
		r.refuseFor(fmt.Sprintf("an integer from %d to %d", least, ^least), cannotHold)
	}
}

// ReadUint reads an unsigned integer.
func ReadUint[T unsigned](r *Reader, v *T) {
	value, err := strconv.ParseUint(string(r.number().text), 10, 64)
	*v = T(value)
	if fits := err == nil && uint64(*v) == value; !fits && r.Accepted() {
		r.refuseFor(fmt.Sprintf("an integer from 0 to %d", uint64(^T(0))), cannotHold)
	}
}

// ReadFloat64 reads a number as the nearest float64.
func ReadFloat64[T ~float64](r *Reader, v *T) {
	value := r.number().float
	r.checkFloat(value, func(bound float64) float64 { return bound })
	*v = T(value)
}

// ReadFloat32 reads a number as the nearest float32.
func ReadFloat32[T ~float32](r *Reader, v *T) {
	value, _ := strconv.ParseFloat(string(r.number().text), 32) // out of range is infinite
	r.checkFloat(value, func(bound float64) float64 { return float64(float32(bound)) })
	*v = T(value)
}

// checkFloat refuses a number that rounding has made infinite, or has moved
// onto an excluded bound: a tool that asked for more than 0 must not get 0.
func (r *Reader) checkFloat(value float64, round func(float64) float64) {
	on := func(bound *tree.Number) bool { return bound != nil && round(bound.Float) == value }
	switch {
	case !r.Accepted():
	case math.IsInf(value, 0):
		r.refuse(cannotHold)
	case on(r.node.ExclusiveMinimum) || on(r.node.ExclusiveMaximum):
		r.refuse(", which is too near the limit to tell from it")
	}
}

// ReadNumber reads a number with its digits.
func ReadNumber(r *Reader, v *json.Number) { *v = json.Number(r.number().text) }

// ReadBytes reads a string of base64.
func ReadBytes[S ~[]B, B ~byte](r *Reader, v *S) {
	*v = convertBytes[B](r.bytes())
}

// convertBytes exists because encoding/json takes a slice of any byte type for
// base64, and Go converts between none of them.
func convertBytes[To, From ~byte](from []From) []To {
	if to, same := any(from).([]To); same {
		return to
	}
	to := make([]To, len(from))
	for i, b := range from {
		to[i] = To(b)
	}
	return to
}

// ReadTime reads a date-time.
func ReadTime(r *Reader, v *time.Time) {
	value, err := time.Parse(time.RFC3339, strings.ToUpper(r.string()))
	*v = value
	if err != nil && r.Accepted() {
		r.refuseFor("a date-time that is not a leap second", cannotHold)
	}
}

// ReadDuration reads a string such as "1m30s".
func ReadDuration(r *Reader, v *time.Duration) {
	value, err := time.ParseDuration(r.string())
	*v = value
	if err != nil && r.Accepted() {
		r.refuseFor("a duration of under 290 years", cannotHold)
	}
}

// ReadAny reads any JSON. Numbers arrive as json.Number.
func ReadAny[T any](r *Reader, v *T) { *v, _ = r.any().(T) }

// ReadRaw reads JSON and keeps its text, unless a schema calls for repairs.
func ReadRaw[T ~[]byte](r *Reader, v *T) {
	if r.node.Type != tree.Any || r.node.AnyOf != nil {
		*v = r.appendValue(nil)
		return
	}
	in, start, text := r.in, r.in.start, r.token()
	nested := r.kind == '{' || r.kind == '['
	r.checkUnread()
	if nested {
		text = in.data[start:in.end]
	}
	*v = bytes.Clone(text)
}

// ReadText reads a string through v's UnmarshalText.
func ReadText[P encoding.TextUnmarshaler](r *Reader, v P) {
	text := r.string()
	if r.Accepted() {
		r.Converted(v.UnmarshalText([]byte(text)))
	}
}

// ReadJSON reads a value, once checked and repaired, through v's UnmarshalJSON.
func ReadJSON[P json.Unmarshaler](r *Reader, v P) {
	text := r.appendValue(nil)
	if r.Accepted() {
		r.Converted(v.UnmarshalJSON(text))
	}
}

// ReadQuoted reads a string, and then the JSON in it with read: the form of a
// field with the ",string" option, and of an integer that is a map's key.
func ReadQuoted[T any](r *Reader, v *T, read func(*Reader, *T)) {
	inner := []byte(r.string())
	if !r.Accepted() {
		return
	}
	// The schema's pattern has settled the kind, but not a string's escapes.
	if len(inner) == 0 || !holdsJSON(inner, kinds[inner[0]]) {
		r.refuseFor("a string that holds JSON", "")
		return
	}
	r.substitute(inner)
	r.node = anything
	read(r, v)
}

// ReadPointer reads a value that may be null, which leaves *v nil, with read.
func ReadPointer[P ~*T, T any](r *Reader, v *P, read func(*Reader, *T)) {
	if !r.Null() {
		read(r, New(v))
	}
}

// ReadSlice reads an array, each element with read. The slice is not nil.
func ReadSlice[S ~[]E, E any](r *Reader, v *S, read func(*Reader, *E)) {
	items, start := S{}, r.in.end
	for r.beginArray(); r.nextItem(); {
		if len(items) == cap(items) {
			items = append(make(S, 0, r.likelyLength(len(items), start)), items...)
		}
		items = items[:len(items)+1]
		read(r, &items[len(items)-1])
	}
	*v = items
}

// ReadArray reads an array into v, whose length the schema asks for.
func ReadArray[E any](r *Reader, v []E, read func(*Reader, *E)) {
	for r.beginArray(); r.nextItem(); {
		if len(v) > 0 {
			read(r, &v[0])
			v = v[1:]
		}
	}
}

// ReadMap reads an object, each key with readKey and each value with read.
func ReadMap[M ~map[K]V, K comparable, V any](
	r *Reader, v *M, readKey func(*Reader, *K), read func(*Reader, *V),
) {
	type entry struct {
		key   K
		value V
	}
	m, e := M{}, new(entry)
	for r.BeginObject(); r.NextKey(); *e = (entry{}) {
		readKey(r, &e.key)
		if _, duplicate := m[e.key]; duplicate && r.Accepted() {
			r.duplicateKey()
		}
		r.entryValue()
		read(r, &e.value)
		m[e.key] = e.value
	}
	*v = m
}
