package wire

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"net/netip"
	"strings"
	"testing"
	"time"
)

type dynamic struct{ value any }

func (d dynamic) Write(w *Writer) {
	w.Guard(&Guarded{Hidden: []string{"wire.order.Cost", "wire.box.Seal"}, Secret: []string{"wire.order.Code", "wire.token"}})
	w.Any(d.value)
}

type order struct {
	ID   int
	Cost int    `json:"cost"`
	Code string `json:",omitempty"`
}

type box[T any] struct {
	Item T
	Seal int
}

type wrapper struct{ Orders []order }

func (w wrapper) MarshalJSON() ([]byte, error) { return json.Marshal(w.Orders) }

type token string

func TestAnyHoldsBackGuardedFields(t *testing.T) {
	type shadow struct {
		*order
		Price int `json:"cost"`
	}
	o := order{ID: 1, Cost: 99}
	for _, test := range []struct {
		value  any
		want   string
		secret bool
	}{
		{o, `{"ID":1}`, false},
		{map[string]any{"b": []*order{&o, nil}, "a": "<&>"}, `{"a":"<&>","b":[{"ID":1},null]}`, false},
		{map[int]any{10: o, 9: 1}, `{"10":{"ID":1},"9":1}`, false},
		{map[netip.Addr]order{netip.IPv6Loopback(): o}, `{"::1":{"ID":1}}`, false},
		{struct{ order }{o}, `{"ID":1}`, false},
		{shadow{&o, 5}, `{"ID":1,"cost":5}`, false},
		{box[any]{Item: [1]order{o}, Seal: 99}, `{"Item":[{"ID":1}]}`, false},
		{order{Code: "x"}, `{"ID":0,"Code":"x"}`, true},
		{[]any{token("x")}, `["x"]`, true},
		{box[[]time.Duration]{Item: []time.Duration{time.Second}}, `{"Item":["1s"]}`, false},
		{[]any{[]int(nil), map[int]int(nil), []byte(nil), json.RawMessage(nil), (*order)(nil)}, `[[],{},"",null,null]`, false},
		{[]any{"a\xff", json.RawMessage("\"a\xff\"")}, "[\"a\ufffd\",\"a\ufffd\"]", false},
	} {
		if got, err := Encode(dynamic{test.value}); err != nil || got.Content != test.want || got.Secret != test.secret {
			t.Errorf("got %+v, %v, want %s with Secret %v", got, err, test.want, test.secret)
		}
	}
}

func TestWhatCannotBeEncoded(t *testing.T) {
	fork := map[string]any{}
	fork["left"], fork["right"] = fork, fork
	for want, value := range map[string]any{
		"NaN": math.NaN(), "cycle": fork, "chan": make(chan int), "no number": json.Number("1 2"), "bypass": wrapper{},
	} {
		if got, err := Encode(dynamic{value}); err == nil || !strings.Contains(err.Error(), want) || got.Content != "" {
			t.Errorf("got %.50q, %v, want an error with %q", got.Content, err, want)
		}
	}
}

type floats struct {
	Wide   float64
	Narrow float32
}

func (f floats) Write(w *Writer) {
	w.BeginObject()
	WriteFloat64(w.Key("Wide"), &f.Wide)
	WriteFloat32(w.Key("Narrow"), &f.Narrow)
	w.EndObject()
}

func TestFloatsAreWrittenAsByEncodingJSON(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 20000 {
		value := math.Pow(10, float64(i%60-30))
		switch i % 4 {
		case 1:
			value *= random.NormFloat64()
		case 2:
			value = math.Round(random.NormFloat64()*1e4) / 100
		case 3:
			value = math.Round(value * random.NormFloat64())
		}
		f := floats{value, float32(value)}
		want, _ := json.Marshal(f)
		if got, err := Encode(f); err != nil || got.Content != string(want) {
			t.Fatalf("got %s, %v, want %s", got.Content, err, want)
		}
	}
}
