package lint

import "strings"

func missingDescription(p *pass) {
	for t := range p.tools() {
		if strings.TrimSpace(t.Description) == "" {
			p.report(t, t.DocPos, "tool %q has no description; "+
				"%s that says what it does, what it returns and when to use it",
				t.Name, t.remedy("write a doc comment", `add a "description"`))
		}
	}
}
