package main

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/toolgen/toolgen/examples/bench/internal/measure"
)

// A comparison says how many times as fast as a peer toolgen has to be.
type comparison struct {
	label      string
	ours, peer *path
	each, mean float64 // must be reached on every size, and by their geometric mean
	aim        float64 // for the geometric mean
}

var comparisons = []comparison{
	{"Timeout and log off, against jsonschema/v5", bare, validator, 4, 7, 10},
	{"Timeout and log off, against encoding/json", bare, plain, 1, 1, 2},
	{"Default guards, against the MCP go-sdk", guarded, goSDK, 5, 5, 10},
}

func dispatchSection(rounds int) error {
	heading("One call", "Argument bytes in, result text out, in µs (allocations). Medium and large are echoed. "+
		"The validating peers get toolgen's schemas; the two MCP servers do not check formats.")
	results, err := timeCases(rounds, sizes)
	if err != nil {
		return err
	}
	table(slices.Concat([]string{"Times as fast"}, names(sizes), []string{"Geometric mean", "Must reach, each", "Must reach, mean", "Aim, mean"})...)
	for _, c := range comparisons {
		cells, least, mean := c.speedups(results)
		row(append(cells, atLeast(c.each, least), atLeast(c.mean, mean), atLeast(c.aim, mean))...)
	}
	return nil
}

func shapesSection(rounds int) error {
	heading("Other shapes", "In µs (allocations): 30 unions with the tag first and last, 100 structs in maps of maps, 60 levels of nesting, "+
		"and the medium call with four near misses and with four mistakes. A dash marks a path that cannot repair, or cannot refuse. "+
		"The go-sdk stops at the first mistake, and jsonschema/v5 finds all but words one.")
	results, err := timeCases(rounds, shapes)
	if err != nil {
		return err
	}
	table(slices.Concat([]string{"Times as fast"}, names(shapes), []string{"Geometric mean"})...)
	for _, c := range comparisons {
		cells, _, _ := c.speedups(results)
		row(cells...)
	}
	return nil
}

// A result holds one case's cost on each path that handles it.
type result map[*path]measure.Sample

// timeCases times every path on every case, and prints the table.
func timeCases(rounds int, cases []testCase) ([]result, error) {
	results := make([]result, len(cases))
	columns := []string{"Path", "Validates"}
	for i, c := range cases {
		var err error
		if results[i], err = timeCase(rounds, c); err != nil {
			return nil, err
		}
		columns = append(columns, fmt.Sprintf("%s, %d B", c.name, len(c.args)))
	}
	table(columns...)
	for _, p := range paths {
		cells := []string{p.name, map[bool]string{true: "yes", false: "no"}[p.validates]}
		for _, r := range results {
			cell := "–"
			if s, ok := r[p]; ok {
				cell = fmt.Sprintf("%s (%d)", micros(s.CPU), s.Allocs)
			}
			cells = append(cells, cell)
		}
		row(cells...)
	}
	return results, nil
}

func timeCase(rounds int, c testCase) (result, error) {
	ctx := context.Background()
	timed := slices.DeleteFunc(slices.Clone(paths), func(p *path) bool { return !p.handles(c) })
	var jobs []measure.Job
	for _, p := range timed {
		call, err := p.prepare(c)
		if err != nil {
			return nil, fmt.Errorf("%s: %s: %w", c.name, p.name, err)
		}
		if text, err := call(ctx); (err != nil) != (c.verdict == invalid) {
			return nil, fmt.Errorf("%s: %s: wrong outcome: %.200s (error: %v)", c.name, p.name, text, err)
		}
		jobs = append(jobs, measure.Func(func() { call(ctx) }))
	}
	samples, err := measure.Interleave(rounds, jobs...)
	r := result{}
	for i, s := range samples {
		r[timed[i]] = s
	}
	return r, err
}

// speedups returns c's row of ratios, the least of them and their geometric mean.
func (c comparison) speedups(results []result) (cells []string, least, mean float64) {
	cells = []string{c.label}
	least, product, n := math.Inf(1), 1.0, 0.0
	for _, r := range results {
		peer, ok := r[c.peer]
		if !ok {
			cells = append(cells, "–")
			continue
		}
		x := ratio(peer.CPU, r[c.ours].CPU)
		cells = append(cells, times(x))
		least, product, n = min(least, x), product*x, n+1
	}
	mean = math.Pow(product, 1/n)
	return append(cells, times(mean)), least, mean
}

func names(cases []testCase) (names []string) {
	for _, c := range cases {
		names = append(names, c.name)
	}
	return names
}
