package nearest

import "testing"

func TestName(t *testing.T) {
	names := []string{"limit", "search_issues", "id", "include_archived"}
	for name, want := range map[string]string{
		"limt": "limit", "lmiit": "limit", "SearchIssue": "search_issues", "archived": "include_archived",
		"functions.search_issues": "search_issues", "weather": "", "": "", "x": "",
	} {
		if got := Name(name, names); got != want {
			t.Errorf("Name(%q) = %q, want %q", name, got, want)
		}
	}
}
