package wire

import (
	"slices"
	"strconv"
	"testing"

	"github.com/toolgen/toolgen/internal/formats"
)

func TestIdentity(t *testing.T) {
	patterned := func(pattern string) string { return `{"type":"string","pattern":` + strconv.Quote(pattern) + `}` }
	// The values of one group are equal, and differ from those of every other group.
	for schema, groups := range map[string][][]string{
		`{"type":"number"}`: {
			{`10.50`, `10.5`, `1.05e1`, `"10.5"`}, {`105`}, {`0`, `-0`, `0.0`},
			{`9007199254740992`}, {`9007199254740993`},
		},
		`{"type":"integer"}`: {{`100`, `1e2`, `100.0`}, {`1`}, {`-1`}},
		`{"type":"string"}`:  {{`"a"`, `"\u0061"`}, {`"A"`}, {`"10.50"`, `10.50`}, {`"10.5"`}, {`"90s"`}, {`"1m30s"`}},
		`{}`: {
			{`{"a":1,"b":{"c":2,"d":3}}`, `{ "b":{"d":3,"c":2.0}, "\u0061":1 }`},
			{`[1,2]`}, {`[2,1]`}, {`1`}, {`"1e0"`}, {`null`}, {`{}`}, {`{"a":null}`},
		},
		`{"type":"object","additionalProperties":false,"properties":{
			"n":{"type":"integer","default":20},"note":{"type":["string","null"]}}}`: {
			{`{}`, ``, `{"n":20}`, `{"N":"20"}`, `{"n":null}`}, {`{"n":2}`}, {`{"note":null}`}, {`{"note":""}`},
		},
		`{"type":"string","format":"date-time"}`: {
			{`"2030-01-31T09:30:00Z"`, `"2030-01-31t09:30:00.000z"`, `"2030-01-31T09:30:00+00:00"`},
			{`"2030-01-31T09:30:00.5-01:00"`, `"2030-01-31T09:30:00.50-01:00"`},
			{`"2030-01-31T10:30:00+01:00"`}, {`"2030-01-31T09:30:00.05-01:00"`},
		},
		`{"type":"string","format":"time"}`: {{`"09:30:10Z"`, `"09:30:10.0-00:00"`}, {`"09:30:01Z"`}},
		`{"type":"string","format":"ipv6"}`: {{`"2001:db8::1"`, `"2001:DB8:0:0:0:0:0:1"`}, {`"::1"`}},
		`{"type":"string","format":"uuid"}`: {
			{`"00000000-aaaa-0000-0000-000000000000"`, `"00000000-AAAA-0000-0000-000000000000"`},
		},
		`{"type":"string","contentEncoding":"base64"}`: {{`"QQ=="`, `"Q\nQ=="`}, {`"qq=="`}},
		patterned(formats.DurationPattern): {
			{`"90s"`, `"1m30s"`, `"1.5m"`}, {`"-90s"`}, {`"0"`, `"0s"`}, {`"9999999h"`}, {`"8888888h"`},
		},
		patterned(formats.DecimalPattern): {{`"10.50"`, `"10.5"`, `10.5`, `"010.5"`}, {`"10.05"`}, {`"105"`}},
		patterned(formats.NumberPattern):  {{`"100"`, `"1e2"`}, {`"1e999"`}},
	} {
		in := Input{Schema: parse(t, schema)}
		owners := map[string]string{}
		for _, group := range groups {
			want := string(in.Identity([]byte(group[0])))
			if other, taken := owners[want]; taken || want == "" {
				t.Errorf("%s: %s has the identity %q, as does %q", schema, group[0], want, other)
			}
			owners[want] = group[0]
			for _, value := range group[1:] {
				if got := string(in.Identity([]byte(value))); got != want {
					t.Errorf("%s: %s is %s, but %s is %s", schema, value, got, group[0], want)
				}
			}
		}
	}
}

func TestInvalidArgumentsHaveNoIdentity(t *testing.T) {
	in := Input{Schema: parse(t, `{"uniqueItems":true,"items":{"type":"string","format":"ipv6"}}`)}
	for _, args := range []string{`["x"]`, `[true]`, `["::1","::1"]`, `["::1"`, `[1e999]`} {
		if got := in.Identity([]byte(args)); got != nil {
			t.Errorf("%s gave %s", args, got)
		}
	}
}

func TestEmptyStringIsAbsentInARead(t *testing.T) {
	s := parse(t, `{"type":"object","required":["id"],"properties":{
		"id":{"type":"integer"},
		"text":{"type":"string"},
		"extra":{},
		"either":{"type":["integer","string"]},
		"state":{"type":"string","enum":["","open"]},
		"sort":{"type":"string","enum":["new","old"],"default":"new"},
		"since":{"type":["string","null"],"format":"date"},
		"code":{"type":"string","minLength":1},
		"rows":{"type":"array","uniqueItems":true,"items":{"type":"object","properties":{"n":{"type":"integer"}}}}}}`)
	for args, want := range map[string]string{
		`{"id":1,"text":"","extra":"","either":"","state":"","sort":""}`: `{"id":1,"text":"","extra":"","either":"","state":"","sort":"new"}`,
		`{"id":1,"since":"","code":"","rows":""}`:                        `{"id":1,"sort":"new"}`,
		`{"id":1,"rows":[{"n":""},{"n":1}]}`:                             `{"id":1,"rows":[{},{"n":1}],"sort":"new"}`,
		`{"id":1,"rows":[{"n":""},{}]}`:                                  ``,
		`{"id":""}`:                                                      ``,
		`{"id":1,"code":"","code":"a"}`:                                  ``,
	} {
		got, report := Input{Schema: s, ReadOnly: true}.Canonical([]byte(args))
		if string(got) != want || (got != nil && report.Repairs == nil) {
			t.Errorf("%s gave %s with %+v, want %s", args, got, report, want)
		}
		if got, _ := (Input{Schema: s}).Canonical([]byte(args)); got != nil {
			t.Errorf("a write took %s as %s", args, got)
		}
	}
}

// FuzzCanonical checks that what a call runs with needs no further repair, and is the same call.
func FuzzCanonical(f *testing.F) {
	s := parse(f, `{"type":"object","additionalProperties":false,"properties":{
		"text":{"type":"string","maxLength":9},
		"on":{"type":"boolean","default":false},
		"at":{"type":"string","format":"time"},
		"data":{"type":"string","contentEncoding":"base64"},
		"any":{},
		"steps":{"type":"array","maxItems":3,"items":{"anyOf":[
			{"type":"object","required":["op"],"properties":{"op":{"const":"a"},"n":{"type":"integer"}}},
			{"type":"object","required":["op"],"properties":{"op":{"const":"b"},"of":{"$ref":"#/properties/steps"}}}]}},
		"set":{"type":"array","uniqueItems":true,"default":[1]}}}`)
	for _, args := range []string{
		"{\"text\":\"a\nb\",\"On\":\"True\",\"at\":\"\",\"set\":\"[\\\"\\n\\\",2]\"}",
		"{\"steps\":[{\"of\":[{\"x\":\"\t\",\"n\":\"1e1\",\"op\":\"A\"}],\"op\":\"b\"}]}",
		`{"at":"09:30:00.50+00:00","data":"QQ==","any":{"\u00e9":[1.50,null]},"set":[{"a":1},[2]]}`,
	} {
		f.Add(args, true)
	}
	f.Fuzz(func(t *testing.T, args string, readOnly bool) {
		in := Input{Schema: s, ReadOnly: readOnly}
		first, report := in.Canonical([]byte(args))
		checked := in.Decode([]byte(args), readFunc(func(*Reader) {}))
		identity := in.Identity([]byte(args))
		if !slices.Equal(report.Problems, checked.Problems) || (first == nil) != (identity == nil) {
			t.Fatalf("Canonical found %v and Decode %v, with the identity %s", report, checked, identity)
		}
		if first == nil {
			return
		}
		second, report := in.Canonical(first)
		if string(second) != string(first) || report.Repairs != nil {
			t.Fatalf("%s became %s, with %+v", first, second, report)
		}
		if again := in.Identity(first); string(again) != string(identity) {
			t.Fatalf("the identity %s became %s", identity, again)
		}
	})
}
