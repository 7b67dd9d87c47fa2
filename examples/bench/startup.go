package main

import (
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/toolgen/toolgen/examples/bench/internal/measure"
)

func startupSection(m module, rounds int) error {
	heading("Startup", "100 tools, in a new process each time, from the start of main. "+
		"The go-sdk only registers them, and makes no call.")
	p := synthesize("hundred", 0, 100)
	if err := m.render("startup/main.go", "startup.go.tmpl", p); err != nil {
		return err
	}
	if err := sequence(m.edit(p), m.toolgen("./hundred"), m.job("go", "build", "-o", "bin/", "./startup")); err != nil {
		return err
	}
	start := func(way string) measure.Job {
		return func() (s measure.Sample, err error) {
			var printed bytes.Buffer
			cmd := m.command("bin/startup", way)
			cmd.Stdout = &printed
			cmd.Env = append(cmd.Env, fmt.Sprint("GOMAXPROCS=", *procs))
			if _, err := measure.Command(cmd); err != nil {
				return s, err
			}
			err = json.Unmarshal(printed.Bytes(), &s)
			return s, err
		}
	}
	samples, err := measure.Interleave(rounds, start("toolgen"), start("inferred"), start("given"))
	if err != nil {
		return err
	}
	ours := samples[0]
	table("Path", "ms", "Allocations", "Times toolgen's")
	row("toolgen, `Tools()` and a first call with default guards", millis(ours.CPU), fmt.Sprint(ours.Allocs), "")
	peers := []string{"MCP go-sdk, inferring schemas from the types", "MCP go-sdk, given toolgen's schemas"}
	for i, name := range peers {
		peer := samples[1+i]
		row(name, millis(peer.CPU), fmt.Sprint(peer.Allocs), times(ratio(peer.CPU, ours.CPU)))
	}
	return nil
}
