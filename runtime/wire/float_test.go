package wire

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"testing"
)

func TestShortDecimalsAndTheirNeighbours(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 50000 {
		digits := math.Floor(random.Float64() * math.Pow10(random.IntN(18)))
		short := digits / math.Pow10(random.IntN(6))
		for _, f := range []float64{short, -short, math.Nextafter(short, 0), math.Nextafter(short, math.Inf(1))} {
			var w Writer
			WriteFloat64(&w, &f)
			if want, _ := json.Marshal(f); string(w.buf) != string(want)+"," {
				t.Fatalf("got %s, want %s", w.buf, want)
			}
		}
	}
}
