package tree

import (
	"regexp"
	"strings"
	"testing"
)

func TestCheckNameFollowsThePattern(t *testing.T) {
	pattern := regexp.MustCompile(`^[a-zA-Z_][a-zA-Z0-9_-]{0,63}$`)
	names := []string{"", "café", strings.Repeat("a", 64), strings.Repeat("a", 65)}
	for b := range 256 {
		c := string([]byte{byte(b)})
		names = append(names, c, c+"a", "a"+c, "a"+c+"a")
	}
	for _, name := range names {
		if got, want := CheckName(name) == nil, pattern.MatchString(name); got != want {
			t.Errorf("CheckName(%q) accepts it: %t, want %t", name, got, want)
		}
	}
}
