package adapter_test

import (
	"encoding/json"
	"testing"

	"github.com/toolgen/toolgen/runtime/internal/adapter"
)

func TestObjectLosesNothing(t *testing.T) {
	var o adapter.Object
	if err := json.Unmarshal([]byte(`{"z":9007199254740993, "a":{"k":1.0,"k":2},"id":"\u00e9","gone":null}`), &o); err != nil {
		t.Fatal(err)
	}
	if o.Text("id") != "é" || o.Text("z") != "" || o.Get("gone") != nil || o.Object("z") != nil ||
		o.Objects("a") != nil {
		t.Errorf("misread %s", o.JSON())
	}
	o.SetText("id", `"`)
	o.Delete("gone")
	o.Set("new", adapter.Array(adapter.Texts("k", "v"), nil))
	if got, want := string(o.JSON()), `{"z":9007199254740993,"a":{"k":1.0,"k":2},"id":"\"","new":[{"k":"v"},{}]}`; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	if err := json.Unmarshal([]byte(`[]`), &o); err == nil {
		t.Error("an array was read as an object")
	}
}

func TestBuilder(t *testing.T) {
	for _, test := range []struct {
		pieces []string
		want   string
	}{
		{[]string{`null`, `""`, `"a\ud83d"`, `null`, `"\ude00"`}, `"a\ud83d\ude00"`},
		{[]string{`[ ]`, `[1]`, `[]`, `[2,3]`}, `[1,2,3]`},
		{[]string{`{"a":1}`, `{"b":2}`, `null`}, `{"b":2}`},
		{[]string{`"a"`, `[1]`}, `[1]`},
		{[]string{`null`}, `null`},
	} {
		var b adapter.Builder
		for _, piece := range test.pieces {
			b.Add("k", json.RawMessage(piece))
		}
		if got := string(b.Object().JSON()); got != `{"k":`+test.want+`}` {
			t.Errorf("%s gives %s, want %s", test.pieces, got, test.want)
		}
	}
}
