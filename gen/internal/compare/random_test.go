package compare

import (
	"encoding/json"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v5"
)

// A sampler makes a schema from a list of choices, so a list that differs in one
// place gives a schema that differs a little.
type sampler struct {
	choices []int
	used    int
}

func (s *sampler) next(n int) int {
	s.used++
	return s.choices[s.used%len(s.choices)] % n
}

func (s *sampler) pick(options ...string) string { return options[s.next(len(options))] }

// schema returns one whose objects state their type and what other keys they take,
// so that it means to loosen what it means to a validator.
func (s *sampler) schema(depth int) string {
	if depth == 0 {
		return s.pick(`true`, `{'type':'null'}`, `{'const':'a'}`, `{'enum':['a','b',1,null]}`, `{'minimum':2}`,
			`{'type':'integer'}`, `{'type':['number','string']}`, `{'type':'string','minLength':2}`,
			`{'type':'string'}`, `{'type':'string','not':{'const':'a'}}`, `{'type':'number','maximum':1}`)
	}
	sub := func() string { return s.schema(s.next(depth)) }
	inner := func() string { return s.pick(sub(), `{'$ref':'#/$defs/d'}`) }
	switch s.next(7) {
	case 0, 1:
		return `{'` + s.pick("anyOf", "oneOf") + `':[` + inner() + `,` + inner() + `]` +
			s.pick(``, ``, `,'maxLength':1`, `,'maxLength':9`, `,'not':`+inner()) + `}`
	case 2:
		return `{'allOf':[` + inner() + `,` + inner() + `]}`
	case 3:
		return `{'type':'array','items':` + inner() + s.pick(``, `,'maxItems':1`, `,'prefixItems':[`+inner()+`]`) + `}`
	case 4:
		return `{'type':'object','properties':{'a':{'const':'` + s.pick("a", "b") + `'},'b':` + inner() +
			`},'required':['a'],'additionalProperties':false}`
	}
	return `{'type':'object','properties':{'` + s.pick("a", "b") + `':` + inner() +
		`},'required':[` + s.pick(``, `'a'`) + `],'additionalProperties':` + s.pick(`true`, `false`, inner()) + `}`
}

func argumentsFrom(choices []int) (schema string, used int) {
	s := &sampler{choices: choices}
	// The definition refers to nothing, as the validator refuses some loops.
	definition := strings.ReplaceAll(s.schema(2), `{'$ref':'#/$defs/d'}`, `{'type':'boolean'}`)
	return `{'type':'object','properties':{'v':` + s.schema(3) + `},'$defs':{'d':` + definition + `}}`, s.used
}

func sampleCalls(t *testing.T) (calls []any) {
	plain := []string{`null`, `"a"`, `"b"`, `"abc"`, `1`, `3`, `2.5`, `true`, `[]`, `{}`, `[1]`, `{"a":"a"}`}
	values := slices.Clone(plain)
	for _, a := range plain {
		values = append(values, `[`+a+`]`, `{"a":`+a+`}`, `{"b":`+a+`}`)
		for _, b := range plain[:6] {
			values = append(values, `[`+b+`,`+a+`]`, `{"a":`+b+`,"b":`+a+`}`)
		}
	}
	if err := json.Unmarshal([]byte(`[{"v":`+strings.Join(values, `},{"v":`)+`}]`), &calls); err != nil {
		t.Fatal(err)
	}
	return calls
}

func TestNoBreakIsCalledHarmless(t *testing.T) {
	r, calls := rand.New(rand.NewPCG(5, 6)), sampleCalls(t)
	compile := func(schema string) *jsonschema.Schema {
		return jsonschema.MustCompileString("toolgen:sample", strings.ReplaceAll(schema, "'", `"`))
	}
	list := func(schema string) string { return `[{'name':'t','inputSchema':` + schema + `}]` }
	for range 1500 {
		choices := make([]int, 200)
		for i := range choices {
			choices[i] = r.Int()
		}
		before, used := argumentsFrom(choices)
		choices[1+r.IntN(min(used, len(choices)-1))] = r.Int()
		after, _ := argumentsFrom(choices)
		found := differences(t, list(before), list(after))
		if before == after || strings.Contains(found, marks[Breaking]) {
			continue
		}
		was, is := compile(before), compile(after)
		for _, call := range calls {
			if was.Validate(call) == nil && is.Validate(call) != nil {
				t.Errorf("%s\nto %s\nrefuses %v, but the differences are: %s", before, after, call, found)
				break
			}
		}
	}
}
