package load

import (
	"encoding/json"
	"go/token"
	"go/types"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/gen/internal/directive"
	"github.com/toolgen/toolgen/gen/internal/model"
)

// readTags reads what other libraries' tags say of m, which is declared at pos.
// What is not a constraint joins n, after what n says itself. The constraints are
// returned for describe, which knows the JSON type that they apply to.
func readTags(m member, pos token.Position, n *note) model.Tags {
	var tags model.Tags
	all := reflect.StructTag(m.rawTag)
	for _, key := range []string{"validate", "binding"} {
		if text := all.Get(key); text != "" {
			tags.Rules = append(tags.Rules, model.RuleList{Key: key, Rules: strings.Split(text, ",")})
		}
	}

	r := schemaTagReader{tags: &tags, note: n, pos: pos, description: all.Get("jsonschema_description")}
	if text := all.Get("jsonschema"); listsKeywords.MatchString(text) {
		r.read(splitKeywords(text), m.field.Type())
	} else if text != "" {
		r.description = text // the MCP SDK's dialect
	}
	if _, hasJSON := all.Lookup("json"); !hasJSON {
		r.readForm(all.Get("form"), m.field.Type())
	}
	if strings.TrimSpace(n.prose) == "" {
		n.prose = r.description
	}
	return tags
}

// optionalInQuery reports whether a field has no json tag, but one for a URL's query
// or a form that lets it be left out. The option structs of API clients have omitempty
// there, and Gin asks for no form field but by a rule.
func optionalInQuery(rawTag string) bool {
	all := reflect.StructTag(rawTag)
	if _, hasJSON := all.Lookup("json"); hasJSON {
		return false
	}
	return all.Get("form") != "" || slices.ContainsFunc([]string{"url", "query", "schema"}, func(key string) bool {
		return slices.Contains(strings.Split(all.Get(key), ",")[1:], "omitempty")
	})
}

// readForm reads Gin's form tag, on a field that has no json tag.
func (r *schemaTagReader) readForm(text string, t types.Type) {
	if text == "-" { // no request can set it
		r.state(directive.Readonly, "", directive.Required, directive.Optional)
	}
	_, isBasic := types.Unalias(pointee(t)).(*types.Basic) // Gin has its own text for the others
	for _, option := range strings.Split(text, ",")[1:] {
		if value, ok := strings.CutPrefix(option, "default="); ok && isBasic {
			r.state(directive.Default, jsonValue(value, t), directive.Required)
		}
	}
}

// listsKeywords matches a jsonschema tag in the dialect of invopop/jsonschema. The
// MCP SDK refuses a description that starts with a word and "=".
var listsKeywords = regexp.MustCompile(`^(?:(?:-|required|nullable|uniqueItems|omitempty)?(?:, *|$))*(?:$|\w+=)`)

// splitKeywords splits a tag at each comma that has no backslash before it. A
// part that is not a keyword goes on with the value before it, since authors
// often leave the commas of a description or a pattern unescaped.
func splitKeywords(text string) (items []string) {
	for part := range strings.SplitSeq(text, ",") {
		last, trimmed := len(items)-1, strings.TrimSpace(part)
		switch {
		case last >= 0 && strings.HasSuffix(items[last], `\`):
			items[last] = strings.TrimSuffix(items[last], `\`) + "," + part
		case last >= 0 && strings.Contains(items[last], "=") && !listsKeywords.MatchString(trimmed):
			items[last] += "," + part
		case trimmed != "":
			items = append(items, strings.TrimLeft(part, " "))
		}
	}
	return items
}

// constraints are the keywords of a jsonschema tag that are directives too.
var constraints = []directive.Name{
	directive.Minimum, directive.Maximum, directive.ExclusiveMinimum, directive.ExclusiveMaximum, directive.MultipleOf,
	directive.MinLength, directive.MaxLength, directive.Pattern, directive.Format,
	directive.MinItems, directive.MaxItems,
}

// A schemaTagReader reads a jsonschema tag in the dialect of invopop/jsonschema.
type schemaTagReader struct {
	tags        *model.Tags
	note        *note
	pos         token.Position
	description string
}

func (r *schemaTagReader) read(items []string, t types.Type) {
	values := map[string][]string{} // of the keywords that may be repeated
	for _, item := range items {
		key, value, _ := strings.Cut(item, "=")
		switch name := directive.Name(key); {
		case slices.Contains(constraints, name):
			r.constrain(name, value, item)
		case item == "uniqueItems", item == "uniqueItems=true":
			r.constrain(directive.UniqueItems, "", item)
		case key == "enum", key == "default", key == "example":
			values[key] = append(values[key], value)
		case key == "description":
			r.description = value
		case item == "required":
			r.state(directive.Required, "", directive.Optional, directive.Default)
		case item == "-", item == "readOnly=true": // encoding/json still writes it
			r.state(directive.Readonly, "", directive.Required, directive.Optional)
		case key == "title", key == "type", key == "anchor", item == "omitempty":
		default:
			r.tags.Unread = append(r.tags.Unread, item)
		}
	}

	if enum := values["enum"]; enum != nil {
		d := &directive.Directive{Name: directive.Enum, Pos: r.pos, Text: strings.Join(enum, " "), Words: enum}
		r.tags.Keywords = append(r.tags.Keywords, d)
	}
	list, isList := t.Underlying().(*types.Slice)
	switch defaults := values["default"]; {
	case defaults == nil:
	case isList:
		r.state(directive.Default, jsonList(defaults, list.Elem()), directive.Required)
	default:
		r.state(directive.Default, jsonValue(defaults[0], t), directive.Required)
	}
	if !isList && !r.note.Has(directive.Example) { // on a list, they are those of its elements
		for _, example := range values["example"] {
			r.add(directive.Example, jsonValue(example, t))
		}
	}
}

func (r *schemaTagReader) constrain(name directive.Name, args, item string) {
	if d, err := directive.New(name, args, r.pos); err != nil {
		r.tags.Unread = append(r.tags.Unread, item)
	} else {
		r.tags.Keywords = append(r.tags.Keywords, d)
	}
}

// state adds a directive to the field, unless it has that one or one of its rivals.
func (r *schemaTagReader) state(name directive.Name, args string, rivals ...directive.Name) {
	if !r.note.Has(name) && !r.note.Has(rivals...) {
		r.add(name, args)
	}
}

func (r *schemaTagReader) add(name directive.Name, args string) {
	if d, err := directive.New(name, args, r.pos); err == nil { // an empty value says nothing
		r.note.Set = append(slices.Clip(r.note.Set), d)
	}
}

// jsonValue returns text, a tag's value for a field of type t, as a directive takes it.
func jsonValue(text string, t types.Type) string {
	if basic, ok := pointee(t).Underlying().(*types.Basic); ok && basic.Info()&types.IsString != 0 {
		quoted, _ := json.Marshal(text) // any string can be written
		return string(quoted)
	}
	return text
}

func jsonList(texts []string, elem types.Type) string {
	values := make([]string, len(texts))
	for i, text := range texts {
		values[i] = jsonValue(text, elem)
	}
	return "[" + strings.Join(values, ",") + "]"
}
