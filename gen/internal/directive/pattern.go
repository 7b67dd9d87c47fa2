package directive

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
)

// classes spells out Go's escapes. ECMA-262 reads \s more widely, other
// validators do so for all three, and llama.cpp reads none.
var classes = map[byte]string{'d': `0-9`, 'w': `0-9A-Za-z_`, 's': `\t\n\x0C\r `}

var (
	repetition   = regexp.MustCompile(`^\{[0-9]+(,[0-9]*)?\}`)
	anyCharacter = regexp.MustCompile(`^\[(\\s\\S|\\S\\s|\\d\\D|\\D\\d|\\w\\W|\\W\\w)\]`)
	quotedWhole  = regexp.MustCompile("^(\"\\^.*\"|\".*\\$\"|`.*`|/\\^.*/[a-z]*)$")
)

// portablePattern rewrites a Go regular expression so that ECMA-262, with or
// without its Unicode flag, reads it the same way, or says why it cannot.
func portablePattern(source string) (string, error) {
	if quotedWhole.MatchString(source) {
		return "", errors.New("the quotes or slashes around it would be matched too, so leave them out")
	}
	if _, err := regexp.Compile(source); err != nil {
		return "", err
	}
	p := patternRewriter{rest: source}
	for p.rest != "" && p.err == nil {
		p.item()
	}
	return p.out.String(), p.err
}

type patternRewriter struct {
	rest string // what is left of a pattern that compiles
	out  strings.Builder
	err  error
}

// emit writes text in place of the next n bytes.
func (p *patternRewriter) emit(n int, text string) {
	p.out.WriteString(text)
	p.rest = p.rest[n:]
}

func (p *patternRewriter) keep(n int) { p.emit(n, p.rest[:n]) }

func (p *patternRewriter) refuse(syntax, remedy string) {
	p.err = fmt.Errorf("JSON Schema's ECMA-262 does not read %s as Go does, so %s", syntax, remedy)
}

func (p *patternRewriter) item() {
	switch c := p.rest[0]; {
	case c == '\\':
		p.escape(false)
	case anyCharacter.MatchString(p.rest):
		p.keep(len(`[\s\S]`))
	case c == '[':
		p.class()
	case strings.HasPrefix(p.rest, "(?") && !strings.HasPrefix(p.rest, "(?:"):
		p.refuse("flags or named groups", "use a plain group, and classes such as [Aa] to ignore case")
	case repetition.MatchString(p.rest):
		p.keep(len(repetition.FindString(p.rest)))
	case c == '{' || c == '}' || c == ']':
		p.emit(1, `\`+p.rest[:1])
	default:
		p.keep(1)
	}
}

func (p *patternRewriter) class() {
	p.keep(1)
	if p.rest[0] == '^' {
		p.keep(1)
	}
	if p.rest[0] == ']' {
		p.emit(1, `\]`)
	}
	for p.err == nil && p.rest[0] != ']' {
		switch {
		case strings.HasPrefix(p.rest, "[:"):
			p.refuse("POSIX classes", "list the characters, as in [A-Za-z]")
		case p.rest[0] == '\\':
			p.escape(true)
		default:
			p.keep(1)
		}
	}
	p.keep(1)
}

func (p *patternRewriter) escape(inClass bool) {
	const hyphen = `\x2D` // the one spelling that every reader takes within a class
	c := p.rest[1]
	lower := c | 0x20 // if it is a letter
	isLetter := isLower(lower)
	set, negated := classes[lower], c != lower
	switch {
	case isLetter && set != "" && !inClass && negated:
		p.emit(2, "[^"+set+"]")
	case isLetter && set != "" && !inClass:
		p.emit(2, "["+set+"]")
	case isLetter && set != "" && !negated:
		p.emit(2, set)
		if p.rest[0] == '-' && p.rest[1] != ']' { // it would now form a range
			p.emit(1, hyphen)
		}
	case c == 'A' || c == 'z':
		p.refuse(p.rest[:2], "use ^ and $")
	case strings.IndexByte(`^$\.*+?()[]{}|fnrtvbB`, c) >= 0, c == 'x' && p.rest[2] != '{':
		p.keep(2)
	case isLetter || isDigit(c):
		p.refuse(p.rest[:2]+" here", "write out the characters that it stands for")
	case c == '-' && inClass:
		p.emit(2, hyphen)
	default: // punctuation that needs no escape, and may not have one
		p.emit(2, p.rest[1:2])
	}
}
