package wire

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/toolgen/toolgen/internal/tree"
)

func parse(t testing.TB, text string) *tree.Schema {
	t.Helper()
	s, err := tree.Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func canonical(s *tree.Schema, args string) ([]byte, Report) {
	return Input{Schema: s}.Canonical([]byte(args))
}

const search = `{"type":"object","additionalProperties":false,"required":["text"],"properties":{
	"text":{"type":"string"},
	"max_age":{"type":"integer","minimum":0,"default":7},
	"open":{"type":"boolean"},
	"state":{"type":"string","enum":["in_progress","on","ON","-"]},
	"tags":{"type":"array","items":{"type":"string"}},
	"note":{"type":["string","null"]},
	"extra":{},
	"counts":{"type":"object","propertyNames":{"type":"string","enum":["a_b"]}}}}`

func TestRepairs(t *testing.T) {
	for _, test := range []struct{ args, want, repaired string }{
		{`{"text":"a"}`, `{"text":"a","max_age":7}`, ""},
		{` {"max_age" : 1e1, "\u0074ext":"\u0061"} `, `{"max_age":10,"text":"a"}`, ""},
		{`{"text":"[1]","note":null,"extra":{"Text":"5"},"max_age":0}`,
			`{"text":"[1]","note":null,"extra":{"Text":"5"},"max_age":0}`, ""},
		{`{"text":4521.50,"max_age":"5","open":"true"}`,
			`{"text":"4521.50","max_age":5,"open":true}`, "/text /max_age /open"},
		{`{"text":"a","max_age":null,"tags":null}`, `{"text":"a","max_age":7}`, "/max_age /tags"},
		{`{"TEXT":"a","maxAge":1,"state":"In-Progress"}`,
			`{"text":"a","max_age":1,"state":"in_progress"}`, "/text /max_age /state"},
		{`{"text":"a","tags":" [\"x\", 1] ","max_age":1}`,
			`{"text":"a","tags":["x","1"],"max_age":1}`, "/tags /tags/1"},
		{`{"text":"True","open":"False"}`, `{"text":"True","open":false,"max_age":7}`, "/open"},
		{"{\n\"max_age\":1,\"text\":\"a\\\"\n\tb\",\n\"tags\":[\"\x00\"]}",
			`{"max_age":1,"text":"a\"\n\tb","tags":["\u0000"]}`, " "},
		{`{"text":"a","tags":"[\"x\ny\"]"}`, `{"text":"a","tags":["x\ny"],"max_age":7}`, "/tags"},
		{"{\"text\":\"\n\"}{\"text\":\"\n\"}", `{"text":"\n","max_age":7}`, "   "},
		{`"{\"text\":\"a\"}"`, `{"text":"a","max_age":7}`, " "},
		{`{"text":"a"}` + "\n" + `{"text":"a"}`, `{"text":"a","max_age":7}`, " "},
	} {
		got, report := canonical(parse(t, search), test.args)
		if string(got) != test.want || paths(report.Repairs) != test.repaired {
			t.Errorf("%s\n got %s with %v %v\nwant %s with repairs at %q",
				test.args, got, report.Repairs, report.Problems, test.want, test.repaired)
		}
	}
}

// paths lists the paths of problems, with a space for that of the root.
func paths(problems []Problem) string {
	var list []string
	for _, p := range problems {
		if p.Path == "" {
			p.Path = " "
		}
		list = append(list, p.Path)
	}
	return strings.Join(list, " ")
}

func TestWhatIsNeverRepaired(t *testing.T) {
	for args, want := range map[string]string{
		`{"text":"a"`:                          " ",
		`{"text":"a"}{"text":"b"}`:             " ",
		"{\"text\":\"a\"}\u00a0":               " ",
		`{"text":"\ud800"}`:                    " ",
		"{\"text\":\"\xff\"}":                  " ",
		"{\"text\":\"a,\n\"open\":true}":       " ",
		"{\"text\":\"a\\\n\"}":                 " ",
		"{\"text\":\"a\",\x00\"open\":true}":   " ",
		`["a"]`:                                " ",
		`"a"`:                                  " ",
		``:                                     "/text",
		`{"text":null}`:                        "/text",
		`{"text":true}`:                        "/text",
		`{"text":"a","Text":"a"}`:              "/text",
		`{"text":"a","open":null,"open":true}`: "/open",
		`{"text":"a","other":null}`:            "/other",
		`{"text":"a","max_age":-1}`:            "/max_age",
		`{"text":"a","max_age":1.5}`:           "/max_age",
		`{"text":"a","max_age":" 5"}`:          "/max_age",
		`{"text":"a","max_age":""}`:            "/max_age",
		`{"text":"a","open":"TRUE"}`:           "/open",
		`{"text":"a","open":1}`:                "/open",
		`{"text":"a","state":"On"}`:            "/state",
		`{"text":"a","state":""}`:              "/state",
		`{"text":"a","tags":"x"}`:              "/tags",
		`{"text":"a","tags":"[\"x\""}`:         "/tags",
		`{"text":"a","tags":[null]}`:           "/tags/0",
		`{"text":"a","counts":{"A-B":1}}`:      "/counts/A-B",
		`{"text":"a","extra":{"~/":1,"~/":1}}`: "/extra/~0~1",
	} {
		if got, report := canonical(parse(t, search), args); got != nil || paths(report.Problems) != want {
			t.Errorf("%s gave %s with %v, want problems at %q", args, got, report.Problems, want)
		}
	}
}

func TestProblemsSayWhatWasExpected(t *testing.T) {
	args := `{"max_age":"","stat":1,"note":[1],"open":"` + strings.Repeat("é", 500) + `"}`
	_, report := canonical(parse(t, search), args)
	want := []Problem{
		{"/max_age", `expected an integer of at least 0, got ""; to give no value, omit the key`},
		{"/stat", `unknown key; expected one of "text", "max_age", "open", "state", "tags", "note", "extra", "counts"; did you mean "state"?`},
		{"/note", `expected a string, or null, got an array`},
		{"/open", `expected true or false, got "` + strings.Repeat("é", 29) + "…"},
		{"/text", `missing; expected a string`},
	}
	if diff := cmp.Diff(want, report.Problems); diff != "" {
		t.Error(diff)
	}
}

func TestLimits(t *testing.T) {
	nested := func(levels int) string { return strings.Repeat("[", levels) + strings.Repeat("]", levels) }
	list := func(n int, item string) string { return "[" + strings.Repeat(item+",", n-1) + item + "]" }
	for _, test := range []struct {
		name, schema, value string
		problems, repairs   int
	}{
		{"100 levels", `{}`, nested(100), 0, 0},
		{"101 levels", `{}`, nested(101), 1, 0},
		{"a million levels", `{}`, nested(1e6), 1, 0},
		{"a million levels of the wrong type", `{"type":"string"}`, nested(1e6), 2, 0},
		{"levels inside a string", `{"items":{"type":"array"}}`, `["` + nested(100) + `"]`, 1, 1},
		{"400 digits", `{}`, strings.Repeat("1", 400), 0, 0},
		{"a million digits", `{}`, strings.Repeat("1", 1e6), 1, 0},
		{"an exponent of 400", `{"multipleOf":0.7}`, "7e400", 0, 0},
		{"a vast exponent", `{"multipleOf":0.7}`, "7e9999999", 1, 0},
		{"many problems", `{"items":{"type":"boolean"}}`, list(1e5, "1"), maxProblems, 0},
		{"many repairs", `{"items":{"type":"string"}}`, list(1e5, "1"), 0, maxRepairs},
	} {
		_, report := canonical(parse(t, test.schema), test.value)
		if len(report.Problems) != test.problems || len(report.Repairs) != test.repairs {
			t.Errorf("%s: %d repairs and the problems %.300v",
				test.name, len(report.Repairs), fmt.Sprint(report.Problems))
		}
	}
}

func TestUniqueItems(t *testing.T) {
	s := parse(t, `{"type":"array","uniqueItems":true}`)
	for value, unique := range map[string]bool{
		`[1,"1",true,"true",null,[1],{"a":1},{"a":2},[1,2],[2,1]]`: true,
		`[9007199254740992,9007199254740993]`:                      true,
		`[10,10]`:                                                  false,
		`["a","b","a"]`:                                            false,
		`[0,-0]`:                                                   false,
		`[10,1e1]`:                                                 false,
		`[0,-0.0]`:                                                 false,
		`["a","\u0061"]`:                                           false,
		`[{"a":1,"b":[2]},{"b":[2.0],"a":1}]`:                      false,
	} {
		if _, report := canonical(s, value); (report.Problems == nil) != unique {
			t.Errorf("%s: %v", value, report.Problems)
		}
	}
	s = parse(t, `{"uniqueItems":true,"items":{"type":"string"}}`)
	if _, report := canonical(s, `["1",1]`); report.Problems == nil {
		t.Error("a repair made two items equal")
	}
	// Elements are compared as repaired, and before their defaults.
	s = parse(t, `{"type":"array","uniqueItems":true,"items":{"type":"object","properties":{"n":{"type":"integer","default":1}}}}`)
	for value, unique := range map[string]bool{`[{},{"n":1}]`: true, `[{"n":"1"},{"n":1}]`: false} {
		if _, report := canonical(s, value); (report.Problems == nil) != unique {
			t.Errorf("%s: %v", value, report.Problems)
		}
	}
}

// TestUniqueItemsAgreeWithComparing holds the digests against a comparison of every pair.
func TestUniqueItemsAgreeWithComparing(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var value func(depth int) string
	value = func(depth int) string {
		switch random.IntN(2 + 2*depth) {
		case 0:
			return "[" + value(depth+1) + "]"
		case 1:
			a, b := `"a":`+value(depth+1), `"\u0062":`+value(depth+1)
			return []string{"{" + a + "}", "{" + a + "," + b + "}", "{" + b + "," + a + "}"}[random.IntN(3)]
		}
		return []string{"0", "-0.0", "null", `"a"`, `"\u0061"`, "[]", "{}"}[random.IntN(7)]
	}
	s := parse(t, `{"uniqueItems":true}`)
	equal := 0
	for range 20000 {
		a, b := value(0), value(0)
		var x, y any
		if err := errors.Join(json.Unmarshal([]byte(a), &x), json.Unmarshal([]byte(b), &y)); err != nil {
			t.Fatal(err)
		}
		_, report := canonical(s, "["+a+",true,"+b+"]")
		if same := cmp.Equal(x, y); same != (report.Problems != nil) {
			t.Fatalf("%s and %s: %v", a, b, report.Problems)
		} else if same {
			equal++
		}
	}
	if equal < 100 {
		t.Errorf("only %d pairs were equal", equal)
	}
}

func TestCanonicalArgumentsDoNotSwell(t *testing.T) {
	if got, _ := canonical(parse(t, `{"items":{"type":"integer"}}`), `[1e400,1e2]`); string(got) != `[1e400,100]` {
		t.Errorf("got %s", got)
	}
}

// A readFunc stands for the Read method of a generated handler.
type readFunc func(*Reader)

func (f readFunc) Read(r *Reader) { f(r) }

func TestMaxItemsEndsTheReading(t *testing.T) {
	s := parse(t, `{"type":"object","properties":{
		"rows":{"type":"array","maxItems":5,"uniqueItems":true},"n":{"type":"integer"}}}`)
	rows := "[" + strings.Repeat(`{"a":[1]},`, 9999) + "0]"
	want := []Problem{
		{"/rows", "expected an array of at most 5 items, got 10000 items"},
		{"/n", "expected an integer, got true"},
	}
	for _, rows := range []string{rows, strconv.Quote(rows)} {
		var read []any
		report := Input{Schema: s}.Decode([]byte(`{"rows":`+rows+`,"n":true}`), readFunc(func(r *Reader) {
			for r.BeginObject(); r.NextKey(); {
				if r.Key() == "rows" {
					ReadSlice(r, &read, ReadAny)
				}
			}
		}))
		if diff := cmp.Diff(want, report.Problems); diff != "" || cap(read) != 5 {
			t.Errorf("there is room for %d items: %s", cap(read), diff)
		}
	}
	for _, args := range []string{`{"rows":[1,2,3,4,5,6`, `{"rows":[1,2,3,4,5,[}`} {
		if _, report := canonical(s, args); paths(report.Problems) != " " {
			t.Errorf("%s gave %v", args, report.Problems)
		}
	}
}

func TestUnionsFindALateTag(t *testing.T) {
	s := parse(t, `{"$ref":"#/$defs/node","$defs":{"node":{"anyOf":[
		{"type":"object","required":["op"],"properties":{"op":{"const":"text"},"text":{"type":"string"}}},
		{"type":"object","required":["op"],"properties":{"op":{"const":"not"},"of":{"$ref":"#/$defs/node"}}}]}}}`)
	// The inner tags are noted or not, by the size of the text, and a line break moves them.
	for _, text := range []string{"a", "a\nb", strings.Repeat("long\n", 50), strings.Repeat("long", 50)} {
		nest := func(quoted string) string {
			innermost := `{"text":` + quoted + `,"op":"text"}`
			return strings.Repeat(`{"of":`, 5) + innermost + strings.Repeat(`,"op":"not"}`, 5)
		}
		if got, report := canonical(s, nest(`"`+text+`"`)); string(got) != nest(strconv.Quote(text)) {
			t.Errorf("%q gave %s with %v", text, got, report.Problems)
		}
	}
}

func TestStringsOutliveTheArguments(t *testing.T) {
	var want, got []string
	for n := range 300 {
		want = append(want, strings.Repeat(string(rune('a'+n%26)), n))
	}
	args, _ := json.Marshal(want)
	in := Input{Schema: parse(t, `{"type":"array","items":{"type":"string"}}`)}
	in.Decode(args, readFunc(func(r *Reader) { ReadSlice(r, &got, ReadString) }))
	clear(args)
	in.Canonical([]byte(`["the next call"]`))
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestDuplicateFreeKeys(t *testing.T) {
	var keys strings.Builder
	for n := range 20 {
		fmt.Fprintf(&keys, `"k%d":0,`, n)
	}
	for n := range 21 {
		args := []byte(fmt.Sprintf(`{%s"k%d":0}`, &keys, n))
		_, rewritten := Input{Schema: anything}.Canonical(args)
		decoded := Input{Schema: anything}.Decode(args, readFunc(func(r *Reader) { ReadAny(r, new(any)) }))
		discarded := Input{Schema: anything}.Decode(args, readFunc(func(*Reader) {}))
		for _, report := range []Report{rewritten, decoded, discarded} {
			if duplicate := n < 20; duplicate != (report.Problems != nil) {
				t.Errorf("%s gave %v", args, report.Problems)
			}
		}
	}
}

func TestDefaultsCannotMultiplyWithoutEnd(t *testing.T) {
	var defs strings.Builder
	for i := range 60 {
		next := fmt.Sprintf(`{"$ref":"#/$defs/%d","default":{}}`, i+1)
		fmt.Fprintf(&defs, `"%d":{"type":"object","properties":{"a":%s,"b":%s}},`, i, next, next)
	}
	_, report := canonical(parse(t, `{"$ref":"#/$defs/0","$defs":{`+defs.String()+`"60":{}}}`), "{}")
	if len(report.Problems) != 1 || !strings.Contains(report.Problems[0].Message, "defaults") {
		t.Errorf("got %v", report.Problems)
	}
}
