package describe

import (
	"slices"
	"strings"

	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/internal/tree"
)

// reference returns a "$ref" to t, whose definition it builds at the first use.
func (b *builder) reference(t *model.Type, at place) *tree.Schema {
	if b.defs[t] == nil {
		b.defs[t] = &tree.Def{Name: b.defName(t.Name), Schema: &tree.Schema{}}
		b.defs[t].Schema = b.value(model.Value{Type: t}, place{trail: at.trail, expand: true})
	}
	return &tree.Schema{Ref: b.defs[t]}
}

// defName returns a name that no other tool uses, since llama.cpp pools the
// definitions of all tools. A tool's own name cannot hold the dot.
func (b *builder) defName(name string) string {
	ascii := strings.Map(func(r rune) rune {
		if r > '~' {
			return '_'
		}
		return r
	}, name)
	return b.defNames.Claim(b.tool.Name + "." + ascii)
}

// definedTypes returns the types within root that go in "$defs": one on every
// cycle and, if repeated is set, each struct or union that has several uses.
func definedTypes(root *model.Type, repeated bool) map[*model.Type]bool {
	defined, open, done := map[*model.Type]bool{}, map[*model.Type]bool{}, map[*model.Type]bool{}
	var visit func(*model.Type)
	visit = func(outer *model.Type) {
		chain := outer.Chain()
		t := chain[len(chain)-1]
		if t.Elem != nil { // it holds itself with no struct between, as type Tree []Tree does
			for _, link := range chain[slices.Index(chain, t.Elem):] {
				defined[link] = len(link.Layers()) == 1
			}
		}
		hasParts := t.Fields != nil || t.Members != nil
		if open[t] || (done[t] && repeated && hasParts) {
			defined[t] = true
		}
		if open[t] || done[t] {
			return
		}

		open[t] = true
		fields := slices.Clone(t.Fields)
		for _, member := range t.Members {
			if t.TagKey == "" {
				visit(member.Type)
			} else { // it is spelled out, with its tag, wherever the union is
				fields = append(fields, member.Type.Fields...)
			}
		}
		for _, field := range fields {
			visit(field.Type)
		}
		open[t], done[t] = false, true
	}
	visit(root)
	return defined
}
