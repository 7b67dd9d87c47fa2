package wire

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"strings"
)

// This file gives forms to the types of pgx's pgtype that have no JSON of their own.

// The units of a PostgreSQL time or interval, in microseconds.
const (
	second = 1_000_000
	minute = 60 * second
	hour   = 60 * minute
)

// ColumnText takes the results of a driver.Valuer that gives a string.
func ColumnText(value any, err error) (string, error) {
	text, ok := value.(string)
	if err == nil && !ok {
		err = fmt.Errorf("a column gave %T in place of text", value)
	}
	return text, err
}

// FormatClock returns a time of day such as "09:30:00" or "09:30:00.25".
func FormatClock(microseconds int64) string {
	return fmt.Sprintf("%02d:%02d:%02d%s",
		microseconds/hour, microseconds%hour/minute, microseconds%minute/second, fraction(microseconds%second))
}

// fraction returns the decimal places of less than a second, or "" for none.
func fraction(microseconds int64) string {
	return strings.TrimSuffix(strings.TrimRight(fmt.Sprintf(".%06d", microseconds), "0"), ".")
}

// FormatInterval returns an ISO 8601 duration such as "P1Y2M3DT4H5M6.5S". Each part
// has its own sign, as in PostgreSQL's style iso_8601.
func FormatInterval(months, days int32, microseconds int64) string {
	part := func(n int64, unit string) string {
		if n == 0 {
			return ""
		}
		return fmt.Sprint(n, unit)
	}
	date := part(int64(months/12), "Y") + part(int64(months%12), "M") + part(int64(days), "D")
	clock := part(microseconds/hour, "H") + part(microseconds%hour/minute, "M")
	if rest := microseconds % minute; rest != 0 || date+clock == "" {
		if rest < 0 {
			clock, rest = clock+"-", -rest
		}
		clock += fmt.Sprint(rest/second, fraction(rest%second), "S")
	}
	if clock == "" {
		return "P" + date
	}
	return "P" + date + "T" + clock
}

var errInterval = errors.New("the interval is beyond what PostgreSQL can hold")

// ParseInterval undoes [FormatInterval], and also takes weeks. The schema has
// checked the syntax of text.
func ParseInterval(text string) (months, days int32, microseconds int64, err error) {
	const longest = 200 // no interval in range needs more, and long numbers are slow
	if len(text) > longest {
		return 0, 0, 0, errInterval
	}
	date, clock, _ := strings.Cut(strings.TrimPrefix(text, "P"), "T")
	m := sumOfParts(date, map[byte]int64{'Y': 12, 'M': 1})
	d := sumOfParts(date, map[byte]int64{'W': 7, 'D': 1})
	us := sumOfParts(clock, map[byte]int64{'H': hour, 'M': minute, 'S': second})
	fits32 := func(n *big.Int) bool { return n.IsInt64() && math.MinInt32 <= n.Int64() && n.Int64() <= math.MaxInt32 }
	if !fits32(m) || !fits32(d) || !us.IsInt64() {
		return 0, 0, 0, errInterval
	}
	return int32(m.Int64()), int32(d.Int64()), us.Int64(), nil
}

// sumOfParts adds up the parts of text, such as "1Y" and "-2M", that are in one of the units.
func sumOfParts(text string, units map[byte]int64) *big.Int {
	sum := new(big.Rat)
	for {
		end := strings.IndexAny(text, "YMWDHS")
		if end < 0 {
			return new(big.Int).Quo(sum.Num(), sum.Denom())
		}
		if n, ok := new(big.Rat).SetString(text[:end]); ok {
			sum.Add(sum, n.Mul(n, big.NewRat(units[text[end]], 1)))
		}
		text = text[end+1:]
	}
}

// The values of a pgtype.BoundType.
const (
	boundInclusive = 'i'
	boundExclusive = 'e'
	boundNone      = 'U'
	boundEmpty     = 'E'
)

// SplitRange returns the bounds of a pgtype.Range, with zero for one that it lacks,
// and its brackets: "[)", "[]", "(]", "()" or "empty".
func SplitRange[T any, B ~byte](lower, upper T, lowerType, upperType B) (T, T, string) {
	var none T
	if lowerType == boundEmpty || upperType == boundEmpty {
		return none, none, "empty"
	}
	opening, closing := "(", ")"
	switch lowerType {
	case boundInclusive:
		opening = "["
	case boundNone:
		lower = none
	}
	switch upperType {
	case boundInclusive:
		closing = "]"
	case boundNone:
		upper = none
	}
	return lower, upper, opening + closing
}

// BoundTypes undoes [SplitRange], for a range with the given brackets and bounds.
func BoundTypes[B ~byte](brackets string, hasLower, hasUpper bool) (lower, upper B) {
	if brackets == "empty" {
		return boundEmpty, boundEmpty
	}
	boundType := func(has, inclusive bool) B {
		switch {
		case !has:
			return boundNone
		case inclusive:
			return boundInclusive
		}
		return boundExclusive
	}
	// With no brackets it is "[)", as in PostgreSQL's constructors.
	return boundType(hasLower, !strings.HasPrefix(brackets, "(")), boundType(hasUpper, strings.HasSuffix(brackets, "]"))
}
