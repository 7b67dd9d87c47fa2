package wire

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"math"
	"net/netip"
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

type dynamic struct{ value any }

func (d dynamic) Write(w *Writer) { w.Any(d.value) }

type writeFunc func(*Writer)

func (f writeFunc) Write(w *Writer) { f(w) }

type order struct {
	ID     int
	Cost   int    `json:"cost"`       // hidden
	Parent *order `json:"parent"`     // hidden
	Code   string `json:",omitempty"` // secret
}

// An invoice only looks like an order.
type invoice struct {
	ID     int
	Cost   int    `json:"cost"`
	Parent *order `json:"parent"`
	Code   string `json:",omitempty"`
}

type box[T any] struct {
	Item T
	Seal int // hidden
}

type (
	token     string
	level     int
	converted struct{ Raw int }
)

func shapeOf[T any]() string { return Shape(structFields(reflect.TypeFor[T]())) }

var _ = Register[order](
	Guard{
		Type: "order", Shape: shapeOf[order](),
		Hidden: map[string]string{"Cost": "cost", "Parent": "parent"}, Secret: []string{"Code"},
	},
	Guard{Type: "invoice", Shape: shapeOf[invoice]()},
	Guard{Type: "box", Shape: shapeOf[box[int]](), Hidden: map[string]string{"Seal": "Seal"}},
	Guard{Type: "token", AllSecret: true},
	Guard{Type: "converted", Shape: shapeOf[converted](), Converted: true},
	TypeWriter(func(w *Writer, v *level) { w.Name(fmt.Sprint("level_", int(*v))) }),
)

type option[T any] struct{ value T }

func (o option[T]) MarshalJSON() ([]byte, error) { return json.Marshal(o.value) }

type printed struct{ value any }

func (p *printed) MarshalText() ([]byte, error) { return fmt.Append(nil, p.value), nil }

type lockedMap struct {
	mu      sync.Mutex
	entries map[string]any
}

func (m *lockedMap) MarshalJSON() ([]byte, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return json.Marshal(m.entries)
}

// A renaming could write a hidden field under any key.
type renaming struct {
	mu      sync.RWMutex
	entries map[string]any
	cache   sync.Map
	current atomic.Pointer[order]
	load    func() any
	all     iter.Seq[order]
	next    chan *order
	save    func(order) error
}

func (*renaming) MarshalText() ([]byte, error) { return []byte("text"), nil }

func withCached(value any) *renaming {
	r := new(renaming)
	r.cache.Store("a", value)
	return r
}

func withCurrent(o *order) *renaming {
	r := new(renaming)
	r.current.Store(o)
	return r
}

func TestALockedValueIsSearchedUnderItsLock(t *testing.T) {
	r := &renaming{entries: map[string]any{}}
	var writers sync.WaitGroup
	writers.Go(func() {
		for i := range 1000 {
			r.mu.Lock()
			r.entries[fmt.Sprint(i%10)] = i
			r.mu.Unlock()
		}
	})
	for range 100 {
		if _, err := Encode(dynamic{r}); err != nil {
			t.Error(err)
		}
	}
	writers.Wait()

	synctest.Test(t, func(t *testing.T) {
		r.mu.Lock()
		defer r.mu.Unlock()
		if got, err := Encode(dynamic{r}); err == nil {
			t.Errorf("with the lock taken for good, got %s", got.Content)
		}
	})
}

type summary struct {
	Of order `json:"-"`
}

func (s summary) MarshalJSON() ([]byte, error) { return json.Marshal(s.Of.ID) }

func TestAnyFollowsTheRulesOfItsType(t *testing.T) {
	type view order
	type shadow struct {
		*order
		Price int `json:"cost"`
	}
	o := order{ID: 1, Cost: 99}
	o.Parent = &o
	for _, test := range []struct {
		value  any
		want   string
		secret bool
	}{
		{o, `{"ID":1}`, false},
		{view(o), `{"ID":1}`, false},
		{invoice(o), `{"ID":1,"cost":99,"parent":{"ID":1}}`, false},
		{map[string]any{"b": []*order{&o, nil}, "a": "<&>"}, `{"a":"<&>","b":[{"ID":1},null]}`, false},
		{map[int]any{10: o, 9: 1}, `{"10":{"ID":1},"9":1}`, false},
		{map[netip.Addr]order{netip.IPv6Loopback(): o}, `{"::1":{"ID":1}}`, false},
		{map[level][]level{1: {2}}, `{"level_1":["level_2"]}`, false},
		{struct{ order }{o}, `{"ID":1}`, false},
		{shadow{&o, 5}, `{"ID":1,"cost":5}`, false},
		{shadow{nil, 5}, `{"cost":5}`, false},
		{box[any]{Item: [1]order{o}, Seal: 99}, `{"Item":[{"ID":1}]}`, false},
		{box[[]time.Duration]{Item: []time.Duration{time.Second}}, `{"Item":["1s"]}`, false},
		{[]any{[]int(nil), map[int]int(nil), []byte(nil)}, `[[],{},""]`, false},
		{[]any{json.RawMessage{}, (*order)(nil)}, `[null,null]`, false},
		{[]any{"a\xff", json.RawMessage("\"a\xff\"")}, "[\"a\ufffd\",\"a\ufffd\"]", false},
		{[]any{option[any]{7}, option[*order]{}, summary{o}, printed{7}}, `[7,null,1,"7"]`, false},
		{&lockedMap{entries: map[string]any{"n": 1}}, `{"n":1}`, false},
		{&lockedMap{entries: map[string]any{"cost": 1}}, `{"cost":1}`, false},
		{[]any{withCached(1), &renaming{save: func(order) error { return nil }}}, `["text","text"]`, false},
		{[]any{&fs.PathError{Path: "/srv"}}, `["an error, which is not shown"]`, false},
		{[]struct{ Err error }{{fs.ErrExist}, {}}, `[{"Err":"an error, which is not shown"},{"Err":null}]`, false},

		{order{Code: "x"}, `{"ID":0,"Code":"x"}`, true},
		{[]any{token("x")}, `["x"]`, true},
		{map[token]int{"x": 1}, `{"x":1}`, true},
		{option[any]{token("x")}, `"x"`, true},
	} {
		got, err := Encode(dynamic{test.value})
		if err != nil || got.Content != test.want || got.Secret != test.secret {
			t.Errorf("got %+v, %v, want %s with Secret %v", got, err, test.want, test.secret)
		}
	}
}

func TestWhatIsWithheld(t *testing.T) {
	fork := map[string]any{}
	fork["left"], fork["right"] = fork, fork
	for _, test := range []struct {
		value any
		cause string
	}{
		{math.NaN(), "NaN"},
		{fork, "cycle"},
		{make(chan int), "chan"},
		{map[bool]int{true: 1}, "key"},
		{json.Number("1 2"), "no number"},
		{converted{}, "//tool:convert"},
		{struct{ converted }{}, "//tool:convert"},
		{option[order]{}, "wire.order.Cost"},
		{option[any]{[]any{fork, &order{}}}, "wire.order.Cost"},
		{option[any]{converted{}}, "wire.converted"},
		{printed{map[string]order{"a": {}}}, "wire.order.Cost"},
		{&lockedMap{entries: map[string]any{"a": box[int]{}}}, "Seal"},
		{&renaming{entries: map[string]any{"a": order{}}}, "wire.order.Cost"},
		{withCached(order{}), "wire.order.Cost"},
		{withCurrent(&order{}), "wire.order.Cost"},
		{&renaming{load: func() any { return order{} }}, "renaming.load"},
		{&renaming{all: slices.Values([]order{{}})}, "renaming.all"},
		{&renaming{next: make(chan *order)}, "renaming.next"},
	} {
		got, err := Encode(dynamic{test.value})
		if err == nil || !strings.Contains(err.Error(), test.cause) || got.Content != "" {
			t.Errorf("%T: got %.50q, %v, want an error with %q", test.value, got.Content, err, test.cause)
		}
	}
}

func TestATypedWrapperIsInspectedToo(t *testing.T) {
	for _, write := range []writeFunc{
		func(w *Writer) { WriteJSON(w, &option[any]{order{}}) },
		func(w *Writer) { WriteText(w, &printed{order{}}) },
	} {
		if got, err := Encode(write); err == nil {
			t.Errorf("got %s, want an error", got.Content)
		}
	}
}

func TestInspectionEndsOnALongChain(t *testing.T) {
	var chain any
	for range 100_000 {
		chain = []any{chain}
	}
	var found inspection
	found.visit(reflect.ValueOf(chain), unchecked)
	if !found.incomplete || len(found.seen) > maxResultDepth {
		t.Errorf("it followed %d links", len(found.seen))
	}
}

func TestSecretsOfInjectedValues(t *testing.T) {
	type credentials struct {
		key     []byte
		Scopes  []string
		Expires time.Time
		Uses    int
	}
	type session struct {
		User   string
		Orders []*order
		Any    any
	}
	for _, test := range []struct{ got, want []string }{
		{Secrets(new(token("a"))), []string{"a"}},
		{Secrets(new(4711)), []string{"4711"}},
		{Secrets(new((*string)(nil))), nil},
		{Secrets(&credentials{[]byte("k"), []string{"s"}, time.Now(), 3}), []string{"k", "s"}},
		{SecretsWithin(&struct {
			sync.Mutex
			Name string
			Key  token
		}{Name: "ada", Key: "k"}), []string{"k"}},
		{SecretsWithin(&session{"ada", []*order{{Code: "c"}, nil}, token("t")}), []string{"c", "t"}},
	} {
		if !slices.Equal(test.got, test.want) {
			t.Errorf("got %q, want %q", test.got, test.want)
		}
	}
}

func TestIteratorsAreReadOnlyAsFarAsNeeded(t *testing.T) {
	read := 0
	var endless iter.Seq[int] = func(yield func(int) bool) {
		for read = 1; yield(read); read++ {
		}
	}
	got, err := EncodeWithin(t.Context(), writeFunc(func(w *Writer) { WriteSeq(w, endless, WriteInt) }), 6)
	if err != nil || got.Content != "[1,2,3]" || !got.Partial || read != 3 {
		t.Errorf("got %+v, %v, after %d elements", got, err, read)
	}

	ended, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = EncodeWithin(ended, writeFunc(func(w *Writer) { w.Result(endless) }), math.MaxInt)
	if source, ok := errors.AsType[*SourceError](err); !ok || source.Err != context.Canceled {
		t.Errorf("with an ended context: got %v", err)
	}

	broken := errors.New("broken")
	failing := func(yield func(int, error) bool) { _ = yield(1, nil) && yield(0, broken) }
	_, err = Encode(writeFunc(func(w *Writer) { w.Result(failing) }))
	if source, ok := errors.AsType[*SourceError](err); !ok || source.Err != broken {
		t.Errorf("with an iterator that fails: got %v", err)
	}
}
