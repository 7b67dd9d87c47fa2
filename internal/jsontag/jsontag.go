// Package jsontag reads a field's json tag as encoding/json does, so that the
// generator and the runtime agree on it.
package jsontag

import (
	"reflect"
	"slices"
	"strings"
	"unicode"
)

// A Tag is a field's json tag.
type Tag struct {
	Name      string // "" if it gives none; it never needs escaping
	Skip      bool   // json:"-"
	OmitEmpty bool
	OmitZero  bool
	Quoted    bool // the string option
}

// Parse returns the json tag among all of a field's tags.
func Parse(all string) Tag {
	text := reflect.StructTag(all).Get("json")
	parts := strings.Split(text, ",")
	name, options := parts[0], parts[1:]
	t := Tag{
		Skip:      text == "-",
		OmitEmpty: slices.Contains(options, "omitempty"),
		OmitZero:  slices.Contains(options, "omitzero"),
		Quoted:    slices.Contains(options, "string"),
	}
	if !t.Skip && !strings.ContainsFunc(name, spoilsName) {
		t.Name = name
	}
	return t
}

// spoilsName reports whether encoding/json ignores a name that holds r.
func spoilsName(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("!#$%&()*+-./:;<=>?@[]^_{|}~ ", r)
}
