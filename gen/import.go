package gen

import (
	"fmt"
	"go/token"

	"github.com/toolgen/toolgen/gen/internal/diag"
	"github.com/toolgen/toolgen/gen/internal/importer"
	"github.com/toolgen/toolgen/gen/internal/load"
	"github.com/toolgen/toolgen/gen/internal/toollist"
)

// Import returns the Go source of a package for the tools that a JSON file
// lists: their argument types, and an interface Service with an annotated method
// for each. The source generates and compiles as it stands.
//
// The notes say how each tool departs from the list. A note is a Warning unless
// its tool was left out.
func Import(packageName, filename string) (source []byte, notes Diagnostics, err error) {
	if !token.IsIdentifier(packageName) || packageName == "_" {
		return nil, nil, fmt.Errorf("%q cannot name a Go package", packageName)
	}
	tools, err := toollist.ReadFile(filename)
	if err != nil {
		return nil, nil, err
	}
	result, err := importer.Import(packageName, tools, judge)
	return result.Source, result.Notes, err
}

// judge returns the diagnostics of a file of source, without the rules that only warn.
func judge(source []byte) (diag.List, error) {
	loaded, err := load.Source("tools.go", source)
	if err != nil {
		return nil, err
	}
	var c Config
	for _, rule := range Rules() {
		if !rule.Stops {
			c.Disable = append(c.Disable, rule.Name)
		}
	}
	return analyze(loaded, c).Diagnostics, nil
}
