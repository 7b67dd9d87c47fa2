package main

import (
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/examples/bench/tools"
)

func prepare(t testing.TB, p *path, c testCase) call {
	t.Helper()
	call, err := p.prepare(c)
	if err != nil {
		t.Fatalf("%s: %v", p.name, err)
	}
	return call
}

// outcome returns the result of c on p as a JSON value, which has no key order.
func outcome(t *testing.T, p *path, c testCase) (value any) {
	t.Helper()
	text, err := prepare(t, p, c)(t.Context())
	if err == nil {
		err = json.Unmarshal([]byte(text), &value)
	}
	if err != nil {
		t.Fatalf("%s: %v: %.300s", p.name, err, text)
	}
	return value
}

func TestPathsAgree(t *testing.T) {
	for _, c := range slices.Concat(sizes, inputs, shapes) {
		t.Run(c.name, func(t *testing.T) {
			meant := c
			if c.verdict != valid {
				meant.args = shipment
			}
			want := outcome(t, plain, meant)
			for _, p := range paths {
				if c.verdict != invalid && p.handles(c) {
					if got := outcome(t, p, c); !reflect.DeepEqual(got, want) {
						t.Errorf("%s:\n got %.300s\nwant %.300s", p.name, encode(got), encode(want))
					}
				} else if p.validates {
					wantRefusal(t, p, c)
				}
			}
		})
	}
}

// A peer that could not compile a schema might skip it, and look fast.
func TestValidatingPathsCheckEverySchema(t *testing.T) {
	// Each edit leaves arguments that still decode.
	spoil := strings.NewReplacer(
		`A-1042`, `A-1`, `KTC-00199"`, `KTC"`, `"KTC-00007"`, `"KTC"`, `:640`, `:0`, `C-19`, `C`, `Conclusion`, ``,
		`billing/`, `Billing/`, `"events":[`, `"events":[{},`, `"values":[`, `"values":[],"other":[`,
		`"crm"`, `""`, `"logo.png"`, `""`, document(64<<10), `{"text":""}`, escapedDocument(), `{"text":""}`,
	)
	for _, c := range slices.Concat(sizes, inputs, shapes) {
		if c.verdict != valid || c.args == "{}" {
			continue
		}
		t.Run(c.name, func(t *testing.T) {
			c.args = spoil.Replace(c.args)
			for _, p := range paths {
				if p.validates {
					wantRefusal(t, p, c)
				} else {
					outcome(t, p, c)
				}
			}
		})
	}
}

func wantRefusal(t *testing.T, p *path, c testCase) {
	t.Helper()
	if text, err := prepare(t, p, c)(t.Context()); err == nil || text == "" {
		t.Errorf("%s: got %.300q and error %v, want a refusal with a reason", p.name, text, err)
	}
}

func TestGrowthCasesSucceed(t *testing.T) {
	for _, c := range growth {
		text, err := c.prepare(c.size / 30)(t.Context())
		if err != nil || len(text) > 64<<10 || !json.Valid([]byte(text)) {
			t.Errorf("%s: got %d bytes and error %v, want JSON within the result limit", c.name, len(text), err)
		}
	}
}

// The templates are compiled only when a section runs.
func TestSyntheticToolsBuildAndAnswer(t *testing.T) {
	if testing.Short() {
		t.Skip("builds a module")
	}
	if err := inModule(startupSection)(1); err != nil {
		t.Error(err)
	}
}

func BenchmarkCall(b *testing.B) {
	for _, c := range slices.Concat(sizes, inputs, shapes) {
		b.Run(c.name, func(b *testing.B) {
			b.Run("bare", func(b *testing.B) { repeat(b, prepare(b, bare, c)) })
			b.Run("guarded", func(b *testing.B) { repeat(b, prepare(b, guarded, c)) })
		})
	}
}

func BenchmarkGrowth(b *testing.B) {
	for _, c := range growth {
		b.Run(c.name, func(b *testing.B) {
			for _, size := range []int{c.size / 10, c.size} {
				b.Run(fmt.Sprint(size), func(b *testing.B) { repeat(b, c.prepare(size)) })
			}
		})
	}
}

// BenchmarkFirstCall is for profiles. The startup section has more tools, and a cold process.
func BenchmarkFirstCall(b *testing.B) {
	small := sizes[0]
	repeat(b, func(ctx context.Context) (string, error) {
		return registryCall(tools.Tools(nil).With(guardedOptions), small.tool, small.args)(ctx)
	})
}

func repeat(b *testing.B, call call) {
	b.ReportAllocs()
	ctx := b.Context()
	for b.Loop() {
		call(ctx)
	}
}
