package toollist

import (
	"regexp"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/jsondoc"
	"github.com/toolgen/toolgen/internal/words"
)

// The keys under which a tool keeps its arguments, the likeliest first.
var (
	providerKeys = []string{
		"inputSchema", "input_schema", "parametersJsonSchema", "parameters_json_schema", "parameters",
	}
	argumentKeys = slices.Concat(providerKeys, []string{
		"InputSchema", "args_schema", "argsSchema", "parameters_schema", "parametersSchema", "params_json_schema",
		"json_schema", "jsonSchema", "schema", "parameter_definitions", "input_parameters", "inputParameters",
		"arguments", "args", "params", "inputs", "input",
	})
)

// argumentsOf returns the part of a tool's entry that states its arguments, or nil.
func argumentsOf(entry *jsondoc.Value) *jsondoc.Value {
	var empty *jsondoc.Value
	for _, key := range argumentKeys {
		switch v := entry.Get(key); {
		case v == nil:
		case len(v.Items) > 0 || v.Text != "":
			return v
		case empty == nil:
			empty = v
		}
	}
	if entry.Get("type").Str() == "object" && entry.Get("properties").Is('{') {
		return entry // the entry is the schema itself
	}
	return empty
}

// inputSchema returns the arguments of the named tool as a JSON Schema, or nil if it has none.
func inputSchema(name string, entry *jsondoc.Value) (*jsondoc.Value, error) {
	v := argumentsOf(entry)
	if v == nil {
		if i := slices.IndexFunc(entry.Items, mayHoldArguments); i >= 0 {
			return nil, jsondoc.Errorf(entry.Items[i].Pos, `the arguments of %q were not understood: `+
				`%q may hold them, but is no key that toolgen knows; rename it to "inputSchema"`,
				name, entry.Items[i].Key)
		}
		return nil, nil
	}
	if schema := asSchema(v); schema != nil {
		return schema, nil
	}
	return nil, jsondoc.Errorf(v.Pos, `the arguments of %q were not understood: want a JSON Schema with "properties" `+
		`under %q, or a list of objects that each have a "name" and a "type"`, name, v.Key)
}

var (
	aboutArguments = regexp.MustCompile(`\b(arg|argument|param|parameter|input|schema|field|properties)s?\b`)
	aboutOtherData = regexp.MustCompile(`\b(output|result|response|return|example|meta)s?\b`)
)

// mayHoldArguments reports whether a member under an unknown key looks like a tool's arguments.
func mayHoldArguments(member *jsondoc.Value) bool {
	key := strings.Join(words.Split(member.Key), " ")
	if len(member.Items) == 0 || aboutOtherData.MatchString(key) {
		return false
	}
	isRecord := func(v *jsondoc.Value) bool { return v.Get("name") != nil && v.Get("type") != nil }
	return aboutArguments.MatchString(key) || member.Get("properties") != nil || all(member.Items, isRecord)
}

// asSchema restates v as a JSON Schema. It returns nil if v has no form that it knows.
func asSchema(v *jsondoc.Value) *jsondoc.Value {
	switch {
	case v.Is('"'):
		return embeddedSchema(v)
	case v.Is('['):
		return recordsSchema(v)
	case len(v.Items) == 1 && v.Key == "inputSchema" && v.Get("json").Get("properties") != nil: // Bedrock
		return asSchema(v.Get("json"))
	case isSchema(v):
		return v
	case !all(v.Items, describesValue):
		return nil
	case slices.Contains(providerKeys, v.Key):
		// A provider would refuse these bare properties. Leaving "type" out lets lint say so.
		return jsondoc.Object(v.Pos, v.Named("properties"), requiredNames(v, v.Items, false))
	}
	return objectSchema(v, v.Items, requiredNames(v, v.Items, false))
}

// embeddedSchema reads a schema that a string holds, as in a database's export.
func embeddedSchema(text *jsondoc.Value) *jsondoc.Value {
	if text.Text == "" {
		return objectSchema(text, nil, requiredNames(text, nil, false))
	}
	v, err := jsondoc.Parse("", []byte(text.Text))
	if err != nil || v.Is('"') {
		return nil
	}
	var relocate func(*jsondoc.Value)
	relocate = func(v *jsondoc.Value) {
		v.Pos = text.Pos
		for _, item := range v.Items {
			relocate(item)
		}
	}
	relocate(v)
	return asSchema(v)
}

// rootKeywords may stand at the root of a schema that has no "properties".
var rootKeywords = words.NewSet(`type title description required additionalProperties patternProperties propertyNames
	minProperties maxProperties definitions components allOf anyOf oneOf not if then else items enum
	default examples nullable strict discriminator unevaluatedProperties dependencies dependentRequired`)

// isSchema tells a JSON Schema from an object of arguments by name, some of
// which may be called "type", "title" or "description".
func isSchema(v *jsondoc.Value) bool {
	kind, properties := v.Get("type"), v.Get("properties")
	switch {
	case !v.Is('{'):
		return false
	case properties.Is('{') && (kind.Is('"') || kind.Is('[')):
		return true
	}
	return !slices.ContainsFunc(v.Items, func(member *jsondoc.Value) bool {
		switch member.Key {
		case "properties":
			return !member.Is('{') && (len(member.Items) > 0 || member.Is('"'))
		case "type", "title", "description", "required":
			return member.Is('{')
		}
		isExtension := strings.HasPrefix(member.Key, "$") || strings.HasPrefix(member.Key, "x-")
		return !isExtension && !rootKeywords.Has(member.Key)
	})
}

// describesValue reports whether v could be the schema of one argument.
func describesValue(v *jsondoc.Value) bool {
	return v.Is('{') && v.Get("type", "description", "title", "enum", "$ref", "anyOf", "oneOf", "allOf") != nil
}

// recordsSchema restates a list of arguments, as Docker's MCP registry has them:
//
//	[{"name": "limit", "type": "integer", "desc": "The most rows.", "optional": true}]
func recordsSchema(list *jsondoc.Value) *jsondoc.Value {
	var properties []*jsondoc.Value
	seen := words.Set{}
	for _, record := range list.Items {
		name := record.Get("name")
		if !name.Is('"') || seen.Has(name.Text) {
			return nil
		}
		seen[name.Text] = true
		properties = append(properties, record.Named(name.Text))
	}
	// A list marks either its required arguments or its optional ones.
	marksRequired := slices.ContainsFunc(properties, func(p *jsondoc.Value) bool { return p.Get("required").Is('t') })
	return objectSchema(list, properties, requiredNames(list, properties, !marksRequired))
}

// requiredNames returns the "required" keyword for arguments that each say whether they are.
func requiredNames(at *jsondoc.Value, properties []*jsondoc.Value, byDefault bool) *jsondoc.Value {
	names := &jsondoc.Value{Kind: '[', Key: "required", Pos: at.Pos}
	for _, p := range properties {
		required, optional := p.Get("required"), p.Get("optional")
		saysRequired := required.Is('t') || optional.Is('f')
		saysOptional := required.Is('f') || optional.Is('t') || p.Member("default") != nil
		if saysRequired || (byDefault && !saysOptional) {
			names.Items = append(names.Items, &jsondoc.Value{Kind: '"', Text: p.Key, Pos: p.Pos})
		}
	}
	return names
}

func objectSchema(at *jsondoc.Value, records []*jsondoc.Value, required *jsondoc.Value) *jsondoc.Value {
	properties := make([]*jsondoc.Value, len(records))
	for i, record := range records {
		properties[i] = propertySchema(record)
	}
	kind := &jsondoc.Value{Kind: '"', Key: "type", Text: "object", Pos: at.Pos}
	return jsondoc.Object(at.Pos, kind, jsondoc.Object(at.Pos, properties...).Named("properties"), required)
}

// propertySchema returns what the record of one argument says of its value.
func propertySchema(record *jsondoc.Value) *jsondoc.Value {
	var keywords []*jsondoc.Value
	for _, member := range record.Items {
		switch {
		case member.Key == "name", member.Key == "optional", member.Key == "required" && !member.Is('['):
		case member.Key == "type" && member.Is('"') && member.Text == "":
		case member.Key == "desc" && record.Member("description") == nil:
			keywords = append(keywords, member.Named("description"))
		default:
			keywords = append(keywords, member)
		}
	}
	if record.Get("type").Str() == "array" && record.Member("items") == nil {
		keywords = append(keywords, jsondoc.Object(record.Pos).Named("items")) // such lists seldom have room for it
	}
	return jsondoc.Object(record.Pos, keywords...).Named(record.Key)
}
