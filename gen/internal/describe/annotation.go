package describe

import (
	"cmp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolgen/toolgen/gen/internal/directive"
	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/internal/tree"
	"github.com/toolgen/toolgen/runtime/wire"
)

// annotate adds to s what its declarations say of it. They go from the use of
// the type inwards, and the first to speak wins.
func (b *builder) annotate(s *tree.Schema, uses []model.Value, at place) *tree.Schema {
	var doc, hint string
	var exemplified *model.Value
	for i, use := range uses {
		doc = cmp.Or(doc, use.Notes.Doc)
		s.Secret = s.Secret || use.Notes.Has(directive.Secret)
		if use.Type.Kind == model.Duration {
			hint = `A duration such as "1m30s".`
		}
		hint = cmp.Or(use.Type.Hint, hint)
		if use.Notes.HasBareEnum() {
			hint = glossary(use.Type.Innermost().Constants, elements(s).Enum)
		}
		if exemplified == nil && use.Notes.Has(directive.Example) && !b.output {
			exemplified = &uses[i]
		}
	}
	if doc != "" {
		s = annotatable(s)
		s.Description = doc
	}
	s = withSentence(s, hint)
	if exemplified != nil {
		s = annotatable(s)
		b.addExamples(s, *exemplified, exemplified != &uses[0], at)
	}
	return s
}

// withSentence returns s with a further line in its description.
func withSentence(s *tree.Schema, sentence string) *tree.Schema {
	description := strings.TrimSpace(s.Description + "\n" + sentence)
	if description != "" {
		s = annotatable(s)
		s.Description = description
	}
	return s
}

// annotatable wraps a reference, beside which some providers refuse any keyword.
func annotatable(s *tree.Schema) *tree.Schema {
	if s.Ref == nil {
		return s
	}
	return &tree.Schema{AnyOf: []*tree.Schema{s}}
}

// glossary lists the constants that have comments, apart from any that a non-nil enum rules out.
func glossary(constants []model.Constant, enum []string) string {
	var lines []string
	for _, c := range constants {
		if c.Doc != "" && (enum == nil || slices.Contains(enum, c.Value)) {
			lines = append(lines, "- "+c.Value+": "+strings.Join(strings.Fields(c.Doc), " "))
		}
	}
	return strings.Join(lines, "\n")
}

// addExamples gives s the examples of from, once they can be checked. An example
// that is right for its type is left out where a use of the type is narrower.
func (b *builder) addExamples(s *tree.Schema, from model.Value, ofType bool, at place) {
	b.samples = append(b.samples, func() {
		parsed, err := tree.Parse(s.Source())
		for _, d := range from.Notes.Only(directive.Example) {
			example, ok := b.sample(d, s)
			switch {
			case !ok:
			case misfit(parsed, err, example) == "":
				s.Examples = append(s.Examples, example)
			case ofType:
				at.topLevel = false
				alone := newBuilder(b.tool, false, b.diags)
				alone.defined = b.defined
				b.fits(d, example, alone.value(model.Value{Type: from.Type}, at))
			default:
				b.fits(d, example, s)
			}
		}
	})
}

// sample returns the value of a default or an example of s as compact JSON. A
// string may be written bare.
func (b *builder) sample(d *directive.Directive, s *tree.Schema) (string, bool) {
	value := jsontext.Value(d.Text)
	err := value.Compact(jsontext.AllowDuplicateNames(false), jsontext.AllowInvalidUTF8(false))
	target := withoutNull(s)
	isString := target.Type == tree.String
	isOwnNull := value.Kind() == 'n' && target != s
	takesText := s.IsAny() || slices.ContainsFunc(s.AnyOf, func(m *tree.Schema) bool { return m.Type == tree.String })
	switch {
	case err == nil && (!isString || value.Kind() == '"' || isOwnNull):
		return string(value), true
	case isString && d.Text[0] != '"', takesText && !strings.ContainsAny(d.Text[:1], `"{[`):
		return quoteJSON(d.Text), true
	}
	b.diags.Add(d.Pos, "%s needs JSON here, with its strings in double quotes, but has %s", d, d.Text)
	return "", false
}

func quoteJSON(text string) string {
	quoted, _ := jsontext.AppendQuote(nil, text) // invalid UTF-8 becomes U+FFFD
	return string(quoted)
}

// checkDefault reports a default with which every call that relied on it would fail.
func (b *builder) checkDefault(d *directive.Directive, value string, s *tree.Schema, t *model.Type) {
	if !b.fits(d, value, s) {
		return
	}
	read := scalarReaders[t.Core().Kind]
	quoted := slices.ContainsFunc(t.Layers(), func(t *model.Type) bool { return t.Kind == model.Quoted })
	if read == nil || quoted || value == "null" {
		return
	}
	parsed, _ := tree.Parse(s.Source()) // fits has
	if report := (wire.Input{Schema: parsed}).Decode([]byte(value), read); report.Problems != nil {
		b.diags.Add(d.Pos, "%s: %s", d, report.Problems[0].Message)
	}
}

type readFunc func(*wire.Reader)

func (f readFunc) Read(r *wire.Reader) { f(r) }

func into[T any](read func(*wire.Reader, *T)) readFunc {
	return func(r *wire.Reader) { read(r, new(T)) }
}

// scalarReaders read the kinds that cannot hold all that their schemas allow.
var scalarReaders = map[model.Kind]readFunc{
	model.Int: into(wire.ReadInt[int64]), model.Uint: into(wire.ReadUint[uint64]),
	model.Float32: into(wire.ReadFloat32[float32]), model.Float64: into(wire.ReadFloat64[float64]),
	model.Time: into(wire.ReadTime), model.Duration: into(wire.ReadDuration),
}

// fits reports whether s accepts value, the sample of d. If not, it says why.
func (b *builder) fits(d *directive.Directive, value string, s *tree.Schema) bool {
	parsed, err := tree.Parse(s.Source())
	problem := misfit(parsed, err, value)
	if problem != "" {
		b.diags.Add(d.Pos, "%s: %s does not fit the schema: %s", d, value, problem)
	}
	return problem == ""
}

// misfit says why the dispatcher would refuse or repair value, or returns "".
// Its first arguments are the results of tree.Parse.
func misfit(s *tree.Schema, err error, value string) string {
	if err != nil {
		return err.Error()
	}
	_, report := wire.Input{Schema: s}.Canonical([]byte(value))
	var reasons []string
	for _, p := range report.Problems {
		reasons = append(reasons, strings.TrimPrefix(shortened(p.Path)+": "+p.Message, ": "))
	}
	if reasons == nil && report.Repairs != nil {
		p := report.Repairs[0]
		reason := "it is only a near miss (the dispatcher would " + p.Message + "); write it exactly"
		return strings.TrimPrefix(p.Path+": "+reason, ": ")
	}
	return strings.Join(reasons, "; ")
}
