package describe

import (
	"fmt"
	"slices"

	"github.com/toolgen/toolgen/gen/internal/directive"
	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/internal/tree"
)

// applyTags narrows p by the struct tags of its field, which belongs to owner. It
// returns the parts of them that nothing enforces, each written as a tag.
func (b *builder) applyTags(p *tree.Property, owner *model.Type, field *model.Field, at place) (foreign []string) {
	if field.Type.Innermost().Kind == model.Invalid || b.tooLarge() {
		return nil
	}
	unread := slices.Clone(field.Tags.Unread)
	for _, d := range field.Tags.Keywords {
		if !b.applyKeyword(p.Schema, d, field, at) {
			unread = append(unread, string(d.Name)+"="+d.Text)
		}
	}
	for _, item := range unread {
		if item != "nullable" || p.Required { // null for an optional key is read as absent
			foreign = append(foreign, fmt.Sprintf("jsonschema:%q", item))
		}
	}

	if holdsRefusedZero(field) {
		p.Required, field.RefusesZero = true, true
	}
	excused := field.Tags.Checked || slices.Contains(owner.Notes.Nolint(), "foreign-tag")
	for _, list := range field.Tags.Rules {
		for _, rule := range b.applyRules(p, field, list.Rules, at) {
			if !excused {
				foreign = append(foreign, fmt.Sprintf("%s:%q", list.Key, rule))
			}
		}
	}
	return foreign
}

// applyKeyword applies d, from a jsonschema tag, to s, the schema of field. It
// reports whether d suits that schema.
func (b *builder) applyKeyword(s *tree.Schema, d *directive.Directive, field *model.Field, at place) bool {
	if overruled(d.Name, field) {
		return true
	}
	placed := *d
	placed.Pos = at.pos
	if d.Name == directive.Enum {
		kind := elements(s).Type
		applies := kind == tree.String || kind == tree.Integer || kind == tree.Numeric
		if applies {
			b.enum(elements(s), &placed, field.Type.Innermost())
		}
		return applies
	}
	target, applies := keywords[d.Name].target(s)
	if d.Name == directive.Format && slices.Contains(target.Patterns, durationPattern) {
		return false
	}
	if applies {
		b.narrow(s, &placed, field.Type)
	}
	return applies
}

// overruled reports whether a directive on field says what a tag's keyword would.
func overruled(name directive.Name, field *model.Field) bool {
	switch name {
	case directive.Minimum, directive.ExclusiveMinimum:
		return field.Notes.Has(directive.Minimum, directive.ExclusiveMinimum)
	case directive.Maximum, directive.ExclusiveMaximum:
		return field.Notes.Has(directive.Maximum, directive.ExclusiveMaximum)
	}
	return field.Notes.Has(name)
}
