package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/toolgen/toolgen/examples/bench/internal/measure"
)

const commandMethod = "The build cache is warm. CPU time includes the go commands that are started, " +
	"and peak memory is that of the largest process."

func generateSection(m module, rounds int) error {
	heading("Generating after an edit",
		"Before each run a constant is renamed, which changes the output of both generators. "+
			"stringer has the go command compile the package, so it is also timed on a copy without toolgen's output. "+
			commandMethod)
	hundred, alone := synthesize("hundred", 0, 100), synthesize("alone", 0, 100)
	thousand := synthesize("thousand", 0, 1000)
	// stringer's output is set aside and toolgen's is kept fresh, so that the package always compiles.
	stringer := func(pkg string) measure.Job {
		return m.job("bin/stringer", "-type", "Stage", "-output", "stringer.out", pkg)
	}
	samples, err := timeCommands(m, rounds, []labelledJob{
		{"toolgen, 100 tools", timeLast(m.edit(hundred), m.toolgen("./hundred"))},
		{"stringer, the same package", timeLast(m.edit(hundred), m.toolgen("./hundred"), stringer("./hundred"))},
		{"stringer, without toolgen's output", timeLast(m.edit(alone), stringer("./alone"))},
		{"toolgen, 1,000 tools", timeLast(m.edit(thousand), m.toolgen("./thousand"))},
	})
	if err != nil {
		return err
	}
	ours, peer, peerAlone, oursLarge := samples[0], samples[1], samples[2], samples[3]

	table("Times as long", "CPU", "Elapsed")
	against := func(label string, a, b measure.Sample) {
		row(label, times(ratio(a.CPU, b.CPU)), times(ratio(a.Elapsed, b.Elapsed)))
	}
	against("toolgen against stringer", ours, peer)
	against("toolgen against stringer without toolgen's output", ours, peerAlone)
	against("1,000 tools against 100", oursLarge, ours)
	return nil
}

func packagesSection(m module, rounds int) error {
	heading("Many packages", "Each package has 20 tools, and there are at most three rounds. "+commandMethod)
	for i := range 50 {
		// The first five are in few/, so that one pattern names them.
		dir := "all"
		if i < 5 {
			dir = "all/few"
		}
		p := synthesize(fmt.Sprint("p", i), 20*i, 20)
		if err := m.render(filepath.Join(dir, p.Name, "tools.go"), "tools.go.tmpl", p); err != nil {
			return err
		}
	}
	if err := sequence(m.toolgen("./...")); err != nil {
		return err
	}
	var jobs []labelledJob
	for _, args := range [][]string{{"check"}, {"lint"}, {"schema", "-for", "anthropic"}} {
		jobs = append(jobs,
			labelledJob{"`" + args[0] + "`, 5 packages", m.toolgen(append(args, "./all/few/...")...)},
			labelledJob{"`" + args[0] + "`, 50 packages", m.toolgen(append(args, "./...")...)},
		)
	}
	_, err := timeCommands(m, min(rounds, 3), jobs)
	return err
}

func compileSection(m module, rounds int) error {
	heading("Compiling", "`go build` of one package after an edit, with toolgen's output and without it. "+
		"There is one round for 1,000 tools. "+commandMethod)
	table("Tools", "With, CPU ms", "Without, CPU ms", "Added per tool, CPU ms",
		"With, elapsed ms", "With, peak MB", "Generated lines", "Lines per tool")
	for _, size := range []struct{ tools, rounds int }{{100, rounds}, {1000, 1}} {
		n := size.tools
		with, without := synthesize(fmt.Sprint("with", n), 0, n), synthesize(fmt.Sprint("without", n), 0, n)
		samples, err := measure.Interleave(size.rounds,
			timeLast(m.edit(with), m.toolgen("./"+with.Name), m.job("go", "build", "./"+with.Name)),
			timeLast(m.edit(without), m.job("go", "build", "./"+without.Name)),
		)
		if err != nil {
			return err
		}
		code, err := os.ReadFile(filepath.Join(m.dir, with.Name, "tools.gen.go"))
		if err != nil {
			return err
		}
		lines := bytes.Count(code, []byte("\n"))
		a, b := samples[0], samples[1]
		row(fmt.Sprint(n), millis(a.CPU), millis(b.CPU), millis((a.CPU-b.CPU)/time.Duration(n)),
			millis(a.Elapsed), megabytes(a.Peak), fmt.Sprint(lines), number(float64(lines)/float64(n)))
	}
	return nil
}

type labelledJob struct {
	label string
	job   measure.Job
}

// timeCommands times the commands, and prints the table.
func timeCommands(m module, rounds int, commands []labelledJob) ([]measure.Sample, error) {
	// On Linux a child's peak starts at its parent's, so show where that floor is.
	commands = append(commands, labelledJob{"`go version`, the least that can be measured", m.job("go", "version")})
	var jobs []measure.Job
	for _, c := range commands {
		jobs = append(jobs, c.job)
	}
	samples, err := measure.Interleave(rounds, jobs...)
	if err != nil {
		return nil, err
	}
	table("Command", "CPU ms", "Elapsed ms", "Peak MB")
	for i, s := range samples {
		row(commands[i].label, millis(s.CPU), millis(s.Elapsed), megabytes(s.Peak))
	}
	return samples, nil
}
