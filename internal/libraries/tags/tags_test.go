package tags

import (
	"encoding/json"
	"maps"
	"reflect"
	"testing"
	"time"

	"github.com/go-playground/validator/v10"
	"github.com/google/go-cmp/cmp"
	mcpschema "github.com/google/jsonschema-go/jsonschema"
	invopop "github.com/invopop/jsonschema"

	"github.com/toolgen/toolgen/internal/libraries/check"
)

var oracle = validator.New()

// agree checks that the tool and the validator give one verdict on args, and returns it.
func agree[T any](t *testing.T, tool string, args map[string]any) (accepted bool) {
	t.Helper()
	text, err := json.Marshal(args)
	if err != nil {
		t.Fatal(err)
	}
	var value T
	if err := json.Unmarshal(text, &value); err != nil {
		t.Fatal(err)
	}
	verdict := oracle.Struct(value)
	result := check.Call(t, Tools(), tool, string(text))
	// A repair, as of an enum's case, makes another value of it.
	accepted = result.Err == nil && result.Repairs == nil
	if accepted != (verdict == nil) {
		t.Errorf("%s: the validator says %v, and the tool %s", text, verdict, result.Content)
	}
	return accepted
}

// Every sample is tried on every field of its type.
var samples = []any{
	"a", "ab", "b c", "éé", "abcd", "abcde", "a.,z", "ab,z", "a-", "a]^", "A1", "-1.5", "0x1F", "#abc", "#abcde", "YQ==",
	"a@example.com", "a@", "https://example.com/a?b", "ftp://example.com", "example.com", "-a.example",
	"192.0.2.1", "192.0.2.256", "2001:db8::1", "+14155550123", "2027-02-28", "2027-02-30",
	"123e4567-e89b-12d3-a456-426614174000", "123e4567-e89b-42d3-a456-426614174000", "01ARZ3NDEKTSV4RRFFQ69G5FAV",
	"09:30", "24:00", "2027-02", "2027-13", "True", "tRUE", "507f1f77bcf86cd799439011",
	-2, -1, 0, 4, 5, -90.0, 90.5,
	[]string{}, []string{"a", "b"}, []string{"a", "a"}, []string{""}, []string{"abc"}, []string{"a", "b", "c"},
	[][]int{{1}}, [][]int{{0}}, [][]int{{1, 2}},
	map[string]string{"a": "bc"}, map[string]string{"1": "bc"}, map[string]string{"a": "b"},
}

func TestRulesAgreeWithTheValidator(t *testing.T) {
	for field := range reflect.TypeFor[Rules]().Fields() {
		verdicts := map[bool]bool{}
		for _, sample := range samples {
			if t2 := reflect.TypeOf(sample); t2 == field.Type || reflect.PointerTo(t2) == field.Type {
				verdicts[agree[Rules](t, ToolCheck, map[string]any{field.Name: sample})] = true
			}
		}
		if len(verdicts) != 2 {
			t.Errorf("every sample of %s has the same verdict", field.Name)
		}
	}
}

func TestPresenceAgreesWithTheValidator(t *testing.T) {
	whole := map[string]any{
		"Name": "a", "Count": -1, "Size": 1, "Terms": true, "Offset": 1, "Limit": 1, "Page": 1, "Retries": 1,
		"Labels": []string{"a"}, "Since": time.Unix(0, 0), "Extra": new(1), "Window": Window{1},
	}
	if !agree[Presence](t, ToolRequire, whole) {
		t.Fatal("the whole value is refused")
	}
	for key, value := range whole {
		args := maps.Clone(whole)
		args[key] = reflect.Zero(reflect.TypeOf(value)).Interface()
		if key == "Labels" {
			args[key] = []string{}
		}
		agree[Presence](t, ToolRequire, args)
		delete(args, key)
		agree[Presence](t, ToolRequire, args)
	}
}

func sameSchema(t *testing.T, library any, tool string) {
	t.Helper()
	text, err := json.Marshal(library)
	if err != nil {
		t.Fatal(err)
	}
	want := check.Parse(t, text).(map[string]any)
	delete(want, "$schema")
	if diff := cmp.Diff(want, check.Parse(t, check.Tool(t, Tools(), tool).Input)); diff != "" {
		t.Errorf("schema (-library +toolgen):\n%s", diff)
	}
}

func TestDialectOfInvopop(t *testing.T) {
	reflector := invopop.Reflector{Anonymous: true, DoNotReference: true}
	sameSchema(t, reflector.Reflect(Keywords{}), ToolDescribe)
}

func TestDialectOfTheMCPSDK(t *testing.T) {
	schema, err := mcpschema.For[Prose](nil)
	if err != nil {
		t.Fatal(err)
	}
	sameSchema(t, schema, ToolExplain)
}
