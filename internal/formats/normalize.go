package formats

import (
	"net/netip"
	"strings"
	"time"
)

// These patterns mark a string as a value that has several spellings, where JSON
// Schema has no format for it. Calls that differ only in such a spelling are identical.
const (
	// DurationPattern is narrower than time.ParseDuration, and reads all that
	// Duration.String writes.
	DurationPattern = `^(0|-?([0-9]+(\.[0-9]+)?(ns|us|µs|ms|s|m|h))+)$`
	// NumberPattern matches a JSON number.
	NumberPattern = `^-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][-+]?[0-9]+)?$`
	// DecimalPattern matches a number with no exponent, such as an amount of money.
	DecimalPattern = `^-?[0-9]+(\.[0-9]+)?$`
)

// NormalizeDuration returns text as Duration.String writes it, or unchanged if
// it is too long for a Duration.
func NormalizeDuration(text string) string {
	duration, err := time.ParseDuration(text)
	if err != nil {
		return text
	}
	return duration.String()
}

// normalizeTime serves times and date-times. It keeps the offset, because a tool
// can tell 10:00+01:00 from 09:00Z.
func normalizeTime(text string) string {
	text = strings.ToUpper(text)
	zoneStart := strings.LastIndexAny(text, "Z+-")
	clock, zone := text[:zoneStart], text[zoneStart:]
	if strings.Contains(clock, ".") {
		clock = strings.TrimSuffix(strings.TrimRight(clock, "0"), ".")
	}
	if zone[1:] == "00:00" {
		zone = "Z"
	}
	return clock + zone
}

func normalizeIPv6(text string) string { return netip.MustParseAddr(text).String() }
