package gen

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// A Change is how one tool differs between two versions of tools.gen.json.
type Change struct {
	Tool    string
	Details []string // such as "added", or "/description: "a" is now "b""
	Prefix  bool     // the model reads what changed, so cached prompts stop matching
}

// readByModel lists the members of a definition that go into a prompt.
var readByModel = []string{"/description", "/inputSchema", "/examples"}

// Changes compares the two versions of f, a tools.gen.json, tool by tool. It
// fails if the old one cannot be read, as in a merge conflict.
func (f File) Changes() ([]Change, error) {
	before, err := definitionsByName(f.Old)
	if err != nil {
		return nil, err
	}
	after, err := definitionsByName(f.New)
	if err != nil {
		return nil, err
	}
	all := maps.Clone(before)
	maps.Copy(all, after)

	var changes []Change
	for _, name := range slices.Sorted(maps.Keys(all)) {
		change := Change{Tool: name, Prefix: true}
		switch {
		case before[name] == nil:
			change.Details = []string{"added"}
		case after[name] == nil:
			change.Details = []string{"removed"}
		default:
			change.Details = differences("", before[name], after[name])
			change.Prefix = slices.ContainsFunc(change.Details, func(detail string) bool {
				return slices.ContainsFunc(readByModel, func(member string) bool { return strings.HasPrefix(detail, member) })
			})
		}
		if change.Details != nil {
			changes = append(changes, change)
		}
	}
	return changes, nil
}

func definitionsByName(text []byte) (map[string]jsontext.Value, error) {
	byName := map[string]jsontext.Value{}
	if text == nil {
		return byName, nil
	}
	var definitions []json.RawMessage
	if err := json.Unmarshal(text, &definitions); err != nil {
		return nil, err
	}
	for _, definition := range definitions {
		var named struct{ Name string }
		if err := json.Unmarshal(definition, &named); err != nil {
			return nil, err
		}
		compact := jsontext.Value(definition)
		if err := compact.Format(); err != nil {
			return nil, err
		}
		byName[named.Name] = compact
	}
	return byName, nil
}

// differences words how two compact values differ, member by member.
func differences(path string, before, after jsontext.Value) (details []string) {
	switch {
	case bytes.Equal(before, after):
		return nil
	case before == nil:
		return []string{path + ": added"}
	case after == nil:
		return []string{path + ": removed"}
	case before.Kind() != '{' || after.Kind() != '{':
		return []string{fmt.Sprintf("%s: %s is now %s", path, excerpt(before, after), excerpt(after, before))}
	}
	oldKeys, oldValues := members(before)
	newKeys, newValues := members(after)
	for _, key := range oldKeys {
		details = append(details, differences(path+"/"+key, oldValues[key], newValues[key])...)
	}
	for _, key := range newKeys {
		if oldValues[key] == nil {
			details = append(details, differences(path+"/"+key, nil, newValues[key])...)
		}
	}
	if details == nil {
		return []string{path + ": reordered"}
	}
	return details
}

// members returns the keys of a valid object in order, and its values.
func members(object jsontext.Value) (keys []string, values map[string]jsontext.Value) {
	values = map[string]jsontext.Value{}
	dec := jsontext.NewDecoder(bytes.NewBuffer(object))
	for dec.ReadToken(); dec.PeekKind() == '"'; {
		token, _ := dec.ReadToken()
		key := token.String()
		value, _ := dec.ReadValue()
		keys, values[key] = append(keys, key), value.Clone()
	}
	return keys, values
}

// excerpt returns value, or the part of a long one where it starts to differ from other.
func excerpt(value, other []byte) string {
	const context, length = 20, 70
	text, rival := bytes.Runes(value), bytes.Runes(other)
	if len(text) <= length {
		return string(text)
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
