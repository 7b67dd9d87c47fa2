package scrub

import (
	"encoding/json"
	"fmt"
	"html"
	"math/rand/v2"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

func TestText(t *testing.T) {
	for _, test := range []struct {
		text, want string
		secrets    []string
	}{
		{`abcdef, abc, "a\"b c", ?k=a%22b+c`, `[secret], [secret], "[secret]", ?k=[secret]`,
			[]string{"abc", "", "abcdef", `a"b c`}},
		{"0 rows in 10000 ms", "[secret] rows in 10000 ms", []string{"0"}},
		{`pin\n1234, pin%201234, 码1234, a1234`, `pin\n[secret], pin%20[secret], 码[secret], a1234`, []string{"1234"}},
		{"key123456end", "key[secret]end", []string{"123456"}},
		{"xa-b", "xa-[secret]", []string{"a-b", "b"}},
		{"<abcdefghij>", "<[secret]>", []string{"abcdefg", "defghij"}},
		{"<abcdefghij>", "<a[secret]hij>", []string{"abcdefgX", "bcdefg"}},
		{`100%41bcdef C:\nobody1`, `100%[secret] C:\[secret]`, []string{"41bcdef", "nobody1"}},
		{`\"hunter2\"`, `\"[secret]\"`, []string{"hunter2"}},
		{"(%21%40%23%24) (^^^)", "([secret]) ([secret])", []string{"!@#$", "^^^"}},
		{"a%20b &amp; c-d", "a%20b &amp; c-d", []string{"c.d", " "}},
	} {
		if got := Text(test.text, test.secrets); got != test.want {
			t.Errorf("Text(%q, %q) = %q, want %q", test.text, test.secrets, got, test.want)
		}
	}
}

var punctuation = regexp.MustCompile(`[[:punct:] ]`)

// eachMark returns an escaper that writes each punctuation mark with format.
func eachMark(format string) func(string) string {
	return func(s string) string {
		return punctuation.ReplaceAllStringFunc(s, func(mark string) string { return fmt.Sprintf(format, mark[0]) })
	}
}

var escapers = []func(string) string{
	url.QueryEscape,
	url.PathEscape,
	func(s string) string { return url.UserPassword("u", s).String() },
	html.EscapeString,
	strconv.Quote,
	strconv.QuoteToASCII,
	regexp.QuoteMeta,
	func(s string) string {
		quoted, _ := json.Marshal(s)
		return string(quoted)
	},
	strings.NewReplacer("😀", `\ud83d\ude00`, "é", `\u00e9`, "/", `\/`, `\`, `\\`).Replace,
	strings.NewReplacer(`'`, `''`).Replace,
	strings.NewReplacer(`'`, `'\''`).Replace,
	strings.NewReplacer(`&`, `^&`, `^`, `^^`).Replace,
	eachMark(`%%%02x`),
	eachMark(`\%c`),
	eachMark(`\x%02X`),
	eachMark(`\%03o`),
	eachMark(`&#x%x;`),
}

func TestSecretIsFoundUnderAnyTwoEscapes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	marks := []rune(` !"#$%&'()*+,-./:;<=>?@[\]^_{|}~` + "`\n\té😀")
	for range 20000 {
		secret := "QQ"
		for range 1 + random.IntN(6) {
			secret += string(marks[random.IntN(len(marks))]) + strings.Repeat("Z", random.IntN(2))
		}
		secret += "WW"
		first, second := escapers[random.IntN(len(escapers))], escapers[random.IntN(len(escapers))]
		text := "dial " + second(first(" "+secret+" ")) + " failed"
		got := Text(text, []string{secret})
		if strings.ContainsAny(got, "QZW") || !strings.HasPrefix(got, "dial ") || !strings.HasSuffix(got, " failed") {
			t.Fatalf("the secret %q in %s gave %s", secret, text, got)
		}
	}
}

// A search that starts afresh at each byte, or for each secret, would not end.
func TestSecretsThatNearlyMatchEverywhere(t *testing.T) {
	text := strings.Repeat("a", 1<<20)
	secrets := []string{text[:1<<19] + "b"}
	for n := range 1000 {
		secrets = append(secrets, text[:n]+"b")
	}
	if got := Text(text, secrets); got != text {
		t.Errorf("got %.50s", got)
	}
	if got := Text(text, []string{text[:1<<19]}); got != Mask {
		t.Errorf("got %.50s", got)
	}
}
