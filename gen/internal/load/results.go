package load

import (
	"fmt"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/gen/internal/directive"
	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/internal/words"
)

var errorType = types.Universe.Lookup("error").Type()

// A returned is one of a function's results that the model is to read.
type returned struct {
	*types.Var
	index int
	name  string // from //tool:result, or else its own; it may be "" or "_"
}

// addResult sets what becomes of each of fn's results, and the value that they make.
func (b *builder) addResult(tool *model.Tool, fn *toolFunc) {
	kept, ok := b.sortResults(tool, fn)
	notes := model.Notes{Set: tool.Notes.Only(directive.Only, directive.Omit)}
	label := model.Capitalized(fn.obj.Name()) + "Result"
	switch {
	case !ok:
		return
	case len(kept) == 1:
		tool.Result = b.singleResult(kept[0].Var, notes, label)
	case len(kept) > 1:
		tool.Result = b.combinedResult(tool, kept, notes, label)
	}

	if tool.ReturnsJSON() {
		tool.Result.Pos = b.positionOf(fn, kept[0].Var)
	} else if len(notes.Set) > 0 {
		b.diags.Add(notes.Set[0].Pos, "%s on a function is for its result, but that of %s has no fields; "+
			"for a parameter, write //tool:field PARAMETER %s ...", notes.Set[0], fn.obj.Name(), notes.Set[0].Name)
	}
}

// sortResults sets tool.Returns, and returns the results that are kept. It reports
// whether they can make a tool's result.
func (b *builder) sortResults(tool *model.Tool, fn *toolFunc) (kept []returned, ok bool) {
	for i, result := range slices.Collect(fn.signature.Results().Variables()) {
		kept = append(kept, returned{result, i, result.Name()})
	}
	tool.Returns = make([]model.Return, len(kept))
	takeLast := func(role model.Role) {
		tool.Returns[len(kept)-1].Role, kept = role, kept[:len(kept)-1]
	}
	returnsError := len(kept) > 0 && types.Identical(kept[len(kept)-1].Type(), errorType)
	if returnsError {
		takeLast(model.Failed)
	}

	d := fn.note.Get(directive.Result)
	switch {
	case d != nil && len(d.Words) != len(kept):
		b.diags.Add(d.Pos, "%s needs one name for each result of %s but a final error, which is %d; it returns %s",
			d, fn.obj.Name(), len(kept), display(fn.signature.Results()))
		return nil, false
	case d != nil:
		for i := range kept {
			kept[i].name = d.Words[i]
		}
		kept = slices.DeleteFunc(kept, func(r returned) bool { return r.name == "_" })
	case len(kept) == 0:
	// An error of a concrete type would be sent as a success, internals and all.
	case !returnsError && isError(kept[len(kept)-1].Type()):
		last := kept[len(kept)-1]
		b.diags.Add(b.positionOf(fn, last.Var), "%s returns %s, which is an error but would be sent as a success; "+
			"declare it as error or, if it is data, name it with //tool:result", fn.obj.Name(), display(last.Type()))
		return nil, false
	case len(kept) == 2 && saysFound(kept[1]):
		takeLast(model.Found)
	}

	for _, r := range kept {
		tool.Returns[r.index].Role = model.Kept
	}
	return kept, len(kept) < 2 || b.checkResultNames(fn, kept)
}

func isError(t types.Type) bool {
	compiles := pointee(t).Underlying() != types.Typ[types.Invalid] // else it is assignable to anything
	return compiles && types.AssignableTo(t, errorType)
}

// saysFound reports whether r, which follows a value, tells if there is one. A bool with
// another name, such as "more" or "created", is data.
func saysFound(r returned) bool {
	return types.Identical(r.Type(), types.Typ[types.Bool]) &&
		slices.Contains([]string{"", "_", "ok", "found", "exists", "exist", "present"}, r.name)
}

// checkResultNames reports whether each of several results has a name that makes a key.
func (b *builder) checkResultNames(fn *toolFunc, kept []returned) bool {
	pos := b.positionOf(fn, kept[0].Var)
	if d := fn.note.Get(directive.Result); d != nil {
		pos = d.Pos
	}
	keys := model.Names{}
	for _, r := range kept {
		key := words.SnakeCase(r.name)
		switch {
		case r.name == "" || r.name == "_":
			b.diags.Add(pos, "%s returns %s, and each value needs a name, which the model sees as its key; "+
				"name them or drop some with _, as in //tool:result value%s",
				fn.obj.Name(), display(fn.signature.Results()), strings.Repeat(" _", len(kept)-1))
		case !token.IsIdentifier(resultField(r.name)) || !token.IsExported(resultField(r.name)):
			b.diags.Add(pos, "%q cannot name a result; with //tool:result, give it a name such as next_page", r.name)
		case keys[key]:
			b.diags.Add(pos, "two results of %s are named %s; tell them apart with //tool:result", fn.obj.Name(), key)
		default:
			keys[key] = true
			continue
		}
		return false
	}
	return true
}

// resultField returns the name of the field that holds one of several results.
func resultField(name string) string { return model.Capitalized(name) }

// combinedResult returns several results as a struct, with a field for each.
func (b *builder) combinedResult(tool *model.Tool, kept []returned, notes model.Notes, label string) *model.Result {
	var fields []*types.Var
	var tags []string
	for _, r := range kept {
		tool.Returns[r.index].Field = resultField(r.name)
		fields = append(fields, types.NewField(token.NoPos, b.root.types, resultField(r.name), r.Type(), false))
		tags = append(tags, fmt.Sprintf("json:%q", words.SnakeCase(r.name)))
	}
	// A path starts with the name of a result, as the user wrote it.
	for i, d := range notes.Set {
		toField := *d
		toField.Words = nil
		for _, path := range d.Words {
			toField.Words = append(toField.Words, resultField(path))
		}
		notes.Set[i] = &toField
	}
	combined := types.NewVar(kept[0].Pos(), b.root.types, "", types.NewStruct(fields, tags))
	return &model.Result{
		Value:    b.results.value(combined, notes, label),
		Go:       b.spell(types.NewStruct(fields, nil)),
		Combined: true,
	}
}

func (b *builder) singleResult(v *types.Var, notes model.Notes, label string) *model.Result {
	result := &model.Result{Go: b.spell(v.Type()), Media: mediaShape(v.Type())}
	if result.Media != model.NoMedia {
		return result
	}
	if element, iterator := iterated(v.Type()); iterator != model.NoIterator {
		result.Iterator = iterator
		result.Value = b.results.value(types.NewVar(v.Pos(), v.Pkg(), "", element), notes, label)
		result.Type = &model.Type{
			Kind:    model.Slice,
			Name:    result.Type.Name + "Slice",
			Display: display(v.Type()),
			Go:      result.Go,
			Elem:    result.Type,
		}
		return result
	}
	result.Value = b.results.value(v, notes, label)
	return result
}

// iterated returns the elements of t, if it has the form of an iter.Seq[T] or of an
// iter.Seq2[T, error].
func iterated(t types.Type) (types.Type, model.Iterator) {
	seq, ok := t.Underlying().(*types.Signature)
	if !ok || seq.Params().Len() != 1 || seq.Results().Len() != 0 {
		return nil, model.NoIterator
	}
	yield, ok := types.Unalias(seq.Params().At(0).Type()).(*types.Signature)
	if !ok || yield.Variadic() || yield.Results().Len() != 1 || yield.Results().At(0).Type() != types.Typ[types.Bool] {
		return nil, model.NoIterator
	}
	switch values := yield.Params(); {
	case values.Len() == 1:
		return values.At(0).Type(), model.Seq
	case values.Len() == 2 && types.Identical(values.At(1).Type(), errorType):
		return values.At(0).Type(), model.Seq2
	}
	return nil, model.NoIterator
}

func mediaShape(t types.Type) model.MediaShape {
	shape := model.OneMedia
	switch outer := types.Unalias(t).(type) {
	case *types.Pointer:
		shape, t = model.MediaPointer, outer.Elem()
	case *types.Slice:
		shape, t = model.MediaSlice, outer.Elem()
	}
	if qualifiedName(types.Unalias(t)) != mediaName {
		return model.NoMedia
	}
	return shape
}
