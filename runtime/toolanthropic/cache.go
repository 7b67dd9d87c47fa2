package toolanthropic

import (
	"slices"

	"github.com/toolgen/toolgen/runtime/internal/adapter"
)

const (
	markerKey  = "cache_control"
	maxMarkers = 4 // in one request
)

// markCache places cache markers, as far as the user's own leave room: at the
// end of this request, where the next will look; after the tools and system
// prompt, which other conversations share; and at the end of the request
// before, because the API looks back only 20 blocks from a marker.
func (m *Model) markCache(tools, system []adapter.Object, h history) {
	automatic := m.own.body.Object(markerKey)
	marker := adapter.Texts("type", "ephemeral")
	if ttl := automatic.Text("ttl"); ttl != "" {
		marker.SetText("ttl", ttl) // a shorter life must not come before a longer one
	}
	room := maxMarkers - m.own.markers
	mark := func(blocks []adapter.Object) {
		if room > 0 && len(blocks) > 0 {
			room--
			blocks[len(blocks)-1].Set(markerKey, marker.JSON())
		}
	}

	latest := h.lastOf(userRole)
	if automatic != nil {
		room-- // the API marks the end itself
	} else if latest >= 0 {
		mark(h[latest].blocks)
	}
	switch {
	case m.own.markers > 0: // the user has seen to the shared part
	case len(system) > 0:
		mark(system)
	default:
		mark(tools)
	}
	answer := h[:max(latest, 0)].lastOf(assistantRole)
	if before := h[:max(answer, 0)].lastOf(userRole); before >= 0 {
		mark(h[before].blocks)
	}
}

// lastOf returns the index of the last message of a role, or -1.
func (h history) lastOf(role string) int {
	for i, msg := range slices.Backward(h) {
		if msg.role == role {
			return i
		}
	}
	return -1
}

// removeMarkers takes the cache markers out of decoded JSON, and counts them.
func removeMarkers(value any) (count int) {
	switch value := value.(type) {
	case []any:
		for _, element := range value {
			count += removeMarkers(element)
		}
	case map[string]any:
		if value[markerKey] != nil {
			count++
		}
		delete(value, markerKey)
		count += removeMarkers(value["content"])
	}
	return count
}
