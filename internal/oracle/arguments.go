package oracle

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/internal/tree"
	"github.com/toolgen/toolgen/runtime/wire"
)

// Run checks each tool on seeded arguments, half of them mutated.
func Run(t *testing.T, tools []*Tool, callsEach int) {
	var outcomes [Accepted + 1]int
	for i, tool := range tools {
		random := rand.New(rand.NewPCG(1, uint64(i)))
		for call := range callsEach {
			args := Arguments(random, tool.Input, call%2 == 1)
			outcome, err := tool.Check(args)
			outcomes[outcome]++
			if err != nil {
				t.Errorf("%s %s\n%v", tool.Name, args, err)
				break
			}
		}
	}
	t.Logf("%d tools: %d refused, %d repaired, %d accepted",
		len(tools), outcomes[Refused], outcomes[Repaired], outcomes[Accepted])
	least := len(tools) * callsEach / 100
	if slices.Min(outcomes[:]) < least || outcomes[Accepted] < 25*least {
		t.Errorf("the calls are too one-sided to show much: %v", outcomes)
	}
}

// Arguments returns JSON that mostly fits s, or that has a few mutations.
func Arguments(random *rand.Rand, s *tree.Schema, mutate bool) string {
	a := arguments{Rand: random}
	if mutate {
		a.oneIn = 3 + random.IntN(30)
	}
	return a.value(s, 0)
}

type arguments struct {
	*rand.Rand
	oneIn int // the odds of each mutation; 0 for none
}

// scalars lie on and around the limits that the tests' types have.
var scalars = strings.Split(`null true false 0 -0 1 -1 2 3 4 5 5.0 6 9 10 1e1 11 12 100 127 128 -128 -129 255 256 65535 65536 `+
	`2147483647 2147483648 9007199254740993 9223372036854775807 -9223372036854775808 9223372036854775808 18446744073709551615 `+
	`0.1 0.25 0.3 0.5 1.5 2.5 0.07 1.005 -2.75 1e-7 1.5e300 1e21 123456789.125 10.000000000000000000001 0.99999999999999999999 3.4e38 3.5e38 `+
	`"" "a" "A" "ab" "abc" "abcd" "abcdef" "a1" "b-2" "é" "日本語" "😀😀" "\ud83d\ude00" "\u0061" "a\nb" "<&>" "\"" "\"a\"" "\u2028" `+
	`"0" "1" "-1" "01" "5" "1.5" "1e2" "300" "true" "True" "null" "[]" "[1]" "{}" "aGk=" "aGk" "1h30m" "1.5s" "-2ms" `+
	`"2030-01-31" "2030-02-30" "2030-01-31T09:30:00Z" "2030-01-31T09:30:00.25-08:00" "09:30:00Z" `+
	`"a@example.com" "example.com" "192.0.2.1" "192.0.2.256" "2001:db8::1" "https://example.com/a?b#c" "123e4567-e89b-12d3-a456-426614174000"`, " ")

func (a arguments) mutates() bool { return a.oneIn > 0 && a.IntN(a.oneIn) == 0 }

func pick[T any](random *rand.Rand, from []T) T { return from[random.IntN(len(from))] }

func (a arguments) value(s *tree.Schema, depth int) string {
	if s == nil || a.mutates() || (s.Type == tree.Any && s.Ref == nil && s.AnyOf == nil) {
		if s != nil && a.IntN(4) == 0 && depth > 0 {
			return quote(a.unmutated().value(s, depth))
		}
		return a.anything(depth)
	}
	switch {
	case depth > 12:
		return "null"
	case s.Ref != nil:
		return a.value(s.Ref.Schema, depth)
	case s.AnyOf != nil:
		return a.value(pick(a.Rand, s.AnyOf), depth)
	case s.Type == tree.Object:
		return a.object(s, depth)
	case s.Type == tree.Array:
		count := a.IntN(max(1, 4-depth/2))
		if s.MinItems != nil && !a.mutates() {
			count = max(count, *s.MinItems)
		}
		if s.MaxItems != nil && !a.mutates() {
			count = min(count, *s.MaxItems)
		}
		items := make([]string, count)
		for i := range items {
			items[i] = a.value(s.Items, depth+1)
		}
		return "[" + strings.Join(items, ", ") + "]"
	case s.Enum != nil && s.Type == tree.String:
		return a.name(pick(a.Rand, s.Enum))
	}
	// The reader under test only steers here. Mutations try what it would refuse.
	for _, i := range a.Perm(len(scalars)) {
		_, report := wire.Input{Schema: s}.Canonical([]byte(scalars[i]))
		if report.Problems == nil && report.Repairs == nil {
			return scalars[i]
		}
	}
	return "null"
}

func (a arguments) unmutated() arguments { return arguments{Rand: a.Rand} }

func (a arguments) anything(depth int) string {
	switch a.IntN(8 + 4*depth) {
	case 0:
		return a.value(&tree.Schema{Type: tree.Array}, depth+1)
	case 1:
		return a.value(&tree.Schema{Type: tree.Object}, depth+1)
	}
	return pick(a.Rand, scalars)
}

func (a arguments) object(s *tree.Schema, depth int) string {
	var members []string
	for _, p := range s.Properties {
		if (p.Required && !a.mutates()) || (!p.Required && a.IntN(2+depth) == 0) {
			members = append(members, a.name(p.Name)+":"+a.value(p.Schema, depth+1))
		}
	}
	if !s.Closed || a.mutates() {
		for range a.IntN(3) {
			key := quote(pick(a.Rand, []string{"a", "b", "a b", "é", "a/~", "", "1", "192.0.2.1", "::1"}))
			if s.Keys != nil {
				key = a.unmutated().value(s.Keys, depth)
			}
			members = append(members, key+" : "+a.value(s.Values, depth+1))
		}
	}
	if a.IntN(2) == 0 {
		a.Shuffle(len(members), func(i, j int) { members[i], members[j] = members[j], members[i] })
	}
	return "{" + strings.Join(members, ",") + "}"
}

// name returns a key or an enum value, now and then in the wrong case.
func (a arguments) name(name string) string {
	if a.mutates() {
		name = strings.ToUpper(name)
	}
	return quote(name)
}

// quote serves for the printable text used here, on which Go and JSON agree.
func quote(text string) string { return strconv.Quote(text) }
