package search

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/toolgen/toolgen/internal/words"
)

// MaxNamed is the most documents that one query can ask for by name.
const MaxNamed = 20

// maxQuery is how many bytes of a query are read.
const maxQuery = 4096

// What a term counts for in a query, when a word of the query's own counts for 1.
const (
	fillerWeight = 0.3 // a word that any request might have, such as "please"
	prefixWeight = 0.3 // a term that starts with the query's, or that it starts with
	topicWeight  = 0.3 // a term of the same topic
)

// shortestPrefix is the fewest bytes that two terms must share to count as alike.
const shortestPrefix = 4

// Find returns the positions of the documents that fit the query, best first. It leaves
// out those that allowed refuses; a nil allowed refuses none.
//
// A query that is only names gives just those documents, up to [MaxNamed] whatever the
// limit. Any other gives up to limit, starting with those that it names.
func (x *Index) Find(query string, limit int, allowed func(i int) bool) []int {
	if allowed == nil {
		allowed = func(int) bool { return true }
	}
	query = query[:min(len(query), maxQuery)]
	found, onlyNames := x.named(query, allowed)
	if onlyNames {
		return found
	}
	if len(found) >= limit {
		return found[:max(limit, 0)]
	}
	scores := x.score(query)
	for _, i := range x.byWords[words.Fold(query)] {
		scores[i] = math.MaxInt64 // "create issue" can only mean create_issue
	}
	for _, i := range found {
		scores[i] = 0
	}
	return append(found, best(scores, limit-len(found), allowed)...)
}

// named returns the documents that the query names, and whether it says nothing else.
// In a sentence, a name of one word, such as "search", is taken as a word.
func (x *Index) named(query string, allowed func(int) bool) (found []int, onlyNames bool) {
	var all, unmistakable []int
	onlyNames = true
	for token := range strings.FieldsFuncSeq(query, endsName) {
		i, ok := x.byName[token]
		if !ok || !allowed(i) {
			onlyNames = false
			continue
		}
		if len(all) == MaxNamed || slices.Contains(all, i) {
			continue
		}
		all = append(all, i)
		if len(words.Split(token)) > 1 {
			unmistakable = append(unmistakable, i)
		}
	}
	if onlyNames {
		return all, true
	}
	return unmistakable, false
}

func endsName(r rune) bool {
	return r != '_' && r != '-' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
}

// score returns how well each document fits the query. Zero is not at all.
func (x *Index) score(query string) []int64 {
	scores := make([]int64, x.size)
	for term, weight := range x.expand(query) {
		for _, p := range x.postings[term] {
			scores[p.document] += weight * int64(p.strength)
		}
	}
	return scores
}

// expand returns the terms that the query stands for, each with its weight.
func (x *Index) expand(query string) map[string]int64 {
	weights := map[string]int64{}
	for _, own := range termsOf(query) {
		share := 1.0
		if fillers().Has(own) {
			share = fillerWeight
		}
		ownRarity := x.rarity(own)
		add := func(weight float64, terms ...string) {
			for _, term := range terms {
				// A stand-in is no better evidence than the word that it stands for.
				rarity := min(x.rarity(term), ownRarity)
				weights[term] += int64(math.Ceil(scale * share * weight * rarity))
			}
		}
		add(1, own)
		add(prefixWeight, x.startingAlike(own)...)
		add(topicWeight, sameTopic()[own]...)
	}
	return weights
}

// rarity is a term's inverse document frequency, which is above zero.
func (x *Index) rarity(term string) float64 {
	return math.Log((float64(x.size) + 1) / (float64(len(x.postings[term])) + 0.5))
}

// Bounds on the terms that start like one of the query's.
const (
	longestPrefix = 24 // bytes
	maxLonger     = 16 // terms
)

// startingAlike returns the other terms that term starts with, or that start with it. They
// make up for what stemming misses, as in "crypto" and "cryptocurrency".
func (x *Index) startingAlike(term string) []string {
	if len(term) < shortestPrefix {
		return nil
	}
	var alike []string
	for n := shortestPrefix; n < min(len(term), longestPrefix); n++ {
		if x.postings[term[:n]] != nil {
			alike = append(alike, term[:n])
		}
	}
	next, present := slices.BinarySearch(x.terms, term)
	if present {
		next++
	}
	for _, longer := range x.terms[next:min(next+maxLonger, len(x.terms))] {
		if strings.HasPrefix(longer, term) {
			alike = append(alike, longer)
		}
	}
	return alike
}

// best returns the allowed positions with the n highest scores above zero, highest first.
func best(scores []int64, n int, allowed func(int) bool) []int {
	var top []int
	for i, score := range scores {
		place := len(top)
		for place > 0 && scores[top[place-1]] < score {
			place--
		}
		if score > 0 && place < n && allowed(i) {
			top = slices.Insert(top, place, i)
			top = top[:min(len(top), n)]
		}
	}
	return top
}
