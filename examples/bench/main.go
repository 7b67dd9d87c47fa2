// Bench measures toolgen beside its peers, and prints the tables as Markdown.
//
//	go run ./examples/bench [-rounds N] [-procs N] [-keep] [-tools FILE] [section ...]
//
// Each section prints one table, with its ratios, and can run alone. They are
// dispatch, inputs, shapes, startup, generate, packages, compile, growth and tokens;
// the default is all of them. To count the tokens of your own tools:
//
//	go run ./examples/bench -tools tools.gen.json tokens
//
// The calls are in cases.go, and each library's way to make them in paths.go;
// the tests show that the paths agree. For a profile, toolgen's calls are also
// Go benchmarks:
//
//	go test ./examples/bench -bench 'BenchmarkCall/large/bare' -cpu 1 -cpuprofile cpu.out
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"runtime"
	"slices"

	"github.com/klauspost/cpuid/v2"

	"github.com/toolgen/toolgen/examples/bench/internal/measure"
)

var sections = []struct {
	name string
	run  func(rounds int) error
}{
	{"dispatch", dispatchSection},
	{"inputs", inputsSection},
	{"shapes", shapesSection},
	{"startup", inModule(startupSection)},
	{"generate", inModule(generateSection)},
	{"packages", inModule(packagesSection)},
	{"compile", inModule(compileSection)},
	// These come last, or their memory would count in the commands' peaks.
	{"growth", growthSection},
	{"tokens", inModule(tokensSection)},
}

var (
	rounds = flag.Int("rounds", 7, "how many samples each median is taken from")
	// With more, idle threads spin and collect garbage, and that counts as CPU time.
	procs     = flag.Int("procs", 1, "GOMAXPROCS for calls and startup; commands use every core")
	keep      = flag.Bool("keep", false, "keep each temporary module, to profile the generator on it")
	toolsFile = flag.String("tools", "", "a JSON array of MCP tools, such as a tools.gen.json, for the tokens section")
)

func main() {
	log.SetFlags(0)
	log.SetPrefix("bench: ")
	var all []string
	for _, s := range sections {
		all = append(all, s.name)
	}
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "usage: bench [flags] [section ...]\nsections:", all)
		flag.PrintDefaults()
	}
	flag.Parse()
	unknown := slices.ContainsFunc(flag.Args(), func(name string) bool { return !slices.Contains(all, name) })
	if unknown || *rounds < 1 || *procs < 1 {
		flag.Usage()
		os.Exit(2)
	}

	runtime.GOMAXPROCS(*procs)
	fmt.Printf("%s %s/%s on %s, %d cores. Medians of %d interleaved rounds; calls in %s with GOMAXPROCS=%d.\n",
		runtime.Version(), runtime.GOOS, runtime.GOARCH, cpuid.CPU.BrandName, runtime.NumCPU(),
		*rounds, measure.Clock, *procs)
	for _, s := range sections {
		if flag.NArg() > 0 && !slices.Contains(flag.Args(), s.name) {
			continue
		}
		if err := s.run(*rounds); err != nil {
			log.Fatalf("%s: %v", s.name, err)
		}
	}
}
