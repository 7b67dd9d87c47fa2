package wire

import (
	"math"
	"slices"
	"testing"
	"time"
)

func TestFormatTimestamp(t *testing.T) {
	for nanos, want := range map[int64]string{0: "00Z", 5e8: "00.500Z", 1000: "00.000001Z", 10: "00.000000010Z"} {
		if got := FormatTimestamp(time.Unix(0, nanos)); got != "1970-01-01T00:00:"+want {
			t.Errorf("%d ns give %s", nanos, got)
		}
	}
}

func TestJoinDuration(t *testing.T) {
	for _, want := range []time.Duration{0, -1, math.MaxInt64, math.MinInt64} {
		seconds, nanos := int64(want/time.Second), int32(want%time.Second)
		if got, err := JoinDuration(seconds, nanos); got != want || err != nil {
			t.Errorf("%v gives %v, %v", want, got, err)
		}
	}
	const most = int64(math.MaxInt64 / time.Second)
	for seconds, nanos := range map[int64]int32{most + 1: 0, most: 999_999_999, -most: -999_999_999} {
		if got, err := JoinDuration(seconds, nanos); err == nil {
			t.Errorf("%d s and %d ns give %v", seconds, nanos, got)
		}
	}
}

func TestFieldMasksRoundTrip(t *testing.T) {
	for _, paths := range [][]string{nil, {"title"}, {"author.given_name", "line_1", "a__b", "end_"}} {
		if text := FormatFieldMask(paths); !slices.Equal(ParseFieldMask(text), paths) {
			t.Errorf("%q is written %s, and read as %q", paths, text, ParseFieldMask(text))
		}
	}
}
