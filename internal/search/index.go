// Package search finds tools by the words of a request.
//
// The ranking is BM25F: a tool scores for each term that it shares with the query, and
// scores more for a rare term, and for one in its name. A term is a word's root, as lint
// has it. A query's word also stands, with less weight, for the terms that start like
// it and for those of the same topic, since people seldom use a tool's own words.
//
// Scores are integers and ties go to the earlier document, so the same documents and
// query always give the same answer. Nothing is computed before the first call of [New].
package search

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/tree"
	"github.com/toolgen/toolgen/internal/words"
)

// A Document is what is known of one tool.
type Document struct {
	Name, Description string
	Input             *tree.Schema // may be nil
	Requests, Tags    []string
}

// An Index finds documents. It never changes, so it is safe for concurrent use.
type Index struct {
	size     int                  // the number of documents
	byName   map[string]int       // the position of each document
	byWords  map[string][]int     // the positions of the documents with each name, folded
	postings map[string][]posting // the documents that have each term, in order
	terms    []string             // the keys of postings, sorted
}

// A posting says how strongly one document is about one term.
type posting struct {
	document int32
	strength int32 // between 0 and scale
}

// scale turns a fraction into an integer.
const scale = 1 << 12

// A field is a part of a document. Each has its own weight and usual length, so that a
// long list of arguments does not drown a match in the name.
type field int

const (
	nameField    field = iota
	summaryField       // the first sentence of the description, and the tags
	detailField        // the rest of the description
	keywordField       // the names of arguments, and the values of enums
	helpField          // the descriptions of arguments
	requestField
	fieldCount
)

var fieldWeights = [fieldCount]float64{
	nameField:    2.5,
	summaryField: 1.2,
	detailField:  0.8,
	keywordField: 0.6,
	helpField:    0.4,
	requestField: 0.7,
}

// The two parameters of BM25.
const (
	saturation   = 2.5 // k1: the weighted count at which a term has half its full strength
	lengthEffect = 0.5 // b: how far a field's length dilutes its terms, from 0 to 1
)

// fields holds the terms of one document.
type fields [fieldCount][]termID

// New indexes the documents. [Index.Find] refers to them by position.
func New(documents []Document) *Index {
	index := &Index{
		size:    len(documents),
		byName:  make(map[string]int, len(documents)),
		byWords: make(map[string][]int, len(documents)),
	}
	vocabulary := newVocabulary()
	all := make([]fields, len(documents))
	for i, d := range documents {
		index.byName[d.Name] = i
		folded := words.Fold(d.Name)
		index.byWords[folded] = append(index.byWords[folded], i)
		all[i] = readFields(d, vocabulary)
	}
	// Only now are all the words known that a name may be made of.
	for i, d := range documents {
		all[i][nameField] = vocabulary.appendParts(all[i][nameField], d.Name)
	}

	postings := weigh(all, len(vocabulary.ids))
	index.postings = make(map[string][]posting, len(postings))
	for term, id := range vocabulary.ids {
		index.postings[term] = postings[id]
	}
	index.terms = slices.Sorted(maps.Keys(index.postings))
	return index
}

func readFields(d Document, v *vocabulary) fields {
	var f fields
	add := func(to field, texts ...string) {
		for _, text := range texts {
			f[to] = v.appendTerms(f[to], text)
		}
	}
	summary := words.FirstSentence(d.Description)
	add(nameField, d.Name)
	add(summaryField, summary)
	add(summaryField, d.Tags...)
	add(detailField, strings.TrimPrefix(strings.TrimSpace(d.Description), summary))
	add(requestField, d.Requests...)
	if d.Input == nil {
		return f
	}
	for node := range d.Input.All() {
		add(helpField, node.Description)
		add(keywordField, node.Enum...)
		for _, p := range node.Properties {
			add(keywordField, p.Name)
		}
	}
	return f
}

// weigh returns the postings of each term.
func weigh(documents []fields, termCount int) [][]posting {
	usual := usualLengths(documents)
	postings := make([][]posting, termCount)
	counts := make([]float64, termCount) // weighted; all zero between documents
	var present []termID
	for i, document := range documents {
		present = present[:0]
		for f, terms := range document {
			dilution := 1 - lengthEffect + lengthEffect*float64(len(terms))/usual[f]
			for _, id := range terms {
				if counts[id] == 0 {
					present = append(present, id)
				}
				counts[id] += fieldWeights[f] / dilution
			}
		}
		for _, id := range present {
			strength := math.Ceil(scale * counts[id] / (counts[id] + saturation))
			postings[id] = append(postings[id], posting{int32(i), int32(strength)})
			counts[id] = 0
		}
	}
	return postings
}

// usualLengths returns the mean length of each field, among the documents that have it.
func usualLengths(documents []fields) (usual [fieldCount]float64) {
	for f := range fieldCount {
		total, filled := 0, 0
		for _, document := range documents {
			if n := len(document[f]); n > 0 {
				total += n
				filled++
			}
		}
		usual[f] = float64(max(total, 1)) / float64(max(filled, 1))
	}
	return usual
}
