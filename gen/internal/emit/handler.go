package emit

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/toolgen/toolgen/gen/internal/model"
)

// handler declares the runtime.Handler of one tool.
func (f *file) handler(c call) {
	f.callType(c)
	method := func(name string, params ...jen.Code) *jen.Statement {
		f.Line()
		return f.Func().Params(f.local("call").Op("*").Id(c.typeName)).Id(name).Params(params...)
	}
	ctx := f.local("ctx").Add(f.qualified("context", "Context"))

	method("Read", f.readerParam()).Block(f.readArguments(c)...)
	if c.Injections != nil {
		method("Inject", ctx).Error().Block(f.inject(c)...)
	}
	if secrets := f.injectedSecrets(c); secrets != nil {
		method("Secrets").Index().String().Block(jen.Return(secrets))
	}
	if c.ApproveIf != nil {
		method("NeedsApproval", ctx).Bool().Block(jen.Return(f.invoke(*c.ApproveIf, c.Params)))
	}
	f.run(c, method("Run", ctx))
	method("Write", f.writerParam()).Block(f.writeResult(c)...)
	if c.Result != nil && c.Result.Media != model.NoMedia {
		method("Media").Index().Add(f.runtime("Media")).Block(f.media(c)...)
	}
	if rules := f.resultRules(c.Tool); rules != nil {
		method("ResultTypes").Op("*").Add(f.wire("Types")).Block(jen.Return(f.wire("NewTypes").Call(rules...)))
	}
}

// callType declares the struct that holds the parameters and the result of one call.
func (f *file) callType(c call) {
	name := c.Func.Display
	f.doc("A %s is one call of [%s].", c.typeName, name)
	f.Type().Id(c.typeName).StructFunc(func(g *jen.Group) {
		if c.Func.Receiver != nil {
			g.Id("receiver").Add(f.spell(c.Func.Receiver.Go, name))
		}
		for _, p := range c.Params {
			if !p.Context && !p.Omitted {
				g.Id(p.Name).Add(f.spell(p.Go, "the type of "+p.Name+" in "+name))
			}
		}
		if c.Result != nil {
			g.Id("result").Add(f.spell(c.Result.Go, "the result of "+name))
		}
	})
}

// state is the struct of the call, within its methods.
func (f *file) state() place { return place{f.local("call"), true} }

func (f *file) readArguments(c call) (body []jen.Code) {
	if c.Args.Path != nil {
		return []jen.Code{f.read(c.Args.Type, f.reach(f.state(), c.Args.Path))}
	}
	for _, p := range c.Params {
		if p.Allocate {
			body = append(body, f.wire("New").Call(f.state().field(p.Name).address()))
		}
	}
	return slices.Concat(body, f.readStruct(c.Args.Type, f.state()), f.validate(c.Args.Type, f.state()))
}

func (f *file) inject(c call) (body []jen.Code) {
	anyFails := func(how model.Failure) bool {
		return slices.ContainsFunc(c.Injections, func(in model.Injection) bool { return in.Failure == how })
	}
	if anyFails(model.FailsWithError) {
		body = append(body, jen.Var().Add(f.local("err")).Error())
	}
	if anyFails(model.FailsWithFalse) {
		body = append(body, jen.Var().Add(f.local("ok")).Bool())
	}
	for _, in := range c.Injections {
		statements := f.store(f.state(), in.Path, func(target place) []jen.Code {
			return []jen.Code{f.injectInto(target, in)}
		})
		if len(statements) > 1 { // they declare a variable
			statements = []jen.Code{jen.Block(statements...)}
		}
		body = append(body, statements...)
	}
	return append(body, jen.Return(jen.Nil()))
}

func (f *file) injectInto(target place, in model.Injection) jen.Code {
	if in.Address {
		target = f.allocate(target)
	}
	value := f.callee(in.Func).Call(f.local("ctx"))
	switch in.Failure {
	case model.FailsWithError:
		assign := jen.List(target.value(), f.local("err")).Op("=").Add(value)
		return jen.If(assign, f.local("err").Op("!=").Nil()).Block(jen.Return(f.local("err")))
	case model.FailsWithFalse:
		assign := jen.List(target.value(), f.local("ok")).Op("=").Add(value)
		return jen.If(assign, jen.Op("!").Add(f.local("ok"))).Block(jen.Return(f.runtime("ErrNotInjected")))
	}
	return target.value().Op("=").Add(value)
}

// injectedAddress returns a pointer to an injected value, or to a copy of it.
func (f *file) injectedAddress(in model.Injection) jen.Code {
	if last := in.Path[len(in.Path)-1]; last.Access != nil {
		return jen.New(f.reachOwner(f.state(), in.Path).field("Get" + last.Name).value().Call())
	}
	return f.reach(f.state(), in.Path).address()
}

// injectedSecrets returns an expression for the text of the secrets among the
// injected values, or nil if there are none.
func (f *file) injectedSecrets(c call) jen.Code {
	var lists []jen.Code
	for _, in := range c.Injections {
		switch in.Secrecy {
		case model.WhollySecret:
			lists = append(lists, f.wire("Secrets").Call(f.injectedAddress(in)))
		case model.PartlySecret:
			lists = append(lists, f.wire("SecretsWithin").Call(f.injectedAddress(in)))
		}
	}
	switch len(lists) {
	case 0:
		return nil
	case 1:
		return lists[0]
	}
	return f.qualified("slices", "Concat").Call(lists...)
}

func (f *file) callee(fn model.Func) *jen.Statement {
	switch {
	case fn.Receiver != nil:
		return f.local("call").Dot("receiver").Dot(fn.Name)
	case fn.TypeArgs != nil:
		return f.ident(fn.Ident).Add(f.spell(fn.TypeArgs, fn.Display))
	}
	return f.ident(fn.Ident)
}

// invoke calls fn with the parameters of the tool.
func (f *file) invoke(fn model.Func, params []model.Param) *jen.Statement {
	return f.callee(fn).CallFunc(func(g *jen.Group) {
		for _, p := range params {
			switch {
			case p.Omitted:
			case p.Context:
				g.Add(f.local("ctx"))
			case p.Variadic:
				g.Add(f.local("call")).Dot(p.Name).Op("...")
			default:
				g.Add(f.local("call")).Dot(p.Name)
			}
		}
	})
}

// run completes the method that calls the tool's function, and keeps its results.
func (f *file) run(c call, method *jen.Statement) {
	returns := func(role model.Role) bool {
		return slices.ContainsFunc(c.Returns, func(r model.Return) bool { return r.Role == role })
	}
	statement := f.invoke(c.Func, c.Params)
	if len(c.Returns) == 1 && returns(model.Failed) {
		method.Error().Block(jen.Return(statement))
		return
	}
	if len(c.Returns) > 0 {
		statement = jen.List(f.resultTargets(c)...).Op("=").Add(statement)
	}

	body := []jen.Code{statement}
	if returns(model.Found) {
		missing := []jen.Code{jen.Op("!").Add(f.local("ok"))}
		if returns(model.Failed) {
			missing = slices.Insert(missing, 0, jen.Code(f.local("err").Op("==").Nil()))
		}
		notFound := jen.Return(f.runtime("Errorf").Call(text("not found")))
		body = []jen.Code{jen.Var().Add(f.local("ok")).Bool(), statement, when(missing, notFound)}
	}
	if returns(model.Failed) {
		method.Params(f.local("err").Error()).Block(append(body, jen.Return(f.local("err")))...)
	} else {
		method.Error().Block(append(body, jen.Return(jen.Nil()))...)
	}
}

// resultTargets returns where each of the function's results goes.
func (f *file) resultTargets(c call) (targets []jen.Code) {
	for _, r := range c.Returns {
		target := f.state().field("result").value()
		switch {
		case r.Role == model.Dropped:
			target = jen.Id("_")
		case r.Role == model.Found:
			target = f.local("ok")
		case r.Role == model.Failed:
			target = f.local("err")
		case r.Field != "":
			target.Dot(r.Field)
		}
		targets = append(targets, target)
	}
	return targets
}

func (f *file) writeResult(c call) (body []jen.Code) {
	if !c.ReturnsJSON() {
		return nil
	}
	t, result := c.Result.Type, f.state().field("result")
	if t.Bare().Kind == model.String {
		text := result.value()
		if t.Display != "string" {
			text = jen.String().Call(text)
		}
		return []jen.Code{f.local("w").Dot("Text").Call(text)}
	}

	if f.pkg.Writers != nil && t.HoldsAny() {
		body = append(body, f.local("w").Dot("Prefer").Call(jen.Id(f.types)))
	}
	switch {
	case c.Result.Combined:
		return append(body, f.writeStruct(t, result)...)
	case c.Result.Iterator == model.Seq:
		return append(body, f.wire("WriteSeq").Call(f.local("w"), result.value(), f.function(write, t.Elem)))
	case c.Result.Iterator == model.Seq2:
		return append(body, f.wire("WriteSeq2").Call(f.local("w"), result.value(), f.function(write, t.Elem)))
	}
	return append(body, f.write(t, f.local("w"), result))
}

func (f *file) media(c call) []jen.Code {
	result := f.state().field("result")
	one := func(media jen.Code) jen.Code { return jen.Return(jen.Index().Add(f.runtime("Media")).Values(media)) }
	switch c.Result.Media {
	case model.OneMedia:
		return []jen.Code{one(result.value())}
	case model.MediaPointer:
		return []jen.Code{
			jen.If(result.value().Op("==").Nil()).Block(jen.Return(jen.Nil())),
			one(jen.Op("*").Add(result.value())),
		}
	}
	return []jen.Code{jen.Return(result.value())}
}
