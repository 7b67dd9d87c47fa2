package wire

import (
	"errors"
	"math"
	"reflect"
	"strings"
	"time"
	"unicode"
)

// This file gives protobuf's well-known types the forms that protojson does.

// FormatTimestamp returns t in UTC, with 0, 3, 6 or 9 decimal places.
func FormatTimestamp(t time.Time) string {
	text := t.UTC().Format("2006-01-02T15:04:05.000000000")
	text = strings.TrimSuffix(text, "000")
	text = strings.TrimSuffix(text, "000")
	return strings.TrimSuffix(text, ".000") + "Z"
}

// JoinDuration returns the fields of a protobuf Duration as one value. It fails
// for one that is too long to fit.
func JoinDuration(seconds int64, nanos int32) (time.Duration, error) {
	whole := time.Duration(seconds) * time.Second
	sum := whole + time.Duration(nanos)
	if int64(whole/time.Second) != seconds || (sum < whole) != (nanos < 0) {
		return 0, errors.New("a protobuf Duration is over 290 years")
	}
	return sum, nil
}

// FormatFieldMask joins paths with commas, each in lowerCamelCase.
func FormatFieldMask(paths []string) string {
	var out strings.Builder
	afterUnderscore := false
	for _, r := range strings.Join(paths, ",") {
		switch {
		case afterUnderscore && unicode.IsLower(r):
			out.WriteRune(unicode.ToUpper(r))
		case afterUnderscore:
			out.WriteString("_" + string(r))
		case r != '_':
			out.WriteRune(r)
		}
		afterUnderscore = r == '_' && !afterUnderscore
	}
	if afterUnderscore {
		out.WriteByte('_')
	}
	return out.String()
}

// ParseFieldMask undoes [FormatFieldMask]. Unlike protojson it also takes paths in
// snake_case, which is how the model sees the fields.
func ParseFieldMask(text string) []string {
	if text == "" {
		return nil
	}
	var snake strings.Builder
	for _, r := range text {
		if unicode.IsUpper(r) {
			snake.WriteByte('_')
		}
		snake.WriteRune(unicode.ToLower(r))
	}
	return strings.Split(snake.String(), ",")
}

// WriteMessageFloat writes a float of a protobuf message. What JSON has no number
// for becomes a string.
func WriteMessageFloat[T float32 | float64](w *Writer, v *T) {
	w.messageFloat(float64(*v), reflect.TypeFor[T]().Bits())
}

func (w *Writer) messageFloat(f float64, bits int) {
	switch {
	case math.IsNaN(f):
		w.string("NaN")
	case math.IsInf(f, 1):
		w.string("Infinity")
	case math.IsInf(f, -1):
		w.string("-Infinity")
	default:
		w.float(f, bits)
	}
}
