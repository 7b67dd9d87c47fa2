package model

import "iter"

// Parts yields t and each type that it holds at any depth, once.
func (t *Type) Parts() iter.Seq[*Type] {
	return func(yield func(*Type) bool) {
		seen := map[*Type]bool{nil: true}
		for queue := []*Type{t}; len(queue) > 0; queue = queue[1:] {
			part := queue[0]
			if seen[part] {
				continue
			}
			seen[part] = true
			if !yield(part) {
				return
			}
			queue = append(queue, part.Key, part.Elem)
			for _, field := range part.Fields {
				queue = append(queue, field.Type)
			}
			for _, member := range part.Members {
				queue = append(queue, member.Type)
			}
		}
	}
}

// HoldsAny reports whether some part of t has a type that is known only at run time.
func (t *Type) HoldsAny() bool {
	return t.Holds(func(part *Type) bool { return part.Kind == Any })
}

// Holds reports whether test is true of t, or of any type that it holds.
func (t *Type) Holds(test func(*Type) bool) bool {
	for part := range t.Parts() {
		if test(part) {
			return true
		}
	}
	return false
}
