package lint

import (
	"regexp"
	"slices"
	"strings"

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
	pointsToArgument = regexp.MustCompile(`\b(?i:set|pass|provide|specify|supply|omit) (?:an? )?` + codeName + endOfName +
		`|\b(?i:if|when|unless) ` + codeName + ` is (?:not )?(?:set|given|provided|specified|omitted|true|false)\b`)

	// givesExamples starts a part of a sentence in which names are made up.
	givesExamples = regexp.MustCompile(`(?i)\b(e\.?g\b|examples?\b|for instance|such as|like\b)[^\n]*?(\.\s|\)|\n|$)|(?s:` + "```.*?```)")
)

// A directory holds the names that the descriptions of a list may refer to.
type directory struct {
	tools     []string
	toolNames words.Set      // folded, and also without each leading word, which may be a prefix
	starts    map[string]int // how many tools' names start with a word
	subjects  words.Set      // the roots of their last words
	values    words.Set      // folded names of all arguments and result fields, and enum values
}

func newDirectory(tools []Tool) *directory {
	d := &directory{toolNames: words.Set{}, starts: map[string]int{}, subjects: words.Set{}, values: words.Set{}}
	for _, t := range tools {
		d.tools = append(d.tools, t.Name)
		parts := words.Split(t.Name)
		for i := range parts {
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
		for _, fault := range d.faults(t, t.Description) {
			p.report(t, t.DocPos, "the description of %q names %s", t.Name, fault)
		}
		for at := range p.places(t.Params) {
			for _, fault := range d.faults(t, at.Description) {
				p.reportParam(t, at, "the description of argument %q names %s", at.label(), fault)
			}
		}
	}
}

// mayReference is a quick test, which most descriptions fail.
var mayReference = regexp.MustCompile("[_`'\"]|[a-z][A-Z]")

// faults describes each name in text, a description within t, that refers to nothing.
func (d *directory) faults(t *Tool, text string) []string {
	if !mayReference.MatchString(text) {
		return nil
	}
	text = givesExamples.ReplaceAllString(text, " ")
	unknown := func(name string) bool { return !d.toolNames.Has(words.Fold(name)) && !d.values.Has(words.Fold(name)) }

	var faults []string
	seen := words.Set{}
	add := func(kind, name string, candidates []string) {
		if seen.Has(name) {
			return
		}
		seen[name] = true
		advice := "correct the name, or take it out"
		if meant := nearest.Name(name, candidates); meant != "" {
			advice = `did you mean "` + meant + `"?`
		}
		faults = append(faults, "the "+kind+` "`+name+`", which is not there; `+advice)
	}

	for _, name := range namesIn(saysTool, text) {
		if unknown(name) {
			add("tool", name, d.tools)
		}
	}
	for _, name := range namesIn(pointsToTool, text) {
		if unknown(name) && d.looksLikeTool(name) && !slices.Contains(namesIn(saysArgument, text), name) {
			add("tool", name, d.tools)
		}
	}

	var arguments []string
	for _, param := range t.Params {
		arguments = append(arguments, param.Name)
	}
	for _, name := range namesIn(saysArgument, text) {
		if unknown(name) || d.belongsElsewhere(t, name, text) {
			add("argument", name, arguments)
		}
	}
	for _, name := range namesIn(pointsToArgument, text) {
		// A quoted word after "pass" or "set" is as likely to be a value.
		isCompound := len(words.Split(name)) > 1 && name != strings.ToUpper(name) && !strings.Contains(name, "-")
		if unknown(name) && isCompound {
			add("argument", name, arguments)
		}
	}
	return faults
}

// namesIn returns the name that each match of pattern in text captures.
func namesIn(pattern *regexp.Regexp, text string) []string {
	var names []string
	for _, m := range pattern.FindAllStringSubmatch(text, -1) {
		names = append(names, strings.Join(m[1:], ""))
	}
	return names
}

// looksLikeTool reports whether name is made as the names of tools are: of
// several words, of which the first is a verb or starts several tools' names.
func (d *directory) looksLikeTool(name string) bool {
	parts := words.Split(name)
	if len(parts) < 2 || name == strings.ToUpper(name) || isID(name) {
		return false
	}
	// "start" and "post" also start arguments, as in start_date and post_type.
	const nounsToo = "start stop post run view display return change query patch"
	isVerb := words.IsVerb(parts[0]) && !slices.Contains(strings.Fields(nounsToo), parts[0])
	actsOnSubject := isEffect(parts[0]) && d.subjects.Has(words.Root(parts[len(parts)-1]))
	return isVerb || actsOnSubject || d.starts[parts[0]] > 1
}

// belongsElsewhere reports whether name is only another tool's argument, in a
// text that speaks of no other tool.
func (d *directory) belongsElsewhere(t *Tool, name, text string) bool {
	own := words.Set{}
	addValueNames(own, t.Params)
	addValueNames(own, t.Results)
	if own.Has(words.Fold(name)) {
		return false
	}
	return !slices.ContainsFunc(identifier.FindAllString(text, -1), func(word string) bool {
		isOtherTool := word != t.Name && len(words.Split(word)) > 1 && d.toolNames.Has(words.Fold(word))
		return isOtherTool || word == "tools"
	})
}
