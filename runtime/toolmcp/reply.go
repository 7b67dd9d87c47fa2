package toolmcp

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/runtime"
)

// The keys that a result's _meta may have, for the client's own code.
const (
	metaTruncated   = "toolgen/truncated"
	metaUntrusted   = "toolgen/untrusted"
	metaReasons     = "toolgen/reasons"     // why a call is held
	metaAnnotations = "toolgen/annotations" // of each tool that find_tools gives
)

// reply returns r in the shape that MCP takes.
func (x *exchange) reply(r runtime.Result) *mcp.CallToolResult {
	answer := r.Answer()
	text := &mcp.TextContent{Text: answer.Content}
	reply := &mcp.CallToolResult{Content: []mcp.Content{text}, IsError: answer.IsError}

	var attachments []mcp.Content
	for i, media := range answer.Media {
		attachments = append(attachments, x.tool.attachment(i, media))
	}
	if r.Err == nil {
		links, meta := x.additions()
		for _, link := range links {
			attachments = append(attachments, labelLink(link, r.Untrusted))
		}
		reply.Meta = meta
	}
	x.addMeta(reply, r)

	var structured string
	if r.Err == nil && x.tool.listed.OutputSchema != nil {
		structured = x.tool.structured(r)
		switch {
		case structured != "":
			reply.StructuredContent = json.RawMessage(structured) // raw, so that no integer passes through a float
			if x.tool.listed.Wrapped && !r.IsText && text.Text == r.Value {
				text.Text = structured
			}
		case !x.indirect: // call_tool lists no output schema
			// A client would reject a success without it, and the model would read nothing.
			reply.IsError = true
			addText(reply, "The call succeeded, but its result has no form that fits the output schema.")
		}
	}

	// Most replies are too short to be worth measuring.
	const longestEscape = len(`\u0000`)
	if attachments == nil && reply.Meta == nil && len(text.Text)+len(structured) < x.room()/longestEscape {
		return reply
	}
	return x.fit(reply, attachments, r.Err == nil)
}

// addMeta tells the client's own code what the text tells the model.
func (x *exchange) addMeta(reply *mcp.CallToolResult, r runtime.Result) {
	if r.Truncated || r.Untrusted {
		setMeta(reply, metaTruncated, r.Truncated)
		setMeta(reply, metaUntrusted, r.Untrusted)
	}
	if isHeld(r) {
		setMeta(reply, metaReasons, r.Err.Reasons)
	}
	if r.Err == nil && x.isBuiltIn(r.Name) {
		setMeta(reply, metaAnnotations, x.foundAnnotations(r))
	}
}

// room returns how long a reply may be, without the JSON-RPC message around it.
func (o *Options) room() int {
	const envelopeBytes = 1024 // also for the SDK's own _meta, and for a note on what was left out
	return max(o.MaxReplyBytes-envelopeBytes, envelopeBytes)
}

// fit adds to reply the attachments for which there is room. If there is no room
// for reply itself, it returns one that says so.
func (x *exchange) fit(reply *mcp.CallToolResult, attachments []mcp.Content, succeeded bool) *mcp.CallToolResult {
	room := x.room() - encodedSize(reply)
	if room < 0 {
		outcome := "failed"
		if succeeded {
			outcome = "succeeded"
		}
		reply = &mcp.CallToolResult{IsError: true}
		addText(reply, fmt.Sprintf("The call %s, but its result is too long to send: the limit is %d bytes.",
			outcome, x.MaxReplyBytes))
		return reply
	}

	leftOut := 0
	for _, attachment := range attachments {
		size := encodedSize(attachment) + len(",")
		if size > room {
			leftOut++
			continue
		}
		reply.Content = append(reply.Content, attachment)
		room -= size
	}
	if leftOut > 0 {
		setMeta(reply, metaTruncated, true)
		addText(reply, fmt.Sprintf("[Left out: %d of %d attachments, too large to send. The limit is %d bytes in all.]",
			leftOut, len(attachments), x.MaxReplyBytes))
	}
	return reply
}

// encodedSize returns the length of a value that is known to encode.
func encodedSize(value any) int {
	encoded, _ := json.Marshal(value)
	return len(encoded)
}

func addText(reply *mcp.CallToolResult, text string) {
	reply.Content = append(reply.Content, &mcp.TextContent{Text: text})
}

func setMeta(reply *mcp.CallToolResult, key string, value any) {
	if reply.Meta == nil {
		reply.Meta = mcp.Meta{}
	}
	reply.Meta[key] = value
}

// additions returns what the tool has added to its result so far.
func (x *exchange) additions() ([]*mcp.ResourceLink, mcp.Meta) {
	x.mu.Lock()
	defer x.mu.Unlock()
	return x.links, maps.Clone(x.meta)
}

// labelLink returns link as a block of a result. One from an untrusted tool goes
// as text, because a link has no room for the label on third-party text.
func labelLink(link *mcp.ResourceLink, untrusted bool) mcp.Content {
	if !untrusted {
		return link
	}
	asResult := runtime.Result{Content: linkText(link), IsText: true, Untrusted: true}
	return &mcp.TextContent{Text: asResult.Answer().Content}
}

// linkText returns link as a model reads it.
func linkText(link *mcp.ResourceLink) string {
	text := "Link to " + cmp.Or(link.Title, link.Name, "a resource")
	if link.MIMEType != "" {
		text += " (" + link.MIMEType + ")"
	}
	text += ": " + link.URI
	if link.Description != "" {
		text += "\n" + link.Description
	}
	return text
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
		file.Text = string(m.Data)
	default:
		file.Blob = m.Data
	}
	return &mcp.EmbeddedResource{Resource: file}
}
