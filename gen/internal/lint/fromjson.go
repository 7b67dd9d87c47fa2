package lint

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/gen/internal/toollist"
	"github.com/toolgen/toolgen/internal/jsondoc"
	"github.com/toolgen/toolgen/internal/words"
)

var (
	combinators   = []string{"allOf", "anyOf", "oneOf"}
	boundKeywords = []string{
		"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "minLength", "maxLength", "minItems", "maxItems",
	}
)

// FromList returns the tools of a JSON list as the rules take them.
func FromList(list []toollist.Tool) []Tool {
	tools := make([]Tool, len(list))
	for i, t := range list {
		tools[i] = Tool{
			Name:        t.Name,
			Title:       t.Title,
			Description: t.Description,
			Effect:      t.Effect,
			Approval:    t.Approval,
			Params:      jsonParams(t.Input),
			Results:     jsonParams(t.Output),
			Size:        t.Size(),
			OutputSize:  len(t.Output.JSON()),
			Pos:         t.Pos,
			DocPos:      t.DocPos,
			NamePos:     t.NamePos,
			EffectPos:   t.EffectPos,
			fromJSON:    true,
			namespace:   t.Namespace,
			refusals:    refusals(t.Input),
		}
	}
	return tools
}

func jsonParams(root *jsondoc.Value) []Param {
	return Walk(root, func(s *jsondoc.Value) Node[*jsondoc.Value] {
		node := Node[*jsondoc.Value]{
			Keywords: jsonKeywords(s),
			Items:    s.Get("items"),
			Values:   s.Get("additionalProperties"),
			Ref:      root.Resolve(s.Get("$ref").Str()),
		}
		required := words.Set{}
		for _, name := range s.Get("required").Children() {
			required[name.Text] = true
		}
		for _, property := range s.Get("properties").Children() {
			param := Param{Name: property.Key, Required: required[property.Key], Pos: property.Pos}
			node.Properties = append(node.Properties, Property[*jsondoc.Value]{param, property})
		}
		for _, key := range combinators {
			node.Members = append(node.Members, s.Get(key).Children()...)
		}
		return node
	})
}

func jsonKeywords(s *jsondoc.Value) Keywords {
	k := Keywords{
		Description: s.Get("description").Str(),
		Format:      s.Get("format").Str(),
		Pattern:     s.Get("pattern").Str(),
		Default:     string(s.Get("default").JSON()),
		Bounds:      map[string]float64{},
	}
	for _, name := range typeNames(s) {
		if name == "array" {
			k.Array = true
		} else if name != "null" {
			k.Type = cmp.Or(k.Type, name)
		}
	}
	for _, v := range s.Get("enum").Children() {
		k.Enum = append(k.Enum, v.Text)
	}
	if v := s.Get("const"); v != nil {
		k.Enum = append(k.Enum, v.Text)
	}
	for _, keyword := range boundKeywords {
		if v := s.Get(keyword); v != nil {
			// Gemini writes its counts as strings.
			if bound, err := strconv.ParseFloat(v.Text, 64); err == nil {
				k.Bounds[keyword] = bound
			}
		}
	}
	for _, keyword := range []string{"title", "examples"} {
		if v := s.Get(keyword); v != nil {
			k.OtherText = append(k.OtherText, string(v.JSON()))
		}
	}
	return k
}

// typeNames returns the schema's types. Gemini writes them in capitals.
func typeNames(s *jsondoc.Value) []string {
	kind := s.Get("type")
	if kind.Is('"') {
		return []string{strings.ToLower(kind.Text)}
	}
	var names []string
	for _, v := range kind.Children() {
		names = append(names, strings.ToLower(v.Text))
	}
	return names
}
