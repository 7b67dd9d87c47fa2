package conformance

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/runtime/schema"
)

// What each strict mode is documented to take.
const (
	strictKeywords = "type description properties required additionalProperties items anyOf enum " +
		"$ref $defs format pattern minItems"
	anthropicKeywords = strictKeywords + " default"
	openAIKeywords    = strictKeywords + " maxItems minimum maximum exclusiveMinimum exclusiveMaximum multipleOf"
)

// checkStrict judges the strict schemas of a request from their JSON alone.
func (api *API) checkStrict(schemas []json.RawMessage) error {
	anthropic := api.provider == schema.Anthropic
	keywords := strings.Fields(openAIKeywords)
	if anthropic {
		keywords = strings.Fields(anthropicKeywords)
	}
	var faults []error
	var optionals, unions int
	var visit func(node object, def string)
	visit = func(node object, def string) {
		fault := func(wrong bool, what string) {
			if wrong {
				faults = append(faults, fmt.Errorf("strict mode: %s in %s", what, encode(node)))
			}
		}
		for keyword := range node {
			fault(!slices.Contains(keywords, keyword), "the keyword "+keyword)
		}
		properties, _ := node["properties"].(object)
		required, listed := node["required"].([]any)
		members, _ := node["anyOf"].([]any)
		defs, _ := node["$defs"].(object)
		minItems, _ := node["minItems"].(float64)
		fault(node["type"] == nil && members == nil && node["$ref"] == nil, "no type")
		fault(node["type"] == "object" && node["additionalProperties"] != false, "an open object")
		if anthropic {
			fault(minItems > 1, "minItems above 1")
			fault(node["$ref"] == "#/$defs/"+def, "recursion")
			fault(members != nil && node["type"] != nil, "anyOf beside type")
		} else {
			fault(node["type"] == "object" && (!listed || len(required) != len(properties)), "an optional property")
			fault(node["$ref"] != nil && len(node) > 1, "a keyword beside $ref")
			fault(node["format"] == "uri", "the format uri")
		}
		optionals += len(properties) - len(required)
		unions += min(len(members), 1)
		for _, child := range slices.Concat(members, slices.Collect(maps.Values(properties)), []any{node["items"]}) {
			if child, ok := child.(object); ok {
				visit(child, def)
			}
		}
		for name, child := range defs {
			visit(child.(object), name)
		}
	}
	for _, data := range schemas {
		var root object
		if err := json.Unmarshal(data, &root); err != nil {
			return err
		}
		visit(root, "")
	}
	if anthropic && (len(schemas) > 20 || optionals > 24 || unions > 16) {
		faults = append(faults, fmt.Errorf("strict mode: %d tools with %d optional and %d union parameters",
			len(schemas), optionals, unions))
	}
	return errors.Join(faults...)
}
