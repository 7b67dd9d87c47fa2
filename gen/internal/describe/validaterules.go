package describe

import (
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/toolgen/toolgen/gen/internal/directive"
	"github.com/toolgen/toolgen/internal/tree"
)

// This file says what each rule of a validate tag means. A new rule goes in the
// function for its JSON type or, for a kind of string, in textRules.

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
	case "excludes":
		return utf8.RuneCountInString(param) == 1 && stateText("excludesrune", param, add)
	case "datetime":
		rule += "=" + param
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

// textRules are the rules for a string that take no parameter, or a layout.
var textRules = map[string]struct{ format, pattern string }{
	"datetime=" + time.DateOnly:    {format: "date"},
	"datetime=" + time.RFC3339:     {format: "date-time"},
	"datetime=" + time.RFC3339Nano: {format: "date-time"},
	"datetime=" + time.TimeOnly:    {pattern: `^([01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9]$`},
	"datetime=15:04":               {pattern: `^([01][0-9]|2[0-3]):[0-5][0-9]$`},
	"datetime=2006-01":             {pattern: `^[0-9]{4}-(0[1-9]|1[0-2])$`},

	"boolean":          {pattern: `^([01tTfF]|true|TRUE|True|false|FALSE|False)$`},
	"mongodb":          {pattern: `^[0-9a-f]{24}$`},
	"sha384":           {pattern: `^[0-9a-f]{96}$`},
	"sha512":           {pattern: `^[0-9a-f]{128}$`},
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
