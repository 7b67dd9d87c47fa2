package emit

import (
	"strconv"
	"time"

	"github.com/dave/jennifer/jen"

	"github.com/toolgen/toolgen/gen/internal/model"
)

// versionGuard is a constant of the runtime. Its name is the compiler's message
// when the runtime is too old for this code.
const versionGuard = "UpgradeToolgenIfUndefinedV1"

// A call is a tool and the names of its declarations.
type call struct {
	*model.Tool
	constant, typeName string
}

func (f *file) declarations() {
	receivers := map[*model.Receiver]string{}
	taken := model.Names{}
	for _, receiver := range f.pkg.Receivers {
		receivers[receiver] = taken.Claim(parameterName(receiver.Name))
		f.fileScope[receivers[receiver]], f.topLevel[receivers[receiver]] = true, true
	}
	calls := f.nameCalls()

	f.Comment("// If this does not compile, the toolgen module that the build uses is older than")
	f.Comment("// the toolgen that wrote this file. Upgrade the module, or generate again with it.")
	f.Const().Id("_").Op("=").Add(f.runtime(versionGuard))

	f.doc("The names of the tools.")
	f.Const().DefsFunc(func(g *jen.Group) {
		for _, c := range calls {
			g.Id(c.constant).Op("=").Add(text(c.Name))
		}
	})

	errors := ""
	if len(f.pkg.Errors) > 0 {
		errors = f.declare("toolErrors")
	}
	f.registry(calls, receivers, errors)
	if errors != "" {
		f.publicErrors(errors)
	}
	for _, c := range calls {
		f.handler(c)
	}
	if f.guarded != "" {
		f.guardedFields()
	}
	f.helperFuncs()
}

func (f *file) nameCalls() []call {
	uses := map[string]int{}
	for _, tool := range f.pkg.Tools {
		uses[model.Capitalized(tool.Func.Name)]++
	}
	calls := make([]call, len(f.pkg.Tools))
	for i, tool := range f.pkg.Tools {
		name := model.Capitalized(tool.Func.Name)
		if uses[name] > 1 && tool.Func.Receiver != nil {
			name = model.Capitalized(tool.Func.Receiver.Name) + name
		}
		calls[i] = call{tool, f.declare("Tool" + name), f.declare("toolCall" + name)}
	}
	return calls
}

func (f *file) registry(calls []call, receivers map[*model.Receiver]string, errors string) {
	var params, tools []jen.Code
	for _, receiver := range f.pkg.Receivers {
		params = append(params, jen.Id(receivers[receiver]).Add(f.spell(receiver.Go, receiver.Name)))
	}
	for _, c := range calls {
		tools = append(tools, f.runtime("Tool").Add(onLines("{", "}", f.toolFields(c, receivers[c.Func.Receiver], errors)...)))
	}
	f.doc("%s returns the tools of this package.", f.pkg.Registry)
	f.Func().Id(f.pkg.Registry).Params(params...).Op("*").Add(f.runtime("Registry")).Block(
		jen.Return(f.runtime("Generated").Add(onLines("(", ")", tools...))),
	)
}

func (f *file) toolFields(c call, receiver, errors string) (fields []jen.Code) {
	set := func(name string, value jen.Code) { fields = append(fields, jen.Id(name).Op(":").Add(value)) }
	flag := func(name string, on bool) {
		if on {
			set(name, jen.True())
		}
	}
	list := func(name string, values []string) {
		if values != nil {
			set(name, jen.Index().String().Values(texts(values)...))
		}
	}

	set("Name", jen.Id(c.constant))
	if c.Title != "" {
		set("Title", text(c.Title))
	}
	set("Description", text(c.Description))
	set("Effect", f.runtime(model.Capitalized(string(c.Effect))))
	flag("Approve", c.AlwaysApprove)
	flag("Untrusted", c.Untrusted)
	flag("Poll", c.Poll)
	flag("Idempotent", c.Idempotent)
	flag("Injects", c.Injections != nil)
	if c.Timeout > 0 {
		set("Timeout", f.duration(c.Timeout))
	}
	list("Tags", c.Tags)
	list("Requests", c.Requests)
	set("Input", text(string(c.Input.Source())))
	if c.Output != nil {
		set("Output", text(string(c.Output.Source())))
	}
	flag("CheckOutput", c.StatedOutput)
	list("Examples", c.Examples)
	if errors != "" {
		set("Errors", jen.Id(errors).Call())
	}
	var state []jen.Code
	if receiver != "" {
		state = append(state, jen.Id("receiver").Op(":").Id(receiver))
	}
	set("New", jen.Func().Params().Add(f.runtime("Handler")).Values(jen.Return(jen.Op("&").Id(c.typeName).Values(state...))))
	return fields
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

func (f *file) guardedFields() {
	var fields []jen.Code
	for _, list := range []struct {
		field string
		names []string
	}{{"Hidden", f.pkg.Hidden}, {"Secret", f.pkg.Secret}} {
		if list.names != nil {
			fields = append(fields, jen.Id(list.field).Op(":").Index().String().Values(texts(list.names)...))
		}
	}
	f.doc("%s lists what to hold back from values whose type is known only at run time.", f.guarded)
	f.Var().Id(f.guarded).Op("=").Add(f.wire("Guarded"), onLines("{", "}", fields...))
}
