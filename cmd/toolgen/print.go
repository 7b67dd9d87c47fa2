package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/toolgen/toolgen/internal/tree"
	"github.com/toolgen/toolgen/runtime/schema"
)

func (in *invocation) schema() error {
	var format schema.Format
	in.flags.StringVar((*string)(&format.Provider), "for", "", "")
	in.flags.BoolVar(&format.Strict, "strict", false, "")
	in.flags.BoolVar(&format.Local, "local", false, "")
	if err := in.parse(); err != nil {
		return err
	}
	if format.Provider == "" {
		return errors.New("schema needs -for anthropic, openai, openai-chat, gemini or mcp")
	}
	if _, err := tree.Render(nil, format); err != nil { // before the slow part
		return err
	}
	packages, err := in.load(errorsOnly)
	if err != nil {
		return err
	}

	// As runtime.Merge would join them.
	var tools []tree.Tool
	owner := map[string]string{}
	for _, pkg := range packages {
		for _, tool := range pkg.Tools() {
			if other, taken := owner[tool.Name]; taken {
				in.fail(fmt.Errorf("%s and %s both have a tool named %s; give one a //tool:name", other, pkg.Path, tool.Name))
			}
			tools, owner[tool.Name] = append(tools, tool), pkg.Path
		}
	}
	if in.failed {
		return nil
	}
	slices.SortFunc(tools, func(a, b tree.Tool) int { return cmp.Compare(a.Name, b.Name) })
	definitions, err := tree.Render(tools, format)
	if err != nil {
		in.fail(err)
		return nil
	}
	for _, fallback := range definitions.NotStrict {
		fmt.Fprintf(in.stderr, "toolgen: %s stays non-strict: %s\n", fallback.Tool, fallback.Reason)
	}
	fmt.Fprintf(in.stdout, "%s\n", definitions.JSON)
	return nil
}

func (in *invocation) list() error {
	if err := in.parse(); err != nil {
		return err
	}
	packages, err := in.load(errorsOnly)
	gap := ""
	for _, pkg := range packages {
		tools := pkg.Tools()
		if len(tools) == 0 {
			continue
		}
		fmt.Fprintf(in.stdout, "%s%s\n", gap, pkg.Path)
		table, total := tabwriter.NewWriter(in.stdout, 0, 0, 2, ' ', 0), 0
		fmt.Fprintln(table, "NAME\tEFFECT\tBYTES\tARGUMENTS")
		for _, tool := range tools {
			fmt.Fprintf(table, "%s\t%s\t%d\t%s\n", tool.Name, tool.Effect, tool.Size(), arguments(tool.Input))
			total += tool.Size()
		}
		table.Flush()
		fmt.Fprintf(in.stdout, "tools: %d, bytes: %d, fingerprint: %s\n", len(tools), total, tree.Fingerprint(tools))
		gap = "\n"
	}
	return err
}

// arguments lists the keys of input, with a "?" after each optional one.
func arguments(input *tree.Schema) string {
	var keys []string
	for _, p := range input.Properties {
		if p.Required {
			keys = append(keys, p.Name)
		} else {
			keys = append(keys, p.Name+"?")
		}
	}
	return cmp.Or(strings.Join(keys, ", "), "-")
}
