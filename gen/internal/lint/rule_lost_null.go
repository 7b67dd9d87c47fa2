package lint

import (
	"regexp"
	"strings"
)

var offersNull = regexp.MustCompile(`(?i)\bnull (to |will )?(clear|remove|unset|reset|delete|erase|unassign)|` +
	`\b(clear|remov|unset|reset|delet|eras|unassign)\w*( \w+){0,3} (with|by|if|when)( \w+){0,3} null\b`)

func lostNull(p *pass) {
	for t, at := range p.arguments() {
		if at.Go.Type == "" || at.Go.TakesNull || !offersNull.MatchString(at.Description) {
			continue
		}
		advice := "use runtime.Nullable[" + strings.TrimLeft(at.Go.Type, "*") + "]"
		if !at.Go.Editable {
			advice = t.annotate(at, "description TEXT") + ", with a text that does not"
		}
		p.reportParam(t, at, "the description of argument %q offers null, "+
			"but a %s cannot tell that from leaving it out; %s", at.label(), at.Go.Type, advice)
	}
}
