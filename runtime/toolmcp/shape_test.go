package toolmcp

import (
	"strconv"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/runtime"
)

func TestShapeCacheIsBounded(t *testing.T) {
	var cache shapeCache
	tool := runtime.Tool{Description: strings.Repeat("x", 1<<20), Input: `{"type":"object"}`}
	for i := range 100 {
		tool.Name = "t" + strconv.Itoa(i)
		first, err := cache.get(tool)
		again, _ := cache.get(tool)
		if err != nil || first != again || first.listed.Name != tool.Name {
			t.Fatalf("%s is not cached: %v", tool.Name, err)
		}
	}
	if len(cache.shapes) > maxCachedBytes>>20+1 {
		t.Errorf("%d shapes are kept", len(cache.shapes))
	}
}
