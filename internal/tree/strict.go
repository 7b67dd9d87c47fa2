package tree

import (
	"errors"
	"fmt"
	"regexp/syntax"
	"slices"
	"unicode/utf8"
)

// strictFormats are the formats that both strict modes know.
var strictFormats = []string{"date-time", "date", "time", "duration", "email", "hostname", "ipv4", "ipv6", "uuid"}

// checkClosed returns an error if s allows a value that no strict schema can
// describe. To narrow s would take calls away from the model.
func checkClosed(s *Schema) error {
	switch {
	case s.Contains(func(n *Schema) bool { return n.Type == Object && !n.Closed }):
		return errors.New(`it takes a map, or an object without "additionalProperties": false`)
	case s.Contains(func(n *Schema) bool { return n.IsAny() || (n.Type == Array && n.Items == nil) }):
		return errors.New("it takes a value of any type")
	}
	return nil
}

// openAIStrict renders s for OpenAI's strict mode, or says why it cannot.
//
// That mode has no optional keys, so null stands for absent. The dispatcher
// reads it so wherever null has no meaning of its own.
func openAIStrict(s *Schema) ([]byte, error) {
	if err := checkClosed(s); err != nil {
		return nil, err
	}
	s, err := requireNullables(s)
	if err != nil {
		return nil, err
	}
	s = rewrite(s, func(node *Schema) {
		node.describe(node.restrict(openAICarries))
		isolateRef(node)
		for i, p := range node.Properties {
			if !p.Required {
				node.Properties[i] = Property{Name: p.Name, Required: true, Schema: orNull(p.Schema)}
			}
		}
	})
	if err := checkOpenAISize(s); err != nil {
		return nil, err
	}
	return escapeHTML(s.encode(encoder{prose: true, alwaysRequired: true})), nil
}

// requireNullables returns a copy of s in which each key that takes null is required.
// That loses nothing only if its default is null, so that absent means null.
func requireNullables(s *Schema) (*Schema, error) {
	s = rewrite(s, func(*Schema) {})
	for node := range s.All() {
		for i := range node.Properties {
			switch p := &node.Properties[i]; {
			case p.Required || !p.Schema.TakesNull():
			case p.Schema.Default == "null":
				p.Required, p.Schema.Default = true, ""
			default:
				return nil, fmt.Errorf("%q may be null or left out, and strict mode cannot tell the two apart", p.Name)
			}
		}
	}
	return s, nil
}

func openAICarries(_ *Schema, k keyword) bool {
	switch k.name {
	case "minimum", "exclusiveMinimum", "maximum", "exclusiveMaximum", "multipleOf", "pattern", "minItems", "maxItems":
		return true
	case "format":
		return slices.Contains(strictFormats, k.value)
	}
	return false
}

// orNull returns s with null as a further alternative. It takes s over.
func orNull(s *Schema) *Schema {
	if s.AnyOf == nil {
		member := s
		s = &Schema{AnyOf: []*Schema{member}, Description: member.Description}
		member.Description = ""
	}
	s.AnyOf = append(s.AnyOf, &Schema{Type: Null})
	return s
}

// checkOpenAISize applies OpenAI's limits on one strict schema.
func checkOpenAISize(s *Schema) error {
	const longEnum = 250 // values, beyond which an enum's text has its own limit
	var properties, values, characters, longEnumCharacters int
	depth := s.depth()
	defs := map[*Def]bool{}
	s.walk(func(node *Schema) {
		properties += len(node.Properties)
		for _, p := range node.Properties {
			characters += utf8.RuneCountInString(p.Name)
		}
		values += len(node.Enum)
		enumCharacters := 0
		for _, value := range node.Enum {
			enumCharacters += utf8.RuneCountInString(value)
		}
		characters += enumCharacters
		if len(node.Enum) > longEnum {
			longEnumCharacters = max(longEnumCharacters, enumCharacters)
		}
		if node.Ref != nil && !defs[node.Ref] {
			defs[node.Ref] = true
			characters += utf8.RuneCountInString(node.Ref.Name)
			depth = max(depth, node.Ref.Schema.depth())
		}
	})
	for _, limit := range []struct {
		what      string
		has, most int
	}{
		{"properties", properties, 5000},
		{"levels of nesting", depth, 10},
		{"enum values", values, 1000},
		{"characters of names and enum values", characters, 120_000},
		{"characters in an enum of over 250 values", longEnumCharacters, 15_000},
	} {
		if limit.has > limit.most {
			return fmt.Errorf("it has %d %s, and strict mode allows %d", limit.has, limit.what, limit.most)
		}
	}
	return nil
}

// depth returns how deep objects and arrays nest in s as it is written.
func (s *Schema) depth() int {
	deepest := 0
	s.mapChildren(func(child *Schema) *Schema {
		deepest = max(deepest, child.depth())
		return child
	})
	if s.Type == Object || s.Type == Array {
		deepest++
	}
	return deepest
}

// A strictCost counts what Anthropic limits across the strict tools of a request.
type strictCost struct{ tools, optionals, unions int }

var anthropicBudget = strictCost{tools: 20, optionals: 24, unions: 16}

// anthropicStrict renders s for Anthropic's strict mode and takes its cost out
// of left, or says why it cannot.
func anthropicStrict(s *Schema, left *strictCost) ([]byte, error) {
	if err := checkClosed(s); err != nil {
		return nil, err
	}
	if s.Contains(func(node *Schema) bool { return node.Ref != nil && node.Ref.isRecursive() }) {
		return nil, errors.New("it takes a recursive type")
	}
	after := *left
	after.tools--
	s.walk(func(node *Schema) {
		if node.AnyOf != nil {
			after.unions--
		}
		for _, p := range node.Properties {
			if !p.Required {
				after.optionals--
			}
		}
	})
	const spent = "it does not fit in the %d %s that strict mode allows in one request"
	switch {
	case after.tools < 0:
		return nil, fmt.Errorf(spent, anthropicBudget.tools, "tools")
	case after.optionals < 0:
		return nil, fmt.Errorf(spent, anthropicBudget.optionals, "optional parameters")
	case after.unions < 0:
		return nil, fmt.Errorf(spent, anthropicBudget.unions, "parameters with alternatives")
	}
	*left = after
	return rewrite(s, func(node *Schema) { node.describe(node.restrict(anthropicCarries)) }).JSON(), nil
}

func (d *Def) isRecursive() bool {
	return d.Schema.Contains(func(node *Schema) bool { return node.Ref == d })
}

func anthropicCarries(s *Schema, k keyword) bool {
	switch k.name {
	case "default":
		return true
	case "format":
		return k.value == "uri" || slices.Contains(strictFormats, k.value)
	case "minItems":
		return *s.MinItems <= 1
	case "pattern":
		// Anthropic refuses "large" counts without saying where they start.
		const mostRepeats = 64
		return !patternHas(k.value, func(re *syntax.Regexp) bool {
			boundary := re.Op == syntax.OpWordBoundary || re.Op == syntax.OpNoWordBoundary
			largeCount := re.Op == syntax.OpRepeat && max(re.Min, re.Max) > mostRepeats
			return boundary || largeCount
		})
	}
	return false
}

// patternHas reports whether match holds for any part of a pattern that has
// compiled before.
func patternHas(pattern string, match func(*syntax.Regexp) bool) bool {
	var has func(*syntax.Regexp) bool
	has = func(re *syntax.Regexp) bool { return match(re) || slices.ContainsFunc(re.Sub, has) }
	re, err := syntax.Parse(pattern, syntax.Perl)
	return err != nil || has(re)
}
