package load

import (
	"cmp"
	"go/constant"
	"go/types"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/toolgen/toolgen/gen/internal/directive"
	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/internal/words"
)

// constantsOf returns the constants of t that an enum is made of. Unless they
// are used, they only serve the linter and have no comments.
func (c *converter) constantsOf(t *types.Named, used bool) []model.Constant {
	if u := c.unitOf(t.Obj()); u == nil || (!used && !u.editable()) {
		return nil
	}
	var constants []model.Constant
	values, names := map[string]bool{}, map[string]*types.Const{}
	declared := c.declaredConstants(t.Obj())
	wireValue := func(obj *types.Const) string { return constantValue(obj, t) }
	if isProtoEnum(t) {
		prefix := enumPrefix(t, declared)
		// A proto2 message has constants for its defaults, too.
		declared = slices.DeleteFunc(declared, func(obj *types.Const) bool {
			return !strings.HasPrefix(obj.Name(), prefix)
		})
		wireValue = func(obj *types.Const) string { return strings.TrimPrefix(obj.Name(), prefix) }
	}
	for _, obj := range declared {
		if obj.Val().Kind() == constant.Unknown {
			if used {
				c.diags.Add(c.position(obj.Pos()), "the constant %s does not compile: %s",
					obj.Name(), c.typeErrorAt(obj.Pos()))
			}
			continue
		}
		exact := obj.Val().ExactString()
		k := model.Constant{Name: obj.Name(), Value: wireValue(obj), Go: c.spellName(obj), Again: values[exact]}
		if k.Go == nil {
			k.Go = model.Spelling{{Text: exact}}
		}
		if first := names[k.Value]; first != nil {
			if used && first.Val().ExactString() != exact {
				c.diags.Conflict(c.position(obj.Pos()), c.position(first.Pos()),
					"%s and %s would both be sent as %q; rename one", first.Name(), obj.Name(), k.Value)
			}
			continue
		}
		if used {
			if !isProtoEnum(t) {
				c.checkAlwaysBuilt(obj)
			}
			k.Doc = c.notes(c.noteInDirection(obj), obj, directive.OnConst).Doc
		}
		values[exact], names[k.Value] = true, obj
		constants = append(constants, k)
	}
	return constants
}

// declaredConstants returns the exported constants of a type, or all of them if
// the type is unexported, in order of declaration.
func (b *builder) declaredConstants(typeName *types.TypeName) []*types.Const {
	pkg := typeName.Pkg()
	if b.constants[pkg] == nil {
		b.constants[pkg] = map[*types.TypeName][]*types.Const{}
		for _, name := range pkg.Scope().Names() {
			obj, ok := pkg.Scope().Lookup(name).(*types.Const)
			if !ok {
				continue
			}
			named, ok := types.Unalias(obj.Type()).(*types.Named)
			if ok && (obj.Exported() || !named.Obj().Exported()) {
				b.constants[pkg][named.Obj()] = append(b.constants[pkg][named.Obj()], obj)
			}
		}
	}

	// Renaming a file must change no byte, so each is ranked by the first of its
	// constants in alphabetical order.
	byName := b.constants[pkg][typeName]
	rank := map[string]int{}
	for i, obj := range slices.Backward(byName) {
		rank[b.position(obj.Pos()).Filename] = i
	}
	return slices.SortedStableFunc(slices.Values(byName), func(x, y *types.Const) int {
		p, q := b.position(x.Pos()), b.position(y.Pos())
		return cmp.Or(rank[p.Filename]-rank[q.Filename], p.Line-q.Line, p.Column-q.Column)
	})
}

// constantValue returns what the model sends for a constant of t.
func constantValue(obj *types.Const, t *types.Named) string {
	switch info := t.Underlying().(*types.Basic).Info(); {
	case info&types.IsString != 0:
		return constant.StringVal(obj.Val())
	case info&types.IsFloat != 0:
		value, _ := constant.Float64Val(obj.Val())
		bits := 64
		if t.Underlying() == types.Typ[types.Float32] {
			bits = 32
		}
		return strconv.FormatFloat(value, 'g', -1, bits)
	case info&types.IsInteger == 0:
		return obj.Val().ExactString()
	}
	name, prefix := words.SnakeCase(obj.Name()), words.SnakeCase(t.Obj().Name())
	rest, hasPrefix := strings.CutPrefix(name, prefix)
	if hasPrefix && rest != "" && (rest[0] == '_' || unicode.IsDigit(rune(rest[0]))) {
		return cmp.Or(strings.TrimLeft(rest, "_"), name)
	}
	return name
}

// union converts the interface t to the types of its package that implement it.
func (c *converter) union(m *model.Type, t *types.Named) {
	contract := t.Underlying().(*types.Interface)
	if contract.NumMethods() == 0 {
		invalid(m, "every type implements the union %s; give it a method, such as is%s(), that only its members have",
			m.Display, m.Name)
		return
	}
	m.Kind = model.Union
	if key := m.Notes.Get(directive.Union).Words; key != nil {
		m.TagKey = key[0]
	}
	for _, obj := range implementations(t) {
		member := &model.Member{
			Tag:     words.SnakeCase(obj.Name()),
			Type:    c.convert(obj.Type(), use{}, site{obj.Pos(), obj.Name()}),
			Pointer: !types.Implements(obj.Type(), contract),
			Pos:     c.editablePosition(obj),
		}
		if d := c.typeDirective(obj.Type(), directive.Rename); d != nil {
			member.Tag = d.Words[0]
		}
		m.Members = append(m.Members, member)
	}
	slices.SortStableFunc(m.Members, func(a, b *model.Member) int { return cmp.Compare(a.Tag, b.Tag) })
	if m.Members == nil {
		invalid(m, "no type in its package implements the union %s", m.Display)
	}
}

// implementations returns the types of its own package that implement the
// interface t, themselves or through a pointer.
func implementations(t *types.Named) (found []*types.TypeName) {
	for obj := range typeNames(t.Obj().Pkg()) {
		if obj.IsAlias() || types.IsInterface(obj.Type()) || isGeneric(obj.Type()) {
			continue
		}
		compiles := obj.Type().Underlying() != types.Typ[types.Invalid]
		if compiles && types.Implements(types.NewPointer(obj.Type()), t.Underlying().(*types.Interface)) {
			found = append(found, obj)
		}
	}
	return found
}

// couldBeUnion reports whether //tool:union with a key would work on the
// interface t, so that it is worth suggesting.
func (c *converter) couldBeUnion(t *types.Named) bool {
	at := c.handwrittenPosition(t.Obj())
	if !at.IsValid() || t.Underlying().(*types.Interface).Empty() {
		return false
	}
	members := implementations(t)
	return members != nil && !slices.ContainsFunc(members, func(obj *types.TypeName) bool {
		return !isStruct(obj.Type()) || !c.canName(obj)
	})
}
