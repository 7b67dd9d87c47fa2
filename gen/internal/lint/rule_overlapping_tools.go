package lint

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// Two tools overlap when nothing sets them apart. The rule pairs each tool with
// those that share a word of its name or have its description, and looks for a
// difference that a model could choose by:
//
//   - in the action: create against delete;
//   - in the names: a word that one tool explains and the other's summary lacks;
//   - in number: one depot against many;
//   - in depth: a file's contents against facts about it;
//   - in what they must be given: a stylist against a therapist;
//   - in the summaries, which may have little in common.
//
// overlap_profile.go takes a tool apart, and overlap_compare.go compares two.

// maxRivals is how many tools a tool is compared with. It keeps the time linear
// when thousands of tools share a word.
const maxRivals = 32

// An alias is not a shortcut for one call, as in "alias for open('inbox')",
// and sameness counts only where no "but" or other qualification follows.
var declaresAlias = regexp.MustCompile(
	`(?i)\b(?:alias|synonym|duplicate) (?:for|of|to) (?:the )?\W?([\w-]+)(?:$|\(\)|[^\w(-])|` +
		`(?:^|[(.] ?)(?:same as|identical to|equivalent to) \W?([\w-]+)\W?(?:[.:)]|$)`)

func overlappingTools(p *pass) {
	var profiles []*profile
	for t := range p.tools() {
		profiles = append(profiles, newProfile(t))
	}
	// In order of name, the findings do not depend on the order of declaration.
	slices.SortStableFunc(profiles, func(a, b *profile) int { return strings.Compare(a.Name, b.Name) })
	index := newOverlapIndex(profiles)

	reported := map[[2]*profile]bool{}
	for _, t := range slices.Backward(profiles) {
		other := index.rival(t)
		if other == nil || reported[[2]*profile{other, t}] {
			continue
		}
		reported[[2]*profile{t, other}] = true
		if sameWords(t, other) {
			p.report(t.Tool, t.DocPos, "%q has the same description as %q; merge them, or say what sets each apart",
				t.Name, other.Name)
			continue
		}
		p.report(t.Tool, t.DocPos, "a model cannot tell %q from %q; "+
			"merge them, or say in the description when to use %[2]q instead", t.Name, other.Name)
	}
}

// An overlapIndex finds the few tools that could be confused with a given one.
type overlapIndex struct {
	byName        map[string]*profile
	byDescription map[string][]*profile // folded
	bySubject     map[string][]*profile // all of its words
	byWord        map[string][]*profile // each word of the subject, or the verb if there is none
}

func newOverlapIndex(profiles []*profile) *overlapIndex {
	x := &overlapIndex{
		byName:        map[string]*profile{},
		byDescription: map[string][]*profile{},
		bySubject:     map[string][]*profile{},
		byWord:        map[string][]*profile{},
	}
	for _, t := range profiles {
		x.byName[t.Name] = t
		subject := subjectKey(t)
		x.byDescription[t.folded] = append(x.byDescription[t.folded], t)
		x.bySubject[subject] = append(x.bySubject[subject], t)
		for _, root := range t.subject {
			x.byWord[root] = append(x.byWord[root], t)
		}
		if len(t.subject) == 0 {
			x.byWord[sense(t.verb)] = append(x.byWord[sense(t.verb)], t)
		}
	}
	return x
}

func subjectKey(t *profile) string {
	return strings.Join(slices.Sorted(slices.Values(t.subject)), " ")
}

// rival returns a tool that t could be confused with, or nil.
func (x *overlapIndex) rival(t *profile) *profile {
	if m := declaresAlias.FindStringSubmatch(t.Description); m != nil {
		if other := x.byName[m[1]+m[2]]; other != nil && other != t {
			return other
		}
	}
	for _, other := range x.candidates(t) {
		if mayConfuse(t, other) && (copied(t, other) || sameJob(t, other)) {
			return other
		}
	}
	return nil
}

// candidates returns the tools to compare t with: the likeliest first, and then
// those that share its rarest words.
func (x *overlapIndex) candidates(t *profile) []*profile {
	lists := [][]*profile{x.byWord[sense(t.verb)]} // translate, for translate_text
	for _, root := range t.subject {
		lists = append(lists, x.byWord[root])
	}
	slices.SortStableFunc(lists, func(a, b []*profile) int { return cmp.Compare(len(a), len(b)) })
	var found []*profile
	for _, list := range lists {
		found = append(found, list[:min(len(list), maxRivals-len(found))]...)
	}
	sameDescription, sameSubject := x.byDescription[t.folded], x.bySubject[subjectKey(t)]
	return slices.Concat(firstFew(sameDescription), firstFew(sameSubject), found)
}

func firstFew(list []*profile) []*profile { return list[:min(len(list), maxRivals)] }

// mayConfuse rules out pairs that their author has already set apart.
func mayConfuse(a, b *profile) bool {
	bothStateEffect := a.Effect != "" && b.Effect != ""
	oneOnlyReads := bothStateEffect && (a.Effect == "read") != (b.Effect == "read")
	return a.Name != b.Name && a.namespace == b.namespace && !a.refersTo(b) && !b.refersTo(a) && !oneOnlyReads
}

func sameWords(a, b *profile) bool {
	return a.folded != "" && a.folded == b.folded
}

// copied reports whether two tools have one description, and it is what a model
// would choose by. It is not if it is vague, which another rule reports, or a
// stock remark on a family of tools, whose names and arguments do the work.
func copied(a, b *profile) bool {
	if !sameWords(a, b) || (a.isVague() && b.isVague()) {
		return false
	}
	inOneFamily, describesBoth, describesOne := false, false, false
	for _, root := range slices.Concat(a.subject, b.subject) {
		inBoth := slices.Contains(a.subject, root) && slices.Contains(b.subject, root)
		inOneFamily = inOneFamily || inBoth
		describesBoth = describesBoth || (inBoth && a.says.Has(root))
		describesOne = describesOne || (!inBoth && a.says.Has(root))
	}
	return !inOneFamily || describesOne || (describesBoth && maps.Equal(a.params, b.params))
}
