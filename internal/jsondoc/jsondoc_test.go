package jsondoc

import (
	"encoding/binary"
	"fmt"
	"strings"
	"testing"
	"unicode/utf16"
)

func TestEncodings(t *testing.T) {
	const text = "\uFEFF{\"b\": 1.50,\r\n  \"a\": [\"Gr\\u00f6ße 🙂\", null]}"
	little, _ := binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune(text)))
	big, _ := binary.Append(nil, binary.BigEndian, utf16.Encode([]rune(text)))
	for _, data := range [][]byte{[]byte(text), little, big} {
		v, err := Parse("f", data)
		if err != nil {
			t.Fatal(err)
		}
		if got := string(v.JSON()); got != `{"b":1.50,"a":["Größe 🙂",null]}` {
			t.Errorf("got %s", got)
		}
		if got := v.Get("a").Pos.String(); got != "f:2:3" {
			t.Errorf("a is at %s", got)
		}
	}
}

func TestResolve(t *testing.T) {
	var many strings.Builder
	for i := range 40 {
		fmt.Fprintf(&many, `"k%d":%[1]d,`, i)
	}
	v, err := Parse("f", []byte(`{`+many.String()+`"a/b":{"c d":[7,8]},"50%":5}`))
	if err != nil {
		t.Fatal(err)
	}
	for ref, want := range map[string]string{
		"#/k33": "33", "#/a~1b/c%20d/1": "8", "#/50%": "5", "#": string(v.JSON()),
		"#/a~1b/c d/2": "", "#/k1/k1": "", "other.json#/k1": "", "#k1": "",
	} {
		if got := string(v.Resolve(ref).JSON()); got != want {
			t.Errorf("%s: got %q, want %q", ref, got, want)
		}
	}
}

func TestResolveByName(t *testing.T) {
	v, err := Parse("f", []byte(`{"$id":"urn:root","default":{"$anchor":"data"},"$defs":{
		"A":{"$anchor":"new"},"B":{"$id":"#old"},"C":{"$id":"Unit","items":{}}}}`))
	if err != nil {
		t.Fatal(err)
	}
	for ref, want := range map[string]string{
		"#new": "A", "#old": "B", "Unit": "C", "Unit#/items": "items", "urn:root#/$defs/A": "A", "urn:root#old": "B",
	} {
		if got := v.Resolve(ref); got == nil || got.Key != want {
			t.Errorf("%s: got %s, want %s", ref, got.JSON(), want)
		}
	}
	if got := v.Resolve("#data"); got != nil {
		t.Errorf("a default was taken for a schema: %s", got.JSON())
	}
}

func TestErrors(t *testing.T) {
	for text, want := range map[string]string{
		" ":                      "f: the file is empty",
		"[\n{]":                  "f:2:2: invalid JSON",
		"[1,":                    "invalid JSON",
		`{"a":1,"a":2}`:          "f:1:8: invalid JSON",
		"[] []":                  "f:1:4: more follows",
		strings.Repeat("[", 500): "levels deep",
	} {
		if _, err := Parse("f", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.30q: got %v, want %q", text, err, want)
		}
	}
}

func TestEscape(t *testing.T) {
	if got := Escape("é\n\u202e\U000E0041 می\u200cشود"); got != `é\u000a\u202e\udb40\udc41 `+"می\u200cشود" {
		t.Errorf("got %q", got)
	}
}
