package directive

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"slices"
	"strings"
	"time"

	"github.com/toolgen/toolgen/gen/internal/diag"
	"github.com/toolgen/toolgen/internal/nearest"
	"github.com/toolgen/toolgen/internal/tree"
)

const prefix = "//tool:"

// A Directive is one well-formed //tool: line.
type Directive struct {
	Name Name
	Pos  token.Position
	Text string // the rest of the line

	// What Text means; which is set depends on the directive.
	Words    []string
	Number   *tree.Number
	Count    int
	Duration time.Duration
	Pattern  *tree.Pattern
	Inner    *Directive // what a //tool:field puts on its field
}

// String returns the directive's name as it is written.
func (d *Directive) String() string { return prefix + string(d.Name) }

// A Set is the directives of one declaration, in the order written.
type Set []*Directive

// Get returns the first directive with one of the names, or nil.
func (s Set) Get(names ...Name) *Directive {
	for _, d := range s {
		if slices.Contains(names, d.Name) {
			return d
		}
	}
	return nil
}

// Has reports whether s holds a directive with one of the names.
func (s Set) Has(names ...Name) bool { return s.Get(names...) != nil }

// HasBareEnum reports whether s holds a //tool:enum that lists no values, and so
// stands for the constants of the type.
func (s Set) HasBareEnum() bool {
	return slices.ContainsFunc(s, func(d *Directive) bool { return d.Name == Enum && d.Words == nil })
}

// Only returns the directives with one of the names.
func (s Set) Only(names ...Name) Set {
	return slices.DeleteFunc(slices.Clone(s), func(d *Directive) bool { return !slices.Contains(names, d.Name) })
}

// Without returns the directives with none of the names.
func (s Set) Without(names ...Name) Set {
	return slices.DeleteFunc(slices.Clone(s), func(d *Directive) bool { return slices.Contains(names, d.Name) })
}

// Nolint returns the lint rules that s switches off.
func (s Set) Nolint() (rules []string) {
	for _, d := range s.Only(Nolint) {
		rules = append(rules, d.Words[0])
	}
	return rules
}

// Is reports whether comment is meant as a directive, well-formed or not.
func Is(comment *ast.Comment) bool {
	rest, ok := strings.CutPrefix(comment.Text, prefix)
	return ok && rest != "" && (isLower(rest[0]) || isDigit(rest[0]))
}

// Among reports whether the comments, of which any may be nil, hold the named directive.
func Among(name Name, groups ...*ast.CommentGroup) bool {
	isNamed := func(comment *ast.Comment) bool { return strings.Fields(comment.Text)[0] == prefix+string(name) }
	return slices.ContainsFunc(groups, func(group *ast.CommentGroup) bool {
		return group != nil && slices.ContainsFunc(group.List, isNamed)
	})
}

func isLower(c byte) bool { return 'a' <= c && c <= 'z' }

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// Parse reads comment, for which [Is] holds, as a directive on the given kind
// of declaration. If it is wrong, Parse adds the reason to diags and returns
// nil, or a stand-in.
func Parse(fset *token.FileSet, comment *ast.Comment, on Target, diags *diag.List) *Directive {
	pos := fset.PositionFor(comment.Pos(), false)
	line, _ := ast.ParseDirective(comment.Pos(), comment.Text)
	d := &Directive{Name: Name(line.Name), Pos: pos, Text: line.Args}
	spec, known := specs[d.Name]
	switch {
	case !known:
		nameEnd := fset.PositionFor(comment.Pos()+token.Pos(len(d.String())), false)
		*diags = append(*diags, unknown(d, nameEnd, on))
	case spec.On&on == 0:
		diags.Add(pos, "%s cannot stand on a %s; it belongs on a %s%s", d, on, spec.On, misplacedHints[d.Name])
	default:
		err := spec.parse(d)
		if err == nil {
			return d
		}
		diags.Add(pos, "%s: %v; the form is %s", d, err, spec.Usage())
		if d.Name == Schema { // or each use of the type would be told that it has none
			return &Directive{Name: Schema, Pos: pos, Text: "{}"}
		}
	}
	return nil
}

var misplacedHints = map[Name]string{
	Rename: ", and a field's key comes from its json tag",
}

// synonyms are the words of other tools, which spelling alone would not match.
var synonyms = map[string]Name{
	"min": Minimum, "max": Maximum, "gte": Minimum, "lte": Maximum, "gt": ExclusiveMinimum, "lt": ExclusiveMaximum,
	"regex": Pattern, "regexp": Pattern, "oneof": Enum, "delete": Destructive, "ignore": Hide, "hidden": Hide,
	"sensitive": Secret, "doc": Description, "confirm": Approve, "approval": Approve,
}

// meantBy returns the directive that a word is, or is most likely to stand for, or "".
func meantBy(word string) Name {
	return cmp.Or(synonyms[strings.ToLower(word)], Name(nearest.Name(word, names)))
}

func suggest(written string) string {
	word, _, _ := strings.Cut(written, "=")
	if meant := meantBy(word); meant != "" {
		return "did you mean " + specs[meant].Usage() + "?"
	}
	return `"toolgen help directives" lists them all`
}

// unknown returns the error for d, whose name is not in the table. It mends the
// name, if the directive that was most likely meant fits where d stands.
func unknown(d *Directive, end token.Position, on Target) diag.Diagnostic {
	problem := diag.Diagnostic{
		Pos:     d.Pos,
		End:     end,
		Message: fmt.Sprintf("unknown directive %s; %s", d, suggest(string(d.Name))),
	}
	if spec, ok := specs[meantBy(string(d.Name))]; ok && spec.On&on != 0 && spec.fits(" "+d.Text) {
		problem.Edits = []diag.Edit{{Pos: d.Pos, End: end, NewText: prefix + string(spec.Name)}}
	}
	return problem
}

// ParseAll returns the directives in a declaration's comments, without those that
// are wrong, repeated or contradicted. It adds those to diags.
func ParseAll(fset *token.FileSet, groups []*ast.CommentGroup, on Target, diags *diag.List) Set {
	var set Set
	for _, group := range groups {
		for _, comment := range group.List {
			if !Is(comment) {
				continue
			}
			if d := Parse(fset, comment, on, diags); d != nil && set.Admits(d, diags) {
				set = append(set, d)
			}
		}
	}
	return set
}

// Admits reports whether d may join s. If not, it adds the reason to diags.
func (s Set) Admits(d *Directive, diags *diag.List) bool {
	if first := s.Get(d.Name); first != nil && !specs[d.Name].repeat {
		diags.Conflict(d.Pos, first.Pos, "%s is given twice; keep one", d)
		return false
	}
	for _, rivals := range exclusive {
		if first := s.Get(rivals...); first != nil && slices.Contains(rivals, d.Name) {
			diags.Conflict(d.Pos, first.Pos, "%s contradicts %s; keep one", d, first)
			return false
		}
	}
	return true
}
