package wire

import (
	"cmp"
	"fmt"
	"hash/maphash"
	"slices"

	"github.com/toolgen/toolgen/internal/tree"
)

// Within an array that has uniqueItems, each value leaves a digest in
// Reader.digest as it is read. Equal values leave equal digests, so only elements
// that share one are read again to be compared. Reading every element again would
// multiply the work by the depth of such arrays within one another.

var seed = maphash.MakeSeed()

// An element is one of an open array that has uniqueItems.
type element struct {
	digest     uint64
	start, end int // in the source
}

func (r *Reader) digesting() bool { return r.unique > 0 }

func mix(a, b uint64) uint64 { return maphash.Comparable(seed, [2]uint64{a, b}) }

// fold adds the value just taken to the digest of f, as repaired and less any default.
func (r *Reader) fold(f *frame) {
	if f.ended || f.index < 0 && f.key == nil {
		return
	}
	slot := uint64(f.index)
	if f.key != nil {
		slot = f.keyDigest
	}
	f.digest += mix(slot, r.digest) // a sum, as the order of keys means nothing
	if f.unique {
		if len(r.elements) == cap(r.elements) { // append would grow a long list by only a quarter
			r.elements = slices.Grow(r.elements, len(r.elements))
		}
		r.elements = append(r.elements, element{r.digest, f.start, r.in.end})
	}
}

// checkUnique reports the first two equal elements of the array just read from text.
func (r *Reader) checkUnique(items *tree.Schema, text []byte, elements []element) {
	digests := slices.Grow(make([]uint64, 0, 16), len(elements))
	for _, e := range elements {
		digests = append(digests, e.digest)
	}
	slices.Sort(digests)
	var shared []uint64
	for i := 1; i < len(digests); i++ {
		if digests[i] == digests[i-1] {
			shared = append(shared, digests[i])
		}
	}
	if shared == nil {
		return
	}
	first := map[string]int{}
	for index, e := range elements {
		if _, suspect := slices.BinarySearch(shared, e.digest); !suspect {
			continue
		}
		sorted := Input{cmp.Or(items, anything), r.input.ReadOnly}.sorted(text[e.start:e.end], comparing)
		if i, seen := first[string(sorted)]; seen {
			r.problem(fmt.Sprintf("expected no item twice, but items %d and %d are equal", i, index))
			return
		}
		first[string(sorted)] = index
	}
}
