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
	// The first list is shared, so that a large enum costs nothing for each use.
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

// maxReferences bounds how many references are followed one within another.
const maxReferences = 200

// unfinished is what a reference finds while its own target is being walked.
var unfinished = Keywords{Type: "object", SharedObject: true}

// Walk returns the properties of the objects that root is or holds. It calls
// read for each level of the schema.
//
// Only the first use of a reference gets the properties of its target, so the
// work stays in proportion however the references repeat or loop. But a use under
// a nolint or a secret does not stand for the uses that are not.
func Walk[S comparable](root S, read func(S) Node[S]) []Param {
	w := walker[S]{read: read, targets: map[use[S]]Keywords{{target: root}: unfinished}}
	var whole Param
	w.fill(&whole, root, "")
	return whole.Params
}

type walker[S comparable] struct {
	read       func(S) Node[S]
	targets    map[use[S]]Keywords // of the references met so far
	references int                 // being followed now
	waivers    []string            // the nolints around the current schema, and "secret" if it is in one
}

// A use is the target of a reference, with the waivers that are in force there.
type use[S comparable] struct {
	target  S
	waivers string
}

// fill adds to p what schema says of the value at path.
func (w *walker[S]) fill(p *Param, schema S, path string) {
	var absent S
	if schema == absent {
		return
	}
	node := w.read(schema)
	p.merge(node.Keywords)

	outer := w.waivers
	defer func() { w.waivers = outer }()
	w.waivers = slices.Concat(outer, p.Nolint)
	if p.Secret {
		w.waivers = append(w.waivers, "secret")
	}
	slices.Sort(w.waivers)
	w.waivers = slices.Compact(w.waivers)

	for _, property := range node.Properties {
		child := property.Param
		child.Path = childPath(path, child.Name)
		w.fill(&child, property.Schema, child.Path)
		p.Params = append(p.Params, child)
	}
	w.fill(p, node.Items, path+"/*")

	var entry Param
	w.fill(&entry, node.Values, path+"/*")
	p.Params = append(p.Params, entry.Params...)
	p.merge(Keywords{Description: entry.Description, Secret: entry.Secret, SharedObject: entry.SharedObject})

	for _, member := range node.Members {
		w.fill(p, member, path)
	}
	if node.Ref != absent && w.references < maxReferences {
		w.follow(p, node.Ref, path)
	}
}

// follow adds the target of a reference to p.
func (w *walker[S]) follow(p *Param, target S, path string) {
	key := use[S]{target, strings.Join(w.waivers, " ")}
	if _, seen := w.targets[key]; !seen {
		w.targets[key] = unfinished
		var def Param
		w.references++
		w.fill(&def, target, path)
		w.references--
		def.SharedObject = def.SharedObject || len(def.Params) > 0
		w.targets[key] = def.Keywords
		p.Params = append(p.Params, def.Params...)
	}
	p.merge(w.targets[key])
}

func childPath(path, key string) string { return string(jsontext.Pointer(path).AppendToken(key)) }
