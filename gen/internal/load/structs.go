package load

import (
	"go/ast"
	"go/token"
	"slices"
	"strconv"

	"github.com/toolgen/toolgen/gen/internal/directive"
)

// A structDecl is a struct type as it is written, wherever in a file. It comes from
// the syntax, because the type checker is not shown the bodies of functions.
type structDecl struct {
	name       string        // "" if it has none
	directives directive.Set // above its name
	fields     []fieldDecl
	file       *file
	pos        token.Pos
}

// allDirectives returns those on s and on its fields.
func (s structDecl) allDirectives() directive.Set {
	all := slices.Clone(s.directives)
	for _, field := range s.fields {
		all = append(all, field.directives...)
	}
	return all
}

type fieldDecl struct {
	name, tag  string
	directives directive.Set
}

// addStructs lists the file's structs. It reads the comments of those within functions,
// whose values can reach a result inside an any.
func (in *indexer) addStructs() {
	names := map[ast.Expr]*ast.Ident{}
	ast.Inspect(in.file.File, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.TypeSpec:
			if _, isStruct := node.Type.(*ast.StructType); isStruct && !node.Assign.IsValid() {
				names[node.Type] = node.Name
			} else {
				in.derived[node.Name.Name] = true
			}
		case *ast.StructType:
			s := structDecl{file: in.file, pos: node.Pos()}
			if name := names[node]; name != nil {
				s.name, s.directives = name.Name, in.notes[name.Pos()].Set
			}
			for _, field := range node.Fields.List {
				s.fields = append(s.fields, in.fieldDecls(field)...)
			}
			in.structs = append(in.structs, s)
		}
		return true
	})
}

func (in *indexer) fieldDecls(field *ast.Field) (decls []fieldDecl) {
	names := fieldNames(field)
	if names == nil {
		return nil
	}
	n, atTopLevel := in.notes[names[0].Pos()]
	if !atTopLevel {
		n = in.read(directive.OnField, field.Doc, field.Comment)
		for _, d := range n.Without(directive.Hide, directive.Secret) {
			in.diags.Add(d.Pos, "%s has no effect on a type within a function; move the type to the top level", d)
		}
	}
	var tag string
	if field.Tag != nil {
		tag, _ = strconv.Unquote(field.Tag.Value) // the parser has checked it
	}
	for _, name := range names {
		decls = append(decls, fieldDecl{name.Name, tag, n.Set})
	}
	return decls
}

// fieldNames returns the names of a field, which for an embedded one is its type's.
func fieldNames(field *ast.Field) []*ast.Ident {
	if field.Names != nil {
		return field.Names
	}
	if name := baseName(field.Type); name != nil {
		return []*ast.Ident{name}
	}
	return nil
}

// baseName returns the T of an expression such as *pkg.T[int], or nil.
func baseName(expr ast.Expr) *ast.Ident {
	switch t := ast.Unparen(expr).(type) {
	case *ast.Ident:
		return t
	case *ast.SelectorExpr:
		return t.Sel
	case *ast.StarExpr:
		return baseName(t.X)
	case *ast.IndexExpr:
		return baseName(t.X)
	case *ast.IndexListExpr:
		return baseName(t.X)
	}
	return nil
}
