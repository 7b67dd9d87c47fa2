package tree

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
)

func layoutFor(t *testing.T, source string) layout {
	pattern, err := ParsePattern(source)
	if err != nil {
		t.Fatal(err)
	}
	return pattern.layout
}

func TestLayoutsAgreeWithRegexp(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(n int, from ...string) (text string) {
		for range n {
			text += from[random.IntN(len(from))]
		}
		return text
	}
	fitted := 0
	for range 3000 {
		var source strings.Builder
		for range random.IntN(4) {
			source.WriteString(pick(1, "a", "b", "é", "[ab]", "[^a]", "[aA]", "[0-9]", ".", "(?:ab)", "(?:a|1)", "(?i:b)"))
			source.WriteString(pick(1, "", "", "*", "+", "?", "{2}", "{0,2}", "{1,}", "+?"))
		}
		start, end := pick(1, "^", "^", "^", "", "(?m:^)"), pick(1, "$", "$", "$", "", "|1$")
		pattern := regexp.MustCompile(start + source.String() + end)
		l := layoutFor(t, pattern.String())
		for range 50 {
			if text := pick(random.IntN(5), "a", "a", "b", "A", "1", "é", "\n"); l.fits(text) {
				fitted++
				if !pattern.MatchString(text) {
					t.Fatalf("the layout of %s takes %q", pattern, text)
				}
			}
		}
	}
	if fitted < 1000 || !layoutFor(t, `^[A-Z]{3}-[0-9]+$`).fits("ABC-12") {
		t.Errorf("layouts took only %d texts, or not the usual kind", fitted)
	}
}
