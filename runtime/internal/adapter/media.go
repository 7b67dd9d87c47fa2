package adapter

import (
	"encoding/base64"
	"fmt"
	"mime"
	"slices"

	"github.com/toolgen/toolgen/runtime"
)

// The types of media that are known by their content.
const (
	JPEG      = "image/jpeg"
	PNG       = "image/png"
	GIF       = "image/gif"
	WebP      = "image/webp"
	PDF       = "application/pdf"
	PlainText = "text/plain" // any text file is sent as this
)

// MediaLimits say what media a provider takes. A limit of zero is no limit.
// Sizes are in bytes as they are sent, which is in base64.
type MediaLimits struct {
	InPrompts, InResults []string // the types

	// For one image or file:
	ImageSize, FileSize int
	ImageSide           int // in pixels
	Pages               int // of a PDF
	NoAnimation         bool

	// For a whole request:
	TotalSize, TotalFileSize int
	Images                   int
	// With more than FewImages, no image's side may be longer than SideAmongMany.
	FewImages, SideAmongMany int
}

// apply returns messages with only the media that the provider takes, each under
// its true type. A note in the text stands for any other, since to send it would
// have this request refused, and every later one.
//
// What is decided for a message depends only on it and on those before it, so a
// longer history never changes what has been sent. If the messages pass the
// limits for a request only together, the error is [runtime.ErrContextFull],
// and the loop sheds the oldest media.
func (l *MediaLimits) apply(messages []runtime.Message) ([]runtime.Message, error) {
	var request tally
	messages = editMedia(messages, func(m *runtime.Message) {
		var message tally
		keep := func(text *string, media []runtime.Media, types []string) (kept []runtime.Media) {
			for _, item := range media {
				f := inspect(item)
				if reason := l.objection(f, types, message, request); reason != "" {
					*text += note(item, reason)
					continue
				}
				message, request = message.with(f), request.with(f)
				item.MIMEType = f.kind
				kept = append(kept, item)
			}
			return kept
		}
		m.Media = keep(&m.Text, m.Media, l.InPrompts)
		for i := range m.Answers {
			answer := &m.Answers[i]
			answer.Media = keep(&answer.Content, answer.Media, l.InResults)
		}
	})
	if l.exceededBy(request) {
		return nil, fmt.Errorf("%w: it has %d images, and %d bytes of media",
			runtime.ErrContextFull, request.images, request.size)
	}
	return messages, nil
}

// objection says why f cannot join the media of its message and of the request
// so far. It returns "" if it can.
func (l *MediaLimits) objection(f file, types []string, message, request tally) string {
	sizeLimit := l.FileSize
	if f.isImage() {
		sizeLimit = l.ImageSize
	}
	request = request.with(f)
	switch {
	case f.kind == "" && len(types) > 0:
		return "it is damaged, or not what its type says"
	case !slices.Contains(types, f.kind):
		return "this API cannot carry it"
	case over(f.size, sizeLimit):
		return "it is larger than this API takes"
	case over(f.side, l.ImageSide):
		return fmt.Sprintf("this API takes no image over %d pixels a side", l.ImageSide)
	case over(f.pages, l.Pages):
		return fmt.Sprintf("this API takes at most %d pages", l.Pages)
	case f.animated && l.NoAnimation:
		return "this API takes no animation"
	case over(request.images, l.FewImages) && over(request.side, l.SideAmongMany):
		return fmt.Sprintf("this API takes only %d images in a conversation if any is over %d pixels a side",
			l.FewImages, l.SideAmongMany)
	case l.exceededBy(message.with(f)):
		return "there is more media here than this API takes at once"
	}
	return ""
}

func (l *MediaLimits) exceededBy(t tally) bool {
	return over(t.size, l.TotalSize) || over(t.fileSize, l.TotalFileSize) || over(t.images, l.Images)
}

func over(n, limit int) bool { return limit > 0 && n > limit }

// A tally adds up media.
type tally struct {
	size, fileSize int
	images         int
	side           int // the longest of any image
}

func (t tally) with(f file) tally {
	t.size += f.size
	if f.isImage() {
		t.images++
		t.side = max(t.side, f.side)
	} else {
		t.fileSize += f.size
	}
	return t
}

// withLessMedia returns messages with notes in place of all media but that of the
// latest message to have any, or in place of that if there is no other.
func withLessMedia(messages []runtime.Message) []runtime.Message {
	holders := 0
	for _, m := range messages {
		if hasMedia(m) {
			holders++
		}
	}
	remove := func(text *string, media *[]runtime.Media) {
		for _, item := range *media {
			*text += note(item, "the provider refused a request that held it")
		}
		*media = nil
	}
	left := max(holders-1, 1)
	return editMedia(messages, func(m *runtime.Message) {
		if left == 0 {
			return
		}
		left--
		remove(&m.Text, &m.Media)
		for i := range m.Answers {
			remove(&m.Answers[i].Content, &m.Answers[i].Media)
		}
	})
}

// editMedia returns messages after edit has changed a copy of each one that has media.
func editMedia(messages []runtime.Message, edit func(*runtime.Message)) []runtime.Message {
	if !slices.ContainsFunc(messages, hasMedia) {
		return messages
	}
	messages = slices.Clone(messages)
	for i, m := range messages {
		if hasMedia(m) {
			messages[i].Answers = slices.Clone(m.Answers)
			edit(&messages[i])
		}
	}
	return messages
}

func hasMedia(m runtime.Message) bool {
	return len(m.Media) > 0 || slices.ContainsFunc(m.Answers, func(a runtime.Answer) bool { return len(a.Media) > 0 })
}

// note tells the model of media that it does not get.
func note(m runtime.Media, reason string) string {
	return fmt.Sprintf("\n[Left out, as %s: %d bytes of type %.100q.]", reason, len(m.Data), declaredType(m))
}

// declaredType returns the type of m without its parameters, or "" if it is malformed.
func declaredType(m runtime.Media) string {
	kind, _, _ := mime.ParseMediaType(m.MIMEType)
	return kind
}

// Base64 returns prefix and then the data of m in base64, as a JSON string.
// The prefix must need no escape.
func Base64(prefix string, m runtime.Media) []byte {
	text := make([]byte, 0, len(`""`)+len(prefix)+base64.StdEncoding.EncodedLen(len(m.Data)))
	text = append(text, '"')
	text = append(text, prefix...)
	text = base64.StdEncoding.AppendEncode(text, m.Data)
	return append(text, '"')
}
