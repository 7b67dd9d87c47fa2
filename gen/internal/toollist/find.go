package toollist

import (
	"cmp"
	"slices"

	"github.com/toolgen/toolgen/internal/jsondoc"
)

var (
	// listKeys hold a list, or something that holds one.
	listKeys = []string{"tools", "functionDeclarations", "function_declarations", "functions", "toolConfig", "result"}
	// toolKeys hold one tool, in OpenAI's Chat Completions and in Bedrock.
	toolKeys = []string{"function", "toolSpec"}

	nameKeys        = []string{"name", "Name", "tool_name", "toolName"}
	descriptionKeys = []string{"description", "Description", "desc"}

	// geminiBuiltIns are the keys of Gemini's own tools, which have no "type".
	geminiBuiltIns = []string{
		"googleSearch", "google_search", "googleSearchRetrieval", "google_search_retrieval",
		"codeExecution", "code_execution", "urlContext", "url_context", "fileSearch", "file_search",
		"googleMaps", "google_maps", "computerUse", "computer_use", "retrieval",
		"enterpriseWebSearch", "enterprise_web_search", "mcpServers", "mcp_servers",
	}
)

// A finder collects the tools of a document.
type finder struct {
	tools   []Tool
	builtIn *jsondoc.Value // the first entry that was skipped as a provider's own tool
}

// A place is what the way to a value says about it.
type place struct {
	listed    bool // it is an entry of a list, so it must be a tool or hold some
	namespace string
}

// find collects the tools that v is or holds.
func (f *finder) find(v *jsondoc.Value, at place) error {
	named, hasArguments := v.Get(nameKeys...).Is('"'), argumentsOf(v) != nil
	inner := v.Get(slices.Concat(listKeys, toolKeys)...)
	wraps := inner.Is('[') || inner.Is('{')
	switch {
	case v.Is('['):
		return f.findEach(v, place{listed: true, namespace: at.namespace})
	case named && hasArguments && v.Get("tools") == nil:
		f.add(v, at)
	case isKeyedByName(v):
		for _, entry := range v.Items {
			f.add(unwrapped(entry).Named(entry.Key), at)
		}
	case wraps:
		if v.Get("type").Str() == "namespace" {
			at.namespace = v.Get(nameKeys...).Str()
		}
		at.listed = slices.Contains(toolKeys, inner.Key)
		return f.find(inner, at)
	case at.listed && isBuiltIn(v):
		f.builtIn = cmp.Or(f.builtIn, v)
	case at.listed && named && definesFunction(v):
		f.add(v, at)
	case at.listed:
		return notToolList(v.Pos, `this entry is no tool; want an object with a "name" and a description or schema`)
	case v.Is('{') && all(v.Items, holdsTools): // as when the lists of several servers are saved together
		for _, group := range v.Items {
			if err := f.find(group, place{namespace: group.Key}); err != nil {
				return err
			}
		}
	default:
		return notToolList(v.Pos, `want an array of tools, one tool on each line, an object of tools by name, `+
			`or an object that holds a list under "tools", "functionDeclarations" or "result"`)
	}
	return nil
}

func (f *finder) findEach(list *jsondoc.Value, at place) error {
	for _, entry := range list.Items {
		if err := f.find(entry, at); err != nil {
			return err
		}
	}
	return nil
}

// all reports whether there are values, and each passes the test.
func all(values []*jsondoc.Value, test func(*jsondoc.Value) bool) bool {
	return len(values) > 0 && !slices.ContainsFunc(values, func(v *jsondoc.Value) bool { return !test(v) })
}

func holdsTools(v *jsondoc.Value) bool { return v.Is('[') || v.Get("tools") != nil }

// isKeyedByName reports whether v is an object whose members are all tools.
func isKeyedByName(v *jsondoc.Value) bool {
	// A nameless entry that holds only a schema is a mistake, not a tool called "inputSchema".
	onlySchema := len(v.Items) == 1 && argumentsOf(v) != nil && !isWholeTool(v.Items[0])
	if !v.Is('{') || onlySchema {
		return false
	}
	return all(v.Items, func(entry *jsondoc.Value) bool {
		isList := len(v.Items) == 1 && slices.Contains(listKeys, entry.Key)
		if isList && !entry.Get(nameKeys...).Is('"') && !isWholeTool(entry) {
			return false // a list whose tools have names such as "schema"
		}
		entry = unwrapped(entry)
		described := entry.Get(descriptionKeys...).Is('"')
		return !holdsTools(entry) && (described || argumentsOf(entry) != nil)
	})
}

// isWholeTool reports whether v has a description and, under a key, its arguments.
func isWholeTool(v *jsondoc.Value) bool {
	return v.Get(descriptionKeys...).Is('"') && v.Get(argumentKeys...) != nil
}

// unwrapped returns the tool that entry holds under a key such as "function", or else entry.
func unwrapped(entry *jsondoc.Value) *jsondoc.Value {
	if inner := entry.Get(toolKeys...); inner.Is('{') && argumentsOf(entry) == nil {
		return inner
	}
	return entry
}

// isBuiltIn reports whether v is one of a provider's own tools. Those have a type and no
// description, but for OpenAI's "custom", which takes free text, and its "tool_search".
func isBuiltIn(v *jsondoc.Value) bool {
	kind := v.Get("type").Str()
	if v.Get(descriptionKeys...).Is('"') {
		return kind == "custom" || kind == "tool_search"
	}
	return (kind != "" && kind != "function") || v.Get(geminiBuiltIns...) != nil || v.Get("cachePoint") != nil
}

// definesFunction tells a tool that takes no arguments from any other record with a name.
func definesFunction(v *jsondoc.Value) bool {
	return v.Get(descriptionKeys...).Is('"') || v.Get("type").Str() == "function" || len(v.Items) == 1
}

// add records the tool v. Its key names it, unless it has a name.
func (f *finder) add(v *jsondoc.Value, at place) {
	name, description, hints := v.Get(nameKeys...), v.Get(descriptionKeys...), v.Get("annotations")
	approval := v.Get("approval")
	t := Tool{
		Name:        v.Key,
		Title:       cmp.Or(v.Get("title").Str(), hints.Get("title").Str()),
		Description: description.Str(),
		Namespace:   at.namespace,
		Approval:    approval != nil && !approval.Is('f') && approval.Text != "never",
		Idempotent:  v.Get("idempotent").Is('t') || hints.Get("idempotentHint").Is('t'),
		Output:      v.Get("outputSchema", "output_schema", "responseJsonSchema", "response_json_schema"),
		Entry:       v,
		Pos:         v.Pos,
		DocPos:      description.Position(),
	}
	if name.Is('"') {
		t.Name, t.NamePos = name.Text, name.Pos
	}
	t.Input, t.Err = inputSchema(t.Name, v)
	t.OutputMayBeCut = t.Generated()

	effect, readOnly, destructive := v.Get("effect"), hints.Get("readOnlyHint"), hints.Get("destructiveHint")
	switch {
	case effect != nil:
		t.Effect, t.EffectPos = effect.Str(), effect.Pos
	case readOnly.Is('t'):
		t.Effect, t.EffectPos = "read", readOnly.Pos
	case destructive.Is('t'):
		t.Effect, t.EffectPos = "destructive", destructive.Pos
	}
	f.tools = append(f.tools, t)
}
