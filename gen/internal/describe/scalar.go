package describe

import (
	"math"
	"strconv"

	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/internal/formats"
	"github.com/toolgen/toolgen/internal/tree"
)

// durationPattern is narrower than time.ParseDuration, and reads all that
// Duration.String writes.
var durationPattern = mustParse(formats.DurationPattern)

// scalar returns the schema of t, and reports whether t is of a kind that has no parts.
func scalar(t *model.Type) (*tree.Schema, bool) {
	s := &tree.Schema{Type: tree.String}
	switch t.Kind {
	case model.String, model.Text, model.NamedInt:
		s.Format = t.Format
	case model.Bytes:
		s.Base64 = true
	case model.Time:
		s.Format = "date-time"
	case model.Duration:
		s.Patterns = []*tree.Pattern{durationPattern}
	case model.Bool:
		s.Type = tree.Boolean
	case model.Float32, model.Float64, model.Number:
		s.Type = tree.Numeric
	case model.Int:
		// The limits of 64 bits are noise to a model, and llama.cpp refuses them.
		s.Type = tree.Integer
		if t.Bits < 64 {
			s.Minimum, s.Maximum = integer(-1<<(t.Bits-1)), integer(1<<(t.Bits-1)-1)
		}
	case model.Uint:
		s.Type, s.Minimum = tree.Integer, integer(0)
		if t.Bits < 64 {
			s.Maximum = integer(math.MaxUint32 >> (32 - t.Bits))
		}
	default:
		return nil, false
	}
	return s, true
}

func integer(n int64) *tree.Number {
	number, _ := tree.ParseLiteral(strconv.FormatInt(n, 10))
	return &number
}

// The patterns of values that are sent inside a string.
var (
	anyInteger      = mustParse(`^(0|-?[1-9][0-9]*)$`)
	naturalNumber   = mustParse(`^(0|[1-9][0-9]*)$`)
	positiveInteger = mustParse(`^[1-9][0-9]*$`)
	anyNumber       = mustParse(formats.NumberPattern)
	quotedString    = mustParse(`^".*"$`)
)

// quoted returns the schema of a string that holds a value of s, the schema of t.
func (b *builder) quoted(s *tree.Schema, t *model.Type, at place) *tree.Schema {
	q := &tree.Schema{Type: tree.String}
	if b.output {
		return q
	}
	// What the Go type cannot hold is refused all the same.
	unconstrained, _ := scalar(t.Bare())
	patterns := map[tree.Type]*tree.Pattern{
		tree.Integer: anyInteger, tree.Numeric: anyNumber, tree.String: quotedString,
	}
	pattern := patterns[s.Type]
	switch {
	case s.Type == tree.Boolean && s.Enum == nil:
		q.Enum = []string{strconv.FormatBool(true), strconv.FormatBool(false)}
		return q
	case s.Enum != nil && s.Type != tree.String:
		q.Enum = s.Enum
		return q
	case s.Type == tree.Integer && s.Minimum != nil && s.Minimum.Plain() == "0":
		pattern, unconstrained.Minimum = naturalNumber, s.Minimum
	case s.Type == tree.Integer && s.Minimum != nil && s.Minimum.Plain() == "1":
		pattern, unconstrained.Minimum = positiveInteger, s.Minimum
	}
	if string(s.Contract()) != string(unconstrained.Contract()) {
		return b.fail(at, `%s is sent inside a string here, `+
			`where a schema can state only an enum or a minimum of 0 or 1; `+
			`drop ",string" or the constraint, or check it in a Validate method`, t.Display)
	}
	q.Patterns = []*tree.Pattern{pattern}
	return q
}

func mustParse(source string) *tree.Pattern {
	pattern, err := tree.ParsePattern(source)
	if err != nil {
		panic(err)
	}
	return pattern
}
