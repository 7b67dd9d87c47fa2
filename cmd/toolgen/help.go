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

    toolgen lint [-format text|json] [-enable RULE,...] [-disable RULE,...]
                 [-baseline FILE] [-max-tokens N] [-max-tools N]
                 [packages | FILE.json]
        Find vague descriptions, tools that overlap and tools that are too broad.
        -baseline takes the output of -format json, and reports only what is new.

    toolgen schema -for anthropic|openai|openai-chat|gemini|mcp [-strict] [-local]
                   [packages]
        Print the tool array, ready to send. -strict is the provider's strict
        mode; -local suits Ollama and llama.cpp.

    toolgen list [packages]
        Print each tool's name, effect, size, output schema's size and arguments,
        and the fingerprint.

    toolgen import [-package NAME] FILE.json
        Print Go source for the tools of a list: their types, and an interface
        Service. Standard error says what it loosened or left out.

    toolgen diff OLD.json [packages | NEW.json]
        Say what has changed for a caller of the old list. Fail if a call that
        was valid may now be refused, or a result has lost a field.

    toolgen help [directives|types|lint]
    toolgen version

    go vet -vettool=$(go tool -n toolgen) [packages]
        Report lint's findings, and stale output, through go vet.

A JSON file lists tools in the shape of any provider, of MCP or of Docker's
registry: as an array, as JSON Lines, or as an object keyed by name.

The exit code is 0 if all is well, and 2 for misuse. It is 1 for findings, errors
in the source, stale output, a tool left out, or a change that breaks callers.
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

Many types of libraries need no directive: sql.NullString and its like, pgtype,
gorm.Model, decimal.Decimal, big.Int, url.URL, Kubernetes' Quantity, and protobuf
messages. Constraints in validate, binding and jsonschema tags are read too.

These need a directive:

    an interface                       //tool:union
    a type with its own JSON methods   //tool:schema, or //tool:convert

Say it once for a type that you cannot edit:

    //tool:omit PasswordHash
    //tool:field Bio maxLength 500
    type _ = db.Author

runtime.Nullable[T] is an optional argument that tells absent, null and a value
apart.

A string result is sent as it is, a runtime.Media as an image or a file, and any
other as JSON. Several named results are an object, an iter.Seq is an array, and
a false in (T, bool) is the error "not found".

If an argument type of your module has a method "Validate() error", it runs after
the checks of the schema, and the model reads its error.
`

const lintIntro = `Switch a rule off with "//tool:nolint RULE REASON" on a tool, a value or the
package clause, or for one run of lint with -disable.

`

func (in *invocation) help() error {
	switch topic := strings.Join(in.args, " "); topic {
	case "directives":
		fmt.Fprint(in.stdout, directivesIntro, gen.DirectiveHelp())
	case "types":
		fmt.Fprint(in.stdout, typesHelp)
	case "lint":
		in.lintHelp()
	case "", "check", "schema", "list", "import", "diff", "version":
		fmt.Fprint(in.stdout, usage)
	default:
		return fmt.Errorf("there is no help on %q; the topics are directives, types and lint", topic)
	}
	return nil
}

func (in *invocation) lintHelp() {
	fmt.Fprint(in.stdout, lintIntro)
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
