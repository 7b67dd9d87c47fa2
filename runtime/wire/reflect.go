package wire

import (
	"encoding"
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// This file finds the Go value behind a key that encoding/json has written.

// A foundField is a struct field and the embedded fields that lead to it.
type foundField struct {
	value reflect.Value
	steps []fieldStep
}

type fieldStep struct {
	owner reflect.Type
	name  string
}

// findField returns the field of v that encoding/json wrote under key: the
// least deep, and among those the one with a tag.
func findField(v reflect.Value, key string) (foundField, bool) {
	for level := []foundField{{value: v}}; level != nil; {
		var deeper, untagged []foundField
		for _, outer := range level {
			for field, value := range outer.value.Fields() {
				tag := field.Tag.Get("json")
				name, _, _ := strings.Cut(tag, ",")
				embedded := field.Anonymous && name == "" && reflect.Indirect(value).Kind() == reflect.Struct
				if tag == "-" || !embedded && name != key && (name != "" || field.Name != key) || !field.IsExported() && !field.Anonymous {
					continue
				}
				found := foundField{value, append(slices.Clip(outer.steps), fieldStep{outer.value.Type(), field.Name})}
				switch {
				case embedded:
					if !slices.ContainsFunc(found.steps, func(s fieldStep) bool { return s.owner == reflect.Indirect(value).Type() }) {
						deeper = append(deeper, foundField{reflect.Indirect(value), found.steps})
					}
				case name == key:
					return found, true
				default:
					untagged = append(untagged, found)
				}
			}
		}
		if untagged != nil {
			return untagged[0], true
		}
		level = deeper
	}
	return foundField{}, false
}

type mapEntry struct {
	key   string
	value reflect.Value
}

// sortedEntries returns a map's entries in the order that encoding/json writes them.
func sortedEntries(m reflect.Value) []mapEntry {
	var entries []mapEntry
	for key, value := range m.Seq2() {
		var name string
		if key.Kind() == reflect.String {
			name = key.String()
		} else if marshaler, ok := reflect.TypeAssert[encoding.TextMarshaler](key); ok {
			text, _ := marshaler.MarshalText() // it has just succeeded
			name = string(text)
		} else {
			name = fmt.Sprintf("%d", key.Interface())
		}
		entries = append(entries, mapEntry{name, value})
	}
	slices.SortFunc(entries, func(a, b mapEntry) int { return strings.Compare(a.key, b.key) })
	return entries
}
