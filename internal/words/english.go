package words

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/kljensen/snowball/english"
)

// Root returns one spelling for a lower-case word, its inflections, its usual
// abbreviations and its synonyms: "repos" and "repository" share a root, and so
// do "removes" and "delete".
func Root(word string) string {
	stem := english.Stem(word, true)
	if root, ok := synonyms()[stem]; ok {
		return root
	}
	return stem
}

// Roots returns the roots of the words in s, in order, without the function words.
func Roots(s string) []string {
	var roots []string
	for _, w := range Split(s) {
		if !IsFunctionWord(w) {
			roots = append(roots, Root(w))
		}
	}
	return roots
}

// RootSet returns the set of the roots of the words in s.
func RootSet(s string) Set {
	set := Set{}
	for _, w := range Split(s) {
		set[Root(w)] = true
	}
	return set
}

// verbGroups are the verbs that tools are named with. Those on a line say the
// same thing.
var verbGroups = []string{
	"get fetch retrieve read obtain return show view display provide give describe",
	"list enumerate",
	"search find lookup look query locate",
	"create make add insert generate",
	"update edit modify change set alter patch",
	"delete remove erase destroy",
	"send post submit",
	"run execute exec invoke perform",
	"start begin launch",
	"stop halt terminate",
	"check verify validate",
	"calculate compute calc",
	"cancel abort",
	"navigate goto visit",
}

var nounGroups = []string{
	"information info",
	"identifier id ids",
	"repository repo",
	"directory dir folder",
	"document doc documentation",
	"database db",
	"configuration config",
	"statistics stats",
	"message msg",
	"image img picture",
	"application app",
	"argument arg parameter param",
	"environment env",
	"organization organisation org",
	"variable var",
	"transaction tx",
	"analyze analyse analysis",
	"index indices",
	"web internet",
}

// synonyms maps a stem to the stem of the first word of its group. The runtime
// imports this package, so no table is built until it is used.
var synonyms = sync.OnceValue(func() map[string]string {
	m := map[string]string{}
	for _, group := range slices.Concat(verbGroups, nounGroups) {
		members := strings.Fields(group)
		for _, w := range members {
			m[english.Stem(w, true)] = english.Stem(members[0], true)
		}
	}
	return m
})

var verbs = sync.OnceValue(func() Set { return NewSet(strings.Join(verbGroups, " ")) })

// IsVerb reports whether word is the plain form of a verb that tools are
// commonly named with.
func IsVerb(word string) bool { return verbs().Has(word) }

// IsFunctionWord reports whether word is an English article, pronoun,
// preposition, conjunction or auxiliary.
func IsFunctionWord(word string) bool {
	switch word {
	case "also", "could", "may", "might", "must", "shall", "us", "via", "within", "would":
		return true
	}
	return english.IsStopWord(word)
}

// IsPlural reports whether word looks like a regular English plural.
func IsPlural(word string) bool {
	rest, ok := strings.CutSuffix(word, "s")
	return ok && len(rest) > 1 && !strings.ContainsAny(rest[len(rest)-1:], "sui")
}

// HasOtherScript reports whether s has letters that are not Latin. Such text
// may not put spaces between its words, so they cannot be counted.
func HasOtherScript(s string) bool {
	return strings.ContainsFunc(s, func(r rune) bool { return unicode.IsLetter(r) && !unicode.Is(unicode.Latin, r) })
}

// onlyEnglish are common English words that other languages do not share.
var onlyEnglish = []string{"the", "of", "and", "with", "from", "that", "this", "its", "by", "to"}

// IsEnglish reports whether s is recognisably English.
func IsEnglish(s string) bool {
	return !HasOtherScript(s) && slices.ContainsFunc(Split(s), func(w string) bool {
		return slices.Contains(onlyEnglish, w) || IsVerb(strings.TrimSuffix(w, "s"))
	})
}

// FirstSentence returns the start of s, up to the end of a sentence or paragraph.
// A full stop ends a sentence only before a capital, so "e.g. this" goes on.
func FirstSentence(s string) string {
	s = strings.TrimSpace(s)
	for i := range len(s) {
		if !strings.ContainsRune(".!?\n", rune(s[i])) {
			continue
		}
		rest := strings.TrimLeft(s[i+1:], " \t\r\n\f")
		space := s[i+1 : len(s)-len(rest)]
		next, _ := utf8.DecodeRuneInString(rest)
		endsParagraph := s[i] == '\n' && strings.Contains(space, "\n")
		endsSentence := s[i] != '\n' && space != "" && unicode.IsUpper(next)
		if endsParagraph || endsSentence {
			return s[:i]
		}
	}
	return s
}
