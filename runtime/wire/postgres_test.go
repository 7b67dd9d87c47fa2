package wire

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestIntervalsRoundTrip(t *testing.T) {
	type interval struct {
		months, days int32
		microseconds int64
	}
	intervals := []interval{
		{}, {0, 0, -1}, {math.MinInt32, math.MinInt32, math.MinInt64}, {math.MaxInt32, math.MaxInt32, math.MaxInt64},
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		small := func() int32 { return int32(random.Uint32()) >> random.IntN(32) }
		intervals = append(intervals, interval{small(), small(), int64(random.Uint64()) >> random.IntN(64)})
	}
	for _, want := range intervals {
		text := FormatInterval(want.months, want.days, want.microseconds)
		months, days, microseconds, err := ParseInterval(text)
		if got := (interval{months, days, microseconds}); got != want || err != nil {
			t.Errorf("%v is written %s, and read as %v, %v", want, text, got, err)
		}
	}
}

func TestParseInterval(t *testing.T) {
	months, days, microseconds, err := ParseInterval("P1M2W1DT90M")
	if months != 1 || days != 15 || microseconds != 90*minute || err != nil {
		t.Errorf("got %d months, %d days, %d µs and %v", months, days, microseconds, err)
	}
	for _, text := range []string{"P178956971Y", "P2147483648D", "PT9223372036854.775808S"} {
		if _, _, _, err := ParseInterval(text); err == nil {
			t.Errorf("%s is accepted", text)
		}
	}
}
