package describe

import (
	"go/token"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/gen/internal/directive"
	"github.com/toolgen/toolgen/gen/internal/lint"
	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/internal/tree"
	"github.com/toolgen/toolgen/runtime/schema"
)

// lintTool returns a tool as the linter takes it, from the builders of its input
// and its output. The second is nil if the tool returns no JSON.
func lintTool(in, out *builder) lint.Tool {
	tool := in.tool
	effect := tool.Notes.Get(directive.Name(tool.Effect))
	t := lint.Tool{
		Name:        tool.Name,
		Title:       tool.Title,
		Description: tool.Description,
		Effect:      string(tool.Effect),
		Approval:    tool.Effect == schema.Destructive || tool.Notes.Has(directive.Approve),
		Params:      in.lintParams(tool.Args.Value),
		Size:        tool.Size(),
		Nolint:      tool.Notes.Nolint(),
		Pos:         tool.Pos,
		EffectPos:   effect.Pos,
		EffectEnd:   after(effect.Pos, effect.String()),
	}
	if out != nil {
		t.Results = out.lintParams(tool.Result.Value)
		t.OutputSize = len(tool.Output.JSON())
	}
	if tool.Description != "" {
		t.DocPos = tool.DocPos
	}
	if d := tool.Notes.Get(directive.Description); d != nil {
		t.DocPos = d.Pos
	}
	for _, injection := range tool.Injections {
		t.Injected = append(t.Injected, injection.Key)
	}
	return t
}

// after returns the end of a text that starts at pos and has no line break.
func after(pos token.Position, text string) token.Position {
	pos.Offset += len(text)
	pos.Column += len(text)
	return pos
}

// lintParams returns the properties of the schema that b has built for v. That
// includes the levels that an output schema leaves out, since a result has them.
func (b *builder) lintParams(v model.Value) []lint.Param {
	root := b.whole
	r := lintReader{builder: b, owners: map[*model.Field]*model.Type{}}
	r.noteOwner(v.Type)
	params := lint.Walk(root, r.node)
	// What is said of the whole value holds for each of its properties.
	for i := range params {
		params[i].Nolint = append(params[i].Nolint, valueNolint(v)...)
		params[i].Secret = params[i].Secret || root.Secret || elements(root).Secret
	}
	whole := lint.Param{Params: params, Pos: b.tool.Pos}
	if !b.output {
		whole.Go.Path = b.tool.Args.GoPath()
	}
	placeProperties(&whole)
	return params
}

// placeProperties completes what the properties of p know of where they are. An
// origin cannot say it all, since a type in "$defs" has one for all its uses.
func placeProperties(p *lint.Param) {
	for i := range p.Params {
		inner := &p.Params[i]
		if !inner.Pos.IsValid() { // it has no declaration, as a union's tag or a part of a //tool:schema
			inner.Pos = p.Pos
		}
		inner.Go.Path = strings.Trim(p.Go.Path+"."+inner.Go.Path, ".")
		placeProperties(inner)
	}
}

// A lintReader gives the linter the levels of a builder's schema, from the root down.
type lintReader struct {
	*builder
	owners map[*model.Field]*model.Type // the declared structs, by their fields
}

// noteOwner records the declared struct that t is or holds, or those of its union.
func (r lintReader) noteOwner(t *model.Type) {
	t = t.Innermost()
	candidates := []*model.Type{t}
	for _, member := range t.Members {
		candidates = append(candidates, member.Type.Innermost())
	}
	for _, owner := range candidates {
		if owner.Local == "" || owner.Go == nil {
			continue
		}
		for i := range owner.Fields {
			r.owners[&owner.Fields[i]] = owner
		}
	}
}

func (r lintReader) node(s *tree.Schema) lint.Node[*tree.Schema] {
	node := lint.Node[*tree.Schema]{Keywords: lintKeywords(s), Items: s.Items, Values: s.Values, Members: s.AnyOf}
	if s.Ref != nil {
		node.Ref = s.Ref.Schema
	}
	onLine := map[int]int{r.tool.Pos.Line: 1} // how many declarations start on each
	for _, property := range s.Properties {
		onLine[r.origins[property.Schema].pos.Line]++
	}
	for _, property := range s.Properties {
		param := lint.Param{Name: property.Name, Required: property.Required}
		if from, declared := r.origins[property.Schema]; declared {
			param.Pos = from.pos
			param.Nolint = valueNolint(from.Value)
			param.Go = declaration(from, property.Schema)
			if owner := r.owners[from.Field]; owner != nil {
				param.Go.Owner, param.Go.OwnerPath = blankDeclaration(owner), from.GoPath()
			}
			// The parameters of a function that is a tool by a blank declaration are all at the blank.
			param.Go.Editable = from.Field.Pos.IsValid() && from.Field.Pos != r.tool.Pos
			if param.Go.Editable {
				param.End = after(param.Pos, param.Go.Name)
			}
			r.noteOwner(from.Type)
			param.Go.OwnLine = onLine[from.pos.Line] == 1
		}
		node.Properties = append(node.Properties, lint.Property[*tree.Schema]{Param: param, Schema: property.Schema})
	}
	return node
}

func declaration(from origin, s *tree.Schema) lint.Declaration {
	d := lint.Declaration{
		Name:        from.Key,
		Type:        from.Type.Display,
		Path:        from.GoPath(), // within its struct; placeProperties completes it
		TakesNull:   s.TakesNull(),
		ForeignTags: from.ForeignTags,
	}
	if len(from.Path) > 0 {
		d.Name = from.Path[len(from.Path)-1].SourceName()
	}
	if t := from.Type.Innermost(); t.Kind == model.String && elements(s).Enum == nil {
		for _, constant := range t.Constants {
			d.Constants = append(d.Constants, constant.Value)
		}
	}
	return d
}

func lintKeywords(s *tree.Schema) lint.Keywords {
	k := lint.Keywords{
		Description: s.Description,
		Array:       s.Type == tree.Array,
		Enum:        s.Enum,
		Format:      s.Format,
		Default:     s.Default,
		Secret:      s.Secret,
		OtherText:   s.Examples,
		Bounds:      map[string]float64{},
	}
	if s.Type != tree.Array && s.Type != tree.Null {
		k.Type = string(s.Type)
	}
	if s.Patterns != nil {
		k.Pattern = s.Patterns[0].String()
	}
	for keyword, bound := range map[string]*tree.Number{
		"minimum": s.Minimum, "exclusiveMinimum": s.ExclusiveMinimum,
		"maximum": s.Maximum, "exclusiveMaximum": s.ExclusiveMaximum,
	} {
		if bound != nil {
			k.Bounds[keyword] = bound.Float
		}
	}
	for keyword, bound := range map[string]*int{
		"minLength": s.MinLength, "maxLength": s.MaxLength, "minItems": s.MinItems, "maxItems": s.MaxItems,
	} {
		if bound != nil {
			k.Bounds[keyword] = float64(*bound)
		}
	}
	return k
}

// valueNolint returns the rules that are switched off on v or on its type.
func valueNolint(v model.Value) []string {
	rules := v.Notes.Nolint()
	for _, t := range v.Type.Chain() {
		rules = slices.Concat(rules, t.Notes.Nolint())
	}
	return rules
}
