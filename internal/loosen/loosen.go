// Package loosen turns a published JSON Schema into one that toolgen enforces,
// and lists what it could not keep.
//
// It reads the drafts from 3 to 2020-12, OpenAPI's "nullable", and the type
// names of Gemini and of Python. The result accepts whatever the original does,
// with three readings that follow what authors mean:
//
//   - A schema with "properties" or "items" and no "type" is an object or an array.
//   - A key that one alternative describes means the same in the others.
//   - The key that a "discriminator" names is required.
//
// The work has three steps. A converter makes a tree of the JSON (convert.go,
// keywords.go and containers.go). Unions are then settled, so that one look at a
// value picks its alternative (union.go). Last, [tree.Parse] reads the result back,
// and the defaults are tried against it.
package loosen

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/jsondoc"
	"github.com/toolgen/toolgen/internal/tree"
	"github.com/toolgen/toolgen/runtime/wire"
)

// A Result is a schema that toolgen enforces, and how it falls short of the original.
//
// An object that says "additionalProperties": true has a Values of any JSON.
// One that does not mention the keyword has none.
type Result struct {
	Schema *tree.Schema // from [tree.Parse]
	Losses []Loss       // in the order of Schema.All
}

// Input loosens the schema of a tool's arguments, where nil stands for none. The
// root of the result is a plain object. It fails if the arguments cannot be an
// object, or the schema is too large.
func Input(schema *jsondoc.Value) (Result, error) {
	if schema == nil || schema.Is('n') {
		schema = jsondoc.Object(schema.Position())
	}
	c := newConverter(schema)
	root := c.asObject(c.run())
	if root == nil && !c.exhausted() {
		return Result{}, errors.New("its input schema is not that of an object")
	}
	return c.finish(root)
}

// Output loosens the schema of any value. It fails if the schema is too large.
func Output(schema *jsondoc.Value) (Result, error) {
	c := newConverter(schema)
	return c.finish(c.run())
}

// finish parses the tree under root, and moves the losses to the parsed nodes.
func (c *converter) finish(root *tree.Schema) (Result, error) {
	if c.exhausted() {
		return Result{}, fmt.Errorf("its schema is too large, with over %d definitions or about %d parts",
			maxDefinitions, maxSteps/stepsPerPart)
	}
	parsed, err := tree.Parse(root.Source())
	if err != nil {
		return Result{}, err
	}
	// Parse gives back the same tree, so the two walks keep in step.
	built := slices.Collect(root.All())
	if c.mendDefaults(built, slices.Collect(parsed.All())) {
		if parsed, err = tree.Parse(root.Source()); err != nil {
			return Result{}, err
		}
	}
	result := Result{Schema: parsed}
	from := &original{root: c.root, digests: map[*jsondoc.Value][sha256.Size]byte{}}
	for i, node := range slices.Collect(parsed.All()) {
		for _, loss := range c.losses[built[i]] {
			loss.At, loss.original = node, from
			result.Losses = append(result.Losses, loss)
		}
	}
	return result, nil
}

// mendDefaults drops each default with which a call would fail, and respells a
// near miss such as "10" for 10. It reports whether it changed any.
func (c *converter) mendDefaults(built, parsed []*tree.Schema) (changed bool) {
	for i, node := range built {
		switch {
		case node.Default == "", node.Default == "null" && parsed[i].TakesNull():
			continue
		case node.Default == "null": // many schemas say "optional" so
			node.Default, changed = "", true
			continue
		}
		canonical, report := wire.Input{Schema: parsed[i]}.Canonical([]byte(node.Default))
		switch {
		case report.Problems != nil:
			c.lose(node, c.defaults[node.Default], "does not fit the schema, and is left out")
			node.Default, changed = "", true
		case report.Repairs != nil:
			node.Default, changed = string(canonical), true
		}
	}
	return changed
}

var notInName = regexp.MustCompile(`[^a-zA-Z0-9_-]+`)

// Name returns name if every provider accepts it for a tool, and otherwise the
// nearest that they do. Two names may give the same.
func Name(name string) string {
	const longest = 64
	portable := notInName.ReplaceAllString(name, "_")
	if portable == "" || tree.CheckName(portable[:1]) != nil {
		portable = "_" + portable
	}
	hash := sha256.Sum256([]byte(name))
	switch suffix := fmt.Sprintf("_%x", hash[:4]); {
	case portable != name && strings.Trim(portable, "_-") == "": // as of a name in Chinese
		return "tool" + suffix
	case len(portable) > longest:
		return portable[:longest-len(suffix)] + suffix
	}
	return portable
}

// Chain returns s and the nodes that it leads to through references and through
// unions with null, any of which may hold annotations and losses. The last is
// the one that judges a value.
func Chain(s *tree.Schema) []*tree.Schema {
	chain := []*tree.Schema{s}
	for {
		switch {
		case s.Ref != nil:
			s = s.Ref.Schema
		case len(s.AnyOf) == 2 && s.AnyOf[1].Type == tree.Null:
			s = s.AnyOf[0]
		default:
			return chain
		}
		chain = append(chain, s)
	}
}
