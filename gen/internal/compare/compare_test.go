package compare

import (
	"strings"
	"testing"

	"github.com/toolgen/toolgen/gen/internal/toollist"
)

var marks = map[Impact]string{Cosmetic: "~", Closed: "c", Compatible: "+", Breaking: "!"}

// differences compares two lists that are written with single quotes.
func differences(t *testing.T, before, after string) string {
	t.Helper()
	read := func(text string) []toollist.Tool {
		tools, err := toollist.Read("f", []byte(strings.ReplaceAll(text, "'", `"`)))
		if err != nil {
			t.Fatal(err)
		}
		return tools
	}
	var lines []string
	for _, change := range Lists(read(before), read(after)) {
		for _, d := range change.Differences {
			lines = append(lines, marks[d.Impact]+" "+strings.ReplaceAll(d.String(), `"`, "'"))
		}
	}
	return strings.Join(lines, "; ")
}

func TestArguments(t *testing.T) {
	const (
		cat   = `{'properties':{'k':{'const':'cat'}},'required':['k']}`
		dog   = `{'properties':{'k':{'const':'dog'}},'required':['k']}`
		hen   = `{'properties':{'k':{'const':'hen'}},'required':['k']}`
		alike = "~ /inputSchema: spelled otherwise"
	)
	for _, c := range [][3]string{
		{`{'maximum':100}`, `{'maximum':50}`, "! /maximum: 100 is now 50"},
		{`{'maximum':100}`, `{'maximum':1e3}`, "+ /maximum: 100 is now 1000"},
		{`{'minimum':1}`, `{'exclusiveMinimum':1}`, "+ /minimum: removed; ! /exclusiveMinimum: added, as 1"},
		{
			`{'type':'integer','exclusiveMinimum':0}`, `{'type':'integer','minimum':1}`,
			"+ /minimum: added; + /exclusiveMinimum: removed",
		},
		{`{'multipleOf':4}`, `{'multipleOf':2}`, "+ /multipleOf: 4 is now 2"},
		{`{'minLength':2}`, `{'minLength':3,'maxLength':9}`, "! /minLength: 2 is now 3; ! /maxLength: added, as 9"},
		{`{'pattern':'^\\d$'}`, `{'pattern':'^[0-9]$'}`, alike},
		{`{'pattern':'a'}`, `{'pattern':'b'}`, "! /pattern: 'a' is now 'b'"},
		{`{'type':'string'}`, `{'type':'string','format':'date'}`, "! /format: added, as 'date'"},
		{`{'type':'number'}`, `{'type':'integer'}`, "! /type: number is now integer"},
		{`{'type':'integer'}`, `{'type':'number'}`, "+ /type: integer is now number"},
		{
			`{'enum':[1,2]}`, `{'type':'integer','maximum':2}`,
			"+ /type: number is now integer; + /maximum: added; + /enum: removed",
		},
		{`{}`, `{'type':'string'}`, "! /type: any value is now string"},
		{`{'enum':['a','b']}`, `{'enum':['b','c']}`, "! /enum: 'a' removed; + /enum: 'c' added"},
		{`{'type':'string'}`, `{'enum':['a']}`, "! /enum: added, as ['a']"},
		{`{'type':['string','null']}`, `{'anyOf':[{'type':'null'},{'type':'string'}]}`, alike},
		{`{'type':['string','null']}`, `{'type':'string'}`, "! : null is no longer allowed"},
		{`{'type':['string','number']}`, `{'type':'string'}`, "! /anyOf/1: number is no longer allowed"},
		{`{'type':'string'}`, `{'type':['boolean','string']}`, "+ : boolean is now allowed"},
		{
			`{'oneOf':[` + cat + `,` + dog + `]}`, `{'anyOf':[` + hen + `,` + cat + `]}`,
			"! /anyOf/1: 'dog' is no longer allowed; + : 'hen' is now allowed",
		},
		{`{'items':{'type':'string'}}`, `{'items':{'type':'boolean'}}`, "! /items/type: string is now boolean"},
		{`{'properties':{'b':{}}}`, `{'properties':{'b':{}},'required':['b']}`, "! /properties/b: is now required"},
		{`{'properties':{'b':{}}}`, `{'properties':{'b':{},'c':{}}}`, "+ /properties/c: added"},
		{
			`{'properties':{'b':{}}}`, `{'properties':{'b':{},'c':{}},'required':['c']}`,
			"! /properties/c: added, and required",
		},
		{
			`{'properties':{'b':{}},'additionalProperties':false}`, `{'additionalProperties':false}`,
			"! /properties/b: removed",
		},
		{
			`{'properties':{'b':{}}}`, `{'properties':{'b':{}},'additionalProperties':false}`,
			"c /additionalProperties: keys that are not listed are now refused",
		},
		{
			`{'type':'object'}`, `{'additionalProperties':false}`,
			"! /additionalProperties: keys that are not listed are now refused",
		},
		{
			`{'type':'object'}`, `{'additionalProperties':{'type':'string'}}`,
			"! /additionalProperties/type: any value is now string",
		},
		{`{'properties':{'b':{},'c':{}}}`, `{'properties':{'c':{}}}`, "! /properties/b: removed"},
		{`{'not':{'const':1,'title':'One'}}`, `{'not':{'description':'One.','const':1}}`, alike},
		{
			`{'not':{'$ref':'#/properties/a/$defs/n'},'$defs':{'n':{'const':1}}}`,
			`{'not':{'$ref':'#/properties/a/$defs/n'},'$defs':{'n':{'const':2}}}`,
			"! : not has changed, or what it depends on has, and toolgen cannot tell what it refuses",
		},
		{
			`{'properties':{'b':{}},'anyOf':[{'required':['b']},{'required':['c']}]}`,
			`{'properties':{'b':{},'d':{}},'anyOf':[{'required':['b']},{'required':['c']}]}`,
			"+ /properties/d: added",
		},
		{
			`{'type':['string','number']}`, `{'anyOf':[{'type':'string','not':{'const':''}},{'type':'number'}]}`,
			"! /anyOf/0: not: {'const':''} is new, and toolgen cannot tell what it refuses",
		},
		{`{'default':1}`, `{'default':2}`, "+ /default: 1 is now 2"},
		{`{'description':'a b'}`, `{'description':'a\nb'}`, `~ /description: 'a b' is now 'a\nb'`},
		{`{}`, `{'not':{'const':1}}`, "! : not: {'const':1} is new, and toolgen cannot tell what it refuses"},
		{
			`{'items':{'$ref':'#/properties/a'},'maxItems':2}`, `{'items':{'$ref':'#/properties/a'},'maxItems':1}`,
			"! /maxItems: 2 is now 1; ! /items/maxItems: 2 is now 1",
		},
	} {
		tool := func(schema string) string { return `[{'name':'t','inputSchema':{'properties':{'a':` + schema + `}}}]` }
		got := strings.ReplaceAll(differences(t, tool(c[0]), tool(c[1])), "/inputSchema/properties/a", "")
		if got != c[2] {
			t.Errorf("%s to %s:\n got %s\nwant %s", c[0], c[1], got, c[2])
		}
	}
}

func TestResults(t *testing.T) {
	for _, c := range [][3]string{
		{
			`{'properties':{'a':{},'b':{}}}`, `{'properties':{'a':{},'c':{}}}`,
			"! /properties/b: removed; + /properties/c: added",
		},
		{
			`{'items':{'properties':{'a':{},'b':{}}}}`, `{'items':{'properties':{'b':{}}}}`,
			"! /items/properties/a: removed",
		},
		{`{'items':{'properties':{'a':{}}}}`, `{'items':{'type':'object'}}`, "! /items/properties/a: removed"},
		{`{'properties':{'a':{}},'required':['a']}`, `{'properties':{'a':{}}}`, "! /properties/a: may now be absent"},
		{
			`{'properties':{'a':{'type':'string'}}}`, `{'properties':{'a':{'type':'number'}}}`,
			"! /properties/a/type: string is now number",
		},
		{`{'items':{'properties':{'a':{}}}}`, `{'items':{}}`, "! /items/type: object is now any value"},
		{
			`{'additionalProperties':{'properties':{'a':{}}}}`, `{'type':'object'}`,
			"! /additionalProperties/type: object is now any value",
		},
		{`{'type':['string','number']}`, `{'type':'string'}`, "+ /anyOf/1: number is no longer allowed"},
		{`{'enum':['a','b']}`, `{'enum':['b','c']}`, "+ /enum: 'a' removed; + /enum: 'c' added"},
		{`{'type':'integer','minimum':0}`, `{'type':'integer'}`, "~ /minimum: removed"},
		{`{'properties':{'result':{'type':'number'}}}`, `{'type':'number'}`, "~ : spelled otherwise"},
		{`{'properties':{'a':{}}}`, `null`, "! : removed"},
	} {
		tool := func(schema string) string { return `[{'name':'t','description':'d','outputSchema':` + schema + `}]` }
		if got := strings.ReplaceAll(differences(t, tool(c[0]), tool(c[1])), "/outputSchema", ""); got != c[2] {
			t.Errorf("%s to %s:\n got %s\nwant %s", c[0], c[1], got, c[2])
		}
	}
}

func TestTools(t *testing.T) {
	got := differences(t,
		`[{'name':'a'},{'type':'function','function':{'name':'b','description':'Old.'}}]`,
		`[{'name':'b','description':'New.','annotations':{'readOnlyHint':true}},{'name':'c'}]`)
	if want := "! removed; + /description: 'Old.' is now 'New.'; + /effect: added; + added"; got != want {
		t.Errorf("got %s", got)
	}
}
