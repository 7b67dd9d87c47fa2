package loosen

import (
	"bytes"
	"slices"

	"github.com/toolgen/toolgen/internal/tree"
)

// The limits of a node are the keywords that restrict a value and hold no
// schema, apart from its type and enum.

func copyLimits(to, from *tree.Schema) {
	to.Minimum, to.ExclusiveMinimum = from.Minimum, from.ExclusiveMinimum
	to.Maximum, to.ExclusiveMaximum, to.MultipleOf = from.Maximum, from.ExclusiveMaximum, from.MultipleOf
	to.MinLength, to.MaxLength = from.MinLength, from.MaxLength
	to.Patterns, to.Format, to.Base64 = from.Patterns, from.Format, from.Base64
	to.MinItems, to.MaxItems, to.UniqueItems = from.MinItems, from.MaxItems, from.UniqueItems
}

// limitsOf returns the limits of s as JSON.
func limitsOf(s *tree.Schema) []byte {
	var limits tree.Schema
	copyLimits(&limits, s)
	return limits.Contract()
}

// isBare reports whether s, which has no parts, takes every value of its type.
func isBare(s *tree.Schema) bool { return s.Enum == nil && string(limitsOf(s)) == "{}" }

// keepCommonLimits removes from s the limits that other lacks, and reports
// whether the two had the same.
func keepCommonLimits(s, other *tree.Schema) bool {
	if bytes.Equal(limitsOf(s), limitsOf(other)) {
		return true
	}
	s.Minimum = commonNumber(s.Minimum, other.Minimum)
	s.ExclusiveMinimum = commonNumber(s.ExclusiveMinimum, other.ExclusiveMinimum)
	s.Maximum = commonNumber(s.Maximum, other.Maximum)
	s.ExclusiveMaximum = commonNumber(s.ExclusiveMaximum, other.ExclusiveMaximum)
	s.MultipleOf = commonNumber(s.MultipleOf, other.MultipleOf)
	s.MinLength = commonCount(s.MinLength, other.MinLength)
	s.MaxLength = commonCount(s.MaxLength, other.MaxLength)
	s.MinItems = commonCount(s.MinItems, other.MinItems)
	s.MaxItems = commonCount(s.MaxItems, other.MaxItems)
	s.Base64 = s.Base64 && other.Base64
	s.UniqueItems = s.UniqueItems && other.UniqueItems
	if s.Format != other.Format {
		s.Format = ""
	}
	s.Patterns = slices.DeleteFunc(slices.Clone(s.Patterns), func(p *tree.Pattern) bool {
		return !slices.ContainsFunc(other.Patterns, func(q *tree.Pattern) bool { return p.String() == q.String() })
	})
	return false
}

func commonNumber(a, b *tree.Number) *tree.Number {
	if a == nil || b == nil || a.Compare(b) != 0 {
		return nil
	}
	return a
}

func commonCount(a, b *int) *int {
	if a == nil || b == nil || *a != *b {
		return nil
	}
	return a
}
