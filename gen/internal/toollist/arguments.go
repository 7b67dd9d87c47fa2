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
		"InputSchema", "Parameters", "args_schema", "argsSchema", "parameters_schema", "parametersSchema",
		"params_json_schema", "tool_call_schema", "arguments_schema", "params_schema", "input-schema",
		"json_schema", "jsonSchema", "schema", "parameter_definitions", "input_parameters", "inputParameters",
		"arguments", "args", "params", "inputs", "input",
	})
)

// argumentsOf returns the part of a tool's entry that states its arguments, or nil.
// Of several, it takes the first that is not empty.
func argumentsOf(entry *jsondoc.Value) *jsondoc.Value {
	var empty *jsondoc.Value
	for _, key := range argumentKeys {
		switch v := entry.Get(key); {
		case v == nil:
		case !isEmpty(v):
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

// isEmpty reports whether v names no argument, as "", [] and {"type":"object"} do not.
func isEmpty(v *jsondoc.Value) bool {
	return v.Text == "" && !slices.ContainsFunc(v.Items, func(member *jsondoc.Value) bool {
		isPlainKeyword := member.Key == "type" || member.Key == "properties" || member.Key == "required"
		return !isPlainKeyword || len(member.Items) > 0
	})
}

// inputSchema returns the arguments of the named tool as a JSON Schema, or nil if it has none.
func inputSchema(name string, entry *jsondoc.Value) (*jsondoc.Value, error) {
	v := argumentsOf(entry)
	if unread := unreadArguments(entry, v); unread != nil {
		return nil, jsondoc.Errorf(unread.Pos, `the arguments of %q were not understood: `+
			`%q may hold them, but is no key that toolgen knows; put them all in a JSON Schema under "inputSchema"`,
			name, unread.Key)
	}
	if v == nil {
		return nil, nil
	}
	schema := asSchema(v)
	if schema == nil {
		return nil, jsondoc.Errorf(v.Pos, `the arguments of %q were not understood: want a JSON Schema `+
			`with "properties" under %q, or a list of objects that each have a "name" and a "type"`, name, v.Key)
	}
	// Some lists name the required arguments beside the schema, and not in it.
	if required := entry.Get("required"); required.Is('[') && len(schema.Get("required").Children()) == 0 {
		isRequired := func(keyword *jsondoc.Value) bool { return keyword.Key == "required" }
		keywords := append(slices.DeleteFunc(slices.Clone(schema.Items), isRequired), required)
		schema = jsondoc.Object(schema.Pos, keywords...).Named(schema.Key)
	}
	return schema, nil
}

var (
	aboutArguments = regexp.MustCompile(`\b(arg|argument|param|parameter|input|schema|field|properties|signature)s?\b`)
	aboutOtherData = regexp.MustCompile(`\b(output|result|response|return|example|meta)s?\b`)
	// spellsArguments matches the start of JSON or of a parameter list that is not empty.
	spellsArguments = regexp.MustCompile(`[({\[]\s*[^\s)}\]]`)

	jsonTypes = words.NewSet("string integer number boolean array object")
)

// unreadArguments returns a member of entry that has an unknown key and seems to hold
// arguments, or nil. The member that is known to hold them is found, if there is one.
func unreadArguments(entry, found *jsondoc.Value) *jsondoc.Value {
	if found.Is('{') && !isEmpty(found) && isSchema(found) {
		return nil // a schema says all there is
	}
	for _, member := range entry.Items {
		key := strings.Join(words.Split(member.Key), " ")
		if slices.Contains(argumentKeys, member.Key) || aboutOtherData.MatchString(key) {
			continue
		}
		keySuggests, valueSuggests := aboutArguments.MatchString(key), looksLikeArguments(member)
		hasParts := len(member.Items) > 0 || spellsArguments.MatchString(member.Text)
		switch {
		case keySuggests && valueSuggests:
			return member
		case found != nil: // then one sign is not enough
		case valueSuggests, keySuggests && hasParts:
			return member
		}
	}
	return nil
}

// looksLikeArguments reports whether v is a schema or holds one, or lists typed values.
func looksLikeArguments(v *jsondoc.Value) bool {
	isRecord := func(v *jsondoc.Value) bool { return v.Get("name") != nil && v.Get("type") != nil }
	isTyped := func(v *jsondoc.Value) bool { return jsonTypes.Has(v.Get("type").Str()) }
	return v.Get("properties") != nil || argumentsOf(v).Get("properties") != nil ||
		all(v.Items, isRecord) || all(v.Items, isTyped)
}

// asSchema restates v as a JSON Schema. It returns nil if v has no form that it knows.
func asSchema(v *jsondoc.Value) *jsondoc.Value {
	switch {
	case v.Is('"'):
		return embeddedSchema(v)
	case v.Is('['):
		return recordsSchema(v)
	case len(v.Items) == 1 && v.Key == "inputSchema" && v.Get("json", "jsonSchema").Get("properties") != nil:
		return asSchema(v.Items[0]) // Bedrock and the AI SDK wrap it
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
		case member.Key == "schema" && member.Is('{') && record.Member("type") == nil: // as in OpenAPI
			for _, keyword := range member.Items {
				if record.Member(keyword.Key) == nil {
					keywords = append(keywords, keyword)
				}
			}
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
