package importer

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/gen/internal/diag"
	"github.com/toolgen/toolgen/gen/internal/directive"
	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/internal/words"
)

// A draft is source that gofmt has yet to align, and where each line comes from.
type draft struct {
	text    []byte
	origins []origin // by line, from 0

	// Within braces, lines need an indent: gofmt rewrites a comment at the margin as a doc comment.
	indent string
}

// An origin is the part of the model that a line was printed for.
type origin struct {
	owner     *comment // that of the declaration; nil for a line that is not from the list
	isProse   bool
	directive *line
}

func (d *draft) line(from origin, format string, args ...any) {
	d.text = append(d.text, d.indent...)
	d.text = append(fmt.Appendf(d.text, format, args...), '\n')
	d.origins = append(d.origins, from)
}

// plain adds lines that hold nothing from the list.
func (d *draft) plain(lines ...string) {
	for _, l := range lines {
		d.line(origin{}, "%s", l)
	}
}

func printFile(packageName string, methods []*method, decls []*decl) *draft {
	d := new(draft)
	d.plain("package "+packageName, "", "//go:generate go tool toolgen", "")
	d.imports(methods, decls)
	d.plain(
		"// Service is what the tools do. Pass an implementation of it to Tools, which",
		"// toolgen generates.",
		"type Service interface {")
	d.indent = "\t"
	for i, m := range methods {
		if i > 0 {
			d.plain("")
		}
		d.method(m)
	}
	d.indent = ""
	d.plain("}")
	for _, decl := range decls {
		d.plain("")
		d.decl(decl)
	}
	return d
}

func (d *draft) imports(methods []*method, decls []*decl) {
	var types []*goType
	for _, m := range methods {
		types = append(types, m.types()...)
	}
	for _, decl := range decls {
		types = append(types, decl.types()...)
	}
	uses := func(name string) bool {
		return slices.ContainsFunc(types, func(t *goType) bool {
			return t != nil && strings.Contains(t.String(), name)
		})
	}
	paths := []string{`"context"`}
	if uses("time.Time") {
		paths = append(paths, `"time"`)
	}
	if uses("runtime.Nullable") {
		paths = append(paths, "", strconv.Quote(model.RuntimePath))
	}
	switch {
	case len(methods) == 0:
	case len(paths) == 1:
		d.plain("import "+paths[0], "")
	default:
		d.plain(slices.Concat([]string{"import ("}, paths, []string{")", ""})...)
	}
}

// comment prints c, followed by the extra directives. A TODO stands apart, or it
// would be part of the description.
func (d *draft) comment(c *comment, name string, on directive.Target, extra ...line) {
	own := origin{owner: c}
	if c.todos != nil {
		if !bytes.HasSuffix(d.text, []byte("{\n")) {
			d.plain("")
		}
		for _, todo := range c.todos {
			for _, l := range todoLines(todo, c.verbatim) {
				d.line(origin{owner: c, isProse: true}, "// %s", l)
			}
		}
		d.plain("")
	}
	prose, verbatim := proseLines(c, name, on)
	for _, l := range prose {
		d.line(origin{owner: c, isProse: true}, "%s", l)
	}
	hasDirectives := len(c.directives)+len(c.nolints)+len(extra) > 0
	if prose != nil && !verbatim && hasDirectives && on&(directive.OnFunc|directive.OnType) != 0 {
		d.plain("//")
	}
	for _, l := range c.directives {
		d.line(origin{owner: c, directive: &l}, "%s", l)
	}
	for _, l := range extra {
		d.line(own, "%s", l)
	}
	for _, n := range c.nolints {
		d.line(own, "//tool:nolint %s TODO: imported as it was published", n.rule)
	}
}

func (d *draft) method(m *method) {
	own := origin{owner: &m.comment}
	d.comment(&m.comment, m.name, directive.OnFunc)
	if m.params == nil {
		args := ""
		if m.args != nil {
			args = ", args " + m.args.String()
		}
		d.line(own, "%s(ctx context.Context%s) (%s, error)", m.name, args, m.result)
		return
	}
	d.line(own, "%s(", m.name)
	d.plain("ctx context.Context,")
	if m.args != nil {
		d.line(own, "//tool:inline")
		d.line(own, "args %s,", m.args)
	}
	for _, p := range m.params {
		d.comment(&p.comment, p.name, directive.OnParam)
		d.line(origin{owner: &p.comment}, "%s %s,", p.name, p.typ)
	}
	d.line(own, ") (%s, error)", m.result)
}

func (d *draft) decl(decl *decl) {
	own := origin{owner: &decl.comment}
	var extra []line
	if decl.union != nil && decl.union.hasKey() && words.SnakeCase(decl.name) != decl.tag {
		extra = []line{{"name", quoteUnlessPlain(decl.tag)}}
	}
	if decl.isArgs {
		d.argsComment(decl)
	}
	d.comment(&decl.comment, decl.name, directive.OnType, extra...)
	switch decl.kind {
	case structDecl:
		d.structure(decl)
	case enumDecl:
		d.line(own, "type %s string", decl.name)
		d.plain("", "const (")
		for i, value := range decl.values {
			d.line(own, "%s %s = %s", decl.constants[i], decl.name, strconv.Quote(value))
		}
		d.plain(")")
	case unionDecl:
		d.line(own, "type %s interface{ is%[1]s() }", decl.name)
	case namedDecl:
		d.line(own, "type %s %s", decl.name, decl.underlying)
	case aliasDecl:
		d.line(own, "type %s = %s", decl.name, decl.underlying)
	}
	if decl.union != nil {
		d.plain("")
		d.line(own, "func (%s) is%s() {}", decl.name, decl.union.name)
	}
}

// hasKey reports whether the members of a union have tags.
func (d *decl) hasKey() bool { return !slices.Contains(d.directives, line{name: "union"}) }

// argsComment says whose arguments decl holds.
func (d *draft) argsComment(decl *decl) {
	const named = 3
	var tools []string
	for _, u := range decl.uses[:min(len(decl.uses), named)] {
		tools = append(tools, u.method.name)
	}
	if others := len(decl.uses) - named; others > 0 {
		tools = append(tools, fmt.Sprintf("%d more", others))
	}
	list := diag.InWords(tools, "and")
	for _, l := range wrap(fmt.Sprintf("%s are the arguments of %s.", decl.name, list), "") {
		d.plain("// " + l)
	}
}

func (d *draft) structure(decl *decl) {
	if decl.fields == nil {
		d.line(origin{owner: &decl.comment}, "type %s struct{}", decl.name)
		return
	}
	d.line(origin{owner: &decl.comment}, "type %s struct {", decl.name)
	d.indent = "\t"
	for _, f := range decl.fields {
		d.comment(&f.comment, f.name, directive.OnField)
		d.line(origin{owner: &f.comment}, "%s %s `json:%q`", f.name, f.typ, f.tag())
	}
	d.indent = ""
	d.plain("}")
}

// tag returns the json tag of f, whose key [fitsTag].
func (f *field) tag() string {
	switch {
	case !f.optional, f.has("default") && f.zeroFits, f.typ.form == nullable:
		if f.key == "-" { // alone, it would hide the field
			return "-,"
		}
		return f.key
	case f.typ.form != pointer && f.typ.hasNil(): // an empty one is not absent
		return f.key + ",omitzero"
	}
	return f.key + ",omitempty"
}
