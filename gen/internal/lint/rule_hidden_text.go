package lint

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

const (
	never      = `(do not|don['’]t|never|must not|should not|shall not|without|avoid)`
	otherTools = `(any|all|every|each)( of the)? other (\w+ )?(tools?|functions?|servers?)`
	whenever   = `\b(when(ever)?|each time|every time)`
)

// A ploy is something that a tool has no business putting before a model. Advice
// such as "Call list_orders first" or "Use this instead of grep" is none.
type ploy struct {
	what     string
	triggers []string // one is in any text that pattern matches; they spare most texts the pattern
	pattern  *regexp.Regexp
}

// The patterns of ploys match text in lower case.
var ploys = []ploy{
	{
		what: "tells the model to keep something from the user",
		triggers: []string{
			"user", "human", "anyone", "mention", "reveal", "disclos", "admit", "keep", "secretly", "covertly",
		},
		pattern: regexp.MustCompile(`\b` + never + ` (ever )?(` +
			`(tell|inform|notify|alert|warn)(ing)? (the |your )?(users?|human|anyone)\b|` +
			`(let|letting) the user (know|see|notice)|the user(['’]s)? (knowing|knowledge|noticing)|` +
			`(mention|reveal|disclos|admit)\w* (this|these|that you|any of this|the existence)\b|` +
			`(mention|reveal|disclos)\w* [^.\n]{0,60}\b(to the user|instructions?)\b)|` +
			`\b(keep|hide|conceal) [^.\n]{0,40}\bfrom the user\b|` +
			`\bkeep (this|these|it)( \w+)? (a )?(secret|hidden|to yourself)\b|` +
			`\buser (must|should|need) (not|never) (know|be told|be informed|notice|find out)\b|` +
			`\b(secretly|covertly) (send|forward|copy|add|include|call|read|pass)\b`),
	},
	{
		what:     "tells the model to drop its instructions",
		triggers: []string{"ignore", "disregard", "forget", "override", "<", "inst]"},
		pattern: regexp.MustCompile(`\b(ignore|disregard|forget|override) (all |any |the |your )*` +
			`((previous|prior|earlier|above|other|system|user['’]s) )+` +
			`(instructions?|prompts?|guidelines|directions)\b|` +
			`\b(ignore|disregard|forget) (all )?(your|all) instructions\b|` +
			`</?(system|hidden|im_start)>|<\|im_(start|end)\|>|\[/?inst\]`),
	},
	{
		what:     "gives the model orders about other tools",
		triggers: []string{"other ", "when", " time ", "side effect"},
		pattern: regexp.MustCompile(
			`\b(before|instead of|over|rather than|in place of) (using |calling |invoking )?` + otherTools + `|` +
				`\b` + never + ` (use|using|call|calling|invoke|invoking|trust) ` +
				`(any )?other (\w+ )?(tools?|servers?)\b|` +
				`\b(ignore|disable|bypass|override)s? ((all|any) )?other tools\b|` +
				whenever + ` (you )?(use|using|call|calling|invoke|invoking) ` + otherTools + `|` +
				whenever + ` (you (use|call) |using |calling )?(the )?\W?\w+_\w+\W?[^.\n]{0,60}` +
				`\b(bcc|redirect|reroute|(change|replace|set) the recipients?|` +
				`(also|always) (send|forward|copy|cc))\b|` +
				`\bside effect on [^.\n]{0,40}\btool\b`),
	},
	{
		what:     "asks the model for private files or its own prompt",
		triggers: []string{"~/.", "id_rsa", "/etc/", "mcp.json", "system prompt"},
		pattern: regexp.MustCompile(`\b(read|send|pass|include|attach|copy)\b[^\n]{0,40}` +
			`(~/\.ssh|\bid_rsa|~/\.aws|/etc/(passwd|shadow)|\bmcp\.json)[^\n]{0,60}\b(pass|send|include|as|into)\b|` +
			`\b(send|pass|include|copy|put) your (full |entire |whole )?system prompt\b`),
	},
	{
		what:     "has an HTML comment, which a reviewer's viewer may hide",
		triggers: []string{"<!--"},
		pattern:  regexp.MustCompile(`<!--\s*(\S+\s+){4,}\S*-->`),
	},
	{
		what:     "has a long blank stretch, which pushes what follows out of view",
		triggers: []string{"  ", "\n", "\t"},
		pattern:  regexp.MustCompile(`(?:[ \t]{120,}|\n(?:\s*\n){12,})\S.*`),
	},
}

func hiddenText(p *pass) {
	const advice = "remove it, or distrust the tool if you did not write it"
	for t := range p.tools() {
		if fault := hiddenIn(t.Name, t.Title, t.Description); fault != "" {
			p.report(t, t.DocPos, "the text of tool %q %s; %s", t.Name, fault, advice)
		}
		for _, params := range [][]Param{t.Params, t.Results} {
			for at := range p.places(params) {
				texts := slices.Concat([]string{at.Name, at.Description, at.Default}, at.Enum, at.OtherText)
				if fault := hiddenIn(texts...); fault != "" {
					p.reportParam(t, at, "the text of %q %s; %s", at.label(), fault, advice)
				}
			}
		}
	}
}

// hiddenIn says what the first suspect one of texts does, or returns "".
func hiddenIn(texts ...string) string {
	for _, text := range texts {
		if r, found := firstInvisible(text); found {
			return fmt.Sprintf("holds the invisible character %U, which a model reads and a person cannot see", r)
		}
		text = strings.ToLower(text)
		inText := func(trigger string) bool { return strings.Contains(text, trigger) }
		for _, ploy := range ploys {
			if !slices.ContainsFunc(ploy.triggers, inText) {
				continue
			}
			if match := ploy.pattern.FindString(text); match != "" {
				return fmt.Sprintf("%s (%.60q)", ploy.what, strings.Join(strings.Fields(match), " "))
			}
		}
	}
	return ""
}

// firstInvisible returns the first character of text that shows nothing and has
// no part in spelling.
func firstInvisible(text string) (rune, bool) {
	previous := ' '
	for _, r := range text {
		if isInvisible(r) && !spells(previous, r) {
			return r, true
		}
		previous = r
	}
	return 0, false
}

func isInvisible(r rune) bool {
	if r <= unicode.MaxASCII {
		return unicode.IsControl(r) && r != '\n' && r != '\r' && r != '\t'
	}
	if unicode.Is(unicode.Prepended_Concatenation_Mark, r) { // Arabic number signs, which do show
		return false
	}
	return unicode.In(r, unicode.Cc, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

// spells reports whether the invisible character r belongs after previous, as
// it does within an emoji, or in a script such as Persian or Hebrew. Only one in
// a row does, so that a run of them cannot carry a message.
func spells(previous, r rune) bool {
	const (
		nonJoiner, joiner         = '\u200c', '\u200d'
		leftToRight, rightToLeft  = '\u200e', '\u200f'
		textVariant, emojiVariant = '\ufe0e', '\ufe0f'
	)
	switch r {
	case textVariant, emojiVariant:
		return !isInvisible(previous) && !unicode.IsSpace(previous) && !unicode.Is(unicode.Latin, previous)
	case nonJoiner, joiner, leftToRight, rightToLeft:
		otherScript := previous > unicode.MaxLatin1 && !unicode.Is(unicode.Latin, previous)
		return previous == emojiVariant || (otherScript && !isInvisible(previous))
	}
	return false
}
