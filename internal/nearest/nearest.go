// Package nearest finds the name that a slip was meant to be.
package nearest

import (
	"bytes"

	"github.com/toolgen/toolgen/internal/tree"
)

// maxLength is that of the longest name worth comparing.
const maxLength = 128

// Name returns the one of names that name is most likely a slip for, or ""
// if none is near. The first wins a tie.
func Name(name string, names []string) string {
	if len(name) > maxLength {
		return ""
	}
	sent := tree.AppendFolded(make([]byte, 0, 64), []byte(name))
	nearest, least := "", 0
	known := make([]byte, 0, 64)
	for _, candidate := range names {
		known = tree.AppendFolded(known[:0], []byte(candidate))
		shorter, longer := min(len(sent), len(known)), max(len(sent), len(known))
		contained := shorter >= 3 && (bytes.Contains(sent, known) || bytes.Contains(known, sent))
		tolerated := (longer + 1) / 3
		if !contained && longer-shorter > tolerated {
			continue
		}
		distance := editDistance(sent, known)
		near := contained || distance <= tolerated
		if near && (nearest == "" || distance < least) {
			nearest, least = candidate, distance
		}
	}
	return nearest
}

// editDistance counts the insertions, deletions, changes and swaps of
// neighbours that turn a into b.
func editDistance(a, b []byte) int {
	rows := append(make([]int, 0, 96), make([]int, 3*(len(b)+1))...)
	before, previous, current := rows[:len(b)+1], rows[len(b)+1:2*(len(b)+1)], rows[2*(len(b)+1):]
	for j := range previous {
		previous[j] = j
	}
	for i := range a {
		current[0] = i + 1
		for j := range b {
			cost := previous[j]
			if a[i] != b[j] {
				cost = 1 + min(cost, previous[j+1], current[j])
			}
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				cost = min(cost, before[j-1]+1)
			}
			current[j+1] = cost
		}
		before, previous, current = previous, current, before
	}
	return previous[len(b)]
}
