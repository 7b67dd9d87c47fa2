package lint

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/internal/jsondoc"
)

// paths returns the path of each property of a schema, at every depth.
func paths(t *testing.T, schema string) []string {
	t.Helper()
	root, err := jsondoc.Parse("schema.json", []byte(schema))
	if err != nil {
		t.Fatal(err)
	}
	var all []string
	for at := range new(pass).places(jsonParams(root)) {
		all = append(all, at.Path)
	}
	return all
}

func TestWalkListsATargetAtItsNearestUse(t *testing.T) {
	got := paths(t, `{
		"properties": {
			"far": {"properties": {"away": {"$ref": "#/$defs/key"}, "again": {"$ref": "#"}}},
			"a/b": {"items": {"additionalProperties": {"anyOf": [{"$ref": "#/$defs/key"}, {"type": "null"}]}}}
		},
		"$defs": {"key": {"properties": {"pem": {}, "parent": {"$ref": "#/$defs/key"}}}}
	}`)
	want := []string{"/far", "/far/away", "/far/again", "/a~1b", "/a~1b/*/*/pem", "/a~1b/*/*/parent"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

// Each level is used twice, so spelling them all out would never end.
func TestWalkIsBounded(t *testing.T) {
	const levels = 3 * maxDepth
	var defs []string
	for i := range levels {
		next := fmt.Sprintf(`{"$ref":"#/$defs/%d"}`, i+1)
		defs = append(defs, fmt.Sprintf(`"%d":{"properties":{"a":%s,"b":%[2]s}}`, i, next))
	}
	got := paths(t, `{"$ref":"#/$defs/0","$defs":{`+strings.Join(defs, ",")+`}}`)
	if len(got) != 2*maxDepth {
		t.Errorf("got %d properties, want %d", len(got), 2*maxDepth)
	}
}
