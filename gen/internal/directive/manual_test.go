package directive

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var update = flag.Bool("update", false, "rewrite the reference in docs/directives.md")

// TestManual keeps the end of docs/directives.md the same as the table.
func TestManual(t *testing.T) {
	const page, start = "../../../docs/directives.md", "\n## Reference\n"
	text, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	prose, _, _ := strings.Cut(string(text), start)
	want := prose + start + "\n`toolgen help directives` prints the same.\n"
	for _, group := range table {
		want += fmt.Sprintf("\n### %s\n\n%s\n| Directive | On a | Meaning |\n|---|---|---|\n",
			group.Title, wrap(group.Note, ""))
		for _, spec := range group.Specs {
			want += fmt.Sprintf("| `%s` | %s | %s |\n", spec.Usage(), spec.On, spec.Help)
		}
	}
	if *update {
		err = os.WriteFile(page, []byte(want), 0o666)
	} else if diff := cmp.Diff(want, string(text)); diff != "" {
		t.Errorf("run go test ./gen/internal/directive -update:\n%s", diff)
	}
	if err != nil {
		t.Fatal(err)
	}
}
