package compare

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolgen/toolgen/internal/loosen"
	"github.com/toolgen/toolgen/internal/tree"
)

// A walker goes through two versions of a schema side by side.
//
// For arguments it asks whether the new one accepts all that the old one did.
// For a result it asks whether each old field is still there, with its type.
// References and null do not count as steps of a path. Each pair of nodes is
// compared once, which ends recursion.
type walker struct {
	*report
	output    bool
	mayBeCut  bool                      // the new version is an output schema that toolgen has held to its budget
	root      *tree.Schema              // of the old version
	unchecked map[*tree.Schema][]string // the constraints that loosen could not keep
	seen      map[[2]*tree.Schema]bool
}

func (w *walker) walk(path string, before, after loosen.Result) {
	w.unchecked, w.seen = map[*tree.Schema][]string{}, map[[2]*tree.Schema]bool{}
	for _, loss := range slices.Concat(before.Losses, after.Losses) {
		if constraint := loss.Constraint(); constraint != "" {
			w.unchecked[loss.At] = append(w.unchecked[loss.At], constraint)
		}
	}
	was, is := before.Schema, after.Schema
	if w.output {
		was, is = unwrapped(was, is), unwrapped(is, was)
	}
	w.root = w.view(was).target
	w.values(path, was, is)
}

// unwrapped returns the result within s, if s is the object in which MCP would carry other.
func unwrapped(s, other *tree.Schema) *tree.Schema {
	other, _, _ = other.Resolve()
	if len(s.Properties) == 1 && s.Properties[0].Name == tree.MCPResultKey && other.Type != tree.Object {
		return s.Properties[0].Schema
	}
	return s
}

// narrowed returns the impact of a schema that accepts less than it did. A result may.
func (w *walker) narrowed() Impact {
	if w.output {
		return Compatible
	}
	return Breaking
}

// A view is what a schema says on the way to its target.
type view struct {
	target                         *tree.Schema
	nullable                       bool
	description, fallback, samples string
	unchecked                      []string
}

func (w *walker) view(s *tree.Schema) (v view) {
	v.nullable = s.TakesNull()
	for _, s := range loosen.Chain(s) {
		v.description, v.fallback = cmp.Or(v.description, s.Description), cmp.Or(v.fallback, s.Default)
		v.samples = cmp.Or(v.samples, strings.Join(s.Examples, ","))
		v.unchecked = append(v.unchecked, w.unchecked[s]...)
		v.target = s
	}
	return v
}

// anything stands for a schema that is absent.
var anything, _ = tree.Parse([]byte(`{}`))

func (w *walker) values(path string, oldSchema, newSchema *tree.Schema) {
	before, after := w.view(cmp.Or(oldSchema, anything)), w.view(cmp.Or(newSchema, anything))
	if before.target != w.root || w.output { // toolgen drops the description of the arguments as a whole
		w.prose(path+"/description", before.description, after.description)
	}
	if !w.output {
		w.value(Compatible, path+"/examples", before.samples, after.samples)
		w.uncheckedKeywords(path, before.unchecked, after.unchecked)
	}
	switch {
	case before.target.IsAny() || after.target.IsAny():
	case before.nullable && !after.nullable:
		w.add(w.narrowed(), path, "null is no longer allowed")
	case after.nullable && !before.nullable:
		w.add(Compatible, path, "null is now allowed")
	}
	pair := [2]*tree.Schema{before.target, after.target}
	if !w.seen[pair] || before.target == anything {
		w.seen[pair] = true
		w.choices(path, before.target, after.target)
	}
}

func (w *walker) uncheckedKeywords(path string, before, after []string) {
	for _, constraint := range before {
		if !slices.Contains(after, constraint) {
			w.add(Compatible, path, "%s is gone", excerpt(constraint, ""))
		}
	}
	for _, constraint := range after {
		if !slices.Contains(before, constraint) {
			w.add(Breaking, path, "%s is new, and toolgen cannot tell what it refuses", excerpt(constraint, ""))
		}
	}
}

// alternatives returns the members of a union other than null, or else s alone.
func alternatives(s *tree.Schema) []*tree.Schema {
	if s.AnyOf == nil {
		return []*tree.Schema{s}
	}
	var targets []*tree.Schema
	for _, member := range s.Members() {
		target, _, _ := member.Resolve()
		targets = append(targets, target)
	}
	return targets
}

// choices compares each old alternative with the new ones that a value of it would meet.
func (w *walker) choices(path string, before, after *tree.Schema) {
	if before.AnyOf == nil && after.AnyOf == nil {
		w.nodes(path, before, after)
		return
	}
	candidates, met := alternatives(after), map[*tree.Schema]bool{}
	for i, old := range alternatives(before) {
		at := path
		if before.AnyOf != nil {
			at += "/anyOf/" + strconv.Itoa(i)
		}
		counterparts := counterpartsOf(old, after, candidates)
		if counterparts == nil {
			w.add(Breaking, at, "%s is no longer allowed", alternativeName(before, i))
		}
		for _, counterpart := range counterparts {
			met[counterpart] = true
			w.nodes(at, old, counterpart)
		}
	}
	for i, candidate := range candidates {
		if !met[candidate] {
			w.add(Compatible, path, "%s is now allowed", alternativeName(after, i))
		}
	}
}

// counterpartsOf returns those candidates, the alternatives of union, that a value
// of old may meet. It returns nil if some value of old meets none.
func counterpartsOf(old, union *tree.Schema, candidates []*tree.Schema) (found []*tree.Schema) {
	if union.Tag() == "" {
		meets := func(candidate *tree.Schema) bool { return candidate.IsAny() || sameKind(old, candidate) }
		if i := slices.IndexFunc(candidates, meets); i >= 0 {
			found = candidates[i : i+1]
		}
		return found
	}
	key := property(old, union.Tag())
	if key == nil {
		return nil
	}
	tags, _, _ := key.Schema.Resolve()
	for _, tag := range tags.Enum {
		i := union.Find([]byte(tag))
		if i < 0 {
			return nil
		}
		found = append(found, candidates[i])
	}
	return found
}

func sameKind(a, b *tree.Schema) bool { return a.Type == b.Type || (isNumber(a) && isNumber(b)) }

func isNumber(s *tree.Schema) bool { return s.Type == tree.Integer || s.Type == tree.Numeric }

func typeName(s *tree.Schema) string { return cmp.Or(string(s.Type), "any value") }

func alternativeName(s *tree.Schema, i int) string {
	if s.Tag() != "" {
		return quote(s.Names()[i])
	}
	return typeName(alternatives(s)[i])
}

// nodes compares two schemas that are neither references nor unions.
func (w *walker) nodes(path string, before, after *tree.Schema) {
	if before.Type != after.Type {
		w.add(w.typeChange(before, after), path+"/type", "%s is now %s", typeName(before), typeName(after))
		if !sameKind(before, after) && !after.IsAny() {
			return
		}
	}
	w.limits(path, before, after)
	switch {
	case before.Type != after.Type:
	case before.Type == tree.Array:
		w.values(path+"/items", before.Items, after.Items)
	case before.Type == tree.Object && w.output:
		w.resultFields(path, before, after)
	case before.Type == tree.Object:
		w.arguments(path, before, after)
	}
}

func (w *walker) typeChange(before, after *tree.Schema) Impact {
	switch {
	case after.IsAny():
		return Compatible
	case before.IsAny():
		return w.narrowed()
	case !sameKind(before, after):
		return Breaking
	case after.Type == tree.Integer && !onlyIntegers(before):
		return w.narrowed()
	}
	return Compatible
}

// property returns the property of object that has the given name, or nil.
func property(object *tree.Schema, name string) *tree.Property {
	if i := object.Find([]byte(name)); object.Type == tree.Object && i >= 0 {
		return &object.Properties[i]
	}
	return nil
}

func propertyPath(path, name string) string {
	return string(jsontext.Pointer(path + "/properties").AppendToken(name))
}

// takesOtherKeys reports whether object is meant to take keys that it does not list.
// A root that lists none is that of a tool without arguments.
func (w *walker) takesOtherKeys(object *tree.Schema) bool {
	return object.Values != nil || (object.Properties == nil && !object.Closed && object != w.root)
}

func (w *walker) arguments(path string, before, after *tree.Schema) {
	for _, old := range before.Properties {
		at := propertyPath(path, old.Name)
		switch p := property(after, old.Name); {
		case p == nil && after.Closed:
			w.add(Breaking, at, "removed")
		case p == nil:
			w.add(Compatible, at, "removed, but other keys are taken")
			if after.Values != nil {
				w.values(at, old.Schema, after.Values)
			}
		default:
			if p.Required && !old.Required {
				w.add(Breaking, at, "is now required")
			} else if old.Required && !p.Required {
				w.add(Compatible, at, "is now optional")
			}
			if !p.Required {
				w.value(Compatible, at+"/default", w.view(old.Schema).fallback, w.view(p.Schema).fallback)
			}
			w.values(at, old.Schema, p.Schema)
		}
	}
	for _, p := range after.Properties {
		switch at := propertyPath(path, p.Name); {
		case property(before, p.Name) != nil:
		case p.Required:
			w.add(Breaking, at, "added, and required")
		default:
			w.add(Compatible, at, "added")
			if w.takesOtherKeys(before) {
				w.values(at, before.Values, p.Schema)
			}
		}
	}
	w.order(path, before, after)
	w.otherKeys(path, before, after)
}

func (w *walker) otherKeys(path string, before, after *tree.Schema) {
	const refused = "keys that are not listed are now refused"
	switch at := path + "/additionalProperties"; {
	case before.Closed && after.Closed:
	case before.Closed:
		w.add(Compatible, at, "keys that are not listed are now taken")
	case after.Closed && w.takesOtherKeys(before):
		w.add(Breaking, at, refused)
	case after.Closed:
		w.add(Closed, at, refused)
	default:
		w.values(at, before.Values, after.Values)
		if before.Keys != nil || after.Keys != nil {
			w.values(path+"/propertyNames", cmp.Or(before.Keys, anyKey), cmp.Or(after.Keys, anyKey))
		}
	}
}

var anyKey, _ = tree.Parse([]byte(`{"type":"string"}`))

func (w *walker) resultFields(path string, before, after *tree.Schema) {
	// A large output schema is cut back to its upper levels, but the fields are still sent.
	if w.mayBeCut && before != w.root && before.Properties != nil && after.Properties == nil && after.Values == nil {
		w.add(Compatible, path+"/properties", "no longer stated")
		return
	}
	for _, old := range before.Properties {
		at, p := propertyPath(path, old.Name), property(after, old.Name)
		if p == nil {
			w.add(Breaking, at, "removed")
			continue
		}
		if old.Required && !p.Required {
			w.add(Breaking, at, "may now be absent")
		} else if p.Required && !old.Required {
			w.add(Compatible, at, "is now always present")
		}
		w.values(at, old.Schema, p.Schema)
	}
	for _, p := range after.Properties {
		if property(before, p.Name) == nil {
			w.add(Compatible, propertyPath(path, p.Name), "added")
		}
	}
	w.order(path, before, after)
	if before.Values != nil && after.Values != nil {
		w.values(path+"/additionalProperties", before.Values, after.Values)
	}
}

// order reports keys that have changed places.
func (w *walker) order(path string, before, after *tree.Schema) {
	kept := func(object, other *tree.Schema) []string {
		isMissing := func(name string) bool { return property(other, name) == nil }
		return slices.DeleteFunc(slices.Clone(object.Names()), isMissing)
	}
	if !slices.Equal(kept(before, after), kept(after, before)) {
		w.add(Cosmetic, path+"/properties", "reordered")
	}
}
