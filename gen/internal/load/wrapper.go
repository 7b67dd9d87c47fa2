package load

import (
	"go/types"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/gen/internal/directive"
	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/internal/jsontag"
)

// A marshaler has its whole value to itself, so no directive within that value can
// hold. This file refuses the types in which one would be lost. What an interface
// brings in is known only at run time, and package wire checks that.

// The directives that keep a value from the model, or from its control.
var (
	resultGuards   = []directive.Name{directive.Hide, directive.Only, directive.Omit}
	argumentGuards = append([]directive.Name{directive.Inject, directive.Readonly}, resultGuards...)
)

// guards returns the directives that keep a value from the model in this direction.
func (c *converter) guards() []directive.Name {
	if c.direction == reading {
		return argumentGuards
	}
	return resultGuards
}

var argumentConstraints = append([]directive.Name{directive.UniqueItems, directive.Enum}, constraints...)

// checkWrapped makes m Invalid if its method, of the Go type t, would bypass a directive.
// A secret within it makes the whole of it secret.
func (c *converter) checkWrapped(m *model.Type, t types.Type, method string) {
	const convert = "give it a //tool:convert to and from a plain type"
	within := c.contentsOf(t)
	all := slices.Concat(within.onFields, within.onTypes)
	if secret := all.Get(directive.Secret); secret != nil {
		m.Notes.Set = append(directive.Set{secret}, m.Notes.Set...)
	}

	if guard := slices.Concat(all.Only(c.guards()...), within.conversions); len(guard) > 0 {
		remedy := convert
		if named, ok := t.(*types.Named); ok && named.TypeArgs().Len() == 0 && c.inModule(named.Obj()) {
			remedy += `, or tag the field json:"-" if the method leaves it out`
		}
		invalid(m, "%s has its own %s, which would bypass the %s within it; %s", m.Display, method, guard[0], remedy)
		return
	}

	// A type with a Validate method answers for its own contents.
	if c.direction == writing || hasMethod(t, "Validate") {
		return
	}
	if m.Kind == model.Text { // its parts are not sent, so what holds for their types elsewhere does not here
		all, within.validated = within.onFields, nil
	}
	for _, d := range all.Only(argumentConstraints...) {
		if !states(m.Notes, d.Name) {
			invalid(m, "%s has its own %s, which would bypass the %s within it; state that in its //tool:schema, "+
				"check it in a Validate method, or %s", m.Display, method, d, convert)
			return
		}
	}
	if within.validated != nil {
		invalid(m, "%s has its own %s, so the Validate of the %s within it would not run; "+
			"give it a Validate method that calls that one, or %s",
			m.Display, method, display(within.validated), convert)
	}
}

// states reports whether a type's directives, or its //tool:schema, use a keyword.
func states(notes model.Notes, keyword directive.Name) bool {
	schema := notes.Get(directive.Schema)
	return notes.Has(keyword) || (schema != nil && strings.Contains(schema.Text, `"`+string(keyword)+`":`))
}

// The contents of a type are what the declarations within it say, at any depth, and
// in unexported fields too.
type contents struct {
	*converter
	seen map[types.Type]bool

	onFields, onTypes directive.Set
	conversions       directive.Set // of the types that have no marshaler to go by instead
	validated         types.Type    // one of the user's that has a Validate method
}

func (c *converter) contentsOf(t types.Type) *contents {
	within := &contents{converter: c, seen: map[types.Type]bool{t: true}}
	within.addParts(t)
	return within
}

func (within *contents) add(t types.Type) {
	if within.seen[t] {
		return
	}
	within.seen[t] = true
	if declared, ok := t.(declaredType); ok {
		notes := within.typeNotes(declared)
		within.onTypes = append(within.onTypes, leaves(notes.Set)...)
		for _, inherited := range within.typePaths(t) {
			if inherited.by.Pos.IsValid() { // not of a known type
				within.onTypes = append(within.onTypes, inherited.by.Leaf())
			}
		}
		if !hasMarshaler(t) {
			within.conversions = append(within.conversions, notes.Only(directive.Convert)...)
		}
		if u := within.unitOf(declared.Obj()); u != nil && u.editable() && within.validates(t) {
			within.validated = t
		}
	}
	within.addParts(t)
}

func (within *contents) addParts(t types.Type) {
	if alias, ok := t.(*types.Alias); ok {
		within.add(alias.Rhs())
		return
	}
	// Such as atomic.Pointer hold their type argument in no field.
	if named, ok := t.(*types.Named); ok {
		if u := within.unitOf(named.Obj()); u != nil && u.standard() {
			for arg := range named.TypeArgs().Types() {
				within.add(arg)
			}
			return
		}
	}
	switch t := t.Underlying().(type) {
	case *types.Map:
		within.add(t.Key())
		within.add(t.Elem())
	case interface{ Elem() types.Type }:
		within.add(t.Elem())
	case *types.Signature:
		for result := range t.Results().Variables() {
			within.add(result.Type())
		}
	case *types.Struct:
		for i := range t.NumFields() {
			field := t.Field(i)
			// json:"-" is the author's word that the method leaves a field out. A
			// generic type's author has not met its type arguments.
			isLeftOut := jsontag.Parse(t.Tag(i)).Skip && field.Type() == field.Origin().Type()
			if field.Name() != "_" && !isLeftOut {
				within.onFields = append(within.onFields, leaves(within.directivesOn(field))...)
				within.add(field.Type())
			}
		}
	}
}

// leaves returns the directives, with what each //tool:field stands for in its place.
func leaves(set directive.Set) (unwrapped directive.Set) {
	for _, d := range set {
		unwrapped = append(unwrapped, d.Leaf())
	}
	return unwrapped
}

// secrecy returns how much of an injected value is secret.
func (b *builder) secrecy(field injectedField) model.Secrecy {
	if field.secret || b.typeDirective(field.goType, directive.Secret) != nil {
		return model.WhollySecret
	}
	if b.holdsSecret(field.goType, map[types.Type]bool{}) {
		return model.PartlySecret
	}
	return model.NotSecret
}

// holdsSecret reports whether any part of t may be secret, even one that JSON leaves out.
func (b *builder) holdsSecret(t types.Type, seen map[types.Type]bool) bool {
	if seen[t] {
		return false
	}
	seen[t] = true
	if declared, ok := t.(declaredType); ok && leaves(b.typeNotes(declared).Set).Has(directive.Secret) {
		return true
	}
	switch t := t.Underlying().(type) {
	case *types.Interface:
		return len(seen) == 1 // what implements the injected type may have one
	case interface{ Elem() types.Type }:
		return b.holdsSecret(t.Elem(), seen)
	case *types.Struct:
		for field := range t.Fields() {
			if leaves(b.directivesOn(field)).Has(directive.Secret) || b.holdsSecret(field.Type(), seen) {
				return true
			}
		}
	}
	return false
}
