package directive

import (
	"cmp"
	"go/ast"
	"go/token"
	"regexp"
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
	return ok && rest != "" && ('a' <= rest[0] && rest[0] <= 'z' || '0' <= rest[0] && rest[0] <= '9')
}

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
		diags.Add(pos, "unknown directive %s; %s", d, suggest(line.Name))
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

func suggest(written string) string {
	word, _, _ := strings.Cut(written, "=")
	meant := cmp.Or(synonyms[strings.ToLower(word)], Name(nearest.Name(word, names)))
	if meant == "" {
		return `"toolgen help directives" lists them all`
	}
	return "did you mean " + specs[meant].Usage() + "?"
}

// ParseAll returns the directives in a declaration's comments, less those that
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

var (
	// nearMiss matches a line that Go reads as prose, before and after gofmt
	// has put a space in it. A tab would start a code block, which may show anything.
	nearMiss = regexp.MustCompile(`^/[/*]+ *((?i:tools?))( ?: *)([A-Za-z][-\w]*)(.*)`)
	// buried matches a directive at the end of another comment.
	buried = regexp.MustCompile(`^//.*\w.*\s//tool:(\w+)`)
)

// CheckProse reports comment, for which [Is] does not hold, if it was meant as a
// directive. One that follows code on its line is held to a stricter test.
func CheckProse(fset *token.FileSet, comment *ast.Comment, followsCode bool, diags *diag.List) {
	if !strings.Contains(comment.Text, "ool") && !strings.Contains(comment.Text, "OOL") {
		return
	}
	pos := fset.PositionFor(comment.Pos(), false)
	if m := buried.FindStringSubmatch(comment.Text); followsCode && m != nil && nearest.Name(m[1], names) != "" {
		diags.Add(pos, "%s%s is part of another comment, so Go reads it as prose; give it a line of its own above the declaration", prefix, m[1])
		return
	}
	m := nearMiss.FindStringSubmatch(strings.TrimSuffix(comment.Text, "*/"))
	if m == nil {
		return
	}
	tool, colon, word, rest := m[1], m[2], m[3], strings.TrimSpace(m[4])
	spec, near := specs[Name(nearest.Name(word, names))]
	// "Tool: read the file" is a sentence, unless all of it fits a directive.
	tight := colon == ":"
	fits := near && strings.EqualFold(word, string(spec.Name)) && (tool == "tool" || rest == "") && spec.parse(&Directive{Text: rest}) == nil
	if near && tight || fits {
		diags.Add(pos, "Go reads this as prose, not as a directive; write %s%s, spelled exactly so", prefix, spec.Name)
	}
}

// MayHold reports whether Go source may hold a directive, without parsing it.
func MayHold(source string) bool {
	for {
		before, after, found := strings.Cut(source, prefix)
		if !found {
			return false
		}
		if line := before[strings.LastIndexByte(before, '\n')+1:]; !strings.HasPrefix(strings.TrimSpace(line), "//") {
			return true
		}
		_, source, _ = strings.Cut(after, "\n")
	}
}
