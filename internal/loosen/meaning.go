package loosen

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/jsondoc"
)

// An original is the schema that was loosened.
type original struct {
	root    *jsondoc.Value
	digests map[*jsondoc.Value][sha256.Size]byte // see [original.digest]
}

// Meaning returns text that two losses share only if they let the same values through.
// Unlike the Constraint, it covers the definitions that the keyword refers to, and
// does not depend on annotations or on the order of keys. It is not safe for concurrent use.
func (l Loss) Meaning() string {
	w := meaningWriter{original: l.original}
	fmt.Fprint(&w, l.partial)
	w.keyword(l.Keyword)
	for _, keyword := range sortedByKey(l.beside) {
		w.keyword(keyword)
	}
	return w.String()
}

// digest returns a hash of the meaning of target. It is kept, as many losses may refer to one definition.
func (o *original) digest(target *jsondoc.Value) [sha256.Size]byte {
	if _, known := o.digests[target]; !known {
		w := meaningWriter{original: o, followed: map[*jsondoc.Value]int{target: 0}}
		w.schema(target)
		o.digests[target] = sha256.Sum256([]byte(w.String()))
	}
	return o.digests[target]
}

type meaningWriter struct {
	strings.Builder
	*original

	// followed numbers the targets of references, which ends cycles. If it is nil,
	// each target is written as its digest.
	followed map[*jsondoc.Value]int
}

func (w *meaningWriter) keyword(keyword *jsondoc.Value) {
	fmt.Fprintf(w, "%q(", keyword.Key)
	switch keyword.Key {
	case "const", "enum", "dependentRequired":
		w.Write(keyword.JSON())
	case "properties", "patternProperties", "dependentSchemas", "dependencies":
		for _, member := range sortedByKey(keyword.Items) {
			fmt.Fprintf(w, "%q", member.Key)
			w.schema(member)
		}
	case "$ref", "$dynamicRef", "$recursiveRef":
		w.reference(keyword)
	default:
		w.schema(keyword)
	}
	w.WriteByte(')')
}

func (w *meaningWriter) reference(ref *jsondoc.Value) {
	target := w.root.Resolve(ref.Str())
	switch number, known := w.followed[target]; {
	case target == nil:
		w.Write(ref.JSON())
	case w.followed == nil:
		fmt.Fprintf(w, "%x", w.digest(target))
	case known:
		fmt.Fprint(w, number)
	default:
		w.followed[target] = len(w.followed)
		w.schema(target)
	}
}

// schema writes a schema, a list of them, or a plain value.
func (w *meaningWriter) schema(s *jsondoc.Value) {
	w.WriteByte(byte(s.Kind))
	fmt.Fprintf(w, "%q", s.Text)
	for _, item := range sortedByKey(s.Items) {
		switch {
		case s.Is('['):
			w.schema(item)
		case !isAnnotation(item):
			w.keyword(item)
		}
	}
	w.WriteByte(';')
}

// sortedByKey sorts the members of an object, and leaves the elements of an array in order.
func sortedByKey(values []*jsondoc.Value) []*jsondoc.Value {
	return slices.SortedStableFunc(slices.Values(values), func(a, b *jsondoc.Value) int {
		return cmp.Compare(a.Key, b.Key)
	})
}
