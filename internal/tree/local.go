package tree

import (
	"math"
	"regexp"
	"regexp/syntax"
	"strconv"
	"strings"
	"sync"
)

// forLocalServer returns s as Ollama and llama.cpp can best use it. Ollama
// keeps little but types, enums and descriptions, so the descriptions say
// everything. llama.cpp turns the keywords into a grammar, so those that it can
// compile stay as well.
func forLocalServer(s *Schema) *Schema {
	return rewrite(spellOutRefs(s), func(node *Schema) {
		stated := *node
		node.describe(stated.restrict(func(*Schema, keyword) bool { return false }))
		node.restrict(llamaCarries)
		if node.Type == Array && node.Items == nil {
			node.Items = &Schema{Description: anyValue}
		}
		if node.IsAny() && node.Description == "" {
			node.Description = anyValue // llama.cpp reads a bare {} as an object
		}
		if node.Keys != nil {
			node.describe([]keyword{{"propertyNames", string(node.Keys.withoutDefs())}})
		}
		if node.Values != nil {
			node.describe([]keyword{{"additionalProperties", string(node.Values.withoutDefs())}})
		}
	})
}

const anyValue = "Any JSON value."

// withoutDefs returns the keywords of s as JSON, without prose or definitions.
func (s *Schema) withoutDefs() []byte {
	var e encoder
	e.schema(s)
	return e.buf
}

// spellOutRefs puts each definition in the place of its first use. Later uses
// keep the reference, for llama.cpp, and point to the first in words, for Ollama.
func spellOutRefs(s *Schema) *Schema {
	spelled := map[*Def]bool{}
	var visit func(*Schema) *Schema
	visit = func(s *Schema) *Schema {
		def := s.Ref
		if def == nil {
			return s.mapChildren(visit)
		}
		if spelled[def] {
			node := *s
			node.Type = def.Schema.Type
			node.note("Has the shape called " + def.Name + " above.")
			return &node
		}
		spelled[def] = true
		node := visit(def.Schema)
		if s.Description != "" {
			node.Description = s.Description
		}
		if s.Default != "" {
			node.Default = s.Default
		}
		if s.Examples != nil {
			node.Examples = s.Examples
		}
		node.note("This shape is called " + def.Name + ".")
		return node
	}
	return visit(s)
}

// llamaCarries reports whether llama.cpp can compile or safely ignore k.
func llamaCarries(s *Schema, k keyword) bool {
	switch k.name {
	case "minimum", "exclusiveMinimum", "maximum", "exclusiveMaximum":
		bound, _ := strconv.ParseFloat(k.value, 64)
		return s.Type != Integer || math.Abs(bound) < math.MaxInt64
	case "minLength", "maxLength", "minItems", "maxItems":
		const tooManyRepeats = 2000
		count, _ := strconv.Atoi(k.value)
		return count < tooManyRepeats
	case "pattern":
		knownSyntax := llamaPattern().MatchString(k.value) && !llamaFlags().MatchString(k.value)
		return knownSyntax && !patternHas(k.value, admitsUnescaped)
	}
	return true
}

// llamaPattern matches the patterns that keep to the syntax which llama.cpp
// converts faithfully. It refuses some of the rest, and hangs on a stray "]".
var llamaPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\^(?:` + strings.Join([]string{
		`[^\\"^$.\[\]{}(\x00-\x1f]`,  // a literal, a quantifier, "|" or ")"
		`\\[.()\[\]{}|+*?^$]`,        // an escaped operator
		`\[[^\\"^\[\]][^\\"\[\]]*\]`, // a class with no escape or negation
		`\{[0-9]+(?:,[0-9]*)?\}`,     // a count
		`\((?:\?:)?`,                 // the start of a group
	}, "|") + `)*\$$`)
})

// llamaFlags matches lazy quantifiers, flags and named groups, which it misreads.
var llamaFlags = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[*+?}]\?|\(\?[^:]`) })

// admitsUnescaped reports whether re is a class with a character that JSON must
// escape. llama.cpp would let the model write that character bare.
func admitsUnescaped(re *syntax.Regexp) bool {
	if re.Op != syntax.OpCharClass {
		return false
	}
	for i := 0; i < len(re.Rune); i += 2 {
		low, high := re.Rune[i], re.Rune[i+1]
		includes := func(c rune) bool { return low <= c && c <= high }
		if low < ' ' || includes('"') || includes('\\') {
			return true
		}
	}
	return false
}
