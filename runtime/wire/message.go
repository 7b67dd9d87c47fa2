package wire

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"time"
)

// This file is the part of known.go that is about protobuf.

// protobufWriter returns the writer of t if it is a protobuf message or enum, or nil.
func protobufWriter(t reflect.Type) reflectiveWriter {
	const module = "google.golang.org/protobuf/"
	number, isEnum := t.MethodByName("Number")
	isEnum = isEnum && t.Kind() == reflect.Int32 &&
		number.Type.NumOut() == 1 && strings.HasPrefix(number.Type.Out(0).PkgPath(), module)
	_, isMessage := reflect.PointerTo(t).MethodByName("ProtoReflect")
	isMessage = isMessage && t.Kind() == reflect.Struct && t.NumField() > 0 && t.Field(0).Name == "state"

	pkg, _ := strings.CutPrefix(t.PkgPath(), module+"types/known/")
	switch {
	case isEnum && pkg == "structpb":
		return func(w *Writer, _ reflect.Value) { w.Null() }
	case isEnum:
		return func(w *Writer, v reflect.Value) { w.string(stringOf(v)) }
	case !isMessage:
		return nil
	case pkg == "timestamppb":
		return writeTimestampMessage
	case pkg == "durationpb":
		return writeDurationMessage
	case pkg == "fieldmaskpb":
		return writeFieldMaskMessage
	case pkg == "wrapperspb":
		return writeWrapperMessage
	case pkg == "structpb":
		return writeStructMessage
	case pkg == "anypb": // only protojson can look inside
		return needsGeneratedWriter
	case strings.HasPrefix(t.Field(0).Tag.Get("protogen"), "opaque"):
		return needsGeneratedWriter
	}
	return writeMessageFields
}

func writeTimestampMessage(w *Writer, v reflect.Value) {
	if w.Converted(pointerTo(v).(interface{ CheckValid() error }).CheckValid()) {
		w.string(FormatTimestamp(time.Unix(intField(v, "Seconds"), intField(v, "Nanos"))))
	}
}

func writeDurationMessage(w *Writer, v reflect.Value) {
	if d, err := JoinDuration(intField(v, "Seconds"), int32(intField(v, "Nanos"))); w.Converted(err) {
		WriteDuration(w, &d)
	}
}

func writeFieldMaskMessage(w *Writer, v reflect.Value) {
	w.string(FormatFieldMask(v.FieldByName("Paths").Interface().([]string)))
}

func writeWrapperMessage(w *Writer, v reflect.Value) { writeInMessage(w, v.FieldByName("Value")) }

func writeStructMessage(w *Writer, v reflect.Value) {
	if text, err := pointerTo(v).(json.Marshaler).MarshalJSON(); w.Converted(err) {
		w.JSON(text)
	}
}

func needsGeneratedWriter(w *Writer, v reflect.Value) {
	w.fail(fmt.Errorf("%v can be written only by generated code; "+
		"name the type in a blank declaration with a comment, beside the tools", v.Type()))
}

// writeMessageFields writes a protobuf message of the open API.
func writeMessageFields(w *Writer, message reflect.Value) {
	w.BeginObject()
	for declared, value := range message.Fields() {
		inOneof := declared.Tag.Get("protobuf_oneof") != ""
		if inOneof {
			if value.IsNil() || value.Elem().IsNil() {
				continue
			}
			wrapper := value.Elem().Elem()
			if planOf(wrapper.Type()).guard.holdsBack() {
				needsGeneratedWriter(w, message)
			}
			declared, value = wrapper.Type().Field(0), wrapper.Field(0)
		}
		tag := declared.Tag.Get("protobuf")
		_, rest, isField := strings.Cut(tag, ",name=")
		key, _, _ := strings.Cut(rest, ",")
		if isField && (inOneof || isPresent(value, tag)) {
			writeInMessage(w.Key(key), value)
		}
	}
	w.EndObject()
}

// isPresent reports whether protojson writes the field with the given value and tag.
func isPresent(v reflect.Value, tag string) bool {
	isImplicit := strings.Contains(tag, ",proto3") && !strings.Contains(tag, ",oneof")
	if isImplicit || strings.Contains(tag, ",rep,") {
		return !isEmpty(v)
	}
	return !v.IsZero()
}

// writeInMessage writes the value of a message's field. There a nil message is the
// empty one, a float may be NaN, and a map's key may be a boolean.
func writeInMessage(w *Writer, v reflect.Value) {
	switch {
	case v.Kind() == reflect.Pointer && v.IsNil():
		w.value(reflect.New(v.Type().Elem()).Elem())
	case reflect.Indirect(v).CanFloat():
		w.messageFloat(reflect.Indirect(v).Float(), pointee(v.Type()).Bits())
	case v.Kind() == reflect.Slice && v.Type().Elem().Kind() != reflect.Uint8:
		w.array(v.Len(), func(i int) { writeInMessage(w, v.Index(i)) })
	case v.Kind() == reflect.Map:
		entries := make(map[string]reflect.Value, v.Len())
		for key, value := range v.Seq2() {
			entries[fmt.Sprint(key.Interface())] = addressable(value)
		}
		WriteMap(w, &entries, WriteString, func(w *Writer, v *reflect.Value) { writeInMessage(w, *v) })
	default:
		w.value(v)
	}
}
