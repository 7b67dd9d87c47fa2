package load

import (
	"cmp"
	"go/types"
	"slices"

	"github.com/toolgen/toolgen/gen/internal/directive"
)

// blankKeys returns the keys of the blank declarations that hold for t: that of
// its generic type, if it is an instance, and then its own.
func blankKeys(t declaredType) []string {
	own := types.TypeString(t, nil)
	if t.TypeArgs().Len() > 0 {
		return []string{qualifiedName(t), own}
	}
	return []string{own}
}

// readBlanks reads the blank declarations of types in the root package, and then
// in the packages that it uses.
func (b *builder) readBlanks() {
	for _, u := range b.blankSources() {
		for key, n := range b.blanksOf(u) {
			if first, ok := b.blanks[key]; ok {
				n = overridden(n, first)
			}
			b.blanks[key] = n
		}
	}
}

// blankTargets returns the named types of the blank declarations that hold for the root.
func (b *builder) blankTargets() (targets []*types.Named) {
	for _, u := range b.blankSources() {
		for _, spec := range u.blankTypes {
			if obj := u.defs[spec.Name]; obj != nil {
				if named, ok := types.Unalias(obj.Type()).(*types.Named); ok {
					targets = append(targets, named)
				}
			}
		}
	}
	return targets
}

// overridden returns n with what winner says in place of the same directives. The
// fields that either of them hides stay hidden.
func overridden(n, winner note) note {
	merged := winner
	merged.prose = cmp.Or(winner.prose, n.prose)
	merged.Set = slices.Clone(winner.Set)
	for _, d := range n.Set {
		replaced := winner.Has(d.Name)
		switch d.Name {
		case directive.Omit, directive.Field, directive.Nolint:
			replaced = false
		case directive.Schema, directive.Convert:
			replaced = winner.Has(directive.Schema, directive.Convert)
		case directive.Description:
			replaced = replaced || winner.prose != ""
		}
		if !replaced {
			merged.Set = append(merged.Set, d)
		}
	}
	return merged
}

// blanksOf returns the notes on u's blank declarations of types, by their keys.
func (b *builder) blanksOf(u *unit) map[string]note {
	blanks := map[string]note{}
	for _, spec := range u.blankTypes {
		n := u.notes[spec.Name.Pos()]
		var target declaredType
		if obj := u.defs[spec.Name]; obj != nil {
			if alias, ok := obj.Type().(*types.Alias); ok {
				target, _ = alias.Rhs().(declaredType)
			}
		}
		if target == nil {
			if n.Set != nil {
				b.diags.Add(n.Set[0].Pos,
					"%s needs a blank declaration of the form type _ = pkg.Type, for a named type that exists",
					n.Set[0])
			}
			continue
		}
		if n.Set != nil && isPartOfMessage(target) {
			b.diags.Add(n.Set[0].Pos, "%s would not hold in the protobuf message that %s is a part of; "+
				"name the message itself in this declaration", n.Set[0], display(target))
		}
		key := types.TypeString(target, nil)
		if spec.TypeParams != nil { // type _[T any] = pkg.Type[T] holds for every instance
			key = qualifiedName(target)
			if target.TypeArgs().Len() != spec.TypeParams.NumFields() {
				b.diags.Add(n.pos, "a generic blank declaration needs the form type _[T any] = pkg.Type[T], "+
					"with a parameter for each of the type's")
			}
		}
		if first, repeated := blanks[key]; repeated {
			b.diags.Conflict(n.pos, first.pos, "%s has two blank declarations; join them", display(target))
		}
		blanks[key] = n
	}
	return blanks
}
