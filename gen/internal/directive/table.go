// Package directive reads //tool: directives and doc comments.
//
// One table says what each directive is called, where it may stand and what it
// takes. The parser, the command's help and the manual all come from it.
package directive

import (
	"strings"

	"github.com/toolgen/toolgen/gen/internal/diag"
)

// A Name is the word after "//tool:".
type Name string

// The directives.
const (
	Read        Name = "read"
	Write       Name = "write"
	Destructive Name = "destructive"
	Approve     Name = "approve"
	Rename      Name = "name"
	Param       Name = "param"
	Timeout     Name = "timeout"
	Untrusted   Name = "untrusted"
	Poll        Name = "poll"
	Title       Name = "title"
	Idempotent  Name = "idempotent"
	Tag         Name = "tag"
	Result      Name = "result"
	Request     Name = "request"

	Minimum          Name = "minimum"
	Maximum          Name = "maximum"
	ExclusiveMinimum Name = "exclusiveMinimum"
	ExclusiveMaximum Name = "exclusiveMaximum"
	MultipleOf       Name = "multipleOf"
	MinLength        Name = "minLength"
	MaxLength        Name = "maxLength"
	Pattern          Name = "pattern"
	Format           Name = "format"
	MinItems         Name = "minItems"
	MaxItems         Name = "maxItems"
	UniqueItems      Name = "uniqueItems"
	Enum             Name = "enum"

	Default  Name = "default"
	Optional Name = "optional"
	Required Name = "required"
	Inject   Name = "inject"
	Hide     Name = "hide"
	Secret   Name = "secret"
	Inline   Name = "inline"
	Schema   Name = "schema"
	Union    Name = "union"
	Only     Name = "only"
	Omit     Name = "omit"
	Field    Name = "field"
	Readonly Name = "readonly"
	Convert  Name = "convert"

	Description Name = "description"
	Example     Name = "example"
	Nolint      Name = "nolint"
	Error       Name = "error"
	Registry    Name = "registry"
	Use         Name = "use"
	Prefix      Name = "prefix"
	Output      Name = "output"
)

// A Target is a set of the kinds of declaration that a comment can stand on.
type Target uint8

// The kinds of declaration.
const (
	OnFunc Target = 1 << iota // a function, a method or an interface method
	OnParam
	OnField
	OnType
	OnConst
	OnVar
	OnPackage

	onValue = OnParam | OnField | OnType
)

// String lists the kinds in words.
func (t Target) String() string {
	var places []string
	for i, word := range []string{"function", "parameter", "field", "type", "constant", "variable", "package clause"} {
		if t&(1<<i) != 0 {
			places = append(places, word)
		}
	}
	return diag.InWords(places, "or")
}

// A Spec describes one directive.
type Spec struct {
	Name   Name
	Args   string // as the help shows them
	On     Target
	Help   string
	parse  func(*Directive) error
	repeat bool // it may stand more than once in a comment
}

// Usage returns the directive as it is written, with its arguments.
func (s Spec) Usage() string { return strings.TrimSpace(prefix + string(s.Name) + " " + s.Args) }

// A Group is a part of the table.
type Group struct {
	Title string
	Note  string
	Specs []Spec
}

// table lists every directive.
var table = []Group{
	{
		Title: "Tools",
		Note: "Exactly one of read, write and destructive makes a function, method or interface method a tool, " +
			"and its doc comment is the description. A leading context.Context is optional. Each other parameter " +
			"is an argument, named in snake_case; if the only one is a struct, its fields are the arguments. " +
			"A final error is the tool's failure, and several other results make an object.",
		Specs: []Spec{
			{Read, "", OnFunc, "A tool that changes nothing.", noArgs, false},
			{Write, "", OnFunc, "A tool that has an effect.", noArgs, false},
			{Destructive, "", OnFunc, "A write that cannot be undone. It never runs without approval.", noArgs, false},
			{Approve, "[FUNC]", OnFunc, "Needs approval: always, or when FUNC returns true. FUNC has the tool's own parameters and returns bool.", funcName(0), false},
			{Rename, "NAME", OnFunc | OnParam | OnType, "Replaces the snake_case Go name: of a tool, of a parameter's key, or of a union member's tag.", words(1, 1), false},
			{Param, "NAME TEXT", OnFunc, "Describes the parameter NAME, for a signature that stays on one line.", wordAndText, true},
			{Timeout, "DURATION", OnFunc, "Overrides the registry's timeout, as in 5s or 2m.", duration, false},
			{Untrusted, "", OnFunc, "The result holds third-party text. It is labelled as data, and later writes need approval.", noArgs, false},
			{Poll, "", OnFunc, "The same call may be repeated without counting as a lack of progress.", noArgs, false},
			{Title, "TEXT", OnFunc, "A name for people, which MCP clients show.", text, false},
			{Idempotent, "", OnFunc, "Repeating a call has no further effect, so a repeat needs no approval. MCP clients are told so.", noArgs, false},
			{Tag, "LABEL...", OnFunc, "Labels the tool, for selecting a subset and for policy.", words(1, many), true},
			{Result, "NAME...", OnFunc, "Names the results, apart from a final error. The name _ drops one.", words(1, many), false},
			{Request, "TEXT", OnFunc, "Something that a user might say when this tool is the right one. Search and tooltest.Eval use it, and no definition holds it. Repeat it for more.", text, true},
		},
	},
	{
		Title: "Constraints",
		Note: "These are JSON Schema's keywords, and every call is checked against them. Write them on the lines " +
			"above a parameter, field or type; those on a type and on its use both hold. On a slice or map, " +
			"enum and the ones for numbers and strings apply to the elements.",
		Specs: []Spec{
			{Minimum, "NUMBER", onValue, "At least NUMBER. Numbers are compared as exact decimals.", number, false},
			{Maximum, "NUMBER", onValue, "At most NUMBER.", number, false},
			{ExclusiveMinimum, "NUMBER", onValue, "More than NUMBER.", number, false},
			{ExclusiveMaximum, "NUMBER", onValue, "Less than NUMBER.", number, false},
			{MultipleOf, "NUMBER", onValue, "A whole multiple of NUMBER, as in 0.01.", positive, false},
			{MinLength, "COUNT", onValue, "At least COUNT characters (code points).", count, false},
			{MaxLength, "COUNT", onValue, "At most COUNT characters.", count, false},
			{Pattern, "REGEXP", onValue, "Holds a match of REGEXP, so anchor it with ^ and $. It is written unquoted, in the syntax that Go and ECMA-262 share.", pattern, false},
			{Format, "NAME", onValue, "One of " + formatList + ".", format, false},
			{MinItems, "COUNT", onValue, "At least COUNT elements.", count, false},
			{MaxItems, "COUNT", onValue, "At most COUNT elements.", count, false},
			{UniqueItems, "", onValue, "No two elements are equal.", noArgs, false},
			{Enum, "[VALUE...]", onValue, `One of the values; quote any that holds a space. With no values, one of the named type's exported constants, whose comments join the description. Integer constants go by name: PriorityHigh of Priority is "high".`, words(0, many), false},
		},
	},
	{
		Title: "Values",
		Note: "A value is required unless it is a pointer or a runtime.Nullable, has omitempty or omitzero, or " +
			"has a default. FUNC is a function in the file's scope, a method of the tool's receiver, or import/path.Func.",
		Specs: []Spec{
			{Default, "VALUE", onValue, "Used when the key is absent, never in place of a zero that was sent. VALUE is JSON, or bare text for a string.", text, false},
			{Optional, "", onValue, "The key may be left out.", noArgs, false},
			{Required, "", onValue, "The key must be sent.", noArgs, false},
			{Inject, "FUNC", onValue, "The host supplies the value, and the model can neither see nor set it. FUNC takes a context and returns T, (T, error) or (T, bool); if it fails, the call is denied. On a type, it holds for every parameter and top-level argument field of that type.", funcName(1), false},
			{Hide, "", OnField | OnParam, "The field is in no schema and no result, and the model cannot set it. A parameter gets its zero value.", noArgs, false},
			{Secret, "", onValue, "The value is kept out of logs, traces, events and error text. The model and a saved conversation still hold it.", noArgs, false},
			{Inline, "", OnParam, "The struct's fields join the other arguments.", noArgs, false},
			{Schema, "JSON", onValue, "The schema of a value that has its own MarshalJSON or UnmarshalJSON.", schemaText, false},
			{Union, "[KEY]", OnType, "The interface is one of the types in its package that implement it. KEY holds the member's tag, which is its snake_case name. With no KEY, the members must differ in JSON type.", words(0, 1), false},
			{Only, "PATH...", OnFunc | onValue, "Keeps just these fields, and hides the rest. On a function, it is for the result.", paths, true},
			{Omit, "PATH...", OnFunc | onValue, "Hides these fields. On a function, it is for the result.", paths, true},
			{Field, "PATH DIRECTIVE [ARGS]", OnFunc | onValue, "Puts a directive on a field that you cannot edit. On a function, PATH starts with a parameter.", fieldArgs, true},
			{Readonly, "", OnField, "The field is in results, and is never an argument.", noArgs, false},
			{Convert, "TO FROM", OnType, "The type crosses the wire as W. TO is a func(T) W, and FROM a func(W) T or func(W) (T, error). Either may be _ if it is not used.", conversion, false},
		},
	},
	{
		Title: "Other",
		Note: "To annotate a function, a type or an error that you cannot edit, put the directives on a blank " +
			"declaration, such as var _ = (*db.Queries).GetAuthor, type _ = decimal.Decimal or var _ = sql.ErrNoRows.",
		Specs: []Spec{
			{Description, "TEXT", OnFunc | onValue | OnConst, "What the model reads in place of the comment. Repeat it to continue.", text, true},
			{Example, "JSON", OnFunc | onValue, "An example of the arguments or of the value. It is checked at generation.", text, true},
			{Nolint, "RULE REASON", OnFunc | onValue | OnPackage, "Switches a lint rule off here. The reason is required.", nolint, true},
			{Error, "", OnType | OnConst | OnVar, "The model may read this error's own text, but not that of what wraps it or what it wraps.", noArgs, false},
			{Registry, "NAME", OnPackage, "Renames the generated function Tools.", identifier, false},
			{Use, "IMPORTPATH", OnPackage, "That package's blank declarations hold here too. This package's own win.", words(1, 1), true},
			{Prefix, "TEXT", OnPackage, "Starts the name of every tool that has no //tool:name.", words(1, 1), false},
			{Output, "", OnType, "The struct is a typed answer, for Loop.Output. Triage gives the variable OutputTriage.", noArgs, false},
		},
	},
}

// exclusive lists the sets of directives of which a comment may hold only one.
var exclusive = [][]Name{
	{Read, Write, Destructive},
	{Optional, Required},
	{Required, Default},
	{Inject, Hide},
}

// The table by name, and its names in order. They are set in init, because the
// row of //tool:field reads other rows.
var (
	specs = map[Name]Spec{}
	names []string
)

func init() {
	for _, group := range table {
		for _, spec := range group.Specs {
			specs[spec.Name] = spec
			names = append(names, string(spec.Name))
		}
	}
}
