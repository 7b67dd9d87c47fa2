package conformance

import (
	"bytes"
	"encoding/base64"
	"image"
	"image/jpeg"
	"image/png"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/runtime"
)

// PNG returns an image of one row of pixels.
func PNG(width int) runtime.Media {
	var data bytes.Buffer
	if err := png.Encode(&data, image.NewGray(image.Rect(0, 0, width, 1))); err != nil {
		panic(err)
	}
	return runtime.Media{MIMEType: "image/png", Data: data.Bytes()}
}

// WithMedia returns req with media in its prompt, and then in the result of a call.
func WithMedia(req runtime.Request, inPrompt, inResult []runtime.Media) runtime.Request {
	answer := runtime.Answer{ID: smallCall.ID, Name: smallCall.Name, Content: "Files.", Media: inResult}
	req.Messages = []runtime.Message{
		{Role: runtime.RoleUser, Text: "Look.", Media: inPrompt},
		{Role: runtime.RoleModel, Calls: []runtime.Call{smallCall}},
		{Role: runtime.RoleTool, Answers: []runtime.Answer{answer}},
	}
	return req
}

// sendMedia returns what the server gets of media in a prompt and in a result.
func (f *fixture) sendMedia(media ...runtime.Media) (prompt, answer entry) {
	f.t.Helper()
	if _, err := f.model.Generate(f.t.Context(), WithMedia(Request(f.loop.Tools), media, media)); err != nil {
		f.t.Fatal(err)
	}
	r := f.server.last()
	prompt = r.all(userText)[0]
	for _, e := range r.all(userMedia) {
		prompt.media = append(prompt.media, e.media...)
	}
	return prompt, r.all(result)[0]
}

func (e entry) carries(m runtime.Media) bool {
	encoded := base64.StdEncoding.EncodeToString(m.Data)
	inText := strings.HasPrefix(m.MIMEType, "text/") && strings.Contains(e.text, string(m.Data))
	return inText || slices.ContainsFunc(e.media, func(sent media) bool { return sent.base64 == encoded })
}

func (e entry) notes() int { return strings.Count(e.text, "[Left out") }

// The server refuses media that is not what its type says.
func testMedia(t *testing.T, s subject) {
	var photo bytes.Buffer
	if err := jpeg.Encode(&photo, image.NewGray(image.Rect(0, 0, 8, 8)), nil); err != nil {
		t.Fatal(err)
	}
	media := []runtime.Media{
		PNG(8),
		{MIMEType: "image/png", Data: photo.Bytes()},
		{MIMEType: "application/pdf", Data: []byte("%PDF-1.7")},
		{MIMEType: "text/csv; charset=utf-8", Name: "a.csv", Data: []byte("a,b")},
	}
	prompt, answer := s.start(t, Options{}, answering).sendMedia(media...)
	for _, m := range media {
		if !prompt.carries(m) || answer.carries(m) != (s.API.takesMedia || m.Name == "a.csv") {
			t.Errorf("%s is in the prompt: %t, and in the result: %t", m.MIMEType, prompt.carries(m), answer.carries(m))
		}
	}
	leftOut := len(media) - 1 // every API takes text
	if s.API.takesMedia {
		leftOut = 0
	}
	if prompt.notes() > 0 || answer.notes() != leftOut {
		t.Errorf("the prompt is %q, and the result %q", prompt.text, answer.text)
	}
}

func testBadMedia(t *testing.T, s subject) {
	whole := PNG(8).Data
	media := []runtime.Media{
		{MIMEType: "application/zip", Data: []byte("PK")},
		{MIMEType: "image/jpeg", Data: []byte("<html>404</html>")},
		{MIMEType: "application/pdf", Data: []byte("<html>404</html>")},
		{MIMEType: "image/png", Data: whole[:len(whole)-16]},
		{MIMEType: "image/png"},
		{MIMEType: "text/plain", Data: []byte("\xff")},
	}
	prompt, answer := s.start(t, Options{}, answering).sendMedia(media...)
	for _, e := range []entry{prompt, answer} {
		if e.media != nil || e.notes() != len(media) {
			t.Errorf("want only notes in %+v", e)
		}
	}
}

func testRefusedMedia(t *testing.T, s subject) {
	refusal := Turn{Status: http.StatusBadRequest, Body: errorBody(http.StatusBadRequest, "Could not process image")}
	history := []runtime.Message{
		{Role: runtime.RoleUser, Text: "One.", Media: []runtime.Media{PNG(1)}},
		{Role: runtime.RoleModel, Text: "Seen."},
		{Role: runtime.RoleUser, Text: "Two.", Media: []runtime.Media{PNG(2)}},
	}
	for _, last := range []Turn{answering, refusal} {
		f := s.start(t, Options{}, refusal, refusal, last)
		_, err := f.model.Generate(t.Context(), runtime.Request{Tools: f.loop.Tools, Messages: history})
		if s.Status(err) != last.Status {
			t.Errorf("error %v, want the status %d", err, last.Status)
		}
		var sides []int
		for _, r := range f.server.seen() {
			for _, m := range r.media() {
				sides = append(sides, m.side())
			}
		}
		if prompt := f.server.last().all(userText)[1]; !slices.Equal(sides, []int{1, 2, 2}) || prompt.notes() != 1 {
			t.Errorf("sent the images %v, and at last %q; want both, the latest, and a note", sides, prompt.text)
		}
	}
}
