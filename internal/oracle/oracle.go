// Package oracle tests that generated schemas are true, by holding a dispatcher
// against two independent implementations: jsonschema/v5 for what is valid, and
// encoding/json for what it means. It also tests that no hidden field is ever sent.
package oracle

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/netip"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/toolgen/toolgen/internal/tree"
	"github.com/toolgen/toolgen/runtime"
)

// OwnWire is the tag of a tool that uses what encoding/json has not: a union, a
// default, a duration, a hidden field, or an integer that goes by name.
const OwnWire = "ownwire"

// A Tool is one generated tool that returns its arguments, having passed them
// to [Echo].
type Tool struct {
	Name  string
	Input *tree.Schema

	registry, overridden *runtime.Registry
	input, output        *jsonschema.Schema
	ownWire, wrapped     bool
}

// An echo is what passes between a check and the tool that it calls.
type echo struct {
	toMark bool
	args   any // nil unless the tool ran
	marks  int // how many markers they hold
}

type echoKey struct{}

// Echo records the arguments that a tool received, and returns them. For a tool with
// the tag [OwnWire], it first fills their hidden fields.
func Echo[T any](ctx context.Context, args T) T {
	e := ctx.Value(echoKey{}).(*echo)
	if e.toMark {
		e.marks = mark(reflect.ValueOf(&args).Elem())
	}
	e.args = args
	return args
}

// Load returns the tools of a registry, given its tools.gen.json.
func Load(registry *runtime.Registry, definitions []byte) ([]*Tool, error) {
	var listed []struct {
		Name                      string
		Tags                      []string
		InputSchema, OutputSchema json.RawMessage
	}
	if err := json.Unmarshal(definitions, &listed); err != nil {
		return nil, err
	}
	registry = registry.With(runtime.Options{Timeout: -1, MaxResultBytes: -1, Logger: slog.New(slog.DiscardHandler)})
	var tools []*Tool
	for _, d := range listed {
		parsed, treeErr := tree.Parse(d.InputSchema)
		input, inputErr := compile(d.InputSchema)
		output, outputErr := compile(d.OutputSchema)
		overridden, overrideErr := registry.Override(d.Name, returnEchoed)
		if err := errors.Join(treeErr, inputErr, outputErr, overrideErr); err != nil {
			return nil, fmt.Errorf("%s: %w", d.Name, err)
		}
		tools = append(tools, &Tool{
			Name: d.Name, Input: parsed,
			registry: registry, overridden: overridden,
			input: input, output: output,
			ownWire: slices.Contains(d.Tags, OwnWire), wrapped: slices.Contains(d.Tags, Wrapped),
		})
	}
	return tools, nil
}

func compile(text []byte) (*jsonschema.Schema, error) {
	const url = "oracle:schema"
	c := jsonschema.NewCompiler()
	c.Draft, c.AssertFormat, c.AssertContent = jsonschema.Draft2020, true, true
	if err := c.AddResource(url, strings.NewReader(string(text))); err != nil {
		return nil, err
	}
	return c.Compile(url)
}

// beyondSchema matches the problems that the promise leaves out: what the Go
// type cannot hold, custom unmarshalers, the stated limits, and two keys that an
// unmarshaler reads as one.
var beyondSchema = regexp.MustCompile(`cannot hold|too near the limit|holds JSON|a valid value|` +
	`length and exponent|levels of nesting|duplicate key`)

// costly matches the numbers on which jsonschema/v5 would stall or panic.
var costly = regexp.MustCompile(`[eE][-+]?\d{4}`)

// An Outcome is what the dispatcher made of a call.
type Outcome int

// The outcomes.
const (
	Refused Outcome = iota
	Repaired
	Accepted
)

// Check makes one call, and returns an error if the oracles disagree with it.
func (t *Tool) Check(args string) (Outcome, error) {
	e := &echo{toMark: t.ownWire}
	ctx := context.WithValue(context.Background(), echoKey{}, e)
	result := t.registry.Call(ctx, runtime.Call{Name: t.Name, Args: []byte(args)})
	if costly.MatchString(args) {
		return Refused, nil
	}
	verdict := validate(t.input, args)

	switch {
	case result.Err != nil && t.wrapped && e.marks > 0:
		return Accepted, nil // and rightly withheld
	case result.Err != nil && (result.Err.Code != "invalid_arguments" || e.args != nil):
		return Refused, fmt.Errorf("the tool ran, or failed: %s (%v)", result.Content, result.Err.Cause)
	case result.Err != nil:
		// The oracle keeps the last of duplicate keys, and mends invalid UTF-8.
		accepts := verdict == nil && jsontext.Value(args).IsValid()
		if accepts && slices.ContainsFunc(result.Err.Problems, isInexcusable) {
			return Refused, fmt.Errorf("the schema accepts what was refused: %s", result.Content)
		}
		return Refused, nil
	}
	if err := validate(t.output, result.Content); err != nil {
		return Accepted, fmt.Errorf("the result %s does not fit its schema: %w", result.Content, err)
	}
	if err := t.checkGuards(args, e, result.Content); err != nil {
		return Accepted, err
	}
	if len(result.Repairs) > 0 {
		if verdict == nil {
			return Repaired, fmt.Errorf("valid arguments were repaired: %v", result.Repairs)
		}
		return Repaired, nil
	}
	if verdict != nil && !strictFormat(verdict) {
		return Accepted, fmt.Errorf("the schema refuses what was accepted: %w", verdict)
	}
	if t.ownWire {
		return Accepted, nil
	}
	return Accepted, errors.Join(sameDecoding(args, e.args), sameEncoding(e.args, result.Content))
}

// isInexcusable reports whether p cannot be a problem with arguments that the oracle accepts.
func isInexcusable(p runtime.Problem) bool {
	return !beyondSchema.MatchString(p.Message) && !laxFormat.MatchString(p.Message)
}

// laxFormat matches the formats of which the oracle takes more than the RFCs do.
var laxFormat = regexp.MustCompile(`in (email|hostname|uri|time|date-time) format`)

// strictFormat reports whether the oracle refuses an address only because
// net/url or net/mail, on which it rests, does.
func strictFormat(verdict error) bool {
	text := fmt.Sprintf("%#v", verdict)
	return strings.Contains(text, "is not valid 'uri'") || strings.Contains(text, "is not valid 'email'")
}

func decode(text string, into any) error {
	if !json.Valid([]byte(text)) {
		return errors.New("not JSON")
	}
	dec := json.NewDecoder(strings.NewReader(text))
	dec.UseNumber()
	return dec.Decode(into)
}

func validate(s *jsonschema.Schema, text string) error {
	var value any
	if err := decode(text, &value); err != nil {
		return err
	}
	return s.Validate(value)
}

func sameDecoding(args string, received any) error {
	want := reflect.New(reflect.TypeOf(received))
	if decode(args, want.Interface()) != nil {
		return nil // such as 5.0 for an integer, which JSON Schema allows
	}
	everyField := cmp.Exporter(func(reflect.Type) bool { return true })
	diff := cmp.Diff(want.Elem().Interface(), received, cmpopts.EquateComparable(netip.Addr{}), everyField)
	if diff != "" {
		return fmt.Errorf("decoded otherwise than by encoding/json (-want +got):\n%s", diff)
	}
	return nil
}

func sameEncoding(value any, content string) error {
	var standard strings.Builder
	enc := json.NewEncoder(&standard)
	enc.SetEscapeHTML(false)
	if err := enc.Encode(value); err != nil {
		return err
	}
	// Token by token, so that order and digits count but escapes do not.
	want, got := json.NewDecoder(strings.NewReader(standard.String())), json.NewDecoder(strings.NewReader(content))
	want.UseNumber()
	got.UseNumber()
	for {
		w, end := want.Token()
		g, _ := got.Token()
		if w == nil && end == nil && g != nil { // a nil slice or map is written empty
			if g == "" {
				continue
			}
			if g, _ = got.Token(); g == json.Delim(']') || g == json.Delim('}') {
				continue
			}
		}
		if w != g {
			return fmt.Errorf("encoded as %s, but by encoding/json as %s", content, &standard)
		}
		if end != nil {
			return nil
		}
	}
}
