package wire

import (
	"errors"
	"fmt"
	"net/netip"
	"strings"
	"testing"
)

const login = `{"type":"object","additionalProperties":false,"properties":{
	"user":{"type":"string"},
	"pin":{"type":"string","minLength":6,"x-secret":true},
	"word":{"type":"string","enum":["zq81zq","other"],"x-secret":true},
	"host":{"type":"string","x-secret":true},
	"keys":{"type":"object","additionalProperties":{"type":"integer"},"x-secret":true}}}`

type credentials struct {
	user, pin string
	host      netip.Addr
}

func (c *credentials) Read(r *Reader) {
	for r.BeginObject(); r.NextKey(); {
		switch r.Key() {
		case "user":
			ReadString(r, &c.user)
		case "pin":
			ReadString(r, &c.pin)
		case "host":
			ReadText(r, &c.host)
		}
	}
	r.Validate(c)
}

func (c *credentials) Validate() error {
	return errors.New(c.user + fmt.Sprintf(" may not use %q", c.pin))
}

func TestProblemsQuoteNoSecret(t *testing.T) {
	for _, args := range []string{
		`{"pin":"zq81"}`, `{"pin":["zq81"]}`, `{"pn":"zq81"}`, `{"pin":"zq81\x"}`, `{"pin":zq81}`,
		`{"pin":"zq81zq\n"}`, `{"host":"zq81.example"}`, `{"keys":{"zq81":"zq81"}}`, `{"keys":"zq81"}`,
		`"{\"pin\":\"zq81"`, `"zq81"`, `{"keys":{"zq81":1,"zq81":2}}`,
	} {
		report := Input{Schema: parse(t, login)}.Decode([]byte(args), new(credentials))
		text := fmt.Sprint(report.Problems, report.Repairs)
		if report.Problems == nil || strings.Contains(text, "zq8") {
			t.Errorf("%s gave %s", args, text)
		}
	}
}

func TestRedact(t *testing.T) {
	s := parse(t, login)
	got, ok := Redact(s, []byte(`{"user":"ann","PIN":12345678,"keys":{"a":1}}`))
	if want := `{"user":"ann","pin":"[secret]","keys":"[secret]"}`; !ok || string(got) != want {
		t.Errorf("got %s, %v, want %s", got, ok, want)
	}
	if got, ok := Redact(s, []byte(`{"pn":"12345678"}`)); ok || got != nil {
		t.Errorf("arguments that do not fit gave %s, %v", got, ok)
	}
}
