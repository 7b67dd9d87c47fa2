package lint

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/words"
)

// Two tools overlap when nothing sets them apart. The rule pairs each tool with
// those that share a word of its name or have its description, and looks for a
// difference that a model could choose by:
//
//   - in the action: create against delete;
//   - in the names: a word that the other tool's summary does not have;
//   - in number: one depot against many;
//   - in what they must be given: a stylist against a therapist;
//   - in the summaries, which may have little in common.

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
	byWord        map[string][]*profile // each word of the subject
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
		description, subject := t.folded, subjectKey(t)
		x.byDescription[description] = append(x.byDescription[description], t)
		x.bySubject[subject] = append(x.bySubject[subject], t)
		for _, root := range t.subject {
			x.byWord[root] = append(x.byWord[root], t)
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
	var lists [][]*profile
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
	return a.Name != b.Name && a.namespace == b.namespace && !a.refersTo(b) && !b.refersTo(a) &&
		(a.Effect == "read") == (b.Effect == "read")
}

func sameWords(a, b *profile) bool {
	return a.folded != "" && a.folded == b.folded
}

// copied reports whether two tools have one description, and it is what a model
// would choose by. It is not if it is vague, which another rule reports, or a
// stock remark on a family of tools, whose names and arguments do the work.
func copied(a, b *profile) bool {
	if !sameWords(a, b) || a.isVague() || b.isVague() {
		return false
	}
	inOneFamily := slices.ContainsFunc(a.subject, func(root string) bool { return slices.Contains(b.subject, root) })
	describesOne := slices.ContainsFunc(slices.Concat(a.subject, b.subject), a.says.Has)
	return !inOneFamily || (describesOne && maps.Equal(a.params, b.params))
}

// sameJob reports whether nothing sets two tools apart.
func sameJob(a, b *profile) bool {
	if !sameAction(a, b) || !sameNumber(a, b) || reversed(a, b) {
		return false
	}
	if !sameSubject(a, b) {
		return paraphrased(a, b)
	}
	// The more the names differ, the likelier it is that they were meant to, and
	// the less else it takes to set the tools apart.
	ownA, ownB := needsOwnInput(a, b), needsOwnInput(b, a)
	switch {
	case chosenApart(a, b):
		return !ownA && !ownB && sharedTopics(a, b) >= 0.75
	case a.addsTo(b) || b.addsTo(a):
		if a.needs != b.needs {
			return !ownA && !ownB && sharedTopics(a, b) >= 0.8
		}
		return !(ownA && ownB) && sharedTopics(a, b) >= 0.7
	}
	differs := ownA && ownB && a.required.Shared(b.required) == 0
	return !differs && sharedTopics(a, b) >= 0.3
}

// paraphrased reports whether two summaries say the same in other words, so that
// whatever the names differ in goes unexplained.
func paraphrased(a, b *profile) bool {
	// Summaries that are the very same were made from one template, for a family.
	if !a.english || !b.english || slices.Equal(a.summary, b.summary) || chosenApart(a, b) {
		return false
	}
	if a.saysAll != b.saysAll || a.byID != b.byID || a.required.Shared(b.required) == 0 {
		return false
	}
	return !explainsOwnWord(a, b) && !explainsOwnWord(b, a) && !needsOwnInput(a, b) && !needsOwnInput(b, a) &&
		len(a.topics) > 1 && len(b.topics) > 1 && sharedTopics(a, b) >= 0.8
}

// explainsOwnWord reports whether a's name has a word that b's summary lacks, and
// a's definition gives it a meaning.
func explainsOwnWord(a, b *profile) bool {
	for i, root := range a.subject {
		if slices.Contains(b.subject, root) {
			continue
		}
		at, isHead := slices.Index(b.summary, root), i == len(a.subject)-1
		isUnclaimed := at < 0 || (isHead && !b.returns(at))
		if words.IsFunctionWord(root) || (isUnclaimed && (a.says.Has(root) || a.inputs.Has(root))) {
			return true
		}
	}
	return false
}

// addsTo reports whether p's subject has a word that the other's lacks.
func (p *profile) addsTo(other *profile) bool {
	return slices.ContainsFunc(p.subject, func(root string) bool {
		isFiling := p.prefix.Has(root) && !p.says.Has(root) && !other.hasOwnPrefix(p)
		return !slices.Contains(other.subject, root) && root != sense(other.verb) && !isFiling && !p.means.Has(root)
	})
}

// hasOwnPrefix reports whether p is filed somewhere that the other is not.
func (p *profile) hasOwnPrefix(other *profile) bool {
	return slices.ContainsFunc(p.subject, func(root string) bool {
		return p.prefix.Has(root) && !slices.Contains(other.subject, root)
	})
}

// chosenApart reports whether two names differ in words that are near synonyms,
// but are often picked to mean different things: remove_label and delete_label,
// or get_stock_info and get_stock_data.
func chosenApart(a, b *profile) bool {
	verbsDiffer := a.verb != "" && b.verb != "" && a.verb != b.verb
	changesThings := actionOf(a.verb) != reading
	oneChecks := (sense(a.verb) == "check") != (sense(b.verb) == "check")
	paddingDiffers := a.padding != "" && b.padding != "" && a.padding != b.padding
	return (verbsDiffer && (changesThings || oneChecks)) || paddingDiffers
}

func sameAction(a, b *profile) bool {
	if a.action() != b.action() {
		return mayDo(a, b) || mayDo(b, a)
	}
	// A search, a list and a get are all reads, but each has its own use, unless
	// they are given the same things.
	kindA, kindB := sense(cmp.Or(a.verb, a.opening)), sense(cmp.Or(b.verb, b.opening))
	switch {
	case kindA == "search" && kindB == "search":
		return a.byID == b.byID // one may really be a fetch by key
	case a.searches != b.searches:
		return maps.Equal(a.params, b.params) || (a.required.Shared(b.required) > 1 && similarity(a.required, b.required) >= 0.6)
	case kindA == kindB:
		return true
	case kindA == "search" || kindB == "search": // "find" may also be said of a result
		return similarity(a.inputs, b.inputs) >= 0.5 || (a.required.Shared(b.required) > 0 && a.byID == b.byID)
	case kindA == "list" || kindB == "list":
		return maps.Equal(a.required, b.required) && (a.plurals > 0) == (b.plurals > 0)
	}
	return true
}

// mayDo reports whether a, which has no verb in its name, may do what b does. It
// may have b's verb as a noun, as in sentiment_analysis and analyze_sentiment, or
// open with a verb that changes nothing, as in "Conducts a t-test".
func mayDo(a, b *profile) bool {
	if a.verb != "" {
		return false
	}
	mayRead := a.english && !isEffect(plainForm(a.opening))
	return slices.Contains(a.subject, sense(b.verb)) || (mayRead && b.action() == reading)
}

// directions make the order of a name's words matter, as in miles_to_km.
var directions = words.NewSet("to from into")

// sameSubject reports whether the names mean the same, given the summaries.
func sameSubject(a, b *profile) bool {
	if slices.ContainsFunc(a.subject, directions.Has) && !slices.Equal(a.subject, b.subject) {
		return false
	}
	shares := slices.ContainsFunc(a.subject, func(root string) bool { return slices.Contains(b.subject, root) })
	if !shares && len(a.subject)+len(b.subject) > 0 {
		return false
	}
	return (covers(a, b) && covers(b, a)) || extends(a, b) || extends(b, a)
}

// extends reports whether a is b under a longer name: its description does not
// say what the added words mean, and opens much as b's does.
func extends(a, b *profile) bool {
	for _, root := range b.subject {
		if !slices.Contains(a.subject, root) {
			return false
		}
	}
	for _, root := range a.subject {
		isExplained := a.says.Has(root) || (a.inputs.Has(root) && !b.inputs.Has(root))
		if isExplained && !slices.Contains(b.subject, root) {
			return false
		}
	}
	// With the very same description, it is for [copied] to say.
	return a.english && !sameWords(a, b) && a.needs == b.needs && similarity(a.topics, b.topics) >= 0.8
}

// covers reports whether b does what each word of a's name says.
func covers(b, a *profile) bool {
	for i, root := range a.subject {
		isHead := i == len(a.subject)-1
		switch at := slices.Index(b.summary, root); {
		case slices.Contains(b.subject, root), root == sense(b.verb):
		case a.prefix.Has(root) && a.english && !a.says.Has(root) && !isHead: // it only files the tool somewhere
		case a.means.Has(root), a.required.Has(root) && len(b.required) == 0:
			if !b.inputs.Has(root) {
				return false
			}
		case at < 0, words.IsFunctionWord(root), b.saysAll:
			return false
		case isHead && !b.returns(at):
			// The last word is what a returns. That b mentions it is not enough:
			// "an email message" and "the hours of a museum" count, and "an issue
			// with its comments" does not.
			return false
		}
	}
	return true
}

// returns reports whether the summary's word at index i is part of what the tool
// returns: it comes before the first mention of the subject, or right after it.
func (p *profile) returns(i int) bool {
	first := slices.IndexFunc(p.summary, func(root string) bool { return slices.Contains(p.subject, root) })
	return i <= first+1
}

// reversed reports whether the two have the same words the other way round, in
// their summaries as well as in their names: a shop's owners, and an owner's shops.
func reversed(a, b *profile) bool {
	for i, first := range a.subject {
		for _, second := range a.subject[i+1:] {
			swappedInSummaries := (precedes(a.summary, first, second) && precedes(b.summary, second, first)) ||
				(precedes(a.summary, second, first) && precedes(b.summary, first, second))
			if precedes(b.subject, second, first) && swappedInSummaries {
				return true
			}
		}
	}
	return false
}

// precedes reports whether list has both words, and first before second.
func precedes(list []string, first, second string) bool {
	i := slices.Index(list, first)
	return 0 <= i && i < slices.Index(list, second)
}

// sameNumber reports whether the two agree on which things there are many of.
func sameNumber(a, b *profile) bool {
	if sense(a.verb) == "search" && sense(b.verb) == "search" {
		return true // any search may find several
	}
	if a.byIDs != b.byIDs || (a.saysAll != b.saysAll && actionOf(a.verb) != reading) {
		return false
	}
	if a.needs > 1 && !a.byID && a.needs == b.needs && maps.Equal(a.required, b.required) {
		return true // the same arguments pick the same things, however they are counted
	}
	return !slices.ContainsFunc(a.subject, func(root string) bool {
		return slices.Contains(b.subject, root) && a.plural[root] != b.plural[root]
	})
}

// needsOwnInput reports whether a requires something that its summary speaks of,
// and that b knows nothing about.
func needsOwnInput(a, b *profile) bool {
	for root := range a.required {
		if a.topics.Has(root) && !b.knows(root) {
			return true
		}
	}
	return false
}

// sharedTopics returns how much of what the summaries speak of is in both
// definitions, from 0 to 1.
func sharedTopics(a, b *profile) float64 {
	if len(a.topics)+len(b.topics) == 0 {
		return 1
	}
	shared := 0
	for root := range a.topics {
		if b.knows(root) {
			shared++
		}
	}
	for root := range b.topics {
		if a.knows(root) {
			shared++
		}
	}
	return float64(shared) / float64(len(a.topics)+len(b.topics))
}

// similarity returns the share of the larger set that is in the other.
func similarity(a, b words.Set) float64 {
	if len(a)+len(b) == 0 {
		return 1
	}
	return float64(a.Shared(b)) / float64(max(len(a), len(b)))
}
