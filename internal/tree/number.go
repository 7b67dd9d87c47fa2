package tree

import (
	"cmp"
	"fmt"
	"math/big"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// MaxNumberSize bounds both the length and the exponent of a number. Exact
// arithmetic on 1e9999999 would take as long as its sender liked.
const MaxNumberSize = 400

// A Number is a JSON number, judged as the exact decimal that it spells.
type Number struct {
	Text  string  // as written
	Float float64 // the nearest float64

	// The value is digits × 10^exponent. Digits has no zero at either end,
	// and is empty for zero.
	negative bool
	digits   string
	exponent int
}

// ParseNumber reads a JSON number within [MaxNumberSize].
func ParseNumber(text string) (Number, error) {
	if v := jsontext.Value(text); v.Kind() != '0' || !v.IsValid() || text != strings.TrimSpace(text) {
		return Number{}, fmt.Errorf("%q is not a JSON number", text)
	}
	return ParseLiteral(text)
}

// ParseLiteral is [ParseNumber] for text that is known to be a JSON number.
func ParseLiteral(text string) (Number, error) {
	n := Number{Text: text}
	mantissa, negative := strings.CutPrefix(text, "-")
	var err error
	if i := strings.IndexAny(mantissa, "eE"); i >= 0 {
		n.exponent, err = strconv.Atoi(mantissa[i+1:])
		mantissa = mantissa[:i]
	}
	if err != nil || len(text) > MaxNumberSize || n.exponent > MaxNumberSize || n.exponent < -MaxNumberSize {
		return Number{}, fmt.Errorf("a number's length and exponent must be at most %d", MaxNumberSize)
	}
	n.Float, _ = strconv.ParseFloat(text, 64) // an infinity still orders rightly

	whole, fraction, _ := strings.Cut(mantissa, ".")
	padded := strings.TrimLeft(whole+fraction, "0")
	n.digits = strings.TrimRight(padded, "0")
	if n.digits == "" {
		n.exponent = 0
		return n, nil
	}
	n.negative = negative
	n.exponent += len(padded) - len(n.digits) - len(fraction)
	return n, nil
}

// Sign returns -1, 0 or +1.
func (n *Number) Sign() int {
	switch {
	case n.digits == "":
		return 0
	case n.negative:
		return -1
	}
	return 1
}

// Compare returns -1, 0 or +1 as n is less than, equal to or greater than m.
func (n *Number) Compare(m *Number) int {
	if n.Sign() != m.Sign() {
		return cmp.Compare(n.Sign(), m.Sign())
	}
	return n.Sign() * cmp.Or(
		cmp.Compare(len(n.digits)+n.exponent, len(m.digits)+m.exponent),
		cmp.Compare(n.digits, m.digits))
}

// IsInteger reports whether n has no fraction, as with 5, 5.0 and 1e2.
func (n *Number) IsInteger() bool { return n.exponent >= 0 }

// IsMultipleOf reports whether n is a whole multiple of m, which is positive.
func (n *Number) IsMultipleOf(m *Number) bool {
	shift := n.exponent - m.exponent
	switch {
	case n.digits == "":
		return true
	case shift < 0:
		return false // n ends in a finer decimal place than any multiple of m
	case m.digits == "1":
		return true
	}
	// Zeros only supply factors of 2 and 5, and m has fewer than four for each digit.
	digits := n.digits + strings.Repeat("0", min(shift, 4*len(m.digits)))
	if a, err := strconv.ParseUint(digits, 10, 64); err == nil && len(m.digits) < 20 {
		b, _ := strconv.ParseUint(m.digits, 10, 64)
		return a%b == 0
	}
	a, _ := new(big.Int).SetString(digits, 10)
	b, _ := new(big.Int).SetString(m.digits, 10)
	return a.Mod(a, b).Sign() == 0
}

// Plain spells n with no exponent and no needless zero, so that equal numbers
// have equal text.
func (n *Number) Plain() string {
	sign := ""
	if n.negative {
		sign = "-"
	}
	switch point := len(n.digits) + n.exponent; {
	case n.digits == "":
		return "0"
	case n.exponent >= 0:
		return sign + n.digits + strings.Repeat("0", n.exponent)
	case point > 0:
		return sign + n.digits[:point] + "." + n.digits[point:]
	default:
		return sign + "0." + strings.Repeat("0", -point) + n.digits
	}
}

// Key is like [Number.Plain], but stays short for a number such as 1e400.
func (n *Number) Key() string {
	mantissa := Number{negative: n.negative, digits: n.digits}
	return mantissa.Plain() + "e" + strconv.Itoa(n.exponent)
}
