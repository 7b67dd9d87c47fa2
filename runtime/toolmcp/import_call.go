package toolmcp

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/runtime"
)

// A remoteTool is the body of an imported tool.
type remoteTool struct {
	session  *mcp.ClientSession
	name     string            // on the server
	ownNames map[string]string // see importedInput
}

// call is a [runtime.Func].
func (t *remoteTool) call(ctx context.Context, args []byte) (any, error) {
	args, err := t.withOwnNames(args)
	if err != nil {
		return nil, err
	}
	params := &mcp.CallToolParams{Name: t.name, Arguments: json.RawMessage(args)}
	token := rand.Text()
	params.SetProgressToken(token)
	remoteCalls.Store(token, ctx)
	defer remoteCalls.Delete(token)

	result, err := t.session.CallTool(ctx, params)
	switch refusal := serverError(err); {
	case refusal != nil:
		return nil, runtime.Errorf("The server answered with an error: %s", refusal.Message)
	case err != nil:
		// The SDK does not say whether the request had left.
		return nil, fmt.Errorf("%w: %w", runtime.ErrOutcomeUnknown, err)
	case result.NeedsInput():
		return nil, runtime.Errorf("The server asks for input that this client cannot give.")
	}
	content := readContent(result)
	if result.IsError {
		return nil, runtime.Errorf("%s", cmp.Or(content.text, "The server reports a failure, and gives no reason."))
	}
	return content.value(), nil
}

// withOwnNames returns valid arguments under the names that the server knows.
func (t *remoteTool) withOwnNames(args []byte) ([]byte, error) {
	if len(t.ownNames) == 0 {
		return args, nil
	}
	var ours map[string]json.RawMessage
	if err := json.Unmarshal(args, &ours); err != nil {
		return nil, err
	}
	theirs := make(map[string]json.RawMessage, len(ours))
	for name, value := range ours {
		if own, renamed := t.ownNames[name]; renamed {
			if ours[own] != nil {
				return nil, runtime.Errorf("%q and %q are one argument. Send only %[1]q.", name, own)
			}
			name = own
		}
		theirs[name] = value
	}
	return json.Marshal(theirs)
}

// codeRejected is the code that the SDK gives to a failure of its own transport.
const codeRejected = -32005

// serverError returns the JSON-RPC error in err if the server sent it, and otherwise nil.
func serverError(err error) *jsonrpc.Error {
	sent, ok := errors.AsType[*jsonrpc.Error](err)
	if !ok || sent.Code == codeRejected {
		return nil
	}
	return sent
}

// remoteCalls holds the context of each running call of an imported tool, by its progress token.
var remoteCalls sync.Map

// ForwardProgress passes a server's progress to [runtime.ReportProgress], for the
// imported tool that is running. Set it as [mcp.ClientOptions.ProgressNotificationHandler].
func ForwardProgress(_ context.Context, req *mcp.ProgressNotificationClientRequest) {
	if req.Params == nil {
		return
	}
	token, _ := req.Params.ProgressToken.(string)
	if ctx, running := remoteCalls.Load(token); running {
		progress := runtime.Progress{Done: req.Params.Progress, Total: req.Params.Total, Message: req.Params.Message}
		runtime.ReportProgress(ctx.(context.Context), progress)
	}
}
