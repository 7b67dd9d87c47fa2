package lint

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/gen/internal/diag"
	"github.com/toolgen/toolgen/internal/words"
)

// A constraint is a keyword and its value as JSON, such as maximum and 100.
type constraint struct{ keyword, value string }

func missingConstraint(p *pass) {
	for t, at := range p.arguments() {
		bounds := slices.DeleteFunc(boundsInProse(at.Param), at.enforces)
		missing := slices.Clone(bounds)
		if value := defaultInProse(at.Param); value != "" && at.Default == "" {
			missing = append(missing, constraint{"default", value})
		}
		if len(missing) == 0 {
			continue
		}
		var keywords []string
		for _, c := range missing {
			keywords = append(keywords, c.keyword)
		}
		finding := p.reportParam(t, at, "only the description of %q states its %s, so nothing enforces that; %s",
			at.label(), diag.InWords(keywords, "and"), state(t, at, missing))
		// A default changes what the function gets, so only a bound is a certain fix.
		if len(bounds) > 0 && at.Go.Editable && at.Go.OwnLine {
			finding.Edits = []diag.Edit{insertAbove(at, bounds)}
		}
	}
}

// state returns the advice to put constraints in the schema.
func state(t *Tool, at place, constraints []constraint) string {
	var members, directives, fields []string
	for _, c := range constraints {
		members = append(members, fmt.Sprintf("%q: %s", c.keyword, c.value))
		directives = append(directives, c.keyword+" "+c.value)
		fields = append(fields, "//tool:field "+at.Go.Path+" "+c.keyword+" "+c.value)
	}
	switch {
	case t.fromJSON || at.Go.Name == "":
		return "add " + strings.Join(members, ", ") + " to its schema"
	case len(constraints) == 1:
		return t.annotate(at, directives[0])
	case !at.Go.Editable:
		return "write " + strings.Join(fields, " and ") + " above the tool"
	}
	return "write //tool:" + strings.Join(directives, " and //tool:") + " above it"
}

// insertAbove returns the edit that puts constraints on the lines above a
// declaration, which gofmt has indented with tabs.
func insertAbove(at place, constraints []constraint) diag.Edit {
	var text strings.Builder
	for _, c := range constraints {
		fmt.Fprintf(&text, "//tool:%s %s\n%s", c.keyword, c.value, strings.Repeat("\t", max(at.Pos.Column-1, 0)))
	}
	return diag.Edit{Pos: at.Pos, End: at.Pos, NewText: text.String()}
}

// enforces reports whether the schema has the bound c, or a tighter one.
func (p *Param) enforces(c constraint) bool {
	stated, _ := strconv.ParseFloat(c.value, 64) // it was matched as a number
	isLower := strings.HasPrefix(c.keyword, "min") || c.keyword == "exclusiveMinimum"
	keywords := []string{c.keyword}
	switch c.keyword {
	case "minimum", "exclusiveMinimum":
		keywords = []string{"minimum", "exclusiveMinimum"}
	case "maximum":
		keywords = []string{"maximum", "exclusiveMaximum"}
	}
	return slices.ContainsFunc(keywords, func(keyword string) bool {
		bound, has := p.Bounds[keyword]
		if p.Type == "integer" && keyword == "exclusiveMinimum" {
			bound++
		} else if p.Type == "integer" && keyword == "exclusiveMaximum" {
			bound--
		}
		if isLower {
			return has && bound >= stated
		}
		return has && bound <= stated
	})
}

// The grammar of a bound in prose. Each pattern captures its numbers, and then
// the word that follows them, which may be a unit.
const (
	number   = `(-?(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?)`
	unitWord = `(π| ?[a-zA-Z%]+|[-/:*^.]\d|-[a-z]+)?`
	linking  = `(?: (?:allowed )?(?:value|length|size|is|of|allowed))*\s*[:=]?\s*`
)

var (
	proseRange = regexp.MustCompile(`(?i)(?:\bbetween ` + number + ` and |(?:^|[\s(\[:])` + number +
		`(?: ?[-–~] ?| to | through | ?\.\. ?))` + number + unitWord)
	proseMinimum = regexp.MustCompile(`(?i)(?:\bmin(?:imum)?\.?` + linking +
		`|\b(?:at least|no (?:less|fewer) than|greater than or equal to) |(?:>=|≥) ?)` + number + unitWord)
	proseMaximum = regexp.MustCompile(`(?i)(?:\bmax(?:imum)?\.?` + linking +
		`|\b(?:at most|up to|no more than|(?:not|cannot|can't) exceed|capped at|less than or equal to) |(?:<=|≤) ?)` +
		number + unitWord)
	prosePositive = regexp.MustCompile(`(?i)\b(?:must|has to) be (?:an? )?` +
		`(positive|non-?negative|greater than (?:0|zero))(?: (?:integer|number|value))?(?:[.,;)]|$)`)

	// notABound marks a sentence whose numbers are examples, advice or conditions.
	notABound = regexp.MustCompile(`(?i)\b(e\.?g|examples?|for instance|such as|typical\w*|usual\w*|recommend\w*|` +
		`suggest\w*|normal\w*|common\w*|ideal\w*|good|best|about|approx\w*|if|when|unless|otherwise|depend\w*)\b`)
	// specialValue marks a description that gives a meaning to a number outside the range.
	specialValue  = regexp.MustCompile(`(?i)(?:^|[\s(])(?:-1|0) ?(?:for|means|to [a-z]|=|disables|is [a-z])`)
	sentenceBreak = regexp.MustCompile(`[.;]\s+(?:\p{Lu}|$)|\n`)

	characters = words.NewSet("characters character chars char letters")
	// measures are units that may differ from the argument's own.
	measures = words.RootSet("ms millisecond s sec second min minute h hour day week month year " +
		"k m b kb mb gb kib mib gib byte thousand million billion digit decimal word token line px km mile")
)

// longestBounded is the length in bytes past which the numbers in a description
// are more likely about something else.
const longestBounded = 2000

// boundsInProse returns the bounds that p's description states.
func boundsInProse(p *Param) []constraint {
	mayHaveBound := strings.ContainsAny(p.Description, "0123456789") || prosePositive.MatchString(p.Description)
	if !mayHaveBound || len(p.Enum) > 0 || len(p.Description) > longestBounded {
		return nil
	}
	var lower, upper []constraint
	add := func(list *[]constraint, side, value, unit string) {
		c := constraint{p.boundKeyword(side, unit), strings.ReplaceAll(value, ",", "")}
		if c.keyword != "" && p.canTake(c) && !slices.Contains(*list, c) {
			*list = append(*list, c)
		}
	}
	for _, sentence := range firmSentences(p.Description) {
		for _, m := range proseRange.FindAllStringSubmatch(sentence, -1) {
			// In an array, a bare range may be that of its elements.
			if low, high := cmp.Or(m[1], m[2]), m[3]; ascending(low, high) && (!p.Array || m[4] != "") {
				add(&lower, "min", low, m[4])
				add(&upper, "max", high, m[4])
			}
		}
		for _, m := range proseMinimum.FindAllStringSubmatch(sentence, -1) {
			add(&lower, "min", m[1], m[2])
		}
		for _, m := range proseMaximum.FindAllStringSubmatch(sentence, -1) {
			add(&upper, "max", m[1], m[2])
		}
		if m := prosePositive.FindStringSubmatch(sentence); m != nil && lower == nil && p.isNumber() {
			lower = append(lower, p.signBound(m[1]))
		}
	}
	// Several bounds on one side are cases or a scale: "1-3 is low, 4-5 is high".
	if len(lower) > 1 || len(upper) > 1 {
		return nil
	}
	if specialValue.MatchString(p.Description) {
		return upper
	}
	return append(lower, upper...)
}

// firmSentences returns the sentences of text, each up to where it starts to
// give examples, advice or conditions.
func firmSentences(text string) []string {
	var sentences []string
	for text != "" {
		sentence := text
		text = ""
		if at := sentenceBreak.FindStringIndex(sentence); at != nil {
			sentence, text = sentence[:at[0]], sentence[at[0]+1:]
		}
		if at := notABound.FindStringIndex(sentence); at != nil {
			sentence = sentence[:at[0]]
		}
		sentences = append(sentences, sentence)
	}
	return sentences
}

func ascending(low, high string) bool {
	a, _ := strconv.ParseFloat(strings.ReplaceAll(low, ",", ""), 64)
	b, _ := strconv.ParseFloat(strings.ReplaceAll(high, ",", ""), 64)
	return a < b
}

func (p *Param) isNumber() bool { return !p.Array && (p.Type == "integer" || p.Type == "number") }

// boundKeyword returns the keyword for a bound on side "min" or "max" whose
// number is followed by unit. It returns "" if the bound is on something else.
func (p *Param) boundKeyword(side, unit string) string {
	unit = strings.ToLower(strings.TrimSpace(unit))
	switch {
	case strings.ContainsAny(unit, "-/:*^.π"): // part of a date, a formula or a word such as "1-based"
		return ""
	case characters.Has(unit) && p.Type == "string":
		return side + "Length"
	case p.isNumber() && p.isOwnUnit(unit):
		return side + "imum"
	case p.Array && !characters.Has(unit) && unit != "%" && !measures.Has(words.Root(unit)):
		return side + "Items"
	}
	return ""
}

// isOwnUnit reports whether a number that unit follows is in the argument's own
// unit. In "Timeout in seconds, up to 5 minutes", it is not.
func (p *Param) isOwnUnit(unit string) bool {
	if unit == "%" {
		return p.Type == "integer" // a number may be a fraction of one
	}
	root := words.Root(unit)
	if !measures.Has(root) {
		return true
	}
	own := words.Roots(p.Name + " " + p.Description)
	first := slices.IndexFunc(own, measures.Has)
	return first >= 0 && own[first] == root && (first == 0 || !startsWithDigit(own[first-1]))
}

func startsWithDigit(s string) bool { return s != "" && '0' <= s[0] && s[0] <= '9' }

// canTake reports whether c is a value that its keyword can have for p.
func (p *Param) canTake(c constraint) bool {
	isCount := !strings.HasSuffix(c.keyword, "imum")
	switch {
	case len(c.value) > 1 && c.value[0] == '0' && c.value[1] != '.': // "01-12"
		return false
	case isCount && c.value[0] == '-':
		return false
	}
	return !strings.Contains(c.value, ".") || (p.Type == "number" && !isCount)
}

// signBound returns the bound that a phrase such as "positive" states.
func (p *Param) signBound(phrase string) constraint {
	switch {
	case strings.HasPrefix(strings.ToLower(phrase), "non"):
		return constraint{"minimum", "0"}
	case p.Type == "integer":
		return constraint{"minimum", "1"}
	}
	return constraint{"exclusiveMinimum", "0"}
}

// The grammar of a default in prose. Each pattern captures the value as it is
// written, the same again if it is a number, and the word after it.
const (
	defaultValue = `(` + quotedValue + `|` + number + `|[a-zA-Z][\w+/-]*)`
	endOfClause  = `( [a-z]+)?\s*(?:[,;)\]\n]|\.(?:\s|$)|$)`
)

var (
	// firmDefault is so plain that even a bare word after it is a value.
	firmDefault   = regexp.MustCompile(`(?i)\bdefaults?(?: value)?(?: is | to |\s*[:=] ?)` + defaultValue + endOfClause)
	proseDefaults = []*regexp.Regexp{
		firmDefault,
		regexp.MustCompile(`(?i)\bdefault ` + defaultValue + endOfClause),
		regexp.MustCompile(`(?i)(?:^|[\s(])` + defaultValue + `()(?: by default\s*(?:[,;.)]|$)| \((?:the )?default\))`),
	}
	// noValue are words that say that the default is absent, or is worked out for each call.
	noValue = words.NewSet("none null nil undefined empty blank unset unlimited all any now today yesterday " +
		"tomorrow current latest random cwd no optional required value unspecified")
)

// defaultInProse returns, as JSON, the default that p's description states, or "".
func defaultInProse(p *Param) string {
	if p.Array || !strings.Contains(strings.ToLower(p.Description), "default") {
		return ""
	}
	for _, pattern := range proseDefaults {
		m := pattern.FindStringSubmatch(p.Description)
		if m == nil {
			continue
		}
		written, digits, unit := m[1], m[2], strings.ToLower(strings.TrimSpace(m[3]))
		value := ""
		if p.isNumber() {
			value = p.numberDefault(digits, unit)
		} else if unit == "" {
			value = p.wordDefault(written, pattern == firmDefault)
		}
		if value != "" {
			return value
		}
	}
	return ""
}

// numberDefault returns digits as JSON, or "" if they are no value of p.
func (p *Param) numberDefault(digits, unit string) string {
	digits = strings.ReplaceAll(digits, ",", "")
	if digits == "" || words.IsFunctionWord(unit) || !p.isOwnUnit(unit) || !p.canTake(constraint{"minimum", digits}) {
		return ""
	}
	return digits
}

// wordDefault returns a word, quoted or bare, as JSON, or "" if it is no value of p.
func (p *Param) wordDefault(written string, firm bool) string {
	value := strings.Trim(written, "\"'`")
	lower := strings.ToLower(value)
	isQuoted := value != written
	isValue := isQuoted || (firm && !noValue.Has(lower) && !strings.Contains(value, "-"))
	if len(p.Enum) > 0 {
		isValue = slices.Contains(p.Enum, value)
	}
	switch {
	case p.Type == "boolean" && (lower == "true" || lower == "false"):
		return lower
	case p.Type == "string" && isValue:
		return strconv.Quote(value)
	}
	return ""
}
