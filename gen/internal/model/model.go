// Package model is the plain data that passes between the generator's stages:
// load builds it from Go source, describe adds the schemas, and emit prints it.
package model

import (
	"go/token"
	"strings"
	"time"

	"github.com/toolgen/toolgen/gen/internal/directive"
	"github.com/toolgen/toolgen/internal/tree"
	"github.com/toolgen/toolgen/runtime/wire"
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

	// Outputs are the typed answers, sorted by name. Each is a tool that only has
	// arguments: its Func is the type, and its Name that of the generated variable.
	Outputs []*Tool

	// What the runtime needs to write a value whose type it meets only at run time.
	Guards  []wire.Guard
	Writers []*Type

	Declared Names // in the package's scope, in any build
	Imported Names // in any file's scope, which the package's may not repeat
}

// Generates reports whether there is anything to generate for p.
func (p *Package) Generates() bool { return len(p.Tools)+len(p.Outputs) > 0 }

// A Tool is one annotated function.
type Tool struct {
	// Its Input, Output and Examples are nil until describe has run.
	tree.Tool

	Label   string         // for generated names: the function's own name, if the user chose that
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

	Returns      []Return // one for each of the function's results
	Result       *Result  // nil if it returns no value
	StatedOutput bool     // a //tool:schema is part of Output, so nothing yet shows that it is true

	WholeOutput *tree.Schema // Output before it was cut back to its budget
}

// ReturnsJSON reports whether t has a result that is not media, and so has a Type.
func (t *Tool) ReturnsJSON() bool { return t.Result != nil && t.Result.Media == NoMedia }

// A Receiver is a type whose methods are tools.
type Receiver struct {
	Name string
	Go   Spelling
}

// A Func is a function, or a method of a tool's receiver.
type Func struct {
	Ident
	Receiver *Receiver // nil for a function
	TypeArgs Spelling  // of a generic function, with their brackets
	Display  string    // for messages and comments, such as "db.Queries.GetAuthor"
}

// A Param is one parameter of a tool's function.
type Param struct {
	Name     string // of the field that holds it during a call; see CallMembers
	Go       Spelling
	Context  bool
	Variadic bool
	Omitted  bool // it is variadic, and the call passes nothing for it
	Allocate bool // a pointer that must not be nil, even if no key reaches it
}

// CallMembers are the names that the struct for a call uses for itself.
var CallMembers = []string{
	"receiver", "result", "Read", "Inject", "Secrets", "NeedsApproval", "Run", "Write", "Media", "ResultTypes",
}

// An Injection is a value that the host supplies.
type Injection struct {
	Key     string // what the argument would have been called
	Path    []Step // from the parameters
	Func    Func
	Failure Failure
	Address bool // the place is a pointer to what Func returns
	Secrecy Secrecy
}

// A Secrecy says how much of a value is secret.
type Secrecy int

// The degrees of secrecy.
const (
	NotSecret Secrecy = iota
	PartlySecret
	WhollySecret
)

// A Failure says how a function reports that it has no value.
type Failure int

// The second results that an injecting function may have.
const (
	NeverFails Failure = iota
	FailsWithError
	FailsWithFalse
)

// A Return says what becomes of one of a function's results.
type Return struct {
	Role  Role
	Field string // of the Result's struct, if that is made of several results
}

// A Role is what a result is for.
type Role int

// The roles of a result.
const (
	Dropped Role = iota
	Kept         // it is the tool's result, or a part of it
	Found        // a bool; false is the error "not found"
	Failed       // the final error
)

// A Result is the value that a tool returns.
type Result struct {
	Value
	Go       Spelling
	Media    MediaShape // if not NoMedia, Value is unset
	Iterator Iterator   // if not NoIterator, Value is a slice of its elements
	Combined bool       // it is a struct made of several results
}

// An Iterator says whether a tool returns its elements one by one.
type Iterator int

// The iterators that a tool may return.
const (
	NoIterator Iterator = iota
	Seq                 // iter.Seq[T]
	Seq2                // iter.Seq2[T, error]
)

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

// A Spelling is a Go type or value as source code, without the choice of import names.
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
