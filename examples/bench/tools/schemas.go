package tools

import (
	_ "embed"
	"encoding/json"
	"slices"
)

//go:embed tools.gen.json
var definitions []byte

// Schemas are what toolgen wrote for one tool. The validating peers get the same.
type Schemas struct {
	Name         string          `json:"name"`
	InputSchema  json.RawMessage `json:"inputSchema"`
	OutputSchema json.RawMessage `json:"outputSchema"`
}

// SchemasOf returns the schemas of the named tool, which must exist.
func SchemasOf(name string) Schemas {
	var all []Schemas
	// Marshal compacts the file, which spares mcp-go: it hashes the schema on each call.
	compact, err := json.Marshal(json.RawMessage(definitions))
	if err == nil {
		err = json.Unmarshal(compact, &all)
	}
	if err != nil {
		panic(err)
	}
	return all[slices.IndexFunc(all, func(s Schemas) bool { return s.Name == name })]
}
