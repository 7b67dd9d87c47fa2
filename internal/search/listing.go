package search

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/words"
)

// Bounds on a listing.
const (
	maxNames  = 1000
	maxGroups = 300
)

// Listing returns a sentence that tells a model which tools there are. It has every name,
// or past 1,000 names the largest groups. The order of names makes no difference.
func Listing(names []string) string {
	switch {
	case len(names) == 0:
		return "There are no tools to find."
	case len(names) <= maxNames:
		// A space joins the next token, where a comma would be a token of its own.
		return "Tools: " + strings.Join(slices.Sorted(slices.Values(names)), " ")
	}

	sizes := map[string]int{}
	for _, name := range names {
		sizes[groupOf(name)]++
	}
	groups := slices.SortedFunc(maps.Keys(sizes), func(a, b string) int {
		return cmp.Or(cmp.Compare(sizes[b], sizes[a]), cmp.Compare(a, b))
	})
	var out strings.Builder
	fmt.Fprintf(&out, "There are %d tools, in these groups:", len(names))
	others := len(names)
	for _, group := range groups[:min(len(groups), maxGroups)] {
		fmt.Fprintf(&out, " %s (%d)", group, sizes[group])
		others -= sizes[group]
	}
	if others > 0 {
		fmt.Fprintf(&out, " and others (%d)", others)
	}
	return out.String()
}

// groupOf returns the first word of a name that says what the tool is about: "github" for
// github_list_issues, and "invoice" for get_invoice.
func groupOf(name string) string {
	for _, word := range words.Split(name) {
		if !words.IsVerb(word) && !words.IsFunctionWord(word) {
			return word
		}
	}
	return name
}
