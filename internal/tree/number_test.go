package tree

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"
)

func TestNumbersAgreeWithRationals(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	number := func() (Number, *big.Rat) {
		pick := func(from ...string) string { return from[random.IntN(len(from))] }
		whole := pick("", "-") + fmt.Sprint(random.IntN(4)*random.IntN(60))
		text := whole + pick("", ".0", ".5", ".250", ".01") + pick("", "", "e2", "E-1", "e+30")
		n, err := ParseNumber(text)
		if err != nil {
			t.Fatal(err)
		}
		exact, _ := new(big.Rat).SetString(text)
		return n, exact
	}
	for range 20000 {
		a, x := number()
		b, y := number()
		if plain, _ := new(big.Rat).SetString(a.Plain()); plain.Cmp(x) != 0 || a.IsInteger() != x.IsInt() {
			t.Fatalf("%s: Plain is %s and IsInteger %v", a.Text, a.Plain(), a.IsInteger())
		}
		if a.Compare(&b) != x.Cmp(y) || (a.Key() == b.Key()) != (x.Cmp(y) == 0) {
			t.Fatalf("%s and %s: Compare is %d, with keys %s and %s", a.Text, b.Text, a.Compare(&b), a.Key(), b.Key())
		}
		if y.Sign() > 0 && a.IsMultipleOf(&b) != new(big.Rat).Quo(x, y).IsInt() {
			t.Fatalf("%s.IsMultipleOf(%s) = %v", a.Text, b.Text, a.IsMultipleOf(&b))
		}
	}
}

func TestParseNumberLimits(t *testing.T) {
	for text, ok := range map[string]bool{
		"1e400": true, "1e-400": true, strings.Repeat("9", 400): true,
		"1e401": false, "1e-401": false, strings.Repeat("9", 401): false, "1e99999999999999999999": false,
		"": false, "01": false, "+1": false, ".5": false, "1 ": false, "0x10": false, `"1"`: false,
	} {
		if _, err := ParseNumber(text); (err == nil) != ok {
			t.Errorf("ParseNumber(%.20q) gave the error %v", text, err)
		}
	}
}
