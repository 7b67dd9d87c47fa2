package load

import (
	"go/types"
	"strings"

	"github.com/toolgen/toolgen/gen/internal/directive"
	"github.com/toolgen/toolgen/gen/internal/model"
)

// signatures are those of the methods that change how a type crosses the wire.
var signatures = map[string]string{
	"MarshalJSON":   "() ([]uint8, error)",
	"MarshalText":   "() ([]uint8, error)",
	"UnmarshalJSON": "([]uint8) (error)",
	"UnmarshalText": "([]uint8) (error)",
	"Validate":      "() (error)",
	"IsZero":        "() (bool)",
}

// method returns the method of an addressable t that has the name and the
// signature that goes with it, or nil. It may be promoted from an embedded field.
func method(t types.Type, name string) (fn *types.Func, promoted bool) {
	obj, index, _ := types.LookupFieldOrMethod(t, true, nil, name)
	fn, _ = obj.(*types.Func)
	if fn == nil {
		return nil, false
	}
	if want, ok := signatures[name]; ok && tuple(fn.Signature().Params())+" "+tuple(fn.Signature().Results()) != want {
		return nil, false
	}
	return fn, len(index) > 1
}

func tuple(list *types.Tuple) string {
	var names []string
	for v := range list.Variables() {
		names = append(names, strings.ReplaceAll(types.Unalias(v.Type()).String(), "byte", "uint8"))
	}
	return "(" + strings.Join(names, ", ") + ")"
}

func hasMethod(t types.Type, name string) bool {
	fn, _ := method(t, name)
	return fn != nil
}

// validates reports whether t itself declares a Validate method that is to run.
// A library's may have any meaning, and any text in its errors.
func (c *converter) validates(t types.Type) bool {
	fn, promoted := method(t, "Validate")
	return c.direction == reading && fn != nil && !promoted && c.inModule(fn) && !types.IsInterface(t)
}

// codec converts t if it encodes itself in this direction, and reports whether it does.
func (c *converter) codec(m *model.Type, t types.Type, u use) bool {
	if types.IsInterface(t) {
		return false
	}
	verb, v2 := "Unmarshal", "UnmarshalJSONFrom"
	if c.direction == writing {
		verb, v2 = "Marshal", "MarshalJSONTo"
	}
	m.OwnCodec = hasMethod(t, "MarshalJSON") || hasMethod(t, "UnmarshalJSON") || hasMethod(t, "MarshalText") || hasMethod(t, "UnmarshalText")
	basic, isBasic := t.Underlying().(*types.Basic)
	asJSON, promoted := method(t, verb+"JSON")
	switch {
	case u.key && c.direction == writing && isBasic && basic.Kind() == types.String:
		return false // as in encoding/json
	case asJSON != nil && !u.key:
		if m.Kind = model.JSON; promoted && !m.Notes.Has(directive.Schema) {
			m.Notes.Set = append(c.inheritedSchema(receiverOf(asJSON)), m.Notes.Set...)
		}
	case hasMethod(t, verb+"Text"):
		m.Kind = model.Text
	case hasMethod(t, v2) && !u.key:
		invalid(m, "%s has %s, which generated code does not call; give it %sJSON as well", m.Display, v2, verb)
		return true
	default:
		return false
	}

	// The method has the whole value to itself, so no directive within it would hold.
	switch guard := c.guardWithin(t.Underlying(), map[types.Type]bool{}); {
	case guard == nil:
	case guard.Name == directive.Secret:
		m.Notes.Set = append(directive.Set{guard}, m.Notes.Set...)
	default:
		invalid(m, "%s has its own %sJSON or %[2]sText, which would bypass the %s within it; use json:\"-\" and leave the field out of that method, or drop the method", m.Display, verb, guard)
	}
	return true
}

// inheritedSchema returns the //tool:schema that comes with a method promoted from t.
func (c *converter) inheritedSchema(t *types.Named) directive.Set {
	switch {
	case t == nil:
		return nil
	case wellKnown[qualifiedName(t)] == model.Time:
		return directive.Set{{Name: directive.Schema, Text: `{"type":"string","format":"date-time"}`}}
	}
	return c.typeNotes(t).Only(directive.Schema)
}

// guardWithin returns a directive that holds back some part of t, or nil. It
// prefers one that withholds a value to //tool:secret.
func (c *converter) guardWithin(t types.Type, seen map[types.Type]bool) (guard *directive.Directive) {
	consider := func(d *directive.Directive) {
		if d != nil && (guard == nil || guard.Name == directive.Secret) && (d.Name != directive.Inject || c.direction == reading) {
			guard = d
		}
	}
	if seen[t] {
		return nil
	}
	seen[t] = true
	switch t := t.(type) {
	case declaredType:
		consider(c.typeNotes(t).Get(directive.Inject, directive.Secret))
		consider(c.guardWithin(t.Underlying(), seen))
	case interface{ Elem() types.Type }:
		consider(c.guardWithin(t.Elem(), seen))
	case *types.Struct:
		for i := range t.NumFields() {
			field := t.Field(i)
			if u := c.unitOf(field); u != nil && u.fromSource() && (field.Exported() || field.Embedded()) && !parseTag(t.Tag(i)).skip {
				consider(c.noteOn(field).Get(directive.Hide, directive.Inject, directive.Secret))
				consider(c.guardWithin(field.Type(), seen))
			}
		}
	}
	return guard
}

// receiverOf returns the named type that fn is a method of, or nil.
func receiverOf(fn *types.Func) *types.Named {
	if fn.Signature().Recv() == nil {
		return nil
	}
	named, _ := types.Unalias(pointee(fn.Signature().Recv().Type())).(*types.Named)
	return named
}

// pointee returns what t points to, or t if it is not an unnamed pointer.
func pointee(t types.Type) types.Type {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		return pointer.Elem()
	}
	return t
}

func isPointer(t types.Type) bool {
	_, ok := t.Underlying().(*types.Pointer)
	return ok
}
