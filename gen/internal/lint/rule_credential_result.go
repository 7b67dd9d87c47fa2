package lint

import (
	"regexp"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/words"
)

var (
	// storedCredential matches the end of a folded name. A program keeps these,
	// and has no reason to take them as arguments.
	storedCredential = regexp.MustCompile(`((oauth2?|oidc|identity|jwt|csrf|xsrf|reset|verification|verify|` +
		`confirmation|activation|recovery|unlock|invite|invitation|remember|rememberme|login|magiclink|security|` +
		`secret|private|personal|bot|encrypted|admin|deploy|webhook|github|gitlab|slack|vault)token|` +
		`(signing|encryption|encrypted|master|access|auth|hmac|session|shared|preshared|stripe|openai)key|` +
		`secret|credential|jwt|(otp|mfa|2fa)(seed|key)|(recovery|backup)code|(database|db)(url|uri)|` +
		`(db|smtp|user|admin)(pass|pwd))$|^(idtoken|cvv|cvc|cardcvv|cardcvc)$`)

	// encodings say how a value is kept, and not what it is.
	encodings = words.NewSet("hash hashed digest salt encrypted ciphertext plain plaintext raw " +
		"value data bytes pem hex base64")
	// hashedOnly are credentials only when hashed: a pin is also a marker on a map.
	hashedOnly = words.NewSet("pin pass pwd pw token otp")

	// A field that is called just "token" is a credential if something around it
	// speaks of signing in, and nothing speaks of paging.
	aboutSigningIn = regexp.MustCompile(`\b(auth\w*|oauth2?|bearer|jwt|sessions?|log ?in|sign(s|ed)? ?in|` +
		`credentials?|secret|password|refresh|expires|expiry|invit(e|ation)s?|api key|access token)\b`)
	aboutPaging = regexp.MustCompile(`(?i)\b(pag(e|es|ing|ination)|cursor|continu\w+|next)\b`)
	// aboutReference marks the name of a secret that is kept elsewhere.
	aboutReference = regexp.MustCompile(`(?i)^(the |an? )?(\w+ (is|are) (the|an?) )?(names?|ids?|references?|arn)\b`)
)

func credentialResult(p *pass) {
	reported := words.Set{}
	for t := range p.tools() {
		for at := range p.places(t.Results) {
			declaredSecret := at.Secret || at.anyOuter(func(outer *Param) bool { return outer.Secret })
			if declaredSecret || !holdsCredential(t, at) {
				continue
			}
			// One blank declaration mends a library's field for every tool that returns it.
			if field := at.Go.Owner + "." + at.Go.OwnerPath; at.Go.Owner != "" && !at.Go.Editable {
				if reported.Has(field) {
					continue
				}
				reported[field] = true
			}
			p.reportParam(t, at, "the result field %q looks like a credential, and the model would read it; %s",
				at.label(), withhold(t, at))
		}
	}
}

// withhold returns the advice for a credential in a result.
func withhold(t *Tool, at place) string {
	const waive = "//tool:nolint credential-result REASON"
	switch {
	case t.fromJSON:
		return "leave it out of the result, unless handing it over is the tool's job"
	case at.Go.Name == "":
		return "leave it out of the value and of its //tool:schema, or write " + waive + " above the tool"
	case at.Go.Editable:
		return "write //tool:hide above it, or //tool:secret if the model has to read it"
	}
	// A path from the tool hides one use of the type. In a type that holds itself, there is no last one.
	omit := "//tool:omit " + at.Go.Path + " above the tool"
	if at.Go.Owner != "" {
		omit = "//tool:omit " + at.Go.OwnerPath + " above a blank declaration, " + at.Go.Owner
	}
	return "write " + omit + "; or, if the model has to read it, " + waive + " above the tool"
}

func holdsCredential(t *Tool, at place) bool {
	// An object is judged by its properties, and a time is no credential.
	isObject := len(at.Params) > 0 || at.SharedObject
	if isObject || !mayHoldCredential(at.Param) || strings.HasPrefix(at.Format, "date") {
		return false
	}
	if aboutReference.MatchString(at.Description) || isPermission(at) {
		return false
	}
	// A json tag may shorten the name, as in PasswordHash `json:"ph"`.
	if namesCredential(at.Name, at.Param) || namesCredential(at.Go.Name, at.Param) {
		return true
	}
	return words.Fold(at.Name) == "token" && !aboutPaging.MatchString(at.Description) &&
		aboutSigningIn.MatchString(surroundings(t, at))
}

// isPermission reports whether a field says what may be done with the credentials
// that it is named after.
func isPermission(at place) bool {
	inPermissions := at.parent != nil && strings.HasSuffix(words.Fold(at.parent.Name), "permissions")
	return inPermissions || strings.Contains(at.Go.Owner, "Permissions")
}

// namesCredential reports whether name, which is one of p's, is that of a
// credential in any encoding.
func namesCredential(name string, p *Param) bool {
	parts := words.Split(name)
	hashed := slices.ContainsFunc(parts, func(w string) bool { return w == "hash" || w == "hashed" || w == "digest" })
	for len(parts) > 1 && encodings.Has(parts[len(parts)-1]) {
		parts = parts[:len(parts)-1]
	}
	if len(parts) == 0 {
		return false
	}
	if hashed && hashedOnly.Has(parts[len(parts)-1]) {
		return true
	}
	folded := strings.Join(parts, "")
	if folded == "secrets" { // as often as not, a list of their names
		return false
	}
	// One string with a plural name, such as the permission org_secrets, holds none.
	holdsMany := p.Array || p.Type != "string" || strings.HasSuffix(folded, "credentials")
	if holdsMany && words.IsPlural(parts[len(parts)-1]) {
		folded = strings.TrimSuffix(folded, "s")
	}
	return serviceCredential.MatchString(folded) || personalCredential.MatchString(folded) ||
		storedCredential.MatchString(folded)
}

// surroundings returns, in lower case, the words that tell what a result field
// is for: its description, and the names of its tool, its parent and its siblings.
func surroundings(t *Tool, at place) string {
	texts, siblings := []string{at.Description, t.Name}, t.Results
	if at.parent != nil {
		texts, siblings = append(texts, at.parent.Name, at.parent.Go.Type), at.parent.Params
	}
	for _, sibling := range siblings {
		texts = append(texts, sibling.Name)
	}
	return strings.Join(words.Split(strings.Join(texts, " ")), " ")
}
