package scrub

import "iter"

// A matcher finds any number of secrets in one pass, by the method of Aho and
// Corasick. A model chooses the secrets, and could make a search for each in turn
// take as long as it liked.
//
// Its nodes are a trie of the secrets. Index 0 is the root, and in a link it also
// stands for none.
type matcher struct{ nodes []node }

// A node stands for the first length bytes of some secret.
type node struct {
	child, sibling int32
	suffix         int32 // the longest proper suffix that is a node too
	secret         int32 // the longest suffix that is a whole secret, which may be this node
	length         int32
	last           byte
}

func newMatcher() *matcher { return &matcher{nodes: make([]node, 1)} }

func (m *matcher) add(secret []byte) {
	var at int32
	for i, c := range secret {
		next := m.child(at, c)
		if next == 0 {
			next = int32(len(m.nodes))
			m.nodes = append(m.nodes, node{sibling: m.nodes[at].child, length: int32(i + 1), last: c})
			m.nodes[at].child = next
		}
		at = next
	}
	m.nodes[at].secret = at
}

func (m *matcher) child(parent int32, c byte) int32 {
	child := m.nodes[parent].child
	for child != 0 && m.nodes[child].last != c {
		child = m.nodes[child].sibling
	}
	return child
}

// step returns the longest node that is a suffix of node at followed by c.
func (m *matcher) step(at int32, c byte) int32 {
	for {
		if next := m.child(at, c); next != 0 || at == 0 {
			return next
		}
		at = m.nodes[at].suffix
	}
}

// link fills the suffix links, shortest nodes first.
func (m *matcher) link() {
	for queue := []int32{0}; len(queue) > 0; queue = queue[1:] {
		parent := queue[0]
		for child := m.nodes[parent].child; child != 0; child = m.nodes[child].sibling {
			n := &m.nodes[child]
			if parent != 0 {
				n.suffix = m.step(m.nodes[parent].suffix, n.last)
			}
			if n.secret == 0 {
				n.secret = m.nodes[n.suffix].secret
			}
			queue = append(queue, child)
		}
	}
}

// matches returns the start and end of the longest secret that ends at each byte of text.
func (m *matcher) matches(text []byte) iter.Seq2[int, int] {
	m.link()
	return func(yield func(start, end int) bool) {
		var at int32
		for i, c := range text {
			at = m.step(at, c)
			if start, found := m.longest(at, text, i+1); found && !yield(start, i+1) {
				return
			}
		}
	}
}

// longest returns the start of the longest secret that counts, of those that are
// a suffix of node at. Only short ones can fail to count, so it tries few.
func (m *matcher) longest(at int32, text []byte, end int) (start int, found bool) {
	for secret := m.nodes[at].secret; secret != 0; secret = m.nodes[m.nodes[secret].suffix].secret {
		start := end - int(m.nodes[secret].length)
		if end-start >= minInWord || isWholeWord(text, start, end) {
			return start, true
		}
	}
	return 0, false
}

// isWholeWord takes only ASCII for part of a word, as some scripts have no spaces.
func isWholeWord(text []byte, start, end int) bool {
	joinedBefore := start > 0 && isAlphanumeric(text[start-1])
	joinedAfter := end < len(text) && isAlphanumeric(text[end])
	return !joinedBefore && !joinedAfter
}
