package load

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/toolgen/toolgen/gen/internal/directive"
	"github.com/toolgen/toolgen/gen/internal/model"
)

// addOutputs adds the typed answers: the root's types that are marked //tool:output.
func (b *builder) addOutputs(pkg *model.Package) {
	for _, spec := range b.root.outputs {
		if obj := b.root.defs[spec.Name]; obj != nil {
			b.addOutput(pkg, obj, spec)
		}
	}
	slices.SortFunc(pkg.Outputs, byToolName)
}

func (b *builder) addOutput(pkg *model.Package, obj types.Object, spec *ast.TypeSpec) {
	mark := b.root.notes[obj.Pos()].Get(directive.Output)
	t := obj.Type()
	if alias, ok := t.(*types.Alias); ok && obj.Name() == "_" {
		t = alias.Rhs()
	}
	declared, ok := t.(declaredType)
	if !ok || spec.TypeParams != nil {
		b.diags.Add(mark.Pos, "%s needs a named struct without type parameters", mark)
		return
	}

	name := declared.Obj().Name()
	output := &model.Tool{
		Pos:  b.position(obj.Pos()),
		Func: model.Func{Ident: ident(declared.Obj()), Display: b.localDisplay(declared.Obj())},
	}
	output.Name, output.Description = outputName(spec), b.typeNotes(declared).Doc
	output.Args.Value = b.arguments.value(types.NewVar(obj.Pos(), obj.Pkg(), name, t), model.Notes{}, name)
	switch answer := output.Args.Type.Bare(); {
	case answer.Kind != model.Struct && answer.Kind != model.Invalid:
		b.diags.Add(mark.Pos, "%s needs a struct with no marshaler of its own, "+
			"since its fields are the arguments of a call; put %s in a field of one", mark, name)
	case answer.Injects != "":
		b.diags.Add(mark.Pos, "%s: nothing is injected into an answer; hide the field %s, and set it after decoding",
			mark, answer.Injects)
	case slices.ContainsFunc(pkg.Outputs, func(other *model.Tool) bool { return other.Name == output.Name }):
		b.diags.Add(mark.Pos, "%s: two types would give the variable %s; rename one", mark, output.Name)
	default:
		pkg.Outputs = append(pkg.Outputs, output)
	}
}

// outputName returns the name of the variable that is generated for a typed answer.
func outputName(spec *ast.TypeSpec) string {
	name := spec.Name
	if target := baseName(spec.Type); name.Name == "_" && target != nil {
		name = target
	}
	return "Output" + model.Capitalized(name.Name)
}
