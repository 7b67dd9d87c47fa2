package load

import (
	"fmt"
	"go/types"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/gen/internal/directive"
	"github.com/toolgen/toolgen/gen/internal/model"
)

// This file carries //tool:only, //tool:omit and //tool:field to the fields that
// they name.
//
// Their paths travel with a type as it is converted. They pass unchanged through
// pointers, slices, maps and conversions, and each struct takes one name off the
// front. A type that is converted with paths gets a model.Type of its own, so its
// other uses are not affected. A path that meets anything else is an error: none
// is ever dropped in silence, since it may be what keeps a field from the model.

var pathDirectives = []directive.Name{directive.Only, directive.Omit, directive.Field}

// A path is one PATH of a directive, on its way to a field.
type path struct {
	rest string // the names that are left
	by   *directive.Directive

	// declaration tells apart the comments that paths come from. The //tool:only
	// lines of one comment add up, while those of two comments both hold.
	declaration *directive.Directive
}

// A selection is the paths that apply to one use of a type. Equal selections are
// one pointer, so that it can be part of a cache key. No paths are nil.
type selection struct{ paths []path }

func (s *selection) list() []path {
	if s == nil {
		return nil
	}
	return s.paths
}

// pathsIn returns the paths in the directives of one declaration.
func pathsIn(set directive.Set) (paths []path) {
	if !set.Has(pathDirectives...) {
		return nil
	}
	set = set.Only(pathDirectives...)
	for _, d := range set {
		for _, written := range d.Words {
			paths = append(paths, path{rest: written, by: d, declaration: set[0]})
		}
	}
	return paths
}

// selection returns the paths of all the lists, each once. Dropping repeats keeps
// the selections of a recursive type finite.
func (c *converter) selection(lists ...[]path) *selection {
	var paths []path
	var key strings.Builder
	for _, p := range slices.Concat(lists...) {
		if !slices.Contains(paths, p) {
			paths = append(paths, p)
			fmt.Fprintf(&key, "%s %p %p;", p.rest, p.by, p.declaration)
		}
	}
	if paths == nil {
		return nil
	}
	if c.selections[key.String()] == nil {
		c.selections[key.String()] = &selection{paths}
	}
	return c.selections[key.String()]
}

// typePaths returns the paths on the declaration of t, and on those of the types
// that it is an alias of or is defined from: type View User hides what User does.
func (c *converter) typePaths(t types.Type) (paths []path) {
	for {
		declared, ok := t.(declaredType)
		if !ok {
			return paths
		}
		paths = append(paths, pathsIn(c.typeNotes(declared).Set)...)
		if row := tableRow(t); row != nil && row.as == nil {
			paths = append(paths, pathsIn(row.notes())...)
		}
		t = c.definedFrom(declared)
	}
}

// resolvePaths returns paths such that each starts with one of members, which are
// those of the struct t. It reports the paths that name nothing.
func (c *converter) resolvePaths(t types.Type, members []member, paths []path) (resolved []path) {
	for _, p := range paths {
		first, rest, _ := strings.Cut(p.rest, ".")
		add := func(rest string) { resolved = append(resolved, path{rest, p.by, p.declaration}) }
		inOneof := func(m member) bool { return m.oneof() == first }

		switch {
		case slices.ContainsFunc(members, func(m member) bool { return m.field.Name() == first }):
			add(p.rest)
		case slices.ContainsFunc(members, inOneof) && rest != "":
			resolved = append(resolved, c.resolvePaths(t, members, []path{{rest, p.by, p.declaration}})...)
		case slices.ContainsFunc(members, inOneof):
			for _, m := range members {
				if inOneof(m) {
					add(m.field.Name())
				}
			}
		default:
			if embedded, ok := c.promoter(t, first, p.by); ok {
				add(embedded + "." + p.rest)
			}
		}
	}
	return resolved
}

// A reachableField is a field of a struct, or of a struct that it embeds.
type reachableField struct {
	member
	depth   int
	through string // the field of the outermost struct that leads to it
}

// reachableFields returns the fields that a name may stand for in t, the least deep first.
func (c *converter) reachableFields(t types.Type) (fields []reachableField) {
	for _, m := range c.membersOf(t) {
		fields = append(fields, reachableField{m, 0, m.field.Name()})
	}
	copies := map[types.Type]int{} // two are enough to show that a name is ambiguous
	for i := 0; i < len(fields); i++ {
		outer := fields[i]
		embedded := pointee(outer.field.Type())
		if !outer.embedsStruct() || copies[embedded] == 2 {
			continue
		}
		copies[embedded]++
		for _, m := range c.membersOf(embedded) {
			fields = append(fields, reachableField{m, outer.depth + 1, outer.through})
		}
	}
	return fields
}

// promoter returns the embedded field of t that promotes the named field, by Go's
// rules. If there is not exactly one, it reports that at the directive d.
func (c *converter) promoter(t types.Type, name string, d *directive.Directive) (embedded string, ok bool) {
	fields := c.reachableFields(t)
	named := slices.DeleteFunc(slices.Clone(fields), func(f reachableField) bool { return f.field.Name() != name })
	switch {
	case len(named) == 0:
		c.diags.Add(d.Pos, "%s: %s has no field %s%s", d, display(t), name, c.nearestField(fields, name))
	case len(named) > 1 && named[0].depth == named[1].depth:
		c.diags.Add(d.Pos, "%s: several structs embedded in %s have a field %s; start with the name of one",
			d, display(t), name)
	default:
		return named[0].through, true
	}
	return "", false
}

// nearestField ends a diagnostic with the field that was likely meant.
func (c *converter) nearestField(fields []reachableField, written string) string {
	var names []string
	for _, f := range fields {
		if f.key() == written {
			return "; a path takes Go names, so write " + f.field.Name()
		}
		if c.canSelect(f.field) && !slices.Contains(names, f.field.Name()) {
			names = append(names, f.field.Name())
		}
	}
	if nearest := suggestion(written, names); nearest != "" || names == nil {
		return nearest
	}
	const listed = 20
	if len(names) > listed {
		names = append(names[:listed], "…")
	}
	return "; its fields are " + strings.Join(names, ", ")
}

// followPaths applies resolved paths to the field with the given name and note.
// It reports whether they hide the field, and returns those that go on into it.
func followPaths(paths []path, name string, n *note) (hidden bool, onward []path) {
	var added directive.Set
	var describedBy *directive.Directive
	for _, p := range paths {
		first, rest, _ := strings.Cut(p.rest, ".")
		switch {
		case p.by.Name == directive.Only && !keeps(paths, p.declaration, name):
			hidden = true
		case first != name:
		case p.by.Name == directive.Only && keepsWhole(paths, p.declaration, name):
		case rest != "":
			onward = append(onward, path{rest, p.by, p.declaration})
		case p.by.Name == directive.Omit:
			hidden = true
		case p.by.Inner.Name != directive.Description:
			added = append(added, p.by.Inner)
		case describedBy == nil || describedBy == p.declaration: // the outermost description wins
			added, describedBy = append(added, p.by.Inner), p.declaration
		}
	}
	n.add(added)
	return hidden, onward
}

// keeps reports whether the //tool:only of a declaration names a field or a part of it.
func keeps(paths []path, declaration *directive.Directive, name string) bool {
	return slices.ContainsFunc(paths, func(p path) bool {
		first, _, _ := strings.Cut(p.rest, ".")
		return p.by.Name == directive.Only && p.declaration == declaration && first == name
	})
}

// keepsWhole reports whether the //tool:only of a declaration names all of a field.
func keepsWhole(paths []path, declaration *directive.Directive, name string) bool {
	return slices.ContainsFunc(paths, func(p path) bool {
		return p.by.Name == directive.Only && p.declaration == declaration && p.rest == name
	})
}

// add puts directives from elsewhere before n's own, so that they win.
func (n *note) add(added directive.Set) {
	if added == nil {
		return
	}
	if added.Has(directive.Description) {
		n.Set = n.Without(directive.Description)
	}
	n.Set = slices.Concat(added, n.Set)
}

// checkPathsEnd reports the paths that lead into m, if it has no fields for them.
func (c *converter) checkPathsEnd(m *model.Type, s *selection) {
	var problem string
	switch m.Kind {
	case model.Invalid, model.Struct, model.Alias, model.Pointer, model.Nullable, model.Converted,
		model.Slice, model.Array, model.Map:
		return
	case model.Union:
		problem = "is a union; put the directive on the type of the member"
	case model.JSON, model.Text:
		problem = "has a marshaler of its own, which would bypass it; give the type a //tool:convert"
	case model.Any, model.Raw:
		problem = "may hold anything; use a struct"
	default:
		problem = "has no fields"
	}
	for _, p := range s.list() {
		c.diags.Add(p.by.Pos, "%s cannot reach %s, because %s %s", p.by, p.rest, m.Display, problem)
	}
}

// addFieldDirectives moves each //tool:field of a function to the parameter that
// its PATH starts with. The names and the notes are those of the parameters.
func (b *builder) addFieldDirectives(function note, names []string, notes []note) {
	added := make([]directive.Set, len(notes))
	for _, d := range function.Only(directive.Field) {
		first, rest, _ := strings.Cut(d.Words[0], ".")
		switch i := slices.Index(names, first); {
		case i < 0:
			hint := suggestion(first, names)
			if hint == "" && len(names) > 0 {
				hint = "; the parameters are " + strings.Join(names, ", ")
			}
			b.diags.Add(d.Pos, "%s on a function starts with a parameter, which %s is not%s", d, first, hint)
		case rest != "":
			onParameter := *d
			onParameter.Words = []string{rest}
			added[i] = append(added[i], &onParameter)
		case !d.Inner.CanStandOn(directive.OnParam):
			b.diags.Add(d.Pos, "%s: %s cannot stand on a parameter, which %s is", d, d.Inner.Name, first)
		default:
			added[i] = append(added[i], d.Inner)
		}
	}
	for i := range notes {
		notes[i].add(added[i])
	}
}
