// Package model is the plain data that passes between the generator's stages:
// load builds it from Go source, describe adds the schemas, and emit prints it.
package model

import (
	"go/token"
	"strings"
	"time"

	"github.com/toolgen/toolgen/gen/internal/directive"
	"github.com/toolgen/toolgen/internal/tree"
)

// The files that toolgen writes into a package's directory.
const (
	GoFile   = "tools.gen.go"
	JSONFile = "tools.gen.json"
)

// RuntimePath is the import path of the runtime.
const RuntimePath = "github.com/toolgen/toolgen/runtime"

// A Package is one Go package and its tools.
type Package struct {
	Name, Path, Dir string

	Registry  string      // the name of the function that returns the tools
	Tools     []*Tool     // sorted by name
	Receivers []*Receiver // sorted by type name
	Errors    []PublicError
	Nolint    []string // the rules that are off for the whole package

	// Hidden and Secret list fields in the form that wire.Guarded takes.
	Hidden, Secret []string

	Declared Names // in the package's scope, in any build
	Imported Names // in any file's scope, which the package's may not repeat
}

// A Tool is one annotated function.
type Tool struct {
	// Its Input, Output and Examples are nil until describe has run.
	tree.Tool

	Pos     token.Position // of the function's name
	DocPos  token.Position
	Notes   directive.Set
	Poll    bool
	Timeout time.Duration
	Tags    []string

	Requests []string // what a user might say when this is the right tool

	Func       Func
	Params     []Param
	Args       Field // a struct; its Path is empty unless one parameter is the whole of it
	Injections []Injection

	AlwaysApprove bool
	ApproveIf     *Func

	Result       *Result // nil if it returns no value
	ReturnsError bool
	StatedOutput bool // a //tool:schema is part of Output, so nothing yet shows that it is true
}

// A Receiver is a type whose methods are tools.
type Receiver struct {
	Name string
	Go   Spelling
}

// A Func is a function, or a method of a tool's receiver.
type Func struct {
	Ident
	Receiver *Receiver // nil for a function
}

// A Param is one parameter of a tool's function.
type Param struct {
	Name     string // of the field that holds it during a call; see CallMembers
	Go       Spelling
	Context  bool
	Variadic bool
	Allocate bool // a pointer that must not be nil, even if no key reaches it
}

// CallMembers are the names that the struct for a call uses for itself.
var CallMembers = []string{"receiver", "result", "Read", "Inject", "NeedsApproval", "Run", "Write", "Media"}

// An Injection is a value that the host supplies.
type Injection struct {
	Key     string // what the argument would have been called
	Path    []Step // from the parameters
	Func    Func
	Failure Failure
	Address bool // the place is a pointer to what Func returns
}

// A Failure says how a function reports that it has no value.
type Failure int

// The second results that an injecting function may have.
const (
	NeverFails Failure = iota
	FailsWithError
	FailsWithFalse
)

// A Result is the value that a tool returns.
type Result struct {
	Value
	Go    Spelling
	Media MediaShape // if not NoMedia, Value is unset
}

// A MediaShape says how a tool returns images or files.
type MediaShape int

// The result types that hold media.
const (
	NoMedia MediaShape = iota
	OneMedia
	MediaPointer
	MediaSlice
)

// A PublicError is an error whose text the model may read.
type PublicError struct {
	Go     Spelling
	IsType bool // else it is a variable
}

// An Ident is a name declared at the top level of a package.
type Ident struct {
	Path    string // "" for a predeclared name
	Package string
	Name    string
}

// A Spelling is a Go type or value as source code, less the choice of import names.
type Spelling []Token

// A Token is an identifier or, if Text is set, any other source text.
type Token struct {
	Ident Ident
	Text  string
}

// String returns s with each package's import path, for sorting and comparing.
func (s Spelling) String() string {
	var out strings.Builder
	for _, t := range s {
		out.WriteString(t.Text + t.Ident.Name + " " + t.Ident.Path)
	}
	return out.String()
}
