package describe

import (
	"slices"
	"strings"

	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/internal/tree"
)

func (b *builder) reference(t *model.Type, at place) *tree.Schema {
	if b.defs[t] == nil {
		b.defs[t] = &tree.Def{Name: b.defName(t.Name), Schema: &tree.Schema{}}
		b.defs[t].Schema = b.value(model.Value{Type: t}, place{path: at.path, pos: at.pos, expand: true})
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

// recursiveTypes returns types within root such that every cycle has one.
func recursiveTypes(root *model.Type) map[*model.Type]bool {
	recursive, open, done := map[*model.Type]bool{}, map[*model.Type]bool{}, map[*model.Type]bool{}
	var visit func(*model.Type)
	visit = func(outer *model.Type) {
		chain := outer.Chain()
		t := chain[len(chain)-1]
		if t.Elem != nil { // it holds itself with no struct between, as type Tree []Tree does
			for _, link := range chain[slices.Index(chain, t.Elem):] {
				recursive[link] = len(link.Layers()) == 1
			}
		}
		if recursive[t] = recursive[t] || open[t]; open[t] || done[t] {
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
	return recursive
}
