package loosen

import (
	"cmp"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/jsondoc"
	"github.com/toolgen/toolgen/internal/tree"
	"github.com/toolgen/toolgen/internal/words"
)

var (
	// annotations restrict no value.
	annotations = words.NewSet(`description default examples example title deprecated readOnly writeOnly
		$schema $id id $comment $anchor $dynamicAnchor $defs definitions components discriminator contentMediaType
		externalDocs xml markdownDescription enumDescriptions enumNames errorMessage propertyOrdering property_ordering
		optional strict`)
	// converted are the keywords that the converter reads. It reports those that it cannot keep.
	converted = words.NewSet(`type nullable enum const $ref allOf anyOf oneOf
		minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minLength maxLength pattern format contentEncoding
		items prefixItems additionalItems minItems maxItems uniqueItems
		properties required additionalProperties patternProperties propertyNames`)
)

func isAnnotation(keyword *jsondoc.Value) bool {
	return annotations.Has(keyword.Key) || strings.HasPrefix(keyword.Key, "x-")
}

// onlyAnnotates reports whether s restricts values by no keyword but the given ones.
func onlyAnnotates(s *jsondoc.Value, but ...string) bool {
	return s.Is('{') && !slices.ContainsFunc(s.Items, func(keyword *jsondoc.Value) bool {
		return !isAnnotation(keyword) && !slices.Contains(but, keyword.Key)
	})
}

// annotate gives node the annotations of its parts, of which the first to speak
// wins. It also reports the keywords that nothing else has read.
func (c *converter) annotate(node *tree.Schema, parts []*jsondoc.Value) *tree.Schema {
	if node == nil {
		return nil
	}
	for _, part := range slices.Backward(parts) {
		node.Description = cmp.Or(part.Get("description").Str(), label(part), node.Description)
		if value := part.Member("default"); value != nil {
			node.Default = string(value.JSON())
			c.defaults[node.Default] = value
		}
		if examples := examplesIn(part); examples != nil {
			node.Examples = examples
		}
	}
	for _, part := range parts {
		c.reportUnread(node, part)
	}
	return node
}

// label returns the title of an alternative that is one value, if it says more than the value.
func label(part *jsondoc.Value) string {
	title, value := part.Get("title").Str(), part.Get("const")
	if part.Key != "" || value == nil || words.Fold(title) == words.Fold(value.Text) {
		return ""
	}
	return title
}

func examplesIn(part *jsondoc.Value) (examples []string) {
	for _, example := range part.Get("examples").Children() {
		examples = append(examples, string(example.JSON()))
	}
	if example := part.Get("example"); example != nil {
		examples = append(examples, string(example.JSON()))
	}
	return examples
}

func (c *converter) reportUnread(node *tree.Schema, part *jsondoc.Value) {
	if !part.Is('{') {
		if !part.Is('t') && !part.Is('n') {
			c.lose(node, part, "is no schema, and "+notChecked)
		}
		return
	}
	for _, keyword := range part.Items {
		isList := keyword.Key == "allOf" || keyword.Key == "anyOf" || keyword.Key == "oneOf"
		switch {
		case isAnnotation(keyword), keyword.Is('n'):
		case keyword.Key == "$ref" && c.root.Resolve(keyword.Str()) == nil:
			c.lose(node, keyword, "is not in this schema, so it "+notChecked)
		case !converted.Has(keyword.Key), isList && !keyword.Is('['):
			c.lose(node, keyword, notChecked)
		}
	}
}
