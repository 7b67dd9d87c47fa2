package describe

import (
	"math/big"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/gen/internal/directive"
	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/internal/tree"
)

// A keyword narrows a schema of one JSON type. Where the schema is narrower
// already, it stays so: constraints on a type and on its use both hold.
type keyword struct {
	appliesTo tree.Type
	narrow    func(*tree.Schema, *directive.Directive)
}

// These short names keep each row of keywords on one line.
type (
	node = *tree.Schema
	line = *directive.Directive
)

var keywords = map[directive.Name]keyword{
	directive.Minimum:          {tree.Numeric, func(s node, d line) { tighten(&s.Minimum, d.Number, +1) }},
	directive.ExclusiveMinimum: {tree.Numeric, func(s node, d line) { tighten(&s.ExclusiveMinimum, d.Number, +1) }},
	directive.Maximum:          {tree.Numeric, func(s node, d line) { tighten(&s.Maximum, d.Number, -1) }},
	directive.ExclusiveMaximum: {tree.Numeric, func(s node, d line) { tighten(&s.ExclusiveMaximum, d.Number, -1) }},
	directive.MultipleOf:       {tree.Numeric, addMultiple},
	directive.MinLength:        {tree.String, func(s node, d line) { tightenCount(&s.MinLength, d.Count, +1) }},
	directive.MaxLength:        {tree.String, func(s node, d line) { tightenCount(&s.MaxLength, d.Count, -1) }},
	directive.Pattern:          {tree.String, addPattern},
	directive.Format:           {tree.String, func(s node, d line) { s.Format = d.Text }},
	directive.MinItems:         {tree.Array, func(s node, d line) { tightenCount(&s.MinItems, d.Count, +1) }},
	directive.MaxItems:         {tree.Array, func(s node, d line) { tightenCount(&s.MaxItems, d.Count, -1) }},
	directive.UniqueItems:      {tree.Array, func(s node, _ line) { s.UniqueItems = true }},
}

// tighten moves *bound to n if that lies in the given direction.
func tighten(bound **tree.Number, n *tree.Number, direction int) {
	if *bound == nil || n.Compare(*bound) == direction {
		*bound = n
	}
}

func tightenCount(bound **int, n, direction int) {
	if *bound == nil || (n-**bound)*direction > 0 {
		*bound = &n
	}
}

func addMultiple(s *tree.Schema, d *directive.Directive) {
	s.MultipleOf = commonMultiple(s.MultipleOf, d.Number)
}

func addPattern(s *tree.Schema, d *directive.Directive) {
	if !slices.ContainsFunc(s.Patterns, func(p *tree.Pattern) bool { return p.String() == d.Pattern.String() }) {
		s.Patterns = append(s.Patterns, d.Pattern)
	}
}

// commonMultiple returns the least common multiple of b and a, which may be nil.
func commonMultiple(a, b *tree.Number) *tree.Number {
	if a == nil {
		return b
	}
	x, _ := new(big.Rat).SetString(a.Text)
	y, _ := new(big.Rat).SetString(b.Text)
	x.Mul(x, new(big.Rat).SetInt(new(big.Rat).Quo(x, y).Denom()))
	places, _ := x.FloatPrec()
	multiple, err := tree.ParseLiteral(x.FloatString(places))
	if err != nil {
		return &tree.Number{Text: x.FloatString(places)} // the judge refuses it for its size
	}
	return &multiple
}

var nouns = map[tree.Type]string{
	tree.Boolean: "a boolean", tree.Integer: "an integer", tree.Numeric: "a number",
	tree.String: "a string", tree.Array: "an array", tree.Object: "an object", tree.Any: "a union or an object",
}

// constrain applies to s the constraints of one declaration.
func (b *builder) constrain(s *tree.Schema, v model.Value) {
	if v.Type.Innermost().Kind == model.Invalid {
		return
	}
	for _, d := range v.Notes.Set {
		if _, isKeyword := keywords[d.Name]; isKeyword {
			b.narrow(s, d, v.Type)
		}
	}
	for _, d := range v.Notes.Only(directive.Enum) {
		b.enum(elements(s), d, v.Type.Innermost())
	}
	if d := v.Notes.Get(directive.Schema); d != nil && !shapeIsUnknown(v.Type) {
		b.diags.Add(d.Pos, "%s is for a value with its own MarshalJSON or UnmarshalJSON, "+
			"but the schema of %s is known; use the other directives", d, v.Type.Innermost().Display)
	}
	if d := v.Notes.Get(directive.Union); d != nil && v.Type.Kind != model.Union {
		b.diags.Add(d.Pos, "%s belongs on the declaration of an interface type, which %s is not", d, v.Type.Display)
	}
}

// shapeIsUnknown reports whether t is or holds something that a //tool:schema can describe.
func shapeIsUnknown(t *model.Type) bool {
	kind := t.Innermost().Kind
	hasCodec := slices.ContainsFunc(t.Chain(), func(t *model.Type) bool { return t.OwnCodec })
	return hasCodec || kind == model.Any || kind == model.Raw
}

// target returns the part of s that k would narrow, and reports whether that has
// the JSON type which k is for.
func (k keyword) target(s *tree.Schema) (*tree.Schema, bool) {
	target := elements(s)
	if k.appliesTo == tree.Array {
		target = withoutNull(s)
	}
	isInteger := target.Type == tree.Integer && k.appliesTo == tree.Numeric
	return target, target.Type == k.appliesTo || isInteger || target.IsAny()
}

// narrow applies d, one of the keywords, to s, the schema of t.
func (b *builder) narrow(s *tree.Schema, d *directive.Directive, t *model.Type) {
	k := keywords[d.Name]
	switch target, applies := k.target(s); {
	case !applies:
		b.diags.Add(d.Pos, "%s applies to %s, but the value is %s (%s); %s",
			d, nouns[k.appliesTo], nouns[target.Type], t.Display, counterpart(d.Name, withoutNull(s).Type))
	case d.Name == directive.Format && target.Format != "" && target.Format != d.Text:
		b.diags.Add(d.Pos, "%s contradicts the format %s of %s; remove it", d, target.Format, t.Display)
	case d.Name == directive.Format && slices.Contains(target.Patterns, durationPattern):
		b.diags.Add(d.Pos, `%s contradicts the form of %s, which is such as "1m30s"; remove it`, d, t.Display)
	default:
		wasPossible := !impossible(target)
		k.narrow(target, d)
		if wasPossible && impossible(target) {
			b.diags.Add(d.Pos, "%s %s contradicts the other limits on %s, so that no value would fit; change one",
				d, d.Text, t.Display)
		}
	}
}

// counterpart names the bound like the given one that suits a JSON type.
func counterpart(name directive.Name, t tree.Type) string {
	endings := map[tree.Type]string{
		tree.Integer: "imum", tree.Numeric: "imum", tree.String: "Length", tree.Array: "Items",
	}
	ending := endings[t]
	if end := string(name[:len("min")]); ending != "" && (end == "min" || end == "max") {
		return "did you mean //tool:" + end + ending + "?"
	}
	return "remove it"
}

// withoutNull returns the one alternative of s that is not null, or else s.
func withoutNull(s *tree.Schema) *tree.Schema {
	if len(s.AnyOf) == 2 && s.AnyOf[1].Type == tree.Null {
		return s.AnyOf[0]
	}
	return s
}

// elements returns the innermost elements of an array or a map, or else s.
func elements(s *tree.Schema) *tree.Schema {
	s = withoutNull(s)
	switch {
	case s.Items != nil:
		return elements(s.Items)
	case s.Values != nil:
		return elements(s.Values)
	}
	return s
}

// impossible reports whether the limits of s leave no value between them.
func impossible(s *tree.Schema) bool {
	order := func(low, high *tree.Number) int {
		if low == nil || high == nil {
			return -1
		}
		return low.Compare(high)
	}
	crossed := func(least, most *int) bool { return least != nil && most != nil && *least > *most }
	return order(s.Minimum, s.Maximum) > 0 || order(s.ExclusiveMinimum, s.Maximum) >= 0 ||
		order(s.Minimum, s.ExclusiveMaximum) >= 0 || order(s.ExclusiveMinimum, s.ExclusiveMaximum) >= 0 ||
		crossed(s.MinLength, s.MaxLength) || crossed(s.MinItems, s.MaxItems)
}

// enum limits s, the schema of t, to the values of d.
func (b *builder) enum(s *tree.Schema, d *directive.Directive, t *model.Type) {
	values := d.Words
	if values == nil {
		for _, constant := range t.Constants {
			if s.Enum == nil || slices.Contains(s.Enum, constant.Value) {
				values = append(values, constant.Value)
			}
		}
	}
	if s.IsAny() {
		s.Type = tree.Numeric
		if strings.ContainsAny(d.Text, "\"`") || slices.ContainsFunc(values, notNumber) {
			s.Type = tree.String
		}
	}
	switch {
	case !slices.Contains([]tree.Type{tree.String, tree.Integer, tree.Numeric, tree.Boolean}, s.Type):
		b.diags.Add(d.Pos, "%s applies to strings and numbers, but %s gives %s; remove it", d, t.Display, nouns[s.Type])
		return
	case values == nil:
		b.diags.Add(d.Pos, "%s finds no exported constant of type %s; declare some with that type, or list the values",
			d, t.Display)
		return
	}

	checker, err := tree.Parse(s.Source())
	seen := map[string]bool{}
	var enum []string
	for _, value := range values {
		literal := value
		isWord := notNumber(value) && value != "true" && value != "false"
		if s.Type == tree.String || isWord {
			literal = quoteJSON(value)
		}
		if problem := misfit(checker, err, literal); problem != "" {
			b.diags.Add(d.Pos, "%s: the value %s does not fit %s: %s", d, literal, t.Display, problem)
		} else if !seen[value] {
			enum, seen[value] = append(enum, value), true
		}
	}
	s.Enum = enum
}

func notNumber(text string) bool {
	_, err := tree.ParseNumber(text)
	return err != nil
}
