package lint

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/words"
)

// maxRivals is how many tools of one subject a tool is compared with. It keeps
// the time linear when thousands of tools share a subject.
const maxRivals = 16

var (
	// padding in a name does not set a tool apart.
	padding = words.RootSet("a an the of for up information detail data tool api")
	// version marks another edition of the same tool.
	version = regexp.MustCompile(`^(v\d+|legacy|improved|enhanced|optimi[sz]ed|revised|alt|alternative|simple|basic|advanced|extended)$`)
	// directions make the order of a name's words matter, as in miles_to_km.
	directions = words.NewSet("to from by into")
	reads      = words.NewSet("get list search")

	// An alias is not a shortcut for one call, as in "alias for open('inbox')",
	// and sameness counts only where no "but" or other qualification follows.
	declaresAlias = regexp.MustCompile(`(?i)\b(?:alias|synonym|duplicate) (?:for|of|to) (?:the )?\W?([\w-]+)(?:$|\(\)|[^\w(-])|` +
		`(?:^|[(.] ?)(?:same as|identical to|equivalent to) \W?([\w-]+)\W?(?:[.:)]|$)`)
	speaksOfMany = regexp.MustCompile(`(?i)\b(all|every|lists?|multiple|several|many|batch|bulk)\b`)
	speaksOfOne  = regexp.MustCompile(`(?i)\b(one|single|specific|individual)\b`)
	identifier   = regexp.MustCompile(`[\w-]+`)
)

// A profile is what a model can tell a tool by.
type profile struct {
	*Tool
	verb     string    // its root; "get" if the name has none that we know
	subject  []string  // roots of the rest of the name
	plurals  int       // how many of those words are plural
	ofMany   bool      // the description speaks of many things
	ofOne    bool      // its first sentence speaks of one thing
	summary  []string  // roots of the description's first sentence
	says     words.Set // roots of the description that are neither generic nor in the name
	mentions words.Set // identifiers in the description
	params   words.Set // folded names of the arguments
	inputs   words.Set // roots of those names, less the subject: user_id and id are one input
	needs    bool      // it requires an argument
	byID     bool      // it requires an identifier
}

func newProfile(t *Tool) *profile {
	p := &profile{Tool: t, says: words.Set{}, params: words.Set{}, inputs: words.Set{}}
	p.readName()
	p.ofMany = speaksOfMany.MatchString(t.Description)
	sentence := words.FirstSentence(t.Description)
	p.ofOne = speaksOfOne.MatchString(sentence)
	p.summary = words.Roots(sentence)
	p.mentions = words.NewSet(strings.Join(identifier.FindAllString(t.Description, -1), " "))
	for _, root := range words.Roots(t.Description) {
		if !generic.Has(root) && !fillers.Has(root) && !pointers.Has(root) && !reads.Has(root) && root != p.verb {
			p.says[root] = true
		}
	}
	for _, param := range t.Params {
		p.params[words.Fold(param.Name)] = true
		maps.Copy(p.inputs, words.RootSet(param.Name))
		p.needs = p.needs || param.Required
		p.byID = p.byID || param.Required && isID(param.Name)
	}
	for _, root := range p.subject {
		delete(p.says, root)
		delete(p.inputs, root)
	}
	return p
}

func (p *profile) readName() {
	name := words.Split(p.Name)
	p.verb = "get"
	if i := slices.IndexFunc(name, words.IsVerb); i >= 0 {
		p.verb = words.Root(name[i])
		name = slices.Delete(name, i, i+1)
	}
	for _, w := range name {
		root := words.Root(w)
		if padding.Has(root) || version.MatchString(w) || w == "all" && reads.Has(p.verb) {
			continue
		}
		p.subject = append(p.subject, root)
		if words.IsPlural(w) {
			p.plurals++
		}
	}
}

// key files a tool under its action and some words. All reads share an action.
func (p *profile) key(roots []string) string {
	action := p.verb
	if reads.Has(action) {
		action = "get"
	}
	if !slices.ContainsFunc(roots, directions.Has) {
		roots = slices.Sorted(slices.Values(roots))
	}
	return action + " " + strings.Join(roots, " ")
}

// summaryKey is shared by tools whose descriptions open alike, and whose names
// add the same to that.
func (p *profile) summaryKey() string {
	rest := slices.DeleteFunc(slices.Clone(p.subject), func(root string) bool { return slices.Contains(p.summary, root) })
	return p.key(rest) + ":" + strings.Join(p.summary, " ")
}

// An overlapIndex finds the few tools that could be confused with a given one.
type overlapIndex struct {
	byName    map[string]*profile
	bySubject map[string][]*profile
	bySummary map[string][]*profile
}

func overlappingTools(p *pass) {
	index := overlapIndex{map[string]*profile{}, map[string][]*profile{}, map[string][]*profile{}}
	file := func(m map[string][]*profile, key string, t *profile) {
		if len(m[key]) < maxRivals {
			m[key] = append(m[key], t)
		}
	}
	var profiles []*profile
	for t := range p.tools() {
		profiles = append(profiles, newProfile(t))
	}
	// In order of name, the findings do not depend on the order of declaration.
	slices.SortStableFunc(profiles, func(a, b *profile) int { return strings.Compare(a.Name, b.Name) })
	for _, t := range profiles {
		index.byName[t.Name] = t
		file(index.bySubject, t.key(t.subject), t)
		file(index.bySummary, t.summaryKey(), t)
	}

	reported := map[[2]*profile]bool{}
	for _, t := range slices.Backward(profiles) {
		other := index.rival(t)
		if other == nil || reported[[2]*profile{other, t}] {
			continue
		}
		reported[[2]*profile{t, other}] = true
		p.report(t.Tool, t.DocPos, "a model cannot tell %q from %q; merge them, or say in the description when to use %q instead",
			t.Name, other.Name, other.Name)
	}
}

// rival returns a tool that t could be confused with, or nil.
func (x *overlapIndex) rival(t *profile) *profile {
	if m := declaresAlias.FindStringSubmatch(t.Description); m != nil {
		if other := x.byName[m[1]+m[2]]; other != nil && other != t {
			return other
		}
	}
	for _, other := range x.bySubject[t.key(t.subject)] {
		if mayConfuse(t, other) && sameJob(t, other) {
			return other
		}
	}
	for _, other := range x.bySummary[t.summaryKey()] {
		if len(t.summary) > 0 && mayConfuse(t, other) && twins(t, other) {
			return other
		}
	}
	// get_user_by_id is get_user, if that takes the same arguments.
	if i := slices.Index(t.subject, "by"); i > 0 {
		for _, other := range x.bySubject[t.key(t.subject[:i])] {
			if len(t.params) > 0 && maps.Equal(t.params, other.params) && mayConfuse(t, other) && t.plurals == other.plurals {
				return other
			}
		}
	}
	// A qualifier sets t apart, unless the other's description claims it too.
	// The last word is no qualifier: it is what the tool returns.
	for i := range min(len(t.subject)-1, maxRivals) {
		for _, other := range x.bySubject[t.key(slices.Delete(slices.Clone(t.subject), i, i+1))] {
			if slices.Contains(other.summary, t.subject[i]) && mayConfuse(t, other) && twins(t, other) {
				return other
			}
		}
	}
	return nil
}

// mayConfuse rules out pairs that their author has already set apart.
func mayConfuse(a, b *profile) bool {
	return a.Name != b.Name && a.namespace == b.namespace && !a.refersTo(b) && !b.refersTo(a) &&
		(a.Effect == "read") == (b.Effect == "read")
}

// refersTo reports whether p's description names the other tool. A name of one
// word may be plain prose, and does not count.
func (p *profile) refersTo(other *profile) bool {
	return p.mentions.Has(other.Name) && len(words.Split(other.Name)) > 1
}

// sameJob judges two tools whose names have the same action and subject.
func sameJob(a, b *profile) bool {
	text := containment(a.says, b.says)
	sameArguments := containment(a.inputs, b.inputs) >= 0.5 && (a.needs == b.needs || len(a.params) > 0 && len(b.params) > 0)
	switch {
	case a.verb == "search" && b.verb == "search":
		// One search is like another, unless one is really a fetch by key.
		return a.byID == b.byID || text >= 0.5
	case a.verb == "search" || b.verb == "search":
		return twins(a, b)
	case a.plurals != b.plurals:
		// One and many are different jobs, unless the plural is only in the name.
		return a.verb == b.verb && text >= 0.5 && sameArguments && containment(a.params, b.params) == 1 && !a.ofMany && !b.ofMany
	case a.verb != b.verb:
		// A get does the job of a list only if it, too, returns many.
		return a.plurals > 0 && !a.ofOne && !b.ofOne && a.byID == b.byID && text >= 0.5 && sameArguments
	default:
		return text >= 0.3 && sameArguments
	}
}

// twins reports whether two tools take the same arguments and say much the same.
func twins(a, b *profile) bool {
	return a.plurals == b.plurals && maps.Equal(a.params, b.params) && containment(a.says, b.says) >= 0.7
}

// containment returns the share of the smaller set that is in the other. An
// empty set has nothing to be told apart by, and scores 1.
func containment(a, b words.Set) float64 {
	if len(a) > len(b) {
		a, b = b, a
	}
	if len(a) == 0 {
		return 1
	}
	return float64(a.Shared(b)) / float64(len(a))
}
