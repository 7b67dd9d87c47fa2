package wire

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/toolgen/toolgen/internal/tree"
)

// A number is a JSON number that has been checked.
type number struct {
	token []byte
	text  []byte  // the token, or its digits alone if the schema asks for an integer
	float float64 // the nearest float64
	small bool    // text is an integer, and float holds it exactly
}

// number takes the current value as a number. Unless r is valid afterwards, the
// result means nothing.
func (r *Reader) number() (n number) {
	if !r.is('0') {
		return n
	}
	s := r.node
	n.token, n.text = r.token, r.token
	r.noteSecret(n.text)
	value, places, short := shortDecimal(n.text)
	n.float, n.small = value, short && places == 0
	switch {
	case n.small, short && s.Type != tree.Integer:
	case s.Type != tree.Integer && len(n.text) <= tree.MaxNumberSize && !hasExponent(n.text):
		n.float, _ = strconv.ParseFloat(string(n.text), 64) // it has no exponent to limit; an infinity still orders rightly
	default:
		exact, err := tree.ParseLiteral(string(n.text))
		if err != nil {
			r.beyondLimits = true
			r.refuse("; " + err.Error())
			return number{}
		}
		n.float = exact.Float
		if s.Type == tree.Integer {
			if !exact.IsInteger() {
				r.refuse("")
				return number{}
			}
			// Spelling out 1e400 would let a sender multiply the size by eighty.
			if math.Abs(n.float) < 1e40 || !hasExponent(n.token) {
				n.text = []byte(exact.Plain())
				r.noteSecret(n.text)
			}
		}
	}
	r.digest = math.Float64bits(n.float + 0) // which makes -0 into 0
	if !n.fits(s) {
		r.refuse("")
	}
	return n
}

func hasExponent(literal []byte) bool {
	return slices.ContainsFunc(literal, func(c byte) bool { return c > '9' })
}

// exactDigits is how many decimal digits a float64 always holds.
const exactDigits = 15

var powersOfTen = [exactDigits + 1]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15}

// shortDecimal reads the commonest kind of number, which has few digits and no
// exponent. Both sides of its division are exact, so the quotient is the nearest float.
func shortDecimal(text []byte) (value float64, places int, ok bool) {
	sign := int64(1)
	if text[0] == '-' {
		text, sign = text[1:], -1
	}
	if len(text) > exactDigits {
		return 0, 0, false
	}
	var digits int64
	for i, c := range text {
		if '0' <= c && c <= '9' {
			digits = digits*10 + int64(c-'0')
		} else if places = len(text) - i - 1; c != '.' {
			return 0, 0, false
		}
	}
	return float64(sign*digits) / powersOfTen[places], places, digits != 0 || sign > 0 // -0 is a float of its own
}

func (n *number) fits(s *tree.Schema) bool {
	return (s.Minimum == nil || n.compare(s.Minimum) >= 0) &&
		(s.Maximum == nil || n.compare(s.Maximum) <= 0) &&
		(s.ExclusiveMinimum == nil || n.compare(s.ExclusiveMinimum) > 0) &&
		(s.ExclusiveMaximum == nil || n.compare(s.ExclusiveMaximum) < 0) &&
		(s.MultipleOf == nil || n.isMultipleOf(s.MultipleOf)) &&
		(s.Enum == nil || s.Find(n.plain()) >= 0)
}

// compare is exact: rounding to a float never reverses an order, so only a tie
// needs the digits.
func (n *number) compare(bound *tree.Number) int {
	if n.float != bound.Float || string(n.text) == bound.Text {
		return cmp.Compare(n.float, bound.Float)
	}
	exact := n.exact()
	return exact.Compare(bound)
}

func (n *number) isMultipleOf(m *tree.Number) bool {
	if n.small && m.IsInteger() && m.Float < 1e15 {
		return int64(n.float)%int64(m.Float) == 0
	}
	exact := n.exact()
	return exact.IsMultipleOf(m)
}

func (n *number) plain() []byte {
	if n.small {
		return n.text
	}
	exact := n.exact()
	return []byte(exact.Plain())
}

func (n *number) exact() tree.Number {
	exact, _ := tree.ParseLiteral(string(n.token)) // its size has been checked
	return exact
}
