package main

import (
	"strings"
	"testing"

	"github.com/toolgen/toolgen/internal/scratch"
)

const published = `{"name":"readGauge","description":"Reads the pressure at one gauge.","arguments":[` +
	`{"name":"gauge","type":"string","desc":"Its label.","enum":["top","side"]},` +
	`{"name":"samples","type":"integer","desc":"How many to average.","maximum":10,"default":3}]}
{"name":"vent","description":"Opens the relief valve.","args_schema":{"properties":{"at":{"type":["string","null"],"format":"date-time"}}}}
`

func TestMovingIn(t *testing.T) {
	m := scratch.New(t, "example.com/app")
	m.Write("old.jsonl", published)
	source := expect(t, m, exitOK, "package boiler", "import", "-package", "boiler", "old.jsonl")
	m.Write("boiler/tools.go", source)
	expect(t, m, exitOK, "", "./boiler")
	expect(t, m, exitOK, "nothing breaks for callers", "diff", "old.jsonl", "./boiler")
	expect(t, m, exitOK, "nothing breaks for callers", "diff", "old.jsonl", "boiler/tools.gen.json")

	m.Write("main.go", `package main

import (
	"context"
	"fmt"

	"example.com/app/boiler"
	"github.com/toolgen/toolgen/runtime"
)

type service struct{ boiler.Service }

func (service) ReadGauge(_ context.Context, args boiler.ReadGaugeArgs) (string, error) {
	return fmt.Sprint(args.Gauge == boiler.GaugeTop, args.Samples), nil
}

func main() {
	call := runtime.Call{Name: "readGauge", Args: []byte("{\"gauge\":\"top\"}")}
	fmt.Print(boiler.Tools(service{}).Call(context.Background(), call).Content)
}
`)
	if got := m.Run("go", "run", "."); !strings.HasSuffix(got, "true 3") {
		t.Errorf("the call gives %q", got)
	}

	m.Write("boiler/tools.go", strings.Replace(source, "maximum 10", "maximum 5", 1))
	const want = "readGauge: /inputSchema/properties/samples/maximum: 10 is now 5 (breaks callers)\n"
	expect(t, m, exitFindings, want, "diff", "old.jsonl", "./boiler")
	expect(t, m, exitFindings, want, "check", "./boiler")
}

func TestImportNeedsNoModuleAndNamesWhatItLeavesOut(t *testing.T) {
	m := scratch.Empty(t)
	m.Write("old.jsonl", published+`{"name":"drain","description":"Drains it.","arguments":["valve"]}`)
	code, stdout, stderr := toolgen(m, ".", "import", "old.jsonl")
	const want = "old.jsonl:3:1: drain: left out: "
	if code != exitFindings || !strings.Contains(stdout, "ReadGauge(") || !strings.HasPrefix(stderr, want) {
		t.Errorf("exit code %d:\n%s%s", code, stdout, stderr)
	}
	expect(t, m, exitMisuse, "were not understood", "diff", "old.jsonl", "old.jsonl")
}
