package parcels

import (
	"testing"

	"github.com/toolgen/toolgen/runtime/tooltest"
)

// newModel stands in for an adapter with a real model.
func newModel() *tooltest.Model {
	return tooltest.Script(
		tooltest.Call(ToolParcelStatus, `{"code":"P-1042"}`),
		tooltest.Call(ToolParcelStatus, `{"code":"P-2210"}`),
		tooltest.Call(ToolReturnLabel, `{"code":"P-1042"}`),
	)
}

func TestModelPicksTheRightTool(t *testing.T) {
	misses, err := tooltest.Eval(t.Context(), newModel(), Tools())
	if err != nil {
		t.Fatal(err)
	}
	for _, miss := range misses {
		t.Error(miss)
	}
}
