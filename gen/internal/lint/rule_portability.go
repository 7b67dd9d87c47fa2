package lint

import (
	"go/token"
	"regexp"
	"slices"
	"strconv"

	"github.com/toolgen/toolgen/internal/jsondoc"
	"github.com/toolgen/toolgen/internal/tree"
	"github.com/toolgen/toolgen/internal/words"
)

var (
	// argumentName is Anthropic's rule, which it applies at the top level only.
	argumentName = regexp.MustCompile(`^[a-zA-Z0-9_.-]{1,64}$`)
	jsonTypes    = words.NewSet("array boolean integer null number object string")
)

func portability(p *pass) {
	type fullName struct{ namespace, name string }
	seen := map[fullName]bool{}
	for t := range p.tools() {
		if !t.fromJSON {
			continue // the generator refuses a bad or repeated name, whatever is switched off
		}
		if tree.CheckName(t.Name) != nil {
			p.report(t, t.NamePos, "not every provider accepts the tool name %q; "+
				"use a name of at most 64 ASCII letters, digits, _ and -, starting with a letter or _", t.Name)
		}
		name := fullName{t.namespace, t.Name}
		if seen[name] {
			p.report(t, t.NamePos, "two tools are named %q, and a request may hold each name once; rename one", t.Name)
		}
		seen[name] = true
		for _, r := range t.refusals {
			finding := p.report(t, r.pos, "%s", r.message)
			finding.Path = r.path
		}
	}
	for t, at := range p.arguments() {
		if at.parent == nil && !argumentName.MatchString(at.Name) {
			p.reportParam(t, at, "Anthropic refuses the argument name %q; "+
				"use 1 to 64 ASCII letters, digits, _, . and -%s",
				at.Name, t.remedy(", in a json tag or with //tool:name", ""))
		}
	}
}

// A refusal is a part of a schema for which a provider refuses the request,
// even outside its strict mode.
type refusal struct {
	path    string
	pos     token.Position
	message string
}

type refusalList []refusal

func (l *refusalList) add(path string, at *jsondoc.Value, message string) {
	*l = append(*l, refusal{path, at.Pos, message})
}

// refusals returns what providers refuse in an input schema, which may be nil.
func refusals(root *jsondoc.Value) []refusal {
	var l refusalList
	switch {
	case root == nil:
		return nil
	case !slices.Equal(typeNames(root), []string{"object"}):
		l.add("", root, `providers refuse an input schema that is not an object; `+
			`write "type": "object" and put the arguments under "properties"`)
	case root.Get("properties") == nil:
		l.add("", root, `OpenAI refuses an input schema without "properties"; `+
			`write "properties": {} for a tool that takes no arguments`)
	}
	for _, key := range combinators {
		if v := root.Get(key); v != nil {
			l.add("", v, "Anthropic refuses "+strconv.Quote(key)+" at the root of an input schema; "+
				"move it into a property, or split the tool")
		}
	}
	l.check(root, "")
	return l
}

// check adds the refusals in s and in every schema within it, used or not.
func (l *refusalList) check(s *jsondoc.Value, path string) {
	if !s.Is('{') {
		return
	}
	for _, name := range typeNames(s) {
		if !jsonTypes.Has(name) {
			l.add(path, s.Get("type"), "Anthropic refuses the type "+strconv.Quote(name)+
				", which JSON Schema does not have; write string, number, integer, boolean, object or array")
		}
		if name == "array" && s.Get("items") == nil {
			l.add(path, s, `OpenAI refuses an array without "items"; add the schema of its elements`)
		}
	}
	const dialect = "Anthropic reads JSON Schema 2020-12, where "
	if v := s.Get("items"); v.Is('[') {
		l.add(path, v, dialect+`"items" is one schema; write one, or use an object in place of the tuple`)
	}
	for _, key := range []string{"exclusiveMinimum", "exclusiveMaximum"} {
		if v := s.Get(key); v.Is('t') || v.Is('f') {
			l.add(path, v, dialect+strconv.Quote(key)+" is a number; write the bound itself")
		}
	}
	if v := s.Get("required"); v != nil && !v.Is('[') {
		l.add(path, v, dialect+`"required" is a list; name the property in the "required" of its object`)
	}

	for _, property := range s.Get("properties").Children() {
		l.check(property, childPath(path, property.Key))
	}
	l.check(s.Get("items"), path+"/*")
	l.check(s.Get("additionalProperties"), path+"/*")
	for _, key := range slices.Concat(combinators, []string{"prefixItems", "$defs", "definitions"}) {
		for _, sub := range s.Get(key).Children() {
			l.check(sub, path)
		}
	}
}
