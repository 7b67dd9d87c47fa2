package runtime

import (
	"bytes"
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/tree"
)

// canDoHarm reports whether text planted in a result could do harm through the call:
// by a write, or by sending what the model knows to an address of the planter's. An
// untrusted tool is one that talks to the outside, and any free text may be an address.
func (a *attempt) canDoHarm() bool {
	if a.tool.Effect != Read {
		return true
	}
	return a.tool.Untrusted && a.tool.input.Schema.Contains(takesFreeText) && holdsText(a.canonical())
}

// takesFreeText reports whether s itself allows a string that could be an address.
func takesFreeText(s *tree.Schema) bool {
	switch {
	case s.IsAny(), s.Type == tree.Object && !s.Closed, s.Type == tree.Array && s.Items == nil:
		return true
	case s.Type != tree.String, s.Enum != nil:
		return false
	}
	isPlainFormat := slices.Contains([]string{"date", "date-time", "time", "uuid"}, s.Format)
	return !isPlainFormat && !slices.ContainsFunc(s.Patterns, rulesOutAddresses)
}

// rulesOutAddresses reports whether p spans the whole text and allows no ".", ":" or
// "/" in it, as the pattern of most IDs does.
func rulesOutAddresses(p *tree.Pattern) bool {
	re, err := syntax.Parse(p.String(), syntax.Perl)
	if err != nil || re.Op != syntax.OpConcat {
		return false
	}
	anchored := re.Sub[0].Op == syntax.OpBeginText && re.Sub[len(re.Sub)-1].Op == syntax.OpEndText
	return anchored && !allowsAddressMarks(re)
}

func allowsAddressMarks(re *syntax.Regexp) bool {
	const marks = ".:/"
	switch re.Op {
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return true
	case syntax.OpLiteral:
		return strings.ContainsAny(string(re.Rune), marks)
	case syntax.OpCharClass:
		for ends := range slices.Chunk(re.Rune, 2) {
			if strings.ContainsFunc(marks, func(mark rune) bool { return ends[0] <= mark && mark <= ends[1] }) {
				return true
			}
		}
	}
	return slices.ContainsFunc(re.Sub, allowsAddressMarks)
}

// holdsText reports whether args have a string value, or a key that could be a host's name.
func holdsText(args []byte) bool {
	for token, isKey := range scalarTokens(args) {
		text := args[token.start:token.end]
		if text[0] == '"' && (!isKey || bytes.ContainsRune(text, '.')) {
			return true
		}
	}
	return false
}
