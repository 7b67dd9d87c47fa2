package guarded

import (
	"testing"

	"github.com/toolgen/toolgen/internal/libraries/check"
)

func TestAMessageIsWithheldIfItsPathsCannotBeFollowed(t *testing.T) {
	if result := check.Call(t, Tools(), ToolLastOrder, `{}`); result.Err == nil {
		t.Errorf("it is written as %s", result.Content)
	}
}
