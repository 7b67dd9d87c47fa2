package conformance

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/runtime"
)

// hardSchemas are inputs of the kinds that dialects and servers have trouble with.
var hardSchemas = map[string]string{
	"anchored":   holding(`{"type":"string","pattern":"^A-[0-9]{4}$"}`),
	"unanchored": holding(`{"type":"string","pattern":"[a-z]"}`),
	"shorthand":  holding(`{"type":"string","pattern":"^\\w[\\w\\-]*$"}`),
	"wildcard":   holding(`{"type":"string","pattern":"^[^@]+.*$"}`),
	"patterns":   holding(`{"type":"string","pattern":"^[a-z]$","allOf":[{"pattern":"a"}]}`),
	"long":       holding(`{"type":"string","minLength":1,"maxLength":100000}`),
	"many":       holding(`{"type":"array","items":{"type":"integer"},"maxItems":5000,"uniqueItems":true}`),
	"bounds":     holding(`{"type":"integer","minimum":-9223372036854775808,"maximum":9223372036854775807}`),
	"uuid":       holding(`{"type":"string","format":"uuid","examples":["123e4567-e89b-12d3-a456-426614174000"]}`),
	"any":        holding(`{}`),
	"any_items":  holding(`{"type":"array","items":{}}`),
	"map":        holding(`{"type":"object","propertyNames":{"type":"string","pattern":"^[0-9]+$"},"additionalProperties":{"type":"boolean"}}`),
	"kinds":      holding(`{"anyOf":[{"type":"integer"},{"type":"string"}]}`),
	"union": holding(`{"anyOf":[` +
		`{"type":"object","properties":{"kind":{"type":"string","enum":["circle"]},"radius":{"type":"number","exclusiveMinimum":0}},"required":["kind"],"additionalProperties":false},` +
		`{"type":"object","properties":{"kind":{"type":"string","enum":["dot"]}},"required":["kind"],"additionalProperties":false}]}`),
	"optional": `{"type":"object","properties":{"link":{"type":"string","format":"uri"},"data":{"type":"string","contentEncoding":"base64"},` +
		`"size":{"type":"integer","multipleOf":1,"default":5}},"additionalProperties":false}`,
	"nullable": `{"type":"object","properties":{"due":{"anyOf":[{"type":"string"},{"type":"null"}]}},"additionalProperties":false}`,
	"nothing":  `{"type":"object","properties":{},"additionalProperties":false}`,
	"recursive": `{"type":"object","properties":{"v":{"$ref":"#/$defs/Node","description":"The root."}},"required":["v"],"additionalProperties":false,` +
		`"$defs":{"Node":{"type":"object","properties":{"name":{"type":"string"},"next":{"$ref":"#/$defs/Node"},` +
		`"kids":{"type":"array","items":{"$ref":"#/$defs/Node"}}},"required":["name","kids"],"additionalProperties":false}}}`,
}

func holding(value string) string {
	return `{"type":"object","properties":{"v":` + value + `},"required":["v"],"additionalProperties":false}`
}

// RunReal tests an adapter against the server whose URL, without "/v1", is in
// TOOLGEN_TEST_SERVER, with the model in TOOLGEN_TEST_MODEL. If
// TOOLGEN_TEST_CORPUS names a file with one tool a line, as {name, description,
// inputSchema}, each is sent too. Nothing else may use the server meanwhile,
// or its cache may miss.
func RunReal(t *testing.T, a Adapter) {
	url := strings.TrimSuffix(os.Getenv("TOOLGEN_TEST_SERVER"), "/")
	if url == "" {
		t.Skip("TOOLGEN_TEST_SERVER is not set")
	}
	server := realServer{url, cmp.Or(os.Getenv("TOOLGEN_TEST_MODEL"), "tiny")}
	t.Run("Round", func(t *testing.T) { a.eachMode(t, server.testRound) })
	t.Run("OnDemand", func(t *testing.T) { a.eachMode(t, server.testOnDemand) })
	t.Run("CutOff", func(t *testing.T) { a.eachMode(t, server.testCutOff) })
	t.Run("TooLong", func(t *testing.T) { a.eachMode(t, server.testTooLong) })
	t.Run("Media", func(t *testing.T) { server.testMedia(t, subject{Adapter: a}) })
	t.Run("HardSchemas", func(t *testing.T) {
		server.testHardSchemas(t, subject{Adapter: a}, true)
		if a.API == Chat {
			server.testHardSchemas(t, subject{Adapter: a}, false) // Chat must do without the option too
		}
	})
	t.Run("Corpus", func(t *testing.T) { server.testCorpus(t, subject{Adapter: a}) })
}

type realServer struct{ url, model string }

const callPrompt = "Call the tool once, with any valid arguments."

func (r realServer) connect(t *testing.T, s subject, o Options) *fixture {
	o.Model = r.model
	return s.connect(t, r.url, o)
}

func (r realServer) testRound(t *testing.T, s subject) {
	f := r.connect(t, s, Options{})
	f.loop.Tools = registry(t, f.tool("order", hardSchemas["anchored"]))
	out := f.mustRun(callPrompt)
	if len(f.ran) == 0 || out.Text == "" || (s.stream && !strings.Contains(f.model.streamed.String(), out.Text)) {
		t.Fatalf("ran %q, said %q, streamed %q", f.ran, out.Text, f.model.streamed.String())
	}
	f.reload()
	f.mustRun(callPrompt)
	wantCacheHits(t, f.model.replies)
}

// wantCacheHits checks that each request found the one before it in the cache.
func wantCacheHits(t *testing.T, replies []runtime.Reply) {
	t.Helper()
	for i, reply := range replies[1:] {
		before, u := replies[i].Usage, reply.Usage
		t.Logf("request %d read %d of %d tokens from the cache, after one of %d", i+2, u.CacheRead, u.Input,
			before.Input)
		// A server may cache in blocks, or stop short of the prompt's last tokens.
		if u.CacheRead < before.Input*9/10 || u.CacheRead > u.Input || u.Output == 0 {
			t.Errorf("request %d has the usage %+v, after %+v", i+2, u, before)
		}
	}
}

// testOnDemand has a tool found and called. The server gets every request, but the
// two calls are scripted, since a model need not choose them.
func (r realServer) testOnDemand(t *testing.T, s subject) {
	f := r.connect(t, s, Options{})
	var tools []runtime.Tool
	for _, name := range slices.Sorted(maps.Keys(hardSchemas)) {
		tools = append(tools, f.tool(name, hardSchemas[name]))
	}
	var err error
	if f.loop.Tools, err = registry(t, tools...).OnDemand(); err != nil {
		t.Fatal(err)
	}
	f.loop.Model = &steered{f.model, []runtime.Call{
		{ID: "find", Name: runtime.FindTools, Args: []byte(`{"query":"anchored"}`)},
		{ID: "call", Name: runtime.CallTool, Args: []byte(`{"name":"anchored","arguments":{"v":"A-1042"}}`)},
	}}
	f.mustRun(callPrompt)
	f.wantRan(`{"v":"A-1042"}`)
	wantCacheHits(t, f.model.replies)
}

// A steered model makes the given calls, one a turn, in place of its first replies.
type steered struct {
	runtime.Model
	calls []runtime.Call
}

func (s *steered) Generate(ctx context.Context, req runtime.Request) (runtime.Reply, error) {
	reply, err := s.Model.Generate(ctx, req)
	if err != nil || len(s.calls) == 0 {
		return reply, err
	}
	reply = runtime.Reply{Stop: runtime.StopDone, Calls: s.calls[:1], Usage: reply.Usage}
	s.calls = s.calls[1:]
	return reply, nil
}

func (r realServer) testCutOff(t *testing.T, s subject) {
	f := r.connect(t, s, Options{MaxTokens: 40})
	f.loop.Tools = registry(t, f.tool("essay", holding(`{"type":"string","minLength":500}`)))
	for range 2 { // the second request carries the broken call back
		if _, err := f.loop.Run(t.Context(), f.conversation, callPrompt); !errors.Is(err, runtime.ErrCutOff) {
			t.Fatalf("error %v, want ErrCutOff", err)
		}
	}
	f.wantRan()
}

func (r realServer) testTooLong(t *testing.T, s subject) {
	f := r.connect(t, s, Options{})
	req := Request(f.loop.Tools)
	req.Messages[0].Text = strings.Repeat("1 2 ", 1<<19)
	if _, err := f.model.Generate(t.Context(), req); !errors.Is(err, runtime.ErrContextFull) {
		t.Errorf("error %v, want ErrContextFull", err)
	}
}

// testMedia wants an answer whether or not the server can read the media.
func (r realServer) testMedia(t *testing.T, s subject) {
	f := r.connect(t, s, Options{})
	media := []runtime.Media{
		PNG(8), {MIMEType: "application/pdf", Data: []byte("%PDF-1.7")}, {MIMEType: "text/csv", Data: []byte("a,b")},
	}
	for _, m := range media {
		one := []runtime.Media{m}
		if _, err := f.model.Generate(t.Context(), WithMedia(Request(f.loop.Tools), one, one)); err != nil {
			t.Errorf("%s: %v", m.MIMEType, err)
		}
	}
}

func (r realServer) testHardSchemas(t *testing.T, s subject, local bool) {
	var all []runtime.Tool
	for _, name := range slices.Sorted(maps.Keys(hardSchemas)) {
		f := r.connect(t, s, Options{Local: local})
		tool := f.tool(name, hardSchemas[name])
		all, f.loop.Tools = append(all, tool), registry(t, tool)
		if _, err := f.loop.Run(t.Context(), f.conversation, callPrompt); err != nil || len(f.ran) == 0 {
			t.Errorf("%s (local: %t) did not run: error %v, replies %+v", name, local, err, f.model.replies)
		}
	}
	model := r.connect(t, s, Options{Local: local}).model
	if _, err := model.Generate(t.Context(), Request(registry(t, all...))); err != nil {
		t.Errorf("all the tools at once (local: %t): %v", local, err)
	}
}

// testCorpus sends each tool as users do by default: without the local rendering.
func (r realServer) testCorpus(t *testing.T, s subject) {
	path := os.Getenv("TOOLGEN_TEST_CORPUS")
	if path == "" {
		t.Skip("TOOLGEN_TEST_CORPUS is not set")
	}
	corpus, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	model := r.connect(t, s, Options{}).model
	sent, valid := 0, 0
	for line := range bytes.Lines(corpus) {
		var tool struct {
			Name, Description string
			InputSchema       json.RawMessage
		}
		if err := json.Unmarshal(line, &tool); err != nil {
			t.Fatal(err)
		}
		echo := echoTool(tool.Name, string(tool.InputSchema), func(string) {})
		echo.Description = tool.Description
		tools := registry(t, echo)
		req := Request(tools)
		req.Messages[0].Text = callPrompt
		sent++
		if reply, err := model.Generate(t.Context(), req); err != nil || len(reply.Calls) == 0 {
			t.Errorf("%s: error %v, reply %+v", tool.Name, err, reply)
		} else if res := tools.Call(t.Context(), reply.Calls[0]); res.Err == nil {
			valid++
		} else {
			t.Logf("%s %s: %s", tool.Name, reply.Calls[0].Args, res.Content)
		}
	}
	t.Logf("sent %d tools, and %d of the calls were valid", sent, valid)
}
