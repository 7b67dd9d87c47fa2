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

func (r *Reader) digesting() bool { return r.uniqueArrays > 0 }

// addToDigest adds the value just taken, as repaired, to the digest of the object
// or array that it is in. A default does not count.
func (r *Reader) addToDigest(f *frame) {
	beforeFirst := f.index < 0 && f.freeKey == nil
	if beforeFirst || f.ended {
		return
	}
	place := uint64(f.index)
	if f.freeKey != nil {
		place = f.keyDigest
	}
	// It is a sum, as the order of keys means nothing.
	f.digest += maphash.Comparable(seed, [2]uint64{place, r.digest})
	if f.unique {
		if len(r.elements) == cap(r.elements) { // append would grow a long list by only a quarter
			r.elements = slices.Grow(r.elements, len(r.elements))
		}
		r.elements = append(r.elements, element{r.digest, f.offset, r.in.end})
	}
}

// checkUnique reports the first two equal elements of the array just read from text.
func (r *Reader) checkUnique(items *tree.Schema, text []byte, elements []element) {
	shared := sharedDigests(elements)
	if shared == nil {
		return
	}
	item := Input{Schema: cmp.Or(items, anything), ReadOnly: r.input.ReadOnly}
	first := map[string]int{}
	for index, e := range elements {
		if _, suspect := slices.BinarySearch(shared, e.digest); !suspect {
			continue
		}
		value := string(item.sorted(text[e.start:e.end], comparing))
		if i, seen := first[value]; seen {
			r.problem(fmt.Sprintf("expected no item twice, but items %d and %d are equal", i, index))
			return
		}
		first[value] = index
	}
}

// sharedDigests returns, in order, the digests that several elements have.
func sharedDigests(elements []element) (shared []uint64) {
	digests := slices.Grow(make([]uint64, 0, 16), len(elements))
	for _, e := range elements {
		digests = append(digests, e.digest)
	}
	slices.Sort(digests)
	for i := 1; i < len(digests); i++ {
		if digests[i] == digests[i-1] {
			shared = append(shared, digests[i])
		}
	}
	return shared
}
