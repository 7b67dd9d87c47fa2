package load

import (
	"cmp"
	"go/types"
	"slices"

	"github.com/toolgen/toolgen/gen/internal/directive"
	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/internal/tree"
	"github.com/toolgen/toolgen/internal/words"
	"github.com/toolgen/toolgen/runtime/schema"
)

func (d toolDecl) toolName() string {
	if name := d.note.Get(directive.Rename); name != nil {
		return name.Words[0]
	}
	return words.SnakeCase(d.name.Name)
}

// callable reports whether generated code can call fn. If not, it says why.
func (b *builder) callable(fn *types.Func, decl toolDecl) bool {
	signature, receiver := fn.Signature(), receiverOf(fn)
	var problem string
	switch {
	case decl.file.constrained():
		problem = "is in a build-constrained file, but " + sameEverywhere
	case signature.TypeParams().Len() > 0 || receiver != nil && receiver.TypeParams().Len() > 0:
		problem = "has type parameters, but a tool needs one schema; annotate a function that calls it with concrete types"
	case signature.Recv() != nil && (receiver == nil || receiver.Obj().Name() == "_"):
		problem = "is a method of a type that has no name or does not compile"
	case fn.Name() == "_" || fn.Name() == "init" && receiver == nil:
		problem = "cannot be called; give it another name"
	default:
		return true
	}
	b.diags.Add(decl.note.Get(effects...).Pos, "the tool %s %s", fn.Name(), problem)
	return false
}

func (b *builder) tool(fn *types.Func, decl toolDecl) *model.Tool {
	n := decl.note
	tool := &model.Tool{
		Tool: tree.Tool{
			Name:        decl.toolName(),
			Description: b.notes(n, fn, directive.OnFunc).Doc,
			Effect:      schema.Effect(n.Get(effects...).Name),
			Idempotent:  n.Has(directive.Idempotent),
			Untrusted:   n.Has(directive.Untrusted),
		},
		Pos:    b.position(fn.Pos()),
		DocPos: n.pos,
		Notes:  n.Set,
		Poll:   n.Has(directive.Poll),
		Func:   b.function(fn),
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
	for _, d := range n.Only(directive.Tag) {
		tool.Tags = append(tool.Tags, d.Words...)
	}
	for _, d := range n.Only(directive.Request) {
		tool.Requests = append(tool.Requests, d.Text)
	}
	slices.Sort(tool.Tags)
	tool.Tags = slices.Compact(tool.Tags)

	b.addParams(tool, fn, b.paramNotes(fn, decl))
	b.addResult(tool, fn)
	b.addApproval(tool, fn)
	return tool
}

// paramNotes returns the comments on each parameter, with those of //tool:param.
func (b *builder) paramNotes(fn *types.Func, decl toolDecl) []note {
	params := slices.Collect(fn.Signature().Params().Variables())
	notes := slices.Grow(slices.Clone(decl.params), len(params))[:len(params)]
	var names []string
	for _, param := range params {
		names = append(names, param.Name())
	}
	for _, d := range decl.note.Only(directive.Param) {
		i := slices.IndexFunc(names, func(name string) bool { return name == d.Words[0] || words.SnakeCase(name) == d.Words[0] })
		if i < 0 {
			b.diags.Add(d.Pos, "//tool:param names %s, but %s has no such parameter%s", d.Words[0], fn.Name(), suggestion(d.Words[0], names))
		} else if decl.params[i].prose != "" {
			b.diags.Conflict(d.Pos, notes[i].pos, "%s has a comment as well as //tool:param; keep one", names[i])
		} else {
			notes[i].prose += d.Text + "\n"
		}
	}
	b.addFieldDirectives(decl.note, names, notes)
	return notes
}

// An argument is a parameter that the model fills.
type argument struct {
	param *types.Var
	index int
	field model.Field
}

func (b *builder) addParams(tool *model.Tool, fn *types.Func, notes []note) {
	signature := fn.Signature()
	taken := model.Names{}
	for _, name := range model.CallMembers {
		taken[name] = true
	}
	var arguments []argument
	var injected []injectedField
	for i := range signature.Params().Len() {
		param, n := signature.Params().At(i), notes[i]
		if i == 0 && isContext(param.Type()) {
			tool.Params = append(tool.Params, model.Param{Context: true})
			for _, d := range n.Set {
				b.diags.Add(d.Pos, "%s has no effect on the context; put it directly above the parameter that it is for", d)
			}
			continue
		}
		name := param.Name()
		if name == "_" {
			name = ""
		}
		p := model.Param{
			Name:     taken.Claim(cmp.Or(name, "arg")),
			Go:       b.spell(param.Type()),
			Variadic: signature.Variadic() && i == signature.Params().Len()-1,
		}
		tool.Params = append(tool.Params, p)
		key, path := words.SnakeCase(name), []model.Step{{Name: p.Name, Pointer: isPointer(param.Type())}}

		if by := cmp.Or(n.Get(directive.Inject), b.typeDirective(param.Type(), directive.Inject)); by != nil {
			injected = append(injected, injectedField{key, path, param.Type(), by})
			if b.checkInjected(n, by); p.Go == nil {
				b.diags.Add(b.position(param.Pos()), "generated code cannot name the type of %s: %s", param.Name(), b.typeErrorAt(param.Pos()))
			}
			continue
		}
		if d := n.Get(directive.Rename); d != nil {
			key = d.Words[0]
		}
		arguments = append(arguments, argument{param, i, model.Field{
			Value:    b.arguments.value(param, b.notes(n, param, directive.OnParam), model.Capitalized(fn.Name())+model.Capitalized(p.Name)),
			Key:      key,
			Path:     path,
			Optional: optionalByType(param.Type()) || p.Variadic,
		}})
	}

	for _, field := range append(injected, b.addArguments(tool, arguments)...) {
		if injection, ok := b.injection(field, fn); ok {
			tool.Injections = append(tool.Injections, injection)
		}
	}
}

func isContext(t types.Type) bool { return qualifiedName(types.Unalias(t)) == contextName }

// plainStruct returns the struct that t is or points to, or nil.
func plainStruct(t *model.Type) *model.Type {
	if t = t.Bare(); t.Kind == model.Pointer {
		t = t.Elem.Bare()
	}
	if t.Kind != model.Struct {
		return nil
	}
	return t
}

// addArguments sets tool.Args, and returns the injected fields among them.
func (b *builder) addArguments(tool *model.Tool, arguments []argument) (injected []injectedField) {
	all := &model.Type{Kind: model.Struct}
	tool.Args = model.Field{Value: model.Value{Type: all, Pos: tool.Pos}}
	for _, arg := range arguments {
		field, inner := arg.field, plainStruct(arg.field.Type)
		inline := field.Notes.Get(directive.Inline)
		whole := len(arguments) == 1 && inner != nil && !field.Notes.Has(directive.Rename)
		switch {
		case inline != nil && inner == nil && field.Type.Innermost().Kind != model.Invalid:
			b.diags.Add(inline.Pos, "//tool:inline needs a struct with no marshaler of its own, but %s is %s", arg.param.Name(), field.Type.Display)
			continue
		case !whole && (inline == nil || inner == nil):
			if field.Key == "" {
				b.diags.Add(field.Pos, "this parameter needs a name, which the model sees as its key; name it, or add //tool:name")
			} else {
				all.Fields = append(all.Fields, field)
			}
			continue
		}

		idle := field.Notes.Without(directive.Inline, directive.Secret, directive.Nolint, directive.Description)
		for _, d := range idle.Without(pathDirectives...) {
			b.diags.Add(d.Pos, "%s has no effect on %s, whose fields are the arguments; put it on one of them", d, field.Type.Display)
		}
		for _, f := range b.arguments.injected[inner] {
			f.path = slices.Concat(field.Path, f.path)
			injected = append(injected, f)
		}
		if whole {
			tool.Args = field
		} else {
			tool.Params[arg.index].Allocate = field.Path[0].Pointer
			inlineInto(all, field, inner)
		}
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

var errorType = types.Universe.Lookup("error").Type()

func (b *builder) addResult(tool *model.Tool, fn *types.Func) {
	results := slices.Collect(fn.Signature().Results().Variables())
	if n := len(results); n > 0 && types.Identical(results[n-1].Type(), errorType) {
		tool.ReturnsError, results = true, results[:n-1]
	}
	if len(results) == 0 {
		return
	}
	result := results[0]
	t := result.Type()
	if len(results) > 1 || !tool.ReturnsError && isConcreteError(t) {
		b.diags.Add(b.position(result.Pos()), "%s must return (T, error), T, error or nothing; put several values in a struct, and declare an error as error", fn.Name())
		return
	}
	tool.Result = &model.Result{Go: b.spell(t), Media: mediaShape(t)}
	if tool.Result.Media == model.NoMedia {
		notes := model.Notes{Set: tool.Notes.Only(directive.Only, directive.Omit)}
		tool.Result.Value = b.results.value(result, notes, model.Capitalized(fn.Name())+"Result")
	}
}

// isConcreteError reports whether t is such as *MyError, which as a result would
// be encoded as a success, internals and all.
func isConcreteError(t types.Type) bool {
	return isPointer(t) && pointee(t).Underlying() != types.Typ[types.Invalid] && types.AssignableTo(t, errorType)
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
