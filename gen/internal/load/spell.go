package load

import (
	"fmt"
	"go/types"
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/gen/internal/model"
)

// display returns t as a message shows it.
func display(t types.Type) string { return typeText(t, (*types.Package).Name) }

// localName returns t as the root package would write it.
func (b *builder) localName(t types.Type) string {
	return typeText(t, func(pkg *types.Package) string {
		if pkg == b.root.types {
			return ""
		}
		return pkg.Name()
	})
}

// typeText is types.TypeString, but the same on every version of Go. Those differ in
// whether the type that any stands for is called any.
func typeText(t types.Type, qualifier types.Qualifier) string {
	return strings.ReplaceAll(types.TypeString(t, qualifier), "interface{}", "any")
}

// spell returns t as generated code writes it, or nil if that cannot name it.
func (b *builder) spell(t types.Type) model.Spelling {
	s := speller{builder: b}
	s.typ(t)
	if s.failed {
		return nil
	}
	return s.tokens
}

// spellName is spell for a constant, variable or function.
func (b *builder) spellName(obj types.Object) model.Spelling {
	if !b.canName(obj) {
		return nil
	}
	return model.Spelling{{Ident: ident(obj)}}
}

// spellTypeArgs returns the type arguments of a function in their brackets, or nil if it has none.
func (b *builder) spellTypeArgs(args []types.Type) (list model.Spelling) {
	if len(args) == 0 {
		return nil
	}
	separator := "["
	for _, arg := range args {
		list = append(list, model.Token{Text: separator})
		list = append(list, b.spell(arg)...)
		separator = ","
	}
	return append(list, model.Token{Text: "]"})
}

func ident(obj types.Object) model.Ident {
	if obj.Pkg() == nil {
		return model.Ident{Name: obj.Name()}
	}
	return model.Ident{Path: obj.Pkg().Path(), Package: obj.Pkg().Name(), Name: obj.Name()}
}

// canSelect reports whether the root package may use a field or method.
func (b *builder) canSelect(obj types.Object) bool {
	return obj.Pkg() == nil || obj.Pkg() == b.root.types || obj.Exported()
}

// canName reports whether the root package may refer to a top-level name.
func (b *builder) canName(obj types.Object) bool {
	if obj.Pkg() == nil || obj.Pkg() == b.root.types {
		return true
	}
	path := "/" + obj.Pkg().Path() + "/"
	internal := strings.LastIndex(path, "/internal/")
	visible := internal < 0 || (internal > 0 && strings.HasPrefix("/"+b.root.ID+"/", path[:internal+1]))
	return visible && obj.Exported() && obj.Pkg().Name() != "main"
}

var channelKeywords = map[types.ChanDir]string{
	types.SendRecv: "chan", types.SendOnly: "chan<-", types.RecvOnly: "<-chan",
}

// A speller writes a type as tokens. It has failed once it meets a name that the
// root package may not use.
type speller struct {
	*builder
	tokens model.Spelling
	failed bool
}

func (s *speller) text(text string) { s.tokens = append(s.tokens, model.Token{Text: text}) }

func (s *speller) typ(t types.Type) {
	switch t := t.(type) {
	case *types.Basic:
		s.failed = s.failed || t.Kind() == types.Invalid || t.Kind() == types.UnsafePointer
		s.tokens = append(s.tokens, model.Token{Ident: model.Ident{Name: t.Name()}})
	case declaredType:
		s.declared(t)
	case *types.Pointer:
		s.text("*")
		s.typ(t.Elem())
	case *types.Slice:
		s.text("[]")
		s.typ(t.Elem())
	case *types.Array:
		s.text(fmt.Sprintf("[%d]", t.Len()))
		s.typ(t.Elem())
	case *types.Map:
		s.text("map[")
		s.typ(t.Key())
		s.text("]")
		s.typ(t.Elem())
	case *types.Chan:
		s.text(channelKeywords[t.Dir()] + " (")
		s.typ(t.Elem())
		s.text(")")
	case *types.Signature:
		s.text("func")
		s.signature(t)
	case *types.Struct:
		s.structure(t)
	case *types.Interface:
		s.text("interface{")
		for method := range t.Methods() {
			s.member(method)
			s.signature(method.Signature())
			s.text(";")
		}
		s.text("}")
	default:
		s.failed = true
	}
}

func (s *speller) declared(t declaredType) {
	if alias, ok := t.(*types.Alias); ok && !s.canName(t.Obj()) {
		s.typ(alias.Rhs())
		return
	}
	s.failed = s.failed || !s.canName(t.Obj())
	s.tokens = append(s.tokens, model.Token{Ident: ident(t.Obj())})
	if t.TypeArgs().Len() > 0 {
		s.text("[")
		for arg := range t.TypeArgs().Types() {
			s.typ(arg)
			s.text(",")
		}
		s.text("]")
	}
}

func (s *speller) member(obj types.Object) {
	s.failed = s.failed || !s.canSelect(obj)
	s.text(obj.Name())
}

func (s *speller) structure(t *types.Struct) {
	s.text("struct{")
	for i := range t.NumFields() {
		if !t.Field(i).Embedded() {
			s.member(t.Field(i))
		}
		s.typ(t.Field(i).Type())
		if tag := t.Tag(i); tag != "" && strconv.CanBackquote(tag) {
			s.text("`" + tag + "`")
		} else if tag != "" {
			s.text(strconv.Quote(tag))
		}
		s.text(";")
	}
	s.text("}")
}

func (s *speller) signature(t *types.Signature) {
	for _, list := range []*types.Tuple{t.Params(), t.Results()} {
		s.text("(")
		for i := range list.Len() {
			if v := list.At(i); t.Variadic() && list == t.Params() && i == list.Len()-1 {
				s.text("...")
				s.typ(v.Type().(*types.Slice).Elem())
			} else {
				s.typ(v.Type())
			}
			s.text(",")
		}
		s.text(")")
	}
}

// label names t within the names of generated functions and of "$defs".
func (c *converter) label(t declaredType) string {
	label := model.Capitalized(t.Obj().Name())
	if pkg := t.Obj().Pkg(); pkg != nil && pkg != c.root.types && model.Capitalized(pkg.Name()) != label {
		label = model.Capitalized(pkg.Name()) + label
	}
	for arg := range t.TypeArgs().Types() {
		switch arg := arg.(type) {
		case declaredType:
			label += c.label(arg)
		case *types.Basic:
			label += model.Capitalized(arg.Name())
		}
	}
	return label
}

func structuralLabel(m *model.Type, t types.Type) string {
	if basic, ok := t.(*types.Basic); ok {
		return model.Capitalized(basic.Name())
	}
	switch m.Kind {
	case model.Pointer:
		return m.Elem.Name + "Pointer"
	case model.Slice:
		return m.Elem.Name + "Slice"
	case model.Array:
		return m.Elem.Name + "Array" + strconv.Itoa(m.Len)
	case model.Map:
		return m.Elem.Name + "By" + m.Key.Name
	case model.Bytes:
		return "Bytes"
	}
	return "Any"
}
