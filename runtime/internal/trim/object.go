package trim

import (
	"bytes"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/tree"
)

// A member is a key of an object, in its quotes, with its value.
type member struct {
	key, value []byte
	paging     bool // it is a cursor, a total or the like
	reserved   bool // it is kept whole
}

// size counts the colon, and the comma or brace that follows.
func (m *member) size() int { return len(m.key) + len(m.value) + len(":,") }

func (m *member) path(parent string) string { return parent + "/" + string(m.key[1:len(m.key)-1]) }

// object cuts its largest value alone if that is enough, and otherwise shares the
// budget among its members.
func (t *trimmer) object(value []byte, budget int, path string, depth int) []byte {
	members, count := candidates(value, budget)
	t.sawPaging = t.sawPaging || slices.ContainsFunc(members, func(m member) bool { return m.paging })
	if len(members) == count && t.cutLargest(members, len(value)-budget, budget, path, depth) {
		return join(members)
	}
	members = t.share(members, budget, path, depth)
	if len(members) < count {
		t.droppedItems = true
		t.note(path, "has %d of %d keys.", len(members), count)
	}
	return join(members)
}

// candidates returns the members of an object that have a chance to be kept, and
// how many it has in all.
func candidates(value []byte, budget int) (members []member, count int) {
	var key, folded []byte
	for part := range parts(value) {
		if key == nil {
			key = part
			continue
		}
		folded = tree.AppendFolded(folded[:0], key[1:len(key)-1])
		if paging := isPaging(folded); paging || count < budget/2 {
			members = append(members, member{key: key, value: part, paging: paging})
		}
		key = nil
		count++
	}
	return members, count
}

// The names under which APIs say how long a list is, and how to get its next page.
var (
	pagingNames    = strings.Fields("count meta links after offset limit more")
	pagingPrefixes = strings.Fields("total next page pagin cursor continu hasmore hasnext")
	pagingSuffixes = strings.Fields("total cursor pagetoken nextlink")
)

// isPaging takes a key in lower case and without "_" and "-".
func isPaging(name []byte) bool {
	is := func(word string) bool { return string(name) == word }
	startsWith := func(word string) bool { return bytes.HasPrefix(name, []byte(word)) }
	endsWith := func(word string) bool { return bytes.HasSuffix(name, []byte(word)) }
	return slices.ContainsFunc(pagingNames, is) ||
		slices.ContainsFunc(pagingPrefixes, startsWith) ||
		slices.ContainsFunc(pagingSuffixes, endsWith)
}

// cutLargest takes excess bytes from the largest value, and reports whether it could.
func (t *trimmer) cutLargest(members []member, excess, budget int, path string, depth int) bool {
	largest := &members[0]
	for i := range members {
		if len(members[i].value) > len(largest.value) {
			largest = &members[i]
		}
	}
	room := len(largest.value) - excess
	// An object with little room would lose small members of its own, where
	// sharing would leave something of every value.
	canShare := budget > 2*len(members)*leastUseful
	if largest.value[0] == '{' && room < budget/2 && canShare {
		return false
	}
	cut, ok := t.fit(largest.value, room, largest.path(path), depth+1)
	if ok {
		largest.value = cut
	}
	return ok
}

// share gives the largest values an equal share of what the others leave. If there
// are too many keys for that, as in a map, it keeps the first. It returns what is kept.
func (t *trimmer) share(members []member, budget int, path string, depth int) []member {
	left := budget - len("{")
	left -= reservePaging(members, left/2)
	share := fairShare(members, left)
	kept, keptOther := members[:0], false
	for _, m := range members {
		if m.reserved {
			kept = append(kept, m)
			continue
		}
		room := left - len(m.key) - len(":,")
		if share >= leastUseful {
			room = min(room, share)
		} else if keptOther && len(m.value) > room {
			continue
		}
		if cut, ok := t.fit(m.value, room, m.path(path), depth+1); ok {
			m.value = cut
			kept, keptOther = append(kept, m), true
			left -= m.size()
		}
	}
	return kept
}

// reservePaging marks the paging members that fit in budget, and returns their size.
// The shortest keys go first, so that "total" is kept ahead of "total_2029".
func reservePaging(members []member, budget int) (used int) {
	var paging []*member
	for i := range members {
		if members[i].paging {
			paging = append(paging, &members[i])
		}
	}
	slices.SortStableFunc(paging, func(a, b *member) int { return len(a.key) - len(b.key) })
	const most = 12 // more are the keys of a map, and not a page's own
	for _, m := range paging[:min(len(paging), most)] {
		if used+m.size() <= budget {
			m.reserved = true
			used += m.size()
		}
	}
	return used
}

// fairShare returns the greatest size to which the values that are not reserved
// can be limited so that their members fit the budget.
func fairShare(members []member, budget int) int {
	var sizes []int
	for _, m := range members {
		if !m.reserved {
			budget -= m.size() - len(m.value)
			sizes = append(sizes, len(m.value))
		}
	}
	slices.Sort(sizes)
	for i, size := range sizes {
		if share := budget / (len(sizes) - i); size > share {
			return share
		}
		budget -= size
	}
	return 0
}

func join(members []member) []byte {
	object := []byte("{")
	for _, m := range members {
		object = append(append(object, m.key...), ':')
		object = append(append(object, m.value...), ',')
	}
	return append(bytes.TrimSuffix(object, []byte(",")), '}')
}
