package wire

import (
	"github.com/toolgen/toolgen/internal/tree"
)

// Redact returns value, which is arguments or a JSON result, with each secret
// that s marks replaced. If value does not fit s, there is no telling where its
// secrets are, and ok is false.
func Redact(s *tree.Schema, value []byte) (_ []byte, ok bool) {
	if !s.HasSecret() {
		return value, true
	}
	text, report := Input{Schema: s}.rewrite(value, redacting)
	return text, report.Problems == nil
}

func (r *Reader) noteSecret(text []byte) {
	if r.secret {
		r.report.Secrets = append(r.report.Secrets, string(text))
	}
}
