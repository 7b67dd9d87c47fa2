package load

import (
	"go/ast"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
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

// typeNotes returns what t's declaration says, and then any blank declaration.
func (b *builder) typeNotes(t declaredType) model.Notes {
	var own note
	if u := b.unitOf(t.Obj()); u != nil && u.fromSource() {
		// The comment on a library's type is written for its programmers.
		if own = b.noteOn(t.Obj()); !b.inModule(t.Obj()) {
			own.prose = ""
		}
	}
	notes := b.notes(own, t.Obj(), directive.OnType)
	if blank, ok := b.blanks[types.TypeString(t, nil)]; ok {
		added := b.notes(blank, t.Obj(), directive.OnType)
		if notes.Set = slices.Concat(added.Set, notes.Set); added.Doc != "" {
			notes.Doc = added.Doc
		}
	}
	return notes
}

func (b *builder) readBlanks() {
	for _, spec := range b.root.blankTypes {
		n := b.root.notes[spec.Name.Pos()]
		var target types.Type
		if obj := b.root.defs[spec.Name]; obj != nil {
			if alias, ok := obj.Type().(*types.Alias); ok {
				target = alias.Rhs()
			}
		}
		if _, declared := target.(declaredType); !declared {
			if n.Set != nil {
				b.diags.Add(n.Set[0].Pos, "%s needs a blank declaration of the form type _ = pkg.Type, for a named type that exists", n.Set[0])
			}
			continue
		}
		key := types.TypeString(target, nil)
		if first, repeated := b.blanks[key]; repeated {
			b.diags.Conflict(n.pos, first.pos, "%s has two blank declarations; join them", display(target))
		}
		b.blanks[key] = n
	}
}

// inModule reports whether obj is in the same module as the tools.
func (b *builder) inModule(obj types.Object) bool {
	u := b.unitOf(obj)
	return u == b.root || u != nil && u.Module != nil && b.root.Module != nil && u.Module.Path == b.root.Module.Path
}

// editablePosition returns where obj is declared, if the user can change it there.
func (b *builder) editablePosition(obj types.Object) token.Position {
	if u := b.unitOf(obj); u == nil || !u.editable() {
		return token.Position{}
	}
	return b.position(obj.Pos())
}

// checkAlwaysBuilt reports obj, which shapes a schema, if only some builds have it.
func (b *builder) checkAlwaysBuilt(obj types.Object) {
	at := b.position(obj.Pos())
	if f := b.files[at.Filename]; f != nil && b.inModule(obj) && f.constrained() {
		b.diags.Add(at, "%s is declared in a build-constrained file, but %s", obj.Name(), sameEverywhere)
	}
}
