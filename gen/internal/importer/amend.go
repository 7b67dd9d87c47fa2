package importer

import (
	"errors"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/gen/internal/diag"
	"github.com/toolgen/toolgen/gen/internal/lint"
	"github.com/toolgen/toolgen/internal/jsondoc"
	"github.com/toolgen/toolgen/internal/words"
)

// optional are the directives without which a tool still takes every call that it did.
var optional = words.NewSet(`minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minLength maxLength
	pattern format minItems maxItems uniqueItems enum schema default example idempotent timeout tag request`)

// An amender changes the model so that the generator has no more objections.
// Every change adds a nolint or takes something away, so the rounds come to an end.
type amender struct {
	users   map[*comment][]*method // the methods that each comment bears on
	touched map[*comment]bool      // changed in this round
}

// amend answers each diagnostic that would stop generation, and reports whether there was one.
func amend(d *draft, diags diag.List, methods []*method) (changed bool, err error) {
	diags = slices.DeleteFunc(diags, func(d diag.Diagnostic) bool { return d.Warning })
	if len(diags) == 0 {
		return false, nil
	}
	a := amender{users: map[*comment][]*method{}, touched: map[*comment]bool{}}
	for _, m := range methods {
		m.walk(func(_ string, c *comment) { a.users[c] = append(a.users[c], m) })
	}
	for _, objection := range diags {
		i := objection.Pos.Line - 1
		if i < 0 || i >= len(d.origins) || d.origins[i].owner == nil {
			return false, errors.New(objection.String())
		}
		objection.Message = shortened(objection.Message)
		a.answer(objection, d.origins[i])
	}
	return true, nil
}

// shortened cuts the middle from a message that quotes a long path or value.
func shortened(message string) string {
	const end = 150
	if runes := []rune(message); len(runes) > 2*end {
		return string(runes[:end]) + "…" + string(runes[len(runes)-end:])
	}
	return message
}

func (a *amender) answer(objection diag.Diagnostic, at origin) {
	c := at.owner
	switch {
	case objection.Rule != "" && c.silence(objection.Rule):
	case objection.Rule == "" && at.isProse && !c.verbatim:
		c.verbatim = true
	case objection.Rule == "" && at.directive != nil && optional.Has(at.directive.name):
		c.drop(*at.directive, objection.Message)
	case a.touched[c]: // this objection may have gone with another
	default:
		for _, m := range a.users[c] {
			a.giveUp(m, objection)
		}
	}
	a.touched[c] = true
}

// silence adds a nolint for rule, and reports whether c had none.
func (c *comment) silence(rule string) bool {
	if slices.ContainsFunc(c.nolints, func(n nolint) bool { return n.rule == rule }) {
		return false
	}
	rules := lint.Rules()
	i := slices.IndexFunc(rules, func(r lint.Rule) bool { return r.Name == rule })
	c.nolints = append(c.nolints, nolint{rule, rules[i].Summary})
	return true
}

// drop removes a directive that the generator refuses.
func (c *comment) drop(l line, reason string) {
	i := slices.Index(c.directives, l)
	if i < 0 {
		return
	}
	c.directives = slices.Delete(slices.Clone(c.directives), i, i+1)
	reason, _, _ = strings.Cut(reason, "; the form is ")
	reason = strings.TrimLeft(strings.TrimPrefix(reason, "//tool:"+l.name), ": ")
	reason, _, _ = strings.Cut(reason, "; remove it")
	c.todo("%s is left out: %s", strings.TrimSpace(l.name+" "+l.text), reason)
}

// giveUp answers an objection that no change to its own line can.
func (a *amender) giveUp(m *method, objection diag.Diagnostic) {
	switch {
	case objection.Rule != "" && m.silence(objection.Rule):
	case a.touched[&m.comment]:
	case m.result.form != basic: // the fault may lie there
		m.untypeResult(objection.Message)
	default:
		m.leftOut = jsondoc.Escape(objection.Message)
	}
	a.touched[&m.comment] = true
}
