package sample

import (
	_ "embed"
	"math/rand/v2"
	"testing"

	"github.com/toolgen/toolgen/internal/oracle"
)

//go:embed tools.gen.json
var definitions []byte

func load(t testing.TB) []*oracle.Tool {
	tools, err := oracle.Load(Tools(), definitions)
	if err != nil {
		t.Fatal(err)
	}
	return tools
}

func TestSchemasAreTrue(t *testing.T) { oracle.Run(t, load(t), 3000) }

func FuzzArguments(f *testing.F) {
	tools, random := load(f), rand.New(rand.NewPCG(1, 1))
	for i := range 40 {
		f.Add(uint8(i), oracle.Arguments(random, tools[i%len(tools)].Input, i >= 20))
	}
	f.Fuzz(func(t *testing.T, which uint8, args string) {
		tool := tools[int(which)%len(tools)]
		if _, err := tool.Check(args); err != nil {
			t.Errorf("%s %s\n%v", tool.Name, args, err)
		}
	})
}
