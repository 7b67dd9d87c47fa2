package conformance

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/runtime/schema"
)

// A signedTurn is reasoning that the server has issued, and expects back.
type signedTurn struct {
	reasoning string
	before    request
}

var callID = regexp.MustCompile(`^[a-zA-Z0-9_-]{1,64}$`)

// check applies the rules that do not depend on how an API spells a request.
func (s *Server) check(r request) error {
	if err := s.api.checkHistory(r.entries); err != nil {
		return err
	}
	for i, turn := range s.signed {
		if r.hasToken && i == len(s.signed)-1 {
			break
		}
		sent := slices.ContainsFunc(r.all(reasoning), func(e entry) bool { return canonical([]byte(e.text)) == turn.reasoning })
		stale := s.api.provider == schema.Anthropic && (turn.before.system != r.system || !bytes.Equal(turn.before.tools, r.tools))
		if stale && sent {
			return errors.New("a thinking block is bound to other tools or another system prompt")
		}
		if !stale && !sent {
			return fmt.Errorf("reasoning was lost or changed: %s", turn.reasoning)
		}
	}
	return s.api.checkStrict(r.strict)
}

func (api *API) checkHistory(entries []entry) error {
	var open []entry // calls that await their results
	used := map[string]bool{}
	for i, e := range entries {
		answering := i > 0 && entries[i-1].kind == result
		if len(open) > 0 && e.kind != result && (answering || e.kind == userText) {
			break
		}
		switch e.kind {
		case userText, modelText:
			if strings.TrimSpace(e.text) == "" {
				return errors.New("a text is empty")
			}
		case call:
			optional := api.provider == schema.Gemini && e.id == ""
			if !optional && (!callID.MatchString(e.id) || used[e.id]) {
				return fmt.Errorf("the call ID %q is malformed or repeated", e.id)
			}
			if !json.Valid([]byte(e.text)) || e.text[0] != '{' {
				return fmt.Errorf("the arguments %q are not a JSON object", e.text)
			}
			used[e.id], open = true, append(open, e)
		case result:
			if len(open) == 0 || open[0].id != e.id || e.name != "" && open[0].name != e.name {
				return fmt.Errorf("the result for %q answers no call, or is out of order", e.id)
			}
			if api.oneMessage && answering && entries[i-1].message != e.message {
				return errors.New("a turn's results are spread over several messages")
			}
			if strings.TrimSpace(e.text) == "" {
				return errors.New("a result is empty")
			}
			open = open[1:]
		}
	}
	if len(open) > 0 {
		return fmt.Errorf("the call %q is not followed by its result", open[0].id)
	}
	return nil
}

// What each strict mode is documented to take.
const (
	strictKeywords    = "type description properties required additionalProperties items anyOf enum $ref $defs format pattern minItems"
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
		faults = append(faults, fmt.Errorf("strict mode: %d tools with %d optional and %d union parameters", len(schemas), optionals, unions))
	}
	return errors.Join(faults...)
}
