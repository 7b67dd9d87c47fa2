package load

import (
	"cmp"
	"go/token"
	"go/types"
	"maps"
	"slices"

	"github.com/toolgen/toolgen/gen/internal/directive"
	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/internal/tree"
	"github.com/toolgen/toolgen/internal/words"
	"github.com/toolgen/toolgen/runtime/schema"
)

// A toolFunc is a tool's declaration, and the function behind it. That is the declared
// one, or the one that a blank declaration names; what follows treats both alike.
type toolFunc struct {
	toolDecl
	obj       types.Object     // a function, a method, or a variable that holds a function
	signature *types.Signature // with any type arguments in place
	receiver  *types.Named     // nil unless it is a method
	call      model.Func
	toolName  string
}

// addTools adds the root's tools, and the receivers that they need.
func (b *builder) addTools(pkg *model.Package) {
	var funcs []*toolFunc
	for _, decl := range b.root.tools {
		if fn := b.toolFunc(decl); fn != nil {
			funcs = append(funcs, fn)
		}
	}
	b.nameLinks(funcs)

	byName := map[string]*model.Tool{}
	for _, fn := range funcs {
		tool := b.tool(fn)
		if other := byName[tool.Name]; other != nil {
			b.diags.Conflict(tool.Pos, other.Pos, "%s and %s are both named %s; give one of them a //tool:name",
				other.Func.Display, tool.Func.Display, tool.Name)
		}
		byName[tool.Name] = tool
		pkg.Tools = append(pkg.Tools, tool)
	}
	slices.SortStableFunc(pkg.Tools, byToolName)
	pkg.Receivers = slices.SortedFunc(maps.Values(b.receivers), func(x, y *model.Receiver) int {
		return cmp.Or(cmp.Compare(x.Name, y.Name), cmp.Compare(x.Go.String(), y.Go.String()))
	})
}

func byToolName(x, y *model.Tool) int { return cmp.Compare(x.Name, y.Name) }

// nameLinks records the tool that each doc link, such as [Store.Cancel], stands for.
func (b *builder) nameLinks(funcs []*toolFunc) {
	byGoName := map[string][]string{}
	for _, fn := range funcs {
		b.toolNames[fn.call.Display] = fn.toolName
		byGoName[fn.obj.Name()] = append(byGoName[fn.obj.Name()], fn.toolName)
	}
	// People write [Cancel] for a method too.
	for goName, names := range byGoName {
		if len(names) == 1 && b.root.types.Scope().Lookup(goName) == nil {
			b.toolNames[goName] = names[0]
		}
	}
}

// toolFunc returns the function of decl. If generated code cannot call it, it says why,
// and returns nil.
func (b *builder) toolFunc(decl toolDecl) *toolFunc {
	fn := &toolFunc{toolDecl: decl}
	var problem string
	if decl.value != nil {
		problem = b.findBlankFunc(fn)
	} else if declared, ok := b.root.defs[decl.name].(*types.Func); ok {
		fn.obj, fn.signature, fn.receiver = declared, declared.Signature(), receiverOf(declared)
		problem = uncallable(fn)
		if problem == "" {
			fn.call = b.function(declared)
		}
	} else {
		return nil // it is declared twice, which the compiler will say
	}
	if decl.file.constrained() {
		problem = "is in a build-constrained file, but " + sameEverywhere
	}
	if problem != "" {
		b.diags.Add(decl.note.Get(effects...).Pos, "the tool %s %s", decl.goName(), problem)
		return nil
	}

	fn.toolName = words.SnakeCase(fn.obj.Name())
	if d := decl.note.Get(directive.Rename); d != nil {
		fn.toolName = d.Words[0]
	} else if d := b.root.clause.Get(directive.Prefix); d != nil {
		fn.toolName = d.Words[0] + fn.toolName
	}
	return fn
}

// uncallable says why generated code cannot call fn, or returns "".
func uncallable(fn *toolFunc) string {
	isMethod := fn.signature.Recv() != nil
	name := fn.obj.Name()
	switch {
	case isMethod && (fn.receiver == nil || fn.receiver.Obj().Name() == "_"):
		return "is a method of a type that has no name or does not compile"
	case fn.signature.TypeParams().Len() > 0, isMethod && hasTypeParams(fn.receiver):
		return "has type parameters, but a tool needs one schema; " +
			"put its directives on a blank declaration that gives the types, as in var _ = First[int]"
	case isMethod && isConstraint(fn.receiver):
		return "is a method of a constraint, which no value can have as its type; declare it in an ordinary interface"
	case name == "_", name == "init" && !isMethod:
		return "cannot be called; give it another name"
	}
	return ""
}

// hasTypeParams reports whether t is generic, or is the receiver of a generic type's method.
func hasTypeParams(t *types.Named) bool {
	for arg := range t.TypeArgs().Types() {
		if _, isParam := arg.(*types.TypeParam); isParam {
			return true
		}
	}
	return isGeneric(t)
}

func isConstraint(t types.Type) bool {
	contract, ok := t.Underlying().(*types.Interface)
	return ok && !contract.IsMethodSet()
}

func (b *builder) tool(fn *toolFunc) *model.Tool {
	n := fn.note
	tool := &model.Tool{
		Tool: tree.Tool{
			Name:        fn.toolName,
			Description: b.describe(fn),
			Effect:      schema.Effect(n.Get(effects...).Name),
			Idempotent:  n.Has(directive.Idempotent),
			Untrusted:   n.Has(directive.Untrusted),
		},
		Label:  fn.label(),
		Pos:    b.position(fn.name.Pos()),
		DocPos: n.pos,
		Notes:  n.Set,
		Poll:   n.Has(directive.Poll),
		Func:   fn.call,
	}
	if err := tree.CheckName(tool.Name); err != nil {
		if d := n.Get(directive.Rename); d != nil {
			b.diags.Add(d.Pos, "%v", err)
		} else {
			b.diags.Add(tool.Pos, "%v, with //tool:name", err)
		}
	}
	if d := n.Get(directive.Title); d != nil {
		tool.Title = d.Text
	}
	if d := n.Get(directive.Timeout); d != nil {
		tool.Timeout = d.Duration
	}
	for _, d := range n.Only(directive.Request) {
		tool.Requests = append(tool.Requests, d.Text)
	}
	for _, d := range n.Only(directive.Tag) {
		tool.Tags = append(tool.Tags, d.Words...)
	}
	slices.Sort(tool.Tags)
	tool.Tags = slices.Compact(tool.Tags)

	b.addParams(tool, fn)
	b.addResult(tool, fn)
	b.addApproval(tool, fn)
	return tool
}

// describe returns the description of fn. A blank declaration that has no prose
// takes that of its function.
func (b *builder) describe(fn *toolFunc) string {
	n := fn.note
	if n.prose == "" && fn.value != nil {
		n.prose = b.noteOn(fn.obj).prose
	}
	// As a name of this package, so that doc links lead to its tools.
	subject := types.NewVar(token.NoPos, b.root.types, fn.obj.Name(), fn.signature)
	return b.notes(n, subject, directive.OnFunc).Doc
}

// positionOf returns where to report a parameter or a result of fn: at itself, or at the
// blank declaration, which is where the user can do something about it.
func (b *builder) positionOf(fn *toolFunc, v *types.Var) token.Position {
	if fn.value != nil {
		return b.position(fn.name.Pos())
	}
	return b.position(v.Pos())
}
