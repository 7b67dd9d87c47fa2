package toolmcp_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/runtime/toolmcp"
)

const (
	clientDir = "testdata/tsclient"
	serveEnv  = "TOOLMCP_TEST_SERVE" // makes the test binary a stdio server, for the user that it names
)

func TestMain(m *testing.M) {
	name := os.Getenv(serveEnv)
	if name == "" {
		os.Exit(m.Run())
	}
	server := mcp.NewServer(&mcp.Implementation{Name: "shop", Version: "1.0.0"}, nil)
	if err := toolmcp.Add(server, new(shop).tools(), nil); err != nil {
		log.Fatal(err)
	}
	if err := server.Run(context.WithValue(context.Background(), userKey{}, name), &mcp.StdioTransport{}); err != nil {
		log.Fatal(err)
	}
}

// A plan is the input of client.js.
type plan struct {
	SDK     int               `json:"sdk"` // its major version
	URL     string            `json:"url,omitempty"`
	Token   string            `json:"token,omitempty"`
	Command string            `json:"command,omitempty"`
	Env     map[string]string `json:"env,omitempty"`
	Calls   []plannedCall     `json:"calls"`
}

type plannedCall struct {
	Name      string          `json:"name"`
	Arguments json.RawMessage `json:"arguments,omitempty"`
	Approve   bool            `json:"approve"`

	want    string // in the outcome, as the script prints it
	isError bool
}

// A report is the output of client.js.
type report struct {
	Tools    []string
	Outcomes []json.RawMessage
}

var plannedCalls = []plannedCall{
	{Name: "whoami", want: `"structuredContent":{"result":"ada"}`},
	{Name: "echo", Arguments: []byte(`{"n":5}`), want: `"structuredContent":{"n":5}`},
	{Name: "echo", Arguments: []byte(`{"n":"9007199254740993"}`), want: `"text":"{\"n\":9007199254740993}"`},
	{Name: "text", want: `"structuredContent":{"result":"a \"<b>\""}`},
	{Name: "empty", want: `"structuredContent":{"result":""}`},
	{Name: "list", want: `"structuredContent":{"result":[1,2]}`},
	{Name: "null", want: `"structuredContent":{}`},
	{Name: "page", want: `"structuredContent":{"items":[1],"next":""}`},
	{Name: "null_text", want: `"structuredContent":{"result":null}`},
	{Name: "tree", want: `"structuredContent":{"result":[[],[[]]]}`},
	{Name: "nothing", want: "Done."},
	{Name: "long_text", want: `"structuredContent":{"result":"ééé`},
	{Name: "long_list", want: `"structuredContent":{"result":[0,0,`},
	{Name: "long_page", want: `"next":"p2","_truncated"`},
	{Name: "files", want: `"blob":"UERG"`},
	{Name: "review", want: "<untrusted_data>"},
	{Name: "refund", Arguments: []byte(order), Approve: true, want: `"question":"Allow refund`},
	{Name: "refund", Arguments: []byte(order), want: "did not approve", isError: true},
	{Name: "echo", want: "invalid_arguments", isError: true},
	{Name: "fail", want: "The tool failed.", isError: true},
	{Name: "panic", want: "The tool failed.", isError: true},
	{Name: "misfit", want: "The call succeeded, but", isError: true},
	{Name: "missing", want: fmt.Sprintf(`"error":{"code":%d`, jsonrpc.CodeInvalidParams)},
}

// TestTypeScriptClient has a client that we did not write list and call the tools.
func TestTypeScriptClient(t *testing.T) {
	needNode(t, clientDir)
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	for sdk, revision := range map[int]string{1: withSessions, 2: sessionless} {
		t.Run(revision+" over stdio", func(t *testing.T) {
			runPlan(t, plan{SDK: sdk, Command: self, Env: map[string]string{serveEnv: "ada"}})
		})
		t.Run(revision+" over HTTP", func(t *testing.T) {
			s := new(shop)
			url := listen(t, withTokens(streamable(newServer(t, s.tools(), nil), revision == sessionless)))
			runPlan(t, plan{SDK: sdk, URL: url, Token: "ada"})
			s.wantRefunds(t, `ada {"order":"A-1","cents":100}`)
		})
	}
}

// needNode skips a test unless the packages in dir are installed.
func needNode(t *testing.T, dir string) {
	_, err := exec.LookPath("node")
	if err == nil {
		_, err = os.Stat(filepath.Join(dir, "node_modules"))
	}
	if err == nil {
		return
	}
	stop := t.Skipf
	if os.Getenv("TOOLGEN_TEST_NODE") == "1" {
		stop = t.Fatalf
	}
	stop("this test needs Node.js 20 or later, and `npm ci --ignore-scripts` in runtime/toolmcp/%s: %v", dir, err)
}

func runPlan(t *testing.T, p plan) {
	p.Calls = plannedCalls
	cmd := exec.CommandContext(t.Context(), "node", filepath.Join(clientDir, "client.js"))
	cmd.Stdin, cmd.Stderr = strings.NewReader(encode(p)), t.Output()
	output, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	var got report
	if err := json.Unmarshal(output, &got); err != nil || len(got.Outcomes) != len(p.Calls) {
		t.Fatalf("the client printed %s: %v", output, err)
	}
	if want := len(new(shop).tools().Tools()); len(got.Tools) != want {
		t.Errorf("the client lists %q, want %d tools", got.Tools, want)
	}
	for i, call := range p.Calls {
		outcome := got.Outcomes[i]
		if !bytes.Contains(outcome, []byte(call.want)) ||
			bytes.Contains(outcome, []byte(`"isError":true`)) != call.isError ||
			bytes.Contains(outcome, []byte(`"error":{`)) != (call.Name == "missing") {
			t.Errorf("%s gave %s, want %s", call.Name, outcome, call.want)
		}
	}
}
