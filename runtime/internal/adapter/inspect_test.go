package adapter

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/color"
	"image/gif"
	"image/jpeg"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/runtime"
)

func animation(t testing.TB, frames int) []byte {
	var all gif.GIF
	for range frames {
		all.Image = append(all.Image,
			image.NewPaletted(image.Rect(0, 0, 3, 300), color.Palette{color.Black, color.White}))
		all.Delay = append(all.Delay, 1)
	}
	var data bytes.Buffer
	if err := gif.EncodeAll(&data, &all); err != nil {
		t.Fatal(err)
	}
	return data.Bytes()
}

// The headers of WebP files of 300 by 2 pixels.
const (
	lossy    = "RIFF\x16\x00\x00\x00WEBPVP8 \x0a\x00\x00\x00\x00\x00\x00\x9d\x01\x2a\x2c\x01\x02\x00"
	lossless = "RIFF\x12\x00\x00\x00WEBPVP8L\x05\x00\x00\x00\x2f\x2b\x41\x00\x00\x00"
	extended = "RIFF\x16\x00\x00\x00WEBPVP8X\x0a\x00\x00\x00\x00\x00\x00\x00\x2b\x01\x00\x01\x00\x00"
)

// photo returns a JPEG file of 300 pixels a side with a thumbnail, as a camera makes it.
func photo(t testing.TB) string {
	encode := func(side int) string {
		var data strings.Builder
		if err := jpeg.Encode(&data, image.NewGray(image.Rect(0, 0, side, side)), nil); err != nil {
			t.Fatal(err)
		}
		return data.String()
	}
	thumbnail := "Exif\x00\x00" + encode(8)
	header := binary.BigEndian.AppendUint16([]byte("\xff\xd8\xff\xe1"), uint16(2+len(thumbnail)))
	return string(header) + thumbnail + encode(300)[2:]
}

func TestInspect(t *testing.T) {
	photo := photo(t)
	for _, test := range []struct {
		label, data string
		want        file
	}{
		{GIF, string(animation(t, 1)), file{kind: GIF, side: 300}},
		{"application/octet-stream", string(animation(t, 2)), file{kind: GIF, side: 300, animated: true}},
		{"image/jpg", photo, file{kind: JPEG, side: 300}},
		{JPEG, photo + "a video after it", file{kind: JPEG, side: 300}},
		{JPEG, photo[:len(photo)-100], file{}},
		{"application/x-yaml", "a: 1", file{kind: PlainText}},
		{"application/ld+json", "{}", file{kind: PlainText}},
		{"audio/x-wav", "RIFF\x00\x00\x00\x00WAVEfmt ", file{kind: "audio/wav"}},
		{WebP, lossy, file{kind: WebP, side: 300}},
		{WebP, lossless, file{kind: WebP, side: 300}},
		{WebP, extended, file{kind: WebP, side: 300}},
		{WebP, lossy[:25], file{}},
		{PDF, "%PDF-1.7 /Type /Pages /Type /Page /Type/Page/Parent", file{kind: PDF, pages: 2}},
		{"text/markdown", "%PDF-1.7 is how one starts", file{kind: PlainText}},
		{"audio/mpeg", "ID3\x04\x00", file{kind: "audio/mpeg"}},
		{"audio/mpeg", "<html>404</html>", file{}},
	} {
		got := inspect(runtime.Media{MIMEType: test.label, Data: []byte(test.data)})
		got.size = 0
		if got != test.want {
			t.Errorf("%s %.20q is %+v, want %+v", test.label, test.data, got, test.want)
		}
	}
}

func FuzzInspect(f *testing.F) {
	for _, seed := range []string{string(animation(f, 2)), photo(f), lossy, lossless, extended} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		got := inspect(runtime.Media{MIMEType: GIF, Data: data})
		if got.isImage() && got.side <= 0 {
			t.Errorf("an image with no size: %+v", got)
		}
		if got.kind != GIF || got.side > 1000 {
			return
		}
		if all, err := gif.DecodeAll(bytes.NewReader(data)); err == nil && got.animated != (len(all.Image) > 1) {
			t.Errorf("%d frames, and animated is %t", len(all.Image), got.animated)
		}
	})
}
