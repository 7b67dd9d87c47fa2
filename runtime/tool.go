package runtime

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolgen/toolgen/internal/tree"
	"github.com/toolgen/toolgen/runtime/schema"
	"github.com/toolgen/toolgen/runtime/wire"
)

// An Effect is what a tool does to the world.
type Effect = schema.Effect

// The effects that a tool can declare.
const (
	Read        = schema.Read        // changes nothing
	Write       = schema.Write       // has an effect
	Destructive = schema.Destructive // cannot be undone, and always needs approval
)

// A Tool describes a tool and says how to run it. Most come from generated code,
// where each field mirrors a directive; [New] takes hand-made ones.
type Tool struct {
	Name        string
	Title       string
	Description string
	Effect      Effect
	Approve     bool          // every call needs approval
	Untrusted   bool          // the result holds third-party text
	Poll        bool          // identical calls are no sign of a stuck model
	Idempotent  bool          // a repeat has no further effect, and needs no approval
	Injects     bool          // it acts for whoever the context names
	Timeout     time.Duration // if not zero, it overrides Options.Timeout
	Tags        []string

	// Requests are things that a user might say when this tool is the right one.
	// No definition holds them.
	Requests []string

	// Input and Output are JSON Schemas, in which "x-secret":true marks a secret.
	// Input is that of an object; Output may be empty. To send them to a provider,
	// use [Registry.Definitions].
	Input, Output string
	Examples      []string // arguments, as JSON

	// CheckOutput has each JSON result checked against Output. Generated code sets
	// it where a //tool:schema states the shape of a result.
	CheckOutput bool

	// Errors are those whose text the model may read, beside any from [Errorf].
	Errors []PublicError

	// New returns the state of one call of a generated tool.
	New func() Handler
	// Func runs a hand-made tool.
	Func Func
}

func (t *Tool) harmlessToRepeat() bool { return t.Idempotent || t.Poll }

// A definition is a Tool and its schemas, which are parsed on first use so that
// a registry costs next to nothing to make.
type definition struct {
	*Tool
	builtIn bool // the runtime has added it, and it is neither authorized nor approved

	inputOnce   sync.Once
	input       wire.Input
	takesSecret bool
	inputErr    error

	outputOnce sync.Once
	output     *tree.Schema
	outputErr  error
}

// parse sets d.input and d.takesSecret.
func (d *definition) parse() error {
	d.inputOnce.Do(func() {
		d.input.ReadOnly = d.Effect == Read
		d.input.Schema, d.inputErr = d.parseSchema("input", d.Input)
		d.takesSecret = d.inputErr == nil && d.input.Schema.HasSecret()
	})
	return d.inputErr
}

// outputSchema returns the schema of a result, or nil. Most calls never need it.
func (d *definition) outputSchema() *tree.Schema {
	d.outputOnce.Do(func() {
		if d.Output != "" {
			d.output, d.outputErr = d.parseSchema("output", d.Output)
		}
	})
	return d.output
}

func (d *definition) parseSchema(which, text string) (*tree.Schema, error) {
	s, err := tree.Parse([]byte(text))
	if err != nil {
		return nil, fmt.Errorf("the %s schema of %s: %w", which, d.Name, err)
	}
	return s, nil
}

// described returns the tool as providers are told of it. Parsing cannot fail:
// the generator or New has done it before.
func (d *definition) described() tree.Tool {
	if err := d.parse(); err != nil {
		panic(err)
	}
	return tree.Tool{
		Name: d.Name, Title: d.Title, Description: d.Description, Effect: d.Effect,
		Idempotent: d.Idempotent, Untrusted: d.Untrusted,
		Input: d.input.Schema, Output: d.outputSchema(), Examples: d.Examples,
	}
}

// check does for a hand-made tool what the generator does for its own.
func (d *definition) check() error {
	d.outputSchema()
	if err := errors.Join(tree.CheckName(d.Name), d.parse(), d.outputErr); err != nil {
		return err
	}
	switch {
	case d.Effect != Read && d.Effect != Write && d.Effect != Destructive:
		return fmt.Errorf("%s needs an Effect: Read, Write or Destructive", d.Name)
	case d.Func == nil && d.New == nil:
		return fmt.Errorf("%s needs a Func", d.Name)
	case d.input.Schema.Type != tree.Object:
		return fmt.Errorf(`the input schema of %s needs "type":"object"`, d.Name)
	}
	d.Tags, d.Requests, d.Examples = slices.Clone(d.Tags), slices.Clone(d.Requests), slices.Clone(d.Examples)
	return errors.Join(d.checkDefaults(), d.compactExamples())
}

func (d *definition) checkDefaults() error {
	for s := range d.input.Schema.All() {
		if s.Default == "" || s.Default == "null" { // null is how many schemas say "optional"
			continue
		}
		if _, report := (wire.Input{Schema: s}).Canonical(s.DefaultValue()); report.Problems != nil {
			return fmt.Errorf("a default of %s does not fit its schema: %s", d.Name, report.Problems[0].Message)
		}
	}
	return nil
}

// compactExamples checks each example, and takes the space out of it.
func (d *definition) compactExamples() error {
	for i, example := range d.Examples {
		value := jsontext.Value(example)
		_, report := d.input.Canonical(value)
		if faults := slices.Concat(report.Problems, report.Repairs); len(faults) > 0 {
			return fmt.Errorf("example %d of %s does not fit its schema: %v", i, d.Name, faults)
		}
		_ = value.Compact() // it has just been read without a repair
		d.Examples[i] = string(value)
	}
	return nil
}

// contract returns a hash of what an approval of d is an approval of, or "" for no tool.
func (d *definition) contract() string {
	if d == nil || d.parse() != nil {
		return ""
	}
	return hash(d.Name, string(d.Effect), string(d.input.Schema.Contract()))
}
