package load

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/mod/module"

	"github.com/toolgen/toolgen/gen/internal/diag"
	"github.com/toolgen/toolgen/gen/internal/directive"
	"github.com/toolgen/toolgen/gen/internal/model"
)

// An index holds the comments of a package by what they stand on. It comes from
// the syntax alone.
type index struct {
	notes        map[token.Pos]note // by the position of the declared name
	clause       directive.Set      // on the package clause, in any file
	tools        []toolDecl
	outputs      []*ast.TypeSpec // those marked //tool:output
	blankTypes   []*ast.TypeSpec // type _ = T
	publicErrors []errorDecl

	structs []structDecl
	derived model.Names // the types, local ones too, that are not declared with a struct of their own

	hasDirectives bool          // an annotated unit may only mention one
	packageWide   directive.Set // those that shape the output even if no tool uses their declaration
	nolints       directive.Set // on anything
	namedPaths    []string      // the packages that directives may name, which no file need import
}

// generates reports whether there is anything to generate for the package.
func (x *index) generates() bool { return len(x.tools)+len(x.outputs) > 0 }

// A note is the comments on one declaration.
type note struct {
	prose string
	pos   token.Position // of the first line
	diags diag.List      // the mistakes in its directives
	directive.Set
}

// effects are the directives that make a tool.
var effects = []directive.Name{directive.Read, directive.Write, directive.Destructive}

// A toolDecl is a function, a method or a blank variable that declares an effect.
type toolDecl struct {
	name   *ast.Ident
	value  ast.Expr // of a blank variable
	file   *file
	note   note
	params []note // nil for a blank variable
}

// goName returns what the source calls the tool's function.
func (d toolDecl) goName() string {
	if d.value != nil {
		return types.ExprString(d.value)
	}
	return d.name.Name
}

// label returns the word that generated names are made of. For another package's
// function, which may be called no more than Get, that is any //tool:name.
func (d toolDecl) label() string {
	if name := d.note.Get(directive.Rename); name != nil && d.value != nil {
		return model.CamelCase(name.Words[0])
	}
	return model.Capitalized(cmp.Or(baseName(d.value), d.name).Name)
}

// An errorDecl is a variable or type marked //tool:error.
type errorDecl struct {
	name  *ast.Ident
	value ast.Expr // of a blank variable
	mark  *directive.Directive
}

// An indexer adds one file to an index.
type indexer struct {
	*index
	fset     *token.FileSet
	file     *file
	diags    *diag.List
	sites    map[*ast.CommentGroup]directive.Site // of the comments that stand on a declaration
	receiver string                               // of the method being read
}

func newIndex(fset *token.FileSet, files []*file, diags *diag.List) index {
	x := index{notes: map[token.Pos]note{}, derived: model.Names{}}
	for _, f := range files {
		in := indexer{index: &x, fset: fset, file: f, diags: diags, sites: map[*ast.CommentGroup]directive.Site{}}
		for _, d := range in.read(directive.OnPackage, f.Doc, nil).Set {
			if x.clause.Admits(d, diags) {
				x.clause = append(x.clause, d)
			}
		}
		inspectDeclarations(f.File, in.visit)
		in.addStructs()
		in.checkTheRest()
	}
	x.packageWide = append(x.packageWide, x.clause.Without(directive.Nolint)...)
	return x
}

func (in *indexer) visit(node ast.Node) {
	switch node := node.(type) {
	case *ast.FuncDecl:
		if node.Recv != nil && len(node.Recv.List) == 1 && node.Recv.List[0].Names != nil {
			in.receiver = node.Recv.List[0].Names[0].Name
		}
		in.function(node.Name, node.Type, in.read(directive.OnFunc, node.Doc, nil))
		in.receiver = ""
	case *ast.InterfaceType:
		for _, method := range node.Methods.List {
			if signature, ok := method.Type.(*ast.FuncType); ok && method.Names != nil {
				in.function(method.Names[0], signature, in.read(directive.OnFunc, method.Doc, method.Comment))
			}
		}
	case *ast.StructType:
		for _, field := range node.Fields.List {
			n := in.read(directive.OnField, field.Doc, field.Comment)
			for _, name := range fieldNames(field) {
				in.notes[name.Pos()] = n
			}
		}
	case *ast.GenDecl:
		for _, spec := range node.Specs {
			in.spec(node, spec)
		}
	}
}

func (in *indexer) spec(decl *ast.GenDecl, spec ast.Spec) {
	// Outside a group, the parser gives the comment to the declaration.
	doc := func(own *ast.CommentGroup) *ast.CommentGroup {
		if decl.Lparen.IsValid() {
			return own
		}
		return decl.Doc
	}
	switch spec := spec.(type) {
	case *ast.TypeSpec:
		in.typeSpec(spec, in.read(directive.OnType, doc(spec.Doc), spec.Comment))
	case *ast.ValueSpec:
		target := directive.OnVar
		if decl.Tok == token.CONST {
			target = directive.OnConst
		} else if isBlankFunc(spec, doc(spec.Doc)) {
			target = directive.OnFunc
		}
		n := in.read(target, doc(spec.Doc), spec.Comment)
		if target == directive.OnFunc {
			in.addTool(toolDecl{name: spec.Names[0], value: spec.Values[0], file: in.file, note: n})
		} else {
			in.valueSpec(spec, n)
		}
	}
}

// isBlankFunc reports whether the comments on spec are read as those of a function: it
// is of the form var _ = x, and they do not say that x is an error.
func isBlankFunc(spec *ast.ValueSpec, doc *ast.CommentGroup) bool {
	isBlank := len(spec.Names) == 1 && spec.Names[0].Name == "_" && len(spec.Values) == 1
	return isBlank && !directive.Among(directive.Error, doc, spec.Comment)
}

func (in *indexer) typeSpec(spec *ast.TypeSpec, n note) {
	in.notes[spec.Name.Pos()] = n
	if mark := n.Get(directive.Error); mark != nil {
		in.publicErrors = append(in.publicErrors, errorDecl{name: spec.Name, mark: mark})
	}
	if n.Has(directive.Output) {
		in.outputs = append(in.outputs, spec)
	}
	packageWide := n.Only(directive.Error, directive.Output, directive.Secret, directive.Convert,
		directive.Only, directive.Omit, directive.Field)
	if spec.Name.Name == "_" && (n.Set != nil || n.prose != "") {
		in.blankTypes = append(in.blankTypes, spec)
		packageWide = n.Set
	}
	in.packageWide = append(in.packageWide, packageWide...)
}

func (in *indexer) valueSpec(spec *ast.ValueSpec, n note) {
	mark := n.Get(directive.Error)
	for i, name := range spec.Names {
		in.notes[name.Pos()] = n
		if mark == nil {
			continue
		}
		declared := errorDecl{name: name, mark: mark}
		if name.Name == "_" && i < len(spec.Values) {
			declared.value = spec.Values[i]
		}
		in.publicErrors = append(in.publicErrors, declared)
		in.packageWide = append(in.packageWide, mark)
	}
}

func (in *indexer) function(name *ast.Ident, signature *ast.FuncType, n note) {
	in.notes[name.Pos()] = n
	in.addTool(toolDecl{name: name, file: in.file, note: n, params: in.params(signature.Params)})
}

// addTool adds decl if it declares an effect. If not, no directive may stand on it.
func (in *indexer) addTool(decl toolDecl) {
	if decl.note.Has(effects...) {
		in.tools = append(in.tools, decl)
		return
	}
	if decl.note.diags != nil { // a misspelled effect would explain all the rest
		return
	}
	for _, n := range append([]note{decl.note}, decl.params...) {
		if n.Set != nil {
			in.diags.Add(n.Set[0].Pos, "%s has no effect, because %s is not a tool; "+
				"add //tool:read, //tool:write or //tool:destructive to its comment", n.Set[0], decl.goName())
			return
		}
	}
}

// read returns the note made of the comment above a declaration and the one
// after it. Either may be nil.
func (in *indexer) read(on directive.Target, above, after *ast.CommentGroup) note {
	var n note
	groups := slices.DeleteFunc([]*ast.CommentGroup{above, after}, func(g *ast.CommentGroup) bool { return g == nil })
	if len(groups) == 0 {
		return n
	}
	n.pos = in.fset.PositionFor(groups[0].Pos(), false)
	n.Set = directive.ParseAll(in.fset, groups, on, &n.diags)
	for _, group := range groups {
		in.sites[group] = directive.Site{On: on, Has: n.Set, FollowsCode: group == after}
		n.prose = cmp.Or(n.prose, group.Text())
	}
	*in.diags = append(*in.diags, n.diags...)
	in.hasDirectives = in.hasDirectives || n.Set != nil
	in.nolints = append(in.nolints, n.Only(directive.Nolint)...)
	for _, d := range n.Set {
		in.addNamedPaths(d.Leaf())
	}
	return n
}

// addNamedPaths notes the packages that d may name.
func (in *indexer) addNamedPaths(d *directive.Directive) {
	for _, word := range d.Words {
		qualifier := ""
		switch d.Name {
		case directive.Inject, directive.Approve, directive.Convert:
			qualifier, _ = splitFunc(word)
		case directive.Use:
			qualifier = word
		}
		if qualifier == "" || qualifier == in.receiver {
			continue
		}
		// It is passed to go list, which must not take it for a pattern.
		if path := in.file.pathOf(qualifier); module.CheckImportPath(path) == nil && !strings.Contains(path, "...") {
			in.namedPaths = append(in.namedPaths, path)
		}
	}
}

// checkTheRest reports the directives that stand on nothing, and the comments
// that were meant as directives.
func (in *indexer) checkTheRest() {
	for _, group := range in.file.Comments {
		site, attached := in.sites[group]
		// This is a guess, and the user could not reword a library's comment.
		if in.file.unit.editable() {
			directive.CheckProse(in.fset, group, site, in.diags)
		}
		for _, comment := range group.List {
			if !attached && directive.Is(comment) {
				in.diags.Add(in.fset.PositionFor(comment.Pos(), false), "%s is attached to nothing; "+
					"put it directly above one top-level declaration, field or parameter, with no blank line between",
					strings.Fields(comment.Text)[0])
			}
		}
	}
}
