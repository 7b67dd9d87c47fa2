// Package mediatype says which files are text. Adapters send those to a model as
// text, so the registry must wrap the same ones in an untrusted result.
package mediatype

import (
	"slices"
	"strings"
)

// IsText reports whether a media type, in lower case and without parameters, is one of text.
func IsText(mediaType string) bool {
	if subtype, ok := strings.CutPrefix(mediaType, "application/"); ok {
		format := subtype[strings.LastIndexAny(subtype, "+-")+1:] // as in ld+json and x-yaml
		return slices.Contains([]string{"json", "ndjson", "xml", "yaml"}, format)
	}
	return strings.HasPrefix(mediaType, "text/")
}
