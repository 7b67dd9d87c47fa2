package formats

import "strings"

// isURI follows RFC 3986, appendix A. Package net/url takes spaces and much
// else that is no URI.
func isURI(text string) bool {
	scheme, rest, ok := strings.Cut(text, ":")
	if !ok || scheme == "" || !letterChars[scheme[0]] || !schemeChars.holds(scheme) {
		return false
	}
	return isAfterScheme(rest)
}

// isURIReference takes a URI, or one that is relative to another.
func isURIReference(text string) bool {
	if i := strings.IndexAny(text, ":/?#"); i >= 0 && text[i] == ':' {
		return isURI(text)
	}
	return isAfterScheme(text)
}

// An IRI (RFC 3987) is a URI that may have other scripts wherever it may have an escape.

func isIRI(text string) bool { return isURI(escapeScripts(text)) }

func isIRIReference(text string) bool { return isURIReference(escapeScripts(text)) }

func escapeScripts(text string) string { return otherScripts().ReplaceAllLiteralString(text, "%20") }

var otherScripts = lazyRegexp(`[\x{A0}-\x{10FFFD}]+`)

// isAfterScheme reports whether text is the authority, path, query and fragment of a URI.
func isAfterScheme(text string) bool {
	rest, fragment, _ := strings.Cut(text, "#")
	if after, ok := strings.CutPrefix(rest, "//"); ok {
		authority, _, _ := strings.Cut(after, "/")
		authority, _, _ = strings.Cut(authority, "?")
		if !isAuthority(authority) {
			return false
		}
		rest = after[len(authority):]
	}
	return isEscaped(rest, pathChars) && isEscaped(fragment, pathChars)
}

// uriChars may stand in every part of a URI after its scheme.
const uriChars = alphanumeric + "-._~!$&'()*+,;=%"

var (
	schemeChars = newCharset(alphanumeric + "+-.")
	userChars   = newCharset(uriChars + ":")
	hostChars   = newCharset(uriChars)
	pathChars   = newCharset(uriChars + ":@/?") // of the query and the fragment too
)

var futureAddress = lazyRegexp(`^[vV][0-9a-fA-F]+\.[-._~!$&'()*+,;=:a-zA-Z0-9]+$`)

func isAuthority(text string) bool {
	if user, after, ok := strings.Cut(text, "@"); ok {
		if !isEscaped(user, userChars) {
			return false
		}
		text = after
	}
	host := text
	if colon := strings.LastIndexByte(text, ':'); colon > strings.LastIndexByte(text, ']') {
		if !digitChars.holds(text[colon+1:]) {
			return false
		}
		host = text[:colon]
	}
	if address, ok := inBrackets(host); ok {
		return isIPv6(address) || futureAddress().MatchString(address)
	}
	return isEscaped(host, hostChars)
}

// isEscaped reports whether text is made of chars, with each "%" the start of an escape.
func isEscaped(text string, chars *charset) bool {
	for _, rest, ok := strings.Cut(text, "%"); ok; _, rest, ok = strings.Cut(rest, "%") {
		if len(rest) < 2 || !hexChars.holds(rest[:2]) {
			return false
		}
	}
	return chars.holds(text)
}

// JSON Pointers follow RFC 6901, and relative ones draft-handrews-relative-json-pointer-01.

const pointerSyntax = `(/([^/~]|~[01])*)*`

var (
	jsonPointer     = lazyRegexp(`^` + pointerSyntax + `$`)
	relativePointer = lazyRegexp(`^(0|[1-9][0-9]*)(#|` + pointerSyntax + `)$`)
)

func isJSONPointer(text string) bool { return jsonPointer().MatchString(text) }

func isRelativePointer(text string) bool { return relativePointer().MatchString(text) }
