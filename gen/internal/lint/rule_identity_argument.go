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
	callerIdentity = regexp.MustCompile(`^(onbehalfof(user)?(id)?|(run|act|execute)?asuser(id)?|(run|act)as|` +
		`impersonated?(user)?(id)?|caller(user(id|name)?|email|identity)|` +
		`(current|calling|acting|requesting|authenticated|auth|loggedin|signedin|session|my)` +
		`(user|tenant|customer|principal)(id|uuid|name|email)?)$`)
	callerPermission = regexp.MustCompile(`^(` +
		`(user|caller)?(is|as)(admin|administrator|superuser|superadmin|staff|authorized|authenticated)|` +
		`(user|currentuser|caller|my)(roles?|permissions?|privileges?|accesslevel)|` +
		`(skip|bypass)(auth|authentication|authorization|permissions?)(checks?)?|adminoverride)$`)

	// These mean the caller, unless a description says that they are a target or a filter.
	likelyIdentity = regexp.MustCompile(`^((end)?user(id|uuid|uid)|tenant(id|uuid))$`)

	// These mean the caller if they have a Go type of their own.
	typedIdentity = words.NewSet("user caller principal")

	// These mean the caller only if their description says so.
	maybeIdentity = regexp.MustCompile(`^((user|customer|account|member|employee|patient|owner|actor|caller|` +
		`requester|principal|tenant|org|organization|session)(id|name|email)?|email|login|uid|id)$`)
	maybePermission = regexp.MustCompile(`^(roles?|permissions?|privileges?|scopes?|accesslevel|admin)$`)
	maybeCredential = regexp.MustCompile(`(token|key|secret|jwt)$`)
)

const (
	caller = `((current|authenticated|logged[- ]in|signed[- ]in|calling|requesting|acting) (user|customer|tenant)|` +
		`user (making|who makes|who is making|performing) th(e|is) (request|call|action)|caller)`
	// actsOnPerson are verbs whose object is someone other than the caller.
	actsOnPerson = `(un)?(ban|kick|mute|block|follow|invite|promote|demote|suspend|deactivate|warn|mention|assign|` +
		`timeout|deafen|friend)`
)

// The patterns for what a value is match only the start of its description.
// "Defaults to the current user" comes later, and is about others.
var (
	ofCaller = regexp.MustCompile(`(?i)^(the )?(` + caller + `(['’]s\b|\.?$| id\b)|` +
		`([\w-]+ ){1,3}of the ` + caller + `\b|(whether|if) the ` + caller + ` is\b)`)
	ofTelephone  = regexp.MustCompile(`(?i)phone|\bnumber\b|\bdial`)
	asCredential = regexp.MustCompile(`(?i)^((the|an?|your) )?([\w-]+ )?(` +
		`(api|access|auth|authentication|authorization|bearer|oauth2?|session) (token|secret)|api key|` +
		`(token|key|jwt) (for|used for|to|used to) authenticat)`)
)

var (
	// ofTarget matches the description of someone whom a tool acts on or looks for.
	ofTarget = regexp.MustCompile(`(?i)\b(filter\w*|target\w*|recipient|assignee|invitee|(an)?other users?|` +
		`(users?|members?|person|accounts?|tenants?|ids?|of the \w+) ` +
		`((that |who |which )?(you (want|wish) to|to|will be|being)) \w+|` +
		`(users?|members?|person) (whose|(to|for|about|from) whom)|` +
		`(member|author|follower|friend)(['’]s)? (user )?id|` +
		`of the (member|author|follower|friend)|(restrict|limit|narrow)\w* (\w+ ){0,2}to|` +
		`only (\w+ ){1,4}(by|of|from))\b`)
	// toActAs matches a description that seems to name a target, but picks the caller.
	toActAs = regexp.MustCompile(`(?i)\bto (act|run|execute|authenticate|authori[sz]e|identify|impersonate|use|` +
		`(log|sign) ?in|be used)\b|\bon (whose )?behalf\b`)
	// onOthers matches the start of a tool's description that says whom it acts on.
	onOthers = regexp.MustCompile(`(?i)^(` + actsOnPerson + `e?s?|(adds?|removes?)( an? \w+ (to|from))?) ` +
		`(an?|another|one|the specified|the given) (\w+ )?(user|member|person|participant)\b`)

	// ofContent matches the description of a password that guards or belongs to
	// the thing that the tool works on.
	ofContent = regexp.MustCompile(`(?i)\b(new|initial|temporary|protect\w*|(en|de)crypt\w*|pdf|zip|archive|document|` +
		`workbook|meeting|wi-?fi|to (set|check|test|hash|store|save|validate|analy[sz]e))\b`)

	// setsPassword matches the description of a tool that does so.
	setsPassword = regexp.MustCompile(`(?i)\b(protects?|protection|(en|de)crypts?|registers?|signs? up|` +
		`creates? (an? )?(new )?(\w+ )?(user|account))\b`)

	// anyones are names that do not say whose value they hold. That one tool
	// injects its id says nothing of another's.
	anyones = words.NewSet("id key name")

	// otherParties are objects whose fields describe someone other than the caller.
	otherParties = words.NewSet("assignee author contact member owner payee recipient reviewer target to " +
		"invitee attendee")
)

func identityArgument(p *pass) {
	injectors := map[string]string{} // by folded name, the first tool that injects it
	for _, t := range slices.Backward(p.all) {
		for _, name := range t.Injected {
			if !anyones.Has(words.Fold(name)) {
				injectors[words.Fold(name)] = t.Name
			}
		}
	}
	for t, at := range p.arguments() {
		if other, ok := injectors[words.Fold(at.Name)]; ok && at.parent == nil {
			p.reportParam(t, at, "the model chooses %q here, but the host injects it in %q; %s, as there, "+
				"or, if it means something else, //tool:nolint identity-argument REASON",
				at.Name, other, t.annotate(at, "inject FUNC"))
		} else if tr, ok := callerTrait(t, at); ok {
			p.reportParam(t, at, "argument %q lets the model choose %s; %s", at.label(), tr.what, supply(t, at, tr))
		}
	}
}

// supply returns the advice to take a trait from the host.
func supply(t *Tool, at place, tr trait) string {
	if t.fromJSON {
		return "remove it from the schema and take it from the authenticated session, unless the tool " + tr.unless
	}
	inject := t.annotate(at, "inject "+tr.source)
	if at.parent != nil { // only a top-level argument can be injected
		inject = "write //tool:inject " + tr.source + " above a parameter of its own"
	}
	advice := "have the host supply it: " + inject + "; or, if that is the tool's job, " +
		`write "//tool:nolint identity-argument it ` + tr.unless + `"`
	if personalCredential.MatchString(words.Fold(at.Name)) {
		advice += "; or mark it //tool:secret if the user has to give it"
	}
	return advice
}

// callerTrait tells what about the caller an argument holds, if anything.
func callerTrait(t *Tool, at place) (trait, bool) {
	name, text := words.Fold(at.Name), strings.TrimSpace(at.Description)
	if isCredentialArgument(t, at) {
		return credential, true
	}
	// There is one caller, so the entries of a list are other people.
	if at.anyOuter(func(p *Param) bool { return p.Array || otherParties.Has(words.Fold(p.Name)) }) {
		return trait{}, false
	}
	saysCaller := ofCaller.MatchString(text) && !ofTelephone.MatchString(text)
	if callerPermission.MatchString(name) || (saysCaller && maybePermission.MatchString(name)) {
		return permission, true
	}
	switch {
	case at.Array:
		return trait{}, false
	case callerIdentity.MatchString(name), saysCaller && maybeIdentity.MatchString(name):
		return identity, true
	case likelyIdentity.MatchString(name):
		return identity, !isTarget(t, at)
	}
	// A parameter "user User" is the caller, except in such a tool as create_user.
	hasNamedType := strings.Contains(at.Go.Type, ".")
	return identity, typedIdentity.Has(name) && at.parent == nil && hasNamedType && !isSubject(t, name)
}

func isCredentialArgument(t *Tool, at place) bool {
	name, text := words.Fold(at.Name), strings.TrimSpace(at.Description)
	switch {
	case !mayHoldCredential(at.Param), isSubject(t, name):
		return false
	case personalCredential.MatchString(name):
		// With //tool:secret, its author has decided that the model may handle it.
		isContent := strings.HasPrefix(name, "new") || ofContent.MatchString(text) ||
			isSubject(t, personalCredential.FindString(name)) ||
			(strings.HasSuffix(name, "password") && setsPassword.MatchString(words.FirstSentence(t.Description)))
		return !at.Secret && !isContent
	}
	return serviceCredential.MatchString(name) || name == "credentials" || name == "authorization" ||
		(maybeCredential.MatchString(name) && asCredential.MatchString(text))
}

// isSubject reports whether a tool is named after a folded name. The key in
// revoke_api_key is what the tool works on, and not how it signs in.
func isSubject(t *Tool, name string) bool { return strings.Contains(words.Fold(t.Name), name) }

// isTarget reports whether a description says that an ID is of someone whom the
// tool acts on or looks for, and so not of the caller.
func isTarget(t *Tool, at place) bool {
	if toActAs.MatchString(at.Description) {
		return false
	}
	isUser := !strings.HasPrefix(words.Fold(at.Name), "tenant")
	return ofTarget.MatchString(at.Description) || (isUser && onOthers.MatchString(t.Description))
}
