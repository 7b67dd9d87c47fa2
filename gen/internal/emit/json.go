package emit

import (
	"bytes"
	"encoding/json"

	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/runtime/schema"
)

// A Definition is one entry of tools.gen.json.
type Definition struct {
	Name         string            `json:"name"`
	Title        string            `json:"title,omitempty"`
	Description  string            `json:"description"`
	Effect       schema.Effect     `json:"effect"`
	Approval     string            `json:"approval,omitempty"` // "always" or "conditional"
	Injected     []string          `json:"injected,omitempty"`
	Untrusted    bool              `json:"untrusted,omitempty"`
	Poll         bool              `json:"poll,omitempty"`
	Idempotent   bool              `json:"idempotent,omitempty"`
	Timeout      string            `json:"timeout,omitempty"`
	Tags         []string          `json:"tags,omitempty"`
	Requests     []string          `json:"requests,omitempty"`
	InputSchema  json.RawMessage   `json:"inputSchema"`
	OutputSchema json.RawMessage   `json:"outputSchema,omitempty"`
	Examples     []json.RawMessage `json:"examples,omitempty"`
}

// JSON returns the contents of tools.gen.json.
func JSON(pkg *model.Package) ([]byte, error) {
	definitions := make([]Definition, len(pkg.Tools))
	for i, tool := range pkg.Tools {
		definitions[i] = definition(tool)
	}
	var out bytes.Buffer
	enc := json.NewEncoder(&out)
	enc.SetEscapeHTML(false)
	enc.SetIndent("", "  ")
	err := enc.Encode(definitions)
	return out.Bytes(), err
}

func definition(tool *model.Tool) Definition {
	d := Definition{
		Name:        tool.Name,
		Title:       tool.Title,
		Description: tool.Description,
		Effect:      tool.Effect,
		Untrusted:   tool.Untrusted,
		Poll:        tool.Poll,
		Idempotent:  tool.Idempotent,
		Tags:        tool.Tags,
		Requests:    tool.Requests,
		InputSchema: tool.Input.JSON(),
	}
	if tool.AlwaysApprove || tool.Effect == schema.Destructive {
		d.Approval = "always"
	} else if tool.ApproveIf != nil {
		d.Approval = "conditional"
	}
	for _, injection := range tool.Injections {
		if injection.Key != "" {
			d.Injected = append(d.Injected, injection.Key)
		}
	}
	if tool.Timeout > 0 {
		d.Timeout = tool.Timeout.String()
	}
	if tool.Output != nil {
		d.OutputSchema = tool.Output.JSON()
	}
	for _, example := range tool.Examples {
		d.Examples = append(d.Examples, json.RawMessage(example))
	}
	return d
}
