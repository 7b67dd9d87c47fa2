package loosen

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/jsondoc"
	"github.com/toolgen/toolgen/internal/tree"
)

// A Loss is a keyword of the original that the result does not keep, or keeps in part.
type Loss struct {
	At      *tree.Schema // the node of the result that it was about
	Keyword *jsondoc.Value
	Text    string // such as `"not": {"const":"x"} is not checked`

	root    *jsondoc.Value
	beside  []*jsondoc.Value // other keywords that may have been weakened with it
	partial bool             // it held for only some of the alternatives that At stands for
}

// Constraint returns the whole keyword, as in `not: {"const":"x"}`. It returns ""
// for a default, which restricts nothing.
func (l Loss) Constraint() string {
	if l.Keyword.Key == "default" {
		return ""
	}
	return l.Keyword.Key + ": " + string(l.Keyword.JSON())
}

// Meaning returns text that two losses share only if they let the same values through.
// Unlike the Constraint, it covers the definitions that the keyword refers to, and
// does not depend on annotations or on the order of keys.
func (l Loss) Meaning() string {
	w := meaningWriter{root: l.root, followed: map[*jsondoc.Value]int{}}
	fmt.Fprint(&w, l.partial)
	w.keyword(l.Keyword)
	for _, keyword := range sortedByKey(l.beside) {
		w.keyword(keyword)
	}
	return w.String()
}

type meaningWriter struct {
	strings.Builder
	root     *jsondoc.Value
	followed map[*jsondoc.Value]int // numbers the targets of references, which ends cycles
}

func (w *meaningWriter) keyword(keyword *jsondoc.Value) {
	fmt.Fprintf(w, "%q(", keyword.Key)
	switch keyword.Key {
	case "const", "enum", "dependentRequired":
		w.Write(keyword.JSON())
	case "properties", "patternProperties", "dependentSchemas", "dependencies":
		for _, member := range sortedByKey(keyword.Items) {
			fmt.Fprintf(w, "%q", member.Key)
			w.schema(member)
		}
	case "$ref", "$dynamicRef", "$recursiveRef":
		w.reference(keyword)
	default:
		w.schema(keyword)
	}
	w.WriteByte(')')
}

func (w *meaningWriter) reference(ref *jsondoc.Value) {
	target := w.root.Resolve(ref.Str())
	switch number, known := w.followed[target]; {
	case target == nil:
		w.Write(ref.JSON())
	case known:
		fmt.Fprint(w, number)
	default:
		w.followed[target] = len(w.followed)
		w.schema(target)
	}
}

// schema writes a schema, a list of them, or a plain value.
func (w *meaningWriter) schema(s *jsondoc.Value) {
	w.WriteByte(byte(s.Kind))
	fmt.Fprintf(w, "%q", s.Text)
	for _, item := range sortedByKey(s.Items) {
		switch {
		case s.Is('['):
			w.schema(item)
		case !isAnnotation(item):
			w.keyword(item)
		}
	}
	w.WriteByte(';')
}

// sortedByKey sorts the members of an object, and leaves the elements of an array in order.
func sortedByKey(values []*jsondoc.Value) []*jsondoc.Value {
	return slices.SortedStableFunc(slices.Values(values), func(a, b *jsondoc.Value) int {
		return cmp.Compare(a.Key, b.Key)
	})
}

const notChecked = "is not checked"

// lose records what became of a keyword about node.
func (c *converter) lose(node *tree.Schema, keyword *jsondoc.Value, outcome string, beside ...*jsondoc.Value) {
	const shown = 200
	value := []rune(string(keyword.JSON()))
	c.steps += len(value) / shown
	if len(value) > shown {
		value = append(value[:shown], '…')
	}
	text := fmt.Sprintf("%q: %s %s", keyword.Key, string(value), outcome)
	c.record(node, Loss{Keyword: keyword, Text: text, beside: beside})
}

// loseChoice records that a list of alternatives, which stands among parts, no longer holds as it did.
func (c *converter) loseChoice(node *tree.Schema, choice *jsondoc.Value, parts []*jsondoc.Value, outcome string) {
	text := fmt.Sprintf("%q is loosened: %s", choice.Key, outcome)
	c.record(node, Loss{Keyword: choice, Text: text, beside: c.mergedWith(choice, parts)})
}

// mergedWith returns the keywords of parts that a merge of the alternatives of choice may
// weaken. It leaves alone "required", and the properties that no alternative describes.
func (c *converter) mergedWith(choice *jsondoc.Value, parts []*jsondoc.Value) (weakened []*jsondoc.Value) {
	inner := c.gather(nil, choice.Items...)
	_, described := propertiesOf(inner)
	mayReachAny := keywords(inner, "anyOf", "oneOf", "additionalProperties", "patternProperties") != nil
	for _, part := range parts {
		for _, keyword := range part.Items {
			switch {
			case keyword == choice, isAnnotation(keyword):
			case keyword.Key == "required", keyword.Key == "allOf", keyword.Key == "$ref":
			case keyword.Key == "properties" && !mayReachAny:
				untouched := func(p *jsondoc.Value) bool { return described[p.Key] == nil }
				touched := slices.DeleteFunc(slices.Clone(keyword.Items), untouched)
				weakened = append(weakened, jsondoc.Object(keyword.Pos, touched...).Named(keyword.Key))
			default:
				weakened = append(weakened, keyword)
			}
		}
	}
	return weakened
}

// record adds losses to node, each keyword once.
func (c *converter) record(node *tree.Schema, losses ...Loss) {
	for _, loss := range losses {
		if !slices.ContainsFunc(c.losses[node], func(l Loss) bool { return l.Keyword == loss.Keyword }) {
			c.losses[node] = append(slices.Clip(c.losses[node]), loss)
		}
	}
}

// recordPartial adds to node the losses of one of its alternatives.
func (c *converter) recordPartial(node *tree.Schema, losses []Loss) {
	for _, loss := range losses {
		loss.partial = true
		c.record(node, loss)
	}
}
