package wire

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/runtime/schema"
)

// redacted stands in for a secret.
const redacted = "[secret]"

// Redact returns value, which is arguments or a JSON result, with each secret
// that s marks replaced. If value does not fit s, there is no telling where its
// secrets are, and ok is false.
func Redact(s *schema.Schema, value []byte) (_ []byte, ok bool) {
	if !s.HasSecret() {
		return value, true
	}
	text, report := rewrite(s, value, redacting)
	return text, report.Problems == nil
}

// Scrub replaces each of secrets in text, also where it is quoted as Go or JSON
// would quote it, or escaped for a URL.
func Scrub(text string, secrets []string) string {
	if len(secrets) == 0 {
		return text
	}
	var spellings []string
	for _, secret := range secrets {
		if secret == "" || len(secret) > len(text) {
			continue
		}
		inGo, inJSON := strconv.Quote(secret), string(appendString(nil, secret))
		spellings = append(spellings, secret, inGo[1:len(inGo)-1], inJSON[1:len(inJSON)-1], url.QueryEscape(secret), url.PathEscape(secret))
	}
	// The longest go first, or a secret that starts another would leave its tail.
	slices.SortFunc(spellings, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	var pairs []string
	for _, spelling := range slices.Compact(spellings) {
		pairs = append(pairs, spelling, redacted)
	}
	return strings.NewReplacer(pairs...).Replace(text)
}

func (r *Reader) noteSecret(text []byte) {
	if r.secret {
		r.report.Secrets = append(r.report.Secrets, string(text))
	}
}
