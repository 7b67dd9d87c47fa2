package search

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/internal/tree"
)

func catalogue(t testing.TB) []Document {
	t.Helper()
	input, err := tree.Parse([]byte(`{"type":"object","properties":{"parcel":{"type":"object","properties":{
		"carrier":{"type":"string","enum":["dhl","fedex"]},
		"postcode":{"type":"string","description":"Of the recipient."}}}}}`))
	if err != nil {
		t.Fatal(err)
	}
	return []Document{
		{Name: "create_issue_comment", Description: "Creates a comment on an issue, or creates a reply to the issue."},
		{Name: "create_issue", Description: "Files a new report."},
		{Name: "deleteRepository", Description: "Wipes a project for good."},
		{Name: "search", Description: "Looks through the wiki pages."},
		{Name: "ship", Description: "Hands goods over.", Input: input},
		{Name: "outlook", Description: "Gives the weather for a week."},
		{Name: "refund", Description: "Pays back.", Requests: []string{"My kettle leaks."}, Tags: []string{"billing"}},
		{Name: "quotes", Description: "Lists what each kind of kubernetes node is worth."},
		{Name: "trains", Description: "查询12306的火车票"},
		{Name: "wikiproject", Description: "Does it all."},
	}
}

func names(documents []Document, found []int) []string {
	var out []string
	for _, i := range found {
		out = append(out, documents[i].Name)
	}
	return out
}

func TestWhatAQueryMatches(t *testing.T) {
	documents := catalogue(t)
	index := New(documents)
	for _, tt := range []struct{ by, query, want string }{
		{"a stem", "commenting", "create_issue_comment"},
		{"synonyms, in camel case", "remove repos", "deleteRepository"},
		{"a nested argument", "postcode", "ship"},
		{"an argument's description", "recipient", "ship"},
		{"an enum value", "FedEx fedex", "ship"},
		{"a request", "a leaking kettle", "refund"},
		{"a tag", "billing", "refund"},
		{"a topic", "will it rain?", "outlook"},
		{"a prefix", "kube", "quotes"},
		{"unspaced text", "买火车票", "trains"},
		{"digits in unspaced text", "12306", "trains"},
		{"the parts of a name", "the project and its wiki", "wikiproject"},
		{"the words of a whole name", "Create issue", "create_issue"},
		{"a name in a sentence", "use `create_issue` to comment on an issue", "create_issue"},
		{"no name of one word in a sentence", "search for a parcel carrier by postcode, dhl", "ship"},
	} {
		if got := names(documents, index.Find(tt.query, 1, nil)); !slices.Equal(got, []string{tt.want}) {
			t.Errorf("by %s: %q found %v, want %s", tt.by, tt.query, got, tt.want)
		}
	}
}

func TestAQueryOfNamesGivesJustThose(t *testing.T) {
	documents := catalogue(t)
	got := names(documents, New(documents).Find(`ship, "search" create_issue ship`, 2, nil))
	if want := []string{"ship", "search", "create_issue"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestRefusedDocumentsAreNeverFound(t *testing.T) {
	documents := catalogue(t)
	index := New(documents)
	allowed := func(i int) bool { return documents[i].Name != "create_issue" }
	for _, query := range []string{"create_issue", "create issue", "call create_issue now", "issue"} {
		got := names(documents, index.Find(query, 1, allowed))
		if want := []string{"create_issue_comment"}; !slices.Equal(got, want) {
			t.Errorf("%q found %v, want %v", query, got, want)
		}
	}
}

func TestNothingFits(t *testing.T) {
	for _, index := range []*Index{New(nil), New(catalogue(t))} {
		for _, query := range []string{"", " ,", "the of", "zebra", "\xff", strings.Repeat("z", 1<<20)} {
			if got := index.Find(query, 5, nil); len(got) > 0 {
				t.Errorf("%.20q found %v", query, got)
			}
		}
	}
}

// many returns n documents that differ only in their names.
func many(n int) (documents []Document, all []string) {
	for i := range n {
		name := fmt.Sprintf("get_group%d_item%d", i%400, i)
		documents = append(documents, Document{Name: name, Description: "Gives a city's rain and wind."})
		all = append(all, name)
	}
	return documents, all
}

func TestTiesGoToTheEarlierDocument(t *testing.T) {
	documents, _ := many(100)
	for range 20 {
		if got := New(documents).Find("rain in a windy city", 3, nil); !slices.Equal(got, []int{0, 1, 2}) {
			t.Fatalf("got %v", got)
		}
	}
}

func TestNamesInOneQueryAreBounded(t *testing.T) {
	documents, all := many(100)
	if got := New(documents).Find(strings.Join(all, " "), 5, nil); len(got) != MaxNamed {
		t.Errorf("found %d, want %d", len(got), MaxNamed)
	}
}

func TestListing(t *testing.T) {
	if got, want := Listing([]string{"ship", "refund"}), "Tools: refund ship"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	_, all := many(maxNames)
	if got := strings.Fields(Listing(all))[1:]; !slices.Equal(got, slices.Sorted(slices.Values(all))) {
		t.Errorf("%d of %d names are listed", len(got), len(all))
	}

	_, all = many(maxNames + 1)
	got := Listing(all)
	if !strings.HasPrefix(got, "There are 1001 tools, in these groups: group0 (3) group1 (3)") ||
		!strings.HasSuffix(got, "(2) and others (200)") {
		t.Errorf("got %s", got)
	}
	slices.Reverse(all)
	if Listing(all) != got {
		t.Error("the order of the names changed the listing")
	}
}

func FuzzFind(f *testing.F) {
	f.Add("get_me", "Says who I am. 天气", "me 天气 get_me", 2)
	f.Fuzz(func(t *testing.T, name, description, query string, limit int) {
		documents := append(catalogue(t), Document{Name: name, Description: description})
		found := New(documents).Find(query, limit, func(i int) bool { return i != 1 })
		distinct := slices.Compact(slices.Sorted(slices.Values(found)))
		if len(found) > max(limit, MaxNamed) || len(distinct) != len(found) || slices.Contains(found, 1) {
			t.Errorf("found %v", found)
		}
	})
}
