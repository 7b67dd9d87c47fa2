// Package scrub takes secrets out of free text.
package scrub

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// Mask stands in for a secret.
const Mask = "[secret]"

// Text replaces each of secrets in text, also where it is quoted as Go or JSON
// would quote it, or escaped for a URL.
func Text(text string, secrets []string) string {
	if len(secrets) == 0 {
		return text
	}
	var spellings []string
	for _, secret := range secrets {
		if secret == "" || len(secret) > len(text) {
			continue
		}
		inGo := strconv.Quote(secret)
		inJSON, _ := jsontext.AppendQuote(nil, secret) // invalid UTF-8 becomes U+FFFD
		spellings = append(spellings, secret, inGo[1:len(inGo)-1], string(inJSON[1:len(inJSON)-1]), url.QueryEscape(secret), url.PathEscape(secret))
	}
	// The longest go first, or a secret that starts another would leave its tail.
	slices.SortFunc(spellings, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	var pairs []string
	for _, spelling := range slices.Compact(spellings) {
		pairs = append(pairs, spelling, Mask)
	}
	return strings.NewReplacer(pairs...).Replace(text)
}
