// Package compare says what has changed between two lists of tools, and what
// that means for a caller. The commands check and diff both use it.
//
// Schemas are compared by what they accept, not by how they are spelled, so the
// lists may come from different generators. Where it cannot tell, it reports a break.
package compare

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/gen/internal/toollist"
	"github.com/toolgen/toolgen/internal/jsondoc"
	"github.com/toolgen/toolgen/internal/loosen"
)

// An Impact is what a difference means for a caller of the old list.
type Impact int

const (
	// Cosmetic is for other bytes that mean the same, such as a description wrapped anew.
	Cosmetic Impact = iota
	// Closed is for an object that listed its keys, was silent on others, and now refuses them.
	Closed
	// Compatible is for a change after which every valid call still works.
	Compatible
	// Breaking is for a valid call that may now be refused, or a field that a result has lost.
	Breaking
)

// A Difference is one thing that has changed in a tool.
type Difference struct {
	Path   string // such as "/inputSchema/properties/limit/maximum"; "" for the whole tool
	Text   string // such as "100 is now 50"
	Impact Impact
}

// String returns "path: text".
func (d Difference) String() string { return strings.TrimPrefix(d.Path+": "+d.Text, ": ") }

// A Change is all that differs in one tool.
type Change struct {
	Tool        string
	Differences []Difference
	Prefix      bool // the model reads what changed, so cached prompts stop matching
}

// Lists returns the tools that differ, sorted by name.
func Lists(before, after []toollist.Tool) []Change {
	oldTools, newTools := byName(before), byName(after)
	all := maps.Clone(oldTools)
	maps.Copy(all, newTools)

	var changes []Change
	for _, name := range slices.Sorted(maps.Keys(all)) {
		was, is := oldTools[name], newTools[name]
		switch {
		case was == nil:
			changes = append(changes, Change{name, []Difference{{Text: "added", Impact: Compatible}}, true})
		case is == nil:
			changes = append(changes, Change{name, []Difference{{Text: "removed", Impact: Breaking}}, true})
		default:
			if differences := tool(was, is); differences != nil {
				changes = append(changes, Change{name, differences, !bytes.Equal(prompt(was), prompt(is))})
			}
		}
	}
	return changes
}

// byName indexes tools. A name that an earlier group has taken gets its own group's before it.
func byName(tools []toollist.Tool) map[string]*toollist.Tool {
	index := map[string]*toollist.Tool{}
	for i, t := range tools {
		name := t.Name
		if first := index[name]; first != nil && first.Namespace != t.Namespace {
			name = t.Namespace + "_" + name
		}
		if index[name] == nil {
			index[name] = &tools[i]
		}
	}
	return index
}

// prompt returns what a model reads of t.
func prompt(t *toollist.Tool) []byte {
	return slices.Concat([]byte(t.Description), t.Input.JSON(), t.Entry.Get("examples").JSON())
}

// A report collects the differences of one tool.
type report []Difference

func (r *report) add(impact Impact, path, format string, args ...any) {
	d := Difference{path, fmt.Sprintf(format, args...), impact}
	// The alternatives of a union may each lead to the same difference.
	if n := len(*r); n == 0 || (*r)[n-1] != d {
		*r = append(*r, d)
	}
}

// value reports a difference between two JSON texts, either of which may be "" for none.
func (r *report) value(impact Impact, path, before, after string) {
	switch {
	case before == after:
	case before == "" && impact == Breaking: // the reader needs to see the new limit
		r.add(impact, path, "added, as %s", excerpt(after, ""))
	case before == "":
		r.add(impact, path, "added")
	case after == "":
		r.add(impact, path, "removed")
	default:
		r.add(impact, path, "%s is now %s", excerpt(before, after), excerpt(after, before))
	}
}

// prose reports a difference between two descriptions.
func (r *report) prose(path, before, after string) {
	impact := Compatible
	if slices.Equal(strings.Fields(before), strings.Fields(after)) {
		impact = Cosmetic
	}
	r.value(impact, path, quoteUnlessEmpty(before), quoteUnlessEmpty(after))
}

func quote(text string) string { return string((&jsondoc.Value{Kind: '"', Text: text}).JSON()) }

func quoteUnlessEmpty(text string) string {
	if text == "" {
		return ""
	}
	return quote(text)
}

// comparedApart are the members of an entry that [tool] does not simply compare as JSON.
var comparedApart = []string{"name", "title", "description", "effect", "inputSchema", "outputSchema"}

func tool(before, after *toollist.Tool) (r report) {
	r.prose("/title", before.Title, after.Title)
	r.prose("/description", before.Description, after.Description)
	// MCP's hints cannot say "write", which is what a list means that says nothing.
	if cmp.Or(before.Effect, "write") != cmp.Or(after.Effect, "write") {
		r.value(Compatible, "/effect", quoteUnlessEmpty(before.Effect), quoteUnlessEmpty(after.Effect))
	}
	if before.Generated() && after.Generated() {
		var keys []string
		for _, member := range slices.Concat(before.Entry.Items, after.Entry.Items) {
			if !slices.Contains(comparedApart, member.Key) && !slices.Contains(keys, member.Key) {
				keys = append(keys, member.Key)
			}
		}
		for _, key := range keys {
			r.value(Compatible, "/"+key, string(before.Entry.Get(key).JSON()), string(after.Entry.Get(key).JSON()))
		}
	}

	(&walker{report: &r}).schemas("/inputSchema", before.Input, after.Input)
	switch {
	case before.Output != nil && after.Output != nil:
		results := walker{report: &r, output: true, mayBeCut: after.OutputMayBeCut}
		results.schemas("/outputSchema", before.Output, after.Output)
	case before.Output != nil:
		r.add(Breaking, "/outputSchema", "removed")
	case after.Output.Get("type").Str() == "string": // text is what a tool without one returns
		r.add(Cosmetic, "/outputSchema", "added")
	case after.Output != nil:
		r.add(Compatible, "/outputSchema", "added")
	}
	return r
}

func (w *walker) schemas(path string, before, after *jsondoc.Value) {
	if bytes.Equal(before.JSON(), after.JSON()) {
		return
	}
	read := loosen.Input
	if w.output {
		read = loosen.Output
	}
	was, err := read(before)
	if err != nil {
		w.add(Breaking, path, "changed, and the old one cannot be compared: %v", err)
		return
	}
	is, err := read(after)
	if err != nil {
		w.add(Breaking, path, "changed, and the new one cannot be compared: %v", err)
		return
	}
	found := len(*w.report)
	w.walk(path, was, is)
	if len(*w.report) == found {
		w.add(Cosmetic, path, "spelled otherwise")
	}
}

// excerpt returns value, or the part of a long one where it starts to differ from other.
func excerpt(value, other string) string {
	const context, length = 20, 70
	text, rival := []rune(value), []rune(other)
	if len(text) <= length {
		return value
	}
	same := 0
	for same < min(len(text), len(rival)) && text[same] == rival[same] {
		same++
	}
	start, before, after := 0, "", ""
	if same > context {
		start, before = same-context, "…"
	}
	if start+length < len(text) {
		text, after = text[:start+length], "…"
	}
	return before + string(text[start:]) + after
}
