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
		what:     "GraphQL operation",
		sure:     words.NewSet("graphql gql graphqlquery"),
		possible: words.NewSet("query queries mutation document operation"),
		named:    regexp.MustCompile(`(?i)\b(graph ?ql|gql)\b`),
	},
	{
		what:     "SQL",
		sure:     words.NewSet("sql sqlquery sqlstatement sqlstatements rawsql whereclause"),
		possible: words.NewSet("query queries q statement statements stmt"),
		named: regexp.MustCompile(`(?i:\b(sql|sqlite|mysql|mssql|mariadb|postgres(ql)?|clickhouse|bigquery|snowflake|` +
			`duckdb|cypher|sparql|soql|(raw|arbitrary|database) quer(y|ies))\b)|\bSELECT\b`),
	},
	{
		what:     "shell command",
		sure:     words.NewSet("shellcommand commandline cmdline shellscript argv powershell pwsh bash"),
		possible: words.NewSet("command commands cmd script code"),
		named: regexp.MustCompile(`(?i)\b(shell|bash|sh|zsh|power ?shell|pwsh|terminal|ssh|cli|command[- ]line|` +
			`(run|exec)\w* (an? |the |any )?(\w+ )?commands?|command to (run|execute))\b`),
	},
	{
		what:     "code",
		sure:     words.NewSet("pythoncode javascript js jscode sourcecode"),
		possible: words.NewSet("code script source snippet program expression"),
		named: regexp.MustCompile(`(?i)\b(python|javascript|typescript|js|lua|ruby|php|applescript|` +
			`(run|exec|eval)\w* (an? |the |any |arbitrary )?(code|script)|(code|script) to (run|execute|evaluate))\b`),
	},
}

var (
	// runs tells a tool that runs its argument from one that formats or stores it.
	runs = regexp.MustCompile(`(?i)\b(runs?|exec|executes?|eval|evaluates?)\b|^(quer(y|ies))\b|` +
		`\b(send|perform|make|invoke)s? (\w+ ){0,3}(quer(y|ies)|mutations?|requests?|commands?)\b`)
	// searchText tells what is looked for in a database from what is run on it.
	searchText = regexp.MustCompile(
		`(?i)\b(keywords|search (terms?|text|words)|to (search|look) for|natural language|plain English)\b`)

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
		args := slices.DeleteFunc(slices.Collect(p.places(t.Params)), func(at place) bool { return at.parent != nil })
		if at, power := broadArgument(t, args); at != nil {
			p.reportParam(t, place{Param: at}, "through %q, tool %q lets the model %s without approval; "+
				"offer one narrow tool for each job, or %s",
				at.Name, t.Name, power, t.remedy("write //tool:approve", "have a person approve each call"))
		}
	}
}

// broadArgument returns the argument that makes a tool broad, and what the model
// can do with it.
func broadArgument(t *Tool, args []place) (*Param, string) {
	name, summary := strings.Join(words.Split(t.Name), " "), words.FirstSentence(t.Description)
	for _, l := range languages {
		for _, at := range args {
			if l.runFrom(at.Param, name, summary) {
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
		namedAsWrite := t.Effect == "" && words.RootSet(name).Shared(updates) > 0
		if t.Effect == "write" || namedAsWrite {
			return field, "set any field"
		}
	}
	return nil, ""
}

// runFrom reports whether the tool with the given name and summary takes text in
// the language through arg, and runs it.
func (l language) runFrom(arg *Param, name, summary string) bool {
	folded := words.Fold(arg.Name)
	if !arg.freeText() || (!l.sure.Has(folded) && !l.possible.Has(folded)) {
		return false
	}
	texts := []string{name, summary, arg.Description}
	holds := l.sure.Has(folded) || slices.ContainsFunc(texts, l.named.MatchString)
	return holds && slices.ContainsFunc(texts, runs.MatchString) && !searchText.MatchString(arg.Description)
}

// isHTTPMethod reports whether p chooses among HTTP methods that change things.
func isHTTPMethod(p *Param, aboutTool string) bool {
	if len(p.Enum) > 0 {
		return httpMethod.MatchString(strings.ToUpper(strings.Join(p.Enum, " ")))
	}
	return httpMethod.MatchString(strings.ToUpper(p.Description + " " + aboutTool))
}
