package formats

import (
	"net/netip"
	"strings"
)

var (
	labelChars     = newCharset(alphanumeric + "-")
	localPartChars = newCharset(alphanumeric + ".!#$%&'*+-/=?^_`{|}~")
)

// isHostname follows RFC 1123, section 2.1.
func isHostname(text string) bool {
	for label := range strings.SplitSeq(text, ".") {
		if label == "" || len(label) > 63 || label[0] == '-' || label[len(label)-1] == '-' || !labelChars.holds(label) {
			return false
		}
	}
	return len(text) <= 253
}

func isIPv4(text string) bool {
	addr, err := netip.ParseAddr(text)
	return err == nil && addr.Is4()
}

func isIPv6(text string) bool {
	addr, err := netip.ParseAddr(text)
	return err == nil && addr.Is6() && addr.Zone() == ""
}

var quotedLocalPart = lazyRegexp(`^"([ !#-\[\]-~]|\\[ -~])*"$`)

// isEmail follows the Mailbox of RFC 5321, section 4.1.2. Package net/mail
// would also take a display name and comments.
func isEmail(text string) bool {
	at := strings.LastIndexByte(text, '@')
	if at < 1 || at > 64 || len(text) > 254 {
		return false
	}
	local, domain := text[:at], text[at+1:]
	strayDot := local[0] == '.' || local[at-1] == '.' || strings.Contains(local, "..")
	plain := localPartChars.holds(local) && !strayDot
	if !plain && !quotedLocalPart().MatchString(local) {
		return false
	}
	address, ok := inBrackets(domain)
	if !ok {
		return isHostname(domain)
	}
	if v6, ok := strings.CutPrefix(address, "IPv6:"); ok {
		return isIPv6(v6)
	}
	return isIPv4(address)
}

func inBrackets(text string) (string, bool) {
	text, opens := strings.CutPrefix(text, "[")
	text, closes := strings.CutSuffix(text, "]")
	return text, opens && closes
}
