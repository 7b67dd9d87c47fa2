package adapter

import (
	"regexp"
	"strings"
	"sync"
)

// A Pattern is a regular expression for some part of a failure. It is compiled when
// it is first matched, so a program whose requests succeed never pays for it.
type Pattern struct {
	compiled func() *regexp.Regexp
}

func newPattern(source string) Pattern {
	return Pattern{sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(source) })}
}

// AnyOf returns a pattern that matches any of the regular expressions, ignoring case.
func AnyOf(sources ...string) Pattern { return newPattern(`(?i)` + strings.Join(sources, "|")) }

func (p Pattern) matches(text string) bool { return p.compiled().MatchString(text) }
