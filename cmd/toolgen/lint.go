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

func (s *session) lint() error {
	format := s.flags.String("format", "text", "")
	s.flags.Func("enable", "", func(rules string) error {
		s.config.Enable = append(s.config.Enable, strings.Split(rules, ",")...)
		return nil
	})
	s.flags.IntVar(&s.config.MaxTokens, "max-tokens", 0, "")
	s.flags.IntVar(&s.config.MaxTools, "max-tools", 0, "")
	switch err := s.parse(); {
	case err != nil:
		return err
	case *format != "text" && *format != "json":
		return fmt.Errorf("-format is text or json, not %q", *format)
	case s.config.MaxTokens < 0 || s.config.MaxTools < 0:
		return errors.New("a budget cannot be negative")
	}

	found, err := s.findings()
	if err != nil {
		return err
	}
	s.failed = s.failed || len(found) > 0
	if *format == "text" {
		for _, d := range found {
			fmt.Fprintln(s.stdout, s.relocate(d))
		}
		return nil
	}
	list := []finding{}
	for _, d := range found {
		list = append(list, finding{d.Rule, d.Tool, d.Path, filepath.ToSlash(s.relative(d.Pos.Filename)), d.Pos.Line, d.Message})
	}
	enc := json.NewEncoder(s.stdout)
	enc.SetEscapeHTML(false)
	enc.SetIndent("", "  ")
	return enc.Encode(list)
}

// findings lints the JSON files and the packages in s.args.
func (s *session) findings() (found []gen.Diagnostic, err error) {
	isFile := func(arg string) bool { return strings.EqualFold(filepath.Ext(arg), ".json") }
	for _, name := range s.args {
		if !isFile(name) {
			continue
		}
		if !filepath.IsAbs(name) {
			name = filepath.Join(s.config.Dir, name)
		}
		inFile, err := gen.LintFile(s.config, name)
		if err != nil {
			return nil, err
		}
		found = append(found, inFile...)
	}
	if s.args = slices.DeleteFunc(s.args, isFile); len(s.args) == 0 {
		return found, nil
	}
	seen := map[gen.Diagnostic]bool{}
	_, err = s.load(func(_ *gen.Package, d gen.Diagnostic) bool {
		if d.Rule != "" && !seen[d] {
			found, seen[d] = append(found, d), true
		}
		return d.Rule == "" // an error in the source is no finding, but still fails the run
	})
	return found, err
}
