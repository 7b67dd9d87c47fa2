// Package check calls tools for the tests of this module.
package check

import (
	"bytes"
	"encoding/json"
	"log/slog"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/toolgen/toolgen/runtime"
)

// Call makes a call. It fails the test if an independent validator finds that the
// result does not fit the output schema, or that accepted arguments do not fit the
// input schema.
func Call(t *testing.T, tools *runtime.Registry, name, args string) runtime.Result {
	t.Helper()
	quiet := tools.With(runtime.Options{Logger: slog.New(slog.DiscardHandler)})
	result := quiet.Call(t.Context(), runtime.Call{Name: name, Args: []byte(args)})
	if result.Err != nil {
		return result
	}
	tool := Tool(t, tools, name)
	if result.Repairs == nil {
		fits(t, tool.Input, args)
	}
	if tool.Output != "" {
		fits(t, tool.Output, result.Content)
	}
	return result
}

// Tool returns the tool with the given name.
func Tool(t *testing.T, tools *runtime.Registry, name string) runtime.Tool {
	t.Helper()
	for _, tool := range tools.Tools() {
		if tool.Name == name {
			return tool
		}
	}
	t.Fatalf("there is no tool %s", name)
	return runtime.Tool{}
}

func fits(t *testing.T, schema, value string) {
	t.Helper()
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat = true
	if err := compiler.AddResource("test:schema", strings.NewReader(schema)); err != nil {
		t.Fatal(err)
	}
	if err := compiler.MustCompile("test:schema").Validate(Parse(t, value)); err != nil {
		t.Errorf("%s does not fit its schema: %v", value, err)
	}
}

// Parse returns the value of JSON text, with its numbers as json.Number.
func Parse[Text string | []byte](t *testing.T, text Text) (value any) {
	t.Helper()
	dec := json.NewDecoder(bytes.NewReader([]byte(text)))
	dec.UseNumber()
	if err := dec.Decode(&value); err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return value
}
