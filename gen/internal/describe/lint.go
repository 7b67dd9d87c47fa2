package describe

import (
	"cmp"
	"go/token"

	"github.com/toolgen/toolgen/gen/internal/directive"
	"github.com/toolgen/toolgen/gen/internal/lint"
	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/internal/tree"
	"github.com/toolgen/toolgen/runtime/schema"
)

// lintTool returns the tool whose input b has built, as the linter takes it.
func (b *builder) lintTool() lint.Tool {
	tool := b.tool
	t := lint.Tool{
		Name:        tool.Name,
		Description: tool.Description,
		Effect:      string(tool.Effect),
		Approval:    tool.Effect == schema.Destructive || tool.Notes.Has(directive.Approve),
		Params:      b.lintParams(tool.Input, "", tool.Pos, map[*tree.Def]bool{}),
		Size:        tool.Size(),
		Nolint:      append(tool.Notes.Nolint(), valueNolint(tool.Args.Value)...),
		Pos:         tool.Pos,
		EffectPos:   tool.Notes.Get(directive.Name(tool.Effect)).Pos,
	}
	if tool.Description != "" {
		t.DocPos = tool.DocPos
	}
	if d := tool.Notes.Get(directive.Description); d != nil {
		t.DocPos = d.Pos
	}
	if d := tool.Notes.Get(directive.Rename); d != nil {
		t.NamePos = d.Pos
	}
	for _, injection := range tool.Injections {
		t.Injected = append(t.Injected, injection.Key)
	}
	return t
}

// lintParams returns the properties of the objects that s is or holds.
func (b *builder) lintParams(s *tree.Schema, path string, pos token.Position, seen map[*tree.Def]bool) (params []lint.Param) {
	switch {
	case s.Ref != nil && !seen[s.Ref]:
		seen[s.Ref] = true
		return b.lintParams(s.Ref.Schema, path, pos, seen)
	case s.Items != nil || s.Values != nil:
		return b.lintParams(cmp.Or(s.Items, s.Values), path+"/*", pos, seen)
	}
	for _, member := range s.AnyOf {
		params = append(params, b.lintParams(member, path, pos, seen)...)
	}
	for _, property := range s.Properties {
		leaf := elements(property.Schema)
		p := lint.Param{
			Name:        property.Name,
			Description: cmp.Or(property.Schema.Description, leaf.Description),
			Path:        path + "/" + property.Name,
			Type:        string(leaf.Type),
			Array:       withoutNull(property.Schema).Type == tree.Array,
			Enum:        leaf.Enum,
			Format:      leaf.Format,
			Required:    property.Required,
			Pos:         pos,
		}
		if leaf.Ref != nil {
			p.Description = cmp.Or(p.Description, leaf.Ref.Schema.Description)
		}
		if leaf.Patterns != nil {
			p.Pattern = leaf.Patterns[0].String()
		}
		if from, declared := b.origins[property.Schema]; declared {
			p.Pos, p.ForeignTags, p.Nolint = from.pos, from.ForeignTags, valueNolint(from.Value)
			p.GoType, p.TakesNull = from.Type.Display, property.Schema.TakesNull()
			if !from.Field.Pos.IsValid() { // a library's, on which the user cannot comment
				p.Nolint = append(p.Nolint, "undescribed-parameter")
			}
			if t := from.Type.Innermost(); t.Kind == model.String && leaf.Enum == nil {
				for _, constant := range t.Constants {
					p.Constants = append(p.Constants, constant.Value)
				}
			}
		} else { // a union's tag, or part of a //tool:schema: there is no line to put a comment on
			p.Nolint = []string{"undescribed-parameter"}
		}
		p.Params = b.lintParams(property.Schema, p.Path, p.Pos, seen)
		params = append(params, p)
	}
	return params
}

func valueNolint(v model.Value) []string {
	rules := v.Notes.Nolint()
	for _, t := range v.Type.Chain() {
		rules = append(rules, t.Notes.Nolint()...)
	}
	return rules
}
