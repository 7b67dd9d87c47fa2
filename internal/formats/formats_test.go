package formats

import (
	"strings"
	"testing"
)

type examples struct{ good, bad []string }

var cases = map[string]examples{
	"date": {
		good: []string{"2028-02-29", "0001-12-31"},
		bad:  []string{"", "2027-02-29", "2027-04-31", "2027-00-10", "2027-1-01", "20270101"},
	},
	"time": {
		good: []string{"00:00:00z", "18:59:60-05:00", "12:00:00.123+14:00"},
		bad:  []string{"", "12:00:00", "12:00:60Z", "12:00:00.Z", "12:00:00+1", "12:00Z"},
	},
	"date-time": {
		good: []string{"2027-01-02t03:04:05Z"},
		bad:  []string{"", "2027-01-02 03:04:05Z", "2027-01-02T", "2027-01-02T03:04:05,1Z"},
	},
	"duration": {
		good: []string{"P4Y", "PT0S", "P2W", "P1Y2D", "P4DT12H30M5S"},
		bad:  []string{"", "P", "PT", "P1YT", "PT1D", "P2D1Y", "P1Y2W", "1h30m"},
	},
	"email": {
		good: []string{"o'b+x@a.example", `"a b"@[192.0.2.1]`},
		bad:  []string{"", "A <a@example.com>", "a@b@example.com", "a.@example.com", "a@", "é@example.com"},
	},
	"hostname": {
		good: []string{"localhost", "3-a.example"},
		bad:  []string{"", "a..b", "a-.b", "a_b", strings.Repeat("a", 64)},
	},
	"ipv4": {good: []string{"0.0.0.0"}, bad: []string{"", "1.2.3", "1.2.3.04", "::1"}},
	"ipv6": {good: []string{"::", "::ffff:192.0.2.1"}, bad: []string{"", "fe80::1%eth0", "192.0.2.1"}},
	"uri": {
		good: []string{"a+b:", "https://u:p@[::1]:8/a%20b?c#d", "file:///a"},
		bad:  []string{"", "/a", "https://a b", "https://a/%2", "https://a:b", "a:#b#c", "https://a@b@c", "a:é"},
	},
	"uri-reference": {
		good: []string{"", "#top", "//a.example/b:c", "a/b:c", "mailto:a"},
		bad:  []string{"a b", `\\host\file`, "1a:b", ":a", "é"},
	},
	"iri":                   {good: []string{"http://例え.example/π?é#ü"}, bad: []string{"", "/é", "é:a", "a:é b"}},
	"iri-reference":         {good: []string{"", "é", "#ü"}, bad: []string{`#é\`}},
	"json-pointer":          {good: []string{"", "/", "/a~1b/ \n"}, bad: []string{"a", "/~", "/~2", "#/a"}},
	"relative-json-pointer": {good: []string{"0", "10#", "2/a/0"}, bad: []string{"", "/a", "01", "-1/a", "0##"}},
	"uuid": {
		good: []string{"00000000-aaaa-BBBB-0000-000000000000"},
		bad:  []string{"", "00000000aaaabbbb0000000000000000", "0000000g-aaaa-bbbb-0000-000000000000"},
	},
}

func TestFormats(t *testing.T) {
	for name, format := range formats {
		test, covered := cases[name]
		if !covered {
			t.Errorf("%s has no cases", name)
		}
		for _, text := range append(test.good, format.Example) {
			if !format.Fits(text) {
				t.Errorf("%s refuses %q", name, text)
			} else if format.Normalize != nil && !format.Fits(format.Normalize(text)) {
				t.Errorf("%s refuses %q, its normal form of %q", name, format.Normalize(text), text)
			}
		}
		for _, text := range test.bad {
			if format.Fits(text) {
				t.Errorf("%s accepts %q", name, text)
			}
		}
	}
}
