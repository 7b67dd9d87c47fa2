package runtime

import (
	"context"
	"encoding/json"
	"slices"
	"sync"

	"github.com/toolgen/toolgen/internal/search"
)

// The names of the two tools that [Registry.OnDemand] adds.
const (
	FindTools = "find_tools"
	CallTool  = "call_tool"
)

// OnDemand returns a copy of r that advertises only the tools in keep, and two more:
// find_tools, which gives the schemas of the tools that suit a query, and call_tool,
// which calls one of them. So a large set of tools costs a request few tokens, and
// the definitions never change, which keeps the prompt cache valid.
//
// A call through call_tool is that of the inner tool in every way, from approval to
// the log. A tool can also be called by its own name. Subsets and merges of the copy
// are on demand too.
//
// It fails if r lacks a tool in keep, or has one with the name of the two.
func (r *Registry) OnDemand(keep ...string) (*Registry, error) {
	if err := r.checkNames(keep); err != nil {
		return nil, err
	}
	entries := r.ownEntries()
	for i, e := range entries {
		entries[i].onDemand = !slices.Contains(keep, e.Name)
	}
	return assemble(entries, r.policy, newCatalog(entries))
}

// A catalog is the tools that find_tools searches. Subsets of a registry share it, so
// that a subset for each request does not build an index for each request.
type catalog struct {
	tools []*definition
	index func() *search.Index // built on first use
}

func newCatalog(entries []entry) *catalog {
	c := new(catalog)
	for _, e := range entries {
		c.tools = append(c.tools, e.definition)
	}
	c.index = sync.OnceValue(func() *search.Index {
		documents := make([]search.Document, len(c.tools))
		for i, d := range c.tools {
			documents[i] = search.Document{
				Name: d.Name, Description: d.Description, Input: d.described().Input, Requests: d.Requests, Tags: d.Tags,
			}
		}
		return search.New(documents)
	})
	return c
}

// addBuiltIns gives r, which has a catalog, find_tools and call_tool.
func (r *Registry) addBuiltIns() {
	var listed []string
	for _, e := range r.entries {
		if e.onDemand {
			listed = append(listed, e.Name)
		}
	}
	finder := &definition{builtIn: true, Tool: &Tool{
		Name:        FindTools,
		Title:       "Find tools",
		Description: "Gives the schemas of more tools, to be run with call_tool. " + search.Listing(listed),
		Effect:      Read,
		Input: `{"type":"object","properties":{"query":{"type":"string",` +
			`"description":"Exact tool names, or words for what is to be done."}},` +
			`"required":["query"],"additionalProperties":false}`,
		Func: r.findTools,
	}}
	r.entries = append(r.entries, entry{definition: finder, policy: &r.policy})
	r.entries = append(r.entries, entry{definition: callToolDefinition, policy: &r.policy})
}

// A foundTool is one element of find_tools' result.
type foundTool struct {
	Name        string            `json:"name"`
	Description string            `json:"description"`
	InputSchema json.RawMessage   `json:"input_schema"`
	Examples    []json.RawMessage `json:"examples,omitempty"`
}

func (r *Registry) findTools(_ context.Context, args []byte) (any, error) {
	var request struct{ Query string }
	if err := json.Unmarshal(args, &request); err != nil {
		return nil, err
	}
	const most = 5
	all := r.catalog.tools
	inSubset := func(i int) bool { return r.find(all[i].Name) != nil }
	var result struct {
		Tools []foundTool `json:"tools"`
		Note  string      `json:"note,omitempty"`
	}
	for _, i := range r.catalog.index().Find(request.Query, most, inSubset) {
		tool := all[i].described()
		found := foundTool{Name: tool.Name, Description: tool.Description, InputSchema: tool.Input.JSON()}
		for _, example := range tool.Examples {
			found.Examples = append(found.Examples, json.RawMessage(example))
		}
		result.Tools = append(result.Tools, found)
	}
	switch len(result.Tools) {
	case 0:
		result.Tools, result.Note = []foundTool{}, "No tool matches. Ask for one of the listed names."
	case search.MaxNamed:
		result.Note = "No more tools are given at a time. Ask again for any that is missing."
	}
	return result, nil
}

// callToolDefinition is only ever dispatched if its arguments are invalid, or name
// call_tool itself. Any other call is resolved to the inner one. The inner arguments
// count as secret, since until then nobody knows which of them are.
var callToolDefinition = &definition{builtIn: true, Tool: &Tool{
	Name:        CallTool,
	Title:       "Call a tool",
	Description: "Runs a tool whose schema find_tools has given.",
	Effect:      Destructive, // for all that a client can tell
	Input: `{"type":"object","properties":{"name":{"type":"string"},"arguments":{"type":"object",` +
		`"description":"As the tool's input_schema asks.","x-secret":true}},` +
		`"required":["name"],"additionalProperties":false}`,
	Func: func(context.Context, []byte) (any, error) {
		return nil, Errorf("call_tool cannot call itself; give the name of another tool")
	},
}}

// unwrapCallTool makes t, a call of call_tool, the call within it, and reports
// whether there is one.
func (t *target) unwrapCallTool() bool {
	if len(t.Args) > t.maxArgBytes() || callToolDefinition.parse() != nil {
		return false
	}
	args, report := callToolDefinition.input.Canonical(t.Args)
	inner := struct {
		Name      string
		Arguments json.RawMessage
	}{Arguments: []byte("{}")}
	if args == nil || json.Unmarshal(args, &inner) != nil {
		return false
	}
	t.Name, t.Args, t.schemaUnseen = inner.Name, inner.Arguments, true
	t.repairs = append(t.repairs, report.Repairs...)
	return true
}
