package adapter

import (
	"encoding/base64"
	"fmt"
	"mime"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/toolgen/toolgen/runtime"
)

// The types of media that some provider takes in a result.
const (
	JPEG      = "image/jpeg"
	PNG       = "image/png"
	GIF       = "image/gif"
	WebP      = "image/webp"
	PDF       = "application/pdf"
	PlainText = "text/plain" // any text file is sent as this
)

// Content returns the text of an answer and those of its media that can be sent
// as one of the given types. The text tells the model of any others: to send
// them would have this request refused, and every later one.
func Content(a runtime.Answer, types ...string) (text string, media []runtime.Media) {
	text = a.Content
	for _, m := range a.Media {
		kind, _, _ := mime.ParseMediaType(m.MIMEType) // "" if malformed
		if m.MIMEType = sentAs(kind, m.Data); slices.Contains(types, m.MIMEType) {
			media = append(media, m)
		} else {
			text += fmt.Sprintf("\n[Left out, as this API cannot carry it: %d bytes of type %.100q.]", len(m.Data), kind)
		}
	}
	return text, media
}

// sentAs returns the type under which data of a kind can be sent, or "".
func sentAs(kind string, data []byte) string {
	isText := strings.HasPrefix(kind, "text/") || kind == "application/json" || kind == "application/xml"
	switch {
	case len(data) == 0 || isText && !utf8.Valid(data):
		return ""
	case isText:
		return PlainText
	}
	return kind
}

// Base64 returns the data of m as providers take it.
func Base64(m runtime.Media) string { return base64.StdEncoding.EncodeToString(m.Data) }
