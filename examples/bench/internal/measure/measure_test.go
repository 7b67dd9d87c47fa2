package measure

import (
	"slices"
	"testing"
	"time"
)

func TestInterleaveTakesTurnsAndDropsTheWarmUp(t *testing.T) {
	var order string
	job := func(name string, times ...time.Duration) Job {
		return func() (s Sample, _ error) {
			order += name
			s.CPU, times = times[0], times[1:]
			return s, nil
		}
	}
	got, err := Interleave(3, job("a", 99, 9, 1, 2), job("b", 99, 5, 7, 6))
	if err != nil {
		t.Fatal(err)
	}
	if want := []Sample{{CPU: 2}, {CPU: 6}}; !slices.Equal(got, want) || order != "abababab" {
		t.Errorf("got %v in the order %s, want %v in turns", got, order, want)
	}
}
