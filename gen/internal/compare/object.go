package compare

import (
	"cmp"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolgen/toolgen/internal/tree"
)

// property returns the property of object that has the given name, or nil.
func property(object *tree.Schema, name string) *tree.Property {
	if i := object.Find([]byte(name)); object.Type == tree.Object && i >= 0 {
		return &object.Properties[i]
	}
	return nil
}

func propertyPath(path, name string) string {
	return string(jsontext.Pointer(path + "/properties").AppendToken(name))
}

// takesOtherKeys reports whether object is meant to take keys that it does not list.
// A root that lists none is that of a tool without arguments.
func (w *walker) takesOtherKeys(object *tree.Schema) bool {
	return object.Values != nil || (object.Properties == nil && !object.Closed && !w.isRoot(object))
}

// takesAnyKey reports whether object is known to take other keys, whatever their names.
func (w *walker) takesAnyKey(object *tree.Schema) bool {
	return w.takesOtherKeys(object) && object.Keys == nil && w.unchecked[object] == nil
}

func (w *walker) arguments(path string, before, after *tree.Schema) {
	for _, old := range before.Properties {
		at := propertyPath(path, old.Name)
		switch p := property(after, old.Name); {
		case p == nil && !w.takesAnyKey(after):
			w.add(Breaking, at, "removed")
		case p == nil:
			w.add(Compatible, at, "removed, but other keys are taken")
			if after.Values != nil {
				w.values(at, old.Schema, after.Values)
			}
		default:
			if p.Required && !old.Required {
				w.add(Breaking, at, "is now required")
			} else if old.Required && !p.Required {
				w.add(Compatible, at, "is now optional")
			}
			if !p.Required {
				w.value(Compatible, at+"/default", w.view(old.Schema).fallback, w.view(p.Schema).fallback)
			}
			w.values(at, old.Schema, p.Schema)
		}
	}
	for _, p := range after.Properties {
		switch at := propertyPath(path, p.Name); {
		case property(before, p.Name) != nil:
		case p.Required:
			w.add(Breaking, at, "added, and required")
		default:
			w.add(Compatible, at, "added")
			if w.takesOtherKeys(before) {
				w.values(at, before.Values, p.Schema)
			}
		}
	}
	w.order(path, before, after)
	w.otherKeys(path, before, after)
}

func (w *walker) otherKeys(path string, before, after *tree.Schema) {
	const refused = "keys that are not listed are now refused"
	switch at := path + "/additionalProperties"; {
	case before.Closed && after.Closed:
	case before.Closed:
		w.add(Compatible, at, "keys that are not listed are now taken")
	case after.Closed && w.takesOtherKeys(before):
		w.add(Breaking, at, refused)
	case after.Closed:
		w.add(Closed, at, refused)
	default:
		w.values(at, before.Values, after.Values)
		if before.Keys != nil || after.Keys != nil {
			w.values(path+"/propertyNames", cmp.Or(before.Keys, anyKey), cmp.Or(after.Keys, anyKey))
		}
	}
}

var anyKey, _ = tree.Parse([]byte(`{"type":"string"}`))

func (w *walker) resultFields(path string, before, after *tree.Schema) {
	// A large output schema is cut back to its upper levels, but the fields are still sent.
	statesNothing := after.Properties == nil && after.Values == nil && !after.Closed
	if w.mayBeCut && !w.isRoot(before) && before.Properties != nil && statesNothing {
		w.add(Compatible, path+"/properties", "no longer stated")
		return
	}
	for _, old := range before.Properties {
		at, p := propertyPath(path, old.Name), property(after, old.Name)
		if p == nil {
			w.add(Breaking, at, "removed")
			continue
		}
		if old.Required && !p.Required {
			w.add(Breaking, at, "may now be absent")
		} else if p.Required && !old.Required {
			w.add(Compatible, at, "is now always present")
		}
		w.values(at, old.Schema, p.Schema)
	}
	for _, p := range after.Properties {
		if property(before, p.Name) == nil {
			w.add(Compatible, propertyPath(path, p.Name), "added")
		}
	}
	w.order(path, before, after)
	switch at := path + "/additionalProperties"; {
	case before.Values == nil:
	case after.Closed && before.Properties == nil:
		w.add(Breaking, at, "removed")
	case after.Values != nil, hasFields(before.Values):
		w.values(at, before.Values, after.Values)
	}
}

// order reports keys that have changed places.
func (w *walker) order(path string, before, after *tree.Schema) {
	kept := func(object, other *tree.Schema) []string {
		isMissing := func(name string) bool { return property(other, name) == nil }
		return slices.DeleteFunc(slices.Clone(object.Names()), isMissing)
	}
	if !slices.Equal(kept(before, after), kept(after, before)) {
		w.add(Cosmetic, path+"/properties", "reordered")
	}
}
