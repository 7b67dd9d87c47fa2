package wire

import (
	"fmt"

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

// CheckResult returns an error if value, a result, does not fit s as it stands.
// The limits on arguments do not bind a result, so what lies beyond them passes.
// The error is meant for a log, so it quotes none of value.
func CheckResult(s *tree.Schema, value []byte) error {
	r := newReader(Input{Schema: s}, value, decoding)
	r.secret = true // so that no problem quotes it
	r.checkUnread()
	beyondLimits := r.beyondLimits
	report := r.finish()

	const misfit = "it does not fit the output schema at %q: %s"
	switch {
	case beyondLimits:
	case report.Problems != nil:
		return fmt.Errorf(misfit, report.Problems[0].Path, report.Problems[0].Message)
	case report.Repairs != nil:
		return fmt.Errorf(misfit, report.Repairs[0].Path, "the JSON type differs")
	}
	return nil
}
