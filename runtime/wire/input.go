package wire

import (
	"encoding/base64"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolgen/toolgen/internal/formats"
	"github.com/toolgen/toolgen/internal/tree"
)

// An Input holds the rules by which one tool's arguments are read.
type Input struct {
	Schema *tree.Schema // from [tree.Parse]

	// ReadOnly says that the tool changes nothing. Then "" is read as absent where
	// a value is optional and cannot be "". Sent to a write, it may mean "clear it".
	ReadOnly bool
}

// Decode checks args while into reads them. It runs the Validate and Unmarshal
// methods of argument types.
func (in Input) Decode(args []byte, into interface{ Read(*Reader) }) Report {
	r := newReader(in, args, decoding)
	into.Read(r)
	return r.finish()
}

// Canonical checks args and returns them as they will run: repaired, with
// defaults filled in, and compact. It runs none of the user's code, and returns
// nil if there are problems.
func (in Input) Canonical(args []byte) ([]byte, Report) {
	return in.rewrite(args, decoding)
}

// Identity returns a text that two calls share exactly when their values are
// equal, or nil if args are invalid. It ignores the order of keys, escapes,
// repairs, whether a default was sent, and the spelling of a number, a time, a
// duration, a UUID and the like.
//
// The text holds the secrets of args, so store only a hash of it.
func (in Input) Identity(args []byte) []byte {
	return in.sorted(args, identifying)
}

// rewrite returns value as the mode spells it, or nil if there are problems.
func (in Input) rewrite(value []byte, m mode) ([]byte, Report) {
	r := newReader(in, value, m)
	text := r.appendValue(make([]byte, 0, len(value)))
	report := r.finish()
	if report.Problems != nil {
		return nil, report
	}
	return text, report
}

// sorted is rewrite with the keys of each object in order.
func (in Input) sorted(value []byte, m mode) []byte {
	text, _ := in.rewrite(value, m)
	if text == nil {
		return nil
	}
	ordered := jsontext.Value(text)
	_ = ordered.Format(jsontext.ReorderRawObjects(true)) // rewrite gives valid JSON
	return ordered
}

// normalize returns one spelling for all the strings that mean what text, which
// fits s, means.
func normalize(text string, s *tree.Schema) string {
	if s.Base64 {
		decoded, _ := base64.StdEncoding.DecodeString(text)
		return base64.StdEncoding.EncodeToString(decoded)
	}
	if format, _ := formats.Lookup(s.Format); format.Normalize != nil {
		return format.Normalize(text)
	}
	for _, pattern := range s.Patterns {
		switch pattern.String() {
		case formats.DurationPattern:
			return formats.NormalizeDuration(text)
		case formats.NumberPattern, formats.DecimalPattern:
			if n, err := tree.ParseLiteral(text); err == nil {
				return n.Key()
			}
		}
	}
	return text
}
