package loosen

import (
	"bytes"
	"slices"

	"github.com/toolgen/toolgen/internal/jsondoc"
	"github.com/toolgen/toolgen/internal/tree"
	"github.com/toolgen/toolgen/internal/words"
)

// items returns the schema of the elements of array.
func (c *converter) items(array *tree.Schema, parts []*jsondoc.Value) *tree.Schema {
	for _, part := range parts {
		first, rest := part.Get("prefixItems"), part.Get("items")
		if len(first.Children()) == 0 && rest.Is('[') {
			first, rest = rest, part.Get("additionalItems")
		}
		if len(first.Children()) == 0 {
			continue
		}
		for _, other := range keywords(parts, "prefixItems", "items") {
			if other != first && other != rest {
				c.lose(array, other, notChecked)
			}
		}
		return c.tuple(array, first, rest)
	}
	items := c.convert(keywords(parts, "items")...)
	if items == nil {
		array.MaxItems = new(0)
		return &tree.Schema{}
	}
	return items
}

// tuple returns a schema that every element of a tuple fits, wherever it stands.
func (c *converter) tuple(array *tree.Schema, first, rest *jsondoc.Value) *tree.Schema {
	schemas := slices.Clone(first.Items)
	switch {
	case array.MaxItems != nil && *array.MaxItems <= len(schemas): // nothing can follow
	case allowsNothing(rest):
		array.MaxItems = new(len(schemas))
	case rest == nil:
		schemas = append(schemas, jsondoc.Object(first.Pos))
	default:
		schemas = append(schemas, rest)
	}
	schemas = slices.CompactFunc(schemas, func(a, b *jsondoc.Value) bool { return bytes.Equal(a.JSON(), b.JSON()) })
	if len(schemas) > 1 {
		all := &jsondoc.Value{Kind: '[', Key: "items", Items: schemas}
		c.lose(array, first, "is loosened: any of these may stand at any position", all)
	}
	var members []*tree.Schema
	for _, s := range schemas {
		members = append(members, c.convert(s))
	}
	return c.orAny(c.union(members...), first)
}

func (c *converter) objectKeywords(object *tree.Schema, parts []*jsondoc.Value) {
	names, schemas := propertiesOf(parts)
	requiredNames := c.requiredOf(object, parts)
	c.otherKeys(object, parts, len(names)+len(requiredNames) > 0)

	required := words.Set{}
	for _, name := range requiredNames {
		if schemas[name] == nil && !required.Has(name) {
			names = append(names, name)
		}
		required[name] = true
	}
	if len(schemas) == 0 && len(names) > 0 && object.Values == nil && !object.Closed {
		object.Values = &tree.Schema{} // it requires some keys, but is not made of them
	}
	for _, name := range names {
		all := slices.Concat(schemas[name], c.asOtherKey(object, name, parts))
		value := c.convert(all...)
		if value == nil {
			if !object.Closed || required.Has(name) {
				c.lose(object, all[0], "allows no value, which "+notChecked,
					slices.Concat(all[1:], keywords(parts, "required"))...)
			}
			continue
		}
		if value.Description == "" && len(schemas[name]) > 0 {
			value.Description = tellingTitle(schemas[name][0])
		}
		property := tree.Property{Name: name, Required: required.Has(name), Schema: value}
		object.Properties = append(object.Properties, property)
	}
}

// asOtherKey returns the "additionalProperties" of the parts that do not list the named key,
// though another part does or requires it. An author who names a key means to allow it,
// so a part that forbids it is a loss.
func (c *converter) asOtherKey(object *tree.Schema, name string, parts []*jsondoc.Value) (schemas []*jsondoc.Value) {
	for _, part := range parts {
		additional, listed := part.Get("additionalProperties"), part.Get("properties")
		switch {
		case additional == nil, listed.Member(name) != nil, part.Get("patternProperties") != nil:
		case allowsNothing(additional):
			const outcome = "is loosened: it does not refuse a key that the schema names elsewhere"
			c.lose(object, additional, outcome, keywords([]*jsondoc.Value{part}, "properties")...)
		default:
			schemas = append(schemas, additional)
		}
	}
	return schemas
}

// propertiesOf returns the keys that the parts describe, in order, and the schemas of each.
func propertiesOf(parts []*jsondoc.Value) (names []string, schemas map[string][]*jsondoc.Value) {
	schemas = map[string][]*jsondoc.Value{}
	for _, properties := range keywords(parts, "properties") {
		if !properties.Is('{') {
			continue
		}
		for _, p := range properties.Items {
			if schemas[p.Key] == nil {
				names = append(names, p.Key)
			}
			schemas[p.Key] = append(schemas[p.Key], p)
		}
	}
	return names, schemas
}

// requiredOf returns the keys that the parts require. In draft 3, and by many
// hands since, a property says so itself.
func (c *converter) requiredOf(object *tree.Schema, parts []*jsondoc.Value) (names []string) {
	for _, part := range parts {
		required, properties := part.Get("required"), part.Get("properties")
		if required.Is('"') || required.Is('{') {
			c.lose(object, required, notChecked)
		}
		for _, name := range required.Children() {
			if required.Is('[') && name.Is('"') {
				names = append(names, name.Text)
			}
		}
		if !properties.Is('{') && len(properties.Children()) > 0 {
			c.lose(object, properties, notChecked)
			continue
		}
		for _, p := range properties.Children() {
			if p.Get("required").Is('t') {
				names = append(names, p.Key)
			}
		}
	}
	return names
}

// tellingTitle returns the title of a property, unless it only repeats the key
// or names a class, as pydantic's do.
func tellingTitle(property *jsondoc.Value) string {
	title := property.Get("title").Str()
	namesClass := property.Get("properties", "enum", "$ref") != nil && !slices.Contains([]rune(title), ' ')
	if namesClass || words.Fold(title) == words.Fold(property.Key) {
		return ""
	}
	return title
}

// anyKey holds the patterns by which "patternProperties" speaks of every key.
var anyKey = []string{"", ".*", "^.*$", "^(.*)$"}

// otherKeys says what object takes beyond its properties, of which it may have some.
func (c *converter) otherKeys(object *tree.Schema, parts []*jsondoc.Value, hasProperties bool) {
	additional, names := keywords(parts, "additionalProperties"), keywords(parts, "propertyNames")
	closed := slices.ContainsFunc(additional, allowsNothing)
	var patterns []*jsondoc.Value
	for _, keyword := range keywords(parts, "patternProperties") {
		patterns = append(patterns, keyword.Items...)
	}
	isMap := len(patterns) == 1 && !hasProperties
	switch {
	case isMap && slices.Contains(anyKey, patterns[0].Key):
		object.Values = c.orAny(c.convert(patterns[0]), patterns[0])
	case isMap && closed:
		object.Values = c.orAny(c.convert(patterns[0]), patterns[0])
		pattern := &jsondoc.Value{Kind: '"', Key: "pattern", Text: patterns[0].Key, Pos: patterns[0].Pos}
		names = append(names, jsondoc.Object(pattern.Pos, pattern))
	case patterns != nil:
		object.Values = &tree.Schema{}
		for _, keyword := range keywords(parts, "patternProperties", "additionalProperties") {
			c.lose(object, keyword, notChecked)
		}
	case additional != nil:
		object.Values = c.convert(additional...)
		object.Closed = object.Values == nil
	}
	if names != nil {
		c.keyNames(object, names, hasProperties)
	}
}

// keyNames applies "propertyNames", which toolgen enforces only on a map.
func (c *converter) keyNames(object *tree.Schema, names []*jsondoc.Value, hasProperties bool) {
	isString := jsondoc.Object(names[0].Pos, &jsondoc.Value{Kind: '"', Key: "type", Text: string(tree.String)})
	parts := c.gather([]*jsondoc.Value{isString}, names...)
	keys := c.annotate(c.typed(parts), parts)
	switch {
	case keys != nil && isBare(keys) && c.losses[keys] == nil && len(choicesIn(parts)) == 0:
	case keys == nil, keys.Type != tree.String, hasProperties, object.Closed, len(choicesIn(parts)) > 0:
		c.lose(object, names[0], notChecked)
	default:
		keys.Default = ""
		object.Keys = keys
	}
}
