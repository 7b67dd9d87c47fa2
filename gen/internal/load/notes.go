package load

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"sort"
	"strings"

	"github.com/toolgen/toolgen/gen/internal/diag"
	"github.com/toolgen/toolgen/gen/internal/directive"
	"github.com/toolgen/toolgen/gen/internal/model"
)

func (b *builder) unitOf(obj types.Object) *unit {
	if obj.Pkg() == nil {
		return nil
	}
	return b.units[obj.Pkg().Path()]
}

// noteOn returns the comments on obj, in whatever package.
func (b *builder) noteOn(obj types.Object) note {
	u := b.unitOf(obj)
	switch {
	case u == nil || u.standard(): // its comments change with the Go version
		return note{}
	case u.editable():
		b.used[u] = true
		return u.notes[obj.Pos()]
	case u.fromSource(): // of a library's mistakes, only those that bear on a tool count
		b.diags = append(b.diags, u.notes[obj.Pos()].diags...)
		return u.notes[obj.Pos()]
	}
	return note{prose: b.compiledProse(u, obj)}
}

// noteInDirection is noteOn, but a result carries no prose from other modules: it
// is written for their programmers, and would be most of an output schema.
func (c *converter) noteInDirection(obj types.Object) note {
	if c.direction == reading || c.inModule(obj) {
		return c.noteOn(obj)
	}
	if u := c.unitOf(obj); u == nil || !u.fromSource() {
		return note{}
	}
	n := c.noteOn(obj)
	n.prose, n.Set = "", n.Without(directive.Description)
	return n
}

// compiledProse finds the comment on obj, of which export data gives only the
// line. The recorded directory is of no use under -trimpath.
func (p *program) compiledProse(u *unit, obj types.Object) string {
	at := p.position(obj.Pos())
	name := filepath.Join(u.Dir, filepath.Base(at.Filename))
	prose, parsed := p.prose[name]
	if !parsed {
		prose = map[declaredAt]string{}
		p.prose[name] = prose
		var ignored diag.List
		if syntax := p.parseFile(name, &ignored); syntax != nil {
			notes := newIndex(p.fset, []*file{newFile(syntax, u, name)}, &ignored).notes
			inspectDeclarations(syntax, func(node ast.Node) {
				if name, ok := node.(*ast.Ident); ok && notes[name.Pos()].prose != "" {
					prose[declaredAt{name.Name, p.position(name.Pos()).Line}] = notes[name.Pos()].prose
				}
			})
		}
	}
	return prose[declaredAt{obj.Name(), at.Line}]
}

type declaredAt struct {
	name string
	line int
}

// notes turns the comments on obj into what the model is told.
func (b *builder) notes(n note, obj types.Object, on directive.Target) model.Notes {
	doc := directive.DropName(directive.Reflow(n.prose), obj.Name(), on)
	if replaced := n.Only(directive.Description); len(replaced) > 0 {
		var lines []string
		for _, d := range replaced {
			lines = append(lines, d.Text)
		}
		doc = strings.Join(lines, " ")
	}
	if obj.Pkg() == b.root.types {
		doc = directive.ResolveLinks(doc, b.toolNames)
	}
	return model.Notes{Doc: doc, Set: n.Set}
}

// A declaredType is a *types.Named or a *types.Alias.
type declaredType interface {
	types.Type
	Obj() *types.TypeName
	TypeArgs() *types.TypeList
	TypeParams() *types.TypeParamList
}

// typeNotes returns what any blank declaration says of t, and then t's own. A type
// that is defined from a secret one is secret too.
func (b *builder) typeNotes(t declaredType) model.Notes {
	var own note
	if u := b.unitOf(t.Obj()); u != nil && u.fromSource() {
		own = b.noteOn(t.Obj())
		if !b.inModule(t.Obj()) { // the comment on a library's type is written for its programmers
			own.prose = ""
		}
	}
	notes := b.notes(own, t.Obj(), directive.OnType)
	for _, key := range blankKeys(t) {
		blank, ok := b.blanks[key]
		if !ok {
			continue
		}
		added := b.notes(blank, t.Obj(), directive.OnType)
		if added.Has(directive.Schema) {
			notes.Set = notes.Without(directive.Convert)
		}
		notes.Set = slices.Concat(added.Set, notes.Set)
		notes.Doc = cmp.Or(added.Doc, notes.Doc)
	}
	_, isNamed := t.(*types.Named)
	if isNamed && !isPointer(t) && !notes.Has(directive.Secret) { // a pointer may lead back to t
		if secret := b.typeDirective(b.definedFrom(t), directive.Secret); secret != nil {
			notes.Set = append(slices.Clip(notes.Set), secret)
		}
	}
	return notes
}

// definedFrom returns the type on the right of t's declaration, if that may be
// another declared type, and otherwise nil.
func (b *builder) definedFrom(t declaredType) types.Type {
	if alias, ok := t.(*types.Alias); ok {
		return alias.Rhs()
	}
	pos := t.Obj().Pos()
	f := b.files[b.position(pos).Filename]
	if f == nil {
		return nil
	}
	i := sort.Search(len(f.Decls), func(i int) bool { return f.Decls[i].End() > pos })
	if i == len(f.Decls) {
		return nil
	}
	decl, ok := f.Decls[i].(*ast.GenDecl)
	if !ok {
		return nil
	}
	for _, spec := range decl.Specs {
		spec, ok := spec.(*ast.TypeSpec)
		if !ok || spec.Name.Pos() != pos {
			continue
		}
		switch spec.Type.(type) {
		case *ast.Ident, *ast.SelectorExpr, *ast.IndexExpr, *ast.IndexListExpr, *ast.ParenExpr:
			info := types.Info{Types: map[ast.Expr]types.TypeAndValue{}}
			// A declaration that does not compile may be its own right side.
			compiles := t.Underlying() != types.Typ[types.Invalid]
			if compiles && types.CheckExpr(b.fset, t.Obj().Pkg(), spec.Type.Pos(), spec.Type, &info) == nil {
				return info.Types[spec.Type].Type
			}
		}
	}
	return nil
}

// inModule reports whether obj is in the same module as the tools.
func (b *builder) inModule(obj types.Object) bool {
	u := b.unitOf(obj)
	if u == b.root {
		return true
	}
	return u != nil && u.Module != nil && b.root.Module != nil && u.Module.Path == b.root.Module.Path
}

// editablePosition returns where obj is declared, if the user can change it there.
func (b *builder) editablePosition(obj types.Object) token.Position {
	if u := b.unitOf(obj); u == nil || !u.editable() {
		return token.Position{}
	}
	return b.position(obj.Pos())
}

// handwrittenPosition is editablePosition, but not for a generated file, such as
// those of sqlc and protoc: an edit there would not last.
func (b *builder) handwrittenPosition(obj types.Object) token.Position {
	at := b.editablePosition(obj)
	if f := b.files[at.Filename]; f != nil && f.generated {
		return token.Position{}
	}
	return at
}
