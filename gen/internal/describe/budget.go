package describe

import (
	"math"
	"slices"

	"github.com/toolgen/toolgen/internal/tree"
)

// maxOutputBytes is the budget of one output schema, which an MCP client may put
// before its model on every request.
const maxOutputBytes = 4096

// withinBudget returns the output schema s, cut back if it is over the budget.
//
// Every cut keeps the schema true, because an object in an output schema allows
// any key that it does not list. And whatever held a secret stays marked, so that
// logs still leave it out.
func withinBudget(s *tree.Schema) *tree.Schema {
	fits := func(s *tree.Schema) bool { return len(s.JSON()) <= maxOutputBytes }
	if fits(s) {
		return s
	}
	levels := definitionLevels(s)
	cut := func(c cutter) *tree.Schema {
		c.defLevels, c.defs = levels, map[*tree.Def]*tree.Def{}
		return c.copy(s, 0)
	}

	// Keep as many levels as fit. Each level adds bytes, so this ends.
	var best *tree.Schema
	for depth := 1; ; depth++ {
		next := cut(cutter{depth: depth, width: math.MaxInt, prose: true})
		if !fits(next) || depth > maxOutputBytes {
			break
		}
		best = next
	}
	if best != nil {
		return best
	}

	// The top level alone is too large: it loses its prose, and then its last keys.
	for width := maxOutputBytes / len(`"a":{},`); width >= 0; width -= 1 + width/16 {
		if next := cut(cutter{depth: 1, width: width}); fits(next) {
			return next
		}
	}
	return &tree.Schema{Type: s.Type, Secret: s.HasSecret()}
}

// definitionLevels returns for each definition within root how many objects lie
// around its shallowest use.
func definitionLevels(root *tree.Schema) map[*tree.Def]int {
	levels := map[*tree.Def]int{}
	for level, nodes := 0, []*tree.Schema{root}; nodes != nil; level++ {
		var deeper []*tree.Schema
		for ; len(nodes) > 0; nodes = nodes[1:] {
			s := nodes[0]
			if s == nil {
				continue
			}
			if _, seen := levels[s.Ref]; s.Ref != nil && !seen {
				levels[s.Ref] = level
				nodes = append(nodes, s.Ref.Schema)
			}
			nodes = append(append(nodes, s.AnyOf...), s.Items, s.Values)
			for _, p := range s.Properties {
				deeper = append(deeper, p.Schema)
			}
		}
		nodes = deeper
	}
	return levels
}

// A cutter copies the upper levels of a schema.
type cutter struct {
	depth int  // how many levels of objects keep their properties
	width int  // how many properties each keeps
	prose bool // descriptions are kept

	defLevels map[*tree.Def]int
	defs      map[*tree.Def]*tree.Def // the copies
}

// copy returns what is kept of s, which lies within the given number of objects.
func (c *cutter) copy(s *tree.Schema, level int) *tree.Schema {
	if s == nil {
		return nil
	}
	if s.Ref != nil {
		return c.reference(s, level)
	}
	kept := &tree.Schema{Type: s.Type, Enum: s.Enum, Secret: s.Secret}
	if c.prose {
		kept.Description = s.Description
	}
	for _, member := range s.AnyOf {
		kept.AnyOf = append(kept.AnyOf, c.copy(member, level))
	}
	kept.Items, kept.Values = c.copy(s.Items, level), c.copy(s.Values, level)
	for i, p := range s.Properties {
		isTag := p.Required && len(p.Schema.Enum) == 1 // the members of a union need it to differ
		isKept := level < c.depth && (i < c.width || p.Schema.HasSecret())
		if isKept || isTag {
			p.Schema = c.copy(p.Schema, level+1)
			kept.Properties = append(kept.Properties, p)
		}
	}
	holdsSecret := func(p tree.Property) bool { return p.Schema.HasSecret() }
	if level >= c.depth && slices.ContainsFunc(s.Properties, holdsSecret) {
		kept.Secret = true
	}
	return kept
}

// reference is copy for a "$ref". A definition that would keep no property is
// shorter than a reference to it, so it takes the reference's place.
func (c *cutter) reference(s *tree.Schema, level int) *tree.Schema {
	def := s.Ref
	if c.defLevels[def] >= c.depth && def.Schema.Type == tree.Object && def.Schema.Values == nil {
		kept := c.copy(def.Schema, max(level, c.depth))
		kept.Description, kept.Secret = "", kept.Secret || s.Secret
		return kept
	}
	if c.defs[def] == nil {
		c.defs[def] = &tree.Def{Name: def.Name} // before its schema, which may lead back to it
		c.defs[def].Schema = c.copy(def.Schema, c.defLevels[def])
	}
	return &tree.Schema{Ref: c.defs[def], Secret: s.Secret}
}
