package wire

import (
	"testing"

	"github.com/go-json-experiment/json/jsontext"
)

func FuzzUnquote(f *testing.F) {
	for _, text := range []string{``, `é`, `a\"\\\/\b\f\n\r\tb`, `\u00e9\u00E9\u0000x\uFFFF`, `\\u0041\ud83d\uDE00\n`} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		token := []byte(`"` + text + `"`)
		want, err := jsontext.AppendUnquote(nil, token)
		if err != nil {
			return
		}
		if got := unquote(token, new([]byte)); string(got) != string(want) {
			t.Errorf("%s gave %q, want %q", token, got, want)
		}
	})
}
