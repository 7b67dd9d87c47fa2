package moving

import (
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/toolgen/toolgen/gen"
	"github.com/toolgen/toolgen/runtime"
)

func TestTheSourceIsWhatImportPrints(t *testing.T) {
	want, _, err := gen.Import("moving", "old.json")
	if err != nil {
		t.Fatal(err)
	}
	got, err := os.ReadFile("tools.go")
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(string(want), string(got)); diff != "" {
		t.Errorf("import it again, and update docs/moving-in.md:\n%s", diff)
	}
}

func TestAnOldToolIsCheckedToo(t *testing.T) {
	tools, err := AllTools(struct{ Service }{})
	if err != nil {
		t.Fatal(err)
	}
	call := func(args string) runtime.Result {
		return tools.Call(t.Context(), runtime.Call{Name: "close_issue", Args: []byte(args)})
	}
	if got := call(`{"number":"7"}`).Content; got != `closed {"number":7}` {
		t.Errorf("got %s", got)
	}
	if call(`{}`).Err == nil {
		t.Error("a call without its argument ran")
	}
}
