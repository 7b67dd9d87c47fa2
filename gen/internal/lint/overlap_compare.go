package lint

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/words"
)

// How much of two summaries must be shared. The more the names differ, the
// likelier it is that they were meant to, and the more it takes.
const (
	shareForSameName = 0.4 // the names have the same words
	shareForLikeName = 0.6 // each word of one name is accounted for
	shareForOddName  = 0.7 // a name has a word that nothing explains, or one chosen to differ
)

// sameJob reports whether nothing sets two tools apart.
func sameJob(a, b *profile) bool {
	if !sameAction(a, b) || !sameNumber(a, b) || reversed(a, b) || complements(a, b) || complements(b, a) {
		return false
	}
	gapA, gapB := nameGap(a, b), nameGap(b, a)
	narrower, wider := min(gapA, gapB), max(gapA, gapB)
	if wider == meant || narrower == unexplained {
		return false
	}
	ownA, ownB := needsOwnInput(a, b), needsOwnInput(b, a)
	shared := sharedTopics(a, b)
	switch {
	case wider == unexplained:
		// With the very same description, it is for [copied] to say.
		return !ownA && !ownB && a.needs == b.needs && !sameWords(a, b) && shared >= shareForOddName
	case chosenApart(a, b), narrower == filing: // both filed apart may be one job in two services
		return !ownA && !ownB && shared >= shareForOddName
	case wider == accountedFor:
		return (!ownA || !ownB) && shared >= shareForLikeName
	}
	needOtherThings := ownA && ownB && a.required.Shared(b.required) == 0
	return !needOtherThings && (shared >= shareForSameName || addsNothing(a, b) || addsNothing(b, a))
}

// complements reports whether a and b are a usual pair of ways to one thing. Either a
// lists what b has to be given, or a reads the contents of what b only describes.
func complements(a, b *profile) bool {
	listsForOther := a.saysList && !b.saysList && a.needs < b.needs
	readsContents := a.verb == "read" || slices.Contains(a.gist, sense("contents"))
	onlyDescribes := b.padding == sense("info") || slices.Contains(b.gist, sense("metadata"))
	return listsForOther || (readsContents && onlyDescribes && b.verb != "read")
}

// A gap is what a word of one name does to tell its tool from another.
type gap int

const (
	noGap        gap = iota // the other name has it too, or both tools take it as an argument
	filing                  // it only says where the tool is filed, as in math.gcd
	accountedFor            // the other tool's summary or arguments have it
	unexplained             // neither tool says what it means
	meant                   // its own tool says what it means, and the other does not do that
)

// nameGap returns the widest gap that a word of a's name opens to b.
func nameGap(a, b *profile) gap {
	widest := noGap
	for i, root := range a.subject {
		isOthersVerb := root == sense(b.verb) && root != sense(a.verb)
		if !slices.Contains(b.subject, root) && !isOthersVerb {
			widest = max(widest, wordGap(a, b, i))
		}
	}
	return widest
}

// wordGap judges the word at index i of a's subject, which b's name lacks.
func wordGap(a, b *profile, i int) gap {
	root, isHead := a.subject[i], i == len(a.subject)-1
	inSummary := slices.Contains(b.gist, root)
	picksByArgument := a.means.Has(root) || (a.required.Has(root) && len(b.required) == 0)
	needsAsMuch := a.needs > 0 && a.needs == b.needs && a.byID == b.byID
	switch {
	case a.means.Has(root) && b.inputs.Has(root):
		return noGap
	case picksByArgument, directions.Has(root), inBulk.Has(root):
		return meant
	case root == sense(a.verb): // update_project_update
		return meant
	case a.prefix.Has(root) && a.english && !a.says.Has(root) && !isHead:
		return filing
	case inSummary && (b.saysAll || b.hasAmongOthers(root)): // get_paid_bills, and "paid and unpaid bills"
		return meant
	case inSummary && isHead && a.returns(root) && !b.returns(root):
		return meant // get_issue_comments, and "an issue with its comments"
	case inSummary, a.prefix.Has(root) && b.inputs.Has(root) && !isHead, implied.Has(root) && needsAsMuch:
		return accountedFor
	case !a.english, a.says.Has(root), a.inputs.Has(root) && !b.inputs.Has(root):
		return meant
	case slices.ContainsFunc(a.gist, func(w string) bool { return a.topics.Has(w) && a.returns(w) && !b.knows(w) }):
		return meant // in another word: get_avg_price, and "the average price"
	}
	return unexplained
}

// inBulk words make a tool for many things out of a tool for one.
var inBulk = senseSet("batch bulk")

// implied words go without saying: get_rank(team) gets the current one.
var implied = senseSet("current single specific")

// chosenApart reports whether two names differ in words that are near synonyms,
// but are often picked to mean different things: remove_label and delete_label,
// or get_stock_info and get_stock_data.
func chosenApart(a, b *profile) bool {
	verbsDiffer := !strings.HasPrefix(a.verb, b.verb) && !strings.HasPrefix(b.verb, a.verb)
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
		return a.needs == b.needs && similarity(a.required, b.required) >= 0.6 && a.forMany && b.forMany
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
	if b.action() == reading {
		return a.english && !isEffect(plainForm(a.opening))
	}
	onlyLooks := sense(a.opening) == "get" || sense(a.opening) == "list" // bookings does not book
	return slices.Contains(a.subject, sense(b.verb)) && !onlyLooks
}

// hasAmongOthers reports whether the summary joins a word to another by "and" or "or".
func (p *profile) hasAmongOthers(root string) bool {
	at := slices.Index(p.summary, root)
	around := p.summary[max(at-1, 0):min(at+2, len(p.summary))]
	return slices.Contains(around, "and") || slices.Contains(around, "or")
}

// returns reports whether a word may be what the tool returns, as in "an email
// message" and "the hours of a museum": its summary does not have the word after
// the phrase that holds the subject.
func (p *profile) returns(root string) bool {
	inSubject := func(root string) bool { return slices.Contains(p.subject, root) }
	end := slices.IndexFunc(p.summary, inSubject) + 1
	for end < len(p.summary) && (inSubject(p.summary[end]) || p.summary[end] == "s") { // "a user's orders"
		end++
	}
	return len(p.subject) == 0 || slices.Index(p.summary, root) <= end
}

// directions make the order of a name's words matter, as in miles_to_km.
var directions = words.NewSet("to from into")

// reversed reports whether the two have the same words the other way round: miles
// to km and km to miles, or a shop's owners and an owner's shops.
func reversed(a, b *profile) bool {
	if len(a.subject) == 0 || len(b.subject) == 0 {
		return false
	}
	headA, headB := a.subject[len(a.subject)-1], b.subject[len(b.subject)-1]
	swappedInNames := precedes(a.subject, headB, headA) || precedes(b.subject, headA, headB)
	swappedInSummaries := (precedes(a.summary, headA, headB) && precedes(b.summary, headB, headA)) ||
		(precedes(a.summary, headB, headA) && precedes(b.summary, headA, headB))
	hasDirection := slices.ContainsFunc(a.subject, directions.Has) && !slices.Equal(a.subject, b.subject)
	headIsAction := headA == sense(b.verb) || headB == sense(a.verb) // sentiment_analysis
	return hasDirection || (swappedInNames && swappedInSummaries && !headIsAction)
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
		isFiling := a.prefix.Has(root) && root != a.subject[len(a.subject)-1]
		return !isFiling && slices.Contains(b.subject, root) && a.plural[root] != b.plural[root]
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
	shared := a.topicsKnownTo(b) + b.topicsKnownTo(a)
	return float64(shared) / float64(len(a.topics)+len(b.topics))
}

// addsNothing reports whether b's definition has all that a's summary speaks of. However
// much more b says, a model then has no reason to prefer either.
func addsNothing(a, b *profile) bool {
	return a.english && b.english && a.topicsKnownTo(b) == len(a.topics)
}

// topicsKnownTo returns how many of p's topics are anywhere in the other's definition.
func (p *profile) topicsKnownTo(other *profile) (count int) {
	for root := range p.topics {
		if other.knows(root) {
			count++
		}
	}
	return count
}

// similarity returns the share of the larger set that is in the other.
func similarity(a, b words.Set) float64 {
	if len(a)+len(b) == 0 {
		return 1
	}
	return float64(a.Shared(b)) / float64(max(len(a), len(b)))
}
