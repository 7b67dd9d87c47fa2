package loosen

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/toolgen/toolgen/internal/jsondoc"
	"github.com/toolgen/toolgen/internal/tree"
	"github.com/toolgen/toolgen/runtime/wire"
)

// parse reads JSON that is written with single quotes.
func parse(t *testing.T, text string) *jsondoc.Value {
	t.Helper()
	v, err := jsondoc.Parse("f", []byte(strings.ReplaceAll(text, "'", `"`)))
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return v
}

// lost returns the keywords of the losses.
func lost(r Result) string {
	var keys []string
	for _, loss := range r.Losses {
		keys = append(keys, loss.Keyword.Key)
	}
	return strings.Join(keys, " ")
}

type example struct{ schema, want, lost string }

func check(t *testing.T, loosen func(*jsondoc.Value) (Result, error), examples []example) {
	t.Helper()
	for _, c := range examples {
		r, err := loosen(parse(t, c.schema))
		if err != nil {
			t.Errorf("%s: %v", c.schema, err)
			continue
		}
		if got := strings.ReplaceAll(string(r.Schema.Source()), `"`, "'"); got != c.want || lost(r) != c.lost {
			t.Errorf("%s\n got %s, losing %q\nwant %s, losing %q", c.schema, got, lost(r), c.want, c.lost)
		}
	}
}

func TestRestates(t *testing.T) {
	check(t, Output, []example{
		{
			`{'type':'STRING','nullable':true,'maxLength':'5'}`,
			`{'anyOf':[{'type':'string','maxLength':5},{'type':'null'}]}`, "",
		},
		{
			`{'type':['integer','string'],'minimum':1}`,
			`{'anyOf':[{'type':'integer','minimum':1},{'type':'string'}]}`, "",
		},
		{`{'type':'float','minimum':0,'exclusiveMinimum':true}`, `{'type':'number','exclusiveMinimum':0}`, ""},
		{
			`{'allOf':[{'type':'number','maximum':9},{'type':'integer','maximum':5}]}`,
			`{'type':'integer','maximum':5}`, "",
		},
		{`{'anyOf':[{'not':{}},{'type':'string'}],'description':'d'}`, `{'type':'string','description':'d'}`, ""},
		{`{'anyOf':[{'type':'integer'},{'type':'number'}]}`, `{'type':'number'}`, ""},
		{
			`{'items':{'$ref':'#n'},'$defs':{'N':{'$anchor':'n','type':'integer'}}}`,
			`{'type':'array','items':{'$ref':'#/$defs/N'},'$defs':{'N':{'type':'integer'}}}`, "",
		},
		{
			`{'required':['a'],'additionalProperties':{'type':'integer'}}`,
			`{'type':'object','properties':{'a':{'type':'integer'}},'required':['a'],'additionalProperties':{'type':'integer'}}`, "",
		},
		{`{'anyOf':[{},{'type':'null'}]}`, `{}`, ""},
		{`{'type':'integer','default':'10'}`, `{'type':'integer','default':10}`, ""},
		{`{'type':'string','default':null}`, `{'type':'string'}`, ""},
		{`{'type':'string','pattern':'^(?<a>\\u4e00\\u002d)$'}`, `{'type':'string','pattern':'^(?:一\\x2D)$'}`, ""},
		{
			`{'description':'Size.','oneOf':[{'const':'s','description':'Small.'},{'const':'l'}]}`,
			`{'type':'string','description':'Size.\n- s: Small.','enum':['s','l']}`, "",
		},
		{
			`{'items':[{'type':'number'},{'type':'number'}],'additionalItems':false}`,
			`{'type':'array','items':{'type':'number'},'maxItems':2}`, "",
		},
		{
			`{'properties':{'a':{'type':'boolean','required':true},'b':{'$ref':'#/properties/a','title':'Be kind'}}}`,
			`{'type':'object','properties':{'a':{'type':'boolean'},'b':{'type':'boolean','description':'Be kind'}},'required':['a']}`, "",
		},
		{
			`{'items':{'allOf':[{'$ref':'#/definitions/a~1b'}],'description':'d'},'definitions':{'a/b':{'enum':[1]}}}`,
			`{'type':'array','items':{'description':'d','$ref':'#/$defs/a_b'},'$defs':{'a_b':{'type':'number','enum':[1]}}}`, "",
		},
		{
			`{'items':{'$ref':'#'}}`,
			`{'type':'array','items':{'$ref':'#/$defs/_'},'$defs':{'_':{'type':'array','items':{'$ref':'#/$defs/_'}}}}`, "",
		},
		{
			`{'items':{'patternProperties':{'^a':{'type':'integer'}},'additionalProperties':false}}`,
			`{'type':'array','items':{'type':'object','propertyNames':{'type':'string','pattern':'^a'},'additionalProperties':{'type':'integer'}}}`, "",
		},
		{
			`{'discriminator':{'propertyName':'k'},'oneOf':[{'properties':{'k':{'const':'a'}}},{'properties':{'k':{'const':'b'}}}]}`,
			`{'anyOf':[{'type':'object','properties':{'k':{'type':'string','enum':['a']}},'required':['k']},` +
				`{'type':'object','properties':{'k':{'type':'string','enum':['b']}},'required':['k']}]}`, "",
		},
	})
}

func TestListsWhatItLoses(t *testing.T) {
	check(t, Output, []example{
		{
			`{'type':'string','format':'color','pattern':'(?!a)','not':{'const':'x'},'x-a':1}`,
			`{'type':'string'}`, "pattern format not",
		},
		{`{'type':'file'}`, `{}`, "type"},
		{`{'oneOf':[{'type':'integer'},{'type':'number'}]}`, `{'type':'number'}`, "oneOf"},
		{`{'oneOf':[{'enum':['a','b']},{'const':'b'}]}`, `{'type':'string','enum':['a','b']}`, "oneOf"},
		{
			`{'allOf':[{'additionalProperties':false},{'properties':{'a':{}}}]}`,
			`{'type':'object','properties':{'a':{}},'additionalProperties':false}`, "additionalProperties",
		},
		{`{'type':'integer','enum':['a'],'default':'b'}`, `{'type':'integer'}`, "enum default"},
		{`{'$ref':'https://example.com/a.json'}`, `{}`, "$ref"},
		{
			`{'type':'string','maxLength':9,'anyOf':[{'format':'date'},{'format':'time'}]}`,
			`{'type':'string','maxLength':9}`, "anyOf",
		},
		{
			`{'prefixItems':[{'type':'string'},{'type':'boolean'}],'maxItems':2}`,
			`{'type':'array','items':{'anyOf':[{'type':'string'},{'type':'boolean'}]},'maxItems':2}`, "prefixItems",
		},
		{
			`{'items':{'$ref':'#/$defs/a'},'$defs':{'a':{'$ref':'#/$defs/a'}}}`,
			`{'type':'array','items':{'$ref':'#/$defs/a'},'$defs':{'a':{}}}`, "a",
		},
	})
}

func TestArgumentsAreOneObject(t *testing.T) {
	const none = `{'type':'object','properties':{}}`
	check(t, Input, []example{
		{`null`, none, ""},
		{`{}`, none, ""},
		{
			`{'$ref':'#/definitions/A','definitions':{'A':{'type':['object','null'],'properties':{'a':{}}}}}`,
			`{'type':'object','properties':{'a':{}}}`, "",
		},
		{
			`{'properties':{'a':{'type':'string'},'b':{}},'anyOf':[{'required':['a']},{'required':['a','b']}]}`,
			`{'type':'object','properties':{'a':{'type':'string'},'b':{}},'required':['a']}`, "anyOf",
		},
		{
			`{'oneOf':[{'properties':{'k':{'const':'a'}},'required':['k']},{'properties':{'k':{'const':'b'}},'required':['k']}]}`,
			`{'type':'object','properties':{'k':{'type':'string','enum':['a','b']}},'required':['k']}`, "oneOf",
		},
	})
	if _, err := Input(parse(t, `{'type':'string'}`)); err == nil {
		t.Error("a string was taken for arguments")
	}
}

func TestRefusesWhatWouldGrowWithoutBound(t *testing.T) {
	choices := strings.Repeat(`{'anyOf':[{'minimum':1},{'maximum':2}]},`, 60)
	if _, err := Input(parse(t, `{'allOf':[`+choices+`{}]}`)); err == nil || !strings.Contains(err.Error(), "parts") {
		t.Errorf("got %v", err)
	}
	doubling := `'p0':{}`
	for i := range 60 {
		previous := fmt.Sprintf(`{'$ref':'#/properties/p%d'}`, i)
		doubling += fmt.Sprintf(`,'p%d':{'properties':{'a':%s,'b':%[2]s}}`, i+1, previous)
	}
	if r, err := Input(parse(t, `{'properties':{`+doubling+`}}`)); err != nil || len(r.Schema.Source()) > 1<<20 {
		t.Errorf("references were spelled out without end: %v", err)
	}
}

func TestName(t *testing.T) {
	for name, want := range map[string]string{
		"get-a_B": "get-a_B", "math.sum all": "math_sum_all", "3d": "_3d", "_": "_", "": "tool_e3b0c442",
	} {
		if got := Name(name); got != want {
			t.Errorf("%q: got %q, want %q", name, got, want)
		}
	}
	long := strings.Repeat("a", 70)
	if a, b := Name(long+"a"), Name(long+"b"); a == b || tree.CheckName(a) != nil {
		t.Errorf("got %q and %q", a, b)
	}
}

// A sampler makes small schemas and values. Its objects state their type and what
// other keys they take, so that none of the package's three readings applies.
type sampler struct{ *rand.Rand }

func (s sampler) pick(options ...string) string { return options[s.IntN(len(options))] }

func (s sampler) schema(depth int) string {
	if depth == 0 {
		return s.pick(`true`, `false`, `{'type':'null'}`, `{'const':'a'}`, `{'enum':['b',1,null]}`, `{'minimum':2}`,
			`{'type':'integer','maximum':1}`, `{'type':['number','string']}`, `{'type':'string','minLength':2}`)
	}
	sub := func() string { return s.schema(s.IntN(depth)) }
	// A reference stands only inside a container, as the other validator refuses loops.
	inner := func() string { return s.pick(sub(), sub(), `{'$ref':'#/$defs/d'}`, `{'$ref':'#'}`) }
	switch s.IntN(7) {
	case 0, 1:
		return `{'` + s.pick("anyOf", "anyOf", "oneOf", "allOf") + `':[` + sub() + `,` + sub() + `,` + sub() + `]}`
	case 2:
		return `{'type':'array','items':` + inner() + s.pick(``, `,'maxItems':1`, `,'prefixItems':[`+inner()+`]`) + `}`
	case 3:
		return `{'type':'` + s.pick("object", "string", "number") + `','anyOf':[` + sub() + `,` + sub() + `]}`
	case 4:
		return `{'type':'object','properties':{'a':{'const':'` + s.pick("a", "b") + `'},'b':` + inner() +
			`},'required':['a'],'additionalProperties':false}`
	}
	return `{'type':'object','properties':{'` + s.pick("a", "b") + `':` + inner() +
		`},'required':[` + s.pick(``, `'a'`) + `],'additionalProperties':` + s.pick(`true`, `false`, inner()) + `}`
}

func (s sampler) value(depth int) string {
	if depth == 0 || s.IntN(3) == 0 {
		return s.pick(`null`, `"a"`, `"b"`, `"abc"`, `1`, `2.5`, `true`, `[]`, `{}`)
	}
	a, b := s.value(depth-1), s.value(depth-1)
	return s.pick(`[`+a+`]`, `[`+a+`,`+b+`]`, `{"a":`+a+`}`, `{"b":`+b+`}`, `{"a":`+a+`,"b":`+b+`}`)
}

// The result takes all that the original does, and takes more only if it lists a loss.
func TestAcceptsWhatTheOriginalDoes(t *testing.T) {
	s := sampler{rand.New(rand.NewPCG(1, 2))}
	for range 300 {
		document := parse(t, `{'allOf':[`+s.schema(3)+`],'$defs':{'d':`+s.schema(3)+`}}`)
		text := string(document.JSON())
		original := jsonschema.MustCompileString("toolgen:original", text)
		r, err := Output(document)
		if err != nil {
			t.Fatalf("%s: %v", text, err)
		}
		for range 40 {
			sample := s.value(3)
			var value any
			if err := json.Unmarshal([]byte(sample), &value); err != nil {
				t.Fatal(err)
			}
			switch err, valid := wire.CheckResult(r.Schema, []byte(sample)), original.Validate(value) == nil; {
			case valid && err != nil:
				t.Fatalf("%s\nis now %s\nwhich refuses %s: %v", text, r.Schema.Source(), sample, err)
			case !valid && err == nil && r.Losses == nil:
				t.Fatalf("%s\nis now %s\nwhich takes %s, and lists no loss", text, r.Schema.Source(), sample)
			}
		}
	}
}
