package words

import (
	"strings"
	"testing"
)

func TestSplit(t *testing.T) {
	for in, want := range map[string]string{
		"listHTTPUserIDs": "list http user ids",
		"get_sha256-sum":  "get sha256 sum",
		"ParseIPv4":       "parse ipv4",
		"Größe, in cm.":   "größe in cm",
	} {
		if got := strings.Join(Split(in), " "); got != want {
			t.Errorf("Split(%q) = %q, want %q", in, got, want)
		}
	}
}

func TestFirstSentence(t *testing.T) {
	for in, want := range map[string]string{
		" Lists bills. Use it first.": "Lists bills",
		"Takes a unit, e.g. km.":      "Takes a unit, e.g. km.",
		"Reads v1.Pod\nby name":       "Reads v1.Pod\nby name",
		"Lists bills\n \nargs: none":  "Lists bills",
		"Wirklich?\nÄndert es.":       "Wirklich",
	} {
		if got := FirstSentence(in); got != want {
			t.Errorf("FirstSentence(%q) = %q, want %q", in, got, want)
		}
	}
}

func TestRoot(t *testing.T) {
	if Root("removes") != Root("delete") || Root("repos") != Root("repository") {
		t.Error("synonyms have different roots")
	}
	if Root("create") == Root("delete") {
		t.Error("opposites share a root")
	}
}
