// Toolgen gives a language model tools from ordinary Go functions.
//
// It reads //tool: directives and writes, beside the source, tools.gen.json
// with each tool's schemas and tools.gen.go with a dispatcher that checks every
// argument:
//
//	//go:generate go tool toolgen
//
//	// OrderStatus looks up where one of the user's orders is.
//	//
//	//tool:read
//	//tool:param orderID The ID printed on the receipt.
//	func OrderStatus(ctx context.Context, orderID string) (Status, error)
//
// Run "toolgen help" for the commands, and "toolgen help directives" for what
// can be said in the source.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"

	"golang.org/x/tools/go/analysis/unitchecker"

	"github.com/toolgen/toolgen/gen"
	"github.com/toolgen/toolgen/gen/analyzer"

	// Generated code imports the runtime, and "go get -tool" records only what
	// the command itself depends on.
	_ "github.com/toolgen/toolgen/runtime"
)

// The exit codes.
const (
	exitOK       = 0
	exitFindings = 1 // or errors in the source, or stale output
	exitMisuse   = 2
)

func main() {
	debug.SetGCPercent(200) // a run is short, and most of what it allocates lives to the end
	if calledByVet(os.Args[1:]) {
		unitchecker.Main(analyzer.Analyzer) // it exits
	}
	dir, err := os.Getwd()
	if err != nil {
		fmt.Fprintln(os.Stderr, "toolgen:", err)
		os.Exit(exitMisuse)
	}
	os.Exit(run(dir, os.Args[1:], os.Stdout, os.Stderr))
}

// calledByVet reports whether args are those that "go vet -vettool" and
// "go fix -fixtool" give their tool.
func calledByVet(args []string) bool {
	if len(args) == 0 {
		return false
	}
	return args[0] == "-V=full" || args[0] == "-flags" || filepath.Base(args[len(args)-1]) == "vet.cfg"
}

// An invocation is one run of the command.
type invocation struct {
	config         gen.Config
	flags          *flag.FlagSet
	args           []string
	stdout, stderr io.Writer
	failed         bool // there are findings or errors
}

// commands are what the first argument can name. Each returns an error only for misuse.
var commands = map[string]func(*invocation) error{
	"check":   (*invocation).check,
	"lint":    (*invocation).lint,
	"schema":  (*invocation).schema,
	"list":    (*invocation).list,
	"import":  (*invocation).importTools,
	"diff":    (*invocation).diff,
	"help":    (*invocation).help,
	"version": (*invocation).version,
}

func run(dir string, args []string, stdout, stderr io.Writer) int {
	in := &invocation{
		config: gen.Config{Dir: dir},
		flags:  flag.NewFlagSet("toolgen", flag.ContinueOnError),
		args:   args,
		stdout: stdout,
		stderr: stderr,
	}
	in.flags.SetOutput(io.Discard)
	if isTerminal(stderr) {
		in.config.Status = statusPrinter(stderr, patience)
	}
	command := (*invocation).generate
	if len(args) > 0 && commands[args[0]] != nil {
		command, in.args = commands[args[0]], args[1:]
	}
	switch err := command(in); {
	case errors.Is(err, flag.ErrHelp):
		fmt.Fprint(stdout, usage)
	case err != nil:
		fmt.Fprintf(stderr, "toolgen: %s\nRun \"toolgen help\" for usage.\n", strings.TrimSpace(err.Error()))
		return exitMisuse
	case in.failed:
		return exitFindings
	}
	return exitOK
}

// parse reads the flags, before or after the other arguments, and leaves those in in.args.
func (in *invocation) parse() error {
	var rest []string
	for args := in.args; len(args) > 0; {
		if err := in.flags.Parse(args); err != nil {
			return err
		}
		args = in.flags.Args()
		if len(args) > 0 {
			rest = append(rest, args[0])
			args = args[1:]
		}
	}
	if rest == nil {
		rest = []string{"."}
	}
	in.args = rest
	return nil
}

// load reads the packages in in.args, and reports the diagnostics that show selects.
func (in *invocation) load(show func(*gen.Package, gen.Diagnostic) bool) ([]*gen.Package, error) {
	packages, err := gen.Load(in.config, in.args...)
	var shown gen.Diagnostics
	for _, pkg := range packages {
		in.failed = in.failed || pkg.HasErrors()
		for _, d := range pkg.Diagnostics {
			if show(pkg, d) {
				shown = append(shown, d)
			}
		}
	}
	for _, d := range shown.Sorted() {
		if d.Warning {
			d.Rule = "warning: " + d.Rule
		}
		fmt.Fprintln(in.stderr, in.relocate(d))
	}
	return packages, err
}

func errorsOnly(_ *gen.Package, d gen.Diagnostic) bool { return !d.Warning }

// fail reports what kept one package from being done.
func (in *invocation) fail(err error) {
	in.failed = true
	if file, ok := errors.AsType[*fs.PathError](err); ok {
		fmt.Fprintf(in.stderr, "%s:1:1: cannot %s: %v\n", in.relative(file.Path), file.Op, file.Err)
	} else {
		fmt.Fprintln(in.stderr, "toolgen:", err)
	}
}

func (in *invocation) relocate(d gen.Diagnostic) gen.Diagnostic {
	d.Pos.Filename, d.Related.Filename = in.relative(d.Pos.Filename), in.relative(d.Related.Filename)
	return d
}

// absolute returns the path of a file that an argument names.
func (in *invocation) absolute(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(in.config.Dir, path)
}

// relative returns the shorter of a path and its form from the working directory.
func (in *invocation) relative(path string) string {
	if short, err := filepath.Rel(in.config.Dir, path); err == nil && len(short) < len(path) {
		return short
	}
	return path
}

func (in *invocation) version() error {
	version := "(unknown)"
	if info, ok := debug.ReadBuildInfo(); ok {
		version = info.Main.Version + " " + info.GoVersion
	}
	fmt.Fprintln(in.stdout, "toolgen", version)
	return nil
}
