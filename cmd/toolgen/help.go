package main

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/toolgen/toolgen/gen"
)

const usage = `Toolgen gives a language model tools from ordinary Go functions.

Annotate a function, and run "go generate":

    //go:generate go tool toolgen

    // OrderStatus looks up where one of the user's orders is.
    //
    //tool:read
    func OrderStatus(
        ctx context.Context,
        // The ID printed on the receipt, such as A-1042.
        //tool:pattern ^A-\d{4}$
        orderID string,
    ) (Status, error)

That writes tools.gen.json, with the schemas, and tools.gen.go. Commit both.
The second declares Tools, which returns a registry that checks and runs calls:

    import "github.com/toolgen/toolgen/runtime"

    result := Tools().Call(ctx, runtime.Call{Name: name, Args: args})

Commands (the default package is "."):

    toolgen [packages]
        Generate, and print lint findings as warnings. Nothing is written for a
        package that has an error.

    toolgen check [packages]
        Write nothing, and fail if the output is stale, saying what changed and
        whether cached prompts will miss.

    toolgen lint [-format text|json] [-enable RULE,...] [-max-tokens N]
                 [-max-tools N] [packages | FILE.json]
        Find vague descriptions, tools that overlap and tools that are too broad.
        FILE.json is a tool list in any provider's shape.

    toolgen schema -for anthropic|openai|openai-chat|gemini|mcp [-strict] [-local]
                   [packages]
        Print the tool array, ready to send. -strict is the provider's strict
        mode; -local suits Ollama and llama.cpp.

    toolgen list [packages]
        Print each tool's name, effect, size and arguments, and the fingerprint.

    toolgen help [directives|types|lint]
    toolgen version

The exit code is 0 if all is well, 1 for findings, errors in the source or stale
output, and 2 for misuse.
`

const directivesIntro = `A directive is one comment line that starts with exactly "//tool:". It stands
directly above the function, parameter, field or type that it is for.
`

const typesHelp = `Arguments and results follow encoding/json: its tags and options, embedding,
[]byte as base64, and MarshalText and UnmarshalText as strings. It differs so:

    time.Duration        is a string such as "1m30s"
    an integer enum      goes by the names of its constants
    a nil slice or map   is written empty
    a number in an any   arrives as a json.Number
    text in a result     is not escaped for HTML

These need a directive:

    an interface                       //tool:union
    a type with its own JSON methods   //tool:schema

Say it once for a type that you cannot edit:

    //tool:schema {"type":"string"}
    //tool:pattern ^-?\d+(\.\d+)?$
    type _ = decimal.Decimal

runtime.Nullable[T] is an optional argument that tells absent, null and a value
apart. A string result is sent as it is, a runtime.Media as an image or a file,
and any other as JSON.

If an argument type of your module has a method "Validate() error", it runs after
the checks of the schema, and the model reads its error.
`

func (in *invocation) help() error {
	switch topic := strings.Join(in.args, " "); topic {
	case "directives":
		fmt.Fprint(in.stdout, directivesIntro, gen.DirectiveHelp())
	case "types":
		fmt.Fprint(in.stdout, typesHelp)
	case "lint":
		in.lintHelp()
	case "", "check", "schema", "list":
		fmt.Fprint(in.stdout, usage)
	default:
		return fmt.Errorf("there is no help on %q; the topics are directives, types and lint", topic)
	}
	return nil
}

func (in *invocation) lintHelp() {
	fmt.Fprint(in.stdout, "Switch a rule off with \"//tool:nolint RULE REASON\" on a tool, a value or the\npackage clause.\n\n")
	table := tabwriter.NewWriter(in.stdout, 0, 0, 2, ' ', 0)
	for _, rule := range gen.Rules() {
		note := ""
		if rule.Stops {
			note = " (stops generation)"
		} else if rule.OptIn {
			note = " (only with -enable)"
		}
		fmt.Fprintf(table, "    %s\t%s%s\n", rule.Name, rule.Summary, note)
	}
	table.Flush()
}
