package runtime

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"iter"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
)

func quote(text string) string { return string(appendQuoted(nil, text)) }

func appendQuoted(dst []byte, text string) []byte {
	dst, _ = jsontext.AppendQuote(dst, text) // invalid UTF-8 becomes U+FFFD
	return dst
}

func isObject(text []byte) bool {
	value := jsontext.Value(text)
	return value.Kind() == '{' && value.IsValid()
}

// decodeStrictly refuses a key that it does not know, which saving would lose.
func decodeStrictly[T any](data []byte, into *T) error {
	dec := json.NewDecoder(bytes.NewReader(data))
	dec.DisallowUnknownFields()
	return dec.Decode(into)
}

// hash returns a short digest of the parts. Saved conversations hold such digests,
// so it must never change.
func hash(parts ...string) string {
	var text []byte
	for _, part := range parts {
		text = strconv.AppendInt(text, int64(len(part)), 10)
		text = append(text, ':')
		text = append(text, part...)
	}
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:16])
}

// A span is a part of a text, by its offsets.
type span struct{ start, end int }

// scalarTokens yields each string and number of a JSON text, and whether it is a key.
func scalarTokens(text []byte) iter.Seq2[span, bool] {
	return func(yield func(span, bool) bool) {
		dec := jsontext.NewDecoder(bytes.NewBuffer(text), jsontext.AllowDuplicateNames(true))
		for {
			if kind := dec.PeekKind(); kind != '"' && kind != '0' {
				if _, err := dec.ReadToken(); err != nil {
					return
				}
				continue
			}
			value, err := dec.ReadValue()
			if err != nil {
				return
			}
			parent, count := dec.StackIndex(dec.StackDepth())
			end := int(dec.InputOffset())
			if !yield(span{end - len(value), end}, parent == '{' && count%2 == 1) {
				return
			}
		}
	}
}
