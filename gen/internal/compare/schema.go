package compare

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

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
	mayBeCut  bool                           // the new version is an output schema that toolgen has held to its budget
	roots     [2]*tree.Schema                // of the two versions
	unchecked map[*tree.Schema][]loosen.Loss // the constraints that loosen could not keep
	seen      map[[2]*tree.Schema]bool
}

func (w *walker) walk(path string, before, after loosen.Result) {
	w.unchecked, w.seen = map[*tree.Schema][]loosen.Loss{}, map[[2]*tree.Schema]bool{}
	for _, loss := range slices.Concat(before.Losses, after.Losses) {
		if loss.Constraint() != "" {
			w.unchecked[loss.At] = append(w.unchecked[loss.At], loss)
		}
	}
	was, is := before.Schema, after.Schema
	if w.output {
		was, is = unwrapped(was, is), unwrapped(is, was)
	}
	w.roots = [2]*tree.Schema{w.view(was).target, w.view(is).target}
	w.values(path, was, is)
}

func (w *walker) isRoot(s *tree.Schema) bool { return slices.Contains(w.roots[:], s) }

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

// A view is a schema with its references and its null set aside: the node that they
// lead to, and what was said on the way there.
type view struct {
	target            *tree.Schema
	nullable          bool
	description       string
	fallback, samples string // the default and the examples, as JSON
	unchecked         []loosen.Loss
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
	if !w.isRoot(before.target) || w.output { // toolgen drops the description of the arguments as a whole
		w.prose(path+"/description", before.description, after.description)
	}
	if !w.output {
		w.value(Compatible, path+"/examples", before.samples, after.samples)
	}
	w.uncheckedKeywords(path, before.unchecked, after.unchecked)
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

// uncheckedKeywords compares the constraints that toolgen does not enforce. The
// new version is known to refuse no more only if it has none that the old one lacked.
func (w *walker) uncheckedKeywords(path string, before, after []loosen.Loss) {
	if w.output {
		return
	}
	gone, added := lackedBy(after, before), lackedBy(before, after)
	for _, loss := range added {
		i := slices.IndexFunc(gone, func(old loosen.Loss) bool { return old.Keyword.Key == loss.Keyword.Key })
		if i < 0 {
			w.add(Breaking, path, "%s is new, and toolgen cannot tell what it refuses", excerpt(loss.Constraint(), ""))
			continue
		}
		gone = slices.Delete(gone, i, i+1)
		w.add(Breaking, path, "%s has changed, or what it depends on has, and toolgen cannot tell what it refuses",
			loss.Keyword.Key)
	}
	for _, loss := range gone {
		w.add(Compatible, path, "%s is gone", excerpt(loss.Constraint(), ""))
	}
}

// lackedBy returns those of some whose meaning none of others has.
func lackedBy(others, some []loosen.Loss) []loosen.Loss {
	meanings := map[string]bool{}
	for _, loss := range others {
		meanings[loss.Meaning()] = true
	}
	return slices.DeleteFunc(slices.Clone(some), func(loss loosen.Loss) bool { return meanings[loss.Meaning()] })
}

// uncheckedIn returns the unchecked constraints of the ith member of s, if s is a union.
func (w *walker) uncheckedIn(s *tree.Schema, i int) []loosen.Loss {
	if s.AnyOf == nil {
		return nil
	}
	return w.view(s.Members()[i]).unchecked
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
			impact := Breaking
			if before.AnyOf != nil && !hasFields(old) {
				impact = w.narrowed()
			}
			w.add(impact, at, "%s is no longer allowed", alternativeName(before, i))
		}
		for _, counterpart := range counterparts {
			met[counterpart] = true
			j := slices.Index(candidates, counterpart)
			w.uncheckedKeywords(at, w.uncheckedIn(before, i), w.uncheckedIn(after, j))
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
	case after.IsAny() && w.output && !w.mayBeCut && hasFields(before):
		return Breaking // nothing says that they are still sent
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

// hasFields reports whether s, or anything within it, is an object that lists keys.
func hasFields(s *tree.Schema) bool {
	return s.Contains(func(part *tree.Schema) bool { return len(part.Properties) > 0 })
}
