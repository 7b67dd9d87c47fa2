package load

import (
	"go/ast"
	"go/token"
	"slices"
	"sort"
	"strings"

	"golang.org/x/mod/module"

	"github.com/toolgen/toolgen/gen/internal/diag"
	"github.com/toolgen/toolgen/gen/internal/directive"
)

// An index holds the comments of a package by what they stand on. It comes from
// the syntax alone.
type index struct {
	notes        map[token.Pos]note // by the position of the declared name
	clause       directive.Set      // on the package clause, in any file
	nolints      directive.Set      // on anything
	tools        []toolDecl
	blankTypes   []*ast.TypeSpec // type _ = T
	publicErrors []errorDecl
	guarded      []guardedField // those of anonymous structs
	funcPaths    []string       // the packages that a FUNC may be in
}

// A note is the comments on one declaration.
type note struct {
	prose string
	pos   token.Position // of the first line
	diags diag.List      // the mistakes in its directives
	directive.Set
}

// A toolDecl is a function or method that declares an effect.
type toolDecl struct {
	name   *ast.Ident
	file   *file
	note   note
	params []note
}

// An errorDecl is a variable or type marked //tool:error.
type errorDecl struct {
	name  *ast.Ident
	value ast.Expr // of a blank variable
	mark  *directive.Directive
}

type guardedField struct {
	name string
	note note
}

// An indexer adds one file to an index.
type indexer struct {
	*index
	fset     *token.FileSet
	file     *file
	diags    *diag.List
	attached map[*ast.CommentGroup]bool // true if it follows code on its line
	named    map[ast.Expr]bool          // the types that a declaration names
	receiver string                     // of the method being read
}

func newIndex(fset *token.FileSet, files []*file, diags *diag.List) index {
	x := index{notes: map[token.Pos]note{}}
	for _, f := range files {
		in := indexer{index: &x, fset: fset, file: f, diags: diags, attached: map[*ast.CommentGroup]bool{}, named: map[ast.Expr]bool{}}
		for _, d := range in.read(directive.OnPackage, f.Doc, nil).Set {
			if x.clause.Admits(d, diags) {
				x.clause = append(x.clause, d)
			}
		}
		inspectDeclarations(f.File, in.visit)
		in.checkTheRest()
	}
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
				if !in.named[node] && n.Has(directive.Hide, directive.Secret) {
					in.guarded = append(in.guarded, guardedField{name.Name, n})
				}
			}
		}
	case *ast.GenDecl:
		for _, spec := range node.Specs {
			in.spec(node, spec)
		}
	}
}

// fieldNames returns the names of a field, which for an embedded one is its type's.
func fieldNames(field *ast.Field) []*ast.Ident {
	for expr := field.Type; field.Names == nil; {
		switch t := expr.(type) {
		case *ast.Ident:
			return []*ast.Ident{t}
		case *ast.SelectorExpr:
			expr = t.Sel
		case *ast.StarExpr:
			expr = t.X
		case *ast.IndexExpr:
			expr = t.X
		case *ast.IndexListExpr:
			expr = t.X
		default:
			return nil
		}
	}
	return field.Names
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
		n := in.read(directive.OnType, doc(spec.Doc), spec.Comment)
		in.notes[spec.Name.Pos()] = n
		in.named[spec.Type] = !spec.Assign.IsValid()
		if spec.Name.Name == "_" && (n.Set != nil || n.prose != "") {
			in.blankTypes = append(in.blankTypes, spec)
		}
		if mark := n.Get(directive.Error); mark != nil {
			in.publicErrors = append(in.publicErrors, errorDecl{name: spec.Name, mark: mark})
		}
	case *ast.ValueSpec:
		target := directive.OnVar
		if decl.Tok == token.CONST {
			target = directive.OnConst
		}
		n := in.read(target, doc(spec.Doc), spec.Comment)
		for i, name := range spec.Names {
			in.notes[name.Pos()] = n
			if mark := n.Get(directive.Error); mark != nil {
				declared := errorDecl{name: name, mark: mark}
				if name.Name == "_" && i < len(spec.Values) {
					declared.value = spec.Values[i]
				}
				in.publicErrors = append(in.publicErrors, declared)
			}
		}
	}
}

func (in *indexer) function(name *ast.Ident, signature *ast.FuncType, n note) {
	params := in.params(signature.Params)
	if n.Has(effects...) {
		in.tools = append(in.tools, toolDecl{name, in.file, n, params})
		return
	}
	if n.diags != nil { // a misspelled effect would explain all the rest
		return
	}
	for _, n := range append([]note{n}, params...) {
		if n.Set != nil {
			in.diags.Add(n.Set[0].Pos, "%s has no effect, because %s is not a tool; add //tool:read, //tool:write or //tool:destructive to its comment", n.Set[0], name.Name)
			return
		}
	}
}

// params returns a note for each parameter. The parser attaches no comment to
// one, so they are matched by position: on the lines above it, or after it.
func (in *indexer) params(list *ast.FieldList) []note {
	type param struct {
		start, end token.Pos
		sharesType bool // with the one before it
	}
	var params []param
	for _, field := range list.List {
		if field.Names == nil {
			params = append(params, param{field.Pos(), field.End(), false})
		}
		for i, name := range field.Names {
			params = append(params, param{name.Pos(), name.End(), i > 0})
		}
		params[len(params)-1].end = field.End()
	}

	notes := make([]note, len(params))
	previous := list.Opening
	for i, p := range params {
		next := list.Closing
		if i+1 < len(params) {
			next = params[i+1].start
		}
		var above, after *ast.CommentGroup
		for _, group := range in.commentsBetween(previous, p.start) {
			if in.line(group.Pos()) > in.line(previous) && in.line(group.End()) == in.line(p.start)-1 {
				above = group
			}
		}
		if groups := in.commentsBetween(p.end, next); len(groups) > 0 && in.line(groups[0].Pos()) == in.line(p.end) && in.line(next) > in.line(p.end) {
			after = groups[0]
		}
		if notes[i] = in.read(directive.OnParam, above, after); p.sharesType && in.line(p.start) == in.line(previous) {
			// As with fields, "x, y int" has one comment for both.
			shared := notes[i-1]
			shared.prose, shared.Set = shared.prose+notes[i].prose, slices.Concat(shared.Set, notes[i].Set)
			for j := i; j == i || params[j+1].sharesType && in.line(params[j].start) == in.line(p.start); j-- {
				notes[j] = shared
			}
		}
		previous = p.end
	}
	return notes
}

func (in *indexer) commentsBetween(from, to token.Pos) []*ast.CommentGroup {
	all := in.file.Comments
	first := sort.Search(len(all), func(i int) bool { return all[i].Pos() >= from })
	end := sort.Search(len(all), func(i int) bool { return all[i].Pos() >= to })
	return all[first:max(first, end)]
}

func (in *indexer) line(pos token.Pos) int { return in.fset.PositionFor(pos, false).Line }

// read returns the note made of the comment above a declaration and the one
// after it. Either may be nil.
func (in *indexer) read(on directive.Target, above, after *ast.CommentGroup) note {
	var n note
	var groups []*ast.CommentGroup
	for _, group := range []*ast.CommentGroup{above, after} {
		if group == nil {
			continue
		}
		in.attached[group] = group == after
		if groups = append(groups, group); len(groups) == 1 {
			n.pos = in.fset.PositionFor(group.Pos(), false)
		}
		if n.prose == "" {
			n.prose = group.Text()
		}
	}
	n.Set = directive.ParseAll(in.fset, groups, on, &n.diags)
	*in.diags = append(*in.diags, n.diags...)
	in.nolints = append(in.nolints, n.Only(directive.Nolint)...)
	for _, d := range n.Set {
		in.addFuncPaths(d.Leaf())
	}
	return n
}

// addFuncPaths notes the packages that the functions of d may be in.
func (in *indexer) addFuncPaths(d *directive.Directive) {
	if d.Name != directive.Inject && d.Name != directive.Approve && d.Name != directive.Convert {
		return
	}
	for _, word := range d.Words {
		qualifier, _ := splitFunc(word)
		if qualifier == "" || qualifier == in.receiver {
			continue
		}
		if path := in.file.pathOf(qualifier); module.CheckImportPath(path) == nil && !strings.Contains(path, "...") {
			in.funcPaths = append(in.funcPaths, path)
		}
	}
}

// checkTheRest reports the directives that stand on nothing, and the comments
// that were meant as directives.
func (in *indexer) checkTheRest() {
	for _, group := range in.file.Comments {
		followsCode, attached := in.attached[group]
		for _, comment := range group.List {
			if !directive.Is(comment) {
				// This is a guess, and the user could not reword a library's comment.
				if in.file.unit.editable() {
					directive.CheckProse(in.fset, comment, followsCode, in.diags)
				}
			} else if !attached {
				in.diags.Add(in.fset.PositionFor(comment.Pos(), false),
					"%s is attached to nothing; put it directly above one top-level declaration, field or parameter, with no blank line between",
					strings.Fields(comment.Text)[0])
			}
		}
	}
}
