package lint

import "cmp"

// ReadJSON reads a tool list in the shape of Anthropic, OpenAI (Responses or
// Chat Completions), Gemini, MCP or tools.gen.json. The list may stand alone,
// or inside a request or a tools/list reply. A provider's built-in tools are
// skipped. The filename is used in positions, and any error is a [*FileError].
func ReadJSON(filename string, data []byte) ([]Tool, error) {
	root, err := parseJSON(filename, data)
	if err != nil {
		return nil, err
	}
	var r listReader
	if err := r.read(root, false); err != nil {
		return nil, err
	}
	if len(r.tools) == 0 && r.builtIn != nil {
		return nil, notToolList(r.builtIn.pos, `no entry defines a function, with a "name" and a description or schema`)
	}
	return r.tools, nil
}

// The keys under which the providers keep a list or a tool, and a tool's schema.
var (
	wrapperKeys = []string{"tools", "functionDeclarations", "function_declarations", "functions", "function", "result"}
	schemaKeys  = []string{"inputSchema", "input_schema", "parametersJsonSchema", "parameters_json_schema", "parameters"}
)

// geminiBuiltIns are the keys of Gemini's own tools, which have no "type".
var geminiBuiltIns = []string{
	"googleSearch", "google_search", "googleSearchRetrieval", "google_search_retrieval",
	"codeExecution", "code_execution", "urlContext", "url_context", "fileSearch", "file_search",
	"googleMaps", "google_maps", "computerUse", "computer_use", "retrieval",
	"enterpriseWebSearch", "enterprise_web_search", "mcpServers", "mcp_servers",
}

type listReader struct {
	tools   []Tool
	builtIn *value // the first entry skipped as a provider's own tool
}

// read collects the tools in v, which is an entry of a list if listed is set.
func (r *listReader) read(v *value, listed bool) error {
	schema, kind := v.get(schemaKeys...), v.get("type").str()
	switch inner := v.get(wrapperKeys...); {
	case v.is('['):
		for _, entry := range v.items {
			if err := r.read(entry, true); err != nil {
				return err
			}
		}
	case schema == nil && (inner.is('[') || inner.is('{')):
		first := len(r.tools)
		if err := r.read(inner, inner.key == "function"); err != nil {
			return err
		}
		if kind == "namespace" {
			for i := first; i < len(r.tools); i++ {
				r.tools[i].namespace = v.get("name").str()
			}
		}
	case listed && schema == nil && (kind != "" && kind != "function" || v.get(geminiBuiltIns...) != nil):
		r.builtIn = cmp.Or(r.builtIn, v)
	case v.get("name").is('"') && (schema != nil || listed && definesFunction(v)):
		r.tools = append(r.tools, readTool(v, schema))
	case listed:
		return notToolList(v.pos, `this entry is no tool; want an object with a "name" and a description or schema`)
	default:
		return notToolList(v.pos, `want an array of tools, or an object that holds one under "tools", "functionDeclarations" or "result"`)
	}
	return nil
}

// definesFunction tells a tool that takes no arguments from any other record
// with a name.
func definesFunction(v *value) bool {
	return v.get("description").is('"') || v.get("type").str() == "function" || len(v.items) == 1
}

func readTool(v, schema *value) Tool {
	name, description := v.get("name"), v.get("description")
	t := Tool{
		Name:        name.text,
		Description: description.str(),
		Size:        name.size() + description.size() + schema.size(),
		Pos:         v.pos,
		NamePos:     name.pos,
		DocPos:      description.position(),
		fromJSON:    true,
	}
	readEffect(&t, v)
	if schema != nil {
		t.refusals = refusals(schema)
		s := schemaReader{root: schema, targets: map[*value]Param{schema: {Type: "object"}}}
		var args Param
		s.fill(&args, schema, "")
		t.Params = args.Params
	}
	return t
}

// readEffect reads what tools.gen.json or MCP's annotations say of the effect.
func readEffect(t *Tool, v *value) {
	hints := v.get("annotations")
	effect, readOnly, destructive := v.get("effect"), hints.get("readOnlyHint"), hints.get("destructiveHint")
	switch {
	case effect != nil:
		t.Effect, t.EffectPos = effect.str(), effect.pos
	case readOnly.is('t'):
		t.Effect, t.EffectPos = "read", readOnly.pos
	case destructive.is('t'):
		t.Effect, t.EffectPos = "destructive", destructive.pos
	}
	approval := v.get("approval")
	t.Approval = approval != nil && !approval.is('f') && approval.text != "never"
}
