package lint

import (
	"regexp"

	"github.com/toolgen/toolgen/internal/words"
)

// The names of credentials, which identity-argument and credential-result share.
// Each pattern matches the end of a folded name, since the last word says what a
// value is: a reset_password is a password, and a password_hint is not.
var (
	// serviceCredential is how a program signs in. Cursors are tokens too, so a
	// token counts only with a word that says what it opens.
	serviceCredential = regexp.MustCompile(`(api(key|token|secret)|` +
		`(access|auth|authentication|authorization|bearer|refresh|session)token|` +
		`(client|app|consumer)secret|secret(access)?key|auth(orization)?header|sessioncookie)$`)

	// personalCredential is what a person may have to hand to a tool.
	personalCredential = regexp.MustCompile(`(password|passwd|passphrase|privatekey|privkey|` +
		`seedphrase|recoveryphrase|conn(ection)?(string|str|uri)|dsn)$`)

	// notTheValue starts a name that is about a credential, and does not hold one.
	notTheValue = words.NewSet("has is use show include require requires " +
		"masked redacted truncated public publishable num count")
)

// mayHoldCredential reports whether p's type and name leave room for a credential.
func mayHoldCredential(p *Param) bool {
	parts := words.Split(p.Name)
	if len(parts) > 1 && notTheValue.Has(parts[0]) {
		return false
	}
	isScalar := p.Type == "boolean" || p.Type == "integer" || p.Type == "number"
	return !isScalar && len(p.Enum) == 0
}
