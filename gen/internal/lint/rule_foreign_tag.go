package lint

import "strings"

// foreignTag reports the parts of struct tags that toolgen could not turn into
// keywords. Ignoring a validation rule would let a call run that the rest of the
// program refuses, so only a jsonschema tag is a mere warning.
func foreignTag(p *pass) {
	for t, at := range p.arguments() {
		for _, tag := range at.Go.ForeignTags {
			waive := t.annotate(at, "nolint foreign-tag REASON")
			if strings.HasPrefix(tag, "jsonschema") {
				finding := p.reportParam(t, at, "toolgen neither shows nor enforces %s on %q; "+
					"say it in the description or with a directive, or %s", tag, at.label(), waive)
				finding.Warning = true
				continue
			}
			p.reportParam(t, at, "no schema keyword states %s on %q, so nothing would enforce it; "+
				"check it in a method Validate() error of the struct, or %s", tag, at.label(), waive)
		}
	}
}
