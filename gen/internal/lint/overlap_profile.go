package lint

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/toolgen/toolgen/internal/words"
)

// A profile is what a model can tell a tool by. Its words are senses.
type profile struct {
	*Tool

	verb     string    // of the name; "" if it has none that we know
	opening  string    // the first word of the description
	subject  []string  // the rest of the name, in order
	prefix   words.Set // the part of the subject that may only say where the tool is filed, as in math.gcd
	means    words.Set // the part of the subject after "by"
	padding  string    // the last word of the name that was left out of the subject, such as "detail"
	saysAll  bool      // the name says "all"
	saysList bool      // the name says "list"
	searches bool      // the name says "search"
	forMany  bool      // the name says "list", or has a plural after its verb

	english  bool   // so the words of the name can be looked for in it
	folded   string // the description, as [words.Fold] gives it
	isVague  func() bool
	summary  []string        // the first sentence of the description
	gist     []string        // its first clause
	topics   words.Set       // its words of substance
	says     words.Set       // the whole description
	mentions words.Set       // identifiers in the description, as they are written
	plural   map[string]bool // whether the summary, or else the name, has a word in the plural

	params   words.Set // folded names of the arguments
	inputs   words.Set // the words of those names
	required words.Set // the words of the required ones
	needs    int       // how many arguments it requires
	byID     bool      // it requires an identifier
	byIDs    bool      // it requires a list of them
}

var (
	// padding in a name does not set a tool apart.
	padding = senseSet("information detail data tool helper")
	// particles only join the words of a name.
	particles = words.NewSet("a an the of for by all in on at")
	// version marks another edition of the same tool.
	version = regexp.MustCompile(
		`^(v\d+|legacy|improved|enhanced|optimi[sz]ed|revised|alt|alternative|simple|basic|advanced|extended)$`)
	identifier = regexp.MustCompile(`[\w-]+`)
)

// reading is the action of every verb that only finds something out.
const reading = "get"

var readingVerbs = senseSet("get list search calculate estimate predict identify solve access check")

// actionOf returns what a verb does, in a form that its synonyms share.
func actionOf(verb string) string {
	if root := sense(verb); !readingVerbs.Has(root) {
		return root
	}
	return reading
}

func newProfile(t *Tool) *profile {
	p := &profile{
		Tool: t, prefix: words.Set{}, means: words.Set{}, topics: words.Set{}, plural: map[string]bool{},
		params: words.Set{}, inputs: words.Set{}, required: words.Set{},
	}
	p.readDescription()
	p.readName()
	for _, param := range t.Params {
		p.params[words.Fold(param.Name)] = true
		for root := range senseSet(param.Name) {
			p.inputs[root] = true
			if param.Required {
				p.required[root] = true
			}
		}
		if param.Required {
			p.needs++
		}
		if param.Required && isID(param.Name) {
			p.byID = true
			p.byIDs = p.byIDs || param.Array || words.IsPlural(words.Fold(param.Name))
		}
	}
	return p
}

func (p *profile) readDescription() {
	p.folded = words.Fold(p.Description)
	p.isVague = sync.OnceValue(func() bool { return vagueness(p.Tool) != "" })
	p.says = senseSet(p.Description)
	p.mentions = words.NewSet(strings.Join(identifier.FindAllString(p.Description, -1), " "))
	sentence := words.FirstSentence(preamble.ReplaceAllString(p.Description, ""))
	sentence, _, _ = strings.Cut(sentence, "Args:")
	for i, word := range firstWords(withoutAdverb(words.Split(sentence))) {
		root := sense(word)
		p.summary = append(p.summary, root)
		if i == 0 {
			p.opening = word
			continue
		}
		p.noteNumber(word)
		if !words.IsFunctionWord(word) && !generic.Has(root) && !fillers.Has(root) && root != "list" {
			p.topics[root] = true
		}
	}
	clause, _, _ := strings.Cut(sentence, ",")
	p.gist = p.summary[:min(len(p.summary), len(words.Split(clause)))]
	_, foreign := countForeignWords(sentence)
	looksEnglish := isVerb(plainForm(p.opening)) || slices.ContainsFunc(p.summary, words.IsFunctionWord)
	p.english = looksEnglish && !foreign && !words.HasOtherScript(sentence)
}

func (p *profile) readName() {
	dot := strings.LastIndexByte(p.Name, '.')
	said := firstWords(words.Split(p.Description))
	prefix := splitAsSaid(p.Name[:dot+1], said)
	name := slices.Concat(prefix, splitAsSaid(p.Name[dot+1:], said))
	verbAt := p.findVerb(name, len(prefix))
	afterBy := false
	for i, word := range name {
		root := sense(word)
		afterBy = afterBy || word == "by"
		p.searches = p.searches || word == "search"
		p.forMany = p.forMany || word == "list" || (words.IsPlural(word) && i > verbAt)
		p.saysList = p.saysList || word == "list"
		p.saysAll = p.saysAll || word == "all"
		switch {
		case i == verbAt:
			p.verb = word
		case particles.Has(word) && (i < len(name)-1 || word == "all"): // but not check_in
		case padding.Has(root), version.MatchString(word):
			if i >= len(prefix) && !strings.HasPrefix(word, "v") { // a version number is no choice of word
				p.padding = strings.Replace(root, "detail", sense("info"), 1)
			}
		case word == "list" && verbAt >= 0 && actionOf(name[verbAt]) == reading: // get_depot_list
		case i < verbAt && root == sense(name[verbAt]): // hotel_booking.book
		case word == "api" && i < len(prefix): // orders_api.list
		case word == "up" && p.verb == "look", slices.Contains(p.subject, root):
		default:
			p.subject = append(p.subject, root)
			// In a name with no verb that we know, a first word may be one that we do not.
			isLeading := i < verbAt || (verbAt < 0 && actionOf(p.opening) == reading)
			p.prefix[root] = i < len(prefix) || isLeading
			p.means[root] = afterBy
			p.noteNumber(word)
			if words.IsPlural(word) && !p.prefix[root] { // depots_get is for one
				p.plural[root] = true
			}
		}
	}
}

// splitAsSaid returns the words of a name. One that the description has as two,
// such as "boardgame", becomes those two.
func splitAsSaid(name string, said []string) []string {
	var all []string
	for _, word := range firstWords(words.Split(name)) {
		parts := []string{word}
		for i := 1; i < len(said); i++ {
			rest, starts := strings.CutPrefix(word, said[i-1])
			if starts && !words.IsFunctionWord(said[i-1]) && sense(rest) == sense(said[i]) {
				parts = []string{said[i-1], rest}
			}
		}
		all = append(all, parts...)
	}
	return all
}

// firstWords cuts a name or a sentence to a length that is cheap to compare word by word.
func firstWords(all []string) []string { return all[:min(len(all), 50)] }

// findVerb returns the index of the verb among the words of a name, or -1. Many
// verbs are nouns too, so it prefers the one that the description opens with.
func (p *profile) findVerb(name []string, start int) int {
	for _, isIt := range []func(string) bool{
		func(w string) bool { return w == plainForm(p.opening) },
		func(w string) bool { return sense(w) == sense(p.opening) && !words.IsPlural(w) },
		func(w string) bool { return words.IsVerb(w) || undoes(w) },
		func(w string) bool { return w == name[start] && isVerb(w) },
	} {
		if i := slices.IndexFunc(name[start:], isIt); i >= 0 {
			return start + i
		}
	}
	return -1
}

// undoes reports whether word is the opposite of a verb, as "unarchive" is.
func undoes(word string) bool {
	verb, negated := strings.CutPrefix(word, "un")
	return negated && isEffect(verb)
}

// noteNumber records whether word is in the plural, unless it has been met before.
func (p *profile) noteNumber(word string) {
	if _, met := p.plural[sense(word)]; !met {
		p.plural[sense(word)] = words.IsPlural(word)
	}
}

// action returns what the tool does.
func (p *profile) action() string { return actionOf(cmp.Or(p.verb, p.opening)) }

// refersTo reports whether p's description names the other tool. A name of one
// word may be plain prose, and does not count.
func (p *profile) refersTo(other *profile) bool {
	return p.mentions.Has(other.Name) && len(words.Split(other.Name)) > 1
}

// knows reports whether a word is anywhere in p's definition.
func (p *profile) knows(root string) bool {
	return p.says.Has(root) || p.inputs.Has(root) || slices.Contains(p.subject, root)
}
