package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/toolgen/toolgen/gen"
	"github.com/toolgen/toolgen/internal/jsondoc"
)

// A finding is one element of the array that "lint -format json" prints.
type finding struct {
	Rule    string `json:"rule"`
	Tool    string `json:"tool"`
	Path    string `json:"path"`
	File    string `json:"file"`
	Line    int    `json:"line"`
	Message string `json:"message"`
}

// A findingKey is what a baseline knows a finding by. It survives edits that
// move the finding, and releases that reword it.
type findingKey struct{ rule, tool, path string }

func (in *invocation) lint() error {
	format := in.flags.String("format", "text", "")
	baseline := in.flags.String("baseline", "", "")
	in.config.AddLintFlags(in.flags)
	if err := in.parse(); err != nil {
		return err
	}
	if *format != "text" && *format != "json" {
		return fmt.Errorf("-format is text or json, not %q", *format)
	}
	known, err := in.readBaseline(*baseline)
	if err != nil {
		return err
	}
	diags, err := in.diagnose()
	if err != nil {
		return err
	}
	diags = slices.DeleteFunc(diags, func(d gen.Diagnostic) bool { return known[findingKey{d.Rule, d.Tool, d.Path}] })
	in.failed = len(diags) > 0

	findings := []finding{}
	for _, d := range diags {
		d = in.relocate(d)
		switch {
		case d.Rule == "": // an error in the source is no finding, but it still fails the run
			fmt.Fprintln(in.stderr, d)
		case *format == "text":
			fmt.Fprintln(in.stdout, d)
		default:
			file := filepath.ToSlash(d.Pos.Filename)
			findings = append(findings, finding{d.Rule, d.Tool, d.Path, file, d.Pos.Line, d.Message})
		}
	}
	if *format == "text" {
		return nil
	}
	enc := json.NewEncoder(in.stdout)
	enc.SetEscapeHTML(false)
	enc.SetIndent("", "  ")
	return enc.Encode(findings)
}

// diagnose returns the diagnostics of the tool lists and the packages in in.args.
func (in *invocation) diagnose() (gen.Diagnostics, error) {
	var diags gen.Diagnostics
	var patterns []string
	for _, arg := range in.args {
		if !gen.IsToolList(arg) {
			patterns = append(patterns, arg)
			continue
		}
		inFile, err := gen.LintFile(in.config, in.absolute(arg))
		if err != nil {
			return nil, err
		}
		diags = append(diags, inFile...)
	}
	if patterns != nil {
		packages, err := gen.Load(in.config, patterns...)
		if err != nil {
			return nil, err
		}
		for _, pkg := range packages {
			diags = append(diags, pkg.Diagnostics...)
		}
	}
	return diags.Sorted(), nil
}

// readBaseline returns the findings in the named file, or none if name is "".
func (in *invocation) readBaseline(name string) (map[findingKey]bool, error) {
	if name == "" {
		return nil, nil
	}
	const want = `-baseline takes the output of "toolgen lint -format json"`
	data, err := os.ReadFile(in.absolute(name))
	if err != nil {
		return nil, fmt.Errorf("%w; %s", err, want)
	}
	root, err := jsondoc.Parse(name, data) // it also reads the UTF-16 that PowerShell's > writes
	if err != nil {
		return nil, fmt.Errorf("%w; %s", err, want)
	}
	if !root.Is('[') {
		return nil, fmt.Errorf("%s: not an array; %s", root.Pos, want)
	}
	known := map[findingKey]bool{}
	for _, entry := range root.Children() {
		key := findingKey{entry.Get("rule").Str(), entry.Get("tool").Str(), entry.Get("path").Str()}
		if key.rule == "" {
			return nil, fmt.Errorf(`%s: this entry has no "rule"; %s`, entry.Pos, want)
		}
		known[key] = true
	}
	return known, nil
}
