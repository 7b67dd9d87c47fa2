package tree

import (
	"errors"
	"fmt"
	"slices"

	"github.com/toolgen/toolgen/internal/formats"
)

// A draft is a node whose keywords have not all been read. They come in any
// order, so those that depend on one another wait here until finish.
type draft struct {
	Schema
	types      []Type
	values     []scalar // what "const" and "enum" allow, if hasValues
	hasValues  bool
	hasRef     bool
	required   []string
	assertions int // how many of its keywords restrict values
}

// A scalar is the value of "const", or one of those of "enum".
type scalar struct {
	kind Type   // never Integer
	text string // as in [Schema.Enum]
	key  string // the same for equal values of one kind
}

// allowOnly narrows d to values. Beside one another, "const" and "enum" both hold.
func (d *draft) allowOnly(values []scalar) {
	if d.hasValues {
		values = slices.DeleteFunc(values, func(v scalar) bool {
			return !slices.ContainsFunc(d.values, func(w scalar) bool { return v.kind == w.kind && v.key == w.key })
		})
	}
	d.values, d.hasValues = values, true
}

// finish settles the keywords that depend on one another, and returns the node.
func (d *draft) finish() (*Schema, error) {
	d.settleFormat()
	if (d.hasRef || d.AnyOf != nil) && d.assertions > 1 {
		return nil, errors.New("only annotations may stand beside $ref or anyOf")
	}
	if d.Keys != nil && d.Properties != nil {
		return nil, errors.New("toolgen enforces propertyNames only where there are no properties")
	}
	if err := d.markRequired(); err != nil {
		return nil, err
	}
	if d.hasValues || len(d.types) > 1 {
		return d.splitByType()
	}
	if d.types != nil {
		d.Type = d.types[0]
	}
	return &d.Schema, nil
}

// settleFormat keeps a format only if it is enforced. Any other, such as "int32"
// or "phone", is still a hint to the model, so it moves into the description.
func (d *draft) settleFormat() {
	if d.Format == "" {
		return
	}
	if _, enforced := formats.Lookup(d.Format); enforced {
		d.assertions++
		return
	}
	d.describe([]keyword{{"format", d.Format}})
	d.Format = ""
}

func (d *draft) markRequired() error {
	slices.Sort(d.required)
	required := slices.Compact(d.required)
	found := make([]bool, len(required))
	for i := range d.Properties {
		if j, ok := slices.BinarySearch(required, d.Properties[i].Name); ok {
			d.Properties[i].Required, found[j] = true, true
		}
	}
	if j := slices.Index(found, false); j >= 0 {
		return fmt.Errorf("%q is required, but is not among the properties", required[j])
	}
	return nil
}

// splitByType returns d as a union with one member for each type that it allows,
// each with its share of the enum. A union of one member is that member.
func (d *draft) splitByType() (*Schema, error) {
	if d.hasValues && len(d.values) == 0 {
		return nil, errors.New("the value of const is not in the enum")
	}
	types := d.types
	enums := map[Type][]string{}
	for _, value := range d.values {
		if d.types == nil && enums[value.kind] == nil {
			types = append(types, value.kind)
		}
		enums[value.kind] = append(enums[value.kind], value.text)
	}
	enums[Integer] = enums[Numeric]

	var members []*Schema
	for _, kind := range types {
		switch {
		case d.hasValues && enums[kind] == nil: // the enum rules this type out
		case kind == Null:
			members = append(members, &Schema{Type: Null})
		default:
			member := d.Schema
			member.Type, member.Enum = kind, enums[kind]
			members = append(members, &member)
		}
	}
	switch len(members) {
	case 0:
		return nil, errors.New("no value of the enum has the stated type")
	case 1:
		return members[0], nil
	}
	for _, member := range members {
		member.Description, member.Default, member.Examples, member.Secret = "", "", nil, false
	}
	return &Schema{
		AnyOf:       members,
		Description: d.Description,
		Default:     d.Default,
		Examples:    d.Examples,
		Secret:      d.Secret,
	}, nil
}
