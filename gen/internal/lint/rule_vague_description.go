package lint

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/toolgen/toolgen/gen/internal/diag"
	"github.com/toolgen/toolgen/internal/words"
)

// A description is weighed by what it adds to the tool's name. Each word counts
// once, and the sum must reach newsWeight: one word that is new, or two hints.
// Generic words and those of the name weigh nothing, however many there are.
const (
	newsWeight   = 2
	hintWeight   = 1
	fillerWeight = -1
	shrugWeight  = -2
)

// longText is the number of words from which a description gets the benefit of
// the doubt, worth a hint: common words in a whole sentence often do say something.
const longText = 9

// longestVague is the length in bytes past which a description is not weighed.
const longestVague = 400

var (
	// boilerplate says nothing, though its words would count elsewhere.
	boilerplate = regexp.MustCompile(`(?i:\b(this (tool|function)|(tool|function) (for|to|that)|list of|` +
		`\w+_\w+ function|^function|functionality|(if|when|whenever) (the |a )?user|from (the |a )?database|` +
		`(based on|matching) (the |a )?(\w+ )?query|auto-?generated|` +
		`(in|for|from) your account|if (needed|necessary|any))\b)|\b(GET|POST|PUT|PATCH|DELETE) (/|method)`)
	// opensAsOrder matches a text that tells the model to call the tool, or not to.
	opensAsOrder = regexp.MustCompile(
		`(?i)^\W*(always|never|important|please|must|you (must|should)|do not|don't|only (use|call)|` +
			`(use|call|run) (this|it|me|first|before|when)|(this (tool )?)?(must|should))\b`)
	// docstring matches the start of the part that lists arguments and results.
	docstring  = regexp.MustCompile(`(?i)\b(args|arguments|parameters|params|returns?|raises):|[:@]param\b`)
	apiVersion = regexp.MustCompile(`^v\d+$`)
	// manner is made of generic words, but says how a tool acts: as one batch, or for ever.
	manner = regexp.MustCompile(`(?i)\b(in (a single|one) (request|call|operation)|for good)\b`)
)

func vagueDescription(p *pass) {
	for t := range p.tools() {
		if fault := vagueness(t); fault != "" {
			p.report(t, t.DocPos, "the description of %q %s", t.Name, fault)
		}
	}
}

// vagueness says what is wrong with the tool's description and what to do about
// it, or returns "".
func vagueness(t *Tool) string {
	const advice = "say what it acts on, what it returns and when to use it"
	text := strings.TrimSpace(t.Description)
	switch {
	case text == "":
		return "" // that is missing-description
	case placeholder.MatchString(text):
		return "is a placeholder; " + advice
	case len(text) > longestVague:
		return ""
	}

	const tooShort = "is too short to say more than its name; " + advice
	s := newScale(t)
	if count, foreign := countForeignWords(text); foreign {
		if count > s.unspokenNameWords() {
			return ""
		}
		return tooShort
	}
	s.weighDescription(text)
	length, otherWords := len(words.Split(t.Description)), countOtherWords(text)
	if length >= longText && !s.hasFiller {
		s.weight += hintWeight
	}
	switch {
	case otherWords > s.unspokenNameWords():
		return ""
	case s.weight >= newsWeight && (otherWords > 0 || length > 2):
		return ""
	case s.weight >= newsWeight, otherWords > 0:
		return tooShort
	case len(s.idle) == 0:
		return "only repeats its name; " + advice
	}
	return fmt.Sprintf("adds only %s to its name, which could be said of any tool; %s",
		diag.InWords(s.idle, "and"), advice)
}

// A scale weighs one tool's description, a word at a time.
type scale struct {
	name     []string  // its words
	named    words.Set // their senses
	text     words.Set // the senses of the description
	params   words.Set // senses of the words in the arguments' names
	seen     words.Set // senses that have been weighed
	previous string    // the word before this one

	// Where in the text the scale is.
	inMeans     bool // past "by" or "with", where a key only says how the thing is picked
	inOrder     bool // the text is an order to the model
	pastSummary bool // past the first sentence, where a filler hides no action
	inDocstring bool // past "Args:", where an argument's name or type only repeats the schema
	inAddition  bool // past "and its", where even a common noun widens what the tool does

	weight    int
	hasFiller bool
	idle      []string // the first few words that added nothing, quoted
}

const maxIdleWords = 6

func newScale(t *Tool) *scale {
	s := &scale{name: words.Split(t.Name), named: senseSet(t.Name), params: words.Set{}, seen: words.Set{}}
	s.text = senseSet(t.Description)
	for _, param := range t.Params {
		for _, w := range words.Split(param.Name) {
			s.params[sense(w)] = true
		}
	}
	return s
}

// unspokenNameWords counts the words of the name that a text in another script
// may be translating.
func (s *scale) unspokenNameWords() int {
	count := 0
	for _, w := range s.name {
		root := sense(w)
		if !s.seen.Has(root) && !generic.Has(root) && root != "list" && !words.IsFunctionWord(w) {
			count++
		}
	}
	return count
}

// weighDescription weighs the first sentence and, unless that is enough, the rest.
func (s *scale) weighDescription(text string) {
	s.inOrder = opensAsOrder.MatchString(text)
	text = preamble.ReplaceAllString(text, "$1") // a label may be news
	text = boilerplate.ReplaceAllString(manner.ReplaceAllString(text, "manner"), " ")
	details := ""
	if at := docstring.FindStringIndex(text); at != nil {
		text, details = text[:at[0]], text[at[0]:]
	}
	summary := words.FirstSentence(text)

	fields := strings.Fields(summary)
	if len(fields) > 1 {
		verb, next := plainForm(words.Fold(fields[0])), words.Fold(fields[1])
		takesObject := objectStarts.Has(next) && !words.IsFunctionWord(verb)
		if isVerb(verb) || takesObject {
			s.weight += s.weighOpening(verb)
			fields = fields[1:]
		}
	}
	s.weighFields(fields)
	if s.weight >= newsWeight {
		return
	}
	s.pastSummary = true
	s.weighFields(strings.Fields(strings.TrimPrefix(strings.TrimSpace(text), summary)))
	s.inDocstring = true
	s.weighFields(strings.Fields(details))
}

// weighFields weighs a part of the text that has been split at its spaces.
func (s *scale) weighFields(fields []string) {
	// In Title Case, capitals do not mark proper names.
	titled := !slices.ContainsFunc(fields, func(f string) bool { return !capitalised(f) && !words.IsFunctionWord(f) })
	counted := false // a proper name is one piece of news, however many words it has
	for _, field := range fields {
		proper := !titled && capitalised(field)
		counted = counted && proper
		for _, word := range s.split(field) {
			weight := s.weigh(word, proper && s.previous != "")
			if !counted {
				s.weight += weight
			}
			counted = counted || (proper && weight == newsWeight)
		}
		counted = counted && !strings.ContainsAny(field, ",.:;")
	}
}

// weighOpening returns what the verb that a description opens with adds. That is
// nothing if it stands for the verb in the name, or a name without one suggests it.
func (s *scale) weighOpening(verb string) int {
	nameVerb := slices.IndexFunc(s.name, isVerb)
	switch {
	case nameVerb >= 0 && s.text.Has(sense(s.name[nameVerb])):
		return s.weigh(verb, false) // the name's verb is there too, so this is no synonym for it
	case nameVerb < 0 && verb == "list" && !slices.ContainsFunc(s.name, words.IsPlural):
		return newsWeight // the name could be for one
	case nameVerb < 0 && actionOf(verb) != reading, fillers.Has(sense(verb)):
		return s.weigh(verb, false)
	}
	s.seen[sense(verb)] = true
	s.previous = verb
	return 0
}

// split returns the words of a field. One that the name spells in lower case,
// such as "GitHub" in list_github_stars, stays whole.
func (s *scale) split(field string) []string {
	if whole := words.Fold(field); s.named.Has(sense(whole)) {
		return []string{whole}
	}
	return words.Split(field)
}

// weigh returns what a word adds, the first time that it is used.
func (s *scale) weigh(word string, proper bool) int {
	root := sense(word)
	defer s.advance(word)
	isGrammar := words.IsFunctionWord(word) && !hints.Has(root) && !relations.Has(word)
	if isGrammar || s.seen.Has(root) || words.HasOtherScript(word) {
		return 0
	}
	s.seen[root] = true
	if s.inName(word, root) {
		return 0
	}
	weight := newsWeight
	switch {
	case shrugs.Has(word) && !proper:
		weight = shrugWeight
	case fillers.Has(root) && !s.pastSummary:
		weight = fillerWeight
		s.hasFiller = true
	case s.previous == "various" && !s.pastSummary && (generic.Has(root) || hints.Has(root)):
		weight = fillerWeight // "various formats" stands where a list of them should be
	case s.isIdle(word, root):
		weight = 0
	case s.inAddition: // a hint is news here
	case hints.Has(root), s.inMeans && keys.Has(root):
		weight = hintWeight
	}
	if weight < newsWeight && len(s.idle) < maxIdleWords {
		s.idle = append(s.idle, `"`+word+`"`)
	}
	return weight
}

// isIdle reports whether a word says nothing where it stands.
func (s *scale) isIdle(word, root string) bool {
	switch {
	case generic.Has(root) && !states.Has(word), fillers.Has(root):
		return true
	case word == "make", word == "makes": // a request, a change; but "create" is an action
		return true
	case apiVersion.MatchString(word), word == "fields": // but one "field" is often a thing in a form
		return true
	case s.inOrder && orderWords.Has(root):
		return true
	case s.previous == "to" && actionOf(word) == reading: // "Function to find"
		return true
	}
	return s.inDocstring && (s.params.Has(root) || typeWords.Has(root))
}

// advance notes where in the text word stands.
func (s *scale) advance(word string) {
	switch word {
	case "by", "with", "using", "based", "via":
		s.inMeans = true
	case "all", "its", "their", "any":
		s.inAddition = s.inAddition || s.previous == "and" || s.previous == "including" || s.previous == "with"
	}
	s.previous = word
}

// inName reports whether the name holds a word: as it is, in another form as in
// "history" and "historical", cut short as in "calc", or run together with
// another as in "getbalance" and "adsets".
func (s *scale) inName(word, root string) bool {
	return s.named.Has(root) || slices.ContainsFunc(s.name, func(w string) bool {
		shared := commonPrefix(w, word)
		isForm := (shared == len(w) && shared >= 4) || (shared >= 5 && shared >= min(len(w), len(word))-2)
		isShortened := isForm && !s.text.Has(sense(w)) // "timezone" beside "time" is a word of its own
		isAtEnd := strings.HasPrefix(w, word) || strings.HasSuffix(w, word)
		isWithin := len(root) > 3 && strings.Contains(w, root)
		return isShortened || isAtEnd || isWithin
	})
}

func commonPrefix(a, b string) (length int) {
	for length < min(len(a), len(b)) && a[length] == b[length] {
		length++
	}
	return length
}

func capitalised(s string) bool { return strings.IndexFunc(s, unicode.IsUpper) == 0 }
