package lint

import (
	"cmp"
	"maps"
	"slices"

	"github.com/toolgen/toolgen/internal/words"
)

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
	eitherNeedsOwn, bothNeedOwn := ownA || ownB, ownA && ownB
	oneAddsWord := a.addsTo(b) || b.addsTo(a)
	switch shared := sharedTopics(a, b); {
	case chosenApart(a, b):
		return !eitherNeedsOwn && shared >= 0.75
	case oneAddsWord && a.needs != b.needs:
		return !eitherNeedsOwn && shared >= 0.8
	case oneAddsWord:
		return !bothNeedOwn && shared >= 0.7
	default:
		needOtherThings := bothNeedOwn && a.required.Shared(b.required) == 0
		return !needOtherThings && shared >= 0.3
	}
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
		needMuchTheSame := a.required.Shared(b.required) > 1 && similarity(a.required, b.required) >= 0.6
		return maps.Equal(a.params, b.params) || needMuchTheSame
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
