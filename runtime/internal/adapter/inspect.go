package adapter

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"image"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/mediatype"
)

// A file is what the bytes of some media show. Every request inspects all the
// media of its history, so no image is decoded.
type file struct {
	kind     string // the type to send it as, or "" if it is damaged
	size     int    // as it is sent
	side     int    // an image's longer side, in pixels
	pages    int    // a PDF's, as far as they can be counted
	animated bool
}

func (f file) isImage() bool { return strings.HasPrefix(f.kind, "image/") }

// recognized are the types that inspect finds whatever the label says.
var recognized = []string{JPEG, PNG, GIF, WebP, PDF}

func inspect(m runtime.Media) file {
	data, declared := m.Data, declaredType(m)
	f := file{size: base64.StdEncoding.EncodedLen(len(data))}
	detected := http.DetectContentType(data)
	isText := mediatype.IsText(declared)
	switch {
	case len(data) == 0:
	case isText && utf8.Valid(data):
		f.kind = PlainText
	case detected == PDF:
		f.kind, f.pages = PDF, countPages(data)
	case slices.Contains(recognized, detected):
		if f.side = longerSide(detected, data); f.side > 0 {
			f.kind = detected
			f.animated = detected == GIF && countFrames(data) > 1
		}
	case isText || slices.Contains(recognized, declared):
	case isBinary(declared) && strings.HasPrefix(detected, "text/"): // such as a server's error page
	case detected == "audio/wave": // which goes by four names
		f.kind = "audio/wav"
	default:
		f.kind = declared
	}
	return f
}

// isBinary reports whether a type is that of a picture or a recording, in a format
// that is not read here.
func isBinary(kind string) bool {
	family, format, _ := strings.Cut(kind, "/")
	return family == "audio" || family == "video" || format == "heic" || format == "heif"
}

// longerSide returns that of an image, or zero if its header is damaged or its end is missing.
func longerSide(kind string, data []byte) int {
	var decodeConfig func(io.Reader) (image.Config, error)
	var end string
	picture := data
	switch kind {
	case JPEG:
		decodeConfig, end, picture = jpeg.DecodeConfig, "\xff\xd9", afterJPEGHeaders(data)
	case PNG:
		decodeConfig, end = png.DecodeConfig, "IEND"
	case GIF:
		decodeConfig, end = gif.DecodeConfig, "\x00;"
	case WebP:
		return longerSideOfWebP(data)
	}
	config, err := decodeConfig(bytes.NewReader(data))
	if err != nil || bytes.LastIndex(picture, []byte(end)) < 0 {
		return 0
	}
	return max(config.Width, config.Height)
}

// afterJPEGHeaders skips the segments before a JPEG file's pixels. A photo has a
// thumbnail there, whose end would pass for that of the file.
func afterJPEGHeaders(data []byte) []byte {
	const marker, firstKind, startOfScan = 0xff, 0xc0, 0xda
	data = data[len("\xff\xd8"):]
	for len(data) >= 4 && data[0] == marker && firstKind <= data[1] && data[1] < marker && data[1] != startOfScan {
		size := 2 + int(binary.BigEndian.Uint16(data[2:]))
		data = data[min(size, len(data)):]
	}
	return data
}

// longerSideOfWebP reads the first chunk of a WebP file, as RFC 9649 lays it out.
func longerSideOfWebP(data []byte) int {
	order := binary.LittleEndian
	const riffHeader, sizesEnd = 8, 31
	if int64(len(data)) < riffHeader+int64(order.Uint32(data[4:])) {
		return 0
	}
	var head [sizesEnd]byte // the smallest files end before it does
	copy(head[:], data)
	const bits14, bits24 = 1<<14 - 1, 1<<24 - 1
	switch string(head[12:16]) {
	case "VP8 ":
		return int(max(order.Uint16(head[26:])&bits14, order.Uint16(head[28:])&bits14))
	case "VP8L":
		sizes := order.Uint32(head[21:])
		return int(max(sizes&bits14, (sizes>>14)&bits14)) + 1
	case "VP8X":
		return int(max(order.Uint32(head[24:])&bits24, order.Uint32(head[27:])&bits24)) + 1
	}
	return 0
}

// countFrames walks the blocks of a GIF file whose header is sound.
func countFrames(data []byte) (frames int) {
	const header, descriptor, extension = 13, 10, 2
	palette := func(flags byte) int {
		if flags&0x80 == 0 {
			return 0
		}
		return 3 << (flags&7 + 1)
	}
	for at := header + palette(data[10]); at+descriptor < len(data); {
		switch data[at] {
		case ',':
			frames++
			at += descriptor + palette(data[at+descriptor-1]) + 1 // and the size of its codes
		case '!':
			at += extension
		default:
			return frames
		}
		for at < len(data) && data[at] != 0 { // pieces that each start with their length
			at += 1 + int(data[at])
		}
		at++
	}
	return frames
}

// countPages counts the pages of a PDF file, but for any in a compressed stream.
func countPages(data []byte) (pages int) {
	for _, name := range []string{"/Type/Page", "/Type /Page"} {
		pages += bytes.Count(data, []byte(name)) - bytes.Count(data, []byte(name+"s"))
	}
	return pages
}
