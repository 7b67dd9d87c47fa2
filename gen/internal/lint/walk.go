package lint

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// Keywords are what a schema says of one value. Those of an array's elements,
// of a union's members and of a reference's target count as its own.
type Keywords struct {
	Description  string
	Type         string // JSON type, "" for any; of the elements when Array is set
	Array        bool
	Enum         []string
	Format       string
	Pattern      string
	Default      string             // as JSON, or "" for none
	Bounds       map[string]float64 // by keyword, such as "maximum" or "minItems"
	Secret       bool
	SharedObject bool     // it refers to an object, whose properties only its first use lists
	OtherText    []string // its title and examples, which a model reads too
}

// merge fills in from other what k leaves unsaid.
func (k *Keywords) merge(other Keywords) {
	k.Description = cmp.Or(k.Description, other.Description)
	k.Type = cmp.Or(k.Type, other.Type)
	k.Array = k.Array || other.Array
	k.Format = cmp.Or(k.Format, other.Format)
	k.Pattern = cmp.Or(k.Pattern, other.Pattern)
	k.Default = cmp.Or(k.Default, other.Default)
	k.Secret = k.Secret || other.Secret
	k.SharedObject = k.SharedObject || other.SharedObject
	if k.Enum == nil {
		k.Enum = other.Enum
	} else if len(k.Enum) == 1 { // members of a union, each a "const"
		k.Enum = slices.Concat(k.Enum, other.Enum)
	}
	if k.OtherText == nil {
		k.OtherText = other.OtherText
	}
	if len(other.Bounds) > 0 {
		bounds := maps.Clone(other.Bounds)
		maps.Copy(bounds, k.Bounds)
		k.Bounds = bounds
	}
}

// A Node is one level of a schema of type S, which is a tree from the generator
// or JSON from a file. The zero S stands for an absent schema.
type Node[S comparable] struct {
	Keywords
	Properties []Property[S]
	Items      S
	Values     S   // of a map
	Members    []S // of anyOf, oneOf and allOf
	Ref        S   // the target of a reference
}

// A Property is a member of an object. [Walk] fills in the Path, Params and
// Keywords of its Param.
type Property[S comparable] struct {
	Param
	Schema S
}

// maxDepth bounds the levels of properties, and a chain of references with none in it.
const maxDepth = 200

// unfinished is what a reference finds while its own target is being walked.
var unfinished = Keywords{Type: "object", SharedObject: true}

// Walk returns the properties of the objects that root is or holds. It calls
// read for each level of the schema.
//
// Only one use of a reference gets the properties of its target, so the work stays
// in proportion however the references repeat or loop. The walk goes a level at a
// time, which makes that the use nearest the root. But a use under a nolint or a
// secret does not stand for the uses that are not.
func Walk[S comparable](root S, read func(S) Node[S]) []Param {
	w := walker[S]{read: read, targets: map[use[S]]Keywords{{target: root}: unfinished}}
	var whole Param
	for queue := []visit[S]{{param: &whole, schema: root}}; len(queue) > 0; queue = queue[1:] {
		v := queue[0]
		w.waivers, w.found = v.waivers, nil
		w.waive(v.param.Nolint...)
		w.gather(&v.param.Keywords, v.schema, v.param.Path)
		if v.depth == maxDepth {
			continue
		}
		v.param.Params = make([]Param, len(w.found))
		for i, property := range w.found {
			v.param.Params[i] = property.Param
			queue = append(queue, visit[S]{&v.param.Params[i], property.Schema, w.waivers, v.depth + 1})
		}
	}
	return whole.Params
}

// A visit is a Param that waits for its keywords and its properties.
type visit[S comparable] struct {
	param   *Param
	schema  S
	waivers []string // those around it
	depth   int
}

// A use is the target of a reference, with the waivers that are in force there.
type use[S comparable] struct {
	target  S
	waivers string
}

type walker[S comparable] struct {
	read    func(S) Node[S]
	targets map[use[S]]Keywords // of the references met so far

	// These are of the current visit.
	found      []Property[S]
	waivers    []string // the rules that are off, and "secret" within a secret; sorted
	references int      // being followed, one within another
}

func (w *walker[S]) waive(more ...string) {
	if len(more) > 0 {
		w.waivers = slices.Compact(slices.Sorted(slices.Values(slices.Concat(w.waivers, more))))
	}
}

// gather adds to k what schema says of the value at path, and to w.found the
// properties that it gives that value or its elements.
func (w *walker[S]) gather(k *Keywords, schema S, path string) {
	var absent S
	if schema == absent {
		return
	}
	node := w.read(schema)
	k.merge(node.Keywords)
	if k.Secret {
		w.waive("secret")
	}
	for _, property := range node.Properties {
		property.Path = childPath(path, property.Name)
		w.found = append(w.found, property)
	}
	w.gather(k, node.Items, path+"/*")

	var entry Keywords // a map stays an object, whatever its values are
	w.gather(&entry, node.Values, path+"/*")
	k.merge(Keywords{Description: entry.Description, Secret: entry.Secret, SharedObject: entry.SharedObject})

	for _, member := range node.Members {
		w.gather(k, member, path)
	}
	if node.Ref != absent && w.references < maxDepth {
		k.merge(w.follow(node.Ref, path))
	}
}

// follow returns the keywords of a reference's target. At the first use, it also
// gathers the properties.
func (w *walker[S]) follow(target S, path string) Keywords {
	key := use[S]{target, strings.Join(w.waivers, " ")}
	if k, seen := w.targets[key]; seen {
		return k
	}
	w.targets[key] = unfinished
	var k Keywords
	before := len(w.found)
	w.references++
	w.gather(&k, target, path)
	w.references--
	k.SharedObject = k.SharedObject || len(w.found) > before
	w.targets[key] = abridged(k)
	return k
}

// abridged returns k for the later uses of a reference. The rules have read it
// whole at the first, and need not read a large enum or a long text for each.
func abridged(k Keywords) Keywords {
	const mostValues, mostBytes = 100, 2000
	k.Enum = slices.Clip(k.Enum[:min(len(k.Enum), mostValues)])
	k.Description = k.Description[:min(len(k.Description), mostBytes)]
	k.Default = k.Default[:min(len(k.Default), mostBytes)]
	k.OtherText = nil
	return k
}

func childPath(path, key string) string { return string(jsontext.Pointer(path).AppendToken(key)) }
