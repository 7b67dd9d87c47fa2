package lint

import (
	"regexp"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/words"
)

// A trait is something about the caller that only the host can vouch for.
type trait struct {
	what   string // completes "lets the model choose"
	source string // an example of the function that supplies it
	unless string // the honest reason to keep the argument
}

var (
	identity   = trait{"who the caller is", "auth.CurrentUser", "acts on other users"}
	permission = trait{"what the caller may do", "auth.CurrentRole", "manages the rights of other users"}
	credential = trait{"the credentials", "auth.Credentials", "handles credentials that are not the caller's"}
)

// The patterns for names match them folded: user_id, userID and userid alike.
var (
	identityName = regexp.MustCompile(`^(` +
		`(end)?user(id|uuid|uid)|tenant(id|uuid)|onbehalfof(user)?(id)?|(run|act|execute)?asuser(id)?|(run|act)as|impersonated?(user)?(id)?|` +
		`(current|calling|acting|requesting|authenticated|auth|loggedin|signedin|session|my)(user|tenant|customer|principal)(id|uuid|name|email)?|` +
		`caller(user(id|name)?|email|identity))$`)
	permissionName = regexp.MustCompile(`^(` +
		`(user|caller)?(is|as)(admin|administrator|superuser|superadmin|staff|authorized|authenticated)|` +
		`(user|currentuser|caller|my)(roles?|permissions?|privileges?|accesslevel)|` +
		`(skip|bypass)(auth|authentication|authorization|permissions?)(checks?)?|adminoverride)$`)
	credentialName = regexp.MustCompile(`(` +
		`api(key|token|secret)|(access|auth|authentication|authorization|bearer|refresh|session)token|` +
		`(client|app)secret|secret(access)?key|auth(orization)?header|sessioncookie)$|^(credentials|authorization)$`)

	// These names mean the caller if they have a Go type of their own.
	callerName = regexp.MustCompile(`^(user|caller|principal)$`)

	// These names mean the caller only if their description says so.
	maybeIdentity   = regexp.MustCompile(`^((user|customer|account|member|employee|patient|owner|actor|caller|requester|principal|tenant|org|organization|session)(id|name|email)?|email|login|uid|id)$`)
	maybePermission = regexp.MustCompile(`^(roles?|permissions?|privileges?|scopes?|accesslevel|admin)$`)
	maybeCredential = regexp.MustCompile(`(token|key|secret|password|jwt)$`)
)

const caller = `((current|authenticated|logged[- ]in|signed[- ]in|calling|requesting|acting) (user|customer|tenant)|` +
	`user (making|who makes|who is making|performing) th(e|is) (request|call|action)|caller)`

// The patterns for descriptions match only their start, which says what the
// value is. "Defaults to the current user" comes later, and is about others.
var (
	ofCaller = regexp.MustCompile(`(?i)^(the )?(` + caller + `(['’]s\b|\.?$| id\b)|` +
		`([\w-]+ ){1,3}of the ` + caller + `\b|(whether|if) the ` + caller + ` is\b)`)
	ofTelephone  = regexp.MustCompile(`(?i)phone|\bnumber\b|\bdial`)
	asCredential = regexp.MustCompile(`(?i)^((the|an?|your) )?([\w-]+ )?(` +
		`(api|access|auth|authentication|authorization|bearer|oauth2?|session) (token|secret)|api key|` +
		`(user|account|caller)(['’]s)? password|(token|key|password|jwt) (for|used for|to|used to) authenticat)|^your password`)
)

// otherParties are objects whose fields describe someone other than the caller.
var otherParties = words.NewSet(`assignee author contact member owner payee recipient reviewer target to invitee attendee`)

func identityArgument(p *pass) {
	injectors := map[string]string{} // by folded name, the first tool that injects it
	for _, t := range slices.Backward(p.all) {
		for _, name := range t.Injected {
			injectors[words.Fold(name)] = t.Name
		}
	}
	for t, at := range p.params() {
		if other, ok := injectors[words.Fold(at.Name)]; ok && at.parent == nil {
			p.report(t, at.Path, at.Pos, "the model chooses %q here, but the host injects it in %q; "+
				"write the same //tool:inject line above it, or, if it means something else, //tool:nolint identity-argument REASON",
				at.Name, other)
			continue
		}
		tr, ok := callerTrait(t, at)
		if !ok {
			continue
		}
		where := "above it"
		if at.parent != nil {
			where = "above a parameter of its own"
		}
		p.report(t, at.Path, at.Pos, "argument %q lets the model choose %s; %s", at.label(), tr.what, t.remedy(
			`have the host supply it with "//tool:inject `+tr.source+`" `+where+
				`, or, if that is the tool's job, write "//tool:nolint identity-argument it `+tr.unless+`"`,
			"remove it from the schema and take it from the authenticated session, unless the tool "+tr.unless))
	}
}

// callerTrait tells what about the caller a parameter holds, if anything.
func callerTrait(t *Tool, at place) (trait, bool) {
	name, text := words.Fold(at.Name), strings.TrimSpace(at.Description)
	if at.Type != "boolean" && (credentialName.MatchString(name) || maybeCredential.MatchString(name) && asCredential.MatchString(text)) {
		// The key in revoke_api_key is what the tool works on, not how it signs in.
		return credential, !strings.Contains(words.Fold(t.Name), name)
	}
	// There is one caller, so the entries of a list are other people.
	if at.anyOuter(func(p *Param) bool { return p.Array || otherParties.Has(words.Fold(p.Name)) }) {
		return trait{}, false
	}
	described := ofCaller.MatchString(text) && !ofTelephone.MatchString(text)
	if permissionName.MatchString(name) || described && maybePermission.MatchString(name) {
		return permission, true
	}
	// A parameter "user User" is the caller, except in such a tool as create_user.
	if callerName.MatchString(name) && at.parent == nil && !at.Array && strings.Contains(at.GoType, ".") && !strings.Contains(words.Fold(t.Name), name) {
		return identity, true
	}
	return identity, !at.Array && (identityName.MatchString(name) || described && maybeIdentity.MatchString(name))
}
