package triage

import (
	"testing"

	"github.com/toolgen/toolgen/runtime/tooltest"
)

func TestJudge(t *testing.T) {
	model := tooltest.Script(tooltest.Call("final_answer", `{"urgent":"true","summary":"No power."}`))
	if got, err := Judge(t.Context(), model, "It will not start."); err != nil || got != (Triage{true, "No power."}) {
		t.Errorf("got %+v, %v", got, err)
	}
}
