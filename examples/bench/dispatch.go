package main

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/toolgen/toolgen/examples/bench/internal/measure"
)

// A comparison is a row that says how many times as fast as a peer toolgen is.
type comparison struct {
	label      string
	ours, peer *path
}

var comparisons = []comparison{
	{"Default guards, against the MCP go-sdk", guarded, goSDK},
	{"Timeout and log off, against jsonschema/v5", bare, validator},
	{"Timeout and log off, against encoding/json", bare, plain},
}

// comparedPaths are those that the comparisons need, and mcp-go, which is the fastest
// peer that validates on some inputs.
var comparedPaths = []*path{bare, guarded, validator, goSDK, mcpGo, plain}

func dispatchSection(rounds int) error {
	heading("One call", "Argument bytes in, result text out, in µs (allocations). Medium and large are echoed. "+
		"The validating peers get toolgen's schemas; the two MCP servers do not check formats.")
	return compare(rounds, sizes, paths)
}

func inputsSection(rounds int) error {
	heading("Other inputs", "In µs (allocations): no arguments; "+
		"five of thirteen optional keys, with ten records back; "+
		"eight items indented, with sorted keys; 25 UUIDs, times and URIs; 500 floats; JSON of no fixed shape; "+
		"Japanese in \\u escapes; and a file in base64.")
	return compare(rounds, inputs, comparedPaths)
}

func shapesSection(rounds int) error {
	heading("Other shapes", "In µs (allocations): 30 unions with the tag first and last, 100 structs in maps of maps, "+
		"60 levels of nesting, and the medium call with four near misses and with four mistakes. "+
		"A dash marks a path that cannot repair, or cannot refuse. "+
		"The go-sdk stops at the first mistake, and jsonschema/v5 finds all but describes one.")
	return compare(rounds, shapes, comparedPaths)
}

// compare times each path on each case, and prints the times and the ratios.
func compare(rounds int, cases []testCase, paths []*path) error {
	results, err := timeCases(rounds, cases, paths)
	if err != nil {
		return err
	}
	table(slices.Concat([]string{"Times as fast"}, names(cases), []string{"Geometric mean"})...)
	for _, c := range comparisons {
		row(c.speedups(results)...)
	}
	return nil
}

// A result holds one case's cost on each path that handles it.
type result map[*path]measure.Sample

// timeCases prints the table of times.
func timeCases(rounds int, cases []testCase, paths []*path) ([]result, error) {
	results := make([]result, len(cases))
	columns := []string{"Path", "Validates"}
	for i, c := range cases {
		r, err := timeCase(rounds, c, paths)
		if err != nil {
			return nil, err
		}
		results[i] = r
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

func timeCase(rounds int, c testCase, paths []*path) (result, error) {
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

// speedups returns c's row: the ratio for each case, and their geometric mean.
func (c comparison) speedups(results []result) []string {
	cells := []string{c.label}
	product, n := 1.0, 0.0
	for _, r := range results {
		peer, ok := r[c.peer]
		if !ok {
			cells = append(cells, "–")
			continue
		}
		x := ratio(peer.CPU, r[c.ours].CPU)
		cells = append(cells, times(x))
		product *= x
		n++
	}
	return append(cells, times(math.Pow(product, 1/n)))
}

func names(cases []testCase) (names []string) {
	for _, c := range cases {
		names = append(names, c.name)
	}
	return names
}
