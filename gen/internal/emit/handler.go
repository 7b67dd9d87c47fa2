package emit

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/toolgen/toolgen/gen/internal/model"
)

// handler declares the runtime.Handler of one tool.
func (f *file) handler(c call) {
	name := c.Func.Name
	if c.Func.Receiver != nil {
		name = c.Func.Receiver.Name + "." + name
	}
	f.doc("A %s is one call of [%s].", c.typeName, name)
	f.Type().Id(c.typeName).StructFunc(func(g *jen.Group) {
		if c.Func.Receiver != nil {
			g.Id("receiver").Add(f.spell(c.Func.Receiver.Go, name))
		}
		for _, p := range c.Params {
			if !p.Context {
				g.Id(p.Name).Add(f.spell(p.Go, "the type of "+p.Name+" in "+name))
			}
		}
		if c.Result != nil {
			g.Id("result").Add(f.spell(c.Result.Go, "the result of "+name))
		}
	})

	method := func(name string, params ...jen.Code) *jen.Statement {
		f.Line()
		return f.Func().Params(f.local("c").Op("*").Id(c.typeName)).Id(name).Params(params...)
	}
	ctx := f.local("ctx").Add(f.qualified("context", "Context"))
	method("Read", f.readerParam()).Block(f.readArguments(c)...)
	if c.Injections != nil {
		method("Inject", ctx).Params(f.local("err").Error()).Block(f.inject(c)...)
	}
	if c.ApproveIf != nil {
		method("NeedsApproval", ctx).Bool().Block(jen.Return(f.invoke(*c.ApproveIf, c.Params)))
	}
	f.run(c, method("Run", ctx))
	method("Write", f.writerParam()).Block(f.writeResult(c)...)
	if c.Result != nil && c.Result.Media != model.NoMedia {
		method("Media").Index().Add(f.runtime("Media")).Block(f.media(c)...)
	}
}

// state is the struct of the call, within its methods.
func (f *file) state() place { return place{f.local("c"), true} }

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
	if slices.ContainsFunc(c.Injections, func(in model.Injection) bool { return in.Failure == model.FailsWithFalse }) {
		body = append(body, jen.Var().Add(f.local("ok")).Bool())
	}
	for _, in := range c.Injections {
		target := f.reach(f.state(), in.Path)
		if in.Address {
			target = f.allocate(target)
		}
		value := f.callee(in.Func).Call(f.local("ctx"))
		switch in.Failure {
		case model.NeverFails:
			body = append(body, target.value().Op("=").Add(value))
		case model.FailsWithError:
			body = append(body, jen.If(jen.List(target.value(), f.local("err")).Op("=").Add(value), f.local("err").Op("!=").Nil()).
				Block(jen.Return(f.local("err"))))
		case model.FailsWithFalse:
			body = append(body, jen.If(jen.List(target.value(), f.local("ok")).Op("=").Add(value), jen.Op("!").Add(f.local("ok"))).
				Block(jen.Return(f.runtime("ErrNotInjected"))))
		}
	}
	return append(body, jen.Return(jen.Nil()))
}

func (f *file) callee(fn model.Func) *jen.Statement {
	if fn.Receiver != nil {
		return f.local("c").Dot("receiver").Dot(fn.Name)
	}
	return f.ident(fn.Ident)
}

// invoke calls fn with the parameters of the tool.
func (f *file) invoke(fn model.Func, params []model.Param) *jen.Statement {
	return f.callee(fn).CallFunc(func(g *jen.Group) {
		for _, p := range params {
			switch {
			case p.Context:
				g.Add(f.local("ctx"))
			case p.Variadic:
				g.Add(f.local("c")).Dot(p.Name).Op("...")
			default:
				g.Add(f.local("c")).Dot(p.Name)
			}
		}
	})
}

func (f *file) run(c call, method *jen.Statement) {
	invoke, result := f.invoke(c.Func, c.Params), f.local("c").Dot("result")
	switch {
	case c.Result != nil && c.ReturnsError:
		method.Params(f.local("err").Error()).Block(jen.List(result, f.local("err")).Op("=").Add(invoke), jen.Return(f.local("err")))
	case c.Result != nil:
		method.Error().Block(result.Op("=").Add(invoke), jen.Return(jen.Nil()))
	case c.ReturnsError:
		method.Error().Block(jen.Return(invoke))
	default:
		method.Error().Block(invoke, jen.Return(jen.Nil()))
	}
}

func (f *file) writeResult(c call) (body []jen.Code) {
	if c.Result == nil || c.Result.Media != model.NoMedia {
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
	if (f.pkg.Hidden != nil || f.pkg.Secret != nil) && holdsAny(t, map[*model.Type]bool{}) {
		if f.guarded == "" {
			f.guarded = f.declare("toolGuarded")
		}
		body = append(body, f.local("w").Dot("Guard").Call(jen.Op("&").Id(f.guarded)))
	}
	return append(body, f.write(t, f.local("w"), result))
}

// holdsAny reports whether some part of t has a type known only at run time.
func holdsAny(t *model.Type, seen map[*model.Type]bool) bool {
	if t == nil || seen[t] {
		return false
	}
	seen[t] = true
	return t.Kind == model.Any || holdsAny(t.Elem, seen) ||
		slices.ContainsFunc(t.Fields, func(field model.Field) bool { return holdsAny(field.Type, seen) }) ||
		slices.ContainsFunc(t.Members, func(member *model.Member) bool { return holdsAny(member.Type, seen) })
}

func (f *file) media(c call) []jen.Code {
	result := f.state().field("result")
	one := func(media jen.Code) jen.Code { return jen.Return(jen.Index().Add(f.runtime("Media")).Values(media)) }
	switch c.Result.Media {
	case model.OneMedia:
		return []jen.Code{one(result.value())}
	case model.MediaPointer:
		return []jen.Code{jen.If(result.value().Op("==").Nil()).Block(jen.Return(jen.Nil())), one(jen.Op("*").Add(result.value()))}
	}
	return []jen.Code{jen.Return(result.value())}
}
