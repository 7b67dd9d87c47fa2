package importer

import (
	"slices"
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/internal/tree"
)

var scalarTypes = map[tree.Type]string{
	tree.String: "string", tree.Integer: "int", tree.Numeric: "float64", tree.Boolean: "bool", tree.Any: "any",
}

// scalar gives v a basic type, and directives for its limits. With useTime, a
// date-time is a time.Time, which cannot be the base of another type.
func scalar(v *value, useTime bool) {
	s := v.target
	v.typ = basicType(scalarTypes[s.Type])
	limits := stringLimits(s, &v.comment)
	switch {
	case s.Base64 && s.Type == tree.String:
		v.typ = basicType("[]byte")
	case s.Base64:
		v.todo(`"contentEncoding": "base64" is not checked`)
	case useTime && s.Format == "date-time" && s.Type == tree.String && len(limits) == 1 && s.Enum == nil:
		v.typ, limits = basicType("time.Time"), nil
	}
	v.ofElements = slices.Concat(numberLimits(s), limits)
	v.directives = arrayLimits(s) // those of a value of any type
	if s.Enum != nil {
		v.ofElements = append(v.ofElements, line{"enum", enumWords(s)})
	}
}

func enumWords(s *tree.Schema) string {
	values := slices.Clone(s.Enum)
	for i, value := range values {
		if s.Type == tree.String {
			values[i] = quoteUnlessPlain(value)
		}
	}
	return strings.Join(values, " ")
}

func numberLimits(s *tree.Schema) (limits []line) {
	add := func(name string, n *tree.Number) {
		if n != nil {
			limits = append(limits, line{name, n.Text})
		}
	}
	add("minimum", s.Minimum)
	add("exclusiveMinimum", s.ExclusiveMinimum)
	add("maximum", s.Maximum)
	add("exclusiveMaximum", s.ExclusiveMaximum)
	add("multipleOf", s.MultipleOf)
	return limits
}

// stringLimits returns the directives for a string. It tells c of any that it cannot write.
func stringLimits(s *tree.Schema, c *comment) []line {
	limits := appendCount(appendCount(nil, "minLength", s.MinLength), "maxLength", s.MaxLength)
	if s.Format != "" {
		limits = append(limits, line{"format", s.Format})
	}
	for _, pattern := range s.Patterns {
		if text, ok := patternText(pattern.String()); ok {
			limits = append(limits, line{"pattern", text})
		} else {
			c.todo(`"pattern": %q holds an invisible character, and is not checked`, pattern)
		}
	}
	return limits
}

func arrayLimits(s *tree.Schema) []line {
	limits := appendCount(appendCount(nil, "minItems", s.MinItems), "maxItems", s.MaxItems)
	if s.UniqueItems {
		limits = append(limits, line{name: "uniqueItems"})
	}
	return limits
}

func appendCount(limits []line, name string, count *int) []line {
	if count == nil {
		return limits
	}
	return append(limits, line{name, strconv.Itoa(*count)})
}

// zeroFits reports whether a caller could send the zero value of typ, the type of
// s. Only then does an optional field need a pointer to tell that it is absent.
func zeroFits(s *tree.Schema, typ *goType) bool {
	switch s.Type {
	case tree.String:
		refusedByPattern := slices.ContainsFunc(s.Patterns, func(p *tree.Pattern) bool { return !p.Matches("") })
		tooShort := s.MinLength != nil && *s.MinLength > 0
		notListed := s.Enum != nil && !slices.Contains(s.Enum, "")
		return typ.text == "time.Time" || !(refusedByPattern || tooShort || notListed)
	case tree.Integer, tree.Numeric:
		belowMinimum := s.Minimum != nil && s.Minimum.Sign() > 0
		notAbove := s.ExclusiveMinimum != nil && s.ExclusiveMinimum.Sign() >= 0
		return !belowMinimum && !notAbove
	}
	return true
}
