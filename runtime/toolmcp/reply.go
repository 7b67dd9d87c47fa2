package toolmcp

import (
	"cmp"
	"encoding/json"
	"net/url"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/internal/tree"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/wire"
)

// The keys that a result's _meta may set to true, for the client's own code.
const (
	metaTruncated = "toolgen/truncated"
	metaUntrusted = "toolgen/untrusted"
)

// reply returns r in the shape that MCP takes.
func (t *tool) reply(r runtime.Result) *mcp.CallToolResult {
	answer := r.Answer()
	text := &mcp.TextContent{Text: answer.Content}
	reply := &mcp.CallToolResult{Content: []mcp.Content{text}, IsError: answer.IsError}
	for i, media := range answer.Media {
		reply.Content = append(reply.Content, t.attachment(i, media))
	}
	if r.Truncated || r.Untrusted {
		reply.Meta = mcp.Meta{metaTruncated: r.Truncated, metaUntrusted: r.Untrusted}
	}
	if r.Err != nil || t.output == nil {
		return reply
	}

	structured, ok := t.structured(r)
	if !ok {
		// A client rejects any other result that lacks it, and the model would read nothing.
		reply.IsError = true
		reply.Content = append(reply.Content, &mcp.TextContent{Text: "The call succeeded, but its result has no form that fits the output schema."})
		return reply
	}
	reply.StructuredContent = json.RawMessage(structured) // raw, so that no integer passes through a float
	if !r.IsText && text.Text == r.Value {
		text.Text = structured
	}
	return reply
}

// structured returns a successful result as JSON that fits the output schema.
func (t *tool) structured(r runtime.Result) (string, bool) {
	if r.Truncated {
		// Keep the note on what was cut, if the schema has room for it. The runtime
		// has put any JSON but an object under "result", with the note beside it.
		noted := r.Content
		if r.IsText || strings.HasPrefix(r.Value, "{") {
			noted = t.wrap(noted, r.IsText)
		}
		if r.Value != "" && t.fits(noted) {
			return noted, true
		}
	}
	value := r.Value
	if value == "" && !r.IsText {
		if t.Func == nil || r.Truncated {
			return "", false // the value is lost
		}
		value = "null" // a Func returned nil
	}
	whole := t.wrap(value, r.IsText)
	// What a generated tool writes fits its schema, unless it has been cut.
	return whole, t.Func == nil && !r.Truncated || t.fits(whole)
}

// wrap returns a value as structured content holds it.
func (t *tool) wrap(value string, isText bool) string {
	if isText {
		quoted, _ := json.Marshal(value) // a string cannot fail
		value = string(quoted)
	}
	if t.wrapped {
		return `{"` + tree.MCPResultKey + `":` + value + "}"
	}
	return value
}

func (t *tool) fits(structured string) bool {
	_, report := wire.Canonical(t.output, []byte(structured))
	return report.Problems == nil && report.Repairs == nil
}

// attachment returns the ith image or file of a result.
func (t *tool) attachment(i int, m runtime.Media) mcp.Content {
	kind, _, _ := strings.Cut(strings.ToLower(m.MIMEType), "/")
	switch kind {
	case "image":
		return &mcp.ImageContent{MIMEType: m.MIMEType, Data: m.Data}
	case "audio":
		return &mcp.AudioContent{MIMEType: m.MIMEType, Data: m.Data}
	}
	// A resource must have a URI, though there is nowhere to fetch this one from.
	file := &mcp.ResourceContents{
		URI:      "tool:///" + t.Name + "/" + url.PathEscape(cmp.Or(m.Name, strconv.Itoa(i+1))),
		MIMEType: m.MIMEType,
	}
	switch {
	case len(m.Data) == 0:
		file.Blob = []byte{} // the SDK leaves out a nil blob and an empty text
	case kind == "text" && utf8.Valid(m.Data):
		file.Text = runtime.Result{Content: string(m.Data), IsText: true, Untrusted: t.Untrusted}.Answer().Content
	default:
		file.Blob = m.Data
	}
	return &mcp.EmbeddedResource{Resource: file}
}
