package formats

import (
	"strings"
	"testing"
)

func TestFormats(t *testing.T) {
	for name, test := range map[string]struct{ good, bad []string }{
		"date":      {[]string{"2028-02-29", "0001-12-31"}, []string{"2027-02-29", "2027-04-31", "2027-00-10", "2027-1-01", "20270101"}},
		"time":      {[]string{"00:00:00z", "18:59:60-05:00", "12:00:00.123+14:00"}, []string{"12:00:00", "12:00:60Z", "12:00:00.Z", "12:00:00+1", "12:00Z"}},
		"date-time": {[]string{"2027-01-02t03:04:05Z"}, []string{"2027-01-02 03:04:05Z", "2027-01-02T", "2027-01-02T03:04:05,1Z"}},
		"email":     {[]string{"o'b+x@a.Example", `"a b"@[192.0.2.1]`}, []string{"A <a@example.com>", "a@b@example.com", "a.@example.com", "a@", "é@example.com"}},
		"hostname":  {[]string{"localhost", "3-a.Example"}, []string{"a..b", "a-.b", "a_b", strings.Repeat("a", 64)}},
		"ipv4":      {[]string{"0.0.0.0"}, []string{"1.2.3", "1.2.3.04", "::1"}},
		"ipv6":      {[]string{"::", "::ffff:192.0.2.1"}, []string{"fe80::1%eth0", "192.0.2.1"}},
		"uri":       {[]string{"a+b:", "https://u:p@[::1]:8/a%20b?c#d", "file:///a"}, []string{"/a", "https://a b", "https://a/%2", "https://a:b", "a:#b#c", "https://a@b@c"}},
		"uuid":      {[]string{"00000000-aaaa-BBBB-0000-000000000000"}, []string{"00000000aaaabbbb0000000000000000", "0000000g-aaaa-bbbb-0000-000000000000"}},
	} {
		for _, text := range append(test.good, formats[name].Example) {
			if !formats[name].Fits(text) {
				t.Errorf("%s refuses %q", name, text)
			}
		}
		for _, text := range append(test.bad, "") {
			if formats[name].Fits(text) {
				t.Errorf("%s accepts %q", name, text)
			}
		}
	}
}
