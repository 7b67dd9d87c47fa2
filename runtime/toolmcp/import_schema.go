package toolmcp

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/jsondoc"
	"github.com/toolgen/toolgen/internal/loosen"
	"github.com/toolgen/toolgen/internal/tree"
	"github.com/toolgen/toolgen/runtime/internal/trim"
)

// maxSchemaBytes keeps one tool from filling a model's context.
const maxSchemaBytes = 256 << 10

// An importedInput is a server's input schema, as a registry takes it.
type importedInput struct {
	source   string
	ownNames map[string]string // the server's name for each argument that has another here
	losses   []loosen.Loss
}

// importInput converts a schema as the SDK decodes it. The result takes every call
// that the schema does, as package loosen reads it, and adds no default to one.
func importInput(schema any) (importedInput, error) {
	text, err := json.Marshal(withoutRounded(schema))
	if err != nil {
		return importedInput{}, err
	}
	document, err := jsondoc.Parse("", text)
	if err != nil {
		return importedInput{}, err
	}
	loose, err := loosen.Input(document)
	if err != nil {
		return importedInput{}, err
	}

	for _, loss := range loose.Losses {
		if constraint := loss.Constraint(); constraint != "" {
			addNote(loss.At, constraint)
		}
	}
	for node := range loose.Schema.All() {
		node.Secret = false // a server has no say in what our log shows
		// The registry would send a default with every call. To a server, an argument
		// that is left out may mean "keep", or be the only valid choice.
		if node.Default != "" && node.Default != "null" {
			addNote(node, "default: "+node.Default)
		}
		node.Default = ""
	}

	input := importedInput{losses: loose.Losses}
	root := *loose.Schema
	root.Properties, input.ownNames = portableArguments(root.Properties)
	input.source = string(root.Source())
	if len(input.source) > maxSchemaBytes {
		return importedInput{}, fmt.Errorf("it has more than %d bytes", maxSchemaBytes)
	}
	return input, nil
}

// addNote tells the model of a keyword that is left to the server.
func addNote(node *tree.Schema, keyword string) {
	const longest = 2000
	if len(keyword) > longest {
		keyword, _ = trim.Text(keyword, longest)
	}
	node.Description = strings.TrimSpace(node.Description + "\n(" + keyword + ")")
}

// outline returns only the names and types of a schema's arguments.
func outline(schema any) map[string]any {
	root, _ := schema.(map[string]any)
	properties, _ := root["properties"].(map[string]any)
	outlined := map[string]any{}
	for name, property := range properties {
		keywords, _ := property.(map[string]any)
		outlined[name] = true
		if kind, ok := keywords["type"].(string); ok {
			outlined[name] = map[string]any{"type": kind}
		}
	}
	return map[string]any{"type": "object", "properties": outlined}
}

// exactKeywords are those that would refuse a valid value if their number were rounded.
var exactKeywords = []string{
	"const", "enum", "default", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf",
}

// withoutRounded returns a copy of a decoded schema without the keywords whose
// numbers may have lost digits, as the SDK decodes each number to a float64.
func withoutRounded(value any) any {
	switch value := value.(type) {
	case map[string]any:
		kept := make(map[string]any, len(value))
		for key, member := range value {
			_, isSchema := member.(map[string]any) // of a property with a keyword's name
			if !isSchema && slices.Contains(exactKeywords, key) && mayBeRounded(member) {
				continue
			}
			kept[key] = withoutRounded(member)
		}
		return kept
	case []any:
		kept := make([]any, len(value))
		for i, element := range value {
			kept[i] = withoutRounded(element)
		}
		return kept
	}
	return value
}

// mayBeRounded reports whether a decoded value holds an integer that a float64 may not.
func mayBeRounded(value any) bool {
	switch value := value.(type) {
	case float64:
		return math.Abs(value) >= 1<<53
	case []any:
		return slices.ContainsFunc(value, mayBeRounded)
	case map[string]any:
		return mayBeRounded(slices.Collect(maps.Values(value)))
	}
	return false
}

// maxNameBytes is the longest name of a tool or an argument that every provider takes.
const maxNameBytes = 64

// notInArgumentName matches what makes Anthropic refuse a whole request.
var notInArgumentName = regexp.MustCompile(`^$|[^a-zA-Z0-9_.-]+`)

// portableArguments returns the properties under names that every provider takes,
// and the former name of each one that has changed.
func portableArguments(properties []tree.Property) ([]tree.Property, map[string]string) {
	names := make([]string, len(properties))
	for i, p := range properties {
		names[i] = p.Name
	}
	portable := portableNames(names, func(name string) string {
		name = notInArgumentName.ReplaceAllString(name, "_")
		return name[:min(len(name), maxNameBytes)]
	})

	renamed, ownNames := slices.Clone(properties), map[string]string{}
	for i, name := range portable {
		if name == names[i] {
			continue
		}
		ownNames[name] = names[i]
		renamed[i].Name, renamed[i].Schema = name, new(*properties[i].Schema)
		addNote(renamed[i].Schema, fmt.Sprintf("sent as %.200q", names[i]))
	}
	return renamed, ownNames
}

// portableNames converts distinct names and keeps them distinct. A name that needs
// no change keeps its spelling. Others that would clash end in a hash of their own,
// so that none depends on the order of the list.
func portableNames(names []string, convert func(string) string) []string {
	portable, claims := make([]string, len(names)), map[string]int{}
	for i, name := range names {
		portable[i] = convert(name)
		claims[portable[i]]++
	}
	for i, name := range names {
		stem := portable[i]
		if stem == name || claims[stem] == 1 {
			continue
		}
		for hash := sha256.Sum256([]byte(name)); claims[portable[i]] > 0; hash = sha256.Sum256(hash[:]) {
			suffix := fmt.Sprintf("_%x", hash[:4])
			portable[i] = stem[:min(len(stem), maxNameBytes-len(suffix))] + suffix
		}
		claims[portable[i]]++
	}
	return portable
}
