package describe

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/toolgen/toolgen/gen/internal/directive"
	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/internal/tree"
)

// This file states the rules of go-playground/validator, which Gin's binding tag
// has too, as keywords of a schema. The aim is that no call runs with a value that
// the validator would refuse. So a rule is either stated or handed back as unread,
// and a key that may be left out becomes required if its zero value breaks a rule.

// A subject is what the rules are about: a field or, after "dive", its elements
// or its keys.
type subject struct {
	schema *tree.Schema // without null
	goType *model.Type
	depth  int // how many dives there have been
}

// applyRules narrows p by the rules in one tag of its field, and returns those
// that no keyword can state.
func (b *builder) applyRules(p *tree.Property, field *model.Field, rules []string, at place) (unread []string) {
	current := subject{withoutNull(p.Schema), field.Type, 0}
	var values subject // of a map, while the rules are about its keys
	omitsEmpty := false
	for i, rule := range rules {
		ok := true
		switch rule {
		case "omitempty", "omitnil", "omitzero":
			if current.depth == 0 && !slices.Contains(rules[:i], "required") {
				p.Required, omitsEmpty = false, true
			}
		case "dive":
			values, ok = current.elements()
			if ok && i+1 < len(rules) && rules[i+1] == "keys" {
				current = current.keys()
			} else {
				current = values
			}
			if !ok {
				return append(unread, strings.Join(rules[i:], ","))
			}
		case "endkeys":
			if values.schema != nil {
				current = values
			}
		case "", "keys", "structonly", "nostructlevel":
		case "required":
			ok = b.require(p, field, current, rules[i+1:], at)
		default:
			var stated directive.Set
			stated, ok = current.state(rule, at)
			if ok && current.depth == 0 && !omitsEmpty && refusesZero(stated, current) {
				p.Required = true
			}
			b.applyStated(stated, field, current)
		}
		if !ok {
			unread = append(unread, rule)
		}
	}
	return unread
}

func (b *builder) applyStated(stated directive.Set, field *model.Field, s subject) {
	for _, d := range stated {
		// A directive about an array is about the outermost one.
		aboutInnerArray := s.depth > 0 && s.schema.Type == tree.Array
		switch {
		case overruled(d.Name, field) && !aboutInnerArray:
		case d.Name == directive.Enum:
			b.enum(s.schema, d, s.goType.Core())
		default:
			b.narrow(s.schema, d, s.goType)
		}
	}
}

// elements returns the elements of an array or the values of a map, if s is one.
func (s subject) elements() (subject, bool) {
	t, inner := s.goType.Core(), s.schema.Items
	if t.Kind == model.Map && s.schema.Type == tree.Object {
		inner = s.schema.Values
		if inner == nil {
			inner = &tree.Schema{} // they are of any type, so no rule will be stated
		}
	}
	if inner == nil || t.Elem == nil {
		return subject{}, false
	}
	return subject{withoutNull(inner), t.Elem, s.depth + 1}, true
}

// keys returns the keys of s, a map.
func (s subject) keys() subject {
	t := s.goType.Core()
	if t.Kind != model.Map {
		return subject{&tree.Schema{}, t, s.depth + 1}
	}
	if s.schema.Keys == nil {
		s.schema.Keys = &tree.Schema{Type: tree.String}
	}
	return subject{s.schema.Keys, t.Key, s.depth + 1}
}

// isPlain reports whether the value is not behind a pointer or the like. For the
// validator, a pointer that is not nil is present, even if it points to zero.
func (s subject) isPlain() bool { return s.goType.Bare() == s.goType.Core() }

// isText reports whether the validator sees the string that the model sends.
func (s subject) isText() bool {
	changed := func(t *model.Type) bool {
		return t.Kind == model.Quoted || (t.Kind == model.Converted && !t.TakesNull)
	}
	return s.goType.Core().Kind == model.String && !slices.ContainsFunc(s.goType.Layers(), changed)
}

func (s subject) isNumber() bool {
	return s.schema.Type == tree.Integer || s.schema.Type == tree.Numeric
}

// require applies the rule "required", which asks for a value other than zero,
// and reports whether it could. The later rules of the tag may see to that.
func (b *builder) require(p *tree.Property, field *model.Field, s subject, later []string, at place) bool {
	if s.depth == 0 {
		p.Required = true
	}
	if !s.isPlain() {
		return true
	}
	var stated directive.Set
	for _, rule := range later {
		if rule == "dive" {
			break
		}
		more, _ := s.state(rule, at)
		stated = append(stated, more...)
	}
	if refusesZero(stated, s) {
		return true
	}

	switch s.goType.Core().Kind {
	case model.String:
		if acceptsZero(s.schema) {
			b.applyStated(newDirectives(at, directive.MinLength, "1"), field, s)
		}
	case model.Bool:
		b.applyStated(newDirectives(at, directive.Enum, "true"), field, s)
	case model.Uint:
		b.applyStated(newDirectives(at, directive.Minimum, "1"), field, s)
	case model.Int, model.Float32, model.Float64, model.Duration, model.NamedInt:
		if s.isNumber() && (!acceptsZero(s.schema) || s.depth > 0) {
			return !acceptsZero(s.schema)
		}
		if s.depth > 0 {
			return false
		}
		field.NotZero = true
		if s.isNumber() {
			p.Schema = withSentence(p.Schema, "It must not be 0.")
		}
	}
	return true
}

// refusesZero reports whether the validator refuses the zero value of s, by the
// rules that stated stands for. A nil pointer breaks every rule.
func refusesZero(stated directive.Set, s subject) bool {
	if stated == nil {
		return false
	}
	alone := &tree.Schema{Type: s.schema.Type}
	for _, d := range stated {
		if d.Name == directive.Enum {
			alone.Enum = d.Words
		} else {
			keywords[d.Name].narrow(alone, d)
		}
	}
	return s.goType.Bare().Kind == model.Pointer || !acceptsZero(alone)
}

// acceptsZero reports whether s takes the zero value of its JSON type.
func acceptsZero(s *tree.Schema) bool {
	zeros := map[tree.Type]string{
		tree.String: `""`, tree.Integer: "0", tree.Numeric: "0", tree.Boolean: "false", tree.Array: "[]",
	}
	parsed, err := tree.Parse(s.Source())
	return misfit(parsed, err, zeros[s.Type]) == ""
}

// newDirectives returns the one directive with the name and arguments, or nil if
// those are malformed.
func newDirectives(at place, name directive.Name, args string) directive.Set {
	d, err := directive.New(name, args, at.pos)
	if err != nil {
		return nil
	}
	return directive.Set{d}
}

// state returns the directives that say of s what a rule such as "max=5" does,
// and reports whether there are any that do.
func (s subject) state(rule string, at place) (directive.Set, bool) {
	if strings.Contains(rule, "|") { // either of two rules
		return nil, false
	}
	name, param, _ := strings.Cut(rule, "=")
	param = strings.NewReplacer("0x2C", ",", "0x7C", "|").Replace(param)

	var stated directive.Set
	add := func(name directive.Name, args string) bool {
		d := newDirectives(at, name, args)
		stated = append(stated, d...)
		return d != nil
	}
	var ok bool
	switch {
	case name == "oneof" && (s.isText() || s.isNumber()):
		stated, ok = enumOf(at, oneofValue.FindAllString(param, -1)), param != ""
	case name == "eq" && (s.isText() || s.schema.Type == tree.Boolean):
		stated, ok = enumOf(at, []string{param}), true
	case s.isNumber():
		ok = stateNumber(name, param, add)
	case s.schema.Type == tree.Array && name == "unique":
		ok = param == "" && add(directive.UniqueItems, "")
	case s.schema.Type == tree.Array:
		ok = stateCount(name, param, directive.MinItems, directive.MaxItems, add)
	case s.schema.Type == tree.Boolean:
		ok = name == "boolean"
	case s.isText():
		ok = stateCount(name, param, directive.MinLength, directive.MaxLength, add) || stateText(name, param, add)
	case s.schema.Type == tree.String: // such as a UUID, whose length is not that of its text
		ok = stateText(name, param, add)
	}
	if !ok {
		return nil, false
	}
	return stated, true
}

var oneofValue = regexp.MustCompile(`'[^']*'|\S+`)

func enumOf(at place, values []string) directive.Set {
	for i, value := range values {
		values[i] = strings.ReplaceAll(value, "'", "")
	}
	return directive.Set{{Name: directive.Enum, Pos: at.pos, Text: strings.Join(values, " "), Words: values}}
}

// An adder adds a directive to those of a rule, and reports whether it is well formed.
type adder func(name directive.Name, args string) bool

func stateNumber(rule, param string, add adder) bool {
	between := func(least, most string) bool { return add(directive.Minimum, least) && add(directive.Maximum, most) }
	switch rule {
	case "min", "gte":
		return add(directive.Minimum, param)
	case "max", "lte":
		return add(directive.Maximum, param)
	case "gt":
		return add(directive.ExclusiveMinimum, param)
	case "lt":
		return add(directive.ExclusiveMaximum, param)
	case "eq", "len":
		return between(param, param)
	case "latitude":
		return between("-90", "90")
	case "longitude":
		return between("-180", "180")
	case "port":
		return between("1", "65535")
	}
	return rule == "number" || rule == "numeric"
}

// stateCount states a bound on the length of a string or an array.
func stateCount(rule, param string, least, most directive.Name, add adder) bool {
	n, err := strconv.Atoi(param)
	if err != nil {
		return false
	}
	switch rule {
	case "min", "gte":
		return add(least, param)
	case "max", "lte":
		return add(most, param)
	case "gt":
		return add(least, strconv.Itoa(n+1))
	case "lt":
		return add(most, strconv.Itoa(n-1))
	case "eq", "len":
		return add(least, param) && add(most, param)
	}
	return false
}

func stateText(rule, param string, add adder) bool {
	literal := regexp.QuoteMeta(param)
	switch rule {
	case "startswith":
		return add(directive.Pattern, "^"+literal)
	case "endswith":
		return add(directive.Pattern, literal+"$")
	case "contains", "containsrune":
		return add(directive.Pattern, literal)
	case "containsany":
		return add(directive.Pattern, "["+classOf(param)+"]")
	case "excludesall", "excludesrune":
		return add(directive.Pattern, "^[^"+classOf(param)+"]*$")
	case "datetime":
		format := map[string]string{time.DateOnly: "date", time.RFC3339: "date-time", time.RFC3339Nano: "date-time"}[param]
		return format != "" && add(directive.Format, format)
	}
	text, known := textRules[rule]
	return known && (text.format == "" || add(directive.Format, text.format)) &&
		(text.pattern == "" || add(directive.Pattern, text.pattern))
}

// classOf returns characters as the inside of a class in a pattern.
func classOf(characters string) string {
	return strings.NewReplacer(`\`, `\\`, `]`, `\]`, `[`, `\[`, `^`, `\^`, `-`, `\-`).Replace(characters)
}

const (
	hexDigit = `[0-9a-fA-F]`
	uuidEnd  = `[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}$`
	uuidHead = `^[0-9a-f]{8}-[0-9a-f]{4}-`
)

// textRules are the rules for a string that take no parameter.
var textRules = map[string]struct{ format, pattern string }{
	"email":            {format: "email"},
	"url":              {format: "uri"},
	"uri":              {format: "uri"},
	"http_url":         {format: "uri", pattern: `^https?://[^/?#]`},
	"https_url":        {format: "uri", pattern: `^https://[^/?#]`},
	"hostname":         {format: "hostname", pattern: `^[a-zA-Z]`},
	"hostname_rfc1123": {format: "hostname"},
	"fqdn":             {format: "hostname", pattern: `\.[a-zA-Z][a-zA-Z0-9]*$`},
	"ipv4":             {format: "ipv4"},
	"ipv6":             {format: "ipv6"},
	"uuid":             {format: "uuid"},
	"uuid_rfc4122":     {format: "uuid"},
	"uuid4":            {format: "uuid", pattern: uuidHead + "4" + uuidEnd},
	"uuid5":            {format: "uuid", pattern: uuidHead + "5" + uuidEnd},
	"uuid7":            {format: "uuid", pattern: uuidHead + "7" + uuidEnd},
	"ulid":             {pattern: `^[0-7][A-HJKMNP-TV-Za-hjkmnp-tv-z0-9]{25}$`},
	"alpha":            {pattern: `^[a-zA-Z]+$`},
	"alphaspace":       {pattern: `^[a-zA-Z ]+$`},
	"alphanum":         {pattern: `^[a-zA-Z0-9]+$`},
	"alphanumspace":    {pattern: `^[a-zA-Z0-9 ]+$`},
	"ascii":            {pattern: `^[\x00-\x7F]*$`},
	"printascii":       {pattern: `^[ -~]*$`},
	"number":           {pattern: `^[0-9]+$`},
	"numeric":          {pattern: `^[-+]?[0-9]+(\.[0-9]+)?$`},
	"hexadecimal":      {pattern: `^(0[xX])?` + hexDigit + `+$`},
	"hexcolor":         {pattern: `^#(` + hexDigit + `{3,4}|` + hexDigit + `{6}|` + hexDigit + `{8})$`},
	"e164":             {pattern: `^\+[1-9][0-9]{7,14}$`},
	"md5":              {pattern: `^[0-9a-f]{32}$`},
	"sha256":           {pattern: `^[0-9a-f]{64}$`},
	"base64":           {pattern: `^([A-Za-z0-9+/]{4})*([A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=|[A-Za-z0-9+/]{4})$`},
}
