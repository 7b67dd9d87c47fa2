package describe

import (
	"bytes"
	"encoding/json"
	"errors"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/internal/tree"
)

// judge has an independent validator confirm that a tool's schemas are valid
// and that their examples and defaults fit. Our own reader has refused by now
// the numbers on which that validator would stall.
//
// It leaves the schemas as the runtime will parse them from generated code, so
// that both render the same bytes.
func judge(tool *model.Tool) error {
	err := judgeSchema(&tool.Input, tool.Examples)
	if tool.Output != nil {
		err = errors.Join(err, judgeSchema(&tool.Output, nil))
	}
	return err
}

func judgeSchema(built **tree.Schema, examples []string) error {
	s, err := tree.Parse((*built).Source())
	if err != nil {
		return err
	}
	*built = s
	const url = "toolgen:schema"
	compiler := jsonschema.NewCompiler()
	compiler.Draft, compiler.ExtractAnnotations = jsonschema.Draft2020, true
	if err := compiler.AddResource(url, bytes.NewReader(s.JSON())); err != nil {
		return err
	}
	compiled, err := compiler.Compile(url)
	if err != nil {
		return err
	}
	for _, text := range examples {
		var example any
		dec := json.NewDecoder(strings.NewReader(text))
		dec.UseNumber()
		if err := dec.Decode(&example); err != nil {
			return err
		}
		compiled.Examples = append(compiled.Examples, example)
	}
	return judgeSamples(compiled, map[*jsonschema.Schema]bool{})
}

func judgeSamples(s *jsonschema.Schema, seen map[*jsonschema.Schema]bool) (err error) {
	if s == nil || seen[s] {
		return nil
	}
	seen[s] = true
	for _, example := range s.Examples {
		err = errors.Join(err, s.Validate(example))
	}
	if s.Default != nil {
		err = errors.Join(err, s.Validate(s.Default))
	}
	values, _ := s.AdditionalProperties.(*jsonschema.Schema)
	within := append([]*jsonschema.Schema{s.Ref, s.Items2020, values}, s.AnyOf...)
	for _, property := range s.Properties {
		within = append(within, property)
	}
	for _, inner := range within {
		err = errors.Join(err, judgeSamples(inner, seen))
	}
	return err
}
