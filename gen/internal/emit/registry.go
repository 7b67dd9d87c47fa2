package emit

import (
	"cmp"
	"strconv"
	"time"

	"github.com/dave/jennifer/jen"

	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/internal/tree"
)

// versionGuard is a constant of the runtime. Its name is the compiler's message
// when the runtime is too old for this code.
const versionGuard = "UpgradeToolgenIfUndefinedV2"

// A call is a tool and the names of its declarations.
type call struct {
	*model.Tool
	constant, typeName string
}

// declarations adds all that the file holds, in the order of its text.
func (f *file) declarations() {
	r := f.newRegistry()
	if len(f.pkg.Guards)+len(f.pkg.Writers) > 0 {
		f.types = f.declare("toolTypes")
	}

	f.Comment("// If this does not compile, the toolgen module that the build uses is older than")
	f.Comment("// the toolgen that wrote this file. Upgrade the module, or generate again with it.")
	f.Const().Id("_").Op("=").Add(f.runtime(versionGuard))
	if len(r.calls) > 0 {
		r.declare()
	}
	for _, output := range f.pkg.Outputs {
		f.output(output)
	}
	for _, c := range r.calls {
		f.handler(c)
	}
	if f.types != "" {
		f.typeRules()
	}
	f.helperFuncs()
}

// A registry is the function that returns the tools, and the names that it uses.
type registry struct {
	*file
	calls     []call
	receivers map[*model.Receiver]string // its parameters
	schemas   map[string]string          // the constants for schemas that tools share, by their text
	errors    string                     // its variable that holds the public errors, or ""
}

func (f *file) newRegistry() *registry {
	r := &registry{file: f, receivers: map[*model.Receiver]string{}, schemas: map[string]string{}}
	taken := model.Names{}
	for _, receiver := range f.pkg.Receivers {
		r.receivers[receiver] = taken.Claim(parameterName(receiver.Name))
		f.reserve(r.receivers[receiver])
	}
	if len(f.pkg.Errors) > 0 {
		r.errors = taken.Claim("publicErrors")
		f.reserve(r.errors)
	}

	uses := map[string]int{}
	for _, tool := range f.pkg.Tools {
		uses[tool.Label]++
	}
	for _, tool := range f.pkg.Tools {
		name := tool.Label
		if uses[name] > 1 && tool.Func.Receiver != nil {
			name = model.Capitalized(tool.Func.Receiver.Name) + name
		}
		r.calls = append(r.calls, call{tool, f.declare("Tool" + name), f.declare("toolCall" + name)})
	}
	return r
}

func (r *registry) declare() {
	r.doc("The names of the tools.")
	r.Const().DefsFunc(func(g *jen.Group) {
		for _, c := range r.calls {
			g.Id(c.constant).Op("=").Add(text(c.Name))
		}
	})
	r.sharedSchemas()

	var params, body, tools []jen.Code
	for _, receiver := range r.pkg.Receivers {
		params = append(params, jen.Id(r.receivers[receiver]).Add(r.spell(receiver.Go, receiver.Name)))
	}
	var errorsFunc string
	if r.errors != "" {
		errorsFunc = r.file.declare("toolErrors")
		body = append(body, jen.Id(r.errors).Op(":=").Id(errorsFunc).Call())
	}
	for _, c := range r.calls {
		tools = append(tools, r.runtime("Tool").Add(onLines("{", "}", r.toolFields(c)...)))
	}
	body = append(body, jen.Return(r.runtime("Generated").Add(onLines("(", ")", tools...))))
	r.doc("%s returns the tools of this package.", r.pkg.Registry)
	r.Func().Id(r.pkg.Registry).Params(params...).Op("*").Add(r.runtime("Registry")).Block(body...)
	if errorsFunc != "" {
		r.publicErrors(errorsFunc)
	}
}

// sharedSchemas declares a constant for each long schema that several tools have.
func (r *registry) sharedSchemas() {
	const shortEnoughToRepeat = 80
	var constants []jen.Code
	seen := model.Names{}
	share := func(s *tree.Schema, name string) {
		source := string(s.Source())
		if seen[source] && r.schemas[source] == "" && len(source) > shortEnoughToRepeat {
			r.schemas[source] = r.file.declare(name)
			constants = append(constants, jen.Id(r.schemas[source]).Op("=").Add(text(source)))
		}
		seen[source] = true
	}
	for _, c := range r.calls {
		share(c.Input, "toolInput"+cmp.Or(c.Args.Type.Name, c.Label))
		if c.Output != nil {
			share(c.Output, "toolOutput"+c.Result.Type.Name)
		}
	}
	if constants != nil {
		r.doc("The schemas that several tools share.")
		r.Const().Defs(constants...)
	}
}

func (r *registry) schema(s *tree.Schema) jen.Code {
	source := string(s.Source())
	if constant := r.schemas[source]; constant != "" {
		return jen.Id(constant)
	}
	return text(source)
}

// toolFields returns the elements of c's runtime.Tool.
func (r *registry) toolFields(c call) (fields literal) {
	fields.set("Name", jen.Id(c.constant))
	fields.text("Title", c.Title)
	fields.text("Description", c.Description)
	fields.set("Effect", r.runtime(model.Capitalized(string(c.Effect))))
	fields.flag("Approve", c.AlwaysApprove)
	fields.flag("Untrusted", c.Untrusted)
	fields.flag("Poll", c.Poll)
	fields.flag("Idempotent", c.Idempotent)
	fields.flag("Injects", c.Injections != nil)
	if c.Timeout > 0 {
		fields.set("Timeout", r.duration(c.Timeout))
	}
	fields.list("Tags", c.Tags)
	fields.list("Requests", c.Requests)
	fields.set("Input", r.schema(c.Input))
	if c.Output != nil {
		fields.set("Output", r.schema(c.Output))
	}
	fields.flag("CheckOutput", c.StatedOutput)
	fields.list("Examples", c.Examples)
	if r.errors != "" {
		fields.set("Errors", jen.Id(r.errors))
	}
	var state literal
	if c.Func.Receiver != nil {
		state.set("receiver", jen.Id(r.receivers[c.Func.Receiver]))
	}
	fields.set("New", jen.Func().Params().Add(r.runtime("Handler")).Values(
		jen.Return(jen.Op("&").Id(c.typeName).Values(state...)),
	))
	return fields
}

// output declares the variable for a typed answer.
func (f *file) output(output *model.Tool) {
	f.doc("%s has a model end its run with a [%s]. It is for Loop.Output.", output.Name, output.Func.Display)
	f.Var().Id(output.Name).Op("=").Add(f.runtime("GeneratedOutput"), onLines("(", ")",
		text(output.Description), text(string(output.Input.Source())), f.function(read, output.Args.Type),
	))
}

func (f *file) duration(d time.Duration) jen.Code {
	for _, unit := range []struct {
		name string
		size time.Duration
	}{{"Hour", time.Hour}, {"Minute", time.Minute}, {"Second", time.Second}, {"Millisecond", time.Millisecond}} {
		if d%unit.size == 0 {
			return jen.Op(strconv.FormatInt(int64(d/unit.size), 10)).Op("*").Add(f.qualified("time", unit.name))
		}
	}
	return jen.Op(strconv.FormatInt(int64(d), 10))
}

// publicErrors is a function, because a variable would read the user's errors
// before an init function had set them.
func (f *file) publicErrors(name string) {
	var errors []jen.Code
	for _, e := range f.pkg.Errors {
		if e.IsType {
			errors = append(errors, f.runtime("ErrorType").Types(f.spell(e.Go, "")).Call())
		} else {
			errors = append(errors, f.runtime("ErrorValue").Call(f.spell(e.Go, "")))
		}
	}
	f.doc("%s returns the errors whose text the model may read.", name)
	f.Func().Id(name).Params().Index().Add(f.runtime("PublicError")).Block(
		jen.Return(jen.Index().Add(f.runtime("PublicError"), onLines("{", "}", errors...))),
	)
}
