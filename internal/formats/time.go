package formats

import (
	"strings"
	"time"
)

// Dates and times follow RFC 3339, section 5.6. Package time reads both more
// (a comma before the fraction) and less (a leap second, a lower-case "t").

func isDateTime(text string) bool {
	const dateEnd = len("2030-01-31")
	separated := len(text) > dateEnd && (text[dateEnd] == 'T' || text[dateEnd] == 't')
	return separated && isDate(text[:dateEnd]) && isTime(text[dateEnd+1:])
}

func isDate(text string) bool {
	if !hasLayout(text, "dddd-dd-dd") {
		return false
	}
	year, month, day := twoDigits(text)*100+twoDigits(text[2:]), twoDigits(text[5:]), twoDigits(text[8:])
	if month < 1 || month > 12 || day < 1 {
		return false
	}
	return day <= 28 || time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC).Day() == day
}

func isTime(text string) bool {
	if len(text) < 9 || text[5] != ':' || !hasLayout(text[6:8], "dd") {
		return false
	}
	minute, ok := minuteOfDay(text[:5])
	second, zone := twoDigits(text[6:]), text[8:]
	if len(zone) > 1 && zone[0] == '.' && digitChars[zone[1]] {
		zone = strings.TrimLeft(zone[1:], digits)
	}
	if !ok || zone == "" {
		return false
	}
	if zone != "Z" && zone != "z" {
		offset, ok := minuteOfDay(zone[1:])
		switch {
		case ok && zone[0] == '+':
			minute -= offset
		case ok && zone[0] == '-':
			minute += offset
		default:
			return false
		}
	}
	const day = 24 * 60
	leapSecond := second == 60 && (minute+day)%day == day-1 // it can only end a day of UTC
	return second < 60 || leapSecond
}

func minuteOfDay(text string) (int, bool) {
	if !hasLayout(text, "dd:dd") {
		return 0, false
	}
	hour, minute := twoDigits(text), twoDigits(text[3:])
	return hour*60 + minute, hour < 24 && minute < 60
}

func twoDigits(text string) int { return int(text[0]-'0')*10 + int(text[1]-'0') }

// durationSyntax follows RFC 3339, appendix A, but lets units be left out between
// others, as in P1Y2D. ISO 8601 allows that, and so do validators.
var durationSyntax = lazyRegexp(`^P(\d+W|(\d+Y)?(\d+M)?(\d+D)?(T(\d+H)?(\d+M)?(\d+S)?)?)$`)

func isDuration(text string) bool {
	return text != "P" && !strings.HasSuffix(text, "T") && durationSyntax().MatchString(text)
}
