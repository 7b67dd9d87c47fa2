package lint

import (
	"regexp"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/words"
)

var (
	// sureEffects are verbs that all but always change something.
	sureEffects = words.NewSet("delete remove erase destroy purge wipe send cancel revoke publish unpublish " +
		"terminate uninstall overwrite")
	// likelyEffects are also nouns, or also said of pure functions. They count
	// only where the name does not say that the tool reads.
	likelyEffects = words.NewSet("create update edit modify change insert upsert append add set put patch replace " +
		"write save store upload import post email notify submit reply forward share invite comment " +
		"drop clear reset kill archive unarchive restore close reopen rename move copy duplicate fork merge push " +
		"commit revert rebase transfer pay charge refund buy sell purchase withdraw deposit book reserve schedule " +
		"reschedule deploy install restart reboot start stop pause resume launch trigger enable disable toggle " +
		"activate deactivate assign unassign approve reject dismiss grant register unregister subscribe unsubscribe " +
		"follow unfollow star unstar pin unpin lock unlock ban unban kick block unblock mute mark attach detach " +
		"link unlink increment decrement configure provision place record apply")

	// harmless are objects that make such a verb a way to read or to compute.
	harmless = regexp.MustCompile(`(?i)^(\S+ ){1,4}?(quer(y|ies)|ping|prompt|duplicates?|whitespace|` +
		`(get|head|http|search) request|numbers|integers|strings|arrays|matrices|vectors|hash|checksum|` +
		`summary|preview|estimate|forecast|chart|plot|diff)\b|` +
		`\b(from|in|to) (an?|the) (given )?(string|text|date)\b|\b(dry run|without (saving|changing|writing))\b`)

	objectStarts = words.NewSet("it them the a an its their all each one this new")
	readVerbs    = words.RootSet("get list search check calculate count preview estimate report tell explain " +
		"simulate whether compare convert format parse suggest diff")
)

func effectMismatch(p *pass) {
	for t := range p.tools() {
		if t.Effect != "read" {
			continue
		}
		if verb := effectVerb(t); verb != "" {
			remedy := t.remedy(
				"write //tool:write, or //tool:destructive if it cannot be undone",
				"declare it as a write, or as destructive if it cannot be undone")
			finding := p.report(t, t.EffectPos,
				"tool %q is declared to change nothing, but says %q; %s", t.Name, verb, remedy)
			finding.End = t.EffectEnd
		}
	}
}

// effectVerb returns the verb by which a tool admits to an effect, or "".
func effectVerb(t *Tool) string {
	sentence := words.FirstSentence(t.Description)
	name, summary := words.Split(t.Name), withoutAdverb(words.Split(preamble.ReplaceAllString(sentence, "")))
	if len(name) == 0 || len(summary) == 0 || harmless.MatchString(sentence) {
		return ""
	}

	opening := plainForm(summary[0])
	// "Posts a comment" opens with a verb, and "Posts of a user" with a noun.
	takesObject := len(summary) > 1 && objectStarts.Has(summary[1])
	isNoun := len(summary) == 1 || (words.IsFunctionWord(summary[1]) && !takesObject && summary[1] != "or")
	nameReads := slices.ContainsFunc(name, func(w string) bool { return readVerbs.Has(words.Root(w)) })
	switch {
	case sureEffects.Has(opening):
		return opening
	case !likelyEffects.Has(opening):
	case isEffect(name[0]) && (takesObject || (!isNoun && !nameReads)):
		return opening
	case !nameReads && (takesObject || (slices.Contains(name, opening) && !isNoun)):
		return opening
	}
	if verb := secondVerb(summary); verb != "" {
		return verb
	}
	// The name alone is enough, unless the description opens as a read does.
	if sureEffects.Has(name[0]) && !readVerbs.Has(words.Root(opening)) {
		return name[0]
	}
	return ""
}

func isEffect(verb string) bool { return sureEffects.Has(verb) || likelyEffects.Has(verb) }

// secondVerb returns the effect in "Fetches the mail and deletes it", where the
// second verb agrees with the first. In "Lists create and delete events", it does not.
func secondVerb(summary []string) string {
	firstIsPlain := plainForm(summary[0]) == summary[0]
	for i := 2; i < len(summary)-1; i++ {
		verb := plainForm(summary[i])
		joined := summary[i-1] == "and" || summary[i-1] == "then"
		agrees := (verb == summary[i]) == firstIsPlain
		if joined && agrees && (sureEffects.Has(verb) || verb == "mark") && objectStarts.Has(summary[i+1]) {
			return verb
		}
	}
	return ""
}

// plainForm returns "delete" for "deletes".
func plainForm(verb string) string {
	if rest, ok := strings.CutSuffix(verb, "ies"); ok {
		return rest + "y"
	}
	for _, ending := range []string{"shes", "ches", "sses", "oes"} {
		if strings.HasSuffix(verb, ending) {
			return strings.TrimSuffix(verb, "es")
		}
	}
	if strings.HasSuffix(verb, "ss") {
		return verb
	}
	return strings.TrimSuffix(verb, "s")
}
