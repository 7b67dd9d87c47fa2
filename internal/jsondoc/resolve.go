package jsondoc

import (
	"net/url"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// Resolve returns what a "$ref" points to within the schema v, or nil. The reference
// is a JSON Pointer such as "#/$defs/Unit", an anchor such as "#unit", or the "$id"
// of a schema in v, which either may follow. It is not safe for concurrent use.
func (v *Value) Resolve(ref string) *Value {
	if v == nil || ref == "" {
		return nil
	}
	id, fragment, _ := strings.Cut(ref, "#")
	if decoded, err := url.PathUnescape(fragment); err == nil {
		fragment = decoded
	}
	base := v
	if id != "" {
		base = v.namedSchemas()[id]
	}
	switch pointer := jsontext.Pointer(fragment); {
	case base == nil:
		return nil
	case pointer.IsValid():
		return base.at(pointer)
	default:
		return base.namedSchemas()["#"+fragment]
	}
}

func (v *Value) at(pointer jsontext.Pointer) *Value {
	for step := range pointer.Tokens() {
		i, err := strconv.Atoi(step)
		if v.Is('[') && err == nil && 0 <= i && i < len(v.Items) {
			v = v.Items[i]
		} else {
			v = v.Member(step)
		}
	}
	return v
}

// namedSchemas returns the schemas within v by their "$id", and by "#" and their
// anchor. Before draft 2019-09, an anchor was an "$id" that starts with "#".
func (v *Value) namedSchemas() map[string]*Value {
	if v.named != nil {
		return v.named
	}
	v.named = map[string]*Value{}
	var visit func(*Value)
	visit = func(s *Value) {
		id := strings.TrimSuffix(s.Get("$id", "id").Str(), "#")
		anchor := "#" + s.Get("$anchor", "$dynamicAnchor").Str()
		for _, name := range []string{id, anchor} {
			if name != "" && name != "#" && v.named[name] == nil {
				v.named[name] = s
			}
		}
		for _, item := range s.Items {
			if !holdsData[item.Key] || s.Key == "properties" {
				visit(item)
			}
		}
	}
	visit(v)
	return v.named
}

// holdsData has the keywords whose values are no schemas, whatever keys they have.
var holdsData = map[string]bool{"const": true, "enum": true, "default": true, "examples": true, "example": true}
