package directive

import (
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolgen/toolgen/internal/formats"
	"github.com/toolgen/toolgen/internal/tree"
)

// Each function here checks one shape of argument in Directive.Text, and fills
// in the field that holds its meaning.

const many = math.MaxInt

var formatList = strings.Join(formats.Names(), ", ")

var errMissing = errors.New("its argument is missing")

func noArgs(d *Directive) error {
	if d.Text != "" {
		return fmt.Errorf("it takes no argument, but has %q", d.Text)
	}
	return nil
}

func text(d *Directive) error {
	if d.Text == "" {
		return errMissing
	}
	return nil
}

func words(least, most int) func(*Directive) error {
	return func(d *Directive) error {
		args, err := (&ast.Directive{Args: d.Text}).ParseArgs()
		if err != nil {
			return errors.New("a quoted value must be a Go string, with a space after it")
		}
		for _, arg := range args {
			if arg.Arg == "//" && d.Text[arg.Pos] == '/' {
				return errors.New("a comment cannot follow a directive on its line")
			}
			quoted := d.Text[arg.Pos] == '"' || d.Text[arg.Pos] == '`'
			if !quoted && strings.HasSuffix(arg.Arg, ",") {
				return errors.New("its values are separated by spaces, not commas")
			}
			d.Words = append(d.Words, arg.Arg)
		}
		switch {
		case len(args) < least:
			return errMissing
		case len(args) > most:
			return fmt.Errorf("it takes one word, but has %q", d.Text)
		}
		return nil
	}
}

// wordAndText leaves the first word in Words and the rest in Text.
func wordAndText(d *Directive) error {
	i := strings.IndexFunc(d.Text, unicode.IsSpace)
	if i < 0 {
		return errors.New("both parts are required")
	}
	d.Words, d.Text = []string{d.Text[:i]}, strings.TrimSpace(d.Text[i:])
	return nil
}

// paths takes one or more PATHs.
func paths(d *Directive) error {
	if err := words(1, many)(d); err != nil {
		return err
	}
	for _, path := range d.Words {
		if err := checkPath(path); err != nil {
			return err
		}
	}
	return nil
}

func checkPath(path string) error {
	for name := range strings.SplitSeq(path, ".") {
		if !token.IsIdentifier(name) {
			return fmt.Errorf("%q is not a path, which is Go field names joined by dots, as in Books.Title", path)
		}
	}
	return nil
}

// fieldArgs leaves the PATH in Words, and the directive that follows it in Inner.
func fieldArgs(d *Directive) error {
	if err := wordAndText(d); err != nil {
		return err
	}
	if err := checkPath(d.Words[0]); err != nil {
		return err
	}
	written := strings.Fields(d.Text)[0]
	name := Name(strings.TrimPrefix(written, prefix))
	spec, known := specs[name]
	switch {
	case !known:
		return fmt.Errorf("%s is not a directive (%s)", written, suggest(string(name)))
	case spec.On&(OnField|OnParam) == 0:
		return fmt.Errorf("%s cannot stand on a field or a parameter", name)
	}
	inner, err := New(name, strings.TrimSpace(d.Text[len(written):]), d.Pos)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	d.Inner = inner
	return nil
}

// New returns the directive with the given name and arguments, for a rule that
// is stated in some other way than a comment, such as a struct tag.
func New(name Name, args string, pos token.Position) (*Directive, error) {
	d := &Directive{Name: name, Pos: pos, Text: args}
	return d, specs[name].parse(d)
}

// Leaf returns the directive that a //tool:field stands for, or else d.
func (d *Directive) Leaf() *Directive {
	for d.Inner != nil {
		d = d.Inner
	}
	return d
}

// CanStandOn reports whether d belongs on the given kind of declaration.
func (d *Directive) CanStandOn(on Target) bool { return specs[d.Name].On&on != 0 }

// conversion takes the two functions of a //tool:convert.
func conversion(d *Directive) error {
	d.Words = strings.Fields(d.Text)
	switch {
	case len(d.Words) != 2:
		return errors.New("it takes the names of two Go functions, or _ for one that is not used")
	case d.Words[0] == "_" && d.Words[1] == "_":
		return errors.New("it needs at least one function")
	}
	return nil
}

func nolint(d *Directive) error {
	if err := wordAndText(d); err != nil {
		return errors.New("it needs a rule and a reason")
	}
	return nil // the linter, which knows its rules, checks the name
}

func funcName(least int) func(*Directive) error {
	return func(d *Directive) error {
		if len(strings.Fields(d.Text)) > 1 {
			return fmt.Errorf("it takes the name of a Go function, not %q", d.Text)
		}
		return words(least, 1)(d)
	}
}

func identifier(d *Directive) error {
	if !token.IsIdentifier(d.Text) || slices.Contains([]string{"_", "init", "main"}, d.Text) {
		return fmt.Errorf("%q cannot name a Go function", d.Text)
	}
	return nil
}

func duration(d *Directive) (err error) {
	d.Duration, err = time.ParseDuration(d.Text)
	if err != nil || d.Duration <= 0 {
		return fmt.Errorf("%q is not a positive duration such as 5s", d.Text)
	}
	return nil
}

func number(d *Directive) error {
	n, err := tree.ParseNumber(d.Text)
	d.Number = &n
	return err
}

func positive(d *Directive) error {
	if err := number(d); err != nil || d.Number.Sign() > 0 {
		return err
	}
	return fmt.Errorf("%s is not above 0", d.Text)
}

func count(d *Directive) error {
	if number(d) == nil {
		if n, err := strconv.ParseUint(d.Number.Plain(), 10, 31); err == nil {
			d.Count = int(n)
			return nil
		}
	}
	return fmt.Errorf("%q is not a whole number from 0 to %d", d.Text, math.MaxInt32)
}

func pattern(d *Directive) error {
	if d.Text == "" {
		return errMissing
	}
	portable, err := portablePattern(d.Text)
	if err == nil {
		d.Pattern, err = tree.ParsePattern(portable)
	}
	return err
}

func format(d *Directive) error { return checkFormat(d.Text) }

func checkFormat(name string) error {
	if !slices.Contains(formats.Names(), name) {
		return fmt.Errorf("%q is not a format that toolgen enforces (%s)", name, formatList)
	}
	return nil
}

// schemaText leaves in Text a schema that parses, with portable patterns.
func schemaText(d *Directive) error {
	if d.Text == "" {
		return errMissing
	}
	root, err := tree.Parse([]byte(d.Text))
	if err != nil {
		if strings.Contains(d.Text, `\`) && !jsontext.Value(d.Text).IsValid() {
			return errors.New("it is not valid JSON; double each backslash, or give a pattern a //tool:pattern line of its own")
		}
		return err
	}
	for s := range root.All() {
		if s.Format != "" {
			err = errors.Join(err, checkFormat(s.Format))
		}
		for i, written := range s.Patterns {
			rewritten := Directive{Text: written.String()}
			if err := pattern(&rewritten); err != nil {
				return err
			}
			s.Patterns[i] = rewritten.Pattern
		}
	}
	d.Text = string(root.Source())
	return err
}
