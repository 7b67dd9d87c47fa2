package lint

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolgen/toolgen/internal/words"
)

var (
	combinators = []string{"allOf", "anyOf", "oneOf"}
	jsonTypes   = words.NewSet("array boolean integer null number object string")
)

// A schemaReader turns one tool's JSON Schema into parameters.
type schemaReader struct {
	root    *value
	targets map[*value]Param // what each reference points to, less its properties
	depth   int              // references being followed
}

// fill adds to p what the schema s says of the value at path.
func (r *schemaReader) fill(p *Param, s *value, path string) {
	if !s.is('{') {
		return
	}
	p.Description = cmp.Or(p.Description, s.get("description").str())
	p.Format = cmp.Or(p.Format, s.get("format").str())
	p.Pattern = cmp.Or(p.Pattern, s.get("pattern").str())
	for _, name := range typeNames(s) {
		if name == "array" {
			p.Array = true
		} else if name != "null" {
			p.Type = cmp.Or(p.Type, name)
		}
	}
	for _, v := range s.get("enum").children() {
		p.Enum = append(p.Enum, v.text)
	}
	if v := s.get("const"); v != nil {
		p.Enum = append(p.Enum, v.text)
	}

	required := requiredNames(s)
	for _, prop := range s.get("properties").children() {
		child := Param{Name: prop.key, Path: childPath(path, prop.key), Required: required[prop.key], Pos: prop.pos}
		r.fill(&child, prop, child.Path)
		p.Params = append(p.Params, child)
	}
	r.fill(p, s.get("items"), path+"/*")
	var entry Param
	r.fill(&entry, s.get("additionalProperties"), path+"/*")
	p.Params = append(p.Params, entry.Params...)
	for _, key := range combinators {
		for _, branch := range s.get(key).children() {
			r.fill(p, branch, path)
		}
	}
	if target := resolve(r.root, s.get("$ref").str()); target != nil && r.depth < maxDepth {
		r.follow(p, target, path)
	}
}

// follow adds the target of a reference to p. Only its first use gets the
// target's properties, so each is checked once, however the references loop.
func (r *schemaReader) follow(p *Param, target *value, path string) {
	def, seen := r.targets[target]
	if !seen {
		r.targets[target] = Param{}
		r.depth++
		r.fill(&def, target, path)
		r.depth--
		p.Params = append(p.Params, def.Params...)
		def.Params = nil
		r.targets[target] = def
	}
	p.Description = cmp.Or(p.Description, def.Description)
	p.Format = cmp.Or(p.Format, def.Format)
	p.Pattern = cmp.Or(p.Pattern, def.Pattern)
	p.Type = cmp.Or(p.Type, def.Type)
	p.Array = p.Array || def.Array
	if p.Enum == nil {
		p.Enum = slices.Clip(def.Enum)
	}
}

// typeNames returns the schema's types. Gemini writes them in capitals.
func typeNames(s *value) []string {
	kind := s.get("type")
	if kind.is('"') {
		return []string{strings.ToLower(kind.text)}
	}
	var names []string
	for _, v := range kind.children() {
		names = append(names, strings.ToLower(v.text))
	}
	return names
}

func requiredNames(s *value) words.Set {
	names := words.Set{}
	for _, v := range s.get("required").children() {
		names[v.text] = true
	}
	return names
}

func childPath(path, key string) string { return string(jsontext.Pointer(path).AppendToken(key)) }

// resolve returns what a local reference points to, or nil.
func resolve(root *value, ref string) *value {
	pointer, local := strings.CutPrefix(ref, "#")
	if !local {
		return nil
	}
	v := root
	for key := range jsontext.Pointer(pointer).Tokens() {
		if i, err := strconv.Atoi(key); err == nil && v.is('[') && 0 <= i && i < len(v.items) {
			v = v.items[i]
		} else {
			v = v.get(key)
		}
	}
	return v
}

// A refusalFinder looks for what providers refuse outside their strict modes.
type refusalFinder []refusal

func (f *refusalFinder) add(path string, at *value, format string, args ...any) {
	*f = append(*f, refusal{path, at.pos, fmt.Sprintf(format, args...)})
}

func refusals(root *value) []refusal {
	var f refusalFinder
	switch {
	case !slices.Equal(typeNames(root), []string{"object"}):
		f.add("", root, `providers refuse an input schema that is not an object; write "type": "object" and put the arguments under "properties"`)
	case root.get("properties") == nil:
		f.add("", root, `OpenAI refuses an input schema without "properties"; write "properties": {} for a tool that takes no arguments`)
	}
	for _, key := range combinators {
		if v := root.get(key); v != nil {
			f.add("", v, "Anthropic refuses %q at the root of an input schema; move it into a property, or split the tool", key)
		}
	}
	f.walk(root, "")
	return f
}

func (f *refusalFinder) walk(s *value, path string) {
	if !s.is('{') {
		return
	}
	for _, name := range typeNames(s) {
		if !jsonTypes.Has(name) {
			f.add(path, s.get("type"), "Anthropic refuses the type %q, which JSON Schema does not have; write string, number, integer, boolean, object or array", name)
		}
		if name == "array" && s.get("items") == nil {
			f.add(path, s, `OpenAI refuses an array without "items"; add the schema of its elements`)
		}
	}
	if v := s.get("items"); v.is('[') {
		f.add(path, v, `Anthropic reads JSON Schema 2020-12, where "items" is one schema; write one, or use an object in place of the tuple`)
	}
	for _, key := range []string{"exclusiveMinimum", "exclusiveMaximum"} {
		if v := s.get(key); v.is('t') || v.is('f') {
			f.add(path, v, "Anthropic reads JSON Schema 2020-12, where %q is a number; write the bound itself", key)
		}
	}
	if v := s.get("required"); v != nil && !v.is('[') {
		f.add(path, v, `Anthropic reads JSON Schema 2020-12, where "required" is a list; name the property in the "required" of its object`)
	}

	for _, prop := range s.get("properties").children() {
		f.walk(prop, childPath(path, prop.key))
	}
	f.walk(s.get("items"), path+"/*")
	f.walk(s.get("additionalProperties"), path+"/*")
	for _, key := range slices.Concat(combinators, []string{"prefixItems", "$defs", "definitions"}) {
		for _, sub := range s.get(key).children() {
			f.walk(sub, path)
		}
	}
}
