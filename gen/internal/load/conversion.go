package load

import (
	"fmt"
	"go/types"
	"slices"

	"github.com/toolgen/toolgen/gen/internal/directive"
	"github.com/toolgen/toolgen/gen/internal/model"
)

// A conversion makes a Go type cross the wire as another, called W. It comes from
// a //tool:convert or from the table of known types. W is converted like any
// other type, so its schema, its guards and the paths into it all hold.

// convertVia makes m cross the wire as w, by way of code.
func (c *converter) convertVia(m *model.Type, w types.Type, code model.Conversion, u use, at site) {
	m.Kind, m.Conversion = model.Converted, &code
	switch {
	case isStandIn(w):
		m.Elem = &model.Type{Kind: wellKnown[qualifiedName(w)], Display: display(w), Go: c.spell(w)}
		c.checkPathsEnd(m.Elem, u.paths)
	case u.key:
		m.Elem = c.mapKey(w, at)
	default:
		m.Elem = c.convert(w, u, at)
	}
	if m.Elem.Go == nil && m.Elem.Kind != model.Invalid {
		invalid(m, "%s crosses the wire as %s, which generated code cannot name; export it", m.Display, m.Elem.Display)
	}
}

// userConversion converts t by its //tool:convert, which is d.
func (c *converter) userConversion(m *model.Type, t declaredType, d *directive.Directive, u use, at site) {
	word, role, place := c.conversionWord(d), "TO", "a result"
	if c.direction == reading {
		role, place = "FROM", "an argument"
	}
	if word == "_" {
		invalid(m, "%s cannot be %s, because its //tool:convert has _ for %s; name a function there",
			m.Display, place, role)
		return
	}
	w, code, ok := c.conversionBy(t, d, word)
	if !ok {
		invalid(m, "the //tool:convert of %s does not work", m.Display)
		return
	}
	c.checkUnconverted(m, t, w)
	c.convertVia(m, w, code, u, at)
}

// conversionWord returns whichever of d's TO and FROM is for this direction.
func (c *converter) conversionWord(d *directive.Directive) string {
	if c.direction == reading {
		return d.Words[1]
	}
	return d.Words[0]
}

// conversionBy returns W and the code that calls word, one of d's functions. It
// reports whether that is a function of the right form.
func (c *converter) conversionBy(
	t declaredType, d *directive.Directive, word string,
) (types.Type, model.Conversion, bool) {
	if fn := c.conversionMethod(t, word); fn != nil {
		fails, ok := returnsValue(fn.Signature())
		if !ok || fn.Signature().Params().Len() > 0 {
			c.diags.Add(d.Pos, "%s: the method %s must take nothing, and return a value and perhaps an error", d, word)
			return nil, model.Conversion{}, false
		}
		code := model.Conversion{Code: declareW("$v."+fn.Name()+"()", fails), Fails: fails}
		return fn.Signature().Results().At(0).Type(), code, true
	}

	obj, ok := c.findFunc(d, word)
	if !ok {
		return nil, model.Conversion{}, false
	}
	signature, name := c.instantiate(obj, t)
	code := model.Conversion{Names: map[string]model.Spelling{"convert": name}}
	params, results := signature.Params(), signature.Results()
	code.Fails, ok = returnsValue(signature)
	unary := ok && params.Len() == 1 && !signature.Variadic() && signature.TypeParams().Len() == 0

	switch {
	case c.direction == writing && unary && types.Identical(params.At(0).Type(), t):
		code.Code = declareW("${convert}(*$v)", code.Fails)
		return results.At(0).Type(), code, true
	case c.direction == writing && unary && types.Identical(params.At(0).Type(), types.NewPointer(t)):
		code.Code = declareW("${convert}($v)", code.Fails)
		return results.At(0).Type(), code, true
	case c.direction == reading && unary && types.Identical(results.At(0).Type(), t):
		code.Code = "*$v = ${convert}($m)"
		if code.Fails {
			code.Code = "*$v, $err = ${convert}($m)"
		}
		return params.At(0).Type(), code, true
	}
	want := fmt.Sprintf("func(%s) W", display(t))
	if c.direction == reading {
		want = fmt.Sprintf("func(W) %s or func(W) (%[1]s, error)", display(t))
	}
	c.diags.Add(d.Pos, "%s: %s must be %s, for some type W, but it is %s", d, word, want, display(obj.Type()))
	return nil, code, false
}

// returnsValue reports whether a function returns one value, and whether an error follows it.
func returnsValue(signature *types.Signature) (fails, ok bool) {
	results := signature.Results()
	fails = results.Len() == 2 && types.Identical(results.At(1).Type(), errorType)
	return fails, fails || results.Len() == 1
}

// declareW returns the code that declares the value on the wire as the result of call.
func declareW(call string, fails bool) string {
	if fails {
		return "$m, $err := " + call
	}
	return "$m := " + call
}

// conversionMethod returns the method of t that a TO such as Money.Cents names, or nil.
func (c *converter) conversionMethod(t declaredType, word string) *types.Func {
	qualifier, name := splitFunc(word)
	_, typeName := splitFunc(qualifier)
	if c.direction == reading || typeName != t.Obj().Name() {
		return nil
	}
	obj, _, _ := types.LookupFieldOrMethod(t, true, c.root.types, name)
	fn, _ := obj.(*types.Func)
	return fn
}

// instantiate returns the signature and the name of fn, a conversion of t. A
// generic function gets the type arguments of t, wherever they fit.
func (c *converter) instantiate(fn types.Object, t declaredType) (*types.Signature, model.Spelling) {
	signature, name := fn.Type().Underlying().(*types.Signature), c.spellName(fn)
	side := signature.Params()
	if c.direction == reading {
		side = signature.Results()
	}
	if signature.TypeParams().Len() == 0 || side.Len() == 0 {
		return signature, name
	}

	args := make([]types.Type, signature.TypeParams().Len())
	if generic, ok := pointee(side.At(0).Type()).(declaredType); ok && generic.TypeArgs().Len() == t.TypeArgs().Len() {
		for i := range generic.TypeArgs().Len() {
			if param, ok := generic.TypeArgs().At(i).(*types.TypeParam); ok {
				args[param.Index()] = t.TypeArgs().At(i)
			}
		}
	}
	if slices.Contains(args, nil) {
		return signature, name
	}
	instance, err := types.Instantiate(nil, signature, args, true)
	if err != nil {
		return signature, name
	}
	return instance.(*types.Signature), append(name, c.spellTypeArgs(args)...)
}

// checkUnconverted deals with the directives on t's own fields, which no longer
// cross the wire. A secret one makes the whole value secret, and a hidden one is
// for the conversion to leave out. Any other would be ignored, so it is an error.
func (c *converter) checkUnconverted(m *model.Type, t, w types.Type) {
	fields, ok := t.Underlying().(*types.Struct)
	if !ok || types.Identical(fields, pointee(w).Underlying()) {
		return
	}
	for field := range fields.Fields() {
		if u := c.unitOf(field); u == nil || !u.fromSource() {
			continue
		}
		for _, d := range c.noteOn(field).Without(directive.Hide, directive.Nolint, directive.Description) {
			if d.Name == directive.Secret {
				m.Notes.Set = append(slices.Clip(m.Notes.Set), d)
			} else {
				c.diags.Add(d.Pos, "%s has no effect, because %s crosses the wire as %s; put it there",
					d, m.Display, display(w))
			}
		}
	}
}
