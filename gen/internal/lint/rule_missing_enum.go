package lint

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/internal/words"
)

// The grammar of a list of values in prose. A value may have a gloss in brackets.
const (
	quotedValue = "\"[^\"\n]{1,40}\"|'[^'\n]{1,40}'|`[^`\n]{1,40}`"
	anyValue    = quotedValue + `|\w(?:[\w.+-]*\w)?`
	gloss       = `(?:\s*\([^()]*\))?`
	separator   = `(?:\s*,\s*(?:(?:or|and)\s+)?|\s+(?:or|and)\s+|\s*\|\s*)`
	listEnd     = `\s*(?:[)\];]|\.(?:\s|$)|,\s*default|\n|$)`
)

func listOf(value string) string {
	item := `(?:` + value + `)` + gloss
	return `[\s:(\[]*(` + item + `(?:` + separator + item + `)+?)` + listEnd
}

var (
	// announcedList follows a phrase that says that the list is whole.
	announcedList = regexp.MustCompile(`(?i)\b(?:one of(?: the following| these)?(?: values)?|` +
		`(?:valid|allowed|possible|supported|accepted|available|permitted) \w+(?: are|:)|` +
		`(?:options|choices|values)(?: are|:))` + listOf(anyValue))
	// alternatives are quoted values. They are whole only if "or" or "|" joins them.
	alternatives = regexp.MustCompile(`(?i)(?:^|[:(.-]|\w,|\b(?:either|be|is|are|use)\b)` + listOf(quotedValue))
	// conditional is the rest of a sentence from "if" on. Its values hold only sometimes,
	// or are those of another argument.
	conditional = regexp.MustCompile(`(?i)\b(?:if|when|unless)\b.*?(?:\.\s|$)`)
	// bareList stands in brackets or after a colon. It is whole only for an argument that is a choice.
	bareList = regexp.MustCompile(`[:(]` + listOf(anyValue))

	// choices end the names of arguments that take one of a few values, unlike a
	// ticker, a city or a language.
	choices = words.RootSet("order sort direction dir mode status state type kind level priority severity format " +
		"method action operation side unit visibility scope interval period granularity frequency alignment " +
		"orientation position quality strategy style role size gender timeframe by")
	// wellKnown are values that give a choice away, whatever the argument is called.
	wellKnown = words.NewSet("asc desc ascending descending celsius fahrenheit metric imperial buy sell")

	// openEnded marks the values as examples, or the argument as more than one value.
	openEnded = regexp.MustCompile(`(?i)\b(e\.?g|ex|examples?|for instance|such as|like|etc|includ\w+|common\w*|` +
		`typical\w*|others?|any|custom|separated|combin\w+|and more|and so on)\b|\.\.\.|…`)
	// aboutTheValue are words that describe a value, and are none: "(string, optional)".
	aboutTheValue = words.NewSet("optional required string str int integer default deprecated case-insensitive")

	valueInList = regexp.MustCompile(`(` + anyValue + `)` + gloss + `(?:` + separator + `|$)`)
	joinedByOr  = regexp.MustCompile(`\bor\b|\|`)
)

func missingEnum(p *pass) {
	for t, at := range p.arguments() {
		if len(at.Enum) > 0 {
			continue
		}
		if len(at.Go.Constants) > 0 {
			advice := "write //tool:enum above the type"
			if !at.Go.Editable {
				advice = t.annotate(at, "enum")
			}
			p.reportParam(t, at, "the type of %q has constants, such as %s, but the model may send any string; %s",
				at.label(), at.Go.Constants[0], advice)
		} else if values := valuesInProse(at.Param); values != nil {
			advice := t.remedy(
				t.annotate(at, "enum "+strings.Join(values, " ")),
				`write "enum": [`+strings.Join(values, ", ")+"]")
			p.reportParam(t, at, "the values of %q are listed only in prose, where nothing enforces them; %s",
				at.label(), advice)
		}
	}
}

// valuesInProse returns, as literals, the values to which p's description limits it.
func valuesInProse(p *Param) []string {
	takesEnum := p.freeText() || p.Type == "integer"
	if !takesEnum || openEnded.MatchString(p.Description) {
		return nil
	}
	values := closedList(p)
	for i, v := range values {
		if p.Type == "string" {
			values[i] = strconv.Quote(v)
		} else if _, err := strconv.Atoi(v); err != nil {
			return nil
		}
	}
	return values
}

// closedList returns the values of a list in p's description that is meant to be
// whole. An enum made from mere examples would break the tool.
func closedList(p *Param) []string {
	if m := announcedList.FindStringSubmatch(p.Description); m != nil {
		return valuesOf(m[1])
	}
	unconditional := conditional.ReplaceAllString(p.Description, "")
	if m := alternatives.FindStringSubmatch(unconditional); m != nil && joinedByOr.MatchString(m[1]) {
		if values := valuesOf(m[1]); isChoice(p, values) || !slices.ContainsFunc(values, looksLikeSample) {
			return values
		}
	}
	if m := bareList.FindStringSubmatch(p.Description); m != nil {
		if values := valuesOf(m[1]); isChoice(p, values) && !slices.ContainsFunc(values, aboutTheValue.Has) {
			return values
		}
	}
	return nil
}

func valuesOf(list string) []string {
	var values []string
	for _, item := range valueInList.FindAllStringSubmatch(list, -1) {
		values = append(values, strings.Trim(item[1], "\"'`"))
	}
	return values
}

// isChoice reports whether an argument is of a kind that takes one of a few values.
func isChoice(p *Param, values []string) bool {
	parts := words.Split(p.Name)
	if len(parts) > 0 && choices.Has(words.Root(parts[len(parts)-1])) {
		return true
	}
	return slices.ContainsFunc(values, func(v string) bool { return wellKnown.Has(strings.ToLower(v)) })
}

// looksLikeSample reports whether a value reads as data or as a format, such as
// "AAPL", "New York" or "owner/repo", and not as a keyword.
func looksLikeSample(value string) bool {
	return value != strings.ToLower(value) || strings.ContainsAny(value, " /@.:<{")
}
