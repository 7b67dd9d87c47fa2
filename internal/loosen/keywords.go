package loosen

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/toolgen/toolgen/internal/formats"
	"github.com/toolgen/toolgen/internal/jsondoc"
	"github.com/toolgen/toolgen/internal/tree"
	"github.com/toolgen/toolgen/internal/words"
)

// typeNames has JSON Schema's names, and those that people bring from Python.
var typeNames = map[string]tree.Type{
	"null": tree.Null, "boolean": tree.Boolean, "integer": tree.Integer, "number": tree.Numeric,
	"string": tree.String, "array": tree.Array, "object": tree.Object,
	"none": tree.Null, "bool": tree.Boolean, "int": tree.Integer, "float": tree.Numeric, "double": tree.Numeric,
	"str": tree.String, "list": tree.Array, "tuple": tree.Array, "dict": tree.Object, "any": tree.Any,
}

// typed returns the node for parts that leave no choice of alternatives. It is a
// union all the same if they allow several types.
func (c *converter) typed(parts []*jsondoc.Value) *tree.Schema {
	c.steps++
	types, unknown := typesOf(parts)
	if types != nil && len(types) == 0 {
		return nil
	}
	values, enum := enumOf(parts)
	if len(values) == 0 && len(keywords(parts, "enum", "const")) > 1 {
		return nil
	}
	if types == nil {
		types = impliedTypes(parts, values)
	}
	fitsAType := func(v *jsondoc.Value) bool {
		return slices.ContainsFunc(types, func(t tree.Type) bool { return hasType(v, t) })
	}
	isContainer := func(v *jsondoc.Value) bool { return v.Is('{') || v.Is('[') }
	canEnforce := slices.ContainsFunc(values, fitsAType) && !slices.ContainsFunc(values, isContainer)
	if enum != nil && !canEnforce {
		unknown, values = append(unknown, enum), nil
	}
	if anySays(parts, "nullable") {
		types = append(types, tree.Null)
	}

	var members []*tree.Schema
	for _, t := range types {
		node := &tree.Schema{Type: t, Enum: enumText(values, t)}
		// Authors who add null to the types often forget to add it to the enum.
		if values == nil || node.Enum != nil || t == tree.Null {
			c.restrict(node, parts)
			members = append(members, node)
		}
	}
	node := c.union(members...)
	for _, keyword := range unknown {
		c.lose(node, keyword, notChecked)
	}
	return node
}

// typesOf returns the types that all the parts allow, or nil for any, and the
// "type" keywords that it could not read.
func typesOf(parts []*jsondoc.Value) (types []tree.Type, unknown []*jsondoc.Value) {
	for _, keyword := range keywords(parts, "type") {
		names := keyword.Items
		if !keyword.Is('[') {
			names = []*jsondoc.Value{keyword}
		}
		var own []tree.Type
		for _, name := range names {
			t, known := typeNames[strings.ToLower(name.Str())]
			if !known {
				unknown = append(unknown, keyword)
			}
			own = append(own, t)
		}
		if own != nil && !slices.Contains(own, tree.Any) {
			types = commonTypes(types, own)
		}
	}
	return types, unknown
}

// commonTypes returns the types that are in both lists, of which a may be nil for all.
func commonTypes(a, b []tree.Type) []tree.Type {
	common := []tree.Type{}
	for _, t := range b {
		switch {
		case slices.Contains(common, t):
		case a == nil, slices.Contains(a, t), t == tree.Integer && slices.Contains(a, tree.Numeric):
			common = append(common, t)
		case t == tree.Numeric && slices.Contains(a, tree.Integer):
			common = append(common, tree.Integer)
		}
	}
	return common
}

// impliedTypes returns the types that parts without a "type" are about.
func impliedTypes(parts, values []*jsondoc.Value) []tree.Type {
	var types []tree.Type
	for _, v := range values {
		for _, t := range []tree.Type{tree.String, tree.Numeric, tree.Boolean, tree.Null, tree.Array, tree.Object} {
			if hasType(v, t) && !slices.Contains(types, t) {
				types = append(types, t)
			}
		}
	}
	listsRequired := slices.ContainsFunc(keywords(parts, "required"), func(v *jsondoc.Value) bool {
		return len(v.Items) > 0
	})
	aboutKeys := keywords(parts, "properties", "additionalProperties", "patternProperties", "propertyNames")
	switch {
	case types != nil:
		return types
	case listsRequired || aboutKeys != nil:
		return []tree.Type{tree.Object}
	case keywords(parts, "items", "prefixItems") != nil:
		return []tree.Type{tree.Array}
	}
	return []tree.Type{tree.Any}
}

func hasType(v *jsondoc.Value, t tree.Type) bool {
	switch v.Kind {
	case '"':
		return t == tree.String
	case '0':
		n, err := tree.ParseNumber(v.Text)
		return err == nil && (t == tree.Numeric || (t == tree.Integer && n.IsInteger()))
	case 't', 'f':
		return t == tree.Boolean
	case '[':
		return t == tree.Array
	case '{':
		return t == tree.Object
	}
	return t == tree.Null
}

// enumOf returns the values that every "enum" and "const" of the parts allows,
// and the last such keyword.
func enumOf(parts []*jsondoc.Value) (values []*jsondoc.Value, last *jsondoc.Value) {
	for _, part := range parts {
		for _, keyword := range []*jsondoc.Value{part.Get("enum"), part.Member("const")} {
			if keyword == nil {
				continue
			}
			own := keyword.Items
			if keyword.Key == "const" {
				own = []*jsondoc.Value{keyword}
			}
			if last != nil {
				allowed := words.Set{}
				for _, v := range values {
					allowed[identity(v)] = true
				}
				ruledOut := func(v *jsondoc.Value) bool { return !allowed.Has(identity(v)) }
				own = slices.DeleteFunc(slices.Clone(own), ruledOut)
			}
			values, last = own, keyword
		}
	}
	return values, last
}

// identity returns the same text for equal values, such as 1 and 1.0.
func identity(v *jsondoc.Value) string {
	if n, err := tree.ParseNumber(v.Text); v.Is('0') && err == nil {
		return n.Plain()
	}
	return string(v.JSON())
}

// enumText returns the values of type t, each once, as [tree.Schema.Enum] has them.
func enumText(values []*jsondoc.Value, t tree.Type) (enum []string) {
	seen := words.Set{}
	for _, v := range values {
		if t != tree.Null && hasType(v, t) && !seen.Has(identity(v)) {
			seen[identity(v)] = true
			enum = append(enum, v.Text)
		}
	}
	return enum
}

// restrict gives node the keywords of the parts that apply to its type.
func (c *converter) restrict(node *tree.Schema, parts []*jsondoc.Value) {
	is := func(types ...tree.Type) bool { return node.Type == tree.Any || slices.Contains(types, node.Type) }
	if is(tree.Integer, tree.Numeric) {
		c.numberKeywords(node, parts)
	}
	if is(tree.String) {
		c.stringKeywords(node, parts)
	}
	if is(tree.Array) {
		node.MinItems = c.count(node, keywords(parts, "minItems"), +1)
		node.MaxItems = c.count(node, keywords(parts, "maxItems"), -1)
		node.UniqueItems = anySays(parts, "uniqueItems")
	}
	switch node.Type {
	case tree.Array:
		node.Items = c.items(node, parts)
	case tree.Object:
		c.objectKeywords(node, parts)
	}
}

// plainFormats say no more than the type does.
var plainFormats = words.NewSet("int64 int integer double float number string text enum")

func (c *converter) numberKeywords(node *tree.Schema, parts []*jsondoc.Value) {
	node.Minimum, node.ExclusiveMinimum = c.bounds(node, parts, "minimum", "exclusiveMinimum", +1)
	node.Maximum, node.ExclusiveMaximum = c.bounds(node, parts, "maximum", "exclusiveMaximum", -1)
	for _, keyword := range keywords(parts, "multipleOf") {
		n, err := tree.ParseNumber(keyword.Text)
		switch {
		case err == nil && n.Sign() > 0 && (node.MultipleOf == nil || n.IsMultipleOf(node.MultipleOf)):
			node.MultipleOf = &n
		default:
			c.lose(node, keyword, notChecked)
		}
	}
	for _, keyword := range keywords(parts, "format") {
		if node.Type != tree.Any && !plainFormats.Has(keyword.Text) {
			c.lose(node, keyword, notChecked)
		}
	}
}

// bounds returns the tightest limits on one side of a number. Before draft 6,
// the exclusive keyword was a flag on the other.
func (c *converter) bounds(node *tree.Schema, parts []*jsondoc.Value, name, exclusiveName string, direction int) (
	inclusive, exclusive *tree.Number,
) {
	var closed, open []*jsondoc.Value
	for _, part := range parts {
		switch flag := part.Get(exclusiveName); {
		case flag.Is('t'):
			open = append(open, part.Get(name))
		case flag.Is('f'):
			closed = append(closed, part.Get(name))
		default:
			closed, open = append(closed, part.Get(name)), append(open, flag)
		}
	}
	return c.tightest(node, closed, direction), c.tightest(node, open, direction)
}

// tightest returns the limit that lies furthest in the given direction, or nil.
// A limit may be written as a string, as Gemini's are.
func (c *converter) tightest(node *tree.Schema, limits []*jsondoc.Value, direction int) *tree.Number {
	var best *tree.Number
	for _, limit := range limits {
		if limit == nil {
			continue
		}
		n, err := tree.ParseNumber(limit.Text)
		if err != nil {
			c.lose(node, limit, notChecked)
		} else if best == nil || n.Compare(best) == direction {
			best = &n
		}
	}
	return best
}

// count is tightest for a number of characters or elements.
func (c *converter) count(node *tree.Schema, limits []*jsondoc.Value, direction int) *int {
	limit := c.tightest(node, limits, direction)
	if limit == nil {
		return nil
	}
	n, err := strconv.ParseUint(limit.Plain(), 10, 31)
	if err != nil {
		c.lose(node, limits[0], notChecked)
		return nil
	}
	return new(int(n))
}

func (c *converter) stringKeywords(node *tree.Schema, parts []*jsondoc.Value) {
	node.MinLength = c.count(node, keywords(parts, "minLength"), +1)
	node.MaxLength = c.count(node, keywords(parts, "maxLength"), -1)
	for _, keyword := range keywords(parts, "pattern") {
		pattern, err := tree.ParsePattern(goSyntax(keyword.Text))
		switch {
		case err != nil || !keyword.Is('"'):
			c.lose(node, keyword, "is not a pattern that Go reads, so it "+notChecked)
		case keyword.Text != "":
			node.Patterns = append(node.Patterns, pattern)
		}
	}
	for _, keyword := range keywords(parts, "format") {
		_, enforced := formats.Lookup(keyword.Text)
		switch {
		case enforced && cmp.Or(node.Format, keyword.Text) == keyword.Text:
			node.Format = keyword.Text
		case keyword.Text == "base64" && keywords(parts, "contentEncoding") != nil: // zod says it twice
		case !plainFormats.Has(keyword.Text):
			c.lose(node, keyword, notChecked)
		}
	}
	for _, keyword := range keywords(parts, "contentEncoding") {
		if keyword.Text == "base64" {
			node.Base64 = true
		} else {
			c.lose(node, keyword, notChecked)
		}
	}
}

// foreignSyntax matches an escape, the start of a named group, or ECMA-262's class of all characters.
var foreignSyntax = regexp.MustCompile(`\\u[0-9a-fA-F]{4}|\\.|\(\?P?<[A-Za-z_]\w*>|\[\^\]`)

// goSyntax respells what ECMA-262 or Python writes otherwise than Go.
func goSyntax(pattern string) string {
	return foreignSyntax.ReplaceAllStringFunc(pattern, func(match string) string {
		switch {
		case match[0] == '(':
			return "(?:"
		case match[0] == '[':
			return `[\s\S]`
		case len(match) != len(`\u0000`):
			return match
		}
		code, _ := strconv.ParseUint(match[2:], 16, 16) // the expression has checked it
		switch r := rune(code); {
		case r <= 0xFF:
			return fmt.Sprintf(`\x%02X`, r)
		case utf16.IsSurrogate(r):
			return match
		default:
			return string(r)
		}
	})
}
