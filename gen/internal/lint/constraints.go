package lint

import (
	"regexp"
	"strconv"
	"strings"
)

// The grammar of a list of values in prose. A value may have a gloss in brackets.
const (
	quotedValue = "\"[^\"\n]{1,40}\"|'[^'\n]{1,40}'|`[^`\n]{1,40}`"
	anyValue    = quotedValue + `|\w(?:[\w.+-]*\w)?`
	gloss       = `(?:\s*\([^()]*\))?`
	separator   = `(?:\s*,\s*(?:(?:or|and)\s+)?|\s+(?:or|and)\s+|\s*\|\s*)`
	listEnd     = `\s*(?:[)\];]|\.(?:\s|$)|\n|$)`
)

func listOf(value string) string {
	item := `(?:` + value + `)` + gloss
	return `[\s:(\[]*(` + item + `(?:` + separator + item + `)+)` + listEnd
}

var (
	// Bare words are values only after a phrase that says so: "name or email" is not a list of values.
	closedLists = []*regexp.Regexp{
		regexp.MustCompile(`(?i)\b(?:one of(?: the following| these)?(?: values)?|` +
			`(?:valid|allowed|possible|supported|accepted|available|permitted) \w+(?: are|:)|(?:options|choices|values)(?: are|:))` + listOf(anyValue)),
		regexp.MustCompile(`(?i)(?:^|[:(.-]|\w,|\b(?:either|be|is|are|use)\b)` + listOf(quotedValue)),
	}
	// openEnded marks the values as examples, or the argument as more than one value.
	openEnded   = regexp.MustCompile(`(?i)\b(e\.?g|ex|examples?|for instance|such as|like|etc|includ\w+|common\w*|typical\w*|others?|any|custom|separated|combin\w+)\b|\.\.\.|…`)
	valueInList = regexp.MustCompile(`(` + anyValue + `)` + gloss + `(?:` + separator + `|$)`)
)

func missingEnum(p *pass) {
	for t, at := range p.params() {
		if len(at.Enum) > 0 {
			continue
		}
		if len(at.Constants) > 0 {
			p.report(t, at.Path, at.Pos, "the type of %q has constants, such as %s, but the model may send any string; write //tool:enum above the type",
				at.label(), at.Constants[0])
		} else if values := valuesInProse(at.Param); values != nil {
			p.report(t, at.Path, at.Pos, "the values of %q are listed only in prose, where nothing enforces them; write %s", at.label(),
				t.remedy("//tool:enum "+strings.Join(values, " "), `"enum": [`+strings.Join(values, ", ")+"]"))
		}
	}
}

// valuesInProse returns, as literals, the values to which p's description limits it.
func valuesInProse(p *Param) []string {
	if !p.freeText() && p.Type != "integer" || openEnded.MatchString(p.Description) {
		return nil
	}
	for _, list := range closedLists {
		m := list.FindStringSubmatch(p.Description)
		if m == nil {
			continue
		}
		var values []string
		for _, item := range valueInList.FindAllStringSubmatch(m[1], -1) {
			v := strings.Trim(item[1], "\"'`")
			if p.Type == "string" {
				v = strconv.Quote(v)
			} else if _, err := strconv.Atoi(v); err != nil {
				return nil
			}
			values = append(values, v)
		}
		return values
	}
	return nil
}

func foreignTag(p *pass) {
	for t, at := range p.params() {
		for _, tag := range at.ForeignTags {
			p.report(t, at.Path, at.Pos, "toolgen neither shows nor enforces the %s tag of %q; "+
				"say it in a comment and in directives such as //tool:minimum or //tool:enum, or check it in a Validate method", tag, at.label())
		}
	}
}

var (
	offersNull = regexp.MustCompile(`(?i)\bnull (to |will )?(clear|remove|unset|reset|delete|erase|unassign)|\b(clear|remov|unset|reset|delet|eras|unassign)\w*( \w+){0,3} (with|by|if|when)( \w+){0,3} null\b`)
	sqlNull    = regexp.MustCompile(`^\*?sql\.Null`)
)

func lostNull(p *pass) {
	for t, at := range p.params() {
		switch {
		case at.GoType == "" || at.TakesNull:
		case sqlNull.MatchString(at.GoType):
			p.report(t, at.Path, at.Pos, `argument %q is a %s, which the model must send as an object with "Valid"; `+
				"use runtime.Nullable for a value that can be cleared, or a pointer for one that can be left out", at.label(), at.GoType)
		case offersNull.MatchString(at.Description):
			p.report(t, at.Path, at.Pos, "the description of argument %q offers null, but a %s cannot tell that from leaving it out; use runtime.Nullable[%s]",
				at.label(), at.GoType, strings.TrimLeft(at.GoType, "*"))
		}
	}
}
