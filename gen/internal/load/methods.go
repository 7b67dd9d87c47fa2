package load

import (
	"go/types"
	"slices"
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
	signature := tuple(fn.Signature().Params()) + " " + tuple(fn.Signature().Results())
	if want, ok := signatures[name]; ok && signature != want {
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

var marshalers = []string{"MarshalJSON", "UnmarshalJSON", "MarshalText", "UnmarshalText"}

func hasMarshaler(t types.Type) bool {
	return slices.ContainsFunc(marshalers, func(name string) bool { return hasMethod(t, name) })
}

// validates reports whether t itself declares a Validate method that is to run. Those
// of the standard library do not, as they come and go with the Go version.
func (c *converter) validates(t types.Type) bool {
	if c.direction != reading || types.IsInterface(t) {
		return false
	}
	fn, promoted := method(t, "Validate")
	return fn != nil && !promoted && c.unitOf(fn) != nil && !c.unitOf(fn).standard()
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
	m.OwnCodec = hasMarshaler(t)
	basic, isBasic := t.Underlying().(*types.Basic)
	asJSON, promoted := method(t, verb+"JSON")
	switch {
	case u.key && c.direction == writing && isBasic && basic.Kind() == types.String:
		return false // as in encoding/json
	case asJSON != nil && !u.key:
		m.Kind = model.JSON
		if promoted && !m.Notes.Has(directive.Schema) {
			m.Notes.Set = append(c.inheritedSchema(receiverOf(asJSON)), m.Notes.Set...)
		}
		c.checkWrapped(m, t, verb+"JSON")
	case hasMethod(t, verb+"Text"):
		m.Kind = model.Text
		c.checkWrapped(m, t, verb+"Text")
	case hasMethod(t, v2) && !u.key:
		invalid(m, "%s has %s, which generated code does not call; give it %sJSON as well", m.Display, v2, verb)
	default:
		return false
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
	case c.typeNotes(t).Has(directive.Schema):
		return c.typeNotes(t).Only(directive.Schema)
	}
	return c.knownSchema(t)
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
