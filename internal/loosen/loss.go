package loosen

import (
	"fmt"
	"slices"

	"github.com/toolgen/toolgen/internal/jsondoc"
	"github.com/toolgen/toolgen/internal/tree"
)

// A Loss is a keyword of the original that the result does not keep, or keeps in part.
type Loss struct {
	At      *tree.Schema // the node of the result that it was about
	Keyword *jsondoc.Value
	Text    string // such as `"not": {"const":"x"} is not checked`

	original *original
	beside   []*jsondoc.Value // other keywords that may have been weakened with it
	partial  bool             // it held for only some of the alternatives that At stands for
}

// Constraint returns the whole keyword, as in `not: {"const":"x"}`. It returns ""
// for a default, which restricts nothing.
func (l Loss) Constraint() string {
	if l.Keyword.Key == "default" {
		return ""
	}
	return l.Keyword.Key + ": " + string(l.Keyword.JSON())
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
