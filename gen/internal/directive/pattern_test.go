package directive

import (
	"regexp"
	"regexp/syntax"
	"testing"
)

var rewrites = map[string]string{
	`^A-\d{4}$`:        `^A-[0-9]{4}$`,
	`\D\W\S`:           `[^0-9][^0-9A-Za-z_][^\t\n\x0C\r ]`,
	`[\w.-]+\s`:        `[0-9A-Za-z_.-]+[\t\n\x0C\r ]`,
	`[\w-.]`:           `[0-9A-Za-z_\x2D.]`,
	`[a\-z]\-\_\/`:     `[a\x2Dz]-_/`,
	`[]a][^]b]`:        `[\]a][^\]b]`,
	`a{,2}}]`:          `a\{,2\}\}\]`,
	`(?:a|b)+?\.\\d\b`: `(?:a|b)+?\.\\d\b`,
	`[\s\S]*é\x41`:     `[\s\S]*é\x41`,
}

func TestPortablePattern(t *testing.T) {
	for source, want := range rewrites {
		if got, err := portablePattern(source); got != want || err != nil {
			t.Errorf("portablePattern(%q) = %q, %v, want %q", source, got, err, want)
		}
	}
	for _, source := range []string{
		`(?i)a`, `(?P<n>a)`, `\Aa`, `\Qa\E`, `\x{41}`, `\012`, `[a\S]`, `\pL`, `[[:digit:]]`, `(?=a)`,
		"`a`", `/^a$/i`,
	} {
		if got, err := portablePattern(source); err == nil {
			t.Errorf("portablePattern(%q) = %q, want an error", source, got)
		}
	}
}

// FuzzPortablePattern checks that rewriting keeps a pattern's meaning.
func FuzzPortablePattern(f *testing.F) {
	for source := range rewrites {
		f.Add(source, "A-1234 a.-]")
	}
	f.Fuzz(func(t *testing.T, source, text string) {
		rewritten, err := portablePattern(source)
		if err != nil {
			return
		}
		if _, err := syntax.Parse(rewritten, syntax.Perl); err != nil {
			t.Fatalf("%q became %q: %v", source, rewritten, err)
		}
		want, got := regexp.MustCompile(source).FindString(text), regexp.MustCompile(rewritten).FindString(text)
		if got != want {
			t.Errorf("%q finds %q in %q, but %q finds %q", source, want, text, rewritten, got)
		}
	})
}
