package wire

import (
	"bytes"
	"cmp"
	"math"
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

// number takes the current value as a number. Unless the value is accepted, the
// result means nothing.
func (r *Reader) number() (n number) {
	if !r.is('0') {
		return n
	}
	n.token = r.token()
	n.text = n.token
	r.noteSecret(n.text)
	value, places, short := shortDecimal(n.text)
	n.float, n.small = value, short && places == 0

	// The cases go from the commonest and cheapest to the most general.
	wantInteger := r.node.Type == tree.Integer
	switch {
	case n.small, short && !wantInteger:
	case !wantInteger && len(n.text) <= tree.MaxNumberSize && !hasExponent(n.text):
		n.float, _ = strconv.ParseFloat(string(n.text), 64) // an infinity still orders rightly
	case !r.readExactly(&n):
		return number{}
	}
	r.digest = math.Float64bits(n.float + 0) // which makes -0 into 0
	if r.node.BoundsNumbers() && !n.fits(r.node) {
		r.refuse("")
	}
	return n
}

// readExactly fills n from the exact value of its token, or refuses it and returns false.
func (r *Reader) readExactly(n *number) bool {
	exact, err := tree.ParseLiteral(string(n.token))
	if err != nil {
		r.beyondLimits = true
		r.refuse("; " + err.Error())
		return false
	}
	n.float = exact.Float
	if r.node.Type != tree.Integer {
		return true
	}
	if !exact.IsInteger() {
		r.refuse("")
		return false
	}
	// Spelling out 1e400 would let a sender multiply the size by eighty.
	if math.Abs(n.float) < 1e40 || !hasExponent(n.token) {
		n.text = []byte(exact.Plain())
		r.noteSecret(n.text)
	}
	return true
}

func hasExponent(literal []byte) bool {
	return bytes.IndexByte(literal, 'e') >= 0 || bytes.IndexByte(literal, 'E') >= 0
}

// exactDigits is how many decimal digits a float64 always holds.
const exactDigits = 15

var powersOfTen = [exactDigits + 1]float64{
	1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
}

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
		switch {
		case '0' <= c && c <= '9':
			digits = digits*10 + int64(c-'0')
		case c == '.':
			places = len(text) - i - 1
		default:
			return 0, 0, false
		}
	}
	negativeZero := digits == 0 && sign < 0 // a float of its own
	return float64(sign*digits) / powersOfTen[places], places, !negativeZero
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
