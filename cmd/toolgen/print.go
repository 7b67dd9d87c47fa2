package main

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/toolgen/toolgen/gen"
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
	if _, err := gen.Definitions(format); err != nil { // a wrong format is misuse, and need not wait for loading
		return err
	}
	packages, err := in.load(errorsOnly)
	if err != nil || in.failed {
		return err
	}
	definitions, err := gen.Definitions(format, packages...)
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
		if tools := pkg.Tools(); len(tools) > 0 {
			fmt.Fprintf(in.stdout, "%s%s\n", gap, pkg.Path)
			in.table(tools, pkg.Fingerprint())
			gap = "\n"
		}
	}
	return err
}

func (in *invocation) table(tools []gen.Tool, fingerprint string) {
	table := tabwriter.NewWriter(in.stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "NAME\tEFFECT\tBYTES\tOUTPUT\tARGUMENTS")
	size, outputSize := 0, 0
	for _, tool := range tools {
		fmt.Fprintf(table, "%s\t%s\t%d\t%d\t%s\n", tool.Name, tool.Effect, tool.Size, tool.OutputSize, arguments(tool))
		size += tool.Size
		outputSize += tool.OutputSize
	}
	table.Flush()
	fmt.Fprintf(in.stdout, "tools: %d, bytes: %d, with output schemas: %d, fingerprint: %s\n",
		len(tools), size, size+outputSize, fingerprint)
}

// arguments lists the keys of a tool's arguments, with a "?" after each optional one.
func arguments(tool gen.Tool) string {
	var keys []string
	for _, argument := range tool.Arguments {
		if argument.Required {
			keys = append(keys, argument.Name)
		} else {
			keys = append(keys, argument.Name+"?")
		}
	}
	return cmp.Or(strings.Join(keys, ", "), "-")
}
