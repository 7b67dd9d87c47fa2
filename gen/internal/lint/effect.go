package lint

import (
	"regexp"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/words"
)

var (
	// sureEffects are verbs that all but always change something.
	sureEffects = words.NewSet("delete remove erase destroy purge wipe send cancel revoke publish terminate uninstall overwrite")
	// likelyEffects are also nouns, or also said of pure functions, so they count
	// only when the name and the description agree.
	likelyEffects = words.NewSet("create update edit modify insert write save upload post email notify submit " +
		"drop clear reset kill archive close rename move transfer pay charge refund deploy restart assign approve")

	// harmless are objects that make such a verb a way to read or to compute.
	harmless = regexp.MustCompile(`(?i)^(\S+ ){1,4}?(quer(y|ies)|ping|prompt|duplicates?|whitespace|(get|head|http|search) request)\b|` +
		`\bfrom (an?|the) (\w+ )?(string|text)\b`)
)

func effectMismatch(p *pass) {
	for t := range p.tools() {
		if t.Effect != "read" {
			continue
		}
		if verb := effectVerb(t); verb != "" {
			p.report(t, "", t.EffectPos, "tool %q is declared to change nothing, but says %q; %s", t.Name, verb, t.remedy(
				"write //tool:write, or //tool:destructive if it cannot be undone", "declare it as a write, or as destructive if it cannot be undone"))
		}
	}
}

// effectVerb returns the verb by which a tool admits to an effect, or "".
func effectVerb(t *Tool) string {
	sentence := words.FirstSentence(t.Description)
	name, summary := words.Split(t.Name), words.Split(sentence)
	if len(summary) > 1 && strings.HasSuffix(summary[0], "ly") {
		summary = summary[1:] // "Permanently deletes"
	}
	if len(name) == 0 || len(summary) == 0 || harmless.MatchString(sentence) {
		return ""
	}
	opening := plainForm(summary[0])
	if sureEffects.Has(opening) || likelyEffects.Has(opening) && slices.ContainsFunc(name, func(w string) bool { return words.Root(w) == words.Root(opening) }) {
		return opening
	}
	// In "Fetches the mail and deletes it", the second verb agrees with the first.
	// In "Lists create and delete events", it does not.
	for i := 2; i < len(summary)-1; i++ {
		verb := plainForm(summary[i])
		joined := summary[i-1] == "and" || summary[i-1] == "then"
		if joined && sureEffects.Has(verb) && (verb == summary[i]) == (opening == summary[0]) && objectStarts.Has(summary[i+1]) {
			return verb
		}
	}
	// The name alone is enough, unless the description opens as a read does.
	if sureEffects.Has(name[0]) && !readOpenings.Has(words.Root(opening)) {
		return name[0]
	}
	return ""
}

var (
	objectStarts = words.NewSet("it them the a an its their all each")
	readOpenings = words.RootSet("get list search check calculate count preview estimate report tell explain simulate whether")
)

// plainForm returns "delete" for "deletes".
func plainForm(verb string) string {
	if rest, ok := strings.CutSuffix(verb, "ies"); ok {
		return rest + "y"
	}
	if strings.HasSuffix(verb, "shes") {
		return strings.TrimSuffix(verb, "es")
	}
	return strings.TrimSuffix(verb, "s")
}
