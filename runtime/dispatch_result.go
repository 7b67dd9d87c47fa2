package runtime

import (
	"fmt"
	"strings"

	"github.com/toolgen/toolgen/runtime/internal/trim"
)

// A Media is an image or a file: a tool's result, or part of a user's prompt.
type Media struct {
	MIMEType string `json:"mime_type"`      // such as "image/png"
	Name     string `json:"name,omitempty"` // a file name, if it has one
	Data     []byte `json:"data"`

	// Caption is text that goes with it. In a result, it becomes the Content.
	Caption string `json:"caption,omitempty"`
}

// noOutput is the Content of a result that is blank, which providers refuse.
const noOutput = "Done. There is no output."

// trim makes output the result, within MaxResultBytes and MaxMediaBytes.
func (a *attempt) trim(output encoded) {
	r := &a.result
	if a.lost != nil {
		return // the result says so already
	}
	r.Value, r.IsText, r.Untrusted = output.Content, output.Text, a.tool.Untrusted
	a.secretResult = output.Secret

	var captions, leftOut string
	if len(output.Media) > 0 {
		r.Media, captions, leftOut = limitMedia(output.Media, a.maxMediaBytes())
	}
	if r.Value == "" && captions != "" {
		r.Value, r.IsText = captions, true
	}
	if r.IsText {
		r.Value = validText(r.Value)
	}

	r.Content = r.Value
	room := max(minResultBytes, a.maxResultBytes()-len(leftOut))
	switch blank := strings.TrimSpace(r.Value) == ""; {
	case blank && len(r.Media) > 0:
		r.Content = "The result is attached."
	case blank && leftOut != "":
		r.Content = "Done."
	case blank:
		r.Content = noOutput
	case a.tool.builtIn: // a schema that is cut would mislead, and the host has chosen each
	case r.Untrusted || len(r.Value) > room:
		r.cut(room, output.Partial)
	}
	if leftOut != "" {
		r.Content, r.Truncated = r.Content+leftOut, true
	}
}

// cut brings the text of r within most bytes. If r.Value is partial, it is the
// start of an array that was not read to its end.
func (r *Result) cut(most int, partial bool) {
	cut, whole := trim.JSON, r.Value
	switch {
	case r.IsText:
		cut = trim.Text
	case partial:
		cut = trim.Partial
	}
	r.fit(most, func(limit int) {
		r.Truncated = len(whole) > limit
		if r.Truncated {
			r.Content, r.Value = cut(whole, limit)
		}
	})
}

// limitMedia returns as many of the media as fit in most bytes together, all their
// captions, and a note for the model on any that it has left out.
func limitMedia(media []Media, most int) (kept []Media, captions, note string) {
	var texts []string
	room, filesOut, bytesOut := most, 0, 0
	for _, m := range media {
		if m.Caption != "" {
			texts = append(texts, m.Caption)
		}
		if len(m.Data) > room {
			filesOut++
			bytesOut += len(m.Data)
			continue
		}
		room -= len(m.Data)
		kept = append(kept, Media{MIMEType: validText(m.MIMEType), Name: validText(m.Name), Data: m.Data})
	}
	if filesOut > 0 {
		const format = "\n[Left out, as too large: %d of %d files, with %d bytes. The limit is %d.]"
		note = fmt.Sprintf(format, filesOut, len(media), bytesOut, most)
	}
	return kept, strings.Join(texts, "\n\n"), note
}

// validText makes text what it will be once it is saved and loaded.
func validText(text string) string { return strings.ToValidUTF8(text, "\uFFFD") }
