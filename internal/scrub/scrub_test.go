package scrub

import "testing"

func TestText(t *testing.T) {
	got := Text(`abcdef, abc, "a\"b c", ?k=a%22b+c`, []string{"abc", "", "abcdef", `a"b c`})
	if want := `[secret], [secret], "[secret]", ?k=[secret]`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
