package load

import (
	"cmp"
	"go/types"
	"slices"
	"strconv"

	"github.com/toolgen/toolgen/gen/internal/directive"
	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/internal/words"
)

// A parameter is one of a tool's, with all that the source says of it.
type parameter struct {
	*types.Var
	index       int
	name        string // by which directives know it; arg2 for a second that has none
	note        note
	describedBy *directive.Directive // its //tool:param, if it has one
}

func (p parameter) isNamed() bool { return p.Name() != "" && p.Name() != "_" }

// An argument is a parameter that the model fills.
type argument struct {
	parameter
	field model.Field
}

// parameters returns those of fn, each with its own comments and with the directives
// on the function that name it.
func (b *builder) parameters(fn *toolFunc) []parameter {
	params := make([]parameter, fn.signature.Params().Len())
	names, notes := make([]string, len(params)), make([]note, len(params))
	copy(notes, fn.params)
	for i := range params {
		params[i] = parameter{Var: fn.signature.Params().At(i), index: i}
		names[i] = "arg" + strconv.Itoa(i+1)
		if params[i].isNamed() {
			names[i] = params[i].Name()
		}
		if fn.value != nil {
			notes[i] = b.noteOn(params[i].Var)
		}
	}

	for _, d := range fn.note.Only(directive.Param) {
		written := d.Words[0]
		i := slices.IndexFunc(names, func(name string) bool {
			return name == written || words.SnakeCase(name) == written
		})
		switch {
		case i < 0:
			b.diags.Add(d.Pos, "//tool:param names %s, but %s has no such parameter%s",
				written, fn.obj.Name(), suggestion(written, names))
		case params[i].describedBy != nil:
			notes[i].prose += d.Text + "\n"
		case notes[i].prose != "" && fn.value == nil:
			b.diags.Conflict(d.Pos, notes[i].pos, "%s has a comment as well as //tool:param; keep one", names[i])
		default:
			notes[i].prose, params[i].describedBy = d.Text+"\n", d
		}
	}
	b.addFieldDirectives(fn.note, names, notes)

	for i := range params {
		params[i].name, params[i].note = names[i], notes[i]
	}
	return params
}

// addParams sets the tool's parameters, its arguments and its injections.
func (b *builder) addParams(tool *model.Tool, fn *toolFunc) {
	taken := model.Names{}
	for _, name := range model.CallMembers {
		taken[name] = true
	}
	var arguments []argument
	var injected []injectedField
	for _, param := range b.parameters(fn) {
		t, n := param.Type(), param.note
		if param.index == 0 && isContext(t) {
			tool.Params = append(tool.Params, model.Param{Context: true})
			b.checkUnused(param, "the context")
			continue
		}
		p := model.Param{
			Name:     taken.Claim(param.name),
			Go:       b.spell(t),
			Variadic: fn.signature.Variadic() && param.index == fn.signature.Params().Len()-1,
		}
		path := []model.Step{{Name: p.Name, Param: param.name, Pointer: isPointer(t)}}
		by := cmp.Or(n.Get(directive.Inject), b.typeDirective(t, directive.Inject))

		switch {
		case n.Has(directive.Hide):
			p.Omitted = p.Variadic
			b.checkUnused(param, "a hidden parameter")
			b.checkNamable(fn, param, p)
		case by != nil:
			field := injectedField{path: path, goType: t, by: by, secret: n.Has(directive.Secret)}
			if param.isNamed() {
				field.key = words.SnakeCase(param.name)
			}
			injected = append(injected, field)
			b.checkInjected(n, by)
			b.checkNamable(fn, param, p)
		case p.Variadic && b.isOption(t.(*types.Slice).Elem()):
			p.Omitted = true
			b.checkUnused(param, "options, which are left out of the call")
		default:
			arguments = append(arguments, b.argument(fn, param, p, path))
		}
		tool.Params = append(tool.Params, p)
	}

	for _, field := range append(injected, b.addArguments(tool, fn, arguments)...) {
		if injection, ok := b.injection(field, fn); ok {
			tool.Injections = append(tool.Injections, injection)
		}
	}
}

func isContext(t types.Type) bool { return qualifiedName(types.Unalias(t)) == contextName }

// isOption reports whether t, the element of a variadic parameter, is a function or an
// interface, which no JSON could fill.
func (b *builder) isOption(t types.Type) bool {
	if b.typeDirective(t, directive.Union) != nil || b.typeDirective(t, directive.Convert) != nil {
		return false
	}
	contract, isInterface := t.Underlying().(*types.Interface)
	_, isFunc := t.Underlying().(*types.Signature)
	return isFunc || (isInterface && !contract.Empty())
}

// checkUnused reports the directives on a parameter that the model is never asked for.
func (b *builder) checkUnused(param parameter, what string) {
	idle := param.note.Without(directive.Nolint)
	if !isContext(param.Type()) || param.index > 0 {
		idle = idle.Without(directive.Hide)
	}
	if param.describedBy != nil {
		idle = append(idle, param.describedBy)
	}
	for _, d := range idle {
		b.diags.Add(d.Pos, "%s has no effect on %s; remove it, or put it on the parameter that it is for", d, what)
	}
}

// checkNamable reports a parameter for which generated code cannot declare a field.
func (b *builder) checkNamable(fn *toolFunc, param parameter, p model.Param) {
	if p.Go != nil || p.Omitted {
		return
	}
	reason := "it is unexported or internal to another package; " +
		"annotate a function of your own that calls " + fn.obj.Name()
	if fn.value == nil {
		reason = b.typeErrorAt(param.Pos())
	}
	b.diags.Add(b.positionOf(fn, param.Var), "generated code cannot name the type of %s: %s", param.name, reason)
}

func (b *builder) argument(fn *toolFunc, param parameter, p model.Param, path []model.Step) argument {
	notes := b.notes(param.note, param.Var, directive.OnParam)
	field := model.Field{
		Value:    b.arguments.value(param.Var, notes, model.Capitalized(fn.obj.Name())+model.Capitalized(p.Name)),
		Path:     path,
		Optional: optionalByType(param.Type()) || p.Variadic,
	}
	field.Pos = b.positionOf(fn, param.Var)
	if d := notes.Get(directive.Rename); d != nil {
		field.Key = d.Words[0]
	} else if param.isNamed() {
		field.Key = words.SnakeCase(param.name)
	}
	return argument{param, field}
}

// plainStruct returns the struct that t is or points to, or nil.
func plainStruct(t *model.Type) *model.Type {
	t = t.Bare()
	if t.Kind == model.Pointer {
		t = t.Elem.Bare()
	}
	if t.Kind != model.Struct {
		return nil
	}
	return t
}

// addArguments sets tool.Args, and returns the injected fields among them.
func (b *builder) addArguments(tool *model.Tool, fn *toolFunc, arguments []argument) (injected []injectedField) {
	all := &model.Type{Kind: model.Struct}
	tool.Args = model.Field{Value: model.Value{Type: all, Pos: tool.Pos}}
	for _, arg := range arguments {
		field, inner := arg.field, plainStruct(arg.field.Type)
		inline := field.Notes.Get(directive.Inline)
		isSole := len(arguments) == 1 && !field.Notes.Has(directive.Rename)

		switch {
		case inner != nil && isSole:
			tool.Args = field
			injected = b.spread(arg, inner)
		case inner != nil && inline != nil:
			tool.Params[arg.index].Allocate = field.Path[0].Pointer
			inlineInto(all, field, inner)
			injected = append(injected, b.spread(arg, inner)...)
		case inline != nil && field.Type.Innermost().Kind != model.Invalid:
			b.diags.Add(inline.Pos, "//tool:inline needs a struct with no marshaler of its own, but %s is %s",
				arg.name, field.Type.Display)
		case field.Key != "":
			all.Fields = append(all.Fields, field)
		case fn.value != nil:
			b.diags.Add(field.Pos, "parameter %d of %s needs a name, which the model sees as its key; "+
				"add //tool:field %s name NAME", arg.index+1, fn.obj.Name(), arg.name)
		default:
			b.diags.Add(field.Pos, "this parameter needs a name, which the model sees as its key; "+
				"name it, or add //tool:name")
		}
	}
	return injected
}

// spread checks arg, whose struct's fields are arguments, and returns the injected ones.
func (b *builder) spread(arg argument, inner *model.Type) (injected []injectedField) {
	idle := arg.field.Notes.Without(directive.Inline, directive.Secret, directive.Nolint, directive.Description)
	for _, d := range idle.Without(pathDirectives...) {
		b.diags.Add(d.Pos, "%s has no effect on %s, whose fields are the arguments; put it on one of them",
			d, arg.field.Type.Display)
	}
	if d := arg.describedBy; d != nil {
		b.diags.Add(d.Pos, "%s has no effect on %s, whose fields are the arguments; "+
			"move the text to the tool's comment, or describe a field with //tool:field %s.FIELD description TEXT",
			d, arg.field.Type.Display, arg.name)
	}
	for _, f := range b.arguments.injected[inner] {
		f.path = slices.Concat(arg.field.Path, f.path)
		f.secret = f.secret || arg.field.Directive(directive.Secret) != nil
		injected = append(injected, f)
	}
	return injected
}

// inlineInto adds to all the fields of inner, the struct that param holds.
func inlineInto(all *model.Type, param model.Field, inner *model.Type) {
	inherited := param.Notes.Only(directive.Nolint)
	if secret := param.Directive(directive.Secret); secret != nil {
		inherited = append(inherited, secret)
	}
	for _, field := range inner.Fields {
		field.Path = slices.Concat(param.Path, field.Path)
		field.Notes.Set = slices.Concat(field.Notes.Set, inherited, inner.Notes.Only(directive.Nolint))
		all.Fields = append(all.Fields, field)
	}
	for _, path := range inner.Validators {
		all.Validators = append(all.Validators, slices.Concat(param.Path, path))
	}
}
