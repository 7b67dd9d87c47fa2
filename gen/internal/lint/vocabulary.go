package lint

import (
	"cmp"
	"regexp"
	"strings"
	"sync"

	"github.com/toolgen/toolgen/internal/words"
)

// This file holds what the rules on prose know of English. A word joins a list
// with the others of its kind, and never for the sake of one description.

var (
	// generic words fit any tool, so no number of them says anything.
	generic = senseSet(
		// Verbs for using a tool, and for what any tool does.
		"get run use call apply allow let enable help support work need want take try attempt ask do go access " +
			"exist match according based associated related corresponding contain belong identified represent " +
			// Nouns for the tool, and for what goes in and comes out.
			"api endpoint feature command method implementation mcp rest http auto wrapper " +
			"information detail data result response output input value item entry object entity resource record " +
			"element instance collection system request criteria preference identifier uid uuid unique argument " +
			"description metadata purpose requirement characteristic piece kind context overview " +
			// Words that point at a thing without saying anything of it.
			"specific specified given particular one single individual existing available current new certain " +
			"various different several desired supplied provided selected requested target relevant " +
			"appropriate necessary entire defined known possibly respective every another " +
			// Praise.
			"simple basic advanced comprehensive full complete powerful flexible enhanced general generic useful " +
			"good nice thorough overall easy easily quick efficient convenient seamless successful proper correct valid " +
			// Orders that give no reason.
			"always never please important sure ensure whenever anything else skip required optional")

	// orderWords are generic in a text that only tells the model to call the tool.
	orderWords = senseSet("first user explicitly directly immediately unless only if answer respond reply question " +
		"conversation chat task instruction prompt follow start begin end time mandatory critical warning note " +
		"remember forget everything prefer recommended say tell told mention not")

	// typeWords are generic in the "Args:" part of a docstring.
	typeWords = senseSet("str string int integer dict dictionary bool boolean float none json list default " +
		"ctx context text message formatted success error fail raise exception confirmation indicating")

	// states share a root with a generic word, but say which things are meant.
	states = words.NewSet("running working completed recording recordings matches targets commands")

	// hints narrow the meaning a little, so that it takes two to say something.
	hints = senseSet("multiple many default example sample demo dummy test name type property " +
		"attribute capability filter setting option configuration structure session user list content service " +
		"server application platform format level status text number stored saved registered custom standard " +
		"external keyword handler interface someone trigger if only")

	// keys are what any thing may be picked by, as in "by its code".
	keys = senseSet("code key slug username url uri path address title query term condition")

	// relations are the function words that set a scope, and so are news.
	relations = words.NewSet("under between until not")

	// fillers stand where the action should be.
	fillers = senseSet("handle manage process deal interact operation action utility helper tool")
	// shrugs decline to say.
	shrugs = words.NewSet("stuff thing things something whatever misc miscellaneous")

	// moreVerbs are, with those of effect-mismatch and package words, the verbs
	// that a tool's name is known to hold.
	moreVerbs = words.NewSet("open load download export extract access determine analyze analyse summarize " +
		"translate predict solve sort filter select connect disconnect sync refresh play take capture browse " +
		"grab pull gather collect acquire produce build establish conduct identify discover explore evaluate " +
		"inspect rent order end finish complete initialize initiate register log login test unread")
)

// ownSense are nouns that share a stem with a generic word or a verb, but not its
// meaning: a location is no search, and a provider does not get.
var ownSense = words.NewSet("location setting performance provider specification validator executive " +
	"accessibility availability requirement")

// sameSense maps a root to that of a word that does the same work in a tool's name.
var sameSense = func() map[string]string {
	groups := []string{
		"book reserve reservation", "buy purchase", "convert conversion", "summarize summary", "status state",
		"calculate determine", "search finder",
		"take capture", "authenticate auth login", "price cost",
		"create creation", "number num",
	}
	same := map[string]string{}
	for _, group := range groups {
		members := strings.Fields(group)
		for _, w := range members[1:] {
			same[words.Root(w)] = words.Root(members[0])
		}
	}
	same["location"] = words.Root("city")
	return same
}()

var withoutAccents = func() *strings.Replacer {
	var pairs []string
	for plain, accented := range map[string]string{
		"a": "àáâãäåāăą", "c": "çćč", "e": "èéêëēėęě", "g": "ğ", "i": "ìíîïīı", "l": "ł", "n": "ñńň",
		"o": "òóôõöøōő", "r": "ř", "s": "śşš", "u": "ùúûüūůű", "y": "ýÿ", "z": "źżž", "ss": "ß",
		"": "\u0300\u0301\u0302\u0303\u0308\u0327", // the same accents, written apart
	} {
		for _, r := range accented {
			pairs = append(pairs, string(r), plain)
		}
	}
	return strings.NewReplacer(pairs...)
}()

// sense returns one spelling for a lower-case word and all that mean the same.
// It goes further than [words.Root]: a name must be ASCII, so "cafés" is "cafes".
func sense(word string) string {
	if known, ok := senses.Load(word); ok {
		return known.(string)
	}
	root := words.Root(withoutAccents.Replace(word))
	if noun := strings.TrimSuffix(word, "s"); ownSense.Has(noun) {
		root = noun
	}
	root = cmp.Or(sameSense[root], root)
	senses.Store(word, root)
	return root
}

// senses remembers what sense has returned, since stemming is slow and a list of
// tools uses few words.
var senses sync.Map

// senseSet returns the set of the senses of the words in s.
func senseSet(s string) words.Set {
	set := words.Set{}
	for _, w := range words.Split(s) {
		set[sense(w)] = true
	}
	return set
}

// isVerb reports whether word is the plain form of a verb that tools are named with.
func isVerb(word string) bool {
	return words.IsVerb(word) || isEffect(word) || moreVerbs.Has(word) ||
		(readVerbs.Has(words.Root(word)) && !words.IsPlural(word) && word != "whether")
}

// preamble is what some descriptions put before their verb. Its first group is a label.
var preamble = regexp.MustCompile(`^[^\pL\d\[]*(\[[^\]]*\] *|[A-Z][A-Z ]+: +)?` + // a label: "[Mail]", "BETA:"
	`(?i:(use )?(this|an?|the) (tool|function|method|endpoint|api) ` +
	`(to |that |which |will |is used to |allows you to |lets you )?|(use this|tool|function|used) to )?`)

// withoutAdverb returns the words of a sentence from its verb on, for one such
// as "Permanently deletes a draft".
func withoutAdverb(sentence []string) []string {
	if len(sentence) > 1 && strings.HasSuffix(sentence[0], "ly") && !isVerb(sentence[0]) {
		return sentence[1:]
	}
	return sentence
}

// placeholder matches a text that was to be replaced.
var placeholder = regexp.MustCompile(`(?i)^\W*(` +
	`(todo|fixme|tbd|tba|wip|xxx)(\W*$|(\(\w+\))?:|\s+-|\s+(add|write|describe|document|fill)\b)|` +
	`(n/a|placeholder( text| description)?|no description( \w+)?)\W*$|lorem ipsum|` +
	`(insert|add|enter|write|your) [\w ]*description here|` +
	`(coming soon|not (yet )?(implemented|documented)( yet)?|to be (done|written|determined|documented))\W*$)`)
