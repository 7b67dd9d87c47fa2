package lint

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/toolgen/toolgen/internal/nearest"
	"github.com/toolgen/toolgen/internal/words"
)

// The grammar of a reference. A name must look like code, since plain words are
// prose: it has several parts, or it is quoted.
const (
	quoteMark    = "[`'\"]"
	compoundName = `[A-Za-z][A-Za-z\d]*(?:_+[A-Za-z\d]+)+|[a-z]+(?:[A-Z][a-z\d]*)+`
	codeName     = `(?:` + quoteMark + `([A-Za-z][\w-]*)(?:\(\))?` + quoteMark + `|\b(` + compoundName + `)\b(?:\(\))?)`
	// endOfName keeps out the start of a file name, a call or a qualified name.
	endOfName = `(?:$|[\s,;)!?]|[.:](?:\s|$))`
)

var (
	// These say what kind of thing the name is.
	saysTool = regexp.MustCompile(codeName + ` (?i:tool)\b|\b(?i:tool) ` + codeName + endOfName +
		`|\b(?i:call|invoke) ` + quoteMark + `?(` + compoundName + `)(?:\(\))?` + quoteMark + `?` + endOfName)
	saysArgument = regexp.MustCompile(codeName + ` (?i:argument|parameter|param|arg)\b|` +
		`\b(?i:argument|parameter) ` + codeName + endOfName)

	// These leave it to the name: a tool's starts with a verb, and an argument's does not.
	pointsToTool = regexp.MustCompile(`\b(?i:use|using|call|calling|see|try|run|invoke|prefer|via|with|from|` +
		`(?:returned|listed|given|created|provided) by|(?:call|pass it|refer) to|after|before|instead of|unlike) ` +
		`(?:the )?` + codeName + endOfName)
	pointsToArgument = regexp.MustCompile(`\b(?i:set|pass|provide|specify|supply|omit) (?:an? )?` +
		codeName + endOfName +
		`|\b(?i:if|when|unless) ` + codeName + ` is (?:not )?(?:set|given|provided|specified|omitted|true|false)\b`)

	// givesExamples starts a part of a sentence in which names are made up.
	givesExamples = regexp.MustCompile(`(?i)\b(e\.?g\b|examples?\b|for instance|such as|like\b)[^\n]*?(\.\s|\)|\n|$)|` +
		"(?s:```.*?```)")
)

// A directory holds the names that the descriptions of a list may refer to.
type directory struct {
	tools     []string
	toolNames words.Set      // folded, and also without their first words, which may be a prefix
	starts    map[string]int // how many tools' names start with a word
	subjects  words.Set      // the roots of their last words
	values    words.Set      // folded names of all arguments and result fields, and enum values
	guesses   int            // made so far
}

func newDirectory(tools []Tool) *directory {
	d := &directory{toolNames: words.Set{}, starts: map[string]int{}, subjects: words.Set{}, values: words.Set{}}
	for _, t := range tools {
		d.tools = append(d.tools, t.Name)
		parts := words.Split(t.Name)
		for i := range min(len(parts), 4) {
			d.toolNames[strings.Join(parts[i:], "")] = true
		}
		if len(parts) > 1 {
			d.starts[parts[0]]++
			d.subjects[words.Root(parts[len(parts)-1])] = true
		}
		addValueNames(d.values, t.Params)
		addValueNames(d.values, t.Results)
	}
	// Registry.OnDemand and a typed answer add these.
	for _, name := range []string{"findtools", "calltool", "finalanswer"} {
		d.toolNames[name] = true
	}
	return d
}

func addValueNames(names words.Set, params []Param) {
	for _, p := range params {
		names[words.Fold(p.Name)] = true
		names[words.Fold(p.Default)] = true
		for _, value := range p.Enum {
			names[words.Fold(value)] = true
		}
		addValueNames(names, p.Params)
	}
}

func unknownReference(p *pass) {
	d := newDirectory(p.all)
	for t := range p.tools() {
		own := words.Set{}
		addValueNames(own, t.Params)
		addValueNames(own, t.Results)
		for _, ref := range d.dangling(t, own, t.Description) {
			p.report(t, t.DocPos, "the description of %q names %s", t.Name, d.explain(t, ref))
		}
		for at := range p.places(t.Params) {
			for _, ref := range d.dangling(t, own, at.Description) {
				p.reportParam(t, at, "the description of argument %q names %s", at.label(), d.explain(t, ref))
			}
		}
	}
}

// A reference is a name in a description.
type reference struct {
	name   string
	toTool bool // else it is to an argument
}

// mayRefer is a quick test, which most descriptions fail.
var mayRefer = regexp.MustCompile("[_`'\"]|[a-z][A-Z]")

// dangling returns the references in text that lead nowhere. The text is part of
// t, whose arguments and result fields have the names in own.
func (d *directory) dangling(t *Tool, own words.Set, text string) []reference {
	if !mayRefer.MatchString(text) {
		return nil
	}
	text = givesExamples.ReplaceAllString(text, " ")
	var found []reference
	judged := words.Set{}
	judge := func(pattern *regexp.Regexp, toTool bool, dangles func(name string) bool) {
		for _, name := range namesIn(pattern, text) {
			if !judged.Has(name) && dangles(name) {
				judged[name] = true
				found = append(found, reference{name, toTool})
			}
		}
	}

	// Another tool's argument is there only for a text that speaks of another tool.
	aboutOthers := sync.OnceValue(func() bool { return d.mentionsOtherTool(t, text) })
	judge(saysArgument, false, func(name string) bool {
		return d.lacks(name) || (!own.Has(words.Fold(name)) && !aboutOthers())
	})
	judge(saysTool, true, d.lacks)
	judge(pointsToTool, true, func(name string) bool { return d.lacks(name) && d.looksLikeTool(name) })
	judge(pointsToArgument, false, func(name string) bool {
		// After "pass" or "set", a single word, a constant or a slug is as likely to be a value.
		mayBeValue := len(words.Split(name)) < 2 || name == strings.ToUpper(name) || strings.Contains(name, "-")
		return d.lacks(name) && !mayBeValue
	})
	return found
}

// lacks reports whether nothing in the list has the name.
func (d *directory) lacks(name string) bool {
	return !d.toolNames.Has(words.Fold(name)) && !d.values.Has(words.Fold(name))
}

// maxGuesses is how many findings of a list get a guess at what was meant. Each
// guess takes a pass over all the names.
const maxGuesses = 200

// explain says what is wrong with a reference in t, and what to do.
func (d *directory) explain(t *Tool, ref reference) string {
	kind, meant := "argument", ""
	if ref.toTool {
		kind = "tool"
	}
	if d.guesses < maxGuesses {
		d.guesses++
		meant = nearest.Name(ref.name, d.candidates(t, ref))
	}
	advice := "correct the name, or take it out"
	if meant != "" {
		advice = fmt.Sprintf("did you mean %q?", meant)
	}
	return fmt.Sprintf("the %s %q, which is not there; %s", kind, ref.name, advice)
}

// candidates returns the names that a reference in t could be a slip for.
func (d *directory) candidates(t *Tool, ref reference) []string {
	if ref.toTool {
		return d.tools
	}
	var arguments []string
	for _, param := range t.Params {
		arguments = append(arguments, param.Name)
	}
	return arguments
}

// namesIn returns the name that each match of pattern in text captures.
func namesIn(pattern *regexp.Regexp, text string) []string {
	var names []string
	for _, m := range pattern.FindAllStringSubmatch(text, -1) {
		names = append(names, strings.Join(m[1:], ""))
	}
	return names
}

// nounsToo are verbs that also start the names of arguments, as in start_date and post_type.
var nounsToo = words.NewSet("start stop post run view display return change query patch")

// looksLikeTool reports whether name is made as the names of tools are: of
// several words, of which the first is a verb or starts several tools' names.
func (d *directory) looksLikeTool(name string) bool {
	parts := words.Split(name)
	if len(parts) < 2 || name == strings.ToUpper(name) || isID(name) {
		return false
	}
	isVerb := words.IsVerb(parts[0]) && !nounsToo.Has(parts[0])
	actsOnSubject := isEffect(parts[0]) && d.subjects.Has(words.Root(parts[len(parts)-1]))
	return isVerb || actsOnSubject || d.starts[parts[0]] > 1
}

func (d *directory) mentionsOtherTool(t *Tool, text string) bool {
	return slices.ContainsFunc(identifier.FindAllString(text, -1), func(word string) bool {
		isOtherTool := word != t.Name && len(words.Split(word)) > 1 && d.toolNames.Has(words.Fold(word))
		return isOtherTool || word == "tools"
	})
}
