package wire

import (
	"database/sql/driver"
	"fmt"
	"reflect"
	"strings"
)

// This file writes a known type that turns up inside an any, where no generated
// writer has been registered for it. It gives the forms of the generator's table
// of known types, for those whose own JSON or Go fields would be something else.
// A test in internal/libraries holds the two together.
//
// No method is looked up by a name that is not constant, as that would make the
// linker keep every method of the user's program.

// A reflectiveWriter writes an addressable value.
type reflectiveWriter func(*Writer, reflect.Value)

// knownWriter returns the writer of t, a type with no guard, or nil if t is not known.
func knownWriter(t reflect.Type) reflectiveWriter {
	const pgtype = "github.com/jackc/pgx/v5/pgtype."
	generic, _, _ := strings.Cut(t.Name(), "[")
	switch name := t.PkgPath() + "." + generic; name {
	case "time.Weekday", "time.Month":
		return writeDayOrMonth
	case "net/url.URL":
		return func(w *Writer, v reflect.Value) { w.string(pointerTo(v).(interface{ Redacted() string }).Redacted()) }
	case "net.HardwareAddr", "gorm.io/datatypes.UUID":
		return func(w *Writer, v reflect.Value) { w.string(stringOf(v)) }
	case "github.com/samber/mo.Option":
		return writeOption
	case pgtype + "Time":
		return ifValid(func(w *Writer, v reflect.Value) { w.string(FormatClock(intField(v, "Microseconds"))) })
	case pgtype + "Interval":
		return ifValid(writeInterval)
	case pgtype + "Range":
		return ifValid(writeRange)
	case pgtype + "Bits", pgtype + "TID", pgtype + "Line", pgtype + "Lseg", pgtype + "Box",
		pgtype + "Path", pgtype + "Polygon", pgtype + "Circle":
		return ifValid(writeColumnText)
	}
	if value := columnValue(t); value != nil && formOf(t) == byKind {
		return ifValid(func(w *Writer, v reflect.Value) { w.value(v.FieldByIndex(value)) })
	}
	return protobufWriter(t)
}

func stringOf(v reflect.Value) string { return pointerTo(v).(fmt.Stringer).String() }

func intField(v reflect.Value, name string) int64 { return v.FieldByName(name).Int() }

// ifValid returns write for a struct whose Valid field is false for null.
func ifValid(write reflectiveWriter) reflectiveWriter {
	return func(w *Writer, v reflect.Value) {
		if v.FieldByName("Valid").Bool() {
			write(w, v)
		} else {
			w.Null()
		}
	}
}

// columnValue returns the index of the value in t, if that is an sql.Scanner of one
// value and a Valid field, or only embeds one. Otherwise it returns nil.
func columnValue(t reflect.Type) []int {
	type scanner interface{ Scan(any) error }
	if t.Kind() != reflect.Struct || !reflect.PointerTo(t).Implements(reflect.TypeFor[scanner]()) {
		return nil
	}
	if t.NumField() == 1 && t.Field(0).Anonymous {
		if inner := columnValue(t.Field(0).Type); inner != nil {
			return append([]int{0}, inner...)
		}
	}
	valid, ok := t.FieldByName("Valid")
	if !ok || t.NumField() != 2 || len(valid.Index) != 1 || valid.Type != reflect.TypeFor[bool]() {
		return nil
	}
	if value := t.Field(1 - valid.Index[0]); value.IsExported() {
		return value.Index
	}
	return nil
}

func writeDayOrMonth(w *Writer, v reflect.Value) {
	name := stringOf(v)
	if strings.HasPrefix(name, "%!") { // it has none
		name = fmt.Sprint(v.Int())
	}
	w.string(strings.ToLower(name))
}

func writeOption(w *Writer, v reflect.Value) {
	results := v.MethodByName("Get").Call(nil)
	if value, present := results[0], results[1]; present.Bool() {
		w.value(addressable(value))
	} else {
		w.Null()
	}
}

func writeInterval(w *Writer, v reflect.Value) {
	w.string(FormatInterval(int32(intField(v, "Months")), int32(intField(v, "Days")), intField(v, "Microseconds")))
}

func writeRange(w *Writer, v reflect.Value) {
	lower, upper, bounds := SplitRange(v.FieldByName("Lower").Interface(), v.FieldByName("Upper").Interface(),
		byte(v.FieldByName("LowerType").Uint()), byte(v.FieldByName("UpperType").Uint()))
	w.BeginObject()
	w.Key("lower").Any(lower)
	w.Key("upper").Any(upper)
	w.Key("bounds").string(bounds)
	w.EndObject()
}

func writeColumnText(w *Writer, v reflect.Value) {
	if text, err := ColumnText(pointerTo(v).(driver.Valuer).Value()); w.Converted(err) {
		w.string(text)
	}
}

// holdsBack reports whether g keeps anything from the model or from logs.
func (g Guard) holdsBack() bool {
	return len(g.Hidden) > 0 || g.Secret != nil || g.AllSecret || g.Converted
}

// unregisteredWriter returns what writes t in place of a registered writer, or nil.
func (ts *Types) unregisteredWriter(t reflect.Type) func(*Writer, any) {
	write := knownWriter(t)
	if write == nil || ts.guardOf(t).holdsBack() {
		return nil
	}
	return func(w *Writer, pointer any) { write(w, reflect.ValueOf(pointer).Elem()) }
}
