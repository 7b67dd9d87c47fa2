package oracle_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/gen"
	"github.com/toolgen/toolgen/internal/oracle"
	"github.com/toolgen/toolgen/internal/scratch"
)

// TestRandomTypes generates and compiles tools over seeded random types, and
// holds each against the oracles. TOOLGEN_TEST_SEED tries other types.
func TestRandomTypes(t *testing.T) {
	seed, _ := strconv.ParseUint(os.Getenv("TOOLGEN_TEST_SEED"), 10, 64)
	source := typeSource{Rand: rand.New(rand.NewPCG(seed, 0)), wrapped: map[string]string{}}
	for i := range 120 {
		source.tool(i%3 == 0)
	}
	m := scratch.New(t, scratch.Toolgen+"/random") // a path that may import this package
	m.Write("types.go", preamble+strings.Join(source.decls, "\n"))
	m.Write("types_test.go", randomTest)
	load := func() *gen.Package {
		m.Write("wrapped.go", wrappedPreamble+strings.Join(slices.Sorted(maps.Values(source.wrapped)), "\n"))
		packages, err := gen.Load(gen.Config{Dir: m.Dir}, ".")
		if err != nil {
			t.Fatal(err)
		}
		return packages[0]
	}

	// Generation refuses the wrappers that visibly hold a hidden field. The rest must be safe.
	all := len(source.wrapped)
	for _, d := range load().Diagnostics {
		if name, _, ok := strings.Cut(d.Message, "(): "); ok && strings.Contains(d.Message, "would bypass") {
			delete(source.wrapped, name)
		}
	}
	if left := len(source.wrapped); left == 0 || left == all {
		t.Errorf("%d of %d wrappers are accepted, which is too one-sided to show much", left, all)
	}

	pkg := load()
	files, err := pkg.Files()
	if err != nil {
		t.Fatal(err, slices.DeleteFunc(pkg.Diagnostics, func(d gen.Diagnostic) bool { return d.Warning }))
	}
	if err := gen.Write(files); err != nil {
		t.Fatal(err)
	}
	t.Log(m.Run("go", "test", "-v", "-vet=off", "."))
}

const randomTest = `package random

import (
	"os"
	"testing"

	"github.com/toolgen/toolgen/internal/oracle"
)

func Test(t *testing.T) {
	definitions, err := os.ReadFile("tools.gen.json")
	if err != nil {
		t.Fatal(err)
	}
	tools, err := oracle.Load(Tools(), definitions)
	if err != nil {
		t.Fatal(err)
	}
	oracle.Run(t, tools, 200)
}
`

const preamble = `package random

import (
	"context"
	"encoding/json"
	"net/netip"
	"time"

	"github.com/toolgen/toolgen/internal/oracle"
	"github.com/toolgen/toolgen/runtime"
)

var _, _, _, _ = json.Valid, netip.Addr{}, time.Hour, runtime.Nullable[int]{}

//tool:enum
type Color string

const Red, DarkRed Color = "red", "dark_red"

//tool:enum
type Rank int

const RankLow, RankHigh Rank = 0, 1

type Octet byte

type Box[T any] struct {
	Value T ` + "`json:\"value\"`" + `
}
`

const wrappedPreamble = `package random

import (
	"context"

	"github.com/toolgen/toolgen/internal/oracle"
)
`

// A goType is a type as source text, with the constraints that suit it.
type goType struct {
	text        string
	constraints []string
}

var (
	forNumbers = []string{
		"minimum 1", "minimum -2.75", "maximum 10", "exclusiveMinimum 0", "exclusiveMaximum 100",
		"multipleOf 2", "multipleOf 0.25",
	}
	forStrings = []string{"minLength 2", "maxLength 3", `pattern ^\w+$`, `pattern [^\d]`}
	forSlices  = []string{"minItems 1", "maxItems 2", "uniqueItems"}

	leaves = []goType{
		{"bool", nil}, {"string", forStrings}, {"string", forStrings}, {"Color", nil},
		{"int", forNumbers}, {"int8", forNumbers}, {"uint16", forNumbers},
		{"int32", forNumbers}, {"uint64", forNumbers},
		{"float32", forNumbers}, {"float64", forNumbers}, {"json.Number", forNumbers},
		{"[]byte", nil}, {"[]Octet", nil}, {"any", nil}, {"json.RawMessage", nil},
		{"time.Time", nil}, {"netip.Addr", nil},
		{"int", []string{"enum 1 2 10"}}, {"float64", []string{"enum 0.5 1e1"}}, {"string", []string{`enum a A "b-2"`}},
		{"string", []string{"format date"}}, {"string", []string{"format uuid"}}, {"string", []string{"format ipv4"}},
		{"string", []string{"format ipv6"}}, {"string", []string{"format email"}}, {"string", []string{"format uri"}},
	}
	ownLeaves = []goType{
		{"time.Duration", nil}, {"Rank", nil},
		{"runtime.Nullable[int]", forNumbers}, {"runtime.Nullable[[]string]", forSlices},
	}
)

// A typeSource writes random declarations.
type typeSource struct {
	*rand.Rand
	decls   []string
	wrapped map[string]string // the tools that return a wrapper, by name
	names   int
	ownWire bool
}

func (s *typeSource) name() string {
	s.names++
	return fmt.Sprint("T", s.names)
}

func (s *typeSource) tool(ownWire bool) {
	s.ownWire = ownWire
	args, head := s.structure(0), "// Returns its arguments.\n//\n//tool:read\n"
	if ownWire {
		head += "//tool:tag " + oracle.OwnWire + "\n"
		s.wrapped["Wrap"+args] = fmt.Sprintf("%s//tool:tag %s\n"+
			"func Wrap%s(ctx context.Context, a %[3]s) oracle.Wrapper[%[3]s] {\n"+
			"return oracle.Wrap(oracle.Echo(ctx, a))\n}\n", head, oracle.Wrapped, args)
	}
	s.decls = append(s.decls,
		fmt.Sprintf("%sfunc Echo%s(ctx context.Context, a %[2]s) %[2]s { return oracle.Echo(ctx, a) }\n", head, args))
}

func (s *typeSource) any(depth int) goType {
	switch choice := s.IntN(14 + 8*depth); {
	case choice < 2:
		t := s.any(depth + 1)
		return goType{"*" + t.text, t.constraints}
	case choice < 4:
		return goType{"[]" + s.any(depth+1).text, forSlices}
	case choice < 5:
		return goType{"[2]" + s.any(depth+1).text, nil}
	case choice < 6:
		keys := []string{"string", "string", "int", "uint8", "Color", "netip.Addr"}
		return goType{"map[" + keys[s.IntN(len(keys))] + "]" + s.any(depth+1).text, nil}
	case choice < 7:
		name := s.structure(depth + 1)
		if s.IntN(3) == 0 {
			s.decls = append(s.decls, "type View"+name+" "+name+"\n")
			name = "View" + name
		}
		return goType{name, nil}
	case choice < 8:
		return goType{"Box[" + s.any(depth+1).text + "]", nil}
	case choice < 9:
		t, name := leaves[s.IntN(12)], s.name()
		if t.text == "json.Number" {
			return t
		}
		s.decls = append(s.decls, s.directives(t)+"type "+name+[]string{" ", " = "}[s.IntN(2)]+t.text+"\n")
		return goType{name, t.constraints}
	case choice < 10 && s.ownWire:
		return goType{s.union(depth), nil}
	case choice < 12 && s.ownWire:
		return ownLeaves[s.IntN(len(ownLeaves))]
	}
	return leaves[s.IntN(len(leaves))]
}

// directives returns some of t's constraints, no keyword twice.
func (s *typeSource) directives(t goType) (lines string) {
	for _, constraint := range t.constraints {
		keyword, _, _ := strings.Cut(constraint, " ")
		if s.IntN(min(3, len(t.constraints))) == 0 && !strings.Contains(lines, ":"+keyword+" ") {
			lines += "//tool:" + constraint + "\n"
		}
	}
	return lines
}

func (s *typeSource) structure(depth int) string {
	name := s.name()
	var fields strings.Builder
	for i := range 1 + s.IntN(6-min(depth, 4)) {
		// Few names, so that those of embedded structs collide.
		field := string(rune('A' + i))
		lower := strings.ToLower(field)
		key := []string{"", "", lower, "key_" + lower, string(rune('A' + s.IntN(4)))}[s.IntN(5)]
		options := []string{"", "", ",omitempty", ",omitzero", ",omitempty,omitzero"}[s.IntN(5)]
		switch t, choice := s.any(depth), s.IntN(20); {
		case choice < 2 && depth < 3:
			fmt.Fprintf(&fields, "%s%s\n", []string{"", "*"}[choice], s.structure(depth+1))
		case choice == 2:
			fmt.Fprintf(&fields, "%s %s%s `json:\"%s,omitempty\"`\n", field, []string{"*", "[]"}[s.IntN(2)], name, key)
		case choice == 3:
			quotable := []string{"bool", "int8", "*int64", "uint", "float64", "string"}
			fmt.Fprintf(&fields, "%s %s `json:\"%s,string%s\"`\n", field, quotable[s.IntN(len(quotable))], key, options)
		case choice == 4:
			fmt.Fprintf(&fields, "%s %s `json:\"-\"`\n", field, t.text)
		case choice == 5 && s.ownWire:
			fmt.Fprintf(&fields, "//tool:default [{\"value\":4}]\n%s []Box[int] `json:\"%s\"`\n", field, key)
		default:
			fmt.Fprintf(&fields, "%s%s %s `json:\"%s%s\"`\n", s.directives(t), field, t.text, key, options)
		}
	}
	if s.ownWire && s.IntN(3) == 0 {
		fmt.Fprintf(&fields, "//tool:hide\nHidden string `json:\"%s\"`\n", []string{"", "hidden", "a", "B"}[s.IntN(4)])
	}
	s.decls = append(s.decls, "type "+name+" struct {\n"+fields.String()+"}\n")
	return name
}

func (s *typeSource) union(depth int) string {
	name, key := s.name(), ""
	members := []string{s.structure(depth + 1)}
	if s.IntN(3) > 0 {
		key = " kind"
		members = append(members, s.name())
		s.decls = append(s.decls, fmt.Sprintf("type %s struct{ Inner []%s }\n", members[1], name))
	} else {
		for _, underlying := range []string{"string", "int8", "[]" + name} {
			members = append(members, s.name())
			s.decls = append(s.decls, "type "+members[len(members)-1]+" "+underlying+"\n")
		}
	}
	s.decls = append(s.decls, fmt.Sprintf("//tool:union%s\ntype %s interface{ is%[2]s() }\n", key, name))
	for _, member := range members {
		s.decls = append(s.decls, fmt.Sprintf("func (%s%s) is%s() {}\n", []string{"", "*"}[s.IntN(2)], member, name))
	}
	return name
}
