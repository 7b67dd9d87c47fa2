package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/gen"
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

func (in *invocation) lint() error {
	format := in.flags.String("format", "text", "")
	in.flags.Func("enable", "", func(rules string) error {
		in.config.Enable = append(in.config.Enable, strings.Split(rules, ",")...)
		return nil
	})
	in.flags.IntVar(&in.config.MaxTokens, "max-tokens", 0, "")
	in.flags.IntVar(&in.config.MaxTools, "max-tools", 0, "")
	switch err := in.parse(); {
	case err != nil:
		return err
	case *format != "text" && *format != "json":
		return fmt.Errorf("-format is text or json, not %q", *format)
	case in.config.MaxTokens < 0 || in.config.MaxTools < 0:
		return errors.New("a budget cannot be negative")
	}

	found, err := in.findings()
	if err != nil {
		return err
	}
	in.failed = in.failed || len(found) > 0
	if *format == "text" {
		for _, d := range found {
			fmt.Fprintln(in.stdout, in.relocate(d))
		}
		return nil
	}
	list := []finding{}
	for _, d := range found {
		list = append(list, finding{d.Rule, d.Tool, d.Path, filepath.ToSlash(in.relative(d.Pos.Filename)), d.Pos.Line, d.Message})
	}
	enc := json.NewEncoder(in.stdout)
	enc.SetEscapeHTML(false)
	enc.SetIndent("", "  ")
	return enc.Encode(list)
}

// findings lints the JSON files and the packages in in.args.
func (in *invocation) findings() (found []gen.Diagnostic, err error) {
	isFile := func(arg string) bool { return strings.EqualFold(filepath.Ext(arg), ".json") }
	for _, name := range in.args {
		if !isFile(name) {
			continue
		}
		if !filepath.IsAbs(name) {
			name = filepath.Join(in.config.Dir, name)
		}
		inFile, err := gen.LintFile(in.config, name)
		if err != nil {
			return nil, err
		}
		found = append(found, inFile...)
	}
	if in.args = slices.DeleteFunc(in.args, isFile); len(in.args) == 0 {
		return found, nil
	}
	seen := map[string]bool{}
	_, err = in.load(func(_ *gen.Package, d gen.Diagnostic) bool {
		if d.Rule != "" && !seen[d.String()] {
			found, seen[d.String()] = append(found, d), true
		}
		return d.Rule == "" // an error in the source is no finding, but still fails the run
	})
	return found, err
}
