package lint

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/toolgen/toolgen/internal/words"
)

// A description is weighed by what it adds to the tool's name. One word that
// is new is enough, and so are two hints.
const (
	hintWeight   = 1  // narrows the meaning a little
	newsWeight   = 2  // says something that the name does not
	fillerWeight = -1 // stands where the action should be
	shrugWeight  = -3 // declines to say
)

var (
	// generic words fit any tool.
	generic = words.RootSet(`get run use call apply allow let enable help support work need want take
		information detail data result response output input value item entry object entity resource
		api endpoint feature
		identifier argument str string int dict none optional
		new related relevant appropriate based associated certain
		simple basic advanced comprehensive full powerful enhanced general generic useful easy quick efficient
		here go`)
	// states share a root with a generic verb, but say which things are meant.
	states = words.NewSet(`running working`)
	hints  = words.RootSet(`single multiple several many current required default example test
		name description type property attribute filter setting option configuration structure
		request session user list content record method capability service system`)
	// relations are the function words that set a condition or a scope.
	relations = words.NewSet(`if only under between before after until`)
	// pointers refer to a thing without saying anything of it.
	pointers = words.RootSet(`specific specified given particular one existing available`)
	fillers  = words.RootSet(`handle manage process deal interact operation action utility helper wrapper tool`)
	shrugs   = words.NewSet(`stuff thing things something whatever various misc miscellaneous`)

	placeholder = regexp.MustCompile(`(?i)^\W*(` +
		`(todo|fixme|tbd|tba|wip|xxx)(\W*$|(\(\w+\))?:|\s+-|\s+(add|write|describe|document|fill)\b)|` +
		`(n/a|placeholder( text| description)?|no description( \w+)?)\W*$|lorem ipsum|(insert|add|enter|write|your) [\w ]*description here|` +
		`(coming soon|not (yet )?(implemented|documented)( yet)?|to be (done|written|determined|documented))\W*$)`)
	// boilerplate says nothing, though its words would count elsewhere.
	boilerplate = regexp.MustCompile(`(?i:\b(this (tool|function)|(tool|function) (for|to|that)|functionality|list of)\b)|\b(GET|POST|PUT|PATCH|DELETE) /`)
)

func vagueDescription(p *pass) {
	for t := range p.tools() {
		if fault := vagueness(t); fault != "" {
			p.report(t, t.DocPos, "the description of %q %s; say what it acts on, what it returns and when to use it", t.Name, fault)
		}
	}
}

// vagueness says what is wrong with the tool's description, or returns "".
func vagueness(t *Tool) string {
	switch text := strings.TrimSpace(t.Description); {
	case text == "":
		return "" // that is missing-description
	case placeholder.MatchString(text):
		return "is a placeholder"
	case words.HasOtherScript(text):
		return ""
	}
	s := newScale(t)
	s.weighText(boilerplate.ReplaceAllString(t.Description, " "))
	// Spelling the name out is worth a hint if the name is long or the wording
	// exact, and two if the name is so long that it says enough itself.
	s.weight += max(hintWeight*(max(s.repeats-1, 0)/2), s.wording)
	switch {
	case s.weight >= newsWeight && s.topics > 1:
		return ""
	case s.repeats > 0:
		return "says little more than its name"
	default:
		return "is too general to choose the tool by"
	}
}

// A scale weighs one tool's description.
type scale struct {
	name    words.Set // roots
	joined  string    // the name without separators, for names such as "getbalance"
	params  words.Set // roots of the arguments' names
	seen    words.Set
	inMeans bool // past "by" or "with", where an argument's name only repeats the schema
	weight  int
	wording int // a hint's weight, once a pointer or a proper name is seen
	topics  int // distinct words that are not generic, whether new or not
	repeats int // how many of those are in the name
}

func newScale(t *Tool) *scale {
	s := &scale{name: words.RootSet(t.Name), joined: words.Fold(t.Name), params: words.Set{}, seen: words.Set{}}
	if s.name.Has("get") {
		s.name["list"] = true
	}
	for _, param := range t.Params {
		for _, root := range words.Roots(param.Name) {
			s.params[root] = true
		}
	}
	return s
}

func (s *scale) weighText(text string) {
	fields := strings.Fields(text)
	// In Title Case, capitals do not mark proper names.
	titled := !slices.ContainsFunc(fields, func(f string) bool { return !capitalised(f) && !words.IsFunctionWord(f) })
	inName := false // an earlier word of this proper name has been counted
	for i, field := range fields {
		proper := !titled && capitalised(field) && (i > 0 || !words.IsVerb(strings.TrimSuffix(strings.ToLower(field), "s")))
		inName = inName && proper
		for _, word := range s.split(field) {
			w := s.weigh(word, proper && i > 0)
			if !inName {
				s.weight += w
			}
			inName = inName || proper && w == newsWeight
		}
		inName = inName && !strings.ContainsAny(field, ",.:;")
	}
}

// split returns the words of a field. One that the name spells in lower case,
// such as "GitHub" in list_github_stars, stays whole.
func (s *scale) split(field string) []string {
	if whole := words.Fold(field); s.name.Has(words.Root(whole)) {
		return []string{whole}
	}
	return words.Split(field)
}

// weigh returns what a word adds, the first time that it is used.
func (s *scale) weigh(word string, proper bool) int {
	root := words.Root(word)
	s.inMeans = s.inMeans || word == "by" || word == "with"
	if words.IsFunctionWord(word) && !relations.Has(word) || s.seen.Has(root) {
		return 0
	}
	s.seen[root] = true
	named := s.name.Has(root) || len(root) > 3 && strings.Contains(s.joined, root)
	switch {
	case shrugs.Has(word) && !proper && !named:
		return shrugWeight
	case fillers.Has(root) && !named:
		return fillerWeight
	case relations.Has(word):
		return hintWeight
	case generic.Has(root) && !states.Has(word):
		return 0
	}
	s.topics++
	if named {
		s.repeats++
	}
	switch {
	case named && proper, pointers.Has(root):
		s.wording = hintWeight
		return 0
	case named:
		return 0
	case hints.Has(root), s.inMeans && s.params.Has(root):
		return hintWeight
	default:
		return newsWeight
	}
}

func capitalised(s string) bool { return strings.IndexFunc(s, unicode.IsUpper) == 0 }

// preamble is what some descriptions put before their verb.
var preamble = regexp.MustCompile(`(?i)^(\[[^\]]*\] *|(use )?(this|an?|the) (tool|function|method|endpoint|api) ` +
	`(to |that |which |will |is used to |allows you to |lets you )?|(use this|tool|used) to )`)
