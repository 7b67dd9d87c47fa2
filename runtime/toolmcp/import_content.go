package toolmcp

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"net/url"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/runtime"
)

// A content is a server's result, sorted into what a model can read.
type content struct {
	text  string
	media []runtime.Media
}

func readContent(result *mcp.CallToolResult) content {
	var c content
	var texts []string
	attach := func(mimeType, name string, data []byte) {
		mimeType = cmp.Or(mimeType, "application/octet-stream")
		c.media = append(c.media, runtime.Media{MIMEType: mimeType, Name: name, Data: data})
	}
	for _, block := range result.Content {
		switch block := block.(type) {
		case *mcp.TextContent:
			texts = append(texts, block.Text)
		case *mcp.ImageContent:
			attach(block.MIMEType, "", block.Data)
		case *mcp.AudioContent:
			attach(block.MIMEType, "", block.Data)
		case *mcp.ResourceLink:
			texts = append(texts, linkText(block))
		case *mcp.EmbeddedResource:
			switch file := block.Resource; {
			case file == nil:
			case len(file.Blob) > 0:
				attach(file.MIMEType, fileName(file.URI), file.Blob)
			default:
				texts = append(texts, "Contents of "+file.URI+":\n"+file.Text)
			}
		}
	}

	// The text is preferred where it says the same, because the SDK has rounded
	// the large integers of the structured content.
	if structured := result.StructuredContent; structured != nil && !repeats(result.Content, structured) {
		if mayBeRounded(structured) {
			texts = append(texts, "[In this JSON, integers of more than 15 digits may be rounded.]")
		}
		texts = append(texts, plainJSON(structured))
	}
	c.text = strings.Join(texts, "\n")
	return c
}

// value returns c as the result of a [runtime.Func].
func (c content) value() any {
	switch {
	case c.media != nil:
		c.media[0].Caption = c.text
		return c.media
	case isCompactJSON(c.text):
		return json.RawMessage(c.text) // if it is too long, it is cut as JSON and keeps its cursor
	}
	return c.text
}

// isCompactJSON reports whether text is an object or an array that would lose
// nothing as JSON. The white space in a file's text, for one, may matter.
func isCompactJSON(text string) bool {
	value := jsontext.Value(text)
	isContainer := value.Kind() == '{' || value.Kind() == '['
	return isContainer && value.IsValid() && value.Compact() == nil && string(value) == text
}

// fileName returns a name for a model to know a file by.
func fileName(uri string) string {
	parsed, err := url.Parse(uri)
	if err != nil || strings.Trim(parsed.Path, "/") == "" {
		return ""
	}
	return path.Base(parsed.Path)
}

// repeats reports whether the blocks already say all that structured does. Servers
// often put one value under a key such as "result", and give it bare as text: in one
// block, or in one for each element.
func repeats(blocks []mcp.Content, structured any) bool {
	says := func(value any) bool {
		return slices.ContainsFunc(blocks, func(block mcp.Content) bool { return blockSays(block, value) })
	}
	if says(structured) {
		return true
	}
	object, _ := structured.(map[string]any)
	if len(object) != 1 {
		return false
	}
	sole := slices.Collect(maps.Values(object))[0]
	elements, _ := sole.([]any)
	return says(sole) || (len(elements) > 0 && slices.EqualFunc(blocks, elements, blockSays))
}

// blockSays reports whether block is value: as a text, as the JSON in a text, or as a whole.
func blockSays(block mcp.Content, value any) bool {
	if text, ok := block.(*mcp.TextContent); ok {
		return value == text.Text || decodesTo([]byte(text.Text), value)
	}
	encoded, err := block.MarshalJSON()
	return err == nil && decodesTo(encoded, value)
}

func decodesTo(text []byte, value any) bool {
	var decoded any
	return json.Unmarshal(text, &decoded) == nil && reflect.DeepEqual(decoded, value)
}

// plainJSON encodes a decoded value again, with no escapes for HTML.
func plainJSON(value any) string {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // it came from JSON
	return strings.TrimSuffix(text.String(), "\n")
}
