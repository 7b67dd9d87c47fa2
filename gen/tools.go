package gen

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/internal/tree"
	"github.com/toolgen/toolgen/runtime/schema"
)

// A Tool describes one tool of a package.
type Tool struct {
	Name        string
	Description string
	Effect      schema.Effect
	Arguments   []Argument

	InputSchema  []byte // compact JSON
	OutputSchema []byte // compact JSON, or nil if the tool returns no JSON value

	Size       int // the bytes that describe the tool in each request to a model
	OutputSize int // the bytes that its output schema adds to an MCP server's list
}

// An Argument is one key of a tool's arguments.
type Argument struct {
	Name     string
	Required bool
}

// Tools returns p's tools, sorted by name, or none if p has errors.
func (p *Package) Tools() []Tool {
	if p.HasErrors() {
		return nil
	}
	tools := make([]Tool, len(p.model.Tools))
	for i, t := range p.model.Tools {
		tools[i] = Tool{
			Name:        t.Name,
			Description: t.Description,
			Effect:      t.Effect,
			InputSchema: t.Input.JSON(),
			Size:        t.Size(),
			OutputSize:  len(t.MCP().OutputSchema),
		}
		if t.Output != nil {
			tools[i].OutputSchema = t.Output.JSON()
		}
		for _, property := range t.Input.Properties {
			tools[i].Arguments = append(tools[i].Arguments, Argument{property.Name, property.Required})
		}
	}
	return tools
}

// Fingerprint returns what the Fingerprint method of p's registry will, or "" if p has errors.
func (p *Package) Fingerprint() string {
	if p.HasErrors() {
		return ""
	}
	return tree.Fingerprint(described(p.model.Tools))
}

// Definitions returns the tools of the packages as a provider takes them, with
// the bytes that their merged registry gives. It fails if the format is unknown,
// a package has errors, or two have a tool of one name.
func Definitions(format schema.Format, packages ...*Package) (schema.Definitions, error) {
	tools, err := joinTools(packages)
	if err != nil {
		return schema.Definitions{}, err
	}
	return tree.Render(described(tools), format)
}

func described(tools []*model.Tool) []tree.Tool {
	list := make([]tree.Tool, len(tools))
	for i, tool := range tools {
		list[i] = tool.Tool
	}
	return list
}

// joinTools returns the tools of the packages, as runtime.Merge would join them.
func joinTools(packages []*Package) ([]*model.Tool, error) {
	var tools []*model.Tool
	owner := map[string]string{}
	for _, p := range packages {
		if p.HasErrors() {
			return nil, fmt.Errorf("%s has errors", p.Path)
		}
		for _, tool := range p.model.Tools {
			if other, taken := owner[tool.Name]; taken {
				return nil, fmt.Errorf("%s and %s both have a tool named %s; give one a //tool:name",
					other, p.Path, tool.Name)
			}
			owner[tool.Name] = p.Path
			tools = append(tools, tool)
		}
	}
	slices.SortFunc(tools, func(a, b *model.Tool) int { return cmp.Compare(a.Name, b.Name) })
	return tools, nil
}
