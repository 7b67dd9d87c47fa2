package load

import (
	"go/types"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/gen/internal/directive"
)

// This file makes the rows for the types that are known by their shape, and not by
// their name: nullable columns, and types that only stand in for another.

// nullableColumn returns a row for t if it is an sql.Scanner of one value and a
// Valid field, as sql.NullString is, or only embeds one. Otherwise it returns nil.
// The row's code reaches the struct as owner.
func (c *converter) nullableColumn(t *types.Named, owner string) *knownType {
	fields, ok := t.Underlying().(*types.Struct)
	if !ok || fields.NumFields() > 2 || !isScanner(t) || takesZeroForNull(t) || !c.hasPlainFields(fields) {
		return nil
	}
	if field := soleEmbedded(t); field != nil {
		embedded, ok := types.Unalias(field.Type()).(*types.Named)
		if !ok || tableRow(embedded) != nil {
			return nil
		}
		return c.nullableColumn(embedded, owner+"."+field.Name())
	}

	valid := validField(t)
	if valid == nil || fields.NumFields() != 2 {
		return nil
	}
	value := fields.Field(0)
	if value == valid {
		value = fields.Field(1)
	}
	return &knownType{
		as:        func(*types.Named) types.Type { return value.Type() },
		to:        "$m := " + owner + "." + value.Name(),
		from:      owner + "." + value.Name() + ", " + owner + ".Valid = $m, true",
		isNull:    "!" + owner + ".Valid",
		takesNull: true,
	}
}

// hasPlainFields reports whether every field is exported and has no directive, which
// a row would lose.
func (c *converter) hasPlainFields(fields *types.Struct) bool {
	for field := range fields.Fields() {
		if !field.Exported() || c.directivesOn(field) != nil {
			return false
		}
	}
	return true
}

// soleEmbedded returns the field of a struct that has only one, if that is embedded.
func soleEmbedded(t types.Type) *types.Var {
	fields, ok := t.Underlying().(*types.Struct)
	if !ok || fields.NumFields() != 1 || !fields.Field(0).Embedded() {
		return nil
	}
	return fields.Field(0)
}

// hasUsersCodec reports whether a nullable column has a method of the user's own that
// is to be used in place of its row. A marshaler may be there to mask the value. An
// UnmarshalJSON is passed over, since the row can state a schema and it cannot.
func (c *converter) hasUsersCodec(t *types.Named) bool {
	isUsers := func(name string) bool {
		fn, _ := method(t, name)
		return fn != nil && c.unitOf(fn) != nil && c.unitOf(fn).editable()
	}
	if c.direction == writing {
		return isUsers("MarshalJSON") || isUsers("MarshalText")
	}
	return isUsers("UnmarshalText") && !hasMethod(t, "UnmarshalJSON")
}

// keepMask has the row of the nullable column t write through a marshaler that may
// mask the value. It does so only for a string, as a masked string still fits its schema.
func keepMask(row *knownType, t *types.Named) {
	holdsString := row.as(t) == types.Typ[types.String]
	if holdsString && mayMask(t) {
		row.to = "$m, $err := ${wire.MarshaledString}($v)"
	}
}

// mayMask reports whether a nullable column has a marshaler that may write something
// other than its value. Those of pgtype and guregu are known not to.
func mayMask(t *types.Named) bool {
	return slices.ContainsFunc([]string{"MarshalJSON", "MarshalText"}, func(name string) bool {
		fn, _ := method(t, name)
		return fn != nil && fn.Pkg().Path()+"." != pgtype && !isGuregu(fn.Pkg())
	})
}

// takesZeroForNull reports whether t is of guregu's package zero, where the value
// and Valid must agree.
func takesZeroForNull(t *types.Named) bool {
	return t.Obj().Pkg().Name() == "zero" && isGuregu(t.Obj().Pkg())
}

// isGuregu reports whether pkg is of guregu's null, on either of its hosts.
func isGuregu(pkg *types.Package) bool { return strings.Contains(pkg.Path(), "/guregu/null") }

// validField returns the Valid bool of the struct t, or nil.
func validField(t types.Type) *types.Var {
	obj, index, _ := types.LookupFieldOrMethod(t, false, nil, "Valid")
	if field, ok := obj.(*types.Var); ok && len(index) == 1 && field.Type() == types.Typ[types.Bool] {
		return field
	}
	return nil
}

func isScanner(t types.Type) bool {
	fn := exportedMethod(t, "Scan")
	if fn == nil {
		return false
	}
	params, results := fn.Signature().Params(), fn.Signature().Results()
	return params.Len() == 1 && types.IsInterface(params.At(0).Type()) &&
		results.Len() == 1 && types.Identical(results.At(0).Type(), errorType)
}

// embeddingRow returns a row for a struct that only embeds a type of the table and
// adds no marshaler, as struct{ decimal.Decimal } does. Otherwise it returns nil.
func (c *converter) embeddingRow(t *types.Named) *knownType {
	field := soleEmbedded(t)
	if field == nil || declaresMarshaler(t) || !c.hasPlainFields(t.Underlying().(*types.Struct)) {
		return nil
	}
	embedded, ok := types.Unalias(pointee(field.Type())).(*types.Named)
	if !ok || !isStruct(embedded) || isMessage(embedded) {
		return nil
	}
	inner := tableRow(embedded)
	if inner == nil || !(inner.givesForm() || hasMarshaler(embedded)) {
		return nil
	}
	return &knownType{
		as:        asField(field.Name()),
		to:        "$m := $v." + field.Name(),
		from:      "$v." + field.Name() + " = $m",
		takesNull: inner.takesNull && !isPointer(field.Type()),
	}
}

func declaresMarshaler(t *types.Named) bool {
	return slices.ContainsFunc(marshalers, func(name string) bool {
		fn, promoted := method(t, name)
		return fn != nil && !promoted
	})
}

// definedRow returns a row for a type that is defined from a converted or a known one,
// as in "type Price Money", and has no marshaler. Otherwise it returns nil. Such a
// type has the other's fields, which are not what should cross the wire.
func (c *converter) definedRow(t *types.Named) *knownType {
	base, ok := types.Unalias(c.definedFrom(t)).(*types.Named)
	if !ok || hasMarshaler(t) || isMessage(t) || types.IsInterface(t) || t.TypeParams().Len() > 0 {
		return nil
	}
	takesNull := false
	if d := c.typeNotes(base).Get(directive.Convert); d != nil {
		if c.convertsBy(base, d, t) {
			return nil
		}
	} else if inner := c.rowFor(base); inner != nil && inner.givesForm() {
		takesNull = inner.takesNull
	} else {
		return nil
	}
	return &knownType{
		as:        func(*types.Named) types.Type { return base },
		to:        "$m := ${W}(*$v)",
		from:      "*$v = ${T}($m)",
		takesNull: takesNull,
	}
}

// convertsBy reports whether plain is a part of the W of t, whose //tool:convert is d.
// That is how a conversion gets at t's own fields: "type plain Money".
func (c *converter) convertsBy(t *types.Named, d *directive.Directive, plain types.Type) bool {
	word := c.conversionWord(d)
	if word == "_" {
		return false
	}
	w, _, ok := c.conversionBy(t, d, word)
	return ok && (w == plain || c.contentsOf(w).seen[plain])
}
