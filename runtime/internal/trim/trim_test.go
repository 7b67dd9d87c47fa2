package trim

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

func list(n int, item string) string { return "[" + strings.Repeat(item+",", n-1) + item + "]" }

func keys(n int) string {
	var members []string
	for i := range n {
		members = append(members, fmt.Sprintf(`"k%d":%d`, i, i))
	}
	return "{" + strings.Join(members, ",") + "}"
}

var long = `"` + strings.Repeat(`é\n\ud83d\ude00`, 500) + `"`

// merge joins the members of objects.
func merge(objects ...string) string {
	return strings.ReplaceAll(strings.Join(objects, "\n"), "}\n{", ",")
}

const skips = "Ask for fewer items: any cursor or next page skips the cut ones."

var cases = []struct {
	name, value string
	want        []string
}{
	{"a cursor after rows", `{"rows":` + list(5000, `{"id":1}`) + `,"total":5000,"cursor":"next"}`, []string{
		`{"id":1}],"total":5000,"cursor":"next","_truncated":"Too long to show whole. /rows has the first `,
		" of 5000 items. " + skips,
	}},
	{"a cursor further in", `{"page":{"text":` + long + `,"cursor":"next"},"tags":["a"]}`,
		[]string{`…","cursor":"next"},"tags":["a"]`, "/page/text is cut", skips}},
	{"two large values", `{"a":` + long + `,"b":` + list(5000, "1") + `,"c":1}`,
		[]string{`…","b":[1,1,1`, `"c":1`, "/a is cut", "/b has"}},
	{"a long cursor beside large values",
		`{"a":` + long + `,"b":` + long + `,"c":` + long + `,"nextPageToken":"` + strings.Repeat("x", 250) + `"}`,
		[]string{`"nextPageToken":"` + strings.Repeat("x", 250) + `"`, "/c is cut"}},
	{"an array", list(5000, "true"), []string{`{"result":[true,`, "The result has the first", skips}},
	{"one large element", `[{"text":` + long + `,"id":7},2]`, []string{`…","id":7}]`, "the first 1 of 2 items"}},
	{"a map", `{"counts":` + keys(5000) + `,"cursor":"next"}`,
		[]string{`{"k0":0,"k1":1,`, `"cursor":"next"`, " of 5000 keys."}},
	{"a total after many keys", merge(keys(5000), `{"total":5000,"page_info":{"end":"e"}}`),
		[]string{`{"k0":0,"k1":1,`, `,"total":5000,"page_info":{"end":"e"},"_truncated"`, " of 5002 keys.", skips}},
	{"a total among its like", merge(strings.ReplaceAll(keys(5000), "k", "total_"), `{"Total":7}`, keys(5000)),
		[]string{`{"total_0":0,`, `"Total":7`}},
	{"a string", long, []string{`{"result":"é\n`, ` bytes."}`}},
	{"our own key", `{"_truncated":` + long + `}`, []string{`{"result":{"_truncated":"é`}},
	{"a number", strings.Repeat("1", 5000), []string{`{"_truncated":"Too long`}},
	{"deep nesting", strings.Repeat("[", 4000) + strings.Repeat("]", 4000), []string{`{"result":[[[`}},
}

func check(t *testing.T, value string, limit int) string {
	t.Helper()
	noted, kept := JSON(value, limit)
	valid := jsontext.Value(noted).IsValid() && (kept == "" || jsontext.Value(kept).IsValid())
	if len(noted) > limit || !valid {
		t.Fatalf("limit %d gave %d bytes: %s", limit, len(noted), noted)
	}
	return noted
}

func TestJSON(t *testing.T) {
	for _, test := range cases {
		for limit := 64; limit < 400; limit += 7 {
			check(t, test.value, limit)
		}
		got := check(t, test.value, 1000)
		for _, want := range test.want {
			if !strings.Contains(got, want) {
				t.Errorf("%s: no %s in %s", test.name, want, got)
			}
		}
	}
}

func TestTheWarningOutlastsTheDetails(t *testing.T) {
	if got := check(t, `{"rows":`+list(5000, "1")+`,"cursor":"next"}`, 220); !strings.Contains(got, skips) {
		t.Errorf("got %s", got)
	}
}

func TestPartialGivesNoTotal(t *testing.T) {
	for value, want := range map[string]string{
		list(777, "true"): "items, and there are more.",
		`{"text":` + long + `,"rows":` + list(77, "1") + "}": "the total is not known",
	} {
		got, _ := Partial(value, 1000)
		if len(got) > 1000 || !strings.Contains(got, want) || strings.Contains(got, "of 77") {
			t.Errorf("got %s", got)
		}
	}
}

func TestText(t *testing.T) {
	for limit := 64; limit < 70; limit++ {
		noted, kept := Text(strings.Repeat("日本語", 100), limit)
		want := kept + "\n[Truncated: the whole has 900 bytes.]"
		if len(noted) > limit || len(noted) < limit-2 || !utf8.ValidString(kept) || noted != want {
			t.Errorf("limit %d gave %q", limit, noted)
		}
	}
}

func FuzzJSON(f *testing.F) {
	f.Add(`{"a":[[1,"`+strings.Repeat(`é\"`, 30)+`"],{}],"b":{"c":null,"":`+keys(12)+`}}`, uint16(0))
	f.Add(list(40, `"\ud83d\ude00"`), uint16(90))
	f.Fuzz(func(t *testing.T, text string, extra uint16) {
		value, limit := jsontext.Value(text), 64+int(extra)
		if value.Format() == nil && len(value) > limit {
			check(t, string(value), limit)
		}
	})
}

func TestTheRestStaysWholeIfCuttingTheLargestIsEnough(t *testing.T) {
	for limit, rest := range map[int]string{
		128:  `"cursor":"next-page","total":5000`,
		1000: `"cursor":"` + strings.Repeat("c", 400) + `"`,
	} {
		if got := check(t, `{"rows":`+list(5000, `"größe"`)+","+rest+"}", limit); !strings.Contains(got, rest) {
			t.Errorf("limit %d gave %s", limit, got)
		}
	}
}

func BenchmarkJSON(b *testing.B) {
	for _, megabytes := range []int{5, 50} {
		value := `{"rows":` + list(megabytes*100_000, `"größe"`) + `,"cursor":"next-page"}`
		b.Run(fmt.Sprint(megabytes, "MB"), func(b *testing.B) {
			b.SetBytes(int64(len(value)))
			b.ReportAllocs()
			for b.Loop() {
				JSON(value, 64<<10)
			}
		})
	}
}
