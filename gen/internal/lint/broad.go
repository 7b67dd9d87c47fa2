package lint

import (
	"regexp"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/words"
)

// A language is something that a tool may run on the model's behalf. An
// argument holds it if its name is a sure sign, or if its name is a possible
// one and the prose names the language.
type language struct {
	what           string
	sure, possible words.Set // folded names of arguments
	named          *regexp.Regexp
}

var languages = []language{
	{
		"SQL", words.NewSet("sql sqlquery sqlstatement sqlstatements rawsql whereclause"), words.NewSet("query queries q statement statements stmt"),
		regexp.MustCompile(`(?i:\b(sql|sqlite|mysql|postgres(ql)?|cypher|(raw|arbitrary|database) quer(y|ies))\b)|\bSELECT\b`),
	},
	{
		"shell command", words.NewSet("shellcommand commandline cmdline shellscript argv"), words.NewSet("command commands cmd script"),
		regexp.MustCompile(`(?i)\b(shell|bash|sh|zsh|powershell|terminal|ssh|cli|command[- ]line|(run|exec)\w* (an? |the |any )?(\w+ )?commands?|command to (run|execute))\b`),
	},
	{
		"code", words.NewSet("pythoncode javascript js jscode sourcecode"), words.NewSet("code script source snippet program expression"),
		regexp.MustCompile(`(?i)\b(python|javascript|typescript|js|lua|ruby|php|applescript|(run|exec|eval)\w* (an? |the |any |arbitrary )?(code|script)|(code|script) to (run|execute|evaluate))\b`),
	},
}

var (
	// runs tells a tool that runs its argument from one that formats or stores it.
	runs = regexp.MustCompile(`(?i)\b(runs?|exec|executes?|eval|evaluates?)\b|^(quer(y|ies))\b`)
	// searchText tells what is looked for in a database from what is run on it.
	searchText = regexp.MustCompile(`(?i)\b(keywords|search (terms?|text|words)|to (search|look) for|natural language|plain English)\b`)

	urlNames    = words.NewSet("url uri endpoint path")
	methodNames = words.NewSet("method httpmethod verb")
	httpMethod  = regexp.MustCompile(`\b(HTTP|POST|PUT|DELETE)\b`)

	fieldNames = words.NewSet("field fieldname column columnname property propertyname attribute attributename")
	valueNames = words.NewSet("value newvalue fieldvalue")
	updates    = words.RootSet("update write")
)

func broadTool(p *pass) {
	for t := range p.tools() {
		if t.Approval || t.Effect == "destructive" {
			continue
		}
		args := slices.DeleteFunc(slices.Collect(t.places(p.rule.Name)), func(at place) bool { return at.parent != nil })
		if at, power := broadArgument(t, args); at != nil {
			p.report(t, at.Path, at.Pos, "through %q, tool %q lets the model %s without approval; offer one narrow tool for each job, or %s",
				at.Name, t.Name, power, t.remedy("write //tool:approve", "have a person approve each call"))
		}
	}
}

// broadArgument returns the argument that makes a tool broad, and what the model
// can do with it.
func broadArgument(t *Tool, args []place) (*Param, string) {
	name, summary := strings.Join(words.Split(t.Name), " "), words.FirstSentence(t.Description)
	toolRuns := runs.MatchString(name) || runs.MatchString(summary)
	for _, l := range languages {
		toolNames := l.named.MatchString(name) || l.named.MatchString(summary)
		for _, at := range args {
			arg := words.Fold(at.Name)
			holds := l.sure.Has(arg) || l.possible.Has(arg) && (toolNames || l.named.MatchString(at.Description))
			if holds && at.freeText() && !searchText.MatchString(at.Description) && (toolRuns || runs.MatchString(at.Description)) {
				return at.Param, "run any " + l.what
			}
		}
	}

	find := func(names words.Set) *Param {
		if i := slices.IndexFunc(args, func(at place) bool { return names.Has(words.Fold(at.Name)) }); i >= 0 {
			return args[i].Param
		}
		return nil
	}
	if url := find(urlNames); url != nil && url.Type == "string" && len(url.Enum) == 0 && url.Pattern == "" {
		if method := find(methodNames); method != nil && isHTTPMethod(method, name+" "+summary) {
			return url, "send any HTTP request"
		}
	}
	if field := find(fieldNames); field != nil && field.freeText() && find(valueNames) != nil {
		if t.Effect == "write" || t.Effect == "" && words.RootSet(name).Shared(updates) > 0 {
			return field, "set any field"
		}
	}
	return nil, ""
}

// isHTTPMethod reports whether p chooses among HTTP methods that change things.
func isHTTPMethod(p *Param, aboutTool string) bool {
	if len(p.Enum) > 0 {
		return httpMethod.MatchString(strings.ToUpper(strings.Join(p.Enum, " ")))
	}
	return httpMethod.MatchString(strings.ToUpper(p.Description + " " + aboutTool))
}
