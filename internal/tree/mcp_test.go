package tree_test

import (
	"testing"

	"github.com/toolgen/toolgen/internal/tree"
)

func TestMCPSendsAnObjectAsItself(t *testing.T) {
	const (
		user     = `{"type":"object","properties":{"id":{"type":"integer"}},"required":["id"]}`
		optional = `{"type":"object","properties":{"id":{"type":"integer"}}}`
		null     = `{"type":"null"}`
	)
	for _, test := range []struct {
		output, want string
		nullIsEmpty  bool
	}{
		{output: `{"anyOf":[` + user + `,` + null + `]}`, want: optional, nullIsEmpty: true},
		{output: `{"anyOf":[` + null + `,` + user + `]}`, want: optional, nullIsEmpty: true},
		{output: `{"$ref":"#/$defs/U","$defs":{"U":` + user + `}}`, want: user},
		{
			output: `{"description":"A chain.","anyOf":[{"$ref":"#/$defs/L"},` + null + `],` +
				`"$defs":{"L":{"type":"object","properties":{"next":{"$ref":"#/$defs/L"}},"required":["next"]}}}`,
			want: `{"type":"object","description":"A chain.","properties":{"next":{"$ref":"#/$defs/t.L"}},` +
				`"$defs":{"t.L":{"type":"object","properties":{"next":{"$ref":"#/$defs/t.L"}},"required":["next"]}}}`,
			nullIsEmpty: true,
		},
	} {
		tool := tree.Tool{Name: "t", Input: parsed(t, optional), Output: parsed(t, test.output)}
		got := tool.MCP()
		if string(got.OutputSchema) != test.want || got.Wrapped || got.NullIsEmpty != test.nullIsEmpty {
			t.Errorf("%s\n gave %s (wrapped %t, null is empty %t)\n want %s",
				test.output, got.OutputSchema, got.Wrapped, got.NullIsEmpty, test.want)
		}
	}

	for _, output := range []string{`{"type":["string","null"]}`, `{"anyOf":[` + user + `,{"type":"string"}]}`, `{}`} {
		tool := tree.Tool{Name: "t", Input: parsed(t, optional), Output: parsed(t, output)}
		if got := tool.MCP(); !got.Wrapped || got.NullIsEmpty {
			t.Errorf("%s is not wrapped: %s", output, got.OutputSchema)
		}
	}
}
