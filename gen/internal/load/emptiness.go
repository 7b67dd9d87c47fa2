package load

import (
	"go/types"
	"slices"

	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/internal/jsontag"
)

// omitWhen returns the tests that leave a field of type t out of a result.
func omitWhen(t types.Type, tag jsontag.Tag) (tests []model.Emptiness) {
	if isNullable(t) {
		return []model.Emptiness{model.IsUnset}
	}
	empty, zero := emptiness(t)
	if tag.OmitZero && hasMethod(t, "IsZero") {
		zero = []model.Emptiness{model.SaysIsZero}
		if isPointer(t) || types.IsInterface(t) {
			zero = []model.Emptiness{model.IsNil, model.SaysIsZero}
		}
	}
	if tag.OmitEmpty {
		tests = append(tests, empty...)
	}
	if tag.OmitZero {
		tests = append(tests, zero...)
	}
	return slices.Compact(tests)
}

// emptiness returns the tests that omitempty and omitzero make of t.
func emptiness(t types.Type) (empty, zero []model.Emptiness) {
	one := func(test model.Emptiness) []model.Emptiness { return []model.Emptiness{test} }
	zero = one(model.IsDeepZero)
	if types.Comparable(t) {
		zero = one(model.EqualsZero)
	}
	switch t := t.Underlying().(type) {
	case *types.Basic:
		test := model.IsZeroNumber
		if t.Kind() == types.Bool {
			test = model.IsFalse
		} else if t.Kind() == types.String {
			test = model.IsEmptyString
		}
		return one(test), one(test)
	case *types.Slice, *types.Map:
		return one(model.HasNoElements), one(model.IsNil)
	case *types.Array:
		if t.Len() == 0 {
			return one(model.HasNoElements), zero
		}
		return nil, zero
	case *types.Struct:
		return nil, zero
	}
	return one(model.IsNil), one(model.IsNil)
}
