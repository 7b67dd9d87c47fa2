package wire

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"testing"
)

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
