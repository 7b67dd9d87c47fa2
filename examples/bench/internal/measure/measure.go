// Package measure times functions and commands so that they can be compared on
// a machine that has other work: by CPU time, in turns, and by the median.
package measure

import (
	"fmt"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"time"
)

// A Sample is the cost of doing something once.
type Sample struct {
	CPU, Elapsed  time.Duration
	Allocs, Bytes uint64 // what a function allocated
	Peak          uint64 // resident bytes of a command's largest process; 0 if unknown
}

// A Job takes one sample.
type Job func() (Sample, error)

// Interleave runs the jobs in turn, once to warm up and then for the given
// number of rounds, and returns the medians of each.
func Interleave(rounds int, jobs ...Job) ([]Sample, error) {
	samples := make([][]Sample, len(jobs))
	for range 1 + rounds {
		for i, job := range jobs {
			s, err := job()
			if err != nil {
				return nil, err
			}
			samples[i] = append(samples[i], s)
		}
	}
	medians := make([]Sample, len(jobs))
	for i, all := range samples {
		warm := all[1:]
		medians[i] = Sample{
			CPU:     median(warm, func(s Sample) time.Duration { return s.CPU }),
			Elapsed: median(warm, func(s Sample) time.Duration { return s.Elapsed }),
			Allocs:  median(warm, func(s Sample) uint64 { return s.Allocs }),
			Bytes:   median(warm, func(s Sample) uint64 { return s.Bytes }),
			Peak:    median(warm, func(s Sample) uint64 { return s.Peak }),
		}
	}
	return medians, nil
}

func median[T time.Duration | uint64](samples []Sample, field func(Sample) T) T {
	values := make([]T, len(samples))
	for i, s := range samples {
		values[i] = field(s)
	}
	slices.Sort(values)
	return values[len(values)/2]
}

// batchTime is long enough for a batch to pay for collecting its own garbage.
const batchTime = 40 * time.Millisecond

// Func returns a job that calls f in a batch of at least 40 ms.
func Func(f func()) Job {
	n := 1
	return func() (Sample, error) {
		for {
			s := Batch(n, f)
			if s.CPU*time.Duration(n) >= batchTime {
				return s, nil
			}
			// Aim a little over, but trust a short batch only so far.
			n = min(10*n, 1+int(batchTime*6/5/max(1, s.CPU)))
		}
	}
}

// Batch calls f n times, and returns the mean cost to the whole process.
func Batch(n int, f func()) Sample {
	runtime.GC() // so that f is not charged for earlier garbage
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	cpu, start := cpuTime(), time.Now()
	for range n {
		f()
	}
	elapsed, cpu := time.Since(start), cpuTime()-cpu
	runtime.ReadMemStats(&after)
	return Sample{
		CPU:     cpu / time.Duration(n),
		Elapsed: elapsed / time.Duration(n),
		Allocs:  (after.Mallocs - before.Mallocs) / uint64(n),
		Bytes:   (after.TotalAlloc - before.TotalAlloc) / uint64(n),
	}
}

// Command runs cmd. On Unix, its cost includes the processes that it waited for.
func Command(cmd *exec.Cmd) (Sample, error) {
	var output strings.Builder
	cmd.Stderr = &output
	if cmd.Stdout == nil {
		cmd.Stdout = &output
	}
	start := time.Now()
	if err := cmd.Run(); err != nil {
		return Sample{}, fmt.Errorf("%s: %w\n%.2000s", cmd, err, &output)
	}
	state := cmd.ProcessState
	return Sample{CPU: state.UserTime() + state.SystemTime(), Elapsed: time.Since(start), Peak: peakMemory(state)}, nil
}
