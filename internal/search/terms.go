package search

import (
	"strings"
	"unicode"

	"github.com/toolgen/toolgen/internal/words"
)

// termsOf returns the terms of a text, in order. Documents and queries both go through it.
func termsOf(text string) []string {
	var terms []string
	for _, word := range words.Split(text) {
		if strings.ContainsFunc(word, isUnspaced) {
			terms = appendUnspaced(terms, word)
		} else if len(word) > 1 && !words.IsFunctionWord(word) {
			terms = append(terms, words.Root(word))
		}
	}
	return terms
}

// isUnspaced reports whether r is of a script in which spaces do not mark off each word.
func isUnspaced(r rune) bool {
	return r > unicode.MaxLatin1 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana,
		unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)
}

// appendUnspaced appends the terms of text whose words cannot be told apart without a
// dictionary: each pair of neighbouring characters, and each Han character, which has a
// meaning alone. Letters of other scripts among them are words as usual.
func appendUnspaced(terms []string, text string) []string {
	var previous rune
	for _, r := range text {
		if unicode.Is(unicode.Han, r) {
			terms = append(terms, string(r))
		}
		if isUnspaced(previous) && isUnspaced(r) {
			terms = append(terms, string([]rune{previous, r}))
		}
		previous = r
	}
	for other := range strings.FieldsFuncSeq(text, isUnspaced) {
		terms = append(terms, termsOf(other)...)
	}
	return terms
}

// A termID numbers a term while an index is built.
type termID int32

// A vocabulary numbers terms from zero.
type vocabulary struct {
	ids map[string]termID

	// seen has the terms of each piece of text between spaces. Most pieces recur, and
	// finding their roots would be most of the work.
	seen map[string][]termID

	parts map[string][]termID // what cutInTwo gave for each word
}

func newVocabulary() *vocabulary {
	return &vocabulary{ids: map[string]termID{}, seen: map[string][]termID{}, parts: map[string][]termID{}}
}

// appendTerms appends the terms of text, and numbers those that are new.
func (v *vocabulary) appendTerms(ids []termID, text string) []termID {
	for piece := range strings.FieldsSeq(text) {
		known, ok := v.seen[piece]
		if !ok {
			for _, term := range termsOf(piece) {
				known = append(known, v.number(term))
			}
			v.seen[piece] = known
		}
		ids = append(ids, known...)
	}
	return ids
}

func (v *vocabulary) number(term string) termID {
	id, ok := v.ids[term]
	if !ok {
		id = termID(len(v.ids))
		v.ids[term] = id
	}
	return id
}

// shortestPart is the fewest letters that count as a word within another.
const shortestPart = 3

// appendParts appends the terms of the words that a name runs together: "websearch" gives
// web and search, if the documents use both words.
func (v *vocabulary) appendParts(ids []termID, name string) []termID {
	for _, word := range words.Split(name) {
		parts, ok := v.parts[word]
		if !ok {
			parts = v.cutInTwo(word)
			v.parts[word] = parts
		}
		ids = append(ids, parts...)
	}
	return ids
}

// cutInTwo returns the two known terms that make up a word, or nil.
func (v *vocabulary) cutInTwo(word string) []termID {
	for cut := shortestPart; cut <= len(word)-shortestPart; cut++ {
		head, ok := v.ids[words.Root(word[:cut])]
		if !ok {
			continue
		}
		if tail, ok := v.ids[words.Root(word[cut:])]; ok {
			return []termID{head, tail}
		}
	}
	return nil
}
